//! A short memory of edits, so that whatever depends on a grid can catch up.

use std::{
    collections::VecDeque,
    sync::atomic::{AtomicU64, Ordering},
};

use super::{Barrier, CostLayer, LinkKind, Terrain};
use crate::geometry::{Cell, Cost};

/// A grid at one moment. It differs after every edit, and between any two grids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision {
    grid: u64,
    edits: u64,
    /// Tells apart the edits made before and after the grid was rolled back.
    branch: u64,
}

impl Revision {
    /// How many edits one grid has had since an earlier revision.
    pub(crate) fn edits_since(self, earlier: Self) -> u64 {
        self.edits - earlier.edits
    }

    /// Whether both are of one grid, with only edits between them.
    #[cfg(plugin)]
    pub(crate) fn is_of_same_grid(self, other: Self) -> bool {
        self.grid == other.grid
    }
}

/// One change to a grid, as [`Grid::edits_since`](crate::Grid::edits_since) lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edit {
    /// A cell has another terrain.
    #[non_exhaustive]
    Terrain {
        /// The cell.
        cell: Cell,
        /// What it was.
        old: Terrain,
        /// What it became.
        new: Terrain,
    },
    /// A link has been added or removed, or has another cost.
    #[non_exhaustive]
    Link {
        /// The cell that it leaves.
        from: Cell,
        /// The cell that it enters.
        to: Cell,
        /// What it is.
        kind: LinkKind,
        /// What it cost, if it was there.
        old: Option<Cost>,
        /// What it costs, if it is there.
        new: Option<Cost>,
    },
    /// One direction of a side has another barrier.
    #[non_exhaustive]
    Barrier {
        /// The cell that the direction leaves.
        from: Cell,
        /// The cell that it enters.
        to: Cell,
        /// What was there.
        old: Option<Barrier>,
        /// What is there.
        new: Option<Barrier>,
    },
    /// A cell has another height.
    #[non_exhaustive]
    Height {
        /// The cell.
        cell: Cell,
    },
    /// A cost layer has other values, all within a box.
    #[non_exhaustive]
    Layer {
        /// The layer.
        layer: CostLayer,
        /// The box's lowest column and row.
        min: Cell,
        /// Its highest.
        max: Cell,
    },
}

#[derive(Clone)]
pub(crate) struct Journal {
    revision: Revision,
    /// That of the next edit.
    branch: u64,
    /// The last revision of each earlier branch that is still remembered.
    forks: Vec<Revision>,
    recent: VecDeque<Edit>,
}

impl Journal {
    pub const CAPACITY: usize = 4096;

    #[inline]
    pub fn revision(&self) -> Revision {
        self.revision
    }

    #[inline]
    pub(super) fn record(&mut self, edit: Edit) {
        if self.recent.len() == Self::CAPACITY {
            self.recent.pop_front();
        }
        self.recent.push_back(edit);
        (self.revision.edits, self.revision.branch) = (self.revision.edits + 1, self.branch);
    }

    /// Makes the edits to come differ from any that once followed this moment.
    #[cfg(plugin)]
    pub(super) fn branch(&mut self) {
        let now = self.revision;
        self.forks
            .retain(|it| it.edits < now.edits && now.edits - it.edits <= Self::CAPACITY as u64);
        self.forks.push(now);
        self.branch = unique();
    }

    /// `None` if they are no longer all known.
    pub fn since(&self, earlier: Revision) -> Option<impl Iterator<Item = Edit> + Clone> {
        let count = usize::try_from(self.revision.edits.checked_sub(earlier.edits)?).ok()?;
        let first = self.recent.len().checked_sub(count)?;
        let end = self.forks.iter().find(|it| it.edits >= earlier.edits).unwrap_or(&self.revision);
        (earlier.grid == self.revision.grid && earlier.branch == end.branch)
            .then(|| self.recent.range(first..).copied())
    }
}

impl Default for Journal {
    fn default() -> Self {
        let revision = Revision { grid: unique(), edits: 0, branch: 0 };
        Self { revision, branch: 0, forks: Vec::new(), recent: VecDeque::new() }
    }
}

fn unique() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(1);
    COUNT.fetch_add(1, Ordering::Relaxed)
}
