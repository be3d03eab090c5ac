//! Entities that are disabled for a while.

use bevy_ecs::entity_disabling::Disabled;

use super::*;

fn place(game: &mut Game, cell: (i32, i32), bundle: impl Bundle) -> Entity {
    let transform = game.standing_on(cell, 1);
    game.app.world_mut().spawn((bundle, transform)).id()
}

fn is_passable(game: &mut Game) -> bool {
    game.run(2);
    game.nav().route((0, 0), (4, 0)).is_ok()
}

#[test]
fn a_disabled_obstacle_or_partition_is_absent() {
    for is_partition in [false, true] {
        let mut game = Game::new(Grid::new(5, 1));
        let thing = if is_partition {
            place(&mut game, (2, 0), Partition(Barrier::FENCE))
        } else {
            place(&mut game, (2, 0), Obstacle::default())
        };
        game.agent(thing).get_mut::<Transform>().unwrap().translation.x += 4.0;
        assert!(!is_passable(&mut game));
        game.agent(thing).insert(Disabled);
        assert!(is_passable(&mut game));
        game.agent(thing).remove::<Disabled>();
        assert!(!is_passable(&mut game));
        game.agent(thing).insert(Disabled);
        game.agent(thing).despawn();
        assert!(is_passable(&mut game));
    }
}

#[test]
fn an_obstacle_may_go_while_its_grid_is_disabled() {
    let mut game = Game::new(Grid::new(5, 1));
    let (rock, grid) = (place(&mut game, (2, 0), Obstacle::default()), game.grid);
    assert!(!is_passable(&mut game));
    game.agent(grid).insert(Disabled);
    game.run(2);
    game.agent(rock).despawn();
    game.agent(grid).remove::<Disabled>();
    assert!(is_passable(&mut game));
}

#[test]
fn an_agent_that_was_disabled_while_it_waited_for_a_route_gets_one() {
    let mut game = Game::with(Grid::new(9, 9), CourserPlugin::default().with_budget(1));
    let agents: Vec<_> = (0..9).map(|y| game.spawn((0, y), Goal::at((8, 8 - y)))).collect();
    game.run(1);
    assert!(agents.iter().any(|&it| game.route(it).is_none()));
    for &it in &agents {
        game.agent(it).insert(Disabled);
    }
    game.run(50);
    game.app.world_mut().resource_mut::<CourserSettings>().budget = 1000;
    for &it in &agents {
        game.agent(it).remove::<Disabled>();
    }
    game.run(2);
    assert!(agents.iter().all(|&it| game.journey(it).status() == Status::Following));
}

#[test]
fn an_agent_takes_in_all_that_changed_while_it_was_disabled() {
    for is_solid in [false, true] {
        let mut game = Game::new(Grid::new(7, 3));
        let agent = game.spawn((0, 0), Goal::at((6, 0)));
        if is_solid {
            game.agent(agent).insert(Solid::default());
        }
        game.run(19);
        game.agent(agent).insert(Disabled);
        game.nav_mut().fill((2, 0), (2, 1), Terrain::WALL);
        game.agent(agent).insert((Goal::at((3, 0)), Profile::new(Moves::Four)));
        game.run(5);
        game.agent(agent).remove::<Disabled>();
        let round = [(1, 0), (1, 1), (1, 2), (2, 2), (3, 2), (3, 1), (3, 0)];
        assert_eq!(game.follow(agent), round);
    }
}

#[test]
fn a_goal_may_be_removed_from_a_disabled_agent() {
    let mut game = Game::new(Grid::new(7, 1));
    let agent = game.spawn((0, 0), Goal::at((6, 0)));
    game.run(8);
    game.agent(agent).insert(Disabled).remove::<Goal>();
    game.run(5);
    game.agent(agent).remove::<Disabled>();
    game.run(100);
    assert_eq!((game.cell(agent), game.journey(agent).status()), ((1, 0), Status::Idle));
}

#[test]
fn one_that_was_built_over_meanwhile_is_dug_out() {
    for is_disabled in [false, true] {
        let mut game = Game::new(Grid::new(7, 2));
        let agent = game.spawn((0, 0), (Agent::new(0.0), Goal::at((6, 0))));
        game.run(2);
        game.nav_mut().fill((0, 0), (1, 0), Terrain::WALL);
        if is_disabled {
            game.agent(agent).insert(Disabled);
            game.run(2);
        }
        game.agent(agent).remove::<(Disabled, Route)>().insert(Agent::default());
        assert_eq!(game.follow(agent).last(), Some(&(6, 0)));
        assert_eq!(game.told(agent)[0], Told::Displaced(Cell::new(0, 1)));
    }
}

#[test]
fn agents_find_their_grid_again_when_two_take_turns() {
    let mut game = Game::new(Grid::new(7, 1));
    let grids = [game.grid, game.app.world_mut().spawn(NavGrid::new(Grid::new(3, 3))).id()];
    let agent = game.spawn((0, 0), (OnGrid(grids[0]), Goal::at((6, 0))));
    for turn in [1, 0, 1] {
        game.run(10);
        game.agent(grids[turn]).insert(Disabled);
        game.agent(grids[1 - turn]).remove::<Disabled>();
    }
    assert_eq!(game.follow(agent).last(), Some(&(6, 0)));
}

#[test]
fn a_step_on_a_link_outlasts_the_disabling_of_its_whole_level() {
    let mut game = Game::new(crate::drawn(".###."));
    let link = place(&mut game, (0, 0), LinkTo::new((4, 0), 2.0));
    let level = [game.spawn((0, 0), Goal::at((4, 0))), link, game.grid];
    game.run(20);
    for entity in level {
        game.agent(entity).insert(Disabled);
    }
    game.run(5);
    for entity in level {
        game.agent(entity).remove::<Disabled>();
    }
    game.run(13);
    assert_eq!(game.told(level[0]).last(), Some(&Told::Arrived));
}

#[test]
fn a_solid_agent_does_not_return_on_top_of_another() {
    let mut game = Game::new(Grid::new(9, 2));
    let first = game.solid((1, 0), Goal::at((8, 0)));
    game.run(1);
    game.agent(first).insert(Disabled);
    let second = game.solid((0, 0), Goal::at((7, 0)));
    game.run(14);
    game.agent(first).remove::<Disabled>();
    game.run(2);
    assert!(
        game.position(first).distance(game.position(second)) > 0.7 * game.nav().layout.cell_size.x
    );
}
