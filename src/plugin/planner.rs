//! Shares each tick's budget among the agents that need a route.
//!
//! Searches are dealt to a fixed number of lanes, which run on however many threads there are. What
//! a lane does depends only on what it is dealt, so routes arrive on the same ticks everywhere.

pub(super) mod diagnostics;
mod lane;

use bevy_ecs::{bundle::NoBundleEffect, entity::MapEntities, prelude::*};
use bevy_tasks::{ComputeTaskPool, TaskPool};

use self::lane::Lane;
use super::{
    CourserSettings, FlowField, Journey, Moving, NavGrid, Solid, StepsLeft, order::InOrder,
};
use crate::{
    agent::{AgentState, Answer, RequestQueue, Status},
    field::Refill,
    grid::Grid,
    map::Profile,
    route::{NoRoute, Route},
};

const LANES: usize = 8;
/// The most agents that a lane is dealt at once.
const BATCH: usize = 512;
/// Every so many ticks, the planner looks through all the agents for what it has lost track of.
const TIDY_PERIOD: u32 = 256;

/// An agent has a new route to the same goal, because the grid, its rules or the goal's place
/// changed, or to get round a crowd.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rerouted {
    /// The agent.
    pub entity: Entity,
}

/// An agent has no route to its goal. It keeps the goal, and sets off if an edit opens a way.
///
/// One with no goal is told too, if its grid is replaced by one that leaves it outside.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RouteFailed {
    /// The agent.
    pub entity: Entity,
    /// Why.
    pub reason: NoRoute,
}

/// The searches of one grid.
#[derive(Component, Clone, Default)]
#[component(clone_behavior = Ignore, map_entities)]
pub(super) struct Planner {
    pub queue: RequestQueue,
    lanes: [Lane; LANES],
    /// The profiles that the grid keeps because the planner asked.
    profiles: Vec<Profile>,
    pub ticks: u32,
    /// What is left of the half of the budget that may go before searching: on telling whom edits
    /// concern, and on flow fields.
    pub allowance: u64,
    /// The flow field that is being filled over several ticks.
    pub refill: Option<(Entity, Refill)>,
    /// Work that could not be sliced, and has yet to be taken from the budget.
    pub owed: u64,
    /// The searches finished and the work done, since diagnostics last asked.
    pub tally: [u64; 2],
}

impl MapEntities for Planner {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.queue.rename(|id| mapper.get_mapped(id.into()).into());
        let paused = self.lanes.iter_mut().filter_map(|lane| Some(&mut lane.paused.as_mut()?.0));
        paused
            .chain(self.refill.as_mut().map(|it| &mut it.0))
            .for_each(|it| it.map_entities(mapper));
    }
}

impl Planner {
    pub fn begin_tick(&mut self, budget: u64) {
        self.allowance = budget.div_ceil(2);
    }

    /// Has the grid keep tables for an agent's profile, for as long as any agent has that.
    pub fn keep_profile(&mut self, nav: &mut Mut<NavGrid>, agent: &AgentState) {
        if let Some(profile) =
            agent.intent.options().profile.as_ref().filter(|it| !nav.keeps_profile(it))
        {
            nav.bypass_change_detection().keep_profile(profile);
            self.profiles.push(profile.clone());
            self.owed += nav.map.view(Some(profile)).effort();
        }
    }

    /// Deals queued agents in turn to the lanes that have no search paused.
    fn deal(
        &mut self,
        grid: Entity,
        nav: &mut Mut<NavGrid>,
        journeys: &mut Query<&mut Journey>,
        budget: u64,
    ) {
        let free = self.lanes.iter().filter(|lane| lane.paused.is_none()).count();
        let mut turn = 0;
        for _ in 0..free * BATCH {
            let Some(agent) = self.queue.pop().map(Entity::from) else { break };
            let Ok(mut journey) = journeys.get_mut(agent) else { continue };
            if journey.grid() != Some(grid) || !journey.state.begin_search() {
                continue;
            }
            self.keep_profile(nav, &journey.state);
            while self.lanes[turn % LANES].paused.is_some() {
                turn += 1;
            }
            self.lanes[turn % LANES].dealt.push_back(agent);
            turn += 1;
            if self.owed >= budget {
                break;
            }
        }
    }

    /// Runs every lane that has something to do on an equal share, and returns the work done.
    fn run(
        &mut self,
        grid: &Grid,
        journeys: &Query<&mut Journey>,
        flows: &Query<&FlowField>,
        budget: u64,
    ) -> u64 {
        let busy = self.lanes.iter().filter(|lane| lane.is_busy()).count();
        let share = budget.div_ceil(busy.max(1) as u64);
        let lanes = self.lanes.iter_mut().filter(|lane| lane.is_busy());
        if busy <= 1 {
            return lanes.map(|lane| lane.run(grid, journeys, flows, share)).sum();
        }
        let spent = ComputeTaskPool::get_or_init(TaskPool::default).scope(|scope| {
            lanes.for_each(|lane| {
                scope.spawn(async move { lane.run(grid, journeys, flows, share) });
            });
        });
        spent.into_iter().fold(0, u64::saturating_add)
    }

