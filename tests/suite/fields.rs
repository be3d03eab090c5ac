//! Flow fields and movement ranges.

use std::collections::HashMap;

use bevy_courser::prelude::*;
use proptest::prelude::*;

use crate::oracle::{Pair, config, links, rich_worlds, units};

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_repaired_field_is_the_same_as_a_new_one_and_leads_by_shortest_routes(
        mut world in rich_worlds(30),
        goals in prop::collection::vec(any::<u16>(), 1..4),
        script in prop::collection::vec((prop::collection::vec((any::<u16>(), 0..5_u8), 0..4), links(0..2), prop::bool::weighted(0.3), any::<u16>()), 1..12),
    ) {
        let mut grid = world.grid();
        let goals: Vec<_> = goals.iter().map(|&goal| world.open_cell(goal.into())).collect();
        let mut field = grid.flow_field(goals.clone(), grid.profile());
        for (edits, added, unlinks, start) in script {
            for (at, terrain) in edits {
                grid.set(world.cell(at.into()), Terrain(terrain));
                world.set(world.cell(at.into()), terrain);
            }
            for (from, to, _) in world.links.drain(..usize::from(unlinks).min(world.links.len())) {
                grid.unlink(from, to);
            }
            for (ends, price) in added {
                if let Some((from, to)) = world.link(ends, price) {
                    grid.link(from, to, price as f32 / 100.0).unwrap();
                }
            }
            field.repair(&grid);
            let fresh = grid.flow_field(goals.clone(), grid.profile());
            prop_assert!(grid.bounds().cells().all(|cell| field.cost(cell) == fresh.cost(cell)));
            let start = world.open_cell(start.into());
            let distances = world.distances(start);
            let shortest = goals.iter().filter_map(|goal| distances.get(goal)).min().filter(|_| world.price(start) > 0);
            prop_assert_eq!(field.cost(start).map(units), shortest.copied());
            let route = field.route(&grid, start).ok();
            prop_assert_eq!(route.as_ref().map(|it| world.audit(it, start, it.goal().into())), shortest.copied());
            prop_assert_eq!(field.step(&grid, start), route.and_then(|route| route.steps().next()));
        }
    }

    #[test]
    fn a_range_holds_just_the_cells_within_the_budget(
        mut world in rich_worlds(14),
        start: u16,
        avoided in prop::collection::vec(any::<u16>(), 0..5),
        budget in 0..12_u8,
    ) {
        let (grid, start) = (world.grid(), world.open_cell(start.into()));
        prop_assume!(world.price(start) > 0);
        let underfoot = world.under(start);
        world.avoided = avoided.iter().map(|&it| world.cell(it.into())).filter(|it| !underfoot.contains(it)).collect();
        let avoided: Vec<Cell> = world.avoided.iter().map(|&cell| cell.into()).collect();
        let range = grid.range(start, budget.into(), grid.profile(), &avoided).unwrap();
        let mut expected = world.distances(start);
        expected.retain(|_, cost| *cost <= u64::from(budget) * 98_500);
        let found: HashMap<Pair, u64> = range.cells().map(|(cell, cost)| (cell.into(), units(cost))).collect();
        prop_assert_eq!(&found, &expected);
        for (cell, cost) in expected {
            prop_assert_eq!(world.audit(&range.route_to(cell).unwrap(), start, cell), cost);
        }
    }
}

#[test]
fn a_field_that_is_out_of_date_never_leads_into_a_wall() {
    let mut grid = Grid::new(3, 2).with_profile(Moves::Four);
    let field = grid.flow_field([(2, 0)], grid.profile());
    grid.set((1, 0), Terrain::WALL);
    assert_eq!(field.step(&grid, (0, 0)), None);
    assert_eq!(field.route(&grid, (0, 0)).unwrap().step_count(), 4);
}
