//! Where an agent is going.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

use super::{Agent, Journey, Status, planner::Planner};
use crate::{Cell, NoRoute, Route};

/// Insert this on an [`Agent`] to send it somewhere, and remove it to stop the agent at the next
/// cell.
///
/// The plugin answers with a [`Route`] component, usually in the next tick; until then the agent
/// keeps to its old route. On arrival it removes both. If there is no route the goal stays, and is
/// tried again whenever an edit could help.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[require(Agent)]
pub struct Goal {
    cell: Cell,
}

impl Goal {
    /// One cell.
    pub fn at(cell: impl Into<Cell>) -> Self {
        Self { cell: cell.into() }
    }

    /// The cell to reach.
    pub fn cell(&self) -> Cell {
        self.cell
    }
}

/// An agent has reached its goal. Its [`Goal`] is already removed, so an observer may insert the next.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arrived {
    /// The agent.
    pub entity: Entity,
    /// The cell it has reached.
    pub cell: Cell,
}

/// Asks for a route to each new goal.
pub(super) fn adopt(
    mut agents: Query<(Entity, &Goal, &mut Journey), Changed<Goal>>,
    mut planners: Query<&mut Planner>,
    mut commands: Commands,
) {
    for (agent, goal, mut journey) in &mut agents {
        if journey.goal == Some(goal.cell) && !matches!(journey.status, Status::Failed(_)) {
            continue;
        }
        (journey.goal, journey.outcome) = (Some(goal.cell), None);
        match journey.grid.and_then(|grid| planners.get_mut(grid).ok()) {
            Some(mut planner) => planner.ask(agent, &mut journey),
            None => journey.fail(agent, NoRoute::NoGrid, &mut commands),
        }
    }
}

/// Drops the route of an agent that has lost its goal.
pub(super) fn forget(
    removed: On<Remove, Goal>,
    mut journeys: Query<&mut Journey>,
    mut commands: Commands,
) {
    if let Ok(mut journey) = journeys.get_mut(removed.entity) {
        (journey.goal, journey.outcome, journey.status) = (None, None, Status::Idle);
        commands.entity(removed.entity).try_remove::<Route>();
    }
}

/// A command that ends a trip, unless the game has just given the agent another goal.
pub(super) fn arrive(entity: Entity, cell: Cell) -> impl FnOnce(&mut World) {
    move |world| {
        if let Ok(mut agent) = world.get_entity_mut(entity)
            && agent.get::<Goal>() == Some(&Goal { cell })
        {
            agent.remove::<(Goal, Route)>();
            world.trigger(Arrived { entity, cell });
        }
    }
}
