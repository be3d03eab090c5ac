//! Who holds each cell of a grid.
//!
//! A cell has at most one agent that stands on it or is stepping to it, one that is stepping off it,
//! and one that has booked it. An agent books a held cell only after its holder has booked another,
//! so nobody ever waits in a circle.

use bevy_ecs::prelude::*;

use super::{
    member::{Member, Stance, Temper},
    throng::Bearing,
};
use crate::{
    Bounds, Cell, Revision, Shape, Step, StepKind, crowd::step::Who, grid::Footprint,
    plugin::Journey,
};

#[derive(Clone, Copy)]
pub(super) enum Hold {
    On,
    Leaving,
    Booked,
    /// The cell is where the agent will end up, among others around one goal.
    Claimed,
}

/// The solid agents of one grid.
#[derive(Component, Default)]
pub(in crate::plugin) struct Crowd {
    pub(super) bounds: Bounds,
    pub(super) shape: Shape,
    /// For each [`Hold`] and cell, an agent's number plus one. Memory that stays zero is never touched.
    holders: [Vec<u32>; 4],
    members: Vec<Option<Member>>,
    /// For each member, as of this tick. Apart from the rest, they fit in the cache.
    pub(super) bearings: Vec<Bearing>,
    vacancies: Vec<Who>,
    /// Whether any member has ever been wider than a cell.
    has_large: bool,
    /// Whether any has ever been frozen.
    pub(super) has_frozen: bool,
    pub(super) tick: u64,
    /// The grid that the bookings were checked against.
    pub(super) revision: Option<Revision>,
}

impl std::ops::Index<Who> for Crowd {
    type Output = Member;

    #[inline]
    fn index(&self, who: Who) -> &Member {
        self.members[who as usize].as_ref().expect("only members hold cells and seats")
    }
}

impl std::ops::IndexMut<Who> for Crowd {
    #[inline]
    fn index_mut(&mut self, who: Who) -> &mut Member {
        self.members[who as usize].as_mut().expect("only members hold cells and seats")
    }
}

impl Crowd {
    pub(super) fn new(bounds: Bounds, shape: Shape) -> Self {
        Self { bounds, shape, ..Self::default() }
    }

    pub(super) fn members(&self) -> impl Iterator<Item = (Who, &Member)> {
        (0..).zip(&self.members).filter_map(|(who, member)| Some((who, member.as_ref()?)))
    }

    pub(super) fn members_mut(&mut self) -> impl Iterator<Item = (Who, &mut Member)> {
        (0..).zip(&mut self.members).filter_map(|(who, member)| Some((who, member.as_mut()?)))
    }

    /// An agent's number, if it is a member.
    #[inline]
    pub(super) fn seat_of(&self, entity: Entity, journey: &Journey) -> Option<Who> {
        let member = self.members.get(journey.seat? as usize)?.as_ref()?;
        journey.seat.filter(|_| member.entity == entity)
    }

    #[inline]
    pub(super) fn holder(&self, cell: Cell, hold: Hold) -> Option<Who> {
        self.holders[hold as usize].get(self.bounds.node(cell)? as usize)?.checked_sub(1)
    }

    /// The first answer for any agent but one that has a hold on the cells under a footprint.
    #[inline]
    pub(super) fn find<T>(
        &self,
        (who, at): (Who, Cell),
        hold: Hold,
        mut answer: impl FnMut(Who) -> Option<T>,
    ) -> Option<T> {
        let mut of = |cell| answer(self.holder(cell, hold).filter(|&it| it != who)?);
        if self.has_large { self.find_under(who, at, of) } else { of(at) }
    }

    #[inline(never)]
    fn find_under<T>(
        &self,
        who: Who,
        at: Cell,
        answer: impl FnMut(Cell) -> Option<T>,
    ) -> Option<T> {
        self[who].footprint.find(at, answer)
    }

    /// Whether any that [`find`](Self::find) would ask passes a test.
    #[inline]
    pub(super) fn any(
        &self,
        place: (Who, Cell),
        hold: Hold,
        test: impl Fn(&Member) -> bool,
    ) -> bool {
        self.find(place, hold, |other| test(&self[other]).then_some(())).is_some()
    }

    /// Whether one that will not make way is in the cells that an agent would cover.
    pub(super) fn has_fixture(&self, place: (Who, Cell)) -> bool {
        self.any(place, Hold::On, Member::is_fixture)
            || self.any(place, Hold::Leaving, Member::is_fixture)
    }

    /// Whether one has stopped halfway out of the cells that an agent would cover.
    #[inline]
    pub(super) fn is_left_frozen(&self, place: (Who, Cell)) -> bool {
        self.has_frozen && self.any(place, Hold::Leaving, |other| other.temper == Temper::Frozen)
    }

