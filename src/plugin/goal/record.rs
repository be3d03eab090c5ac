//! What the game has asked of an agent, and what it has been told.

use std::sync::Arc;

use bevy_ecs::{entity::MapEntities, prelude::*};

use crate::{geometry::Cell, plugin::Goal, route::NoRoute};

/// What always holds: it has a goal just when the agent has a destination, and the game is told of
/// one goal's failure once for each reason in a row.
#[derive(Clone, Debug, Default)]
pub(in crate::plugin) struct GoalRecord {
    /// The goal as it was last adopted.
    pub(super) goal: Option<Goal>,
    /// The entity on each of the destination's cells, if the goal is made of entities.
    pub(super) targets: Arc<[Entity]>,
    /// All the entities that the goal names.
    pub(super) named: Option<Arc<[Entity]>>,
    /// What the game was last told about this goal.
    outcome: Option<Result<(), NoRoute>>,
}

impl MapEntities for GoalRecord {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.goal.map_entities(mapper);
        for list in self.named.iter_mut().chain([&mut self.targets]) {
            *list = list.iter().map(|&it| mapper.get_mapped(it)).collect();
        }
    }
}

impl GoalRecord {
    pub(super) fn begin(&mut self, goal: Option<Goal>) {
        *self = Self { goal, ..Self::default() };
    }

    #[inline]
    pub fn names_entities(&self) -> bool {
        self.named.is_some()
    }

    /// The entity of the flow field that it follows.
    pub fn field(&self) -> Option<Entity> {
        self.goal.as_ref()?.field()
    }

    /// The cells and the waypoints of the route that it has been given.
    pub fn given_route(&self) -> Option<[&[Cell]; 2]> {
        self.goal.as_ref()?.given_route()
    }

    /// Tells whether a route is not the first answer to this goal.
    pub fn note_route(&mut self) -> bool {
        self.outcome.replace(Ok(())).is_some()
    }

    /// Tells whether a failure is news to the game.
    pub fn note_failure(&mut self, reason: NoRoute) -> bool {
        self.outcome.replace(Err(reason)) != Some(Err(reason))
    }
}
