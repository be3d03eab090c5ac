//! Choosing moves and a heuristic, and the verdict on the pair.

use bevy::prelude::*;
use bevy_courser::{Algorithm, prelude::*};
use bevy_egui::egui::{Response, RichText, Slider, Ui};

use super::{choose, heading};
use crate::{
    app::{
        lab::counterexample,
        setup::{SearchConfig, explain},
        theme::colour,
    },
    palette::{FRONTIER, GOAL},
};

pub fn choose_moves(ui: &mut Ui, moves: &mut Moves, shape: Shape) {
    heading(ui, "Moves");
    let knight = (Moves::Knight, "Knight's", "Leap over anything, onto an open cell");
    if shape == Shape::Square {
        let four = (Moves::Four, "Four-way", "Along rows and columns");
        choose(
            ui,
            3,
            moves,
            [four, (Moves::EIGHT, "Eight-way", "Diagonals too, without cutting corners"), knight],
        );
    } else {
        let walk = if *moves == Moves::Four { Moves::Four } else { Moves::EIGHT };
        choose(ui, 2, moves, [(walk, "Six-way", "To the six neighbours"), knight]);
    }
}

/// The named heuristics that mean something on a shape of grid, at a weight.
pub fn options(
    shape: Shape,
    weight: f32,
) -> impl Iterator<Item = (Heuristic, &'static str, &'static str)> {
    let foreign = if shape == Shape::Square { Heuristic::HEX } else { Heuristic::KNIGHT };
    Heuristic::NAMED.iter().filter(move |&heuristic| *heuristic != foreign).map(move |heuristic| {
        let (name, hint) = explain(heuristic);
        (heuristic.clone().weighted(weight), name, hint)
    })
}

pub fn choose_heuristic(ui: &mut Ui, title: &str, heuristic: &mut Heuristic, shape: Shape) {
    heading(ui, title);
    choose(ui, 3, heuristic, options(shape, heuristic.weight()));
    weigh(heuristic, |weight| ui.add(Slider::new(weight, 0.0..=5.0).step_by(0.05).text("Weight")));
}

pub fn weigh(heuristic: &mut Heuristic, control: impl FnOnce(&mut f32) -> Response) {
    let mut weight = heuristic.weight();
    let hint = "Multiplies H. Above 1 the search is quicker, and the route may be longer";
    if control(&mut weight).on_hover_text(hint).changed() {
        *heuristic = heuristic.clone().weighted(weight);
    }
}

/// Says whether a search is sure to be right for some moves, and offers a case where it is not.
pub fn verdict(
    ui: &mut Ui,
    config: &SearchConfig,
    grid: &Grid,
    profile: &Profile,
    commands: &mut Commands,
) {
    let request = config.request(Cell::ZERO, Cell::ZERO).with_profile(profile.clone());
    let sure = grid.guarantees_shortest(&request);
    let text = match (sure, config.algorithm) {
        (true, algorithm) if algorithm.uses_heuristic() => "✔ Admissible: always a shortest route",
        (true, _) => "✔ Always a shortest route here",
        (false, Algorithm::BreadthFirst) => "⚠ It counts moves, and not their cost",
        (false, Algorithm::Greedy) => "⚠ It ignores the cost so far",
        (false, _) => "⚠ Not admissible: it can overestimate",
    };
    ui.label(RichText::new(text).color(colour(if sure { FRONTIER } else { GOAL })));
    let hint = "Find a start and a goal where its route is longer than the shortest";
    if !sure && ui.button("Show me where it fails").on_hover_text(hint).clicked() {
        commands.queue(counterexample::show(config.clone(), profile.moves().clone()));
    }
}
