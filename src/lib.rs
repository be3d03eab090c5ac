//! Shortest routes on grids that change.

mod field;
pub mod formats;
mod grid;
mod index;
#[cfg(feature = "plugin")]
mod plugin;
mod search;

#[cfg(feature = "plugin")]
pub use self::plugin::*;
pub use self::{
    field::{Field, Range},
    grid::*,
    index::IndexReport,
    search::*,
};

/// What most programs need.
pub mod prelude {
    #[cfg(feature = "plugin")]
    pub use crate::plugin::{
        Agent, Arrived, Avoid, CourserPlugin, CourserSettings, CourserSystems, Displaced,
        FlowField, Goal, Journey, NavGrid, Obstacle, OnGrid, OutOfSteps, Paused, Rerouted,
        RouteFailed, SelfMoved, StepsLeft, TookLink, Waypoints,
    };
    pub use crate::{
        Approach, Bounds, Cell, Corners, Cost, Grid, Heuristic, Layout, Moves, NoRoute, Profile,
        Request, Route, Shape, Stagger, Terrain,
    };
}
