//! Links that are walked, and doors and jumps that are handed over to the game.

use bevy_courser::{CourserDiagnosticsPlugin, Kind};

use super::*;
use crate::drawn;

const JUMP: LinkKind = LinkKind(2);
const DOOR: Barrier = Barrier(2);
const GATE: Terrain = Terrain(2);

fn doors() -> Profile {
    Profile::default().with_cost(DOOR, 1.0).unwrap().with_hand_over(DOOR).with_hand_over(GATE)
}

fn gap(kind: LinkKind) -> Grid {
    let mut grid = drawn("..###..");
    grid.add_links(Link::new((1, 0), (5, 0), 4.0).unwrap().of_kind(kind).both_ways()).unwrap();
    grid
}

impl Game {
    fn hand_over(&self, agent: Entity) -> Option<(i32, i32, Kind)> {
        self.app.world().get::<HandOver>(agent).map(|it| (it.step.from.x, it.step.to.x, it.kind))
    }
}

#[test]
fn stairs_are_walked_in_the_time_that_they_cost() {
    for (kind, profile) in
        [(LinkKind::STAIRS, Profile::default()), (JUMP, Profile::default().with_walked(JUMP))]
    {
        let mut game = Game::new(gap(kind));
        game.listen::<TookLink>();
        let agent = game.spawn((0, 0), (Goal::at((6, 0)), profile));
        assert!(game.follow(agent).into_iter().eq((0..7).map(|x| (x, 0))));
        assert_eq!(game.log(), [(96, agent, Told::Arrived)]);
        assert_eq!(game.heard::<TookLink>().iter().map(|it| it.kind).collect::<Vec<_>>(), [kind]);
    }
}

#[test]
fn a_game_plays_a_jump_and_the_agent_goes_on_from_its_landing() {
    let mut game = Game::new(gap(JUMP).with_profile(Profile::default().with_hand_over(JUMP)));
    game.listen::<TookLink>();
    let agent = game.spawn((0, 0), Goal::at((6, 0)));
    game.run(100);
    assert_eq!((game.cell(agent), game.hand_over(agent)), ((1, 0), Some((1, 5, JUMP.into()))));
    for x in 2..=5 {
        let in_the_air = game.nav().position((x, 5 - x));
        game.agent(agent).insert(Transform::from_translation(in_the_air));
        game.run(3);
        assert_eq!(game.position(agent), in_the_air);
    }
    game.agent(agent).remove::<HandOver>();
    game.run(18);
    assert_eq!((game.told(agent), game.heard::<TookLink>().len()), (vec![Told::Arrived], 1));
}

#[test]
fn an_agent_waits_at_each_door_until_it_is_let_through() {
    let mut grid = Grid::new(7, 2).with_profile(doors());
    grid.set_barriers([0, 1].map(|y| ((1, y), (2, y), DOOR))).unwrap();
    grid.fill((4, 0), (4, 1), GATE);
    let wide = doors().with_size(2).unwrap();
    for (profile, stops) in [(doors(), [1, 3]), (wide, [0, 2])] {
        let mut game = Game::new(grid.clone());
        let place = game.standing_on((0, 0), profile.size() as i32);
        let agent = game.spawn((0, 0), (Goal::at((5, 0)), profile, place));
        for (from, kind) in stops.into_iter().zip([Kind::from(DOOR), GATE.into()]) {
            game.run(200);
            assert_eq!(game.hand_over(agent), Some((from, from + 1, kind)));
            game.agent(agent).remove::<HandOver>();
        }
        game.run(200);
        assert_eq!(game.told(agent), [Told::Arrived]);
    }
}

#[test]
fn a_door_that_is_locked_meanwhile_sends_the_agent_round() {
    let mut grid = Grid::new(3, 4).with_profile(doors().with_moves(Moves::Four));
    grid.set_barrier((1, 0), (2, 0), DOOR).unwrap();
    let mut game = Game::new(grid);
    let agent = game.spawn((0, 0), Goal::at((2, 0)));
    game.run(40);
    assert!(game.hand_over(agent).is_some());
    game.nav_mut().set_barrier((1, 0), (2, 0), Barrier::WALL).unwrap();
    game.run(1);
    assert_eq!(game.hand_over(agent), None);
    assert_eq!(game.follow(agent), [(1, 0), (1, 1), (2, 1), (2, 0)]);
}

