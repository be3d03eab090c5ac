//! What one solid agent wants in this tick.

use super::{Crowd, Mobility, Participant, member::WHOLE, stall::StallClock};
use crate::{
    agent::{Hold, RequestQueue, Status, Stride},
    crowd::pibt::AgentIndex,
    geometry::{Cost, Step},
    route::Route,
};

/// Once steps aside have cost an agent so much, it asks whether another route is now shorter.
const STRAY: Cost = Cost(6 * Cost::STEP.0);
/// An idle agent lets the way clear for so long before it goes home.
const LINGER: u64 = 2 * Cost::STEP.0;

impl Participant<'_> {
    /// Tells the crowd what the agent wants and will put up with.
    #[inline]
    pub(super) fn describe(
        &mut self,
        crowd: &mut Crowd,
        who: AgentIndex,
        queue: &mut RequestQueue,
    ) {
        let (state, lattice) = (&mut *self.state, crowd.lattice);
        let (is_idle, is_gathering) = (state.intent.is_idle(), state.progress.is_gathering());
        let out_of_turn = self.steps_left.is_some_and(|left| is_idle || left == 0);
        let is_barred =
            |step: Option<Step>| step.is_some_and(|step| crowd.is_left_frozen((who, step.to)));
        let (is_caught, is_booked_in_vain) =
            (is_barred(crowd[who].occupancy.step), is_barred(crowd[who].booked));
        let is_still = out_of_turn || is_caught || !state.progress.has_footing();
        let mobility = if is_still { Mobility::Frozen } else { self.mobility };
        let is_unwilling =
            mobility == Mobility::Frozen || (mobility == Mobility::Pinned && is_idle);
        if (is_unwilling || is_booked_in_vain) && crowd[who].booked.is_some() {
            crowd.cancel(who);
        }
        if crowd[who].claim.is_some() && !is_gathering {
            crowd.claim(who, None);
        }

        crowd.has_frozen |= mobility == Mobility::Frozen;
        let (tick, member) = (crowd.tick, &mut crowd[who]);
        if state.progress.take_set_off() || (is_idle && state.progress.detour_length() == 0) {
            (member.stall, member.asked_round_at) = (StallClock::new(state.cell()), None);
            member.strayed = Cost::ZERO;
        }
        if std::mem::take(&mut member.lost) {
            queue.ask(self.id, state);
        } else if member.strayed > STRAY && !is_idle && !is_gathering {
            member.strayed = Cost::ZERO;
            queue.suggest(self.id, state);
        }
        (member.mobility, member.held) = (mobility, false);
        member.since = (!is_idle).then(|| member.since.unwrap_or(tick));
        member.has_arrived &= is_idle;
        member.goal = self.route.map(Route::aim).or(member.goal);
        member.wanted = state
            .progress
            .next_step(lattice, self.route)
            .filter(|_| state.status() != Status::Searching);
    }

    /// Tells whether it has just become stuck. An idle agent that cannot get home stays where it is.
    #[inline]
    pub(super) fn keep_time(&mut self, crowd: &mut Crowd, who: AgentIndex) -> bool {
        let (member, cell, progress) =
            (&mut crowd[who], self.state.cell(), &mut self.state.progress);
        if member.wanted.is_none() || member.mobility == Mobility::Frozen {
            return false;
        }
        let patience = Cost::STEP.0 * u64::from(self.patience.max(1));
        // A step that takes long, as through mud or a door, is no hold-up.
        let is_walking = progress
            .stride()
            .is_some_and(|it| it.done > 2 * Cost::STEP.0 || it.hold == Hold::Given);
        let elapsed = if is_walking { 0 } else { self.allowance.min(Cost::STEP.0) };
        let remaining = if member.since.is_some() {
            progress.remaining()
        } else {
            Cost(progress.detour_length() as u64)
        };
        let is_stuck = member.stall.tick(cell, remaining, elapsed, patience);
        if is_stuck && member.since.is_none() {
            progress.leave_route();
            member.wanted = None;
        }
        is_stuck && member.since.is_some()
    }

    /// Whether it will need a next cell within this tick.
    #[inline]
    pub(super) fn is_ready(&self, crowd: &Crowd, who: AgentIndex) -> bool {
        let (member, stride) = (&crowd[who], self.state.progress.stride());
        let is_due = |stride: &Stride| {
            stride.total - stride.done <= self.allowance
                && stride.step.is_none_or(|step| crowd.headway(who, step) == WHOLE)
        };
        let lingers = member.since.is_none() && stride.is_none() && member.stall.stalled < LINGER;
        member.wanted.is_some()
            && member.booked.is_none()
            && !member.is_immovable()
            && !lingers
            && member.stall.stalled >= member.stall.rests_until
            && stride.is_none_or(is_due)
    }
}
