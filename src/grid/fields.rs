//! Flow fields and ranges.

use super::Grid;
use crate::{
    field::{Field, Range},
    geometry::{Cell, Cost, Step},
    map::Profile,
    query::Request,
    route::{NoRoute, Route},
};

impl Grid {
    /// The field toward some goals. A goal that is blocked or outside draws nobody.
    pub fn flow_field(
        &self,
        goals: impl IntoIterator<Item = impl Into<Cell>>,
        profile: &Profile,
    ) -> Field {
        Field::new(&self.map, goals.into_iter().map(Into::into).collect(), profile)
    }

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
        // An `f32` can fall just short of the fraction that it stands for.
        let budget = Cost::from_steps(f64::from(budget) * (1.0 + f64::from(f32::EPSILON)));
        Range::new(&self.map, start.into(), budget, profile, avoided)
    }
}

impl Field {
    /// Whether it is of a grid just as that is now.
    pub fn is_current(&self, grid: &Grid) -> bool {
        self.is_of(&grid.map)
    }

    /// Catches up with a grid's edits, in a time that follows how many cells' costs they change.
    pub fn repair(&mut self, grid: &Grid) {
        if !self.is_current(grid) {
            self.catch_up(&grid.map);
        }
    }

    /// The first step of a shortest route from a cell. `None` at a goal, where there is no route,
    /// and everywhere until the field has been [repaired](Self::repair) after an edit.
    pub fn step(&self, grid: &Grid, cell: impl Into<Cell>) -> Option<Step> {
        self.is_current(grid)
            .then(|| self.first_step(&grid.map.view(Some(self.profile())), cell.into()))?
    }

    /// A shortest route from a cell to the nearest goal. If the field is out of date, it searches.
    ///
    /// # Errors
    /// The reason why there is none.
    pub fn route(&self, grid: &Grid, start: impl Into<Cell>) -> Result<Route, NoRoute> {
        let start = start.into();
        if !self.is_current(grid) {
            let request = Request::nearest(start, self.goals().iter().copied());
            return grid.find(&request.with_profile(self.profile().clone()));
        }
        let view = grid.map.view(Some(self.profile()));
        grid.map.start_node(&view, start)?;
        self.descend(&view, start).ok_or(NoRoute::Unreachable)
    }
}
