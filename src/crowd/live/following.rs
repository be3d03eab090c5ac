//! How far a solid agent may go in one tick.
//!
//! One may follow another into the cell that it is leaving, but only as far through its step as the
//! other was when the tick began. That keeps their centres 0.7 of a cell apart, between ticks too.

use super::{
    Crowd,
    member::{Occupancy, WHOLE},
    reservations::Hold,
    way_ahead::WayAhead,
};
use crate::{
    agent::{AgentId, AgentState, Permit, Stride},
    crowd::pibt::AgentIndex,
    geometry::{Cost, Step, StepKind},
    index::IndexedMap,
    route::Route,
};

pub(crate) struct CrowdPermit<'a> {
    crowd: &'a mut Crowd,
    /// `None` for an agent that has found no room, and so cannot move.
    who: Option<AgentIndex>,
}

impl<'a> CrowdPermit<'a> {
    #[inline]
    pub fn new(crowd: &'a mut Crowd, id: AgentId, agent: &AgentState) -> Self {
        Self { who: crowd.index_of(id, agent), crowd }
    }

    #[inline]
    pub fn has_booked(&self) -> bool {
        self.who.is_some_and(|who| self.crowd[who].booked.is_some())
    }

    /// Tells the crowd where the tick has left the agent, and of any route that it has finished.
    #[inline]
    pub fn report(self, agent: &AgentState, finished: Option<&Route>) {
        let Some(who) = self.who else { return };
        let member = &mut self.crowd[who];
        member.reported = Occupancy::of(agent);
        if let Some(route) = finished {
            (member.goal, member.since) = (Some(route.aim), None);
            member.has_arrived = true;
        }
    }
}

impl Permit for CrowdPermit<'_> {
    #[inline]
    fn reach(&self, stride: &Stride) -> u64 {
        let share = self
            .who
            .map_or(0, |who| stride.step.map_or(WHOLE, |step| self.crowd.headway(who, step)));
        stride.total * u64::from(share) / u64::from(WHOLE)
    }

    /// The booked step, if the way is clear.
    fn take_step(
        &mut self,
        agent: &mut AgentState,
        map: &IndexedMap,
        route: Option<&Route>,
    ) -> Option<(Step, Cost)> {
        let who = self.who?;
        let step = self.crowd[who].booked.filter(|step| step.from == agent.cell())?;
        // It arrives before it makes way.
        if self.crowd.headway(who, step) == 0 || route.is_some_and(|it| agent.has_finished(it)) {
            return None;
        }
        let view = &*agent.view(map);
        let cost = view.cost_of(step)?;
        if agent.progress.next_step(map.lattice(), route) == Some(step) {
            agent.progress.pass(step, cost, route);
            return Some((step, cost));
        }
        let is_free = |cell| !self.crowd.has_immovable((who, cell));
        let detour = WayAhead { view, agent, route }.rejoin(step.to, is_free);
        let member = &mut self.crowd[who];
        match &detour {
            Some(detour) => {
                member.strayed =
                    member.strayed + (cost + detour.cost).saturating_sub(detour.skipped.1);
            }
            None => member.lost = true,
        }
        agent.progress.step_aside(step, detour.as_ref(), route);
        Some((step, cost))
    }
}

impl Crowd {
    /// How much of a step an agent may have done by the end of this tick.
    #[inline]
    pub(super) fn headway(&self, who: AgentIndex, step: Step) -> u32 {
        let place = (who, step.to);
        if self.find(place, Hold::On, Some).is_some() {
            return 0;
        }
        let way =
            |step: Step| self.lattice.shape.centre(step.to) - self.lattice.shape.centre(step.from);
        let mut least = WHOLE;
        self.find(place, Hold::Leaving, |leader| {
            let ahead = self[leader].occupancy;
            let can_follow = ahead.step.is_some_and(|other| match (step.kind, other.kind) {
                (_, StepKind::Link) => false,
                (StepKind::Walk, StepKind::Walk) => way(step).dot(way(other)) > -0.1,
                _ => true,
            });
            least = least.min(if can_follow { ahead.done } else { 0 });
            None::<()>
        });
        least
    }
}
