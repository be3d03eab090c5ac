//! Drag a box round some units, and right-click to send them. They keep their shape where there is
//! room, and flow through the gates. Soldiers make way for tanks, and keep out of a tower's reach if
//! they can. Press B to put up a building under the pointer, or T a tower, and X to pull one down.

use bevy::prelude::*;
use bevy_courser::prelude::*;

const SIZE: UVec2 = UVec2::new(64, 36);
const CELL: f32 = 20.0;
const DANGER: CostLayer = CostLayer(0);
const TOWER_REACH: u32 = 4;

const GRASS: Color = Color::srgb_u8(38, 54, 48);
const STONE: Color = Color::srgb_u8(112, 120, 130);
const ROOF: Color = Color::srgb_u8(158, 122, 88);
const ENEMY: Color = Color::srgb_u8(232, 104, 84);
const SOLDIER: Color = Color::srgb_u8(116, 176, 240);
const TANK: Color = Color::srgb_u8(70, 118, 190);
const CHOSEN: Color = Color::srgb_u8(255, 214, 102);

fn main() {
    let title = "Drag to select · right-click to send · B builds · T adds a tower · X pulls down";
    let primary_window = Some(Window { title: title.into(), ..default() });
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window, ..default() }))
        .add_plugins(CourserPlugin::default())
        .insert_resource(ClearColor(GRASS.darker(0.02)))
        .init_resource::<Pointer>()
        .add_systems(Startup, (lay_out_the_town, raise_an_army).chain())
        .add_systems(Update, (find_pointer, (select, send, build, fade_markers)).chain())
        .run();
}

#[derive(Resource, Default)]
struct Pointer(Vec2);

/// A unit, with the ring that shows whether it is selected.
#[derive(Component)]
struct Unit {
    ring: Entity,
    is_selected: bool,
}

/// The box that is being dragged.
#[derive(Component)]
struct Frame;

/// Shows where the last order was given.
#[derive(Component)]
struct Marker;

fn block(colour: Color, cells: Vec2, place: Vec3) -> impl Bundle {
    (Sprite::from_color(colour, cells * CELL), Transform::from_translation(place))
}

fn building(place: Vec3) -> impl Bundle {
    let ridge = block(ROOF.darker(0.08), Vec2::new(3.0, 1.5), Vec3::new(0.0, -0.75 * CELL, 0.1));
    (
        Obstacle::default().with_size(3, 3),
        block(ROOF, Vec2::splat(3.0), place.with_z(1.0)),
        children![ridge],
    )
}

fn tower(place: Vec3) -> impl Bundle {
    let reach = block(
        ENEMY.with_alpha(0.08),
        Vec2::splat(2.0 * TOWER_REACH as f32 + 1.0),
        Vec3::NEG_Z * 0.5,
    );
    let threat = Influence::new(DANGER, TOWER_REACH, 8.0);
    (Obstacle::default(), threat, block(ENEMY, Vec2::ONE, place.with_z(1.0)), children![reach])
}

fn lay_out_the_town(mut commands: Commands) {
    let mut nav = NavGrid::new(Grid::new(SIZE.x, SIZE.y)).with_layout(Layout::new(CELL));
    for [first, last] in [[0, 5], [7, 15], [21, 29], [33, 35]] {
        nav.fill((30, first), (31, last), Terrain::WALL);
        let middle = nav.position((30, first)).midpoint(nav.position((31, last)));
        commands.spawn(block(STONE, Vec2::new(2.0, (last - first + 1) as f32), middle));
    }
    for cell in [(24, 30), (23, 5), (39, 27), (44, 31), (57, 31), (58, 4), (37, 3)] {
        commands.spawn(building(nav.position(cell)));
    }
    let middle = (SIZE.as_vec2() * CELL / 2.0).extend(-1.0);
    commands.spawn(block(GRASS, SIZE.as_vec2(), middle));
    commands.spawn(tower(nav.position((42, 10))));
    commands.spawn((Frame, block(CHOSEN.with_alpha(0.06), Vec2::ZERO, Vec3::ZERO)));
    let view = bevy::camera::ScalingMode::AutoMin {
        min_width: SIZE.x as f32 * CELL,
        min_height: SIZE.y as f32 * CELL,
    };
    commands.spawn((
        Camera2d,
        Projection::Orthographic(OrthographicProjection {
            scaling_mode: view,
            ..OrthographicProjection::default_2d()
        }),
        Transform::from_translation(middle),
    ));
    commands.spawn(nav);
}

