//! The heuristic that a request gets.

use super::Request;
use crate::{
    geometry::Cell,
    graph::View,
    index::{Landmarks, ViewRef},
    map::Map,
    search::{Algorithm, Estimator, GoalSet, Heuristic, Quality, Shortcut},
};

/// The landmarks that a request may use.
pub(super) fn landmarks<'a>(view: &ViewRef<'a>, request: &Request) -> Option<&'a Landmarks> {
    let is_wanted = request.is_automatic() || request.steering().asks_for_landmarks();
    view.indexes().filter(|_| is_wanted)?.landmarks()
}

/// It aims at the `goal_set`, or without one at the request's first goal.
pub(crate) fn estimator<'a>(
    map: &Map,
    view: &ViewRef<'a>,
    request: &'a Request,
    goal_set: Option<&'a GoalSet<Landmarks>>,
) -> Estimator<'a, Landmarks> {
    let formula = request.steering().fit(view).with_goal_set(goal_set);
    let goal = request.goals().first().filter(|_| goal_set.is_none()).unwrap_or(&request.start);
    let [start, goal] = [request.start, *goal];
    if !map.bounds().contains(start) || !map.bounds().contains(goal) {
        return formula;
    }
    // The search from the goal needs the bound that the first link gives, and the other the last.
    let from_both_ends = request.algorithm == Algorithm::Bidirectional && goal_set.is_none();
    let detour = |from, to| {
        let before = if from_both_ends { formula.formula(start, from) } else { u64::MAX };
        formula.formula(to, goal).min(before)
    };
    let without = formula.allowing_for_links(&shortcuts(view, request, &formula), detour);
    let mut with = without;
    with.lower_bound = landmarks(view, request);
    // Where they know no more than the formula at the start, reading them costs more than it saves.
    let helps = || {
        let guess = without.between(start, goal);
        // A leaper's formula breaks ties so well that a slightly better bound does worse.
        let margin = if view.moves.only_walks() { 0 } else { guess / 8 };
        with.bound(start, goal) > guess + margin
    };
    let is_doubtful = with.lower_bound.is_some() && request.is_automatic() && goal_set.is_none();
    if is_doubtful && !helps() { without } else { with }
}

/// The cheapest few of the links that beat a request's formula.
#[inline]
pub(crate) fn shortcuts(
    view: &ViewRef,
    request: &Request,
    formula: &Estimator<Landmarks>,
) -> Vec<Shortcut> {
    view.shortcuts(formula, *request.steering() == Heuristic::AUTO)
}

/// The `auto` formula, for the distances from one cell to others.
pub(super) fn from_start(view: &ViewRef, start: Cell) -> Estimator<'static> {
    let formula = Estimator::tightest(view);
    formula
        .allowing_for_links(&view.shortcuts(&formula, true), |from, _| formula.direct(start, from))
}

/// Whether a request's heuristic is given the [entrances](Estimator::entrances) of links. The half
/// of a search that starts at the goal would need their other ends.
#[inline]
pub(crate) fn bounds_each_link(view: &View, request: &Request) -> bool {
    view.prices.linked && request.algorithm != Algorithm::Bidirectional
}

/// Whether an algorithm, with a heuristic of some quality, is sure to find a shortest route.
pub(crate) fn finds_shortest(view: &View, algorithm: Algorithm, quality: Quality) -> bool {
    match algorithm {
        Algorithm::Greedy => false,
        Algorithm::BreadthFirst => {
            let longest = view.moves.longest();
            view.prices.is_uniform() && view.moves.list.iter().all(|step| step.length == longest)
        }
        _ => quality != Quality::Overestimates,
    }
}
