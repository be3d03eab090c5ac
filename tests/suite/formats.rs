//! A file as people save it reads like a clean one, and a bad one names its line and fault.

use std::path::Path;

use bevy_courser::{
    formats::{Export, Rule},
    prelude::*,
};
use proptest::prelude::*;

use crate::{
    drawn,
    oracle::{config, worlds},
};

#[test]
fn every_spelling_of_a_map_gives_the_same_grid() {
    let clean = drawn("..#/#..");
    assert_eq!(clean.terrain().iter().map(|it| it.0).collect::<Vec<_>>(), [0, 0, 1, 1, 0, 0]);
    for text in [
        "001\n100",
        "0 0 1\n1 0 0\n",
        "0\t0\t1\n1\t0\t0",
        "0,0,1\r\n1,0,0\r\n",
        "0,0,1,\n1,0,0",
        "0; 0; 1;\n1; 0; 0;\n;;;\n",
        "\"0\",\"0\",\"1\"\n\"1\",\"0\",\"0\"",
        "\u{feff}\n\n  ..#  \n  #..\n\n",
        ". . #\r# . .\r",
        "Niveau 1: Forêt d'été\n\nA,B,C\n0,0,1\n,,\n1,0,0\nExported today",
        "sep=;\n0,0;0,00;1,0\n1,0;0,0;0,0",
        "0.0,0E+00,1.00E+00\n1.0,0.0,0.0",
        ",FALSE,false,TRUE\n,TRUE,FALSE,FALSE",
        "\t..#\n\n\t#..",
        "Height map\n----------\n..#\n#..",
        "```text\n..#\n#..\n```",
        "Map of the cellar\nTYPE octile\nheight,2\nwidth,3.0\nmap,\n\"..@\",\n\"@..\",",
        "type octile\nheight 2\nwidth 3\nmap\n.G@\nTS.\n",
        "\u{feff}\r\nWidth 3\r\nHEIGHT\t2\r\ntype octile\r\nmap\r\n..O\r\nW..\r\n\r\n",
    ] {
        assert_eq!(text.parse(), Ok(clean.clone()), "{text:?}");
    }
}

#[test]
fn a_bad_map_names_its_line_and_fault() {
    for (text, expected) in [
        ("", "line 1: there is no map here"),
        ("...\n..", "line 2: this row has 2 cells, but those above have 3"),
        ("\r\n...\r\n.x.", "line 3: 'x' is no cell"),
        ("...\nnot a row\n...", "line 2: "),
        ("0,nan,0\n0,0,0", "line 1: expected one cell"),
        ("S..E\n....", "line 1: 'S' is no cell"),
        ("0.0\n1.0", "line 1: `0.0` could be one cell or several"),
        ("0;0,5", "line 1: expected one cell"),
        ("0,,1\n1,,0", "line 1: cell 2 of this row is empty"),
        ("\t0\t1\n1\t0\t", "line 2: this row begins in another column"),
        ("0,1,\n1,0,\n", "line 1: cell 3 of this row is empty"),
        ("0\t1\t\r\n1\t0\t", "line 1: cell 3 of this row is empty"),
        ("0 10 1", "line 1: expected one cell"),
        ("height 2\nwidth 2\nmap\n..", "line 4: the map ends after 1 of 2 rows"),
        ("height 1\nwidth 2\nmap\n..\n..", "line 5: more rows than the height"),
        ("height 1\nwidth 3\nmap\n..", "line 4: this row has 2 cells, but the width is 3"),
        ("type octile\nheight two", "line 2: expected a height in cells, found `two`"),
        ("S.G\n.#.", "line 1: 'S' is no cell"),
        ("0,1,0\nS,0,G", "line 2: expected one cell"),
        ("height 2\nmap\n", "line 2: the header needs a `width`"),
        ("height 99999\nwidth 99999\nmap\n", "line 3: 99999 × 99999 cells is past the limit"),
    ] {
        let error = text.parse::<Grid>().unwrap_err().to_string();
        assert!(error.starts_with(expected), "{text:?} gave {error}");
    }
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn any_text_gives_a_grid_or_an_error_on_one_of_its_lines(
        text in "(type octile\n|height [0-3]\n|width [0-3]\n|map\n|[.#01@é ,;\t\r\n\"]){0,16}",
    ) {
        match text.parse::<Grid>() {
            Ok(grid) => prop_assert!(grid.bounds().area() > 0),
            Err(error) => prop_assert!(error.line <= text.split(['\r', '\n']).count()),
        }
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn every_export_reads_back_as_the_same_walls(world in worlds(20)) {
        let grid = world.grid();
        for name in ["a.txt", "a.csv", "a.MAP", "a.png"].map(Path::new) {
            let (Some(format), mut bytes) = (Export::of(name), Vec::new()) else { continue };
            format.write(&grid, &mut bytes).unwrap();
            let read = Rule::default().load_with(name, |_| Ok(bytes.clone())).unwrap();
            prop_assert!(read.bounds().cells().map(|at| read.is_open(at)).eq(grid.bounds().cells().map(|at| grid.is_open(at))));
            prop_assert_eq!(Export::losses(&grid).is_empty(), read.terrain() == grid.terrain() && (read.bounds(), read.shape(), read.profile().moves()) == (grid.bounds(), grid.shape(), grid.profile().moves()) && grid.terrains().all(|id| grid.profile().cost(id) == read.profile().cost(id)));
        }
    }
}
