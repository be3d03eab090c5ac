//! Canonical Dijkstra (Sturtevant and Rabin, 2016): fills a field on even ground by jump point search,
//! writing the cells that its jumps pass over. Only jump points are queued, and the rest is straight
//! runs of memory.

use std::cell::Cell as Shared;

use crate::{
    geometry::{Cell, DIAGONAL, Node},
    graph::View,
    search::{BestFirst, Frontier, Pool, Scratch, Successor, jps},
};

struct Fill<'a> {
    distances: &'a [Shared<u64>],
    unit: u64,
}

impl jps::ScanVisitor for Fill<'_> {
    #[inline]
    fn visit(&self, mut node: Node, g: u64, stride: i32, length: u64, count: i32) -> bool {
        let (mut distance, step) = (g * self.unit, length * self.unit);
        (0..count).all(|_| {
            (node, distance) = (node.wrapping_add_signed(stride), distance + step);
            let known = &self.distances[node as usize];
            distance <= known.get() && {
                known.set(distance);
                true
            }
        })
    }
}

pub(super) fn serves(view: &View) -> bool {
    jps::pays(view)
}

/// Spreads distances from the `goals`, which have 0.
pub(super) fn fill(pool: &Pool, view: &View, goals: &[Node], distances: &mut [u64]) {
    let Some(bits) = jps::bits(view) else { return };
    let Scratch { table, heap, .. } = &mut *pool.lease();
    table.begin(distances.len(), distances.len() as u64 * DIAGONAL);
    heap.begin(false, false);
    let mut nowhere = Node::MAX;
    let mut search = BestFirst {
        table,
        queue: heap,
        estimate: |_, _| 0,
        stop_rule: &mut nowhere,
        watcher: &mut (),
    };
    for &node in goals {
        search.offer(Successor { node, cell: Cell::ZERO, g: 0, via: 0 });
    }
    let visitor =
        Fill { distances: Shared::from_mut(distances).as_slice_of_cells(), unit: view.prices.unit };
    search.run(
        &jps::Jps {
            visitor,
            bits,
            bounds: view.bounds(),
            goal: Cell::NEG_ONE,
            parents: &[],
            slots: None,
        },
        &mut { u64::MAX },
    );
}
