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
#[cfg(all(feature = "cli", plugin))]
mod saving;
#[cfg(feature = "cli")]
mod scenes;
mod tiles;
mod traces;
mod worlds;

use bevy_courser::Grid;

/// A map drawn top row first, with `/` between rows.
fn drawn(rows: &str) -> Grid {
    rows.replace('/', "\n").parse().unwrap()
}

/// Numbers that look random, and are the same for a seed everywhere.
struct Rng(u64);

impl Rng {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }

    /// A cell of a square grid that starts at (0, 0).
    #[cfg(plugin)]
    fn cell(&mut self, side: usize) -> bevy_courser::Cell {
        [(); 2].map(|()| self.below(side) as i32).into()
    }
}
