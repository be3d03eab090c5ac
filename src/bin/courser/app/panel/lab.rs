//! The controls for watching one search, and for comparing several.

use bevy::prelude::*;
use bevy_courser::{Algorithm, prelude::*};
use bevy_egui::egui::{self, Button, ComboBox, DragValue, RichText, Ui};

use super::{button, buttons, choose, heading, heuristics, results};
use crate::{
    app::{
        lab::{playback::Playback, traces::Traces},
        setup::{Colouring, SearchConfig, Setup, describe, explain},
        theme::colour,
    },
    palette::app::COMPARED,
};

fn algorithms() -> impl Iterator<Item = (Algorithm, &'static str, &'static str)> {
    let taught = Algorithm::ALL.iter().filter(|&&algorithm| algorithm != Algorithm::Auto);
    taught.map(|&algorithm| (algorithm, describe(algorithm).0, describe(algorithm).1))
}

pub fn watch(
    InMut(ui): InMut<Ui>,
    mut setup: ResMut<Setup>,
    traces: Res<Traces>,
    nav: Single<&NavGrid>,
    mut commands: Commands,
) {
    heuristics::choose_moves(ui, &mut setup.moves, nav.shape());
    heading(ui, "Algorithm");
    choose(ui, 3, &mut setup.watched.algorithm, algorithms());
    if setup.watched.algorithm.uses_heuristic() {
        heuristics::choose_heuristic(ui, "Heuristic", &mut setup.watched.heuristic, nav.shape());
    }
    heuristics::verdict(ui, &setup.watched, &nav, nav.profile(), &mut commands);
    if let Some(search) = traces.shown.first() {
        heading(ui, "Result");
        results::summary(ui, search);
    }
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
        (
            SearchConfig::three_heuristics(),
            "Manhattan, Euclidean, Chebyshev",
            "A* with each of the three",
        ),
        (
            SearchConfig::blind_against_a_star(),
            "Breadth-first against A*",
            "What a heuristic saves",
        ),
        (SearchConfig::engines(), "Jumps and landmarks against A*", "Two ways to explore less"),
        (SearchConfig::contest(), "The contest heuristic for knights", contest),
    ];
    if choose(ui, 1, &mut setup.compared, presets) {
        playback.restart();
        if setup.compared == SearchConfig::contest() {
            setup.moves = Moves::Knight;
        }
    }

    heading(ui, "Searches");
    let (removable, mut removed) = (setup.compared.len() > 2, None);
    for (number, config) in setup.compared.iter_mut().enumerate() {
        ui.push_id(number, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                ui.spacing_mut().button_padding.x = 4.0;
                ui.spacing_mut().interact_size.x = 32.0;
                edit(ui, config, nav.shape(), colour(COMPARED[number]));
                let remove = ui.add_enabled(removable, Button::new("×").frame(false));
                if remove.on_hover_text("Remove this search").clicked() {
                    removed = Some(number);
                }
            });
            heuristics::verdict(ui, config, &nav, nav.profile(), &mut commands);
        });
        ui.add_space(3.0);
    }
    if let Some(number) = removed {
        setup.compared.remove(number);
    }
    buttons(ui, 1, (setup.compared.len() < SearchConfig::MOST).then_some(()), |ui, size, ()| {
        if button(ui, size, "Add a search", "Up to four race at once", false).clicked() {
            setup.compared.push(SearchConfig::a_star(Heuristic::OCTILE));
        }
    });
}

fn edit(ui: &mut Ui, config: &mut SearchConfig, shape: Shape, tint: egui::Color32) {
    let name = RichText::new(describe(config.algorithm).0).color(tint);
    menu(ui, 110.0, "The algorithm", name, &mut config.algorithm, algorithms());
    ui.add_enabled_ui(config.algorithm.uses_heuristic(), |ui| {
        let name = RichText::new(explain(&config.heuristic).0).color(tint);
        let options = heuristics::options(shape, config.heuristic.weight());
        menu(ui, 94.0, "The heuristic", name, &mut config.heuristic, options);
        heuristics::weigh(&mut config.heuristic, |weight| {
            ui.add(DragValue::new(weight).range(0.0..=5.0).speed(0.01).fixed_decimals(1))
        });
    });
}

fn menu<'a, T: PartialEq>(
    ui: &mut Ui,
    width: f32,
    hint: &str,
    shown: RichText,
    value: &mut T,
    options: impl Iterator<Item = (T, &'a str, &'a str)>,
) {
    ui.allocate_ui(egui::vec2(width, 22.0), |ui| {
        let menu = ComboBox::from_id_salt(hint).selected_text(shown).width(width).truncate();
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
