//! Turns a request into a lookup or a search.
//!
//! It tries these in order, and each gives a shortest route:
//!
//! 1. [`problem`] finds where the route may end, and regions refuse a goal that is cut off.
//! 2. [`lookup`] tries a freespace route, and then hub labels.
//! 3. [`run`] searches: by jumps where those pay, and else by A\* with any landmarks that help.
//!
//! A named algorithm or heuristic goes straight to the search.

mod approach;
mod ends;
pub(crate) mod estimate;
mod lazy_sp;
mod lookup;
mod problem;
mod request;
mod run;

pub use self::{approach::Approach, request::Request};
pub(crate) use self::{approach::Target, request::Goals};
use self::{problem::Problem, run::Run};
use crate::{
    geometry::Node,
    graph::View,
    index::{IndexedMap, Indexes},
    map::{Edit, Map, Revision},
    route::{Leg, NoRoute, Route, smooth, straighten},
    search::{Algorithm, Halt, SearchSpace, Watcher},
};

/// How far the answer to one request has got.
#[derive(Default)]
pub(crate) struct Query {
    paused: Option<Suspended>,
    /// The nodes taken off the queue since it last began.
    pub expanded: u64,
    /// The work done since it last began.
    pub spent: u64,
}

struct Suspended {
    /// The map's revision and its indexes' edition. If either changes in a way that matters, the search begins again.
    moment: (Revision, Option<u64>),
    problem: Problem,
    run: Run,
}

/// A route in the units of a view.
struct Found {
    legs: Vec<Leg>,
    distance: u64,
    end: Node,
}

impl Query {
    /// The revision that it is paused on.
    pub fn revision(&self) -> Option<Revision> {
        self.paused.as_ref().map(|paused| paused.moment.0)
    }

    /// Whether it is paused, on a map that no edit has changed for its request since.
    #[cfg(plugin)]
    pub fn is_current(&self, map: &IndexedMap, request: &Request) -> bool {
        self.revision().is_some_and(|then| is_unchanged(map, &request.view(map), then))
    }

    pub fn finish(
        &mut self,
        map: &IndexedMap,
        request: &Request,
        watcher: &mut impl Watcher,
    ) -> Result<Route, NoRoute> {
        self.advance(map, request, watcher, &mut { u64::MAX })?.ok_or(NoRoute::Unreachable)
    }

    /// `None` if the work runs out first.
    pub fn advance(
        &mut self,
        map: &IndexedMap,
        request: &Request,
        watcher: &mut impl Watcher,
        work: &mut u64,
    ) -> Result<Option<Route>, NoRoute> {
        let view = &request.view(map);
        let moment = (map.journal().revision(), view.indexes().map(Indexes::edition));
        let (problem, paused) = match self.paused.take() {
            Some(paused)
                if paused.moment.1 == moment.1 && is_unchanged(map, view, paused.moment.0) =>
            {
                (paused.problem, Some(paused.run))
            }
            _ => {
                self.expanded = 0;
                let mut problem = Problem::new(map, view, request)?;
                (self.spent, *work) = (problem.effort, work.saturating_sub(problem.effort));
                if request.is_automatic() {
                    if let Some(found) = lookup::find(view, &problem, work) {
                        return Ok(Some(present(map, view, request, &problem, found)));
                    }
                    problem.mask_avoided(view, work);
                }
                (problem, None)
            }
        };

        let estimator = problem.estimator(map, view, request);
        let space = SearchSpace {
            view,
            estimator,
            avoided: &problem.avoided,
            bits: problem.jump_bits(view),
        };
        let policy = view.indexes().map(|indexes| &indexes.policy);
        let mut run = paused.unwrap_or_else(|| {
            if request.steering().asks_for_landmarks() && estimator.lower_bound.is_none() {
                policy.inspect(|policy| policy.ask_for_landmarks());
            }
            Run::begin(&map.pool, &space, request, &problem, watcher)
        });
        let before = *work;
        let (halt, expanded) = run.advance(&space, &problem, watcher, work);
        self.expanded += expanded;
        self.spent += before - *work;
        if let Some(policy) = policy.filter(|_| request.is_automatic()) {
            policy.note_demand(before - *work);
        }
        if halt == Halt::Paused {
            self.paused = Some(Suspended { moment, problem, run });
            return Ok(None);
        }
        let found = run.found(&space, &problem, halt).ok_or(NoRoute::Unreachable)?;
        let shortest = estimate::finds_shortest(view, request.algorithm, estimator.quality);
        Ok(Some(Route {
            expanded: self.expanded,
            shortest,
            ..present(map, view, request, &problem, found)
        }))
    }
}

/// Whether every edit since a revision was to a cost layer that a view does not read.
fn is_unchanged(map: &Map, view: &View, since: Revision) -> bool {
    let is_unread = |edit| matches!(edit, Edit::Layer { .. }) && view.repriced_by(edit).is_none();
    map.journal().since(since).is_some_and(|mut edits| edits.all(is_unread))
}

/// Gives what was found the form that the request asks for.
#[inline]
fn present(
    map: &Map,
    view: &View,
    request: &Request,
    problem: &Problem,
    mut found: Found,
) -> Route {
    // Two halves that meet leave a kink, which is no part of what that search has to teach.
    if (request.is_automatic() || request.algorithm == Algorithm::Bidirectional)
        && view.moves.only_walks()
    {
        straighten(view, &problem.avoided, request.start, &mut found.legs);
    }
    let aim = match request.goals() {
        &[only] => only,
        _ => ends::goal_served(map, view, request, view.bounds().cell(found.end)),
    };
    let mut route = Route::new(
        request.start,
        found.legs,
        view.lattice(),
        view.prices.cost(found.distance),
        aim,
    );
    route.reaches = problem.ends.is_reached_at(found.end);
    if request.smoothed {
        smooth(view, &problem.avoided, &mut route);
    }
    route
}
