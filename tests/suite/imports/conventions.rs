//! What names, classes and properties are taken to mean.

use super::*;

fn property(name: &str, value: &str) -> String {
    format!("<properties><property name=\"{name}\" value=\"{value}\"/></properties>")
}

fn tileset(tiles: &[&str]) -> String {
    let tiles: Vec<_> =
        tiles.iter().enumerate().map(|(id, it)| format!("<tile id=\"{id}\">{it}</tile>")).collect();
    format!(
        "<tileset firstgid=\"1\" tilewidth=\"16\" tileheight=\"16\">{}</tileset>",
        tiles.concat()
    )
}

fn plain(inside: &str) -> Result<Grid, FileError> {
    tiled(&Rule::default(), inside)
}

#[test]
fn a_layers_name_goes_by_its_last_word() {
    let blocks = [
        "blockedLayer",
        "walls_layer",
        "Stone Walls 2",
        "Collision trees",
        "IMPASSABLES",
        "Not walkable",
    ];
    let open = [
        "Wall shadows",
        "bg_walls",
        "No Collision",
        "Old walls",
        "Wallpaper",
        "Player",
        "Walkable",
        "Collision_disabled",
        "CameraBoundary",
        "Copy of Walls",
    ];
    for name in blocks.into_iter().chain(open) {
        let inside = layer("Solid", [1, 0, 0, 0, 0, 0]) + &layer(name, [0, 0, 1, 0, 0, 0]);
        assert_eq!(plain(&inside).unwrap().is_open((2, 0)), open.contains(&name), "{name}");
    }
}

#[test]
fn a_property_says_so_in_many_ways() {
    let blocks = [
        ("isSolid", "true"),
        ("ge_collide", "true"),
        ("Collidable", "True"),
        ("blocked", ""),
        ("walkable", "0"),
        ("type", "wall"),
    ];
    let open = [
        ("solid", "false"),
        ("blocks_light", "true"),
        ("solidColor", "1"),
        ("no_collision", "true"),
        ("passable", "yes"),
        ("canClimbWalls", "true"),
        ("noCollision", "false"),
        ("collision", ""),
        ("lightBlocking", "true"),
    ];
    for (name, value) in blocks.into_iter().chain(open) {
        let inside = tileset(&[&property(name, value)])
            + &layer("Solid", [2, 0, 0, 0, 0, 0])
            + &layer("a", [0, 0, 1, 0, 0, 0]);
        assert_eq!(
            plain(&inside).unwrap().is_open((2, 0)),
            open.contains(&(name, value)),
            "{name}"
        );
    }
}

#[test]
fn an_explicit_property_beats_a_name_and_two_that_differ_are_asked_about() {
    let tiles = tileset(&[&property("walkable", "true"), &property("solid", "true")]);
    let with =
        |layer: String, value| layer.replace("<data", &(property("collides", value) + "<data"));
    assert_eq!(
        plain(&(tiles.clone() + &layer("Walls", [3, 1, 3, 0, 0, 0]))).unwrap(),
        drawn("#.#/...")
    );
    let overhang =
        layer("a", [2, 0, 0, 0, 0, 0]) + &with(layer("Walls", [0, 3, 3, 0, 0, 0]), "false");
    assert_eq!(plain(&(tiles.clone() + &overhang)).unwrap(), drawn("#../..."));
    for inside in [
        tiles.clone() + &with(layer("a", [1, 3, 0, 0, 0, 0]), "true"),
        tiles + &with(layer("a", [2, 3, 0, 0, 0, 0]), "false"),
        tileset(&[&(property("solid", "true") + &property("walkable", "true"))])
            + &layer("Walls", [1, 3, 0, 0, 0, 0]),
    ] {
        assert!(
            plain(&inside).unwrap_err().to_string().contains("Properties say both"),
            "{inside}"
        );
    }
}

#[test]
fn a_doorway_that_only_the_collision_layer_has_is_asked_about() {
    let row = |name, door: u32| {
        let tiles: Vec<_> =
            (0..24).map(|nth| if nth == 5 { door } else { u32::from(nth < 12) }).collect();
        format!("<layer name=\"{name}\" width=\"12\" height=\"2\">{}</layer>", data(&tiles, "csv"))
    };
    let text =
        format!("<map width=\"12\" height=\"2\">{}{}</map>", row("Walls", 2), row("Collision", 0));
    let by = |rule| read(&rule, &[("a.tmx", text.as_bytes())]);
    assert_eq!(asked(by(Rule::default())).1, ["Walls", "Collision"]);
    assert!(by(Rule::default().with_layer("Collision")).unwrap().is_open((5, 0)));
}

#[test]
fn a_collision_layer_that_marks_open_cells_too_is_asked_about() {
    let inside = layer("Collision", [1, 2, 1, 1, 1, 2]);
    assert_eq!(asked(plain(&inside)), (Question::Walls, vec!["1".into(), "2".into()]));
    assert_eq!(asked(tiled(&Rule::default().with_layer("Collision"), &inside)).0, Question::Walls);
}

#[test]
fn a_hidden_layer_counts_if_it_is_named_for_collision() {
    let hidden = layer("Collision", [0, 1, 0, 0, 0, 0]).replace("<layer", "<layer visible=\"0\"");
    assert_eq!(plain(&(layer("Floor", [1; 6]) + &hidden)).unwrap(), drawn(".#./..."));
}

