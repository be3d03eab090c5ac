//! One agent that walks as a disc.

use bevy_courser::{Plane, Steering};
use glam::{Vec2, Vec3Swizzles};

use super::*;
use crate::drawn;

impl Game {
    /// A game whose cells are one unit wide.
    pub(super) fn in_cells(grid: Grid) -> Self {
        let mut game = Self::new(grid);
        game.nav_mut().layout = Layout::new(1.0);
        game
    }

    pub(super) fn disc(&mut self, at: impl Into<Vec2>, radius: f32, more: impl Bundle) -> Entity {
        let place = Transform::from_translation(at.into().extend(0.0));
        self.app.world_mut().spawn((FreeMoving::new(radius), place)).insert(more).id()
    }

    pub(super) fn point(&self, agent: Entity) -> Vec2 {
        self.position(agent).xy()
    }

    pub(super) fn has_goal(&self, agent: Entity) -> bool {
        self.app.world().get::<Goal>(agent).is_some()
    }

    /// How far a point is from the nearest blocked square.
    pub(super) fn clearance(&self, point: Vec2) -> f32 {
        let near = (0..25).map(|nth| point.floor().as_ivec2() + Cell::new(nth % 5, nth / 5) - 2);
        let walls = near.filter(|&cell| !self.nav().is_open(cell)).map(Cell::as_vec2);
        walls.map(|wall| point.distance(point.clamp(wall, wall + 1.0))).fold(2.0, f32::min)
    }

    /// Each tick's position, until it has arrived.
    fn walk(&mut self, agent: Entity) -> Vec<Vec2> {
        let mut track = vec![self.point(agent)];
        while self.has_goal(agent) {
            assert!(track.len() < 3000, "at {:?}: {:?}", track.last(), self.journey(agent));
            self.run(1);
            track.push(self.point(agent));
        }
        self.run(1);
        track.push(self.point(agent));
        track
    }
}

pub(super) fn to(point: impl Into<Vec2>) -> Goal {
    Goal::position(point.into().extend(0.0))
}

fn length(track: &[Vec2]) -> f32 {
    track.array_windows().map(|[a, b]| a.distance(*b)).sum()
}

#[test]
fn it_walks_in_a_straight_line_at_its_speed_to_the_very_point() {
    for shape in [Shape::Square, Shape::Hex(Stagger::OddRows), Shape::Hex(Stagger::EvenColumns)] {
        for (moves, radius) in [(Moves::EIGHT, 0.3), (Moves::Four, 0.3), (Moves::EIGHT, 0.9)] {
            let mut game = Game::in_cells(Grid::new(60, 40).with_shape(shape).with_profile(moves));
            let [from, goal] = [Vec2::new(3.2, 4.9), Vec2::new(47.71, 21.13)];
            let agent = game.disc(from, radius, to(goal));
            let track = game.walk(agent);
            assert!(game.point(agent).distance(goal) < 2e-3);
            assert!(length(&track) < 1.002 * from.distance(goal), "{shape:?}: {}", length(&track));
            assert!(track.len() as f32 / 16.0 < from.distance(goal) + 0.5);
            assert_eq!((game.told(agent), game.reached()), (vec![Told::Arrived], &[agent][..]));
        }
    }
}

#[test]
fn another_point_of_the_same_cell_is_another_goal_and_it_turns_at_once() {
    let mut game = Game::in_cells(Grid::new(3, 3));
    let agent = game.disc((1.1, 1.1), 0.2, to((1.9, 1.1)));
    game.run(6);
    let turned_at = game.point(agent).x;
    game.agent(agent).insert(to((1.1, 1.8)));
    assert!(game.walk(agent).iter().all(|it| it.x < turned_at + 0.07));
    assert!(game.point(agent).distance(Vec2::new(1.1, 1.8)) < 2e-3);
}

#[test]
fn it_rounds_corners_closely_and_never_touches_a_wall_at_any_speed() {
    let map = drawn("........../#######.../........../...#######/..........");
    for (speed, radius) in [(4.0, 0.3), (4.0, 0.49), (30.0, 0.2), (1e9, 0.4)] {
        let mut game = Game::in_cells(map.clone().with_profile(Moves::Eight(Corners::Cut)));
        let agent = game.disc((0.5, 0.5), radius, (Agent::new(speed), to((9.99, 4.01))));
        let track = game.walk(agent);
        assert!(track.iter().all(|&it| game.clearance(it) > radius - 0.01), "{speed}, {radius}");
        assert!(length(&track) < 20.0 + 9.0 * radius, "{speed}, {radius}: {}", length(&track));
        assert!(game.point(agent).distance(Vec2::new(10.0 - radius, 4.0 + radius)) < 0.02);
    }
}

