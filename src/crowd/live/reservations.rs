//! The reservation table: who holds each cell of a grid.
//!
//! A cell has at most one agent that stands on it or is stepping to it, one that is stepping off it,
//! and one that has booked it. An agent books a held cell only after its holder has booked another,
//! so nobody waits in a circle, unless it is a ring that can turn as one.

use super::{
    Crowd, Mobility,
    following::can_follow,
    holders::{Hold, Holders},
    member::{Member, Occupancy, WHOLE},
    traffic::Traffic,
};
use crate::{
    crowd::pibt::AgentIndex,
    geometry::{Cell, Footprint, Step, StepKind},
};

impl Crowd {
    #[inline]
    pub(super) fn holder(&self, cell: Cell, hold: Hold) -> Option<AgentIndex> {
        self.holders.get(self.bounds.node(cell)?, hold)
    }

    /// The first answer for any agent but one that has a hold on the cells under a footprint.
    #[inline]
    pub(super) fn find<T>(
        &self,
        (who, at): (AgentIndex, Cell),
        hold: Hold,
        mut answer: impl FnMut(AgentIndex) -> Option<T>,
    ) -> Option<T> {
        let mut of = |cell| answer(self.holder(cell, hold).filter(|&it| it != who)?);
        // Reading a member misses the cache.
        if self.has_large { self[who].footprint.find(at, of) } else { of(at) }
    }

    /// Whether any that [`find`](Self::find) would ask passes a test.
    #[inline]
    pub(super) fn any(
        &self,
        place: (AgentIndex, Cell),
        hold: Hold,
        test: impl Fn(&Member) -> bool,
    ) -> bool {
        self.find(place, hold, |other| test(&self[other]).then_some(())).is_some()
    }

    /// One that will not make way for an agent, in the cells that it would cover.
    #[inline]
    pub(super) fn fixed_on(&self, place: (AgentIndex, Cell)) -> Option<AgentIndex> {
        let is_fixed =
            |other: AgentIndex| self[other].is_fixed_for(&self[place.0]).then_some(other);
        self.find(place, Hold::On, is_fixed).or_else(|| self.find(place, Hold::Leaving, is_fixed))
    }

    /// Whether one has stopped halfway out of the cells that an agent would cover.
    #[inline]
    pub(super) fn is_left_frozen(&self, place: (AgentIndex, Cell)) -> bool {
        self.has_frozen
            && self.any(place, Hold::Leaving, |other| other.mobility == Mobility::Frozen)
    }

    /// Sets or clears an agent's hold on the cells under it at a place.
    #[inline]
    pub(super) fn mark(&mut self, (who, at): (AgentIndex, Cell), hold: Hold, is_taken: bool) {
        self[who].footprint.find(at, |cell| {
            let node = self.bounds.node(cell)?;
            if is_taken {
                self.holders.set(node, hold, who);
            } else {
                self.holders.release(node, hold, who);
            }
            None::<()>
        });
    }

    #[inline]
    fn mark_occupancy(&mut self, who: AgentIndex, held: bool) {
        let Occupancy { cell, step, .. } = self[who].occupancy;
        self.mark((who, cell), Hold::On, held);
        if let Some(step) = step {
            self.mark((who, step.from), Hold::Leaving, held);
        }
    }

    /// Takes in the move that an agent reported.
    #[inline]
    pub(super) fn catch_up(&mut self, who: AgentIndex) {
        let Member { occupancy, reported, .. } = self[who];
        if occupancy == reported {
            return;
        }
        if occupancy.cell != reported.cell {
            self.unbook(who);
        }
        self.mark_occupancy(who, false);
        self[who].occupancy = reported;
        self.mark_occupancy(who, true);
    }

    #[inline]
    pub(super) fn book(&mut self, who: AgentIndex, step: Step) {
        self[who].booked = Some(step);
        self.mark((who, step.to), Hold::Booked, true);
    }

    #[inline]
    pub(super) fn unbook(&mut self, who: AgentIndex) {
        if let Some(step) = self[who].booked.take() {
            self.mark((who, step.to), Hold::Booked, false);
        }
    }

    /// Drops an agent's booking, and those that counted on it.
    pub(super) fn cancel(&mut self, who: AgentIndex) {
        let mut doomed = vec![who];
        while let Some(who) = doomed.pop() {
            self.unbook(who);
            self.find((who, self[who].occupancy.cell), Hold::Booked, |follower| {
                doomed.push(follower);
                None::<()>
            });
        }
    }

