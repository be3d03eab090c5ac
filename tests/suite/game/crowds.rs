//! How solid agents get past each other.

use bevy_courser::Moving;

use super::*;
use crate::drawn;

pub type Pair = (i32, i32);

impl Game {
    pub fn solid(&mut self, cell: Pair, more: impl Bundle) -> Entity {
        self.spawn(cell, (Solid::default(), Agent::new(16.0), more))
    }

    pub fn trips(&mut self, trips: &[(Pair, Pair)]) -> Vec<Entity> {
        trips.iter().map(|&(start, goal)| self.solid(start, Goal::at(goal))).collect()
    }

    /// A solid agent that is several cells wide.
    pub fn wide(&mut self, cell: Pair, size: i32, more: impl Bundle) -> Entity {
        let profile = self.nav().profile().clone().with_size(size as u32).unwrap();
        let place = self.standing_on(cell, size);
        self.solid(cell, (profile, place, more))
    }

    /// The cell that an agent stands on, or is stepping to.
    pub fn at(&self, agent: Entity) -> Pair {
        self.journey(agent).cell().into()
    }

    fn under(&self, agent: Entity) -> Vec<Pair> {
        let size = self.app.world().get(agent).map_or(1, Profile::size) as i32;
        let (x, y) = (self.journey(agent).cell() - (size - 1) / 2).into();
        (0..size * size).map(|nth| (x + nth % size, y + nth / size)).collect()
    }

    /// Runs until no agent has a goal or a step to take, for at most so many ticks. Returns how many
    /// that took, and the cells that each agent has been on.
    pub fn settle(&mut self, agents: &[Entity], most: u32) -> (u32, Vec<Vec<Pair>>) {
        let mut tracks = vec![Vec::new(); agents.len()];
        for tick in 1..=most {
            self.run(1);
            // Comparing every pair takes too long in a large crowd.
            if agents.len() <= 100 {
                self.assert_apart(agents, |agent| self.under(agent));
            }
            for (track, &agent) in tracks.iter_mut().zip(agents) {
                track.extend(Some(self.at(agent)).filter(|cell| track.last() != Some(cell)));
            }
            let is_busy = |&agent: &Entity| {
                let agent = self.app.world().entity(agent);
                agent.contains::<Goal>()
                    || agent.contains::<Waypoints>()
                    || agent.contains::<Moving>()
            };
            if !agents.iter().any(is_busy) {
                return (tick, tracks);
            }
        }
        (most, tracks)
    }

    /// Runs for some steps' time, checking each frame, and returns where the agents end.
    pub fn jostle(&mut self, agents: &[Entity], steps: u32) -> Vec<Pair> {
        for _ in 0..4 * steps {
            self.run(1);
            self.assert_apart(agents, |agent| vec![self.journey(agent).cell().into()]);
        }
        agents.iter().map(|&agent| self.cell(agent)).collect()
    }
}

fn all_arrive(grid: &Grid, trips: &[(Pair, Pair)], steps: u32) {
    // Whoever comes first has priority, and any must do.
    for trips in [trips.to_vec(), trips.iter().rev().copied().collect()] {
        let mut game = Game::new(grid.clone());
        let agents = game.trips(&trips);
        let ends = game.jostle(&agents, steps);
        assert_eq!(game.count(Told::Arrived), trips.len(), "{ends:?}");
        assert!(ends.iter().eq(trips.iter().map(|trip| &trip.1)), "{ends:?}");
    }
}

#[test]
fn two_that_meet_head_on_pass_by_every_kind_of_move() {
    let (open, trips) = (Grid::new(9, 5), [((0, 2), (8, 2)), ((8, 2), (0, 2))]);
    for moves in [Moves::Four, Moves::EIGHT, Moves::Knight] {
        all_arrive(&open.clone().with_profile(moves), &trips, 16);
    }
    all_arrive(&open.with_shape(Shape::Hex(Stagger::OddRows)), &trips, 16);
}

