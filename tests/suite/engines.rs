//! Every engine, held to the oracle through edits, and in the middle of building an index.

use bevy_courser::{Algorithm, Search, prelude::*};
use proptest::prelude::*;

use crate::{
    Rng, drawn,
    oracle::{Mover, Pair, World, config, link_prices, links, rich_worlds, units, worlds},
};

#[derive(Clone, Debug)]
enum Action {
    Paint { at: u16, size: (i32, i32), terrain: u8 },
    Ask(u16, [u16; 8]),
    Upkeep(u64),
    Link([u16; 2], u64),
    Unlink,
    Prepare,
    PrepareLandmarks,
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let size = prop_oneof![3 => Just((1, 1)), 1 => (1..12, 1..3), 1 => (1..3, 1..12)];
    let terrain = prop::sample::select(vec![0, 0, 0, 1, 1, 1, 2, 3, 4]);
    let action = prop_oneof![
        6 => (any::<u16>(), size, terrain).prop_map(|(at, size, terrain)| Action::Paint { at, size, terrain }),
        8 => any::<(u16, [u16; 8])>().prop_map(|(start, goals)| Action::Ask(start, goals)),
        5 => (1..3000_u64).prop_map(Action::Upkeep),
        1 => Just(Action::Prepare),
    1 => (any::<[u16; 2]>(), link_prices()).prop_map(|(ends, price)| Action::Link(ends, price)),
    2 => Just(Action::Unlink),
        1 => Just(Action::PrepareLandmarks),
    ];
    prop::collection::vec(action, 1..40)
}

/// Worlds where jumps and hub labels apply.
fn even_worlds(side: i32) -> impl Strategy<Value = World> {
    let movers = prop::sample::select(vec![Mover::Four, Mover::Eight(Corners::Avoid)]);
    (worlds(side), movers).prop_map(|(world, mover)| World {
        mover,
        prices: [100, 0, 100, 0, 0],
        ..world
    })
}

fn engines(start: Pair, goal: Pair) -> [Request; 4] {
    let auto = Request::new(start, goal);
    let landmarks = auto.clone().with_heuristic(Heuristic::LANDMARKS);
    let jumps = auto.clone().with_algorithm(Algorithm::JumpPoint);
    [auto, jumps, landmarks.clone(), landmarks.with_algorithm(Algorithm::Bidirectional)]
}

