//! Times queries. Every engine lists every cell, and every length is checked.

use bevy_courser::{Algorithm, prelude::*};

use crate::table::timed;

/// The cost of a route that is found and listed.
pub fn route(grid: &Grid, request: &Request) -> Option<f64> {
    let route = grid.find(request).ok()?;
    let mut cells = Vec::new();
    route.append_cells(&mut cells);
    std::hint::black_box(cells);
    Some(route.cost().in_steps())
}

/// Times each query once, and returns the costs and the times.
pub fn run<T>(pairs: &[(Cell, Cell)], engine: impl Fn(Cell, Cell) -> T) -> (Vec<T>, Vec<f64>) {
    pairs.iter().map(|&(start, goal)| timed(|| engine(start, goal))).unzip()
}

/// Our times, once the costs have been held to the peer's.
pub fn ours(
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
