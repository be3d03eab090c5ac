//! A grid as an entity.

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use glam::Vec3;

use super::{planner::Planner, react::Seen};
use crate::{Cell, Grid, Layout, Terrain};

/// A [`Grid`] placed in the world. Edit it through this component, and agents follow by themselves.
///
/// Positions are in the space of each agent's own `Transform`. To move or turn a whole board, make
/// its agents children of one entity.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
#[require(Planner, Seen)]
pub struct NavGrid {
    grid: Grid,
    /// Where its cells lie.
    pub layout: Layout,
}

impl NavGrid {
    /// A grid with the default [`Layout`].
    pub fn new(grid: Grid) -> Self {
        Self { grid, layout: Layout::default() }
    }

    /// Sets [`layout`](Self::layout).
    #[must_use]
    pub fn with_layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// The same as [`Grid::set`], which Bevy's `Reflect::set` would otherwise hide.
    pub fn set(&mut self, cell: impl Into<Cell>, terrain: Terrain) -> Option<Terrain> {
        self.grid.set(cell, terrain)
    }

    /// The world position of a cell's centre.
    pub fn position(&self, cell: impl Into<Cell>) -> Vec3 {
        self.layout.to_world(self.shape().centre(cell.into()), Vec3::ZERO)
    }

    /// The cell at a world position. It may be outside the grid.
    pub fn cell_at(&self, position: Vec3) -> Cell {
        let point = self.layout.to_point(position);
        if point.is_finite() { self.shape().cell_at(point) } else { Cell::MIN }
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

/// The entity of the [`NavGrid`] that an agent is on. With only one grid, agents need not say.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[relationship(relationship_target = GridAgents)]
pub struct OnGrid(pub Entity);

/// The agents that name this grid in [`OnGrid`].
#[derive(Component, Reflect, Debug, Default)]
#[reflect(Component)]
#[relationship_target(relationship = OnGrid)]
pub struct GridAgents(Vec<Entity>);
