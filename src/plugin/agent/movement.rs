//! Moves agents by whole ticks, and draws them in between.

use bevy_ecs::{prelude::*, query::QueryData};
use bevy_reflect::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;

use super::{hand_over::HandOver, journey::Journey};
use crate::{
    agent::Movement,
    crowd::live::CrowdPermit,
    geometry::{Cell, Step},
    map::LinkKind,
    plugin::{
        Agent, FreeMoving, NavGrid, SelfMoved, Solid, crowd::GridCrowd,
        goal::arrival::arrive_if_there, order::InOrder, planner::Planner,
    },
    route::Route,
};

/// Marks an agent that has a route, a step to finish or a place to return to. The plugin adds and removes it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "bevy_courser::plugin::movement"]
pub struct Moving;

/// Holds an agent where it is, even between two cells. It keeps its goal, and its route up to date.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_courser::plugin::movement"]
pub struct Paused;

/// How many more steps an agent may take, for turn-based games. Each step takes one off. At 0 the
/// agent rests on a cell and keeps its goal, and the game is told with [`OutOfSteps`].
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_courser::plugin::movement"]
pub struct StepsLeft(pub u32);

/// An agent has finished the last of its [`StepsLeft`], short of its goal.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutOfSteps {
    /// The agent.
    pub entity: Entity,
    /// The cell it rests on.
    pub cell: Cell,
}

/// An agent has come out of the far end of a [link](crate::Grid::link). That took as long as the
/// link costs, while [`Journey::step`] told how far it had got, unless it was [handed over](HandOver).
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TookLink {
    /// The agent.
    pub entity: Entity,
    /// The cell it left.
    pub from: Cell,
    /// The cell it came out on.
    pub to: Cell,
    /// What the link was.
    pub kind: LinkKind,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(in crate::plugin) struct Walker {
    entity: Entity,
    agent: &'static Agent,
    journey: &'static mut Journey,
    transform: &'static mut Transform,
    route: Option<&'static Route>,
    steps_left: Option<&'static mut StepsLeft>,
    self_moved: Has<SelfMoved>,
    paused: Has<Paused>,
    solid: Has<Solid>,
    handed_over: Has<HandOver>,
}

pub(in crate::plugin) fn advance(
    time: Res<Time>,
    mut grids: Query<(&NavGrid, &mut GridCrowd, &mut Planner)>,
    mut walkers: Query<Walker, (With<Moving>, Or<(Without<FreeMoving>, Without<Solid>)>)>,
    mut commands: InOrder,
) {
    // A solid agent's way back from a step aside minds the traffic that those before it have left.
    let mut solids = Vec::new();
    let mut advance = |mut walker: WalkerItem| {
        let (entity, route, state) = (walker.entity, walker.route, &walker.journey.state);
        let order = state.order;
        let Some((nav, crowd, mut planner)) =
            walker.journey.grid().and_then(|grid| grids.get_mut(grid).ok())
        else {
            commands.remove::<(Moving, HandOver)>(order, entity);
            return;
        };
        let mut permit =
            walker.solid.then(|| CrowdPermit::new(&mut crowd.into_inner().0, entity.into(), state));
        let is_busy = route.is_some()
            || state.progress.stride().is_some()
            || permit
                .as_ref()
                .is_some_and(|permit| permit.has_booked() || state.progress.detour_length() > 0);
        if !is_busy {
            commands.remove::<Moving>(order, entity);
        }
        let journey = walker.journey.bypass_change_detection();
        if journey.state.is_handed_over()
            || journey.was_put(nav, &walker.transform, walker.self_moved)
        {
            journey.end_move(entity, walker.handed_over, &mut planner.queue, &mut commands);
            return;
        }
        if !walker.self_moved {
            let allowance =
                if walker.paused || !is_busy { 0 } else { walker.agent.allowance(&time) };
            walker.walk(nav, allowance, permit.as_mut(), &mut commands);
            walker.turn(nav, time.delta_secs());
        }
        walker.journey.end_move(entity, walker.handed_over, &mut planner.queue, &mut commands);
        let mut arrival = None;
        if walker.journey.state.progress.stride().is_none() {
            arrival = arrive_if_there(entity, &walker.journey, route, nav, &mut commands);
            if walker.journey.state.progress.take_last_step() && arrival.is_none() {
                commands.trigger(order, OutOfSteps { entity, cell: walker.journey.cell() });
            }
        }
        if let Some(permit) = permit.filter(|_| !walker.self_moved) {
            permit.report(&walker.journey.state, arrival);
        }
    };
    for walker in &mut walkers {
        if walker.solid {
            solids.push((walker.journey.state.slot, walker.entity));
        } else {
            advance(walker);
        }
    }
    solids.sort_unstable_by_key(|it| it.0);
    for (_, solid) in solids {
        _ = walkers.get_mut(solid).map(&mut advance);
    }
}

impl WalkerItem<'_, '_> {
    #[inline]
    fn walk(
        &mut self,
        nav: &NavGrid,
        allowance: u64,
        permit: Option<&mut CrowdPermit>,
        commands: &mut InOrder,
    ) {
        let (entity, order, journey) = (self.entity, self.journey.state.order, &mut *self.journey);
        let mut movement = Movement {
            map: &nav.map,
            route: self.route,
            allowance,
            terrain_sets_pace: self.agent.terrain_sets_pace,
            steps_left: self.steps_left.as_ref().map(|left| left.0),
            permit,
        };
        movement.run(&mut journey.state, |Step { from, to, .. }, kind| {
            commands.trigger(order, TookLink { entity, from, to, kind });
        });
        if let Some((component, left)) = self.steps_left.as_mut().zip(movement.steps_left) {
            component.set_if_neq(StepsLeft(left));
        }
        journey.show_at_rest(nav, &mut self.transform);
    }

    fn turn(&mut self, nav: &NavGrid, seconds: f32) {
        let stride = self.journey.state.progress.stride();
        let stride =
            stride.filter(|stride| self.agent.turn_rate > 0.0 && !self.paused && !stride.teleports);
        let wanted = stride.and_then(|stride| nav.facing(stride.ends, &self.journey.binding.space));
        self.agent.face(&mut self.transform, wanted, seconds);
    }
}

pub(in crate::plugin) fn interpolate(
    time: Res<Time<Fixed>>,
    grids: Query<&NavGrid>,
    mut agents: Query<
        (&mut Journey, &mut Transform),
        (Or<(With<Moving>, With<FreeMoving>)>, With<Agent>, Without<SelfMoved>),
    >,
) {
    for (mut journey, mut transform) in &mut agents {
        if let Some(nav) = journey.grid().and_then(|grid| grids.get(grid).ok())
            && !journey.state.is_handed_over()
            && !journey.was_moved(nav, &transform)
        {
            let point = journey.state.pose.point_during_tick(time.overstep_fraction());
            if point != journey.state.pose.shown {
                journey.bypass_change_detection().show(nav, point, &mut transform);
            }
        }
    }
}
