//! Where agents are in the world, and when they move.

use bevy_courser::Plane;
use glam::Quat;

use super::*;

#[test]
fn the_grids_transform_places_its_cells_and_carries_its_children() {
    let mut game = Game::new(Grid::new(9, 9));
    let turned = Transform::from_xyz(100.0, 0.0, 0.0)
        .with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    game.agent(game.grid).insert(turned);
    game.run(1);
    assert_eq!(game.nav().pick(Vec3::new(84.0, 80.0, 9.0), Vec3::NEG_Z), Some(Cell::new(2, 0)));
    let sibling = game.spawn((0, 0), Goal::at((2, 0)));
    game.follow(sibling);
    game.run(2);
    assert!(game.position(sibling).abs_diff_eq(Vec3::new(84.0, 80.0, 0.0), 0.01));

    let aboard = (ChildOf(game.grid), Transform::from_xyz(16.0, 16.0, 0.0), Goal::at((2, 0)));
    let child = game.app.world_mut().spawn(aboard).id();
    for _ in 0..40 {
        game.agent(game.grid).get_mut::<Transform>().unwrap().translation.y += 5.0;
        game.run(1);
    }
    assert_eq!(
        (game.position(child), game.told(child)),
        (Vec3::new(80.0, 16.0, 0.0), vec![Told::Arrived])
    );
}

#[test]
fn stairs_take_an_agent_to_the_floor_above() {
    let mut grid = Grid::new(4, 8);
    grid.fill((0, 3), (3, 3), Terrain::WALL);
    grid.link_both_ways((3, 0), (3, 4), 1.0).unwrap();
    let mut game = Game::new(grid);
    game.nav_mut().layout = Layout::new(1.0).with_plane(Plane::Xz).with_floors(4, 3.0);
    let agent = game.spawn((0, 0), Goal::at((0, 4)));
    game.follow(agent);
    game.run(2);
    assert_eq!(game.position(agent), Vec3::new(0.5, 3.0, -0.5));
}

#[test]
fn a_unit_of_even_size_stands_in_the_middle_of_its_cells() {
    let mut game = Game::new(Grid::new(6, 2));
    let parts = (
        Transform::from_xyz(32.0, 32.0, 0.0),
        Profile::default().with_size(2).unwrap(),
        Goal::at((4, 0)),
    );
    let agent = game.app.world_mut().spawn(parts).id();
    game.follow(agent);
    game.run(2);
    assert_eq!(game.position(agent), Vec3::new(160.0, 32.0, 0.0));
}

#[test]
fn the_plugin_ticks_in_the_schedule_of_the_games_choice() {
    let mut game = Game::with(Grid::new(9, 1), CourserPlugin::default().in_schedule(Update));
    game.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(5)));
    let agent = game.spawn((0, 0), Goal::at((8, 0)));
    game.run(1);
    assert!((game.position(agent).x - 16.64).abs() < 0.001);
}
