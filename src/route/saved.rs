//! The saved form of a [`Route`].

use glam::I64Vec2;

use super::{Leg, Route};
use crate::geometry::{Bounds, Cell, Cost, Lattice, Shape};

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Route")]
pub(super) struct SavedRoute {
    start: Cell,
    /// Each is an axial offset, how often that is repeated, and whether it is a link.
    legs: Vec<(Cell, i32, bool)>,
    shape: Shape,
    floor_rows: u32,
    cost: u64,
    expanded: u64,
    shortest: bool,
    aim: Cell,
    reaches: bool,
    waypoints: Vec<Cell>,
}

impl From<Route> for SavedRoute {
    fn from(route: Route) -> Self {
        let Route { start, legs, lattice, cost, expanded, shortest, aim, reaches, waypoints } =
            route;
        Self {
            start,
            legs: legs.into_iter().map(|it| (it.offset, it.count, it.link)).collect(),
            shape: lattice.shape,
            floor_rows: lattice.rows(),
            cost: cost.0,
            expanded,
            shortest,
            aim,
            reaches,
            waypoints,
        }
    }
}

impl TryFrom<SavedRoute> for Route {
    type Error = &'static str;

    fn try_from(saved: SavedRoute) -> Result<Self, Self::Error> {
        let SavedRoute { start, expanded, shortest, aim, reaches, waypoints, .. } = saved;
        let is_near = |at: I64Vec2| at.abs().max_element() <= 4 * i64::from(Bounds::MAX_COORDINATE);
        let end = saved.legs.iter().try_fold(start.as_i64vec2(), |at, &(offset, count, _)| {
            let end = at + offset.as_i64vec2() * i64::from(count);
            (is_near(end) && (1..=Bounds::MAX_SIDE as i32).contains(&count)).then_some(end)
        });
        if end.is_none() || !waypoints.iter().chain([&start]).all(|it| is_near(it.as_i64vec2())) {
            return Err("the route has a leg or a cell that no grid could hold");
        }
        let legs = saved.legs.into_iter().map(|(offset, count, link)| Leg { offset, count, link });
        let (lattice, cost) = (Lattice::new(saved.shape, saved.floor_rows), Cost(saved.cost));
        Ok(Self {
            start,
            legs: legs.collect(),
            lattice,
            cost,
            expanded,
            shortest,
            aim,
            reaches,
            waypoints,
        })
    }
}
