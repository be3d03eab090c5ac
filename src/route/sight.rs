//! Line of sight.

use crate::{
    geometry::{Cell, Corners, Shape, line},
    graph::step_rule,
};

/// Whether every cell that a line crosses is clear. Where it passes through a corner, the step
/// rule decides as it would for a diagonal step.
pub(crate) fn is_clear_between(
    shape: Shape,
    corners: Corners,
    ends: [Cell; 2],
    is_clear: impl Fn(Cell) -> bool,
) -> bool {
    if shape != Shape::Square {
        return line::hexes_crossed(shape, ends).all(is_clear);
    }
    let mut at = ends[0];
    line::squares_crossed(ends).all(|to| {
        let from = std::mem::replace(&mut at, to);
        step_rule::is_legal(corners, [from, to], from.cmpne(to).all(), &is_clear)
    })
}
