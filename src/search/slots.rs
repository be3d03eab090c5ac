//! Where a jump point search keeps each node in its tables.
//!
//! It queues few nodes, far apart. On a huge map each would have the system map a page of its own, so
//! there they are numbered as they are met.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::geometry::Node;

/// Up to so many nodes, each is its own slot.
pub(super) const MOST_DIRECT: usize = 1 << 22;

/// Each node's slot, and each slot's node.
type Lists = (FxHashMap<Node, Node>, Vec<Node>);

/// Only one thread has it at a time: the mutex lets a paused search be shared.
#[derive(Default)]
pub(crate) struct Slots(Mutex<Lists>);

impl Clone for Slots {
    fn clone(&self) -> Self {
        Self(self.lists().clone().into())
    }
}

impl Slots {
    fn lists(&self) -> MutexGuard<'_, Lists> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A node's slot. Without any `slots`, that is the node.
    #[inline]
    pub fn of(slots: Option<&Self>, node: Node) -> Node {
        slots.map_or(node, |slots| slots.number(node))
    }

    #[inline(never)]
    fn number(&self, node: Node) -> Node {
        let (slots, nodes) = &mut *self.lists();
        *slots.entry(node).or_insert_with(|| {
            nodes.push(node);
            nodes.len() as Node - 1
        })
    }

    /// The inverse of [`of`](Self::of).
    #[inline]
    pub fn node(slots: Option<&Self>, slot: Node) -> Node {
        slots.map_or(slot, |slots| slots.lists().1[slot as usize])
    }
}
