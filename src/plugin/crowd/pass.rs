//! How far a solid agent may go in one tick.
//!
//! One may follow another into the cell that it is leaving, but only as far through its step as the
//! other was when the tick began. That keeps their centres 0.7 of a cell apart, between ticks too.

use bevy_ecs::entity::Entity;

use super::{
    detour::{self, Way},
    ledger::{Crowd, Hold},
    member::{Stance, WHOLE},
};
use crate::{
    Cost, Grid, Route, Step, StepKind,
    crowd::step::Who,
    plugin::{Journey, cursor::Cursor, stride::Stride},
};

pub(in crate::plugin) struct Pass<'a> {
    crowd: &'a mut Crowd,
    /// `None` for an agent that has found no room, and so cannot move.
    who: Option<Who>,
}

impl<'a> Pass<'a> {
    pub fn new(crowd: &'a mut Crowd, entity: Entity, journey: &Journey) -> Self {
        Self { who: crowd.seat_of(entity, journey), crowd }
    }

    pub fn has_booked(&self) -> bool {
        self.who.is_some_and(|who| self.crowd[who].booked.is_some())
    }

    /// How much of a stride may be done by the end of the tick.
    pub fn reach(&self, stride: &Stride) -> u64 {
        let share = self
            .who
            .map_or(0, |who| stride.step.map_or(WHOLE, |step| self.crowd.clearance(who, step)));
        stride.total * u64::from(share) / u64::from(WHOLE)
    }

    /// Begins the booked step, if the way is clear.
    pub fn take_step(
        &mut self,
        journey: &mut Journey,
        route: Option<&Route>,
        grid: &Grid,
    ) -> Option<(Step, Cost)> {
        let who = self.who?;
        let step = self.crowd[who].booked.filter(|step| step.from == journey.cell)?;
        // It arrives before it makes way.
        if self.crowd.clearance(who, step) == 0 || route.is_some_and(|it| journey.has_finished(it))
        {
            return None;
        }
        let layer = grid.layer(journey.rules.profile.as_ref());
        let cost = layer.cost_of(layer.cells(grid), step)?;
        let way = Way::new(grid, &layer, journey, route);
        if way.next_step() == Some(step) {
            journey.remaining = journey.remaining.saturating_sub(cost);
            journey.cursor.pass(route.map_or(&[], |route| &route.legs));
        } else {
            let is_free = |cell| !self.crowd.has_fixture((who, cell));
            if let Some(detour) = way.rejoin(step.to, is_free) {
                let strayed = (cost + detour.cost).saturating_sub(detour.replaces);
                self.crowd[who].strayed = self.crowd[who].strayed + strayed;
                detour::follow(detour, journey, route);
            } else {
                (journey.cursor, journey.remaining) = (Cursor::LOST, Cost::ZERO);
                self.crowd[who].lost = true;
            }
        }
        journey.cell = step.to;
        Some((step, cost))
    }

    /// Tells the crowd where the tick has left the agent, and of any route that it has finished.
    pub fn report(self, journey: &Journey, finished: Option<&Route>) {
        let Some(who) = self.who else { return };
        let member = &mut self.crowd[who];
        member.reported = Stance::of(journey);
        if let Some(route) = finished {
            (member.goal, member.since) = (Some(route.aim), None);
            member.has_arrived = true;
        }
    }
}

impl Crowd {
    /// How much of a step an agent may have done by the end of this tick.
    #[inline]
    pub(super) fn clearance(&self, who: Who, step: Step) -> u32 {
        let place = (who, step.to);
        if self.find(place, Hold::On, Some).is_some() {
            return 0;
        }
        let way = |step: Step| self.shape.centre(step.to) - self.shape.centre(step.from);
        let mut least = WHOLE;
        self.find(place, Hold::Leaving, |leader| {
            let ahead = self[leader].stance;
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
