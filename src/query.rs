//! Turns a request into a lookup or a search.
//!
//! It tries these in order, and each gives a shortest route:
//!
//! 1. [`problem`] finds where the route may end, and regions refuse a goal that is cut off.
//! 2. [`lookup`] tries a freespace route, and then hub labels.
//! 3. [`run`] searches: by jumps where those pay, and else over tiles. A\* serves moves that
//!    tiles cannot hold, and takes over in narrow mazes.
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
mod stopping;
mod taken;

pub use self::{approach::Approach, request::Request};
pub(crate) use self::{approach::Target, request::Goals};
use self::{
    problem::Problem,
    run::{Run, Setting},
};
use crate::{
    geometry::Node,
    index::{IndexedMap, Indexes},
    map::Revision,
    route::{Leg, NoRoute, Route, smooth, straighten},
    search::{Algorithm, NoBound, Watcher},
};

/// What smoothing is charged for each step.
const SMOOTHING_EFFORT: u64 = 6;

/// How far the answer to one request has got.
#[derive(Clone, Default)]
pub(crate) struct Query {
    paused: Option<Suspended>,
    /// The nodes taken off the queue since it last began.
    pub expanded: u64,
    /// The work done since it last began.
    pub spent: u64,
    /// About how much work edits have undone. Given that much at a time, it is sure to finish.
    pub wasted: u64,
}

#[derive(Clone)]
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
        let (view, before) = (&request.view(map), *work);
        let setting = Setting { map, view, request };
        let moment = (map.journal().revision(), view.indexes().map(Indexes::edition));
        let was_paused = self.paused.is_some();
        let resumed = self
            .paused
            .take()
            .filter(|it| it.moment.1 == moment.1)
            .and_then(|it| it.resume(setting, work));
        let (mut problem, mut run) = if let Some((problem, run, setback)) = resumed {
            self.wasted = self.wasted.max(2 * setback);
            (problem, run)
        } else {
            self.wasted += std::mem::take(&mut self.spent);
            self.expanded = 0;
            let mut problem = Problem::new(map, view, request)?;
            *work = work.saturating_sub(problem.effort);
            if request.is_automatic()
                && let Some(found) = lookup::find(view, &problem, work)
            {
                return Ok(Some(present(setting, &problem, found, work)));
            }
            let run = Run::begin(setting, &mut problem, !was_paused, watcher, work);
            (problem, run)
        };

        let found = run.advance(setting, &mut problem, watcher, (work, &mut self.expanded));
        if let Some(indexes) = view.indexes().filter(|_| request.is_automatic()) {
            indexes.policy.note_demand(before - *work);
        }
        let Some(found) = found else {
            self.spent += before - *work;
            self.paused = Some(Suspended { moment, problem, run });
            return Ok(None);
        };
        (self.spent, self.wasted) = (0, 0);
        let shortest = request.is_automatic()
            || estimate::finds_shortest(
                view,
                request.algorithm,
                request.steering().fit::<NoBound>(view).quality,
            );
        Ok(Some(Route {
            expanded: self.expanded,
            shortest,
            ..present(setting, &problem, found?, work)
        }))
    }
}

impl Suspended {
    /// Also returns how far the edits since it was paused have set it back. `None` if that is all the way.
    fn resume(self, setting: Setting, work: &mut u64) -> Option<(Problem, Run, u64)> {
        let Self { moment, problem, mut run } = self;
        let edits = setting
            .map
            .journal()
            .since(moment.0)
            .filter(|it| problem.outlasts(setting, it.clone()))?;
        let setback = run.catch_up(setting, &problem, edits, work)?;
        Some((problem, run, setback))
    }
}

/// Gives what was found the form that the request asks for.
#[inline]
fn present(
    Setting { map, view, request }: Setting,
    problem: &Problem,
    mut found: Found,
    work: &mut u64,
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
        *work = work.saturating_sub(SMOOTHING_EFFORT * route.step_count() as u64);
    }
    route
}
