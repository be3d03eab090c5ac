//! The desktop app. It uses the library's public API only.
//!
//! Each frame, the egui pass reads the pointer and draws the panels and pieces, and then the
//! tilemap catches up with whatever that changed.

mod arrivals;
mod art;
mod board;
mod canvas;
mod counterexample;
mod documents;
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

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use bevy::prelude::*;
use bevy_courser::{formats::Rule, prelude::*};

use self::documents::{Drafts, Opening};
pub use self::scenes::Scene;

/// Opens the window, and returns when it is closed. With nothing named, the latest work comes back.
pub fn run(map: Option<(PathBuf, Rule)>, scene: Option<Scene>) -> Result<ExitCode> {
    let (drafts, mut opening, mut board) = (Drafts::of_user(), Opening::default(), None);
    if let Some((path, rule)) = map {
        board = opening.at_start(path, rule)?;
    } else if scene.is_none()
        && let Some(draft) = drafts.latest()
    {
        opening.draft(draft);
    }
    let mut app = App::new();
    app.insert_resource(drafts).insert_resource(opening);
    app.add_plugins((window::plugin, tilemap::plugin, model));
    board.unwrap_or_else(|| scene.unwrap_or_default().board()).open(app.world_mut());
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
        documents::plugin,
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
