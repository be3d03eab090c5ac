//! What lies between a grid's cells, as lines to draw.

use bevy_courser::{Barrier, Cell, Grid, Moves};
use glam::Vec2;

use crate::palette::{self, Rgb};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Wall,
    /// A barrier that can be seen through, or crossed.
    Fence,
    /// A change of height that the grid's own profile cannot take.
    Cliff,
    /// Where one floor's rows end, and the next one's begin.
    Floor,
}

impl Edge {
    pub fn colour(self) -> Rgb {
        match self {
            Self::Wall => palette::THIN_WALL,
            Self::Fence => palette::FENCE,
            Self::Cliff => palette::CLIFF,
            Self::Floor => palette::BACKDROP,
        }
    }
}

/// Whether a grid can have any. It may look at every cell.
pub fn are_possible(grid: &Grid) -> bool {
    grid.floor_rows().is_some() || grid.has_heights() || grid.barriers().next().is_some()
}

/// What is met on each way out of a cell, with the ends of that side. They lie a little inside the
/// cell, so that an edge which stops only one way looks half as thick.
pub fn around(grid: &Grid, cell: Cell) -> impl Iterator<Item = (Edge, [Vec2; 2])> {
    let (shape, centre) = (grid.shape(), grid.shape().centre(cell));
    let corners = shape.corners(cell);
    let next = shape.corners(cell).skip(1).chain(shape.corners(cell).take(1));
    corners.zip(next).filter_map(move |(a, b)| {
        let beyond =
            Some(shape.cell_at(a + b - centre)).filter(|&it| grid.bounds().contains(it))?;
        let inward = (centre - a.midpoint(b)) * 0.1;
        Some((between(grid, cell, beyond)?, [a + inward, b + inward]))
    })
}

fn between(grid: &Grid, from: Cell, to: Cell) -> Option<Edge> {
    let profile = grid.profile();
    let walks = matches!(profile.moves(), Moves::Four | Moves::Eight(_)) && profile.size() == 1;
    let is_stopped =
        || grid.is_open(from) && grid.is_open(to) && grid.step_cost(from, to, profile).is_none();
    match grid.barrier(from, to) {
        _ if grid.cell_3d(from).z != grid.cell_3d(to).z => Some(Edge::Floor),
        Some(kind) if kind == Barrier::FENCE || profile.cost(kind).is_some() => Some(Edge::Fence),
        Some(_) => Some(Edge::Wall),
        None => (walks && (grid.height(from) - grid.height(to)).abs() > 0.0 && is_stopped())
            .then_some(Edge::Cliff),
    }
}
