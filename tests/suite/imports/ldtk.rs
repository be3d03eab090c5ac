//! LDtk's levels, worlds, tags and entities.

use bevy_courser::formats::MapAnchor;
use glam::Vec3;
use serde_json::Value;

use super::*;

fn values(name: &str, side: u32, width: usize, values: &[u32]) -> Value {
    json!({"__identifier": name, "__type": "IntGrid", "__gridSize": side, "__cWid": width, "__cHei": values.len() / width, "intGridCsv": values})
}

/// Of 3 × 2 cells, with its corner at some cell of the world.
fn level(name: &str, (x, y): (i32, i32), layers: &[Value]) -> Value {
    json!({"identifier": name, "worldX": 16 * x, "worldY": 16 * y, "pxWid": 48, "pxHei": 32, "layerInstances": layers})
}

fn land(tiles: [u32; 6]) -> [Value; 1] {
    [values("Land", 16, 3, &tiles)]
}

fn project(levels: &[Value]) -> String {
    let values = json!([{"value": 1, "identifier": "Walls"}, {"value": 2, "identifier": "water"}]);
    let tileset = json!({"uid": 7, "enumTags": [{"enumValueId": "Solid", "tileIds": [0]}, {"enumValueId": "Mud", "tileIds": [4]}]});
    let definitions =
        json!({"layers": [{"identifier": "Land", "intGridValues": values}], "tilesets": [tileset]});
    json!({"defs": definitions, "worldLayout": "GridVania", "levels": levels}).to_string()
}

fn ldtk(rule: &Rule, levels: &[Value]) -> Result<Import, FileError> {
    import(rule, &[("a.ldtk", project(levels).as_bytes())])
}

fn tagged_level() -> Value {
    let tiles = json!([{"px": [16, 0], "t": 0}, {"px": [0, 16], "t": 4}, {"px": [32, 16], "t": 1}]);
    let entities = json!([
        {"__identifier": "Player", "px": [40, 16], "__pivot": [0.5, 1], "width": 16, "height": 16,
            "fieldInstances": [{"__identifier": "Name", "__value": "first"}, {"__identifier": "Bag", "__value": [1, 2]}]},
        {"__identifier": "Crate", "__tags": ["solid"], "px": [32, 16], "width": 16, "height": 16},
    ]);
    level(
        "One",
        (0, 0),
        &[
            json!({"__identifier": "Things", "__type": "Entities", "__cWid": 3, "__cHei": 2, "entityInstances": entities}),
            json!({"__identifier": "Art", "__type": "Tiles", "__cWid": 3, "__cHei": 2, "__tilesetDefUid": 7, "gridTiles": tiles}),
        ],
    )
}

pub fn sample() -> String {
    project(&[tagged_level(), level("Two", (3, 1), &land([1, 2, 0, 0, 0, 0]))])
}

#[test]
fn a_project_gives_the_level_that_is_named() {
    let lake = level("Lake", (0, 0), &land([2, 2, 1, 0, 0, 0])).to_string();
    let apart = json!({"identifier": "Lake", "worldX": 64, "pxWid": 48, "pxHei": 32, "layerInstances": null, "externalRelPath": "a/Lake.ldtkl"});
    let text = project(&[level("Forêt", (0, 0), &land([0, 0, 1, 1, 0, 0])), apart]);
    let by =
        |rule: Rule| read(&rule, &[("a.json", text.as_bytes()), ("a/Lake.ldtkl", lake.as_bytes())]);
    let named = |name| Rule::default().with_level(name);
    assert_eq!(
        asked(by(Rule::default())),
        (Question::Level, ["Forêt", "Lake", "all"].map(String::from).into())
    );
    assert_eq!(by(named("FORÊT")).unwrap(), drawn("..#/#.."));
    assert_eq!(by(named("1")).unwrap(), drawn("..#/..."));
    assert_eq!(by(named("all")).unwrap(), drawn("..##..#/#..#..."));
    assert_eq!(by(walls("walls,water").with_level("Lake")).unwrap(), drawn("###/..."));
    let waded = by(named("Lake").with_cost("water".parse().unwrap(), 4.0)).unwrap();
    assert_eq!(waded.route((0, 1), (0, 0)).unwrap().cost().to_string(), "4.00");
    assert!(
        by(named("Cave")).unwrap_err().to_string().ends_with("no level `Cave`, only: Forêt, Lake")
    );
}

#[test]
fn levels_that_touch_are_one_grid_with_the_worlds_numbers() {
    let levels = [
        level("West", (-3, 0), &land([1, 0, 0, 0, 0, 0])),
        level("East", (0, 1), &land([0, 1, 0, 0, 0, 0])),
    ];
    let map = ldtk(&Rule::default(), &levels).unwrap();
    assert_eq!(
        (map.grid.bounds().min(), map.grid.terrain()),
        (Cell::new(-3, 0), drawn("#..###/....#./###...").terrain())
    );
    let position = |map: &Import, anchor, cell| {
        map.layout(anchor).to_world(Shape::Square.centre(cell), Vec3::ZERO).to_array()
    };
    assert_eq!(position(&map, MapAnchor::World, Cell::new(1, 1)), [24.0, -24.0, 0.0]);
    let east = ldtk(&Rule::default().with_level("East"), &levels).unwrap();
    assert_eq!(position(&east, MapAnchor::World, Cell::X), [24.0, -24.0, 0.0]);
    assert_eq!(position(&east, MapAnchor::BottomLeft, Cell::X), [24.0, 24.0, 0.0]);
}

#[test]
fn tags_on_tiles_and_entities_need_no_int_grid() {
    let map =
        ldtk(&Rule::default().with_cost("mud".parse().unwrap(), 3.0), &[tagged_level()]).unwrap();
    assert_eq!(map.grid.terrain(), [0, 1, 0, 2, 0, 1].map(Terrain));
    let player = map.marker("player").unwrap();
    assert_eq!((player.name.as_str(), player.cell), ("first", Cell::new(2, 0)));
    assert_eq!(ldtk(&walls("2"), &[tagged_level()]).unwrap().grid, drawn(".../..#"));
}

#[test]
fn every_layer_of_walls_counts_at_its_own_size_and_offset() {
    let mut coarse = values("Collision", 32, 2, &[1, 0]);
    coarse["__pxTotalOffsetX"] = 16.into();
    let layers = [coarse, values("Land", 16, 3, &[1, 0, 0, 0, 0, 0])];
    assert_eq!(
        ldtk(&Rule::default(), &[level("One", (0, 0), &layers)]).unwrap().grid,
        drawn("###/.##")
    );
}

#[test]
fn unnamed_values_are_asked_about_unless_there_is_one() {
    let read = |tiles: [u32; 6]| {
        ldtk(&Rule::default(), &[level("One", (0, 0), &[values("Collision", 16, 3, &tiles)])])
            .map(|it| it.grid)
    };
    assert_eq!(read([5, 0, 0, 0, 0, 5]).unwrap(), drawn("#../..#"));
    assert_eq!(
        asked(read([1, 0, 0, 0, 0, 2])),
        (Question::Walls, ["0", "1", "2"].map(String::from).into())
    );
}
