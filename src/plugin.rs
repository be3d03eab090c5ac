//! The ECS plugin: agents with a [`Goal`] get a [`Route`](crate::Route), and follow it.

mod agent;
mod core_types;
mod crowd;
mod cursor;
mod diagnostics;
mod flow;
#[cfg(feature = "gizmos")]
mod gizmos;
mod goal;
mod impact;
mod journey;
mod locate;
#[cfg(feature = "asset")]
mod map_file;
mod movement;
mod nav_grid;
mod obstacle;
mod planner;
mod react;
mod stride;
mod waypoints;

use bevy_app::prelude::*;
use bevy_ecs::{
    prelude::*,
    schedule::{InternedScheduleLabel, ScheduleLabel},
};
use bevy_reflect::prelude::*;

#[cfg(feature = "gizmos")]
pub use self::gizmos::{CourserGizmos, CourserGizmosPlugin};
#[cfg(feature = "asset")]
pub use self::map_file::{CourserAssetPlugin, MapFailed, MapFile, MapLoaded, MapSource};
pub use self::{
    agent::{Agent, Avoid, SelfMoved},
    crowd::{Pinned, Solid, Stuck},
    diagnostics::CourserDiagnosticsPlugin,
    flow::FlowField,
    goal::{Arrived, Goal},
    journey::{Journey, Status},
    movement::{Moving, OutOfSteps, Paused, StepsLeft, TookLink},
    nav_grid::{GridAgents, NavGrid, OnGrid},
    obstacle::Obstacle,
    planner::{Rerouted, RouteFailed},
    react::Displaced,
    waypoints::Waypoints,
};
use crate::{Heuristic, Profile, Route};

/// Finds routes for agents, moves them, and reroutes them when the grid changes.
///
/// By default a tick is one run of `FixedUpdate`. It needs no more than Bevy's `MinimalPlugins`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CourserPlugin {
    /// The settings to begin with.
    pub settings: CourserSettings,
    schedule: InternedScheduleLabel,
}

impl Default for CourserPlugin {
    fn default() -> Self {
        Self { settings: CourserSettings::default(), schedule: FixedUpdate.intern() }
    }
}

impl CourserPlugin {
    /// Ticks in another schedule, by whatever `Time` is there. Agents are interpolated between ticks
    /// only in `FixedPreUpdate`, `FixedUpdate` and `FixedPostUpdate`.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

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
    /// Takes in what the game has changed: agents, goals, obstacles and the grid.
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
            .register_type::<(Avoid, FlowField, Obstacle, Paused, Pinned, Solid, StepsLeft, Waypoints)>()
            .init_resource::<agent::Unchecked>()
            .add_observer(goal::forget)
            .add_observer(obstacle::lift)
            .add_observer(agent::fall_back_on_defaults)
            .configure_sets(self.schedule, (Notice, Plan, Move).chain());
        let notice = (
            nav_grid::place,
            obstacle::lay,
            waypoints::hand_out,
            agent::adopt_rules,
            locate::seat_agents,
            react::follow_edits,
            crowd::muster,
            flow::repair,
            goal::adopt,
        );
        app.add_systems(
            self.schedule,
            (
                notice.chain().in_set(Notice),
                planner::plan_routes.in_set(Plan),
                (crowd::steer, movement::advance).chain().in_set(Move),
            ),
        );
        if [FixedPreUpdate.intern(), FixedUpdate.intern(), FixedPostUpdate.intern()]
            .contains(&self.schedule)
        {
            app.configure_sets(
                RunFixedMainLoop,
                Interpolate.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            )
            .add_systems(RunFixedMainLoop, movement::interpolate.in_set(Interpolate));
        }
    }
}
