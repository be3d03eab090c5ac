//! How a group fills the area that it was sent to.

use super::{crowds::Pair, *};
use crate::drawn;

const BOTH: [Moves; 2] = [Moves::Four, Moves::EIGHT];

/// Two rooms, with a door in the middle of the wall down x = 5.
fn rooms(width: u32, height: i32, moves: Moves) -> Game {
    let mut grid = Grid::new(width, height as u32).with_profile(moves);
    grid.fill((5, 0), (5, height - 1), Terrain::WALL);
    grid.set((5, height / 2), Terrain::GROUND);
    Game::new(grid)
}

/// Sends a block of agents, and returns where they come to rest.
fn send(game: &mut Game, [count, rows]: [i32; 2], goal: &Goal, steps: u32) -> Vec<Pair> {
    let agents: Vec<_> =
        (0..count).map(|at| game.solid((at / rows, at % rows), goal.clone())).collect();
    let (ticks, _) = game.settle(&agents, 4 * steps);
    let ends = agents.iter().map(|&agent| game.at(agent)).collect();
    assert!(ticks < 4 * steps, "{} arrived: {ends:?}", game.count(Told::Arrived));
    assert!(game.count(Told::Stuck) <= agents.len() / 1000);
    ends
}

#[test]
fn a_group_fills_a_range_that_begins_at_a_door() {
    for (moves, count) in
        [(Moves::Four, 12), (Moves::EIGHT, 12), (Moves::Four, 25), (Moves::EIGHT, 35)]
    {
        let mut game = rooms(13, 7, moves);
        let ends = send(&mut game, [count, 7], &Goal::at((9, 3)).within(3), 100);
        assert!(ends.iter().all(|cell| cell.0 > 5), "{ends:?}");
        assert_eq!(game.reached().len(), count as usize);
    }
}

#[test]
fn those_who_have_arrived_make_room_for_each_that_comes_later() {
    for moves in BOTH {
        let (mut game, mut agents) = (rooms(13, 7, moves), Vec::new());
        for _ in 0..20 {
            agents.push(game.solid((0, 0), Goal::at((9, 3)).within(3)));
            assert!(game.settle(&agents, 200).0 < 200);
        }
        assert!(agents.iter().all(|&agent| game.at(agent).0 > 5));
        assert_eq!(game.reached().len(), 20);
    }
}

#[test]
fn a_group_sent_just_past_a_door_gathers_in_the_room() {
    for moves in BOTH {
        let mut game = rooms(13, 7, moves);
        let ends = send(&mut game, [20, 7], &Goal::at((7, 3)), 80);
        assert!(ends.iter().all(|cell| cell.0 > 5) && ends.contains(&(7, 3)), "{ends:?}");
        assert_eq!(game.reached().len(), 1);
    }
}

#[test]
fn a_range_that_begins_in_a_corridor_is_not_plugged() {
    let mut game = Game::new(drawn("...####......./............../...####......."));
    game.solid((10, 1), Pinned);
    send(&mut game, [4, 3], &Goal::at((10, 1)).within(4), 30);
    assert_eq!(game.reached().len(), 4);
}

#[test]
fn a_group_takes_every_seat_of_a_list_before_any_gives_up() {
    let mut game = Game::new(Grid::new(30, 12));
    let seats = [(10, 1), (12, 9), (20, 2), (28, 10)];
    let ends = send(&mut game, [6, 6], &Goal::nearest(seats.map(Cell::from)), 80);
    assert!(seats.iter().all(|seat| ends.contains(seat)), "{ends:?}");
    assert_eq!(game.reached().len(), 4);
}

#[test]
fn two_thousand_gather_in_a_close_disc() {
    for moves in BOTH {
        let mut game = Game::new(Grid::new(200, 100).with_profile(moves));
        let ends = send(&mut game, [2000, 50], &Goal::at((140, 50)), 450);
        let furthest = ends.iter().map(|&(x, y)| (x - 140).pow(2) + (y - 50).pow(2)).max();
        // A packed disc of them has a radius of 25.2.
        assert!(furthest < Some(29 * 29), "{furthest:?}");
    }
}

#[test]
fn units_of_two_sizes_gather_together() {
    let mut game = Game::new(Grid::new(60, 30));
    let mut agents: Vec<_> =
        (0..40).map(|at| game.solid((at / 10, at % 10), Goal::at((40, 15)))).collect();
    agents
        .extend((0..10).map(|at| game.wide((at / 5 * 3, 12 + at % 5 * 3), 2, Goal::at((40, 15)))));
    let (ticks, _) = game.settle(&agents, 800);
    let ends: Vec<_> = agents.iter().map(|&agent| game.at(agent)).collect();
    assert!(
        ticks < 800 && ends.iter().all(|&(x, y)| (x - 40).pow(2) + (y - 15).pow(2) < 11 * 11),
        "{ticks} {ends:?}"
    );
    assert_eq!(game.count(Told::Stuck), 0);
}

#[test]
fn swordsmen_pass_through_their_archers_and_each_keeps_its_range() {
    let mut game = Game::new(Grid::new(30, 3));
    let goal = Goal::at((25, 1));
    let mut agents: Vec<_> =
        (0..3).map(|y| game.solid((0, y), goal.clone().between(3, 3))).collect();
    game.settle(&agents, 200);
    agents.extend((0..3).map(|y| game.solid((0, y), goal.clone().next_to())));
    game.settle(&agents, 400);
    assert!(agents.iter().map(|&it| game.at(it).0).eq([22, 22, 22, 24, 24, 24]));
    assert_eq!(game.reached().len(), 6);
}

#[test]
fn nobody_waits_for_ever_for_a_place_that_a_paused_agent_was_given() {
    let mut game = Game::new(drawn("........#/........./........#").with_profile(Moves::Four));
    let goal = Goal::at((8, 1)).next_to();
    let agents = [game.solid((4, 1), goal.clone()), game.solid((0, 0), goal)];
    game.run(5);
    game.agent(agents[0]).insert(Paused);
    game.run(4 * 40);
    assert_eq!(game.told(agents[1]).last(), Some(&Told::Arrived));
}

#[test]
fn a_group_gathers_on_the_smallest_budget() {
    let mut game = Game::with(Grid::new(12, 6), CourserPlugin::default().with_budget(0));
    send(&mut game, [6, 6], &Goal::at((9, 3)), 400);
}
