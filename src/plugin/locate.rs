//! Finds the grid and cell of each agent that the game has spawned or moved.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use super::{
    Agent, Journey, NavGrid, OnGrid, SelfMoved, goal, planner::Planner, react::Seen, stride::Trail,
};
use crate::{Cell, NoRoute, Route, StepKind};

/// How many steps of its route a self-moved agent may skip in one tick and still be on it.
const LOOK_AHEAD: usize = 32;

type Placement = (
    Entity,
    &'static mut Journey,
    &'static Transform,
    Option<&'static OnGrid>,
    Option<&'static Route>,
    Has<SelfMoved>,
    Option<&'static ChildOf>,
);

pub(super) fn seat_agents(
    mut grids: Query<(Entity, &NavGrid, &Seen, &mut Planner)>,
    mut agents: ParamSet<(
        Query<Placement, With<Agent>>,
        Query<
            Placement,
            (
                With<Agent>,
                Or<(Changed<Transform>, Changed<OnGrid>, Changed<ChildOf>, Added<Agent>)>,
            ),
        >,
    )>,
    mut grid_count: Local<usize>,
    mut commands: Commands,
) {
    let count = grids.iter().len();
    let only = grids.single().ok().map(|(entity, ..)| entity);
    let grids_changed = std::mem::replace(&mut *grid_count, count) != count
        || grids.iter().any(|(_, nav, seen, _)| !seen.is_placed_like(nav, false));

    let seat = |item: bevy_ecs::query::QueryItem<Placement>| {
        let (agent, mut journey, transform, on_grid, route, self_moved, parent) = item;
        let current = journey.grid.filter(|&grid| grids.contains(grid));
        let has_named = &mut journey.bypass_change_detection().named_grid;
        let wanted = OnGrid::choose(on_grid, has_named, current, only);
        let Some((grid, nav, seen, mut planner)) = wanted.and_then(|grid| grids.get_mut(grid).ok())
        else {
            if journey.grid.take().is_some() && journey.wish.is_some() {
                journey.fail(agent, NoRoute::NoGrid, &mut commands);
            }
            return;
        };
        let local = parent.is_some_and(|parent| parent.parent() == grid);
        if journey.local != local {
            journey.local = local;
        }
        let same_place = current == Some(grid) && seen.is_placed_like(nav, local);
        if same_place && !journey.was_moved(nav, transform) {
            return;
        }
        let point = journey.point_at(nav, transform.translation);
        let cell = nav.cell_under(point);
        journey.shown = point;
        if same_place && self_moved && keep_up(&mut journey, route, nav, cell) {
            (journey.trail, journey.stride) = (Trail::at(point), None);
            goal::arrive_if_there(agent, &journey, route, nav, &mut commands);
            return;
        }
        if current != Some(grid) {
            Planner::withdraw(&mut journey);
            journey.grid = Some(grid);
        }
        journey.stand(nav, cell, point);
        planner.ask(agent, &mut journey);
    };
    if grids_changed {
        agents.p0().iter_mut().for_each(seat);
    } else {
        agents.p1().iter_mut().for_each(seat);
    }
}

/// Follows a self-moved agent along its route. False if it has left the route.
fn keep_up(journey: &mut Journey, route: Option<&Route>, nav: &NavGrid, cell: Cell) -> bool {
    if cell == journey.cell {
        return true;
    }
    let Some(route) = route else { return false };
    let mut probe = journey.clone();
    for _ in 0..LOOK_AHEAD {
        if probe.take_step(route, nav).is_none() {
            break;
        }
        if probe.cell == cell {
            *journey = probe;
            return true;
        }
    }
    // A diagonal brushes the cells beside it, and a leap passes over others.
    let next = journey.next_step(route).filter(|step| step.kind != StepKind::Link);
    next.is_some_and(|step| cell == cell.clamp(step.from.min(step.to), step.from.max(step.to)))
}
