//! Answers that other pathfinders have got wrong.

use bevy_courser::{Algorithm, ProfileError, SizeError, StepKind, prelude::*};

use crate::drawn;

const ROAD: Terrain = Terrain(2);

fn steps(grid: &Grid, start: (i32, i32), goal: (i32, i32)) -> Result<usize, NoRoute> {
    grid.route(start, goal).map(|route| route.step_count())
}

#[test]
fn the_five_by_five_grid_takes_eight_steps() {
    let grid = drawn("00000/01110/00000/01110/00000").with_profile(Moves::Four);
    let route = grid.route((0, 0), (4, 4)).unwrap();
    assert_eq!((route.step_count(), route.cells().len()), (8, 9));
}

#[test]
fn knights_take_the_fewest_leaps() {
    let board = Grid::from_fn(Bounds::new((1, 1), 1000, 1000).unwrap(), |_| Terrain::GROUND)
        .with_profile(Moves::Knight);
    for (start, goal, leaps) in [
        ((5, 2), (5, 4), 2),
        ((1, 1), (2, 2), 4),
        ((1, 1), (8, 8), 6),
        ((1, 1), (8, 7), 5),
        ((2, 1), (3, 3), 1),
        ((4, 6), (4, 6), 0),
        ((1, 4), (1, 1), 3),
        ((4, 1), (1, 1), 3),
        ((1, 1), (1000, 1000), 666),
    ] {
        assert_eq!(steps(&board, start, goal), Ok(leaps), "{start:?} to {goal:?}");
    }
}

#[test]
fn the_knight_heuristic_is_exact_away_from_the_edges() {
    let board = Grid::new(61, 61).with_profile(Moves::Knight);
    let middle = Cell::splat(30);
    for goal in Bounds::new((5, 5), 51, 51).unwrap().cells() {
        let leaps = board.find(&Request::new(middle, goal).with_algorithm(Algorithm::BreadthFirst));
        let guess =
            board.estimates(&Request::new(middle, goal).with_heuristic(Heuristic::KNIGHT))(middle);
        assert_eq!(guess, Some(leaps.unwrap().cost()), "{goal}");
    }
}

#[test]
fn a_knight_leaps_over_walls_but_not_onto_them() {
    let mut board = Grid::new(8, 8).with_profile(Moves::Knight);
    board.set((2, 4), Terrain::WALL);
    assert_eq!(steps(&board, (0, 0), (0, 5)), Ok(3));
    let fenced = drawn(".##/##.").with_profile(Moves::Knight).route((0, 0), (2, 1)).unwrap();
    assert_eq!(fenced.steps().map(|step| step.kind).collect::<Vec<_>>(), [StepKind::Leap]);
}

#[test]
fn a_knight_cannot_reach_the_centre_of_three_by_three() {
    let board = Grid::new(3, 3).with_profile(Moves::Knight);
    assert_eq!(steps(&board, (0, 0), (1, 1)), Err(NoRoute::Unreachable));
}

#[test]
fn every_edge_cell_is_reachable_at_awkward_sizes() {
    assert_eq!(steps(&Grid::new(64, 36), (32, 35), (32, 18)), Ok(17));
    for (width, height) in [(1, 1), (1, 70), (63, 2), (64, 36), (65, 65), (129, 7)] {
        let grid = Grid::new(width, height);
        let max = grid.bounds().max();
        for cell in grid.bounds().cells().filter(|it| it.min_element() == 0 || it.cmpeq(max).any())
        {
            assert_eq!(steps(&grid, (0, 0), cell.into()), Ok(cell.max_element() as usize));
        }
    }
}

#[test]
fn a_route_crosses_the_origin() {
    let grid = Grid::from_fn(Bounds::new((-20, -20), 41, 41).unwrap(), |_| Terrain::GROUND);
    assert!(grid.route((-20, -20), (20, 20)).unwrap().cells().eq((-20..=20).map(Cell::splat)));
}

