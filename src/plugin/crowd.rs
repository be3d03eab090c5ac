//! Solid agents: the components, and the adapter between those and a live [`Crowd`].

use bevy_ecs::{prelude::*, query::QueryData, system::SystemParam};
use bevy_reflect::prelude::*;
use bevy_time::Time;
use bevy_transform::components::Transform;

use super::{
    Agent, CourserSettings, FreeMoving, Journey, Moving, NavGrid, Paused, Rerouted, SelfMoved,
    StepsLeft, order::InOrder, planner::Planner,
};
use crate::{
    agent::AgentId,
    crowd::{
        live::{Agents, Crowd, CrowdEvent, Micros, Participant, Surroundings},
        right_of_way::{Mobility, Precedence},
    },
    geometry::Cell,
    route::Route,
};

/// Keeps an [`Agent`] from overlapping any other that has this component.
///
/// Solid agents never share a cell, swap cells or cross on a diagonal. They form lanes, overtake,
/// take turns in corridors, and back out of dead ends. An idle one steps aside and returns, unless it
/// is [`Pinned`] or has the [`RightOfWay`]. Those sent to one goal fill the area around it.
///
/// ```
/// # use bevy_courser::prelude::*;
/// # fn spawn(mut commands: bevy_ecs::system::Commands) {
/// for _ in 0..50 {
///     commands.spawn((Solid::default(), Goal::at((20, 20))));
/// }
/// # }
/// ```
#[doc(alias("Blocking", "collision", "avoidance"))]
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(Agent)]
#[non_exhaustive]
pub struct Solid {
    /// How long it may make no progress before it is [`Stuck`], as the number of steps that it
    /// could have taken meanwhile. Waiting in a queue that moves does not count.
    pub patience: u32,
}

impl Solid {
    /// A solid agent with some [`patience`](Self::patience).
    pub const fn with_patience(patience: u32) -> Self {
        Self { patience }
    }
}

/// A patience of 16 steps, which at the default speed is four seconds.
impl Default for Solid {
    fn default() -> Self {
        Self::with_patience(16)
    }
}

/// A [`Solid`] agent that is never pushed, so that others go round it. It still goes to its own goals.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(Solid)]
pub struct Pinned;

/// Who yields to whom among [`Solid`] agents. One without it has a weight of 0, and is on side 0.
///
/// ```
/// # use bevy_courser::prelude::*;
/// # fn spawn(mut commands: bevy_ecs::system::Commands) {
/// // A tank of the second army, for which its own soldiers make way.
/// commands.spawn((RightOfWay::weight(5).on_side(1), Goal::at((20, 20))));
/// # }
/// ```
#[doc(alias("priority", "mass", "team", "faction"))]
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(Solid)]
#[non_exhaustive]
pub struct RightOfWay {
    /// It goes before any that are lighter, and they never push it.
    pub weight: u8,
    /// Agents of different sides never push each other. They go round, or wait.
    pub side: u8,
}

impl RightOfWay {
    /// A [`weight`](field@Self::weight), on side 0.
    pub const fn weight(weight: u8) -> Self {
        Self { weight, side: 0 }
    }

    /// Sets the [`side`](Self::side).
    #[must_use]
    pub const fn on_side(self, side: u8) -> Self {
        Self { side, ..self }
    }
}

/// A [`Solid`] agent has run out of [patience](Solid::patience). It keeps its goal, waits without
/// stepping aside, and goes on when it can. It is reported again only after it has made progress.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stuck {
    /// The agent.
    pub entity: Entity,
    /// The cell it waits on.
    pub cell: Cell,
}

#[derive(Component, Default)]
pub(super) struct GridCrowd(pub Crowd);

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct SolidAgent {
    entity: Entity,
    agent: &'static Agent,
    solid: &'static Solid,
    journey: &'static mut Journey,
    route: Option<&'static Route>,
    right_of_way: Option<&'static RightOfWay>,
    steps_left: Option<&'static StepsLeft>,
    pinned: Has<Pinned>,
    paused: Has<Paused>,
    self_moved: Has<SelfMoved>,
    moving: Has<Moving>,
}

impl SolidAgentItem<'_, '_> {
    /// It leaves `Journey` unmarked: whatever a game can see of a change follows in a move or a search.
    #[inline]
    fn participant(&mut self, time: &Time) -> Participant<'_> {
        let journey = self.journey.bypass_change_detection();
        Participant {
            id: self.entity.into(),
            keeps_route: journey.record.given_route().is_some(),
            state: &mut journey.state,
            route: self.route,
            step_time: Micros::from((1e6 / self.agent.speed) as u32).max(elapsed(time)).max(1),
            terrain_sets_pace: self.agent.terrain_sets_pace,
            precedence: self.right_of_way.copied().unwrap_or_default().into(),
            allowance: self.agent.allowance(time),
            patience: self.solid.patience,
            steps_left: self.steps_left.map(|left| left.0),
            mobility: mobility(
                self.agent.speed > 0.0 && !self.paused && !self.self_moved,
                self.pinned,
            ),
            is_self_moved: self.self_moved,
        }
    }
}

