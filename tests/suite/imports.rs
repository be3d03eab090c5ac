//! Files from level editors, and pictures.

mod cases;
mod conventions;
mod json;
mod ldtk;
mod pictures;
mod shapes;

use std::{
    io::{self, Write},
    path::Path,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use bevy_courser::{
    formats::{FileError, Import, Question, Rule},
    prelude::*,
};
use flate2::{Compression, write};
use proptest::prelude::*;
use serde_json::json;

use crate::{drawn, oracle::config};

const ENCODINGS: [&str; 6] = ["xml", "csv", "", "zlib", "gzip", "zstd"];
const TILESET: &str = r#"<tileset name="t">
 <tile id="0" type="Rock"/>
 <tile id="1"><properties><property name="Solid" type="bool" value="true"/></properties></tile>
 <tile id="2"><properties><property name="cost" value="2.5"/><property name="kind" value="bog"/></properties></tile>
</tileset>"#;

/// Reads the first of some files.
fn import(rule: &Rule, files: &[(&str, &[u8])]) -> Result<Import, FileError> {
    rule.import_with(Path::new(files[0].0), |path| {
        let file = files.iter().find(|file| Path::new(file.0) == path);
        file.map(|file| file.1.to_vec()).ok_or(io::ErrorKind::NotFound.into())
    })
}

fn read(rule: &Rule, files: &[(&str, &[u8])]) -> Result<Grid, FileError> {
    import(rule, files).map(|it| it.grid)
}

fn walls(list: &str) -> Rule {
    Rule::default().with_walls(list.parse().unwrap())
}

fn data(tiles: &[u32], encoding: &str) -> String {
    let bytes: Vec<u8> = tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let mut packed = Vec::new();
    match encoding {
        "xml" => {
            return format!(
                "<data>{}</data>",
                tiles
                    .iter()
                    .map(|gid| format!("<tile gid=\"{gid}\"/>"))
                    .collect::<Vec<_>>()
                    .concat()
            );
        }
        "csv" => {
            return format!(
                "<data encoding=\"csv\">\n{}\n</data>",
                tiles.iter().map(u32::to_string).collect::<Vec<_>>().join(",\r\n")
            );
        }
        "zlib" => {
            write::ZlibEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap();
        }
        "gzip" => {
            write::GzEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap();
        }
        "zstd" => {
            packed = ruzstd::encoding::compress_to_vec(
                &bytes[..],
                ruzstd::encoding::CompressionLevel::Fastest,
            );
        }
        _ => packed = bytes,
    }
    format!(
        "<data encoding=\"base64\" compression=\"{encoding}\">\n {}\n</data>",
        BASE64_STANDARD.encode(packed)
    )
}

fn layer(name: &str, tiles: [u32; 6]) -> String {
    format!("<layer name=\"{name}\" width=\"3\" height=\"2\">{}</layer>", data(&tiles, "csv"))
}

fn map(inside: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<map width=\"3\" height=\"2\" tilewidth=\"16\" tileheight=\"16\">\n{inside}</map>"
    )
}

fn tiled(rule: &Rule, inside: &str) -> Result<Grid, FileError> {
    read(rule, &[("maps/a.tmx", map(inside).as_bytes()), ("maps/t.tsx", TILESET.as_bytes())])
}

fn asked(result: Result<Grid, FileError>) -> (Question, Vec<String>) {
    let Err(FileError::Ambiguous { choice, .. }) = result else { panic!("{result:?}") };
    (choice.question, choice.candidates.into_iter().map(|it| it.name).collect())
}

#[test]
fn usual_conventions_need_no_rule() {
    let floor = layer("Floor", [9; 6]);
    for inside in [
        format!("{floor}{}", layer("Collision Layer", [0, 0, 7, 0x8000_0008, 0, 0])),
        format!(
            "{floor}<group name=\"WALLS\">{}{}</group>",
            layer("a", [0, 0, 7, 0, 0, 0]),
            layer("b", [0, 0, 0, 7, 0, 0])
        ),
        format!(
            "<tileset firstgid=\"5\" source=\"t.tsx\"/>{}",
            layer("World", [5, 5, 6, 0x4000_0006, 5, 5])
        ),
        format!(
            "{floor}<objectgroup name=\"collision\"><object x=\"38\" y=\"0\" width=\"3\" height=\"16\"/>\
                 <object x=\"0\" y=\"16\"><polygon points=\"0,0 20,0 0,40\"/></object></objectgroup>"
        ),
    ] {
        assert_eq!(
            tiled(&Rule::default(), &inside).unwrap().terrain(),
            drawn("..#/#..").terrain(),
            "{inside}"
        );
    }
}

