//! Turn-based battle on hexes, with heights, cover and zones of control. Click a lit hex to walk the
//! route shown, or the unit's own hex to wait. It then strikes an enemy, if it can. Two hits defeat one.
//!
//! - Paler ground is higher. Units climb one level and drop two, and a black edge is a cliff.
//! - Brown walls are low: those on foot vault them, and arrows fly over. White walls stop everything.
//! - A hex beside an enemy costs more to enter, and is lit red.
//! - The soldier (square) and the rider (triangle) strike beside them. The archer (bow) shoots from
//!   two to four hexes, and needs a clear shot past walls, woods and hills.

use bevy::prelude::*;
use bevy_courser::{Range, prelude::*};

const FOREST: Terrain = Terrain(2);
const WATER: Terrain = Terrain(3);
/// A digit is a height.
const MAP: [&str; 10] = [
    "000ff00~0012210",
    "00fff00~0013310",
    "000f000~~003200",
    "000000000000100",
    "000001221000000",
    "000012321000ff0",
    "00100022000fff0",
    "0123000~0000f00",
    "013300~~0000000",
    "012210~00ff0000",
];
/// Each runs down the east sides of some hexes: a column, and the first and last rows.
const WALLS: [(i32, i32, i32, Barrier); 4] = [
    (2, 3, 5, Barrier::FENCE),
    (11, 3, 4, Barrier::FENCE),
    (4, 7, 8, Barrier::WALL),
    (9, 6, 8, Barrier::WALL),
];
const TEAMS: [Color; 2] = [Color::srgb_u8(255, 215, 94), Color::srgb_u8(217, 140, 196)];
const DARK: Color = Color::srgb_u8(17, 22, 31);
const RED: Color = Color::srgb_u8(240, 95, 80);

#[derive(Component)]
struct Unit {
    /// 0 is the player's. It also numbers the team's cost layer.
    team: u16,
    /// Its place in the order of turns.
    number: u16,
    movement: f32,
    reach: Approach,
    is_wounded: bool,
}

/// Whose turn it is, and where it may go. `None` while a unit is walking.
#[derive(Resource, Default)]
struct Turn {
    last: u16,
    choice: Option<(Entity, Range)>,
}

/// Part of the preview of a move.
#[derive(Component)]
struct Mark;

/// The streak of a blow or an arrow.
#[derive(Component)]
struct Streak;

type Units<'w, 's> = Query<'w, 's, (Entity, &'static Unit, &'static Journey, &'static Profile)>;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, CourserPlugin::default()))
        .insert_resource(ClearColor(DARK))
        .init_resource::<Turn>()
        .add_systems(Startup, setup)
        // By then the zones of control have caught up with the last move.
        .add_systems(
            FixedUpdate,
            begin_turn.after(CourserSystems::Plan).before(CourserSystems::Move),
        )
        .add_systems(Update, (choose, fade))
        .add_observer(strike)
        .run();
}

fn line(from: Vec3, to: Vec3, width: f32, colour: Color, layer: f32) -> impl Bundle {
    let along = (to - from).truncate();
    let at = Transform::from_translation(from.midpoint(to).with_z(layer));
    (
        Sprite::from_color(colour, vec2(along.length() + width / 2.0, width)),
        at.with_rotation(Quat::from_rotation_z(along.to_angle())),
    )
}