#[test]
fn one_that_the_game_lets_go_elsewhere_sets_off_from_there() {
    let mut game = Game::new(gap(JUMP).with_profile(Profile::default().with_hand_over(JUMP)));
    let agent = game.spawn((1, 0), Goal::at((6, 0)));
    game.run(2);
    let back = Transform::from_translation(game.nav().position((0, 0)));
    game.agent(agent).insert(back);
    game.run(2);
    game.agent(agent).remove::<HandOver>();
    game.run(4);
    assert_eq!((game.cell(agent), game.hand_over(agent)), ((0, 0), None));
    game.run(20);
    assert_eq!(game.hand_over(agent), Some((1, 5, JUMP.into())));
}

#[test]
fn solid_agents_take_a_slow_door_in_turns_from_both_sides() {
    let mut grid = Grid::new(10, 5).with_profile(doors());
    grid.set_barriers((0..5).map(|y| ((4, y), (5, y), if y == 2 { DOOR } else { Barrier::WALL })))
        .unwrap();
    let mut game = Game::new(grid);
    let trips = (0..4).flat_map(|y| [((0, y), (9, y)), ((8, y), (1, y))]);
    let agents: Vec<_> =
        trips.map(|(from, to)| game.spawn(from, (Solid::default(), Goal::at(to)))).collect();
    for tick in 0..2500 {
        game.run(1);
        game.assert_apart(&agents, |agent| vec![game.journey(agent).cell().into()]);
        assert!(agents.iter().filter_map(|&agent| game.hand_over(agent)).count() <= 1);
        for &agent in agents.iter().filter(|_| tick % 30 == 0) {
            game.agent(agent).remove::<HandOver>();
        }
    }
    assert_eq!(game.count(Told::Arrived), 8);
}

#[test]
fn a_link_reroutes_only_those_whom_it_concerns() {
    let mut game = Game::new(Grid::new(60, 60).with_profile(Profile::default().with_blocked(JUMP)));
    game.app.add_plugins(CourserDiagnosticsPlugin);
    let agents = [0, 30, 59].map(|y| game.spawn((0, y), (Goal::at((20, y)), Paused)));
    game.run(2);
    let searches = |game: &mut Game| {
        game.run(1);
        let store = game.app.world().resource::<bevy_diagnostic::DiagnosticsStore>();
        store.get(&CourserDiagnosticsPlugin::ROUTES).unwrap().value().unwrap() as u32
    };
    let shortcut = Link::new((2, 0), (19, 0), 1.0).unwrap();
    game.nav_mut().add_links([shortcut.of_kind(JUMP)]).unwrap();
    assert_eq!(searches(&mut game), 0);
    game.nav_mut().add_links([shortcut]).unwrap();
    assert_eq!(
        (searches(&mut game), game.journey(agents[0]).remaining()),
        (1, Cost::from_steps(4.0))
    );
    game.nav_mut().remove_links([shortcut]);
    assert_eq!(
        (searches(&mut game), game.journey(agents[0]).remaining()),
        (1, Cost::from_steps(20.0))
    );
    assert_eq!(game.count(Told::Rerouted), 2);
}

#[test]
fn a_door_that_is_locked_behind_an_agent_leaves_it_on_the_far_side() {
    let mut grid = Grid::new(6, 1).with_profile(doors());
    grid.set_barrier((2, 0), (3, 0), DOOR).unwrap();
    let mut game = Game::new(grid);
    let agent = game.spawn((0, 0), Goal::at((5, 0)));
    game.run(60);
    let beyond = game.standing_on((3, 0), 1);
    game.agent(agent).insert(beyond).remove::<HandOver>();
    game.nav_mut().set_barrier((2, 0), (3, 0), Barrier::WALL).unwrap();
    assert_eq!(game.follow(agent), [(3, 0), (4, 0), (5, 0)]);
}

#[test]
fn a_jump_that_has_gone_is_not_taken() {
    let mut game = Game::new(gap(JUMP).with_profile(Profile::default().with_hand_over(JUMP)));
    let agent = game.spawn((0, 0), Goal::at((6, 0)));
    game.run(60);
    game.nav_mut().unlink((1, 0), (5, 0));
    game.run(5);
    game.agent(agent).remove::<HandOver>();
    assert_eq!(game.follow(agent), [(1, 0)]);
    assert_eq!(game.journey(agent).status(), Status::Failed(NoRoute::Unreachable));
}
