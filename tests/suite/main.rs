//! Every integration test, in one binary, because each binary is another link of Bevy.

include!("../../src/bevy_version.rs");

mod answers;
mod architecture;
#[cfg(feature = "cli")]
mod commands;
mod edits;
mod engines;
mod fields;
mod formats;
#[cfg(plugin)]
mod game;
mod goals;
#[cfg(feature = "cli")]
mod imports;
#[cfg(plugin)]
mod inspecting;
mod layouts;
mod oracle;
mod plans;
mod properties;
mod questions;
mod reach;
mod refusals;
mod rng;
#[cfg(all(feature = "cli", plugin))]
mod saving;
#[cfg(feature = "cli")]
mod scenes;
mod tiles;
mod traces;
mod worlds;

use bevy_courser::Grid;

use self::rng::Rng;

/// A map drawn top row first, with `/` between rows.
fn drawn(rows: &str) -> Grid {
    rows.replace('/', "\n").parse().unwrap()
}
