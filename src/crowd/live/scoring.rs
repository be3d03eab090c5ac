//! Scores the steps that an agent could take. The lowest is the best.
//!
//! A step scores the length that it wastes, and whatever else is wrong with it. So an agent would
//! rather take another step that wastes nothing than push, and push than wait.

use super::{
    Mobility,
    following::{can_follow, suits_ring},
    holders::Hold,
    member::{Member, Role},
    mover::Mover,
    splice::Window,
    timestep::LiveTimestep,
};
use crate::{
    crowd::{
        pibt::{AgentIndex, Timestep},
        scramble,
    },
    geometry::{Cell, Step},
};

// These were tuned on the `lifelong` benchmark, and on armies that cross in gates 1 to 5 cells wide.
/// What wasting the length of a step scores.
const STEP: u64 = 1000;
const WAIT: u64 = STEP;
/// More than any step aside, for what is a last resort.
const WORST: u64 = 4 * STEP;
/// For leaving its way at all, which keeps it calm and in its lane.
const OFF_WAY: u64 = 500;
/// Those that meet head on all turn the same way.
const WRONG_SIDE: u64 = 150;
/// For a cell whose holder has yet to choose, but is on its way.
const FOLLOW: u64 = 240;
const PUSH: u64 = 900;
/// For staying in the way of the one that pushes.
const HINDER: u64 = 500;
/// For a turn so sharp that the one behind must wait a whole step.
const SHARP: u64 = STEP;
/// How many steps behind a slower agent it weighs against going round.
const OVERTAKING: u32 = 8;
/// How many moves of its way it looks at to tell what a step wastes.
const WINDOW: usize = 6;
/// No ring of more agents than this turns.
const LONGEST_RING: u32 = 256;

/// Above zero if another's next step goes the same way as one, and below if they meet or it has none.
#[inline]
pub(super) fn alignment(step: Step, other: &Member) -> i32 {
    let heading = |step: Step| (step.to - step.from).signum();
    other.booked.or(other.wanted).map_or(-1, |it| heading(it).dot(heading(step)))
}

/// What an agent loses by taking a step behind another that is slower.
#[inline]
fn delay(member: &Member, step: Step, other: &Member) -> u64 {
    let slower = other.step_time.saturating_sub(member.step_time);
    if slower == 0 {
        return 0;
    }
    let together = member.way.steps.min(other.way.steps + 1).min(OVERTAKING);
    let steps = if alignment(step, other) > 0 { together } else { 1 };
    (STEP * slower / member.step_time * u64::from(steps)).min(WORST)
}

