//! What games ask besides the way.

use super::Grid;
use crate::{
    geometry::{Cell, Cost, Step},
    graph::Avoided,
    map::Profile,
    query::Request,
    route::{NoRoute, Route, legs, sight},
};

impl Grid {
    /// Whether the grid's own profile can stand on a cell.
    #[doc(alias("is_passable", "is_walkable"))]
    pub fn is_open(&self, cell: impl Into<Cell>) -> bool {
        self.map.view(None).is_open(cell.into())
    }

    /// Whether a profile can stand on a cell, with room for its whole [size](Profile::with_size).
    pub fn can_stand(&self, cell: impl Into<Cell>, profile: &Profile) -> bool {
        self.map.can_stand(cell.into(), profile)
    }

    /// What one move costs a profile, or `None` if it has no such move or the move is blocked.
    pub fn step_cost(
        &self,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
        profile: &Profile,
    ) -> Option<Cost> {
        self.map.view(Some(profile)).cost_of(Step::between(self.shape(), from.into(), to.into()))
    }

    /// The closest cell, as the crow flies, that a profile can stand on.
    pub fn nearest_open(&self, cell: impl Into<Cell>, profile: &Profile) -> Option<Cell> {
        self.map.nearest_open(cell.into(), profile)
    }

    /// Whether the straight line between two cells crosses only cells that a profile can enter. The
    /// two themselves do not count, so a wall can be seen. It is the same from either end.
    ///
    /// A line through the very corner of a wall follows the profile's [`Corners`](crate::Corners) rule. For what
    /// stops arrows and not feet, pass a profile with costs of its own.
    #[doc(alias("raycast", "LOS"))]
    pub fn has_line_of_sight(
        &self,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
        profile: &Profile,
    ) -> bool {
        let ends = [from.into(), to.into()];
        let is_clear = |cell| {
            ends.contains(&cell) || self.get(cell).is_none_or(|terrain| profile.price(terrain) > 0)
        };
        ends.iter().all(|&end| self.bounds().contains(end))
            && sight::is_clear_between(self.shape(), profile.moves().corners(), ends, is_clear)
    }

    /// What the route for a request costs.
    ///
    /// # Errors
    /// The reason why there is none.
    pub fn distance(&self, request: &Request) -> Result<Cost, NoRoute> {
        self.find(request).map(|route| route.cost)
    }

    /// Whether any route leads from one cell to another. For a kept profile this seldom needs a
    /// search, unless there are links or custom moves.
    pub fn connects(&self, from: impl Into<Cell>, to: impl Into<Cell>, profile: &Profile) -> bool {
        let (from, to) = (from.into(), to.into());
        let known = self.map.kept(Some(profile)).and_then(|(view, _)| {
            let (regions, bounds) =
                (view.regions.as_ref().filter(|_| view.links().is_empty())?, view.bounds());
            regions.are_joined([bounds.node(from)?, bounds.node(to)?])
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
            let view = &*self.map.view(request.profile.as_ref());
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
