//! A side view. Click to send the yellow frog and the green tortoise, and collect the gems.
//!
//! Each row is a floor, so voxel steps keep both on top of the blocks, and take them up and down
//! ledges. Ladders are links that they walk. Jumps and drops are links that the game plays as an
//! arc, and that the tortoise refuses: it goes the long way, or as close as it can.

use bevy::prelude::*;
use bevy_courser::{StepKind, prelude::*};

const WATER: Terrain = Terrain(2);
const JUMP: LinkKind = LinkKind(2);
const CELL: f32 = 40.0;
/// `H` is a ladder, which leads up through the block above it.
const MAP: [&str; 18] = [
    "................................",
    "................................",
    "..*..........................*..",
    ".####.......*..............####.",
    ".......##..######...###.........",
    "...............H........##......",
    "...............H................",
    "...............H......*.........",
    "....*..........H....######......",
    "..#################.....H.......",
    "...H.............H......H...##..",
    "...H.............H......H.......",
    "...H......##.....H......H......*",
    "...H.............H......H.....##",
    "...H...#.........H......H...####",
    "...H..###.....*..H......H..#####",
    "###########...#######..#########",
    "###########~~~#######~~#########",
];

/// The share of a jump that has been played.
#[derive(Component, Default)]
struct Jumper(f32);

#[derive(Component)]
struct Gem;

/// A dot of a route.
#[derive(Component)]
struct Dot;

/// The colour of an agent's dots, and how far below its middle they lie.
#[derive(Component)]
struct Trail(Color, f32);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, CourserPlugin::default()))
        .insert_resource(ClearColor(Color::srgb_u8(17, 22, 31)))
        .add_systems(Startup, setup)
        .add_systems(Update, (send, jump, face, collect, show_routes))
        .run();
}

fn symbol(cell: Cell) -> u8 {
    MAP[17 - cell.y as usize].as_bytes()[cell.x as usize]
}

/// A point of a jump. It rises enough to clear the edge of a ledge.
fn arc(nav: &NavGrid, from: Cell, to: Cell, share: f32) -> Vec3 {
    let (from, to) = (nav.position(from), nav.position(to));
    let height = 0.8 * CELL + 0.4 * (to.y - from.y).abs();
    from.lerp(to, share) + Vec3::Y * height * 4.0 * share * (1.0 - share)
}

/// A jump between each two footholds that are near enough, if its arc is clear.
fn jumps(nav: &NavGrid) -> Result<Vec<Link>> {
    let footholds: Vec<_> = nav.bounds().cells().filter(|&cell| nav.is_open(cell)).collect();
    let mut links = Vec::new();
    for (&from, &to) in footholds.iter().flat_map(|a| footholds.iter().map(move |b| (a, b))) {
        let is_near =
            (1..=4).contains(&(to.x - from.x).abs()) && (-7..=2).contains(&(to.y - from.y));
        let is_clear = |nth| {
            let point = arc(nav, from, to, nth as f32 / 32.0);
            let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(Vec2::from);
            corners.iter().all(|it| {
                nav.get(nav.cell_at(point + it.extend(0.0) * CELL / 4.0)) != Some(Terrain::WALL)
            })
        };
        if is_near && (0..32).all(is_clear) {
            links.push(Link::new(from, to, 1.0 + (to - from).as_vec2().length())?.of_kind(JUMP));
        }
    }
    Ok(links)
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) -> Result {
    // What is blocked but transparent bears nobody.
    let walker = Profile::new(Moves::Four)
        .with_voxel_steps(1, 1)?
        .with_blocked(WATER)
        .with_transparent(WATER);
    let terrain = |cell| match symbol(cell) {
        b'#' => Terrain::WALL,
        b'~' => WATER,
        _ => Terrain::GROUND,
    };
    let grid = Grid::from_fn(Bounds::new((0, 0), 32, 18)?, terrain)
        .with_floors(1)
        .with_profile(walker.clone());
    let mut nav = NavGrid::new(grid).with_layout(Layout::new(CELL));
    let mut links = jumps(&nav)?;

    let mut shape = |mesh: Mesh, colour: Color| {
        (Mesh2d(meshes.add(mesh)), MeshMaterial2d(materials.add(colour)))
    };
    for cell in nav.bounds().cells() {
        let mut draw = |colour: [u8; 3], size: Vec2, offset: Vec3| {
            let at = Transform::from_translation(nav.position(cell) + offset);
            commands.spawn((
                Sprite::from_color(Color::srgb_u8(colour[0], colour[1], colour[2]), size),
                at,
            ));
        };
        let is_ladder = |cell: Cell| cell.y >= 0 && symbol(cell) == b'H';
        if symbol(cell) == b'#' {
            draw([55, 65, 84], Vec2::splat(CELL - 1.0), Vec3::ZERO);
            if nav.is_open(cell + Cell::Y) {
                draw([84, 150, 110], vec2(CELL, 8.0), vec3(0.0, 16.0, 0.5));
            }
        } else if symbol(cell) == b'~' {
            draw([20, 68, 100], Vec2::splat(CELL), Vec3::ZERO);
        }
        if is_ladder(cell) || is_ladder(cell - Cell::Y) {
            for side in [-1.0, 1.0] {
                draw([176, 122, 70], vec2(4.0, CELL), vec3(12.0 * side, 0.0, 1.0));
                draw([176, 122, 70], vec2(24.0, 4.0), vec3(0.0, 10.0 * side, 1.0));
            }
        }
        if is_ladder(cell) && !is_ladder(cell - Cell::Y) {
            let length =
                1 + (0..18).take_while(|&up| is_ladder(cell + Cell::Y * up)).count() as i32;
            let ladder = Link::new(cell, cell + Cell::Y * length, 1.5 * length as f32)?;
            links.extend(ladder.of_kind(LinkKind::STAIRS).both_ways());
        }
        if symbol(cell) == b'*' {
            let gem = shape(Rhombus::new(18.0, 26.0).into(), Color::srgb_u8(217, 140, 196));
            commands.spawn((Gem, gem, Transform::from_translation(nav.position(cell).with_z(2.0))));
        }
    }
    nav.add_links(links)?;

    let (yellow, green) = (Color::srgb_u8(255, 215, 94), Color::srgb_u8(120, 210, 190));
    let at = |cell, layer| Transform::from_translation(nav.position(cell).with_z(layer));
    let mut part = |radii: [f32; 2], colour, at: [f32; 3]| {
        (
            shape(Ellipse::new(radii[0], radii[1]).into(), colour),
            Transform::from_translation(at.into()),
        )
    };
    commands.spawn((
        (Agent::new(6.0), walker.clone().with_hand_over(JUMP), Jumper::default()),
        (Trail(yellow, 0.0), at((1, 2), 6.0), Visibility::default()),
        children![
            part([15.0, 12.0], yellow, [0.0, -8.0, 0.0]),
            part([7.0, 7.0], yellow, [7.0, 4.0, 0.0]),
            part([3.0, 3.0], Color::BLACK, [9.0, 5.0, 0.5]),
        ],
    ));
    commands.spawn((
        (Agent::new(4.0), walker.with_blocked(JUMP)),
        (Trail(green, 12.0), at((0, 2), 5.0), Visibility::default()),
        children![
            part([17.0, 11.0], green.darker(0.2), [-3.0, -9.0, 0.2]),
            part([8.0, 6.0], green, [17.0, -9.0, 0.0]),
            part([2.0, 2.0], Color::BLACK, [20.0, -8.0, 0.5]),
        ],
    ));
    commands.spawn((Camera2d, Transform::from_xyz(640.0, 360.0, 0.0)));
    commands.spawn(nav);
    Ok(())
}

