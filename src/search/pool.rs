//! Scratch space, reused from one search to the next.

use std::{
    ops::{Deref, DerefMut},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{
    labels::Labels,
    queue::{Buckets, Fifo, Heap},
};

#[derive(Default)]
pub(crate) struct Scratch {
    pub labels: Labels,
    pub buckets: Buckets,
    pub heap: Heap,
    pub fifo: Fifo,
}

/// Shared by a grid and its copies, and freed with the last of them.
#[derive(Clone, Default)]
pub(crate) struct Pool(Arc<Mutex<Vec<Scratch>>>);

impl Pool {
    pub fn lease(&self) -> Lease {
        Lease { scratch: self.spare().pop().unwrap_or_default(), pool: self.clone() }
    }

    fn spare(&self) -> MutexGuard<'_, Vec<Scratch>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Scratch space that goes back to its pool when dropped.
pub(crate) struct Lease {
    scratch: Scratch,
    pool: Pool,
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.pool.spare().push(std::mem::take(&mut self.scratch));
    }
}

impl Deref for Lease {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.scratch
    }
}

impl DerefMut for Lease {
    fn deref_mut(&mut self) -> &mut Scratch {
        &mut self.scratch
    }
}
