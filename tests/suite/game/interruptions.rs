//! Agents that the game turns round, nudges or robs of their routes in mid-step.

use super::*;

fn ticks_to_arrive(game: &mut Game, agent: Entity) -> u32 {
    let has_arrived = |_: &u32| {
        game.run(1);
        game.told(agent).contains(&Told::Arrived)
    };
    (1..5000).find(has_arrived).expect("it never arrived")
}

#[test]
fn one_that_is_ordered_back_turns_at_once() {
    // Each goal, and how far it is from the cell that the agent has just left.
    let cases = [
        (Moves::Four, (5, 5), 0.0),
        (Moves::Four, (2, 5), 3.0),
        (Moves::Four, (4, 9), 5.0),
        (Moves::Four, (4, 1), 5.0),
        (Moves::EIGHT, (2, 8), 4.243),
    ];
    for (moves, goal, distance) in cases {
        let mut game = Game::new(Grid::new(12, 12).with_profile(moves));
        let agent = game.spawn((5, 5), (Agent::new(1.0), Goal::at((11, 5))));
        game.run(6);
        game.agent(agent).insert(Goal::at(goal));
        let ticks = f64::from(ticks_to_arrive(&mut game, agent));
        assert!((ticks - 6.0 - 64.0 * distance).abs() < 2.0, "{goal:?}: {ticks}");
        assert_eq!((game.cell(agent), game.told(agent)), (goal, vec![Told::Arrived]));
    }
}

#[test]
fn one_that_is_sent_to_and_fro_obeys_each_time() {
    let mut game = Game::new(Grid::new(12, 1));
    let agent = game.spawn((5, 0), (Agent::new(1.0), Goal::at((11, 0))));
    game.run(20);
    for x in [0, 11, 0, 11] {
        game.agent(agent).insert(Goal::at((x, 0)));
        game.run(2);
        let before = game.position(agent).x;
        game.run(4);
        assert_eq!(game.position(agent).x > before, x > 5);
    }
}

#[test]
fn a_step_that_has_been_paid_for_is_finished() {
    let mut game = Game::new(Grid::new(12, 1));
    let agent = game.spawn((5, 0), (StepsLeft(3), Goal::at((11, 0))));
    game.run(3);
    game.agent(agent).insert(Goal::at((4, 0)));
    assert_eq!(game.follow(agent), [(5, 0), (6, 0), (5, 0), (4, 0)]);
    assert_eq!(game.agent(agent).get::<StepsLeft>(), Some(&StepsLeft(0)));
}

#[test]
fn a_nudged_agent_walks_on() {
    fn nudge(mut agents: Query<&mut Transform, (With<Agent>, With<Goal>)>) {
        agents.iter_mut().for_each(|mut it| it.translation.y += 0.001);
    }
    for (is_solid, is_within_tick) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut game = Game::new(Grid::new(11, 3));
        let agent = game.spawn((0, 1), Goal::at((10, 1)));
        if is_solid {
            game.agent(agent).insert(Solid::default());
        }
        game.run(1);
        if is_within_tick {
            let between = nudge.after(CourserSystems::Plan).before(CourserSystems::Move);
            game.app.add_systems(FixedUpdate, between);
        } else {
            game.app.add_systems(Update, nudge);
        }
        assert!(ticks_to_arrive(&mut game, agent) < 175, "{is_solid} {is_within_tick}");
        assert_eq!((game.cell(agent), game.told(agent)), ((10, 1), vec![Told::Arrived]));
    }
}

#[test]
fn a_steady_push_carries_an_agent_back() {
    let mut game = Game::new(Grid::new(20, 1));
    let agent = game.spawn((10, 0), (Agent::new(1.0), Goal::at((19, 0))));
    let cell = game.nav().layout.cell_size.x;
    for _ in 0..64 {
        game.run(1);
        game.agent(agent).get_mut::<Transform>().unwrap().translation.x -= cell / 8.0;
    }
    // Eight cells of push, less one of its own walking.
    assert_eq!(game.cell(agent), (3, 0));
    assert_eq!(game.follow(agent).last(), Some(&(19, 0)));
}

#[test]
fn one_that_is_put_back_on_its_cell_stays_there() {
    let mut game = Game::new(Grid::new(5, 1));
    let agent = game.spawn((0, 0), Goal::at((4, 0)));
    game.run(3);
    let start = game.standing_on((0, 0), 1);
    game.agent(agent).remove::<Goal>().insert(start);
    game.run(40);
    assert_eq!(game.position(agent), start.translation);
}

#[test]
fn one_whose_route_is_removed_plans_again() {
    for is_solid in [false, true] {
        let mut game = Game::new(Grid::new(11, 1));
        let agent = game.spawn((0, 0), Goal::at((10, 0)));
        if is_solid {
            game.agent(agent).insert(Solid::default());
        }
        game.run(40);
        game.agent(agent).remove::<Route>();
        assert!(ticks_to_arrive(&mut game, agent) <= 122);
        assert_eq!(game.cell(agent), (10, 0));
    }
}

#[test]
fn one_that_has_turned_back_is_stopped_by_a_door_that_closes() {
    let mut game = Game::new(Grid::new(3, 1));
    let agent = game.spawn((0, 0), (Agent::new(1.0), Goal::at((2, 0))));
    game.run(58);
    game.agent(agent).insert(Goal::at((0, 0)));
    game.run(2);
    game.nav_mut().set_barrier((0, 0), (1, 0), Barrier::FENCE).unwrap();
    game.run(100);
    assert_eq!(game.cell(agent), (1, 0));
}

#[test]
fn a_chase_plays_out_alike_at_any_frame_rate() {
    let [slow, quick] = [TICK * 5 / 2, TICK / 3].map(|frame| {
        let mut game = Game::new(Grid::new(20, 20));
        game.app.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        let round = Waypoints::patrol([(2, 2), (17, 4), (9, 17)].map(Goal::at));
        let prey = game.spawn((9, 9), (Agent::new(7.0), round));
        let hunter = game.spawn((19, 19), (Agent::new(4.5), Goal::entity(prey)));
        game.run((TICK * 640).div_duration_f32(frame) as u32);
        game.log()
            .iter()
            .filter(|it| it.0 < 600 && it.1 == hunter)
            .map(|it| (it.0, it.2))
            .collect::<Vec<_>>()
    });
    assert!(slow.len() > 10 && slow == quick, "{slow:?} {quick:?}");
}
