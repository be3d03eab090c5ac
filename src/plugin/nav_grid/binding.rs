//! Which grid an entity is on.

use bevy_ecs::{entity::MapEntities, prelude::*};
use bevy_reflect::prelude::*;

use super::space::Space;

/// The entity of the [`NavGrid`](super::NavGrid) that an agent, obstacle or flow field is on. With only one grid,
/// they need not say.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[relationship(relationship_target = GridAgents)]
#[type_path = "bevy_courser::plugin::nav_grid"]
pub struct OnGrid(pub Entity);

/// The entities that name this grid in [`OnGrid`].
#[derive(Component, Reflect, Debug, Default)]
#[reflect(Component)]
#[relationship_target(relationship = OnGrid)]
#[type_path = "bevy_courser::plugin::nav_grid"]
pub struct GridAgents(Vec<Entity>);

/// The grid that the plugin has put an entity on.
#[derive(Reflect, MapEntities, Clone, Debug, Default)]
pub(in crate::plugin) struct GridBinding {
    #[entities]
    pub grid: Option<Entity>,
    #[reflect(ignore, clone)]
    pub space: Space,
    /// Whether it has ever had [`OnGrid`].
    has_named: bool,
}

impl GridBinding {
    /// The grid that it belongs on: the one it names, or else the one it is on, or else the only
    /// one. Once it has named a grid, it does not wander onto another when that is despawned.
    pub fn choose(
        &mut self,
        named: Option<&OnGrid>,
        exists: impl Fn(Entity) -> bool,
        only: Option<Entity>,
    ) -> Option<Entity> {
        self.has_named |= named.is_some();
        let current = self.grid.filter(|&grid| exists(grid));
        named
            .map(|named| named.0)
            .or(current)
            .or(only.filter(|_| !self.has_named))
            .filter(|&grid| exists(grid))
    }
}
