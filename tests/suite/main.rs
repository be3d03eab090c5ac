//! Every integration test, in one binary, because each binary is another link of Bevy.

mod answers;
#[cfg(feature = "cli")]
mod commands;
mod edits;
mod engines;
mod formats;
#[cfg(feature = "plugin")]
mod game;
mod layouts;
mod oracle;
mod properties;
mod traces;

use bevy_courser::Grid;

/// A map drawn top row first, with `/` between rows.
fn drawn(rows: &str) -> Grid {
    rows.replace('/', "\n").parse().unwrap()
}
