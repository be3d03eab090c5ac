//! Turns each goal into the cells that it stands for.

use std::sync::Arc;

use bevy_ecs::{
    change_detection::Tick, entity_disabling::Disabled, prelude::*, system::SystemChangeTick,
};

use super::{Place, flow_field::FlowField, targets::Targets};
use crate::{
    OnRemove,
    agent::{Destination, Status},
    plugin::{Goal, Journey, NavGrid, order::InOrder, planner::Planner},
    query::Goals,
    route::{NoRoute, Route},
};

/// Marks an agent whose goal must be looked at in every tick.
#[derive(Component, Clone)]
#[component(clone_behavior = Ignore)]
pub(in crate::plugin) struct Tracking;

/// Agents for which a position may have come to mean another cell, earlier in this tick.
#[derive(Resource, Default)]
pub(in crate::plugin) struct Unadopted(pub Vec<Entity>);

/// When goals and flow fields were last looked at. Any change to one since then is still news.
#[derive(Resource, Default)]
pub(in crate::plugin) struct LastAdopted(pub Tick);

/// The cells of any goal but one of entities.
fn cells_of(
    goal: &Ref<Goal>,
    nav: Option<&NavGrid>,
    journey: &Journey,
    fields: &Query<Ref<FlowField>>,
) -> Goals {
    match (&goal.place, nav) {
        (&Place::Cell(cell), _) => Goals::One(cell),
        (Place::Cells(cells), _) => Goals::Many(Arc::clone(&cells.0)),
        (Place::Route(cells, _), _) => {
            cells.0.last().map_or(Goals::Many(Arc::default()), |&it| Goals::One(it))
        }
        (&Place::Cell3d(cell), Some(nav)) => Goals::One(nav.cell(cell)),
        (&Place::Position(position), Some(nav)) if position.is_finite() => {
            Goals::One(journey.aim_at(nav, position).0)
        }
        _ => match (goal.field().and_then(|it| fields.get(it).ok()), nav) {
            (Some(flow), Some(nav)) if !flow.seeds.are_plain() => {
                let (known, status) = (journey.state.intent.destination(), journey.status());
                // One that has lost its route may be somewhere else by now.
                let is_lost = status == Status::Queued && !journey.state.progress.is_valid();
                match known.filter(|_| !flow.is_changed() && !goal.is_changed() && !is_lost) {
                    Some(_) if matches!(status, Status::Failed(_)) && !flow.seeds.flee() => {
                        flow.any_end()
                    }
                    Some(destination) => destination.goals.clone(),
                    None => flow.end_for(nav, &journey.state),
                }
            }
            (flow, _) => {
                Goals::Many(flow.map_or_else(Arc::default, |it| Arc::clone(&it.seeds.cells)))
            }
        },
    }
}

/// Asks for a route to each goal that is new, or has moved.
pub(in crate::plugin) fn adopt(
    agents: Query<(Entity, Ref<Goal>, Has<Tracking>), Or<(Changed<Goal>, With<Tracking>)>>,
    (others, mut unadopted): (Query<(Entity, Ref<Goal>, Has<Tracking>)>, ResMut<Unadopted>),
    mut journeys: Query<&mut Journey>,
    mut grids: Query<(&NavGrid, &mut Planner)>,
    (mut targets, fields): (Targets, Query<Ref<FlowField>>),
    (mut adopted, now): (ResMut<LastAdopted>, SystemChangeTick),
    mut commands: InOrder,
) {
    adopted.0 = now.this_run();
    targets.begin_tick();
    let others = unadopted.0.drain(..).filter_map(|it| others.get(it).ok());
    for (agent, goal, tracked) in
        agents.iter().chain(others.filter(|it| !it.1.is_changed() && !it.2))
    {
        let Ok(journey) = journeys.get(agent) else { continue };
        match (goal.can_move(), tracked) {
            (true, false) => _ = commands.first.entity(agent).try_insert(Tracking),
            (false, true) => _ = commands.first.entity(agent).try_remove::<Tracking>(),
            _ => {}
        }
        let grid = journey.grid().and_then(|grid| Some((grid, grids.get_mut(grid).ok()?)));
        let nav = grid.as_ref().map(|(grid, (nav, _))| (*grid, *nav));
        let named = matches!(goal.place, Place::Entities(_))
            .then(|| targets.list_of(&goal, &journey.record));
        let (goals, found) = match named.as_ref().zip(nav) {
            Some((list, nav)) => targets.locate(list, nav, &journeys),
            None => (cells_of(&goal, nav.map(|it| it.1), journey, &fields), Arc::default()),
        };
        let spot = match (&goal.place, nav) {
            (&Place::Position(position), Some((_, nav))) if goal.approach.range.is_none() => {
                journey.aim_at(nav, position).1
            }
            _ => None,
        };
        let Ok(mut journey) = journeys.get_mut(agent) else { continue };
        journey.bypass_change_detection().state.set_spot(spot);
        let destination = Destination { goals, approach: goal.approach };
        let again = goal.is_changed() && matches!(journey.status(), Status::Failed(_));
        let is_new = goal.is_changed() && (again || journey.record.goal.as_ref() != Some(&goal));
        // Another route to the same cell is another order.
        let is_redirected =
            is_new && (goal.given_route().is_some() || journey.record.given_route().is_some());
        if is_new {
            journey.record.begin(Some(Goal::clone(&goal)));
            journey.state.take_order();
        } else if journey.state.is_committed() && found == journey.record.targets {
            continue;
        }
        let record = &mut journey.bypass_change_detection().record;
        (record.named, record.targets) = (named, found);
        if again || is_redirected || journey.state.intent.destination() != Some(&destination) {
            journey.state.intent.set_destination(destination);
            match grid {
                Some((_, (_, mut planner))) => planner.queue.ask(agent.into(), &mut journey.state),
                None => journey.fail(agent, NoRoute::NoGrid, &mut commands),
            }
        }
    }
}

/// Drops the route of an agent that has lost its goal.
pub(in crate::plugin) fn forget(
    removed: OnRemove<Goal>,
    mut journeys: Query<&mut Journey, Allow<Disabled>>,
    mut commands: Commands,
) {
    if let Ok(mut journey) = journeys.get_mut(removed.entity) {
        journey.record.begin(None);
        journey.state.stop();
        commands.entity(removed.entity).try_remove::<(Route, Tracking)>();
    }
}
