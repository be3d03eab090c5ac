//! What one solid agent wants in this tick.

use super::{
    Crowd, CrowdEvent, Mobility, Participant,
    member::{Role, WHOLE},
    mover::MoveRules,
    stall::StallClock,
};
use crate::{
    agent::{AgentId, Hold, RequestQueue, Status, WayChange},
    crowd::pibt::AgentIndex,
    index::IndexedMap,
    route::{Leg, Route},
};

/// An idle agent tries so many times its patience to get home.
const HOMING: u64 = 4;

impl Participant<'_> {
    /// Tells the crowd what the agent wants and will put up with.
    #[inline]
    pub(super) fn describe(
        &mut self,
        (crowd, who): (&mut Crowd, AgentIndex),
        map: &IndexedMap,
        queue: &mut RequestQueue,
    ) {
        let (now, lattice, member) = (crowd.now, crowd.lattice, &mut crowd[who]);
        if std::mem::take(&mut member.is_lost) {
            queue.ask(self.id, self.state);
        }
        let is_idle = self.state.intent.is_idle();
        let out_of_turn = self.steps_left.is_some_and(|left| is_idle || left == 0);
        let is_still = out_of_turn || !self.state.progress.has_footing();
        let mobility = if is_still { Mobility::Frozen } else { self.mobility };
        if mobility != Mobility::Frozen {
            member.frozen_since = now;
        }
        let change = self.state.progress.take_change();
        let has_changed = member.is_outdated
            || change != WayChange::None
            || is_idle != member.is_idle
            || (mobility == Mobility::Frozen) != member.was_frozen;
        (member.mobility, member.precedence) = (mobility, self.precedence);
        (member.allowance, member.step_time) = (self.allowance, self.step_time);
        (member.terrain_sets_pace, member.held) = (self.terrain_sets_pace, false);
        if has_changed {
            self.read_way((crowd, who), map, change);
        }
        if crowd[who].booked.is_some() && crowd[who].is_immovable() {
            crowd.cancel(who);
        }

        let (member, state) = (&mut crowd[who], &*self.state);
        member.wanted =
            member.way.next_step(lattice).filter(|_| state.status() != Status::Searching);
        if member.role != Role::Queuing || member.wanted.is_none() {
            member.role = Role::Own;
        }
        member.priority = member.own_priority();
        let is_free = mobility != Mobility::Frozen && self.allowance > 0;
        let mut is_busy = member.wanted.is_none() || !is_free;
        if let Some(stride) = state.progress.stride() {
            let allowance = if is_free && stride.hold == Hold::None { self.allowance } else { 0 };
            member.is_due = stride.total - stride.done < allowance;
            let done = stride.step.map_or(0, |_| stride.done.saturating_add(allowance));
            member.reach = share(done, stride.total.max(1));
            member.is_poised = false;
            // A step that takes long, as through mud or a door, is no hold-up.
            is_busy |= member.stall.is_advancing
                && (stride.hold == Hold::Given || stride.done != member.done);
            member.done = stride.done;
        } else {
            (member.is_due, member.reach) = (is_free, 0);
            member.is_poised = is_free
                && !member.has_crossings
                && !self.route.is_some_and(|route| state.has_finished(route))
                && state.pose.point() == map.cells().centre(state.cell());
        }
        if is_busy {
            (member.stall.advanced, member.stall.flowed) = (now, now);
        }
    }

    /// Copies the agent's way, which something other than the crowd has changed.
    #[inline(never)]
    fn read_way(
        &self,
        (crowd, who): (&mut Crowd, AgentIndex),
        map: &IndexedMap,
        change: WayChange,
    ) {
        let (state, now, route) = (&*self.state, crowd.now, self.route);
        let (member, is_idle) = (&mut crowd[who], state.intent.is_idle());
        let (old, is_new) = (member.way.steps, change == WayChange::SetOff || member.is_outdated);
        if is_idle != member.is_idle {
            // One that has not arrived has been told to stop.
            if is_idle {
                crowd.drop_plan_of(who);
            }
            let member = &mut crowd[who];
            (member.is_idle, member.since, member.rests_until) = (is_idle, now, 0);
        }
        let member = &mut crowd[who];
        (member.is_outdated, member.role) = (false, Role::Own);
        member.was_frozen = member.mobility == Mobility::Frozen;
        member.rules = MoveRules::of(state.intent.options());
        member.has_crossings = state.profile(map).has_crossings();
        crowd.replace_way(who, state.progress.legs_ahead(route));
        let member = &mut crowd[who];
        if is_new || is_idle {
            (member.stall, member.favour) =
                (StallClock::new(state.cell(), member.way.steps, now), 0);
        } else {
            member.stall.note_other_way([old, member.way.steps]);
        }
        crowd.note_goal(who, state, route);
        crowd.note_route(who, self.keeps_route || self.steps_left.is_some());
    }

    /// Whether it has just run out of patience.
    #[inline]
    pub(super) fn runs_out_of_patience(&self, crowd: &mut Crowd, who: AgentIndex) -> bool {
        let member = &crowd[who];
        if member.stall.flowed == crowd.now || member.booked.is_some() {
            return false;
        }
        let patience = match member.is_idle {
            true if crowd.is_taken((who, member.way.end)) => return true,
            true => member.steps(HOMING * u64::from(self.patience.max(1))),
            false => member.steps(self.patience.max(1).into()),
        };
        let has_run_out = |crowd: &Crowd| crowd[who].stall.has_run_out(patience, crowd.now);
        !crowd[who].stall.is_stuck && has_run_out(crowd) && {
            crowd.look_along_queue(who);
            has_run_out(crowd)
        }
    }

    /// One that is only going home, or to a place no better than where it is, stays. Any other is stuck.
    pub(super) fn give_up(
        &mut self,
        (crowd, who): (&mut Crowd, AgentIndex),
        map: &IndexedMap,
        events: &mut Vec<(AgentId, CrowdEvent)>,
    ) {
        let is_in_range = |route: &Route| self.state.has_reached(map, route);
        let goal = crowd[who].goal;
        let is_content = goal.has_place && (!goal.is_met || self.route.is_some_and(is_in_range));
        if crowd[who].is_idle || is_content {
            crowd[who].goal.is_homeless = crowd[who].is_idle;
            self.redirect((crowd, who), map, Vec::new());
        } else {
            crowd[who].stall.is_stuck = true;
            events.push((self.id, CrowdEvent::Stuck(self.state.cell())));
        }
    }

    /// Gives it other legs to its goal, its place or its home. `false` if any step is illegal.
    pub(super) fn redirect(
        &mut self,
        (crowd, who): (&mut Crowd, AgentIndex),
        map: &IndexedMap,
        legs: Vec<Leg>,
    ) -> bool {
        let (mover, start) = (crowd[who].rules.on(map), self.state.cell());
        let Some([cost, surcharge]) = mover.costs(start, &mut legs.iter().copied()) else {
            return false;
        };
        let old = crowd[who].way.steps;
        crowd.replace_way(who, legs.iter().copied());
        let (lattice, member) = (crowd.lattice, &mut crowd[who]);
        member.stall.note_other_way([old, member.way.steps]);
        member.wanted = member.way.next_step(lattice);
        let progress = &mut self.state.progress;
        match self.route.filter(|_| !member.is_idle) {
            None => progress.go_home(&legs),
            Some(route) if member.goal.has_place => progress.gather(route, &legs, cost),
            Some(route) => {
                let route = route.by_way_of(start, legs, cost + surcharge);
                progress.reroute(&route, cost);
                crowd.routes.push((self.id, route));
            }
        }
        // It may now be at the end of its route, and arrives before it steps aside.
        let member = &mut crowd[who];
        member.is_poised &= member.is_idle || member.way.steps > 0;
        crowd.claim_end(who);
        true
    }
}

/// A part of a whole, in the units of [`WHOLE`], rounded down.
#[inline]
pub(super) fn share(part: u64, whole: u64) -> u32 {
    if part >= whole { WHOLE } else { (part as f64 / whole as f64 * f64::from(WHOLE)) as u32 }
}
