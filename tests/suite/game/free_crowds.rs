//! Discs that meet.

use glam::Vec2;

use super::{free_agents::to, *};
use crate::{Rng, drawn};

impl Game {
    fn radius(&self, agent: Entity) -> f32 {
        self.app.world().get::<FreeMoving>(agent).map_or(0.35, |it| it.radius)
    }

    /// The deepest that any two overlap.
    fn overlap(&self, agents: &[Entity]) -> f32 {
        let discs: Vec<_> = agents.iter().map(|&it| (self.point(it), self.radius(it))).collect();
        let pairs =
            discs.iter().enumerate().flat_map(|(nth, a)| discs[..nth].iter().map(move |b| (a, b)));
        pairs.map(|(a, b)| a.1 + b.1 - a.0.distance(b.0)).fold(0.0, f32::max)
    }

    /// Runs until none has a goal, in at most some seconds, while none overlaps another or a wall.
    pub(super) fn flow(&mut self, agents: &[Entity], seconds: u32) {
        for _ in 0..seconds * 16 {
            self.run(4);
            assert!(self.overlap(agents) < 0.05, "{}", self.overlap(agents));
            assert!(
                agents.iter().all(|&it| self.clearance(self.point(it)) > self.radius(it) - 0.02)
            );
            if !agents.iter().any(|&it| self.has_goal(it)) {
                return self.run(2);
            }
        }
        let late: Vec<_> =
            agents.iter().filter(|&&it| self.has_goal(it)).map(|&it| self.point(it)).collect();
        panic!("these never arrived: {late:?}");
    }

    fn comes_to_rest(&mut self, agents: &[Entity], seconds: u32) {
        self.run(64 * seconds);
        let points = |game: &Self| agents.iter().map(|&it| game.point(it)).collect::<Vec<_>>();
        let before = points(self);
        self.run(32);
        assert_eq!(points(self), before);
    }
}

/// Two rooms of 12 × 12, and a passage of some width and length.
pub(super) fn rooms(width: i32, length: i32) -> Game {
    let mut grid = Grid::new(24 + length as u32, 12);
    grid.fill((12, 0), (11 + length, 11), Terrain::WALL);
    grid.fill((12, 5), (11 + length, 4 + width), Terrain::GROUND);
    Game::in_cells(grid)
}

#[test]
fn a_circle_changes_sides() {
    for count in [2, 4, 40] {
        let mut game = Game::in_cells(Grid::new(24, 24));
        let ways = (0..count)
            .map(|nth| Vec2::from_angle(nth as f32 * std::f32::consts::TAU / count as f32) * 9.0);
        let agents: Vec<_> = ways.map(|it| game.disc(12.0 + it, 0.4, to(12.0 - it))).collect();
        game.flow(&agents, if count < 40 { 6 } else { 15 });
        assert_eq!(game.reached().len(), count);
    }
}

#[test]
fn crowds_get_through_doors_and_corridors_both_ways() {
    for (width, length, count, seconds) in
        [(1, 1, 40, 45), (2, 1, 60, 40), (1, 10, 30, 60), (3, 16, 60, 50)]
    {
        let mut game = rooms(width, length);
        let spawn = |nth: i32| {
            let near = 2.0 + 1.3 * Cell::new(nth / 12, nth / 2 % 6).as_vec2();
            let ends = [near, near + Vec2::X * (14 + length) as f32];
            let (radius, speed) =
                ([0.3, 0.4][nth as usize / 2 % 2], [4.0, 4.0, 5.0][nth as usize % 3]);
            game.disc(
                ends[nth as usize % 2],
                radius,
                (Agent::new(speed), to(ends[1 - nth as usize % 2])),
            )
        };
        let agents: Vec<_> = (0..count).map(spawn).collect();
        game.flow(&agents, seconds);
    }
}

#[test]
fn one_backs_out_of_a_dead_end_for_another() {
    for is_first in [false, true] {
        let mut game = Game::in_cells(drawn("...#######/........../...#######"));
        let mut trips = [((1.5, 1.5), (9.5, 1.5)), ((9.5, 1.5), (0.5, 0.5))];
        trips.rotate_left(is_first.into());
        let agents = trips.map(|(from, goal)| game.disc(from, 0.4, to(goal)));
        game.flow(&agents, 20);
        assert_eq!(game.reached().len(), 2);
    }
}