#[test]
fn two_in_a_dead_end_back_out_and_change_places() {
    let grid = drawn(
        ".###############################/................................/.###############################",
    );
    all_arrive(&grid, &[((30, 1), (31, 1)), ((31, 1), (30, 1))], 110);
    all_arrive(&grid, &[((5, 1), (12, 1)), ((12, 1), (0, 0))], 50);
}

#[test]
fn an_idle_agent_makes_way_and_returns() {
    for (map, home) in [("####.####/.........", (3, 1)), (".########/.........", (5, 1))] {
        let mut game = Game::new(drawn(&format!("{map}/.########")));
        let agents = [game.solid(home, ()), game.solid((1, 1), Goal::at((8, 1)))];
        assert_eq!(game.jostle(&agents, 40), [home, (8, 1)]);
        assert_eq!(game.told(agents[0]), []);
    }
}

#[test]
fn a_pinned_agent_is_walked_round_and_never_moved() {
    let mut game = Game::new(drawn("......./.#####./.......").with_profile(Moves::Four));
    let agents = [game.solid((3, 0), Pinned), game.solid((1, 0), Goal::at((5, 0)))];
    for _ in 0..20 {
        assert_eq!(game.jostle(&agents, 1)[0], (3, 0));
    }
    assert_eq!(game.cell(agents[1]), (5, 0));
}

#[test]
fn an_agent_with_no_way_past_waits_calmly_is_reported_once_and_then_goes_on() {
    let mut game = Game::new(drawn("...#.../......./...#..."));
    let agents = [game.solid((3, 1), Pinned), game.solid((0, 1), Goal::at((6, 1)))];
    game.jostle(&agents, 4);
    for _ in 0..100 {
        assert_eq!(game.jostle(&agents, 1), [(3, 1), (2, 1)]);
    }
    assert_eq!(game.told(agents[1]), [Told::Stuck]);
    game.agent(agents[0]).remove::<Pinned>();
    assert_eq!(game.jostle(&agents, 16), [(3, 1), (6, 1)]);
}

#[test]
fn two_that_can_never_pass_come_to_rest() {
    let mut game = Game::new(drawn("......"));
    let agents = game.trips(&[((0, 0), (5, 0)), ((5, 0), (0, 0))]);
    let rest = game.jostle(&agents, 60);
    for _ in 0..200 {
        assert_eq!(game.jostle(&agents, 1), rest);
    }
}

#[test]
fn a_group_sent_to_one_cell_gathers_closely_around_it() {
    for moves in [Moves::Four, Moves::EIGHT] {
        let mut game = Game::new(Grid::new(48, 32).with_profile(moves));
        let trips: Vec<_> = (0..60).map(|at| ((at % 6, 10 + at / 6), (32, 16))).collect();
        let agents = game.trips(&trips);
        let ends = game.jostle(&agents, 90);
        assert_eq!(game.count(Told::Arrived), 60);
        assert!(ends.contains(&(32, 16)));
        let furthest = ends.iter().map(|&(x, y)| (x - 32).pow(2) + (y - 16).pow(2)).max();
        assert!(furthest <= Some(49), "{ends:?}");
        assert_eq!(game.jostle(&agents, 5), ends);
    }
}

#[test]
fn only_those_that_get_as_near_as_they_asked_have_reached_the_goal() {
    let mut game = Game::new(
        drawn("........./........./......#../........./.........").with_profile(Moves::Four),
    );
    game.app.add_observer(|on: On<Arrived>| {
        assert_eq!(on.reached, on.cell.manhattan_distance(on.goal) == 1);
    });
    let agents: Vec<_> = (0..5).map(|y| game.solid((0, y), Goal::at((6, 2)).next_to())).collect();
    let beside =
        game.jostle(&agents, 40).into_iter().filter(|&(x, y)| (x - 6).abs() + (y - 2).abs() == 1);
    assert_eq!((game.count(Told::Arrived), beside.count()), (5, 4));
}

#[test]
fn agents_spawned_on_one_cell_spread_out_on_their_side_of_a_wall() {
    let mut game = Game::new(drawn("...#../...#../...#.."));
    let agents: Vec<_> = (0..9).map(|_| game.solid((2, 1), ())).collect();
    assert!(game.jostle(&agents, 1).iter().all(|cell| cell.0 < 3));
    assert_eq!(game.log().len(), 8);
}