#[test]
fn an_unclear_map_lists_its_choices_until_the_rule_settles_them() {
    let inside = format!(
        "{}<group name=\"Über\">{}</group>",
        layer("Floor", [1, 1, 4, 5, 1, 1]),
        layer("Café", [0, 3, 0, 0, 0, 0])
    );
    assert_eq!(
        asked(tiled(&Rule::default(), &inside)),
        (Question::Layer, vec!["Floor".into(), "Über/Café".into()])
    );
    assert_eq!(asked(tiled(&Rule::default().with_layer("floor"), &inside)).1, ["1", "4", "5"]);
    assert_eq!(tiled(&Rule::default().with_layer("CAFÉ"), &inside).unwrap(), drawn(".#./..."));
    assert_eq!(tiled(&walls("4-5").with_layer("Floor"), &inside).unwrap(), drawn("..#/#.."));
    assert_eq!(tiled(&walls("3, 5"), &inside).unwrap(), drawn(".#./#.."));
    assert_eq!(tiled(&walls("0").with_layer("Café"), &inside).unwrap(), drawn("#.#/###"));
    assert!(
        tiled(&walls("lava"), &inside)
            .unwrap_err()
            .to_string()
            .contains("no tile has the class, name or property `lava`")
    );
}

#[test]
fn classes_properties_and_costs_come_from_the_tileset() {
    let inside =
        format!("<tileset firstgid=\"1\" source=\"t.tsx\"/>{}", layer("World", [1, 2, 3, 4, 0, 0]));
    let costs = |rule: Rule| {
        let grid = tiled(&rule, &inside).unwrap();
        grid.terrain().iter().take(4).map(|&id| grid.profile().cost(id)).collect::<Vec<_>>()
    };
    assert_eq!(costs(Rule::default()), [Some(1.0), None, Some(2.5), Some(1.0)]);
    assert_eq!(
        costs(walls("rock, Kind = bog").with_cost("4".parse().unwrap(), 0.5)),
        [None, Some(1.0), None, Some(0.5)]
    );
    let alone = map(&inside);
    assert!(
        read(&Rule::default(), &[("a.tmx", alone.as_bytes())])
            .unwrap_err()
            .to_string()
            .contains("its tileset t.tsx")
    );
    assert_eq!(read(&walls("1"), &[("a.tmx", alone.as_bytes())]).unwrap(), drawn("#../..."));
}

#[test]
fn walls_are_never_lost_in_silence() {
    let unused_marks = format!(
        "<tileset firstgid=\"1\" source=\"t.tsx\"/>{}{}",
        layer("a", [1; 6]),
        layer("b", [4; 6])
    );
    assert_eq!(asked(tiled(&Rule::default(), &unused_marks)).0, Question::Layer);
    let objects = |shape: &str| {
        format!(
            "<group offsetx=\"32\" offsety=\"16\"><objectgroup name=\"walls\"><object {shape}</object></objectgroup></group>"
        )
    };
    assert_eq!(
        tiled(&Rule::default(), &objects("width=\"16\" height=\"16\">")).unwrap(),
        drawn(".../..#")
    );
    assert!(
        tiled(&Rule::default(), "<layer name=\"walls\" width=\"3\" height=\"2\"><data/></layer>")
            .is_err()
    );
}

#[test]
fn an_infinite_hex_map_keeps_the_editors_cell_numbers_and_stagger() {
    let text = r#"<map orientation="hexagonal" staggeraxis="x" staggerindex="even" infinite="1" width="9" height="9">
        <layer name="walls" width="9" height="9"><data encoding="csv">
        <chunk x="-2" y="-4" width="2" height="2">0,1,0,0</chunk><chunk x="0" y="0" width="2" height="1">1,0</chunk>
        </data></layer></map>"#;
    let grid = read(&Rule::default(), &[("a.TMX", text.as_bytes())]).unwrap();
    assert_eq!(
        (grid.bounds(), grid.shape()),
        (Bounds::new((-2, -4), 4, 5).unwrap(), Shape::Hex(Stagger::EvenColumns))
    );
    assert!(
        grid.bounds()
            .cells()
            .filter(|&cell| !grid.is_open(cell))
            .eq([Cell::new(-1, -4), Cell::ZERO])
    );
}

