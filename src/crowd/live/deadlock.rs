//! Breaks a deadlock that PIBT cannot, by a joint plan for the few agents around it.
//!
//! Its turns take each to where its way leaves the neighbourhood, or ends. LaCAM finds them for small
//! agents that move alike, and a search of [`pebbles`] for any others. The agents then take each
//! turn as soon as all have begun the one before.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Crowd, Micros, Mobility,
    cell_search::CellSearch,
    following::suits_ring,
    holders::Hold,
    member::{Member, Role},
};
use crate::{
    crowd::{
        pebbles::{self, MOST_PEBBLES, Pebble},
        pibt::AgentIndex,
        plan,
    },
    geometry::{Cell, Footprint, Step},
    index::IndexedMap,
};

/// The cells of the neighbourhood at the first attempt. Each later one has twice as many.
const CELLS: usize = 128;
const MOST_CELLS: usize = 2048;
/// With more agents than this around, it is a jam, which clears better by itself.
const MOST_AGENTS: usize = 24;
/// Most hold-ups in busy traffic clear sooner than a plan would clear them. So while any in so many
/// cells around has advanced within so many steps, there is none until it has waited for so many.
const TRAFFIC: (usize, u64, u64) = (16, 3, 15);
/// An attempt may take a tick's budget, within these limits.
const WORK: [u64; 2] = [20_000, 1_000_000];
/// A plan is dropped if a turn takes so many steps, as when others are in its way.
const PATIENCE: u64 = 6;

#[derive(Clone)]
pub(super) struct JointPlan {
    /// Each with the end of its way.
    members: Vec<(AgentIndex, Cell)>,
    /// Everyone's cell after each turn that is left. The next is the last.
    turns: Vec<Vec<Cell>>,
    /// When any of them last moved.
    moved: Micros,
}

impl JointPlan {
    pub fn members(&self) -> impl Iterator<Item = AgentIndex> {
        self.members.iter().map(|member| member.0)
    }
}

type Turns = Vec<Vec<Cell>>;

impl Crowd {
    /// Tells whether it has found a plan for an agent and those around it.
    pub(super) fn plan_jointly(
        &mut self,
        who: AgentIndex,
        map: &IndexedMap,
        budget: u64,
        work: &mut u64,
    ) -> bool {
        if self.is_in_traffic(who, map) {
            self.charge(work, 8 * TRAFFIC.0 as u64);
            return false;
        }
        let leader = &self[who];
        let doublings = leader.stall.attempts.saturating_sub(3).min(8);
        let joins =
            |other: AgentIndex| self[other].yields_to(leader) && self[other].role != Role::Planned;
        let size = |it: AgentIndex| (self[it].footprint.reach() as usize + 1).pow(2);
        let (most, mut members) = (((CELLS * size(who)) << doublings).min(MOST_CELLS), vec![who]);
        let cells = self.neighbourhood(who, map, most, |other| {
            if joins(other) && !members.contains(&other) {
                members.push(other);
            }
            (members.len() <= MOST_AGENTS).then(|| joins(other))
        });
        let (allowed, effort) = (budget.clamp(WORK[0], WORK[1]), (8 * cells.len()) as u64);
        let mut left = allowed;
        let is_alike = |&it: &AgentIndex| self[it].rules == leader.rules && !self[it].is_wide();
        let mut turns = None;
        if members.iter().all(is_alike) {
            if (2..=MOST_AGENTS).contains(&members.len()) {
                turns = self.plan_turns(&mut members, map, &cells, &mut left);
            }
        } else if members.len() <= MOST_AGENTS {
            // Those in its way are enough, as a rule, and each more multiplies the work.
            let ahead: Vec<_> =
                leader.way.moves(self.lattice.shape).take(64).map(|it| it.1).collect();
            members[1..].sort_by_cached_key(|&it| {
                let place = (self[it].footprint, self[it].way.start);
                ahead.iter().position(|&at| leader.footprint.meets(at, place)).unwrap_or(usize::MAX)
            });
            let most = most * members.iter().map(|&it| size(it)).max().unwrap_or(1) / size(who);
            let all = std::mem::take(&mut members);
            let last = all.len().min(MOST_PEBBLES);
            turns = (2..=last).find_map(|count| {
                let share = if count == last { left } else { left / 3 };
                let mut unused = share;
                members = all[..count].to_vec();
                let turns = self.plan_pebbles(&mut members, map, most.min(MOST_CELLS), &mut unused);
                left -= share - unused;
                turns.filter(|turns| turns.len() > 1)
            });
        }
        self.charge(work, allowed - left + effort);
        let Some(mut turns) = turns.filter(|turns| turns.len() > 1) else { return false };

        turns.reverse();
        for &who in &members {
            self.cancel(who);
        }
        let members = members.iter().map(|&it| (it, self[it].way.end)).collect();
        let mut plan = JointPlan { members, turns, moved: self.now };
        let goes_on = self.follow_plan(&mut plan);
        self.plans.extend(goes_on.then_some(plan));
        goes_on
    }