#[test]
fn a_large_one_takes_the_gate_that_it_fits() {
    let mut game = Game::in_cells(drawn(
        "....#..../........./....#..../....#..../........./........./....#....",
    ));
    let agent = game.disc((1.5, 1.5), 0.8, to((7.5, 1.5)));
    let track = game.walk(agent);
    assert!(track.iter().all(|&it| game.clearance(it) > 0.79) && track.iter().any(|it| it.y > 4.7));
}

#[test]
fn it_keeps_off_dear_ground_and_danger_and_mud_slows_it() {
    const DANGER: CostLayer = CostLayer(0);
    let mut grid = Grid::new(30, 12);
    grid.set_layer_cells(DANGER, (0..8).flat_map(|y| [14, 15].map(|x| ((x, y), 50.0)))).unwrap();
    let mut game = Game::in_cells(grid);
    let wary = Profile::default().with_layer(DANGER, 1.0).unwrap();
    let agent = game.disc((2.5, 2.5), 0.3, (wary, to((27.5, 2.5))));
    assert!(game.walk(agent).iter().all(|it| !(14.05..15.95).contains(&it.x) || it.y > 7.95));

    let mut game = Game::in_cells(
        Grid::new(9, 1).with_profile(Profile::default().with_cost(Terrain::GROUND, 2.0).unwrap()),
    );
    let agent = game.disc((0.5, 0.5), 0.3, (Agent::default().paced_by_terrain(), to((8.5, 0.5))));
    assert!((256..260).contains(&game.walk(agent).len()));
}

#[test]
fn it_keeps_within_its_acceleration_and_its_turn_limit() {
    let mut game = Game::in_cells(Grid::new(30, 30));
    let agent = game.disc((15.0, 15.0), 0.4, FreeMoving::new(0.4).with_acceleration(4.0));
    let tank = game.disc((5.0, 5.0), 0.4, FreeMoving::new(0.4).with_turn_limit(2.0));
    for offset in [(9.0, 1.0), (-0.5, 0.6), (0.0, -4.0), (-6.0, 7.0)].map(Vec2::from) {
        for it in [agent, tank] {
            let goal = game.point(it) + offset;
            game.agent(it).insert(to(goal));
            let track = game.walk(it);
            for _ in 0..8 {
                assert!(game.point(it).distance(goal) < 2e-3, "it has not stopped at its goal");
                game.run(1);
            }
            let track: Vec<_> =
                track.into_iter().take_while(|it| it.distance(goal) > 0.05).collect();
            for &[a, b, c] in track.array_windows() {
                let [old, new] = [b - a, c - b].map(|it| it * 64.0);
                assert!(it == tank || old.distance(new) * 64.0 < 4.1);
                assert!(
                    it == agent
                        || old.length().min(new.length()) < 0.1
                        || old.angle_to(new).abs() * 64.0 < 2.2
                );
            }
        }
    }
}

#[test]
fn it_takes_links_stairs_fences_and_ledges_by_the_step() {
    let mut grid = drawn("...#.../.......").with_floors(1);
    grid.add_links([
        Link::new((2, 0), (4, 0), 1.0).unwrap(),
        Link::new((6, 0), (6, 1), 2.0).unwrap().of_kind(LinkKind::STAIRS),
    ])
    .unwrap();
    grid.set_barrier((3, 1), (4, 1), Barrier::FENCE).unwrap();
    let mut game =
        Game::new(grid.with_profile(Profile::default().with_cost(Barrier::FENCE, 2.0).unwrap()));
    game.nav_mut().layout = Layout::new(1.0).with_plane(Plane::Xz).with_floors(1, 3.0);
    game.app.add_observer(|on: On<TookLink>, mut log: ResMut<Log>| {
        log.add(on.entity, Told::Displaced(on.to));
    });
    let goal = game.nav().position((0, 1)) + Vec3::X * 0.1;
    let agent = game.spawn((0, 0), (FreeMoving::default(), Goal::position(goal)));
    game.walk(agent);
    assert!(game.position(agent).distance(goal) < 2e-3);
    assert_eq!(
        game.told(agent),
        [Told::Displaced((4, 0).into()), Told::Displaced((6, 1).into()), Told::Arrived]
    );
}

