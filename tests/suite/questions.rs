//! Connections, lines of sight, and what a new wall would do.

use bevy_courser::prelude::*;
use proptest::prelude::*;

use crate::{
    drawn,
    oracle::{config, rich_worlds, worlds},
};

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn a_site_cuts_off_just_those_whom_its_walls_would(
        mut world in rich_worlds(9),
        ends in any::<[u16; 2]>(),
        site in prop::collection::vec(any::<u16>(), 1..9),
    ) {
        let (grid, [start, goal]) = (world.grid(), ends.map(|end| world.open_cell(end.into())));
        let before = world.shortest(start, goal).is_ok();
        prop_assert_eq!(grid.connects(start, goal, grid.profile()), before);
        world.avoided = site.iter().map(|&cell| world.cell(cell.into())).collect();
        let site: Vec<Cell> = world.avoided.iter().map(|&cell| cell.into()).collect();
        let cut = before && world.shortest(start, goal).is_err();
        prop_assert_eq!(grid.would_cut_off(&site, [Request::new(start, goal)]), cut);
    }

    #[test]
    fn sight_is_mutual_and_stopped_by_any_wall_well_across_the_line(world in worlds(14), ends in any::<[u16; 2]>()) {
        let (grid, [a, b]) = (world.grid(), ends.map(|end| Cell::from(world.cell(end.into()))));
        let sees = grid.has_line_of_sight(a, b, grid.profile());
        prop_assert_eq!(sees, grid.has_line_of_sight(b, a, grid.profile()));
        let [from, to] = [a, b].map(|cell| grid.shape().centre(cell));
        let off_line = |cell| (0..=400).map(|nth| from.lerp(to, nth as f32 / 400.0).distance(grid.shape().centre(cell))).fold(9.0, f32::min);

        let walls = grid.bounds().cells().filter(|&cell| cell != a && cell != b && !grid.is_open(cell));
        let nearest = walls.map(off_line).fold(9.0, f32::min);
        prop_assert!(if sees { nearest > 0.49 } else { nearest < 0.73 }, "{}", nearest);
    }
}

#[test]
fn sight_through_a_corner_follows_the_corner_rule() {
    let grid = drawn(".#/..");
    assert!(!grid.has_line_of_sight((0, 0), (1, 1), &Moves::EIGHT.into()));
    assert!(grid.has_line_of_sight((0, 0), (1, 1), &Moves::Eight(Corners::Cut).into()));
    assert!(!grid.has_line_of_sight((0, 0), Cell::MAX, grid.profile()));
}
