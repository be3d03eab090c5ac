//! Every cell within a movement budget.

use crate::{
    Algorithm, Cell, Cost, Grid, Heuristic, NoRoute, Profile, Route, Shape,
    grid::Node,
    search::{
        best_first::{Target, Verdict},
        quest,
        route::{Leg, reversed},
        sweep::{Setting, Sweep},
    },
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
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    start: Cell,
    shape: Shape,
    /// Row by row: each cell, its cost, and the move that enters it.
    cells: Vec<(Cell, Cost, Option<Leg>)>,
}

struct Within {
    budget: u64,
    reached: Vec<(Node, u64)>,
}

impl Target for Within {
    fn judge(&mut self, node: Node, g: u64) -> Verdict {
        if g > self.budget {
            return Verdict::Stop;
        }
        self.reached.push((node, g));
        Verdict::Expand
    }
}

impl Grid {
    /// Where a profile can get to for at most `budget` steps on plain ground, keeping off the
    /// `avoided` cells as if they were walls.
    ///
    /// # Errors
    /// If the start is outside the grid, or blocked.
    pub fn range(
        &self,
        start: impl Into<Cell>,
        budget: f32,
        profile: &Profile,
        avoided: &[Cell],
    ) -> Result<Range, NoRoute> {
        let (start, layer, zero) = (start.into(), &*self.layer(Some(profile)), Heuristic::ZERO);
        let (cells, source) = (layer.cells(self), quest::start_node(self, layer, start)?);
        let mut barred = quest::barred(cells, layer, avoided);
        barred.retain(|&node| node != source);
        let setting =
            Setting { cells, layer, estimator: zero.fit(layer), barred: &barred, bits: None };
        let budget = (f64::from(budget) * Cost::STEP.0 as f64).round() as u64 / layer.prices.unit;
        let mut within = Within { budget, reached: Vec::new() };
        let mut sweep =
            Sweep::begin(&self.pool, setting, Algorithm::Dijkstra, (source, start), false, &mut ());
        sweep.advance(setting, &mut within, &mut (), &mut { u64::MAX });
        within.reached.sort_unstable();
        let entry = |&(node, g): &(Node, u64)| {
            (
                cells.bounds.cell(node),
                layer.prices.cost(g),
                sweep.step_back(setting, node).map(|(leg, _)| leg),
            )
        };
        Ok(Range { start, shape: cells.shape, cells: within.reached.iter().map(entry).collect() })
    }
}

impl Range {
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
            at = self.shape.shift(at, -leg.offset);
            Some(leg)
        });
        Some(Route::new(self.start, reversed(backward), self.shape, cost, goal))
    }

    fn entry(&self, cell: Cell) -> Option<&(Cell, Cost, Option<Leg>)> {
        let place = self.cells.binary_search_by_key(&(cell.y, cell.x), |(at, ..)| (at.y, at.x));
        place.ok().map(|place| &self.cells[place])
    }
}
