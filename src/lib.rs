//! Shortest routes on grids that change.
//!
//! A [`Grid`] answers a [`Request`] with a [`Route`], in any Rust program:
//!
//! ```
//! use bevy_courser::prelude::*;
//!
//! let mut grid = Grid::new(64, 64);
//! grid.fill((20, 0), (20, 40), Terrain::WALL);
//! let route = grid.route((0, 0), (40, 12))?;
//! println!("{} steps, by {:?}", route.step_count(), route.turning_points().collect::<Vec<_>>());
//! # Ok::<(), NoRoute>(())
//! ```
//!
//! With the `plugin` feature, a Bevy game adds `CourserPlugin`, spawns a `NavGrid`, and inserts a
//! `Goal` on whatever should move.

mod crowd;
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
    crowd::{NoPlan, Plan},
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
        FlowField, Goal, Journey, NavGrid, Obstacle, OnGrid, OutOfSteps, Paused, Pinned, Rerouted,
        RouteFailed, SelfMoved, Solid, StepsLeft, Stuck, TookLink, Waypoints,
    };
    #[cfg(feature = "asset")]
    pub use crate::plugin::{CourserAssetPlugin, MapFailed, MapLoaded, MapSource};
    pub use crate::{
        Approach, Bounds, Cell, Corners, Cost, Grid, Heuristic, Layout, Moves, NoRoute, Profile,
        Request, Route, Shape, Stagger, Terrain,
    };
}

/// Compiles the Rust in the manual.
#[cfg(all(doctest, feature = "app"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/guide.md")]
#[doc = include_str!("../docs/recipes.md")]
#[doc = include_str!("../docs/crowds.md")]
#[doc = include_str!("../docs/formats.md")]
struct Manual;
