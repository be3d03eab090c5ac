//! All that the plugin knows, to return to.

mod column;

use std::{fmt, sync::Arc};

use bevy_ecs::{
    entity::{EntityHashMap, EntityHashSet, MapEntities},
    entity_disabling::Disabled,
    prelude::*,
};
use bevy_transform::components::Transform;

use self::column::{Column, Known, each};
use super::{
    Agent, Avoid, CourserSettings, FlowField, FreeMoving, Goal, HandOver, Influence, Journey,
    LinkTo, Moving, NavGrid, Obstacle, OnGrid, Partition, Paused, Pinned, RightOfWay, SelfMoved,
    Solid, Steering, StepsLeft, Waypoints,
    absence::Interrupted,
    agent::{Unchecked, hand_over::Released},
    crowd::GridCrowd,
    free_movement::GridDiscs,
    goal::{
        adoption::{LastAdopted, Tracking},
        flow_field::Flowing,
    },
    nav_grid::{
        Placement,
        edits::LastSeen,
        fixtures::{Fitted, Unfitted},
        influence::{Influencing, Written},
        obstacle::Covering,
    },
    order::{SpawnOrder, Spawned},
    planner::Planner,
};
use crate::{
    crowd::live::CrowdSnapshot, geometry::Layout, index::MapSnapshot, map::Profile, route::Route,
    search::Heuristic,
};

/// All that the plugin knows at one moment, for rollback netcode and for undo.
///
/// After a [`restore`](Self::restore), the same orders play out on the same ticks. It holds each grid with
/// its indexes and searches, and the plugin's components and the `Transform` and `Disabled` of each
/// agent, obstacle, fixture and flow field. The rest of the world, with `Time` and the hierarchy, is the game's.
///
/// Take and restore it outside the plugin's [systems](super::CourserSystems). It is cheap to clone, and
/// shares with the last one whatever part of a grid has not been edited.
///
/// ```
/// # use bevy_courser::Snapshot;
/// # use bevy_ecs::{entity::EntityHashMap, prelude::*};
/// #[derive(Resource, Default)]
/// struct History(Vec<Snapshot>, EntityHashMap<Entity>);
///
/// fn remember(world: &mut World) {
///     let snapshot = Snapshot::take(world);
///     world.resource_mut::<History>().0.push(snapshot);
/// }
///
/// fn undo(world: &mut World) {
///     world.resource_scope(|world, mut history: Mut<History>| {
///         if let Some(last) = history.0.pop() {
///             last.restore(world, &mut history.1);
///         }
///     });
/// }
/// ```
#[doc(alias("rollback", "GGRS", "checkpoint", "undo"))]
#[derive(Clone)]
pub struct Snapshot(Arc<Contents>);

struct Contents {
    entities: Vec<Entity>,
    columns: Vec<Box<dyn Column>>,
    grids: Vec<GridSnapshot>,
    /// Those whose goals or flow fields the plugin has taken in.
    adopted: [Vec<Entity>; 2],
    resources: Option<(CourserSettings, Spawned, Interrupted, Unchecked, Released, Unfitted)>,
}

struct GridSnapshot {
    entity: Entity,
    map: MapSnapshot,
    layout: Layout,
    placement: Option<Placement>,
    crowd: CrowdSnapshot,
}

impl Snapshot {
    /// It changes nothing, so a game plays out alike whether or not it takes any.
    pub fn take(world: &World) -> Self {
        macro_rules! columns {
            ($kind:ident: $($component:ty),*) => { [$(column::$kind::<$component>(world)),*] };
        }
        // Each comes before those that it requires.
        let given = columns!(mutable: Goal, Waypoints, FreeMoving, Pinned, RightOfWay, Solid, Agent, Avoid, Paused,
            SelfMoved, StepsLeft, FlowField, Obstacle, Partition, LinkTo, Influence);
        let kept = columns!(mutable: Journey, Steering, Moving, Tracking, Flowing, Covering, Fitted, Influencing,
            Planner, GridDiscs, LastSeen, Written);
        let fixed = columns!(immutable: Route, HandOver);
        let shared = columns!(shared: Transform, Disabled, Profile, Heuristic);
        let grids = each::<(Entity, &NavGrid, &GridCrowd), _>(world, |(entity, nav, crowd)| {
            let (map, crowd) = (nav.map.snapshot(), crowd.0.snapshot());
            Some(GridSnapshot { entity, map, layout: nav.layout, placement: nav.placement, crowd })
        });
        let resources = || {
            Some((
                copy(world)?,
                copy(world)?,
                copy(world)?,
                copy(world)?,
                copy(world)?,
                copy(world)?,
            ))
        };
        Self(Arc::new(Contents {
            entities: each::<Entity, _>(world, Some),
            columns: given
                .into_iter()
                .chain(kept)
                .chain(fixed)
                .chain(shared)
                .chain([
                    column::shared_immutable::<OnGrid>(world),
                    column::mutable::<SpawnOrder>(world),
                ])
                .collect(),
            adopted: [adopted::<Goal>(world), adopted::<FlowField>(world)],
            resources: resources(),
            grids,
        }))
    }

