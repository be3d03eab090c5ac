//! A 3D game: the grid lies in the XZ plane, and is drawn by the debug gizmos. The pawn follows the
//! ground: it needs the ramp to get up, but drops off the cliff. Click to send it, and right-click
//! to build.

use bevy::prelude::*;
use bevy_courser::{CourserGizmosPlugin, Plane, prelude::*};

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, CourserPlugin::default(), CourserGizmosPlugin))
        .insert_resource(ClearColor(Color::srgb_u8(17, 22, 31)))
        .add_systems(Startup, setup)
        .add_systems(Update, click)
        .run();
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let mut grid = Grid::new(16, 12).with_profile(Profile::default().with_climb(0.35, 1.5)?);
    grid.fill((3, 0), (3, 6), Terrain::WALL);
    for cell in grid.bounds().cells() {
        let height = match (cell.x, cell.y) {
            (10.., 4..) => 1.5,
            (x @ 6.., 8..) => 0.3 * (x - 5) as f32,
            _ => 0.0,
        };
        grid.set_height(cell, height)?;
    }
    let nav = NavGrid::new(grid).with_layout(Layout::new(1.0).with_plane(Plane::Xz));
    for cell in nav.bounds().cells() {
        // The top of each column lies just under the gizmos.
        let depth = nav.height(cell) + 0.3;
        let colour = Color::srgb_u8(39, 48, 62).lighter(0.08 * nav.height(cell));
        commands.spawn((
            Mesh3d(meshes.add(Cuboid::new(1.0, depth, 1.0))),
            MeshMaterial3d(materials.add(colour)),
            Transform::from_translation(nav.position(cell) - Vec3::Y * (depth / 2.0 + 0.03)),
        ));
    }
    let view = Transform::from_xyz(5.0, 11.0, 8.0).looking_at(nav.position((8, 5)), Vec3::Y);
    commands.spawn((
        Camera3d::default(),
        bevy::core_pipeline::tonemapping::Tonemapping::None,
        view,
    ));
    commands.spawn((DirectionalLight { illuminance: 2500.0, ..default() }, view));
    commands.spawn((
        Mesh3d(meshes.add(Cuboid::new(0.4, 0.6, 0.8))),
        MeshMaterial3d(materials.add(Color::srgb(1.0, 0.8, 0.3))),
        // It keeps this height above the ground.
        Transform::from_translation(nav.position((1, 1)) + Vec3::Y * 0.3),
        Agent::new(3.0).smoothed().turning(8.0),
        Goal::at((14, 5)),
    ));
    commands.spawn(nav);
    Ok(())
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
