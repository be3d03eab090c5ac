//! Fills a whole field much faster than a search can, where the moves and costs are ordinary.
//!
//! Cells are taken in bands of distance narrower than the cheapest step. No cell can improve another
//! of its band, so a band needs no order, and its cells need no branch.

use crate::grid::{Cells, Exits, Layer, Node};

/// Past this ratio of the dearest terrain to the cheapest, most bands would be empty.
const MOST_CONTRAST: u64 = 64;

/// A list that always has room for a few more, so that adding needs no test.
#[derive(Clone, Default)]
struct Band {
    nodes: Vec<Node>,
    count: usize,
}

/// Spreads distances from the `goals`, which have 0. `false` means that it cannot serve this layer.
pub(super) fn flood(cells: &Cells, layer: &Layer, goals: &[Node], distances: &mut [u64]) -> bool {
    let ordinary = layer.moves.is_symmetric()
        && cells.links.is_empty()
        && layer.prices.dearest <= MOST_CONTRAST * layer.prices.cheapest;
    let Some(exits) = layer.exits.as_ref().filter(|_| ordinary) else { return false };
    let (short, long) = (exits.lengths[0], layer.moves.longest());
    // The moves come in two groups of four, each of one length.
    if layer
        .moves
        .list
        .iter()
        .zip([short, short, short, short, long, long, long, long])
        .any(|(step, length)| step.length != length)
    {
        return false;
    }
    if layer.moves.list.len() > 4 {
        spread::<2>(cells, layer, exits, goals, distances);
    } else {
        spread::<1>(cells, layer, exits, goals, distances);
    }
    true
}

fn spread<const GROUPS: usize>(
    cells: &Cells,
    layer: &Layer,
    exits: &Exits,
    goals: &[Node],
    distances: &mut [u64],
) {
    let (prices, lengths) = (&layer.prices, [exits.lengths[0], layer.moves.longest()]);
    let shift = (lengths[0] * prices.cheapest * prices.unit).ilog2();
    let ring =
        (((lengths[1] * prices.dearest * prices.unit) >> shift) as usize + 2).next_power_of_two();
    let mut bands = vec![Band::default(); ring];
    bands[0] = Band { nodes: goals.to_vec(), count: goals.len() };
    let (mut current, mut idle, mut taken) = (0, 0, Band::default());
    while idle < ring {
        std::mem::swap(&mut taken, &mut bands[current]);
        idle = if taken.count == 0 { idle + 1 } else { 0 };
        for &node in &taken.nodes[..taken.count] {
            let (here, legal) = (distances[node as usize], exits.at(node));
            let price = prices.of(cells.terrain[node as usize]) * prices.unit;
            let deltas = &exits.deltas[layer.moves.parity(cells.bounds.cell(node))];
            for (group, length) in lengths.iter().enumerate().take(GROUPS) {
                let there = here + length * price;
                let band = &mut bands[(there >> shift) as usize & (ring - 1)];
                if band.nodes.len() < band.count + 4 {
                    band.nodes.resize(2 * band.count + 64, 0);
                }
                let (room, mut added) = (&mut band.nodes[band.count..band.count + 4], 0);
                for (via, delta) in deltas.iter().enumerate().skip(4 * group).take(4) {
                    // An illegal move stays put, where it improves nothing.
                    let next = node.wrapping_add_signed(delta & -i32::from(legal >> via & 1));
                    let known = distances[next as usize];
                    distances[next as usize] = known.min(there);
                    room[added & 3] = next;
                    added += usize::from(there < known);
                }
                band.count += added;
            }
        }
        (taken.count, current) = (0, (current + 1) & (ring - 1));
    }
}
