//! Goals, rules, grids and failures.

use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings};

use bevy_reflect::GetPath;

use super::*;
use crate::drawn;

#[test]
fn an_agent_walks_round_a_wall_and_is_told_once() {
    let mut game = Game::new(drawn(".#./...").with_profile(Moves::Four));
    let agent = game.spawn((0, 0), Goal::at((2, 0)));
    assert_eq!(game.follow(agent), [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]);
    game.run(9);
    assert_eq!(game.told(agent), [Told::Arrived]);
    assert_eq!(game.position(agent), game.nav().position((2, 0)));
    assert!(!game.agent(agent).contains::<Goal>() && game.route(agent).is_none());
}

#[test]
fn an_observer_of_arrival_can_give_the_next_goal() {
    let mut game = Game::new(Grid::new(2, 1));
    let agent = game.spawn((0, 0), Goal::at((1, 0)));
    game.agent(agent).observe(|on: On<Arrived>, mut commands: Commands| {
        commands.entity(on.entity).insert(Goal::at((1 - on.cell.x, 0)));
    });
    game.run(16 * 4 + 8);
    assert_eq!(game.told(agent), [Told::Arrived; 4]);
}

#[test]
fn each_failure_is_told_once_with_its_reason() {
    let mut game = Game::new(drawn(".#."));
    for (start, goal, reason) in [
        ((0, 0), (2, 0), NoRoute::Unreachable),
        ((0, 0), (1, 0), NoRoute::GoalBlocked),
        ((0, 0), (9, 0), NoRoute::GoalOutside),
        ((1, 0), (0, 0), NoRoute::StartBlocked),
        ((-1, 0), (0, 0), NoRoute::StartOutside),
    ] {
        let agent = game.spawn(start, Goal::at(goal));
        game.run(5);
        assert_eq!(game.told(agent), [Told::Failed(reason)]);
    }
}

#[test]
fn removing_the_goal_stops_an_agent_on_the_next_cell() {
    let mut game = Game::new(Grid::new(9, 1));
    let agent = game.spawn((0, 0), Goal::at((8, 0)));
    game.run(20);
    game.agent(agent).remove::<Goal>();
    game.run(99);
    assert_eq!((game.position(agent), game.told(agent)), (game.nav().position((2, 0)), vec![]));
}

#[test]
fn a_heuristic_component_overrides_the_default_and_both_take_effect_at_once() {
    let mut game =
        Game::with(Grid::new(30, 30), CourserPlugin::default().with_heuristic(Heuristic::ZERO));
    let agent = game.spawn((0, 0), (Goal::at((29, 29)), Agent::new(0.0)));
    let expanded = |game: &mut Game| {
        game.run(1);
        game.route(agent).unwrap().expanded()
    };
    assert_eq!(expanded(&mut game), 900);
    game.agent(agent).insert(Heuristic::OCTILE);
    assert_eq!(expanded(&mut game), 30);
    game.agent(agent).remove::<Heuristic>();
    assert_eq!(expanded(&mut game), 900);
    game.app.world_mut().resource_mut::<CourserSettings>().heuristic = Heuristic::EUCLIDEAN;
    assert_eq!(expanded(&mut game), 30);
}

#[test]
fn a_profile_component_makes_a_knight() {
    let mut game = Game::new(drawn(".##/##."));
    let knight = game.spawn((0, 0), (Goal::at((2, 1)), Profile::new(Moves::Knight)));
    game.follow(knight);
    assert_eq!((game.told(knight), game.cell(knight)), (vec![Told::Arrived], (2, 1)));
    game.agent(knight).despawn();
    game.run(300);
    assert!(!game.nav().keeps_profile(&Moves::Knight.into()), "its tables are freed");
}

#[test]
fn setting_the_transform_teleports_an_agent() {
    let mut game = Game::new(drawn("....#.."));
    let agent = game.spawn((0, 0), Goal::at((6, 0)));
    game.run(3);
    let beyond = game.nav().position((5, 0));
    game.agent(agent).insert(Transform::from_translation(beyond));
    assert_eq!(game.follow(agent), [(5, 0), (6, 0)]);
}

#[test]
fn a_self_moved_agent_gets_routes_and_events_but_is_not_moved() {
    let mut game = Game::new(Grid::new(9, 9));
    let agent = game.spawn((0, 0), (Goal::at((8, 5)), SelfMoved));
    game.run(30);
    assert_eq!(game.position(agent), game.nav().position((0, 0)));
    while let Some(next) = game.route(agent).and_then(|route| game.journey(agent).next_cell(route))
    {
        let moved = game.position(agent).move_towards(game.nav().position(next) + Vec3::X, 5.0);
        game.agent(agent).insert(Transform::from_translation(moved));
        game.run(1);
    }
    assert_eq!((game.told(agent), game.cell(agent)), (vec![Told::Arrived], (8, 5)));
}

