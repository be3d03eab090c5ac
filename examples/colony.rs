//! A farm on two floors, with thin walls, doors and stairs. Pawns take the nearest job, and carry
//! cabbages up to the loft. The goat eats them, but cannot open doors: wall it out.
//!
//! Drag to order walls round some cells. Right-click a wall to make it a door, and a door or an order
//! to remove it. Tab shows the other floor. An order that no pawn can reach turns red.

use bevy::{prelude::*, sprite::Anchor};
use bevy_courser::prelude::*;

const DOOR: Barrier = Barrier(2);
const CELL: f32 = 40.0;
const ROWS: u32 = 18;
/// Floors are stacked along Z, and the camera sees only what is below it.
const STOREY: f32 = 100.0;
const STORE: IVec3 = IVec3::new(27, 7, 1);
const ORDERED: Color = Color::srgba(0.4, 0.65, 1.0, 0.6);

#[derive(Component)]
struct Pawn;

#[derive(Component)]
struct Goat;

/// Work that can be done from either of two cells: a wall between them, or else a cabbage.
#[derive(Component)]
struct Job([Cell; 2]);

#[derive(Component)]
struct Cabbage;

#[derive(Component)]
enum Task {
    Work(Entity),
    Carry(Entity),
}

/// How far open it is, from 0 to 1.
#[derive(Component)]
struct Door(f32);

/// The rectangle that is being dragged, and the cell where that began.
#[derive(Component)]
struct Selection(Option<Cell>);

#[derive(Resource, Default)]
struct Farm {
    stored: u32,
    eaten: u32,
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, CourserPlugin::default()))
        .insert_resource(ClearColor(Color::srgb_u8(17, 22, 31)))
        .init_resource::<Farm>()
        .add_systems(Startup, setup)
        .add_systems(Update, (view, order, grow, find_work, graze, open_doors).chain())
        .add_observer(finish)
        .add_observer(give_up)
        .run();
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) -> Result {
    let pawn = Profile::default().with_cost(DOOR, 2.0)?.with_hand_over(DOOR);
    let mut grid = Grid::new_3d(32, ROWS, 2).with_profile(pawn);
    // Upstairs there is only the loft to stand on. The stairs take up three cells of each floor.
    grid.fill((0, 0, 1), (31, 17, 1), Terrain::WALL);
    grid.fill((20, 5, 1), (29, 13, 1), Terrain::GROUND);
    grid.fill((24, 13, 0), (26, 13, 1), Terrain::WALL);
    let stairs = Link::new(grid.cell((23, 13, 0)), grid.cell((27, 13, 1)), 5.0)?;
    grid.add_links(stairs.of_kind(LinkKind::STAIRS).both_ways())?;
    let nav = NavGrid::new(grid).with_layout(Layout::new(CELL).with_floors(ROWS, STOREY));

    let lens = OrthographicProjection { near: 0.0, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::from(lens), Transform::from_xyz(640.0, 360.0, 90.0)));
    let veil = Sprite::from_color(Color::srgba_u8(10, 13, 20, 170), Vec2::splat(9000.0));
    commands.spawn((veil, Transform::from_xyz(0.0, 0.0, STOREY - 5.0)));
    commands.spawn((Selection(None), Sprite::from_color(ORDERED.with_alpha(0.15), Vec2::ZERO)));
    for cell in nav.bounds().cells() {
        let colour = match nav.cell_3d(cell).to_array() {
            [x @ 24..=26, 13, _] => Color::srgb_u8(217, 140, 196).darker(0.12 * (26 - x) as f32),
            _ if !nav.is_open(cell) => continue,
            [26..=28, 6..=8, 1] => Color::srgb_u8(128, 108, 62),
            [.., 1] => Color::srgb_u8(84, 70, 58),
            [20..=29, 5..=13, _] => Color::srgb_u8(55, 62, 78),
            [7..=12, 6..=11, _] => Color::srgb_u8(66, 50, 42),
            _ => Color::srgb_u8(32, 52, 48),
        };
        let at = Transform::from_translation(nav.position(cell));
        commands.spawn((Sprite::from_color(colour, Vec2::splat(CELL - 1.0)), at));
    }
    let doors = [(19, 8, 0), (22, 4, 0), (24, 7, 1), (27, 10, 1)].map(|it| nav.cell(it));
    for corners in [[(20, 5, 0), (29, 13, 0)], [(20, 5, 1), (29, 13, 1)], [(25, 5, 1), (29, 9, 1)]]
    {
        let is_outer = |[_, outside]: &[Cell; 2]| corners[0].0 == 20 || nav.is_open(*outside);
        for side in sides_round(corners.map(|it| nav.cell(it))).filter(is_outer) {
            let barrier = if doors.contains(&side[1]) { DOOR } else { Barrier::WALL };
            build(commands.spawn(between(&nav, side)), barrier);
        }
    }

    let at = |cell| Transform::from_translation(nav.position(cell) + Vec3::Z * 5.0);
    let mut shape = |mesh: Mesh, colour: Color| {
        (Mesh2d(meshes.add(mesh)), MeshMaterial2d(materials.add(colour)))
    };
    for row in 7..11 {
        let body = shape(Ellipse::new(10.0, 15.0).into(), Color::srgb_u8(255, 215, 94));
        let head = shape(Circle::new(7.0).into(), Color::srgb_u8(150, 105, 60));
        commands
            .spawn((Pawn, Solid::default(), Agent::new(5.0).turning(12.0), body, at((22, row))))
            .with_child((head, Transform::from_xyz(2.0, 0.0, 1.0)));
    }
    let body = shape(Ellipse::new(15.0, 9.0).into(), Color::WHITE);
    let horns = shape(
        Triangle2d::new(vec2(22.0, 0.0), vec2(7.0, 9.0), vec2(7.0, -9.0)).into(),
        Color::srgb_u8(160, 165, 175),
    );
    // The default profile passes no barrier.
    commands
        .spawn((
            Goat,
            Profile::default(),
            Solid::default(),
            Agent::new(1.5).turning(5.0),
            body,
            at((2, 15)),
        ))
        .with_child((horns, Transform::from_xyz(0.0, 0.0, 1.0)));
    let cabbage = shape(RegularPolygon::new(11.0, 7).into(), Color::srgb_u8(130, 205, 130));
    commands.insert_resource(CabbageLook(cabbage));
    commands.spawn(nav);
    Ok(())
}

