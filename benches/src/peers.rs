//! The other crates, each used as its documentation shows.

use bevy_courser::{Cell, Grid, Moves, Shape};
use bevy_northstar::prelude::*;
use grid_pathfinding::PathingGrid;
use grid_util::{grid::ValueGrid, point::Point};

const STRAIGHT: u32 = 985;
const DIAGONAL: u32 = 1393;
const EIGHT: [(i32, i32); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// A grid for `pathfinding`, whose successors are listed without allocating.
pub struct Plain {
    size: Cell,
    /// 0 for a wall.
    costs: Vec<u8>,
    moves: Moves,
    hexes: bool,
}

impl Plain {
    pub fn new(grid: &Grid) -> Self {
        let cost = |&terrain| grid.profile().cost(terrain).unwrap_or(0.0) as u8;
        Self {
            size: grid.bounds().max() + 1,
            costs: grid.terrain().iter().map(cost).collect(),
            moves: grid.profile().moves().clone(),
            hexes: grid.shape() != Shape::Square,
        }
    }

    fn cost(&self, (x, y): (i32, i32)) -> u32 {
        let inside = (0..self.size.x).contains(&x) && (0..self.size.y).contains(&y);
        if inside { self.costs[(y * self.size.x + x) as usize].into() } else { 0 }
    }

    /// The cost of a route that A* finds and lists, in steps.
    pub fn route(&self, start: Cell, goal: Cell) -> Option<f64> {
        const LEAPS: [(i32, i32); 8] =
            [(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)];
        const HEXES: [[(i32, i32); 6]; 2] = [
            [(1, 0), (0, 1), (-1, 0), (0, -1), (-1, 1), (-1, -1)],
            [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (1, -1)],
        ];
        let gap = |(x, y): (i32, i32)| (x.abs_diff(goal.x), y.abs_diff(goal.y));
        let ends = (start, goal);
        match self.moves {
            _ if self.hexes => self.search::<false>(
                ends,
                |y| &HEXES[y as usize % 2],
                |(x, y)| {
                    let (across, down) = (x - y / 2 - (goal.x - goal.y / 2), y - goal.y);
                    STRAIGHT * across.abs().max(down.abs()).max((across + down).abs()) as u32
                },
            ),
            Moves::Four => {
                self.search::<false>(ends, |_| &EIGHT[..4], |at| STRAIGHT * (gap(at).0 + gap(at).1))
            }
            Moves::Knight => self.search::<false>(
                ends,
                |_| &LEAPS,
                |at| STRAIGHT * gap(at).0.max(gap(at).1).div_ceil(2),
            ),
            _ => self.search::<true>(
                ends,
                |_| &EIGHT,
                |at| {
                    let (across, down) = gap(at);
                    STRAIGHT * across.max(down) + (DIAGONAL - STRAIGHT) * across.min(down)
                },
            ),
        }
    }

    /// Every cell's parent and eight-way distance, by Dijkstra's algorithm.
    pub fn field(&self, goal: Cell) -> std::collections::HashMap<(i32, i32), ((i32, i32), u32)> {
        pathfinding::prelude::dijkstra_all(&goal.into(), |&at| self.successors::<true>(at, &EIGHT))
    }

    fn successors<const DIAGONALS: bool>(
        &self,
        (x, y): (i32, i32),
        offsets: &'static [(i32, i32)],
    ) -> impl Iterator<Item = ((i32, i32), u32)> {
        offsets.iter().filter_map(move |&(dx, dy)| {
            let (to, diagonal) = ((x + dx, y + dy), DIAGONALS && dx != 0 && dy != 0);
            let cuts = diagonal && (self.cost((to.0, y)) == 0 || self.cost((x, to.1)) == 0);
            let cost = self.cost(to) * if diagonal { DIAGONAL } else { STRAIGHT };
            (cost > 0 && !cuts).then_some((to, cost))
        })
    }

    fn search<const DIAGONALS: bool>(
        &self,
        (start, goal): (Cell, Cell),
        offsets: impl Fn(i32) -> &'static [(i32, i32)],
        estimate: impl Fn((i32, i32)) -> u32,
    ) -> Option<f64> {
        let successors = |&at: &(i32, i32)| self.successors::<DIAGONALS>(at, offsets(at.1));
        let found = pathfinding::prelude::astar(
            &start.into(),
            successors,
            |&at| estimate(at),
            |&at| at == goal.into(),
        );
        found.map(|(_, cost)| f64::from(cost) / f64::from(STRAIGHT))
    }
}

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

/// The eight-way length of one of its routes, which leave out the start.
pub fn length(start: Cell, path: &Path) -> f64 {
    let (mut at, mut rest) = (start, path.clone());
    let step = |next: bevy::math::UVec3| {
        let from = std::mem::replace(&mut at, next.truncate().as_ivec2());
        f64::from((at - from).as_vec2().length())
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
