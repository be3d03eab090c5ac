//! Every heuristic, algorithm and move set, held to the oracle on random grids with costs.

use bevy_courser::{Algorithm, Search, prelude::*};
use proptest::prelude::*;

use crate::oracle::{config, rich_worlds, units, worlds};

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn routes_are_legal_and_shortest_whenever_they_say_so(
        world in rich_worlds(24),
        ends in any::<[u16; 2]>(),
        weight in prop::sample::select(vec![1.0, 1.0, 0.333, 0.7, 2.5]),
    ) {
        let grid = world.grid();
        let [a, b] = ends.map(|end| world.open_cell(end.into()));
        for (start, goal) in [(a, b), (b, a), (a, world.cell(ends[1].into()))] {
            let shortest = world.shortest(start, goal);
            for &algorithm in Algorithm::ALL {
                for heuristic in Heuristic::NAMED {
                    let request = Request::new(start, goal)
                        .with_heuristic(heuristic.clone().weighted(weight))
                        .with_algorithm(algorithm);
                    let result = grid.find(&request);
                    prop_assert_eq!(result.as_ref().err(), shortest.as_ref().err(), "{:?}", request);
                    let Ok(route) = result else { continue };
                    let cost = world.audit(&route, start, goal);
                    prop_assert!(!route.is_shortest() || Ok(cost) == shortest, "{:?}", request);
                }
            }
            let default = grid.route(start, goal);
            prop_assert_eq!(default.map(|it| (units(it.cost()), it.is_shortest())), shortest.map(|it| (it, true)));
        }
    }

    #[test]
    fn a_heuristic_called_admissible_never_overestimates(world in rich_worlds(16), start: u16) {
        let (grid, start) = (world.grid(), world.open_cell(start.into()));
        for heuristic in Heuristic::NAMED.iter().filter(|it| it.is_admissible(&grid, grid.profile())) {
            for (goal, distance) in world.distances(start) {
                let guess = grid.estimates(&Request::new(start, goal).with_heuristic(heuristic.clone()))(start.into());
                prop_assert!(units(guess.unwrap()) <= distance, "{:?} to {:?}", heuristic, goal);
            }
        }
    }

    #[test]
    fn an_admissible_but_inconsistent_heuristic_still_gives_the_shortest(
        world in worlds(20),
        ends in any::<[u16; 2]>(),
    ) {
        let [start, goal] = ends.map(|end| world.open_cell(end.into()));
        let (grid, open) = (world.grid(), world.cells().with_profile(world.profile().with_cost(Terrain(0), 1.0).unwrap()));
        let cheapest = world.terrain.iter().map(|&id| world.prices[usize::from(id)]).filter(|&it| it > 0).min();
        // The true distance on some cells and nothing on the rest.
        let patchy = Heuristic::custom_admissible(move |from, to| match open.route(from, to) {
            Ok(route) if (from.x * 7 + to.y * 3 + from.y + to.x) % 3 == 0 => {
                (route.cost().in_steps() * 100.0 / cheapest.unwrap() as f64) as f32
            }
            _ => 0.0,
        });
        for algorithm in [Algorithm::Auto, Algorithm::Bidirectional] {
            let request = Request::new(start, goal).with_heuristic(patchy.clone()).with_algorithm(algorithm);
            let cost = grid.find(&request).map(|route| world.audit(&route, start, goal));
            prop_assert_eq!(cost, world.shortest(start, goal));
        }
    }

    #[test]
    fn a_weight_bounds_the_excess(world in worlds(24), ends in any::<[u16; 2]>()) {
        let [start, goal] = ends.map(|end| world.open_cell(end.into()));
        let request = Request::new(start, goal).with_heuristic(Heuristic::AUTO.weighted(1.5));
        if let Ok(route) = world.grid().find(&request) {
            prop_assert!(2 * units(route.cost()) <= 3 * world.shortest(start, goal).unwrap());
        }
    }

    #[test]
    fn a_profile_gives_the_same_route_whether_or_not_the_grid_keeps_it(
        world in rich_worlds(24),
        ends in any::<[u16; 2]>(),
    ) {
        let [start, goal] = ends.map(|end| world.open_cell(end.into()));
        let request = Request::new(start, goal).with_profile(world.profile()).with_algorithm(Algorithm::AStar);
        prop_assert_eq!(world.cells().find(&request), world.grid().find(&request));
    }

    #[test]
    fn a_search_in_slices_equals_one_in_a_piece(
        world in worlds(24),
        ends in any::<[u16; 2]>(),
        slice in 1..9_u64,
        algorithm in prop::sample::select(Algorithm::ALL),
    ) {
        let grid = world.grid();
        let [start, goal] = ends.map(|end| world.open_cell(end.into()));
        let request = Request::new(start, goal).with_algorithm(algorithm);
        let mut search = Search::new(request.clone());
        let sliced = std::iter::repeat_with(|| search.advance(&grid, &mut { slice })).flatten().next();
        prop_assert_eq!(sliced, Some(grid.find(&request)));
    }
}
