//! Small searches for a free cell.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, hash_map::Entry},
};

use rustc_hash::FxHashMap;

use super::way_ahead::WayAhead;
use crate::{geometry::Cell, route::Leg};

/// Hands out the cells that can be walked to from one: first those that some measure puts lowest,
/// and of equals the first found.
pub(super) struct CellSearch {
    open: BinaryHeap<Reverse<(u64, usize, [i32; 2])>>,
    /// The cell before each, and the move from there.
    parents: FxHashMap<Cell, Option<(Cell, Leg)>>,
}

impl CellSearch {
    pub fn new(start: Cell) -> Self {
        Self {
            open: [Reverse((0, 0, start.into()))].into(),
            parents: FxHashMap::from_iter([(start, None)]),
        }
    }

    /// `measure` gives `None` for a cell that must not be crossed.
    pub fn next(&mut self, way: WayAhead, measure: impl Fn(Cell) -> Option<u64>) -> Option<Cell> {
        let from = self.open.pop()?.0.2.into();
        way.each_move(from, |step, to| {
            let order = self.parents.len();
            if let Entry::Vacant(entry) = self.parents.entry(to) {
                entry.insert(Some((from, Leg::new(step.axial, 1))));
                self.open.extend(measure(to).map(|rank| Reverse((rank, order, to.into()))));
            }
        });
        Some(from)
    }

    /// The moves that lead to a cell it has handed out, last first.
    pub fn moves_to(&self, mut cell: Cell) -> Vec<Leg> {
        let back = || {
            let (parent, leg) = (*self.parents.get(&cell)?)?;
            cell = parent;
            Some(leg)
        };
        std::iter::from_fn(back).collect()
    }
}