#[derive(Resource)]
struct CabbageLook((Mesh2d, MeshMaterial2d<ColorMaterial>));

/// The sides round a rectangle, each as the cell inside and the one outside.
fn sides_round([a, b]: [Cell; 2]) -> impl Iterator<Item = [Cell; 2]> {
    let (min, max) = (a.min(b), a.max(b));
    let rows =
        (min.y..=max.y).flat_map(move |y| [(min.with_y(y), -Cell::X), (max.with_y(y), Cell::X)]);
    let columns =
        (min.x..=max.x).flat_map(move |x| [(min.with_x(x), -Cell::Y), (max.with_x(x), Cell::Y)]);
    rows.chain(columns).map(|(cell, way)| [cell, cell + way])
}

fn between(nav: &NavGrid, [a, b]: [Cell; 2]) -> Transform {
    let middle = nav.position(a) + (b - a).as_vec2().extend(0.0) * CELL / 2.0;
    Transform::from_translation(middle + Vec3::Z * 3.0)
        .with_rotation(Quat::from_rotation_z((b - a).as_vec2().to_angle()))
}

/// A [`Partition`] puts its barrier on the grid for as long as the entity exists.
fn build(mut site: EntityCommands, barrier: Barrier) {
    site.remove::<(Job, Sprite)>().insert((Partition(barrier), Visibility::default()));
    if barrier == DOOR {
        let leaf = Sprite::from_color(Color::srgb_u8(230, 140, 70), vec2(7.0, CELL));
        site.insert(Door(0.0)).with_child((
            leaf,
            Anchor::BOTTOM_CENTER,
            Transform::from_xyz(0.0, -CELL / 2.0, 1.0),
        ));
    } else {
        site.insert(Sprite::from_color(Color::srgb_u8(150, 162, 180), vec2(7.0, CELL + 7.0)));
    }
}