fn play(mut world: World, actions: Vec<Action>) {
    let mut grid = world.grid();
    for action in actions {
        match action {
            Action::Paint { at, size, terrain } => {
                let (x, y) = world.cell(at.into());
                grid.fill((x, y), (x + size.0 - 1, y + size.1 - 1), Terrain(terrain));
                (0..size.0 * size.1)
                    .for_each(|nth| world.set((x + nth % size.0, y + nth / size.0), terrain));
            }
            Action::Ask(start, goals) => {
                let start = world.open_cell(start.into());
                let distances = world.distances(start);
                for goal in goals.map(|goal| world.open_cell(goal.into())) {
                    for request in engines(start, goal) {
                        let cost =
                            grid.find(&request).ok().map(|route| world.audit(&route, start, goal));
                        let shortest = distances.get(&goal).filter(|_| world.price(start) > 0);
                        assert_eq!(cost.as_ref(), shortest, "{request:?}");
                    }
                }
            }
            Action::Upkeep(mut work) => grid.upkeep(&mut work),
            Action::Link(ends, price) => {
                if let Some((from, to)) = world.link(ends, price) {
                    grid.link(from, to, price as f32 / 100.0).unwrap();
                }
            }
            Action::Unlink => world.links.drain(..).for_each(|(from, to, _)| grid.unlink(from, to)),
            Action::Prepare => grid.prepare(),
            Action::PrepareLandmarks => {
                grid.prepare_for(
                    &Request::new((0, 0), (0, 0)).with_heuristic(Heuristic::LANDMARKS),
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn every_engine_is_right_for_any_moves_and_costs(world in rich_worlds(24), actions in actions()) {
        play(world, actions);
    }

    #[test]
    fn jumps_and_hub_labels_are_right_as_the_map_ages(world in even_worlds(32), actions in actions()) {
        play(world, std::iter::once(Action::Prepare).chain(actions).collect());
    }

    #[test]
    fn hub_labels_and_jumps_are_right_with_links_or_cells_to_avoid(
        mut world in even_worlds(32),
        links in prop_oneof![3 => links(0..8), 1 => links(15..24), 1 => links(62..70)],
        trips in prop::collection::vec(any::<[u16; 3]>(), 20),
    ) {
        for (ends, price) in links { world.link(ends, price); }
        let mut grid = world.grid();
        grid.prepare();
        for trip in trips {
            let [start, goal, avoided] = trip.map(|it| world.open_cell(it.into()));
            let plain = grid.route(start, goal);
            prop_assert!(world.links.len() > 64 || plain.as_ref().map_or(true, |route| route.expanded() == 0));
            prop_assert_eq!(plain.clone().map(|route| world.audit(&route, start, goal)), world.shortest(start, goal));

            let halfway = plain.ok().and_then(|route| route.cells().nth(route.step_count() / 2));
            world.avoided = halfway.map(Into::into).into_iter().chain([avoided]).filter(|&it| it != start).collect();
            let detour = grid.find(&Request::new(start, goal).avoiding(world.avoided.clone()));
            prop_assert_eq!(detour.map(|route| world.audit(&route, start, goal)), world.shortest(start, goal));
            world.avoided.clear();
        }
    }

    #[test]
    fn hub_labels_are_right_from_one_cell_to_every_other(world in even_worlds(20), start: u16) {
        let (mut grid, start) = (world.grid(), world.open_cell(start.into()));
        grid.prepare();
        for (other, distance) in world.distances(start).into_iter().filter(|_| world.price(start) > 0) {
            for (from, to) in [(start, other), (other, start)] {
                let route = grid.route(from, to).unwrap();
                prop_assert_eq!((world.audit(&route, from, to), route.expanded()), (distance, 0));
            }
        }
    }

    #[test]
    fn a_goal_that_walls_cut_off_is_refused_without_a_search(
        mut world in worlds(16),
        edits in prop::collection::vec((any::<u16>(), 0..3_u8), 0..150),
        start: u16,
    ) {
        prop_assume!(!matches!(world.mover, Mover::Custom(_) | Mover::HexCustom(..)));
        let mut grid = world.grid();
        for (at, terrain) in edits {
            grid.set(world.cell(at.into()), Terrain(terrain.min(1)));
            world.set(world.cell(at.into()), terrain.min(1));
        }
        let start = world.open_cell(start.into());
        let distances = world.distances(start);
        for goal in (0..world.terrain.len()).map(|nth| world.cell(nth)) {
            let mut search = Search::new(Request::new(start, goal));
            let reached = world.price(start) > 0 && distances.contains_key(&goal);
            prop_assert_eq!(search.finish(&grid).is_ok(), reached);
            prop_assert!(reached || search.expanded() == 0);
        }
    }
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn scans_are_right_across_word_boundaries(world in even_worlds(150), actions in actions()) {
        play(world, std::iter::once(Action::Prepare).chain(actions.into_iter().take(12)).collect());
    }
}

/// Rooms of 16 × 16 cells with a door in each wall.
fn rooms(side: u32) -> Grid {
    let is_wall =
        |line: i32, along: i32| line % 16 == 0 && along % 16 != 1 + (line + along / 16 * 5) % 13;
    let terrain = |Cell { x, y }| Terrain((is_wall(x, y) || is_wall(y, x)).into());
    Grid::from_fn(Bounds::new((0, 0), side, side).unwrap(), terrain)
}

fn trips(count: i32) -> impl Iterator<Item = (Cell, Cell)> {
    let inside = |x: i32, y: i32| Cell::new(x % 8 * 16 + 1 + x % 15, y % 8 * 16 + 1 + y % 15);
    (0..count).map(move |nth| (inside(nth * 7, nth * 3 + 1), inside(nth * 5 + 3, nth * 11 + 6)))
}

fn expanded(grid: &Grid, (start, goal): (Cell, Cell)) -> u64 {
    grid.route(start, goal).map_or(0, |route| route.expanded())
}

#[test]
fn an_index_is_built_only_once_searches_have_paid_for_it() {
    let mut grid = rooms(128);
    let bare = grid.index(grid.profile()).unwrap().bytes();
    for _ in 0..500 {
        grid.upkeep(&mut 5_000);
    }
    assert_eq!(grid.index(grid.profile()).unwrap().bytes(), bare);
    let mut seen_building = false;
    for trip in trips(3000) {
        expanded(&grid, trip);
        grid.upkeep(&mut 5_000);
        seen_building |= grid.index(grid.profile()).unwrap().is_building();
    }
    assert!(seen_building && grid.index(grid.profile()).unwrap().is_complete());
    assert!(trips(200).all(|trip| expanded(&grid, trip) == 0));
}

#[test]
fn painting_does_not_start_a_rebuild_for_every_stroke() {
    let mut grid = rooms(128);
    grid.prepare();
    let mut slices_used = 0;
    for (stroke, trip) in (0..).zip(trips(3600)) {
        grid.set((2 + stroke * 3 % 120, 2 + stroke * 7 % 120), Terrain((stroke % 3 == 0).into()));
        expanded(&grid, trip);
        let mut work = 5_000;
        grid.upkeep(&mut work);
        slices_used += u32::from(work < 5_000);
    }
    assert!(slices_used < 180, "{slices_used}");
}

#[test]
fn hub_labels_still_answer_for_routes_that_a_new_wall_misses() {
    let mut grid = rooms(128);
    grid.prepare();
    grid.set((70, 70), Terrain::WALL);
    assert!(trips(200).filter(|&trip| expanded(&grid, trip) == 0).count() > 180);
    grid.set((70, 70), Terrain::GROUND);
    assert!(grid.index(grid.profile()).unwrap().is_complete());
}

/// A search would pass the property tests too, so this counts the answers that only labels can give.
#[test]
fn aged_hub_labels_themselves_give_shortest_routes() {
    let (walls, gaps): (&[u8], &[u8]) = (&[1], &[0]);
    for (mover, painted) in [Mover::Four, Mover::Eight(Corners::Avoid)]
        .iter()
        .flat_map(|it| [walls, gaps, &[0, 1]].map(|painted| (it, painted)))
    {
        let terrain = rooms(64).terrain().iter().map(|it| it.0).collect();
        let mut world = World {
            min: (0, 0),
            size: (64, 64),
            terrain,
            mover: mover.clone(),
            prices: [100, 0, 0, 0, 0],
            unit_size: 1,
            links: Vec::new(),
            avoided: Vec::new(),
        };
        let (mut grid, mut rng) = (world.grid(), Rng(5));
        grid.prepare();
        let (mut looked_up, mut searched) = (0, 0);
        for &terrain in painted.iter().cycle().take(12) {
            let mut cells = std::iter::repeat_with(|| world.cell(rng.below(64 * 64)));
            let cell = cells.find(|&cell| grid.get(cell) != Some(Terrain(terrain))).unwrap();
            world.set(cell, terrain);
            grid.set(cell, Terrain(terrain));
            assert!(!grid.index(grid.profile()).unwrap().is_complete());
            let start = world.open_cell(rng.below(64 * 64));
            let distances = world.distances(start);
            for goal in [(); 60].map(|()| world.open_cell(rng.below(64 * 64))) {
                let route = grid.route(start, goal).ok();
                assert_eq!(
                    route.as_ref().map(|it| world.audit(it, start, goal)),
                    distances.get(&goal).copied()
                );
                // A route over open ground needs no labels, and turns at most once.
                let is_winding = |route: &Route| route.turning_points().count() > 3;
                match route.filter(is_winding).map(|route| route.expanded()) {
                    Some(0) => looked_up += 1,
                    Some(_) => searched += 1,
                    None => {}
                }
            }
        }
        assert!(
            looked_up >= 100 && searched > 0,
            "{mover:?}, {painted:?}: {looked_up} and {searched}"
        );
    }
}

#[test]
fn indexes_keep_to_the_budget() {
    for budget in [0, 300_000, 600_000, 2_000_000] {
        let mut grid = rooms(128).with_index_budget(budget);
        let bare = grid.index(grid.profile()).unwrap().bytes();
        grid.prepare();
        let used = grid.index(grid.profile()).unwrap().bytes() - bare;
        assert!(used <= budget && (used > 0 || budget < 600_000), "{used} of {budget}");
    }
}

#[test]
fn a_cut_too_large_to_follow_at_once_is_found_by_upkeep() {
    let mut grid = Grid::new(700, 700);
    grid.fill((350, 0), (350, 699), Terrain::WALL);
    let mut search = Search::new(Request::new((0, 0), (699, 0)));
    assert_eq!(search.finish(&grid), Err(NoRoute::Unreachable));
    for _ in 0..100 {
        grid.upkeep(&mut 50_000);
    }
    assert_eq!((search.finish(&grid), search.expanded()), (Err(NoRoute::Unreachable), 0));
}

#[test]
fn more_regions_than_ids_are_still_told_apart_rightly() {
    let bounds = Bounds::new((0, 0), 600, 600).unwrap();
    let mut grid = Grid::from_fn(bounds, |cell| Terrain((cell % 2 != Cell::ZERO).into()));
    assert_eq!(grid.route((596, 598), (598, 598)), Err(NoRoute::Unreachable));
    grid.set((597, 598), Terrain::GROUND);
    grid.prepare();
    assert_eq!(grid.route((596, 598), (598, 598)).unwrap().step_count(), 2);
}

#[test]
fn a_paused_search_survives_the_arrival_of_landmarks() {
    let mut grid = rooms(128).with_profile(Moves::Eight(Corners::Cut));
    let shortest = units(grid.route((1, 1), (120, 123)).unwrap().cost());
    let mut search = Search::new(Request::new((1, 1), (120, 123)));
    assert_eq!(search.advance(&grid, &mut 300), None);
    grid.prepare();
    assert_eq!(units(search.finish(&grid).unwrap().cost()), shortest);
}

#[test]
fn a_route_past_a_staircase_of_walls_does_not_hug_it() {
    let map = "............/##........../#####......./########..../###########.";
    for (moves, prepared) in
        [(Moves::EIGHT, false), (Moves::EIGHT, true), (Moves::Four, false), (Moves::Four, true)]
    {
        let mut grid = drawn(map).with_profile(moves);
        if prepared {
            grid.prepare();
        }
        for (start, goal) in [((0, 0), (11, 4)), ((11, 4), (0, 0))] {
            let route = grid.route(start, goal).unwrap();
            assert!(route.turning_points().count() <= 4, "{route:?}");
        }
    }
}
