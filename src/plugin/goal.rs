//! Where an agent is going.

use std::sync::Arc;

use bevy_ecs::{
    entity::{EntityMapper, MapEntities},
    prelude::*,
    system::SystemParam,
};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use glam::Vec3;

use super::{Agent, FlowField, Journey, NavGrid, Status, cursor::Cursor, planner::Planner};
use crate::{Approach, Cell, Cost, NoRoute, Request, Route, search::quest};

/// Insert this on an [`Agent`] to send it somewhere, and remove it to stop the agent at the next
/// cell.
///
/// The plugin answers with a [`Route`] component, usually in the next tick; until then the agent
/// keeps to its old route. On arrival it removes both. If there is no route the goal stays, and is
/// tried again whenever an edit could help.
///
/// ```
/// # use bevy_courser::prelude::*;
/// # let enemy = bevy_ecs::entity::Entity::PLACEHOLDER;
/// let mine = Goal::nearest([(4, 4), (9, 2)]).next_to();
/// let shoot = Goal::entity(enemy).within(5).or_closest();
/// ```
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
#[require(Agent)]
pub struct Goal {
    #[entities]
    place: Place,
    approach: Approach,
}

/// Entities are held as bits, so that saving a goal needs no feature of Bevy's.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Place {
    Cell(Cell),
    Cells(Arc<[Cell]>),
    Position(Vec3),
    Entities(Arc<[u64]>),
    Flow(u64),
}

impl MapEntities for Place {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        let mut map = |bits: u64| {
            Entity::try_from_bits(bits).map_or(bits, |it| mapper.get_mapped(it).to_bits())
        };
        match self {
            Self::Entities(all) => *all = all.iter().map(|&bits| map(bits)).collect(),
            Self::Flow(bits) => *bits = map(*bits),
            _ => {}
        }
    }
}

impl Goal {
    fn of(place: Place) -> Self {
        Self { place, approach: Approach::ON }
    }

    /// One cell.
    pub fn at(cell: impl Into<Cell>) -> Self {
        Self::of(Place::Cell(cell.into()))
    }

    /// Whichever of some cells is the cheapest to reach.
    pub fn nearest(cells: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        Self::of(Place::Cells(cells.into_iter().map(Into::into).collect()))
    }

    /// The cell at a world position.
    pub fn position(position: Vec3) -> Self {
        Self::of(Place::Position(position))
    }

    /// The cell under an entity's `Transform`, wherever that goes.
    pub fn entity(entity: Entity) -> Self {
        Self::nearest_entity([entity])
    }

    /// Whichever of some entities is the cheapest to reach. Those that are despawned drop out.
    pub fn nearest_entity(entities: impl IntoIterator<Item = Entity>) -> Self {
        Self::of(Place::Entities(entities.into_iter().map(Entity::to_bits).collect()))
    }

    /// The goals of the [`FlowField`] on an entity. The route is read from the field, unless the
    /// agent asks for something that the field does not know, such as another profile.
    pub fn flow(field: Entity) -> Self {
        Self::of(Place::Flow(field.to_bits()))
    }

    /// Ends [beside](Approach::NEXT_TO) the goal.
    #[must_use]
    pub fn next_to(self) -> Self {
        Self { approach: Approach { range: Approach::NEXT_TO.range, ..self.approach }, ..self }
    }

    /// Ends [within a range](Approach::within) of the goal.
    #[must_use]
    pub fn within(self, range: u32) -> Self {
        Self {
            approach: Approach { range: Approach::within(range).range, ..self.approach },
            ..self
        }
    }

    /// Failing that, ends [as close as it can](Approach::or_closest).
    #[must_use]
    pub fn or_closest(self) -> Self {
        Self { approach: self.approach.or_closest(), ..self }
    }

    /// The cell, if it is [one](Self::at).
    pub fn cell(&self) -> Option<Cell> {
        if let Place::Cell(cell) = self.place { Some(cell) } else { None }
    }

    /// The entities that it is [made of](Self::nearest_entity).
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        let all = if let Place::Entities(all) = &self.place { &all[..] } else { &[] };
        all.iter().filter_map(|&bits| Entity::try_from_bits(bits))
    }

    pub(super) fn field(&self) -> Option<Entity> {
        if let Place::Flow(bits) = self.place { Entity::try_from_bits(bits) } else { None }
    }

    fn can_move(&self) -> bool {
        !matches!(self.place, Place::Cell(_) | Place::Cells(_))
    }
}

/// An agent has ended its route. Its [`Goal`] is already removed, so an observer may insert the next.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arrived {
    /// The agent.
    pub entity: Entity,
    /// The cell it stands on.
    pub cell: Cell,
    /// The cell it was making for, which it may be beside.
    pub goal: Cell,
    /// The entity there, if the goal was made of entities.
    pub target: Option<Entity>,
    /// `false` if it has only come as close as it can: by [`Goal::or_closest`], or because it is
    /// [`Solid`](super::Solid) and has stopped near a goal that was taken.
    pub reached: bool,
}

