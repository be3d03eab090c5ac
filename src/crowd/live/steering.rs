//! Keeps an agent's way, and the traffic that it makes, true to the steps that it takes.

use super::{Crowd, splice::Window, traffic::TOLL_PARTS};
use crate::{
    agent::Detour,
    crowd::pibt::AgentIndex,
    geometry::{Cell, Cost, Step},
    index::IndexedMap,
    route::Leg,
};

/// An idle agent lets the way clear for so many steps before it goes home.
const LINGER: u64 = 3;
/// Tolls count so many times over for a way back, so that it is soon in its lane again.
const LANE_KEEPING: u64 = 2;

impl Crowd {
    /// Takes an agent's way out of the traffic.
    pub(super) fn uncount(&mut self, who: AgentIndex) {
        let member = &mut self.members[who as usize];
        let counted = std::mem::take(&mut member.way.counted);
        self.traffic.count_way(member.footprint, &member.way, counted, -1);
    }

    /// Gives an agent other legs from where it is, and drops its claim to the end of the old.
    pub(super) fn replace_way(&mut self, who: AgentIndex, legs: impl Iterator<Item = Leg>) {
        self.uncount(who);
        self.unclaim(who);
        let (shape, member) = (self.lattice.shape, &mut self[who]);
        member.way.replace(shape, member.occupancy.cell, legs);
        member.review.edition = member.review.edition.wrapping_add(1);
    }

    /// The agent takes the next step of its way.
    #[inline]
    pub(super) fn pass(&mut self, who: AgentIndex) {
        let (shape, member) = (self.lattice.shape, &mut self.members[who as usize]);
        let from = member.way.start;
        member.way.pop(shape);
        if member.way.counted > 0 {
            member.way.counted -= 1;
            self.traffic.count(member.footprint, (from, shape.offset(from, member.way.start)), -1);
        }
    }

    /// The agent takes another step. Returns its way back, if it has one.
    pub(super) fn step_aside(
        &mut self,
        who: AgentIndex,
        step: Step,
        map: &IndexedMap,
    ) -> Option<Detour> {
        let (shape, now, member) = (self.lattice.shape, self.now, &mut self[who]);
        member.review.strayed = member.review.strayed.saturating_add(1);
        if member.is_idle {
            member.rests_until = now + member.steps(LINGER);
        }
        let (member, mut detour) = (&self[who], Detour::default());
        let (mover, way) = (member.rules.on(map), &member.way);
        let mut skipped = way.steps as usize;
        if step.to != way.end {
            let scale = mover.step_cost() * LANE_KEEPING;
            let toll =
                |offset, to| self.traffic.toll(member.footprint, offset, to) * scale / TOLL_PARTS;
            let window = Window::new(&mover, way, usize::MAX, toll);
            let aside = (shape.offset(step.from, step.to), step.to, 0);
            let splice = window.splice(&mover, aside, toll)?;
            for leg in window.moves(splice) {
                detour.moves[detour.count] = leg;
                detour.count += 1;
            }
            skipped = splice.skipped;
        }
        let cost = |from: Cell, legs: &mut dyn Iterator<Item = Leg>| {
            mover.costs(from, legs).map_or(Cost::ZERO, |[bare, _]| bare)
        };
        let back = &detour.moves[..detour.count];
        detour.cost = cost(step.to, &mut back.iter().copied());
        let old = cost(step.from, &mut way.moves(shape).take(skipped).map(|it| it.0));
        detour.skipped = (skipped, old);

        let is_counted = way.counted > 0;
        (0..skipped).for_each(|_| self.pass(who));
        let member = &mut self.members[who as usize];
        for &leg in back.iter().rev() {
            member.way.prepend(shape, leg);
            if is_counted {
                member.way.counted += 1;
                self.traffic.count(member.footprint, (member.way.start, leg.offset), 1);
            }
        }
        Some(detour)
    }
}
