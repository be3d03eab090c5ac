//! Books a next cell for each solid agent that is ready for one.

use bevy_ecs::prelude::*;
use bevy_platform::collections::HashMap;
use bevy_time::Time;

use super::{
    Stuck, ledger::Crowd, member::Member, obstacles::Obstacles, steered::Steered, throng::Bearing,
    traffic::Traffic,
};
use crate::{
    Cell, Cost,
    crowd::step::{Chooser, Floor, Who},
    plugin::{CourserSettings, Moving, NavGrid, movement::allowance, planner::Planner},
};

/// One that could not move tries again after a quarter of its wait so far, or at most this long.
const LONGEST_REST: u64 = 4 * Cost::STEP.0;

/// Lists that are kept from tick to tick.
#[derive(Default)]
pub(in crate::plugin) struct Scratch {
    /// Each ready agent after its priority.
    ready: Vec<(u64, Who)>,
    /// The idle agents that have been set in motion.
    woken: Vec<Entity>,
    /// How many have gathered around each goal.
    groups: HashMap<Cell, u64>,
    chooser: Chooser<Cell>,
}

pub(in crate::plugin) fn steer(
    time: Res<Time>,
    settings: Res<CourserSettings>,
    mut grids: Query<(&NavGrid, &mut Crowd, &mut Planner)>,
    mut agents: Query<Steered>,
    mut scratch: Local<Scratch>,
    mut commands: Commands,
) {
    let Scratch { ready, woken, groups, chooser } = &mut *scratch;
    for (nav, crowd, mut planner) in &mut grids {
        let crowd = crowd.into_inner();
        ready.clear();
        for mut agent in &mut agents {
            let Some(who) = crowd.seat_of(agent.entity, &agent.journey) else { continue };
            let elapsed = allowance(agent.agent, &time);
            agent.describe(crowd, who, nav, &mut planner);
            if agent.keep_time(crowd, who, elapsed) {
                commands.trigger(Stuck { entity: agent.entity, cell: agent.journey.cell });
            }
            crowd.bearings[who as usize] = Bearing::of(&crowd[who]);
            ready.extend(agent.is_ready(crowd, who, elapsed).then(|| (crowd[who].priority(), who)));
        }
        ready.sort_unstable();

        let mut obstacles = Obstacles::new(settings.budget);
        groups.clear();
        for goal in
            crowd.members().filter(|_| !ready.is_empty()).filter_map(|(_, it)| it.gathers_at())
        {
            *groups.entry(goal).or_default() += 1;
        }
        for &(_, who) in &*ready {
            let group = crowd[who].goal.and_then(|goal| groups.get_mut(&goal));
            let is_near = group.as_ref().is_some_and(|size| crowd.is_near_group(who, **size));
            if (is_near || crowd.meets_settled(who) || crowd[who].is_shut_out())
                && let Ok(mut agent) = agents.get_mut(crowd[who].entity)
            {
                obstacles.get_round(&mut agent, crowd, who, nav, &mut planner, is_near);
                if let Some(size) = group.filter(|_| is_near && crowd[who].claim.is_some()) {
                    *size += 1;
                }
            }
        }

        let mut traffic = Traffic { crowd, grid: nav, agents: &agents, leader: 0, woken };
        for &(_, who) in &*ready {
            traffic.leader = who;
            if traffic.is_undecided(who) {
                chooser.choose(&mut traffic, who);
                let Member { stance, ref progress, .. } = traffic.crowd[who];
                let is_stranded = progress.is_stuck && !traffic.crowd.is_jammed_at(stance.cell);
                let Member { held, progress, .. } = &mut traffic.crowd[who];
                progress.is_stranded = is_stranded;
                if *held {
                    progress.rests_until =
                        progress.stalled + (progress.stalled / 4).min(LONGEST_REST);
                }
                // One that is stranded must not keep the rest waiting too.
                *held &= !is_stranded;
            }
        }
    }
    if !woken.is_empty() {
        commands
            .try_insert_batch_if_new(woken.drain(..).map(|it| (it, Moving)).collect::<Vec<_>>());
    }
}
