//! Routes: at once, over many frames, step by step, or for a whole crowd.

use std::fmt;

use super::Grid;
use crate::{
    crowd::{NoPlan, Plan},
    geometry::{Cell, Cost, IntoCell},
    map::{Profile, Revision},
    query::{Query, Request, estimate},
    route::{NoRoute, Route},
    search::{Heuristic, Trace},
};

impl Grid {
    /// A shortest route for the grid's own profile.
    ///
    /// # Errors
    /// The reason why there is none.
    #[doc(alias("pathfind", "find_path", "astar"))]
    pub fn route<F>(
        &self,
        start: impl IntoCell<F>,
        goal: impl IntoCell<F>,
    ) -> Result<Route, NoRoute> {
        self.find(&Request::new(self.cell(start), self.cell(goal)))
    }

    /// The route that a request asks for.
    ///
    /// # Errors
    /// The reason why there is none.
    pub fn find(&self, request: &Request) -> Result<Route, NoRoute> {
        Query::default().finish(&self.map, request, &mut ())
    }

    /// Like [`find`](Self::find), but records every step. It takes about 60 bytes for each cell
    /// that the search queues. A request that an index answers has no steps, so name an algorithm or
    /// a heuristic to be sure of seeing a search.
    pub fn trace(&self, request: &Request) -> Trace {
        let search = |trace: &mut Trace| Query::default().finish(&self.map, request, trace);
        Trace::record(&request.view(&self.map), request.algorithm, search)
    }

    /// The H that a request's search gives each cell toward its first goal, or `None` if either is
    /// outside the grid.
    pub fn estimates<'a>(&'a self, request: &'a Request) -> impl Fn(Cell) -> Option<Cost> {
        let (view, bounds) = (request.view(&self.map), self.bounds());
        let estimator = estimate::estimator(&self.map, &view, request, None);
        let goal = request.goals().first().copied().filter(|&goal| bounds.contains(goal));
        let bounded = goal.filter(|_| estimate::bounds_each_link(&view, request));
        let entrances = bounded.map_or_else(Vec::new, |goal| {
            estimator.entrances(&estimate::shortcuts(&view, request, &estimator), goal)
        });
        move |cell| {
            let estimator = estimator.by_entrances(&entrances);
            Some(view.prices.cost(estimator.between(cell, goal.filter(|_| bounds.contains(cell))?)))
        }
    }

    /// Whether a request's algorithm and heuristic are sure to find a shortest route on this grid.
    pub fn guarantees_shortest(&self, request: &Request) -> bool {
        let view = request.view(&self.map);
        let quality = estimate::estimator(&self.map, &view, request, None).quality;
        estimate::finds_shortest(&view, request.algorithm, quality)
    }

    /// Plans turns that take every agent from its start to its goal, for puzzles and turn-based games.
    ///
    /// Every move and link takes one turn, whatever it costs. The plan is a good one, and not
    /// always the shortest. `work` counts one for each agent in each turn tried, and takes up to 8
    /// bytes each: see [`Plan::AMPLE_WORK`].
    ///
    /// ```
    /// # use bevy_courser::{Plan, prelude::*};
    /// let grid = "...\n#.#".parse::<Grid>()?.with_profile(Moves::Four);
    /// let trips = [((0, 0), (2, 0)), ((2, 0), (0, 0))];
    /// let plan = grid.plan_crowd(trips, grid.profile(), Plan::AMPLE_WORK)?;
    /// assert_eq!(plan.turns().last(), Some(&[Cell::new(2, 0), Cell::new(0, 0)][..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The reason why there is none.
    #[doc(alias("MAPF", "LaCAM"))]
    pub fn plan_crowd<F>(
        &self,
        trips: impl IntoIterator<Item = (impl IntoCell<F>, impl IntoCell<F>)>,
        profile: &Profile,
        work: u64,
    ) -> Result<Plan, NoPlan> {
        let (starts, goals) =
            trips.into_iter().map(|(start, goal)| (self.cell(start), self.cell(goal))).unzip();
        Plan::new(&self.map, [starts, goals], profile, work)
    }
}

impl Heuristic {
    /// Whether it is sure never to overestimate, for a profile's moves on a grid of this shape.
    pub fn is_admissible(&self, grid: &Grid, profile: &Profile) -> bool {
        self.is_admissible_on(&grid.map.view(Some(profile)))
    }
}

/// A search that can be spread over many frames.
///
/// ```
/// # use bevy_courser::{Search, prelude::*};
/// let grid = Grid::new(500, 500);
/// let mut search = Search::new(Request::new((0, 0), (499, 300)));
/// let route = loop {
///     if let Some(result) = search.advance(&grid, &mut 100) {
///         break result?;
///     }
/// };
/// assert_eq!(route.step_count(), 499);
/// # Ok::<(), NoRoute>(())
/// ```
#[derive(Clone)]
#[doc(alias("time slicing", "incremental"))]
pub struct Search {
    request: Request,
    pub(crate) query: Query,
}

impl Search {
    /// A search that has done nothing yet.
    pub fn new(request: Request) -> Self {
        Self { request, query: Query::default() }
    }

    /// What it is looking for.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// How many cells or tiles it has taken off its queue since it last began.
    pub fn expanded(&self) -> u64 {
        self.query.expanded
    }

    /// The revision of the grid that it is paused on, if it is paused.
    pub fn revision(&self) -> Option<Revision> {
        self.query.revision()
    }

    /// Searches until there is a result or `work` runs out, and takes from `work` what it used:
    /// one unit for each cell expanded, or for as much time spent on jumps or in an index.
    ///
    /// Its result is for the grid as it is at the last call. It keeps what work it can across edits.
    /// After a result, it begins again.
    pub fn advance(&mut self, grid: &Grid, work: &mut u64) -> Option<Result<Route, NoRoute>> {
        self.query.advance(&grid.map, &self.request, &mut (), work).transpose()
    }

    /// Searches to the end.
    ///
    /// # Errors
    /// The reason why there is no route.
    pub fn finish(&mut self, grid: &Grid) -> Result<Route, NoRoute> {
        self.query.finish(&grid.map, &self.request, &mut ())
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("request", &self.request)
            .field("expanded", &self.expanded())
            .finish_non_exhaustive()
    }
}
