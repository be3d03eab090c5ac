//! Who is moving, and by which rules.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;

use super::{CourserSettings, Journey, NavGrid, planner::Planner};
use crate::{Heuristic, Profile};

/// Something that travels to its [`Goal`](super::Goal), from the cell under its `Transform`.
///
/// Add a [`Profile`] component to give it moves or costs of its own, and a [`Heuristic`] component
/// to override the [default](CourserSettings::heuristic). Setting its `Transform` teleports it.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Transform, Journey)]
#[non_exhaustive]
pub struct Agent {
    /// Straight steps, or leaps, a second. At zero, below it or NaN, the agent stands still.
    pub speed: f32,
    /// Whether a step takes as long as it costs, so that mud is slow and a road quick.
    pub terrain_sets_pace: bool,
}

impl Agent {
    /// An agent with a [`speed`](Self::speed).
    pub const fn new(speed: f32) -> Self {
        Self { speed, terrain_sets_pace: false }
    }

    /// Turns [`terrain_sets_pace`](Self::terrain_sets_pace) on.
    #[must_use]
    pub const fn paced_by_terrain(self) -> Self {
        Self { terrain_sets_pace: true, ..self }
    }
}

/// Four cells a second.
impl Default for Agent {
    fn default() -> Self {
        Self::new(4.0)
    }
}

/// Marks an agent that the game moves itself, for example with physics.
///
/// It still gets routes and events. Steer it toward [`Journey::next_cell`]; it has arrived once its
/// `Transform` is in the goal's cell.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct SelfMoved;

/// Reroutes agents whose profile or heuristic is not the one they planned with.
pub(super) fn adopt_rules(
    settings: Res<CourserSettings>,
    mut grids: Query<(&NavGrid, &mut Planner)>,
    mut agents: Query<(Entity, &mut Journey, Option<&Profile>, Option<&Heuristic>)>,
    changed: Query<Entity, Or<(Changed<Profile>, Changed<Heuristic>, Added<Agent>)>>,
    mut unchecked: ResMut<Unchecked>,
) {
    if settings.is_changed() {
        unchecked.0.extend(agents.iter().map(|(agent, ..)| agent));
    } else {
        unchecked.0.extend(&changed);
    }
    let mut agents = agents.iter_many_mut(unchecked.0.drain(..));
    while let Some((agent, mut journey, profile, heuristic)) = agents.fetch_next() {
        let heuristic = heuristic.unwrap_or(&settings.heuristic);
        if journey.profile.as_ref() == profile && journey.heuristic == *heuristic {
            continue;
        }
        (journey.profile, journey.heuristic) = (profile.cloned(), heuristic.clone());
        if let Some((nav, mut planner)) = journey.grid.and_then(|grid| grids.get_mut(grid).ok()) {
            journey.footed = journey.can_stand(nav, journey.cell);
            planner.ask(agent, &mut journey);
        }
    }
}

/// Agents for [`adopt_rules`] to look at.
#[derive(Resource, Default)]
pub(super) struct Unchecked(Vec<Entity>);

/// Change detection misses a removal, and `RemovedComponents` can expire between two ticks.
pub(super) fn fall_back_on_defaults(
    removed: On<Remove, (Profile, Heuristic)>,
    mut unchecked: ResMut<Unchecked>,
) {
    unchecked.0.push(removed.entity);
}
