//! The same game, on any number of threads.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    process::Command,
};

use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};

use super::*;

const THREADS: &str = "COURSER_TEST_THREADS";

/// A thousand ticks of orders and edits, with indexes built and lost along the way.
fn play() -> u64 {
    let mut seed = 1_u64;
    let mut any_cell = move || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        Cell::new((seed >> 33) as i32 % 96, (seed >> 48) as i32 % 96)
    };
    let mut grid = Grid::new(96, 96);
    for corner in (0..60).map(|_| any_cell()) {
        grid.fill(corner, corner + Cell::new(corner.y % 9, corner.x % 4), Terrain::WALL);
    }
    let mut game = Game::with(grid, CourserPlugin::default().with_budget(30_000));
    let profiles = [Moves::EIGHT, Moves::Four, Moves::Knight].map(Profile::new);
    let agents: Vec<_> = (0..300)
        .map(|nth| game.spawn(any_cell(), (Agent::new(20.0), profiles[nth % 3].clone())))
        .collect();
    let (mut hasher, mut indexed) = (DefaultHasher::new(), false);
    for tick in 0..1000 {
        for &agent in agents.iter().skip(tick % 8).step_by(8) {
            game.agent(agent).insert(Goal::at(any_cell()));
        }
        if tick % 800 < 60 {
            game.nav_mut().set(any_cell(), Terrain((tick % 3 > 0).into()));
        }
        game.run(1);
        indexed |= game.nav().index(&profiles[0]).unwrap().is_complete();
        for &agent in &agents {
            game.position(agent).to_array().map(f32::to_bits).hash(&mut hasher);
        }
    }
    assert!(indexed, "the game should be long enough to build an index");
    format!("{:?}", game.log()).hash(&mut hasher);
    hasher.finish()
}

/// Bevy's task pool is made once in a process, so this runs itself in a new one for each count.
#[test]
fn a_long_game_is_the_same_on_one_thread_and_on_several() {
    if let Ok(threads) = std::env::var(THREADS) {
        ComputeTaskPool::get_or_init(|| {
            TaskPoolBuilder::new().num_threads(threads.parse().unwrap()).build()
        });
        return println!("hash {}", play());
    }
    let hashes = ["1", "5"].map(|threads| {
        let mut again = Command::new(std::env::current_exe().unwrap());
        let output = again
            .args(["a_long_game_is_the_same", "--nocapture"])
            .env(THREADS, threads)
            .output()
            .unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        let hash = printed.split_once("hash ").and_then(|(_, rest)| rest.lines().next());
        hash.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr))).to_owned()
    });
    assert_eq!(hashes[0], hashes[1]);
}
