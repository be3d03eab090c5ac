//! The desktop app. It uses the library's public API only.
//!
//! Each frame, the egui pass reads the pointer and draws the panels and pieces, and then the
//! tilemap catches up with whatever that changed.

mod arrivals;
mod art;
mod board;
mod canvas;
mod counterexample;
mod errands;
mod generate;
mod history;
mod meter;
mod overlay;
mod panel;
mod pieces;
mod playback;
mod scenes;
mod screen;
mod setup;
mod study;
mod survey;
mod terrain;
#[cfg(test)]
mod tests;
mod theme;
mod tilemap;
mod tools;
mod view;
mod window;

use std::process::ExitCode;

use anyhow::{Result, ensure};
use bevy::prelude::*;
use bevy_courser::prelude::*;

use self::board::Board;
pub use self::scenes::Scene;

/// Opens the window, and returns when it is closed.
pub fn run(map: Option<Grid>, scene: Option<Scene>) -> Result<ExitCode> {
    let board = match map {
        Some(grid) => {
            let (bounds, side) = (grid.bounds(), board::MAX_SIDE);
            ensure!(
                bounds.area() <= side as usize * side as usize,
                "the map has {} × {} cells, and the app shows at most as many as {side} × {side}; \
                 the commands take larger maps",
                bounds.width(),
                bounds.height()
            );
            Board::populated(grid, &setup::Setup::default(), board::FIRST_CROWD)
        }
        None => scene.unwrap_or_default().board(),
    };
    let mut app = App::new();
    app.add_plugins((window::plugin, tilemap::plugin, model));
    board.open(app.world_mut());
    Ok(if app.run().is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Everything that works without a window.
fn model(app: &mut App) {
    app.add_plugins((
        CourserPlugin::default(),
        board::plugin,
        pieces::plugin,
        meter::plugin,
        arrivals::plugin,
    ))
    .init_resource::<art::Sprites>()
    .init_resource::<generate::Recipe>()
    .init_resource::<history::History>()
    .init_resource::<playback::Playback>()
    .init_resource::<setup::Setup>()
    .init_resource::<study::Studies>()
    .init_resource::<survey::Survey>()
    .init_resource::<tools::Toolbox>()
    .init_resource::<view::View>();
}
