//! The same game plays out alike at any frame rate, on any number of threads, and from one release to the next.

use std::process::Command;

use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};

use super::{
    script::{empty_game, play},
    *,
};

/// What the game of each seed comes to, on a line each. Only a change that is meant to alter how games play
/// out may change these, and CHANGELOG.md must then say so.
#[cfg(bevy_0_20)]
const PINNED: &str = include_str!("../../fixtures/hashes-0.20.txt");
/// The two versions of `glam` round differently.
#[cfg(not(bevy_0_20))]
const PINNED: &str = include_str!("../../fixtures/hashes-0.19.txt");
const THREADS: &str = "COURSER_TEST_THREADS";

/// Bevy's task pool is made once in a process, so this runs itself in a new one for each count.
#[test]
fn long_games_have_their_pinned_hashes_at_two_frame_rates_on_one_thread_and_on_several() {
    if let Ok(threads) = std::env::var(THREADS) {
        let pool = TaskPoolBuilder::new().num_threads(threads.parse().unwrap()).build();
        ComputeTaskPool::get_or_init(|| pool);
        let frame = if threads == "1" { TICK } else { Duration::from_micros(6944) };
        let games =
            [0, 1, 2].map(|seed| play(seed, |budget| empty_game(budget, frame), App::update));
        assert!(games.iter().flat_map(|it| it.events).all(|count| count > 10));
        return assert_eq!(
            games.map(|it| format!("{:016x}", it.hash)),
            *PINNED.lines().collect::<Vec<_>>()
        );
    }
    for threads in ["1", "5"] {
        let mut again = Command::new(std::env::current_exe().unwrap());
        let output = again.arg("have_their_pinned_hashes").env(THREADS, threads).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(printed.contains("1 passed"), "on {threads} threads: {printed}");
    }
}
