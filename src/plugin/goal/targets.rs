//! The cells of the entities that goals name. Agents that name the same many share the work.

use std::sync::Arc;

use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_transform::components::Transform;
use rustc_hash::{FxHashMap, FxHashSet};

use super::record::GoalRecord;
use crate::{
    geometry::Extent,
    map::Profile,
    plugin::{Agent, Goal, Journey, NavGrid, Obstacle, nav_grid::space::Hierarchy},
    query::Goals,
};

/// Where those of some entities are that still exist, and which those are.
pub(super) type Located = (Goals, Arc<[Entity]>);

type Whereabouts = (
    &'static Transform,
    Option<&'static ChildOf>,
    Option<&'static Obstacle>,
    Option<&'static Profile>,
    Has<Agent>,
);

#[derive(SystemParam)]
pub(in crate::plugin) struct Targets<'w, 's> {
    entities: Query<'w, 's, Whereabouts>,
    hierarchy: Hierarchy<'w, 's>,
    /// One copy of each list that some goal names.
    lists: Local<'s, FxHashSet<Arc<[Entity]>>>,
    /// By the address of such a list and a grid: what was last found, and whether that was in this tick.
    located: Local<'s, FxHashMap<(usize, Entity), (Located, bool)>>,
}

impl Targets<'_, '_> {
    pub(super) fn begin_tick(&mut self) {
        self.located.retain(|_, (_, is_fresh)| std::mem::take(is_fresh));
        self.lists.retain(|list| Arc::strong_count(list) > 1);
    }

    /// The one copy of the list of a goal's entities.
    pub(super) fn list_of(&mut self, goal: &Ref<Goal>, record: &GoalRecord) -> Arc<[Entity]> {
        record.named.clone().filter(|_| !goal.is_changed()).unwrap_or_else(|| {
            let list: Arc<[Entity]> = goal.entities().collect();
            self.lists.get(&list).cloned().unwrap_or_else(|| {
                self.lists.insert(Arc::clone(&list));
                list
            })
        })
    }

    /// While nothing has moved it gives the same copy, which is quick to compare.
    pub(super) fn locate(
        &mut self,
        list: &Arc<[Entity]>,
        (grid, nav): (Entity, &NavGrid),
        journeys: &Query<&mut Journey>,
    ) -> Located {
        let key = (Arc::as_ptr(list).addr(), grid);
        if let Some((located, true)) = self.located.get(&key) {
            return located.clone();
        }
        let found = list.iter().filter_map(|&entity| {
            let (transform, parent, obstacle, profile, is_agent) =
                self.entities.get(entity).ok()?;
            let walker = journeys.get(entity).ok().filter(|it| is_agent && it.grid() == Some(grid));
            let profile = walker.map(|it| it.state.profile(&nav.map)).or(profile);
            let (size, extent) = match (obstacle, profile.unwrap_or(nav.profile()).size()) {
                (_, width) if is_agent => ([width; 2], Extent::of_unit(width, nav.shape())),
                (Some(obstacle), _) => (obstacle.size.into(), Extent::rectangle(obstacle.size)),
                (None, _) => ([1; 2], Extent::CELL),
            };
            // An agent's `Transform` is between two ticks, and in mid-leap may be inside a wall.
            let space = || self.hierarchy.space(parent, grid);
            let cell = walker
                .map_or_else(|| nav.cell_of(transform.translation, size, &space()), Journey::cell);
            Some((entity, cell, extent))
        });
        let (entities, cells, extents): (Vec<_>, Vec<_>, Vec<_>) = found.collect();
        let goals = match (&cells[..], &extents[..]) {
            (&[only], [Extent::CELL]) => Goals::One(only),
            _ => Goals::Wide(Arc::new((cells, extents))),
        };
        let new = (goals, entities.into());
        let located =
            self.located.remove(&key).map(|old| old.0).filter(|old| *old == new).unwrap_or(new);
        self.located.insert(key, (located.clone(), true));
        located
    }
}
