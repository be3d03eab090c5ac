//! The cells under a unit that is larger than one.
//!
//! Such a unit moves like a small one on a map of its own, where each cell stands for the dearest
//! that the unit would cover there. So every engine serves it unchanged.

use glam::{IVec2, Vec2};

use super::{Cells, cells_between};
use crate::{Bounds, Cell, Profile, Shape, Terrain, search::metric::hex_steps};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Footprint {
    shape: Shape,
    /// How far it reaches from the unit's own cell, toward lower and higher coordinates.
    before: i32,
    after: i32,
}

impl Footprint {
    #[inline]
    pub fn new(profile: &Profile, shape: Shape) -> Self {
        let size = profile.size() as i32;
        Self {
            shape,
            before: if shape == Shape::Square { (size - 1) / 2 } else { size / 2 },
            after: size / 2,
        }
    }

    /// From the centre of the unit's cell to the centre of the unit.
    #[inline]
    #[cfg_attr(not(feature = "plugin"), expect(dead_code))]
    pub fn middle(self) -> Vec2 {
        Vec2::splat((self.after - self.before) as f32 / 2.0)
    }

    pub fn reach(self) -> i32 {
        self.after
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
    #[cfg(feature = "plugin")]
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

    pub fn dearest(self, profile: &Profile, cells: &Cells, at: Cell) -> Terrain {
        let mut terrains = self.under(at).filter_map(|cell| cells.get(cell));
        let first = terrains.next().unwrap_or_default();
        let dearer =
            |a: Terrain, b: Terrain| a != b && profile.price_or_most(a) > profile.price_or_most(b);
        terrains.fold(first, |dearest, next| if dearer(next, dearest) { next } else { dearest })
    }

    /// The unit's own map, which leaves out the cells where it would hang over the edge.
    pub fn body(self, profile: &Profile, cells: &Cells) -> Cells {
        let [width, height] = [cells.bounds.width(), cells.bounds.height()]
            .map(|side| side.saturating_sub((self.before + self.after) as u32));
        let bounds = Bounds::unchecked(cells.bounds.min() + self.before, width, height);
        let mut body =
            Cells::new(bounds, bounds.cells().map(|at| self.dearest(profile, cells, at)).collect());
        (body.shape, body.links) = (cells.shape, cells.links.clone());
        body
    }
}