    /// Whether a diagonal step would cross one that another agent is taking, or has booked.
    #[inline]
    pub(super) fn crosses(
        &self,
        footprint: Footprint,
        step: Step,
        except: Option<AgentIndex>,
    ) -> bool {
        let way = step.to - step.from;
        let is_taken = |from: Cell, way: Cell| {
            let goes = |step: Option<Step>| {
                step.is_some_and(|it| it.to - it.from == way && it.kind != StepKind::Link)
            };
            let other = |hold| self.holder(from, hold).filter(|&other| Some(other) != except);
            other(Hold::On).is_some_and(|other| goes(self[other].booked))
                || other(Hold::Leaving).is_some_and(|other| goes(self[other].occupancy.step))
        };
        let crossing = |cell: Cell| {
            let (across, down) = (way.with_y(0), way.with_x(0));
            (is_taken(cell + across, down - across) || is_taken(cell + down, across - down))
                .then_some(())
        };
        if step.kind == StepKind::Link {
            return false;
        }
        if self.lattice.floor(step.from) == self.lattice.floor(step.to) {
            return self.lattice.shape.is_diagonal(way)
                && footprint.find(step.from, crossing).is_some();
        }
        let is_crossed = |(from, to)| {
            let corners = self.lattice.corners_of([from, to]);
            let mut others = (1..7).filter(|&nth| ![from, to].contains(&corners[nth]));
            others.any(|nth| is_taken(corners[nth], corners[7 - nth] - corners[nth]))
        };
        footprint.under(step.from).zip(footprint.under(step.to)).any(is_crossed)
    }

    /// Whether a newcomer could be in some cells without touching anyone, with some part of any step
    /// `done`. Newcomers may be following each other, as in a saved game.
    pub(super) fn has_room(&self, footprint: Footprint, occupancy: Occupancy, done: u32) -> bool {
        let Occupancy { cell, step } = occupancy;
        let is_held = |at, hold, may_share: &dyn Fn(&Member) -> bool| {
            let clashes = |&it: &AgentIndex| !(self[it].is_outdated && may_share(&self[it]));
            footprint.find(at, |cell| self.holder(cell, hold).filter(clashes)).is_some()
        };
        let follows = |behind: (Option<Step>, u32), ahead: (Option<Step>, u32)| {
            behind.1 <= ahead.1 + WHOLE / 64
                && behind.0.zip(ahead.0).is_some_and(|steps| can_follow(self.lattice, steps.into()))
        };
        let (own, of) = ((step, done), |it: &Member| (it.occupancy.step, it.reach));
        !is_held(cell, Hold::On, &|_| false)
            && !is_held(cell, Hold::Leaving, &|it| follows(own, of(it)))
            && step.is_none_or(|step| {
                !is_held(step.from, Hold::Leaving, &|_| false)
                    && !is_held(step.from, Hold::On, &|it| follows(of(it), own))
                    && !self.crosses(footprint, step, None)
            })
    }

    /// A grid that has never had a solid agent has none.
    pub(super) fn make_tables(&mut self) {
        if self.holders.is_empty() {
            self.holders = Holders::new(self.bounds.area());
            self.traffic = Traffic::new(self.bounds, self.lattice.shape);
        }
    }

    /// Adds an agent that [has room](Self::has_room).
    pub(super) fn join(&mut self, mut member: Member) -> AgentIndex {
        member.seen = self.tick as u8;
        self.make_tables();
        self.has_large |= member.footprint.reach() > 0;
        let Occupancy { cell, step, .. } = member.occupancy;
        let who = self.members.insert(member) as AgentIndex;
        self.mark_occupancy(who, true);
        for at in [Some(cell), step.map(|step| step.from)].into_iter().flatten() {
            while let Some(booker) = self.find((who, at), Hold::Booked, Some) {
                self.cancel(booker);
            }
        }
        who
    }

    pub(super) fn leave(&mut self, who: AgentIndex) {
        self.unbook(who);
        self.mark_occupancy(who, false);
        self.drop_plan_of(who);
        self.drop_evasions_of(who);
        self.unclaim(who);
        self.uncount(who);
        self.unbind(who);
        self.members.remove(who as usize);
    }
}