#[test]
fn it_is_handed_over_at_a_door() {
    const DOOR: Terrain = Terrain(2);
    let mut game =
        Game::in_cells(Grid::new(6, 1).with_profile(Profile::default().with_hand_over(DOOR)));
    game.nav_mut().set((3, 0), DOOR);
    let agent = game.disc((0.5, 0.5), 0.3, to((5.2, 0.5)));
    game.run(200);
    assert_eq!(
        (game.cell(agent), game.agent(agent).take::<HandOver>().map(|it| it.step.to)),
        ((2, 0), Some((3, 0).into()))
    );
    game.walk(agent);
    assert_eq!(game.cell(agent), (5, 0));
}

#[test]
fn it_goes_round_a_new_wall_and_is_dug_out_of_one() {
    let mut game = Game::in_cells(Grid::new(20, 9));
    let agent = game.disc((0.5, 4.5), 0.4, to((19.5, 4.5)));
    game.run(80);
    game.nav_mut().fill((5, 4), (9, 6), Terrain::WALL);
    game.run(2);
    assert!(game.walk(agent).iter().all(|&it| game.clearance(it) > 0.39));
    assert!(matches!(game.told(agent)[..], [Told::Displaced(_), Told::Rerouted, Told::Arrived]));
}

/// Moves an agent as its steering says, and as far off the ground as a function of the tick has it.
fn drive(game: &mut Game, agent: Entity, ticks: u32, height: impl Fn(Vec3) -> f32) {
    for _ in 0..ticks {
        game.run(1);
        let (velocity, mut agent) =
            (game.agent(agent).get::<Steering>().unwrap().velocity(), game.agent(agent));
        let mut transform = agent.get_mut::<Transform>().unwrap();
        transform.translation += velocity * TICK.as_secs_f32();
        transform.translation.z = height(transform.translation);
    }
}

#[test]
fn one_that_the_game_moves_is_told_where_to_go_and_keeps_its_route_in_mid_jump() {
    let mut grid = Grid::new(12, 2).with_floors(1);
    grid.fill((4, 0), (6, 0), Terrain::WALL);
    grid.link((3, 0), (7, 0), 4.0).unwrap();
    let mut game = Game::new(grid);
    game.nav_mut().layout = Layout::new(1.0).with_floors(1, 1.0);
    let agent = game.disc((0.5, 0.5), 0.3, (SelfMoved, to((11.2, 0.5))));
    game.run(3);
    let steering = game.agent(agent).get::<Steering>().unwrap().clone();
    assert_eq!(game.point(agent), Vec2::splat(0.5));
    assert!(
        steering.velocity().abs_diff_eq(Vec3::X * 4.0, 0.01)
            && steering.look_ahead() == Some(Vec3::new(3.5, 0.5, 0.0))
    );
    drive(&mut game, agent, 200, |at| (2.0 - (at.x - 5.5).abs()).max(0.0));
    assert_eq!((game.told(agent), game.cell(agent)), (vec![Told::Arrived], (11, 0)));
    assert_eq!(game.agent(agent).get::<Steering>().unwrap().velocity(), Vec3::ZERO);
}

#[test]
fn one_that_the_game_holds_back_is_stuck_once_and_goes_on() {
    let mut game = Game::in_cells(Grid::new(9, 3));
    let agent = game.disc((0.5, 1.5), 0.3, (SelfMoved, Solid::with_patience(4), to((8.5, 1.5))));
    game.run(400);
    drive(&mut game, agent, 200, |_| 0.0);
    assert_eq!(game.told(agent), [Told::Stuck, Told::Arrived]);
}

