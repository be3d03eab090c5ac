//! How far a solid agent may go in one tick.
//!
//! One may follow another into the cell that it is leaving, but only as far through its step as the
//! other gets in the same tick. That keeps their centres 0.7 of a cell apart, between ticks too.

use super::{
    Crowd, Mobility,
    holders::Hold,
    member::{Occupancy, WHOLE},
    readiness::share,
};
use crate::{
    agent::{AgentId, AgentState, Permit, Stride},
    crowd::pibt::AgentIndex,
    geometry::{Cost, Lattice, Step, StepKind},
    index::IndexedMap,
    route::Route,
};

pub(crate) struct CrowdPermit<'a> {
    crowd: &'a mut Crowd,
    /// `None` for an agent that has found no room, and so cannot move.
    who: Option<AgentIndex>,
    /// How much it may do of the step that it has just begun.
    headway: Option<u32>,
}

impl<'a> CrowdPermit<'a> {
    #[inline]
    pub fn new(crowd: &'a mut Crowd, id: AgentId, agent: &AgentState) -> Self {
        Self { who: crowd.index_of(id, agent), crowd, headway: None }
    }

    #[inline]
    pub fn has_booked(&self) -> bool {
        self.who.is_some_and(|who| self.crowd[who].booked.is_some())
    }

    /// Tells the crowd where the tick has left the agent, and whether it has arrived there.
    #[inline]
    pub fn report(self, agent: &AgentState, arrival: Option<bool>) {
        let Some(who) = self.who else { return };
        self.crowd[who].reported = Occupancy::of(agent);
        if let Some(has_reached) = arrival {
            self.crowd.note_arrival(who, has_reached);
        }
    }
}

impl Permit for CrowdPermit<'_> {
    #[inline]
    fn reach(&self, stride: &Stride) -> u64 {
        let share = match (self.who, stride.step, self.headway) {
            (None, ..) => 0,
            (_, None, _) => WHOLE,
            (.., Some(share)) => share,
            (Some(who), Some(step), _) if self.crowd[who].follows => {
                self.crowd.headway(who, step).unwrap_or(WHOLE)
            }
            _ => WHOLE,
        };
        match share {
            WHOLE => stride.total,
            _ => (u128::from(stride.total) * u128::from(share) / u128::from(WHOLE)) as u64,
        }
    }

    /// The booked step, if the way is clear.
    fn take_step(
        &mut self,
        agent: &mut AgentState,
        map: &IndexedMap,
        route: Option<&Route>,
    ) -> Option<(Step, Cost)> {
        let (who, crowd) = (self.who?, &mut *self.crowd);
        let step = crowd[who].booked.filter(|step| step.from == agent.cell())?;
        let headway = crowd.headway(who, step);
        // Going on in the same tick would hurry it through a step on which it follows another.
        let follows = crowd[who].follows && crowd[who].occupancy.step.is_some();
        // It arrives before it makes way.
        if headway == Some(0) || follows || route.is_some_and(|it| agent.has_finished(it)) {
            return None;
        }
        let cost = agent.view(map).cost_of(step)?;
        let next = agent.progress.next_step(map.lattice(), route);
        // The game may have taken its route away, or put another in its place.
        let is_in_step = next == crowd[who].way.next_step(map.lattice());
        crowd[who].is_outdated |= !is_in_step;
        if next == Some(step) {
            agent.progress.pass(step, cost, route);
            crowd.pass(who);
        } else {
            let detour = is_in_step.then(|| crowd.step_aside(who, step, map)).flatten();
            crowd[who].is_lost = detour.is_none();
            agent.progress.step_aside(step, detour.as_ref(), route);
        }
        let (now, member) = (crowd.now, &mut crowd[who]);
        member.stall.note_step(step.to, member.way.steps, now);
        (member.follows, self.headway) = (headway.is_some(), Some(headway.unwrap_or(WHOLE)));
        Some((step, cost))
    }
}