#[test]
fn a_crowd_that_is_sent_to_one_point_settles_round_it_and_stands_still() {
    let mut game = Game::in_cells(Grid::new(50, 24));
    let spawn = |nth: i32| {
        game.disc(
            2.0 + 1.5 * Cell::new(nth / 12, nth % 12).as_vec2(),
            if nth % 10 == 0 { 0.7 } else { 0.35 },
            to((38.0, 12.0)),
        )
    };
    let agents: Vec<_> = (0..120).map(spawn).collect();
    game.flow(&agents, 25);
    game.comes_to_rest(&agents, 3);
    let middle = agents.iter().map(|&it| game.point(it)).sum::<Vec2>() / 120.0;
    assert!(middle.distance(Vec2::new(38.0, 12.0)) < 2.5, "{middle}");
    assert!(agents.iter().all(|&it| game.point(it).distance(middle) < 8.5));
    assert_eq!(game.count(Told::Stuck), 0);
}

#[test]
fn an_army_that_is_spawned_on_one_point_spreads_out() {
    let mut game = Game::in_cells(Grid::new(30, 30));
    let agents: Vec<_> = (0..150).map(|_| game.disc((3.5, 15.5), 0.35, ())).collect();
    game.comes_to_rest(&agents, 10);
    assert!(game.overlap(&agents) < 0.01);
}

#[test]
fn an_idle_one_makes_way_and_returns() {
    let mut game = rooms(1, 1);
    let agents = [game.disc((12.5, 5.5), 0.4, ()), game.disc((3.0, 5.5), 0.4, to((20.0, 5.5)))];
    game.flow(&agents, 7);
    game.comes_to_rest(&agents, 2);
    assert!(game.point(agents[0]).distance(Vec2::new(12.5, 5.5)) < 0.01);
}

#[test]
fn one_that_will_not_make_way_is_never_moved_and_others_take_another_door_or_wait() {
    let guards: [fn(&mut EntityWorldMut); 4] = [
        |it| _ = it.insert(Pinned),
        |it| _ = it.insert(Paused),
        |it| _ = it.insert(RightOfWay::weight(1)),
        |it| _ = it.insert(RightOfWay::default().on_side(1)),
    ];
    for (nth, make_a_guard) in guards.into_iter().enumerate() {
        let mut game = rooms(1, 1);
        let agents = [game.disc((12.5, 5.5), 0.4, ()), game.disc((3.0, 5.5), 0.4, to((20.0, 5.5)))];
        make_a_guard(&mut game.agent(agents[0]));
        game.run(nth as u32 / 2 * 600);
        game.nav_mut().set((12, 11), Terrain::GROUND);
        game.flow(&agents, 20);
        assert_eq!(
            (game.point(agents[0]), game.count(Told::Stuck)),
            (Vec2::new(12.5, 5.5), nth / 2)
        );
    }
}

#[test]
fn one_whose_goal_is_taken_for_good_stops_beside_it() {
    let mut game = Game::in_cells(Grid::new(9, 9));
    let agents = [game.disc((6.0, 4.0), 0.4, Pinned), game.disc((1.0, 4.0), 0.4, to((6.1, 4.1)))];
    game.flow(&agents, 3);
    assert!(
        game.reached().is_empty() && game.point(agents[1]).distance(game.point(agents[0])) < 1.1
    );
}

#[test]
fn a_heavy_one_is_hardly_slowed_by_a_crowd_that_comes_the_other_way() {
    let mut game = rooms(2, 10);
    let mut agents: Vec<_> = (0..16)
        .map(|nth| {
            game.disc((23.0 + (nth / 4) as f32, 4.0 + (nth % 4) as f32), 0.35, to((3.0, 3.0)))
        })
        .collect();
    agents.push(game.disc((6.0, 6.0), 0.8, (RightOfWay::weight(3), to((31.0, 6.0)))));
    game.run(64 * 12);
    assert_eq!(game.told(agents[16]).last(), Some(&Told::Arrived));
    game.flow(&agents, 20);
}

