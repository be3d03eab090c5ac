//! Straight lines between the centres of cells.

use glam::{DVec2, IVec2};

use super::metric::hex_steps;
use crate::{Cell, Corners, Grid, Moves, Profile, Shape};

/// How finely a line across hexes is sampled, in points a step.
const HEX_SAMPLES: i64 = 8;

impl Grid {
    /// Whether the straight line between two cells crosses only cells that a profile can enter. The
    /// two themselves do not count, so a wall can be seen. It is the same from either end.
    ///
    /// A line through the very corner of a wall follows the profile's [`Corners`] rule. For what
    /// stops arrows and not feet, pass a profile with costs of its own.
    pub fn has_line_of_sight(
        &self,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
        profile: &Profile,
    ) -> bool {
        let (from, to) = (from.into(), to.into());
        let corners =
            if let Moves::Eight(corners) = profile.moves() { *corners } else { Corners::Avoid };
        let is_clear = |cell| {
            cell == from
                || cell == to
                || self.get(cell).is_none_or(|terrain| profile.price(terrain) > 0)
        };
        self.bounds().contains(from)
            && self.bounds().contains(to)
            && is_clear_between(self.shape(), corners, [from, to], is_clear)
    }
}

/// Whether every cell that a line crosses passes a test.
pub(super) fn is_clear_between(
    shape: Shape,
    corners: Corners,
    [from, to]: [Cell; 2],
    is_clear: impl Fn(Cell) -> bool,
) -> bool {
    if shape != Shape::Square {
        let samples = HEX_SAMPLES * hex_steps(shape.offset(from, to)) as i64;
        // A line along an edge is nudged to each side of it, and must be clear on both.
        return (1..samples).all(|nth| {
            [-1.0, 1.0]
                .into_iter()
                .all(|side| is_clear(hex_along(shape, [from, to], nth, samples, side)))
        });
    }
    let mut at = from;
    crossed(from, to).all(|next| {
        let last = std::mem::replace(&mut at, next);
        let through_corner = last.x != next.x && last.y != next.y;
        is_clear(next)
            && (!through_corner
                || corners.allow(is_clear(last.with_x(next.x)), is_clear(last.with_y(next.y))))
    })
}

/// The squares that a line crosses, after the first.
fn crossed(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let (size, sign) = ((to - from).abs(), (to - from).signum());
    let next = move |&done: &IVec2| {
        // Which comes sooner: the next column's edge, or the next row's.
        let sooner = ((1 + 2 * done.x) * size.y).cmp(&((1 + 2 * done.y) * size.x));
        (done != size).then(|| done + IVec2::new(sooner.is_le().into(), sooner.is_ge().into()))
    };
    std::iter::successors(Some(IVec2::ZERO), next).skip(1).map(move |done| from + done * sign)
}

/// The cells of a walk that keeps as close to a line as it can, after the first.
pub(super) fn walk(shape: Shape, diagonals: bool, [from, to]: [Cell; 2]) -> Vec<Cell> {
    if shape != Shape::Square {
        let steps = hex_steps(shape.offset(from, to)) as i64;
        return (1..=steps).map(|nth| hex_along(shape, [from, to], nth, steps, 1.0)).collect();
    }
    let (size, sign) = ((to - from).abs(), (to - from).signum());
    let steps = if diagonals { size.max_element() } else { size.element_sum() };
    let cell = |nth: i32| {
        let done = (size * 2 * nth + steps) / (2 * steps);
        from + sign * if diagonals { done } else { done.with_y(nth - done.x) }
    };
    (1..=steps).map(cell).collect()
}

fn hex_along(shape: Shape, [from, to]: [Cell; 2], nth: i64, of: i64, side: f64) -> Cell {
    let along = (shape.offset(from, to).as_i64vec2() * nth).as_dvec2() / of as f64;
    let point = along + DVec2::new(1e-7, 2e-7) * side;
    let cube = point.extend(-point.x - point.y);
    let (mut nearest, error) = (cube.round(), (cube - cube.round()).abs());
    nearest[error.max_position()] -= nearest.element_sum();
    shape.shift(from, nearest.truncate().as_ivec2())
}
