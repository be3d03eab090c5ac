//! The ECS plugin: agents with a [`Goal`] get a [`Route`], and follow it.

mod absence;
mod agent;
mod crowd;
mod free_movement;
#[cfg(gizmos)]
mod gizmos;
mod goal;
mod group_order;
mod nav_grid;
mod order;
mod planner;
mod reflection;
mod snapshot;

use bevy_app::prelude::*;
use bevy_ecs::{
    prelude::*,
    schedule::{InternedScheduleLabel, ScheduleLabel},
};
use bevy_reflect::prelude::*;

#[cfg(gizmos)]
pub use self::gizmos::{CourserGizmos, CourserGizmosPlugin};
#[cfg(asset)]
pub use self::nav_grid::{
    map_file::MapFile,
    map_source::{CourserAssetPlugin, ImportedMap, MapFailed, MapLoaded, MapSource},
};
pub use self::{
    agent::{
        Agent, Avoid, SelfMoved,
        hand_over::HandOver,
        journey::Journey,
        movement::{Moving, OutOfSteps, Paused, StepsLeft, TookLink},
    },
    crowd::{Pinned, RightOfWay, Solid, Stuck},
    free_movement::{FreeMoving, Steering},
    goal::{Goal, arrival::Arrived, flow_field::FlowField, waypoints::Waypoints},
    group_order::GroupOrder,
    nav_grid::{
        NavGrid,
        binding::{GridAgents, OnGrid},
        edits::Displaced,
        fixtures::{LinkTo, Partition},
        influence::Influence,
        obstacle::Obstacle,
    },
    planner::{Rerouted, RouteFailed, diagnostics::CourserDiagnosticsPlugin},
    snapshot::Snapshot,
};
use crate::{map::Profile, route::Route, search::Heuristic};

/// Finds routes for agents, moves them, and reroutes them when the grid changes.
///
/// By default a tick is one run of `FixedUpdate`. It needs no more than Bevy's `MinimalPlugins`.
///
/// ```
/// # use bevy_app::prelude::*;
/// # use bevy_courser::prelude::*;
/// App::new().add_plugins(CourserPlugin::default().with_budget(50_000).in_schedule(Update));
/// ```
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
    /// How much searching, indexing and filling of fields each grid does in a tick, in cells expanded. What is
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
            .register_type::<(Influence, LinkTo, Partition, RightOfWay, FreeMoving, Steering)>()
            .init_resource::<order::Spawned>()
            .init_resource::<goal::adoption::LastAdopted>()
            .init_resource::<goal::adoption::Unadopted>()
            .init_resource::<absence::Interrupted>()
            .init_resource::<agent::Unchecked>()
            .init_resource::<agent::hand_over::Released>()
            .init_resource::<nav_grid::fixtures::Unfitted>()
            .add_observer(absence::put_away)
            .add_observer(absence::note_enabled)
            .add_observer(absence::note_unrouted)
            .add_observer(agent::hand_over::note_release)
            .add_observer(nav_grid::fixtures::take_off)
            .add_observer(goal::adoption::forget)
            .add_observer(free_movement::stop_steering)
            .add_observer(nav_grid::obstacle::lift)
            .add_observer(agent::fall_back_on_defaults)
            .configure_sets(self.schedule, (Notice, Plan, Move).chain());
        let notice = (
            nav_grid::place,
            absence::mark_enabled,
            nav_grid::obstacle::lay,
            nav_grid::fixtures::fit,
            goal::waypoints::hand_out,
            agent::adopt_options,
            agent::hand_over::take_back,
            agent::placement::place_agents,
            absence::resume,
            nav_grid::influence::spread,
            nav_grid::edits::follow_edits,
            crowd::update_members,
            goal::flow_field::repair,
            goal::adoption::adopt,
        );
        app.add_systems(
            self.schedule,
            (
                notice.chain().in_set(Notice),
                planner::plan_routes.in_set(Plan),
                (crowd::book_steps, agent::movement::advance, free_movement::steer)
                    .chain()
                    .in_set(Move),
            ),
        );
        if [FixedPreUpdate.intern(), FixedUpdate.intern(), FixedPostUpdate.intern()]
            .contains(&self.schedule)
        {
            app.configure_sets(
                RunFixedMainLoop,
                Interpolate.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            )
            .add_systems(RunFixedMainLoop, agent::movement::interpolate.in_set(Interpolate));
        }
    }
}
