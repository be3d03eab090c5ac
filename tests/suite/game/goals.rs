//! Goals that are more than a cell, and ways of moving toward them.

use bevy_courser::CourserDiagnosticsPlugin;

use super::*;
use crate::drawn;

#[derive(Resource)]
struct Heard<E: Event>(Vec<E>);

impl Game {
    pub fn listen<E: Event + Copy>(&mut self) {
        self.app.insert_resource(Heard::<E>(Vec::new()));
        self.app.add_observer(|on: On<E>, mut heard: ResMut<Heard<E>>| heard.0.push(*on));
    }

    pub fn heard<E: Event>(&self) -> &[E] {
        &self.app.world().resource::<Heard<E>>().0
    }

    fn place(&mut self, cell: (i32, i32)) -> Entity {
        let transform = Transform::from_translation(self.nav().position(cell));
        self.app.world_mut().spawn(transform).id()
    }
}

#[test]
fn an_agent_catches_a_moving_entity() {
    let mut game = Game::new(Grid::new(30, 30));
    game.listen::<Arrived>();
    let prey = game.spawn((10, 0), (Goal::at((10, 29)), Agent::new(2.0)));
    let hunter = game.spawn((0, 0), Goal::entity(prey).next_to());
    game.follow(hunter);
    let caught = game.heard::<Arrived>()[0];
    assert_eq!((caught.entity, caught.target), (hunter, Some(prey)));
    assert!(caught.goal.y > 3 && (caught.cell - caught.goal).abs().max_element() == 1);
}

#[test]
fn a_despawned_target_gives_way_to_the_next_and_the_last_to_a_failure() {
    let mut game = Game::new(Grid::new(30, 1));
    let jobs = [game.place((0, 0)), game.place((29, 0))];
    let agent = game.spawn((10, 0), Goal::nearest_entity(jobs));
    for (job, x) in jobs.into_iter().zip([0, 29]) {
        game.run(5);
        assert_eq!(game.route(agent).unwrap().goal().x, x);
        game.app.world_mut().despawn(job);
    }
    game.run(2);
    assert_eq!(game.journey(agent).status(), Status::Failed(NoRoute::NoGoal));
}

#[test]
fn a_world_position_is_a_goal() {
    let mut game = Game::new(Grid::new(9, 9));
    let agent = game.spawn((0, 0), Goal::position(Vec3::new(100.0, 40.0, 7.0)));
    assert_eq!(game.follow(agent).last(), Some(&(3, 1)));
}

#[test]
fn an_agent_that_settles_for_closest_goes_further_once_it_can() {
    let mut game = Game::new(drawn(".......#...#."));
    game.listen::<Arrived>();
    let agent = game.spawn((0, 0), Goal::at((12, 0)).or_closest());
    game.run(10);
    game.nav_mut().set((7, 0), Terrain::GROUND);
    game.follow(agent);
    let arrived = game.heard::<Arrived>()[0];
    assert_eq!((arrived.cell.x, arrived.goal.x, arrived.reached), (10, 12, false));
}

#[test]
fn waypoints_end_and_patrols_go_round() {
    let mut game = Game::new(Grid::new(4, 4));
    game.listen::<Arrived>();
    let goals = || [Goal::at((3, 0)), Goal::at((3, 3))];
    let [once, patrol] =
        [Waypoints::once(goals()), Waypoints::patrol(goals())].map(|it| game.spawn((0, 0), it));
    game.run(250);
    let rows = |agent| {
        game.heard::<Arrived>()
            .iter()
            .filter(|it| it.entity == agent)
            .map(|it| it.cell.y)
            .collect::<Vec<_>>()
    };
    assert_eq!((rows(once), rows(patrol)), (vec![0, 3], vec![0, 3, 0, 3, 0]));
    assert!(!game.agent(once).contains::<Waypoints>());
}

#[test]
fn a_link_takes_its_time_and_is_never_drawn_as_a_walk() {
    let mut grid = drawn("..####..");
    grid.link((1, 0), (6, 0), 2.0).unwrap();
    let mut game = Game::new(grid);
    game.listen::<TookLink>();
    let agent = game.spawn((0, 0), Goal::at((7, 0)));
    assert_eq!(game.follow(agent), [(0, 0), (1, 0), (6, 0), (7, 0)]);
    assert_eq!(game.log(), [(64, agent, Told::Arrived)]);
    let took: Vec<_> = game.heard::<TookLink>().iter().map(|it| (it.from.x, it.to.x)).collect();
    assert_eq!(took, [(1, 6)]);
}

#[test]
fn an_agent_takes_only_the_steps_that_it_is_given() {
    let mut game = Game::new(Grid::new(9, 1));
    game.listen::<OutOfSteps>();
    let agent = game.spawn((0, 0), (Goal::at((8, 0)), StepsLeft(3)));
    game.run(200);
    assert_eq!(game.position(agent), game.nav().position((3, 0)));
    game.agent(agent).insert(StepsLeft(5));
    game.follow(agent);
    assert_eq!((game.heard::<OutOfSteps>().len(), game.told(agent)), (1, vec![Told::Arrived]));
}

