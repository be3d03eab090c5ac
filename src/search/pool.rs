//! Scratch space, reused from one search to the next.

use std::{
    ops::{Deref, DerefMut},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{
    NodeTable,
    queue::{Buckets, CoarseBuckets, Fifo, Heap},
};
use crate::geometry::Node;

#[derive(Clone, Default)]
pub(crate) struct Scratch {
    pub table: NodeTable,
    pub buckets: Buckets,
    pub coarse: CoarseBuckets,
    pub heap: Heap,
    pub fifo: Fifo,
    /// For each node, the one that a jump to it came from.
    pub parents: Vec<Node>,
}

/// Shared by a grid and its copies, and freed with the last of them. Its spares are boxed, so that a
/// lease moves a pointer and not the whole of one.
#[derive(Default)]
pub(crate) struct Pool<T = Scratch>(Arc<Mutex<Vec<Box<T>>>>);

impl<T> Clone for Pool<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Pool<T> {
    pub fn lease(&self) -> Lease<T>
    where
        T: Default,
    {
        let spare = self.spare().pop();
        Lease { scratch: Some(spare.unwrap_or_default()), pool: self.clone() }
    }

    fn spare(&self) -> MutexGuard<'_, Vec<Box<T>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Scratch space that goes back to its pool when dropped.
pub(crate) struct Lease<T = Scratch> {
    /// `None` only once it has gone back.
    scratch: Option<Box<T>>,
    pool: Pool<T>,
}

impl<T: Default> Lease<T> {
    /// Another from the same pool.
    pub fn another(&self) -> Self {
        self.pool.lease()
    }
}

impl<T: Clone + Default> Clone for Lease<T> {
    fn clone(&self) -> Self {
        let mut copy = self.another();
        T::clone_from(&mut copy, self);
        copy
    }
}

impl<T> Drop for Lease<T> {
    fn drop(&mut self) {
        self.pool.spare().extend(self.scratch.take());
    }
}

impl<T> Deref for Lease<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.scratch.as_ref().expect("a lease holds its scratch space until it is dropped")
    }
}

impl<T: Default> DerefMut for Lease<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.scratch.get_or_insert_default()
    }
}
