//! Pulls a route taut, so that it runs at any angle.

use super::{
    quest::is_free,
    route::{Leg, extend},
    sight,
};
use crate::{
    Cell, Corners, Cost, Moves, Route, Step, StepKind,
    grid::{Cells, Layer, Node},
};

/// Finds waypoints that see each other, and has the route's cells follow the lines between them.
pub(super) fn smooth(cells: &Cells, layer: &Layer, barred: &[Node], route: &mut Route) {
    let diagonals = match layer.profile.moves() {
        Moves::Four => false,
        Moves::Eight(_) => true,
        _ => return,
    };
    let steps: Vec<Step> = route.steps().collect();
    let cost = |step: &Step| layer.cost_of(cells, *step).unwrap_or_default();
    // The cells and cost of a line in place of some steps, if it is legal and no dearer anywhere.
    let line = |replaced: &[Step]| {
        let ends = [replaced[0].from, replaced[replaced.len() - 1].to];
        let price =
            |step: &Step| if step.kind == StepKind::Walk { layer.price(cells, step.to) } else { 0 };
        let cheapest = replaced.iter().map(price).min()?;
        let is_clear = |cell| {
            cell == ends[0]
                || is_free(cells, layer, barred, cell) && layer.price(cells, cell) <= cheapest
        };
        if !sight::is_clear_between(cells.shape, Corners::Avoid, ends, is_clear) {
            return None;
        }
        let walk = sight::walk(cells.shape, diagonals, ends);
        let mut at = ends[0];
        let step = |&to: &Cell| {
            let step = &layer.moves.list[layer.moves.position(cells.shape.offset(at, to))?];
            at = layer.moves.take(step, at, is_clear)?;
            Some(layer.prices.cost(step.length * layer.price(cells, to)))
        };
        let total = walk.iter().map(step).sum::<Option<Cost>>()?;
        (total <= replaced.iter().map(cost).sum()).then_some((walk, total))
    };

    let (mut rest, mut legs, mut total) = (&steps[..], Vec::new(), Cost::ZERO);
    route.sights = vec![route.start];
    while let Some(first) = rest.first() {
        // Doubles the length until a line fails, and then halves the difference.
        let (mut good, mut bad, mut best) = (1, rest.len() + 1, None);
        while good + 1 < bad {
            let length = (2 * good).min(good.midpoint(bad));
            match line(&rest[..length]) {
                Some(found) => (good, best) = (length, Some(found)),
                None => bad = length,
            }
        }
        let (walk, cost) = best.unwrap_or_else(|| (vec![first.to], cost(first)));
        let mut at = first.from;
        for to in walk {
            let offset = cells.shape.offset(std::mem::replace(&mut at, to), to);
            if first.kind == StepKind::Link {
                legs.push(Leg::link(offset));
            } else {
                extend(&mut legs, offset, 1);
            }
        }
        route.sights.push(at);
        (rest, total) = (&rest[good..], total + cost);
    }
    (route.legs, route.cost) = (legs, total);
}
