//! A small file for each way in which real maps have been misread.

use bevy_courser::formats::Scenario;

use super::*;

fn path(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/cases").join(name)
}

#[test]
fn each_has_the_walls_that_its_maker_meant() {
    for (name, rows) in [
        ("spawn-among-walls.tmx", "..#../..#../....."),
        ("small-shape.tmx", "...../...../....."),
        ("doorway.tmx", "..#../...../..#.."),
        ("shape-but-walkable.tmx", "...../...../....."),
        ("object-class.tmx", "#.#../..#../..#.."),
        ("solid-tile-object.tmx", "#..../..#../....."),
        ("layer-class.tmx", "#.#.#/..#.#/..#.#"),
        ("nested-property.tmx", "#.#../..#../..#.."),
        ("hidden-draft.tmx", "#..../...../....."),
        ("layer-offset.tmx", "..#../..#../..#.."),
        ("thin-polygon.tmx", "..#../..#../..#.."),
        ("tile-object.tmx", "...../..#../....."),
        ("template.tmx", "...../..#../....."),
        ("tiled-map.json", ".#"),
        ("json-tileset.tmx", "#..../...../....."),
        ("cost-zero.tmx", "#..../...../....."),
        ("only-rug.ldtk", "..."),
        ("wall-and-rug.ldtk", "#.."),
        ("value-group.ldtk", "##."),
        ("unknown-grey.png", ".#./.#./###"),
        ("robot.pgm", ".#."),
        ("emitter.map", "..."),
    ] {
        assert_eq!(Rule::default().load(path(name)).unwrap(), drawn(rows), "{name}");
    }
}

#[test]
fn an_open_line_is_a_barrier() {
    let mut expected = drawn("..#../..#../..#..");
    expected.set_barrier((3, 0), (4, 0), Barrier::WALL).unwrap();
    assert_eq!(Rule::default().load(path("polyline.tmx")).unwrap(), expected);
}

/// A box of 5 × 1 cells, turned a quarter on the screen, runs steeply down from the top of cell (3, 0).
#[test]
fn an_isometric_object_is_rotated_on_the_screen() {
    let grid = Rule::default().load(path("iso-rotated.tmx")).unwrap();
    let walls: Vec<_> = grid.bounds().cells().filter(|&it| !grid.is_open(it)).collect();
    assert_eq!(walls, [(2, 0), (3, 1), (4, 3), (5, 4)].map(Cell::from));
}

#[test]
fn those_that_do_not_say_are_asked_about() {
    for (name, question, candidates) in [
        ("empty-walls-layer.tmx", Question::Layer, "Floor,Hedges,Walls"),
        ("object-layer-not-offered.tmx", Question::Layer, "Floor,Flowers,Hit areas"),
        ("mask-0-1.png", Question::Walls, "0,1"),
        ("white-on-clear.png", Question::Walls, "255,256"),
    ] {
        let (asked, offered) = asked(Rule::default().load(path(name)));
        assert_eq!((asked, offered.join(",").as_str()), (question, candidates), "{name}");
    }
    let hit_areas = Rule::default().with_layer("Hit areas,Flowers");
    assert_eq!(
        hit_areas.load(path("object-layer-not-offered.tmx")).unwrap(),
        drawn("..#../.##../..#..")
    );
    assert_eq!(walls("1").load(path("mask-0-1.png")).unwrap(), drawn(".#."));
    assert_eq!(walls("255").load(path("white-on-clear.png")).unwrap(), drawn(".#."));
}

#[test]
fn a_scenario_gives_the_octile_length_or_none() {
    for (name, length) in [("split.map.scen", None), ("two-costs.scen", Some(2.414_214))] {
        assert_eq!(
            Scenario::load(path(name), None).unwrap().trips().next().unwrap().length,
            length
        );
    }
}

#[test]
fn a_report_tells_what_was_used_and_what_was_not() {
    let report = |name| Rule::default().import(path(name)).unwrap().report;
    assert_eq!(
        report("hidden-draft.tmx").to_string(),
        "Used layer Rocks (1 cell). Left out layer Floor; hidden layer Old draft."
    );
    assert_eq!(
        report("spawn-among-walls.tmx").left_out,
        ["layer Floor", "hero in layer Obstacles"]
    );
    assert_eq!(report("wall-and-rug.ldtk").left_out, ["rug in layer Collisions"]);
    assert_eq!(
        report("unknown-grey.png").used,
        ["2 dark pixels as walls", "3 unknown grey pixels as walls"]
    );
    assert!(report("emitter.map").is_plain());
    let titled = import(&Rule::default(), &[("a.txt", b"The cellar\n..#")]).unwrap();
    assert_eq!(titled.report.left_out, ["1 line of titles or notes"]);
}
