//! Drag a box round some units, and right-click to send them. They queue at the gate, make way for
//! each other, and gather around the click. The grey guards are pinned, so all go round them.

use bevy::prelude::*;
use bevy_courser::prelude::*;

const RESTING: Color = Color::srgb(0.45, 0.65, 0.95);
const CHOSEN: Color = Color::srgb(1.0, 0.8, 0.3);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, CourserPlugin::default()))
        .add_systems(Startup, setup)
        .add_systems(Update, command)
        .add_observer(|stuck: On<Stuck>| info!("a unit is held up at {}", stuck.cell))
        .run();
}

#[derive(Component)]
struct Unit {
    chosen: bool,
}

/// The box that is being dragged.
#[derive(Component)]
struct Frame;

fn setup(mut commands: Commands) {
    let mut grid = Grid::new(38, 21);
    grid.fill((18, 0), (18, 8), Terrain::WALL);
    grid.fill((18, 12), (18, 20), Terrain::WALL);
    let nav = NavGrid::new(grid);
    let square = |cell: Cell, colour, side| {
        (
            Sprite::from_color(colour, Vec2::splat(side)),
            Transform::from_translation(nav.position(cell)),
        )
    };
    for cell in nav.bounds().cells().filter(|&cell| !nav.is_open(cell)) {
        commands.spawn(square(cell, Color::srgb(0.3, 0.33, 0.38), 31.0));
    }
    for y in [8, 10, 12] {
        commands.spawn((square(Cell::new(23, y), Color::srgb(0.7, 0.7, 0.7), 20.0), Pinned));
    }
    // All are put on one cell, and spread out from there.
    for nth in 0..60_u8 {
        let (agent, unit) = (Agent::new(4.0 + f32::from(nth % 3)), Unit { chosen: false });
        commands.spawn((square(Cell::new(7, 10), RESTING, 15.0), agent, Solid::default(), unit));
    }
    commands.spawn((Frame, square(Cell::ZERO, CHOSEN.with_alpha(0.15), 0.0)));
    commands.spawn((Camera2d, Transform::from_translation(nav.position((18, 10)))));
    commands.spawn(nav);
}

fn command(
    (buttons, window): (Res<ButtonInput<MouseButton>>, Single<&Window>),
    camera: Single<(&Camera, &GlobalTransform)>,
    mut frame: Single<(&mut Sprite, &mut Transform), With<Frame>>,
    mut units: Query<(Entity, &mut Unit, &mut Sprite, &Transform), Without<Frame>>,
    mut corner: Local<Vec2>,
    mut commands: Commands,
) {
    let pointer = window.cursor_position().map(|at| camera.0.viewport_to_world_2d(camera.1, at));
    let Some(Ok(pointer)) = pointer else { return };
    if buttons.just_pressed(MouseButton::Left) {
        *corner = pointer;
    }
    let (area, dragging) =
        (Rect::from_corners(*corner, pointer), buttons.pressed(MouseButton::Left));
    frame.0.custom_size = Some(if dragging { area.size() } else { Vec2::ZERO });
    frame.1.translation = area.center().extend(1.0);
    for (entity, mut unit, mut sprite, place) in &mut units {
        if dragging {
            unit.chosen = area.contains(place.translation.truncate());
            sprite.color = if unit.chosen { CHOSEN } else { RESTING };
        } else if unit.chosen && buttons.just_pressed(MouseButton::Right) {
            commands.entity(entity).insert(Goal::position(pointer.extend(0.0)).or_closest());
        }
    }
}