#[test]
fn two_armies_cross_through_a_gate() {
    let mut grid = Grid::new(31, 12);
    grid.fill((15, 0), (15, 4), Terrain::WALL);
    grid.fill((15, 7), (15, 11), Terrain::WALL);
    let east = (0..36).map(|at| ((at / 12, at % 12), (28 + at / 12, at % 12)));
    let trips: Vec<_> = east.flat_map(|(west, east)| [(west, east), (east, west)]).collect();
    let mut game = Game::new(grid);
    let agents = game.trips(&trips);
    game.jostle(&agents, 220);
    assert_eq!(game.count(Told::Arrived), 72);
}

#[test]
fn a_solid_agent_alone_is_as_quick_as_any_other() {
    let arrival = |solid: bool| {
        let mut game = Game::new(drawn("....#...../..#.#.###./..#......."));
        let agent = game.spawn((0, 2), (Agent::new(7.3), Goal::at((9, 0))));
        if solid {
            game.agent(agent).insert(Solid::default());
        }
        (game.follow(agent), game.log()[0].0)
    };
    assert_eq!(arrival(true), arrival(false));
}

#[test]
fn agents_are_apart_between_ticks_too_and_play_out_alike_at_any_frame_rate() {
    let play = |frame: u64| {
        let mut game = Game::new(Grid::new(8, 8));
        game.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_micros(frame)));
        let spawn = |at: i32| {
            let (start, agent) = ((at % 8, at / 8), Agent::new(9.0 + 2.0 * at as f32));
            game.spawn(start, (Solid::default(), agent, Goal::at((7 - start.0, 7 - start.1))))
        };
        let agents: Vec<_> = (0..24).map(spawn).collect();
        game.run(4);
        game.jostle(&agents, (1_000_000 / frame) as u32);
        game.log()
            .iter()
            .filter(|event| event.0 < 200)
            .map(|&(tick, agent, told)| (tick, agents.iter().position(|&it| it == agent), told))
            .collect::<Vec<_>>()
    };
    assert_eq!(play(4_000), play(50_000));
}

#[test]
fn one_that_is_paused_between_two_cells_is_walked_round() {
    let mut game = Game::new(Grid::new(16, 5));
    let agents =
        game.trips(&[((0, 2), (15, 2)), ((1, 2), (15, 1)), ((2, 2), (15, 3)), ((3, 2), (14, 2))]);
    game.run(11);
    game.agent(agents[3]).insert(Paused);
    game.jostle(&agents, 40);
    assert!(game.count(Told::Arrived) >= 2);
    game.agent(agents[3]).remove::<Paused>();
    game.jostle(&agents, 30);
    assert_eq!(game.count(Told::Arrived), 4);
}

#[test]
fn archers_keep_their_range_when_the_first_place_is_taken() {
    let mut game = Game::new(Grid::new(24, 9));
    let agents: Vec<_> = (0..3).map(|x| game.solid((x, 4), Goal::at((20, 4)).within(5))).collect();
    let ends = game.jostle(&agents, 30);
    assert!(ends.iter().all(|cell| (15..=16).contains(&cell.0)), "{ends:?}");
}

#[test]
fn a_pinned_traveller_has_right_of_way_over_an_older_one() {
    let mut game = Game::new(drawn(".#######./........./.#######."));
    let older = game.solid((0, 1), Goal::at((8, 0)));
    game.run(1);
    let agents = [older, game.solid((8, 1), (Pinned, Goal::at((0, 0))))];
    assert_eq!(game.jostle(&agents, 40), [(8, 0), (0, 0)]);
}

#[test]
fn a_row_of_idle_agents_too_long_to_push_is_walked_round() {
    let open = ".".repeat(110);
    let mut game = Game::new(drawn(&format!("{open}/.{}./{open}", "#".repeat(108))));
    let mut agents: Vec<_> = (2..106).map(|x| game.solid((x, 0), ())).collect();
    agents.push(game.solid((1, 0), Goal::at((108, 0))));
    assert_eq!(game.jostle(&agents, 150).last(), Some(&(108, 0)));
}
