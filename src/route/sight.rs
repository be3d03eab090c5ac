//! Line of sight.

use crate::{
    geometry::{Cell, Corners, Shape, line, squared_distance},
    graph::step_rule,
    map::{Cells, Profile},
};

/// Whether every cell that a line crosses is clear, and every side. Where it passes through a
/// corner, the step rule decides as it would for a diagonal step.
#[inline]
pub(crate) fn is_clear_between(
    shape: Shape,
    corners: Corners,
    ends: [Cell; 2],
    is_clear: impl Fn(Cell) -> bool,
    passes_side: impl Fn([Cell; 2]) -> bool,
) -> bool {
    let passes = |at: &mut Cell, to: Cell| {
        let (from, side) = (std::mem::replace(at, to), |side| passes_side(side).then_some(0));
        let is_diagonal = shape.is_diagonal(to - from);
        from == to
            || is_clear(to)
                && step_rule::pass(corners, [from, to], is_diagonal, &is_clear, side).is_some()
    };
    let mut at = ends[0];
    if shape == Shape::Square {
        return line::squares_crossed(ends).all(|to| passes(&mut at, to));
    }
    [-1.0, 1.0].into_iter().all(|side| {
        at = ends[0];
        line::hexes_crossed(shape, ends, side).all(|to| passes(&mut at, to))
    })
}

/// What one profile sees of a map. It is the same from either end of a line.
#[derive(Clone, Copy)]
pub(crate) struct Sight<'a> {
    pub cells: &'a Cells<'a>,
    pub profile: &'a Profile,
}

impl Sight<'_> {
    #[inline]
    pub fn is_opaque(self, cell: Cell) -> bool {
        self.cells.get(cell).is_some_and(|terrain| self.profile.is_opaque(terrain.into()))
    }

    /// A barrier that is opaque one way is so both ways.
    #[inline]
    pub fn passes_side(self, [a, b]: [Cell; 2]) -> bool {
        let is_opaque =
            |side| self.cells.barrier(side).is_some_and(|it| self.profile.is_opaque(it.into()));
        !self.cells.barriers.are_in_use() || !(is_opaque([a, b]) || is_opaque([b, a]))
    }

    /// Whether two cells of one floor see each other, if those that it `ignores` are not in the way.
    /// Nor are the two themselves.
    #[inline]
    pub fn reaches(self, ends: [Cell; 2], ignores: impl Fn(Cell) -> bool) -> bool {
        let (cells, floor) = (self.cells, self.cells.lattice.floor(ends[0]));
        let is_here = |cell| cells.bounds.contains(cell) && cells.lattice.floor(cell) == floor;
        // A line along the rim of a floor of hexes brushes cells that lie beyond it.
        let is_clear = |cell| {
            !(self.is_opaque(cell) || self.rises_above(cell, ends))
                || ends.contains(&cell)
                || ignores(cell)
                || !is_here(cell)
        };
        let passes_side =
            |side: [Cell; 2]| self.passes_side(side) || !side.into_iter().all(is_here);
        let (shape, corners) = (cells.shape(), self.profile.moves().corners());
        // Most maps have no barriers, and asking about each side slows every step of the line.
        ends.into_iter().all(is_here)
            && if cells.barriers.are_in_use() {
                is_clear_between(shape, corners, ends, is_clear, passes_side)
            } else {
                is_clear_between(shape, corners, ends, is_clear, |_| true)
            }
    }

    /// Whether a cell's ground is above the line between two eyes, where that passes its centre.
    #[inline]
    fn rises_above(self, cell: Cell, [from, to]: [Cell; 2]) -> bool {
        if self.cells.heights.is_empty() {
            return false;
        }
        let apart = |a, b| i128::from(squared_distance(self.cells.shape(), a, b));
        let [ground, first, last] = [cell, from, to].map(|it| i128::from(self.cells.height(it).0));
        // By the law of cosines, the centre is `along / whole` of the way.
        let whole = 2 * apart(from, to);
        let along = (apart(from, to) + apart(from, cell) - apart(to, cell)).clamp(0, whole);
        (ground - i128::from(self.profile.eye_height().0) - first) * whole > (last - first) * along
    }
}
