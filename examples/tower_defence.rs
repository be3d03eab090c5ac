//! Creeps share one flow field. Click to build a tower or to sell one; a tower that would seal the
//! way shows red, and is refused.

use std::time::Duration;

use bevy::{prelude::*, time::common_conditions::on_timer};
use bevy_courser::prelude::*;

const GATE: Cell = Cell::new(0, 6);
const KEEP: Cell = Cell::new(21, 6);
const PRICE: u32 = 10;
const TOWER_REACH: f32 = 110.0;

#[derive(Resource)]
struct Treasury {
    gold: u32,
    lives: u32,
}

#[derive(Component)]
struct Health(f32);

/// Shows where a tower would go.
#[derive(Component)]
struct Ghost;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, CourserPlugin::default()))
        .insert_resource(ClearColor(Color::srgb_u8(17, 22, 31)))
        .insert_resource(Treasury { gold: 150, lives: 20 })
        .add_systems(Startup, setup)
        .add_systems(
            Update,
            (send_creep.run_if(on_timer(Duration::from_millis(900))), build, shoot, tell),
        )
        .add_observer(
            |arrived: On<Arrived>, mut treasury: ResMut<Treasury>, mut commands: Commands| {
                treasury.lives = treasury.lives.saturating_sub(1);
                commands.entity(arrived.entity).try_despawn();
            },
        )
        .run();
}

fn square(nav: &NavGrid, cell: Cell, colour: Color, side: f32, layer: f32) -> impl Bundle {
    (
        Sprite::from_color(colour, Vec2::splat(side)),
        Transform::from_translation(nav.position(cell).with_z(layer)),
    )
}

fn setup(mut commands: Commands) {
    let nav = NavGrid::new(Grid::new(22, 13)).with_layout(Layout::new(48.0));
    commands.spawn((
        Camera2d,
        Transform::from_translation(nav.position(GATE).midpoint(nav.position(KEEP))),
    ));
    for cell in nav.bounds().cells() {
        let colour = if cell == GATE || cell == KEEP {
            Color::srgb_u8(255, 122, 92)
        } else {
            Color::srgb_u8(39, 48, 62)
        };
        commands.spawn(square(&nav, cell, colour, 46.0, 0.0));
    }
    commands.spawn((Ghost, square(&nav, GATE, Color::NONE, 46.0, 3.0)));
    commands.spawn(FlowField::toward([KEEP]));
    commands.spawn(nav);
}

fn send_creep(
    nav: Single<&NavGrid>,
    field: Single<Entity, With<FlowField>>,
    (time, treasury): (Res<Time>, Res<Treasury>),
    mut commands: Commands,
) {
    if treasury.lives > 0 {
        let body = square(&nav, GATE, Color::srgb_u8(255, 215, 94), 22.0, 2.0);
        let health = Health(3.0 + time.elapsed_secs() / 4.0);
        commands.spawn((body, health, Agent::new(2.5).turning(8.0), Goal::flow(*field)));
    }
}

fn build(
    (buttons, mut treasury): (Res<ButtonInput<MouseButton>>, ResMut<Treasury>),
    (window, camera): (Single<&Window>, Single<(&Camera, &GlobalTransform)>),
    nav: Single<&NavGrid>,
    creeps: Query<&Journey>,
    towers: Query<(Entity, &Transform), (With<Obstacle>, Without<Ghost>)>,
    mut ghost: Single<(&mut Sprite, &mut Transform), With<Ghost>>,
    mut commands: Commands,
) {
    let ray = window.cursor_position().and_then(|at| camera.0.viewport_to_world(camera.1, at).ok());
    let Some(cell) = ray.and_then(|ray| nav.pick(ray.origin, *ray.direction)) else { return };
    // Those still to come matter as much as those on their way.
    let journeys = creeps.iter().filter_map(Journey::request).chain([Request::new(GATE, KEEP)]);
    let allowed =
        nav.is_open(cell) && treasury.gold >= PRICE && !nav.would_cut_off(&[cell], journeys);
    ghost.0.color =
        if allowed { Color::srgba(1.0, 1.0, 1.0, 0.2) } else { Color::srgba(1.0, 0.2, 0.1, 0.5) };
    ghost.1.translation = nav.position(cell).with_z(3.0);
    if !buttons.just_pressed(MouseButton::Left) {
        return;
    }
    if allowed {
        treasury.gold -= PRICE;
        commands.spawn((
            Obstacle::default(),
            square(&nav, cell, Color::srgb_u8(125, 137, 156), 40.0, 1.0),
        ));
    } else if let Some((tower, _)) =
        towers.iter().find(|(_, at)| nav.cell_at(at.translation) == cell)
    {
        treasury.gold += PRICE / 2;
        commands.entity(tower).despawn();
    }
}

/// Each tower wears down the creep in its reach that has least left to walk.
fn shoot(
    (time, mut treasury): (Res<Time>, ResMut<Treasury>),
    towers: Query<&Transform, With<Obstacle>>,
    mut creeps: Query<(Entity, &Journey, &Transform, &mut Health, &mut Sprite)>,
    mut commands: Commands,
) {
    for tower in &towers {
        let in_reach = creeps.iter_mut().filter(|(_, _, at, health, _)| {
            health.0 > 0.0 && at.translation.distance(tower.translation) < TOWER_REACH
        });
        if let Some((creep, _, _, mut health, mut sprite)) =
            in_reach.min_by_key(|(_, journey, ..)| journey.remaining())
        {
            health.0 -= 0.6 * time.delta_secs();
            sprite.custom_size = Some(Vec2::splat(10.0 + 4.0 * health.0.min(3.0)));
            if health.0 <= 0.0 {
                treasury.gold += 3;
                commands.entity(creep).try_despawn();
            }
        }
    }
}

fn tell(treasury: Res<Treasury>, mut window: Single<&mut Window>) {
    if treasury.is_changed() {
        window.title = match *treasury {
            Treasury { lives: 0, .. } => "The keep has fallen".into(),
            Treasury { gold, lives } => {
                format!("{gold} gold, {lives} lives. Click to build for {PRICE}")
            }
        };
    }
}
