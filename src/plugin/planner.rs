//! Shares each tick's budget among the agents that need a route.
//!
//! Searches are dealt to a fixed number of lanes, which run on however many threads there are. What
//! a lane does depends only on what it is dealt, so routes arrive on the same ticks everywhere.

use std::collections::VecDeque;

use bevy_ecs::prelude::*;
use bevy_tasks::{ComputeTaskPool, TaskPool};

use super::{CourserSettings, FlowField, Journey, Moving, NavGrid, Status, cursor::Cursor};
use crate::{Cell, Grid, NoRoute, Profile, Route, Search};

const LANES: usize = 8;
/// The most agents that a lane is dealt at once.
const HAND: usize = 512;
/// What starting a search and delivering its result is charged, in cells expanded.
const OVERHEAD: u64 = 8;
/// Every so many ticks, tables are freed for the profiles that no agent has any more.
const PROFILE_SWEEP: u32 = 256;

/// An agent has a new route to the same goal, because the grid, its rules or the goal's place
/// changed, or because a crowd kept it from the old one.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rerouted {
    /// The agent.
    pub entity: Entity,
}

/// An agent has no route to its goal. It keeps the goal, and sets off if an edit opens a way.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RouteFailed {
    /// The agent.
    pub entity: Entity,
    /// Why.
    pub reason: NoRoute,
}

/// The searches of one grid.
#[derive(Component, Default)]
pub(super) struct Planner {
    /// Agents with no usable route.
    needy: VecDeque<Entity>,
    /// Agents that an edit may have helped.
    hopeful: VecDeque<Entity>,
    lanes: [Lane; LANES],
    /// The profiles that the grid keeps at the planner's wish.
    profiles: Vec<Profile>,
    dealt: u32,
    ticks: u32,
    /// The searches finished and the work done, since diagnostics last asked.
    pub tally: [u64; 2],
}

#[derive(Default)]
struct Lane {
    paused: Option<(Entity, Search)>,
    hand: VecDeque<Entity>,
    results: Vec<(Entity, Result<Route, NoRoute>)>,
    work: u64,
    /// Work on top of the budget, for a search that an edit has sent back to its beginning.
    grant: u64,
}

impl Planner {
    /// Queues an agent whose route, if it has one, will not do.
    pub fn ask(&mut self, agent: Entity, journey: &mut Journey) {
        let was_sound = std::mem::take(&mut journey.sound);
        let waiting = journey.status == Status::Queued && !was_sound;
        if journey.wish.is_some() && journey.status != Status::Searching && !waiting {
            journey.status = Status::Queued;
            self.needy.push_back(agent);
        }
    }

    /// Queues an agent that might do better.
    pub fn suggest(&mut self, agent: Entity, journey: &mut Journey) {
        if matches!(journey.status, Status::Following | Status::Failed(_)) {
            journey.status = Status::Queued;
            self.hopeful.push_back(agent);
        }
    }

    /// Has the grid keep tables for an agent's profile, for as long as any agent has that.
    pub fn keep_profile(&mut self, nav: &mut Mut<NavGrid>, journey: &Journey) {
        if let Some(profile) = journey.rules.profile.as_ref().filter(|it| !nav.keeps_profile(it)) {
            nav.bypass_change_detection().keep_profile(profile);
            self.profiles.push(profile.clone());
        }
    }

    pub fn waiting(&self) -> usize {
        self.needy.len() + self.hopeful.len()
    }

    /// Has its old grid's planner pass over an agent.
    pub fn withdraw(journey: &mut Journey) {
        journey.status = Status::Idle;
    }

    /// Drops the paused searches that nobody awaits, and restarts those that are out of date.
    fn review(&mut self, grid: Entity, nav: &Grid, journeys: &Query<&mut Journey>) {
        for lane in &mut self.lanes {
            let Some((agent, mut search)) = lane.paused.take() else { continue };
            let journey = journeys.get(agent).ok();
            let waiting =
                journey.filter(|it| it.status == Status::Searching && it.grid == Some(grid));
            let Some(request) = waiting.and_then(Journey::request) else { continue };
            if request != *search.request() || search.revision() != Some(nav.revision()) {
                // Doubling means that constant edits, or a moving goal, cannot starve a search.
                lane.grant = 2 * search.spent();
                search = Search::new(request);
            }
            lane.paused = Some((agent, search));
        }
    }

    /// The needy come first, but one turn in four is for the hopeful.
    fn next(&mut self) -> Option<Entity> {
        self.dealt = self.dealt.wrapping_add(1);
        let hopeful_first =
            self.dealt.is_multiple_of(4).then(|| self.hopeful.pop_front()).flatten();
        hopeful_first.or_else(|| self.needy.pop_front()).or_else(|| self.hopeful.pop_front())
    }

