//! Books a next cell for each solid agent that is ready for one.

use super::{
    Agents, Crowd, Micros, Mobility, Surroundings,
    deadlock::JointPlan,
    holders::Hold,
    member::{Member, Role},
    rerouting::Need,
    timestep::LiveTimestep,
};
use crate::{
    agent::AgentId,
    crowd::pibt::{AgentIndex, Pibt, Timestep},
    geometry::Cell,
    index::IndexedMap,
};

/// An agent is deadlocked once neither it nor any that it waits for has advanced for so many steps.
const DEADLOCK: u64 = 5;

/// Finding ways and places gets a little of the budget. An agent that has been held up for so many
/// steps earns so much more in each step's time, so a crowd that flows costs little.
const HOLD_UP: (u64, u64) = (4, 150);

/// However small the budget, work that could not be sliced is paid off in about so many ticks.
const LONGEST_DEBT: i64 = 32;

/// Lists that are kept from tick to tick.
#[derive(Default)]
pub(super) struct Scratch {
    present: Vec<(AgentIndex, AgentId)>,
    /// Those that will need a next cell within the tick.
    due: Vec<AgentIndex>,
    /// Each of those that has a step to take, after its priority.
    order: Vec<(u64, AgentIndex)>,
    /// Those that have booked a step, or may be following another.
    moving: Vec<AgentIndex>,
    /// Those that are frozen between two cells.
    frozen: Vec<AgentIndex>,
    unmoved: Vec<AgentIndex>,
    pibt: Pibt<Cell>,
}

impl Crowd {
    /// Lets some time pass. Returns the work that it did, of which the tick's `budget` decides the most.
    pub fn book_steps(
        &mut self,
        mut around: Surroundings<impl Agents>,
        elapsed: Micros,
        budget: u64,
    ) -> u64 {
        // An observer may have replaced the grid since the members were checked.
        let is_same_grid =
            (self.bounds, self.lattice) == (around.map.bounds(), around.map.lattice());
        if self.members.is_empty() || !is_same_grid {
            return 0;
        }
        self.now += elapsed;
        let budget = budget.max(1);
        let mut scratch = std::mem::take(&mut self.scratch);
        let earned = self.read_agents(&mut around, &mut scratch, elapsed);

        // What is not used is saved up for the next big order.
        let share = budget.div_ceil(32) + earned;
        let most = budget.div_ceil(2).min(1 << 40);
        self.credit = (self.credit + share.min(most) as i64).min(most as i64);
        let allowed = self.credit.max(0) as u64;
        let mut work = allowed;
        self.follow_plans();
        self.make_way(&scratch.due, around.map, &mut work);
        self.gather(&scratch.due, &mut around, &mut work);
        self.notice_hold_ups(&scratch.due, around.map, budget, &mut work);
        self.reroute(&mut around, &mut work);
        let spent = allowed - work + std::mem::take(&mut self.overdrawn);
        self.credit =
            (self.credit - spent as i64).max(-LONGEST_DEBT * budget.min(most).div_ceil(16) as i64);

        let map = around.map;
        self.choose_steps(around, &mut scratch);
        self.pace(map, &mut scratch.moving);
        self.scratch = scratch;
        spent
    }

    /// Takes the work of a job that could not be sliced from this tick, and the rest from those to come.
    pub(super) fn charge(&mut self, work: &mut u64, spent: u64) {
        self.overdrawn += spent.saturating_sub(*work);
        *work = work.saturating_sub(spent);
    }

