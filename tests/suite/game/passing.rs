//! How agents of other speeds, sizes, weights and sides get past each other.

use super::{crowds::Pair, *};
use crate::drawn;

const BOTH: [Moves; 2] = [Moves::Four, Moves::EIGHT];

fn furthest(track: &[Pair]) -> i32 {
    track
        .iter()
        .map(|&it| (Cell::from(it) - Cell::from(track[0])).abs().max_element())
        .max()
        .unwrap()
}

#[test]
fn a_quick_agent_overtakes_a_slow_one() {
    for (moves, slow) in
        [(Moves::EIGHT, 1.0), (Moves::Four, 1.0), (Moves::EIGHT, 4.0), (Moves::Four, 4.0)]
    {
        let mut game = Game::new(Grid::new(42, 9).with_profile(moves));
        game.spawn((3, 4), (Solid::default(), Agent::new(slow), Goal::at((41, 4))));
        let rider = game.spawn((0, 4), (Solid::default(), Agent::new(8.0), Goal::at((38, 4))));
        let (ticks, _) = game.settle(&[rider], 1000);
        // Alone it takes 304.
        assert!(ticks < 345, "{ticks}");
    }
}

#[test]
fn a_small_idle_agent_steps_aside_for_a_wide_one_and_returns() {
    for (moves, height) in
        [(Moves::EIGHT, 15), (Moves::Four, 15), (Moves::Four, 5), (Moves::EIGHT, 5)]
    {
        let mut game = Game::new(Grid::new(100, height as u32).with_profile(moves));
        let y = height / 2;
        let agents = [game.solid((15, y), ()), game.wide((1, y), 3, Goal::at((98, y)))];
        let (ticks, tracks) = game.settle(&agents, 1000);
        assert!(ticks < 4 * 104 && furthest(&tracks[0]) <= 3, "{ticks} {tracks:?}");
        assert_eq!(agents.map(|it| game.at(it)), [(15, y), (98, y)]);
    }
}

#[test]
fn wide_units_change_ends_in_the_open_and_along_an_edge() {
    for (moves, size, y) in BOTH.into_iter().flat_map(|it| {
        [(2, 0), (3, 1), (3, 7), (3, 13), (5, 2)].map(|(size, y)| (it.clone(), size, y))
    }) {
        let mut game = Game::new(Grid::new(30, 15).with_profile(moves));
        let agents =
            [(2, 27), (27, 2)].map(|(from, to)| game.wide((from, y), size, Goal::at((to, y))));
        let (ticks, tracks) = game.settle(&agents, 1000);
        assert!(ticks < 4 * 44, "{ticks} {tracks:?}");
        assert_eq!((agents.map(|it| game.at(it)), game.reached().len()), ([(27, y), (2, y)], 2));
    }
}

#[test]
fn wide_units_back_out_of_a_corridor_and_a_dead_end() {
    let walled = format!("........{}", "#".repeat(22));
    let open = ".".repeat(30);
    let map = [&walled, &walled, &open, &open, &walled, &walled].map(String::as_str).join("/");
    for moves in BOTH {
        for trips in [[(2, 28), (28, 2)], [(28, 2), (2, 28)], [(20, 28), (28, 20)]] {
            let mut game = Game::new(drawn(&map).with_profile(moves.clone()));
            let agents = trips.map(|(from, to)| game.wide((from, 2), 2, Goal::at((to, 2))));
            let (_, tracks) = game.settle(&agents, 4 * 150);
            assert_eq!(agents.map(|it| game.at(it)), trips.map(|it| (it.1, 2)), "{tracks:?}");
            assert_eq!(game.count(Told::Stuck), 0);
        }
    }
}

#[test]
fn a_wide_agent_that_is_spawned_on_another_beside_a_wall_is_moved_off() {
    let mut game = Game::new(drawn("....#/....#/....#/....#"));
    let small = game.solid((3, 1), ());
    game.run(2);
    let agents = [small, game.wide((3, 1), 2, ())];
    game.settle(&agents, 8);
    assert_eq!(game.at(small), (3, 1));
}

#[test]
fn the_lighter_makes_way_whoever_set_out_first() {
    for weights in [[0, 1], [1, 0]] {
        let mut game = Game::new(drawn("..########../............/..########.."));
        let agents = [(4, 11), (7, 0)].map(|(from, to)| game.solid((from, 1), Goal::at((to, 1))));
        for (agent, weight) in agents.into_iter().zip(weights) {
            game.agent(agent).insert(RightOfWay::weight(weight));
        }
        let (_, tracks) = game.settle(&agents, 4 * 40);
        assert_eq!(
            (tracks[usize::from(weights[1])].len(), game.reached().len()),
            (7, 2),
            "{tracks:?}"
        );
    }
}

#[test]
fn an_idle_agent_is_not_pushed_by_a_lighter_one_or_by_another_side() {
    let yielding = RightOfWay::default();
    for (own, is_pushed) in
        [(yielding, true), (RightOfWay::weight(1), false), (yielding.on_side(1), false)]
    {
        let mut game = Game::new(drawn("...#.../......./...#..."));
        let agents = [game.solid((3, 1), own), game.solid((0, 1), Goal::at((6, 1)))];
        let (_, tracks) = game.settle(&agents, 4 * 40);
        assert_eq!((tracks[0].len() > 1, game.count(Told::Stuck) == 0), (is_pushed, is_pushed));
    }
}

#[test]
fn two_sides_pass_each_other_in_the_open() {
    for moves in BOTH {
        let mut game = Game::new(Grid::new(30, 9).with_profile(moves));
        let mut agents = Vec::new();
        for (side, from, to) in [(0, 0, 29), (1, 29, 0)] {
            let own = RightOfWay::default().on_side(side);
            agents.extend((2..7).map(|y| game.solid((from, y), (own, Goal::at((to, y))))));
        }
        game.settle(&agents, 4 * 50);
        assert_eq!(game.reached().len(), 10);
    }
}

#[test]
fn one_that_is_put_off_centre_is_not_run_into() {
    let mut game = Game::new(drawn("........"));
    let agents = [game.solid((1, 0), (Goal::at((7, 0)),)), game.solid((0, 0), Goal::at((6, 0)))];
    game.agent(agents[0]).insert(Agent::new(1.0)).get_mut::<Transform>().unwrap().translation.y +=
        14.0;
    game.settle(&agents, 1000);
    assert_eq!(game.reached().len(), 2);
}
