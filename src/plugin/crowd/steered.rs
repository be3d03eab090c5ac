//! What one solid agent wants in this tick, read from its components.

use bevy_ecs::{prelude::*, query::QueryData};

use super::{
    Pinned, Solid,
    ledger::Crowd,
    member::{Temper, WHOLE},
    progress::Progress,
};
use crate::{
    Cost, Route, Step,
    crowd::step::Who,
    plugin::{
        Agent, Journey, NavGrid, Paused, SelfMoved, Status, StepsLeft, cursor::Cursor,
        planner::Planner,
    },
};

/// Once steps aside have cost an agent so much, it asks whether another route is now shorter.
const STRAY: Cost = Cost(6 * Cost::STEP.0);
/// An idle agent lets the way clear for so long before it goes home.
const LINGER: u64 = 2 * Cost::STEP.0;

#[derive(QueryData)]
#[query_data(mutable)]
pub(in crate::plugin) struct Steered {
    pub(super) entity: Entity,
    pub(super) agent: &'static Agent,
    solid: &'static Solid,
    pub(super) journey: &'static mut Journey,
    pub(super) route: Option<&'static Route>,
    steps_left: Option<&'static StepsLeft>,
    pinned: Has<Pinned>,
    paused: Has<Paused>,
    self_moved: Has<SelfMoved>,
}

impl SteeredItem<'_, '_> {
    /// Tells the crowd what the agent wants and will put up with.
    pub(super) fn describe(
        &mut self,
        crowd: &mut Crowd,
        who: Who,
        nav: &NavGrid,
        planner: &mut Planner,
    ) {
        let is_idle = matches!(self.journey.status, Status::Idle | Status::Failed(_));
        let out_of_turn = self.steps_left.is_some_and(|left| is_idle || left.0 == 0);
        let is_barred =
            |step: Option<Step>| step.is_some_and(|step| crowd.is_left_frozen((who, step.to)));
        let (is_caught, is_booked_in_vain) =
            (is_barred(crowd[who].stance.step), is_barred(crowd[who].booked));
        let is_still =
            self.paused || self.self_moved || out_of_turn || is_caught || !self.journey.footed;
        let temper = match self.agent.speed > 0.0 && !is_still {
            false => Temper::Frozen,
            true if self.pinned => Temper::Pinned,
            true => Temper::Yielding,
        };
        let is_unwilling = temper == Temper::Frozen || (temper == Temper::Pinned && is_idle);
        if (is_unwilling || is_booked_in_vain) && crowd[who].booked.is_some() {
            crowd.cancel(who);
        }
        if crowd[who].claim.is_some() && !self.journey.cursor.gathers {
            crowd.claim(who, None);
        }

        crowd.has_frozen |= temper == Temper::Frozen;
        let (tick, member) = (crowd.tick, &mut crowd[who]);
        if self.journey.set_off || (is_idle && self.journey.cursor.detour.is_empty()) {
            self.journey.bypass_change_detection().set_off = false;
            (member.progress, member.shunned_at) = (Progress::new(self.journey.cell), None);
            member.strayed = Cost::ZERO;
        }
        if std::mem::take(&mut member.lost) {
            planner.ask(self.entity, &mut self.journey);
        } else if member.strayed > STRAY && !is_idle && !self.journey.cursor.gathers {
            member.strayed = Cost::ZERO;
            planner.suggest(self.entity, &mut self.journey);
        }
        (member.temper, member.held) = (temper, false);
        member.since = (!is_idle).then(|| member.since.unwrap_or(tick));
        member.has_arrived &= is_idle;
        member.goal = self.route.map(Route::aim).or(member.goal);

        let legs = self.route.map_or(&[][..], |route| &route.legs);
        let next = self
            .journey
            .cursor
            .ahead(legs)
            .next()
            .filter(|_| self.journey.status != Status::Searching);
        member.wanted = next.map(|leg| leg.step(nav.shape(), self.journey.cell));
    }

    /// Tells whether it has just become stuck. An idle agent that cannot get home stays where it is.
    pub(super) fn keep_time(&mut self, crowd: &mut Crowd, who: Who, elapsed: u64) -> bool {
        let member = &mut crowd[who];
        if member.wanted.is_none() || member.temper == Temper::Frozen {
            return false;
        }
        let patience = Cost::STEP.0 * u64::from(self.solid.patience.max(1));
        // A step that takes long, as through mud, is no hold-up.
        let is_walking = self.journey.stride.is_some_and(|stride| stride.done > 2 * Cost::STEP.0);
        let elapsed = if is_walking { 0 } else { elapsed.min(Cost::STEP.0) };
        let home = Cost(self.journey.cursor.detour.len() as u64);
        let remaining = if member.since.is_some() { self.journey.remaining } else { home };
        let is_stuck = member.progress.tick(self.journey.cell, remaining, elapsed, patience);
        if is_stuck && member.since.is_none() {
            (self.journey.cursor, member.wanted) = (Cursor::LOST, None);
        }
        is_stuck && member.since.is_some()
    }

    /// Whether it will need a next cell within this tick.
    pub(super) fn is_ready(&self, crowd: &Crowd, who: Who, elapsed: u64) -> bool {
        let member = &crowd[who];
        let is_due = || {
            self.journey.stride.is_none_or(|stride| {
                stride.total - stride.done <= elapsed
                    && stride.step.is_none_or(|step| crowd.clearance(who, step) == WHOLE)
            })
        };
        let lingers = member.since.is_none()
            && self.journey.stride.is_none()
            && member.progress.stalled < LINGER;
        member.wanted.is_some()
            && member.booked.is_none()
            && !member.is_fixture()
            && !lingers
            && member.progress.stalled >= member.progress.rests_until
            && is_due()
    }
}
