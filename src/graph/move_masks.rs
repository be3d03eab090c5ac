//! A byte for each cell that tells which moves leave it.
//!
//! It needs at most eight moves. Without edges, the two that flank any diagonal must be among them.

use std::ops::Range;

use glam::ivec2;

use super::{Direction, View, step_rule};
use crate::geometry::{Bounds, Cell, MoveSet, Node};

/// Bit `i` of a cell's byte says that move `i` lands on an open cell. The step rule is applied on
/// reading, so an edit flips one bit in each of at most eight bytes. With edges that is not enough
/// to go by, and the bit says that the move is legal.
#[derive(Clone)]
pub(crate) struct MoveMasks {
    landings: Vec<u8>,
    /// The legal moves for each value of the byte.
    legal: Box<[u8; 256]>,
    /// For each node, the moves that pay a toll. Empty if none can.
    tolled: Vec<u8>,
    /// What each move adds to a node, by parity. Unused moves add nothing.
    pub deltas: [[i32; 8]; 2],
    pub lengths: [u64; 8],
    pub offsets: [[Cell; 8]; 2],
}

impl MoveMasks {
    /// `None` if a byte cannot tell which moves are legal.
    pub fn new(view: &View) -> Option<Self> {
        let moves = &view.moves;
        if moves.list.len() > 8 {
            return None;
        }
        let mut masks = Self {
            legal: if view.has_edges { all_legal() } else { legal_moves(moves)? },
            landings: if view.has_edges { vec![0; view.node_count()] } else { landings(view) },
            tolled: vec![0; if view.prices.dearest_toll > 0 { view.node_count() } else { 0 }],
            deltas: [[0; 8]; 2],
            lengths: [0; 8],
            offsets: [[Cell::ZERO; 8]; 2],
        };
        let stride = ivec2(1, view.bounds().width() as i32);
        for (index, step) in moves.list.iter().enumerate() {
            masks.lengths[index] = step.length;
            for parity in 0..2 {
                masks.offsets[parity][index] = step.offset[parity];
                masks.deltas[parity][index] = step.offset[parity].dot(stride);
            }
        }
        if view.has_edges && masks.ask_near_edges(view).is_none() {
            masks.ask_again(view, 0..view.node_count() as Node);
        }
        Some(masks)
    }

    /// Away from barriers and the ends of floors, a small walker moves as if there were none. `None`
    /// for any other unit.
    fn ask_near_edges(&mut self, view: &View) -> Option<()> {
        let (bounds, lattice, moves) = (view.bounds(), view.lattice(), &view.moves);
        let is_plain = !view.is_bulky()
            && moves.only_walks()
            && !moves.changes_floors()
            && !view.body().minds_heights();
        let legal = is_plain.then(|| legal_moves(moves))??;
        let bytes = landings(view).into_iter().zip(view.openings());
        self.landings = bytes
            .map(|(byte, is_open)| if is_open { legal[usize::from(byte)] } else { 0 })
            .collect();
        let mut is_near = vec![false; view.node_count()];
        for cell in bounds.cells().filter(|&cell| view.map().barriers.any_leaves(bounds, cell)) {
            view.moves_affected_by(cell)
                .filter_map(|it| bounds.node(it))
                .for_each(|it| is_near[it as usize] = true);
        }
        for (y, row) in (bounds.min().y..).zip(is_near.chunks_mut(bounds.width().max(1) as usize)) {
            if lattice.floor(ivec2(0, y - 1)) != lattice.floor(ivec2(0, y + 1)) {
                row.fill(true);
            }
        }
        self.ask_again(
            view,
            (0..).zip(is_near).filter_map(|(node, is_near)| is_near.then_some(node)),
        );
        Some(())
    }

    /// Asks the step rule about some nodes of a view with edges.
    pub fn ask_again(&mut self, view: &View, nodes: impl Iterator<Item = Node>) {
        for node in nodes {
            let cell = view.bounds().cell(node);
            let (mut legal, mut tolled) = (0, 0);
            for (via, step) in view.moves.list.iter().enumerate().filter(|_| view.is_open(cell)) {
                if let Some((to, cost)) = view.take_bare(step, cell, |_| true) {
                    legal |= 1 << via;
                    tolled |= u8::from(cost != step.length * view.price(to)) << via;
                }
            }
            self.landings[node as usize] = legal;
            self.tolled.get_mut(node as usize).into_iter().for_each(|moves| *moves = tolled);
        }
    }

    /// Copies out the masks of some nodes.
    #[inline]
    pub fn read(&self, nodes: Range<usize>, masks: &mut [u32]) {
        let bytes = &self.landings[nodes];
        // Most rows are all open, or all wall.
        if let Ok(row) = <[u8; 16]>::try_from(bytes)
            && row == [row[0]; 16]
        {
            return masks.fill(self.legal[usize::from(row[0])].into());
        }
        for (mask, &byte) in masks.iter_mut().zip(bytes) {
            *mask = self.legal[usize::from(byte)].into();
        }
    }

    /// For each of some nodes, the moves that pay a toll.
    #[inline]
    pub fn tolled(&self, nodes: Range<usize>) -> &[u8] {
        self.tolled.get(nodes).unwrap_or_default()
    }

    #[inline]
    pub fn at(&self, node: Node) -> u8 {
        self.legal[usize::from(self.landings[node as usize])]
    }

