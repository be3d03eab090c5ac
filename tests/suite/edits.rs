//! No answer is ever stale.

use bevy_courser::{Algorithm, Edit, Search, prelude::*};
use proptest::prelude::*;

use crate::{
    drawn,
    oracle::{config, worlds},
};

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn every_query_sees_every_edit_before_it(
        mut world in worlds(20),
        script in prop::collection::vec((any::<[u16; 3]>(), 0..5_u8), 1..30),
    ) {
        let mut grid = world.grid();
        for ([edit, start, goal], terrain) in script {
            let cell = world.cell(edit.into());
            world.set(cell, terrain);
            grid.set(cell, Terrain(terrain));
            let [start, goal] = [start, goal].map(|end| world.open_cell(end.into()));
            let cost = grid.route(start, goal).map(|route| world.audit(&route, start, goal));
            prop_assert_eq!(cost, world.shortest(start, goal));
        }
    }
}

#[test]
fn a_paused_search_begins_again_after_an_edit() {
    let mut grid = drawn("......./.......").with_profile(Moves::Four);
    let mut search = Search::new(Request::new((0, 0), (6, 0)).with_algorithm(Algorithm::AStar));
    assert_eq!(search.advance(&grid, &mut 4), None);
    grid.set((1, 0), Terrain::WALL);
    assert_eq!(search.finish(&grid).unwrap().step_count(), 8);
}

#[test]
fn a_paused_search_begins_again_on_another_grid() {
    let mut search = Search::new(Request::new((0, 0), (6, 0)).with_algorithm(Algorithm::AStar));
    assert_eq!(search.advance(&drawn("......."), &mut 4), None);
    assert_eq!(search.finish(&drawn(".#.....")), Err(NoRoute::Unreachable));
}

#[test]
fn a_grid_lists_its_edits_until_there_are_too_many() {
    let mut grid = Grid::new(100, 100);
    let before = grid.revision();
    assert_eq!(grid.set((3, 4), Terrain::WALL), Some(Terrain::GROUND));
    assert_eq!(grid.set((3, 4), Terrain::WALL), Some(Terrain::WALL));
    assert_eq!(grid.set((-1, 4), Terrain::WALL), None);
    grid.link((0, 0), (5, 5), 2.5).unwrap();
    let edits: Vec<_> = grid.edits_since(before).unwrap().collect();
    let [Edit::Terrain { cell, old, new, .. }, Edit::Link { from, to, old: None, new: cost, .. }] =
        edits[..]
    else {
        panic!("{edits:?}");
    };
    assert_eq!((cell, old, new), (Cell::new(3, 4), Terrain::GROUND, Terrain::WALL));
    assert_eq!((from, to, cost), (Cell::ZERO, Cell::new(5, 5), Some(Cost::from_steps(2.5))));
    assert!(grid.clone().edits_since(before).is_none());
    grid.fill(Cell::MAX, Cell::MIN, Terrain(2));
    assert!(grid.edits_since(before).is_none());
}

#[test]
fn the_nearest_open_cell_is_nearest_as_the_crow_flies() {
    let grid = drawn(".######/#######/#######/#######/#######/#######/#######/###.###");
    let nearest = |cell| grid.nearest_open(cell, grid.profile());
    assert_eq!(nearest((3, 3)), Some(Cell::new(3, 7)));
    assert_eq!(nearest((i32::MIN, i32::MIN)), Some(Cell::ZERO));
    assert_eq!(drawn("##").nearest_open((0, 0), grid.profile()), None);
}

#[test]
fn a_vast_edit_leaves_the_grid_as_single_ones_would() {
    let knight = Profile::new(Moves::Knight).with_size(2).unwrap();
    let (mut at_once, mut singly) = (Grid::new(128, 128), Grid::new(128, 128));
    at_once.keep_profile(&knight);
    at_once.cover(1, [(100, 100)], Terrain::WALL);
    at_once.prepare();
    let (before, cells) = (at_once.revision(), at_once.bounds().cells());
    let edits: Vec<_> =
        cells.map(|cell| (cell, Terrain(if cell.x == 64 && cell.y > 3 { 1 } else { 2 }))).collect();
    at_once.set_many(edits.iter().copied());
    assert_eq!(
        (at_once.get((100, 100)), at_once.edits_since(before).is_none()),
        (Some(Terrain::WALL), true)
    );
    at_once.uncover(1);
    for (cell, terrain) in edits {
        singly.set(cell, terrain);
    }
    for request in [
        Request::new((0, 127), (120, 120)),
        Request::new((0, 120), (120, 120)).with_profile(knight),
    ] {
        assert_eq!(at_once.distance(&request), singly.distance(&request));
    }
    assert_eq!(at_once, singly);
}
