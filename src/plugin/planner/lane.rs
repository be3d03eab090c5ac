//! One lane of searches, which runs on one thread for its share of the budget.

use std::collections::VecDeque;

use bevy_ecs::prelude::*;

use crate::{
    agent::Status,
    grid::{Grid, Search},
    plugin::{FlowField, Journey},
    route::{NoRoute, Route},
};

/// What starting a search and delivering its result is charged, in cells expanded.
const OVERHEAD: u64 = 8;

#[derive(Clone, Default)]
pub(super) struct Lane {
    pub paused: Option<(Entity, Search)>,
    /// The agents that it has yet to begin on.
    pub dealt: VecDeque<Entity>,
    pub results: Vec<(Entity, Result<Route, NoRoute>)>,
}

impl Lane {
    pub fn is_busy(&self) -> bool {
        self.paused.is_some() || !self.dealt.is_empty()
    }

    /// Drops a paused search that nobody awaits, and restarts one whose agent now asks for something else.
    pub fn review(&mut self, grid: Entity, journeys: &Query<&mut Journey>) {
        let Some((agent, mut search)) = self.paused.take() else { return };
        let waiting = journeys
            .get(agent)
            .ok()
            .filter(|it| it.status() == Status::Searching && it.grid() == Some(grid));
        let Some(request) = waiting.and_then(Journey::request) else { return };
        if request != *search.request() {
            let wasted = search.query.wasted + search.query.spent;
            search = Search::new(request);
            search.query.wasted = wasted;
        }
        self.paused = Some((agent, search));
    }

    /// Returns how much of its share it used.
    pub fn run(
        &mut self,
        grid: &Grid,
        journeys: &Query<&mut Journey>,
        flows: &Query<&FlowField>,
        share: u64,
    ) -> u64 {
        // A search that is sent back again and again, as by a moving goal, gets more each time, so it cannot starve.
        let wasted = self.paused.as_ref().map_or(0, |(_, search)| search.query.wasted);
        let allowed = share.max(wasted);
        let mut work = allowed;
        while work > 0 {
            let (agent, mut search) = if let Some(paused) = self.paused.take() {
                paused
            } else {
                let Some(agent) = self.dealt.pop_front() else { break };
                let Ok(journey) = journeys.get(agent) else { continue };
                if let Some(result) =
                    read_given(journey, grid).map(Ok).or_else(|| read_field(journey, grid, flows))
                {
                    let steps = result.as_ref().map_or(0, Route::step_count) as u64;
                    work = work.saturating_sub(OVERHEAD + steps / 2);
                    self.results.push((agent, result));
                    continue;
                }
                let Some(request) = journey.request() else { continue };
                (agent, Search::new(request))
            };
            match search.advance(grid, &mut work) {
                Some(result) => self.results.push((agent, result)),
                None => self.paused = Some((agent, search)),
            }
            work = work.saturating_sub(OVERHEAD);
        }
        (allowed - work).min(share)
    }
}

/// The route that the game has given an agent, if it can still take it.
fn read_given(Journey { state, record, .. }: &Journey, grid: &Grid) -> Option<Route> {
    let [cells, waypoints] = record.given_route()?;
    state.route_along(&grid.map, cells, waypoints)
}

/// An agent's route from a flow field, if it follows one that knows all that it asks.
fn read_field(
    Journey { state, record, .. }: &Journey,
    grid: &Grid,
    flows: &Query<&FlowField>,
) -> Option<Result<Route, NoRoute>> {
    let field = flows.get(record.field()?).ok()?.field()?;
    (state.intent.suits_field()
        && field.is_current(grid)
        && field.profile() == state.profile(&grid.map))
    .then(|| field.route(grid, state.cell()))
}
