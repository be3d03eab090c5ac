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

include!("bevy_version.rs");

#[cfg_attr(
    not(plugin),
    allow(dead_code, unused_imports, reason = "only the plugin has an interface to it")
)]
mod agent;
mod crowd;
mod field;
pub mod formats;
mod geometry;
mod graph;
mod grid;
mod index;
mod jobs;
mod map;
mod names;
#[cfg(plugin)]
mod plugin;
mod query;
mod route;
mod search;

#[cfg(plugin)]
pub use self::{agent::Status, plugin::*};
pub use self::{
    crowd::{NoPlan, Plan},
    field::{Field, Range},
    geometry::{
        Bounds, Cell, Corners, Cost, Floors, Layout, Moves, Offsets, Plane, Rows, Shape, SizeError,
        Stagger, Step, StepKind,
    },
    grid::{Grid, Search},
    index::{IndexReport, IndexRole},
    map::{Edit, Link, LinkError, Profile, ProfileError, Revision, Terrain},
    names::UnknownName,
    query::{Approach, Request},
    route::{NoRoute, Route},
    search::{Algorithm, Heuristic, Trace, Visit},
};

/// What most programs need.
pub mod prelude {
    #[cfg(plugin)]
    pub use crate::plugin::{
        Agent, Arrived, Avoid, CourserPlugin, CourserSettings, CourserSystems, Displaced,
        FlowField, Goal, Journey, NavGrid, Obstacle, OnGrid, OutOfSteps, Paused, Pinned, Rerouted,
        RouteFailed, SelfMoved, Solid, StepsLeft, Stuck, TookLink, Waypoints,
    };
    #[cfg(asset)]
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