    /// Puts the agents that no lane got to back at the head of the queue, in their order.
    fn take_back(&mut self, journeys: &mut Query<&mut Journey>) {
        while self.lanes.iter().any(|lane| !lane.dealt.is_empty()) {
            for agent in self.lanes.iter_mut().rev().filter_map(|lane| lane.dealt.pop_back()) {
                let Ok(mut journey) = journeys.get_mut(agent) else { continue };
                self.queue.put_back(agent.into(), &mut journey.state);
            }
        }
    }

    /// Gives indexes their share of the budget, and returns the rest. The share is greater while
    /// agents are kept waiting, since an index is then the quickest way to serve them.
    fn keep_up(&self, nav: &mut Mut<NavGrid>, budget: u64) -> u64 {
        let share = budget / if self.queue.waiting() > 8 * LANES { 2 } else { 4 };
        let mut left = share;
        nav.bypass_change_detection().upkeep(&mut left);
        budget - (share - left)
    }

    fn free_unused_profiles(&mut self, nav: &mut Mut<NavGrid>, journeys: &Query<&mut Journey>) {
        let unused = |profile: &mut Profile| {
            journeys
                .iter()
                .all(|journey| journey.state.intent.options().profile.as_ref() != Some(profile))
        };
        for profile in self.profiles.extract_if(.., unused) {
            nav.bypass_change_detection().retain_profiles(|kept| *kept != profile);
        }
    }

    /// Queues the agents that wait for a search which nobody has, as a restored or inspected one may.
    fn requeue_strays(
        &mut self,
        grid: Entity,
        journeys: &mut Query<&mut Journey>,
        agents: &Query<Entity, With<Journey>>,
    ) {
        if self.queue.waiting() > 0 || self.lanes.iter().any(Lane::is_busy) {
            return;
        }
        for agent in agents {
            let Ok(mut journey) = journeys.get_mut(agent) else { continue };
            if journey.grid() == Some(grid)
                && matches!(journey.status(), Status::Queued | Status::Searching)
            {
                journey.state.withdraw();
                self.queue.ask(agent.into(), &mut journey.state);
            }
        }
    }
}

pub(super) fn plan_routes(
    settings: Res<CourserSettings>,
    mut grids: Query<(Entity, &mut NavGrid, &mut Planner)>,
    mut journeys: Query<&mut Journey>,
    agents: Query<Entity, With<Journey>>,
    flows: Query<&FlowField>,
    (old_routes, bound_to_step): (Query<&Route>, Query<(), Or<(With<Solid>, With<StepsLeft>)>>),
    mut commands: InOrder,
) {
    let mut routes = Vec::new();
    for (grid, mut nav, mut planner) in &mut grids {
        planner.ticks = planner.ticks.wrapping_add(1);
        let tidies = planner.ticks.is_multiple_of(TIDY_PERIOD);
        if tidies {
            planner.free_unused_profiles(&mut nav, &journeys);
        }
        let noticed = settings.budget.div_ceil(2).saturating_sub(planner.allowance);
        let mut budget = planner.keep_up(&mut nav, (settings.budget - noticed).max(1));
        planner.lanes.iter_mut().for_each(|lane| lane.review(grid, &journeys));
        while budget > 0 {
            planner.deal(grid, &mut nav, &mut journeys, budget);
            budget = budget.saturating_sub(std::mem::take(&mut planner.owed)).max(1);
            let spent = planner.run(&nav, &journeys, &flows, budget);
            if spent == 0 && planner.queue.waiting() == 0 {
                break;
            }
            budget = budget.saturating_sub(spent);
            planner.take_back(&mut journeys);
            let finished = planner.lanes.iter().map(|lane| lane.results.len() as u64).sum::<u64>();
            planner.tally = [planner.tally[0] + finished, planner.tally[1].saturating_add(spent)];
            let Planner { lanes, queue, .. } = &mut *planner;
            for (entity, result) in lanes.iter_mut().flat_map(|lane| lane.results.drain(..)) {
                let Ok(mut journey) = journeys.get_mut(entity) else { continue };
                // A step that has been booked, paid for or shown to the player is finished.
                if let Ok(route) = &result
                    && journey.state.progress.stride().is_some()
                    && journey.record.given_route().is_none()
                    && !bound_to_step.contains(entity)
                    && journey.state.turn_back(entity.into(), &nav.map, route, queue)
                {
                    continue;
                }
                match journey.state.receive(result, &nav.map, || old_routes.get(entity).ok()) {
                    Answer::Unchanged => {}
                    Answer::Adopted(route) => {
                        if journey.record.note_route() {
                            commands.trigger(journey.state.order, Rerouted { entity });
                        }
                        routes.push((entity, (route, Moving)));
                    }
                    Answer::Failed(reason) => journey.fail(entity, reason, &mut commands),
                }
            }
        }
        if tidies {
            planner.requeue_strays(grid, &mut journeys, &agents);
        }
    }
    hand_out(routes, &mut commands.first);
}

/// Inserts routes. Call it before any event, since an observer may change another agent's goal.
pub(super) fn hand_out(
    mut routes: Vec<(Entity, impl Bundle<Effect: NoBundleEffect>)>,
    commands: &mut Commands,
) {
    if !routes.is_empty() {
        commands.queue(move |world: &mut World| {
            routes.retain(|(agent, _)| {
                world
                    .get::<Journey>(*agent)
                    .is_some_and(|it| it.state.intent.destination().is_some())
            });
            world.insert_batch(routes);
        });
    }
}
