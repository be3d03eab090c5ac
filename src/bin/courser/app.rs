//! The desktop app. It uses the library's public API only.
//!
//! Each frame, the egui pass reads the pointer and draws the panels and pieces, and then the
//! tilemap catches up with whatever that changed.

mod board;
mod canvas;
mod documents;
mod lab;
mod panel;
mod pieces;
mod random;
mod screen;
mod setup;
#[cfg(test)]
mod tests;
mod theme;
mod timings;
mod tools;
mod window;

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use bevy::prelude::*;
use bevy_courser::{formats::Rule, prelude::*};

use self::{
    board::{gallery::Demo, generate, history},
    canvas::{art, camera, tilemap},
    documents::{Drafts, Opening},
    lab::{benchmark, playback, traces},
    pieces::arrivals,
};

#[derive(clap::Args)]
pub struct Args {
    /// A scene to open in the app
    #[arg(long, value_name = "NAME", conflicts_with = "map", ignore_case = true)]
    demo: Option<Demo>,
}

/// Opens the window, and returns when it is closed. With nothing named, the latest work comes back.
pub fn run(Args { demo }: Args, map: Option<(PathBuf, Rule)>) -> Result<ExitCode> {
    let (drafts, mut opening, mut board) = (Drafts::of_user(), Opening::default(), None);
    if let Some((path, rule)) = map {
        board = opening.at_start(path, rule)?;
    } else if demo.is_none()
        && let Some(draft) = drafts.latest()
    {
        opening.draft(draft);
    }
    let mut app = App::new();
    app.insert_resource(drafts).insert_resource(opening);
    app.add_plugins((window::plugin, tilemap::plugin, model));
    board.unwrap_or_else(|| demo.unwrap_or_default().board()).open(app.world_mut());
    Ok(if app.run().is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Everything that works without a window.
fn model(app: &mut App) {
    app.add_plugins((
        CourserPlugin::default(),
        board::plugin,
        pieces::plugin,
        timings::plugin,
        arrivals::plugin,
        documents::plugin,
    ))
    .init_resource::<art::Sprites>()
    .init_resource::<generate::Recipe>()
    .init_resource::<history::History>()
    .init_resource::<playback::Playback>()
    .init_resource::<canvas::relief::Relief>()
    .init_resource::<setup::Setup>()
    .init_resource::<traces::Traces>()
    .init_resource::<benchmark::Benchmark>()
    .init_resource::<tools::Toolbox>()
    .init_resource::<camera::MapCamera>();
}
