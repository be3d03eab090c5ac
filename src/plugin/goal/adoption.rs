//! Turns each goal into the cells that it stands for.

use std::sync::Arc;

use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_transform::components::Transform;

use super::{Place, flow_field::FlowField};
use crate::{
    OnRemove,
    agent::{Destination, Status},
    plugin::{Goal, Journey, NavGrid, planner::Planner},
    query::Goals,
    route::{NoRoute, Route},
};

/// Marks an agent whose goal must be looked at in every tick.
#[derive(Component)]
pub(in crate::plugin) struct Tracking;

#[derive(SystemParam)]
pub(in crate::plugin) struct Places<'w, 's> {
    transforms: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>)>,
    fields: Query<'w, 's, &'static FlowField>,
}

impl Places<'_, '_> {
    /// Also fills `targets` with the entity of each cell.
    fn resolve(
        &self,
        goal: &Goal,
        grid: Option<(Entity, &NavGrid)>,
        targets: &mut Vec<Entity>,
    ) -> Destination {
        targets.clear();
        let goals = match (&goal.place, grid) {
            (&Place::Cell(cell), _) => Goals::One(cell),
            (Place::Cells(cells), _) => Goals::Many(Arc::clone(&cells.0)),
            (&Place::Position(position), Some((_, nav))) if position.is_finite() => {
                Goals::One(nav.cell_at(position))
            }
            (Place::Entities(_), Some((grid, nav))) => {
                let mut cells = goal.entities().filter_map(|entity| {
                    let (transform, parent) = self.transforms.get(entity).ok()?;
                    targets.push(entity);
                    Some(nav.cell_of(transform, parent.is_some_and(|it| it.parent() == grid)))
                });
                match (cells.next(), cells.next()) {
                    (Some(only), None) => Goals::One(only),
                    (first, second) => {
                        Goals::Many(first.into_iter().chain(second).chain(cells).collect())
                    }
                }
            }
            _ => {
                let flow = goal.field().and_then(|it| self.fields.get(it).ok());
                Goals::Many(flow.map_or_else(Arc::default, |flow| Arc::clone(&flow.goals)))
            }
        };
        Destination { goals, approach: goal.approach }
    }
}

/// Asks for a route to each goal that is new, or has moved.
pub(in crate::plugin) fn adopt(
    mut agents: Query<
        (Entity, Ref<Goal>, &mut Journey, Has<Tracking>),
        Or<(Changed<Goal>, With<Tracking>)>,
    >,
    mut grids: Query<(&NavGrid, &mut Planner)>,
    places: Places,
    mut commands: Commands,
) {
    for (agent, goal, mut journey, tracked) in &mut agents {
        match (goal.can_move(), tracked) {
            (true, false) => _ = commands.entity(agent).try_insert(Tracking),
            (false, true) => _ = commands.entity(agent).try_remove::<Tracking>(),
            _ => {}
        }
        let grid = journey.grid().and_then(|grid| Some((grid, grids.get_mut(grid).ok()?)));
        let nav = grid.as_ref().map(|(grid, (nav, _))| (*grid, *nav));
        let destination =
            places.resolve(&goal, nav, &mut journey.bypass_change_detection().record.targets);
        let again = goal.is_changed() && matches!(journey.status(), Status::Failed(_));
        if goal.is_changed() && (again || journey.record.goal.as_ref() != Some(&goal)) {
            journey.record.begin(Some(Goal::clone(&goal)));
        }
        if again || journey.state.intent.destination() != Some(&destination) {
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
    mut journeys: Query<&mut Journey>,
    mut commands: Commands,
) {
    if let Ok(mut journey) = journeys.get_mut(removed.entity) {
        journey.record.begin(None);
        journey.state.stop();
        commands.entity(removed.entity).try_remove::<(Route, Tracking)>();
    }
}
