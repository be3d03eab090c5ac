//! Routes that the game has chosen for an agent.

use super::AgentState;
use crate::{
    geometry::{Cell, Step, StepKind},
    graph::Avoided,
    index::IndexedMap,
    route::{Leg, Route, legs},
};

impl AgentState {
    /// The route along some cells from where it is, if it is on one and may take every step.
    pub fn route_along(
        &self,
        map: &IndexedMap,
        cells: &[Cell],
        waypoints: &[Cell],
    ) -> Option<Route> {
        let (view, request) = (&*self.view(map), self.request()?);
        let cells = &cells[cells.iter().position(|&cell| cell == self.cell())?..];
        let mut legs = Vec::new();
        for &[from, to] in cells.array_windows() {
            let ways =
                [Step::between(view.lattice(), from, to), Step { from, to, kind: StepKind::Link }];
            let legal = ways.into_iter().filter_map(|step| Some((step, view.full_cost_of(step)?)));
            legs::push(&mut legs, Leg::of(view.shape(), legal.min_by_key(|it| it.1)?.0));
        }
        let avoided =
            Avoided::new(view, request.avoided()).except(map.start_node(view, cells[0]).ok()?);
        let cost =
            legs::cost(view, cells[0], legs.iter().copied(), |cell| avoided.allows(view, cell))?;
        let mut route =
            Route::new(cells[0], legs, view.lattice(), view.prices.cost(cost), *cells.last()?);
        // Its lines were drawn from the waypoints, so they hold only from one of those.
        let first = waypoints.iter().position(|&cell| cell == cells[0]);
        route.waypoints = first.map_or_else(Vec::new, |first| waypoints[first..].to_vec());
        route.shortest = false;
        Some(route)
    }
}
