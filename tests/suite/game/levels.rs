//! Agents on floors and hills, and where they are shown.

use bevy_courser::Plane;

use super::*;

impl Game {
    fn in_3d(grid: Grid, floor_height: Option<f32>) -> Self {
        let (rows, mut game) = (grid.floor_rows(), Self::new(grid));
        let layout = Layout::new(1.0).with_plane(Plane::Xz);
        game.nav_mut().layout =
            rows.zip(floor_height).map_or(layout, |it| layout.with_floors(it.0, it.1));
        game
    }

    /// Where the agent is shown after each frame, until it has arrived.
    fn track(&mut self, agent: Entity) -> Vec<Vec3> {
        let mut track = vec![self.position(agent)];
        while !self.told(agent).contains(&Told::Arrived) {
            assert!(track.len() < 5000, "{:?}", self.journey(agent));
            self.run(1);
            track.push(self.position(agent));
        }
        self.run(2);
        track.push(self.position(agent));
        track
    }
}

fn longest_hop(track: &[Vec3]) -> f32 {
    track.array_windows().map(|[a, b]| a.distance(*b)).fold(0.0, f32::max)
}

#[test]
fn a_layouts_floors_leak_nothing_with_no_row_of_wall() {
    let mut grid = Grid::new(4, 8);
    grid.link_both_ways((3, 0), (3, 4), 1.0).unwrap();
    let mut game = Game::new(grid);
    game.nav_mut().layout = Layout::new(1.0).with_plane(Plane::Xz).with_floors(4, 3.0);
    let agent = game.spawn((0, 3), Goal::at((0, 4)).next_to());
    let place = Transform::from_translation(game.nav().position((1, 7)));
    game.app.world_mut().spawn((Obstacle::default().with_size(1, 9), place));
    game.run(1);
    assert!(game.nav().is_open((1, 3)) && !game.nav().is_open((1, 4)));
    assert_eq!(game.told(agent), [Told::Failed(NoRoute::Unreachable)]);
}

#[test]
fn an_agent_climbs_stairs_smoothly_at_its_own_height_above_the_floor() {
    for shape in [Shape::Square, Shape::Hex(Stagger::OddRows), Shape::Hex(Stagger::OddColumns)] {
        let mut grid = Grid::new_3d(6, 4, 3).with_shape(shape);
        for floor in 0..2 {
            let ends = [(1, 3, floor), (4, 0, floor + 1)].map(|end| grid.cell(end));
            grid.add_links([Link::new(ends[0], ends[1], 6.0).unwrap().of_kind(LinkKind::STAIRS)])
                .unwrap();
        }
        let mut game = Game::in_3d(grid, Some(3.0));
        let start = Transform::from_translation(game.nav().position((0, 0, 0)) + Vec3::Y * 0.4);
        let agent = game.spawn((0, 0), (Goal::at_3d((0, 0, 2)), start));
        let track = game.track(agent);
        assert!(longest_hop(&track) < 0.07, "{shape:?}");
        assert!(track[track.len() - 1].abs_diff_eq(start.translation + Vec3::Y * 6.0, 1e-4));
        assert_eq!(game.told(agent), [Told::Arrived]);
    }
}

#[test]
fn an_agent_follows_the_ground_even_while_that_is_raised() {
    let mut grid = Grid::new(5, 1);
    grid.set_heights(&[0.0, 0.5, 1.0, 2.0, 2.0]).unwrap();
    let mut game = Game::in_3d(grid, None);
    let start = Transform::from_translation(game.nav().position((0, 0)) + Vec3::Y * 0.25);
    let agent = game.spawn((0, 0), (Goal::at((4, 0)), start));
    for at in game.track(agent) {
        let ground = (at.x - 0.5).min(2.0) / 2.0 + (at.x - 2.5).clamp(0.0, 1.0);
        assert!((at.y - 0.25 - ground).abs() < 1e-4, "{at}");
    }
    game.nav_mut().set_height((4, 0), 7.0).unwrap();
    game.run(1);
    assert_eq!((game.position(agent), game.cell(agent)), (Vec3::new(4.5, 7.25, -0.5), (4, 0)));
}

#[test]
fn heights_leave_the_layers_of_a_2d_game_alone() {
    let mut grid = Grid::new(3, 1);
    grid.set_heights(&[5.0, 0.0, -5.0]).unwrap();
    let mut game = Game::new(grid);
    let agent = game.spawn((0, 0), (Goal::at((2, 0)), Transform::from_xyz(16.0, 16.0, 1.0)));
    assert!(game.track(agent).iter().all(|at| (at.z - 1.0).abs() < 1e-6));
}

#[test]
fn a_flyer_and_a_walker_cross_a_wall_of_blocks_without_a_jerk() {
    let walker = Profile::default().with_voxel_steps(1, 2).unwrap();
    for (profile, floor_height) in
        [(Profile::default().flying(), Some(1.0)), (walker.clone(), Some(1.0)), (walker, None)]
    {
        let mut grid = Grid::new_3d(7, 1, 4).with_profile(profile);
        grid.fill((2, 0, 0), (3, 0, 0), Terrain::WALL);
        grid.set((3, 0, 1), Terrain::WALL);
        let mut game = Game::in_3d(grid, floor_height);
        let agent = game.spawn((0, 0), Goal::at_3d((6, 0, 0)));
        let track = game.track(agent);
        assert!(longest_hop(&track) < 0.07);
        assert!(track.iter().any(|&at| at.abs_diff_eq(game.nav().position((3, 0, 2)), 0.07)));
    }
}

