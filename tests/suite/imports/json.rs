//! Tiled's JSON, and the files that a map names.

use super::*;

pub fn modern() -> serde_json::Value {
    let solid = json!([{"name": "body", "type": "class", "value": {"mass": 2, "solid": true}}]);
    let fence = json!({"x": 16, "y": 16, "polyline": [{"x": 0, "y": 0}, {"x": 0, "y": 16.0}]});
    json!({"type": "map", "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16,
    "tilesets": [{"firstgid": 1, "tilewidth": 16, "tileheight": 16, "tiles": [{"id": 1, "properties": solid}]}],
    "layers": [{"type": "group", "name": "World", "offsetx": 16, "layers": [
        {"type": "tilelayer", "name": "a", "width": 3, "height": 2, "data": [2, 1, 1, 1, 1, 1]},
        {"type": "tilelayer", "name": "b", "visible": false, "width": 3, "height": 2, "data": [2, 2, 2, 2, 2, 2]},
        {"type": "objectgroup", "name": "Walls", "objects": [fence, {"name": "spawn", "x": 20, "y": 4, "point": true}]},
    ]}]})
}

#[test]
fn a_json_map_means_what_its_xml_would_whatever_its_ending() {
    let mut expected = drawn(".#./...");
    expected.set_barrier((1, 1), (2, 1), Barrier::WALL).unwrap();
    for name in ["a.tmj", "a.json", "a.JSON", "a.txt", "a.tmx", "level"] {
        let text = format!("\u{feff} {:#}", modern());
        let map = import(&Rule::default(), &[(name, text.as_bytes())]).unwrap();
        assert_eq!((&map.grid, map.marker("spawn").unwrap().cell), (&expected, Cell::new(2, 0)));
    }
}

#[test]
fn older_and_packed_json_is_read() {
    let tiles = BASE64_STANDARD.encode([0_u32, 2, 3].map(u32::to_le_bytes).concat());
    let chunks = json!([{"x": -3, "y": 4, "width": 3, "height": 1, "data": tiles}]);
    let tileset = json!({"firstgid": 1, "tileproperties": {"1": {"collides": "true"}}, "tiles": {"2": {"type": "wall"}}});
    let text = json!({"width": 9, "height": 9, "infinite": true, "tilesets": [tileset],
        "layers": [{"type": "tilelayer", "encoding": "base64", "compression": "", "chunks": chunks}]});
    let grid = read(&Rule::default(), &[("a.json", text.to_string().as_bytes())]).unwrap();
    assert_eq!((grid.bounds().min(), grid.terrain()), (Cell::new(-3, 4), drawn(".##").terrain()));
}

#[test]
fn a_template_brings_its_tile_from_a_tileset_of_its_own() {
    let text = map(
        r#"<tileset firstgid="1" tilewidth="16" tileheight="16"/><objectgroup name="Props">
        <object template="..\things\tree.tj" x="16" y="32"/>
        <object template="../things/tree.tj" x="32" y="32"><properties><property name="solid" value="false"/></properties></object>
        </objectgroup>"#,
    );
    let template = json!({"object": {"gid": 4, "width": 16, "height": 32}, "tileset": {"firstgid": 1, "source": "trees.tsx"}});
    let trees = r#"<tileset tilewidth="32" tileheight="64"><tile id="3">
        <objectgroup><object x="8" y="40" width="16" height="16"/></objectgroup></tile></tileset>"#;
    let template = template.to_string();
    let files = [
        ("maps/a.tmx", text.as_str()),
        ("maps/../things/tree.tj", &template),
        ("maps/../things/trees.tsx", trees),
    ];
    assert_eq!(
        read(&Rule::default(), &files.map(|(name, it)| (name, it.as_bytes()))).unwrap(),
        drawn(".../.#.")
    );
}

#[test]
fn json_that_is_no_map_says_what_it_is() {
    for (text, expected) in [
        (r#"{"type": "tileset", "tilewidth": 16}"#, "it is a Tiled tileset"),
        (r#"{"name": "my-game"}"#, "not a map from Tiled or a project from LDtk"),
        ("{\"width\": 3,\n\"layers\": [", "line 2: EOF"),
        (
            r#"{"width": 2, "height": 1, "layers": [{"name": "Walls", "width": 2, "height": 1, "data": [1]}]}"#,
            "in layer \"Walls\", there are too few",
        ),
        (&format!("{{\"a\": [{}[]]}}", "[],".repeat(2 << 20)), "a million elements"),
    ] {
        let error = read(&Rule::default(), &[("a.json", text.as_bytes())]).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
