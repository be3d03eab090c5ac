//! Answers that need no search.

use super::{elbow::Orders, route::Leg};
use crate::{
    Cell,
    grid::{Cells, Layer},
};

/// What a lookup in the hub labels is charged, in cells expanded.
const LOOKUP_EFFORT: u64 = 40;

/// The legs and length of a shortest route, if open ground or an index gives one.
pub(super) fn find(
    cells: &Cells,
    layer: &Layer,

    ends: [Cell; 2],
    work: &mut u64,
) -> Option<(Vec<Leg>, u64)> {
    let bits = layer.even_bits()?;
    let (start, goal) = (ends[0] - cells.bounds.min(), ends[1] - cells.bounds.min());
    if let Some(order) = Orders::first_clear(bits, start, goal) {
        let mut legs = Vec::new();
        bits.gait.append(&mut legs, start, goal, order);
        return Some((legs, bits.gait.length(start, goal)));
    }
    let hubs = layer.index.hubs.as_ref()?;
    *work = work.saturating_sub(LOOKUP_EFFORT);
    let mut legs = Vec::with_capacity(32);
    let distance = hubs.look_up([start, goal], bits, &mut legs)?;
    Some((legs, distance))
}
