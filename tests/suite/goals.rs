//! Who is moving and what counts as a goal, alone and in any combination.

use bevy_courser::{Algorithm, StepKind, prelude::*};
use proptest::prelude::*;

use crate::{
    drawn,
    oracle::{Mover, Pair, World, config, rich_worlds, units},
};

/// The least and the greatest gap, and the library's word for that.
fn ranges() -> impl Strategy<Value = (Option<[i32; 2]>, Approach)> {
    prop_oneof![
        Just((None, Approach::ON)),
        Just((Some([1, 1]), Approach::NEXT_TO)),
        (0..4).prop_map(|range| (Some([0, range]), Approach::within(range as u32))),
    ]
}

fn is_near_enough(world: &World, cell: Pair, goal: Pair, range: Option<[i32; 2]>) -> bool {
    let within = |steps| steps >= 0 && world.around(world.under(cell), steps).contains(&goal);
    range.map_or(cell == goal, |[least, most]| {
        within(most) && !within(least - 1) && (most != 1 || within(0) || touches(world, cell, goal))
    })
}

/// Whether a part of the unit could step onto a cell beside it, if that were open.
fn touches(world: &World, cell: Pair, goal: Pair) -> bool {
    let mover = match world.mover {
        Mover::Knight | Mover::Custom(_) => Mover::Eight(Corners::Avoid),
        ref other => other.stagger().map_or(other.clone(), Mover::Hex),
    };
    let mut small = World { mover, unit_size: 1, avoided: Vec::new(), ..world.clone() };
    small.set(goal, 0);
    world.under(cell).into_iter().any(|part| small.moves(part).iter().any(|way| way.0 == goal))
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn any_combination_gives_the_cheapest_of_the_ends_that_it_allows(
        mut world in rich_worlds(12),
        start: u16,
        goals in prop_oneof![prop::collection::vec(any::<u16>(), 1..3), prop::collection::vec(any::<u16>(), 1..20)],
        avoided in prop_oneof![Just(Vec::new()), prop::collection::vec(any::<u16>(), 1..8)],
        (range, approach) in ranges(),
        (or_closest, smoothed, prepared) in any::<(bool, bool, bool)>(),
    ) {
        let (mut grid, start) = (world.grid(), world.open_cell(start.into()));
        prop_assume!(world.price(start) > 0);
        if prepared {
            grid.prepare();
        }
        let goals: Vec<_> = goals.iter().map(|&goal| world.cell(goal.into())).collect();
        let underfoot = world.under(start);
        world.avoided = avoided.iter().map(|&it| world.cell(it.into())).filter(|it| !underfoot.contains(it)).collect();
        let distances = world.distances(start);
        let near = |&(&cell, _): &(&Pair, &u64)| goals.iter().any(|&goal| is_near_enough(&world, cell, goal, range));
        let cheapest = distances.iter().filter(near).map(|(_, &cost)| cost).min();
        let crow_flies = |cell: Pair| {
            let squared = |&goal: &Pair| grid.shape().centre(goal.into()).distance_squared(grid.shape().centre(cell.into()));
            goals.iter().map(|goal| squared(goal).round() as u32).min()
        };
        let closest = distances.iter().map(|(&cell, &cost)| (crow_flies(cell), cost)).min().unwrap();

        let request = Request::nearest(start, goals.clone())
            .with_approach(if or_closest { approach.or_closest() } else { approach })
            .avoiding(world.avoided.clone());
        let request = if smoothed { request.smoothed() } else { request };
        for algorithm in [Algorithm::Auto, Algorithm::AStar, Algorithm::Bidirectional, Algorithm::JumpPoint] {
            let result = grid.find(&request.clone().with_algorithm(algorithm));
            prop_assert_eq!(result.is_ok(), cheapest.is_some() || or_closest);
            let Ok(route) = result else { continue };
            let (end, aim) = (route.goal().into(), route.aim().into());
            let cost = world.audit(&route, start, end);
            prop_assert_eq!(route.reaches_goal(), cheapest.is_some());
            prop_assert!(goals.contains(&aim));
            if cheapest.is_some() {
                prop_assert_eq!(Some(cost), cheapest, "{:?}", algorithm);
                prop_assert!(is_near_enough(&world, end, aim, range));
            } else {
                prop_assert_eq!((crow_flies(end), cost), closest, "{:?}", algorithm);
            }
        }
    }
}

