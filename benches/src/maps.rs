//! The maps and queries that every engine is given.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bevy_courser::{
    formats::{Scenario, Trip},
    prelude::*,
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

/// How many of a scenario's queries are timed, evenly spaced from the shortest to the longest.
const QUERIES: usize = 200;

pub struct Map {
    /// With its family, as in `dao/arena2`.
    pub name: String,
    pub grid: Grid,
    pub trips: Vec<Trip>,
}

impl Map {
    pub fn pairs(&self) -> Vec<(Cell, Cell)> {
        self.trips.iter().map(|trip| (trip.start, trip.goal)).collect()
    }
}

/// Whether a map is from a game or a city, and not made by an algorithm.
pub fn is_natural(name: &str) -> bool {
    !["mazes/", "random/", "rooms/"].iter().any(|family| name.starts_with(family))
}

/// The entries of a folder, in order.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().with_context(|| folder.display().to_string())?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

pub fn is_scenario(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "scen")
}

pub fn load(folder: &Path, wanted: &str) -> Result<Vec<Map>> {
    let mut maps = Vec::new();
    for family in list(folder)?.iter().filter(|path| path.is_dir()) {
        for path in list(family)?.iter().filter(|path| is_scenario(path)) {
            let name = path.strip_prefix(folder)?.display().to_string().replace(".map.scen", "");
            if name.contains(wanted) {
                let scenario = Scenario::load(path, None)?;
                let every = scenario.trips().count().div_ceil(QUERIES).max(1);
                let trips = scenario.trips().step_by(every).copied().collect();
                maps.push(Map { name, grid: scenario.grid, trips });
            }
        }
    }
    Ok(maps)
}

/// The same open cells in every run, without end.
pub fn open_cells(grid: &Grid) -> impl Iterator<Item = Cell> {
    let (mut dice, max) = (Xoshiro256PlusPlus::seed_from_u64(1), grid.bounds().max());
    let any = move || Cell::new(dice.random_range(0..=max.x), dice.random_range(0..=max.y));
    std::iter::repeat_with(any).filter(|&cell| grid.is_open(cell))
}

/// Pairs of cells that a route joins.
pub fn connected_pairs(grid: &Grid, count: usize) -> Vec<(Cell, Cell)> {
    let mut cells = open_cells(grid);
    let pairs = std::iter::from_fn(|| cells.next().zip(cells.next()));
    pairs
        .filter(|&(start, goal)| start != goal && grid.route(start, goal).is_ok())
        .take(count)
        .collect()
}

/// Scatters numbers evenly.
pub fn hash(cell: Cell) -> u32 {
    let mixed =
        (cell.x as u32).wrapping_mul(0x9e37_79b9) ^ (cell.y as u32).wrapping_mul(0x85eb_ca6b);
    (mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 12
}

/// A way to lay out kinds of ground: its name, and the cost of each cell, from 1 to 8.
pub type Ground = (&'static str, fn(Cell) -> u8);

pub const PATCHES: Ground = ("patches", |cell| [1, 1, 2, 4][hash(cell / 12) as usize % 4]);
pub const ROADS: Ground = ("roads", |cell| {
    let [x, y] = cell.as_vec2().into();
    let is_road =
        |across: f32, along: f32| (across + 14.0 * (along / 37.0).sin()).rem_euclid(71.0) < 2.0;
    let blob =
        (x / 19.0 + 2.0 * (y / 47.0).sin()).sin() + (y / 23.0 + 2.0 * (x / 53.0).cos()).sin();
    if is_road(x, y) || is_road(y, x) {
        1
    } else {
        [2, 3, 6][usize::from(blob > 0.2) + usize::from(blob > 1.0)]
    }
});
pub const NOISE: Ground = ("noise", |cell| 1 + (hash(cell) % 8) as u8);

/// The same walls, with other ground.
pub fn weighted(grid: &Grid, (_, cost): Ground) -> Grid {
    let terrain = |cell| Terrain(if grid.is_open(cell) { 1 + cost(cell) } else { 1 });
    let costs = (1..=8)
        .try_fold(Profile::default(), |it, cost| it.with_cost(Terrain(1 + cost), cost.into()));
    Grid::from_fn(grid.bounds(), terrain).with_profile(costs.expect("they are in range"))
}

/// Blocks of many sizes on open ground, alike at any size of map.
pub fn town(side: u32) -> Grid {
    let is_built = |cell: Cell| {
        let roll = hash(cell / 32) as i32;
        let from_corner = cell % 32 - Cell::new(1 + roll % 8, 1 + roll / 8 % 8);
        let size = Cell::new(6 + roll / 64 % 17, 6 + roll / 2048 % 17);
        from_corner.min_element() >= 0 && from_corner.cmplt(size).all()
    };
    let bounds = Bounds::new((0, 0), side, side).expect("the sizes are within the limit");
    Grid::from_fn(bounds, |cell| Terrain(is_built(cell).into()))
}
