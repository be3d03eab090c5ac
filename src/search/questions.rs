//! What games ask besides the way.

use super::quest::{barred, keeps_clear};
use crate::{Cell, Cost, Grid, NoRoute, Profile, Request};

impl Grid {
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
        let known = self.kept_layer(Some(profile)).and_then(|layer| {
            let (cells, regions) = (layer.cells(self), layer.regions.as_ref()?);
            let ends = [cells.bounds.node(from)?, cells.bounds.node(to)?];
            cells.links.is_empty().then(|| regions.are_joined(ends))?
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
            let Some(route) = self.find(&request).ok().filter(crate::Route::reaches_goal) else {
                return false;
            };
            let layer = self.layer(request.profile.as_ref());
            let cells = layer.cells(self);
            let barred = barred(cells, &layer, site);
            let buried =
                cells.bounds.node(request.start).is_some_and(|node| barred.contains(&node));
            let detour = || {
                let avoided: Vec<_> = request.avoided().iter().chain(site).copied().collect();
                self.find(&request.clone().avoiding(avoided))
                    .is_ok_and(|route| route.reaches_goal())
            };
            buried || !(keeps_clear(cells, &layer, &barred, route.start, &route.legs) || detour())
        })
    }
}
