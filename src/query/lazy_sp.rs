//! Routes by way of links, pieced together from segments that need no search, by lazy shortest paths
//! (LazySP: Dellin and Srinivasa, 2016).
//!
//! Every segment is first taken to be as short as it could be. Only those on the best route so far are
//! looked up, until that route is all known. No guess is too high, so no other route can beat it.

use super::{Found, lookup::Lookup};
use crate::{
    geometry::Node,
    route::{Leg, legs},
};

/// Past so many ends, a search is quicker.
const MOST_ENDS: usize = 64;

/// Where a segment may end.
#[derive(Clone, Copy)]
struct Stop {
    node: Node,
    /// The far end and the cost of the link that begins there. With none, the route ends.
    link: Option<(Node, u64)>,
}

enum Segment {
    Guessed(u64),
    Known(Found),
    Impossible,
}

/// `None` unless the labels know every segment that matters.
pub(super) fn find(lookup: Lookup, start: Node, ends: &[Node], work: &mut u64) -> Option<Found> {
    let Lookup { view, bits, .. } = lookup;
    let (bounds, price) = (view.bounds(), view.prices.cheapest);
    let regions = view.regions.as_ref().filter(|_| ends.len() <= MOST_ENDS)?;
    let open = |cell| bounds.node(cell).filter(|_| view.is_open(cell));
    let links = view.usable_links().filter_map(|(from, to, cost)| {
        Some(Stop { node: open(from)?, link: Some((open(to)?, cost)) })
    });
    let stops: Vec<_> = links.chain(ends.iter().map(|&node| Stop { node, link: None })).collect();
    // A segment begins at the far end of a link, or last of all at the start.
    let origins: Vec<_> =
        stops.iter().filter_map(|stop| Some(stop.link?.0)).chain([start]).collect();
    let guess = |from: Node, to: Node| {
        let length = bits.connectivity.length(bounds.local(from), bounds.local(to));
        if regions.of(from) == regions.of(to) {
            Segment::Guessed(length)
        } else {
            Segment::Impossible
        }
    };
    let row = |&from: &Node| stops.iter().map(|stop| guess(from, stop.node)).collect();
    let mut segments: Vec<Vec<Segment>> = origins.iter().map(row).collect();

    loop {
        *work = work.saturating_sub((stops.len() * origins.len() / 16) as u64);
        let (distance, line) = cheapest(&stops, &segments, price)?;
        let mut is_known = true;
        for &(origin, stop) in &line {
            if let Segment::Guessed(_) = segments[origin][stop] {
                let ends = [origins[origin], stops[stop].node];
                segments[origin][stop] = Segment::Known(lookup.between(ends, work)?);
                is_known = false;
            }
        }
        if is_known {
            let mut legs = Vec::new();
            for &(origin, stop) in line.iter().rev() {
                if let Segment::Known(segment) = &segments[origin][stop] {
                    segment.legs.iter().for_each(|&leg| legs::push(&mut legs, leg));
                }
                let Stop { node, link } = stops[stop];
                legs.extend(link.map(|(far, _)| Leg::link(bounds.local(far) - bounds.local(node))));
            }
            return Some(Found { legs, distance, end: stops[line[0].1].node });
        }
    }
}

/// Dijkstra's algorithm over the stops. Returns the distance, and each segment's origin and stop, last first.
fn cheapest(
    stops: &[Stop],
    segments: &[Vec<Segment>],
    price: u64,
) -> Option<(u64, Vec<(usize, usize)>)> {
    let start = segments.len() - 1;
    // For each stop: the distance with its link taken, where the segment to it began, and whether that is final.
    let mut best = vec![(u64::MAX, start, false); stops.len()];
    let (mut origin, mut distance) = (start, 0);
    loop {
        for ((segment, stop), best) in segments[origin].iter().zip(stops).zip(&mut best) {
            let (Segment::Guessed(length) | Segment::Known(Found { distance: length, .. })) =
                segment
            else {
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
