//! The cells along a straight line between two centres.

use glam::{DVec2, IVec2};

use super::{Cell, Shape, metric::hex_steps};

/// How finely a line across hexes is sampled, in points a step.
const HEX_SAMPLES: i64 = 8;

/// The hexes that a line crosses, many times each. A line along an edge is nudged to one `side` of it.
pub(crate) fn hexes_crossed(
    shape: Shape,
    [from, to]: [Cell; 2],
    side: f64,
) -> impl Iterator<Item = Cell> {
    let samples = HEX_SAMPLES * hex_steps(shape.offset(from, to)) as i64;
    (1..=samples).map(move |nth| hex_along(shape, [from, to], nth, samples, side))
}

/// The squares that a line crosses, after the first.
pub(crate) fn squares_crossed([from, to]: [Cell; 2]) -> impl Iterator<Item = Cell> {
    let (size, sign) = ((to - from).abs(), (to - from).signum());
    let next = move |&done: &IVec2| {
        // Which comes sooner: the next column's edge, or the next row's.
        let sooner = ((1 + 2 * done.x) * size.y).cmp(&((1 + 2 * done.y) * size.x));
        (done != size).then(|| done + IVec2::new(sooner.is_le().into(), sooner.is_ge().into()))
    };
    std::iter::successors(Some(IVec2::ZERO), next).skip(1).map(move |done| from + done * sign)
}

/// The cells of a walk that keeps as close to a line as it can, after the first.
pub(crate) fn walk(
    shape: Shape,
    diagonals: bool,
    [from, to]: [Cell; 2],
) -> impl Iterator<Item = Cell> {
    let (size, sign) = ((to - from).abs(), (to - from).signum());
    let steps = match shape {
        Shape::Square if diagonals => size.max_element(),
        Shape::Square => size.element_sum(),
        Shape::Hex(_) => hex_steps(shape.offset(from, to)) as i32,
    };
    (1..=steps).map(move |nth| {
        if shape != Shape::Square {
            return hex_along(shape, [from, to], nth.into(), steps.into(), 1.0);
        }
        let done = (size * 2 * nth + steps) / (2 * steps);
        from + sign * if diagonals { done } else { done.with_y(nth - done.x) }
    })
}

fn hex_along(shape: Shape, [from, to]: [Cell; 2], nth: i64, of: i64, side: f64) -> Cell {
    let along = (shape.offset(from, to).as_i64vec2() * nth).as_dvec2() / of as f64;
    let point = along + DVec2::new(1e-7, 2e-7) * side;
    let cube = point.extend(-point.x - point.y);
    let (mut nearest, error) = (cube.round(), (cube - cube.round()).abs());
    nearest[error.max_position()] -= nearest.element_sum();
    shape.shift(from, nearest.truncate().as_ivec2())
}
