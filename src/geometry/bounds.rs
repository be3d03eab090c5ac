//! The rectangle of cells that a grid covers, and their numbering.

use glam::{IVec2, UVec2, ivec2};

use super::Cell;

/// A cell's number within its grid, row by row.
pub(crate) type Node = u32;

/// A grid too large to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SizeError {
    /// There would be too many cells.
    #[error(
        "{width} × {height} cells is past the limit of {} a side and {} in all",
        Bounds::MAX_SIDE,
        Bounds::MAX_CELLS
    )]
    TooLarge {
        /// The columns asked for.
        width: u64,
        /// The rows asked for.
        height: u64,
    },
    /// The first cell is too far from (0, 0).
    #[error("a grid must start within {} cells of (0, 0)", Bounds::MAX_COORDINATE)]
    TooFar,
}

/// The rectangle of cells that a grid covers.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let grid = Grid::from_fn(Bounds::new((-4, -4), 9, 9)?, |_| Terrain::GROUND);
/// assert_eq!(grid.bounds().max(), Cell::new(4, 4));
/// # Ok::<(), bevy_courser::SizeError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    min: Cell,
    size: UVec2,
    /// 2⁴⁰ / width, rounded up: turns the division of a node into a multiplication.
    reciprocal: u64,
}

impl Bounds {
    /// The most cells along one side.
    pub const MAX_SIDE: u32 = 1 << 14;
    /// The most cells in all.
    pub const MAX_CELLS: u32 = 1 << 26;
    /// How far from (0, 0) a grid may start. Further out, `f32` could not tell cells apart.
    pub const MAX_COORDINATE: i32 = 1 << 20;

    /// `width` × `height` cells, with `min` the lowest column and row.
    ///
    /// # Errors
    /// If the size or the start is past its limit.
    pub fn new(min: impl Into<Cell>, width: u32, height: u32) -> Result<Self, SizeError> {
        let min = min.into();
        let (wide, high) = (u64::from(width), u64::from(height));
        if width.max(height) > Self::MAX_SIDE || wide * high > u64::from(Self::MAX_CELLS) {
            return Err(SizeError::TooLarge { width: wide, height: high });
        }
        if min.min_element() < -Self::MAX_COORDINATE || min.max_element() > Self::MAX_COORDINATE {
            return Err(SizeError::TooFar);
        }
        Ok(Self::unchecked(min, width, height))
    }

    /// For a part of a rectangle that is within the limits.
    pub(super) fn unchecked(min: Cell, width: u32, height: u32) -> Self {
        Self {
            min,
            size: UVec2::new(width, height),
            reciprocal: (1_u64 << 40).div_ceil(width.max(1).into()),
        }
    }

    /// The cell with the lowest column and row.
    pub fn min(self) -> Cell {
        self.min
    }

    /// The cell with the highest column and row.
    pub fn max(self) -> Cell {
        self.min + self.size.as_ivec2() - 1
    }

    /// The number of columns.
    pub fn width(self) -> u32 {
        self.size.x
    }

    /// The number of rows.
    pub fn height(self) -> u32 {
        self.size.y
    }

    /// The number of cells.
    pub fn area(self) -> usize {
        self.size.element_product() as usize
    }

    /// Whether the cell lies inside.
    pub fn contains(self, cell: impl Into<Cell>) -> bool {
        self.node(cell.into()).is_some()
    }

    /// The cell inside that is nearest to one.
    pub(crate) fn clamp(self, cell: Cell) -> Cell {
        cell.min(self.max()).max(self.min)
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        cells_between(self.min, self.max())
    }

    #[inline]
    pub(crate) fn node(self, cell: Cell) -> Option<Node> {
        let local = cell.wrapping_sub(self.min).as_uvec2();
        (local.x < self.size.x && local.y < self.size.y).then(|| local.y * self.size.x + local.x)
    }

    #[inline]
    pub(crate) fn cell(self, node: Node) -> Cell {
        self.min + self.local(node)
    }

    /// The node's column and row, counted from the first cell.
    #[inline]
    pub(crate) fn local(self, node: Node) -> IVec2 {
        let row = ((u64::from(node) * self.reciprocal) >> 40) as u32;
        ivec2((node - row * self.size.x) as i32, row as i32)
    }
}

/// One of `count` nodes. Multiples of the golden ratio spread evenly, however few are taken.
pub(crate) fn sample(nth: u32, count: u64) -> Node {
    ((u64::from(nth.wrapping_add(1).wrapping_mul(0x9e37_79b9)) * count) >> 32) as Node
}

/// The cells of a rectangle, both corners included, row by row.
pub(crate) fn cells_between(min: Cell, max: Cell) -> impl Iterator<Item = Cell> {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| ivec2(x, y)))
}

/// The cells of a box that are just so many rows or columns from one.
pub(crate) fn ring_within(
    middle: Cell,
    ring: i32,
    [min, max]: [Cell; 2],
) -> impl Iterator<Item = Cell> {
    let sides = [(-1, -1, 1, -1), (-1, 1, 1, 1), (-1, -1, -1, 1), (1, -1, 1, 1)];
    sides.into_iter().flat_map(move |(left, top, right, bottom)| {
        let [first, last] = [(left, top), (right, bottom)].map(|it| middle + Cell::from(it) * ring);
        cells_between(first.max(min), last.min(max))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbering_is_exact_at_the_ends_of_the_last_row_for_every_width() {
        for width in 1..=Bounds::MAX_SIDE {
            let height = (Bounds::MAX_CELLS / width).min(Bounds::MAX_SIDE);
            let bounds = Bounds::new((-7, 3), width, height).unwrap();
            for cell in [bounds.max(), bounds.max().with_x(-7)] {
                assert_eq!(bounds.cell(bounds.node(cell).unwrap()), cell);
            }
        }
    }
}
