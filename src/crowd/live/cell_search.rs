//! Small searches of the cells around one.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, hash_map::Entry},
};

use rustc_hash::FxHashMap;

use super::mover::Mover;
use crate::geometry::Cell;

/// Hands out the cells that can be walked to from some: first those that a measure puts lowest,
/// and of equals the first found.
#[derive(Default)]
pub(super) struct CellSearch {
    open: BinaryHeap<Reverse<(u64, usize, [i32; 2])>>,
    /// The cell before each, and the moves to it.
    parents: FxHashMap<Cell, (Option<Cell>, u32)>,
}

impl CellSearch {
    pub fn new(start: Cell) -> Self {
        Self::from_all([start])
    }

    pub fn from_all(starts: impl IntoIterator<Item = Cell>) -> Self {
        let mut search = Self::default();
        for start in starts {
            if search.parents.insert(start, (None, 0)).is_none() {
                search.open.push(Reverse((0, search.parents.len(), start.into())));
            }
        }
        search
    }

    /// `measure` gives `None` for a cell that must not be crossed.
    pub fn next(&mut self, mover: &Mover, measure: impl Fn(Cell) -> Option<u64>) -> Option<Cell> {
        self.next_by(mover, &|_, [_, to]| measure(to))
    }

    /// The same, where `measure` is given a step, and what it gave for the cell that the step leaves.
    pub fn next_by(
        &mut self,
        mover: &Mover,
        measure: &dyn Fn(u64, [Cell; 2]) -> Option<u64>,
    ) -> Option<Cell> {
        let Reverse((rank, _, from)) = self.open.pop()?;
        let from = Cell::from(from);
        let depth = self.moves_to(from) + 1;
        mover.each_move(from, |_, _, to| {
            let order = self.parents.len() + 1;
            if let Entry::Vacant(entry) = self.parents.entry(to) {
                entry.insert((Some(from), depth));
                self.open
                    .extend(measure(rank, [from, to]).map(|it| Reverse((it, order, to.into()))));
            }
        });
        Some(from)
    }

    /// How many moves led to a cell that it has handed out.
    pub fn moves_to(&self, cell: Cell) -> u32 {
        self.parents.get(&cell).map_or(0, |it| it.1)
    }

    /// The cells from there back to the start.
    pub fn cells_to(&self, cell: Cell) -> Vec<Cell> {
        std::iter::successors(Some(cell), |cell| self.parents.get(cell)?.0).collect()
    }
}
