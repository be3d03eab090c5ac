//! How a disc's trip is going: its rank, and whether it gets on.

use glam::Vec2;

use super::{
    FreeCrowd, Outcome, Setting, Walker,
    body::Body,
    course::AimKind,
    flat,
    pushing::{HOP_BITS, Rank},
};
use crate::crowd::{right_of_way::Mobility, scramble};

/// Each step that one has left counts as if it had set out so many later. So those who are through
/// a door go before those who are coming to it.
const HEAD_START: f32 = 3.0;
/// After pushing in vain for so many steps' time, one gives way.
const GIVING_WAY: f32 = 4.0;
/// After a standstill of so many, in one place, it tries other directions.
pub(super) const WEDGED: f32 = 8.0;

/// Tells whether a distance keeps falling.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StallClock {
    least: Option<f32>,
    /// The steps' time since it last fell.
    pub held_up: f32,
}

impl StallClock {
    /// Notes the distance after some time, and tells whether that is progress.
    #[inline]
    pub fn gets_on(&mut self, distance: f32, steps: f32) -> bool {
        let least = self.least.get_or_insert(distance);
        let gets_on = distance < *least - 0.25;
        (*least, self.held_up) =
            if gets_on { (distance, 0.0) } else { (*least, self.held_up + steps) };
        gets_on
    }

    /// The distance is now measured along another way.
    pub fn note_other_way(&mut self) {
        self.least = None;
    }
}

/// Times are in steps' time, unless they say otherwise.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Trip {
    /// Which of the agent's orders it is for, unless it is at rest.
    pub order: Option<u16>,
    /// The seconds since it set off, less any for which it has given way.
    age: f32,
    /// How far it has to go.
    pub left: f32,
    pub stall: StallClock,
    /// For how many seconds neither it nor any that it waits for has got on.
    pub standstill: f32,
    /// For how long it has pushed another without moving.
    pushing: f32,
    /// A point that it has kept near, and for how long, while none that will not make way held it up.
    wedge: (Vec2, f32),
    /// From 0 to 1. It rises while it is slowed, and falls slowly.
    pub insistence: f32,
    is_stuck: bool,
    /// How long it must have been held up before it looks for another way.
    pub next_detour: f32,
}

impl Trip {
    pub fn new(order: Option<u16>) -> Self {
        Self { order, ..Self::default() }
    }

    #[inline]
    pub fn note_progress(&mut self) {
        (self.stall.held_up, self.standstill, self.is_stuck, self.next_detour) =
            (0.0, 0.0, false, 0.0);
    }

    /// A rotation of its way. One that is wedged tries to either side and backward, at random.
    #[inline]
    pub fn wriggle(&self, order: u64, speed: f32) -> Option<Vec2> {
        const TRIES: [[f32; 2]; 6] =
            [[1.0, 0.0], [1.0, 0.0], [0.6, 0.8], [0.6, -0.8], [-0.8, 0.6], [-0.8, -0.6]];
        let choice = || scramble(order << 24 | (self.stall.held_up / 1.5) as u64) % 6;
        (self.wedge.1.min(self.standstill * speed) > WEDGED)
            .then(|| TRIES[choice() as usize].into())
    }
}

impl Walker<'_> {
    /// The pinned go first, since they cannot make way. Then come the heaviest, and of equals the one
    /// that is nearest to its goal and has been longest on its way.
    #[inline]
    pub(super) fn rank(&self) -> Rank {
        if self.disc.memory.trip.order.is_none() {
            return self.disc.memory.rest.rank();
        }
        let class = if self.mobility == Mobility::Pinned { 1 } else { 2 };
        let lateness = ((self.lateness() * 256.0) as i32).cast_unsigned() ^ 1 << 31;
        let rank = (class << 8 | u64::from(!self.precedence.weight)) << 32 | u64::from(lateness);
        (rank << 16 | u64::from(self.state.order as u16)) << HOP_BITS
    }

    /// In seconds.
    #[inline]
    fn lateness(&self) -> f32 {
        let trip = &self.disc.memory.trip;
        HEAD_START * trip.left / self.limits.speed - trip.age
    }

    #[inline]
    pub(super) fn review_trip(
        &mut self,
        body: &Body,
        crowd: &FreeCrowd,
        setting: &Setting,
    ) -> Option<Outcome> {
        let (point, steps) = (flat(self.state.pose.point()), body.speed * setting.seconds);
        let (aim, trip) = (self.disc.memory.course.aim, &mut self.disc.memory.trip);
        if body.mobility == Mobility::Frozen {
            return None;
        } else if trip.order.is_none() {
            self.disc.memory.rest.review(body, point, steps);
            return None;
        }
        let end = aim.filter(|it| it.kind == AimKind::End).map(|it| it.point.distance(point));
        trip.left = end.unwrap_or(self.state.progress.remaining().in_steps() as f32);
        (trip.age, trip.standstill) =
            (trip.age + setting.seconds, body.standstill + setting.seconds);
        // Turning on the spot, or gathering speed, is no hold-up.
        let is_unhindered = self.found.is_none()
            && !body.hindrance.on_landing
            && body.velocity.dot(body.wanted) >= 0.9 * body.wanted.length_squared()
            && trip.stall.held_up < 1.0;
        if trip.stall.gets_on(trip.left, if is_unhindered { 0.0 } else { steps }) || aim.is_none() {
            trip.note_progress();
        } else if is_unhindered {
            trip.standstill = 0.0;
        }
        let is_wedged = trip.wedge.0.distance_squared(point) < 1.0
            && !body.hindrance.by_fixed
            && self.found.is_none();
        trip.wedge = if is_wedged { (trip.wedge.0, trip.wedge.1 + steps) } else { (point, 0.0) };
        let is_slow = body.velocity.dot(body.way) < 0.5 * body.speed;
        trip.insistence =
            (trip.insistence + steps * if is_slow { 0.3 } else { -0.1 }).clamp(0.0, 1.0);

        if let Some(has_reached) = self.arrival(body, end, crowd, setting) {
            return Some(Outcome::Arrived(has_reached));
        }
        self.give_way(body, steps);
        let trip = &mut self.disc.memory.trip;
        let is_stuck = !trip.is_stuck && trip.standstill * body.speed > self.patience as f32 + 2.0;
        trip.is_stuck |= is_stuck;
        is_stuck.then_some(Outcome::Stuck)
    }

    /// One that pushes in vain, as into a dead end, lets the other go first.
    #[inline]
    fn give_way(&mut self, body: &Body, steps: f32) {
        let is_still = body.velocity.length_squared() < (0.1 * body.speed).powi(2);
        let (rival, trip) = (body.hindrance.rival.filter(|_| is_still), &mut self.disc.memory.trip);
        trip.pushing = (trip.pushing + steps * if rival.is_some() { 1.0 } else { -0.3 }).max(0.0);
        if let Some(rival) = rival.filter(|_| trip.pushing > GIVING_WAY) {
            let theirs = ((rival >> (16 + HOP_BITS)) as u32 ^ 1 << 31).cast_signed() as f32 / 256.0;
            let (lead, trip) = ((theirs - self.lateness()).max(0.0), &mut self.disc.memory.trip);
            (trip.age, trip.pushing) = (trip.age - lead - 1.0, 0.0);
        }
    }
}