#[test]
fn with_two_grids_an_agent_names_its_own() {
    let mut game = Game::new(drawn(".#."));
    let open = game.app.world_mut().spawn(NavGrid::new(Grid::new(3, 1))).id();
    let agent = game.spawn((0, 0), Goal::at((2, 0)));
    game.run(2);
    game.agent(agent).insert(OnGrid(open));
    game.follow(agent);
    assert_eq!(game.told(agent), [Told::Failed(NoRoute::NoGrid), Told::Rerouted, Told::Arrived]);
}

#[test]
fn an_agent_outlives_its_grid_and_sets_off_on_the_next() {
    let mut game = Game::with(Grid::new(99, 99), CourserPlugin::default().with_budget(20));
    let [agent, doomed] = [0, 1].map(|y| game.spawn((0, y), (Goal::at((60, 0)), Heuristic::ZERO)));
    game.run(3);
    assert_eq!(game.journey(doomed).status(), Status::Searching);
    game.agent(doomed).despawn();
    game.run(3);
    game.agent(game.grid).despawn();
    game.run(3);
    game.grid = game.app.world_mut().spawn(NavGrid::new(Grid::new(61, 1))).id();
    game.follow(agent);
    assert_eq!(game.told(agent), [Told::Failed(NoRoute::NoGrid), Told::Rerouted, Told::Arrived]);
}

#[test]
fn nonsense_speeds_and_positions_do_no_harm() {
    let mut game = Game::new(Grid::new(9, 9));
    let still = [f32::NAN, -1.0, 0.0]
        .map(|speed| game.spawn((0, 0), (Goal::at((8, 8)), Agent::new(speed))));
    let instant = game.spawn((0, 0), (Goal::at((8, 8)), Agent::new(f32::INFINITY)));
    let nowhere = game.spawn((0, 0), (Goal::at((8, 8)), Transform::from_translation(Vec3::NAN)));
    game.run(3);
    assert_eq!(still.map(|agent| game.position(agent)), [game.nav().position((0, 0)); 3]);
    assert_eq!((game.cell(instant), game.told(instant)), ((8, 8), vec![Told::Arrived]));
    assert_eq!(game.told(nowhere), [Told::Failed(NoRoute::StartOutside)]);
}

#[test]
fn the_systems_have_one_order() {
    let mut game = Game::new(Grid::new(2, 1));
    let strict =
        ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..Default::default() };
    game.app.edit_schedule(FixedUpdate, |schedule| _ = schedule.set_build_settings(strict.clone()));
    let agent = game.spawn((0, 0), Goal::at((1, 0)));
    assert_eq!(game.follow(agent), [(0, 0), (1, 0)]);
}

#[test]
fn a_solid_agent_that_is_put_absurdly_far_away_does_no_harm_and_can_come_back() {
    let mut game = Game::new(Grid::new(8, 8));
    let [moved, inspected] =
        [0, 1].map(|y| game.spawn((0, y), (Solid::default(), Goal::at((7, y)))));
    game.run(8);
    game.agent(moved).insert(Transform::from_xyz(1e11, 1e11, 0.0));
    let mut agent = game.agent(inspected);
    *agent.get_mut::<Journey>().unwrap().path_mut::<i32>("state.progress.cell.x").unwrap() =
        i32::MAX;
    game.run(100);
    for (agent, y) in [(moved, 0), (inspected, 1)] {
        let place = game.standing_on((3, y), 1);
        game.agent(agent).insert(place);
        assert_eq!(game.follow(agent).last(), Some(&(7, y)));
    }
}

#[test]
fn an_agent_that_is_restored_in_the_middle_of_a_search_goes_on() {
    let grid = Grid::new(40, 40).with_profile(Moves::Knight);
    let mut game = Game::with(grid, CourserPlugin::default().with_budget(8));
    let agent = game.spawn((0, 0), (Agent::new(0.0), Goal::at((39, 39))));
    game.run(1);
    let saved = game.journey(agent).clone();
    game.run(200);
    assert_eq!(
        (saved.status(), game.journey(agent).status()),
        (Status::Searching, Status::Following)
    );
    game.agent(agent).insert((saved, Agent::new(64.0)));
    game.follow(agent);
    assert_eq!(game.told(agent), [Told::Arrived]);
}