fn battlefield() -> Result<Grid> {
    let symbol = |cell: Cell| char::from(MAP[9 - cell.y as usize].as_bytes()[cell.x as usize]);
    let terrain = |cell| match symbol(cell) {
        'f' => FOREST,
        '~' => WATER,
        _ => Terrain::GROUND,
    };
    let mut grid = Grid::from_fn(Bounds::new((0, 0), 15, 10)?, terrain)
        .with_shape(Shape::Hex(Stagger::OddRows));
    for cell in grid.bounds().cells() {
        grid.set_height(cell, symbol(cell).to_digit(10).unwrap_or(0) as f32)?;
    }
    for (column, first, last, barrier) in WALLS {
        for (a, b) in (first..=last).flat_map(|a| (first..=last).map(move |b| (a, b))) {
            let (west, east) = (Cell::new(column, a), Cell::new(column + 1, b));
            if grid.shape().touches(west, east) {
                grid.set_barrier(west, east, barrier)?;
            }
        }
    }
    Ok(grid)
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) -> Result {
    let nav = NavGrid::new(battlefield()?).with_layout(Layout::new(78.0));
    let at = |cell, layer| Transform::from_translation(nav.position(cell).with_z(layer));
    let mut shape = |mesh: Mesh, colour: Color| {
        (Mesh2d(meshes.add(mesh)), MeshMaterial2d(materials.add(colour)))
    };
    let middle = nav.position((0, 0)).midpoint(nav.position((14, 9)));
    commands.spawn((Camera2d, Transform::from_translation(middle)));
    for cell in nav.bounds().cells() {
        let colour = match nav.get(cell) {
            Some(FOREST) => Color::srgb_u8(32, 66, 50),
            Some(WATER) => Color::srgb_u8(20, 68, 100),
            _ => Color::srgb_u8(39, 48, 62)
                .mix(&Color::srgb_u8(132, 136, 132), nav.height(cell) / 3.0),
        };
        commands.spawn((shape(RegularPolygon::new(44.0, 6).into(), colour), at(cell, 0.0)));
        if nav.get(cell) == Some(FOREST) {
            commands.spawn((
                shape(RegularPolygon::new(20.0, 3).into(), Color::srgb_u8(58, 118, 82)),
                at(cell, 0.5),
            ));
        }
        for next in nav.bounds().cells().filter(|&next| nav.shape().touches(cell, next)) {
            let (width, colour) = match nav.barrier(cell, next) {
                Some(Barrier::FENCE) => (6.0, Color::srgb_u8(176, 122, 70)),
                Some(_) => (11.0, Color::srgb_u8(205, 212, 224)),
                None if nav.height(cell) - nav.height(next) > 1.0 => (9.0, Color::BLACK),
                None => continue,
            };
            let (a, b) = (nav.position(cell), nav.position(next));
            let half = (b - a).cross(Vec3::Z) / 12f32.sqrt();
            commands.spawn(line(a.midpoint(b) - half, a.midpoint(b) + half, width, colour, 2.0));
        }
    }

    let any = Profile::default()
        .with_climb(1.0, 2.0)?
        .with_blocked(WATER)
        .with_transparent(WATER)
        .with_opaque(FOREST);
    let on_foot = any.clone().with_cost(FOREST, 1.5)?.with_cost(Barrier::FENCE, 1.0)?;
    let bowshot = Approach::between(2, 4).with_clear_shot();
    let kinds: [(_, _, _, Mesh); 3] = [
        (on_foot.clone(), 4.0, Approach::NEXT_TO, Rectangle::from_length(22.0).into()),
        (on_foot, 4.0, bowshot, CircularSegment::new(17.0, 1.7).into()),
        (any.with_cost(FOREST, 4.0)?, 6.0, Approach::NEXT_TO, RegularPolygon::new(17.0, 3).into()),
    ];
    for (nth, (profile, movement, reach, emblem)) in (0..).zip(kinds) {
        for team in [0, 1] {
            let cell = Cell::new(1 + 13 * i32::from(team), 3 + 2 * i32::from(nth));
            commands
                .spawn((
                    Unit { team, number: 1 + 2 * nth + team, movement, reach, is_wounded: false },
                    Agent::new(5.0),
                    Influence::new(CostLayer(team), 1, 1.0),
                    profile.clone().with_layer(CostLayer(1 - team), 1.0)?,
                    shape(Circle::new(26.0).into(), TEAMS[usize::from(team)]),
                    at(cell, 5.0),
                ))
                .with_child((shape(emblem.clone(), DARK), Transform::from_xyz(0.0, 0.0, 1.0)));
        }
    }
    commands.spawn(nav);
    Ok(())
}

fn begin_turn(
    mut turn: ResMut<Turn>,
    nav: Single<&NavGrid>,
    (units, busy): (Units, Query<(), Or<(With<Goal>, With<Streak>)>>),
    mut window: Single<&mut Window>,
    mut commands: Commands,
) -> Result {
    let next = units.iter().min_by_key(|(_, unit, ..)| (unit.number <= turn.last, unit.number));
    let Some((entity, unit, journey, profile)) =
        next.filter(|_| turn.choice.is_none() && busy.is_empty())
    else {
        return Ok(());
    };
    let others: Vec<_> = units.iter().filter(|it| it.0 != entity).map(|it| it.2.cell()).collect();
    let enemies: Vec<_> =
        units.iter().filter(|it| it.1.team != unit.team).map(|it| it.2.cell()).collect();
    let range = nav.range(journey.cell(), unit.movement, profile, &others)?;
    turn.last = unit.number;
    if unit.team == 0 {
        window.title =
            if enemies.is_empty() { "You have won" } else { "Your turn: click a lit hex" }.into();
        turn.choice = Some((entity, range));
    } else if enemies.is_empty() {
        window.title = "You have lost".into();
    } else {
        // The enemy makes for the nearest hex that it could strike from, as far as its movement allows.
        let request =
            Request::nearest(journey.cell(), enemies).with_approach(unit.reach.or_closest());
        let route = nav.find(&request.with_profile(profile.clone()).avoiding(others))?;
        let part = route.cells().map_while(|cell| range.route_to(cell)).last();
        commands.entity(entity).insert(Goal::along(&part.unwrap_or(route)));
    }
    Ok(())
}

