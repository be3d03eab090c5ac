//! A running game, as PIBT sees it.
//!
//! Agents do not all choose at once. So one that wants the cell of another who outranks it, or will
//! not be pushed, asks that one to choose early, and follows if it then books the step that it wants.

use super::{Crowd, CrowdEvent, holders::Hold, member::Role};
use crate::{
    agent::AgentId,
    crowd::pibt::{AgentIndex, Timestep},
    geometry::{Cell, Step},
    index::IndexedMap,
};

pub(super) struct LiveTimestep<'a> {
    pub crowd: &'a mut Crowd,
    pub map: &'a IndexedMap,
    /// The agent whose turn it is to choose, and whose priority the pushed inherit.
    pub leader: AgentIndex,
    /// Those that have booked a step.
    pub moving: &'a mut Vec<AgentIndex>,
    /// Those that the leader has failed to push.
    pub unmoved: &'a mut Vec<AgentIndex>,
    pub events: &'a mut Vec<(AgentId, CrowdEvent)>,
}

impl LiveTimestep<'_> {
    /// Whether the leader's priority is enough to make an agent leave its way.
    #[inline]
    pub(super) fn can_push(&self, other: AgentIndex) -> bool {
        let (leader, member) = (&self.crowd[self.leader], &self.crowd[other]);
        let outranks = (leader.priority, self.leader) < (member.priority, other)
            || (member.stall.is_stuck && !leader.stall.is_stuck && !leader.is_idle);
        // One that is only going home tries not to disturb anyone, and none takes another's home.
        // Fellows change places instead, since in a packed group each push would set off more.
        let are_fellows = || member.is_idle && member.goal.is_shared_with(&leader.goal);
        let forbears = (leader.is_idle && (leader.stall.attempts == 0 || are_fellows()))
            || member.lives_at(leader.way.end);
        outranks
            && member.yields_to(leader)
            && member.role != Role::Planned
            && !(forbears && leader.role == Role::Own)
    }
}

impl Timestep for LiveTimestep<'_> {
    type Place = Cell;

    #[inline]
    fn place(&self, who: AgentIndex) -> Cell {
        self.crowd[who].occupancy.cell
    }

    #[inline]
    fn occupant(&self, cell: Cell) -> Option<AgentIndex> {
        self.crowd.holder(cell, Hold::On)
    }

    #[inline]
    fn each_exit(&self, who: AgentIndex, cell: Cell, mut visit: impl FnMut(Cell)) {
        self.crowd[who].rules.on(self.map).each_move(cell, |_, _, to| visit(to));
    }

    #[inline]
    fn is_occupied_dead_end(&self, who: AgentIndex, cell: Cell) -> bool {
        self.crowd.has_standing && self.crowd.fixed_on((who, cell)).is_some()
    }

    fn advances(&mut self, who: AgentIndex, step: [Cell; 2], ahead: usize) -> bool {
        let (way, shape) = (&self.crowd[who].way, self.crowd.lattice.shape);
        let is_at =
            |steps| [steps, steps + 1].map(|it| way.cell_after(shape, it)) == step.map(Some);
        (ahead.saturating_sub(1)..=ahead + 1).any(is_at)
    }

    /// One that arrives can be pushed out again, so only a true dead end calls for a swap. Swapping
    /// at every goal in a corridor loses a quarter of a warehouse's throughput.
    fn ends_at(&self, _: AgentIndex, _: Cell, _: usize) -> bool {
        false
    }

    fn may_swap(&self, who: AgentIndex, other: AgentIndex) -> bool {
        let (member, partner) = (&self.crowd[who], &self.crowd[other]);
        [member, partner].iter().all(|it| !it.is_wide() && it.role != Role::Planned)
            && !(member.is_idle || member.is_immovable() || member.stall.is_stuck)
            && partner.yields_to(member)
            && !partner.lives_at(member.way.end)
    }

    fn rank(
        &mut self,
        who: AgentIndex,
        pusher: Option<AgentIndex>,
        options: &mut Vec<(u64, Cell)>,
    ) {
        let mover = &self.crowd[who].rules.on(self.map);
        let wanted = self.crowd[who].wanted.filter(|&step| mover.is_legal(step));
        let queues = wanted.is_some_and(|step| self.crowd.must_queue(who, step, mover));
        let is_free = pusher.is_none() && self.crowd[who].role != Role::Planned;
        match pusher.filter(|_| self.can_push(who)) {
            Some(pusher) => {
                self.crowd.wait_for(who, pusher);
                self.rank_pushed((who, mover), (wanted, queues), pusher, options);
            }
            None if queues => {}
            None if is_free => self.rank_freely((who, mover), wanted, options),
            None => options.extend(wanted.map(|step| (0, step.to))),
        }
    }

    fn rank_retreats(&mut self, who: AgentIndex, options: &mut Vec<(u64, Cell)>) {
        self.rank_steps_aside(
            (who, &self.crowd[who].rules.on(self.map)),
            Some(who),
            u64::MAX,
            options,
        );
    }

    #[inline]
    fn is_undecided(&self, who: AgentIndex) -> bool {
        let member = &self.crowd[who];
        member.booked.is_none() && !member.held
    }

    fn try_book(&mut self, who: AgentIndex, cell: Cell) -> bool {
        let member = &mut self.crowd[who];
        let (from, wanted) = (member.occupancy.cell, member.wanted);
        if cell == from {
            member.held = true;
            return true;
        }
        let step = wanted.filter(|step| step.to == cell);
        let step = step.unwrap_or_else(|| Step::between(self.crowd.lattice, from, cell));
        let is_free = self.hindrance(who, step).is_some();
        if is_free {
            self.crowd.book(who, step);
            self.crowd[who].tentative = true;
        }
        is_free
    }

    #[inline]
    fn blocker(&self, who: AgentIndex) -> Option<AgentIndex> {
        let place = (who, self.crowd[who].booked?.to);
        self.crowd
            .find(place, Hold::On, |other| self.crowd[other].booked.is_none().then_some(other))
    }

    #[inline]
    fn conclude(&mut self, who: AgentIndex, kept: bool) {
        let member = &mut self.crowd[who];
        member.tentative = false;
        if !kept {
            self.crowd.unbook(who);
        } else if member.booked.is_some() {
            self.moving.push(who);
            self.events.extend(
                (member.is_idle || member.way.steps == 0).then_some((member.id, CrowdEvent::Woken)),
            );
        }
    }

    #[inline]
    fn hold(&mut self, who: AgentIndex) {
        self.crowd[who].held = true;
        self.unmoved.push(who);
    }
}
