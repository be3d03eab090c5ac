//! A short memory of edits, so that whatever depends on a grid can catch up.

use std::{
    collections::VecDeque,
    sync::atomic::{AtomicU64, Ordering},
};

use crate::{Cell, Terrain};

/// A grid at one moment. It differs after every edit, and between any two grids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision {
    grid: u64,
    edits: u64,
}

impl Revision {
    /// Whether both are of one grid, with only edits between them.
    #[cfg(feature = "plugin")]
    pub(crate) fn is_kin_of(self, other: Self) -> bool {
        self.grid == other.grid
    }
}

/// One cell's change of terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// The cell.
    pub cell: Cell,
    /// What it was.
    pub old: Terrain,
    /// What it became.
    pub new: Terrain,
}

pub(crate) struct Journal {
    pub revision: Revision,
    recent: VecDeque<Edit>,
}

impl Journal {
    pub const CAPACITY: usize = 4096;

    pub fn record(&mut self, edit: Edit) {
        if self.recent.len() == Self::CAPACITY {
            self.recent.pop_front();
        }
        self.recent.push_back(edit);
        self.revision.edits += 1;
    }

    pub fn since(&self, earlier: Revision) -> Option<impl Iterator<Item = Edit>> {
        let count = usize::try_from(self.revision.edits.checked_sub(earlier.edits)?).ok()?;
        let first = self.recent.len().checked_sub(count)?;
        (earlier.grid == self.revision.grid).then(|| self.recent.range(first..).copied())
    }
}

impl Default for Journal {
    fn default() -> Self {
        static GRIDS: AtomicU64 = AtomicU64::new(0);
        let grid = GRIDS.fetch_add(1, Ordering::Relaxed);
        Self { revision: Revision { grid, edits: 0 }, recent: VecDeque::new() }
    }
}

/// A copy of a grid goes its own way, so it shares no revision with the original.
impl Clone for Journal {
    fn clone(&self) -> Self {
        Self::default()
    }
}