impl From<RightOfWay> for Precedence {
    #[inline]
    fn from(RightOfWay { weight, side }: RightOfWay) -> Self {
        Self { weight, side }
    }
}

#[inline]
pub(super) fn mobility(can_move: bool, is_pinned: bool) -> Mobility {
    match can_move {
        false => Mobility::Frozen,
        true if is_pinned => Mobility::Pinned,
        true => Mobility::Yielding,
    }
}

fn elapsed(time: &Time) -> Micros {
    time.delta().as_micros() as Micros
}

struct Solids<'a, 'w, 's> {
    query: &'a mut Query<'w, 's, SolidAgent>,
    time: &'a Time,
}

impl Agents for Solids<'_, '_, '_> {
    #[inline]
    fn edit<T>(&mut self, id: AgentId, edit: impl FnOnce(Participant) -> T) -> Option<T> {
        Some(edit(self.query.get_mut(id.into()).ok()?.participant(self.time)))
    }
}

/// Passes on what a crowd has told.
#[derive(SystemParam)]
pub(super) struct Reporter<'w, 's> {
    events: Local<'s, Vec<(AgentId, CrowdEvent)>>,
    transforms: Query<'w, 's, &'static mut Transform>,
    commands: InOrder<'w, 's>,
}

impl Reporter<'_, '_> {
    fn report(&mut self, nav: &NavGrid, solids: &mut Query<SolidAgent>) {
        for (id, event) in self.events.drain(..) {
            let Ok(mut agent) = solids.get_mut(id.into()) else { continue };
            let (entity, order) = (agent.entity, agent.journey.state.order);
            match event {
                CrowdEvent::Displaced { from } => {
                    if let Ok(mut transform) = self.transforms.get_mut(entity) {
                        let displaced =
                            agent.journey.show_displaced(entity, from, nav, &mut transform);
                        self.commands.trigger(order, displaced);
                    }
                }
                CrowdEvent::Rerouted => self.commands.trigger(order, Rerouted { entity }),
                CrowdEvent::Stuck(cell) => self.commands.trigger(order, Stuck { entity, cell }),
                CrowdEvent::Woken if !agent.moving => self.commands.insert(order, entity, Moving),
                CrowdEvent::Woken => {}
            }
        }
    }
}

pub(super) fn update_members(
    time: Res<Time>,
    mut grids: Query<(Entity, &mut NavGrid, &mut GridCrowd, &mut Planner)>,
    mut queries: ParamSet<(
        Query<(Entity, &Journey), (With<Solid>, With<Agent>, Without<FreeMoving>)>,
        Query<SolidAgent>,
    )>,
    mut reporter: Reporter,
) {
    for (grid, mut nav, mut crowd, mut planner) in &mut grids {
        let journeys = queries.p0();
        let on_grid = journeys.iter().filter(|(_, journey)| journey.grid() == Some(grid));
        let newcomers = crowd.0.check_members(
            &nav.map,
            on_grid.map(|(entity, journey)| (entity.into(), &journey.state)),
        );
        let mut solids = queries.p1();
        for agent in newcomers.iter().filter_map(|&id| solids.get(id.into()).ok()) {
            planner.keep_profile(&mut nav, &agent.journey.state);
        }
        let agents = &mut Solids { query: &mut solids, time: &time };
        let around = Surroundings {
            map: &nav.map,
            agents,
            queue: &mut planner.queue,
            events: &mut reporter.events,
        };
        crowd.0.admit(newcomers, around);
        reporter.report(&nav, &mut solids);
    }
}

pub(super) fn book_steps(
    time: Res<Time>,
    settings: Res<CourserSettings>,
    mut grids: Query<(&NavGrid, &mut GridCrowd, &mut Planner)>,
    mut solids: Query<SolidAgent>,
    mut reporter: Reporter,
) {
    for (nav, mut crowd, mut planner) in &mut grids {
        let agents = &mut Solids { query: &mut solids, time: &time };
        let around = Surroundings {
            map: &nav.map,
            agents,
            queue: &mut planner.queue,
            events: &mut reporter.events,
        };
        let spent = crowd.0.book_steps(around, elapsed(&time), settings.budget);
        planner.owed += spent;
        let routes = crowd.0.take_routes().map(|(id, route)| (Entity::from(id), route));
        super::planner::hand_out(routes.collect(), &mut reporter.commands.first);
        reporter.report(nav, &mut solids);
    }
}
