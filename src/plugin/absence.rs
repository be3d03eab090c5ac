//! Entities that are `Disabled` for a while, and agents whose routes the game takes away.
//!
//! The plugin's queries miss all that happens to a disabled entity, so it is looked at afresh.

use bevy_ecs::{entity::MapEntities, entity_disabling::Disabled, prelude::*};
use bevy_transform::components::Transform;

use super::{
    Goal, Journey, NavGrid,
    agent::{Unchecked, hand_over::Released},
    nav_grid::{fixtures::Fittings, obstacle::Covers},
    order::InOrder,
    planner::Planner,
};
use crate::{OnAdd, OnRemove, route::Route};

/// What has happened since the last tick.
#[derive(Resource, MapEntities, Clone, Default)]
pub(super) struct Interrupted {
    #[entities]
    enabled: Vec<Entity>,
    #[entities]
    unrouted: Vec<Entity>,
}

pub(super) fn put_away(added: OnAdd<Disabled>, mut laid: ParamSet<(Covers, Fittings)>) {
    laid.p0().lift(added.entity);
    laid.p1().take_off(added.entity);
}

pub(super) fn note_enabled(removed: OnRemove<Disabled>, mut interrupted: ResMut<Interrupted>) {
    interrupted.enabled.push(removed.entity);
}

pub(super) fn note_unrouted(removed: OnRemove<Route>, mut interrupted: ResMut<Interrupted>) {
    interrupted.unrouted.push(removed.entity);
}

/// Has the systems that follow look at all that has been enabled.
pub(super) fn mark_enabled(
    interrupted: Res<Interrupted>,
    mut inputs: Query<(&mut Transform, Option<&mut Goal>)>,
    mut unchecked: ResMut<Unchecked>,
    mut released: ResMut<Released>,
) {
    for &entity in &interrupted.enabled {
        if let Ok((mut transform, goal)) = inputs.get_mut(entity) {
            transform.set_changed();
            if let Some(mut goal) = goal {
                goal.set_changed();
            }
        }
    }
    unchecked.0.extend(&interrupted.enabled);
    released.0.extend(&interrupted.enabled);
}

pub(super) fn resume(
    mut interrupted: ResMut<Interrupted>,
    mut agents: Query<(&mut Journey, &mut Transform, Has<Route>)>,
    mut grids: Query<(&NavGrid, &mut Planner)>,
    mut commands: InOrder,
) {
    let Interrupted { enabled, unrouted } = &mut *interrupted;
    let all =
        enabled.drain(..).map(|it| (it, true)).chain(unrouted.drain(..).map(|it| (it, false)));
    for (entity, was_disabled) in all {
        let Ok((mut journey, mut transform, has_route)) = agents.get_mut(entity) else { continue };
        let Some((nav, mut planner)) = journey.grid().and_then(|grid| grids.get_mut(grid).ok())
        else {
            continue;
        };
        if was_disabled {
            if let Some(from) = journey.state.resume(entity.into(), &nav.map, &mut planner.queue) {
                commands.trigger(
                    journey.state.order,
                    journey.show_displaced(entity, from, nav, &mut transform),
                );
            }
        } else if !has_route && !journey.state.intent.is_idle() {
            // The plugin takes routes away too, but only from those that arrive, stop or fail.
            journey.state.replan(entity.into(), &mut planner.queue);
        }
    }
}