    /// Returns the work that [hold-ups](HOLD_UP) have earned.
    fn read_agents(
        &mut self,
        Surroundings { map, agents, queue, events }: &mut Surroundings<impl Agents>,
        Scratch { present, due, moving, frozen, .. }: &mut Scratch,
        elapsed: Micros,
    ) -> u64 {
        let mut earned = 0;
        due.clear();
        self.has_standing = false;
        present.clear();
        present.extend(self.members.iter().map(|(who, member)| (who as AgentIndex, member.id)));
        for &(who, id) in &*present {
            let read = agents.edit(id, |mut agent| {
                self.index_of(id, agent.state)?;
                agent.describe((self, who), map, queue);
                if agent.runs_out_of_patience(self, who) {
                    agent.give_up((self, who), map, events);
                }
                Some(())
            });
            if read.flatten().is_none() {
                continue;
            }
            self.list_for_review(who);
            let member = &self[who];
            let is_frozen = member.mobility == Mobility::Frozen;
            frozen.extend((is_frozen && member.occupancy.step.is_some()).then_some(who));
            let follows = member.follows && member.occupancy.step.is_some();
            moving.extend((follows || member.booked.is_some()).then_some(who));
            let is_ready =
                member.booked.is_none() && member.wanted.is_some() && !member.is_immovable();
            due.extend(
                (member.is_due && is_ready && self.now >= member.rests_until).then_some(who),
            );
            if self.now - member.stall.advanced > member.steps(HOLD_UP.0) && !member.is_idle {
                earned += (HOLD_UP.1 * elapsed).div_ceil(member.step_time);
            }
            self.has_standing |= is_frozen || member.is_idle || member.stall.is_stuck;
        }
        self.freeze_followers(frozen);
        if self.tick.is_multiple_of(256) {
            let now = self.now;
            self.requests.retain(|_, request| request.until > now);
        }
        earned
    }

    /// Those that are held up look for a way out: at once if they meet one that will not make way,
    /// and then ever more rarely.
    fn notice_hold_ups(
        &mut self,
        due: &[AgentIndex],
        map: &IndexedMap,
        budget: u64,
        work: &mut u64,
    ) {
        for &who in due {
            let member = &self[who];
            let Some(step) = member.wanted.filter(|_| *work > 0 && member.role != Role::Planned)
            else {
                continue;
            };
            let (stall, place) = (member.stall, (who, step.to));
            let wait = member.steps((1 << stall.attempts.min(24)) - 1);
            if self.now - stall.advanced < wait {
                continue;
            }
            let is_wider =
                |it: &Member| it.is_idle && it.footprint.reach() > member.footprint.reach();
            let meets_wider =
                self.has_large && stall.attempts == 0 && self.any(place, Hold::On, is_wider);
            let is_blocked = self.has_standing && (meets_wider || self.fixed_on(place).is_some());
            let is_deadlocked = self.has_stopped_flowing(who, self[who].steps(DEADLOCK));
            if !(is_blocked || is_deadlocked) {
                continue;
            }
            let waited = (self.now - stall.advanced) / self[who].step_time;
            self[who].stall.attempts = (waited + 1).ilog2() as u8 + 1;
            if is_deadlocked && self.plan_jointly(who, map, budget, work) {
                continue;
            }
            self.list_for_search(
                who,
                if is_blocked { Need::Blocked } else { Need::Gain(8 * waited) },
            );
        }
    }

    fn choose_steps(
        &mut self,
        Surroundings { map, events, .. }: Surroundings<impl Agents>,
        Scratch { due, order, moving, unmoved, pibt, .. }: &mut Scratch,
    ) {
        order.clear();
        let directed = self.plans.iter().flat_map(JointPlan::members);
        let directed = directed.chain(self.evasions.iter().map(|it| it.who));
        for who in due.iter().copied().chain(directed) {
            let member = &self[who];
            order.extend(
                (member.is_due && member.wanted.is_some()).then_some((member.priority, who)),
            );
        }
        order.sort_unstable();
        let mut timestep = LiveTimestep { crowd: self, map, leader: 0, moving, unmoved, events };
        for &(_, who) in &*order {
            timestep.leader = who;
            if timestep.is_undecided(who) {
                timestep.unmoved.clear();
                pibt.choose(&mut timestep, who);
                timestep.crowd.let_out(who, timestep.unmoved);
                let (now, member) = (timestep.crowd.now, &mut timestep.crowd[who]);
                if member.held {
                    member.rests_until =
                        now + member.step_time / if member.stall.is_stuck { 1 } else { 5 };
                    // One that is stuck must not keep the rest waiting too.
                    member.held = !member.stall.is_stuck;
                }
            }
        }
    }
}
