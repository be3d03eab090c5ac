//! A word for each cell that tells which moves leave it, for units that have more than a byte holds,
//! as flyers and voxel walkers do.

use rustc_hash::FxHashMap;

use super::View;
use crate::{
    geometry::{Cell, Node, Shape, cells_between},
    map::Vertical,
};

#[derive(Clone)]
pub(crate) struct WideMasks {
    legal: Vec<u32>,
    /// What each move adds to a node, by parity.
    deltas: [[i32; 32]; 2],
    pub lengths: [u64; 32],
}

impl WideMasks {
    /// `None` unless the view has edges, so that it asks again after each edit, and no tolls.
    pub fn new(view: &View) -> Option<Self> {
        let moves = &view.moves.list;
        if !view.has_edges || !(9..=32).contains(&moves.len()) || view.prices.dearest_toll > 0 {
            return None;
        }
        let stride = Cell::new(1, view.bounds().width() as i32);
        let delta = |parity: usize, via: usize| {
            moves.get(via).map_or(0, |it| it.offset[parity].dot(stride))
        };
        let mut masks = Self {
            legal: vec![0; view.node_count()],
            deltas: [0, 1].map(|parity| std::array::from_fn(|via| delta(parity, via))),
            lengths: std::array::from_fn(|via| moves.get(via).map_or(0, |it| it.length)),
        };
        // With nothing but terrain in its way, a flyer's moves follow from which cells around it are open.
        let flies = view.profile.vertical() == Vertical::Flying && view.shape() == Shape::Square;
        if flies && view.moves.only_walks() && !view.body().meets_edges() {
            masks.ask_once_for_each_pattern(view);
        } else {
            masks.ask_again(view, 0..view.node_count() as Node);
        }
        Some(masks)
    }

    fn ask_once_for_each_pattern(&mut self, view: &View) {
        let (bounds, lattice) = (view.bounds(), view.lattice());
        let (open, mut known) = (Vec::from_iter(view.openings()), FxHashMap::default());
        let mut pattern = 0;
        for cell in cells_between(bounds.min() - Cell::X, bounds.max()) {
            let rows = [-1, 0, 1].map(|rise| {
                [-1, 0, 1].map(|down| (lattice.raise(cell, rise) + Cell::new(1, down), rise))
            });
            let is_open = |&(other, rise): &(Cell, i32)| {
                bounds.node(other).is_some_and(|it| open[it as usize])
                    && lattice.floor(other) == lattice.floor(cell) + rise
            };
            // It slides along the row, nine cells at a time.
            let kept = if cell.x < bounds.min().x { 0 } else { pattern % (1 << 18) };
            pattern = rows
                .as_flattened()
                .iter()
                .fold(kept, |bits: u32, it| bits << 1 | u32::from(is_open(it)));
            if let Some(node) = bounds.node(cell).filter(|&node| open[node as usize]) {
                self.legal[node as usize] =
                    *known.entry(pattern).or_insert_with(|| ask(view, cell));
            }
        }
    }

    pub fn ask_again(&mut self, view: &View, nodes: impl Iterator<Item = Node>) {
        nodes.for_each(|node| self.legal[node as usize] = ask(view, view.bounds().cell(node)));
    }

    /// Visits each legal move from a node, and where it leads.
    #[inline]
    pub fn each_move(&self, node: Node, parity: usize, mut visit: impl FnMut(usize, Node)) {
        let mut legal = self.legal[node as usize];
        while legal != 0 {
            let via = legal.trailing_zeros() as usize % 32;
            visit(via, node.wrapping_add_signed(self.deltas[parity][via]));
            legal &= legal - 1;
        }
    }
}

fn ask(view: &View, cell: Cell) -> u32 {
    let is_legal = |step| u32::from(view.take_bare(step, cell, |_| true).is_some());
    if view.is_open(cell) {
        view.moves.list.iter().rfold(0, |word, step| word << 1 | is_legal(step))
    } else {
        0
    }
}