/// The enemy that a unit would strike from a cell: one to whom its route has no steps.
fn victim(nav: &NavGrid, units: &Units, striker: Entity, from: Cell) -> Option<(Entity, Cell)> {
    let (_, unit, _, profile) = units.get(striker).ok()?;
    let is_in_reach = |cell| {
        let request =
            Request::new(from, cell).with_approach(unit.reach).with_profile(profile.clone());
        nav.find(&request).is_ok_and(|route| route.step_count() == 0)
    };
    let enemies = units.iter().filter(|it| it.1.team != unit.team && is_in_reach(it.2.cell()));
    enemies.max_by_key(|it| it.1.is_wounded).map(|it| (it.0, it.2.cell()))
}

/// Shows the range, and the route to the hex under the pointer. A click walks just that route.
fn choose(
    (buttons, mut turn): (Res<ButtonInput<MouseButton>>, ResMut<Turn>),
    (window, camera): (Single<&Window>, Single<(&Camera, &GlobalTransform)>),
    (nav, units): (Single<&NavGrid>, Units),
    marks: Query<Entity, With<Mark>>,
    mut commands: Commands,
) {
    for mark in &marks {
        commands.entity(mark).despawn();
    }
    let Some((unit, range)) = &turn.choice else { return };
    for (cell, cost) in range.cells() {
        let (width, colour) = match cost {
            Cost::ZERO => (6.0, Color::WHITE),
            _ if nav.layer_value(CostLayer(1), cell) > 0.0 => (3.0, RED),
            _ => (2.0, TEAMS[0].darker(0.3)),
        };
        let corners: Vec<_> = nav.outline(cell, 0.82).collect();
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            commands.spawn((Mark, line(from, to, width, colour, 1.0)));
        }
    }
    let ray = window.cursor_position().and_then(|at| camera.0.viewport_to_world(camera.1, at).ok());
    let cell = ray.and_then(|ray| nav.pick(ray.origin, *ray.direction));
    let Some(route) = cell.and_then(|cell| range.route_to(cell)) else { return };
    for step in route.steps() {
        commands.spawn((
            Mark,
            line(nav.position(step.from), nav.position(step.to), 7.0, Color::WHITE, 3.0),
        ));
    }
    if let Some((_, cell)) = victim(&nav, &units, *unit, route.goal()) {
        commands.spawn((Mark, line(nav.position(route.goal()), nav.position(cell), 5.0, RED, 4.0)));
    }
    if buttons.just_pressed(MouseButton::Left) {
        commands.entity(*unit).insert(Goal::along(&route));
        turn.choice = None;
    }
}

fn strike(
    arrived: On<Arrived>,
    nav: Single<&NavGrid>,
    units: Units,
    mut commands: Commands,
) -> Result {
    let Some((enemy, cell)) = victim(&nav, &units, arrived.entity, arrived.cell) else {
        return Ok(());
    };
    commands.spawn((Streak, line(nav.position(arrived.cell), nav.position(cell), 10.0, RED, 9.0)));
    let (_, unit, ..) = units.get(enemy)?;
    if unit.is_wounded {
        commands.entity(enemy).despawn();
    } else {
        let scar = line(vec3(-22.0, -22.0, 0.0), vec3(22.0, 22.0, 0.0), 6.0, RED, 2.0);
        commands.entity(enemy).insert(Unit { is_wounded: true, ..*unit }).with_child(scar);
    }
    Ok(())
}

fn fade(
    time: Res<Time>,
    mut streaks: Query<(Entity, &mut Transform), With<Streak>>,
    mut commands: Commands,
) {
    for (streak, mut transform) in &mut streaks {
        transform.scale.y -= 2.0 * time.delta_secs();
        if transform.scale.y <= 0.0 {
            commands.entity(streak).despawn();
        }
    }
}
