//! Answers that need no search.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{Found, lazy_sp, problem::Problem};
use crate::{
    geometry::Node,
    graph::{BitGrid, View},
    index::{AgingHubLabels, Indexes, ViewRef},
    route::{LegOrder, legs},
};

/// What a lookup in the hub labels is charged, in cells expanded.
const LOOKUP_EFFORT: u64 = 40;
/// With more ends than this in the running, a search finds the nearest sooner.
const MOST_TRIED: usize = 160;

/// A shortest route, if open ground or an index gives one.
#[inline]
pub(super) fn find(view: &ViewRef, problem: &Problem, work: &mut u64) -> Option<Found> {
    let hub_labels = view.indexes().and_then(Indexes::hub_labels);
    let lookup = Lookup { view, bits: AgingHubLabels::bits(view)?, hub_labels };
    let (start, avoided) = (problem.start, &problem.avoided);
    let found = match problem.ends.nodes() {
        ends if view.prices.linked => lazy_sp::find(lookup, start, ends, work),
        &[end] => lookup.between([start, end], work),
        ends => lookup.nearest(start, ends, work),
    };
    found.filter(|found| {
        let allow = |cell| avoided.allows(view, cell);
        avoided.is_empty()
            || legs::cost(view, view.bounds().cell(start), found.legs.iter().copied(), allow)
                .is_some()
    })
}

/// Finds routes that take no link. Their distances are lengths, whatever the ground costs.
#[derive(Clone, Copy)]
pub(super) struct Lookup<'a> {
    pub view: &'a View<'a>,
    pub bits: &'a BitGrid,
    hub_labels: Option<&'a AgingHubLabels>,
}

impl Lookup<'_> {
    /// Tries the ends that look nearest first, until no other could win.
    fn nearest(self, start: Node, ends: &[Node], work: &mut u64) -> Option<Found> {
        let (Self { view, bits, .. }, bounds) = (self, self.view.bounds());
        let at_least = |end: Node| bits.connectivity.length(bounds.local(start), bounds.local(end));
        let mut queue: BinaryHeap<_> =
            ends.iter().map(|&end| Reverse((at_least(end), end))).collect();
        let (mut best, mut tried) = (None::<Found>, 0);
        while let Some(Reverse((bound, end))) = queue.pop()
            && best.as_ref().is_none_or(|best| bound < best.distance)
        {
            // A route to an end that others surround would pass one of them first.
            let mut beside = view
                .moves
                .list
                .iter()
                .map(|step| bounds.cell(end) + step.axial)
                .filter(|&cell| view.is_open(cell));
            if bound > 0
                && beside.all(|cell| {
                    bounds.node(cell).is_some_and(|node| ends.binary_search(&node).is_ok())
                })
            {
                continue;
            }
            tried += 1;
            let found = self.between([start, end], work).filter(|_| tried <= MOST_TRIED)?;
            best = best.filter(|best| best.distance <= found.distance).or(Some(found));
        }
        best
    }

    #[inline]
    pub fn between(self, [start, end]: [Node; 2], work: &mut u64) -> Option<Found> {
        let Self { view, bits, hub_labels } = self;
        let (from, to) = (view.bounds().local(start), view.bounds().local(end));
        if let Some(order) = LegOrder::first_clear(bits, from, to) {
            let mut legs = Vec::new();
            bits.connectivity.append(&mut legs, from, to, order);
            return Some(Found { legs, distance: bits.connectivity.length(from, to), end });
        }
        let hub_labels = hub_labels?;
        *work = work.saturating_sub(LOOKUP_EFFORT);
        let mut legs = Vec::with_capacity(32);
        let distance = hub_labels.look_up([from, to], bits, &mut legs)?;
        Some(Found { legs, distance, end })
    }
}