fn raise_an_army(
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) -> Result {
    let mut paint = |colour| MeshMaterial2d(materials.add(colour));
    let [soldier, tank, gun, chosen] =
        [SOLDIER, TANK, Color::srgb_u8(226, 236, 248), CHOSEN].map(&mut paint);
    let [disc, ring, barrel] =
        [Circle::new(1.0).into(), Annulus::new(0.85, 1.1).into(), Rectangle::new(1.0, 0.3).into()]
            .map(|mesh: Mesh| Mesh2d(meshes.add(mesh)));
    let mut enlist = |point: Vec2, body: FreeMoving, colour: &MeshMaterial2d<ColorMaterial>| {
        let place = Transform::from_translation((point * CELL).extend(2.0))
            .with_scale(Vec2::splat(body.radius * CELL).extend(1.0));
        let ring =
            (ring.clone(), chosen.clone(), Visibility::Hidden, Transform::from_xyz(0.0, 0.0, 0.1));
        let ring = commands.spawn(ring).id();
        let barrel = (barrel.clone(), gun.clone(), Transform::from_xyz(0.5, 0.0, 0.2));
        let unit = (Unit { ring, is_selected: false }, body, place, disc.clone(), colour.clone());
        commands.spawn((unit, children![barrel])).add_child(ring).id()
    };
    let ranks = |nth: u16, files: u16| Vec2::new((nth / files).into(), (nth % files).into());
    let on_foot = FreeMoving::new(0.32).with_acceleration(30.0);
    let soldiers: Vec<_> = (0..264)
        .map(|nth| enlist(Vec2::new(7.0, 7.5) + ranks(nth, 22), on_foot, &soldier))
        .collect();
    let on_tracks = FreeMoving::new(0.8).with_acceleration(6.0).with_turn_limit(3.0);
    let tanks: Vec<_> = (0..16)
        .map(|nth| enlist(Vec2::new(2.0, 10.0) + 2.3 * ranks(nth, 8), on_tracks, &tank))
        .collect();

    let wary = Profile::default().with_layer(DANGER, 1.0)?;
    for soldier in soldiers {
        commands.entity(soldier).insert((Agent::new(5.0).turning(10.0), wary.clone()));
    }
    for tank in tanks {
        commands.entity(tank).insert((Agent::new(4.0).turning(3.0), RightOfWay::weight(1)));
    }
    Ok(())
}

fn find_pointer(
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut pointer: ResMut<Pointer>,
) {
    if let Some(Ok(point)) =
        window.cursor_position().map(|at| camera.0.viewport_to_world_2d(camera.1, at))
    {
        pointer.0 = point;
    }
}

fn select(
    (buttons, pointer): (Res<ButtonInput<MouseButton>>, Res<Pointer>),
    mut frame: Single<(&mut Sprite, &mut Transform), With<Frame>>,
    mut units: Query<(&mut Unit, &FreeMoving, &Transform), Without<Frame>>,
    mut rings: Query<&mut Visibility>,
    mut corner: Local<Vec2>,
) -> Result {
    if buttons.just_pressed(MouseButton::Left) {
        *corner = pointer.0;
    }
    let (area, is_dragging) =
        (Rect::from_corners(*corner, pointer.0), buttons.pressed(MouseButton::Left));
    frame.0.custom_size = Some(if is_dragging { area.size() } else { Vec2::ZERO });
    frame.1.translation = area.center().extend(3.0);
    if is_dragging || buttons.just_released(MouseButton::Left) {
        for (mut unit, body, place) in &mut units {
            unit.is_selected = area.inflate(body.radius * CELL).contains(place.translation.xy());
            *rings.get_mut(unit.ring)? =
                if unit.is_selected { Visibility::Inherited } else { Visibility::Hidden };
        }
    }
    Ok(())
}

fn send(
    (buttons, pointer): (Res<ButtonInput<MouseButton>>, Res<Pointer>),
    units: Query<(Entity, &Unit)>,
    mut commands: Commands,
) {
    if buttons.just_pressed(MouseButton::Right) {
        let selected = units.iter().filter(|it| it.1.is_selected).map(|it| it.0);
        commands.queue(GroupOrder::new(selected, pointer.0.extend(0.0)));
        commands.spawn((Marker, block(CHOSEN, Vec2::ONE, pointer.0.extend(3.0))));
    }
}

fn fade_markers(
    mut markers: Query<(Entity, &mut Transform), With<Marker>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (marker, mut place) in &mut markers {
        place.scale -= 1.5 * time.delta_secs();
        place.rotate_z(4.0 * time.delta_secs());
        if place.scale.x <= 0.0 {
            commands.entity(marker).despawn();
        }
    }
}

fn build(
    (keys, pointer): (Res<ButtonInput<KeyCode>>, Res<Pointer>),
    nav: Single<&NavGrid>,
    buildings: Query<(Entity, &Obstacle, &Transform)>,
    mut commands: Commands,
) {
    let cell = nav.cell_at(pointer.0.extend(0.0));
    if keys.just_pressed(KeyCode::KeyB) {
        commands.spawn(building(nav.position(cell)));
    } else if keys.just_pressed(KeyCode::KeyT) {
        commands.spawn(tower(nav.position(cell)));
    } else if keys.just_pressed(KeyCode::KeyX) {
        for (building, ..) in
            buildings.iter().filter(|it| it.1.cells(&nav, it.2.translation).contains(&cell))
        {
            commands.entity(building).despawn();
        }
    }
}
