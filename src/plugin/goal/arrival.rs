//! The end of a trip.

use bevy_ecs::prelude::*;

use crate::{
    geometry::Cell,
    plugin::{Goal, Journey, NavGrid, order::InOrder},
    route::Route,
};

/// An agent has ended its route. Its [`Goal`] is already removed, so an observer may insert the next.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arrived {
    /// The agent.
    pub entity: Entity,
    /// The cell it stands on.
    pub cell: Cell,
    /// The cell it was making for, which it may be beside.
    pub goal: Cell,
    /// The entity there, if the goal was made of entities.
    pub target: Option<Entity>,
    /// `false` if it has only come as close as it can: by [`Goal::or_closest`], or because it is
    /// [`Solid`](crate::Solid) and has stopped near a goal that was taken.
    pub reached: bool,
}

/// Ends a trip if the agent is at the end of its route. It then tells whether the agent has come as
/// near as it asked.
pub(in crate::plugin) fn arrive_if_there(
    entity: Entity,
    journey: &Journey,
    route: Option<&Route>,
    nav: &NavGrid,
    commands: &mut InOrder,
) -> Option<bool> {
    let route = route.filter(|route| journey.state.has_finished(route))?;
    let reached = journey.state.has_reached(&nav.map, route);
    arrive(entity, journey, route, reached, commands);
    Some(reached)
}

/// Ends a trip, unless the game has just given the agent another goal.
pub(in crate::plugin) fn arrive(
    entity: Entity,
    Journey { state, record, .. }: &Journey,
    route: &Route,
    reached: bool,
    commands: &mut InOrder,
) {
    let goals = state.intent.destination().into_iter().flat_map(|it| it.goals.cells());
    let target = goals
        .zip(&*record.targets)
        .find(|(cell, _)| **cell == route.aim)
        .map(|(_, &target)| target);
    let (arrived, goal) = (
        Arrived { entity, cell: state.cell(), goal: route.aim, target, reached },
        record.goal.clone(),
    );
    commands.queue(state.order, move |world| {
        if let Ok(mut agent) = world.get_entity_mut(entity)
            && agent.get::<Goal>() == goal.as_ref()
            && agent.contains::<Route>()
        {
            agent.remove::<(Goal, Route)>();
            world.trigger(arrived);
        }
    });
}
