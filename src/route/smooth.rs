//! Any-angle routes, by string pulling.

use super::{Leg, Route, legs, sight};
use crate::{
    geometry::{Cell, Corners, Cost, Moves, Step, StepKind, line},
    graph::{Avoided, View},
};

/// Finds waypoints that see each other, and has the route's cells follow the lines between them.
pub(crate) fn smooth(view: &View, avoided: &Avoided, route: &mut Route) {
    let diagonals = match view.profile.moves() {
        Moves::Four => false,
        Moves::Eight(_) => true,
        _ => return,
    };
    let priced = |step: Step| {
        let price = if step.kind == StepKind::Walk { view.full_price(step.to) } else { 0 };
        (step, view.full_cost_of(step).unwrap_or_default(), price)
    };
    let (shape, steps) = (view.shape(), route.steps().map(priced).collect::<Vec<_>>());
    let is_even = view.prices.is_uniform() && avoided.is_empty();
    // The legs and cost of a line in place of some steps, if it is legal and no dearer anywhere.
    let pull = |replaced: &[(Step, Cost, u64)]| {
        let ends = [replaced[0].0.from, replaced[replaced.len() - 1].0.to];
        let is_level = |cell| view.lattice().floor(cell) == view.lattice().floor(ends[0]);
        let cheapest = replaced.iter().map(|it| it.2).min().filter(|&price| price > 0)?;
        let is_cheap = |cell| {
            cell == ends[0] || avoided.allows(view, cell) && view.full_price(cell) <= cheapest
        };
        let allow = |cell| is_even || is_cheap(cell);
        let is_clear = |cell| view.is_open(cell) && allow(cell);
        let is_free = |side: [Cell; 2]| {
            let body = view.body();
            !view.has_edges || is_level(side[1]) && body.climbs(side) && body.toll(side) == Some(0)
        };
        if !sight::is_clear_between(shape, Corners::Avoid, ends, is_clear, is_free) {
            return None;
        }
        let (mut at, mut legs) = (ends[0], Vec::new());
        for to in line::walk(shape, diagonals, ends) {
            legs::extend(&mut legs, shape.offset(std::mem::replace(&mut at, to), to), 1);
        }
        let total = view.prices.cost(if is_even {
            legs::cost_of_walk(view, ends[0], legs.iter().copied())?
        } else {
            legs::cost(view, ends[0], legs.iter().copied(), allow)?
        });
        (total <= replaced.iter().map(|it| it.1).sum()).then_some((legs, total))
    };

    let (mut rest, mut legs, mut total) = (&steps[..], Vec::new(), Cost::ZERO);
    route.waypoints = vec![route.start];
    while let Some(&(first, first_cost, _)) = rest.first() {
        // Doubles the length until a line fails, and then halves the difference.
        let (mut good, mut bad, mut best) = (1, rest.len() + 1, None);
        while good + 1 < bad {
            let length = (2 * good).min(good.midpoint(bad));
            match pull(&rest[..length]) {
                Some(found) => (good, best) = (length, Some(found)),
                None => bad = length,
            }
        }
        let (part, cost) = best.unwrap_or_else(|| (vec![Leg::of(shape, first)], first_cost));
        for leg in part {
            legs::push(&mut legs, leg);
        }
        route.waypoints.push(rest[good - 1].0.to);
        (rest, total) = (&rest[good..], total + cost);
    }
    (route.legs, route.cost) = (legs, total);
}
