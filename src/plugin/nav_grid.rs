//! A grid as an entity.

pub(super) mod binding;
pub(super) mod edits;
#[cfg(asset)]
pub(super) mod map_file;
pub(super) mod obstacle;

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use glam::{Affine3A, Quat, Vec2, Vec3};

use self::edits::LastSeen;
use super::{crowd::GridCrowd, planner::Planner};
use crate::{
    geometry::{Cell, Layout, Plane},
    grid::Grid,
    map::Terrain,
};

/// A [`Grid`] placed in the world. Edit it through this component, and agents follow by themselves.
///
/// If its entity has a `Transform`, that places the whole grid, from the next tick on. Agents and
/// obstacles that are its children move with it. Any others must share its parent, or have none,
/// and set off afresh whenever it moves.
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
#[require(GridCrowd, Planner, LastSeen)]
pub struct NavGrid {
    grid: Grid,
    /// Where its cells lie.
    pub layout: Layout,
    #[reflect(ignore, clone)]
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) placement: Option<Placement>,
}

/// From the grid's space to that of its parent, and back.
type Placement = [Affine3A; 2];

impl NavGrid {
    /// A grid with the default [`Layout`].
    pub fn new(grid: Grid) -> Self {
        Self { grid, layout: Layout::default(), placement: None }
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
        self.position_of(self.shape().centre(cell.into()), None, false)
    }

    /// The cell at a world position. It may be outside the grid.
    pub fn cell_at(&self, position: Vec3) -> Cell {
        self.cell_under(self.point_of(position, false))
    }

    /// The cell that a ray hits, as from a camera through the pointer. It looks at floor 0, and gives
    /// `None` if the ray misses the grid.
    pub fn pick(&self, origin: Vec3, direction: Vec3) -> Option<Cell> {
        let [corner, across, down] =
            [Vec2::ZERO, Vec2::X, Vec2::Y * 0.5].map(|point| self.position_of(point, None, false));
        let normal = (across - corner).cross(down - corner);
        let hit = origin + direction * ((corner - origin).dot(normal) / direction.dot(normal));
        Some(self.cell_at(hit)).filter(|&cell| self.bounds().contains(cell))
    }

    /// The world positions of a cell's corners, with the cell scaled about its centre.
    pub fn outline(&self, cell: impl Into<Cell>, scale: f32) -> impl Iterator<Item = Vec3> {
        let cell = cell.into();
        let centre = self.shape().centre(cell);
        self.shape()
            .corners(cell)
            .map(move |corner| self.position_of(centre.lerp(corner, scale), None, false))
    }

    pub(super) fn cell_of(&self, transform: &Transform, local: bool) -> Cell {
        self.cell_under(self.point_of(transform.translation, local))
    }

    pub(super) fn cell_under(&self, point: Vec2) -> Cell {
        if point.abs().cmplt(Vec2::splat(1e9)).all() {
            self.shape().cell_at(point)
        } else {
            Cell::MIN
        }
    }

    /// `local` positions are those of the grid's children.
    #[inline]
    pub(super) fn point_of(&self, position: Vec3, local: bool) -> Vec2 {
        let placement = self.placement.as_ref().filter(|_| !local);
        self.layout
            .to_point(placement.map_or(position, |[_, back]| back.transform_point3(position)))
    }

    /// At the same height above the grid as `level`, or else on it.
    #[inline]
    pub(super) fn position_of(&self, point: Vec2, level: Option<Vec3>, local: bool) -> Vec3 {
        match self.placement.as_ref().filter(|_| !local) {
            Some([out, back]) => out.transform_point3(
                self.layout
                    .to_world(point, level.map_or(Vec3::ZERO, |it| back.transform_point3(it))),
            ),
            None => self.layout.to_world(point, level.unwrap_or_default()),
        }
    }

    /// The rotation of something that goes from one point to another.
    pub(super) fn facing(&self, [from, to]: [Vec2; 2], local: bool) -> Option<Quat> {
        let way = (self.position_of(to, None, true) - self.position_of(from, None, true))
            .try_normalize()?;
        let flat = match self.layout.plane {
            Plane::Xy => Quat::from_rotation_z(way.y.atan2(way.x)),
            Plane::Xz => Quat::from_rotation_y((-way.x).atan2(-way.z)),
        };
        let board =
            self.placement.filter(|_| !local).map(|[out, _]| out.to_scale_rotation_translation().1);
        Some(board.unwrap_or_default() * flat).filter(|rotation| rotation.is_finite())
    }
}

/// Takes in each grid's `Transform`.
pub(super) fn place(mut grids: Query<(&mut NavGrid, Option<&Transform>)>) {
    for (mut nav, transform) in &mut grids {
        let out = transform.filter(|&&it| it != Transform::IDENTITY).map(Transform::compute_affine);
        let placement = out.map(|out| [out, out.inverse()]).filter(|[_, back]| back.is_finite());
        if nav.placement != placement {
            nav.placement = placement;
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
