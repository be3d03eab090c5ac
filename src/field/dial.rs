//! Fills a whole field by Dial's buckets (1969), each as wide as the cheapest step allows. It is much
//! faster than a search, and needs move masks, moves that can be undone, and neither links nor extra costs.
//!
//! No cell can improve another of its bucket, so a bucket needs no order, and its cells no branch.

use crate::{
    geometry::Node,
    graph::{MoveMasks, View},
};

/// Past this ratio of the dearest terrain to the cheapest, most buckets would be empty.
const MOST_CONTRAST: u64 = 64;

/// A list that always has room for a few more, so that adding needs no test.
#[derive(Clone, Default)]
struct Bucket {
    nodes: Vec<Node>,
    count: usize,
}

/// Spreads distances from the `goals`, which have 0. `false` means that it cannot serve this view.
pub(super) fn fill(view: &View, goals: &[Node], distances: &mut [u64]) -> bool {
    let ordinary = view.is_reversible()
        && view.moves.has_symmetric_lengths()
        && !view.prices.linked
        && !view.prices.have_extras()
        && view.prices.dearest <= MOST_CONTRAST * view.prices.cheapest;
    let Some(masks) = view.masks.as_ref().filter(|_| ordinary) else { return false };
    let (short, long) = (masks.lengths[0], view.moves.longest());
    // The moves come in two groups of four, each of one length.
    if long > 2 * short
        || view
            .moves
            .list
            .iter()
            .zip([short, short, short, short, long, long, long, long])
            .any(|(step, length)| step.length != length)
    {
        return false;
    }
    if view.moves.list.len() > 4 {
        spread::<2>(view, masks, goals, distances);
    } else {
        spread::<1>(view, masks, goals, distances);
    }
    true
}

fn spread<const GROUPS: usize>(
    view: &View,
    masks: &MoveMasks,
    goals: &[Node],
    distances: &mut [u64],
) {
    let (prices, lengths) = (&view.prices, [masks.lengths[0], view.moves.longest()]);
    let shift = (lengths[0] * prices.cheapest * prices.unit).ilog2();
    let ring =
        (((lengths[1] * prices.dearest * prices.unit) >> shift) as usize + 2).next_power_of_two();
    let mut buckets = vec![Bucket::default(); ring];
    buckets[0] = Bucket { nodes: goals.to_vec(), count: goals.len() };
    let (mut current, mut idle, mut taken) = (0, 0, Bucket::default());
    while idle < ring {
        std::mem::swap(&mut taken, &mut buckets[current]);
        idle = if taken.count == 0 { idle + 1 } else { 0 };
        for &node in &taken.nodes[..taken.count] {
            let (here, legal) = (distances[node as usize], masks.at(node));
            let price = prices.of(view.terrain()[node as usize]) * prices.unit;
            let deltas = &masks.deltas[view.moves.parity(view.bounds().cell(node))];
            for (group, length) in lengths.iter().enumerate().take(GROUPS) {
                let there = here + length * price;
                let bucket = &mut buckets[(there >> shift) as usize & (ring - 1)];
                if bucket.nodes.len() < bucket.count + 4 {
                    bucket.nodes.resize(2 * bucket.count + 64, 0);
                }
                let (room, mut added) = (&mut bucket.nodes[bucket.count..bucket.count + 4], 0);
                for (via, delta) in deltas.iter().enumerate().skip(4 * group).take(4) {
                    // An illegal move stays put, where it improves nothing.
                    let next = node.wrapping_add_signed(delta & -i32::from(legal >> via & 1));
                    let known = distances[next as usize];
                    distances[next as usize] = known.min(there);
                    room[added & 3] = next;
                    added += usize::from(there < known);
                }
                bucket.count += added;
            }
        }
        (taken.count, current) = (0, (current + 1) & (ring - 1));
    }
}
