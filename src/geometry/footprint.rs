//! The cells under a unit that is larger than one.

use glam::IVec2;

use super::{Bounds, Cell, Shape, cells_between, metric::hex_steps};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Footprint {
    shape: Shape,
    /// How far it reaches from the unit's own cell, toward lower and higher coordinates.
    before: i32,
    after: i32,
}

impl Footprint {
    #[inline]
    pub fn new(size: u32, shape: Shape) -> Self {
        let size = size as i32;
        Self {
            shape,
            before: if shape == Shape::Square { (size - 1) / 2 } else { size / 2 },
            after: size / 2,
        }
    }

    pub fn reach(self) -> i32 {
        self.after
    }

    /// The cells of a grid at which the unit does not hang over the edge.
    pub fn inset(self, bounds: Bounds) -> Bounds {
        let [width, height] = [bounds.width(), bounds.height()]
            .map(|side| side.saturating_sub((self.before + self.after) as u32));
        Bounds::unchecked(bounds.min() + self.before, width, height)
    }

    fn offsets(self) -> impl Iterator<Item = IVec2> {
        let square = cells_between(IVec2::splat(-self.before), IVec2::splat(self.after));
        square.filter(move |&offset| {
            self.shape == Shape::Square || hex_steps(offset) <= self.after as u64
        })
    }

    /// The cells under a unit that is at a cell.
    pub fn under(self, at: Cell) -> impl Iterator<Item = Cell> {
        self.offsets().map(move |offset| self.shape.shift(at, offset))
    }

    /// The first answer for any cell [under](Self::under) a unit.
    #[inline]
    pub fn find<T>(self, at: Cell, mut answer: impl FnMut(Cell) -> Option<T>) -> Option<T> {
        if self.after == 0 { answer(at) } else { self.under(at).find_map(answer) }
    }

    /// The cells at which a unit would cover a cell.
    pub fn over(self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.offsets().map(move |offset| self.shape.shift(cell, -offset))
    }

    /// The steps from the edge of a unit to a cell, over open ground.
    pub fn gap(self, at: Cell, cell: Cell, diagonals: bool) -> u64 {
        if self.shape != Shape::Square {
            return hex_steps(self.shape.offset(at, cell)).saturating_sub(self.after as u64);
        }
        let way = (cell - cell.clamp(at - self.before, at + self.after)).abs();
        (if diagonals { way.max_element() } else { way.element_sum() }) as u64
    }
}
