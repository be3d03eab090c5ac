//! A record of everything a search did, to draw or replay.

use std::num::NonZeroU32;

use super::{Algorithm, Watcher};
use crate::{
    geometry::{Bounds, Cell, Cost, Node},
    graph::{Direction, View},
    route::{NoRoute, Route},
};

/// One search, step by step. A step takes one cell off the queue and queues its neighbours; "step
/// 0" is the moment before the first.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let request = Request::new((0, 0), (5, 0)).with_heuristic(Heuristic::OCTILE);
/// let trace = Grid::new(8, 8).trace(&request);
/// let second = trace.expanded_at(2).unwrap();
/// assert_eq!((second.cell, second.g.in_steps(), second.h.in_steps()), (Cell::new(1, 0), 1.0, 4.0));
/// ```
#[derive(Clone, Debug)]
pub struct Trace {
    result: Result<Route, NoRoute>,
    bounds: Bounds,
    algorithm: Algorithm,
    /// Converts the search's own units to a `Cost`.
    unit: u64,
    visits: Vec<Visit>,
    /// The step at which each visit left the queue, expanded or replaced. It is kept apart from
    /// the visits so that listing the queue scans little memory.
    left_queue: Vec<u32>,
    /// The visit expanded at each step.
    expansions: Vec<u32>,
    /// Each cell's last visit, for the search from the start and the one from the goal.
    latest: [SparseMap; 2],
    backward: bool,
}

/// A cell's place in the queue. A cell that is reached again more cheaply gets a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visit {
    /// The cell.
    pub cell: Cell,
    /// The cost of the route that reached it.
    pub g: Cost,
    /// The heuristic's guess at the rest.
    pub h: Cost,
    /// The step that queued it.
    pub queued: u32,
    /// The step that expanded it, if any did.
    pub expanded: Option<NonZeroU32>,
    /// Whether it belongs to the half of a bidirectional search that starts at the goal.
    pub backward: bool,
    parent: u32,
    /// The cell's visit before this one.
    earlier: u32,
}

impl Visit {
    /// G + H.
    pub fn f(&self) -> Cost {
        self.g + self.h
    }

    /// Whether it had been expanded once `step` steps were done.
    pub fn is_expanded_by(&self, step: u32) -> bool {
        self.expanded.is_some_and(|expanded| expanded.get() <= step)
    }
}

const NONE: u32 = u32::MAX;

impl Trace {
    /// Watches a search of a view.
    pub(crate) fn record(
        view: &View,
        algorithm: Algorithm,
        search: impl FnOnce(&mut Self) -> Result<Route, NoRoute>,
    ) -> Self {
        let mut trace = Self {
            result: Err(NoRoute::Unreachable),
            bounds: view.bounds(),
            algorithm,
            unit: view.prices.unit,
            visits: Vec::new(),
            left_queue: Vec::new(),
            expansions: Vec::new(),
            latest: Default::default(),
            backward: false,
        };
        trace.result = search(&mut trace);
        trace
    }

    /// What the search returned.
    ///
    /// # Errors
    /// The reason why there is no route.
    pub fn result(&self) -> Result<&Route, NoRoute> {
        self.result.as_ref().map_err(|&reason| reason)
    }

    /// The number of steps: the cells expanded.
    pub fn step_count(&self) -> u32 {
        self.expansions.len() as u32
    }

    /// Every visit, in the order they were queued.
    pub fn visits(&self) -> &[Visit] {
        &self.visits
    }

    /// The visit that a step expanded. Steps count from 1.
    pub fn expanded_at(&self, step: u32) -> Option<&Visit> {
        self.visit(*self.expansions.get((step as usize).checked_sub(1)?)?)
    }

    /// What the search knew of a cell once `step` steps were done. Where both halves of a
    /// bidirectional search had reached it, the first to do so.
    pub fn cell_at(&self, cell: Cell, step: u32) -> Option<&Visit> {
        let node = self.bounds.node(cell)?;
        let known = self.latest.iter().filter_map(|latest| {
            std::iter::successors(self.visit(latest.get(node)), |visit| self.visit(visit.earlier))
                .find(|visit| visit.queued <= step)
        });
        known.min_by_key(|visit| visit.queued)
    }