    fn is_in_traffic(&self, who: AgentIndex, map: &IndexedMap) -> bool {
        let has_advanced = |it: &Member, steps| self.now - it.stall.advanced < it.steps(steps);
        let mut flows = false;
        self.neighbourhood(who, map, TRAFFIC.0, |other| {
            let it = &self[other];
            let travels = it.wanted.is_some() && !it.is_idle && !it.is_immovable();
            flows |= travels && has_advanced(it, TRAFFIC.1);
            (!flows).then_some(true)
        });
        flows && has_advanced(&self[who], TRAFFIC.2)
    }

    /// The nearest cells to an agent. `meet` tells whether those of another are among them, or else to stop.
    fn neighbourhood(
        &self,
        who: AgentIndex,
        map: &IndexedMap,
        most: usize,
        meet: impl FnMut(AgentIndex) -> Option<bool>,
    ) -> Vec<Cell> {
        let (mover, mut search) = (self[who].rules.on(map), CellSearch::new(self[who].way.start));
        let (meet, has_stopped) = (RefCell::new(meet), std::cell::Cell::new(false));
        let measure = |cell| {
            let outsider = self.find((who, cell), Hold::On, |other| {
                let verdict = meet.borrow_mut()(other);
                has_stopped.update(|it| it || verdict.is_none());
                (verdict != Some(true)).then_some(())
            });
            (outsider.is_none() && !self.is_left_frozen((who, cell))).then_some(0)
        };
        let mut cells = Vec::new();
        while cells.len() < most
            && !has_stopped.get()
            && let Some(cell) = search.next(&mover, measure)
        {
            cells.push(cell);
        }
        // It has met whoever is on the cells that it had yet to get to.
        cells.extend(std::iter::from_fn(|| search.next(&mover, |_| None)));
        cells
    }

    /// The cell nearest to where an agent's way leaves some cells, that is clear of the goals so far.
    fn local_goal(
        &self,
        who: AgentIndex,
        map: &IndexedMap,
        is_inside: impl Fn(Cell) -> bool,
        goals: &mut Vec<(Footprint, Cell)>,
    ) -> Option<Cell> {
        let (member, mover) = (&self[who], self[who].rules.on(map));
        let ahead =
            member.way.moves(self.lattice.shape).take_while(|it| !it.0.link && is_inside(it.1));
        let last = ahead.last().map_or(member.way.start, |it| it.1);
        let mut search = CellSearch::new(last);
        let mut near = std::iter::from_fn(|| search.next(&mover, |it| is_inside(it).then_some(0)));
        let goal =
            near.find(|&cell| !goals.iter().any(|&other| member.footprint.meets(cell, other)))?;
        goals.push((member.footprint, goal));
        Some(goal)
    }

    /// The idle keep their homes, and the others get as far as they can.
    fn sort_by_claim(&self, members: &mut [AgentIndex]) {
        members.sort_by_key(|&it| (!self[it].is_idle, self[it].priority, it));
    }

