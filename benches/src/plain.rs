//! The `pathfinding` crate, used as its documentation shows.

use bevy_courser::{Cell, Grid, Moves, Shape};

pub const STRAIGHT: u32 = 985;
pub const DIAGONAL: u32 = 1393;
pub const EIGHT: [(i32, i32); 8] =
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

    pub fn follow(&mut self, grid: &Grid, cell: Cell) {
        let cost = grid.get(cell).and_then(|it| grid.profile().cost(it));
        self.costs[(cell.y * self.size.x + cell.x) as usize] = cost.unwrap_or(0.0) as u8;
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
