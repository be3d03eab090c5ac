//! A 3D game: the grid lies in the XZ plane, and is drawn by the debug gizmos. Click to send the
//! pawn, and right-click to build.

use bevy::prelude::*;
use bevy_courser::{CourserGizmosPlugin, Plane, prelude::*};

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, CourserPlugin::default(), CourserGizmosPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, click)
        .run();
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut grid = Grid::new(16, 12);
    grid.fill((7, 0), (7, 8), Terrain::WALL);
    let nav = NavGrid::new(grid).with_layout(Layout::new(1.0).with_plane(Plane::Xz));
    let view = Transform::from_xyz(8.0, 13.0, 7.0).looking_at(nav.position((8, 5)), Vec3::Y);
    commands.spawn((
        Camera3d::default(),
        bevy::core_pipeline::tonemapping::Tonemapping::None,
        view,
    ));
    commands.spawn((DirectionalLight { illuminance: 2500.0, ..default() }, view));
    commands.spawn((
        Mesh3d(meshes.add(Cuboid::new(0.4, 0.6, 0.8))),
        MeshMaterial3d(materials.add(Color::srgb(1.0, 0.8, 0.3))),
        // The plugin leaves the height alone.
        Transform::from_translation(nav.position((1, 1)) + Vec3::Y * 0.3),
        Agent::new(3.0).smoothed().turning(8.0),
        Goal::at((14, 2)),
    ));
    commands.spawn(nav);
}

fn click(
    buttons: Res<ButtonInput<MouseButton>>,
    (window, camera): (Single<&Window>, Single<(&Camera, &GlobalTransform)>),
    pawn: Single<Entity, With<Agent>>,
    mut nav: Single<&mut NavGrid>,
    mut commands: Commands,
) {
    let ray = window.cursor_position().and_then(|at| camera.0.viewport_to_world(camera.1, at).ok());
    match ray.and_then(|ray| nav.pick(ray.origin, *ray.direction)) {
        Some(cell) if buttons.just_pressed(MouseButton::Left) => {
            _ = commands.entity(*pawn).insert(Goal::at(cell).or_closest())
        }
        Some(cell) if buttons.pressed(MouseButton::Right) => _ = nav.set(cell, Terrain::WALL),
        _ => {}
    }
}
