//! Moves agents by whole ticks, and draws them in between.

use bevy_ecs::{prelude::*, query::QueryData};
use bevy_reflect::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;

use super::{
    Agent, Journey, NavGrid, SelfMoved, Solid, Status,
    crowd::{Crowd, Pass},
    goal,
    stride::{Stride, Trail},
};
use crate::{
    Cell, Cost, Route, Shape, StepKind,
    grid::cost::{DIAGONAL, PLAIN},
};

/// Marks an agent that has a route, a step to finish or a place to return to. The plugin adds and removes it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct Moving;

/// Holds an agent where it is, even between two cells. It keeps its goal, and its route up to date.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Paused;

/// How many more steps an agent may take, for turn-based games. Each step takes one off. At 0 the
/// agent rests on a cell and keeps its goal, and the game is told with [`OutOfSteps`].
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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

/// An agent has come out of the far end of a [link](crate::Grid::link). It waited at the near end
/// for as long as the link costs, while [`Journey::step`] told how far it had got.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TookLink {
    /// The agent.
    pub entity: Entity,
    /// The cell it left.
    pub from: Cell,
    /// The cell it came out on.
    pub to: Cell,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Walker {
    entity: Entity,
    agent: &'static Agent,
    journey: &'static mut Journey,
    transform: &'static mut Transform,
    route: Option<&'static Route>,
    steps_left: Option<&'static mut StepsLeft>,
    self_moved: Has<SelfMoved>,
    paused: Has<Paused>,
    solid: Has<Solid>,
}

/// How much cost an agent covers in this tick.
pub(super) fn allowance(agent: &Agent, time: &Time) -> u64 {
    (f64::from(agent.speed) * (time.delta_secs_f64() * Cost::STEP.0 as f64)).round() as u64
}

pub(super) fn advance(
    time: Res<Time>,
    mut grids: Query<(&NavGrid, &mut Crowd)>,
    mut walkers: Query<Walker, With<Moving>>,
    mut commands: Commands,
) {
    for mut walker in &mut walkers {
        let entity = walker.entity;
        let Some((nav, crowd)) = walker.journey.grid.and_then(|grid| grids.get_mut(grid).ok())
        else {
            commands.entity(entity).try_remove::<Moving>();
            continue;
        };
        let mut pass = walker.solid.then(|| Pass::new(crowd.into_inner(), entity, &walker.journey));
        let busy = walker.route.is_some()
            || walker.journey.stride.is_some()
            || pass
                .as_ref()
                .is_some_and(|pass| pass.has_booked() || !walker.journey.cursor.detour.is_empty());
        if !busy {
            commands.entity(entity).try_remove::<Moving>();
        }
        if walker.journey.was_moved(nav, &walker.transform) {
            continue;
        }
        if !walker.self_moved {
            let left = if walker.paused || !busy { 0 } else { allowance(walker.agent, &time) };
            walker.walk(nav, left, pass.as_mut(), &mut commands);
            let point = walker.journey.trail.to;
            walker.journey.show(nav, point, &mut walker.transform);
            walker.turn(nav, time.delta_secs());
        }
        let mut arrived = false;
        if walker.journey.stride.is_none() {
            arrived =
                goal::arrive_if_there(entity, &walker.journey, walker.route, nav, &mut commands);
            if std::mem::take(&mut walker.journey.on_last_step) && !arrived {
                commands.trigger(OutOfSteps { entity, cell: walker.journey.cell });
            }
        }
        if let Some(pass) = pass.filter(|_| !walker.self_moved) {
            pass.report(&walker.journey, walker.route.filter(|_| arrived));
        }
    }
}

