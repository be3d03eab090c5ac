//! Mends a field after edits, touching only the cells whose distance changes (after Ramalingam and
//! Reps, 1996).

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{UNREACHED, starting_value};
use crate::{
    geometry::Node,
    graph::{Direction, View},
};

pub(super) struct Repair<'a> {
    view: &'a View<'a>,
    /// In order, each with its starting value.
    seeds: &'a [(Node, u64)],
    distances: &'a mut [u64],
    queue: BinaryHeap<Reverse<(u64, Node)>>,
}

impl<'a> Repair<'a> {
    pub fn new(view: &'a View<'a>, seeds: &'a [(Node, u64)], distances: &'a mut [u64]) -> Self {
        Self { view, seeds, distances, queue: BinaryHeap::new() }
    }

    /// Takes one from `work` for each cell that it looks at. `false` means that that has run out.
    pub fn run(mut self, mut suspects: Vec<Node>, work: &mut usize) -> bool {
        suspects.sort_unstable();
        suspects.dedup();
        *work = work.saturating_sub(suspects.len() / 2);
        self.queue
            .extend(suspects.iter().map(|&node| Reverse((self.distances[node as usize], node))));
        // Nearest first, a cell whose neighbours no longer bear out its distance loses it.
        while let Some(Reverse((distance, node))) = self.queue.pop() {
            if distance == UNREACHED
                || self.distances[node as usize] != distance
                || self.best(node) <= distance
            {
                continue;
            }
            self.distances[node as usize] = UNREACHED;
            suspects.push(node);
            self.each_source(node, |this, next, cost| {
                let known = this.distances[next as usize];
                if known != UNREACHED && known >= distance.saturating_add(cost) {
                    this.queue.push(Reverse((known, next)));
                }
            });
            let Some(left) = work.checked_sub(1) else { return false };
            *work = left;
        }
        self.spread_from(&suspects, work)
    }

    /// Gives some cells the best that their neighbours offer, and passes any gain on.
    pub fn spread_from(mut self, nodes: &[Node], work: &mut usize) -> bool {
        for &node in nodes {
            let best = self.best(node);
            if best != UNREACHED {
                self.distances[node as usize] = best;
                self.queue.push(Reverse((best, node)));
            }
        }
        while let Some(Reverse((distance, node))) = self.queue.pop() {
            if self.distances[node as usize] != distance {
                continue;
            }
            self.each_source(node, |this, next, cost| {
                let offered = distance.saturating_add(cost);
                if offered < this.distances[next as usize] {
                    this.distances[next as usize] = offered;
                    this.queue.push(Reverse((offered, next)));
                }
            });
            let Some(left) = work.checked_sub(1) else { return false };
            *work = left;
        }
        true
    }

    /// Visits each node with a step to this one, and what that step costs.
    fn each_source(&mut self, node: Node, mut visit: impl FnMut(&mut Self, Node, u64)) {
        let view = self.view;
        view.each_source(node, |source, cost| visit(self, source, cost * view.prices.unit));
    }

    /// A cell's distance, going by its neighbours'.
    fn best(&self, node: Node) -> u64 {
        let (cell, view, mut best) = (self.view.bounds().cell(node), self.view, UNREACHED);
        if !view.is_open(cell) {
            return UNREACHED;
        }
        view.each_step(
            cell,
            Direction::Forward,
            |_| true,
            |next, cost, _| {
                best = best
                    .min(self.distances[next.0 as usize].saturating_add(cost * view.prices.unit));
            },
        );
        best.min(starting_value(self.seeds, node))
    }
}