#[test]
fn setting_its_height_puts_an_agent_on_another_floor_and_bobbing_does_not() {
    let mut game = Game::in_3d(Grid::new_3d(9, 2, 2), Some(3.0));
    let agent = game.spawn((0, 0), Goal::at((8, 0)));
    for tick in 0..40 {
        game.agent(agent).get_mut::<Transform>().unwrap().translation.y = (tick % 3) as f32 / 4.0;
        game.run(1);
    }
    assert_eq!((game.told(agent), game.journey(agent).cell()), (vec![], Cell::new(3, 0)));
    game.agent(agent).get_mut::<Transform>().unwrap().translation.y = 3.5;
    game.run(1);
    assert_eq!(game.nav().cell_3d(game.journey(agent).cell()).z, 1);
}

#[test]
fn a_ray_picks_only_what_lies_ahead_of_it() {
    let nav = NavGrid::new(Grid::new(4, 4));
    assert_eq!(nav.pick(Vec3::new(40.0, 40.0, 900.0), Vec3::NEG_Z), Some(Cell::ONE));
    for direction in [Vec3::Z, Vec3::X, Vec3::ZERO, Vec3::NAN] {
        assert_eq!(nav.pick(Vec3::new(40.0, 40.0, 900.0), direction), None);
    }
}

#[test]
fn a_ray_picks_the_top_of_a_hill_and_the_floor_that_is_asked_for() {
    let mut grid = Grid::new_3d(8, 8, 2);
    grid.set_height((4, 2, 0), 2.0).unwrap();
    let nav =
        NavGrid::new(grid).with_layout(Layout::new(1.0).with_plane(Plane::Xz).with_floors(8, 5.0));
    let (eye, above) = (Vec3::new(4.5, 14.0, 6.0), Vec3::new(4.5, 20.0, -2.5));
    for (origin, cell) in [(eye, (4, 2, 0)), (above, (4, 2, 0)), (eye, (1, 6, 0)), (eye, (7, 7, 1))]
    {
        let picked = nav.pick_on_floor(cell.2, origin, nav.position(cell) - origin);
        assert_eq!(
            (picked, nav.cell_at(nav.position(cell))),
            (Some(nav.cell(cell)), nav.cell(cell))
        );
    }
    assert_eq!(nav.pick(eye, nav.position((4, 7, 0)) + Vec3::NEG_Z - eye), None);
    assert_eq!(nav.pick(above, Vec3::Y), None);
}

#[test]
fn a_step_to_another_floor_is_a_leap_even_where_the_rows_touch() {
    let grid = Grid::new(1, 2).with_floors(1).with_profile(Profile::default().flying());
    let kinds: Vec<_> = grid.route((0, 0), (0, 1)).unwrap().steps().map(|it| it.kind).collect();
    assert_eq!(kinds, [bevy_courser::StepKind::Leap]);
}

#[test]
fn an_agent_far_off_the_rows_of_stacked_floors_is_outside() {
    let mut game = Game::new(Grid::new_3d(6, 4, 2));
    game.nav_mut().layout = Layout::new(1.0).with_floors(4, 3.0);
    let agent = game
        .spawn((0, 0), (Goal::at((3, 3)), Solid::default(), Transform::from_xyz(0.5, 1e7, 0.0)));
    game.run(3);
    assert_eq!(game.journey(agent).status(), Status::Failed(NoRoute::StartOutside));
}

#[test]
fn a_barrier_turns_back_a_flyer_that_has_just_set_off_upward() {
    let mut game = Game::new(Grid::new_3d(1, 1, 2).with_profile(Profile::default().flying()));
    let agent = game.spawn((0, 0), Goal::at_3d((0, 0, 1)));
    game.run(2);
    game.nav_mut().set_barrier((0, 0, 0), (0, 0, 1), Barrier::WALL).unwrap();
    game.run(40);
    assert_eq!((game.cell(agent), game.count(Told::Arrived)), ((0, 0), 0));
}

#[test]
fn a_tall_walker_whose_middle_is_a_floor_up_stands_on_the_ground() {
    let mut grid = Grid::new_3d(4, 1, 4);
    grid.fill((0, 0, 0), (3, 0, 0), Terrain::WALL);
    let mut game = Game::new(grid);
    game.nav_mut().layout = Layout::new(1.0).with_floors(1, 1.0);
    let tall = Profile::default().with_voxel_steps(1, 1).unwrap().with_headroom(2).unwrap();
    let middle = Transform::from_translation(game.nav().position((0, 0, 1)) + Vec3::Z);
    let agent = game.spawn((0, 0), (tall, middle, Goal::at_3d((3, 0, 1))));
    game.run(100);
    assert_eq!(game.told(agent), [Told::Arrived]);
    assert_eq!(game.position(agent), game.nav().position((3, 0, 1)) + Vec3::Z);
}
