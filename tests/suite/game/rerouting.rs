//! Edits take effect by themselves.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};

use super::*;
use crate::drawn;

#[test]
fn a_tower_reroutes_the_agent_it_blocks_and_no_other_searches() {
    let mut game = Game::new(Grid::new(20, 20));
    let guesses = Arc::new(AtomicU32::new(0));
    let counter = Arc::clone(&guesses);
    let counting = Heuristic::custom_admissible(move |_, _| {
        counter.fetch_add(1, Ordering::Relaxed);
        0.0
    });
    let blocked = game.spawn((0, 1), Goal::at((19, 1)));
    let elsewhere = game.spawn((0, 18), (Goal::at((19, 18)), counting));
    game.run(20);
    let before = guesses.load(Ordering::Relaxed);
    game.nav_mut().set((9, 1), Terrain::WALL);
    game.run(1);
    assert_eq!(game.told(blocked), [Told::Rerouted]);
    game.nav_mut().set((2, 9), Terrain::WALL);
    game.run(1);
    game.nav_mut().set((2, 9), Terrain::GROUND);
    assert!(!game.follow(blocked).contains(&(9, 1)));
    assert_eq!(
        (game.told(elsewhere), guesses.load(Ordering::Relaxed)),
        (vec![Told::Arrived], before)
    );
}

#[test]
fn a_removed_wall_opens_a_shortcut() {
    let mut game = Game::new(drawn("....#./....#./......").with_profile(Moves::Four));
    let agent = game.spawn((0, 0), (Goal::at((5, 0)), Agent::new(0.0)));
    game.run(2);
    game.nav_mut().set((4, 0), Terrain::GROUND);
    game.run(1);
    assert_eq!(
        (game.route(agent).unwrap().step_count(), game.told(agent)),
        (5, vec![Told::Rerouted])
    );
}

#[test]
fn a_removed_wall_frees_a_diagonal_beside_it() {
    let mut game = Game::new(drawn(".#/.."));
    let agent = game.spawn((0, 0), (Goal::at((1, 1)), Agent::new(0.0)));
    game.run(2);
    game.nav_mut().set((1, 0), Terrain::GROUND);
    game.run(1);
    assert_eq!(game.route(agent).unwrap().step_count(), 1);
}

#[test]
fn an_edit_that_helps_nobody_changes_no_route() {
    let mut game = Game::new(drawn("..#../..#../#.#../....."));
    let agent = game.spawn((1, 0), Goal::at((3, 0)));
    game.run(2);
    game.nav_mut().set((0, 2), Terrain::GROUND);
    game.follow(agent);
    assert_eq!(game.told(agent), [Told::Arrived]);
}

#[test]
fn a_trapped_agent_sets_off_when_freed() {
    let mut game = Game::new(drawn(".#."));
    let agent = game.spawn((0, 0), Goal::at((2, 0)));
    game.run(5);
    game.nav_mut().set((1, 0), Terrain::GROUND);
    game.follow(agent);
    assert_eq!(
        game.told(agent),
        [Told::Failed(NoRoute::Unreachable), Told::Rerouted, Told::Arrived]
    );
}

#[test]
fn an_agent_turns_back_from_a_cell_that_closes_as_it_enters() {
    let mut game = Game::new(drawn(".../...").with_profile(Moves::Four));
    let agent = game.spawn((0, 0), Goal::at((2, 0)));
    game.run(6);
    game.nav_mut().set((1, 0), Terrain::WALL);
    assert_eq!(game.follow(agent), [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]);
    assert_eq!(game.told(agent), [Told::Rerouted, Told::Arrived]);
}

#[test]
fn replacing_the_whole_grid_reroutes_everyone() {
    let mut game = Game::new(drawn("...../....."));
    let agent = game.spawn((0, 0), Goal::at((4, 0)));
    game.run(2);
    *game.nav_mut() = NavGrid::new(drawn("...#./....."));
    assert!(!game.follow(agent).contains(&(3, 0)));
    assert_eq!(game.told(agent), [Told::Rerouted, Told::Arrived]);
}

#[test]
fn an_edit_every_tick_does_not_starve_a_long_search() {
    let mut game = Game::with(Grid::new(100, 100), CourserPlugin::default().with_budget(50));
    let agent = game.spawn((0, 0), (Goal::at((99, 99)), Heuristic::ZERO));
    for tick in 0..16 {
        game.nav_mut().set((2, 2), Terrain(tick % 2));
        game.run(1);
    }
    assert!(game.route(agent).is_some());
}
