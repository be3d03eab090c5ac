//! A dungeon in the dark. Move with the arrows or WASD, and diagonally with Q, E, Z and C. Walk into a
//! monster to hit it. Space explores until a monster comes into view.
//!
//! Red goblins chase you until they are hurt, and then turn pale and flee, as the grey rats always do.
//! All of it is questions to a [`Grid`], once a turn, so this game needs no plugin.

use std::collections::HashSet;

use bevy::{input::keyboard::KeyboardInput, prelude::*};
use bevy_courser::{FieldOfView, prelude::*};

const DOOR: Terrain = Terrain(2);
const SIGHT: u32 = 8;
const MAP: [&str; 21] = [
    "#######################################",
    "#.......#####.............#####.......#",
    "#.$.....#####..#...#...#..#####..g..$.#",
    "#.......+...+.............+...+.......#",
    "#...r...##.##..#...#.g.#..##.##.......#",
    "#.......##.##.............##.#####+####",
    "####+#####.########+########.#####.####",
    "####.#####.########.########.......####",
    "####.###.....####.....######.#####.####",
    "#......#..$..##.........####.###.....##",
    "#.#..#.#.....#...#...#...###.##...r...#",
    "#......###+###.....@.....+...##..##...#",
    "#.#..#.+.....+...#...#.r.######..##.$.#",
    "#..g...####.###.........#######.......#",
    "#......####.#####..$..##########.....##",
    "###+#######.#######+##############+####",
    "###.#####.....#####.#####.......##.####",
    "#.....###.#.#.##.......##..#.#..#.....#",
    "#.$...+....g..+....#....+...g...+...$.#",
    "#.....###.....##.......##$......#.....#",
    "#######################################",
];

#[derive(Resource)]
struct Dungeon {
    grid: Grid,
    hero: Cell,
    health: u32,
    gold: HashSet<Cell>,
    view: FieldOfView,
    remembered: HashSet<Cell>,
    is_exploring: bool,
}

#[derive(Component)]
struct Hero;

#[derive(Component)]
struct Monster {
    cell: Cell,
    /// With 1 left, it flees.
    health: u32,
    is_awake: bool,
}

#[derive(Component)]
struct Tile(Cell, Color);

#[derive(Component)]
struct Coin(Cell);

/// The hero steps to a cell, or strikes what is there. Then the monsters move.
#[derive(Event)]
struct Turn(Cell);

fn main() {
    App::new()
        .add_plugins(DefaultPlugins)
        .insert_resource(ClearColor(Color::srgb_u8(17, 22, 31)))
        .insert_resource(Time::<Fixed>::from_hz(12.0))
        .add_systems(Startup, setup)
        .add_systems(FixedUpdate, explore)
        .add_systems(Update, (steer, light.run_if(resource_changed::<Dungeon>), glide).chain())
        .add_observer(take_turn)
        .run();
}

