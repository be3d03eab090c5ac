//! Everything that is drawn over the tiles.

pub mod art;
pub mod camera;
mod index;
mod markings;
mod numbers;
mod overlays;
mod pen;
mod pieces;
pub mod relief;
mod searches;
pub mod tilemap;

use bevy::prelude::*;
use bevy_egui::egui::Ui;

pub use self::{index::diamond, numbers::brief, pieces::Look};
use super::{
    screen::run,
    setup::{Mode, Setup},
};

pub fn show(ui: &mut Ui, world: &mut World) {
    run(ui, world, relief::draw);
    run(ui, world, markings::draw);
    run(ui, world, index::draw);
    run(ui, world, overlays::draw_portals);
    if world.resource::<Setup>().mode == Mode::Agents {
        run(ui, world, numbers::draw_distances);
        run(ui, world, overlays::draw_flow);
        run(ui, world, overlays::draw_range);
        run(ui, world, pieces::draw);
        run(ui, world, markings::draw_gesture);
    } else {
        run(ui, world, searches::draw);
        run(ui, world, numbers::draw_scores);
        run(ui, world, numbers::explain_hovered);
    }
}