fn view(
    (keys, farm): (Res<ButtonInput<KeyCode>>, Res<Farm>),
    mut camera: Single<&mut Transform, With<Camera>>,
    mut window: Single<&mut Window>,
) {
    if keys.just_pressed(KeyCode::Tab) {
        camera.translation.z = (camera.translation.z + STOREY) % (2.0 * STOREY);
    }
    if farm.is_changed() {
        let Farm { stored, eaten } = *farm;
        window.title = format!(
            "{stored} stored, {eaten} eaten. Drag: walls. Right-click: door. Tab: other floor"
        );
    }
}

fn order(
    buttons: Res<ButtonInput<MouseButton>>,
    (window, camera): (Single<&Window>, Single<(&Camera, &GlobalTransform)>),
    nav: Single<&NavGrid>,
    selection: Single<(&mut Selection, &mut Sprite, &mut Transform)>,
    sites: Query<
        (Entity, &GlobalTransform, Option<&Partition>),
        (Or<(With<Job>, With<Partition>)>, Without<Cabbage>),
    >,
    mut commands: Commands,
) {
    let floor = (camera.1.translation().z / STOREY) as i32;
    let ray = window.cursor_position().and_then(|at| camera.0.viewport_to_world(camera.1, at).ok());
    let Some(ray) = ray else { return };
    let Some(cell) = nav.pick_on_floor(floor, ray.origin, *ray.direction) else { return };
    let site_at =
        |point: Vec3| sites.iter().find(|it| it.1.translation().distance(point) < CELL * 0.45);

    let (mut selection, mut sprite, mut transform) = selection.into_inner();
    if buttons.just_pressed(MouseButton::Left) {
        selection.0 = Some(cell);
    }
    let corners = [selection.0.unwrap_or(cell), cell];
    let [from, to] = corners.map(|it| nav.position(it));
    sprite.custom_size = Some((to - from).truncate().abs() + CELL);
    transform.translation = from.midpoint(to) + Vec3::Z;
    if selection.0.take_if(|_| !buttons.pressed(MouseButton::Left)).is_some()
        && nav.cell_3d(corners[0]).z == floor
    {
        let is_inland = |&[a, b]: &[Cell; 2]| nav.step_cost(a, b, nav.profile()).is_some();
        for side in sides_round(corners).filter(is_inland) {
            let at = between(&nav, side);
            if site_at(at.translation).is_none() {
                commands.spawn((Job(side), Sprite::from_color(ORDERED, vec2(5.0, CELL - 8.0)), at));
            }
        }
    }
    if buttons.just_pressed(MouseButton::Right) {
        match site_at(ray.origin.with_z(to.z)) {
            Some((wall, _, Some(Partition(Barrier::WALL)))) => build(commands.entity(wall), DOOR),
            Some((other, ..)) => commands.entity(other).despawn(),
            None => {}
        }
    }
}

fn grow(
    (time, look): (Res<Time>, Res<CabbageLook>),
    nav: Single<&NavGrid>,
    jobs: Query<&Job, With<Cabbage>>,
    mut sown: Local<i32>,
    mut commands: Commands,
) {
    if (*sown as f32) < 12.0 + time.elapsed_secs() / 2.5 {
        *sown += 1;
        let plot = *sown * 23 % 36;
        let cell = Cell::new(7 + plot % 6, 6 + plot / 6);
        if jobs.iter().all(|job| job.0[0] != cell) {
            let at = Transform::from_translation(nav.position(cell) + Vec3::Z * 2.0);
            commands.spawn((Cabbage, Job([cell; 2]), look.0.clone(), at));
        }
    }
}

