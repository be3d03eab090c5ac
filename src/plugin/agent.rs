//! Who is moving, and by which rules.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;

use super::{CourserSettings, Journey, NavGrid, Solid, planner::Planner};
use crate::{Cell, Heuristic, Profile};

/// Something that travels to its [`Goal`](super::Goal), from the cell under its `Transform`.
///
/// Add a [`Profile`] component to give it moves or costs of its own, and a [`Heuristic`] component
/// to override the [default](CourserSettings::heuristic). Setting its `Transform` teleports it.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(Transform, Journey)]
#[non_exhaustive]
pub struct Agent {
    /// Straight steps, or leaps, a second. At zero, below it or NaN, the agent stands still.
    pub speed: f32,
    /// Whether a step takes as long as it costs, so that mud is slow and a road quick.
    pub terrain_sets_pace: bool,
    /// Whether it walks [smoothed](crate::Request::smoothed) routes, at any angle. A [`Solid`] one does not.
    pub smooth: bool,
    /// How quickly it turns to face its way, in radians a second: along +X in the XY plane, and
    /// along −Z in the XZ plane. At zero its rotation is left alone.
    pub turn_rate: f32,
}

impl Agent {
    /// An agent with a [`speed`](Self::speed).
    pub const fn new(speed: f32) -> Self {
        Self { speed, terrain_sets_pace: false, smooth: false, turn_rate: 0.0 }
    }

    /// Turns [`smooth`](Self::smooth) on.
    #[must_use]
    pub const fn smoothed(self) -> Self {
        Self { smooth: true, ..self }
    }

    /// Sets [`turn_rate`](Self::turn_rate).
    #[must_use]
    pub const fn turning(self, turn_rate: f32) -> Self {
        Self { turn_rate, ..self }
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
/// It still gets routes. Steer it by [`Journey::next_step`]; it has arrived once its `Transform` is in
/// the route's last cell. Links and turns are then the game's to take, so it gets no
/// [`TookLink`](super::TookLink) and ignores [`StepsLeft`](super::StepsLeft).
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SelfMoved;

/// Cells that one agent treats as walls, such as those of its enemies.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Avoid(pub Vec<Cell>);

/// Reroutes agents whose rules are not those that they planned with.
pub(super) fn adopt_rules(
    settings: Res<CourserSettings>,
    mut grids: Query<(&NavGrid, &mut Planner)>,
    mut agents: Query<(
        Entity,
        &mut Journey,
        Option<&Profile>,
        Option<&Heuristic>,
        Option<&Avoid>,
        &Agent,
        Has<Solid>,
        &mut Transform,
    )>,
    changed: Query<
        Entity,
        Or<(Changed<Profile>, Changed<Heuristic>, Changed<Avoid>, Changed<Agent>, Added<Solid>)>,
    >,
    mut unchecked: ResMut<Unchecked>,
) {
    if settings.is_changed() {
        unchecked.0.extend(agents.iter().map(|(agent, ..)| agent));
    } else {
        unchecked.0.extend(&changed);
    }
    let mut agents = agents.iter_many_mut(unchecked.0.drain(..));
    while let Some((
        agent,
        mut journey,
        profile,
        heuristic,
        avoid,
        &Agent { smooth, .. },
        is_solid,
        mut transform,
    )) = agents.fetch_next()
    {
        let (heuristic, avoided) =
            (heuristic.unwrap_or(&settings.heuristic), avoid.map_or(&[][..], |it| &it.0));
        let (rules, smooth) = (&journey.rules, smooth && !is_solid);
        if (rules.profile.as_ref(), &rules.heuristic, rules.avoided(), rules.smoothed)
            == (profile, heuristic, avoided, smooth)
        {
            continue;
        }
        // A unit of another size may be on another cell.
        transform.set_changed();
        let other_profile = rules.profile.as_ref() != profile;
        let rules = &mut journey.rules;
        (rules.profile, rules.heuristic, rules.smoothed) =
            (profile.cloned(), heuristic.clone(), smooth);
        rules.avoided = (!avoided.is_empty()).then(|| avoided.into());
        if let Some((nav, mut planner)) = journey.grid.and_then(|grid| grids.get_mut(grid).ok()) {
            if other_profile {
                journey.footed = journey.can_stand(nav, journey.cell);
            }
            planner.ask(agent, &mut journey);
        }
    }
}

/// Agents for [`adopt_rules`] to look at.
#[derive(Resource, Default)]
pub(super) struct Unchecked(Vec<Entity>);

/// Change detection misses a removal, and `RemovedComponents` can expire between two ticks.
pub(super) fn fall_back_on_defaults(
    removed: On<Remove, (Profile, Heuristic, Avoid, Solid)>,
    mut unchecked: ResMut<Unchecked>,
) {
    unchecked.0.push(removed.entity);
}
