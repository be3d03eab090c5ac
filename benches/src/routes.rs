//! Routes on maps at rest. Every engine lists every cell, and every length is checked.

use bevy_courser::{Algorithm, prelude::*};

use crate::{
    maps::{self, Map},
    peers::{self, Plain},
    table::{Table, mean, percentile, timed},
};

/// The cost of a route that is found and listed.
pub fn route(grid: &Grid, request: &Request) -> Option<f64> {
    let route = grid.find(request).ok()?;
    let mut cells = Vec::new();
    route.append_cells(&mut cells);
    std::hint::black_box(cells);
    Some(route.cost().in_steps())
}

/// Times each query once, and returns the costs and the times.
fn run<T>(pairs: &[(Cell, Cell)], engine: impl Fn(Cell, Cell) -> T) -> (Vec<T>, Vec<f64>) {
    pairs.iter().map(|&(start, goal)| timed(|| engine(start, goal))).unzip()
}

/// Our times, once the costs have been held to the peer's.
fn ours(
    grid: &Grid,
    algorithm: Algorithm,
    pairs: &[(Cell, Cell)],
    known: &[Option<f64>],
) -> Vec<f64> {
    let (costs, times) =
        run(pairs, |start, goal| route(grid, &Request::new(start, goal).with_algorithm(algorithm)));
    let rounded = |costs: &[Option<f64>]| {
        costs.iter().map(|it| it.map(|it| (it * 985.0).round())).collect::<Vec<_>>()
    };
    assert_eq!(rounded(&costs), rounded(known));
    times
}

fn pairs(map: &Map) -> Vec<(Cell, Cell)> {
    map.trips.iter().map(|trip| (trip.start, trip.goal)).collect()
}

pub fn eight_way(maps: &[Map]) {
    let columns = [
        "`pathfinding`",
        "`bevy_northstar`",
        "its excess %",
        "its misses",
        "`grid_pathfinding`",
        "our A*",
        "unprepared",
        "prepared",
        "its p99",
        "prepare ms",
        "index MB",
        "A* × `pathfinding`",
        "prepared × `bevy_northstar`",
    ];
    let mut table = Table::new("Eight-way routes, µs a query", &columns);
    for map in maps {
        let (pairs, plain, mut grid) = (pairs(map), Plain::new(&map.grid), map.grid.clone());
        let (known, theirs) = run(&pairs, |start, goal| plain.route(start, goal));
        assert!(map.trips.iter().zip(&known).all(|(trip, &cost)| trip.accepts(cost)));
        let peer = peers::northstar(&grid);
        let (paths, northstar) =
            run(&pairs, |start, goal| peers::northstar_route(&peer, start, goal));
        let found = paths.iter().zip(&map.trips).filter_map(|(path, trip)| {
            Some(
                peers::length(trip.start, path.as_ref()?) / trip.length.filter(|&it| it > 0.0)?
                    - 1.0,
            )
        });
        let (excess, misses) =
            (mean(&found.collect::<Vec<_>>()), paths.iter().filter(|it| it.is_none()).count());
        let jumps = mean(&run(&pairs, peers::jump_point(&grid)).1);

        let a_star = mean(&ours(&grid, Algorithm::AStar, &pairs, &known));
        let unprepared = mean(&ours(&grid, Algorithm::Auto, &pairs, &known));
        let ((), preparing) = timed(|| grid.prepare());
        let prepared = ours(&grid, Algorithm::Auto, &pairs, &known);
        let bytes = grid.index(grid.profile()).map_or(0, |index| index.bytes()) as f64;
        let (theirs, northstar) = (mean(&theirs), mean(&northstar));
        table.row(
            &map.name,
            &[
                theirs,
                northstar,
                100.0 * excess.max(0.0),
                misses as f64,
                jumps,
                a_star,
                unprepared,
                mean(&prepared),
                percentile(&prepared, 99),
                preparing / 1e3,
                bytes / 1e6,
                theirs / a_star,
                northstar / mean(&prepared),
            ],
        );
    }
    table.summarise("game and city maps", maps::is_natural);
    table.summarise("all", |_| true);
}

/// Our speed over `pathfinding`'s: without preparing, and with.
fn against_plain(mut grid: Grid, pairs: &[(Cell, Cell)]) -> [f64; 3] {
    let plain = Plain::new(&grid);
    let (known, theirs) = run(pairs, |start, goal| plain.route(start, goal));
    let unprepared = mean(&ours(&grid, Algorithm::Auto, pairs, &known));
    grid.prepare();
    [
        mean(&theirs),
        mean(&theirs) / unprepared,
        mean(&theirs) / mean(&ours(&grid, Algorithm::Auto, pairs, &known)),
    ]
}

pub fn other_moves(maps: &[Map]) {
    let columns = [
        "four-way: `pathfinding` µs",
        "unprepared ×",
        "prepared ×",
        "hex: µs",
        "unprepared ×",
        "prepared ×",
        "weighted: µs",
        "unprepared ×",
        "prepared ×",
    ];
    let mut table = Table::new("Other moves and costs, against `pathfinding`", &columns);
    for map in maps {
        let grids = [
            map.grid.clone().with_profile(Moves::Four),
            map.grid.clone().with_shape(Shape::Hex(Stagger::OddRows)),
            maps::weighted(&map.grid),
        ];
        let pairs: Vec<_> = pairs(map).into_iter().step_by(2).collect();
        table.row(&map.name, grids.map(|grid| against_plain(grid, &pairs)).as_flattened());
    }
    table.summarise("game and city maps", maps::is_natural);
    table.summarise("all", |_| true);
}

pub fn knights() {
    let mut table =
        Table::new("Knights on 1000 × 1000", &["`pathfinding` µs", "unprepared ×", "prepared ×"]);
    for percent in [0, 20] {
        let terrain = |cell| Terrain((maps::hash(cell) % 100 < percent).into());
        let board =
            Grid::from_fn(Grid::new(1000, 1000).bounds(), terrain).with_profile(Moves::Knight);
        let pairs = maps::connected_pairs(&board, 200);
        table.row(&format!("{percent}% blocked"), &against_plain(board, &pairs));
    }
}
