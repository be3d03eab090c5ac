//! How many agents mean to leave each cell in each direction, and what that costs another.
//!
//! Ways that count each other sort themselves into lanes and one-way doors: see Chen, Harabor, Li
//! and Stuckey, "Traffic flow optimisation for lifelong multi-agent path finding" (2024).

use super::way::Way;
use crate::geometry::{Bounds, Cell, Footprint, Node, Shape};

/// Tolls are in so many parts of a step.
pub(super) const TOLL_PARTS: u64 = 1024;

/// The toll for one agent that goes the same way, and for each 45° more, up to one that comes head on.
const BY_TURN: [i16; 5] = [50, 50, 120, 500, 600];

/// A diagonal pays so many quarters of that. It slows all who follow it, so busy ways go straight.
const DIAGONAL: i16 = 10;

#[derive(Default)]
pub(super) struct Traffic {
    bounds: Bounds,
    shape: Shape,
    /// Memory that stays zero is never touched.
    counts: Vec<[i16; 8]>,
    /// For each heading, the toll for one agent on each.
    weights: [[i16; 8]; 8],
}

/// The nearest of eight directions, in order round the compass.
#[inline]
fn heading(offset: Cell) -> usize {
    let sign = offset.signum() + 1;
    [[5, 6, 7], [4, 0, 0], [3, 2, 1]][sign.y as usize][sign.x as usize]
}

impl Traffic {
    pub fn new(bounds: Bounds, shape: Shape) -> Self {
        let weight = |own: usize, other| {
            let quarters = if shape == Shape::Square && own % 2 == 1 { DIAGONAL } else { 4 };
            BY_TURN[own.abs_diff(other).min(8 - own.abs_diff(other))] * quarters / 4
        };
        let weights = std::array::from_fn(|own| std::array::from_fn(|other| weight(own, other)));
        Self { bounds, shape, counts: vec![[0; 8]; bounds.area()], weights }
    }

    /// Adds or takes away one agent's move from a cell.
    #[inline]
    pub fn count(&mut self, footprint: Footprint, (from, offset): (Cell, Cell), change: i16) {
        footprint.find(from, |cell| {
            let count = &mut self.counts[self.bounds.node(cell)? as usize][heading(offset)];
            *count = count.wrapping_add(change);
            None::<()>
        });
    }

    /// Likewise for the first so many moves of a way.
    pub fn count_way(&mut self, footprint: Footprint, way: &Way, steps: u32, change: i16) {
        let mut from = way.start;
        for (leg, to) in way.moves(self.shape).take(steps as usize) {
            self.count(footprint, (std::mem::replace(&mut from, to), leg.offset), change);
        }
    }

    #[inline]
    pub fn weights(&self, offset: Cell) -> &[i16; 8] {
        &self.weights[heading(offset)]
    }

    /// The [`toll`](Self::toll) for a small agent, whose move has some [`weights`](Self::weights).
    #[inline]
    pub fn toll_at(&self, node: Node, weights: &[i16; 8]) -> u64 {
        let counts = &self.counts[node as usize];
        let met: i32 =
            counts.iter().zip(weights).map(|(&it, &by)| i32::from(it) * i32::from(by)).sum();
        u64::from(met.unsigned_abs())
    }

    /// What others make it cost to enter a cell by a move.
    #[inline]
    pub fn toll(&self, footprint: Footprint, offset: Cell, to: Cell) -> u64 {
        let at = |cell| {
            self.bounds.node(cell).map_or(0, |node| self.toll_at(node, self.weights(offset)))
        };
        match footprint.reach() {
            0 => at(to),
            reach => footprint.under(to).map(at).sum::<u64>() / (reach as u64 + 1),
        }
    }
}
