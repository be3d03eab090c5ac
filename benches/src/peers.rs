//! `bevy_northstar` and `grid_pathfinding`, each used as its documentation shows.

use bevy_courser::{Cell, Grid};
use bevy_northstar::prelude::*;
use grid_pathfinding::PathingGrid;
use grid_util::{grid::ValueGrid, point::Point};

pub fn place(cell: Cell) -> bevy::math::UVec3 {
    cell.as_uvec2().extend(0)
}

pub fn nav(open: bool) -> Nav {
    if open { Nav::Passable(1) } else { Nav::Impassable }
}

pub fn northstar(grid: &Grid) -> OrdinalGrid {
    let bounds = grid.bounds();
    let settings = GridSettingsBuilder::new_2d(bounds.width(), bounds.height())
        .chunk_size(16)
        .add_neighbor_filter(filter::NoCornerCutting);
    let mut peer = OrdinalGrid::new(&settings.build());
    bounds.cells().for_each(|cell| peer.set_nav(place(cell), nav(grid.is_open(cell))));
    peer.build();
    peer
}

pub fn northstar_route(peer: &OrdinalGrid, start: Cell, goal: Cell) -> Option<Path> {
    peer.pathfind(&mut PathfindArgs::new(place(start), place(goal)))
}

/// The length of one of its routes, which leave out the start.
pub fn length(start: bevy::math::UVec3, path: &Path) -> f64 {
    let (mut at, mut rest) = (start, path.clone());
    let step = |next: bevy::math::UVec3| {
        let from = std::mem::replace(&mut at, next);
        f64::from(at.as_vec3().distance(from.as_vec3()))
    };
    std::iter::from_fn(|| rest.pop()).map(step).sum()
}

/// `grid_pathfinding`, whose routes cut corners and so cannot be checked against a scenario.
pub fn jump_point(grid: &Grid) -> impl Fn(Cell, Cell) -> Option<Vec<Point>> + use<> {
    let bounds = grid.bounds();
    let mut peer = PathingGrid::new(bounds.width() as usize, bounds.height() as usize, false);
    bounds.cells().for_each(|cell| peer.set(cell.x, cell.y, !grid.is_open(cell)));
    peer.generate_components();
    move |start, goal| {
        peer.get_path_single_goal(Point::new(start.x, start.y), Point::new(goal.x, goal.y), false)
    }
}