impl WalkerItem<'_, '_> {
    /// Goes on for so much cost. A solid agent goes only as far as its `pass` lets it.
    fn walk(
        &mut self,
        nav: &NavGrid,
        mut left: u64,
        mut pass: Option<&mut Pass>,
        commands: &mut Commands,
    ) {
        self.journey.trail = Trail::at(self.journey.trail.to);
        while let Some(mut stride) =
            self.journey.stride.take().or_else(|| self.next_stride(nav, left, pass.as_deref_mut()))
        {
            let reach = pass.as_ref().map_or(stride.total, |pass| pass.reach(&stride));
            let spent = left.min(reach.saturating_sub(stride.done));
            stride.done += spent;
            left -= spent;
            if stride.done < stride.total {
                self.journey.trail.to = stride.point();
                self.journey.stride = Some(stride);
                break;
            }

            match stride.step.filter(|step| step.kind == StepKind::Link) {
                Some(step) => {
                    self.journey.trail = Trail::at(stride.ends[1]);
                    commands.trigger(TookLink {
                        entity: self.entity,
                        from: step.from,
                        to: step.to,
                    });
                }
                None => self.journey.trail.pass(stride.ends[1]),
            }
        }
    }

    fn next_stride(
        &mut self,
        nav: &NavGrid,
        allowance: u64,
        pass: Option<&mut Pass>,
    ) -> Option<Stride> {
        let (journey, route, shape) = (&mut *self.journey, self.route, nav.shape());
        if route.is_none() && pass.is_none() {
            return None;
        }
        let (point, centre) = (journey.trail.to, shape.centre(journey.cell));
        let time_to = |to: glam::Vec2| (point.distance(to) * Cost::STEP.0 as f32) as u64;
        // A smoothed route passes through cells off their centres, and can go on from anywhere.
        let smoothed = route.filter(|route| !route.sights.is_empty() && pass.is_none());
        if point != centre && smoothed.and_then(|route| journey.next_cell(route)).is_none() {
            return Some(Stride::new(None, [point, centre], time_to(centre)));
        }
        if allowance == 0
            || (journey.status == Status::Searching && pass.is_none())
            || self.steps_left.as_deref() == Some(&StepsLeft(0))
        {
            return None;
        }
        let (step, cost) = match pass {
            Some(pass) => pass.take_step(journey, route, nav)?,
            None => journey.take_step(route?, nav)?,
        };
        if let Some(steps_left) = &mut self.steps_left {
            steps_left.0 -= 1;
            journey.on_last_step = steps_left.0 == 0;
        }
        let to = smoothed.map_or_else(|| shape.centre(step.to), |route| journey.point_on(route));
        let diagonal =
            step.kind == StepKind::Walk && shape == Shape::Square && step.from.cmpne(step.to).all();
        let plain = if diagonal { DIAGONAL * u64::from(PLAIN) } else { Cost::STEP.0 };
        let total = if self.agent.terrain_sets_pace || step.kind == StepKind::Link {
            cost.0
        } else {
            plain
        };
        let total = if smoothed.is_some() && step.kind == StepKind::Walk {
            total * time_to(to) / plain
        } else {
            total
        };
        Some(Stride::new(Some(step), [point, to], total))
    }

    fn turn(&mut self, nav: &NavGrid, seconds: f32) {
        let stride = self
            .journey
            .stride
            .filter(|stride| self.agent.turn_rate > 0.0 && !self.paused && !stride.is_link());
        if let Some(wanted) = stride.and_then(|stride| nav.facing(stride.ends, self.journey.local))
        {
            let turned = self
                .transform
                .rotation
                .rotate_towards(wanted, (self.agent.turn_rate * seconds).min(4.0));
            self.transform.rotation = turned.normalize();
        }
    }
}

pub(super) fn interpolate(
    time: Res<Time<Fixed>>,
    grids: Query<&NavGrid>,
    mut agents: Query<
        (&mut Journey, &mut Transform),
        (With<Moving>, With<Agent>, Without<SelfMoved>),
    >,
) {
    for (mut journey, mut transform) in &mut agents {
        if let Some(nav) = journey.grid.and_then(|grid| grids.get(grid).ok())
            && !journey.was_moved(nav, &transform)
        {
            let point = journey.trail.point(time.overstep_fraction());
            journey.bypass_change_detection().show(nav, point, &mut transform);
        }
    }
}
