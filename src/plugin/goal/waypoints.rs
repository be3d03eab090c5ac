//! Goals in a row.

use std::collections::VecDeque;

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

use crate::plugin::{
    Agent, Goal,
    order::{InOrder, SpawnOrder},
};

/// Gives an agent its next [`Goal`] whenever it has none. Remove this and the goal to stop it.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let guard = (Agent::new(2.0), Waypoints::patrol([(1, 1), (9, 1), (9, 6)].map(Goal::at)));
/// ```
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(Agent)]
#[non_exhaustive]
#[type_path = "bevy_courser::plugin::waypoints"]
pub struct Waypoints {
    /// The goals still to be set out for. A game may add to them.
    #[entities]
    pub goals: VecDeque<Goal>,
    /// Whether each goes to the back again.
    pub repeats: bool,
}

impl Waypoints {
    /// Each goal in turn. The component is removed once the last has been reached.
    pub fn once(goals: impl IntoIterator<Item = Goal>) -> Self {
        Self { goals: goals.into_iter().collect(), repeats: false }
    }

    /// Each goal in turn, round and round.
    pub fn patrol(goals: impl IntoIterator<Item = Goal>) -> Self {
        Self { repeats: true, ..Self::once(goals) }
    }
}

impl bevy_ecs::entity::MapEntities for Goal {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        <Self as Component>::map_entities(self, mapper);
    }
}

pub(in crate::plugin) fn hand_out(
    mut agents: Query<(Entity, &mut Waypoints, &SpawnOrder), Without<Goal>>,
    mut commands: InOrder,
) {
    for (agent, mut waypoints, &SpawnOrder(order)) in &mut agents {
        let Some(goal) = waypoints.goals.pop_front() else {
            commands.remove::<Waypoints>(order, agent);
            continue;
        };
        if waypoints.repeats {
            waypoints.goals.push_back(goal.clone());
        }
        commands.insert(order, agent, goal);
    }
}
