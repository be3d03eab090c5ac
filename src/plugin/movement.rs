//! Moves agents by whole ticks, and draws them in between.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use glam::Vec2;

use super::{Agent, Journey, NavGrid, SelfMoved, Status, goal};
use crate::{
    Cost, Route, Shape, Step, StepKind,
    grid::cost::{DIAGONAL, PLAIN},
};

/// Marks an agent that has a route, or a step to finish. The plugin adds and removes it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct Moving;

/// A step in progress. Time is counted in whole units of cost, so none is lost at a cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stride {
    /// `None` while the agent walks to the centre of the cell it was put in.
    pub step: Option<Step>,
    /// Whether it undoes a step that an edit spoilt.
    pub returning: bool,
    ends: [Vec2; 2],
    done: u64,
    total: u64,
}

impl Stride {
    pub fn fraction(&self) -> f32 {
        self.done as f32 / self.total.max(1) as f32
    }

    pub fn fraction_at(&self, point: Vec2) -> f32 {
        let along = self.ends[1] - self.ends[0];
        ((point - self.ends[0]).dot(along) / along.length_squared()).clamp(0.0, 1.0)
    }

    pub fn reversed(self) -> Self {
        Self {
            step: self.step.map(|step| Step { from: step.to, to: step.from, ..step }),
            returning: true,
            ends: [self.ends[1], self.ends[0]],
            done: self.total - self.done,
            total: self.total,
        }
    }
}

/// An agent's way through the last tick, by the last cell centre that it passed. Interpolating
/// along this never cuts a corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Trail {
    from: Vec2,
    by: Option<Vec2>,
    to: Vec2,
}

impl Trail {
    pub fn at(point: Vec2) -> Self {
        Self { from: point, by: None, to: point }
    }

    fn pass(&mut self, centre: Vec2) {
        self.from = self.by.replace(centre).unwrap_or(self.from);
        self.to = centre;
    }

    fn point(&self, fraction: f32) -> Vec2 {
        let by = self.by.unwrap_or(self.to);
        let first = self.from.distance(by);
        let along = fraction * (first + by.distance(self.to));
        if along < first {
            self.from.move_towards(by, along)
        } else {
            by.move_towards(self.to, along - first)
        }
    }
}

pub(super) fn advance(
    time: Res<Time<Fixed>>,
    grids: Query<&NavGrid>,
    mut agents: Query<
        (Entity, &Agent, &mut Journey, &mut Transform, Option<&Route>, Has<SelfMoved>),
        With<Moving>,
    >,
    mut commands: Commands,
) {
    let full_speed = time.delta_secs_f64() * Cost::STEP.0 as f64;
    for (entity, &agent, mut journey, mut transform, route, self_moved) in &mut agents {
        let nav = journey.grid.and_then(|grid| grids.get(grid).ok());
        let Some(nav) = nav.filter(|_| route.is_some() || journey.stride.is_some()) else {
            if let Some(nav) = nav.filter(|nav| !self_moved && !journey.was_moved(nav, &transform))
            {
                let rest = journey.trail.to;
                journey.show(nav, rest, &mut transform);
            }
            commands.entity(entity).try_remove::<Moving>();
            continue;
        };
        if journey.was_moved(nav, &transform) {
            continue;
        }
        if !self_moved {
            let allowance = (f64::from(agent.speed) * full_speed).round() as u64;
            walk(&mut journey, agent, route, nav, allowance);
            let point = journey.trail.to;
            journey.show(nav, point, &mut transform);
        }
        if journey.stride.is_none() && route.is_some() && journey.goal == Some(journey.cell) {
            commands.queue(goal::arrive(entity, journey.cell));
        }
    }
}

fn walk(journey: &mut Journey, agent: Agent, route: Option<&Route>, nav: &NavGrid, mut left: u64) {
    journey.trail = Trail::at(journey.trail.to);
    while let Some(mut stride) =
        journey.stride.take().or_else(|| next_stride(journey, agent, route?, nav, left))
    {
        let spent = left.min(stride.total - stride.done);
        stride.done += spent;
        left -= spent;
        if stride.done < stride.total {
            journey.trail.to = stride.ends[0].lerp(stride.ends[1], stride.fraction());
            journey.stride = Some(stride);
            return;
        }
        journey.trail.pass(stride.ends[1]);
    }
}

fn next_stride(
    journey: &mut Journey,
    agent: Agent,
    route: &Route,
    nav: &NavGrid,
    allowance: u64,
) -> Option<Stride> {
    let (from, shape) = (journey.cell, nav.shape());
    let (point, centre) = (journey.trail.to, shape.centre(from));
    let stride =
        |step, to, total| Stride { step, returning: false, ends: [point, to], done: 0, total };
    if point != centre {
        return Some(stride(None, centre, (point.distance(centre) * Cost::STEP.0 as f32) as u64));
    }
    if allowance == 0 || journey.status == Status::Searching || journey.goal == Some(from) {
        return None;
    }
    let cost = journey.take_step(route, nav)?;
    let step = Step::new(shape, from, journey.cell);
    let diagonal =
        step.kind == StepKind::Walk && shape == Shape::Square && from.cmpne(step.to).all();
    let total = match (agent.terrain_sets_pace, diagonal) {
        (true, _) => cost.0,
        (false, true) => DIAGONAL * u64::from(PLAIN),
        (false, false) => Cost::STEP.0,
    };
    Some(stride(Some(step), shape.centre(step.to), total))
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