fn send(
    buttons: Res<ButtonInput<MouseButton>>,
    (window, camera): (Single<&Window>, Single<(&Camera, &GlobalTransform)>),
    nav: Single<&NavGrid>,
    agents: Query<Entity, With<Agent>>,
    mut commands: Commands,
) {
    let ray = window.cursor_position().and_then(|at| camera.0.viewport_to_world(camera.1, at).ok());
    if buttons.just_pressed(MouseButton::Left)
        && let Some(cell) = ray.and_then(|ray| nav.pick(ray.origin, *ray.direction))
        && let Some(foothold) = nav.nearest_open(cell, nav.profile())
    {
        for agent in &agents {
            commands.entity(agent).insert(Goal::at(foothold).or_closest());
        }
    }
}

/// The plugin hands the frog over at the start of a jump, and takes it back where it lands.
fn jump(
    time: Res<Time>,
    nav: Single<&NavGrid>,
    mut jumpers: Query<(Entity, &HandOver, &mut Jumper, &mut Transform)>,
    mut commands: Commands,
) {
    for (entity, HandOver { step, .. }, mut jumper, mut transform) in &mut jumpers {
        let seconds = 0.3 + 0.06 * (step.to - step.from).as_vec2().length();
        jumper.0 = (jumper.0 + time.delta_secs() / seconds).min(1.0);
        transform.translation =
            arc(&nav, step.from, step.to, jumper.0).with_z(transform.translation.z);
        if jumper.0 >= 1.0 {
            jumper.0 = 0.0;
            commands.entity(entity).remove::<HandOver>();
        }
    }
}

fn face(mut agents: Query<(&Journey, &mut Transform)>) {
    for (journey, mut transform) in &mut agents {
        if let Some((step, _)) = journey.step().filter(|(step, _)| step.to.x != step.from.x) {
            transform.scale.x = (step.to.x - step.from.x).signum() as f32;
        }
    }
}

fn collect(
    gems: Query<(Entity, &Transform), With<Gem>>,
    agents: Query<&Transform, With<Agent>>,
    mut window: Single<&mut Window>,
    mut commands: Commands,
) {
    for (gem, at) in &gems {
        if agents.iter().any(|it| it.translation.distance(at.translation) < CELL / 2.0) {
            commands.entity(gem).despawn();
        }
    }
    let title = format!("{} gems left. Click to go", gems.count());
    window.reborrow().map_unchanged(|it| &mut it.title).set_if_neq(title);
}

fn show_routes(
    nav: Single<&NavGrid>,
    agents: Query<(&Journey, &Route, &Trail)>,
    dots: Query<Entity, With<Dot>>,
    mut commands: Commands,
) {
    for dot in &dots {
        commands.entity(dot).despawn();
    }
    for (journey, route, &Trail(colour, drop)) in &agents {
        for step in journey.ahead(route).steps() {
            // Ladders are the only links that go straight up.
            let is_jump = step.kind == StepKind::Link && step.from.x != step.to.x;
            let count = 2 * (step.to - step.from).abs().element_sum();
            for share in (1..=count).map(|nth| nth as f32 / count as f32) {
                let straight = nav.position(step.from).lerp(nav.position(step.to), share);
                let point = if is_jump { arc(&nav, step.from, step.to, share) } else { straight };
                let at = Transform::from_translation(point + vec3(drop / 2.0, -drop, 3.0));
                commands.spawn((Dot, Sprite::from_color(colour, Vec2::splat(4.0)), at));
            }
        }
    }
}
