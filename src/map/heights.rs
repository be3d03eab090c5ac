//! How high each cell's ground lies.

use std::ops::RangeInclusive;

use super::{Edit, Follower, Map, MapError};
use crate::geometry::{Cell, PLAIN};

/// A height, or a difference of heights. It is as fine as a price, so that thirds and tenths add up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(plugin, derive(bevy_reflect::Reflect))]
pub(crate) struct Height(pub i32);

impl Height {
    pub const RANGE: RangeInclusive<f32> = -100_000.0..=100_000.0;
    pub const ONE: Self = Self(PLAIN as i32);

    pub fn new(height: f32) -> Result<Self, MapError> {
        let fine = Self((f64::from(height) * f64::from(PLAIN)).round() as i32);
        if Self::RANGE.contains(&height) { Ok(fine) } else { Err(MapError::Height(height)) }
    }

    #[inline]
    pub fn get(self) -> f32 {
        (f64::from(self.0) / f64::from(PLAIN)) as f32
    }
}

impl Map {
    /// Checks a height for each cell.
    pub fn check_heights(&self, heights: &[f32]) -> Result<Vec<Height>, MapError> {
        self.check_count(heights.len())?;
        heights.iter().map(|&height| Height::new(height)).collect()
    }

    /// Gives a map that nobody follows yet all its heights.
    #[cfg(feature = "serde")]
    pub fn load_heights(&mut self, heights: &[f32]) -> Result<(), MapError> {
        self.cells.heights = self.check_heights(heights)?.into();
        Ok(())
    }

    /// The cell must be one of the map's.
    pub fn set_height(&mut self, cell: Cell, height: Height, follower: &mut impl Follower) {
        let old = self.cells.height(cell);
        if old != height {
            self.cells.set_height(cell, height);
            self.record(Edit::Height { cell }, follower);
        }
    }
}
