//! Answers that need no search.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    elbow::Orders,
    quest::{Quest, keeps_clear},
    relay,
    run::Found,
};
use crate::grid::{Bits, Cells, Layer, Node};

/// What a lookup in the hub labels is charged, in cells expanded.
const LOOKUP_EFFORT: u64 = 40;
/// With more ends than this in the running, a search finds the nearest sooner.
const MOST_TRIED: usize = 160;

/// A shortest route, if open ground or an index gives one.
#[inline]
pub(super) fn find(cells: &Cells, layer: &Layer, quest: &Quest, work: &mut u64) -> Option<Found> {
    let bits = layer.walking_bits(cells)?;
    let found = match quest.nodes() {
        ends if layer.prices.linked => (ends.len() <= relay::MOST)
            .then(|| relay::find(cells, layer, bits, quest.start, ends, work))?,
        &[end] => between(cells, layer, bits, [quest.start, end], work),
        _ => nearest(cells, layer, bits, quest, work),
    };
    let start = || cells.bounds.cell(quest.start);
    found.filter(|found| {
        quest.barred.is_empty() || keeps_clear(cells, layer, &quest.barred, start(), &found.legs)
    })
}

/// Tries the ends that look nearest first, until no other could win.
fn nearest(
    cells: &Cells,
    layer: &Layer,
    bits: &Bits,
    quest: &Quest,
    work: &mut u64,
) -> Option<Found> {
    let (ends, bounds) = (quest.nodes(), cells.bounds);
    let at_least = |end: Node| bits.gait.length(bounds.local(quest.start), bounds.local(end));
    let mut hopes: BinaryHeap<_> = ends.iter().map(|&end| Reverse((at_least(end), end))).collect();
    let (mut best, mut tried) = (None::<Found>, 0);
    while let Some(Reverse((hope, end))) = hopes.pop()
        && best.as_ref().is_none_or(|best| hope < best.distance)
    {
        // A route to an end that others surround would pass one of them first.
        let mut beside = layer
            .moves
            .list
            .iter()
            .map(|step| bounds.cell(end) + step.axial)
            .filter(|&cell| layer.is_open(cells, cell));
        if hope > 0
            && beside
                .all(|cell| bounds.node(cell).is_some_and(|node| ends.binary_search(&node).is_ok()))
        {
            continue;
        }
        tried += 1;
        let found = between(cells, layer, bits, [quest.start, end], work)
            .filter(|_| tried <= MOST_TRIED)?;
        best = best.filter(|best| best.distance <= found.distance).or(Some(found));
    }
    best
}

#[inline]
pub(super) fn between(
    cells: &Cells,
    layer: &Layer,
    bits: &Bits,
    [start, end]: [Node; 2],
    work: &mut u64,
) -> Option<Found> {
    let (from, to) = (cells.bounds.local(start), cells.bounds.local(end));
    if let Some(order) = Orders::first_clear(bits, from, to) {
        let mut legs = Vec::new();
        bits.gait.append(&mut legs, from, to, order);
        return Some(Found { legs, distance: bits.gait.length(from, to), end });
    }
    let hubs = layer.index.hubs.as_ref()?;
    *work = work.saturating_sub(LOOKUP_EFFORT);
    let mut legs = Vec::with_capacity(32);
    let distance = hubs.look_up([from, to], bits, &mut legs)?;
    Some(Found { legs, distance, end })
}
