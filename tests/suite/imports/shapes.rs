//! Shapes block the centres that they cover and the steps that they cross, on every kind of map.

use bevy_courser::formats::MapAnchor;
use glam::{Vec2, Vec3, vec2};

use super::*;

const ORIENTATIONS: [&str; 10] = [
    "orientation=\"orthogonal\"",
    "orientation=\"isometric\"",
    "orientation=\"staggered\" staggeraxis=\"y\" staggerindex=\"odd\"",
    "orientation=\"staggered\" staggeraxis=\"y\" staggerindex=\"even\"",
    "orientation=\"staggered\" staggeraxis=\"x\" staggerindex=\"odd\"",
    "orientation=\"staggered\" staggeraxis=\"x\" staggerindex=\"even\"",
    "orientation=\"hexagonal\" staggeraxis=\"y\" staggerindex=\"odd\" hexsidelength=\"12\"",
    "orientation=\"hexagonal\" staggeraxis=\"y\" staggerindex=\"even\" hexsidelength=\"12\"",
    "orientation=\"hexagonal\" staggeraxis=\"x\" staggerindex=\"odd\" hexsidelength=\"16\"",
    "orientation=\"hexagonal\" staggeraxis=\"x\" staggerindex=\"even\" hexsidelength=\"16\"",
];

/// A map of 7 × 6 tiles, each of 32 × 24 pixels.
fn map_of(orientation: &str, rule: &Rule, inside: &str) -> Import {
    let text = format!(
        "<map {orientation} width=\"7\" height=\"6\" tilewidth=\"32\" tileheight=\"24\">{inside}</map>"
    );
    import(rule, &[("a.tmx", text.as_bytes())]).unwrap()
}

/// Where Tiled draws the centre of a tile.
fn centre(orientation: &str, Cell { x, y }: Cell) -> Vec2 {
    let shift = |line: i32| if (line % 2 == 1) == orientation.contains("odd") { 0.5 } else { 0.0 };
    let pitch = if orientation.contains("hex") { 0.75 } else { 0.5 };
    let (column, row) = (x as f32, y as f32);
    vec2(32.0, 24.0)
        * match orientation {
            it if it.contains("\"y\"") => vec2(column + shift(y), row * pitch) + 0.5,
            it if it.contains("\"x\"") => vec2(column * pitch, row + shift(x)) + 0.5,
            it if it.contains("iso") => vec2(column - row, column + row + 1.0) / 2.0,
            _ => vec2(column, row) + 0.5,
        }
}

/// The pixel of a cell's centre, by the map's own layout.
fn pixel(map: &Import, cell: Cell) -> Vec2 {
    map.layout(MapAnchor::World).to_world(map.grid.shape().centre(cell), Vec3::ZERO).truncate()
        * vec2(1.0, -1.0)
}