#[test]
fn the_nearer_of_two_goals_is_taken_in_either_order() {
    let mut grid = Grid::new(10, 10);
    grid.set((1, 1), Terrain::WALL);
    for goals in [[(9, 9), (2, 2)], [(2, 2), (9, 9)]] {
        assert_eq!(grid.find(&Request::nearest((0, 0), goals)).unwrap().goal(), Cell::new(2, 2));
    }
    assert_eq!(grid.find(&Request::nearest((0, 0), [Cell::ZERO; 0])), Err(NoRoute::NoGoal));
}

#[test]
fn as_close_as_possible_stops_at_the_wall() {
    for goal in [(2, 0), (i32::MAX, i32::MIN)] {
        let request = Request::new((0, 0), goal).with_approach(Approach::within(0).or_closest());
        let route = drawn("..#").find(&request).unwrap();
        assert_eq!((route.goal(), route.reaches_goal()), (Cell::new(1, 0), false));
    }
}

#[test]
fn of_cells_equally_close_the_cheapest_to_reach_is_taken() {
    let grid = drawn("...../..#../.....");
    for (start, end) in [((0, 1), (1, 1)), ((4, 1), (3, 1))] {
        let request = Request::new(start, (2, 1)).with_approach(Approach::ON.or_closest());
        assert_eq!(grid.find(&request).unwrap().goal(), end.into());
    }
}

#[test]
fn a_unit_two_cells_wide_does_not_fit_a_gap_of_one() {
    let wide = Profile::new(Moves::Four).with_size(2).unwrap();
    let mut grid = drawn("......./......./..#.###/......./.......").with_profile(wide);
    assert_eq!(grid.route((3, 0), (3, 3)).unwrap().step_count(), 9);
    grid.set((0, 2), Terrain::WALL);
    assert_eq!(grid.route((3, 0), (3, 3)), Err(NoRoute::Unreachable));
    assert_eq!(grid.route((3, 0), (6, 0)), Err(NoRoute::GoalBlocked));
}

#[test]
fn a_teleporter_behind_the_start_is_worth_walking_back_to() {
    let mut grid = Grid::new(40, 1);
    grid.link((0, 0), (38, 0), 1.0).unwrap();
    for heuristic in [Heuristic::AUTO, Heuristic::OCTILE] {
        let route = grid.find(&Request::new((3, 0), (39, 0)).with_heuristic(heuristic)).unwrap();
        assert_eq!((units(route.cost()), route.is_shortest()), (5 * 98_500, true));
        assert_eq!(route.steps().filter(|step| step.kind == StepKind::Link).count(), 1);
    }
    assert_eq!(grid.route((39, 0), (3, 0)).unwrap().step_count(), 36);
    assert!(
        grid.link((0, 0), (40, 0), 1.0).is_err() && grid.link((0, 0), (1, 0), f32::NAN).is_err()
    );
}

#[test]
fn overlapping_covers_block_until_the_last_is_gone_and_keep_the_ground() {
    let mut grid = Grid::new(3, 1);
    grid.cover(1, [(1, 0)], Terrain::WALL);
    grid.cover(2, [(1, 0), (2, 0)], Terrain::WALL);
    assert_eq!(grid.set((1, 0), Terrain(5)), Some(Terrain::GROUND));
    grid.uncover(2);
    assert_eq!(grid.route((0, 0), (2, 0)), Err(NoRoute::Unreachable));
    grid.cover(1, [(0, 0)], Terrain(7));
    assert_eq!(grid.terrain(), [Terrain(7), Terrain(5), Terrain::GROUND]);
}

#[test]
fn a_smoothed_route_keeps_off_corners_and_dear_ground() {
    let waypoints = |grid: &Grid| -> Vec<Pair> {
        let route = grid.find(&Request::new((0, 0), (9, 3)).smoothed()).unwrap();
        route.waypoints().map(Into::into).collect()
    };
    let mut grid =
        Grid::new(10, 4).with_profile(Profile::default().with_cost(Terrain(2), 5.0).unwrap());
    assert_eq!(waypoints(&grid), [(0, 0), (9, 3)]);
    // The line passes exactly through a corner of each of these.
    for (cell, terrain) in [((1, 1), Terrain::WALL), ((5, 1), Terrain(2))] {
        grid.set(cell, terrain);
        let points = waypoints(&grid);
        let strict = Profile::default().with_blocked(Terrain(2));
        assert!(
            points.len() > 2
                && points.windows(2).all(|it| grid.has_line_of_sight(it[0], it[1], &strict))
        );
        grid.set(cell, Terrain::GROUND);
    }
}
