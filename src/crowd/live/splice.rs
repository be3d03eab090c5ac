//! How an agent gets back to its way after a step aside.
//!
//! Moves are offsets, which add up alike in any order. So it makes the next few moves of its way
//! from where it then is, alongside, until one more move or none brings it back. Of equally cheap
//! splices it takes the longest, so that it passes whatever it stepped aside for.

use super::{mover::Mover, way::Way};
use crate::{agent::Detour, geometry::Cell, route::Leg};

const WINDOW: usize = Detour::MOST_MOVES - 1;

/// The next moves of a way, up to any link or illegal step.
pub(super) struct Window {
    length: usize,
    /// For each number of moves, the axial offset that they come to, and their cost.
    sums: [(Cell, u64); WINDOW + 1],
}

#[derive(Clone, Copy)]
pub(super) struct Splice {
    /// The moves that it makes alongside its way, and the one that then leads back, or zero.
    alongside: usize,
    closing: Cell,
    /// How many moves of the way it replaces.
    pub skipped: usize,
    /// What it adds to the way, with the step aside.
    pub waste: i64,
}

impl Window {
    /// `toll` is what a move to a cell costs besides its price.
    #[inline]
    pub fn new(mover: &Mover, way: &Way, most: usize, toll: impl Fn(Cell, Cell) -> u64) -> Self {
        let (mut window, mut at) = (Self { length: 0, sums: [(Cell::ZERO, 0); _] }, way.start);
        let ahead = way.moves(mover.view.shape()).take(most.min(WINDOW));
        for (Leg { offset, .. }, _) in ahead.take_while(|it| !it.0.link) {
            let Some((to, cost)) = mover.take(at, offset) else { break };
            let (sum, spent) = window.sums[window.length];
            window.length += 1;
            (window.sums[window.length], at) =
                ((sum + offset, spent + cost + toll(offset, to)), to);
        }
        window
    }

    fn offset(&self, nth: usize) -> Cell {
        self.sums[nth + 1].0 - self.sums[nth].0
    }

    /// The cheapest way back after a move with an axial offset to a cell, at a cost. `None` only
    /// where moves cannot be undone.
    #[inline]
    pub fn splice(
        &self,
        mover: &Mover,
        (aside, mut at, mut spent): (Cell, Cell, u64),
        toll: impl Fn(Cell, Cell) -> u64,
    ) -> Option<Splice> {
        let (mut best, mut least) = (None, i64::MAX);
        let walks = mover.view.moves.only_walks() && !mover.view.moves.changes_floors();
        for alongside in 0..=self.length {
            // From the first cell it looks all along, so as to cut off a loop.
            let end = if alongside == 0 { self.length } else { self.length.min(alongside + 2) };
            for skipped in alongside..=end {
                let closing = self.sums[skipped].0 - self.sums[alongside].0 - aside;
                let mut waste = spent as i64 - self.sums[skipped].1 as i64;
                if closing != Cell::ZERO {
                    if waste >= least || (walks && closing.abs().max_element() > 1) {
                        continue;
                    }
                    let Some((to, cost)) = mover.take(at, closing) else { continue };
                    waste += (cost + toll(closing, to)) as i64;
                }
                if waste <= least {
                    (best, least) = (Some(Splice { alongside, closing, skipped, waste }), waste);
                }
            }
            let offset = (alongside < self.length).then(|| self.offset(alongside));
            let Some((to, cost)) = offset.and_then(|offset| mover.take(at, offset)) else { break };
            (at, spent) = (to, spent + cost + toll(self.offset(alongside), to));
        }
        best
    }

    /// The moves of a splice, after the step aside.
    pub fn moves(&self, splice: Splice) -> impl DoubleEndedIterator<Item = Leg> + Clone {
        let closing = (splice.closing != Cell::ZERO).then_some(splice.closing);
        (0..splice.alongside).map(|nth| self.offset(nth)).chain(closing).map(|it| Leg::new(it, 1))
    }
}
