//! A world of blocks. Click to send the yellow walker and the pink flyer. Right-click to dig a block
//! out, or with Shift to build one. The left and right arrows turn the view.
//!
//! The walker is two blocks tall, steps up one and drops three. The flyer goes through any gap.

use bevy::{
    core_pipeline::tonemapping::Tonemapping,
    prelude::*,
    shape::{Aabb3d, RayCast3d},
};
use bevy_courser::{Plane, Rows, prelude::*};

/// Columns, rows and floors, which in the world are X, Z and Y.
const SIZE: IVec3 = IVec3::new(18, 14, 9);
const MIDDLE: Vec3 = Vec3::new(9.0, 1.0, 7.0);
const YELLOW: Color = Color::srgb_u8(255, 215, 94);
const PINK: Color = Color::srgb_u8(240, 140, 210);

#[derive(Component)]
struct Block(IVec3);

/// The colour of an agent's route, and how far above the floor that is drawn.
#[derive(Component)]
struct Trail(Color, f32);

#[derive(Resource)]
struct Art {
    cube: Handle<Mesh>,
    /// One for each floor.
    colours: Vec<Handle<StandardMaterial>>,
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, CourserPlugin::default()))
        .insert_resource(ClearColor(Color::srgb_u8(17, 22, 31)))
        .add_systems(Startup, setup)
        .add_systems(Update, (click, orbit, draw_routes))
        .run();
}

fn world() -> Grid {
    let mut grid = Grid::new_3d(SIZE.x as u32, SIZE.y as u32, SIZE.z as u32);
    let mut fill = |from: [i32; 3], to: [i32; 3], terrain| {
        grid.fill(IVec3::from(from), IVec3::from(to), terrain)
    };
    fill([0, 0, 0], [17, 13, 0], Terrain::WALL);
    // A terraced hill, with a bridge to a tower.
    for floor in 1..=4 {
        fill([0, 0, floor], [6 - floor, 8 - floor, floor], Terrain::WALL);
    }
    fill([3, 2, 4], [7, 2, 4], Terrain::WALL);
    fill([8, 1, 1], [9, 3, 4], Terrain::WALL);
    // A wall, with a hole that is too low for the walker and a gate that is not.
    fill([12, 0, 1], [12, 13, 3], Terrain::WALL);
    fill([12, 7, 1], [12, 7, 1], Terrain::GROUND);
    fill([12, 12, 1], [12, 12, 2], Terrain::GROUND);
    // An island that only the flyer can reach, until the player builds up to it.
    fill([15, 1, 5], [17, 3, 5], Terrain::WALL);
    grid
}

fn block(nav: &NavGrid, art: &Art, cell: IVec3) -> impl Bundle + use<> {
    // A cell's position is the middle of its floor.
    let at = Transform::from_translation(nav.position(cell) + Vec3::Y * 0.5);
    (
        Block(cell),
        Mesh3d(art.cube.clone()),
        MeshMaterial3d(art.colours[cell.z as usize].clone()),
        at,
    )
}

