//! `bevy_ecs_tilemap` draws the map, and the grid follows its tiles. Click a tile to toggle a wall.

use bevy::prelude::*;
use bevy_courser::prelude::*;
use bevy_ecs_tilemap::prelude::*;

const SIZE: TilemapSize = TilemapSize { x: 30, y: 18 };
const TILE: f32 = 32.0;
const COLOURS: [Color; 2] = [Color::srgb(0.15, 0.19, 0.24), Color::srgb(0.49, 0.54, 0.61)];

/// Whatever the game knows about a tile.
#[derive(Component)]
struct Solid(bool);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, TilemapPlugin, CourserPlugin::default()))
        .add_systems(Startup, setup)
        .add_systems(Update, (click, follow_tiles).chain())
        .run();
}

fn setup(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    let (map, mut storage) = (commands.spawn_empty().id(), TileStorage::empty(SIZE));
    for position in (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| TilePos { x, y })) {
        let tile = TileBundle { position, tilemap_id: TilemapId(map), ..default() };
        let solid = Solid(position.x % 8 == 6 && (position.y + position.x) % 14 > 2);
        storage.set(&position, commands.spawn((tile, solid)).id());
    }
    let white = bevy::render::render_resource::Extent3d { width: 32, height: 32, ..default() };
    let mut texture = Image::default();
    texture.resize(white);
    texture.data.iter_mut().for_each(|pixels| pixels.fill(255));
    let tile_size = TilemapTileSize { x: TILE, y: TILE };
    let texture = TilemapTexture::Single(images.add(texture));
    // With this anchor, and on the tilemap's own entity, cells and tiles line up.
    let anchor = TilemapAnchor::BottomLeft;
    let tilemap = TilemapBundle {
        size: SIZE,
        storage,
        texture,
        tile_size,
        grid_size: tile_size.into(),
        anchor,
        ..default()
    };
    let nav = NavGrid::new(Grid::new(SIZE.x, SIZE.y)).with_layout(Layout::new(TILE));

    commands.spawn((Camera2d, Transform::from_translation(nav.position((15, 9)))));
    let pawn = Sprite::from_color(Color::srgb(1.0, 0.8, 0.3), Vec2::splat(22.0));
    let patrol = Waypoints::patrol([Goal::at((28, 16)), Goal::at((1, 1))]);
    commands.spawn((pawn, Transform::from_translation(nav.position((1, 1)).with_z(1.0)), patrol));
    commands.entity(map).insert((tilemap, nav));
}

fn follow_tiles(
    mut tiles: Query<(&TilePos, &Solid, &mut TileColor), Changed<Solid>>,
    mut nav: Single<&mut NavGrid>,
) {
    for (position, solid, mut colour) in &mut tiles {
        colour.0 = COLOURS[usize::from(solid.0)];
        nav.set(
            UVec2::from(position).as_ivec2(),
            if solid.0 { Terrain::WALL } else { Terrain::GROUND },
        );
    }
}

fn click(
    buttons: Res<ButtonInput<MouseButton>>,
    (window, camera): (Single<&Window>, Single<(&Camera, &GlobalTransform)>),
    map: Single<(&NavGrid, &TileStorage)>,
    mut tiles: Query<&mut Solid>,
) {
    let ray = window.cursor_position().and_then(|at| camera.0.viewport_to_world(camera.1, at).ok());
    if buttons.just_pressed(MouseButton::Left)
        && let Some(cell) = ray.and_then(|ray| map.0.pick(ray.origin, *ray.direction))
        && let Some(mut solid) =
            map.1.get(&cell.as_uvec2().into()).and_then(|tile| tiles.get_mut(tile).ok())
    {
        solid.0 ^= true;
    }
}