impl LiveTimestep<'_> {
    /// What a step costs in waiting and pushing, or `None` if it cannot be had.
    #[inline]
    pub(super) fn hindrance(&self, who: AgentIndex, step: Step) -> Option<u64> {
        let (crowd, place, mut worst) = (&*self.crowd, (who, step.to), 0);
        let member = &crowd[who];
        // It must not arrive on the home of one that has only stepped aside.
        let arrives = step.to == member.way.end && !member.is_idle && member.role != Role::Planned;
        if crowd.find(place, Hold::Booked, Some).is_some()
            || self.cuts_in(who, step)
            || (arrives && crowd.any(place, Hold::Claimed, |it| it.is_idle))
        {
            return None;
        }
        let behind = |other: &Member, ahead| {
            delay(member, step, other)
                + u64::from(!can_follow(crowd.lattice, [step, ahead])) * SHARP
        };
        let refusal = crowd.find(place, Hold::On, |number| {
            let other = &crowd[number];
            let score = match (other.booked, other.wanted) {
                (Some(_), _) if other.tentative => self.closes_ring(who, step, number).then_some(0),
                (Some(ahead), _) => Some(behind(other, ahead)),
                _ if other.held || other.is_immovable() => None,
                (_, Some(ahead)) if alignment(step, other) >= 0 => {
                    Some(FOLLOW + behind(other, ahead))
                }
                _ => self.can_push(number).then_some(PUSH),
            };
            worst = worst.max(score.unwrap_or(0));
            score.is_none().then_some(())
        });
        let refusal = refusal.or_else(|| {
            crowd.find(place, Hold::Leaving, |number| {
                worst = worst.max(delay(member, step, &crowd[number]));
                (crowd[number].mobility == Mobility::Frozen).then_some(())
            })
        });
        (refusal.is_none() && !crowd.crosses(member.footprint, step, Some(who))).then_some(worst)
    }

    /// Whether a step is a diagonal into another's cell, or with another following, where two straight
    /// ones would serve. In a jam, diagonals cross each other and make turns too sharp to follow round.
    #[inline]
    fn cuts_in(&self, who: AgentIndex, step: Step) -> bool {
        let (crowd, member, way) = (&*self.crowd, &self.crowd[who], step.to - step.from);
        let goes_elsewhere =
            |other: &Member| other.booked.or(other.wanted).is_none_or(|it| it.to - it.from != way);
        let is_clear = |first| {
            let mover = member.rules.on(self.map);
            mover.take(step.from, first).is_some_and(|it| mover.take(it.0, way - first).is_some())
        };
        crowd.lattice.shape.is_diagonal(way)
            && matches!(member.role, Role::Own | Role::Queuing)
            && !(member.is_idle || member.stall.is_stuck || member.review.keeps_route)
            && (crowd.any((who, step.to), Hold::On, goes_elsewhere)
                || crowd.any((who, step.from), Hold::Booked, |_| true))
            && (is_clear(way.with_x(0)) || is_clear(way.with_y(0)))
    }

    /// Whether a step would close a ring of bookings that can turn, with an agent that is pushing.
    fn closes_ring(&self, who: AgentIndex, mut step: Step, mut ahead: AgentIndex) -> bool {
        let (crowd, own) = (&*self.crowd, step);
        let suits = |it: &Member| !it.is_wide() && !it.has_crossings;
        for length in 2..LONGEST_RING {
            let Some(next) = crowd[ahead].booked.filter(|_| suits(&crowd[ahead])) else { break };
            if !suits_ring(crowd.lattice, [step, next]) {
                break;
            }
            if next.to == own.from {
                return length > 2 && suits(&crowd[who]) && suits_ring(crowd.lattice, [next, own]);
            }
            let Some(other) = crowd.holder(next.to, Hold::On) else { break };
            (step, ahead) = (next, other);
        }
        false
    }

    /// Whether a step that can be had needs nobody else to choose.
    #[inline]
    fn is_sure(&self, who: AgentIndex, step: Step) -> bool {
        !self.crowd.any((who, step.to), Hold::On, |it| it.booked.is_none())
    }

    /// The options of an agent whose turn it is. It may stay, and takes no step that leads back.
    #[inline]
    pub(super) fn rank_freely(
        &self,
        (who, mover): (AgentIndex, &Mover),
        wanted: Option<Step>,
        options: &mut Vec<(u64, Cell)>,
    ) {
        let (crowd, member) = (&*self.crowd, &self.crowd[who]);
        let Some(step) = wanted else { return options.push((WAIT, member.occupancy.cell)) };
        let (place, hindrance) = ((who, step.to), self.hindrance(who, step));
        // In a corridor the swap rule must see the cell, even if it cannot be had.
        let score = hindrance.or_else(|| mover.is_corridor(step.to).then_some(PUSH));
        // Two that cannot push each other must not wait for each other.
        let is_impasse = |other: &Member| {
            !(other.yields_to(member) || member.yields_to(other) || other.is_fixed_for(member))
                && alignment(step, other) < 0
        };
        let wait = match score {
            Some(score) => WAIT.max(score + 1),
            None if crowd.any(place, Hold::On, is_impasse) => WORST,
            None if self.cuts_in(who, step) => 2 * WAIT,
            None => WAIT,
        };
        options.extend(score.map(|score| (score, step.to)));
        options.push((wait, step.from));
        let limit = hindrance.filter(|_| self.is_sure(who, step)).unwrap_or(wait);
        let keeps_to_way = || {
            member.stall.is_stuck
                || member.is_idle
                || member.role != Role::Own
                || member.review.keeps_route && hindrance.is_some()
                || self.is_occupied_dead_end(who, step.to)
        };
        if limit > OFF_WAY && !keeps_to_way() {
            self.rank_steps_aside((who, mover), None, limit, options);
        }
    }

    /// The options of one that must leave its cell. If it `queues`, its own way comes last.
    pub(super) fn rank_pushed(
        &self,
        (who, mover): (AgentIndex, &Mover),
        (wanted, queues): (Option<Step>, bool),
        pusher: AgentIndex,
        options: &mut Vec<(u64, Cell)>,
    ) {
        let mut limit = u64::MAX;
        if let Some((step, hindrance)) = wanted.and_then(|it| Some((it, self.hindrance(who, it)?)))
        {
            let score = hindrance + u64::from(queues) * WORST + self.sharpness(pusher, step);
            options.push((score, step.to));
            if self.is_sure(who, step) && !mover.is_corridor(step.to) {
                limit = score;
            }
        }
        if limit > OFF_WAY {
            self.rank_steps_aside((who, mover), Some(pusher), limit, options);
        }
    }

    fn sharpness(&self, pusher: AgentIndex, step: Step) -> u64 {
        let is_sharp = |behind| !can_follow(self.crowd.lattice, [behind, step]);
        u64::from(self.crowd[pusher].booked.is_some_and(is_sharp)) * SHARP
    }

    /// Adds each move but the one that it wants, if that scores under a limit.
    pub(super) fn rank_steps_aside(
        &self,
        (who, mover): (AgentIndex, &Mover),
        pusher: Option<AgentIndex>,
        limit: u64,
        options: &mut Vec<(u64, Cell)>,
    ) {
        let (crowd, lattice) = (&*self.crowd, self.crowd.lattice);
        let (member, shape) = (&crowd[who], lattice.shape);
        let (here, wanted) = (member.occupancy.cell, member.wanted.map(|step| step.to));
        let heading = wanted.map_or(Cell::ZERO, |to| shape.offset(here, to));
        let hindering = pusher.and_then(|pusher| crowd[pusher].way.cell_after(shape, 2));
        let (mut window, mut lots) = (None, scramble(crowd.tick << 32 | u64::from(who)));
        mover.each_move(here, |_, way, to| {
            lots = lots.rotate_right(4);
            if Some(to) == wanted || (pusher.is_none() && way.axial.dot(heading) < 0) {
                return;
            }
            let step = Step::between(lattice, here, to);
            let Some(hindrance) = self.hindrance(who, step) else { return };
            let score = hindrance
                + OFF_WAY
                + u64::from(heading.perp_dot(way.axial) < 0) * WRONG_SIDE
                + u64::from(hindering == Some(to)) * HINDER
                + pusher.map_or(0, |pusher| self.sharpness(pusher, step))
                + lots % 16;
            if score >= limit {
                return;
            }
            let window =
                window.get_or_insert_with(|| Window::new(mover, &member.way, WINDOW, |_, _| 0));
            let aside = (way.axial, to, mover.cost(way, [here, to]));
            let waste = match window.splice(mover, aside, |_, _| 0) {
                Some(splice) if pusher.is_none() && splice.skipped == 0 => return,
                Some(splice) => splice.waste.max(0) as u64 * STEP / mover.step_cost(),
                // A step over a ledge could lose the goal for good, but some moves all lead one way.
                None if pusher.is_some() && !mover.view.moves.is_symmetric() => WORST,
                None => return,
            };
            options.extend((score + waste < limit).then_some((score + waste, to)));
        });
    }
}
