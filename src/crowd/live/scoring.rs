//! A running game, as PIBT sees it.

use super::{
    Agents, Crowd, CrowdEvent, Mobility, congestion::Congestion, reservations::Hold,
    way_ahead::WayAhead,
};
use crate::{
    agent::AgentId,
    crowd::{
        pibt::{AgentIndex, Timestep},
        scramble,
    },
    geometry::{Cell, STRAIGHT, Step, StepKind},
    index::IndexedMap,
};

// A move's score is the length that it wastes, and these. A diagonal off a straight way wastes 0.83
// of a step, so an agent would rather do that than push, and push than wait.
const WAIT: u64 = STRAIGHT * 110 / 100;
const PUSH: u64 = STRAIGHT * 90 / 100;
const QUEUE: u64 = STRAIGHT * 60 / 100;
/// For staying in the way of the one that pushes.
const HINDER: u64 = STRAIGHT * 60 / 100;
/// Those that meet head on all turn the same way.
const WRONG_SIDE: u64 = 128;
const OFF_WAY: u64 = 16;

pub(super) struct LiveTimestep<'a, A> {
    pub crowd: &'a mut Crowd,
    pub map: &'a IndexedMap,
    pub agents: &'a A,
    /// The agent whose turn it is to choose, and whose priority the pushed inherit.
    pub leader: AgentIndex,
    pub events: &'a mut Vec<(AgentId, CrowdEvent)>,
}

impl<A: Agents> LiveTimestep<'_, A> {
    #[inline]
    fn with_way<T: Default>(&self, who: AgentIndex, read: impl FnOnce(WayAhead) -> T) -> T {
        let Some((agent, route)) = self.agents.get(self.crowd[who].id) else { return T::default() };
        read(WayAhead { view: &agent.view(self.map), agent, route })
    }

    /// Whether the leader's priority is enough to move an agent.
    fn can_push(&self, other: AgentIndex) -> bool {
        let (leader, member) = (&self.crowd[self.leader], &self.crowd[other]);
        let outranks = (leader.priority(), self.leader) < (member.priority(), other)
            || (member.stall.is_stranded && !leader.stall.is_stuck);
        let is_gathered =
            leader.claim.is_some() && member.has_arrived && member.goal == leader.goal;
        // One that is only going home disturbs nobody.
        leader.since.is_some()
            && !is_gathered
            && member.mobility == Mobility::Yielding
            && outranks
            && self.is_undecided(other)
    }

    /// What entering a cell costs in waiting and pushing, or `None` if it cannot be had.
    #[inline]
    fn trouble(&self, who: AgentIndex, cell: Cell) -> Option<u64> {
        let (crowd, mut trouble) = (&*self.crowd, 0);
        let refusal = crowd.find((who, cell), Hold::Booked, Some).or_else(|| {
            crowd.find((who, cell), Hold::On, |other| {
                let is_leaving = crowd[other].booked.is_some() && !crowd[other].tentative;
                trouble = trouble.max(if is_leaving { QUEUE } else { PUSH });
                (!is_leaving && !self.can_push(other)).then_some(other)
            })
        });
        (refusal.is_none() && !crowd.is_left_frozen((who, cell))).then_some(trouble)
    }

    fn step_to(&self, who: AgentIndex, to: Cell) -> Step {
        let (member, lattice) = (&self.crowd[who], self.crowd.lattice);
        let from = member.occupancy.cell;
        member
            .wanted
            .filter(|step| step.to == to)
            .unwrap_or_else(|| Step::between(lattice, from, to))
    }

    fn crosses(&self, who: AgentIndex, step: Step) -> bool {
        self.crowd.crosses(self.crowd[who].footprint, step, Some(who))
    }

    /// Scores every move, by how far it leaves the agent from the cell that it aims for.
    fn rank_moves(
        &self,
        who: AgentIndex,
        way: WayAhead,
        pusher: Option<AgentIndex>,
        congestion: &Congestion,
        options: &mut Vec<(u64, Cell)>,
    ) {
        let (member, shape) = (&self.crowd[who], self.crowd.lattice.shape);
        let (here, aim) = (member.occupancy.cell, way.aim().0);
        let (gap, heading) = (way.gap(here, aim), shape.offset(here, aim));
        let wanted = member.wanted.map(|step| step.to);
        let usual_price = way.price(wanted.unwrap_or(here)).max(1);
        let hindering = pusher.map(|pusher| self.with_way(pusher, |way| way.cell_after(2).0));
        let mut lots = scramble(self.crowd.tick << 32 | u64::from(who));
        way.each_move(here, |step, to| {
            lots = lots.rotate_right(4);
            let Some(trouble) = self.trouble(who, to).filter(|_| Some(to) != wanted) else {
                return;
            };
            if !way.can_return([here, to]) {
                return;
            }
            let length = way.gap(here, to) * way.price(to).max(usual_price) / usual_price;
            let waste = (length + way.gap(to, aim)).saturating_sub(gap);
            let side = u64::from(heading.perp_dot(step.axial) < 0) * WRONG_SIDE;
            let hinder = u64::from(hindering == Some(to)) * HINDER;
            options.push((
                congestion.at(to) + waste + trouble + side + hinder + OFF_WAY + lots % 16,
                to,
            ));
        });
    }
}

