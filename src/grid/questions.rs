//! What games ask besides the way.

use super::Grid;
use crate::{
    field::FieldOfView,
    geometry::{Cell, Cost, IntoCell, Step},
    graph::{Avoided, RegionMap},
    map::Profile,
    query::Request,
    route::{NoRoute, Route, legs, sight::Sight},
};

impl Grid {
    /// Whether the grid's own profile can stand on a cell.
    #[doc(alias("is_passable", "is_walkable"))]
    pub fn is_open<F>(&self, cell: impl IntoCell<F>) -> bool {
        self.map.view(None).is_open(self.cell(cell))
    }

    /// Whether a profile can stand on a cell, with room for its whole [size](Profile::with_size).
    pub fn can_stand<F>(&self, cell: impl IntoCell<F>, profile: &Profile) -> bool {
        self.map.can_stand(self.cell(cell), profile)
    }

    /// What one move costs a profile, or `None` if it has no such move or the move is blocked.
    pub fn step_cost<F>(
        &self,
        from: impl IntoCell<F>,
        to: impl IntoCell<F>,
        profile: &Profile,
    ) -> Option<Cost> {
        self.map.view(Some(profile)).full_cost_of(Step::between(
            self.map.lattice(),
            self.cell(from),
            self.cell(to),
        ))
    }

    /// The closest cell, as the crow flies, that a profile can stand on. It may lie beyond a wall.
    pub fn nearest_open<F>(&self, cell: impl IntoCell<F>, profile: &Profile) -> Option<Cell> {
        self.map.nearest_open(self.cell(cell), profile)
    }

    /// Whether the straight line between two cells of a floor crosses no cell or barrier that a profile
    /// finds [opaque](Profile::with_transparent), and no ground above its [eyes](Profile::with_eye_height).
    /// The two themselves do not count, so a wall can be seen. It is the same from either end.
    ///
    /// A line through the very corner of a wall follows the profile's [`Corners`](crate::Corners) rule.
    #[doc(alias("raycast", "LOS"))]
    pub fn has_line_of_sight<F>(
        &self,
        from: impl IntoCell<F>,
        to: impl IntoCell<F>,
        profile: &Profile,
    ) -> bool {
        let ends = [self.cell(from), self.cell(to)];
        Sight { cells: self.map.cells(), profile }.reaches(ends, |_| false)
    }

    /// The cells within a radius, as the crow flies, that a profile sees from one.
    ///
    /// They are those that it has a [line of sight](Self::has_line_of_sight) to, so whoever it sees
    /// sees it. The walls that face those are lit too.
    pub fn field_of_view<F>(
        &self,
        from: impl IntoCell<F>,
        radius: u32,
        profile: &Profile,
    ) -> FieldOfView {
        FieldOfView::new(Sight { cells: self.map.cells(), profile }, self.cell(from), radius)
    }

    /// Every cell's region, for telling rooms apart and for passing over jobs that cannot be reached.
    ///
    /// For a [kept](Self::keep_profile) profile they follow edits, and this costs next to nothing.
    /// With one-way steps it reads the whole grid once after each edit, and for any other profile
    /// every time.
    pub fn regions(&self, profile: &Profile) -> RegionMap<'_> {
        match self.map.kept(Some(profile)) {
            Some((view, _)) => RegionMap::of_kept(view),
            None => RegionMap::of_temporary(&self.map.view(Some(profile))),
        }
    }

    /// What the route for a request costs.
    ///
    /// # Errors
    /// The reason why there is none.
    pub fn distance(&self, request: &Request) -> Result<Cost, NoRoute> {
        self.find(request).map(|route| route.cost)
    }

    /// Whether any route leads from one cell to another. For a kept profile this is a lookup, with any
    /// number of links. It may need a search where there are one-way steps or custom moves.
    pub fn connects<F>(
        &self,
        from: impl IntoCell<F>,
        to: impl IntoCell<F>,
        profile: &Profile,
    ) -> bool {
        let (from, to) = (self.cell(from), self.cell(to));
        let known = self.map.kept(Some(profile)).and_then(|(view, _)| {
            let regions = view.regions.as_deref()?;
            let node = |cell| view.bounds().node(cell).filter(|_| view.is_open(cell));
            let reaches = regions.reach_from(view, node(from)?)(node(to)?);
            (!reaches || regions.is_exact(view)).then_some(reaches)
        });
        known.unwrap_or_else(|| {
            self.find(&Request::new(from, to).with_profile(profile.clone())).is_ok()
        })
    }

    /// Whether walls on the cells of a `site` would leave any of some requests without the route
    /// that it has now. The grid stays as it is.
    ///
    /// ```
    /// # use bevy_courser::prelude::*;
    /// let grid: Grid = ".#.\n...".parse()?;
    /// let creeps = [Request::new((0, 0), (2, 0))];
    /// assert!(grid.would_cut_off(&[Cell::new(1, 1)], creeps));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn would_cut_off(
        &self,
        site: &[Cell],
        requests: impl IntoIterator<Item = Request>,
    ) -> bool {
        requests.into_iter().any(|request| {
            let Some(route) = self.find(&request).ok().filter(Route::reaches_goal) else {
                return false;
            };
            let view = &*request.view(&self.map);
            let built_on = Avoided::new(view, site);
            let allow = |cell| built_on.allows(view, cell);
            let stays_clear =
                || legs::cost(view, route.start, route.legs.iter().copied(), allow).is_some();
            let detour = || {
                let avoided: Vec<_> = request.avoided().iter().chain(site).copied().collect();
                self.find(&request.clone().avoiding(avoided))
                    .is_ok_and(|route| route.reaches_goal())
            };
            !allow(request.start) || !(stays_clear() || detour())
        })
    }
}