#[test]
fn a_missing_file_matters_only_if_the_walls_may_be_in_it() {
    let gone = "<tileset firstgid=\"9\" source=\"gone.tsx\"/><objectgroup><object template=\"gone.tx\"/></objectgroup>";
    let text =
        map(&format!("{gone}{}{}", layer("Floor", [9; 6]), layer("Collision", [9, 0, 0, 0, 0, 0])));
    let map = import(&Rule::default(), &[("a.tmx", text.as_bytes())]).unwrap();
    assert_eq!(map.grid, drawn("#../..."));
    assert!(
        ["template gone.tx", "tileset gone.tsx"]
            .iter()
            .all(|it| map.report.to_string().contains(it))
    );

    let marked =
        tileset(&[&property("solid", "true")]) + "<tileset firstgid=\"9\" source=\"gone.tsx\"/>";
    assert_eq!(
        plain(&(marked.clone() + &layer("a", [1, 2, 2, 2, 2, 2]))).unwrap(),
        drawn("#../...")
    );
    assert!(
        plain(&(marked + &layer("a", [1, 9, 2, 2, 2, 2])))
            .unwrap_err()
            .to_string()
            .contains("gone.tsx")
    );
    let wall = "<objectgroup name=\"Walls\"><object template=\"gone.tx\"/></objectgroup>";
    assert!(plain(wall).unwrap_err().to_string().contains("needs its template gone.tx"));
}

#[test]
fn a_bad_cost_matters_only_where_somebody_could_walk() {
    let inside = |walls| {
        tileset(&[&property("cost", "free")])
            + &layer("a", [1, 0, 0, 0, 0, 0])
            + &layer("Walls", walls)
    };
    assert_eq!(plain(&inside([2, 0, 0, 0, 0, 0])).unwrap(), drawn("#../..."));
    assert!(
        plain(&inside([0, 2, 0, 0, 0, 0])).unwrap_err().to_string().contains("tile 1 is \"free\"")
    );
}

#[test]
fn named_objects_come_through_with_their_cells() {
    let text = map(r#"<objectgroup name="Collision">
        <object name="table" x="16" y="0" width="16" height="16"/>
        <object name="To the cellar" type="exit" x="32" y="0" width="16" height="32"/>
        </objectgroup><objectgroup name="Spawns" visible="0"><object x="0" y="16"><point/></object></objectgroup>"#);
    let map = import(&Rule::default(), &[("a.tmx", text.as_bytes())]).unwrap();
    assert_eq!(map.grid, drawn(".#./..."));
    let exit = map.marker("EXIT").unwrap();
    assert_eq!(
        (exit.name.as_str(), exit.area),
        ("To the cellar", Bounds::new((2, 0), 1, 2).unwrap())
    );
    assert_eq!(
        ["spawns", "table", "chest"].map(|it| Some(map.marker(it)?.cell.to_array())),
        [Some([0, 1]), Some([1, 0]), None]
    );
}

#[test]
fn among_walls_only_what_is_plainly_something_else_is_spared() {
    let blocks =
        ["player_house", "item shop", "wall left of door", "street light", "exit wall", "old tree"];
    let open = [
        "PlayerStart",
        "spawn_goblin",
        "stairs to cellar",
        "Hero",
        "camera_boundary",
        "trigger zone 2",
    ];
    for name in blocks.into_iter().chain(open) {
        let inside = format!(
            r#"<objectgroup name="Collision"><object width="16" height="16"/><object name="{name}" x="32" width="16" height="16"/></objectgroup>"#
        );
        assert_eq!(plain(&inside).unwrap().is_open((2, 0)), open.contains(&name), "{name}");
    }
    let children = layer("Rocks", [1, 0, 0, 0, 0, 0])
        + &layer("Wall shadows", [0, 1, 0, 0, 0, 0])
        + &layer("Triggers", [0, 0, 1, 0, 0, 0]);
    assert_eq!(
        plain(&format!("<group name=\"Collision\">{children}</group>")).unwrap(),
        drawn("#../...")
    );
}

#[test]
fn naming_a_layer_leaves_its_properties_their_say() {
    let tiles = tileset(&[&property("walkable", "true")]);
    for name in ["Walls", "Water"] {
        let inside = tiles.clone() + &layer(name, [2, 1, 2, 0, 0, 0]);
        assert_eq!(tiled(&Rule::default().with_layer(name), &inside).unwrap(), drawn("#.#/..."));
    }
    let floors = layer("Ground", [1, 0, 0, 0, 1, 1]) + &layer("Bridge", [0, 2, 0, 0, 0, 0]);
    assert_eq!(tiled(&walls("0").with_layer("Ground, Bridge"), &floors).unwrap(), drawn("..#/#.."));
}

#[test]
fn a_hidden_layer_gives_costs_if_it_is_named_for_them_or_the_rule_asks() {
    let inside = |name| {
        let hidden = layer(name, [0, 1, 0, 0, 0, 0]).replace("<layer", "<layer visible=\"0\"");
        tileset(&[&property("cost", "4")]) + &layer("Walls", [2, 0, 0, 0, 0, 0]) + &hidden
    };
    let cost = |rule: Rule, name| {
        tiled(&rule, &inside(name)).map(|it| it.profile().cost(it.terrain()[1])).unwrap()
    };
    assert_eq!(["Costs", "Draft"].map(|name| cost(Rule::default(), name)), [Some(4.0), Some(1.0)]);
    assert_eq!(cost(Rule::default().with_cost("1".parse().unwrap(), 2.0), "Draft"), Some(2.0));
}