fn position(cell: Cell, layer: f32) -> Vec3 {
    ((cell - Cell::new(19, 10)).as_vec2() * 32.0).extend(layer)
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) -> Result {
    let symbol = |cell: Cell| MAP[20 - cell.y as usize].as_bytes()[cell.x as usize];
    let terrain = |cell| match symbol(cell) {
        b'#' => Terrain::WALL,
        b'+' => DOOR,
        _ => Terrain::GROUND,
    };
    let rules = Profile::default().with_diagonal_cost(1.0)?.with_opaque(DOOR);
    let grid = Grid::from_fn(Bounds::new((0, 0), 39, 21)?, terrain).with_profile(rules);

    let mut shape = |radius, sides, colour: Color| {
        (
            Mesh2d(meshes.add(RegularPolygon::new(radius, sides))),
            MeshMaterial2d(materials.add(colour)),
        )
    };
    let eyes = || {
        [-4.0, 4.0].map(|x| {
            (Sprite::from_color(Color::BLACK, vec2(3.0, 5.0)), Transform::from_xyz(x, 1.0, 0.5))
        })
    };
    let (mut hero, mut gold) = (Cell::ZERO, HashSet::new());
    for cell in grid.bounds().cells() {
        let at = |layer| Transform::from_translation(position(cell, layer));
        let colour = match terrain(cell) {
            Terrain::WALL => Color::srgb_u8(165, 160, 156),
            DOOR => Color::srgb_u8(196, 124, 62),
            _ => Color::srgb_u8(84, 76, 64),
        };
        commands.spawn((
            Tile(cell, colour),
            Sprite::from_color(colour, Vec2::splat(31.0)),
            at(0.0),
        ));
        let monster = |health| {
            (
                Monster { cell, health, is_awake: false },
                at(2.0),
                Children::spawn(SpawnIter(eyes().into_iter())),
            )
        };
        match symbol(cell) {
            b'g' => _ = commands.spawn((monster(3), shape(15.0, 5, Color::srgb_u8(240, 95, 80)))),
            b'r' => _ = commands.spawn((monster(1), shape(12.0, 3, Color::srgb_u8(200, 190, 215)))),
            b'$' => {
                gold.insert(cell);
                commands.spawn((Coin(cell), shape(9.0, 4, Color::srgb_u8(255, 215, 94)), at(1.0)));
            }
            b'@' => {
                hero = cell;
                let face = Children::spawn(SpawnIter(eyes().into_iter()));
                commands.spawn((
                    Hero,
                    shape(13.0, 24, Color::srgb_u8(130, 215, 255)),
                    at(3.0),
                    face,
                ));
            }
            _ => {}
        }
    }
    let view = grid.field_of_view(hero, SIGHT, grid.profile());
    let remembered = view.cells().collect();
    commands.insert_resource(Dungeon {
        grid,
        hero,
        health: 10,
        gold,
        view,
        remembered,
        is_exploring: false,
    });
    commands.spawn(Camera2d);
    Ok(())
}

fn steer(
    mut keys: MessageReader<KeyboardInput>,
    mut dungeon: ResMut<Dungeon>,
    mut commands: Commands,
) {
    let Some(key) = keys.read().filter(|key| key.state.is_pressed()).last() else { return };
    dungeon.is_exploring = key.key_code == KeyCode::Space;
    let way = match key.key_code {
        KeyCode::ArrowUp | KeyCode::KeyW => (0, 1),
        KeyCode::ArrowLeft | KeyCode::KeyA => (-1, 0),
        KeyCode::ArrowDown | KeyCode::KeyS => (0, -1),
        KeyCode::ArrowRight | KeyCode::KeyD => (1, 0),
        KeyCode::KeyQ => (-1, 1),
        KeyCode::KeyE => (1, 1),
        KeyCode::KeyZ => (-1, -1),
        KeyCode::KeyC => (1, -1),
        _ => return,
    };
    let (grid, to) = (&dungeon.grid, dungeon.hero + Cell::from(way));
    if grid.step_cost(dungeon.hero, to, grid.profile()).is_some() {
        commands.trigger(Turn(to));
    }
}

/// One field weighs every wish: gold that has been seen is worth 15 more steps than the unknown.
fn explore(mut dungeon: ResMut<Dungeon>, mut commands: Commands) -> Result {
    let Dungeon { grid, hero, gold, remembered, is_exploring: true, .. } = &*dungeon else {
        return Ok(());
    };
    let unknown = grid.bounds().cells().filter(|it| !remembered.contains(it)).map(|it| (it, 0.0));
    let treasure = gold.intersection(remembered).map(|&it| (it, -15.0));
    match grid.weighted_field(unknown.chain(treasure), grid.profile())?.step(grid, *hero) {
        Some(step) => commands.trigger(Turn(step.to)),
        None => dungeon.is_exploring = false,
    }
    Ok(())
}