impl<A: Agents> Timestep for LiveTimestep<'_, A> {
    type Place = Cell;
    const LONGEST_PUSH: u32 = 96;

    fn place(&self, who: AgentIndex) -> Cell {
        self.crowd[who].occupancy.cell
    }

    fn occupant(&self, cell: Cell) -> Option<AgentIndex> {
        self.crowd.holder(cell, Hold::On)
    }

    fn each_exit(&self, who: AgentIndex, cell: Cell, mut visit: impl FnMut(Cell)) {
        self.with_way(who, |way| way.each_move(cell, |_, to| visit(to)));
    }

    fn is_occupied_dead_end(&self, _: AgentIndex, cell: Cell) -> bool {
        self.occupant(cell).is_some_and(|other| self.crowd[other].is_immovable())
    }

    fn advances(&mut self, who: AgentIndex, [from, to]: [Cell; 2], ahead: usize) -> bool {
        self.with_way(who, |way| {
            let is_at =
                |steps| way.cell_after(steps) == (from, 0) && way.cell_after(steps + 1).0 == to;
            (ahead.saturating_sub(1)..=ahead + 1).any(is_at)
        })
    }

    fn ends_at(&self, who: AgentIndex, cell: Cell, ahead: usize) -> bool {
        let ends = |way: WayAhead| matches!(way.cell_after(ahead + 2), (end, 1..) if end == cell);
        self.crowd[who].since.is_some() && self.with_way(who, ends)
    }

    fn may_swap(&self, who: AgentIndex, other: AgentIndex) -> bool {
        let (member, partner) = (&self.crowd[who], &self.crowd[other]);
        let is_small = member.footprint.reach() + partner.footprint.reach() == 0;
        is_small
            && member.since.is_some()
            && !member.is_immovable()
            && !member.stall.is_calm
            && partner.mobility == Mobility::Yielding
    }

    fn rank(
        &mut self,
        who: AgentIndex,
        pusher: Option<AgentIndex>,
        options: &mut Vec<(u64, Cell)>,
    ) {
        let member = &self.crowd[who];
        let here = member.occupancy.cell;
        self.with_way(who, |way| {
            let wanted = member.wanted.filter(|&step| way.is_legal(step));
            let trouble = wanted
                .and_then(|step| self.trouble(who, step.to).filter(|_| !self.crosses(who, step)));
            let mut exits = 0;
            if let Some(step) = wanted {
                way.each_move(step.to, |_, _| exits += 1);
            }
            let in_corridor = exits <= 2 && wanted.is_some_and(|step| step.kind != StepKind::Link);
            if let Some(step) = wanted
                && trouble == Some(0)
                && !in_corridor
                && Congestion::around(self.crowd, who, step.to, 1).at(step.to) == 0
            {
                return options.push((0, step.to));
            }

            let congestion = Congestion::around(self.crowd, who, here, 2);
            // In a corridor the swap rule must see the cell, even if it cannot be had.
            let trouble = trouble.or((in_corridor && pusher.is_none()).then_some(PUSH));
            let score = |(step, trouble): (Step, u64)| (trouble + congestion.at(step.to), step.to);
            options.extend(wanted.zip(trouble).map(score));
            // A one-way move aside could lose the goal for good.
            let waits = member.stall.is_calm
                || !way.view.moves.is_symmetric()
                || member.since.is_none()
                || member.wanted.is_some_and(|step| self.crowd.has_immovable((who, step.to)));
            if pusher.is_some() || !waits {
                self.rank_moves(who, way, pusher, &congestion, options);
            }
            options.extend(pusher.is_none().then(|| (WAIT + congestion.at(here), here)));
        });
    }

    fn is_undecided(&self, who: AgentIndex) -> bool {
        let member = &self.crowd[who];
        member.booked.is_none() && !member.held
    }

    fn try_book(&mut self, who: AgentIndex, cell: Cell) -> bool {
        if cell == self.place(who) {
            self.crowd[who].held = true;
            return true;
        }
        let step = self.step_to(who, cell);
        let is_free = self.trouble(who, cell).is_some() && !self.crosses(who, step);
        if is_free {
            self.crowd.book(who, step);
            self.crowd[who].tentative = true;
        }
        is_free
    }

    fn blocker(&self, who: AgentIndex) -> Option<AgentIndex> {
        let place = (who, self.crowd[who].booked?.to);
        self.crowd
            .find(place, Hold::On, |other| self.crowd[other].booked.is_none().then_some(other))
    }

    fn conclude(&mut self, who: AgentIndex, kept: bool) {
        let member = &mut self.crowd[who];
        member.tentative = false;
        if !kept {
            self.crowd.unbook(who);
        } else if member.booked.is_some() && (member.since.is_none() || member.wanted.is_none()) {
            self.events.push((member.id, CrowdEvent::Woken));
        }
    }

    fn hold(&mut self, who: AgentIndex) {
        self.crowd[who].held = true;
    }
}
