//! How an entity's `Transform` relates to its grid, wherever the two are in the hierarchy.
//!
//! `GlobalTransform` is no use here: it is a frame old, and a headless game may have none.

use std::sync::Arc;

use bevy_ecs::{entity_disabling::Disabled, prelude::*, system::SystemParam};
use bevy_transform::components::Transform;
use glam::Affine3A;

use super::Placement;

/// The space that a `Transform` is in.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::plugin) enum Space {
    /// The same as that of the grid's own `Transform`.
    #[default]
    Shared,
    /// The grid's, as for its children.
    Grid,
    Other(Arc<Placement>),
}

/// No hierarchy is followed further than this, which also ends the walk round a ring.
const DEEPEST: usize = 256;

#[derive(SystemParam)]
pub(in crate::plugin) struct Hierarchy<'w, 's> {
    entities:
        Query<'w, 's, (Option<&'static Transform>, Option<&'static ChildOf>), Allow<Disabled>>,
}

impl Hierarchy<'_, '_> {
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        Some(self.entities.get(entity).ok()?.1?.parent())
    }

    /// An entity and its ancestors.
    fn line(&self, first: Option<Entity>) -> impl Iterator<Item = Entity> {
        std::iter::successors(first, |&it| self.parent(it)).take(DEEPEST)
    }

    /// From the space of an entity's children to that of an ancestor's, or of the world.
    fn up_to(&self, first: Option<Entity>, ancestor: Option<Entity>) -> Affine3A {
        let line = self.line(first).take_while(|&it| Some(it) != ancestor);
        line.filter_map(|it| self.entities.get(it).ok()?.0)
            .fold(Affine3A::IDENTITY, |inner, outer| outer.compute_affine() * inner)
    }

    /// The space of an entity with some parent, for a grid.
    #[inline]
    pub fn space(&self, parent: Option<&ChildOf>, grid: Entity) -> Space {
        match parent.map(ChildOf::parent) {
            parent if parent == Some(grid) => Space::Grid,
            parent if parent == self.parent(grid) => Space::Shared,
            parent => self.nested_space(parent, grid),
        }
    }

    /// What the two have in common is left out, so moving a whole level changes nothing.
    fn nested_space(&self, parent: Option<Entity>, grid: Entity) -> Space {
        let common = self.line(parent).find(|&it| self.line(Some(grid)).any(|own| own == it));
        let own = self.up_to(parent, common);
        if common == Some(grid) && own == Affine3A::IDENTITY {
            return Space::Grid;
        }
        if common != Some(grid) && own == self.up_to(self.parent(grid), common) {
            return Space::Shared;
        }
        let grid = self.up_to(Some(grid), common);
        let placement = [own.inverse() * grid, grid.inverse() * own];
        if placement.iter().all(Affine3A::is_finite) {
            Space::Other(Arc::new(placement))
        } else {
            Space::Shared
        }
    }
}