#[test]
fn sizes_that_do_not_fit_are_refused_without_unpacking() {
    let sized = |tiles: &[u32]| {
        format!("<layer name=\"walls\" width=\"3\" height=\"2\">{}</layer>", data(tiles, "zlib"))
    };
    let vast =
        "<layer width=\"8192\" height=\"8192\"><data encoding=\"csv\">0</data></layer>".repeat(5);
    for (text, expected) in [
        (map(&sized(&[0; 5])), "line 3: there are too few tiles here for 3 × 2 cells"),
        (map(&sized(&vec![0; 1 << 20])), "there are more than 6 of them"),
        (map("").replace("\"3\"", "\"99999\""), "99999 × 2 cells is past the limit"),
        (format!("<map width=\"8192\" height=\"8192\">{vast}</map>"), "cells in all"),
        (map(&"<group>".repeat(100_000)), "64 deep"),
        (map("").replace("<map", "<map orientation=\"round\""), "not one of Tiled's orientations"),
    ] {
        let error = read(&Rule::default(), &[("a.tmx", text.as_bytes())]).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let inside = |encoding| {
        let walls = format!(
            "<layer name=\"walls\" width=\"3\" height=\"2\">{}</layer>",
            data(&[0, 1, 2, 3, 0, 0], encoding)
        );
        let chunks = "<layer name=\"b\"><data encoding=\"csv\"><chunk x=\"0\" y=\"0\" width=\"3\" height=\"2\">1,0,0,0,0,3</chunk></data></layer>";
        let objects = "<objectgroup name=\"solid\"><object x=\"3\" y=\"9\" width=\"20\" height=\"9\" rotation=\"30\"><ellipse/></object></objectgroup>";
        (
            "a.tmx",
            map(&format!(
                "{}{walls}{chunks}{objects}",
                TILESET.replace("name=\"t\"", "firstgid=\"1\"")
            ))
            .into_bytes(),
        )
    };
    let others = [
        ("a.ldtk", ldtk::sample().into_bytes()),
        ("a.tmj", json::modern().to_string().into_bytes()),
        ("a.png", pictures::png(png::ColorType::Grayscale, png::BitDepth::Eight, &[0, 255, 0])),
        ("a.pgm", "P2 3 1 255 0 205 254".into()),
        ("a.courser", crate::scenes::VERSION_1.into()),
        ("a.map", "type octile\nheight 2\nwidth 3\nmap\n.G@\nTS.\n".into()),
        ("a.csv", "title\n0;1,0;TRUE\n1;0;\"0\"\n".into()),
    ];
    ENCODINGS.map(inside).into_iter().chain(others).collect()
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn every_encoding_of_a_layer_gives_the_same_grid(
        width in 1..9_usize,
        tiles in prop::collection::vec((0..4_u32, 0..16_u32), 9..60),
        encoding in prop::sample::select(&ENCODINGS[..]),
    ) {
        let height = tiles.len() / width;
        let flipped: Vec<_> = tiles[..width * height].iter().map(|(tile, flips)| tile | flips << 28).collect();
        let size = format!("width=\"{width}\" height=\"{height}\"");
        let text = format!("<map {size}><layer {size}>{}</layer></map>", data(&flipped, encoding));
        let grid = read(&walls("2-3"), &[("a.tmx", text.as_bytes())]).unwrap();
        prop_assert!(grid.terrain().iter().map(|&id| id == Terrain::WALL).eq(tiles[..width * height].iter().map(|it| it.0 >= 2)));
    }

    #[test]
    fn a_mangled_file_gives_a_grid_or_an_error_that_names_it(
        (name, mut bytes) in prop::sample::select(samples()),
        slips in prop::collection::vec((any::<u16>(), 0..12_usize, "-|9{1,12}|0|1e38|nan|é|[<>/\"=,\\[\\]{}\n&]|\\PC|"), 1..5),
    ) {
        for (at, length, text) in slips {
            let at = usize::from(at) % bytes.len().max(1);
            bytes.splice(at..bytes.len().min(at + length / 4 * length / 4), text.bytes());
        }
        match read(&Rule::default(), &[(name, &bytes)]) {
            Ok(grid) => prop_assert!(grid.bounds().area() > 0),
            Err(error) => prop_assert!(error.to_string().starts_with(name)),
        }
    }
}