fn setup(
    mut commands: Commands,
    mut window: Single<&mut Window>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    window.title = "Click: go. Right-click: dig. Shift and right-click: build. Arrows: turn".into();
    let layout = Layout::new(1.0).with_plane(Plane::Xz).with_rows(Rows::Down);
    let nav = NavGrid::new(world()).with_layout(layout.with_floors(SIZE.y as u32, 1.0));

    let mut matt =
        |base_color| materials.add(StandardMaterial { base_color, reflectance: 0.0, ..default() });
    let shade =
        |floor| Color::srgb_u8(52, 92, 76).mix(&Color::srgb_u8(170, 180, 215), floor as f32 / 7.0);
    let art = Art {
        cube: meshes.add(Cuboid::from_length(0.97)),
        colours: (0..SIZE.z).map(|floor| matt(shade(floor))).collect(),
    };
    for cell in nav.bounds().cells().filter(|&cell| !nav.is_open(cell)) {
        commands.spawn(block(&nav, &art, nav.cell_3d(cell)));
    }

    // Each keeps the height above its floor that it starts with.
    let at = |cell: (i32, i32, i32), lift| {
        Transform::from_translation(nav.position(cell) + Vec3::Y * lift)
    };
    commands.spawn((
        Agent::new(4.0).turning(10.0),
        Profile::default().with_voxel_steps(1, 3)?.with_headroom(2)?,
        (Mesh3d(meshes.add(Capsule3d::new(0.33, 1.1))), MeshMaterial3d(matt(YELLOW))),
        (Trail(YELLOW, 0.1), at((6, 11, 1), 0.9)),
    ));
    let dart = Cone::new(0.4, 0.9)
        .mesh()
        .build()
        .rotated_by(Quat::from_rotation_arc(Vec3::Y, Vec3::NEG_Z));
    commands.spawn((
        Agent::new(5.0).turning(8.0),
        Profile::default().flying(),
        (Mesh3d(meshes.add(dart)), MeshMaterial3d(matt(PINK))),
        (Trail(PINK, 0.5), at((3, 11, 3), 0.5)),
    ));

    let view =
        Transform::from_translation(MIDDLE + vec3(6.0, 16.0, 18.0)).looking_at(MIDDLE, Vec3::Y);
    commands.spawn((
        Camera3d::default(),
        Tonemapping::None,
        view,
        AmbientLight { brightness: 350.0, ..default() },
    ));
    let sun = DirectionalLight { illuminance: 2800.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(-1.0, 5.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));
    commands.insert_resource(art);
    commands.spawn(nav);
    Ok(())
}

fn click(
    (buttons, keys, art): (Res<ButtonInput<MouseButton>>, Res<ButtonInput<KeyCode>>, Res<Art>),
    (window, camera): (Single<&Window>, Single<(&Camera, &GlobalTransform)>),
    (blocks, agents): (Query<(Entity, &Block, &Transform)>, Query<Entity, With<Agent>>),
    mut nav: Single<&mut NavGrid>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    let ray = window.cursor_position().and_then(|at| camera.0.viewport_to_world(camera.1, at).ok());
    let Some(ray) = ray else { return };
    let cast = RayCast3d::from_ray(ray, 100.0);
    let hits = blocks.iter().filter_map(|(entity, block, at)| {
        let distance = cast.aabb_intersection_at(&Aabb3d::new(at.translation, Vec3::splat(0.5)))?;
        Some((distance, entity, block.0, at))
    });
    let Some((distance, entity, cell, at)) = hits.min_by(|a, b| a.0.total_cmp(&b.0)) else {
        return;
    };
    let outward = ray.get_point(distance) - at.translation;
    let face = outward.signum() * Vec3::AXES[outward.abs().max_position()];
    let before = cell + face.xzy().as_ivec3();
    gizmos.cube(at.with_scale(Vec3::splat(1.02)), Color::WHITE);

    if buttons.just_pressed(MouseButton::Left) {
        for agent in &agents {
            commands.entity(agent).insert(Goal::at_3d(before).or_closest());
        }
    } else if buttons.just_pressed(MouseButton::Right) {
        if !keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]) {
            // The lowest floor is bedrock.
            if cell.z > 0 {
                nav.set(cell, Terrain::GROUND);
                commands.entity(entity).despawn();
            }
        } else if nav.set(before, Terrain::WALL) == Some(Terrain::GROUND) {
            commands.spawn(block(&nav, &art, before));
        }
    }
}

fn orbit(
    (time, keys): (Res<Time>, Res<ButtonInput<KeyCode>>),
    mut camera: Single<&mut Transform, With<Camera3d>>,
) {
    let way =
        f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft));
    camera.rotate_around(MIDDLE, Quat::from_rotation_y(1.5 * way * time.delta_secs()));
}

fn draw_routes(
    nav: Single<&NavGrid>,
    agents: Query<(&Journey, &Route, &Trail)>,
    mut gizmos: Gizmos,
) {
    for (journey, route, &Trail(colour, lift)) in &agents {
        gizmos.linestrip(
            journey.ahead(route).cells().map(|it| nav.position(it) + Vec3::Y * lift),
            colour,
        );
    }
}
