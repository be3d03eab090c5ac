//! Routes by way of links, pieced together from walks that need no search, by lazy shortest paths
//! (LazySP: Dellin and Srinivasa, 2016).
//!
//! Every walk is first taken to be as short as it could be. Only those on the best route so far are
//! looked up, until that route is all known. No guess is too high, so no other route can beat it.

use super::{Found, lookup::Lookup};
use crate::{
    geometry::Node,
    route::{Leg, legs},
};

/// Past so many ends, a search is quicker.
const MOST_ENDS: usize = 64;

/// Where a walk may end.
#[derive(Clone, Copy)]
struct Stop {
    node: Node,
    /// The far end and the cost of the link that begins there. With none, the route ends.
    link: Option<(Node, u64)>,
}

enum Walk {
    Guessed(u64),
    Known(Found),
    Impossible,
}

/// `None` unless the labels know every walk that matters.
pub(super) fn find(lookup: Lookup, start: Node, ends: &[Node], work: &mut u64) -> Option<Found> {
    let Lookup { view, bits, .. } = lookup;
    let (bounds, price) = (view.bounds(), view.prices.cheapest);
    let regions = view.regions.as_ref().filter(|_| ends.len() <= MOST_ENDS)?;
    let open = |cell| bounds.node(cell).filter(|_| view.is_open(cell));
    let links = view.links().all().filter_map(|(from, to, cost)| {
        Some(Stop { node: open(from)?, link: Some((open(to)?, view.prices.of_link(cost))) })
    });
    let stops: Vec<_> = links.chain(ends.iter().map(|&node| Stop { node, link: None })).collect();
    // A walk begins at the far end of a link, or last of all at the start.
    let origins: Vec<_> =
        stops.iter().filter_map(|stop| Some(stop.link?.0)).chain([start]).collect();
    let guess = |from: Node, to: Node| {
        let length = bits.connectivity.length(bounds.local(from), bounds.local(to));
        if regions.of(from) == regions.of(to) { Walk::Guessed(length) } else { Walk::Impossible }
    };
    let row = |&from: &Node| stops.iter().map(|stop| guess(from, stop.node)).collect();
    let mut walks: Vec<Vec<Walk>> = origins.iter().map(row).collect();

    loop {
        *work = work.saturating_sub((stops.len() * origins.len() / 16) as u64);
        let (distance, line) = cheapest(&stops, &walks, price)?;
        let mut is_known = true;
        for &(origin, stop) in &line {
            if let Walk::Guessed(_) = walks[origin][stop] {
                let ends = [origins[origin], stops[stop].node];
                walks[origin][stop] = Walk::Known(lookup.between(ends, work)?);
                is_known = false;
            }
        }
        if is_known {
            let mut legs = Vec::new();
            for &(origin, stop) in line.iter().rev() {
                if let Walk::Known(walk) = &walks[origin][stop] {
                    walk.legs.iter().for_each(|&leg| legs::push(&mut legs, leg));
                }
                let Stop { node, link } = stops[stop];
                legs.extend(link.map(|(far, _)| Leg::link(bounds.local(far) - bounds.local(node))));
            }
            return Some(Found { legs, distance, end: stops[line[0].1].node });
        }
    }
}

/// Dijkstra's algorithm over the stops. Returns the distance, and each walk's origin and stop, last first.
fn cheapest(stops: &[Stop], walks: &[Vec<Walk>], price: u64) -> Option<(u64, Vec<(usize, usize)>)> {
    let start = walks.len() - 1;
    // For each stop: the distance with its link taken, where the walk to it began, and whether that is final.
    let mut best = vec![(u64::MAX, start, false); stops.len()];
    let (mut origin, mut distance) = (start, 0);
    loop {
        for ((walk, stop), best) in walks[origin].iter().zip(stops).zip(&mut best) {
            let (Walk::Guessed(length) | Walk::Known(Found { distance: length, .. })) = walk else {
                continue;
            };
            let further = distance + length * price + stop.link.map_or(0, |link| link.1);
            if further < best.0 {
                *best = (further, origin, false);
            }
        }
        let waiting = (0..stops.len()).filter(|&stop| !best[stop].2 && best[stop].0 < u64::MAX);
        origin = waiting.min_by_key(|&stop| best[stop].0)?;
        (distance, best[origin].2) = (best[origin].0, true);
        if stops[origin].link.is_none() {
            let line = std::iter::successors(Some(origin), |&stop| {
                Some(best[stop].1).filter(|&it| it != start)
            });
            return Some((distance, line.map(|stop| (best[stop].1, stop)).collect()));
        }
    }
}