    /// Sets or clears an agent's hold on the cells under it at a place.
    #[inline]
    pub(super) fn mark(&mut self, (who, at): (Who, Cell), hold: Hold, is_taken: bool) {
        self[who].footprint.find(at, |cell| {
            let holder = &mut self.holders[hold as usize][self.bounds.node(cell)? as usize];
            if is_taken || *holder == who + 1 {
                *holder = if is_taken { who + 1 } else { 0 };
            }
            None::<()>
        });
    }

    #[inline]
    fn mark_stance(&mut self, who: Who, held: bool) {
        let Stance { cell, step, .. } = self[who].stance;
        self.mark((who, cell), Hold::On, held);
        if let Some(step) = step {
            self.mark((who, step.from), Hold::Leaving, held);
        }
    }

    /// Takes in the move that an agent reported.
    #[inline]
    pub(super) fn catch_up(&mut self, who: Who) {
        let Member { stance, reported, .. } = self[who];
        if (stance.cell, stance.step) == (reported.cell, reported.step) {
            self[who].stance = reported;
            return;
        }
        if stance.cell != reported.cell {
            self.unbook(who);
        }
        self.mark_stance(who, false);
        self[who].stance = reported;
        self.mark_stance(who, true);
    }

    #[inline]
    pub(super) fn book(&mut self, who: Who, step: Step) {
        self[who].booked = Some(step);
        self.mark((who, step.to), Hold::Booked, true);
    }

    #[inline]
    pub(super) fn unbook(&mut self, who: Who) {
        if let Some(step) = self[who].booked.take() {
            self.mark((who, step.to), Hold::Booked, false);
        }
    }

    /// Drops an agent's booking, and those that counted on it.
    pub(super) fn cancel(&mut self, who: Who) {
        let mut doomed = vec![who];
        while let Some(who) = doomed.pop() {
            self.unbook(who);
            self.find((who, self[who].stance.cell), Hold::Booked, |follower| {
                doomed.push(follower);
                None::<()>
            });
        }
    }

    /// Whether a diagonal step would cross one that another agent is taking, or has booked.
    #[inline]
    pub(super) fn crosses(&self, footprint: Footprint, step: Step, except: Option<Who>) -> bool {
        let way = step.to - step.from;
        let is_taken = |from: Cell, way: Cell| {
            let goes = |step: Option<Step>| {
                step.is_some_and(|it| it.to - it.from == way && it.kind == StepKind::Walk)
            };
            let other = |hold| self.holder(from, hold).filter(|&other| Some(other) != except);
            other(Hold::On).is_some_and(|other| goes(self[other].booked))
                || other(Hold::Leaving).is_some_and(|other| goes(self[other].stance.step))
        };
        let crossing = |cell: Cell| {
            let (across, down) = (way.with_y(0), way.with_x(0));
            (is_taken(cell + across, down - across) || is_taken(cell + down, across - down))
                .then_some(())
        };
        let is_diagonal =
            self.shape == Shape::Square && step.kind == StepKind::Walk && way.abs() == Cell::ONE;
        is_diagonal && footprint.find(step.from, crossing).is_some()
    }

    /// Whether a newcomer could be in some cells without touching anyone.
    pub(super) fn has_room(&self, footprint: Footprint, stance: Stance) -> bool {
        let taken = |cell| self.holder(cell, Hold::On).or(self.holder(cell, Hold::Leaving));
        let is_free = |at| footprint.find(at, taken).is_none();
        is_free(stance.cell)
            && stance
                .step
                .is_none_or(|step| is_free(step.from) && !self.crosses(footprint, step, None))
    }

    /// Adds an agent that [has room](Self::has_room).
    pub(super) fn join(&mut self, member: Member) -> Who {
        if self.members.is_empty() {
            self.holders = std::array::from_fn(|_| vec![0; self.bounds.area()]);
        }
        let who = self.vacancies.pop().unwrap_or_else(|| {
            self.members.push(None);
            self.bearings.push(Bearing::default());
            self.members.len() as Who - 1
        });
        self.has_large |= member.footprint.reach() > 0;
        let Stance { cell, step, .. } = member.stance;
        self.members[who as usize] = Some(member);
        self.mark_stance(who, true);
        for at in [Some(cell), step.map(|step| step.from)].into_iter().flatten() {
            while let Some(booker) = self.find((who, at), Hold::Booked, Some) {
                self.cancel(booker);
            }
        }
        who
    }

    pub(super) fn leave(&mut self, who: Who) {
        self.unbook(who);
        self.mark_stance(who, false);
        self.claim(who, None);
        self.vacancies.push(who);
        self.members[who as usize] = None;
    }

    /// Changes the place that an agent will gather on.
    pub(super) fn claim(&mut self, who: Who, place: Option<Cell>) {
        if let Some(old) = std::mem::replace(&mut self[who].claim, place) {
            self.mark((who, old), Hold::Claimed, false);
        }
        if let Some(new) = place {
            self.mark((who, new), Hold::Claimed, true);
        }
    }
}