    /// The visit that one was reached from.
    pub fn parent(&self, visit: &Visit) -> Option<&Visit> {
        self.visit(visit.parent)
    }

    /// A visit and its ancestors, back to where its search began.
    pub fn lineage<'a>(&'a self, visit: &'a Visit) -> impl Iterator<Item = &'a Visit> {
        std::iter::successors(Some(visit), |visit| self.parent(visit))
    }

    /// The queue once `step` steps were done: its length, and its first `count` visits in order.
    pub fn queue_at(&self, step: u32, count: usize) -> (usize, Vec<&Visit>) {
        let queued = self.visits.partition_point(|visit| visit.queued <= step);
        let mut waiting = Vec::new();
        for (lefts, visits) in self.left_queue[..queued].chunks(256).zip(self.visits.chunks(256)) {
            // Most of a long search has left the queue, and this test takes a chunk at once.
            if lefts.iter().copied().max() > Some(step) {
                let pairs = lefts.iter().zip(visits);
                waiting.extend(pairs.filter(|(left, _)| **left > step).map(|(_, visit)| visit));
            }
        }
        let rank = |visit: &&Visit| {
            let key = match self.algorithm {
                Algorithm::BreadthFirst => Cost(visit.queued.into()),
                Algorithm::Greedy => visit.h,
                _ => visit.f(),
            };
            (key, visit.expanded.map_or(NONE, NonZeroU32::get))
        };
        let length = waiting.len();
        if count < length {
            waiting.select_nth_unstable_by_key(count, rank);
            waiting.truncate(count);
        }
        waiting.sort_by_key(rank);
        (length, waiting)
    }

    fn visit(&self, index: u32) -> Option<&Visit> {
        self.visits.get(index as usize)
    }
}

impl Watcher for Trace {
    fn face(&mut self, direction: Direction) {
        self.backward = direction == Direction::Backward;
    }

    fn opened(&mut self, cell: Cell, node: Node, g: u64, h: u64) {
        let (step, index) = (self.step_count(), self.visits.len() as u32);
        let earlier = self.latest[usize::from(self.backward)].replace(node, index);
        if let Some(left) = self.left_queue.get_mut(earlier as usize) {
            *left = step.min(*left);
        }
        self.left_queue.push(NONE);
        self.visits.push(Visit {
            cell,
            g: Cost(g * self.unit),
            h: Cost(h.saturating_mul(self.unit)),
            queued: step,
            expanded: None,
            backward: self.backward,
            parent: self.expansions.last().copied().unwrap_or(NONE),
            earlier,
        });
    }

    fn closed(&mut self, node: Node) {
        let index = self.latest[usize::from(self.backward)].get(node);
        self.expansions.push(index);
        self.left_queue[index as usize] = self.step_count();
        self.visits[index as usize].expanded = NonZeroU32::new(self.step_count());
    }
}

/// A number for each node, in pages that exist only where the search has been.
#[derive(Clone, Debug, Default)]
struct SparseMap {
    page_of: Vec<u32>,
    pages: Vec<[u32; Self::PAGE]>,
}

impl SparseMap {
    const PAGE: usize = 64;

    fn get(&self, node: Node) -> u32 {
        let page = self.page_of.get(node as usize / Self::PAGE);
        let page = page.and_then(|&page| self.pages.get(page as usize));
        page.map_or(NONE, |page| page[node as usize % Self::PAGE])
    }

    fn replace(&mut self, node: Node, value: u32) -> u32 {
        let slot = node as usize / Self::PAGE;
        if self.page_of.len() <= slot {
            self.page_of.resize(slot + 1, NONE);
        }
        if self.page_of[slot] == NONE {
            self.page_of[slot] = self.pages.len() as u32;
            self.pages.push([NONE; Self::PAGE]);
        }
        let page = &mut self.pages[self.page_of[slot] as usize];
        std::mem::replace(&mut page[node as usize % Self::PAGE], value)
    }
}
