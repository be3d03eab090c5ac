//! Hub labels on a map that has changed since they were built.
//!
//! New walls make no route shorter, so an old route that they leave clear is still a shortest one.
//! A removed wall matters only to routes that a detour by it could beat.

use std::sync::Arc;

use glam::IVec2;

use super::HubLabels;
use crate::{
    geometry::STRAIGHT,
    graph::{BitGrid, Effect, View},
    index::Index,
    jobs::Job,
    route::{Leg, LegOrder},
};

/// Past this many removed walls, hardly a route is beyond doubt.
const MOST_OPENED: usize = 256;

#[derive(Clone)]
pub(crate) struct AgingHubLabels {
    pub(in crate::index) labels: Arc<HubLabels>,
    /// How many cells are blocked that were open.
    closed: usize,
    /// The cells that are open and were blocked.
    opened: Vec<IVec2>,
}

impl Index for AgingHubLabels {
    fn may_fit(view: &View, budget: usize) -> bool {
        Self::bits(view).is_some_and(|bits| HubLabels::may_fit(bits, budget))
    }

    fn effort(view: &View) -> u64 {
        view.bits.as_ref().map_or(0, HubLabels::effort)
    }

    fn build(view: &View, budget: usize) -> Job<Option<Self>> {
        let bits = view.bits.clone();
        Job::new(async move |meter| {
            let labels = Arc::new(HubLabels::build(bits?, budget, meter).await?);
            Some(Self { labels, closed: 0, opened: Vec::new() })
        })
    }

    fn spoils_build(_: Effect) -> bool {
        false
    }

    fn catch_up(&mut self, view: &View) -> bool {
        let (labels, Some(now)) = (Arc::clone(&self.labels), &view.bits) else { return false };
        labels.bits.differences(now).for_each(|cell| self.flip(cell, now.is_open(cell)));
        true
    }

    fn follow(&mut self, view: &View, effect: Effect) -> bool {
        if effect.flips {
            self.flip(effect.cell - view.bounds().min(), effect.is_cheaper);
        }
        true
    }

    fn bytes(&self) -> usize {
        self.labels.bytes()
    }
}

impl AgingHubLabels {
    /// Past so many links, a search is quicker than piecing a route together from lookups.
    pub const MOST_LINKS: usize = 64;

    /// The view's bits, if hub labels can serve it: that needs even ground, and few links.
    #[inline]
    pub fn bits<'a>(view: &'a View) -> Option<&'a BitGrid> {
        view.even_bits().filter(|_| !view.prices.linked || view.links().count() <= Self::MOST_LINKS)
    }

    /// Records that a cell has opened or closed.
    fn flip(&mut self, cell: IVec2, open: bool) {
        match (self.labels.bits.is_open(cell), open) {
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
    /// caller has found no freespace route from the start to the goal.
    pub fn look_up(&self, ends: [IVec2; 2], now: &BitGrid, legs: &mut Vec<Leg>) -> Option<u64> {
        if self.is_fresh() {
            return self.labels.look_up(ends, legs);
        }
        let ([start, goal], then) = (ends, &self.labels.bits);
        let known = !self.is_spent() && then.is_open(start) && then.is_open(goal);
        if !known || LegOrder::first_clear(then, start, goal).is_some() {
            return None;
        }
        let distance = self.labels.look_up(ends, legs)?;
        // An opened cell also frees the diagonal beside it, which is under a step from passing it.
        let by_way = |&cell: &IVec2| {
            now.connectivity.length(start, cell) + now.connectivity.length(cell, goal)
        };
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
