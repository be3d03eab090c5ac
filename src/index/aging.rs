//! Hub labels on a map that has changed since they were built.
//!
//! New walls make no route shorter, so an old route that they leave clear is still a shortest one.
//! A removed wall matters only to routes that a detour by it could beat.

use std::sync::Arc;

use glam::IVec2;

use super::hubs::Hubs;
use crate::{
    grid::{Bits, cost::STRAIGHT},
    search::{elbow::Orders, route::Leg},
};

/// Past this many removed walls, hardly a route is beyond doubt.
const MOST_OPENED: usize = 256;

#[derive(Clone)]
pub(crate) struct AgingHubs {
    pub hubs: Arc<Hubs>,
    /// How many cells are blocked that were open.
    closed: usize,
    /// The cells that are open and were blocked.
    opened: Vec<IVec2>,
}

impl AgingHubs {
    pub fn new(hubs: Hubs, now: &Bits) -> Self {
        let hubs = Arc::new(hubs);
        let mut aging = Self { hubs: Arc::clone(&hubs), closed: 0, opened: Vec::new() };
        hubs.bits.differences(now).for_each(|cell| aging.flip(cell, now.is_open(cell)));
        aging
    }

    /// Records that a cell has opened or closed.
    pub fn flip(&mut self, cell: IVec2, open: bool) {
        match (self.hubs.bits.is_open(cell), open) {
            _ if self.is_spent() => {}
            (true, true) => self.closed -= 1,
            (true, false) => self.closed += 1,
            (false, true) => self.opened.push(cell),
            (false, false) => self.opened.retain(|&other| other != cell),
        }
    }

    /// Whether the map is just as it was.
    pub fn is_fresh(&self) -> bool {
        self.closed == 0 && self.opened.is_empty()
    }

    /// Whether they will never answer again.
    pub fn is_spent(&self) -> bool {
        self.opened.len() > MOST_OPENED
    }

    /// The length of a route that is shortest on the map as it is now, if the labels know one. The
    /// caller has found no elbow from the start to the goal.
    pub fn look_up(&self, ends: [IVec2; 2], now: &Bits, legs: &mut Vec<Leg>) -> Option<u64> {
        if self.is_fresh() {
            return self.hubs.look_up(ends, legs);
        }
        let ([start, goal], then) = (ends, &self.hubs.bits);
        let known = !self.is_spent() && then.is_open(start) && then.is_open(goal);
        if !known || Orders::first_clear(then, start, goal).is_some() {
            return None;
        }
        let distance = self.hubs.look_up(ends, legs)?;
        // An opened cell also frees the diagonal beside it, which is under a step from passing it.
        let by_way = |&cell: &IVec2| now.gait.length(start, cell) + now.gait.length(cell, goal);
        let mut at = start;
        let is_clear = |&Leg { offset, count, .. }: &Leg| {
            at += offset * count;
            now.is_clear(at - offset * count, offset, count)
        };
        let stands = self.opened.iter().all(|cell| by_way(cell) >= distance + STRAIGHT)
            && (self.closed == 0 || legs.iter().all(is_clear));
        stands.then_some(distance)
    }
}