/// Marks an agent whose goal must be looked at in every tick.
#[derive(Component)]
pub(super) struct Tracking;

/// Works out the cells that goals stand for.
#[derive(SystemParam)]
pub(super) struct Places<'w, 's> {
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
    ) -> Request {
        let (start, nowhere) = (Cell::ZERO, || Request::nearest(Cell::ZERO, [Cell::ZERO; 0]));
        targets.clear();
        let request = match (&goal.place, grid) {
            (&Place::Cell(cell), _) => Request::new(start, cell),
            (Place::Cells(cells), _) => Request::nearest(start, cells.iter().copied()),
            (&Place::Position(position), Some((_, nav))) if position.is_finite() => {
                Request::new(start, nav.cell_at(position))
            }
            (Place::Entities(_), Some((grid, nav))) => {
                let mut cells = goal.entities().filter_map(|entity| {
                    let (transform, parent) = self.transforms.get(entity).ok()?;
                    targets.push(entity);
                    Some(nav.cell_of(transform, parent.is_some_and(|it| it.parent() == grid)))
                });
                match (cells.next(), cells.next()) {
                    (Some(only), None) => Request::new(start, only),
                    (first, second) => {
                        Request::nearest(start, first.into_iter().chain(second).chain(cells))
                    }
                }
            }
            _ => goal
                .field()
                .and_then(|it| self.fields.get(it).ok())
                .map_or_else(nowhere, |it| it.request.clone()),
        };
        request.with_approach(goal.approach)
    }
}

/// Asks for a route to each goal that is new, or has moved.
pub(super) fn adopt(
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
        let grid = journey.grid.and_then(|grid| Some((grid, grids.get_mut(grid).ok()?)));
        let nav = grid.as_ref().map(|(grid, (nav, _))| (*grid, *nav));
        let wish = places.resolve(&goal, nav, &mut journey.bypass_change_detection().targets);
        let again = goal.is_changed() && matches!(journey.status, Status::Failed(_));
        if goal.is_changed() && (again || journey.goal.as_ref() != Some(&goal)) {
            (journey.goal, journey.outcome) = (Some(Goal::clone(&goal)), None);
        }
        if again || journey.wish.as_ref() != Some(&wish) {
            (journey.wish, journey.shunned) = (Some(wish), None);
            match grid {
                Some((_, (_, mut planner))) => planner.ask(agent, &mut journey),
                None => journey.fail(agent, NoRoute::NoGrid, &mut commands),
            }
        }
    }
}

/// Drops the route of an agent that has lost its goal.
pub(super) fn forget(
    removed: On<Remove, Goal>,
    mut journeys: Query<&mut Journey>,
    mut commands: Commands,
) {
    if let Ok(mut journey) = journeys.get_mut(removed.entity) {
        (journey.goal, journey.wish, journey.outcome, journey.status) =
            (None, None, None, Status::Idle);
        (journey.remaining, journey.cursor) = (Cost::ZERO, Cursor::LOST);
        commands.entity(removed.entity).try_remove::<(Route, Tracking)>();
    }
}

/// Ends a trip if the agent is at the end of its route, unless the game has just given it another goal.
pub(super) fn arrive_if_there(
    entity: Entity,
    journey: &Journey,
    route: Option<&Route>,
    nav: &NavGrid,
    commands: &mut Commands,
) -> bool {
    let Some(route) = route.filter(|route| journey.has_finished(route)) else { return false };
    let goals = journey.wish.iter().flat_map(Request::goals);
    let target = goals
        .zip(&journey.targets)
        .find(|(cell, _)| **cell == route.aim)
        .map(|(_, &target)| target);
    let is_near_enough = |wish: &Request| {
        let layer = nav.layer(journey.rules.profile.as_ref());
        quest::is_in_range(&layer, wish.approach, journey.cell, route.aim)
            .unwrap_or(journey.cell == route.aim)
    };
    let reached = if journey.cursor.gathers {
        journey.wish.iter().any(is_near_enough)
    } else {
        route.reaches
    };
    let arrived = Arrived { entity, cell: journey.cell, goal: route.aim, target, reached };
    let goal = journey.goal.clone();
    commands.queue(move |world: &mut World| {
        if let Ok(mut agent) = world.get_entity_mut(entity)
            && agent.get::<Goal>() == goal.as_ref()
            && agent.contains::<Route>()
        {
            agent.remove::<(Goal, Route)>();
            world.trigger(arrived);
        }
    });
    true
}