    fn plan_turns(
        &self,
        members: &mut [AgentIndex],
        map: &IndexedMap,
        cells: &[Cell],
        work: &mut u64,
    ) -> Option<Turns> {
        self.sort_by_claim(members);
        let (inside, mut taken) = (cells.iter().collect::<FxHashSet<_>>(), Vec::new());
        let goal = |&who: &_| self.local_goal(who, map, |it| inside.contains(&it), &mut taken);
        let goals = members.iter().map(goal).collect::<Option<Vec<_>>>()?;
        let starts: Vec<_> = members.iter().map(|&it| self[it].way.start).collect();
        let (first, lattice) = (&self[members[0]], self.lattice);
        let may_ring = |[a, b, c]: [Cell; 3]| {
            let steps = [Step::between(lattice, a, b), Step::between(lattice, b, c)];
            !first.has_crossings && suits_ring(lattice, steps)
        };
        plan::within(&first.rules.on(map).view, cells, [&starts, &goals], &may_ring, work).ok()
    }

    fn plan_pebbles(
        &self,
        members: &mut [AgentIndex],
        map: &IndexedMap,
        most: usize,
        work: &mut u64,
    ) -> Option<Turns> {
        self.sort_by_claim(members);
        let mut taken = Vec::new();
        let pebble = |&who: &AgentIndex| {
            let cells = self.neighbourhood(who, map, most, |other| Some(members.contains(&other)));
            let numbers: FxHashMap<_, _> = cells.iter().copied().zip(0..).collect();
            let mover = self[who].rules.on(map);
            let exits = |&cell: &Cell| {
                let mut exits = Vec::new();
                mover.each_move(cell, |_, _, to| exits.extend(numbers.get(&to)));
                exits
            };
            *work = work.saturating_sub(16 * cells.len() as u64);
            let goal =
                numbers[&self.local_goal(who, map, |it| numbers.contains_key(&it), &mut taken)?];
            Some(Pebble {
                footprint: self[who].footprint,
                exits: cells.iter().map(exits).collect(),
                cells,
                goal,
            })
        };
        pebbles::solve(&members.iter().map(pebble).collect::<Option<Vec<_>>>()?, work)
    }

    pub(super) fn drop_plan_of(&mut self, who: AgentIndex) {
        self.plans.retain(|plan| plan.members().all(|it| it != who));
    }

    /// Gives each agent of each plan its next step.
    pub(super) fn follow_plans(&mut self) {
        let mut plans = std::mem::take(&mut self.plans);
        plans.retain_mut(|plan| self.follow_plan(plan));
        self.plans = plans;
    }

    /// Tells whether the plan goes on. It ends once the game gives any of its agents another goal.
    fn follow_plan(&mut self, plan: &mut JointPlan) -> bool {
        let holds = plan.members.iter().all(|&(who, end)| {
            let it = &self[who];
            (it.way.end == end || it.way.steps == 0)
                && !it.is_immovable()
                && (it.mobility != Mobility::Pinned || it.way.steps > 0)
        });
        let is_done = |crowd: &Self, turn: &Vec<Cell>| {
            plan.members.iter().zip(turn).all(|(it, &cell)| crowd[it.0].occupancy.cell == cell)
        };
        while holds && plan.turns.pop_if(|turn| is_done(self, turn)).is_some() {
            plan.moved = self.now;
        }
        let Some(turn) = plan.turns.last().filter(|_| holds) else { return false };
        if plan.members().any(|who| self[who].occupancy.step.is_some()) {
            plan.moved = self.now;
        }
        if plan.members().all(|who| self.now - plan.moved > self[who].steps(PATIENCE)) {
            return false;
        }
        let lattice = self.lattice;
        for (who, &to) in plan.members().zip(turn) {
            let member = &mut self[who];
            let step = Step::between(lattice, member.occupancy.cell, to);
            member.wanted = (step.from != to).then_some(step);
            (member.role, member.priority, member.rests_until) = (Role::Planned, 0, 0);
            member.stall.flowed = member.stall.flowed.max(plan.moved);
        }
        true
    }
}
