//! How time and memory grow with the map.

use bevy_courser::{Algorithm, prelude::*};

use crate::{
    editing, maps,
    table::{Table, mean, percentile, timed},
    timing,
};

pub fn sizes() {
    let columns = [
        "new grid ms",
        "A*",
        "traced A*",
        "unprepared",
        "prepared",
        "near: A*",
        "near: unprepared",
        "near: prepared",
        "prepare ms",
        "worst slice ms",
        "index MB",
        "edit median",
    ];
    let mut table = Table::new("Towns of three sizes, µs", &columns);
    for (side, is_even) in
        [true, false].into_iter().flat_map(|it| [(256, it), (1024, it), (4096, it)])
    {
        let town = if is_even {
            maps::town(side)
        } else {
            maps::weighted(&maps::town(side), maps::PATCHES)
        };
        let (mut grid, making) = timed(|| {
            Grid::from_fn(town.bounds(), |cell| town.get(cell).unwrap_or_default())
                .with_profile(town.profile().clone())
        });
        let far = maps::connected_pairs(&grid, 60);
        let nearby = |cell| {
            (
                cell,
                cell + Cell::new(maps::hash(cell) as i32 % 21, maps::hash(-cell) as i32 % 21) - 10,
            )
        };
        let near: Vec<_> = maps::open_cells(&grid)
            .map(nearby)
            .filter(|pair| grid.is_open(pair.1))
            .take(5000)
            .collect();
        let time = |grid: &Grid, pairs: &[(Cell, Cell)], algorithm| {
            let query = |&(start, goal): &(Cell, Cell)| {
                timing::route(grid, &Request::new(start, goal).with_algorithm(algorithm))
            };
            // The first pass has the system map the search's memory.
            let pass = || timed(|| pairs.iter().filter_map(query).count()).1 / pairs.len() as f64;
            [pass(), pass()][1]
        };
        let [a_star, unprepared] = [Algorithm::AStar, Algorithm::Auto]
            .map(|it| [time(&grid, &far, it), time(&grid, &near, it)]);
        let trace = |&(start, goal): &(Cell, Cell)| {
            timed(|| grid.trace(&Request::new(start, goal).with_algorithm(Algorithm::AStar))).1
        };
        let traced = mean(&far.iter().map(trace).collect::<Vec<_>>());

        let mut sliced = grid.clone();
        let ((), preparing) = timed(|| grid.prepare());
        let prepared = [time(&grid, &far, Algorithm::Auto), time(&grid, &near, Algorithm::Auto)];
        let index = grid.index(grid.profile()).expect("a grid keeps its own profile");
        let (bytes, mut worst_slice) = (index.bytes(), 0.0_f64);
        while index.is_complete()
            && sliced.index(grid.profile()).is_some_and(|it| !it.is_complete())
        {
            time(&sliced, &far[..2], Algorithm::Auto);
            worst_slice = worst_slice.max(timed(|| sliced.upkeep(&mut 62_500)).1);
        }
        for _ in 0..100 * usize::from(!index.is_complete()) {
            time(&sliced, &far[..2], Algorithm::Auto);
            worst_slice = worst_slice.max(timed(|| sliced.upkeep(&mut 62_500)).1);
        }
        let cells: Vec<_> = maps::open_cells(&grid).take(100).collect();
        let edits = editing::place_and_remove(&cells, |cell, open| {
            _ = grid.set(cell, Terrain((!open).into()))
        });
        table.row(
            &format!("{side}², {}", if is_even { "even" } else { "weighted" }),
            &[
                making / 1e3,
                a_star[0],
                traced,
                unprepared[0],
                prepared[0],
                a_star[1],
                unprepared[1],
                prepared[1],
                preparing / 1e3,
                worst_slice / 1e3,
                bytes as f64 / 1e6,
                percentile(&edits, 50),
            ],
        );
    }
}
