//! Agents that walk as discs: the components, and the adapter between those and a [`FreeCrowd`].

use bevy_ecs::{prelude::*, query::QueryData};
use bevy_reflect::prelude::*;
use bevy_time::Time;
use bevy_transform::components::Transform;
use glam::{Vec2, Vec3};

use super::{
    Agent, CourserSettings, HandOver, Journey, Moving, NavGrid, Paused, Pinned, Rerouted,
    RightOfWay, SelfMoved, Solid, Stuck, TookLink, crowd::mobility, goal::arrival::arrive,
    order::InOrder, planner::Planner,
};
use crate::{
    OnRemove,
    agent::RequestQueue,
    crowd::free::{Disc, FreeCrowd, Limits, Outcome, Setting, Walker},
    geometry::Step,
    route::Route,
};

/// Makes a [`Solid`] agent a disc that walks at any angle, to the exact point of a
/// [`Goal::position`](super::Goal::position), and flows round others.
///
/// It never enters a wall, however it is pushed. [`Pinned`], [`RightOfWay`] and [`Stuck`] work as for
/// any solid agent, but it ignores [`StepsLeft`](super::StepsLeft). With [`SelfMoved`] it is left where it is, and its [`Steering`] says where to go.
///
/// ```
/// # use bevy_courser::prelude::*;
/// # fn spawn(mut commands: bevy_ecs::system::Commands, click: bevy_transform::components::Transform) {
/// let tank = FreeMoving::new(0.8).with_acceleration(6.0).with_turn_limit(3.0);
/// commands.spawn((tank, Agent::new(3.0), Goal::position(click.translation)));
/// # }
/// ```
#[doc(alias("ORCA", "RVO", "local avoidance", "radius", "boid"))]
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(Solid, Steering)]
#[non_exhaustive]
#[type_path = "bevy_courser::plugin"]
pub struct FreeMoving {
    /// In cells, and taken as from 0.05 to 4. Past 0.5 it plans as a [wider unit](crate::Profile::with_size).
    pub radius: f32,
    /// How quickly it gains and loses speed, in cells a second in each second. At zero there is no limit.
    pub acceleration: f32,
    /// How quickly its way may turn, in radians a second. It slows for a sharp turn. At zero there is no limit.
    pub turn_limit: f32,
}

impl FreeMoving {
    /// A disc with a [`radius`](Self::radius), and no limits.
    pub const fn new(radius: f32) -> Self {
        Self { radius, acceleration: 0.0, turn_limit: 0.0 }
    }

    /// Sets [`acceleration`](Self::acceleration).
    #[must_use]
    pub const fn with_acceleration(self, acceleration: f32) -> Self {
        Self { acceleration, ..self }
    }

    /// Sets [`turn_limit`](Self::turn_limit).
    #[must_use]
    pub const fn with_turn_limit(self, turn_limit: f32) -> Self {
        Self { turn_limit, ..self }
    }
}

/// A radius of 0.35 cells.
impl Default for FreeMoving {
    fn default() -> Self {
        Self::new(0.35)
    }
}

/// How a [`FreeMoving`] agent is moving, or with [`SelfMoved`] how it should. The plugin keeps it up to date.
///
/// ```
/// # use bevy_courser::prelude::*;
/// # use bevy_ecs::prelude::*;
/// # use bevy_time::Time;
/// # use bevy_transform::components::Transform;
/// fn drive(mut agents: Query<(&Steering, &mut Transform), With<SelfMoved>>, time: Res<Time>) {
///     for (steering, mut transform) in &mut agents {
///         transform.translation += steering.velocity() * time.delta_secs();
///     }
/// }
/// ```
#[doc(alias("desired velocity"))]
#[derive(Component, Reflect, Clone, Debug, Default)]
#[component(clone_behavior = Ignore)]
#[reflect(Component, Default, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_courser::plugin"]
pub struct Steering {
    velocity: Vec3,
    look_ahead: Option<Vec3>,
    disc: Disc,
}

