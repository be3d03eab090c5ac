//! Shortest routes on grids that change: a pathfinding plugin for [Bevy](https://bevy.org).
//!
//! # A game
//!
//! Add the [`CourserPlugin`], spawn a [`NavGrid`], and insert a [`Goal`] on whatever should move.
//!
#![cfg_attr(any(not(doctest), feature = "app"), doc = "```no_run")]
#![cfg_attr(all(doctest, not(feature = "app")), doc = "```ignore")]
//! use bevy::prelude::*;
//! use bevy_courser::prelude::*;
//!
//! fn main() {
//!     App::new()
//!         .add_plugins((DefaultPlugins, CourserPlugin::default()))
//!         .add_systems(Startup, setup)
//!         .add_systems(Update, build_a_wall)
//!         .run();
//! }
//!
//! fn setup(mut commands: Commands) {
//!     let nav = NavGrid::new(Grid::new(64, 64));
//!     let start = Transform::from_translation(nav.position((2, 3)));
//!     commands.spawn(nav);
//!     commands
//!         .spawn((Agent::new(6.0), start, Goal::at((40, 12))))
//!         .observe(|on: On<Arrived>| info!("at {}", on.cell))
//!         .observe(|on: On<RouteFailed>| info!("waiting, because {}", on.reason));
//! }
//!
//! fn build_a_wall(keys: Res<ButtonInput<KeyCode>>, mut nav: Single<&mut NavGrid>) {
//!     if keys.just_pressed(KeyCode::Space) {
//!         nav.fill((20, 0), (20, 40), Terrain::WALL);
//!     }
//! }
//! ```
//!
//! The entity walks at six cells a second, and takes the shortest way round the wall as soon as that is
//! built. There is nothing to call after an edit.
//!
//! In each `FixedUpdate`, the plugin finds a [`Route`] for every agent that needs one, moves its
//! `Transform`, and keeps its [`Journey`] up to date. Searches share a
//! [budget](CourserSettings::budget), and what does not fit waits for the next tick.
//!
//! # What to add next
//!
//! | For | Use |
//! | --- | --- |
//! | roads, mud, wide units, four-way moves or knights | a [`Profile`], on the grid or on an agent |
//! | hexes, another cell size, isometric or 3D worlds | [`Grid::with_shape`], and a [`Layout`] |
//! | chasing, the nearest of many, or stopping in range | [`Goal::entity`], [`Goal::nearest`], [`Goal::within`] |
//! | patrols | [`Waypoints`] |
//! | crates, towers and doors | an [`Obstacle`] on their entities |
//! | thin walls, fences and ledges | a [`Barrier`] |
//! | hills and cliffs | [`Grid::set_heights`], and [`Profile::with_climb`] |
//! | storeys, flying and voxels | [`Grid::new_3d`] |
//! | danger, light and zones of control | a [`CostLayer`], and [`Influence`] |
//! | teleporters, stairs, jumps and slow doors | a [`Link`], and [`HandOver`] |
//! | fog of war | [`Grid::field_of_view`] |
//! | agents that never overlap | [`Solid`] |
//! | units that walk at any angle, and flow round each other | [`FreeMoving`], and [`GroupOrder`] |
//! | rollback netcode, and undo | a [`Snapshot`] |
//! | many agents with one goal | a [`FlowField`] |
//! | turns | [`StepsLeft`], and [`Grid::range`] |
//! | physics, or a controller of your own | [`SelfMoved`] |
//! | maps from Tiled, LDtk or pictures | [`MapSource`], or [`formats`] |
//!
//! # Without agents
//!
//! A [`Grid`] answers a [`Request`] at once, in any Rust program. A [`NavGrid`] has all its methods.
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
//! # Cargo features
//!
//! The default feature builds the desktop app, so a game sets `default-features = false`.
//!
//! | Bevy 0.19 | Bevy 0.20 | Adds |
//! | --- | --- | --- |
//! | `plugin` | `plugin_0_20` | the plugin, with no renderer or window |
//! | `asset` | `asset_0_20` | maps as assets, which follow their files |
//! | `gizmos` | `gizmos_0_20` | debug drawing |
//!
//! With either, `serde` saves games, and `tiled`, `ldtk`, `png` and `scene` each read a format.
#![cfg_attr(not(asset), allow(rustdoc::broken_intra_doc_links))]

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
mod tiles;

#[cfg(plugin)]
pub use self::{agent::Status, plugin::*};
pub use self::{
    crowd::{NoPlan, Plan},
    field::{Field, FieldOfView, Range},
    geometry::{
        Bounds, Cell, Corners, Cost, Floors, IntoCell, Layout, Moves, Offsets, Plane, Rows, Shape,
        SizeError, Stagger, Step, StepKind,
    },
    graph::{Region, RegionMap},
    grid::{Grid, Search},
    index::{IndexReport, IndexRole},
    map::{
        Barrier, CostLayer, Edit, Kind, Link, LinkError, LinkKind, MapError, Profile, ProfileError,
        Revision, Terrain,
    },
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
        FlowField, FreeMoving, Goal, GroupOrder, HandOver, Influence, Journey, LinkTo, NavGrid,
        Obstacle, OnGrid, OutOfSteps, Partition, Paused, Pinned, Rerouted, RightOfWay, RouteFailed,
        SelfMoved, Solid, Steering, StepsLeft, Stuck, TookLink, Waypoints,
    };
    pub use crate::{
        Approach, Barrier, Bounds, Cell, Corners, Cost, CostLayer, Grid, Heuristic, Layout, Link,
        LinkKind, Moves, NoRoute, Profile, Request, Route, Shape, Stagger, Terrain,
    };
    #[cfg(asset)]
    pub use crate::{
        formats::MapAnchor,
        plugin::{CourserAssetPlugin, ImportedMap, MapFailed, MapLoaded, MapSource},
    };
}

/// Compiles the Rust in the manual.
#[cfg(all(doctest, feature = "app"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/guide.md")]
#[doc = include_str!("../docs/worlds.md")]
#[doc = include_str!("../docs/recipes.md")]
#[doc = include_str!("../docs/crowds.md")]
#[doc = include_str!("../docs/free-movement.md")]
#[doc = include_str!("../docs/levels.md")]
struct Manual;
