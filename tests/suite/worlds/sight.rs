//! Lines of sight and fields of view.

use bevy_courser::prelude::*;
use proptest::prelude::*;

use super::trial::check;
use crate::oracle::config;

#[test]
fn a_line_of_sight_follows_the_geometry_and_is_the_same_from_either_end() {
    check(150, |trial, (): &mut ()| {
        let from = trial.any_spot();
        for to in trial.frame.spots() {
            let sees = trial.grid.has_line_of_sight(from, to, &trial.profile);
            assert_ne!(trial.rules().sees(from, to, &[]), (!sees).into(), "{from:?} to {to:?}");
            assert_eq!(
                trial.grid.has_line_of_sight(to, from, &trial.profile),
                sees,
                "{from:?}, {to:?}"
            );
        }
    });
}

#[test]
fn a_field_of_view_holds_the_cells_in_sight_and_otherwise_only_walls() {
    check(200, |trial, (): &mut ()| {
        for eye in trial.likely_spots(4) {
            let radius: u32 = trial.rng.pick(&[0, 1, 2, 3, 5, 8, 40]);
            let view = |from| trial.grid.field_of_view(from, radius, &trial.profile);
            let (seen, rules, frame) = (view(eye), trial.rules(), trial.frame);
            for (index, spot) in frame.spots().into_iter().enumerate() {
                let is_near = spot.2 == eye.2
                    && frame.squared_distance(eye, spot) <= u64::from(radius * (radius + 1));
                let in_sight = is_near && trial.grid.has_line_of_sight(eye, spot, &trial.profile);
                let is_seen = seen.contains(frame.cell(spot));
                let is_lit_wall = is_seen && is_near && rules.is_opaque(spot);
                assert!(
                    is_seen == in_sight || is_lit_wall,
                    "{spot:?} from {eye:?} within {radius}"
                );
                if index % 16 == 0 && !rules.is_opaque(spot) && !rules.is_opaque(eye) {
                    assert_eq!(view(spot).contains(frame.cell(eye)), is_seen, "{spot:?}, {eye:?}");
                }
            }
        }
    });
}

/// A grid with a margin of 2 around the outside of a room.
fn around_room(size: Cell, shape: Shape, moves: Moves) -> Grid {
    let bounds = Bounds::new((-3, -3), size.x as u32 + 6, size.y as u32 + 6).unwrap();
    Grid::from_fn(bounds, |_| Terrain::GROUND).with_shape(shape).with_profile(moves)
}

/// A room's size, a cell in it, and a corner rule.
fn rooms() -> impl Strategy<Value = (Cell, Cell, Moves)> {
    let corners = prop::sample::select(vec![Corners::Avoid, Corners::Cut, Corners::Squeeze]);
    ((1..20, 1..20), (0..1000, 0..1000), corners).prop_map(|(size, eye, corners)| {
        (Cell::from(size), Cell::from(eye) % Cell::from(size), Moves::Eight(corners))
    })
}

fn shapes() -> impl Strategy<Value = Shape> {
    use Stagger::{EvenColumns, EvenRows, OddColumns, OddRows};
    let hexes = prop::sample::select(vec![OddRows, EvenRows, OddColumns, EvenColumns]);
    prop_oneof![Just(Shape::Square), hexes.prop_map(Shape::Hex)]
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn every_wall_of_an_empty_room_is_lit_and_nothing_beyond((size, eye, moves) in rooms(), shape in shapes()) {
        let mut grid = around_room(size, shape, moves);
        grid.fill(Cell::NEG_ONE, size, Terrain::WALL);
        grid.fill(Cell::ZERO, size - 1, Terrain::GROUND);
        let seen = grid.field_of_view(eye, 60, grid.profile());
        for cell in grid.bounds().cells() {
            let is_room = cell == cell.clamp(Cell::NEG_ONE, size);
            // Among hexes a wall is ragged, and hides parts of itself.
            if shape == Shape::Square || !is_room {
                prop_assert_eq!(seen.contains(cell), is_room, "{}", cell);
            }
        }
    }

    #[test]
    fn nothing_is_seen_beyond_a_room_of_thin_walls((size, eye, moves) in rooms(), shape in shapes()) {
        let mut grid = around_room(size, shape, moves);
        let is_room = |cell: Cell| cell == cell.clamp(Cell::ZERO, size - 1);
        for outside in grid.bounds().cells().filter(|&cell| !is_room(cell)) {
            grid.set(outside, Terrain(u8::from(outside.element_sum() % 3 == 0)));
            let around = (0..9).map(|index| outside + Cell::new(index % 3, index / 3) - 1);
            for inside in around.filter(|&cell| is_room(cell)) {
                // Cells that share no side need no wall.
                _ = grid.set_barrier(inside, outside, Barrier::WALL);
            }
        }
        let seen = grid.field_of_view(eye, 60, grid.profile());
        prop_assert!(seen.cells().all(is_room));
        prop_assert!(shape != Shape::Square || seen.cells().len() == size.element_product() as usize);
    }
}
