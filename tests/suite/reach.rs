//! Where a route may end, among walls, barriers and floors.

use bevy_courser::{Algorithm, prelude::*};

use crate::drawn;

fn end(
    grid: &Grid,
    start: (i32, i32),
    goal: (i32, i32),
    approach: Approach,
) -> Result<(i32, i32), NoRoute> {
    grid.find(&Request::new(start, goal).with_approach(approach)).map(|route| route.goal().into())
}

#[test]
fn a_touch_keeps_the_corner_rule() {
    let grid = drawn(".#../#.../....");
    for approach in [Approach::NEXT_TO, Approach::within(1)] {
        assert_eq!(end(&grid, (3, 2), (0, 0), approach), Err(NoRoute::Unreachable));
    }
    let grid = grid.with_profile(Moves::Eight(Corners::Squeeze));
    assert_eq!(end(&grid, (3, 2), (0, 0), Approach::NEXT_TO), Ok((1, 1)));
}

#[test]
fn a_touch_does_not_reach_over_a_fence() {
    let mut grid = Grid::new(3, 2).with_profile(Moves::Four);
    grid.set_barrier((1, 0), (2, 0), Barrier::FENCE).unwrap();
    assert_eq!(end(&grid, (0, 0), (2, 0), Approach::NEXT_TO), Ok((2, 1)));
}

#[test]
fn a_range_can_ask_for_a_clear_shot_and_a_least_distance() {
    let grid = drawn("...#.../...#.../...#.../.......");
    assert_eq!(end(&grid, (0, 0), (5, 0), Approach::within(4)), Ok((1, 0)));
    assert_eq!(end(&grid, (0, 0), (5, 0), Approach::within(4).with_clear_shot()), Ok((4, 3)));
    assert_eq!(end(&grid, (5, 1), (5, 0), Approach::between(3, 4)), Ok((5, 3)));
    assert_eq!(end(&grid, (5, 1), (5, 0), Approach::between(4, 3)), Err(NoRoute::GoalBlocked));
}

#[test]
fn a_shot_crosses_water_that_feet_do_not() {
    let mut grid = Grid::new(5, 1).with_profile(Profile::default().with_blocked(Terrain(2)));
    grid.set((2, 0), Terrain(2));
    let shot = Approach::within(3).with_clear_shot();
    assert_eq!(end(&grid, (0, 0), (4, 0), shot), Err(NoRoute::Unreachable));
    grid.set_profile(grid.profile().clone().with_transparent(Terrain(2)));
    assert_eq!(end(&grid, (0, 0), (4, 0), shot), Ok((1, 0)));
}

#[test]
fn no_range_reaches_another_floor() {
    let mut grid = Grid::new(12, 20).with_floors(10);
    grid.fill((0, 9), (11, 9), Terrain::WALL);
    grid.link_both_ways((11, 0), (11, 10), 1.0).unwrap();
    assert_eq!(end(&grid, (2, 2), (2, 10), Approach::within(3)), Ok((5, 10)));
    grid.fill((0, 10), (6, 19), Terrain::WALL);
    assert_eq!(end(&grid, (2, 2), (2, 10), Approach::ON.or_closest()), Ok((7, 10)));
}

#[test]
fn a_search_from_both_ends_turns_once_on_open_ground() {
    let grid = Grid::new(9, 9);
    for goal in grid.bounds().cells() {
        let route = grid.find(&Request::new((0, 0), goal).with_algorithm(Algorithm::Bidirectional));
        assert!(route.unwrap().turning_points().count() <= 3, "{goal}");
    }
}

#[test]
fn estimates_among_links_are_those_of_the_search() {
    let mut grid = Grid::new(20, 9);
    grid.link((3, 8), (18, 1), 1.0).unwrap();
    grid.link((0, 5), (9, 0), 2.0).unwrap();
    for heuristic in [Heuristic::OCTILE, Heuristic::EUCLIDEAN, Heuristic::AUTO] {
        let request = Request::new((0, 0), (19, 0))
            .with_algorithm(Algorithm::AStar)
            .with_heuristic(heuristic);
        let (trace, estimates) = (grid.trace(&request), grid.estimates(&request));
        assert!(trace.visits().len() > 10);
        assert!(trace.visits().iter().all(|visit| estimates(visit.cell) == Some(visit.h)));
    }
}

#[test]
fn a_diagonal_or_a_leap_costs_just_what_the_game_says() {
    let reach = |profile: Profile, budget| {
        let range = Grid::new(30, 30).range((0, 0), budget, &profile, &[]).unwrap();
        range.cells().filter(|(cell, _)| cell.x == cell.y).map(|(cell, _)| cell.x).max()
    };
    for (cost, steps) in [(1.0, 12), (1.5, 8), (4.0 / 3.0, 9), (5.0, 6)] {
        assert_eq!(reach(Profile::default().with_diagonal_cost(cost).unwrap(), 12.0), Some(steps));
    }
    let leaper =
        Profile::new(Moves::custom([(2, 2)]).unwrap()).with_move_cost((2, 2), 2.5).unwrap();
    assert_eq!(reach(leaper, 10.0), Some(8));
}
