//! Who is moving, and by which rules.

pub(super) mod hand_over;
pub(super) mod journey;
pub(super) mod movement;
pub(super) mod placement;
#[cfg(feature = "serde")]
mod saved;

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_time::Time;
use bevy_transform::components::Transform;
use glam::Quat;

use self::journey::Journey;
use super::{
    CourserSettings, FreeMoving, NavGrid, OnGrid, Solid, goal::adoption::Unadopted,
    nav_grid::edits::LastSeen, order::SpawnOrder, planner::Planner,
};
use crate::{
    OnRemove,
    agent::{AgentId, SearchOptions},
    crowd::free,
    geometry::{Cell, Cost},
    map::Profile,
    search::Heuristic,
};

/// Something that travels to its [`Goal`](super::Goal), from the cell under its `Transform`.
///
/// Add a [`Profile`] component to give it moves or costs of its own, and a [`Heuristic`] component
/// to override the [default](CourserSettings::heuristic). Setting its `Transform` teleports it,
/// but after a nudge of under a quarter of a cell it walks on.
///
/// ```
/// # use bevy_courser::prelude::*;
/// # fn spawn(mut commands: bevy_ecs::system::Commands) {
/// commands.spawn((Agent::new(6.0).smoothed().turning(8.0), Goal::at((12, 3))));
/// commands.spawn((Agent::new(2.0), Profile::new(Moves::Knight), Goal::at((7, 7))));
/// # }
/// ```
#[doc(alias("AgentPos", "unit", "actor"))]
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(Transform, Journey, SpawnOrder)]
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

    /// How much cost it covers in a tick.
    #[inline]
    pub(super) fn allowance(&self, time: &Time) -> u64 {
        (f64::from(self.speed) * (time.delta_secs_f64() * Cost::STEP.0 as f64)).round() as u64
    }

    pub(super) fn face(&self, transform: &mut Mut<Transform>, wanted: Option<Quat>, seconds: f32) {
        if let Some(wanted) = wanted {
            let turned =
                transform.rotation.rotate_towards(wanted, (self.turn_rate * seconds).min(4.0));
            transform.rotation = turned.normalize();
        }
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
/// the route's last cell. A [`FreeMoving`] one has a [`Steering`](super::Steering) instead. Links and turns are then the game's to take, so it gets no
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

type Options = (
    Option<&'static Profile>,
    Option<&'static Heuristic>,
    Option<&'static Avoid>,
    &'static Agent,
    Has<Solid>,
    Option<&'static FreeMoving>,
);

type OtherOptions = Or<(
    Changed<Profile>,
    Changed<Heuristic>,
    Changed<Avoid>,
    Changed<Agent>,
    Added<Solid>,
    Changed<FreeMoving>,
    Changed<OnGrid>,
)>;

/// Reroutes agents whose search options are not those that they planned with.
pub(super) fn adopt_options(
    settings: Res<CourserSettings>,
    mut grids: Query<(Entity, &NavGrid, &LastSeen, &mut Planner)>,
    mut agents: Query<(Entity, &mut Journey, &mut Transform, Option<&OnGrid>, Options)>,
    changed: Query<Entity, OtherOptions>,
    (mut unchecked, mut unadopted): (ResMut<Unchecked>, ResMut<Unadopted>),
) {
    // The profile of one that walks freely goes by its grid's.
    if settings.is_changed() || grids.iter().any(|(_, nav, seen, _)| !seen.is_the_same_grid(nav)) {
        unchecked.0.extend(agents.iter().map(|(agent, ..)| agent));
    } else {
        unchecked.0.extend(&changed);
    }
    unadopted.0.extend(&unchecked.0);
    let only = grids.single().ok().map(|(grid, ..)| grid);
    for entity in unchecked.0.drain(..) {
        let Ok((_, mut journey, mut transform, on_grid, options)) = agents.get_mut(entity) else {
            continue;
        };
        let (profile, heuristic, avoid, agent, is_solid, free) = options;
        let widened = free.and_then(|free| {
            let grid = journey.binding.clone().choose(on_grid, |it| grids.contains(it), only)?;
            let (nav, radius) = (grids.get(grid).ok()?.1, free::Limits::radius(free.radius));
            free::profile_for(radius, profile.unwrap_or(nav.profile()), nav.shape())
        });
        let (profile, heuristic) =
            (widened.as_ref().or(profile), heuristic.unwrap_or(&settings.heuristic));
        let (avoided, is_free) = (avoid.map_or(&[][..], |it| &it.0), free.is_some() && is_solid);
        let (old, smoothed) =
            (journey.state.intent.options(), is_free || (agent.smooth && !is_solid));
        if (old.profile.as_ref(), &old.heuristic, old.avoided(), old.smoothed, old.is_free)
            == (profile, heuristic, avoided, smoothed, is_free)
        {
            continue;
        }
        // A unit of another size may be on another cell.
        transform.set_changed();
        let has_other_profile = old.profile.as_ref() != profile;
        let avoided = (!avoided.is_empty()).then(|| avoided.into());
        journey.state.intent.set_options(SearchOptions {
            profile: profile.cloned(),
            heuristic: heuristic.clone(),
            avoided,
            smoothed,
            is_free,
        });
        if let Some((_, nav, _, mut planner)) =
            journey.grid().and_then(|grid| grids.get_mut(grid).ok())
        {
            if has_other_profile {
                journey.state.check_footing(&nav.map);
            }
            planner.queue.ask(entity.into(), &mut journey.state);
        }
    }
}

impl From<Entity> for AgentId {
    #[inline]
    fn from(entity: Entity) -> Self {
        Self(entity.to_bits())
    }
}

impl From<AgentId> for Entity {
    #[inline]
    fn from(id: AgentId) -> Self {
        Self::from_bits(id.0)
    }
}

/// Agents for [`adopt_options`] to look at.
#[derive(Resource, Clone, Default)]
pub(super) struct Unchecked(pub Vec<Entity>);

/// Change detection misses a removal, and `RemovedComponents` can expire between two ticks.
pub(super) fn fall_back_on_defaults(
    removed: OnRemove<(Profile, Heuristic, Avoid, Solid, FreeMoving)>,
    mut unchecked: ResMut<Unchecked>,
) {
    unchecked.0.push(removed.entity);
}
