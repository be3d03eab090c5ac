//! `bevy_ecs_ldtk` draws a world of two levels, and one grid lies under both. Edit `assets/keep.ldtk` while it runs.

use bevy::prelude::*;
use bevy_courser::{CourserGizmosPlugin, prelude::*};
use bevy_ecs_ldtk::prelude::{
    LdtkPlugin, LdtkSettings, LdtkWorldBundle, LevelSelection, LevelSpawnBehavior,
};

fn main() {
    let level_spawn_behavior =
        LevelSpawnBehavior::UseWorldTranslation { load_level_neighbors: true };
    App::new()
        .add_plugins((DefaultPlugins.set(ImagePlugin::default_nearest()), LdtkPlugin))
        .add_plugins((CourserPlugin::default(), CourserAssetPlugin, CourserGizmosPlugin))
        .insert_resource(LdtkSettings { level_spawn_behavior, ..default() })
        .insert_resource(LevelSelection::index(0))
        .add_systems(Startup, setup)
        .add_observer(post_guards)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((
        Camera2d,
        Transform::from_xyz(192.0, -96.0, 0.0).with_scale(Vec3::new(1.0 / 3.0, 1.0 / 3.0, 1.0)),
    ));
    commands.spawn((
        LdtkWorldBundle { ldtk_handle: assets.load("keep.ldtk").into(), ..default() },
        MapSource::new(assets.load("keep.ldtk")).with_anchor(MapAnchor::World),
    ));
}

/// A guard for each `Guard` of the map, who walks to its `Chest` and back.
fn post_guards(
    loaded: On<MapLoaded>,
    maps: Query<(&ImportedMap, &NavGrid)>,
    guards: Query<(), With<Agent>>,
    mut commands: Commands,
) -> Result {
    let (map, nav) = maps.get(loaded.entity)?;
    let Some(chest) = map.marker("Chest").filter(|_| guards.is_empty()) else { return Ok(()) };
    for post in map.markers.iter().filter(|it| it.class == "Guard") {
        commands.spawn((
            Sprite::from_color(Color::srgb(1.0, 0.8, 0.3), Vec2::splat(10.0)),
            Transform::from_translation(nav.position(post.cell).with_z(10.0)),
            Solid::default(),
            Waypoints::patrol([Goal::at(chest.cell).next_to(), Goal::at(post.cell)]),
        ));
    }
    Ok(())
}