#[test]
fn no_number_that_a_game_gives_it_makes_it_panic_or_leave_the_map() {
    let odd = [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e-30, 3.0, 1e30];
    for (nth, value) in odd.into_iter().enumerate() {
        let mut game = Game::in_cells(Grid::new(24, 24));
        let limited =
            FreeMoving::new(0.3).with_acceleration(value).with_turn_limit(odd[(nth + 3) % 7]);
        let agents = [
            game.disc((12.0, 12.0), value, to((5.0, 5.0))),
            game.disc((12.0, 12.0), 0.3, (Agent::new(value).turning(value), to((5.0, 5.0)))),
            game.disc((12.0, 12.0), 0.3, (limited, to((5.0, 5.0)))),
            game.disc((12.0, 12.0), 0.3, to((value, value))),
        ];
        let lost = [
            game.disc((value, value), 0.3, to((5.0, 5.0))),
            game.disc((value, 1.0), 0.3, (SelfMoved, to((5.0, 5.0)))),
        ];
        game.run(60);
        GroupOrder::new(agents.into_iter().chain(lost), Vec3::splat(odd[(nth + 5) % 7]))
            .apply(game.app.world_mut());
        game.run(60);
        assert!(agents.iter().all(|&it| game.nav().is_open(game.cell(it))), "{value}");
    }
}

#[test]
fn the_game_may_take_it_over_and_give_it_back_at_any_moment() {
    let mut game = Game::in_cells(drawn(".....#...../..........."));
    let agent = game.spawn((0, 0), Goal::at((10, 0)));
    game.run(7);
    game.agent(agent).insert((FreeMoving::default(), SelfMoved));
    drive(&mut game, agent, 30, |_| 0.0);
    assert!(game.point(agent).x > 2.0);
    for x in [5.5, 7.5] {
        game.run(1);
        game.agent(agent).insert(Transform::from_xyz(x, 0.5, 0.0));
    }
    game.agent(agent).remove::<SelfMoved>();
    game.walk(agent);
    assert_eq!(game.point(agent), Vec2::new(10.5, 0.5));
    game.agent(agent).insert(to((0.3, 0.3)));
    game.run(21);
    game.agent(agent).remove::<FreeMoving>();
    game.walk(agent);
    assert!(game.point(agent) == Vec2::splat(0.5) && !game.agent(agent).contains::<Steering>());
}

#[test]
fn one_that_the_game_carries_out_of_a_wall_sets_off_and_stops_when_its_grid_is_gone() {
    let mut game = Game::in_cells(drawn("#........"));
    let agent = game.disc((0.5, 0.5), 0.3, (SelfMoved, to((8.5, 0.5))));
    game.run(2);
    game.agent(agent).insert(Transform::from_xyz(1.5, 0.5, 0.0));
    drive(&mut game, agent, 20, |_| 0.0);
    assert!(game.point(agent).x > 2.4);
    game.agent(game.grid).despawn();
    game.run(2);
    assert_eq!(game.agent(agent).get::<Steering>().unwrap().velocity(), Vec3::ZERO);
}

#[test]
fn one_that_grows_moves_clear_of_the_wall_and_one_on_a_hill_stands_on_it() {
    let mut game = Game::in_cells(Grid::new(4, 4));
    let agent = game.disc((0.2, 2.0), 0.2, ());
    game.run(2);
    game.agent(agent).insert(FreeMoving::new(0.45));
    game.run(200);
    assert!(game.point(agent).x > 0.44);

    game.nav_mut().layout.plane = Plane::Xz;
    game.nav_mut().set_height((2, 0), 1.0).unwrap();
    let goal = game.nav().position((2, 0)) - Vec3::X * 0.48;
    let climber = game.spawn((0, 0), (FreeMoving::default(), Goal::position(goal)));
    game.run(70);
    assert!(game.position(climber).distance(goal) < 2e-3);
}

#[test]
fn a_wind_carries_it_along_a_wall_and_never_into_that() {
    for goal in [None, Some(to((11.5, 0.5)))] {
        let mut game = Game::in_cells(drawn("............/............/############"));
        let agent = game.disc((0.7, 0.7), 0.1, ());
        if let Some(goal) = goal {
            game.agent(agent).insert(goal);
        }
        for _ in 0..40 {
            game.run(1);
            assert!(game.clearance(game.point(agent)) > 0.09);
            game.agent(agent).get_mut::<Transform>().unwrap().translation +=
                Vec3::new(0.1, 0.2, 0.0);
        }
        game.run(30);
        assert!(
            game.point(agent).x > 4.4 && game.count(Told::Rerouted) == 0,
            "{}",
            game.point(agent)
        );
    }
}
