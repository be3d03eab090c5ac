//! Agents among cost layers that change.

use bevy_courser::CourserDiagnosticsPlugin;

use super::*;
use crate::drawn;

const DANGER: CostLayer = CostLayer(7);

fn wary() -> Profile {
    Profile::default().with_layer(DANGER, 1.0).unwrap()
}

#[test]
fn only_those_who_opt_in_go_round_new_danger() {
    let mut game = Game::new(Grid::new(20, 3));
    let agents = [wary(), Profile::default()].map(|it| game.spawn((0, 1), (Goal::at((19, 1)), it)));
    game.run(20);
    game.nav_mut().set_layer_cells(DANGER, [((10, 1), 50.0)]).unwrap();
    assert!(!game.follow(agents[0]).contains(&(10, 1)));
    assert_eq!(game.told(agents[0]), [Told::Rerouted, Told::Arrived]);
    assert_eq!(game.told(agents[1]), [Told::Arrived]);
}

#[test]
fn a_layer_slows_nobody_and_is_no_part_of_what_remains() {
    let mut grid = Grid::new(5, 1);
    grid.set_layer(DANGER, &[9.0; 5]).unwrap();
    let mut game = Game::new(grid);
    let agent = game.spawn((0, 0), (Goal::at((4, 0)), wary(), Agent::default().paced_by_terrain()));
    game.run(1);
    assert_eq!(game.route(agent).unwrap().cost(), Cost::from_steps(40.0));
    assert_eq!(game.journey(agent).remaining(), Cost::from_steps(3.0));
    game.follow(agent);
    assert_eq!(game.log(), [(64, agent, Told::Arrived)]);
}

#[test]
fn danger_that_swaps_between_two_doors_does_not_keep_an_agent_dithering() {
    for period in [1, 7, 16, 40, 100] {
        let mut grid = Grid::new(30, 21);
        grid.fill((15, 1), (15, 19), Terrain::WALL);
        let mut game = Game::new(grid);
        let agent = game.spawn((10, 10), (Goal::at((20, 10)), wary()));
        for turn in 0..1200 / period {
            game.nav_mut().set_layer_cells(DANGER, [((15, turn as i32 % 2 * 20), 500.0)]).unwrap();
            game.run(period);
        }
        // Alone it would take 400 ticks.
        assert_eq!(game.count(Told::Arrived), 1, "every {period} ticks: {:?}", game.told(agent));
    }
}

#[test]
fn a_layer_rewritten_in_every_tick_costs_each_agent_one_search_a_step() {
    let mut game = Game::new(Grid::new(40, 3));
    game.app.add_plugins(CourserDiagnosticsPlugin);
    game.spawn((0, 1), (Goal::at((39, 1)), wary()));
    game.spawn((0, 1), Goal::at((39, 1)));
    let mut searches = 0.0;
    for tick in 0..160 {
        game.nav_mut().set_layer_cells(DANGER, [((30, 0), (1 + tick % 2) as f32)]).unwrap();
        game.run(1);
        let store = game.app.world().resource::<bevy_diagnostic::DiagnosticsStore>();
        searches += store.get(&CourserDiagnosticsPlugin::ROUTES).unwrap().value().unwrap();
    }
    assert!((10.0..=14.0).contains(&searches), "{searches}");
}

#[test]
fn a_long_search_ends_although_layers_never_rest() {
    for profile in [Profile::new(Moves::Knight), wary()] {
        let mut grid = Grid::new(60, 60);
        grid.fill((29, 0), (31, 56), Terrain::WALL);
        let mut game = Game::with(grid, CourserPlugin::default().with_budget(40));
        let agent = game.spawn((0, 0), (Goal::at((59, 0)), profile));
        for tick in 0..150 {
            game.nav_mut().set_layer_cells(DANGER, [((5, 5), (1 + tick % 2) as f32)]).unwrap();
            game.run(1);
        }
        assert!(game.route(agent).is_some());
    }
}

#[test]
fn influences_add_up_follow_their_entities_and_go_with_them() {
    let mut game = Game::new(Grid::new(9, 6).with_floors(3).with_profile(Moves::Four));
    let guard = game.spawn((1, 2), Influence::new(DANGER, 1, 2.0));
    let place = Transform::from_translation(game.nav().position((2, 2)));
    let lamp = game.app.world_mut().spawn((Influence::new(DANGER, 0, 0.5), place)).id();
    game.run(1);
    let values = |game: &Game| {
        [(2, 2), (2, 1), (1, 3), (6, 2)].map(|it| game.nav().layer_value(DANGER, it).to_string())
    };
    assert_eq!(values(&game), ["2.5", "0", "0", "0"]);
    game.agent(guard).insert(Goal::at((7, 2)));
    game.follow(guard);
    assert_eq!(values(&game), ["0.5", "0", "0", "2"]);
    game.agent(guard).despawn();
    game.agent(lamp).remove::<Influence>();
    game.run(1);
    assert_eq!(game.nav().layers().count(), 0);
}

#[test]
fn agents_flee_or_take_the_best_offer_whether_they_read_the_field_or_search() {
    let fields = [
        (FlowField::away_from([(3, 0)]), (12, 0)),
        (FlowField::weighted([((0, 0), 0.0), ((11, 0), -9.0)]).unwrap(), (11, 0)),
    ];
    for (field, end) in fields {
        // The corner behind them is a dead end.
        let mut game = Game::new(drawn("............."));
        let field = game.app.world_mut().spawn(field).id();
        let agents = [Agent::default(), Agent::default().smoothed()]
            .map(|it| game.spawn((4, 0), (Goal::flow(field), it)));
        game.run(200);
        assert_eq!(
            (agents.map(|agent| game.cell(agent)), game.count(Told::Arrived)),
            ([end; 2], 2)
        );
    }
}

#[test]
fn a_goal_that_moves_too_does_not_keep_it_dithering() {
    let mut grid = Grid::new(21, 15);
    grid.fill((10, 1), (10, 13), Terrain::WALL);
    let mut game = Game::new(grid);
    let target = game.app.world_mut().spawn(Transform::default()).id();
    let agent = game.spawn((8, 7), (Goal::entity(target).within(3), wary(), Agent::new(8.0)));
    for turn in 0..40 {
        let place = game.standing_on((20, 7 + turn % 2), 1);
        game.agent(target).insert(place);
        game.nav_mut().set_layer_cells(DANGER, [((10, 14 * (turn % 2)), 50.0)]).unwrap();
        game.run(40);
    }
    assert!(game.told(agent).contains(&Told::Arrived));
}

#[test]
fn one_who_cannot_follow_a_weighted_field_makes_for_the_nearest_of_its_cells() {
    let mut game = Game::new(Grid::new(9, 1));
    let field = game
        .app
        .world_mut()
        .spawn(FlowField::weighted([((0, 0), 0.0), ((8, 0), 1.0)]).unwrap())
        .id();
    let agent = game.spawn((4, 0), (Goal::flow(field), Avoid(vec![Cell::new(2, 0)])));
    game.run(200);
    assert_eq!(game.cell(agent), (8, 0));
}