#[test]
fn discs_keep_clear_of_solids_that_keep_to_cells() {
    let mut game = Game::in_cells(Grid::new(20, 7));
    let solid = game.spawn((0, 3), (Solid::default(), Goal::at((19, 3))));
    let agents =
        [solid, game.disc((18.0, 3.5), 0.35, to((1.0, 3.5))), game.disc((6.0, 3.4), 0.35, ())];
    for _ in 0..400 {
        game.run(1);
        assert!(game.overlap(&agents) < 0.2);
    }
    assert_eq!(game.reached().len(), 2);
}

#[test]
fn no_push_takes_one_over_a_barrier_a_ledge_or_a_dear_fence() {
    for kind in 0..3 {
        let profile = Profile::default()
            .with_cost(Barrier::FENCE, 500.0)
            .unwrap()
            .with_climb(1.0, 9.0)
            .unwrap();
        let mut game = Game::in_cells(Grid::new(12, 6).with_profile(profile));
        for y in 0..6 {
            match [Barrier::WALL, Barrier::FENCE].get(kind) {
                Some(&barrier) => game.nav_mut().set_barrier((5, y), (6, y), barrier).unwrap(),
                None => game.nav_mut().set_height((6, y), -5.0).unwrap(),
            }
        }
        let agents: Vec<_> = (0..70).map(|_| game.disc((3.0, 3.0), 0.35, to((5.9, 3.0)))).collect();
        for _ in 0..300 {
            game.run(1);
            assert!(agents.iter().all(|&it| game.point(it).x < 5.66), "{kind}");
        }
    }
}

/// Discs of several sizes and speeds among scattered walls, each with a goal of its own.
fn all_arrive_among_walls(seed: u64) {
    let (mut rng, mut grid) = (Rng(seed), Grid::new(20, 20));
    grid.set_many((0..70).map(|_| (rng.cell(20), Terrain::WALL)).collect::<Vec<_>>());
    let mut game = Game::in_cells(grid);
    let mut cells = Vec::new();
    while cells.len() < 60 {
        let (cell, nav) = (rng.cell(20), game.nav());
        let joined =
            (0..400).filter(|nth| nav.connects(cell, (nth % 20, nth / 20), nav.profile())).count();
        cells.extend((joined > 200 && !cells.contains(&cell)).then_some(cell));
    }
    let spawn = |&[from, goal]: &[Cell; 2]| {
        let agent = Agent::new([3.0, 4.0, 7.0][rng.below(3)]);
        game.disc(from.as_vec2() + 0.5, [0.25, 0.35, 0.45][rng.below(3)], (agent, Goal::at(goal)))
    };
    let agents: Vec<_> = cells.as_chunks().0.iter().map(spawn).collect();
    println!("seed {seed}");
    game.flow(&agents, 90);
}

#[test]
fn random_crowds_arrive() {
    (0..12).for_each(all_arrive_among_walls);
}

#[test]
#[ignore = "takes minutes"]
fn many_more_arrive() {
    (12..160).for_each(all_arrive_among_walls);
}

#[test]
fn one_does_not_land_on_another_beyond_a_link() {
    let mut grid = drawn("..#.../..#.../..#...");
    grid.link((1, 1), (4, 1), 1.0).unwrap();
    let mut game = Game::in_cells(grid);
    let agents = [game.disc((4.5, 1.5), 0.4, Pinned), game.disc((0.5, 1.5), 0.4, to((5.5, 0.5)))];
    game.run(400);
    assert_eq!((game.cell(agents[1]), game.told(agents[1])), ((1, 1), vec![Told::Stuck]));
    game.agent(agents[0]).remove::<Pinned>();
    for _ in 0..150 {
        game.run(1);
        assert!(game.overlap(&agents) < 0.15);
    }
    assert_eq!(game.reached(), [agents[1]]);
}

#[test]
fn a_chaser_stops_at_the_edge_of_its_target() {
    for (radius, range) in [(0.4, None), (1.4, Some(1))] {
        let mut game = Game::in_cells(Grid::new(20, 9));
        let target = game.disc((12.5, 4.5), radius, ());
        let goal = range.into_iter().fold(Goal::entity(target), Goal::within);
        let agents = [target, game.disc((1.5, 4.2), 0.4, goal)];
        game.flow(&agents, 4);
        assert!(
            game.point(target).distance(Vec2::new(12.5, 4.5)) < 0.3
                && game.reached() == [agents[1]]
        );
    }
}
