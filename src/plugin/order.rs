//! The order in which entities are served where they tie, and in which their events come.
//!
//! That of Bevy's queries will not do. It changes whenever a component is added or removed, and
//! differs between platforms.

use bevy_ecs::{lifecycle::HookContext, prelude::*, system::SystemParam, world::DeferredWorld};

/// Counts up as entities get their first component of the plugin's.
#[derive(Component, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[component(on_add = number, clone_behavior = Ignore)]
pub(super) struct SpawnOrder(pub u64);

#[derive(Resource, Clone, Default)]
pub(super) struct Spawned(u64);

fn number(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(mut spawned) = world.get_resource_mut::<Spawned>() else { return };
    spawned.0 += 1;
    let number = spawned.0;
    if let Some(mut order) = world.get_mut::<SpawnOrder>(entity) {
        order.0 = number;
    }
}

type Deferred = Box<dyn FnOnce(&mut World) + Send>;

/// Commands that take effect in the order of the agents that they are for, after any plain ones.
#[derive(SystemParam)]
pub(super) struct InOrder<'w, 's> {
    pub first: Commands<'w, 's>,
    pending: Local<'s, Vec<(u64, Deferred)>>,
}

impl InOrder<'_, '_> {
    pub fn queue(&mut self, order: u64, command: impl FnOnce(&mut World) + Send + 'static) {
        self.pending.push((order, Box::new(command)));
    }

    pub fn trigger(&mut self, order: u64, event: impl for<'a> Event<Trigger<'a>: Default>) {
        self.queue(order, |world| world.trigger(event));
    }

    pub fn insert(&mut self, order: u64, entity: Entity, bundle: impl Bundle) {
        self.queue(order, move |world| {
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                entity.insert(bundle);
            }
        });
    }

    pub fn remove<B: Bundle>(&mut self, order: u64, entity: Entity) {
        self.queue(order, move |world| {
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                entity.remove::<B>();
            }
        });
    }
}

impl Drop for InOrder<'_, '_> {
    fn drop(&mut self) {
        self.pending.sort_by_key(|it| it.0);
        self.pending.drain(..).for_each(|(_, command)| self.first.queue(command));
    }
}
