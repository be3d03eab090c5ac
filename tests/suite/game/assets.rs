//! Grids that follow their files.

use std::{fs, thread};

use bevy_asset::{AssetPlugin, AssetServer};
use bevy_courser::formats::Rule;
use tempfile::TempDir;

use super::*;

#[derive(Resource, Default)]
struct Loads(Vec<Result<(), String>>);

fn level(tiles: &str) -> String {
    format!(
        "<map width=\"5\" height=\"2\"><tileset firstgid=\"1\" source=\"../rocks.tsx\"/>\
         <layer width=\"5\" height=\"2\"><data encoding=\"csv\">{tiles}</data></layer></map>"
    )
}

fn next_load(game: &mut Game) -> Result<(), String> {
    let poll = |_| {
        game.run(1);
        thread::sleep(Duration::from_millis(1));
        game.app.world_mut().resource_mut::<Loads>().0.pop()
    };
    (0..30_000).find_map(poll).expect("the file never loaded")
}

#[test]
fn a_grid_follows_its_file_and_outlasts_a_bad_save() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("maps/a.tmx");
    fs::create_dir(folder.path().join("maps")).unwrap();
    fs::write(folder.path().join("rocks.tsx"), "<tileset><tile id=\"1\" type=\"rock\"/></tileset>")
        .unwrap();
    let mut game = Game::new(Grid::default());
    let assets =
        AssetPlugin { file_path: folder.path().display().to_string(), ..AssetPlugin::default() };
    game.app.add_plugins((assets, CourserAssetPlugin)).init_resource::<Loads>();
    game.app.add_observer(|_: On<MapLoaded>, mut loads: ResMut<Loads>| loads.0.push(Ok(())));
    game.app.add_observer(|on: On<MapFailed>, mut loads: ResMut<Loads>| {
        loads.0.push(Err(on.reason.clone()));
    });
    let server = game.app.world().resource::<AssetServer>().clone();

    fs::write(&file, level("1,1,1,1,1, 1,1,2,1,1")).unwrap();
    let source = MapSource::new(server.load("maps/a.tmx"))
        .with_rule(Rule::default().with_walls("rock".parse().unwrap()));
    game.app.world_mut().despawn(game.grid);
    game.grid = game.app.world_mut().spawn(source).id();
    let agent = game.spawn((0, 0), (Agent::new(0.0), Goal::at((4, 0))));
    assert_eq!(next_load(&mut game), Ok(()));
    assert!(game.nav().position((0, 0)).y > game.nav().position((0, 1)).y);
    game.run(2);
    assert!(game.route(agent).unwrap().cells().all(|cell| cell.y == 0));

    for (tiles, is_whole) in [("1,1,2,1,1, 1,1,1,1,1", true), ("1,1", false)] {
        fs::write(&file, level(tiles)).unwrap();
        server.reload("maps/a.tmx");
        assert_eq!(next_load(&mut game).is_ok(), is_whole);
        game.run(2);
        assert!(game.route(agent).unwrap().cells().any(|cell| cell == Cell::new(2, 1)));
    }
}

#[cfg(feature = "cli")]
#[test]
fn a_loaded_game_keeps_its_edits_and_still_follows_its_file() {
    use bevy_asset::{
        EphemeralHandleBehavior, HandleDeserializeProcessor, HandleSerializeProcessor,
    };
    use bevy_reflect::serde::{ReflectDeserializer, ReflectSerializer};
    use serde::de::DeserializeSeed;

    let folder = TempDir::new().unwrap();
    let file = folder.path().join("a.txt");
    fs::write(&file, "...").unwrap();
    let mut game = Game::new(Grid::default());
    let assets =
        AssetPlugin { file_path: folder.path().display().to_string(), ..AssetPlugin::default() };
    game.app.add_plugins((assets, CourserAssetPlugin)).init_resource::<Loads>();
    game.app.add_observer(|_: On<MapLoaded>, mut loads: ResMut<Loads>| loads.0.push(Ok(())));
    let mut server = game.app.world().resource::<AssetServer>().clone();
    let (first, rule) = (game.grid, Rule::default());
    game.agent(first).insert(MapSource::new(server.load("a.txt")).with_rule(rule));
    next_load(&mut game).unwrap();
    game.nav_mut().set((1, 0), Terrain::WALL);

    let registry = game.app.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let saver =
        HandleSerializeProcessor { ephemeral_handle_behavior: EphemeralHandleBehavior::Error };
    game.grid = game.app.world_mut().spawn_empty().id();
    for (_, kind) in registry.iter_with_data::<ReflectComponent>() {
        let Some(value) = kind.reflect(game.app.world().entity(first)) else { continue };
        let value =
            ReflectSerializer::with_processor(value.as_partial_reflect(), &registry, &saver);
        let text = serde_json::to_string(&value).unwrap();
        let loader = &mut HandleDeserializeProcessor { load_from_path: &mut server };
        let text = &mut serde_json::Deserializer::from_str(&text);
        let value =
            ReflectDeserializer::with_processor(&registry, loader).deserialize(text).unwrap();
        kind.insert(&mut game.app.world_mut().entity_mut(game.grid), &*value, &registry);
    }
    game.agent(first).despawn();
    next_load(&mut game).unwrap();
    assert_eq!(game.nav().get((1, 0)), Some(Terrain::WALL));

    fs::write(&file, "....").unwrap();
    server.reload("a.txt");
    next_load(&mut game).unwrap();
    assert_eq!(game.nav().bounds().width(), 4);
}
