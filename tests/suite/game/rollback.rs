//! Games that are rolled back to a snapshot.

use bevy_courser::Snapshot;
use bevy_ecs::entity::EntityHashMap;

use super::{
    script::{Script, empty_game, set_up},
    *,
};

fn script(app: &mut App) -> Mut<'_, Script> {
    app.world_mut().resource_mut()
}

/// Returns to an earlier tick, as a game would: it restores its own state too, and despawns what is new.
fn roll_back(
    app: &mut App,
    (snapshot, then): &(Snapshot, Script),
    respawned: &mut EntityHashMap<Entity>,
) {
    let (world, mut then) = (app.world_mut(), then.clone());
    snapshot.restore(world, respawned);
    for entity in then.agents.iter_mut().chain(&mut then.things) {
        *entity =
            std::iter::successors(Some(*entity), |it| respawned.get(it).copied()).last().unwrap();
    }
    let now = std::mem::replace(&mut *world.resource_mut::<Script>(), then.clone());
    for entity in now.agents.iter().chain(&now.things) {
        if !then.agents.contains(entity) && !then.things.contains(entity) {
            world.despawn(*entity);
        }
    }
}

/// On each tick, plays a few with other orders and edits, and then rolls back further than that.
/// Returns on how many an index was being built.
fn replays_alike(seed: u64, (side, agents): (usize, usize), budget: u64, ticks: usize) -> usize {
    let [mut straight, mut rolled] = [(); 2].map(|()| empty_game(budget, TICK));
    for app in [&mut straight, &mut rolled] {
        set_up(app.world_mut(), seed, side, agents);
    }
    let hash = |_| (straight.update(), script(&mut straight).hash).1;
    let hashes: Vec<_> = (0..ticks).map(hash).collect();
    let (mut respawned, mut past, mut building) = (EntityHashMap::default(), Vec::new(), 0);
    for tick in 0..ticks {
        past.push((Snapshot::take(rolled.world()), script(&mut rolled).clone()));
        let nav = rolled.world().get::<NavGrid>(past[tick].1.grid).unwrap();
        building += usize::from(nav.index(nav.profile()).unwrap().is_building());
        script(&mut rolled).rng.0 ^= 0xff;
        script(&mut rolled).tick = if tick % 5 == 0 { 0 } else { 200 };
        (0..=tick % 3).for_each(|_| rolled.update());
        let first = tick.saturating_sub(if tick % 7 == 0 { 4 } else { 0 });
        roll_back(&mut rolled, &past[first], &mut respawned);
        for again in first..=tick {
            past[again] = (Snapshot::take(rolled.world()), script(&mut rolled).clone());
            rolled.update();
            assert_eq!(script(&mut rolled).hash, hashes[again], "seed {seed}, tick {again}");
        }
    }
    building
}

#[test]
fn random_games_that_are_rolled_back_on_every_tick_replay_exactly() {
    for seed in 0..6 {
        replays_alike(seed, (24, 60), [250_000, 300][seed as usize / 3], 200);
    }
}

#[test]
fn so_do_those_whose_indexes_are_being_built() {
    let building: usize = (0..3).map(|seed| replays_alike(seed, (64, 120), 4000, 400)).sum();
    assert!(building > 20, "{building}");
}

#[test]
#[ignore = "takes minutes"]
fn so_do_many_more() {
    for seed in 6..70 {
        replays_alike(
            seed,
            ([20, 40, 90][seed as usize / 3 % 3], 150),
            [250_000, 5000, 700, 60][seed as usize % 4],
            700,
        );
    }
}

#[test]
fn an_order_that_the_plugin_has_yet_to_see_is_kept_and_an_old_one_is_not_given_again() {
    let mut game = Game::new(crate::drawn("...#."));
    let [old, new] = [(); 2].map(|()| game.spawn((0, 0), Goal::at((4, 0))));
    game.run(2);
    game.agent(new).insert(Goal::at((4, 0)));
    let snapshot = Snapshot::take(game.app.world());
    game.run(2);
    snapshot.restore(game.app.world_mut(), &mut EntityHashMap::default());
    game.run(2);
    assert_eq!([old, new].map(|it| game.told(it).len()), [1, 3]);
}

#[test]
fn a_despawned_grid_and_all_that_was_on_it_come_back() {
    let mut game = Game::new(Grid::new(9, 2));
    let place = game.standing_on((4, 0), 1);
    let block = game.app.world_mut().spawn((Obstacle::default(), place)).id();
    let agent =
        game.spawn((0, 0), (Solid::default(), OnGrid(game.grid), Goal::entity(block).next_to()));
    game.run(9);
    let (snapshot, mut respawned) = (Snapshot::take(game.app.world()), EntityHashMap::default());
    for entity in [game.grid, block, agent] {
        game.agent(entity).despawn();
    }
    game.run(3);
    snapshot.restore(game.app.world_mut(), &mut respawned);
    game.grid = respawned[&game.grid];
    assert_eq!(game.follow(respawned[&agent]), [(1, 0), (2, 0), (3, 0)]);
    game.agent(respawned[&block]).despawn();
    assert!(game.nav().is_open((4, 0)));
}

#[test]
fn a_revision_from_a_future_that_was_undone_is_not_taken_for_another() {
    let mut game = Game::new(Grid::new(3, 1));
    let (snapshot, first) = (Snapshot::take(game.app.world()), game.nav().revision());
    game.nav_mut().set((1, 0), Terrain::WALL);
    let mut field = game.nav().flow_field([(0, 0)], game.nav().profile());
    snapshot.restore(game.app.world_mut(), &mut EntityHashMap::default());
    game.nav_mut().set((2, 0), Terrain::WALL);
    assert_eq!(game.nav().edits_since(first).map(Iterator::count), Some(1));
    field.repair(game.nav());
    assert_eq!(field.cost((1, 0)), Some(Cost::from_steps(1.0)));
}
