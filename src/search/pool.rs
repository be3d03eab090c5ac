//! Scratch space, reused from one search to the next.

use std::{
    ops::{Deref, DerefMut},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{
    NodeTable,
    queue::{Buckets, Fifo, Heap},
};
use crate::geometry::Node;

#[derive(Default)]
pub(crate) struct Scratch {
    pub table: NodeTable,
    pub buckets: Buckets,
    pub heap: Heap,
    pub fifo: Fifo,
    /// For each node, the one that a jump to it came from.
    pub parents: Vec<Node>,
}

/// Boxed, so that a lease moves a pointer and not the whole of one.
type Spares = Vec<Box<Scratch>>;

/// Shared by a grid and its copies, and freed with the last of them.
#[derive(Clone, Default)]
pub(crate) struct Pool(Arc<Mutex<Spares>>);

impl Pool {
    pub fn lease(&self) -> Lease {
        Lease { scratch: Some(self.spare().pop().unwrap_or_default()), pool: self.clone() }
    }

    fn spare(&self) -> MutexGuard<'_, Spares> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Scratch space that goes back to its pool when dropped.
pub(crate) struct Lease {
    /// `None` only once it has gone back.
    scratch: Option<Box<Scratch>>,
    pool: Pool,
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.pool.spare().extend(self.scratch.take());
    }
}

impl Deref for Lease {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        self.scratch.as_ref().expect("a lease holds its scratch space until it is dropped")
    }
}

impl DerefMut for Lease {
    fn deref_mut(&mut self) -> &mut Scratch {
        self.scratch.get_or_insert_default()
    }
}