/// Each idle pawn takes the nearest job that no other has, walls before cabbages. Regions rule out
/// those that it cannot reach, with no search.
fn find_work(
    nav: Single<&NavGrid>,
    mut jobs: Query<(Entity, &Job, Has<Cabbage>, Option<&mut Sprite>)>,
    pawns: Query<(Entity, &Journey, Option<&Task>), With<Pawn>>,
    mut commands: Commands,
) {
    let regions = nav.regions(nav.profile());
    let reaches = |pawn: &Journey, job: &Job| {
        job.0.iter().any(|&it| regions.of(it) == regions.of(pawn.cell()))
    };
    for (_, job, _, sprite) in &mut jobs {
        if let Some(mut sprite) = sprite {
            let is_possible = pawns.iter().any(|(_, pawn, _)| reaches(pawn, job));
            sprite.color = if is_possible { ORDERED } else { Color::srgb_u8(235, 90, 80) };
        }
    }
    let mut taken: Vec<_> = pawns
        .iter()
        .filter_map(|it| if let Task::Work(job) = it.2? { Some(*job) } else { None })
        .collect();
    for (pawn, journey, _) in pawns.iter().filter(|it| it.1.grid().is_some() && it.2.is_none()) {
        let mut open: Vec<_> =
            jobs.iter().filter(|it| !taken.contains(&it.0) && reaches(journey, it.1)).collect();
        let has_walls = open.iter().any(|it| !it.2);
        open.retain(|it| it.2 != has_walls);
        let request = Request::nearest(journey.cell(), open.iter().flat_map(|it| it.1.0));
        if let Ok(route) = nav.find(&request)
            && let Some(&(job, ..)) = open.iter().find(|it| it.1.0.contains(&route.goal()))
        {
            taken.push(job);
            commands.entity(pawn).insert((Task::Work(job), Goal::at(route.goal())));
        }
    }
}

fn graze(
    goat: Single<Entity, (With<Goat>, Without<Goal>)>,
    cabbages: Query<Entity, With<Cabbage>>,
    mut commands: Commands,
) {
    commands.entity(*goat).insert(Goal::nearest_entity(cabbages).or_closest());
}

fn finish(
    arrived: On<Arrived>,
    (tasks, jobs): (Query<&Task>, Query<Has<Cabbage>, With<Job>>),
    mut farm: ResMut<Farm>,
    mut commands: Commands,
) {
    let worker = arrived.entity;
    commands.entity(worker).remove::<Task>();
    match tasks.get(worker) {
        Ok(&Task::Work(job)) if arrived.reached && jobs.get(job) == Ok(true) => {
            commands
                .entity(job)
                .remove::<(Job, Cabbage)>()
                .insert((ChildOf(worker), Transform::from_xyz(16.0, 0.0, 2.0)));
            commands.entity(worker).insert((Task::Carry(job), Goal::at_3d(STORE)));
        }
        Ok(&Task::Work(job)) if arrived.reached && jobs.contains(job) => {
            build(commands.entity(job), Barrier::WALL);
        }
        Ok(&Task::Carry(cabbage)) => {
            commands.entity(cabbage).despawn();
            farm.stored += 1;
        }
        Err(_)
            if arrived.reached
                && let Some(meal) = arrived.target.filter(|&it| jobs.contains(it)) =>
        {
            commands.entity(meal).despawn();
            farm.eaten += 1;
        }
        _ => {}
    }
}

/// One who is carrying keeps its goal, and sets off again when there is a way.
fn give_up(failed: On<RouteFailed>, tasks: Query<&Task>, mut commands: Commands) {
    if !matches!(tasks.get(failed.entity), Ok(Task::Carry(_))) {
        commands.entity(failed.entity).remove::<(Task, Goal)>();
    }
}

/// A pawn waits before a door with a [`HandOver`], and goes on when that is removed.
fn open_doors(
    time: Res<Time>,
    mut doors: Query<(&mut Door, &GlobalTransform, &Children)>,
    mut leaves: Query<&mut Transform>,
    pawns: Query<(Entity, &GlobalTransform, Has<HandOver>), With<Pawn>>,
    mut commands: Commands,
) {
    let gap =
        |a: &GlobalTransform, b: &GlobalTransform| a.translation().distance(b.translation()) / CELL;
    for (mut door, at, leaf) in &mut doors {
        let is_held = pawns.iter().any(|(_, pawn, waits)| {
            if waits { gap(pawn, at) < 1.2 } else { door.0 > 0.0 && gap(pawn, at) < 0.8 }
        });
        door.0 = (door.0 + time.delta_secs() * if is_held { 2.5 } else { -1.5 }).clamp(0.0, 1.0);
        if let Ok(mut leaf) = leaves.get_mut(leaf[0]) {
            leaf.rotation = Quat::from_rotation_z(1.5 * door.0);
        }
    }
    for (pawn, at, waits) in &pawns {
        if waits && doors.iter().all(|door| door.0.0 >= 1.0 || gap(at, door.1) >= 1.2) {
            commands.entity(pawn).remove::<HandOver>();
        }
    }
}
