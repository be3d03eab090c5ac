//! Finds the grid and cell of each agent that the game has spawned or moved.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use super::journey::Journey;
use crate::{
    plugin::{
        Agent, NavGrid, OnGrid, SelfMoved,
        goal::{adoption::Unadopted, arrival::arrive_if_there},
        nav_grid::{edits::LastSeen, space::Hierarchy},
        order::{InOrder, SpawnOrder},
        planner::Planner,
    },
    route::{NoRoute, Route},
};

type Placed = (
    Entity,
    &'static mut Journey,
    &'static Transform,
    Option<&'static OnGrid>,
    Option<&'static Route>,
    Has<SelfMoved>,
    Option<&'static ChildOf>,
    &'static SpawnOrder,
);

pub(in crate::plugin) fn place_agents(
    mut grids: Query<(Entity, &NavGrid, &LastSeen, &mut Planner)>,
    mut agents: ParamSet<(
        Query<Placed, With<Agent>>,
        Query<
            Placed,
            (With<Agent>, Or<(Changed<Transform>, Changed<OnGrid>, With<ChildOf>, Added<Agent>)>),
        >,
    )>,
    hierarchy: Hierarchy,
    mut known: Local<Vec<Entity>>,
    mut unadopted: ResMut<Unadopted>,
    mut commands: InOrder,
) {
    let all = grids.iter().map(|(grid, ..)| grid).collect();
    let only = grids.single().ok().map(|(entity, ..)| entity);
    let grids_changed = std::mem::replace(&mut *known, all) != *known
        || grids.iter().any(|(grid, nav, seen, _)| {
            !seen.is_the_same_grid(nav) || hierarchy.parent(grid).is_some()
        });

    let place = |item: bevy_ecs::query::QueryItem<Placed>| {
        let (agent, mut journey, transform, on_grid, route, self_moved, parent, &SpawnOrder(order)) =
            item;
        journey.bypass_change_detection().state.order = order;
        let current = journey.grid().filter(|&grid| grids.contains(grid));
        let wanted = journey.bypass_change_detection().binding.choose(
            on_grid,
            |it| grids.contains(it),
            only,
        );
        let Some((grid, nav, seen, mut planner)) = wanted.and_then(|grid| grids.get_mut(grid).ok())
        else {
            if journey.binding.grid.take().is_some() && journey.state.intent.destination().is_some()
            {
                journey.fail(agent, NoRoute::NoGrid, &mut commands);
            }
            return;
        };
        let unmarked = journey.bypass_change_detection();
        unmarked.binding.space = hierarchy.space(parent, grid);
        let same_place = current == Some(grid) && seen.is_placed_like(nav, &unmarked.binding.space);
        if current != Some(grid) {
            unadopted.0.push(agent);
            journey.state.withdraw();
            journey.binding.grid = Some(grid);
        }
        #[cfg(feature = "serde")]
        if journey.bypass_change_detection().restore(nav, transform) {
            commands.insert(order, agent, crate::plugin::Moving);
            return planner.queue.ask(agent.into(), &mut journey.state);
        }
        let unmarked = journey.bypass_change_detection();
        let is_steered = self_moved && unmarked.state.intent.options().is_free;
        if same_place
            && (is_steered
                || unmarked.state.is_handed_over()
                || !unmarked.was_put(nav, transform, self_moved))
        {
            return;
        }
        let (cell, point) = journey.find(nav, transform);
        journey.keep_lift(nav);
        if same_place && self_moved && journey.state.keep_up(&nav.map, route, cell, point) {
            arrive_if_there(agent, &journey, route, nav, &mut commands);
            return;
        }
        journey.state.stand(&nav.map, cell, point);
        planner.queue.ask(agent.into(), &mut journey.state);
    };
    if grids_changed {
        agents.p0().iter_mut().for_each(place);
    } else {
        agents.p1().iter_mut().for_each(place);
    }
}
