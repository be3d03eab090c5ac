//! Turn-based battle on hexes. Click a lit hex to move the unit whose turn it is, or its own hex to
//! wait. A unit that ends beside an enemy defeats it. Riders are slow in forest, and only the
//! flyer crosses water.

use bevy::prelude::*;
use bevy_courser::{ProfileError, Range, prelude::*};

const FOREST: Terrain = Terrain(2);
const WATER: Terrain = Terrain(3);
const MAP: [&str; 9] = [
    "....ff..~....",
    "...fff..~.#..",
    "....f..~~.#..",
    "..#....~.....",
    "..#.......ff.",
    ".....~~..fff.",
    "..ff.~....f..",
    "..ff.~..#....",
    ".....~..#....",
];

#[derive(Component)]
struct Unit {
    ours: bool,
    /// Its place in the order of turns.
    number: usize,
    movement: f32,
}

#[derive(Component)]
struct Hex(Cell);

/// Whose turn it is, and where it may go. `None` while a unit is walking.
#[derive(Resource, Default)]
struct Turn {
    last: usize,
    choice: Option<(Entity, Range)>,
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, CourserPlugin::default()))
        .insert_resource(ClearColor(Color::srgb_u8(17, 22, 31)))
        .init_resource::<Turn>()
        .add_systems(Startup, setup)
        .add_systems(Update, (begin_turn, choose, light).chain())
        .add_observer(strike)
        .run();
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) -> Result<(), BevyError> {
    let terrain = |cell: Cell| match MAP[cell.y as usize].as_bytes()[cell.x as usize] {
        b'#' => Terrain::WALL,
        b'f' => FOREST,
        b'~' => WATER,
        _ => Terrain::GROUND,
    };
    let grid = Grid::from_fn(Bounds::new((0, 0), 13, 9)?, terrain)
        .with_shape(Shape::Hex(Stagger::OddRows));
    let nav = NavGrid::new(grid).with_layout(Layout::new(76.0));
    let at = |cell, layer| Transform::from_translation(nav.position(cell).with_z(layer));
    commands.spawn((Camera2d, at(Cell::new(6, 4), 0.0)));
    let hexagon = meshes.add(RegularPolygon::new(42.0, 6));
    for cell in nav.bounds().cells() {
        commands.spawn((
            Hex(cell),
            Mesh2d(hexagon.clone()),
            MeshMaterial2d(materials.add(Color::BLACK)),
            at(cell, 0.0),
        ));
    }

    let on_foot = |forest| {
        Ok::<_, ProfileError>(Profile::default().with_cost(FOREST, forest)?.with_blocked(WATER))
    };
    let kinds = [(on_foot(1.5)?, 3.0, 4), (on_foot(4.0)?, 5.0, 3), (Profile::default(), 4.0, 32)];
    for (row, (profile, movement, sides)) in (0..).zip(kinds) {
        for (ours, column, colour) in
            [(true, 0, Color::srgb_u8(255, 215, 94)), (false, 12, Color::srgb_u8(217, 140, 196))]
        {
            let unit = Unit { ours, number: 1 + 2 * row as usize + usize::from(!ours), movement };
            let look = (
                Mesh2d(meshes.add(RegularPolygon::new(24.0, sides))),
                MeshMaterial2d(materials.add(colour)),
            );
            commands.spawn((
                unit,
                look,
                at(Cell::new(column, 1 + 3 * row), 1.0),
                Agent::new(5.0),
                profile.clone(),
            ));
        }
    }
    commands.spawn(nav);
    Ok(())
}

fn begin_turn(
    mut turn: ResMut<Turn>,
    nav: Single<&NavGrid>,
    units: Query<(Entity, &Unit, &Profile, &Transform, Has<Goal>)>,
    mut window: Single<&mut Window>,
    mut commands: Commands,
) -> Result {
    if turn.choice.is_some() || units.iter().any(|(.., walking)| walking) {
        return Ok(());
    }
    let next = units.iter().min_by_key(|(_, unit, ..)| (unit.number <= turn.last, unit.number));
    let Some((entity, unit, profile, transform, _)) = next else { return Ok(()) };
    let cells = |chosen: &dyn Fn(&Unit) -> bool| -> Vec<Cell> {
        units
            .iter()
            .filter(|other| chosen(other.1))
            .map(|other| nav.cell_at(other.3.translation))
            .collect()
    };
    let (others, enemies) =
        (cells(&|it| it.number != unit.number), cells(&|it| it.ours != unit.ours));
    let start = nav.cell_at(transform.translation);
    let range = nav.range(start, unit.movement, profile, &others)?;
    turn.last = unit.number;
    commands.entity(entity).insert(Avoid(others.clone()));
    if enemies.is_empty() {
        window.title = if unit.ours { "You have won" } else { "You have lost" }.into();
        turn.choice = Some((entity, range));
    } else if unit.ours {
        window.title = "Your turn: click a lit hex".into();
        turn.choice = Some((entity, range));
    } else {
        // The enemy goes as far toward its nearest foe as its movement allows.
        let request =
            Request::nearest(start, enemies).with_approach(Approach::NEXT_TO.or_closest());
        let route = nav.find(&request.with_profile(profile.clone()).avoiding(others))?;
        let end = route.cells().take_while(|&cell| range.cost(cell).is_some()).last();
        commands.entity(entity).insert(Goal::at(end.unwrap_or(start)));
    }
    Ok(())
}

fn choose(
    (buttons, mut turn): (Res<ButtonInput<MouseButton>>, ResMut<Turn>),
    (window, camera): (Single<&Window>, Single<(&Camera, &GlobalTransform)>),
    nav: Single<&NavGrid>,
    mut commands: Commands,
) {
    let ray = window.cursor_position().and_then(|at| camera.0.viewport_to_world(camera.1, at).ok());
    if buttons.just_pressed(MouseButton::Left)
        && let Some(cell) = ray.and_then(|ray| nav.pick(ray.origin, *ray.direction))
        && let Some((unit, _)) = turn.choice.take_if(|(_, range)| range.cost(cell).is_some())
    {
        commands.entity(unit).insert(Goal::at(cell));
    }
}

fn strike(
    arrived: On<Arrived>,
    nav: Single<&NavGrid>,
    units: Query<(Entity, &Unit, &Journey)>,
    mut commands: Commands,
) {
    let Ok((_, striker, _)) = units.get(arrived.entity) else { return };
    let beside = |journey: &Journey| nav.shape().touches(arrived.cell, journey.cell());
    if let Some((victim, ..)) =
        units.iter().find(|(_, unit, journey)| unit.ours != striker.ours && beside(journey))
    {
        commands.entity(victim).despawn();
    }
}

fn light(
    turn: Res<Turn>,
    nav: Single<&NavGrid>,
    hexes: Query<(&Hex, &MeshMaterial2d<ColorMaterial>)>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    for (&Hex(cell), material) in hexes.iter().filter(|_| turn.is_changed()) {
        let ground = match nav.get(cell) {
            Some(Terrain::WALL) => Color::srgb_u8(125, 137, 156),
            Some(FOREST) => Color::srgb_u8(41, 84, 61),
            Some(WATER) => Color::srgb_u8(20, 68, 100),
            _ => Color::srgb_u8(39, 48, 62),
        };
        let glow = match turn.choice.as_ref().and_then(|(_, range)| range.cost(cell)) {
            Some(Cost::ZERO) => 0.55,
            Some(_) => 0.22,
            None => 0.0,
        };
        if let Some(mut material) = materials.get_mut(material) {
            material.color = ground.mix(&Color::srgb_u8(255, 235, 170), glow);
        }
    }
}
