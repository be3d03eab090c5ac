//! Where an agent is going.

pub(super) mod adoption;
pub(super) mod arrival;
pub(super) mod flow_field;
pub(super) mod record;
mod targets;
pub(super) mod waypoints;

use std::{fmt::Debug, sync::Arc};

use bevy_ecs::{
    entity::{EntityMapper, MapEntities},
    prelude::*,
};
use bevy_reflect::prelude::*;
use glam::{IVec3, Vec3};

use super::Agent;
use crate::{geometry::Cell, query::Approach, route::Route};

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
#[doc(alias("Pathfind", "target", "destination"))]
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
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

#[derive(Reflect, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Place {
    Cell(Cell),
    Cells(List<Cell>),
    Position(Vec3),
    Entities(List<Target>),
    Flow(Target),
    Cell3d(IVec3),
    /// Its cells, and any waypoints.
    Route(List<Cell>, List<Cell>),
}

/// Reflected as a whole, because applying a shorter `Vec` to a longer one would leave the rest.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[reflect(opaque, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
struct List<T: Clone + Debug + PartialEq>(Arc<[T]>);

/// An entity that is saved as its bits, so that saving a goal needs no feature of Bevy's.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "u64", from = "u64")
)]
struct Target(Entity);

impl From<Target> for u64 {
    fn from(target: Target) -> Self {
        target.0.to_bits()
    }
}

impl From<u64> for Target {
    fn from(bits: u64) -> Self {
        Self(Entity::try_from_bits(bits).unwrap_or(Entity::PLACEHOLDER))
    }
}

impl MapEntities for Place {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        match self {
            Self::Entities(all) => {
                all.0 = all.0.iter().map(|target| Target(mapper.get_mapped(target.0))).collect();
            }
            Self::Flow(target) => target.0.map_entities(mapper),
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

    /// One cell of a grid with [floors](crate::Grid::with_floors), by its column, row and floor.
    pub fn at_3d(cell: impl Into<IVec3>) -> Self {
        Self::of(Place::Cell3d(cell.into()))
    }

    /// The end of a route, by just that route: the one that the player was shown. If the agent is not
    /// on it, or once an edit blocks it, it takes a shortest route there instead.
    pub fn along(route: &Route) -> Self {
        Self::of(Place::Route(List(route.cells().collect()), List(route.waypoints[..].into())))
    }

    /// Whichever of some cells is the cheapest to reach.
    pub fn nearest(cells: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        Self::of(Place::Cells(List(cells.into_iter().map(Into::into).collect())))
    }

    /// The cell at a world position, or for a [`FreeMoving`](crate::FreeMoving) agent that very point.
    pub fn position(position: Vec3) -> Self {
        Self::of(Place::Position(position))
    }

    /// The cell under an entity's `Transform`, wherever that goes. A range is measured from the edge
    /// of an [`Obstacle`](crate::Obstacle) or a wide agent.
    pub fn entity(entity: Entity) -> Self {
        Self::nearest_entity([entity])
    }

    /// Whichever of some entities is the cheapest to reach. Those that are despawned drop out.
    pub fn nearest_entity(entities: impl IntoIterator<Item = Entity>) -> Self {
        Self::of(Place::Entities(List(entities.into_iter().map(Target).collect())))
    }

    /// The goals of the [`FlowField`](crate::FlowField) on an entity. The route is read from the field, unless the
    /// agent asks for something that the field does not know, such as another profile.
    pub fn flow(field: Entity) -> Self {
        Self::of(Place::Flow(Target(field)))
    }

    /// Ends [beside](Approach::NEXT_TO) the goal.
    #[must_use]
    pub fn next_to(self) -> Self {
        self.between(1, 1)
    }

    /// Ends [within a range](Approach::within) of the goal.
    #[must_use]
    pub fn within(self, range: u32) -> Self {
        self.between(0, range)
    }

    /// Ends [between two ranges](Approach::between) of the goal.
    #[must_use]
    pub fn between(mut self, least: u32, most: u32) -> Self {
        self.approach.range = Approach::between(least, most).range;
        self
    }

    /// Ends in range only where it has [a clear shot](Approach::with_clear_shot).
    #[must_use]
    pub fn with_clear_shot(self) -> Self {
        Self { approach: self.approach.with_clear_shot(), ..self }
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
        let all = if let Place::Entities(all) = &self.place { &all.0[..] } else { &[] };
        all.iter().map(|target| target.0)
    }

    pub(super) fn field(&self) -> Option<Entity> {
        if let Place::Flow(Target(field)) = self.place { Some(field) } else { None }
    }

    pub(super) fn given_route(&self) -> Option<[&[Cell]; 2]> {
        let Place::Route(cells, waypoints) = &self.place else { return None };
        self.approach.range.is_none().then(|| [&cells.0[..], &waypoints.0])
    }

    fn can_move(&self) -> bool {
        matches!(self.place, Place::Entities(_) | Place::Flow(_))
    }
}
