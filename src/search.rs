//! Finding routes.

pub(crate) mod best_first;
mod bidirectional;
pub(crate) mod heuristic;
pub(crate) mod labels;
pub(crate) mod metric;
mod pool;
pub(crate) mod queue;
mod request;
pub(crate) mod route;
pub(crate) mod steps;
pub(crate) mod sweep;
mod trace;

use std::fmt;

pub(crate) use self::pool::Pool;
use self::{
    best_first::{Halt, Watcher},
    bidirectional::Bidirectional,
    heuristic::{Estimator, Quality},
    sweep::{Setting, Sweep},
};
pub use self::{
    heuristic::{Heuristic, UnknownName},
    request::{Algorithm, Request},
    route::{NoRoute, Route, Step, StepKind},
    trace::{Trace, Visit},
};
use crate::{
    Cell, Grid, Revision,
    grid::{Layer, Node},
};

impl Grid {
    /// A shortest route for the grid's own profile.
    ///
    /// # Errors
    /// The reason why there is none.
    pub fn route(&self, start: impl Into<Cell>, goal: impl Into<Cell>) -> Result<Route, NoRoute> {
        self.find(&Request::new(start, goal))
    }

    /// The route that a request asks for.
    ///
    /// # Errors
    /// The reason why there is none.
    pub fn find(&self, request: &Request) -> Result<Route, NoRoute> {
        Progress::default().finish(self, request, &mut ())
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
pub struct Search {
    request: Request,
    progress: Progress,
}

#[derive(Default)]
struct Progress {
    run: Option<(Revision, Run)>,
    expanded: u64,
}

#[expect(clippy::large_enum_variant, reason = "boxing would allocate in every query")]
enum Run {
    OneWay(Sweep),
    TwoWay(Bidirectional),
}

impl Search {
    /// A search that has done nothing yet.
    pub fn new(request: Request) -> Self {
        Self { request, progress: Progress::default() }
    }

    /// What it is looking for.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// How many nodes it has taken off its queue since it last began.
    pub fn expanded(&self) -> u64 {
        self.progress.expanded
    }

    /// The revision of the grid that it is paused on, if it is paused.
    pub fn revision(&self) -> Option<Revision> {
        self.progress.run.as_ref().map(|(revision, _)| *revision)
    }

    /// Searches until there is a result or `work` runs out, and takes from `work` what it used:
    /// one unit for each cell expanded.
    ///
    /// If the grid has changed since the last call, or that call gave a result, it begins again.
    pub fn advance(&mut self, grid: &Grid, work: &mut u64) -> Option<Result<Route, NoRoute>> {
        self.progress.advance(grid, &self.request, &mut (), work).transpose()
    }

    /// Searches to the end.
    ///
    /// # Errors
    /// The reason why there is no route.
    pub fn finish(&mut self, grid: &Grid) -> Result<Route, NoRoute> {
        self.progress.finish(grid, &self.request, &mut ())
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

impl Progress {
    fn finish(
        &mut self,
        grid: &Grid,
        request: &Request,
        watcher: &mut impl Watcher,
    ) -> Result<Route, NoRoute> {
        let mut unlimited = u64::MAX;
        self.advance(grid, request, watcher, &mut unlimited)?.ok_or(NoRoute::Unreachable)
    }

    fn advance(
        &mut self,
        grid: &Grid,
        request: &Request,
        watcher: &mut impl Watcher,
        work: &mut u64,
    ) -> Result<Option<Route>, NoRoute> {
        let paused = self.run.take().filter(|(revision, _)| *revision == grid.revision());
        if paused.is_none() {
            self.expanded = 0;
        }
        let (cells, layer) = (&grid.cells, &*grid.layer(request.profile.as_ref()));
        let [start, mut goal] = ends(grid, layer, request)?;
        let algorithm = request.algorithm;
        let setting = Setting { cells, layer, estimator: request.steering().fit(layer) };
        let mut run = match paused {
            Some((_, run)) => run,
            None if algorithm == Algorithm::Bidirectional => {
                Run::TwoWay(Bidirectional::begin(grid, setting, [start, goal], watcher))
            }
            None => {
                let ends = (start, request.goal);
                Run::OneWay(Sweep::begin(grid, setting, algorithm, ends, false, watcher))
            }
        };

        let before = *work;
        let halt = match &mut run {
            Run::OneWay(sweep) => sweep.advance(setting, &mut goal, watcher, work),
            Run::TwoWay(both) => both.advance(setting, watcher, work),
        };
        self.expanded += before - *work;
        let found = match (halt, &run) {
            (Halt::Paused, _) => {
                self.run = Some((grid.revision(), run));
                return Ok(None);
            }
            (Halt::Exhausted, _) => None,
            (Halt::Stopped, Run::OneWay(sweep)) => {
                sweep.scratch.labels.g(goal).map(|g| (sweep.legs(setting, goal), g))
            }
            (Halt::Stopped, Run::TwoWay(both)) => both.found(setting),
        };
        let (legs, distance) = found.ok_or(NoRoute::Unreachable)?;
        Ok(Some(Route {
            start: request.start,
            legs,
            shape: cells.shape,
            cost: layer.prices.cost(distance),
            expanded: self.expanded,
            shortest: finds_shortest(algorithm, layer, setting.estimator),
        }))
    }
}

fn ends(grid: &Grid, layer: &Layer, request: &Request) -> Result<[Node; 2], NoRoute> {
    if grid.terrain().is_empty() {
        return Err(NoRoute::EmptyGrid);
    }
    let node = |cell, outside| grid.bounds().node(cell).ok_or(outside);
    let start = node(request.start, NoRoute::StartOutside)?;
    let goal = node(request.goal, NoRoute::GoalOutside)?;
    match [request.start, request.goal].map(|cell| layer.is_open(&grid.cells, cell)) {
        [false, _] => Err(NoRoute::StartBlocked),
        [_, false] => Err(NoRoute::GoalBlocked),
        _ => Ok([start, goal]),
    }
}

fn finds_shortest(algorithm: Algorithm, layer: &Layer, estimator: Estimator) -> bool {
    match algorithm {
        Algorithm::Greedy => false,
        Algorithm::BreadthFirst => {
            let longest = layer.moves.longest();
            layer.prices.is_uniform() && layer.moves.list.iter().all(|step| step.length == longest)
        }
        _ => estimator.quality != Quality::Overestimates,
    }
}
