//! The grid as a graph of single moves.

use std::cell::RefCell;

use super::{
    best_first::{Arrival, Frontier, Graph},
    labels::{LINK, Via},
};
use crate::grid::{Cells, Exits, Layer, MoveSet, Node};

/// Reads the terrain around each cell, so it serves any profile, forward or backward.
pub(crate) struct TerrainSteps<'a> {
    pub cells: &'a Cells,
    pub layer: &'a Layer,
    /// The layer's moves, or their reverse.
    pub moves: &'a MoveSet,
    /// A step taken backward costs the cell that it leaves.
    pub backward: bool,
    /// Whether any node is barred.
    pub barring: bool,
}

impl Graph for TerrainSteps<'_> {
    fn expand(&self, node: Node, g: u64, _via: Via, frontier: &mut impl Frontier) {
        let Self { cells, layer, moves, backward, barring } = *self;
        // The labels know what is barred, and cannot be asked while a node is being opened.
        let frontier = RefCell::new(frontier);
        let is_allowed = |cell| {
            !barring
                || cells
                    .bounds
                    .node(cell)
                    .is_some_and(|node| !frontier.borrow().labels().is_barred(node))
        };
        layer.each_step(
            cells,
            moves,
            cells.bounds.cell(node),
            backward,
            is_allowed,
            |(node, cell), cost, via| {
                frontier.borrow_mut().offer(Arrival { node, cell, g: g + cost, via });
            },
        );
    }
}

/// Reads a cell's byte of exits, for a profile with at most `MOVES` moves. It offers the same
/// successors in the same order as [`TerrainSteps`].
pub(crate) struct ByteSteps<'a, const MOVES: usize, const PRICED: bool> {
    pub cells: &'a Cells,
    pub layer: &'a Layer,
    pub exits: &'a Exits,
}

impl<const MOVES: usize, const PRICED: bool> Graph for ByteSteps<'_, MOVES, PRICED> {
    #[inline]
    fn expand(&self, node: Node, g: u64, _via: Via, frontier: &mut impl Frontier) {
        let Self { cells, layer, exits } = *self;
        let from = cells.bounds.cell(node);
        let parity = layer.moves.parity(from);
        let reach = |via: usize| {
            let next = node.wrapping_add_signed(exits.deltas[parity][via]);
            let price = match cells.terrain.get(next as usize) {
                Some(&terrain) if PRICED => layer.prices.of(terrain),
                _ => 1,
            };
            (next, g + exits.lengths[via] * price)
        };
        // Whether a neighbour improves is a coin toss to the branch predictor, so compare them
        // all, legal or not, and branch only on those that remain.
        let mut better = 0;
        for via in 0..MOVES {
            let (next, g) = reach(via);
            better |= u8::from(frontier.labels().improves(next, g)) << via;
        }
        better &= exits.at(node);
        while better != 0 {
            let via = better.trailing_zeros() as usize & 7;
            better &= better - 1;
            let (node, g) = reach(via);
            let cell = from + exits.offsets[parity][via];
            frontier.open(Arrival { node, cell, g, via: via as Via });
        }
        if PRICED {
            layer.each_link(cells, from, false, |(node, cell), cost| {
                frontier.offer(Arrival { node, cell, g: g + cost, via: LINK });
            });
        }
    }
}
