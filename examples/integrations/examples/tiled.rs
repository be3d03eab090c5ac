//! `bevy_ecs_tiled` draws a map, and a grid lies under its tiles. Edit `assets/garden.tmx` while it runs.

use bevy::prelude::*;
use bevy_courser::{CourserGizmosPlugin, prelude::*};
use bevy_ecs_tiled::prelude::{TiledMap, TiledPlugin, TilemapAnchor};

fn main() {
    App::new()
        .add_plugins((DefaultPlugins.set(ImagePlugin::default_nearest()), TiledPlugin::default()))
        .add_plugins((CourserPlugin::default(), CourserAssetPlugin, CourserGizmosPlugin))
        .add_systems(Startup, setup)
        .add_observer(send_gardener)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera2d, Transform::from_scale(Vec3::new(1.0 / 3.0, 1.0 / 3.0, 1.0))));
    commands.spawn((
        TiledMap(assets.load("garden.tmx")),
        TilemapAnchor::Center,
        MapSource::new(assets.load("garden.tmx")).with_anchor(MapAnchor::Center),
    ));
}

/// The map's own markers say where it walks. They may move when the map is saved again.
fn send_gardener(
    loaded: On<MapLoaded>,
    maps: Query<(&ImportedMap, &NavGrid)>,
    gardener: Option<Single<Entity, With<Agent>>>,
    mut commands: Commands,
) -> Result {
    let (map, nav) = maps.get(loaded.entity)?;
    let (Some(spawn), Some(exit)) = (map.marker("spawn"), map.marker("exit")) else {
        return Ok(());
    };
    let gardener = gardener.map_or_else(
        || {
            let place = Transform::from_translation(nav.position(spawn.cell).with_z(1.0));
            commands
                .spawn((Sprite::from_color(Color::srgb(1.0, 0.8, 0.3), Vec2::splat(10.0)), place))
                .id()
        },
        Single::into_inner,
    );
    commands
        .entity(gardener)
        .insert(Waypoints::patrol([Goal::at(exit.cell), Goal::at(spawn.cell)]));
    Ok(())
}