#[test]
fn each_corner_rule_holds_everywhere_on_a_grid() {
    let rules = [
        (Corners::Avoid, [false, false]),
        (Corners::Cut, [true, false]),
        (Corners::Squeeze, [true, true]),
    ];
    for (corners, passes) in rules {
        for at in [0, 7, 15, 31, 55, 56, 63, 64, 127] {
            let mut grid = Grid::new(130, 130).with_profile(Moves::Eight(corners));
            for (wall, passes) in [(at + 1, at), (at, at + 1)].into_iter().zip(passes) {
                grid.set(wall, Terrain::WALL);
                assert_eq!(
                    steps(&grid, (at, at), (at + 1, at + 1)) == Ok(1),
                    passes,
                    "{corners:?} {at}"
                );
            }
        }
    }
}

#[test]
fn a_second_search_is_as_right_as_the_first() {
    let grid = drawn("..#../..#../.....");
    let first = grid.route((0, 0), (4, 0));
    assert_eq!(steps(&grid, (4, 2), (3, 0)), Ok(2));
    assert_eq!(grid.route((0, 0), (4, 0)), first);
}

#[test]
fn a_cheap_road_is_worth_a_detour() {
    let mut grid =
        Grid::new(21, 4).with_profile(Profile::new(Moves::Four).with_cost(ROAD, 0.25).unwrap());
    grid.fill((0, 3), (20, 3), ROAD);
    let route = grid.route((0, 0), (20, 0)).unwrap();
    assert_eq!((route.cost().to_string().as_str(), route.is_shortest()), ("10.25", true));
}

#[test]
fn each_failure_has_its_own_reason() {
    let grid = drawn("..#./..#.");
    assert_eq!(steps(&grid, (0, 0), (0, 0)), Ok(0));
    assert_eq!(steps(&grid, (0, 0), (4, 0)), Err(NoRoute::GoalOutside));
    assert_eq!(steps(&grid, (0, 0), (2, 0)), Err(NoRoute::GoalBlocked));
    assert_eq!(steps(&grid, (0, 0), (3, 0)), Err(NoRoute::Unreachable));
    assert_eq!(steps(&grid, (i32::MIN, i32::MAX), (0, 0)), Err(NoRoute::StartOutside));
    assert_eq!(steps(&grid, (2, 1), (0, 0)), Err(NoRoute::StartBlocked));
    assert_eq!(steps(&Grid::new(0, 5), (0, 0), (0, 0)), Err(NoRoute::EmptyGrid));
}

#[test]
fn a_search_from_both_ends_has_no_kink() {
    let request = Request::new((0, 4), (30, 4)).with_algorithm(Algorithm::Bidirectional);
    let route = Grid::new(31, 9).find(&request).unwrap();
    assert_eq!(route.turning_points().collect::<Vec<_>>(), [Cell::new(0, 4), Cell::new(30, 4)]);
}

#[test]
fn the_cheapest_wall_is_broken_when_every_way_is_walled() {
    let sapper = Profile::new(Moves::Four).with_cost(Terrain::WALL, 50.0).unwrap();
    let route = drawn(".##./.##./.#..").with_profile(sapper).route((0, 0), (3, 0)).unwrap();
    assert_eq!(route.cost().to_string(), "56.00");
}

#[test]
fn a_route_too_costly_for_32_bits_is_still_right() {
    let profile = Profile::default().with_cost(Terrain::GROUND, 1000.0).unwrap();
    let mut grid = Grid::new(16_384, 2).with_profile(profile.with_cost(ROAD, 0.01).unwrap());
    grid.set((0, 1), ROAD);
    assert_eq!(grid.route((1, 0), (16_383, 0)).unwrap().cost().to_string(), "16382000.00");
}

#[test]
fn euclidean_does_not_overestimate_a_long_diagonal() {
    let (grid, far) = (Grid::new(4000, 4000), Cell::splat(3999));
    let guess =
        grid.estimates(&Request::new((0, 0), far).with_heuristic(Heuristic::EUCLIDEAN))(Cell::ZERO);
    assert_eq!(guess, Some(grid.route((0, 0), far).unwrap().cost()));
}

