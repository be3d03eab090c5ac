//! The controls around the map.

mod agents;
mod heuristics;
mod lab;
mod legend;
mod map;
mod queue;
mod readings;
mod results;
mod timeline;
mod toolbar;

use bevy::prelude::*;
use bevy_egui::egui::{
    self, Align, Button, ComboBox, Layout, Panel, Response, RichText, ScrollArea, Ui,
};
use clap::ValueEnum;

use super::{
    board::{gallery::Demo, history::Change},
    documents,
    pieces::arrivals,
    screen::run,
    setup::{Mode, Setup},
    theme::{colour, panel_frame, quiet},
};
use crate::palette::ROUTE;

const WIDTH: f32 = 292.0;

pub fn show(ui: &mut Ui, world: &mut World) {
    Panel::left("controls").exact_size(WIDTH).resizable(false).frame(panel_frame()).show(
        ui,
        |ui| {
            header(ui, world);
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                run(ui, world, toolbar::show);
                match world.resource::<Setup>().mode {
                    Mode::Agents => run(ui, world, agents::show),
                    Mode::Watch => run(ui, world, lab::watch),
                    Mode::Compare => run(ui, world, lab::compare),
                }
                ui.add_space(4.0);
                run(ui, world, map::show);
                run(ui, world, readings::switches);
            });
        },
    );
    let Setup { caption, mode, plots, collisions, .. } = *world.resource::<Setup>();
    if let Some([fact, invitation]) = caption {
        Panel::top("caption").resizable(false).frame(panel_frame()).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(fact);
            ui.label(quiet(invitation));
        });
    }
    Panel::bottom("progress").resizable(false).frame(panel_frame()).show(ui, |ui| {
        if mode != Mode::Agents {
            run(ui, world, timeline::show);
        } else if collisions {
            run(ui, world, arrivals::plot);
        }
        if mode == Mode::Compare {
            run(ui, world, results::show);
        }
        run(ui, world, legend::show);
    });
    if plots {
        let panel = Panel::right("readings").exact_size(readings::WIDTH).resizable(false);
        panel.frame(panel_frame()).show(ui, |ui| run(ui, world, readings::plots));
    }
    if mode == Mode::Watch {
        let panel = Panel::right("queue").default_size(queue::WIDTH).resizable(false);
        panel.frame(panel_frame()).show(ui, |ui| run(ui, world, queue::show));
    }
}

fn header(ui: &mut Ui, world: &mut World) {
    ui.horizontal(|ui| {
        ui.label(RichText::new("courser").heading().color(colour(ROUTE)));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            run(ui, world, gallery);
            run(ui, world, documents::menu);
        });
    });
    run(ui, world, modes);
}

fn gallery(InMut(ui): InMut<Ui>, mut commands: Commands) {
    let menu = ComboBox::from_id_salt("scenes").selected_text("Scenes").width(90.0);
    let menu = menu.show_ui(ui, |ui| {
        for &scene in Demo::value_variants() {
            if ui.selectable_label(false, scene.title()).clicked() {
                commands.queue(Change::Board(Box::new(scene.board())));
            }
        }
    });
    menu.response.on_hover_text("Open a ready-made lesson. Undo brings your map back");
}

fn modes(InMut(ui): InMut<Ui>, mut setup: ResMut<Setup>) {
    let modes = [
        (Mode::Agents, "Agents", "Pieces find their own way while you paint"),
        (Mode::Watch, "Watch", "Follow one search, step by step"),
        (Mode::Compare, "Compare", "Race up to four searches"),
    ];
    if choose(ui, 3, &mut setup.mode, modes) {
        setup.caption = None;
    }
}

fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(5.0);
    ui.label(quiet(title.to_uppercase()).small().extra_letter_spacing(0.8));
}

/// Lays out equal buttons in rows that fill the panel.
fn buttons<T>(
    ui: &mut Ui,
    columns: usize,
    items: impl IntoIterator<Item = T>,
    mut add: impl FnMut(&mut Ui, egui::Vec2, T),
) {
    let gap = ui.spacing().item_spacing.x;
    let size = egui::vec2(((ui.available_width() + gap) / columns as f32 - gap).floor(), 23.0);
    let mut items = items.into_iter().peekable();
    while items.peek().is_some() {
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            items.by_ref().take(columns).for_each(|item| add(ui, size, item));
        });
    }
}

fn button(ui: &mut Ui, size: egui::Vec2, label: &str, hint: &str, selected: bool) -> Response {
    ui.add_sized(size, Button::new(label).selected(selected)).on_hover_text(hint)
}

/// Buttons of which one is selected, each with a label and a hint. Tells whether that changed.
fn choose<'a, T: PartialEq>(
    ui: &mut Ui,
    columns: usize,
    value: &mut T,
    options: impl IntoIterator<Item = (T, &'a str, &'a str)>,
) -> bool {
    let mut changed = false;
    buttons(ui, columns, options, |ui, size, (option, label, hint)| {
        if button(ui, size, label, hint, *value == option).clicked() && *value != option {
            (*value, changed) = (option, true);
        }
    });
    changed
}
