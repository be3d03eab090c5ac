//! The grid as a graph of single moves.

use std::cell::RefCell;

use super::{Frontier, Graph, Successor};
use crate::{
    geometry::Node,
    graph::{Direction, LINK, MoveMasks, Via, View, WideMasks},
};

/// Asks the step rule, so it serves any profile, forward or backward.
#[derive(Clone, Copy)]
pub(super) struct ByStepRule<'a> {
    pub view: &'a View<'a>,
    pub direction: Direction,
    /// Whether any node is avoided.
    pub avoids: bool,
}

impl Graph for ByStepRule<'_> {
    fn expand(&self, node: Node, g: u64, _via: Via, frontier: &mut impl Frontier) {
        let (Self { view, direction, avoids }, bounds) = (*self, self.view.bounds());
        // The table knows what is avoided, and cannot be asked while a node is being opened.
        let frontier = RefCell::new(frontier);
        let allow = |cell| {
            !avoids
                || bounds.node(cell).is_some_and(|node| !frontier.borrow().table().is_avoided(node))
        };
        view.each_step(bounds.cell(node), direction, allow, |(node, cell), cost, via| {
            frontier.borrow_mut().offer(Successor { node, cell, g: g + cost, via });
        });
    }
}

/// Reads a cell's move mask, for a profile with at most `MOVES` moves. It offers the same
/// successors in the same order as [`ByStepRule`].
pub(super) struct ByMoveMasks<'a, const MOVES: usize, const PRICED: bool> {
    pub view: &'a View<'a>,
    pub masks: &'a MoveMasks,
}

impl<const MOVES: usize, const PRICED: bool> Graph for ByMoveMasks<'_, MOVES, PRICED> {
    #[inline]
    fn expand(&self, node: Node, g: u64, _via: Via, frontier: &mut impl Frontier) {
        let Self { view, masks } = *self;
        let from = view.bounds().cell(node);
        let parity = view.moves.parity(from);
        let reach = |via: usize| {
            let next = node.wrapping_add_signed(masks.deltas[parity][via]);
            let price = match view.terrain().get(next as usize) {
                Some(&terrain) if PRICED => view.prices.of(terrain),
                _ => 1,
            };
            (next, g + masks.lengths[via] * price)
        };
        // Whether a neighbour improves is a coin toss to the branch predictor, so compare them
        // all, legal or not, and branch only on those that remain.
        let mut better = 0;
        for via in 0..MOVES {
            let (next, g) = reach(via);
            better |= u8::from(frontier.table().improves(next, g)) << via;
        }
        better &= masks.at(node);
        let tolled = masks.tolled(node as usize..node as usize + 1).first().copied().unwrap_or(0);
        while better != 0 {
            let via = better.trailing_zeros() as usize & 7;
            better &= better - 1;
            let (node, further) = reach(via);
            let cell = from + masks.offsets[parity][via];
            let (step, via) = (|| &view.moves.list[via], via as Via);
            let g = if !(PRICED && view.prices.have_extras()) {
                Some(further)
            } else if tolled >> via & 1 == 0 {
                Some(further + step().length * view.surcharge(cell))
            } else {
                view.take(step(), from, |_| true).map(|(_, cost)| g + cost)
            };
            if let Some(g) = g.filter(|&g| g == further || frontier.table().improves(node, g)) {
                frontier.open(Successor { node, cell, g, via });
            }
        }
        if PRICED {
            view.each_link(from, Direction::Forward, |(node, cell), cost| {
                frontier.offer(Successor { node, cell, g: g + cost, via: LINK });
            });
        }
    }
}

/// Likewise for a profile with more moves, going forward.
pub(super) struct ByWideMasks<'a> {
    pub view: &'a View<'a>,
    pub masks: &'a WideMasks,
}

impl Graph for ByWideMasks<'_> {
    #[inline]
    fn expand(&self, node: Node, g: u64, _via: Via, frontier: &mut impl Frontier) {
        let Self { view, masks } = *self;
        let from = view.bounds().cell(node);
        let parity = view.moves.parity(from);
        masks.each_move(node, parity, |via, node| {
            let bare = g + masks.lengths[via] * view.prices.of(view.terrain()[node as usize]);
            if frontier.table().improves(node, bare) {
                let cell = from + view.moves.list[via].offset[parity];
                let g = bare + masks.lengths[via] * view.surcharge(cell);
                frontier.offer(Successor { node, cell, g, via: via as Via });
            }
        });
        view.each_link(from, Direction::Forward, |(node, cell), cost| {
            frontier.offer(Successor { node, cell, g: g + cost, via: LINK });
        });
    }
}
