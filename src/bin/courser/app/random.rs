//! Random cells.

use bevy::prelude::*;
use bevy_courser::prelude::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

/// Seeded, so that the app opens the same way every time.
#[derive(Resource, Deref, DerefMut)]
pub struct SeededRng(Xoshiro256PlusPlus);

impl Default for SeededRng {
    fn default() -> Self {
        Self::new(1)
    }
}

impl SeededRng {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn cell_between(&mut self, min: Cell, max: Cell) -> Cell {
        Cell::new(self.random_range(min.x..=max.x), self.random_range(min.y..=max.y))
    }

    /// `None` on a map that is nearly all wall.
    pub fn open_cell(&mut self, grid: &Grid) -> Option<Cell> {
        let bounds = grid.bounds();
        (0..200).map(|_| self.cell_between(bounds.min(), bounds.max())).find(|&it| grid.is_open(it))
    }
}