    /// Puts all that back, in the world that it was taken from.
    ///
    /// An entity that has been spawned since loses the plugin's components, and is the game's to despawn.
    /// One that has been despawned is spawned again with those, and entered in `respawned` by its old id.
    /// A game that has already spawned it again enters it there first. Keep that map from call to call.
    pub fn restore(&self, world: &mut World, respawned: &mut EntityHashMap<Entity>) {
        let contents = &*self.0;
        let known = &mut Known::new(world, &contents.entities, respawned);
        // The plugin's observers answer what is added and removed, so all values are written after that.
        let grids: EntityHashSet =
            contents.grids.iter().map(|it| known.get_mapped(it.entity)).collect();
        for extra in
            each::<(Entity, &NavGrid), _>(world, |it| (!grids.contains(&it.0)).then_some(it.0))
        {
            _ = world.get_entity_mut(extra).map(|mut it| _ = it.remove::<(NavGrid, GridCrowd)>());
        }
        for &grid in &grids {
            _ = world.get_entity_mut(grid).map(|mut it| _ = it.insert_if_new(NavGrid::default()));
        }
        for column in &contents.columns {
            column.add_and_remove(world, known);
        }
        world.flush();
        for column in &contents.columns {
            column.write(world, known);
        }
        for grid in &contents.grids {
            grid.restore(world, known);
        }
        mark_adopted::<Goal>(world, &contents.adopted[0], known);
        mark_adopted::<FlowField>(world, &contents.adopted[1], known);
        if let Some((settings, spawned, mut interrupted, mut unchecked, mut released, unfitted)) =
            contents.resources.clone()
        {
            interrupted.map_entities(known);
            unchecked.0.map_entities(known);
            released.0.map_entities(known);
            if world.get_resource() != Some(&settings) {
                world.insert_resource(settings);
            }
            world.insert_resource(spawned);
            world.insert_resource(interrupted);
            world.insert_resource(unchecked);
            world.insert_resource(released);
            world.insert_resource(unfitted);
        }
    }
}

impl GridSnapshot {
    fn restore(&self, world: &mut World, known: &mut Known) {
        let entity = known.get_mapped(self.entity);
        if let Some(mut nav) = world.get_mut::<NavGrid>(entity) {
            nav.map.restore(&self.map);
            (nav.layout, nav.placement) = (self.layout, self.placement);
            for names in known.renamed() {
                nav.map.edit().0.rename_cover(names.map(Entity::to_bits));
            }
        }
        if let Some(mut crowd) = world.get_mut::<GridCrowd>(entity) {
            crowd.0.restore(&self.crowd, |id| known.get_mapped(id.into()).into());
        }
    }
}

fn copy<R: Resource + Clone>(world: &World) -> Option<R> {
    world.get_resource().cloned()
}

/// To the plugin, a change to any other component is nothing unless its value differs.
fn adopted<C: Component>(world: &World) -> Vec<Entity> {
    let (last, now) = (world.get_resource::<LastAdopted>(), world.read_change_tick());
    each::<(Entity, Ref<C>), _>(world, |(entity, it)| {
        (!it.last_changed().is_newer_than(last?.0, now)).then_some(entity)
    })
}

fn mark_adopted<C: Component<Mutability = bevy_ecs::component::Mutable>>(
    world: &mut World,
    entities: &[Entity],
    known: &mut Known,
) {
    let Some(last) = world.get_resource::<LastAdopted>().map(|it| it.0) else { return };
    for &entity in entities {
        if let Some(mut component) = world.get_mut::<C>(known.get_mapped(entity)) {
            component.set_last_changed(last);
        }
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("entities", &self.0.entities.len()).finish_non_exhaustive()
    }
}
