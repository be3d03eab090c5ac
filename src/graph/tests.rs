//! Holds each of a view's tables to the step rule, through edits.

use proptest::{prelude::*, test_runner::RngSeed};

use super::{Direction, View};
use crate::{
    geometry::{Bounds, Cell, Corners, Lattice, Moves, Shape, Stagger, Step},
    map::{Cells, Edit, Follower, Map, Profile, Terrain},
};

impl Follower for View<'static> {
    fn follow(&mut self, cells: &Cells, edit: Edit) {
        View::follow(self, cells, edit, |_, _| {});
    }
}

/// A map, a profile, and edits for its view to follow.
fn cases() -> impl Strategy<Value = (Vec<Terrain>, Bounds, Shape, Profile, Vec<(Cell, Terrain)>)> {
    let offsets = prop::collection::vec((-2..=2, -2..=2), 1..9);
    let moves = prop_oneof![
        3 => prop::sample::select(vec![Moves::Four, Moves::EIGHT, Moves::Eight(Corners::Cut), Moves::Eight(Corners::Squeeze), Moves::Knight]),
        1 => offsets.prop_filter_map("a move goes somewhere", |offsets| Moves::custom(offsets).ok()),
    ];
    let hexes = [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns];
    let shapes = prop::sample::select([[Shape::Square; 4], hexes.map(Shape::Hex)].concat());
    let terrain = || prop::sample::select(vec![0, 0, 0, 0, 0, 1, 2]).prop_map(Terrain);
    let cell = || (-3..9, -3..9).prop_map(Cell::from);
    let profile = (moves, 1..3_u32).prop_map(|(moves, size)| {
        Profile::new(moves).with_size(size).and_then(|it| it.with_cost(Terrain(2), 2.5)).unwrap()
    });
    let bounds = Just(Bounds::new((-3, -3), 11, 10).unwrap());
    (
        prop::collection::vec(terrain(), 110),
        bounds,
        shapes,
        profile,
        prop::collection::vec((cell(), terrain()), 0..40),
    )
}

fn steps(view: &View, cell: Cell, direction: Direction) -> Vec<(Cell, u64, u8)> {
    let mut steps = Vec::new();
    view.each_step(
        cell,
        direction,
        |_| true,
        |(_, other), cost, via| steps.push((other, cost, via)),
    );
    steps
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_table_agrees_with_the_step_rule((terrain, bounds, shape, profile, edits) in cases()) {
        let mut map = Map::new(bounds, terrain);
        map.set_lattice(Lattice::new(shape, 0));
        let mut view = View::kept(&profile, map.cells());
        for (cell, terrain) in edits {
            map.set_ground(cell, terrain, &mut view);
        }
        let fresh = View::temporary(&profile, map.cells());
        let (bounds, regions) = (view.bounds(), view.regions.as_ref().unwrap());
        for (node, cell) in (0..).zip(bounds.cells()) {
            prop_assert_eq!(view.is_open(cell), fresh.body().can_stand(cell));
            prop_assert_eq!(regions.of(node) != 0, view.is_open(cell));
            if !view.is_open(cell) {
                continue;
            }
            let legal = steps(&view, cell, Direction::Forward);
            prop_assert_eq!(&legal, &steps(&fresh, cell, Direction::Forward));
            for &(to, cost, via) in &legal {
                prop_assert!(steps(&view, to, Direction::Backward).contains(&(cell, cost, via)));
                prop_assert_eq!(view.cost_of(Step::between(view.lattice(), cell, to)), Some(view.prices.cost(cost)));
                prop_assert_eq!(regions.of(bounds.node(to).unwrap()), regions.of(node));
            }
            for (via, step) in (0..).zip(&view.moves.list) {
                let is_legal = legal.iter().any(|step| step.2 == via);
                if let Some(masks) = &view.masks {
                    prop_assert_eq!(masks.at(node) >> via & 1 == 1, is_legal);
                }
                if let Some(bits) = &view.bits {
                    prop_assert_eq!(bits.is_clear(cell - bounds.min(), step.axial, 1), is_legal);
                }
            }
        }
    }
}
