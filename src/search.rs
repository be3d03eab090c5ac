//! Finding routes.

pub(crate) mod best_first;
mod bidirectional;
pub(crate) mod elbow;
pub(crate) mod heuristic;
mod jumps;
pub(crate) mod labels;
pub(crate) mod metric;
mod pool;
pub(crate) mod queue;
mod request;
pub(crate) mod route;
mod shortcut;
pub(crate) mod steps;
mod straighten;
pub(crate) mod sweep;
mod trace;

use std::fmt;

pub(crate) use self::pool::Pool;
use self::{
    best_first::{Halt, Watcher},
    bidirectional::Bidirectional,
    heuristic::{Estimator, Quality},
    route::Leg,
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
    grid::{Layer, Node, Regions},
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
    /// With the grid's revision and its index's edition, when it was paused.
    run: Option<((Revision, u64), Run)>,
    expanded: u64,
}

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
        self.progress.run.as_ref().map(|((revision, _), _)| *revision)
    }

    /// Searches until there is a result or `work` runs out, and takes from `work` what it used:
    /// one unit for each cell expanded, or for as much time spent on jumps or in an index.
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
        let (cells, layer) = (&grid.cells, &*grid.layer(request.profile.as_ref()));
        let moment = (grid.revision(), layer.index.edition);
        let paused = self.run.take().filter(|(then, _)| *then == moment).map(|(_, run)| run);
        if paused.is_none() {
            self.expanded = 0;
        }
        let ends = ends(grid, layer, request)?;
        let automatic = request.is_automatic();
        let at_once = (automatic && paused.is_none())
            .then(|| shortcut::find(cells, layer, [request.start, request.goal], work));
        let (mut legs, distance, shortest) = if let Some((legs, distance)) = at_once.flatten() {
            (legs, distance, true)
        } else {
            let setting = Setting { cells, layer, estimator: grid.estimator(request, layer) };
            let mut run =
                paused.unwrap_or_else(|| Run::begin(grid, setting, request, ends, watcher));
            let before = *work;
            let halt = run.advance(setting, ends[1], watcher, work, &mut self.expanded);
            if automatic {
                layer.index.note_demand(before - *work);
            }
            let (legs, distance) = match halt {
                Halt::Paused => {
                    self.run = Some((moment, run));
                    return Ok(None);
                }
                Halt::Exhausted => None,
                Halt::Stopped => run.found(setting, ends[1]),
            }
            .ok_or(NoRoute::Unreachable)?;
            (legs, distance, finds_shortest(request.algorithm, layer, setting.estimator))
        };
        if automatic && layer.moves.only_walks() {
            straighten::straighten(cells, layer, request.start, &mut legs);
        }
        let (start, cost) = (request.start, layer.prices.cost(distance));
        Ok(Some(Route { start, legs, shape: cells.shape, cost, expanded: self.expanded, shortest }))
    }
}

impl Run {
    fn begin(
        grid: &Grid,
        setting: Setting,
        request: &Request,
        ends: [Node; 2],
        watcher: &mut impl Watcher,
    ) -> Self {
        if request.steering().asks_for_landmarks() && setting.estimator.landmarks.is_none() {
            setting.layer.index.ask_for_landmarks();
        }
        let algorithm = match request.algorithm {
            Algorithm::Bidirectional => {
                return Self::TwoWay(Bidirectional::begin(grid, setting, ends, watcher));
            }
            _ if request.is_automatic() && setting.layer.suits_jumps() => Algorithm::JumpPoint,
            algorithm => algorithm,
        };
        Self::OneWay(Sweep::begin(
            &grid.pool,
            setting,
            algorithm,
            (ends[0], request.goal),
            false,
            watcher,
        ))
    }

    fn advance(
        &mut self,
        setting: Setting,
        mut goal: Node,
        watcher: &mut impl Watcher,
        work: &mut u64,
        expanded: &mut u64,
    ) -> Halt {
        let effort = if let Self::OneWay(sweep) = self { sweep.effort() } else { 1 };
        let allowed = work.div_ceil(effort);
        let mut left = allowed;
        let halt = match self {
            Self::OneWay(sweep) => sweep.advance(setting, &mut goal, watcher, &mut left),
            Self::TwoWay(both) => both.advance(setting, watcher, &mut left),
        };
        *expanded += allowed - left;
        *work = work.saturating_sub((allowed - left) * effort);
        halt
    }

    fn found(&self, setting: Setting, goal: Node) -> Option<(Vec<Leg>, u64)> {
        match self {
            Self::OneWay(sweep) => {
                sweep.scratch.labels.g(goal).map(|g| (sweep.legs(setting, goal), g))
            }
            Self::TwoWay(both) => both.found(setting),
        }
    }
}

fn ends(grid: &Grid, layer: &Layer, request: &Request) -> Result<[Node; 2], NoRoute> {
    if grid.terrain().is_empty() {
        return Err(NoRoute::EmptyGrid);
    }
    let node = |cell, outside| grid.bounds().node(cell).ok_or(outside);
    let start = node(request.start, NoRoute::StartOutside)?;
    let goal = node(request.goal, NoRoute::GoalOutside)?;
    let apart = |regions: &Regions| regions.of(start) != regions.of(goal);
    let is_open = |node: Node| layer.prices.of(grid.terrain()[node as usize]) > 0;
    match [is_open(start), is_open(goal)] {
        [false, _] => Err(NoRoute::StartBlocked),
        [_, false] => Err(NoRoute::GoalBlocked),
        _ if request.algorithm == Algorithm::Auto && layer.regions.as_ref().is_some_and(apart) => {
            Err(NoRoute::Unreachable)
        }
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
