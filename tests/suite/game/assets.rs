//! Grids that follow their files.

use std::{fs, thread};

use bevy_asset::{AssetApp, AssetLoader, AssetPlugin, AssetServer, LoadContext, io::Reader};
use bevy_courser::formats::Rule;
use bevy_reflect::TypePath;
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

fn game_in(folder: &TempDir) -> (Game, AssetServer) {
    let mut game = Game::new(Grid::default());
    let assets =
        AssetPlugin { file_path: folder.path().display().to_string(), ..AssetPlugin::default() };
    game.app.add_plugins((assets, CourserAssetPlugin)).init_resource::<Loads>();
    game.app.add_observer(|_: On<MapLoaded>, mut loads: ResMut<Loads>| loads.0.push(Ok(())));
    game.app.add_observer(|on: On<MapFailed>, mut loads: ResMut<Loads>| {
        loads.0.push(Err(on.reason.clone()));
    });
    let server = game.app.world().resource::<AssetServer>().clone();
    (game, server)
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
    let (mut game, server) = game_in(&folder);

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
    let (mut game, mut server) = game_in(&folder);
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

#[test]
fn a_grid_lies_under_its_tiles_and_follows_a_fence_that_comes_from_a_template() {
    let folder = TempDir::new().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let level = |x| {
        format!(
            "<map width=\"3\" height=\"2\" tilewidth=\"10\" tileheight=\"10\"><objectgroup>\
             <object template=\"props/fence.tx\" x=\"{x}\" y=\"10\"/><object name=\"exit\" x=\"25\" y=\"5\"/></objectgroup></map>"
        )
    };
    fs::create_dir(folder.path().join("props")).unwrap();
    write(
        "props/fence.tx",
        "<template><tileset firstgid=\"1\" source=\"../t.tsx\"/><object gid=\"1\"/></template>",
    );
    write(
        "t.tsx",
        "<tileset tilewidth=\"2\" tileheight=\"10\"><tile id=\"0\" type=\"wall\"/></tileset>",
    );
    write("a.tmx", &level(9));
    let (mut game, server) = game_in(&folder);
    let grid = game.grid;
    game.agent(grid)
        .insert(MapSource::new(server.load("a.tmx")).with_anchor(MapAnchor::BottomLeft));
    next_load(&mut game).unwrap();
    let exit = game.app.world().get::<ImportedMap>(grid).unwrap().marker("exit").unwrap().cell;
    assert_eq!(game.nav().position(exit), Vec3::new(25.0, 15.0, 0.0));

    game.nav_mut().set_barrier((0, 0), (0, 1), Barrier::FENCE).unwrap();
    write("a.tmx", &level(19));
    server.reload("a.tmx");
    next_load(&mut game).unwrap();
    let barriers = [((0, 0), (1, 0)), ((1, 0), (2, 0)), ((0, 0), (0, 1))]
        .map(|(a, b)| game.nav().barrier(a, b));
    assert_eq!(barriers, [None, Some(Barrier::WALL), Some(Barrier::FENCE)]);
}

#[cfg(feature = "scene")]
#[test]
fn what_a_file_has_lost_goes_and_the_games_own_stays() {
    let folder = TempDir::new().unwrap();
    let write = |more: &str| {
        fs::write(folder.path().join("a.courser"), format!("version = 2\n{more}\nrows = \".2..\""))
            .unwrap();
    };
    write(
        "[[links]]\nfrom = [0, 0]\nto = [3, 0]\ncost = 1\n[map]\ncosts = [[\"2\", 5]]\nheights = \"0 1 0 0\"",
    );
    let (mut game, server) = game_in(&folder);
    let grid = game.grid;
    game.agent(grid).insert(MapSource::new(server.load("a.courser")));
    next_load(&mut game).unwrap();
    let own = game.nav().profile().clone().with_cost(Terrain(3), 7.0).unwrap();
    game.nav_mut().set_profile(own);
    game.nav_mut().link((2, 0), (0, 0), 1.0).unwrap();

    write("[map]");
    server.reload("a.courser");
    next_load(&mut game).unwrap();
    assert!(
        game.nav().links().map(|it| it.from).eq([Cell::new(2, 0)]) && !game.nav().has_heights()
    );
    assert_eq!([2, 3].map(|id| game.nav().profile().cost(Terrain(id))), [Some(1.0), Some(7.0)]);
}

/// Stands for the loader of a crate that draws maps.
#[derive(TypePath)]
struct Drawer;

impl AssetLoader for Drawer {
    type Asset = ();
    type Settings = ();
    type Error = std::io::Error;

    fn load(
        &self,
        _: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> impl Future<Output = std::io::Result<()>> + Send {
        std::future::ready(Ok(()))
    }
}

#[test]
fn a_source_is_filled_or_told_why_not_whatever_became_of_its_handle() {
    let folder = TempDir::new().unwrap();
    let meta = format!(
        "(meta_format_version: \"1.0\", asset: Load(loader: \"{}\", settings: ()))",
        Drawer::type_path()
    );
    fs::write(folder.path().join("a.txt.meta"), meta).unwrap();
    fs::write(folder.path().join("a.txt"), ".#.").unwrap();
    let (mut game, server) = game_in(&folder);
    game.app.register_asset_loader(Drawer);
    let (grid, gone) = (game.grid, server.load("gone.txt"));
    game.agent(grid).insert(MapSource::new(server.load("a.txt")));
    next_load(&mut game).unwrap();
    assert!(!game.nav().is_open((1, 0)));

    while !server.load_state(&gone).is_failed() {
        game.run(1);
    }
    game.run(3);
    game.agent(grid).insert(MapSource::new(gone));
    assert!(next_load(&mut game).unwrap_err().contains("gone.txt"));
}
