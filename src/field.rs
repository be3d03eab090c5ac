//! Distances from every cell at once.

use crate::{
    Algorithm, Bounds, Cell, Cost, Grid, Heuristic, NoRoute, Profile,
    grid::Node,
    search::{
        best_first::{Target, Verdict},
        sweep::{Setting, Sweep},
    },
};

/// The cost from every cell to one goal, on the grid as it was when the field was made.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let field = Grid::new(8, 8).field((0, 0), &Moves::Knight.into())?;
/// assert_eq!(field.distance((1, 1)).map(Cost::in_steps), Some(4.0));
/// # Ok::<(), NoRoute>(())
/// ```
#[derive(Clone, Debug)]
pub struct Field {
    bounds: Bounds,
    distances: Vec<u64>,
    unit: u64,
}

const UNREACHED: u64 = u64::MAX;

impl Grid {
    /// The cost of a shortest route from every cell to a goal. It takes 8 bytes a cell.
    ///
    /// # Errors
    /// If the goal is outside the grid, or blocked.
    pub fn field(&self, goal: impl Into<Cell>, profile: &Profile) -> Result<Field, NoRoute> {
        let (goal, bounds) = (goal.into(), self.bounds());
        let (cells, layer) = (&self.cells, &*self.layer(Some(profile)));
        let source = bounds.node(goal).ok_or(NoRoute::GoalOutside)?;
        if !layer.is_open(cells, goal) {
            return Err(NoRoute::GoalBlocked);
        }
        let distances = vec![UNREACHED; bounds.area()];
        let mut field = Field { bounds, distances, unit: layer.prices.unit };
        let zero = Heuristic::ZERO;
        let setting = Setting { cells, layer, estimator: zero.fit(layer) };
        let mut unlimited = u64::MAX;
        Sweep::begin(&self.pool, setting, Algorithm::Dijkstra, (source, goal), true, &mut ())
            .advance(setting, &mut field, &mut (), &mut unlimited);
        Ok(field)
    }
}

impl Field {
    /// The cost from a cell to the goal, or `None` if there is no route.
    pub fn distance(&self, cell: impl Into<Cell>) -> Option<Cost> {
        let distance = self.distances[self.bounds.node(cell.into())? as usize];
        (distance != UNREACHED).then(|| Cost(distance.saturating_mul(self.unit)))
    }
}

impl Target for Field {
    fn judge(&mut self, node: Node, g: u64) -> Verdict {
        self.distances[node as usize] = g;
        Verdict::Expand
    }
}
