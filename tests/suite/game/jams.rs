//! How crowds share gates, corridors and bays.

use super::{crowds::Pair, *};
use crate::drawn;

#[test]
fn three_carriers_take_turns_in_a_bay() {
    let map = "##......../##......../........../##......../##........";
    let mut game = Game::new(drawn(map).with_profile(Moves::Four));
    let errand = |y| Waypoints::once([Goal::at((0, 2)), Goal::at((9, y))]);
    let agents: Vec<_> = (0..3).map(|y| game.solid((9, y), errand(y))).collect();
    game.settle(&agents, 4 * 60);
    assert_eq!((game.reached().len(), game.count(Told::Stuck)), (6, 0));
}

/// Two rooms of 10 × 11, with a corridor between their middles.
fn corridor(length: i32, moves: Moves) -> Game {
    let mut grid = Grid::new(length as u32 + 20, 11).with_profile(moves);
    grid.fill((10, 0), (length + 9, 4), Terrain::WALL);
    grid.fill((10, 6), (length + 9, 10), Terrain::WALL);
    Game::new(grid)
}

#[test]
fn a_long_corridor_is_taken_in_convoys() {
    for moves in [Moves::Four, Moves::EIGHT] {
        let mut game = corridor(30, moves);
        let pairs = (0..40).map(|at| ((at / 10, at % 10), (49 - at / 10, at % 10)));
        let trips: Vec<_> = pairs.flat_map(|(west, east)| [(west, east), (east, west)]).collect();
        let agents = game.trips(&trips);
        game.settle(&agents, 4 * 500);
        assert_eq!(game.reached().len(), 80);
        assert!(game.count(Told::Stuck) <= 1);
    }
}

#[test]
fn one_agent_gets_its_turn_against_an_endless_stream() {
    let mut game = corridor(12, Moves::EIGHT);
    game.app.add_observer(|on: On<Arrived>, mut commands: Commands| {
        if on.goal.x > 20 {
            commands.entity(on.entity).despawn();
        }
    });
    let mut lone = None;
    for step in 0..170 {
        game.solid((0, 5), Goal::at((31, 5)));
        lone = lone.or_else(|| (step == 20).then(|| game.solid((28, 1), Goal::at((5, 0)))));
        game.run(4);
    }
    assert!(game.reached().contains(&lone.unwrap()));
    assert_eq!(game.count(Told::Stuck), 0);
}

#[test]
fn a_full_gate_sends_some_to_the_next_and_few_turn_back() {
    let mut grid = Grid::new(100, 60);
    grid.fill((50, 0), (51, 59), Terrain::WALL);
    grid.fill((50, 20), (51, 24), Terrain::GROUND);
    grid.fill((50, 36), (51, 43), Terrain::GROUND);
    let mut game = Game::new(grid);
    let agents: Vec<_> =
        (0..300).map(|at| game.solid((10 + at / 20, 12 + at % 20), Goal::at((80, 22)))).collect();
    let (ticks, tracks) = game.settle(&agents, 4 * 300);
    let by_far_gate = tracks.iter().filter(|it| it.iter().any(|&(x, y)| x == 50 && y > 30)).count();
    let headings = |track: &Vec<Pair>| -> Vec<Cell> {
        track.array_windows().map(|&[a, b]| Cell::from(b) - Cell::from(a)).collect()
    };
    let count = |test: fn(&[Cell; 2]) -> bool| -> usize {
        tracks.iter().map(|it| headings(it).array_windows().filter(|it| test(it)).count()).sum()
    };
    let (turns, reversals) = (count(|[a, b]| a != b), count(|[a, b]| a.dot(*b) < 0));
    assert!(ticks < 4 * 180 && by_far_gate > 50, "{ticks} ticks, {by_far_gate} by the far gate");
    assert!(turns < 300 * 25 && reversals < 300 * 2, "{turns} turns, {reversals} reversals");
    assert_eq!((game.count(Told::Arrived), game.count(Told::Stuck)), (300, 0));
}

