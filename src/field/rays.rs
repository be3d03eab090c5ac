//! Fills a field on even ground by jump point search, writing the cells that its jumps pass over
//! (Sturtevant and Rabin, 2016). Only corners are queued, and the rest is straight runs of memory.

use std::cell::Cell as Shared;

use crate::{
    Cell,
    grid::{Cells, Layer, Node, cost::DIAGONAL},
    search::{
        best_first::{Arrival, BestFirst, Frontier},
        jumps::{Jumps, Painter},
        pool::{Pool, Scratch},
    },
};

struct Canvas<'a> {
    distances: &'a [Shared<u64>],
    unit: u64,
}

impl Painter for Canvas<'_> {
    #[inline]
    fn paint(&self, mut node: Node, g: u64, stride: i32, length: u64, count: i32) -> bool {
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

/// Spreads distances from the `goals`, which have 0. `false` means that it cannot serve this layer.
pub(super) fn cast(
    pool: &Pool,
    cells: &Cells,
    layer: &Layer,
    goals: &[Node],
    distances: &mut [u64],
) -> bool {
    let Some(bits) = layer.even_bits().filter(|_| layer.suits_jumps()) else { return false };
    let Scratch { labels, heap, .. } = &mut *pool.lease();
    labels.begin(distances.len(), distances.len() as u64 * DIAGONAL);
    heap.begin(false, false);
    let mut nowhere = Node::MAX;
    let mut search = BestFirst {
        labels,
        queue: heap,
        estimate: |_, _| 0,
        target: &mut nowhere,
        watcher: &mut (),
    };
    for &node in goals {
        search.offer(Arrival { node, cell: Cell::ZERO, g: 0, via: 0 });
    }
    let painter = Canvas {
        distances: Shared::from_mut(distances).as_slice_of_cells(),
        unit: layer.prices.unit,
    };
    search.run(
        &Jumps { painter, bits, bounds: cells.bounds, goal: Cell::NEG_ONE, parents: &[] },
        &mut { u64::MAX },
    );
    true
}
