//! Books a next cell for each solid agent that is ready for one.

use rustc_hash::FxHashMap;

use super::{
    Agents, Crowd, CrowdEvent, Surroundings, blockers::Blockers, congestion::Presence,
    member::Member, scoring::LiveTimestep,
};
use crate::{
    crowd::pibt::{AgentIndex, Pibt, Timestep},
    geometry::{Cell, Cost},
};

/// One that could not move tries again after a quarter of its wait so far, or at most this long.
const LONGEST_REST: u64 = 4 * Cost::STEP.0;

/// Lists that are kept from tick to tick.
#[derive(Default)]
pub(super) struct Scratch {
    /// Each ready agent after its priority.
    ready: Vec<(u64, AgentIndex)>,
    /// How many have gathered around each goal.
    groups: FxHashMap<Cell, u64>,
    pibt: Pibt<Cell>,
}

impl Crowd {
    /// The `budget` is the tick's, of which a share goes to finding places around goals.
    pub fn book_steps(&mut self, mut around: Surroundings<impl Agents>, budget: u64) {
        let mut scratch = std::mem::take(&mut self.scratch);
        self.list_ready(&mut around, &mut scratch.ready);
        if !scratch.ready.is_empty() {
            self.get_round_blockers(&mut around, &mut scratch, budget);
            self.choose_steps(around, &mut scratch);
        }
        self.scratch = scratch;
    }

    fn list_ready(
        &mut self,
        around: &mut Surroundings<impl Agents>,
        ready: &mut Vec<(u64, AgentIndex)>,
    ) {
        ready.clear();
        around.agents.each(|mut agent| {
            let Some(who) = self.index_of(agent.id, agent.state) else { return };
            agent.describe(self, who, around.queue);
            if agent.keep_time(self, who) {
                around.events.push((agent.id, CrowdEvent::Stuck(agent.state.cell())));
            }
            self.presences[who as usize] = Presence::of(&self[who]);
            ready.extend(agent.is_ready(self, who).then(|| (self[who].priority(), who)));
        });
        ready.sort_unstable();
    }

    fn get_round_blockers(
        &mut self,
        around: &mut Surroundings<impl Agents>,
        Scratch { ready, groups, .. }: &mut Scratch,
        budget: u64,
    ) {
        let mut blockers = Blockers::new(budget);
        groups.clear();
        for goal in self.members.iter().filter_map(|(_, member)| member.gathers_at()) {
            *groups.entry(goal).or_default() += 1;
        }
        for &(_, who) in &*ready {
            let group = self[who].goal.and_then(|goal| groups.get_mut(&goal));
            let is_near = group.as_ref().is_some_and(|size| self.is_near_group(who, **size));
            if is_near || self.meets_settled(who) || self[who].is_shut_out() {
                around.agents.edit(self[who].id, |agent| {
                    blockers.get_round(agent, self, who, around.map, around.queue, is_near);
                });
                if let Some(size) = group.filter(|_| is_near && self[who].claim.is_some()) {
                    *size += 1;
                }
            }
        }
    }

    fn choose_steps(
        &mut self,
        around: Surroundings<impl Agents>,
        Scratch { ready, pibt, .. }: &mut Scratch,
    ) {
        let Surroundings { map, agents, events, .. } = around;
        let mut timestep = LiveTimestep { crowd: self, map, agents, leader: 0, events };
        for &(_, who) in &*ready {
            timestep.leader = who;
            if timestep.is_undecided(who) {
                pibt.choose(&mut timestep, who);
                let Member { occupancy, ref stall, .. } = timestep.crowd[who];
                let is_stranded = stall.is_stuck && !timestep.crowd.is_jammed_at(occupancy.cell);
                let Member { held, stall, .. } = &mut timestep.crowd[who];
                stall.is_stranded = is_stranded;
                if *held {
                    stall.rests_until = stall.stalled + (stall.stalled / 4).min(LONGEST_REST);
                }
                // One that is stranded must not keep the rest waiting too.
                *held &= !is_stranded;
            }
        }
    }
}
