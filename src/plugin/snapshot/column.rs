//! One kind of component, on each entity of a snapshot that had it.

use bevy_ecs::{
    component::Mutable,
    entity::{EntityHashMap, EntityHashSet},
    entity_disabling::Disabled,
    prelude::*,
    query::{QueryData, ROQueryItem},
};

use crate::plugin::order::SpawnOrder;

/// What comes of each entity that the plugin knows, and that has some data.
pub(super) fn each<D: QueryData, T>(
    world: &World,
    pick: impl FnMut(ROQueryItem<D>) -> Option<T>,
) -> Vec<T> {
    let query = world.try_query_filtered::<D, (With<SpawnOrder>, Allow<Disabled>)>();
    query.map_or_default(|mut query| {
        let all = query.iter(world);
        let mut picked = Vec::with_capacity(all.size_hint().1.unwrap_or(0));
        picked.extend(all.filter_map(pick));
        picked
    })
}

/// What a snapshot's entities are called now.
pub(super) struct Known<'a> {
    respawned: &'a EntityHashMap<Entity>,
    /// Those that it has, and the ones among them that have other ids.
    present: EntityHashSet,
    renamed: Vec<[Entity; 2]>,
}

/// An entity may have been spawned again more than once.
fn latest(respawned: &EntityHashMap<Entity>, entity: Entity) -> Entity {
    let ids = std::iter::successors(Some(entity), |it| {
        respawned.get(it).copied().filter(|next| next != it)
    });
    ids.take(respawned.len() + 1).last().unwrap_or(entity)
}

impl<'a> Known<'a> {
    /// Spawns those that are missing.
    pub fn new(
        world: &mut World,
        entities: &[Entity],
        respawned: &'a mut EntityHashMap<Entity>,
    ) -> Self {
        let (mut present, mut renamed) = (EntityHashSet::default(), Vec::new());
        for &old in entities {
            let mut new = latest(respawned, old);
            if world.get_entity(new).is_err() {
                let missing = std::mem::replace(&mut new, world.spawn_empty().id());
                respawned.insert(missing, new);
            }
            world.entity_mut(new).insert_if_new(SpawnOrder::default());
            present.insert(new);
            renamed.extend((new != old).then_some([old, new]));
        }
        Self { respawned, present, renamed }
    }

    pub fn renamed(&self) -> impl Iterator<Item = [Entity; 2]> {
        self.renamed.iter().copied()
    }
}

impl EntityMapper for Known<'_> {
    fn get_mapped(&mut self, source: Entity) -> Entity {
        latest(self.respawned, source)
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}

pub(super) trait Column: Send + Sync {
    /// Leaves it on just the entities that had it.
    fn add_and_remove(&self, world: &mut World, known: &mut Known);
    fn write(&self, world: &mut World, known: &mut Known);
}

struct Values<C> {
    all: Vec<(Entity, C)>,
    write: fn(&mut World, Entity, C),
    /// Whether an entity may have it before the plugin knows of that one. It then stays on one that the snapshot lacks.
    is_shared: bool,
}

fn values<C: Component + Clone>(
    world: &World,
    write: fn(&mut World, Entity, C),
    is_shared: bool,
) -> Box<dyn Column> {
    let all = each::<(Entity, &C), _>(world, |(entity, value)| Some((entity, value.clone())));
    Box::new(Values { all, write, is_shared })
}

fn assign<C: Component<Mutability = Mutable>>(world: &mut World, entity: Entity, value: C) {
    match world.get_mut(entity) {
        Some(mut own) => *own = value,
        None => insert(world, entity, value),
    }
}

fn insert<C: Component>(world: &mut World, entity: Entity, value: C) {
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        entity.insert(value);
    }
}

pub(super) fn mutable<C: Component<Mutability = Mutable> + Clone>(
    world: &World,
) -> Box<dyn Column> {
    values(world, assign::<C>, false)
}

pub(super) fn shared<C: Component<Mutability = Mutable> + Clone>(world: &World) -> Box<dyn Column> {
    values(world, assign::<C>, true)
}

fn replace<C: Component + PartialEq>(world: &mut World, entity: Entity, value: C) {
    if world.get(entity) != Some(&value) {
        insert(world, entity, value);
    }
}

pub(super) fn immutable<C: Component + Clone + PartialEq>(world: &World) -> Box<dyn Column> {
    values(world, replace::<C>, false)
}

pub(super) fn shared_immutable<C: Component + Clone + PartialEq>(world: &World) -> Box<dyn Column> {
    values(world, replace::<C>, true)
}

impl<C: Component + Clone> Values<C> {
    fn mapped(value: &C, known: &mut Known) -> C {
        let mut value = value.clone();
        if !known.respawned.is_empty() {
            C::map_entities(&mut value, known);
        }
        value
    }
}

impl<C: Component + Clone> Column for Values<C> {
    fn add_and_remove(&self, world: &mut World, known: &mut Known) {
        for (entity, value) in &self.all {
            let entity = known.get_mapped(*entity);
            if world.get::<C>(entity).is_none() {
                insert(world, entity, Self::mapped(value, known));
            }
        }
        let mut holders = each::<(Entity, &C), _>(world, |it| Some(it.0));
        if holders.len() != self.all.len() {
            let had: EntityHashSet = self.all.iter().map(|it| known.get_mapped(it.0)).collect();
            holders
                .retain(|it| !had.contains(it) && (!self.is_shared || known.present.contains(it)));
            for extra in holders {
                _ = world.get_entity_mut(extra).map(|mut it| _ = it.remove::<C>());
            }
        }
    }

    fn write(&self, world: &mut World, known: &mut Known) {
        for (entity, value) in &self.all {
            (self.write)(world, known.get_mapped(*entity), Self::mapped(value, known));
        }
    }
}
