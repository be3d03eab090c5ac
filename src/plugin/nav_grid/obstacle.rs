//! Entities that stand in the way.

use bevy_ecs::{entity_disabling::Disabled, prelude::*, system::SystemParam};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use glam::{UVec2, Vec3};

use super::{
    binding::{GridBinding, OnGrid},
    edits::LastSeen,
    space::{Hierarchy, Space},
};
use crate::{
    OnRemove,
    geometry::{Cell, Extent, cells_between},
    map::Terrain,
    plugin::{Agent, NavGrid, order::SpawnOrder},
    query::Target,
};

/// [Covers](crate::Grid::cover) the cells under an entity's `Transform`, until it moves, is
/// despawned, is `Disabled` or loses this component. The entity's bits are the cover's key.
///
/// On an [`Agent`] it does nothing, since the agent would be in its own way. Have others
/// [`Avoid`](crate::Avoid) its cell instead.
///
/// ```
/// # use bevy_courser::prelude::*;
/// # use bevy_transform::components::Transform;
/// # fn build(mut commands: bevy_ecs::system::Commands) {
/// commands.spawn((Obstacle::default().with_size(2, 2), Transform::from_xyz(64.0, 64.0, 0.0)));
/// # }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(Transform, Covering, SpawnOrder)]
#[non_exhaustive]
#[type_path = "bevy_courser::plugin::obstacle"]
pub struct Obstacle {
    /// The columns and rows that it covers, around its `Transform`.
    pub size: UVec2,
    /// What it makes of them. For a door, use a terrain that only some profiles can enter.
    pub terrain: Terrain,
}

/// One cell of wall.
impl Default for Obstacle {
    fn default() -> Self {
        Self::of(Terrain::WALL)
    }
}

impl Obstacle {
    /// One cell of a terrain.
    pub const fn of(terrain: Terrain) -> Self {
        Self { size: UVec2::ONE, terrain }
    }

    /// Sets [`size`](Self::size).
    #[must_use]
    pub const fn with_size(self, width: u32, height: u32) -> Self {
        Self { size: UVec2::new(width, height), ..self }
    }

    /// The cells that it would cover at a world position, as for [`would_cut_off`](crate::Grid::would_cut_off).
    pub fn cells(&self, nav: &NavGrid, position: Vec3) -> Vec<Cell> {
        self.around(nav, position, &Space::Shared)
    }

    /// It ends at the edge of its floor.
    fn around(self, nav: &NavGrid, position: Vec3, space: &Space) -> Vec<Cell> {
        let middle = nav.cell_of(position, self.size.into(), space);
        let target = Target::new(middle, Extent::rectangle(self.size));
        let [min, max] = target.extent.corners(target.cell);
        let [first, last] = nav.map.cells().floor_box(nav.map.lattice().floor(middle));
        cells_between(min.max(first), max.min(last))
            .take_while(|_| self.size.min_element() > 0)
            .collect()
    }
}

/// The grid that an obstacle has covered.
#[derive(Component, Clone, Default)]
#[component(clone_behavior = Ignore)]
pub(in crate::plugin) struct Covering(#[entities] GridBinding);

type Placed = (
    Entity,
    Ref<'static, Obstacle>,
    Ref<'static, Transform>,
    Option<&'static OnGrid>,
    Option<&'static ChildOf>,
    &'static mut Covering,
    Has<Agent>,
    &'static SpawnOrder,
);

pub(in crate::plugin) fn lay(
    mut obstacles: Query<Placed>,
    mut grids: Query<(Entity, &mut NavGrid, &LastSeen), Allow<Disabled>>,
    enabled: Query<Entity, With<NavGrid>>,
    hierarchy: Hierarchy,
) {
    let only = enabled.single().ok();
    // A grid that has been replaced or moved has to be told of them all again.
    let upset: Vec<_> = grids
        .iter()
        .filter(|(_, nav, seen)| !seen.is_the_same_grid(nav))
        .map(|(grid, ..)| grid)
        .collect();
    let mut changes = Vec::new();
    for (entity, obstacle, transform, on_grid, parent, mut covering, is_agent, order) in
        &mut obstacles
    {
        let binding = &mut covering.0;
        let wanted = binding.choose(on_grid, |it| grids.contains(it), only).filter(|_| !is_agent);
        let space = wanted.map_or_default(|grid| hierarchy.space(parent, grid));
        let reparented = std::mem::replace(&mut binding.space, space) != binding.space;
        let left = Some(std::mem::replace(&mut binding.grid, wanted)).filter(|&old| old != wanted);
        if left.is_some()
            || reparented
            || obstacle.is_changed()
            || transform.is_changed()
            || wanted.is_some_and(|it| upset.contains(&it))
        {
            let nav = wanted.and_then(|grid| grids.get(grid).ok());
            let cover = nav.map(|(grid, nav, _)| {
                (grid, obstacle.around(nav, transform.translation, &binding.space))
            });
            changes.push((*order, entity.to_bits(), left.flatten(), cover, obstacle.terrain));
        }
    }
    changes.sort_by_key(|it| it.0);
    for (_, key, left, cover, terrain) in changes {
        if let Some((_, mut nav, _)) = left.and_then(|grid| grids.get_mut(grid).ok()) {
            nav.uncover(key);
        }
        if let Some((grid, cells)) = cover
            && let Ok((_, mut nav, _)) = grids.get_mut(grid)
        {
            let before = nav.revision();
            nav.bypass_change_detection().cover(key, cells, terrain);
            if nav.revision() != before {
                nav.set_changed();
            }
        }
    }
}

/// Obstacles and their grids, even those that are disabled.
#[derive(SystemParam)]
pub(in crate::plugin) struct Covers<'w, 's> {
    coverings: Query<'w, 's, &'static Covering, Allow<Disabled>>,
    grids: Query<'w, 's, &'static mut NavGrid, Allow<Disabled>>,
}

impl Covers<'_, '_> {
    pub fn lift(&mut self, obstacle: Entity) {
        let grid = self.coverings.get(obstacle).ok().and_then(|covering| covering.0.grid);
        if let Some(mut nav) = grid.and_then(|grid| self.grids.get_mut(grid).ok()) {
            nav.uncover(obstacle.to_bits());
        }
    }
}

pub(in crate::plugin) fn lift(removed: OnRemove<Obstacle>, mut covers: Covers) {
    covers.lift(removed.entity);
}
