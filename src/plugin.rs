//! The ECS plugin: agents with a [`Goal`] get a [`Route`](crate::Route), and follow it.

mod agent;
mod core_types;
mod goal;
mod impact;
mod journey;
mod locate;
mod movement;
mod nav_grid;
mod planner;
mod react;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

pub use self::{
    agent::{Agent, SelfMoved},
    goal::{Arrived, Goal},
    journey::{Journey, Status},
    movement::Moving,
    nav_grid::{GridAgents, NavGrid, OnGrid},
    planner::{Rerouted, RouteFailed},
    react::Displaced,
};
use crate::{Heuristic, Profile, Route};

/// Finds routes for agents, moves them, and reroutes them when the grid changes.
///
/// It works in `FixedUpdate`, and needs no more than Bevy's `MinimalPlugins`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CourserPlugin {
    /// The settings to begin with.
    pub settings: CourserSettings,
}

impl CourserPlugin {
    /// Sets the heuristic of agents that have none of their own.
    #[must_use]
    pub fn with_heuristic(mut self, heuristic: Heuristic) -> Self {
        self.settings.heuristic = heuristic;
        self
    }

    /// Sets [`CourserSettings::budget`].
    #[must_use]
    pub fn with_budget(mut self, budget: u64) -> Self {
        self.settings.budget = budget;
        self
    }
}

/// The plugin's settings, which may change at any time.
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct CourserSettings {
    /// The heuristic of agents that have no [`Heuristic`] component.
    pub heuristic: Heuristic,
    /// How much searching and index building each grid does in a tick, in cells expanded. What is
    /// left waits for the next tick. It counts work and not time, so a game plays out alike on every machine.
    pub budget: u64,
}

impl Default for CourserSettings {
    fn default() -> Self {
        Self { heuristic: Heuristic::AUTO, budget: 250_000 }
    }
}

/// The plugin's systems. The first three run in this order in each tick.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CourserSystems {
    /// Takes in what the game has changed: agents, goals and the grid.
    Notice,
    /// Computes routes.
    Plan,
    /// Moves agents along their routes by one tick.
    Move,
    /// Sets each moving agent's `Transform` between two ticks. It runs once a frame, before `Update`.
    Interpolate,
}

impl Plugin for CourserPlugin {
    fn build(&self, app: &mut App) {
        use CourserSystems::{Interpolate, Move, Notice, Plan};
        app.insert_resource(self.settings.clone())
            .register_type::<(Agent, SelfMoved, Goal, Journey, Moving, NavGrid, OnGrid, GridAgents)>()
            .register_type::<(Route, Profile, Heuristic, CourserSettings)>()
            .init_resource::<agent::Unchecked>()
            .add_observer(goal::forget)
            .add_observer(agent::fall_back_on_defaults)
            .configure_sets(FixedUpdate, (Notice, Plan, Move).chain())
            .configure_sets(
                RunFixedMainLoop,
                Interpolate.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            )
            .add_systems(
                FixedUpdate,
                (
                    (locate::seat_agents, agent::adopt_rules, react::follow_edits, goal::adopt)
                        .chain()
                        .in_set(Notice),
                    planner::plan_routes.in_set(Plan),
                    movement::advance.in_set(Move),
                ),
            )
            .add_systems(RunFixedMainLoop, movement::interpolate.in_set(Interpolate));
    }
}