/// A wall three thick, with a gap at each end.
fn two_gaps() -> (Game, [Entity; 2]) {
    let mut grid = Grid::new(9, 40);
    grid.fill((3, 0), (5, 0), Terrain::WALL);
    grid.fill((3, 2), (5, 38), Terrain::WALL);
    let mut game = Game::new(grid);
    let agents = [(4, 1), (2, 1)].map(|at| game.spawn(at, Solid::default()));
    game.agent(agents[0]).insert((Paused, Goal::at((8, 3))));
    game.agent(agents[1]).insert(Goal::at((8, 1)));
    (game, agents)
}

#[test]
fn a_brief_blocker_is_waited_for() {
    for ticks in [8, 40] {
        let (mut game, agents) = two_gaps();
        game.run(ticks);
        game.agent(agents[0]).remove::<Paused>();
        let (_, tracks) = game.settle(&agents, 2000);
        assert!(tracks[1].len() <= 7, "{:?}", tracks[1]);
    }
}

#[test]
fn a_lasting_blocker_is_gone_round_unless_it_moves_off_in_time() {
    let (mut game, agents) = two_gaps();
    game.run(16 * 110);
    assert_eq!(game.at(agents[1]), (8, 1));

    let (mut game, agents) = two_gaps();
    game.run(16 * 16);
    assert!(game.at(agents[1]).1 > 4);
    game.agent(agents[0]).remove::<Paused>();
    assert!(game.settle(&agents, 2000).0 < 16 * 24);
}

/// Goals reached in 300 steps, in sixteen rooms with doors one cell wide.
fn trips_among_rooms(moves: Moves) -> usize {
    let mut grid = Grid::new(31, 31).with_profile(moves);
    for line in [7, 15, 23] {
        for along in (0..31).filter(|it| it % 8 != 3) {
            grid.set((line, along), Terrain::WALL);
            grid.set((along, line), Terrain::WALL);
        }
    }
    let open = |cell: &Cell| grid.get(*cell) == Some(Terrain::GROUND);
    let cells: Vec<_> = grid.bounds().cells().filter(open).collect();
    let mut game = Game::new(grid);
    for &cell in cells.iter().step_by(5) {
        game.spawn(cell, (Solid::default(), Agent::new(64.0), Goal::at(cell)));
    }
    game.app.add_observer(move |on: On<Arrived>, mut nth: Local<usize>, mut commands: Commands| {
        *nth += 337;
        commands.entity(on.entity).insert(Goal::at(cells[*nth % cells.len()]));
    });
    game.run(300);
    game.reached().len()
}

#[test]
fn diagonals_cost_a_jam_little() {
    let [four, eight] = [Moves::Four, Moves::EIGHT].map(trips_among_rooms);
    assert!(four > 800 && eight > four * 4 / 5, "{four} {eight}");
}

#[test]
fn one_with_a_given_route_keeps_its_diagonals_behind_another() {
    let mut game = Game::new(Grid::new(9, 9));
    let route = game.nav().route((0, 0), (8, 8)).unwrap();
    let agent = game.solid((0, 0), Goal::along(&route));
    let other = game.solid((1, 1), Goal::at((1, 8)));
    let (_, tracks) = game.settle(&[agent, other], 400);
    assert!(tracks[0].iter().all(|(x, y)| x == y), "{:?}", tracks[0]);
    assert_eq!(game.count(Told::Arrived), 2);
}

#[test]
fn a_full_room_empties_though_others_press_to_get_in() {
    for moves in [Moves::Four, Moves::EIGHT] {
        let mut grid = Grid::new(60, 7).with_profile(moves);
        grid.fill((7, 0), (7, 6), Terrain::WALL);
        grid.set((7, 3), Terrain::GROUND);
        let mut game = Game::new(grid);
        let block = || (0..49).map(|at| (at / 7, at % 7));
        let leaving = block().map(|(x, y)| ((x, y), (59 - x, y)));
        let coming = block().map(|(x, y)| ((8 + x, y), (x, y)));
        game.trips(&leaving.chain(coming).collect::<Vec<_>>());
        game.app.add_observer(|on: On<Arrived>, mut commands: Commands| {
            commands.entity(on.entity).despawn();
        });
        game.run(4 * 400);
        assert_eq!((game.count(Told::Arrived), game.count(Told::Stuck)), (98, 0));
    }
}
