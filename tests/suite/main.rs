//! Every integration test, in one binary, because each binary is another link of Bevy.

mod answers;
#[cfg(feature = "cli")]
mod commands;
mod edits;
mod engines;
mod fields;
mod formats;
#[cfg(feature = "plugin")]
mod game;
mod goals;
#[cfg(feature = "cli")]
mod imports;
mod layouts;
mod oracle;
mod plans;
mod properties;
mod questions;
#[cfg(all(feature = "cli", feature = "plugin"))]
mod saving;
#[cfg(feature = "cli")]
mod scenes;
mod traces;

use bevy_courser::Grid;

/// A map drawn top row first, with `/` between rows.
fn drawn(rows: &str) -> Grid {
    rows.replace('/', "\n").parse().unwrap()
}
