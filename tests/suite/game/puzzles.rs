//! Small random games, which must finish live whenever they can be solved in turns.

use bevy_courser::Plan;

use super::{crowds::Pair, *};
use crate::Rng;

/// Rooms, joined by corridors and doors, with bays off them. Passages are so many cells wide.
fn dungeon(rng: &mut Rng, width: i32) -> Grid {
    let side = 6 + rng.below(9);
    let mut grid = Grid::new(side as u32 * width as u32, side as u32 * width as u32);
    grid.fill(Cell::ZERO, grid.bounds().max(), Terrain::WALL);
    let mut dig = |a: Cell, b: Cell| {
        grid.fill(a.min(b) * width, a.max(b) * width + width - 1, Terrain::GROUND);
    };
    let mut last = rng.cell(side);
    for _ in 0..3 + rng.below(4) {
        let next = rng.cell(side);
        dig(last, last.with_x(next.x));
        dig(last.with_x(next.x), next);
        dig(next, next + rng.cell(3) * rng.below(2) as i32);
        last = if rng.below(3) == 0 { last } else { next };
    }
    grid
}

fn draw(grid: &Grid) -> String {
    let symbol = |cell: Cell| {
        format!(
            "{}{}",
            if cell.x == 0 { "\n" } else { "" },
            if grid.is_open(cell) { '.' } else { '#' }
        )
    };
    grid.bounds().cells().map(symbol).collect()
}

fn pick(rng: &mut Rng, mut cells: Vec<Cell>, count: usize) -> Vec<Cell> {
    (0..count.min(cells.len())).map(|_| cells.swap_remove(rng.below(cells.len()))).collect()
}

/// Plays the game of a seed, if the planner can solve it for small units. Its passages fit the
/// widest, so that the same plan serves them. `Err` describes a game that did not finish.
fn play(seed: u64, widest: i32) -> Option<Result<(), String>> {
    let moves = [Moves::Four, Moves::EIGHT][seed as usize % 2].clone();
    let coarse = dungeon(&mut Rng(seed), 1).with_profile(moves.clone());
    let rng = &mut Rng(!seed);
    let open: Vec<_> = coarse.bounds().cells().filter(|&cell| coarse.is_open(cell)).collect();
    let count = (2 + rng.below(if widest > 1 { 3 } else { 7 })).min(open.len() / 2);
    let trips: Vec<_> =
        pick(rng, open.clone(), count).into_iter().zip(pick(rng, open, count)).collect();
    coarse.plan_crowd(trips.clone(), coarse.profile(), Plan::AMPLE_WORK / 100).ok()?;

    let mut game = Game::new(dungeon(&mut Rng(seed), widest).with_profile(moves));
    let (mut agents, mut goals) = (Vec::new(), Vec::<Pair>::new());
    for &(start, goal) in &trips {
        let size = if rng.below(3) == 0 { 1 } else { widest };
        let [start, goal] = [start, goal].map(|cell| (cell * widest + (size - 1) / 2).into());
        let agent = game.wide(start, size, Goal::at(goal));
        game.agent(agent).insert(Agent::new([64.0, 32.0, 21.0, 13.0][rng.below(4)]));
        agents.push(agent);
        goals.push(goal);
    }
    let (ticks, _) = game.settle(&agents, 6000);
    let ends: Vec<_> = agents.iter().map(|&agent| game.at(agent)).collect();
    let (reached, stuck) = (game.reached().len(), game.count(Told::Stuck));
    Some((reached == count && ends == goals && stuck == 0).then_some(()).ok_or_else(|| {
        let map = draw(game.nav());
        format!("seed {seed}: {reached} of {count} reached, {stuck} stuck, in {ticks} ticks\ngoals {goals:?}\nends  {ends:?}{map}")
    }))
}

/// At most so many of the games may fail.
fn all_finish(seeds: std::ops::Range<u64>, widest: i32, most: usize) {
    let games: Vec<_> = seeds.clone().filter_map(|seed| play(seed, widest)).collect();
    let failed: Vec<_> = games.iter().filter_map(|it| it.clone().err()).collect();
    assert!(games.len() > seeds.count() / 2);
    assert!(failed.len() <= most, "{} of {}:\n{}", failed.len(), games.len(), failed.join("\n"));
}

#[test]
fn small_agents_finish_every_game_that_can_be_solved() {
    all_finish(0..600, 1, 0);
}

#[test]
fn wide_and_small_agents_finish_nearly_every_game_that_can_be_solved() {
    // Where all four must shunt in a dead end, the search for a joint plan can run out of work.
    all_finish(0..200, 2, 5);
    all_finish(200..300, 3, 5);
}

#[test]
#[ignore = "takes minutes"]
fn thousands_more_games_finish() {
    all_finish(1000..11_000, 1, 0);
}