impl Steering {
    /// Along the grid's plane, in the units of its `Transform` a second.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// The point of its route that it is heading for, or `None` if it has no route.
    pub fn look_ahead(&self) -> Option<Vec3> {
        self.look_ahead
    }
}

#[derive(Component, Clone, Default)]
#[component(clone_behavior = Ignore)]
pub(super) struct GridDiscs(FreeCrowd);

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct FreeAgent {
    entity: Entity,
    agent: &'static Agent,
    free: &'static FreeMoving,
    solid: &'static Solid,
    journey: &'static mut Journey,
    steering: &'static mut Steering,
    transform: &'static mut Transform,
    route: Option<&'static Route>,
    right_of_way: Option<&'static RightOfWay>,
    pinned: Has<Pinned>,
    paused: Has<Paused>,
    self_moved: Has<SelfMoved>,
    moving: Has<Moving>,
    handed_over: Has<HandOver>,
}

/// No agent covers more cells than this in a second.
const FASTEST: f32 = 1e4;

impl FreeAgentItem<'_, '_> {
    #[inline]
    fn walker(&mut self, nav: &NavGrid) -> Walker<'_> {
        let (journey, free) = (self.journey.bypass_change_detection(), self.free);
        let limit = |value: f32| (value > 0.0).then_some(value.min(1e6));
        Walker {
            id: self.entity.into(),
            found: self.self_moved.then(|| journey.find(nav, &self.transform)),
            is_chasing: journey.record.names_entities(),
            state: &mut journey.state,
            disc: &mut self.steering.bypass_change_detection().disc,
            route: self.route,
            limits: Limits {
                radius: Limits::radius(free.radius),
                speed: self.agent.speed.clamp(0.0, FASTEST),
                acceleration: limit(free.acceleration),
                turn_rate: limit(free.turn_limit),
            },
            terrain_sets_pace: self.agent.terrain_sets_pace,
            precedence: self.right_of_way.copied().unwrap_or_default().into(),
            mobility: mobility(self.agent.speed > 0.0 && !self.paused, self.pinned),
            patience: self.solid.patience,
        }
    }

    fn report(&mut self, outcome: Outcome, commands: &mut InOrder) {
        let (entity, order) = (self.entity, self.journey.state.order);
        match outcome {
            Outcome::Arrived(reached) => {
                self.route.inspect(|route| arrive(entity, &self.journey, route, reached, commands));
            }
            Outcome::Stuck => commands.trigger(order, Stuck { entity, cell: self.journey.cell() }),
            Outcome::TookLink(Step { from, to, .. }, kind) => {
                commands.trigger(order, TookLink { entity, from, to, kind });
            }
        }
    }

    /// Shows the game what the tick has done.
    #[inline]
    fn finish(
        &mut self,
        nav: &NavGrid,
        seconds: f32,
        queue: &mut RequestQueue,
        commands: &mut InOrder,
    ) {
        let (entity, journey) = (self.entity, self.journey.bypass_change_detection());
        let (state, order) = (&journey.state, journey.state.order);
        if self.moving && self.route.is_none() && state.progress.stride().is_none() {
            commands.remove::<Moving>(order, entity);
        }
        let is_held = journey.state.is_handed_over();
        journey.end_move(entity, self.handed_over, queue, commands);
        let (disc, space) = (&self.steering.disc, &journey.binding.space);
        let (point, heading) = (journey.state.pose.point(), disc.heading);
        if disc.velocity == Vec2::ZERO
            && self.steering.velocity == Vec3::ZERO
            && point == journey.state.pose.shown
            && self.route.is_none()
            && self.steering.look_ahead.is_none()
        {
            return;
        }
        let velocity = nav.direction_of(disc.velocity, space);
        let look_ahead =
            disc.aim().map(|it| journey.position_of(nav, point.with_x(it.x).with_y(it.y)));
        (self.steering.velocity, self.steering.look_ahead) = (velocity, look_ahead);
        if !self.self_moved && !is_held && !journey.was_moved(nav, &self.transform) {
            journey.show_at_rest(nav, &mut self.transform);
            if !self.paused && self.agent.turn_rate > 0.0 {
                let ahead = point + heading.extend(0.0).extend(0.0);
                self.agent.face(
                    &mut self.transform,
                    nav.facing([point, ahead], &journey.binding.space),
                    seconds,
                );
            }
        }
        self.journey.set_changed();
    }
}