    /// Records that an open cell has closed, or a closed one opened.
    pub fn flip(&mut self, cell: Cell, moves: &MoveSet, bounds: Bounds) {
        for (index, step) in moves.list.iter().enumerate() {
            if let Some(source) = bounds.node(moves.shape().shift(cell, -step.axial)) {
                self.landings[source as usize] ^= 1 << index;
            }
        }
    }
}

fn all_legal() -> Box<[u8; 256]> {
    Box::new(std::array::from_fn(|byte| byte as u8))
}

/// Asks the step rule about each way that the cells around one could be open.
fn legal_moves(moves: &MoveSet) -> Option<Box<[u8; 256]>> {
    let mut legal = all_legal();
    for (index, step) in moves.list.iter().enumerate().filter(|(_, step)| step.is_diagonal) {
        let bit = |cell| Some((cell, 1 << moves.position(cell)?));
        let read = [bit(step.axial)?, bit(step.axial.with_y(0))?, bit(step.axial.with_x(0))?];
        for (byte, legal) in legal.iter_mut().enumerate() {
            let is_open = |cell| read.iter().any(|&(at, bit)| at == cell && byte & bit != 0);
            if !step_rule::is_legal(moves.corners, [Cell::ZERO, step.axial], true, is_open) {
                *legal &= !(1 << index);
            }
        }
    }
    Some(legal)
}

/// Works a row and a move at a time, which the compiler turns into vector instructions.
fn landings(view: &View) -> Vec<u8> {
    let (bounds, moves, prices) = (view.bounds(), &view.moves, &view.prices);
    let (width, height) = (bounds.width() as i32, bounds.height() as i32);
    let open: Vec<u8> =
        view.terrain().iter().map(|&id| u8::from(prices.of(id) > 0) * 0xff).collect();
    let mut landings = vec![0; open.len()];
    let by_columns = view.shape().parity_mask().x != 0;
    let every = 1 + usize::from(by_columns);
    for (y, first) in (0..height).flat_map(|y| (0..every as i32).map(move |first| (y, first))) {
        let parity = moves.parity(bounds.min() + ivec2(first, y));
        for (index, step) in moves.list.iter().enumerate() {
            let offset = step.offset[parity];
            let mut left = (-offset.x).max(0);
            left += i32::from(by_columns) & (left ^ first);
            let count = width.min(width - offset.x) - left;
            if count <= 0 || !(0..height).contains(&(y + offset.y)) {
                continue;
            }
            let from = &mut landings[(y * width + left) as usize..][..count as usize];
            let to = &open[((y + offset.y) * width + left + offset.x) as usize..];
            let mark = |(byte, open): (&mut u8, &u8)| *byte |= open & (1 << index);
            if by_columns {
                from.iter_mut().zip(to).step_by(2).for_each(mark);
            } else {
                from.iter_mut().zip(to).for_each(mark);
            }
        }
    }
    landings
}

impl View<'_> {
    /// Where so many of one move lead from an open node, and what they cost. `None` if any is
    /// illegal or pays a toll.
    #[inline]
    pub fn run(
        &self,
        masks: &MoveMasks,
        mut node: Node,
        via: usize,
        count: i32,
    ) -> Option<(Node, u64)> {
        let (mut prices, mut parity) = (0, self.moves.parity(self.bounds().cell(node)));
        let flips = self.moves.parity(masks.offsets[0][via]);
        for _ in 0..count {
            let free = masks.at(node) & !masks.tolled.get(node as usize).unwrap_or(&0);
            node = (free >> via & 1 == 1)
                .then(|| node.wrapping_add_signed(masks.deltas[parity][via]))?;
            parity ^= flips;
            prices += self.prices.of(self.terrain()[node as usize]);
            if !self.layers.is_empty() {
                prices += self.surcharge(self.bounds().cell(node));
            }
        }
        Some((node, prices * masks.lengths[via]))
    }

    /// Visits each node with a move or a link to an open one, and what that step costs.
    #[inline]
    pub fn each_source(&self, node: Node, mut visit: impl FnMut(Node, u64)) {
        let cell = self.bounds().cell(node);
        let is_symmetric = |_: &_| self.is_reversible() && self.moves.has_symmetric_lengths();
        if let Some(masks) = self.wide_masks.as_deref().filter(is_symmetric) {
            let price = self.price(cell) + self.surcharge(cell);
            masks.each_move(node, self.moves.parity(cell), |via, source| {
                visit(source, masks.lengths[via] * price);
            });
        } else {
            self.each_move(cell, Direction::Backward, |_| true, |end, cost, _| visit(end.0, cost));
        }
        self.each_link(cell, Direction::Backward, |end, cost| visit(end.0, cost));
    }

    /// Visits the node that each legal move from an open one leads to.
    #[inline]
    pub fn each_exit(&self, node: Node, mut visit: impl FnMut(Node)) {
        let cell = self.bounds().cell(node);
        if let Some(masks) = &self.wide_masks {
            return masks.each_move(node, self.moves.parity(cell), |_, next| visit(next));
        }
        let Some(masks) = &self.masks else {
            return self.each_move(
                cell,
                Direction::Forward,
                |_| true,
                |(next, _), _, _| visit(next),
            );
        };
        let (mut legal, deltas) = (masks.at(node), &masks.deltas[self.moves.parity(cell)]);
        while legal != 0 {
            visit(node.wrapping_add_signed(deltas[legal.trailing_zeros() as usize]));
            legal &= legal - 1;
        }
    }
}
