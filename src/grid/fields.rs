//! Flow fields and ranges.

use super::Grid;
use crate::{
    field::{Field, Range, Seeds, Values},
    geometry::{Cell, Cost, IntoCell, Step},
    map::{MapError, Profile},
    query::Request,
    route::{NoRoute, Route},
};

impl Grid {
    /// The field toward some goals. A goal that is blocked or outside draws nobody.
    pub fn flow_field<F>(
        &self,
        goals: impl IntoIterator<Item = impl IntoCell<F>>,
        profile: &Profile,
    ) -> Field {
        Field::new(
            &self.map,
            Seeds::new(goals.into_iter().map(|it| self.cell(it)), Values::Equal),
            profile,
        )
    }

    /// The field toward goals that are not all alike. Each has a starting value in steps, which adds
    /// to the cost of getting there: one at −10 is worth ten more steps than one at 0.
    ///
    /// ```
    /// # use bevy_courser::prelude::*;
    /// let grid = Grid::new(9, 1);
    /// let wants = grid.weighted_field([((0, 0), 0.0), ((8, 0), -5.0)], grid.profile())?;
    /// assert_eq!(wants.route(&grid, (2, 0))?.goal(), Cell::new(8, 0));
    /// assert_eq!(wants.route(&grid, (1, 0))?.goal(), Cell::new(0, 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a value is not within a million of 0.
    #[doc(alias("desire map"))]
    pub fn weighted_field<F>(
        &self,
        goals: impl IntoIterator<Item = (impl IntoCell<F>, f32)>,
        profile: &Profile,
    ) -> Result<Field, MapError> {
        let seeds =
            Seeds::with_values(goals.into_iter().map(|(cell, value)| (self.cell(cell), value)))?;
        Ok(Field::new(&self.map, seeds, profile))
    }

    /// The field that leads away from some threats. One who is cornered makes for the door, if there
    /// is much more room beyond it. Cells that are cut off from every threat have no cost.
    ///
    /// An edit that the profile can feel has it filled afresh.
    #[doc(alias("safety map", "flee"))]
    pub fn fleeing_field<F>(
        &self,
        threats: impl IntoIterator<Item = impl IntoCell<F>>,
        profile: &Profile,
    ) -> Field {
        Field::new(
            &self.map,
            Seeds::new(threats.into_iter().map(|it| self.cell(it)), Values::Fleeing),
            profile,
        )
    }

    /// Where a profile can get to for at most `budget` steps on plain ground, keeping off the
    /// `avoided` cells as if they were walls.
    ///
    /// # Errors
    /// If the start is outside the grid, or blocked.
    pub fn range<F>(
        &self,
        start: impl IntoCell<F>,
        budget: f32,
        profile: &Profile,
        avoided: &[Cell],
    ) -> Result<Range, NoRoute> {
        // An `f32` can fall just short of the fraction that it stands for.
        let budget = Cost::from_steps(f64::from(budget) * (1.0 + f64::from(f32::EPSILON)));
        Range::new(&self.map, self.cell(start), budget, profile, avoided)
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
    pub fn step<F>(&self, grid: &Grid, cell: impl IntoCell<F>) -> Option<Step> {
        self.is_current(grid)
            .then(|| self.first_step(&grid.map.view(Some(self.profile())), grid.cell(cell)))?
    }

    /// A shortest route from a cell to the nearest goal. If the field is out of date, it searches.
    ///
    /// # Errors
    /// The reason why there is none.
    pub fn route<F>(&self, grid: &Grid, start: impl IntoCell<F>) -> Result<Route, NoRoute> {
        let start = grid.cell(start);
        if !self.is_current(grid) && !self.seeds().are_plain() {
            return Self::new(&grid.map, self.seeds().clone(), self.profile()).route(grid, start);
        }
        if !self.is_current(grid) {
            let request = Request::nearest(start, self.goals().iter().copied());
            return grid.find(&request.with_profile(self.profile().clone()));
        }
        let view = grid.map.view(Some(self.profile()));
        grid.map.start_node(&view, start)?;
        self.descend(&view, start).ok_or(NoRoute::Unreachable)
    }
}