#[test]
fn a_paused_agent_holds_still_between_cells() {
    let mut game = Game::new(Grid::new(9, 1));
    let agent = game.spawn((0, 0), Goal::at((8, 0)));
    game.run(20);
    game.agent(agent).insert(Paused);
    game.run(2);
    let held = game.position(agent);
    game.run(50);
    assert_eq!(game.position(agent), held);
    game.agent(agent).remove::<Paused>();
    assert_eq!(game.follow(agent).last(), Some(&(8, 0)));
}

#[test]
fn a_smoothed_agent_walks_the_straight_line_and_faces_along_it() {
    let mut game = Game::new(Grid::new(13, 6));
    let agent = game.spawn((0, 0), (Goal::at((12, 5)), Agent::new(4.0).smoothed().turning(20.0)));
    let (from, way) = (game.position(agent), Vec3::new(12.0, 5.0, 0.0) / 13.0);
    for _ in 0..210 {
        game.run(1);
        assert!((game.position(agent) - from).reject_from(way).length() < 0.1);
    }
    // It takes just 208 ticks, so rounding decides.
    assert!(matches!(game.log(), [(208 | 209, _, Told::Arrived)]));
    assert!(
        (game.agent(agent).get::<Transform>().unwrap().rotation * Vec3::X).abs_diff_eq(way, 0.01)
    );
}

#[test]
fn agents_share_a_flow_field_without_searching_and_follow_its_repair() {
    let mut game = Game::new(Grid::new(9, 3).with_profile(Moves::Four));
    let field = game.app.world_mut().spawn(FlowField::toward([(8, 0)])).id();
    let walker = game.spawn((0, 0), (Goal::flow(field), Paused));
    let knight = game.spawn((0, 0), (Goal::flow(field), Paused, Profile::new(Moves::Knight)));
    game.run(1);
    game.nav_mut().fill((5, 0), (5, 1), Terrain::WALL);
    game.run(1);
    let remaining = |agent| game.journey(agent).remaining().to_string();
    assert_eq!([remaining(walker), remaining(knight)], ["12.00", "4.00"]);
    assert_eq!(game.route(walker).unwrap().expanded(), 0);
}

#[test]
fn diagnostics_count_routes_and_those_who_wait() {
    let mut game = Game::with(Grid::new(9, 9), CourserPlugin::default().with_budget(64));
    game.app.add_plugins(CourserDiagnosticsPlugin);
    for _ in 0..20 {
        game.spawn((0, 0), Goal::at((8, 8)));
    }
    game.run(1);
    let store = game.app.world().resource::<bevy_diagnostic::DiagnosticsStore>();
    let paths = [CourserDiagnosticsPlugin::ROUTES, CourserDiagnosticsPlugin::WAITING];
    assert_eq!(paths.map(|path| store.get(&path).unwrap().value().unwrap() as u32), [8, 12]);
}

#[test]
fn a_turn_ends_even_if_its_last_step_is_cut_short() {
    let mut game = Game::new(Grid::new(9, 2));
    game.listen::<OutOfSteps>();
    game.spawn((0, 0), (Goal::at((8, 0)), StepsLeft(1)));
    game.run(12);
    game.nav_mut().set((1, 0), Terrain::WALL);
    game.run(40);
    assert_eq!(game.heard::<OutOfSteps>().len(), 1);
}

#[test]
fn an_agent_that_the_game_stops_moving_walks_on_from_where_it_is() {
    let mut game = Game::new(Grid::new(20, 1));
    let agent = game.spawn((0, 0), (Goal::at((19, 0)), SelfMoved));
    game.run(1);
    game.agent(agent).get_mut::<Transform>().unwrap().translation.x += 320.0;
    game.run(1);
    game.agent(agent).remove::<SelfMoved>();
    assert_eq!(game.follow(agent), (10..20).map(|x| (x, 0)).collect::<Vec<_>>());
}

#[test]
fn a_position_that_is_not_a_number_is_no_goal() {
    let mut game = Game::new(Grid::new(3, 3));
    let agent = game.spawn((1, 1), Goal::position(Vec3::NAN).or_closest());
    game.run(2);
    assert_eq!(game.told(agent), [Told::Failed(NoRoute::NoGoal)]);
}

#[test]
fn an_edit_every_tick_does_not_starve_a_long_search_by_jumps() {
    let mut grid = Grid::new(200, 40);
    for x in (4..196).step_by(8) {
        grid.fill((x, x / 8 % 2), (x, 38 + x / 8 % 2), Terrain::WALL);
    }
    let mut game = Game::with(grid, CourserPlugin::default().with_budget(10));
    let agent = game.spawn((0, 0), Goal::at((199, 20)));
    for tick in 0..60 {
        game.nav_mut().set((199, 39), Terrain(tick % 2));
        game.run(1);
    }
    assert!(game.route(agent).is_some());
}
