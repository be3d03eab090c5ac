//! Fields of view.
//!
//! A cell is seen just if it has a line of sight, so the field is symmetric, and agrees with clear
//! shots. A wall is also seen if it faces a seen cell: at a glancing angle its own centre is hidden
//! by the wall beside it, which would leave holes.
//!
//! Most lines need not be followed. Rings of cells are taken outward, and [`Shade`] notes the
//! directions in which anything has stood. In any other, a cell is seen for certain.

use glam::{DVec2, IVec2};

use crate::{
    geometry::{Cell, Corners, Shape, cells_between, ring_within, squared_distance},
    graph::step_rule,
    route::sight::Sight,
};

/// The cells that can be seen from one. [`Grid::field_of_view`](crate::Grid::field_of_view) gives it.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let grid: Grid = "..#..".parse()?;
/// let seen = grid.field_of_view((0, 0), 8, grid.profile());
/// assert!(seen.contains((2, 0)) && !seen.contains((3, 0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias("FOV", "shadowcasting", "visibility"))]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FieldOfView {
    /// Row by row.
    cells: Vec<Cell>,
}

impl FieldOfView {
    pub(crate) fn new(sight: Sight, eye: Cell, radius: u32) -> Self {
        let (cells, shape) = (sight.cells, sight.cells.shape());
        if !cells.bounds.contains(eye) {
            return Self::default();
        }
        let [min, max] = cells.floor_box(cells.lattice.floor(eye));
        // Among hexes, a row is less than a step from the next.
        let reach = (radius.min(1 << 16) * 7 / 6 + 1) as i32;
        let (min, max) = (min.max(eye - reach), max.min(eye + reach));
        let rings = (eye - min).max(max - eye).max_element();
        let is_near = |cell| {
            squared_distance(shape, eye, cell) <= u64::from(radius) * (u64::from(radius) + 1)
        };

        let slot = |cell: Cell| ((cell - min).y * (max.x - min.x + 1) + (cell - min).x) as usize;
        let (mut is_seen, mut shadows) =
            (vec![false; slot(max) + 1], Shade::new(shape, eye, rings));
        let may_hide =
            |cell| sight.is_opaque(cell) || cells.barriers.any_leaves(cells.bounds, cell);
        let mut shaded_to = -1;
        for ring in 0..=rings {
            // A line to this ring may brush the next.
            while shaded_to <= ring {
                shaded_to += 1;
                ring_within(eye, shaded_to, [min - 1, max + 1])
                    .filter(|&it| may_hide(it))
                    .for_each(|it| shadows.add(it));
            }
            for cell in ring_within(eye, ring, [min, max]).filter(|&cell| is_near(cell)) {
                let is_sure = cells.heights.is_empty() && shadows.misses(cell);
                is_seen[slot(cell)] = is_sure || sight.reaches([eye, cell], |_| false);
            }
        }

        let lights = |wall: Cell, from: Cell| {
            let is_between = match shape {
                Shape::Square => from == from.clamp(eye.min(wall), eye.max(wall)),
                Shape::Hex(_) => {
                    squared_distance(shape, eye, from) < squared_distance(shape, eye, wall)
                }
            };
            let (is_diagonal, side) =
                (shape.is_diagonal(wall - from), |it| sight.passes_side(it).then_some(0));
            is_between
                && is_seen[slot(from)]
                && shape.touches(from, wall)
                && (from == eye || !sight.is_opaque(from))
                && step_rule::pass(Corners::Squeeze, [from, wall], is_diagonal, |_| true, side)
                    .is_some()
        };
        let is_lit_wall = |cell: Cell| {
            let mut beside = cells_between((cell - 1).max(min), (cell + 1).min(max));
            sight.is_opaque(cell) && is_near(cell) && beside.any(|from| lights(cell, from))
        };
        Self {
            cells: cells_between(min, max)
                .filter(|&it| is_seen[slot(it)] || is_lit_wall(it))
                .collect(),
        }
    }

    /// Each cell that is seen, row by row. The viewer's own is among them.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> {
        self.cells.iter().copied()
    }

    /// Whether a cell is seen.
    pub fn contains(&self, cell: impl Into<Cell>) -> bool {
        let cell = cell.into();
        self.cells.binary_search_by_key(&(cell.y, cell.x), |it| (it.y, it.x)).is_ok()
    }
}

/// The directions from an eye in which a line might meet something. It errs toward "might", so its
/// rounding cannot change what is seen.
struct Shade {
    shape: Shape,
    eye: Cell,
    sectors: Vec<bool>,
}

impl Shade {
    /// A circle of this radius holds a square or a hex, with some to spare.
    const CELL_RADIUS: f64 = 0.75;

    fn new(shape: Shape, eye: Cell, rings: i32) -> Self {
        Self { shape, eye, sectors: vec![false; 8 * (rings as usize + 1)] }
    }

    fn way_to(&self, cell: Cell) -> DVec2 {
        let axial = self.shape.offset(self.eye, cell).as_dvec2();
        match self.shape {
            Shape::Square => axial,
            Shape::Hex(_) => DVec2::new(axial.x + axial.y / 2.0, axial.y * 0.75_f64.sqrt()),
        }
    }

    /// Sectors are equal parts of a diamond's rim, which needs no trigonometry.
    fn sector(&self, way: DVec2) -> usize {
        let rise = way.y / way.abs().element_sum();
        let turn = if way.x < 0.0 { 3.0 - rise } else { 1.0 + rise };
        (turn / 4.0 * self.sectors.len() as f64) as usize % self.sectors.len()
    }

    fn add(&mut self, cell: Cell) {
        let way = self.way_to(cell);
        if self.shape.offset(self.eye, cell) == IVec2::ZERO {
            return self.sectors.fill(true);
        }
        // Toward the tangents of the cell's circle.
        let aside = way.perp() * Self::CELL_RADIUS
            / (way.length_squared() - Self::CELL_RADIUS.powi(2)).sqrt();
        let ([first, last], count) =
            ([way - aside, way + aside].map(|it| self.sector(it)), self.sectors.len());
        (first..=if last < first { last + count } else { last })
            .for_each(|nth| self.sectors[nth % count] = true);
    }

    fn misses(&self, cell: Cell) -> bool {
        !self.sectors[self.sector(self.way_to(cell))]
    }
}