pub(super) fn steer(
    (time, settings): (Res<Time>, Res<CourserSettings>),
    mut grids: Query<(Entity, &NavGrid, &mut GridDiscs, &mut Planner)>,
    mut agents: Query<FreeAgent>,
    solids: Query<&Journey, (With<Solid>, With<Agent>, Without<FreeMoving>)>,
    mut commands: InOrder,
) {
    if agents.is_empty() || time.delta_secs() <= 0.0 {
        return;
    }
    let quickest = agents
        .iter()
        .map(|it| {
            it.agent.speed
                * if it.agent.terrain_sets_pace { it.steering.disc.pace().max(1.0) } else { 1.0 }
        })
        .fold(0.0, f32::max);
    let moves = FreeCrowd::moves_for(quickest * time.delta_secs());
    let mut gridless = agents.count();
    for (grid, nav, mut crowd, mut planner) in &mut grids {
        let is_here = |agent: &FreeAgentItem| agent.journey.grid() == Some(grid);
        let (crowd, seconds) = (&mut crowd.0, time.delta_secs() / moves as f32);
        let (mut setting, mut blocked) =
            (Setting { map: &nav.map, queue: &mut planner.queue, seconds }, Vec::new());
        for nth in 1..=moves {
            crowd.begin(&nav.map);
            for mut agent in agents.iter_mut().filter(is_here) {
                let mut walker = agent.walker(nav);
                if nth == 1 {
                    walker.state.pose.begin_tick();
                }
                if let Some(outcome) = crowd.add(&mut walker, &mut setting) {
                    agent.report(outcome, &mut commands);
                }
            }
            for solid in solids.iter().filter(|it| it.grid() == Some(grid)) {
                crowd.add_solid(&solid.state, &nav.map, time.delta_secs());
            }
            crowd.resolve(seconds);
            for (number, mut agent) in agents.iter_mut().filter(is_here).enumerate() {
                let mut walker = agent.walker(nav);
                let outcome = crowd.apply(number, &mut walker, &mut setting);
                if nth == moves && crowd.is_blocked(number, &walker) {
                    blocked.push((walker.state.order, number, agent.entity));
                }
                if let Some(outcome) = outcome {
                    agent.report(outcome, &mut commands);
                }
                if nth == moves {
                    gridless -= 1;
                    agent.finish(nav, time.delta_secs(), setting.queue, &mut commands);
                }
            }
        }
        blocked.sort_unstable_by_key(|it| it.0);
        let (mut work, mut routes) = (settings.budget.div_ceil(4), Vec::new());
        for (order, number, entity) in blocked {
            let Ok(mut agent) = agents.get_mut(entity) else { continue };
            if let Some(route) =
                crowd.find_detour(number, &mut agent.walker(nav), &nav.map, &mut work)
            {
                commands.trigger(order, Rerouted { entity });
                routes.push((entity, route));
            }
        }
        super::planner::hand_out(routes, &mut commands.first);
        planner.owed += settings.budget.div_ceil(4) - work;
    }
    for mut agent in agents.iter_mut().take_while(|_| gridless > 0) {
        if agent.journey.grid().is_none() && (agent.moving || agent.steering.velocity != Vec3::ZERO)
        {
            *agent.steering = Steering::default();
            commands.remove::<(Moving, HandOver)>(agent.journey.state.order, agent.entity);
        }
    }
}

pub(super) fn stop_steering(removed: OnRemove<FreeMoving>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<Steering>();
}
