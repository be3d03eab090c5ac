//! Finding routes.

mod approach;
pub(crate) mod best_first;
mod bidirectional;
pub(crate) mod elbow;
pub(crate) mod estimator;
mod heuristic;
pub(crate) mod jumps;
pub(crate) mod labels;
pub(crate) mod metric;
pub(crate) mod pool;
pub(crate) mod quest;
mod questions;
pub(crate) mod queue;
pub(crate) mod relay;
mod request;
pub(crate) mod route;
mod run;
mod shortcut;
mod sight;
mod smooth;
pub(crate) mod steps;
mod straighten;
pub(crate) mod sweep;
mod trace;

use std::fmt;

pub(crate) use self::pool::Pool;
pub use self::{
    approach::Approach,
    heuristic::{Heuristic, UnknownName},
    request::{Algorithm, Request},
    route::{NoRoute, Route, Step, StepKind},
    trace::{Trace, Visit},
};
use self::{
    best_first::{Halt, Watcher},
    estimator::{Estimator, Quality},
    quest::{Ends, Quest},
    run::{Found, Run},
    sweep::Setting,
};
use crate::{Cell, Grid, Revision, grid::Layer};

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
    run: Option<((Revision, u64), Quest, Run)>,
    expanded: u64,
    /// The work done since it last began.
    spent: u64,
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

    /// The work that it has used since it last began.
    #[cfg(feature = "plugin")]
    pub(crate) fn spent(&self) -> u64 {
        self.progress.spent
    }

    /// The revision of the grid that it is paused on, if it is paused.
    pub fn revision(&self) -> Option<Revision> {
        self.progress.run.as_ref().map(|((revision, _), ..)| *revision)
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
        let layer = &*grid.layer(request.profile.as_ref());
        let (cells, moment) = (layer.cells(grid), (grid.revision(), layer.index.edition));

        let (mut quest, paused) = match self.run.take() {
            Some((then, quest, run)) if then == moment => (quest, Some(run)),
            _ => {
                self.expanded = 0;
                let quest = Quest::new(grid, layer, request)?;
                (self.spent, *work) = (quest.effort, work.saturating_sub(quest.effort));
                (quest, None)
            }
        };
        if request.is_automatic()
            && paused.is_none()
            && let Some(found) = shortcut::find(cells, layer, &quest, work)
        {
            return Ok(Some(present(grid, layer, request, &quest, found)));
        }
        if paused.is_none() && request.is_automatic() {
            quest.mask(cells, layer, work);
        }
        let estimator = quest.estimator(grid, layer, request);
        let setting =
            Setting { cells, layer, estimator, barred: &quest.barred, bits: quest.bits(layer) };
        let mut run = paused.unwrap_or_else(|| Run::begin(grid, setting, request, &quest, watcher));
        let before = *work;
        let (halt, expanded) = run.advance(setting, &quest, watcher, work);
        self.expanded += expanded;
        self.spent += before - *work;
        if request.is_automatic() {
            layer.index.note_demand(before - *work);
        }
        if halt == Halt::Paused {
            self.run = Some((moment, quest, run));
            return Ok(None);
        }
        let found = run.found(setting, &quest, halt).ok_or(NoRoute::Unreachable)?;
        let shortest = finds_shortest(request.algorithm, layer, estimator);
        Ok(Some(Route {
            expanded: self.expanded,
            shortest,
            ..present(grid, layer, request, &quest, found)
        }))
    }
}

/// Gives what was found the form that the request asks for.
#[inline]
fn present(
    grid: &Grid,
    layer: &Layer,
    request: &Request,
    quest: &Quest,
    mut found: Found,
) -> Route {
    let cells = layer.cells(grid);
    if request.is_automatic() && layer.moves.only_walks() {
        straighten::straighten(cells, layer, &quest.barred, request.start, &mut found.legs);
    }
    let aim = match request.goals() {
        &[only] => only,
        _ => quest::goal_served(grid, layer, request, cells.bounds.cell(found.end)),
    };
    let mut route =
        Route::new(request.start, found.legs, cells.shape, layer.prices.cost(found.distance), aim);
    if let Ends::Many(many) = &quest.ends {
        route.reaches = !many.fall_short && many.nodes.contains(&found.end);
    }
    if request.smoothed {
        smooth::smooth(cells, layer, &quest.barred, &mut route);
    }
    route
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
