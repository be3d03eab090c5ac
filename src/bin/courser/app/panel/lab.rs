//! The controls for watching one search, and for comparing several.

use bevy::prelude::*;
use bevy_courser::{Algorithm, Trace, prelude::*};
use bevy_egui::egui::{self, Button, CollapsingHeader, ComboBox, DragValue, RichText, Ui};

use super::{button, buttons, choose, heading, heuristics, results};
use crate::{
    app::{
        playback::Playback,
        setup::{Colouring, Racer, Setup, describe, explain},
        study::Studies,
        theme::{colour, count, quiet},
    },
    palette::app::RACERS,
};

const QUEUE_HEAD: usize = 5;

fn algorithms() -> impl Iterator<Item = (Algorithm, &'static str, &'static str)> {
    let taught = Algorithm::ALL.iter().filter(|&&algorithm| algorithm != Algorithm::Auto);
    taught.map(|&algorithm| (algorithm, describe(algorithm).0, describe(algorithm).1))
}

pub fn watch(
    InMut(ui): InMut<Ui>,
    mut setup: ResMut<Setup>,
    (studies, playback): (Res<Studies>, Res<Playback>),
    nav: Single<&NavGrid>,
    mut commands: Commands,
) {
    heuristics::choose_moves(ui, &mut setup.moves, nav.shape());
    heading(ui, "Algorithm");
    choose(ui, 3, &mut setup.watched.algorithm, algorithms());
    if setup.watched.algorithm.uses_heuristic() {
        heuristics::choose_heuristic(ui, "Heuristic", &mut setup.watched.heuristic);
    }
    heuristics::verdict(ui, &setup.watched, &nav, nav.profile(), &mut commands);
    if let Some(study) = studies.shown.first() {
        heading(ui, "Result");
        results::summary(ui, study);
        CollapsingHeader::new("Queue").default_open(true).show_unindented(ui, |ui| {
            queue(ui, &study.trace, playback.step());
        });
    }
}

fn queue(ui: &mut Ui, trace: &Trace, step: u32) {
    let (length, head) = trace.queue_at(step, QUEUE_HEAD);
    let width = ui.available_width() / 4.0 - 6.0;
    egui::Grid::new("queue").min_col_width(width).min_row_height(0.0).spacing([6.0, 1.0]).show(
        ui,
        |ui| {
            for title in [&format!("{} wait", count(length as u64)), "G", "+ H", "= F"] {
                ui.label(quiet(title));
            }
            ui.end_row();
            // Blank rows keep what is below from jumping as the queue changes.
            for visit in (0..QUEUE_HEAD).map(|nth| head.get(nth)) {
                ui.label(visit.map_or(String::new(), |it| format!("{}, {}", it.cell.x, it.cell.y)));
                for cost in visit.into_iter().flat_map(|it| [it.g, it.h, it.f()]) {
                    ui.label(cost.to_string());
                }
                ui.end_row();
            }
        },
    );
}

pub fn compare(
    InMut(ui): InMut<Ui>,
    (mut setup, mut playback): (ResMut<Setup>, ResMut<Playback>),
    nav: Single<&NavGrid>,
    mut commands: Commands,
) {
    heuristics::choose_moves(ui, &mut setup.moves, nav.shape());
    heading(ui, "Races");
    let contest = "Squared distance ÷ 5 against the exact distance, with a knight's moves";
    let presets = [
        (Racer::three_heuristics(), "Manhattan, Euclidean, Chebyshev", "A* with each of the three"),
        (Racer::blind_against_a_star(), "Breadth-first against A*", "What a heuristic saves"),
        (Racer::contest(), "The contest heuristic for knights", contest),
    ];
    if choose(ui, 1, &mut setup.racers, presets) {
        playback.restart();
        if setup.racers == Racer::contest() {
            setup.moves = Moves::Knight;
        }
    }

    heading(ui, "Searches");
    let (removable, mut removed) = (setup.racers.len() > 2, None);
    for (number, racer) in setup.racers.iter_mut().enumerate() {
        ui.push_id(number, |ui| {
            ui.horizontal(|ui| {
                edit(ui, racer, colour(RACERS[number]));
                let remove = ui.add_enabled(removable, Button::new("×").frame(false));
                if remove.on_hover_text("Remove this search").clicked() {
                    removed = Some(number);
                }
            });
            heuristics::verdict(ui, racer, &nav, nav.profile(), &mut commands);
        });
        ui.add_space(3.0);
    }
    if let Some(number) = removed {
        setup.racers.remove(number);
    }
    buttons(ui, 1, (setup.racers.len() < Racer::MOST).then_some(()), |ui, size, ()| {
        if button(ui, size, "Add a search", "Up to four race at once", false).clicked() {
            setup.racers.push(Racer::a_star(Heuristic::OCTILE));
        }
    });
}

fn edit(ui: &mut Ui, racer: &mut Racer, tint: egui::Color32) {
    let name = RichText::new(describe(racer.algorithm).0).color(tint);
    menu(ui, "The algorithm", name, &mut racer.algorithm, algorithms());
    ui.add_enabled_ui(racer.algorithm.uses_heuristic(), |ui| {
        let name = RichText::new(explain(&racer.heuristic).0).color(tint);
        let options = heuristics::options(racer.heuristic.weight());
        menu(ui, "The heuristic", name, &mut racer.heuristic, options);
        heuristics::weigh(&mut racer.heuristic, |weight| {
            ui.add(DragValue::new(weight).range(0.0..=5.0).speed(0.01).fixed_decimals(1))
        });
    });
}

fn menu<'a, T: PartialEq>(
    ui: &mut Ui,
    hint: &str,
    shown: RichText,
    value: &mut T,
    options: impl Iterator<Item = (T, &'a str, &'a str)>,
) {
    ui.allocate_ui(egui::vec2(98.0, 22.0), |ui| {
        let menu = ComboBox::from_id_salt(hint).selected_text(shown).width(98.0).truncate();
        let menu = menu.show_ui(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for (option, name, hint) in options {
                ui.selectable_value(value, option, name).on_hover_text(hint);
            }
        });
        menu.response.on_hover_text(hint);
    });
}

pub fn choose_colouring(ui: &mut Ui, colouring: &mut Colouring) {
    let options = [
        (Colouring::State, "Colour by state", "Explored, or still in the queue"),
        (Colouring::G, "Colour by G", "The cost from the start"),
        (Colouring::H, "Colour by H", "The guess at the cost to the goal"),
        (Colouring::F, "Colour by F", "G + H, by which A* orders its queue"),
        (Colouring::Order, "Colour by order", "The step that expanded each cell"),
        (Colouring::Error, "Colour by error", "How far H is from the true cost to the goal"),
    ];
    let shown = options.iter().find(|option| option.0 == *colouring).map_or("", |option| option.1);
    let menu = ComboBox::from_id_salt("colouring").selected_text(shown).width(124.0);
    let menu = menu.show_ui(ui, |ui| {
        for (option, name, hint) in options {
            ui.selectable_value(colouring, option, name).on_hover_text(hint);
        }
    });
    menu.response.on_hover_text("What the tint of a cell stands for");
}