/// Whether one may enter a cell by a step while another leaves it. Round a sharp turn they would
/// touch, and so they might where one appears from a link.
#[inline]
pub(super) fn can_follow(lattice: Lattice, [own, ahead]: [Step; 2]) -> bool {
    let way = |step: Step| lattice.shape.centre(step.to) - lattice.shape.centre(step.from);
    match (own.kind, ahead.kind) {
        (StepKind::Link, _) | (_, StepKind::Link) => false,
        (StepKind::Walk, StepKind::Walk) => way(own).dot(way(ahead)) > -0.1,
        _ => true,
    }
}

/// Whether a step can be one of a ring, all of which must begin in the same tick.
pub(super) fn suits_ring(lattice: Lattice, [own, ahead]: [Step; 2]) -> bool {
    can_follow(lattice, [own, ahead]) && lattice.floor(own.from) == lattice.floor(own.to)
}

impl Crowd {
    /// How much of a step an agent may have done by the end of this tick. `None` if it follows nobody.
    #[inline]
    fn headway(&self, who: AgentIndex, step: Step) -> Option<u32> {
        let mut least = None;
        for hold in [Hold::On, Hold::Leaving] {
            self.find((who, step.to), hold, |leader| {
                let leader = &self[leader];
                let ahead = match hold {
                    Hold::On => leader.booked.filter(|_| leader.occupancy.step.is_none()),
                    _ => leader.occupancy.step,
                };
                let follows = ahead.is_some_and(|ahead| can_follow(self.lattice, [step, ahead]));
                let reach = if follows { leader.reach } else { 0 };
                least = Some(least.map_or(reach, |least: u32| least.min(reach)));
                None::<()>
            });
        }
        least
    }

    /// Works out how far each will get, which is no further than those that it follows. It is given
    /// those that have booked a step, or may be following another.
    pub(super) fn pace(&mut self, map: &IndexedMap, moving: &mut Vec<AgentIndex>) {
        // Memory is read fastest in order.
        moving.sort_unstable();
        for &who in &*moving {
            let (lattice, member) = (self.lattice, &mut self[who]);
            if let Some(step) = member.booked.filter(|_| member.is_poised) {
                let cost = || member.rules.on(map).view.cost_of(step);
                let time = Stride::time_of(lattice, step, member.terrain_sets_pace, cost);
                member.reach = time.map_or(0, |time| share(member.allowance, time));
            }
        }
        while let Some(who) = moving.pop() {
            let Some(step) = self[who].occupancy.step.or(self[who].booked) else { continue };
            let headway = self.headway(who, step);
            self[who].follows = headway.is_some();
            if let Some(reach) = headway.filter(|&it| it < self[who].reach) {
                self[who].reach = reach;
                for hold in [Hold::On, Hold::Booked] {
                    self.find((who, step.from), hold, |follower| {
                        moving.push(follower);
                        None::<()>
                    });
                }
            }
        }
    }

    /// Freezes those who are halfway into cells that the `frozen` are halfway out of.
    pub(super) fn freeze_followers(&mut self, frozen: &mut Vec<AgentIndex>) {
        self.has_frozen = !frozen.is_empty();
        while let Some(who) = frozen.pop() {
            let Some(step) = self[who].occupancy.step else { continue };
            while let Some(booker) = self.find((who, step.from), Hold::Booked, Some) {
                self.cancel(booker);
            }
            let is_caught = |crowd: &Self, it| crowd[it].mobility != Mobility::Frozen;
            while let Some(follower) =
                self.find((who, step.from), Hold::On, |it| is_caught(self, it).then_some(it))
            {
                self.cancel(follower);
                let since = self[who].frozen_since;
                let member = &mut self[follower];
                (member.mobility, member.is_due) = (Mobility::Frozen, false);
                member.frozen_since = since;
                frozen.push(follower);
            }
        }
    }
}
