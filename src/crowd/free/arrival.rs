//! Where a disc's trip ends.
//!
//! Those that are sent to one point come as near as a packed disc of them would reach, and settle there.

use glam::Vec2;

use super::{
    FreeCrowd, Setting, Walker,
    body::Body,
    flat,
    rest::Rest,
    trip::{Trip, WEDGED},
};
use crate::{
    agent::{AgentState, WayChange},
    crowd::scramble,
    index::IndexedMap,
    route::Route,
};

/// The share of the ground that a settled crowd covers.
const PACKING: f32 = 0.6;
/// One that touches its crowd settles wherever it is, after so many steps' time with no progress.
const RESIGNATION: f32 = 2.0;

/// Tells one goal from another: its cell, and the point in that.
pub(super) type Gathering = std::num::NonZeroU64;

fn goal_point(agent: &AgentState, route: &Route, map: &IndexedMap) -> Vec2 {
    agent.intent.spot().unwrap_or(flat(map.cells().centre(route.aim)))
}

impl Walker<'_> {
    /// Takes in a new goal, a new route to it, or the lack of any.
    #[inline]
    pub(super) fn note_goal(&mut self, change: WayChange, map: &IndexedMap) {
        let (state, memory) = (&*self.state, &mut self.disc.memory);
        let order = (!state.intent.is_idle()).then(|| state.intent.order());
        if memory.trip.order != order {
            memory.trip = Trip::new(order);
            if !std::mem::take(&mut memory.has_arrived) && order.is_none() {
                (memory.rest, memory.gathering) = (Rest::at(flat(state.pose.point())), None);
            }
        }
        if let Some(route) = self.route.filter(|_| change == WayChange::SetOff) {
            let point = goal_point(state, route, map);
            let bits = [point.x.to_bits(), point.y.to_bits(), route.aim.y as u32];
            let hash = bits.into_iter().fold(0, |hash, bits| scramble(hash ^ u64::from(bits)));
            memory.gathering = Gathering::new(hash | 1);
            memory.trip.stall.note_other_way();
        }
    }

    /// Whether it is as near as it asked, if its trip is over. It may be some way from the `end`.
    #[inline]
    pub(super) fn arrival(
        &mut self,
        body: &Body,
        end: Option<f32>,
        crowd: &FreeCrowd,
        setting: &Setting,
    ) -> Option<bool> {
        let (state, trip, hindrance) = (&*self.state, &self.disc.memory.trip, body.hindrance);
        let tolerance = if self.found.is_some() { (body.radius / 2.0).max(0.1) } else { 1e-3 };
        let (is_there, is_held_up) =
            (end.is_some_and(|it| it <= tolerance), trip.stall.held_up > 1.0);
        if !(is_there || hindrance.by_fellow || hindrance.on_goal || (end.is_some() && is_held_up))
        {
            return None;
        }
        let (route, has_range) =
            (self.route.filter(|_| state.has_valid_route())?, state.intent.has_range());
        let is_there = is_there || (hindrance.on_goal && self.is_chasing && !has_range);
        let is_in_range = has_range && state.is_in_range(setting.map, route);
        let squares = body
            .gathering
            .and_then(|it| crowd.settled.get(&it))
            .map_or(0.0, |&it| it as f32 / 65536.0);
        let settles = hindrance.by_fellow
            && (trip.left < (squares / PACKING).sqrt() + 2.0 * body.radius
                || trip.stall.held_up > RESIGNATION);
        let is_taken = hindrance.on_goal
            && (hindrance.by_fixed || trip.standstill * body.speed > 1.5 * WEDGED);
        if !(is_there || settles || is_taken || (is_in_range && is_held_up)) {
            return None;
        }
        let goal = goal_point(state, route, setting.map);
        let closes_up = settles && !has_range && route.reaches && !self.is_chasing;
        self.disc.memory.rest =
            if closes_up { Rest::around(goal) } else { Rest::at(flat(state.pose.point())) };
        self.disc.memory.has_arrived = true;
        if is_there && self.limits.acceleration.is_some() && self.found.is_none() {
            // Its last move took no notice of that limit, so braking by it would carry it past the point.
            self.disc.velocity = Vec2::ZERO;
        }
        Some(if is_there { route.reaches } else { is_in_range })
    }
}
