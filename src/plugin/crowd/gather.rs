//! Finds a place around a goal that is taken.

use super::{
    detour::Way,
    flood::Flood,
    ledger::{Crowd, Hold},
    member::Member,
};
use crate::{
    Cell, Cost,
    crowd::step::Who,
    search::{metric::squared_distance, route::Leg},
};

/// The most cells that one agent looks at, which is enough to get round a group of some hundreds.
pub(super) const SURVEY: usize = 192;

impl Crowd {
    /// One that means to stay in the cells that an agent would cover.
    #[inline]
    pub(super) fn settler(&self, place: (Who, Cell)) -> Option<Who> {
        self.find(place, Hold::On, |other| self[other].is_settled().then_some(other))
    }

    /// Whether an agent with no place yet is within a few cells of a group of some size at its goal.
    pub(super) fn is_near_group(&self, who: Who, size: u64) -> bool {
        let Member { goal, claim, stance, .. } = self[who];
        let reach = (size / 2).isqrt() + 3;
        claim.is_none()
            && goal.is_some_and(|goal| {
                squared_distance(self.shape, stance.cell, self.bounds.clamp(goal)) <= reach * reach
            })
    }

    /// Whether an agent needs a place of its own, or another.
    pub(super) fn must_gather(&self, who: Who, way: Way, is_near_group: bool) -> bool {
        let (member, (end, unused)) = (&self[who], way.cell_after(usize::MAX));
        let ahead = member.wanted.and_then(|step| self.settler((who, step.to)));
        let is_fellow = |other: Who| self[other].gathers_at() == member.goal;
        if member.claim.is_some() {
            return member.is_shut_out()
                || ahead.is_some_and(|other| {
                    is_fellow(other)
                        || self[other].is_fixture()
                        || member.wanted.map(|step| step.to) == member.claim
                });
        }
        // As the crow flies, a group beyond a wall is near too.
        let steps = (usize::MAX - unused) as u64;
        let is_in_sight = steps.pow(2) <= 4 * squared_distance(self.shape, member.stance.cell, end);
        let is_taken = self.settler((who, end)).is_some()
            || self.find((who, end), Hold::Claimed, Some).is_some();
        is_taken
            && ((is_near_group && is_in_sight)
                || ahead.is_some_and(|other| steps == 1 || is_fellow(other)))
    }

    /// The free place nearest to the goal that touches the group and can be walked to around it,
    /// with the moves there, last first, and their cost.
    pub(super) fn find_place(&self, who: Who, way: Way, goal: Cell) -> (Cell, Vec<Leg>, Cost) {
        let here = self[who].stance.cell;
        let any = |at, hold, test: &dyn Fn(Who) -> bool| {
            self.find((who, at), hold, |other| test(other).then_some(())).is_some()
        };
        let is_idle = |other: Who| self[other].since.is_none();
        let is_group = |at| {
            self.has_fixture((who, at))
                || any(at, Hold::On, &|other| {
                    is_idle(other) && (at == goal || self[other].gathers_at() == Some(goal))
                })
        };
        let is_claimed = |at| any(at, Hold::Claimed, &|_| true);
        let suits = |at| {
            let mut touches = at == goal;
            way.each_move(at, |_, next| touches = touches || is_group(next) || is_claimed(next));
            touches && (at == here || !is_claimed(at)) && !any(at, Hold::On, &is_idle)
        };

        let goal = self.bounds.clamp(goal);
        let distance = |at| squared_distance(self.shape, at, goal);
        let (mut flood, mut best) = (Flood::new(here), None);
        let is_content = self[who].is_shut_out() && suits(here);
        for _ in 0..if is_content { 0 } else { SURVEY } {
            let Some(at) =
                flood.next(way, |at| (!is_group(at) && !is_claimed(at)).then(|| distance(at)))
            else {
                break;
            };
            if best.is_none_or(|best| distance(at) < distance(best)) && suits(at) {
                best = Some(at);
            }
        }
        let place = best.unwrap_or(here);
        let moves = flood.moves_to(place);
        let steps = moves.iter().rev().scan(here, |at, leg| {
            let step = leg.step(self.shape, *at);
            *at = step.to;
            way.layer.cost_of(way.cells, step)
        });
        let cost = steps.sum();
        (place, moves, cost)
    }
}