fn take_turn(
    turn: On<Turn>,
    dungeon: ResMut<Dungeon>,
    mut monsters: Query<(Entity, &mut Monster)>,
    mut commands: Commands,
) {
    let Dungeon { grid, hero, health: health @ 1.., gold, view, remembered, is_exploring } =
        dungeon.into_inner()
    else {
        return;
    };
    if let Some((entity, mut monster)) = monsters.iter_mut().find(|it| it.1.cell == turn.0) {
        monster.health -= 1;
        if monster.health == 0 {
            commands.entity(entity).despawn();
        }
    } else {
        *hero = turn.0;
        gold.remove(hero);
    }
    let before = std::mem::replace(view, grid.field_of_view(*hero, SIGHT, grid.profile()));
    remembered.extend(view.cells());

    // Two fields serve any number of monsters.
    let chase = grid.flow_field([*hero], grid.profile());
    let flee = grid.fleeing_field([*hero], grid.profile());
    let mut taken: HashSet<_> = monsters.iter().map(|it| it.1.cell).collect();
    for (_, mut monster) in monsters.iter_mut().filter(|it| it.1.health > 0) {
        let (was_seen, is_bold) = (before.contains(monster.cell), monster.health > 1);
        // Sight is symmetric: whoever the hero sees, sees the hero.
        monster.is_awake |= view.contains(monster.cell);
        let step = if is_bold { &chase } else { &flee }.step(grid, monster.cell);
        match step.filter(|_| monster.is_awake) {
            Some(step) if step.to == *hero => *health = health.saturating_sub(1),
            Some(step) if taken.insert(step.to) => {
                taken.remove(&step.from);
                monster.cell = step.to;
            }
            _ => {}
        }
        *is_exploring &= !(view.contains(monster.cell) && (is_bold || !was_seen));
    }
}

fn light(
    dungeon: Res<Dungeon>,
    mut tiles: Query<(&Tile, &mut Sprite)>,
    mut things: Query<(AnyOf<(&Coin, &Monster)>, &mut Visibility, &MeshMaterial2d<ColorMaterial>)>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut window: Single<&mut Window>,
) {
    let Dungeon { hero, health, gold, view, remembered, .. } = &*dungeon;
    for (&Tile(cell, colour), mut sprite) in &mut tiles {
        let dusk = colour.mix(&Color::srgb_u8(20, 30, 54), 0.72);
        sprite.color = match (view.contains(cell), remembered.contains(&cell)) {
            (true, _) => colour.mix(&dusk, 0.07 * (cell - *hero).as_vec2().length()),
            (false, true) => dusk,
            (false, false) => Color::NONE,
        };
    }
    for ((coin, monster), mut visibility, material) in &mut things {
        let is_shown = coin.is_some_and(|it| gold.contains(&it.0) && remembered.contains(&it.0))
            || monster.is_some_and(|it| view.contains(it.cell));
        *visibility = if is_shown { Visibility::Inherited } else { Visibility::Hidden };
        if monster.is_some_and(|it| it.health == 1)
            && let Some(mut material) = materials.get_mut(material)
        {
            material.color = Color::srgb_u8(200, 190, 215);
        }
    }
    window.title = match (health, gold.len()) {
        (0, _) => "You have died".into(),
        (_, 0) => "You have found all the gold".into(),
        (_, left) => {
            format!("Health {health}, {left} gold to find. Arrows and QEZC move, space explores")
        }
    };
}

fn glide(
    (time, dungeon): (Res<Time>, Res<Dungeon>),
    mut movers: Query<(&mut Transform, Option<&Monster>), Or<(With<Hero>, With<Monster>)>>,
) {
    for (mut transform, monster) in &mut movers {
        let to = position(monster.map_or(dungeon.hero, |it| it.cell), transform.translation.z);
        transform.translation.smooth_nudge(&to, 20.0, time.delta_secs());
    }
}