    /// Deals queued agents in turn to the lanes that have no search paused.
    fn deal(&mut self, grid: Entity, nav: &mut Mut<NavGrid>, journeys: &mut Query<&mut Journey>) {
        let free = self.lanes.iter().filter(|lane| lane.paused.is_none()).count();
        let mut turn = 0;
        for _ in 0..free * HAND {
            let Some(agent) = self.next() else { break };
            let Ok(mut journey) = journeys.get_mut(agent) else { continue };
            if journey.status != Status::Queued || journey.grid != Some(grid) {
                continue;
            }
            journey.status = Status::Searching;
            self.keep_profile(nav, &journey);
            while self.lanes[turn % LANES].paused.is_some() {
                turn += 1;
            }
            self.lanes[turn % LANES].hand.push_back(agent);
            turn += 1;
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
        while self.lanes.iter().any(|lane| !lane.hand.is_empty()) {
            for agent in self.lanes.iter_mut().rev().filter_map(|lane| lane.hand.pop_back()) {
                let Ok(mut journey) = journeys.get_mut(agent) else { continue };
                journey.status = Status::Queued;
                if journey.sound { &mut self.hopeful } else { &mut self.needy }.push_front(agent);
            }
        }
    }

    /// Gives indexes their share of the budget, and returns the rest. The share is greater while
    /// agents are kept waiting, since an index is then the quickest way to serve them.
    fn keep_up(&self, nav: &mut Mut<NavGrid>, budget: u64) -> u64 {
        let share = budget / if self.waiting() > HAND { 2 } else { 4 };
        let mut left = share;
        nav.bypass_change_detection().upkeep(&mut left);
        budget - (share - left)
    }

    fn free_unused_profiles(&mut self, nav: &mut Mut<NavGrid>, journeys: &Query<&mut Journey>) {
        self.ticks = self.ticks.wrapping_add(1);
        if self.ticks.is_multiple_of(PROFILE_SWEEP) {
            let unused = |profile: &mut Profile| {
                journeys.iter().all(|journey| journey.rules.profile.as_ref() != Some(profile))
            };
            for profile in self.profiles.extract_if(.., unused) {
                nav.bypass_change_detection().retain_profiles(|kept| *kept != profile);
            }
        }
    }
}

impl Lane {
    fn is_busy(&self) -> bool {
        self.paused.is_some() || !self.hand.is_empty()
    }

    /// Returns how much of its share it used.
    fn run(
        &mut self,
        grid: &Grid,
        journeys: &Query<&mut Journey>,
        flows: &Query<&FlowField>,
        share: u64,
    ) -> u64 {
        let grant = std::mem::take(&mut self.grant);
        self.work = share.saturating_add(grant);
        while self.work > 0 {
            let (agent, mut search) = if let Some(paused) = self.paused.take() {
                paused
            } else {
                let Some(agent) = self.hand.pop_front() else { break };
                let Ok(journey) = journeys.get(agent) else { continue };
                if let Some(result) = journey.read_field(grid, flows) {
                    let steps = result.as_ref().map_or(0, Route::step_count) as u64;
                    self.work = self.work.saturating_sub(OVERHEAD + steps / 2);
                    self.results.push((agent, result));
                    continue;
                }
                let Some(request) = journey.request() else { continue };
                (agent, Search::new(request))
            };
            match search.advance(grid, &mut self.work) {
                Some(result) => self.results.push((agent, result)),
                None => self.paused = Some((agent, search)),
            }
            self.work = self.work.saturating_sub(OVERHEAD);
        }
        share.saturating_add(grant).saturating_sub(self.work).min(share)
    }
}

fn short_at(route: &Route) -> Option<Cell> {
    (!route.reaches).then(|| route.goal())
}

pub(super) fn plan_routes(
    settings: Res<CourserSettings>,
    mut grids: Query<(Entity, &mut NavGrid, &mut Planner)>,
    mut journeys: Query<&mut Journey>,
    flows: Query<&FlowField>,
    mut commands: Commands,
) {
    let (mut routes, mut rerouted, mut failed) = (Vec::new(), Vec::new(), Vec::new());
    for (grid, mut nav, mut planner) in &mut grids {
        planner.free_unused_profiles(&mut nav, &journeys);
        let mut budget = planner.keep_up(&mut nav, settings.budget.max(1));
        planner.review(grid, &nav, &journeys);
        let mut retried = Vec::new();
        while budget > 0 {
            planner.deal(grid, &mut nav, &mut journeys);
            let spent = planner.run(&nav, &journeys, &flows, budget);
            if spent == 0 && planner.needy.is_empty() && planner.hopeful.is_empty() {
                break;
            }
            budget = budget.saturating_sub(spent);
            planner.take_back(&mut journeys);
            let finished = planner.lanes.iter().map(|lane| lane.results.len() as u64).sum::<u64>();
            planner.tally = [planner.tally[0] + finished, planner.tally[1].saturating_add(spent)];
            for (entity, result) in planner.lanes.iter_mut().flat_map(|lane| lane.results.drain(..))
            {
                let Ok(mut journey) = journeys.get_mut(entity) else { continue };
                journey.status = Status::Following;
                match result {
                    Ok(route)
                        if journey.sound
                            && route.cost >= journey.remaining
                            && journey.shunned.is_none()
                            && journey.short_at == short_at(&route) => {}
                    Ok(route) => {
                        journey.set_off |= !journey.sound;
                        (journey.sound, journey.remaining) = (true, route.cost);
                        (journey.cursor, journey.short_at) =
                            (Cursor::start(&route), short_at(&route));
                        rerouted.extend(journey.outcome.replace(Ok(())).map(|_| entity));
                        routes.push((entity, (route, Moving)));
                    }
                    // With no way round those that stand in its way, it waits for them.
                    Err(_) if journey.shunned.take().is_some() => retried.push(entity),
                    Err(reason) => failed.push((entity, reason)),
                }
            }
        }
        for entity in retried {
            if let Ok(mut journey) = journeys.get_mut(entity) {
                planner.suggest(entity, &mut journey);
            }
        }
    }
    // Routes go in before any observer runs, since one may change another agent's goal.
    if !routes.is_empty() {
        commands.queue(move |world: &mut World| {
            routes.retain(|(agent, _)| {
                world.get::<Journey>(*agent).is_some_and(|it| it.wish.is_some())
            });
            world.insert_batch(routes);
        });
    }
    for entity in rerouted {
        commands.trigger(Rerouted { entity });
    }
    for (entity, reason) in failed {
        if let Ok(mut journey) = journeys.get_mut(entity) {
            journey.fail(entity, reason, &mut commands);
        }
    }
}
