//! Answers that need no search.

use super::{
    elbow::Orders,
    quest::{Quest, keeps_clear},
    run::Found,
};
use crate::grid::{Bits, Cells, Layer, Node};

/// What a lookup in the hub labels is charged, in cells expanded.
const LOOKUP_EFFORT: u64 = 40;
/// With more ends than this, the nearest is usually found sooner by searching.
const MOST_ENDS: usize = 32;

/// A shortest route, if open ground or an index gives one.
#[inline]
pub(super) fn find(cells: &Cells, layer: &Layer, quest: &Quest, work: &mut u64) -> Option<Found> {
    let bits = layer.even_bits().filter(|_| quest.nodes().len() <= MOST_ENDS)?;
    let mut best: Option<Found> = None;
    for &end in quest.nodes() {
        let at_least = bits.gait.length(cells.bounds.local(quest.start), cells.bounds.local(end));
        if best.as_ref().is_none_or(|best| at_least < best.distance) {
            let found = between(cells, layer, bits, [quest.start, end], work)?;
            best = best.filter(|best| best.distance <= found.distance).or(Some(found));
        }
    }
    best.filter(|best| {
        keeps_clear(cells, layer, &quest.barred, cells.bounds.cell(quest.start), &best.legs)
    })
}

#[inline]
fn between(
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
