//! A complete game: a pawn walks round a wall, and then to wherever you click. Right-click to build.

use bevy::prelude::*;
use bevy_courser::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, CourserPlugin::default()))
        .add_systems(Startup, setup)
        .add_systems(Update, (click, draw_walls))
        .run();
}

fn setup(mut commands: Commands) {
    let mut grid = Grid::new(30, 20);
    grid.fill((14, 0), (14, 15), Terrain::WALL);
    let nav = NavGrid::new(grid);
    commands.spawn((Camera2d, Transform::from_translation(nav.position((15, 10)))));
    let pawn = Sprite::from_color(Color::srgb(1.0, 0.8, 0.3), Vec2::splat(22.0));
    commands
        .spawn((pawn, Transform::from_translation(nav.position((2, 2))), Goal::at((27, 3))))
        .observe(|arrived: On<Arrived>| info!("arrived at {}", arrived.cell));
    commands.spawn(nav);
}

fn click(
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    pawn: Single<Entity, With<Agent>>,
    mut nav: Single<&mut NavGrid>,
    mut commands: Commands,
) {
    let ray = window.cursor_position().and_then(|at| camera.0.viewport_to_world(camera.1, at).ok());
    let Some(cell) = ray.and_then(|ray| nav.pick(ray.origin, *ray.direction)) else { return };
    if buttons.just_pressed(MouseButton::Left) {
        commands.entity(*pawn).insert(Goal::at(cell));
    } else if buttons.pressed(MouseButton::Right) {
        nav.set(cell, Terrain::WALL);
    }
}

#[derive(Component)]
struct Wall;

fn draw_walls(
    nav: Single<&NavGrid, Changed<NavGrid>>,
    walls: Query<Entity, With<Wall>>,
    mut commands: Commands,
) {
    walls.iter().for_each(|wall| commands.entity(wall).despawn());
    for cell in nav.bounds().cells().filter(|&cell| !nav.is_open(cell)) {
        let brick = Sprite::from_color(Color::srgb(0.5, 0.55, 0.6), Vec2::splat(31.0));
        commands.spawn((Wall, brick, Transform::from_translation(nav.position(cell))));
    }
}
