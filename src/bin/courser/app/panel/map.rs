//! Making a new map.

use bevy::prelude::*;
use bevy_courser::prelude::*;
use bevy_egui::egui::{CollapsingHeader, DragValue, Response, Ui};
use rand::RngExt;

use super::{button, buttons};
use crate::app::{
    board::{
        Board, MAX_SIDE,
        generate::{Kind, Recipe},
        history::Change,
        terrain,
    },
    pieces::Piece,
    random::SeededRng,
    setup::{SearchConfig, Setup},
    theme::quiet,
};

pub fn show(
    InMut(ui): InMut<Ui>,
    (mut recipe, mut rng): (ResMut<Recipe>, ResMut<SeededRng>),
    setup: Res<Setup>,
    nav: Single<&NavGrid>,
    pieces: Query<(), With<Piece>>,
    mut commands: Commands,
) {
    let mut wanted = false;
    // A large map takes a moment to make, so a dragged number counts once it is let go.
    let settled =
        |response: Response| response.drag_stopped() || response.changed() && !response.dragged();
    CollapsingHeader::new("New map").show_unindented(ui, |ui| {
        buttons(ui, 3, Kind::ALL, |ui, size, kind| {
            let hint = "Make a map of this kind. Undo brings yours back";
            if button(ui, size, &format!("{kind:?}"), hint, recipe.kind == kind).clicked() {
                if kind == Kind::Chessboard && recipe.kind != kind {
                    (recipe.width, recipe.height) = (8, 8);
                }
                (recipe.kind, wanted) = (kind, true);
            }
        });
        ui.horizontal(|ui| {
            ui.label(quiet("Size"));
            let Recipe { width, height, hexes, .. } = &mut *recipe;
            for (side, hint) in [(width, "Columns"), (height, "Rows")] {
                let side = DragValue::new(side).range(Recipe::MIN_SIDE..=MAX_SIDE);
                wanted |= settled(ui.add(side.update_while_editing(false)).on_hover_text(hint));
            }
            wanted |= ui.checkbox(hexes, "Hexes").on_hover_text("Hexes for squares").changed();
        });
        ui.horizontal(|ui| {
            ui.label(quiet("Seed"));
            let seed = DragValue::new(&mut recipe.seed).update_while_editing(false);
            wanted |= settled(ui.add(seed).on_hover_text("The same seed gives the same map"));
            if ui.button("Another").on_hover_text("Pick a seed at random").clicked() {
                (recipe.seed, wanted) = (rng.random_range(0..10_000), true);
            }
        });
    });
    if wanted {
        let mut like = Setup {
            chequered: recipe.kind == Kind::Chessboard,
            costs: terrain::usual_costs(),
            ..setup.clone()
        };
        if recipe.hexes != (nav.shape() != Shape::Square) {
            like.suit(if recipe.hexes { Shape::Hex(Stagger::OddRows) } else { Shape::Square });
        }
        if like.chequered != setup.chequered {
            like.moves = if like.chequered { Moves::Knight } else { Moves::EIGHT };
            like.watched = SearchConfig::a_star(like.heuristic_of(false).clone());
        }
        let board = Board::populated(recipe.grid(), &like, pieces.iter().len());
        commands.queue(Change::Board(Box::new(board)));
    }
}
