//! What lies on the sides between cells: thin walls, fences, doors and one-way steps.

use rustc_hash::FxHashMap;

use super::{Barrier, Edit, Follower, Map, MapError};
use crate::geometry::{Bounds, Cell};

/// Each is kept for one direction, so most are here twice.
#[derive(Clone, Default)]
pub(crate) struct Barriers {
    kinds: FxHashMap<[Cell; 2], Barrier>,
    /// How many lie on the ways out of each cell. Empty until there has been one.
    counts: Vec<u8>,
    /// How many sides are not alike in both directions.
    one_way: usize,
}

impl Barriers {
    /// Whether there has ever been one. Tables are then kept in another way, and stay so.
    #[inline]
    pub fn are_in_use(&self) -> bool {
        !self.counts.is_empty()
    }

    pub fn any_is_one_way(&self) -> bool {
        self.one_way > 0
    }

    /// Whether one lies on any way out of a cell.
    #[inline]
    pub fn any_leaves(&self, bounds: Bounds, cell: Cell) -> bool {
        bounds.node(cell).and_then(|node| self.counts.get(node as usize)).is_some_and(|&it| it > 0)
    }

    #[inline]
    pub fn get(&self, bounds: Bounds, side: [Cell; 2]) -> Option<Barrier> {
        self.any_leaves(bounds, side[0]).then(|| self.kinds.get(&side).copied())?
    }

    /// Row by row.
    pub fn all(&self) -> Vec<(Cell, Cell, Barrier)> {
        let mut all: Vec<_> = self.kinds.iter().map(|(&[from, to], &it)| (from, to, it)).collect();
        all.sort_unstable_by_key(|(from, to, _)| (from.y, from.x, to.y, to.x));
        all
    }

    pub(super) fn set(&mut self, bounds: Bounds, [from, to]: [Cell; 2], new: Option<Barrier>) {
        let Some(node) = bounds.node(from) else { return };
        self.counts.resize(bounds.area(), 0);
        let (old, back) = (self.kinds.remove(&[from, to]), self.get(bounds, [to, from]));
        self.kinds.extend(new.map(|new| ([from, to], new)));
        self.counts[node as usize] += u8::from(new.is_some());
        self.counts[node as usize] -= u8::from(old.is_some());
        self.one_way = self.one_way + usize::from(new != back) - usize::from(old != back);
    }
}

impl Map {
    pub fn check_side(&self, [a, b]: [Cell; 2]) -> Result<[Cell; 2], MapError> {
        match [a, b].into_iter().find(|&cell| !self.bounds().contains(cell)) {
            Some(cell) => Err(MapError::Outside(cell)),
            None if !self.lattice().share_side(a, b) => Err(MapError::NoSharedSide(a, b)),
            None => Ok([a, b]),
        }
    }

    /// Changes one direction of a side that has been [checked](Self::check_side).
    pub fn set_barrier(
        &mut self,
        [from, to]: [Cell; 2],
        new: Option<Barrier>,
        follower: &mut impl Follower,
    ) {
        let old = self.cells.barrier([from, to]);
        if old != new {
            self.make(Edit::Barrier { from, to, old, new }, follower);
        }
    }

    /// Removes those whose cells no longer share a side.
    pub(super) fn drop_stray_barriers(&mut self) {
        for (from, to, _) in self.cells.barriers.all() {
            if !self.lattice().share_side(from, to) {
                self.set_barrier([from, to], None, &mut ());
            }
        }
    }
}
