//! Entities that are `Disabled` for a while, and agents whose routes the game takes away.
//!
//! The plugin's queries miss all that happens to a disabled entity, so it is looked at afresh.

use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use bevy_transform::components::Transform;

use super::{
    Goal, Journey, NavGrid,
    agent::{Unchecked, hand_over::Released},
    nav_grid::{fixtures::Fittings, obstacle::Covers},
    planner::Planner,
};
use crate::{OnAdd, OnRemove, agent::Status, route::Route};

/// What has happened since the last tick.
#[derive(Resource, Default)]
pub(super) struct Interrupted {
    enabled: Vec<Entity>,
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

pub(super) fn resume(
    mut interrupted: ResMut<Interrupted>,
    mut inputs: Query<(&mut Transform, Option<&mut Goal>)>,
    mut agents: Query<(&mut Journey, Has<Route>)>,
    mut grids: Query<(&NavGrid, &mut Planner)>,
    mut unchecked: ResMut<Unchecked>,
    mut released: ResMut<Released>,
) {
    let Interrupted { enabled, unrouted } = &mut *interrupted;
    for &entity in &*enabled {
        if let Ok((mut transform, goal)) = inputs.get_mut(entity) {
            transform.set_changed();
            if let Some(mut goal) = goal {
                goal.set_changed();
            }
        }
    }
    unchecked.0.extend(&*enabled);
    released.0.extend(&*enabled);
    // The plugin takes routes away too, but only from those that arrive, stop or fail.
    unrouted.retain(|&entity| {
        agents.get(entity).is_ok_and(|(journey, has_route)| {
            !has_route && !matches!(journey.status(), Status::Idle | Status::Failed(_))
        })
    });
    for entity in enabled.drain(..).chain(unrouted.drain(..)) {
        if let Ok((mut journey, _)) = agents.get_mut(entity)
            && let Some((nav, mut planner)) =
                journey.grid().and_then(|grid| grids.get_mut(grid).ok())
        {
            journey.state.resume(entity.into(), &nav.map, &mut planner.queue);
        }
    }
}
