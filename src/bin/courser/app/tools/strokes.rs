//! The cells that each kind of stroke paints.

use bevy::prelude::*;
use bevy_courser::prelude::*;
use bevy_egui::egui::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stroke {
    Brush,
    Line,
    Box,
    Fill,
}

impl Stroke {
    pub const ALL: [(Self, Key, &str); 4] = [
        (Self::Brush, Key::B, "Paint wherever you drag"),
        (Self::Line, Key::L, "Drag a straight line, as wide as the brush"),
        (Self::Box, Key::R, "Drag a solid rectangle, or with Shift its outline"),
        (Self::Fill, Key::U, "Click to repaint a whole patch of one terrain"),
    ];
}

/// A line that reaches so many cells to either side. It may list a cell more than once.
pub fn line(shape: Shape, [from, to]: [Cell; 2], reach: i32) -> impl Iterator<Item = Cell> {
    let dab = move |middle: Cell| {
        between(middle - reach, middle + reach).filter(move |&cell| {
            shape.centre(cell).distance(shape.centre(middle)) < reach as f32 + 0.5
        })
    };
    spine(from, to).flat_map(dab)
}

/// Cells that share sides, so that no move slips through a wall drawn along them.
pub fn spine(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let way = to - from;
    std::iter::successors(Some(from), move |&cell| {
        let steps = [way.signum().with_y(0), way.signum().with_x(0)].into_iter();
        let next = steps.filter(|&step| cell != to && step != IVec2::ZERO).map(|step| cell + step);
        next.min_by_key(|&next| (next - from).as_i64vec2().perp_dot(way.as_i64vec2()).abs())
    })
}

/// A rectangle, or its outermost `rim` of cells.
pub fn rectangle(
    bounds: Bounds,
    [from, to]: [Cell; 2],
    rim: Option<i32>,
) -> impl Iterator<Item = Cell> {
    let (min, max) = (from.min(to), from.max(to));
    between(min.max(bounds.min()), max.min(bounds.max()))
        .filter(move |&cell| rim.is_none_or(|rim| (cell - min).min(max - cell).min_element() < rim))
}

/// The cells of one terrain that are joined to a cell by their sides.
pub fn patch(grid: &Grid, start: Cell) -> Vec<Cell> {
    let (Some(terrain), bounds, shape) = (grid.get(start), grid.bounds(), grid.shape()) else {
        return Vec::new();
    };
    let index = |cell: Cell| (cell - bounds.min()).dot(ivec2(1, bounds.width() as i32)) as usize;
    let (mut seen, mut cells, mut next) = (vec![false; bounds.area()], vec![start], 0);
    seen[index(start)] = true;
    while let Some(&cell) = cells.get(next) {
        next += 1;
        let shares_side = |&other: &Cell| {
            if shape == Shape::Square {
                cell.manhattan_distance(other) == 1
            } else {
                shape.touches(cell, other)
            }
        };
        for other in between(cell - 1, cell + 1).filter(shares_side) {
            if grid.get(other) == Some(terrain) && !std::mem::replace(&mut seen[index(other)], true)
            {
                cells.push(other);
            }
        }
    }
    cells
}

fn between(min: Cell, max: Cell) -> impl Iterator<Item = Cell> {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| ivec2(x, y)))
}
