//! Every cell within a movement budget.

use crate::{
    geometry::{Cell, Cost, Lattice, Node},
    graph::{Avoided, Direction},
    index::IndexedMap,
    map::Profile,
    route::{Leg, NoRoute, Route, legs},
    search::{AStar, Algorithm, SearchSpace, StopRule, Verdict},
};

/// The cells that a unit can reach for a budget, with a shortest route to each.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let grid = Grid::new(9, 9).with_profile(Moves::Four);
/// let range = grid.range((4, 4), 2.0, grid.profile(), &[])?;
/// assert_eq!(range.cells().count(), 13);
/// assert_eq!(range.route_to((5, 5)).map(|route| route.step_count()), Some(2));
/// # Ok::<(), NoRoute>(())
/// ```
#[doc(alias("reachable", "movement range"))]
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    start: Cell,
    lattice: Lattice,
    /// Row by row: each cell, its cost, and the move that enters it.
    cells: Vec<(Cell, Cost, Option<Leg>)>,
}

struct Within {
    budget: u64,
    reached: Vec<(Node, u64)>,
}

impl StopRule for Within {
    fn judge(&mut self, node: Node, g: u64) -> Verdict {
        if g > self.budget {
            return Verdict::Stop;
        }
        self.reached.push((node, g));
        Verdict::Expand
    }
}

impl Range {
    pub(crate) fn new(
        map: &IndexedMap,
        start: Cell,
        budget: Cost,
        profile: &Profile,
        avoided: &[Cell],
    ) -> Result<Self, NoRoute> {
        let view = &*map.view(Some(profile));
        let source = map.start_node(view, start)?;
        let avoided = Avoided::new(view, avoided).except(source);
        let space = SearchSpace::uninformed(view, &avoided);
        let mut within = Within { budget: budget.0 / view.prices.unit, reached: Vec::new() };
        let mut search = AStar::begin(
            &map.pool,
            &space,
            Algorithm::Dijkstra,
            (source, start),
            Direction::Forward,
            &mut (),
        );
        search.advance(&space, &mut within, &mut (), &mut { u64::MAX });
        within.reached.sort_unstable();
        let entry = |&(node, g): &(Node, u64)| {
            (
                view.bounds().cell(node),
                view.prices.cost(g),
                search.step_back(view, node).map(|(leg, _)| leg),
            )
        };
        Ok(Self {
            start,
            lattice: view.lattice(),
            cells: within.reached.iter().map(entry).collect(),
        })
    }

    /// Each cell and what reaching it costs, row by row. The start is among them.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, Cost)> {
        self.cells.iter().map(|&(cell, cost, _)| (cell, cost))
    }

    /// What reaching a cell costs, or `None` if it is out of range.
    pub fn cost(&self, cell: impl Into<Cell>) -> Option<Cost> {
        self.entry(cell.into()).map(|entry| entry.1)
    }

    /// A shortest route to a cell, or `None` if it is out of range.
    pub fn route_to(&self, cell: impl Into<Cell>) -> Option<Route> {
        let goal = cell.into();
        let (cost, mut at) = (self.cost(goal)?, goal);
        let backward = std::iter::from_fn(|| {
            let leg = self.entry(at)?.2?;
            at = self.lattice.shape.shift(at, -leg.offset);
            Some(leg)
        });
        Some(Route::new(self.start, legs::reversed(backward), self.lattice, cost, goal))
    }

    fn entry(&self, cell: Cell) -> Option<&(Cell, Cost, Option<Leg>)> {
        let place = self.cells.binary_search_by_key(&(cell.y, cell.x), |(at, ..)| (at.y, at.x));
        place.ok().map(|place| &self.cells[place])
    }
}
