//! Finds a place around a goal that is taken.

use super::{
    Crowd, cell_search::CellSearch, member::Member, reservations::Hold, way_ahead::WayAhead,
};
use crate::{
    agent::Destination,
    crowd::pibt::AgentIndex,
    geometry::{Cell, Cost, StepKind},
    route::{Leg, legs},
};

/// The most cells that one agent looks at, which is enough to get round a group of some hundreds.
pub(super) const CELLS_EXAMINED: usize = 192;

impl Crowd {
    /// One that means to stay in the cells that an agent would cover.
    #[inline]
    pub(super) fn settler(&self, place: (AgentIndex, Cell)) -> Option<AgentIndex> {
        self.find(place, Hold::On, |other| self[other].is_settled().then_some(other))
    }

    /// Whether an agent with no place yet is within a few cells of a group of some size at its goal.
    pub(super) fn is_near_group(&self, who: AgentIndex, size: u64) -> bool {
        let Member { goal, claim, occupancy, .. } = self[who];
        let reach = (size / 2).isqrt() + 3;
        claim.is_none()
            && goal.is_some_and(|goal| {
                self.lattice.squared_distance(occupancy.cell, self.bounds.clamp(goal), u64::MAX)
                    <= reach * reach
            })
    }

    /// Whether an agent needs a place of its own, or another.
    pub(super) fn must_gather(&self, who: AgentIndex, way: WayAhead, is_near_group: bool) -> bool {
        let (member, (end, unused)) = (&self[who], way.cell_after(usize::MAX));
        let ahead = member.wanted.and_then(|step| self.settler((who, step.to)));
        let is_fellow = |other: AgentIndex| self[other].gathers_at() == member.goal;
        if member.wanted.is_some_and(|step| step.kind == StepKind::Link) {
            return false;
        }
        if member.claim.is_some() {
            return member.is_shut_out()
                || ahead.is_some_and(|other| {
                    is_fellow(other)
                        || self[other].is_immovable()
                        || member.wanted.map(|step| step.to) == member.claim
                });
        }
        // As the crow flies, a group beyond a wall is near too.
        let steps = (usize::MAX - unused) as u64;
        let is_direct =
            steps.pow(2) <= 4 * self.lattice.squared_distance(member.occupancy.cell, end, 1);
        let is_taken = self.settler((who, end)).is_some()
            || self.find((who, end), Hold::Claimed, Some).is_some();
        is_taken
            && ((is_near_group && is_direct)
                || ahead.is_some_and(|other| steps == 1 || is_fellow(other)))
    }

    /// The free place nearest to the goal that touches the group and can be walked to around it,
    /// with the moves there, last first, and their cost.
    pub(super) fn find_place(
        &self,
        who: AgentIndex,
        way: WayAhead,
        goal: Cell,
        Destination { goals, approach }: &Destination,
    ) -> (Cell, Vec<Leg>, Cost) {
        let target = goals.target_at(goal);
        let here = self[who].occupancy.cell;
        let is_idle = |other: &Member| other.since.is_none();
        let is_group = |at| {
            self.has_immovable((who, at))
                || self.any((who, at), Hold::On, |other| {
                    is_idle(other) && (at == goal || other.gathers_at() == Some(goal))
                })
        };
        let is_claimed = |at| self.find((who, at), Hold::Claimed, Some).is_some();
        let in_range = |at| approach.is_in_range(way.view, at, target);
        let is_near_enough = |at| approach.is_met(way.view, at, target);
        let suits = |at| {
            let mut touches = is_near_enough(at);
            way.each_move(at, |_, next| touches = touches || is_group(next) || is_claimed(next));
            touches
                && (at != goal || is_near_enough(at))
                && (at == here || !is_claimed(at))
                && !self.any((who, at), Hold::On, is_idle)
        };

        let goal = self.bounds.clamp(goal);
        let distance = |at| way.view.crow_flight(at, goal);
        // Any cell in range will do, so there the nearest to the agent is the best.
        let rank = |at| match in_range(at) {
            Some(true) => (0, way.view.crow_flight(at, here)),
            _ => (1, distance(at)),
        };
        let (mut search, mut best) = (CellSearch::new(here), None);
        let is_content = self[who].is_shut_out() && suits(here);
        for _ in 0..if is_content { 0 } else { CELLS_EXAMINED } {
            let Some(at) =
                search.next(way, |at| (!is_group(at) && !is_claimed(at)).then(|| distance(at)))
            else {
                break;
            };
            if best.is_none_or(|best| rank(at) < rank(best)) && suits(at) {
                best = Some(at);
            }
        }
        let place = best.unwrap_or(here);
        let moves = search.moves_to(place);
        let cost = way.view.prices.cost(
            legs::costs(way.view, here, moves.iter().rev().copied(), |_| true)
                .map_or(0, |[bare, _]| bare),
        );
        (place, moves, cost)
    }
}
