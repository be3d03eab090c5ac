//! Six weighted floors of 250², with thin walls, doors and 400 stairs, beside `pathfinding`.

use std::collections::HashMap;

use bevy_courser::{Algorithm, prelude::*};

use crate::{
    costs::UPKEEP,
    maps::{self, PATCHES},
    plain::{DIAGONAL, EIGHT, STRAIGHT},
    table::{Table, mean, timed},
    timing::{ours, run},
};

const SIDE: i32 = 250;
const DOOR: Barrier = Barrier(2);

/// A town on each floor, and thin walls every 25 cells, with doors.
pub fn building() -> Grid {
    let town = maps::town(6 * SIDE as u32);
    let bounds = Bounds::new((0, 0), SIDE as u32, 6 * SIDE as u32).expect("it is within the limit");
    let grid =
        maps::weighted(&Grid::from_fn(bounds, |at| town.get(at).unwrap_or_default()), PATCHES);
    let profile = grid.profile().clone().with_cost(DOOR, 2.0).expect("it is in range");
    let mut grid = grid.with_floors(SIDE as u32).with_profile(profile);
    let kind = |along: i32| if along % 25 / 2 == 6 { DOOR } else { Barrier::WALL };
    let across = bounds
        .cells()
        .filter(|at| at.x > 0 && at.x % 25 == 0)
        .map(|at| (at, at - Cell::X, kind(at.y)));
    let down = bounds
        .cells()
        .filter(|at| at.y % SIDE > 0 && at.y % 25 == 0)
        .map(|at| (at, at - Cell::Y, kind(at.x)));
    grid.set_barriers(across.chain(down)).expect("they lie on sides");
    let ends = maps::open_cells(&grid)
        .map(|foot| (foot, foot + Cell::Y * SIDE))
        .filter(|it| grid.is_open(it.1));
    let stairs = ends.take(400).filter_map(|(foot, head)| Link::new(foot, head, 3.0).ok());
    let stairs: Vec<_> = stairs.flat_map(|it| it.of_kind(LinkKind::STAIRS).both_ways()).collect();
    grid.add_links(stairs).expect("they are inside");
    grid
}

/// Walls that have open ground beside them, with that ground.
pub fn faces(grid: &Grid) -> impl Iterator<Item = (Cell, Terrain)> {
    let wall = |open: Cell| (open.x..SIDE).map(|x| open.with_x(x)).find(|&it| !grid.is_open(it));
    maps::open_cells(grid).skip(5000).filter_map(move |open| wall(open).zip(grid.get(open)))
}

/// Every step's cost is worked out in advance, so that the peer pays nothing for the rules.
struct Peer {
    steps: Vec<[u16; 8]>,
    stairs: HashMap<Cell, Vec<Cell>>,
}

impl Peer {
    fn new(grid: &Grid) -> Self {
        let mut peer = Self { steps: vec![[0; 8]; grid.bounds().area()], stairs: HashMap::new() };
        grid.bounds().cells().for_each(|cell| peer.follow(grid, cell));
        grid.links().for_each(|link| peer.stairs.entry(link.from).or_default().push(link.to));
        peer
    }

    fn follow(&mut self, grid: &Grid, at: Cell) {
        let cost =
            |way| grid.step_cost(at, at + Cell::from(way), grid.profile()).unwrap_or_default();
        if grid.bounds().contains(at) {
            self.steps[(at.y * SIDE + at.x) as usize] =
                EIGHT.map(|way| (cost(way).in_steps() * 985.0).round() as u16);
        }
    }

    fn route(&self, start: Cell, goal: Cell) -> Option<f64> {
        let successors = |&at: &Cell| {
            let steps = EIGHT
                .into_iter()
                .zip(self.steps[(at.y * SIDE + at.x) as usize])
                .filter(|it| it.1 > 0);
            let stairs = self.stairs.get(&at).into_iter().flatten().map(|&to| (to, 3 * STRAIGHT));
            steps.map(move |(way, cost)| (at + Cell::from(way), cost.into())).chain(stairs)
        };
        let estimate = |&at: &Cell| {
            let (gap, floors) =
                ((at % SIDE - goal % SIDE).abs().as_uvec2(), (at.y / SIDE).abs_diff(goal.y / SIDE));
            STRAIGHT * (gap.max_element() + 3 * floors) + (DIAGONAL - STRAIGHT) * gap.min_element()
        };
        let found = pathfinding::prelude::astar(&start, successors, estimate, |&at| at == goal);
        found.map(|(_, cost)| f64::from(cost) / f64::from(STRAIGHT))
    }
}

pub fn routes() {
    let mut table = Table::new("Six floors", &["`pathfinding` µs", "ours µs", "×"]);
    let mut row = |name, theirs: f64, ours: f64| table.row(name, &[theirs, ours, theirs / ours]);
    let mut grid = building();
    let (pairs, mut peer) = (maps::connected_pairs(&grid, 200), Peer::new(&grid));
    let (known, theirs) = run(&pairs, |start, goal| peer.route(start, goal));
    row("unprepared", mean(&theirs), mean(&ours(&grid, Algorithm::Auto, &pairs, &known)));
    grid.prepare();
    row("at rest", mean(&theirs), mean(&ours(&grid, Algorithm::Auto, &pairs, &known)));

    let (mut copy, mut rounds) = (grid.clone(), Vec::new());
    for (pairs, (wall, ground)) in pairs.chunks(10).zip(faces(&grid)) {
        copy.set(wall, ground);
        EIGHT
            .into_iter()
            .chain([(0, 0)])
            .for_each(|way| peer.follow(&copy, wall + Cell::from(way)));
        rounds.push(((wall, ground), run(pairs, |start, goal| peer.route(start, goal)), pairs));
    }
    let mut sums = [0.0; 2];
    for ((wall, ground), (known, theirs), pairs) in rounds {
        let upkeep = timed(|| (grid.set(wall, ground), grid.upkeep(&mut { UPKEEP }))).1;
        sums[0] += theirs.iter().sum::<f64>();
        sums[1] += upkeep + ours(&grid, Algorithm::Auto, pairs, &known).iter().sum::<f64>();
    }
    row("while walls are mined", sums[0] / pairs.len() as f64, sums[1] / pairs.len() as f64);
}
