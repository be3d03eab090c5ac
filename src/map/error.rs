//! Edits that cannot be made.

use super::Map;
use crate::geometry::Cell;

/// A barrier, a height, a cost layer or a field that cannot be made. The grid stays as it was.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// The cell is not one of the grid.
    #[error("{0} is outside the grid")]
    Outside(Cell),
    /// The cells share no side, so nothing can lie between them.
    #[error("a barrier must lie on a side, and {0} and {1} share none")]
    NoSharedSide(Cell, Cell),
    /// There must be one value for each cell.
    #[error("the grid has {expected} cells, but {found} values were given")]
    #[non_exhaustive]
    WrongCount {
        /// The cells of the grid.
        expected: usize,
        /// The values.
        found: usize,
    },
    /// The height is outside [`Grid::HEIGHTS`](crate::Grid::HEIGHTS).
    #[error("a height must be from -100000 to 100000, not {0}")]
    Height(f32),
    /// The value is outside [`Grid::LAYER_VALUES`](crate::Grid::LAYER_VALUES).
    #[error("a cost layer's value must be from 0 to 600, not {0}")]
    LayerValue(f32),
    /// A field's starting value is not a number, or more than a million steps from 0.
    #[error("a starting value must be within a million steps of 0, not {0}")]
    StartingValue(f32),
}

impl Map {
    /// Refuses a list that does not have one value for each cell.
    pub(super) fn check_count(&self, found: usize) -> Result<(), MapError> {
        let expected = self.bounds().area();
        if found == expected { Ok(()) } else { Err(MapError::WrongCount { expected, found }) }
    }
}
