//! Routes on maps at rest.

use bevy_courser::{Algorithm, prelude::*};

use crate::{
    maps::{self, Map},
    peers,
    plain::Plain,
    table::{Table, mean, percentile, timed},
    timing::{ours, run},
};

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
        let (pairs, plain, mut grid) = (map.pairs(), Plain::new(&map.grid), map.grid.clone());
        let (known, theirs) = run(&pairs, |start, goal| plain.route(start, goal));
        assert!(map.trips.iter().zip(&known).all(|(trip, &cost)| trip.accepts(cost)));
        let peer = peers::northstar(&grid);
        let (paths, northstar) =
            run(&pairs, |start, goal| peers::northstar_route(&peer, start, goal));
        let found = paths.iter().zip(&map.trips).filter_map(|(path, trip)| {
            Some(
                peers::length(peers::place(trip.start), path.as_ref()?)
                    / trip.length.filter(|&it| it > 0.0)?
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

pub fn four_way(maps: &[Map]) {
    let mut table =
        Table::new("Four-way routes", &["`pathfinding` µs", "unprepared ×", "prepared ×"]);
    for map in maps {
        let pairs: Vec<_> = map.pairs().into_iter().step_by(2).collect();
        table.row(&map.name, &against_plain(map.grid.clone().with_profile(Moves::Four), &pairs));
    }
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