#[test]
fn only_a_heuristic_that_suits_the_moves_is_guaranteed() {
    let guaranteed = |moves: Moves| -> Vec<_> {
        let grid = Grid::new(8, 8).with_profile(moves);
        let find =
            |it: &Heuristic| grid.find(&Request::new((0, 0), (7, 7)).with_heuristic(it.clone()));
        let names = Heuristic::NAMED.iter().filter(|it| find(it).unwrap().is_shortest());
        names.map(Heuristic::name).filter(|&name| name != "landmarks").collect()
    };
    assert_eq!(
        guaranteed(Moves::Four),
        ["auto", "zero", "manhattan", "euclidean", "chebyshev", "octile", "hex"]
    );
    assert_eq!(guaranteed(Moves::EIGHT), ["auto", "zero", "euclidean", "chebyshev", "octile"]);
    assert_eq!(guaranteed(Moves::Knight), ["auto", "zero", "knight"]);
}

#[test]
fn a_wild_custom_heuristic_gives_a_route_but_no_guarantee() {
    for guess in [f32::NAN, f32::INFINITY, -5.0, 1e30] {
        let heuristic = Heuristic::custom(move |_, _| guess).weighted(f32::MAX);
        let route =
            Grid::new(9, 9).find(&Request::new((0, 0), (8, 8)).with_heuristic(heuristic)).unwrap();
        assert_eq!((route.goal(), route.is_shortest()), (Cell::splat(8), false));
    }
}

#[test]
fn a_hex_knight_has_twelve_leaps() {
    let grid = Grid::new(9, 9).with_shape(Shape::Hex(Stagger::OddRows)).with_profile(Moves::Knight);
    let leaps = grid.bounds().cells().filter(|&cell| steps(&grid, (4, 4), cell.into()) == Ok(1));
    let spans: Vec<_> = leaps
        .map(|it| {
            grid.shape().centre(it).distance_squared(grid.shape().centre(Cell::splat(4))).round()
                as u32
        })
        .collect();
    assert_eq!(spans, [7; 12]);
}

#[test]
fn impossible_costs_moves_and_sizes_are_refused() {
    for cost in [0.0, -1.0, 0.001, 1001.0, f32::NAN] {
        assert!(matches!(Profile::default().with_cost(ROAD, cost), Err(ProfileError::Cost(_))));
    }
    assert_eq!(Moves::custom([(0, 0)]), Err(ProfileError::Offset(Cell::ZERO)));
    assert_eq!(Moves::custom([Cell::MIN]), Err(ProfileError::Offset(Cell::MIN)));
    assert_eq!(Moves::custom((1..).map(|x| (x, 0))), Err(ProfileError::OffsetCount));
    assert!(matches!(Bounds::new((0, 0), 16_385, 1), Err(SizeError::TooLarge { .. })));
    assert!(matches!(Bounds::new((0, 0), 8193, 8192), Err(SizeError::TooLarge { .. })));
    assert_eq!(Bounds::new(Cell::MAX, 2, 2), Err(SizeError::TooFar));
    assert_eq!(steps(&Grid::new(u32::MAX, u32::MAX), (0, 0), (1, 1)), Err(NoRoute::GridTooLarge));
}

#[test]
fn simple_fractions_are_exact() {
    for parts in [2, 3, 4, 5, 6, 8_u16] {
        for share in 1..4 * parts {
            let cost = f32::from(share) / f32::from(parts);
            let profile = Profile::default().with_cost(Terrain::GROUND, cost).unwrap();
            for steps in [1, parts, 7] {
                let budget = f32::from(share * steps) / f32::from(parts);
                let range = Grid::new(20, 1).range((0, 0), budget, &profile, &[]).unwrap();
                assert_eq!(range.cells().count(), usize::from(steps) + 1, "{share}/{parts}");
            }
        }
    }
}

#[test]
fn small_costs_are_ranked_rightly() {
    for [cheap, dear] in [[0.015, 0.024], [0.011, 0.012], [0.0101, 0.0104]] {
        let profile = Profile::new(Moves::Four).with_cost(ROAD, cheap).unwrap();
        let profile = profile.with_cost(Terrain::GROUND, dear).unwrap();
        let mut grid = Grid::new(100, 2).with_profile(profile);
        grid.fill((0, 1), (99, 1), ROAD);
        let route = grid.route((0, 0), (99, 0)).unwrap();
        assert!(route.cells().any(|cell| cell == Cell::new(50, 1)), "{cheap} and {dear}");
    }
}