fn crosses([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let side = |from: Vec2, to: Vec2, it: Vec2| {
        (to - from).as_dvec2().perp_dot((it - from).as_dvec2()) > 0.0
    };
    side(a, b, c) != side(a, b, d) && side(c, d, a) != side(c, d, b)
}

#[test]
fn each_tile_is_the_cell_that_it_is_drawn_over_and_only_tiles_are_open() {
    for orientation in ORIENTATIONS {
        let tiles = Bounds::new((0, 0), 7, 6).unwrap();
        let numbers: Vec<_> = (1..=42).collect();
        let inside = format!("<layer width=\"7\" height=\"6\">{}</layer>", data(&numbers, "csv"));
        for (number, tile) in (1..).zip(tiles.cells()) {
            let map = map_of(
                orientation,
                &walls("none").with_cost(number.to_string().parse().unwrap(), 2.0),
                &inside,
            );
            let cell =
                map.grid.bounds().cells().find(|&it| map.grid.get(it) == Some(Terrain(2))).unwrap();
            assert!(
                pixel(&map, cell).distance(centre(orientation, tile)) < 0.01,
                "{orientation} {tile}"
            );
            assert_eq!(map.grid.bounds().cells().filter(|&it| map.grid.is_open(it)).count(), 42);
        }
    }
}

#[test]
fn a_line_through_centres_and_corners_lets_nobody_by() {
    for points in ["16,-12 16,300", "-32,-24 320,240", "48,0 48,36 112,84 112,200"] {
        let inside = format!(
            "<objectgroup name=\"Walls\"><object><polyline points=\"{points}\"/></object></objectgroup>"
        );
        let grid = map_of(ORIENTATIONS[0], &Rule::default(), &inside.replace("16,", "80,")).grid;
        assert!(
            grid.route((6, 0), (0, 5)).is_err() && !grid.terrain().contains(&Terrain::WALL),
            "{points}"
        );
    }
}

#[test]
fn a_tiles_shape_is_flipped_with_it_and_may_reach_beyond_its_cell() {
    let tileset = |height, shape| {
        format!(
            "<tileset firstgid=\"1\" tilewidth=\"16\" tileheight=\"{height}\"><tile id=\"0\"><objectgroup><object {shape}/></objectgroup></tile></tileset>"
        )
    };
    let fence = tileset(16, "width=\"2\" height=\"16\"");
    for (flips, beyond) in [(0, (0, 0)), (0x8 << 28, (2, 0)), (0x6 << 28, (1, 1))] {
        let mut expected = drawn(".../...");
        // It is thinner than any step is long, so it bars just the one that it lies across.
        expected.set_barrier((1, 0), beyond, Barrier::WALL).unwrap();
        assert_eq!(
            tiled(&Rule::default(), &(fence.clone() + &layer("a", [0, 1 | flips, 0, 0, 0, 0])))
                .unwrap(),
            expected
        );
    }
    let canopy = tileset(32, "width=\"16\" height=\"16\"") + &layer("a", [0, 0, 0, 0, 1, 0]);
    assert_eq!(tiled(&Rule::default(), &canopy).unwrap(), drawn(".#./..."));
    assert_eq!(
        tiled(&Rule::default(), &canopy.replace("name=\"a\"", "name=\"Walls\"")).unwrap(),
        drawn(".#./.#.")
    );
}

#[test]
fn a_hex_tile_turns_by_sixths() {
    let fence = r#"<tileset firstgid="1" tilewidth="32" tileheight="24"><tile id="0">
        <objectgroup><object x="28" y="8" width="1" height="8"/></objectgroup></tile></tileset>"#;
    for (turns, beyond) in [(0, (3, 2)), (1 << 29, (2, 3)), (1 << 28, (1, 3)), (3 << 28, (1, 2))] {
        let tiles: Vec<_> = (0..42).map(|nth| if nth == 16 { 1 | turns } else { 0 }).collect();
        let inside =
            format!("{fence}<layer width=\"7\" height=\"6\">{}</layer>", data(&tiles, "csv"));
        let grid = map_of(ORIENTATIONS[6], &Rule::default(), &inside).grid;
        assert_eq!(
            (grid.barrier((2, 2), beyond), grid.barriers().count()),
            (Some(Barrier::WALL), 2)
        );
    }
}

#[test]
fn anchors_put_the_origin_where_the_drawing_crates_do() {
    let map = map_of(ORIENTATIONS[0], &walls("none"), "");
    for (anchor, expected) in [
        (MapAnchor::CornerTile, [0.0, 120.0]),
        (MapAnchor::BottomLeft, [16.0, 132.0]),
        (MapAnchor::TopLeft, [16.0, -12.0]),
        (MapAnchor::Center, [-96.0, 60.0]),
    ] {
        assert_eq!(
            map.layout(anchor).to_world(Vec2::splat(0.5), Vec3::ZERO).truncate(),
            Vec2::from(expected)
        );
    }
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn any_outline_agrees_with_a_test_of_each_centre_and_step(
        orientation in prop::sample::select(&ORIENTATIONS[..]),
        points in prop::collection::vec((-60..280_i16, -40..180_i16), 2..7),
        is_closed in any::<bool>(),
    ) {
        // Fractions keep lines off the centres, where either answer would be right.
        let points: Vec<_> = (1_u8..).zip(points).map(|(nth, (x, y))| vec2(x.into(), y.into()) + vec2(0.137, 0.291) * f32::from(nth).sqrt()).collect();
        let listed: Vec<_> = points.iter().map(|it| format!("{},{}", it.x, it.y)).collect();
        let kind = if is_closed { "polygon" } else { "polyline" };
        let inside = format!("<objectgroup name=\"a\"><object><{kind} points=\"{}\"/></object></objectgroup>", listed.join(" "));
        let (map, bare) = (map_of(orientation, &Rule::default().with_layer("a"), &inside), map_of(orientation, &walls("none"), "").grid);

        let on_screen = |it: &Vec2| if orientation.contains("iso") { vec2((it.x - it.y) * 32.0 / 48.0, it.x.midpoint(it.y)) } else { *it };
        let points: Vec<_> = points.iter().chain(points.first().filter(|_| is_closed)).map(on_screen).collect();
        let count = |line| points.array_windows().filter(|&&edge| crosses(edge, line)).count();
        let is_open = |cell| bare.is_open(cell) && !(is_closed && count([pixel(&map, cell), vec2(-999.0, -777.7)]) % 2 == 1);
        for cell in bare.bounds().cells() {
            prop_assert_eq!(map.grid.is_open(cell), is_open(cell), "{}", cell);
            let shares_side = |it: &Cell| (bare.shape().centre(*it).distance(bare.shape().centre(cell)) - 1.0).abs() < 0.01;
            for next in bare.bounds().cells().filter(shares_side) {
                let is_barred = is_open(cell) && is_open(next) && count([pixel(&map, cell), pixel(&map, next)]) > 0;
                prop_assert_eq!(map.grid.barrier(cell, next).is_some(), is_barred, "{} {}", cell, next);
            }
        }
    }
}
