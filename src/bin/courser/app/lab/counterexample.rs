//! Finds a small case where a search returns more than the shortest route.

use bevy::prelude::*;
use bevy_courser::{Search, prelude::*};
use rand::RngExt;

use super::playback::Playback;
use crate::{
    app::{
        board::{
            Board,
            history::Change,
            nav_mut,
            terrain::{self, MUD},
        },
        canvas::camera::MapCamera,
        random::SeededRng,
        setup::{Mode, SearchConfig, Setup},
    },
    landmarks::prepare_landmarks,
};

/// The cells that each of the two hunts may expand, which keeps the click instant.
const WORK: u64 = 3_000_000;
/// A map with more cells than this would show a small case too small.
const LEGIBLE_CELLS: usize = 96 * 96;

const FOUND: [&str; 2] = [
    "Here this search settles for the yellow route, although the dashed one costs less.",
    "Step back through it to see where it chose wrongly, or colour by Error.",
];
const NOT_FOUND: [&str; 2] = [
    "This search has no guarantee, but it found the shortest route in every case tried.",
    "Raise its weight and ask again: the more it overestimates, the sooner it errs.",
];

/// Shows a case on the present map if there is one, and otherwise on a small board made for it.
pub fn show(config: SearchConfig, moves: Moves) -> impl FnOnce(&mut World) {
    move |world| {
        let setup = Setup { moves, ..world.resource::<Setup>().clone() };
        let profile = setup.profile(setup.moves.clone());
        let (mut nav, rng) =
            (Grid::clone(&nav_mut(world)).with_profile(profile), &mut SeededRng::default());
        let mode = if setup.mode == Mode::Compare { Mode::Compare } else { Mode::Watch };
        let staged = |(start, goal)| Setup {
            mode,
            start,
            goal,
            caption: Some(FOUND),
            watched: config.clone(),
            ..setup.clone()
        };
        let legible = nav.bounds().area() <= LEGIBLE_CELLS;
        if let Some(ends) =
            legible.then(|| hunt(&mut nav, &config, 4000, &mut { WORK }, rng)).flatten()
        {
            world.insert_resource(staged(ends));
            world.resource_mut::<MapCamera>().fit();
        } else if let Some((grid, ends)) = invent(&nav, &config, rng) {
            let board = Board {
                grid,
                setup: Setup { files: default(), ..staged(ends) },
                pieces: Vec::new(),
            };
            Command::apply(Change::Board(Box::new(board)), world);
        } else {
            world.resource_mut::<Setup>().caption = Some(NOT_FOUND);
        }
        world.resource_mut::<Playback>().finish();
    }
}

/// Tries random pairs, ever further apart, and returns the first where the search errs.
fn hunt(
    grid: &mut Grid,
    config: &SearchConfig,
    tries: i32,
    work: &mut u64,
    rng: &mut SeededRng,
) -> Option<(Cell, Cell)> {
    prepare_landmarks(grid, &config.request(Cell::ZERO, Cell::ZERO));
    let side = grid.bounds().width().max(grid.bounds().height()) as i32;
    for nth in 0..tries {
        let (start, reach) = (rng.open_cell(grid)?, 4 + side * nth / tries);
        let goal = rng.cell_between(start - reach, start + reach);
        let found = Search::new(config.request(start, goal)).advance(grid, work)?;
        let shortest = Search::new(Request::new(start, goal)).advance(grid, work)?;
        if found.is_ok_and(|found| shortest.is_ok_and(|shortest| found.cost() > shortest.cost())) {
            return Some((start, goal));
        }
    }
    None
}

/// Small boards with the same moves: walls first, and mud only if walls are not enough.
fn invent(like: &Grid, config: &SearchConfig, rng: &mut SeededRng) -> Option<(Grid, (Cell, Cell))> {
    let mut work = WORK;
    (0..600).find_map(|nth| {
        let bounds = Bounds::new((0, 0), 8 + nth / 25, 8 + nth / 25).ok()?;
        let terrain = |_| match rng.random_range(0..10) {
            0 | 1 => Terrain::WALL,
            2 | 3 if nth >= 200 => terrain::for_brush(MUD, like.profile()),
            _ => Terrain::GROUND,
        };
        let grid = Grid::from_fn(bounds, terrain).with_shape(like.shape());
        let mut grid = grid.with_profile(like.profile().clone());
        hunt(&mut grid, config, 60, &mut work, rng).map(|ends| (grid, ends))
    })
}
