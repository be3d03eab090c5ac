//! Turns each goal into the cells that it stands for.

use std::sync::Arc;

use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_transform::components::Transform;

use super::{Place, flow_field::FlowField};
use crate::{
    OnRemove,
    agent::{Destination, Status},
    geometry::Extent,
    map::Profile,
    plugin::{Agent, Goal, Journey, NavGrid, Obstacle, planner::Planner},
    query::Goals,
    route::{NoRoute, Route},
};

/// Marks an agent whose goal must be looked at in every tick.
#[derive(Component)]
pub(in crate::plugin) struct Tracking;

#[derive(SystemParam)]
pub(in crate::plugin) struct Places<'w, 's> {
    entities: Query<'w, 's, Whereabouts>,
    fields: Query<'w, 's, Ref<'static, FlowField>>,
}

type Whereabouts = (
    &'static Transform,
    Option<&'static ChildOf>,
    Option<&'static Obstacle>,
    Option<&'static Profile>,
    Has<Agent>,
);

impl Places<'_, '_> {
    /// Also notes in the journey the entity of each cell.
    fn resolve(
        &self,
        goal: &Ref<Goal>,
        grid: Option<(Entity, &NavGrid)>,
        journey: &mut Journey,
    ) -> Goals {
        journey.record.targets.clear();
        match (&goal.place, grid) {
            (&Place::Cell(cell), _) => Goals::One(cell),
            (Place::Cells(cells), _) => Goals::Many(Arc::clone(&cells.0)),
            (Place::Route(cells, _), _) => {
                cells.0.last().map_or(Goals::Many(Arc::default()), |&it| Goals::One(it))
            }
            (&Place::Cell3d(cell), Some((_, nav))) => Goals::One(nav.cell(cell)),
            (&Place::Position(position), Some((_, nav))) if position.is_finite() => {
                Goals::One(nav.cell_at(position))
            }
            (Place::Entities(_), Some(grid)) => {
                self.of_entities(goal, grid, &mut journey.record.targets)
            }
            _ => {
                let flow = goal.field().and_then(|it| self.fields.get(it).ok());
                match flow.as_ref().zip(grid) {
                    Some((flow, (_, nav))) if !flow.seeds.are_plain() => {
                        let known = journey.state.intent.destination();
                        match known.filter(|_| !flow.is_changed() && !goal.is_changed()) {
                            Some(destination) => destination.goals.clone(),
                            None => flow.end_from(nav, journey.cell()),
                        }
                    }
                    _ => Goals::Many(
                        flow.map_or_else(Arc::default, |it| Arc::clone(&it.seeds.cells)),
                    ),
                }
            }
        }
    }

    fn of_entities(
        &self,
        goal: &Goal,
        (grid, nav): (Entity, &NavGrid),
        targets: &mut Vec<Entity>,
    ) -> Goals {
        let mut found = goal.entities().filter_map(|entity| {
            let (transform, parent, obstacle, profile, is_agent) =
                self.entities.get(entity).ok()?;
            targets.push(entity);
            let (size, extent) = match (obstacle, profile.unwrap_or(nav.profile()).size()) {
                (_, width) if is_agent => ([width; 2], Extent::of_unit(width, nav.shape())),
                (Some(obstacle), _) => (obstacle.size.into(), Extent::rectangle(obstacle.size)),
                (None, _) => ([1; 2], Extent::CELL),
            };
            Some((
                nav.cell_of(
                    transform.translation,
                    size,
                    parent.is_some_and(|it| it.parent() == grid),
                ),
                extent,
            ))
        });
        let (cells, extents): (Vec<_>, Vec<_>) = match (found.next(), found.next()) {
            (Some((only, Extent::CELL)), None) => return Goals::One(only),
            (first, second) => first.into_iter().chain(second).chain(found).unzip(),
        };
        Goals::Wide(Arc::new((cells, extents)))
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
        let goals = places.resolve(&goal, nav, journey.bypass_change_detection());
        let destination = Destination { goals, approach: goal.approach };
        let again = goal.is_changed() && matches!(journey.status(), Status::Failed(_));
        let is_new = goal.is_changed() && (again || journey.record.goal.as_ref() != Some(&goal));
        // Another route to the same cell is another order.
        let is_redirected =
            is_new && (goal.given_route().is_some() || journey.record.given_route().is_some());
        if is_new {
            journey.record.begin(Some(Goal::clone(&goal)));
        }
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
    mut journeys: Query<&mut Journey>,
    mut commands: Commands,
) {
    if let Ok(mut journey) = journeys.get_mut(removed.entity) {
        journey.record.begin(None);
        journey.state.stop();
        commands.entity(removed.entity).try_remove::<(Route, Tracking)>();
    }
}
