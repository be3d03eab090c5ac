//! Pawns take the nearest job, on either of two floors. Click or drag to order walls, and
//! right-click to remove one. Pawns pass the brown doors, and the goat cannot. A wall finished under
//! someone puts them on the nearest free cell.

use bevy::prelude::*;
use bevy_courser::{Status, prelude::*};

const DOOR: Terrain = Terrain(2);
/// The upper floor is drawn to the right of the ground floor, in one grid.
const UPSTAIRS: Cell = Cell::new(18, 0);
const STAIRS: Cell = Cell::new(12, 12);

#[derive(Component)]
struct Pawn;

#[derive(Component)]
struct Goat;

/// A wall that has been ordered.
#[derive(Component)]
struct Job;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, CourserPlugin::default()))
        .insert_resource(ClearColor(Color::srgb_u8(17, 22, 31)))
        .add_systems(Startup, setup)
        .add_systems(Update, (order, find_work, graze))
        .add_observer(build)
        .add_observer(|took: On<TookLink>| info!("{} took the stairs to {}", took.entity, took.to))
        .run();
}

fn square(nav: &NavGrid, cell: Cell, colour: Color, side: f32, layer: f32) -> impl Bundle {
    (
        Sprite::from_color(colour, Vec2::splat(side)),
        Transform::from_translation(nav.position(cell).with_z(layer)),
    )
}

fn setup(mut commands: Commands) -> Result {
    let mut grid = Grid::new(35, 19);
    grid.fill((17, 0), (17, 18), Terrain::WALL);
    grid.fill((6, 6), (14, 14), Terrain::WALL);
    grid.fill((7, 7), (13, 13), Terrain::GROUND);
    grid.fill((18, 0), (34, 18), Terrain::WALL);
    grid.fill(UPSTAIRS + 3, UPSTAIRS + 15, Terrain::GROUND);
    grid.link_both_ways(STAIRS, STAIRS + UPSTAIRS, 2.0)?;
    let doors = [Cell::new(6, 10), Cell::new(10, 6)];
    for door in doors {
        grid.set(door, Terrain::GROUND);
    }

    let nav = NavGrid::new(grid);
    commands.spawn((Camera2d, Transform::from_translation(nav.position((17, 9)))));
    for cell in nav.bounds().cells().filter(|cell| cell.x < 17 || nav.is_open(*cell)) {
        let colour = match cell {
            _ if nav.links().any(|link| link.from == cell) => Color::srgb_u8(217, 140, 196),
            _ if nav.is_open(cell) => Color::srgb_u8(39, 48, 62),
            _ => Color::srgb_u8(125, 137, 156),
        };
        commands.spawn(square(&nav, cell, colour, 31.0, 0.0));
    }
    for door in doors {
        commands.spawn((
            Obstacle::of(DOOR),
            square(&nav, door, Color::srgb_u8(150, 105, 60), 28.0, 1.0),
        ));
    }
    for row in 1..5 {
        let body = square(&nav, Cell::new(2, 2 * row), Color::srgb_u8(255, 215, 94), 18.0, 2.0);
        commands.spawn((Pawn, body, Agent::new(6.0).smoothed()));
    }
    let body = square(&nav, Cell::new(3, 16), Color::WHITE, 14.0, 2.0);
    commands.spawn((Goat, body, Agent::new(2.0), Profile::default().with_blocked(DOOR)));
    commands.spawn(nav);
    Ok(())
}

fn order(
    buttons: Res<ButtonInput<MouseButton>>,
    (window, camera): (Single<&Window>, Single<(&Camera, &GlobalTransform)>),
    nav: Single<&NavGrid>,
    sites: Query<(Entity, &Transform), Or<(With<Job>, With<Obstacle>)>>,
    mut commands: Commands,
) {
    let ray = window.cursor_position().and_then(|at| camera.0.viewport_to_world(camera.1, at).ok());
    let Some(cell) = ray.and_then(|ray| nav.pick(ray.origin, *ray.direction)) else { return };
    match sites.iter().find(|(_, at)| nav.cell_at(at.translation) == cell) {
        Some((site, _)) if buttons.pressed(MouseButton::Right) => commands.entity(site).despawn(),
        None if buttons.pressed(MouseButton::Left) && nav.is_open(cell) => {
            commands.spawn((Job, square(&nav, cell, Color::srgba(0.4, 0.65, 1.0, 0.5), 26.0, 1.0)));
        }
        _ => {}
    }
}

/// One pawn at a time looks for the nearest job that it can get beside, and that no other is making for.
fn find_work(
    jobs: Query<(Entity, &Transform), With<Job>>,
    pawns: Query<(Entity, &Journey, Option<&Route>), With<Pawn>>,
    nav: Single<&NavGrid>,
    mut commands: Commands,
) {
    let choosing = |status| matches!(status, Status::Queued | Status::Searching);
    let free = pawns.iter().find(|(_, journey, _)| journey.status() != Status::Following);
    if let Some((pawn, ..)) = free.filter(|_| !pawns.iter().any(|it| choosing(it.1.status()))) {
        let taken: Vec<_> = pawns.iter().filter_map(|(.., route)| route).map(Route::aim).collect();
        let open = jobs.iter().filter(|(_, at)| !taken.contains(&nav.cell_at(at.translation)));
        commands.entity(pawn).insert(Goal::nearest_entity(open.map(|(job, _)| job)).next_to());
    }
}

fn build(arrived: On<Arrived>, mut jobs: Query<&mut Sprite, With<Job>>, mut commands: Commands) {
    if let Some(job) = arrived.target
        && let Ok(mut sprite) = jobs.get_mut(job)
    {
        *sprite = Sprite::from_color(Color::srgb_u8(125, 137, 156), Vec2::splat(31.0));
        commands.entity(job).remove::<Job>().insert(Obstacle::default());
    }
}

/// The goat follows a pawn about, as closely as doors allow.
fn graze(
    goat: Single<Entity, (With<Goat>, Without<Goal>)>,
    pawns: Query<Entity, With<Pawn>>,
    mut commands: Commands,
) {
    commands.entity(*goat).insert(Goal::nearest_entity(pawns).within(2).or_closest());
}
