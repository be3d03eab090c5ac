//! A grid as an entity.

pub(super) mod binding;
pub(super) mod edits;
pub(super) mod fixtures;
pub(super) mod influence;
#[cfg(asset)]
pub(super) mod map_file;
#[cfg(asset)]
pub(super) mod map_source;
pub(super) mod obstacle;
mod picking;
mod positions;
pub(super) mod space;

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use glam::Affine3A;

use self::{edits::LastSeen, influence::Written};
use super::{crowd::GridCrowd, free_movement::GridDiscs, order::SpawnOrder, planner::Planner};
use crate::{
    geometry::{IntoCell, Layout},
    grid::Grid,
    map::Terrain,
};

/// A [`Grid`] placed in the world. Edit it through this component, and agents follow by themselves.
///
/// If its entity has a `Transform`, that places the whole grid, from the next tick on. Agents and
/// obstacles may be anywhere in the hierarchy. Its descendants move with it, and any others set off
/// afresh whenever it moves.
///
/// Its methods, and [`Goal::position`](crate::Goal::position), use the space that its own `Transform`
/// is in. That is the world's, unless it has a parent.
///
/// ```
/// # use bevy_courser::prelude::*;
/// # use bevy_ecs::prelude::*;
/// fn spawn(mut commands: Commands) {
///     commands.spawn(NavGrid::new(Grid::new(64, 64)).with_layout(Layout::new(16.0)));
/// }
///
/// fn build_a_wall(mut nav: Single<&mut NavGrid>) {
///     nav.fill((10, 0), (10, 20), Terrain::WALL);
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(GridCrowd, GridDiscs, Planner, LastSeen, SpawnOrder, Written)]
pub struct NavGrid {
    grid: Grid,
    /// Where its cells lie.
    pub layout: Layout,
    #[reflect(ignore, clone)]
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) placement: Option<Placement>,
}

/// From the grid's space to another, and back.
pub(super) type Placement = [Affine3A; 2];

impl NavGrid {
    /// A grid with the default [`Layout`].
    pub fn new(grid: Grid) -> Self {
        Self { grid, layout: Layout::default(), placement: None }
    }

    /// Sets [`layout`](Self::layout).
    #[must_use]
    pub fn with_layout(mut self, layout: Layout) -> Self {
        self.layout = layout;
        self.adopt_floors();
        self
    }

    /// The same as [`Grid::set`], which Bevy's `Reflect::set` would otherwise hide.
    pub fn set<F>(&mut self, cell: impl IntoCell<F>, terrain: Terrain) -> Option<Terrain> {
        self.grid.set(cell, terrain)
    }

    /// Gives the grid the floors that its layout stacks.
    fn adopt_floors(&mut self) {
        self.grid.set_floors(self.lattice().rows());
    }
}

/// Takes in each grid's `Transform` and layout.
pub(super) fn place(mut grids: Query<(&mut NavGrid, Option<&Transform>)>) {
    for (mut nav, transform) in &mut grids {
        let out = transform.filter(|&&it| it != Transform::IDENTITY).map(Transform::compute_affine);
        let placement = out.map(|out| [out, out.inverse()]).filter(|[_, back]| back.is_finite());
        if nav.placement != placement {
            nav.placement = placement;
        }
        if nav.lattice() != nav.map.lattice() {
            nav.adopt_floors();
        }
    }
}

impl Deref for NavGrid {
    type Target = Grid;

    fn deref(&self) -> &Grid {
        &self.grid
    }
}

impl DerefMut for NavGrid {
    fn deref_mut(&mut self) -> &mut Grid {
        &mut self.grid
    }
}
