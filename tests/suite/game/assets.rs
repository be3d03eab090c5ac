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
    let next_load = |game: &mut Game| {
        let poll = |_| {
            game.run(1);
            thread::sleep(Duration::from_millis(1));
            game.app.world_mut().resource_mut::<Loads>().0.pop()
        };
        (0..30_000).find_map(poll).expect("the file never loaded")
    };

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
