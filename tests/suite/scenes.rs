//! `.courser` files.

use bevy_courser::{
    formats::{SavedAgent, Scene},
    prelude::*,
};
use proptest::prelude::*;

use crate::oracle::{config, rich_worlds};

/// Every later release must open this file, unchanged.
pub const VERSION_1: &str = include_str!("../fixtures/version-1.courser");

#[test]
fn a_version_1_file_opens_whole_with_any_line_ends() {
    for text in [VERSION_1.into(), format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"))] {
        let Scene { grid, agents, .. } = text.parse::<Scene>().unwrap();
        assert_eq!(
            (grid.bounds().min(), grid.shape()),
            (Cell::new(-2, 3), Shape::Hex(Stagger::EvenRows))
        );
        assert_eq!(grid.terrain(), [0, 0, 1, 0, 0, 0, 2, 1, 4, 0, 0, 0, 10, 0, 0].map(Terrain));
        assert_eq!(
            [2, 4, 10].map(|id| grid.profile().cost(Terrain(id))),
            [Some(0.5), Some(3.0), None]
        );
        assert_eq!(grid.profile().moves(), &Moves::Four);
        assert_eq!(grid.route((-2, 4), (2, 4)).unwrap().cost().to_string(), "2.50");
        assert_eq!(
            (agents.len(), agents[1].goal, agents[1].tags.len()),
            (2, Some(Cell::new(-2, 5)), 3)
        );
    }
}

#[test]
fn a_bad_scene_names_its_line_and_fault() {
    for (from, to, expected) in [
        (
            "version = 1",
            "version = 3\nweather = 3",
            "line 1: a newer release saved this in version 3",
        ),
        ("version = 1", "version = 7", "line 1: a newer release saved this in version 7"),
        (".2#4.", ".2#4", "line 53: this row has 4 cells"),
        (".2#4.", ".2#?.", "line 53: '?' is no terrain"),
        ("at = [2, 3]", "at = [3, 3]", "line 36: (3, 3) is outside the map"),
        ("cost = 2.5", "cost = nan", "line 41: a link must cost"),
        ("moves = \"four\"", "mvoes = \"four\"", "line 49: unknown field `mvoes`"),
    ] {
        let error = VERSION_1.replace(from, to).parse::<Scene>().unwrap_err().to_string();
        assert!(error.starts_with(expected), "{to} gave {error}");
    }
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    let whole = VERSION_1.trim_end();
    assert!((0..whole.len()).all(|end| whole[..end].parse::<Scene>().is_err()));
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_scene_reads_back_as_it_was(world in rich_worlds(16), any_terrain: u8, tags: Vec<String>) {
        let mut scene = Scene::new(world.grid(), ());
        scene.grid.set(world.cell(0), Terrain(any_terrain));
        scene.agents.push(SavedAgent::at(world.cell(7)));
        scene.agents[0].tags = tags;
        let read: Scene = scene.to_text().unwrap().parse().unwrap();
        prop_assert_eq!((read.grid, read.agents), (scene.grid, scene.agents));
    }
}

/// Every later release must read this too.
pub const VERSION_2: &str = include_str!("../fixtures/version-2.courser");

#[test]
fn a_version_2_file_opens_whole_and_is_saved_as_it_was() {
    let scene: Scene = VERSION_2.replace('\n', "\r\n").parse().unwrap();
    let grid = &scene.grid;
    assert_eq!((grid.barriers().count(), grid.floor_rows()), (7, Some(5)));
    assert_eq!(grid.route((0, 0), (7, 9)).unwrap().cost().to_string(), "28.27");
    let mut again = Scene::new(grid.clone(), ());
    again.agents = scene.agents;
    assert_eq!(again.to_text().unwrap(), VERSION_2);
    assert!(Scene::new(Grid::new(2, 2), ()).to_text().unwrap().starts_with("version = 1\n"));
}

#[test]
fn a_bad_barrier_height_layer_or_rule_names_its_line_and_fault() {
    for (from, to, expected) in [
        ("to = [3, 0]", "to = [3, 1]", "line 13: a barrier must lie on a side"),
        ("0 0 3 6 3", "0 0 3 -6 3", "line 35: a cost layer's value must be"),
        ("0 0 3 6 3", "0 0 3 3", "line 43: this row has 7 numbers, but the map is 8 wide"),
        ("0 0 0 0 0 0 0 1.5", "0 0 0 0 0 0 0 high", "line 70: expected a number, found `high`"),
        ("0 0 0 0 0 0 0 0.5\n", "", "line 67: the grid has 80 cells, but 72 values"),
        ("[[3, 0.5]]", "[[3, nan]]", "line 48: a cost layer's weight must be"),
    ] {
        let error = VERSION_2.replace(from, to).parse::<Scene>().unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}
