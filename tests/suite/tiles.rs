//! The default engine on large weighted maps: its limits, its memory, and what an edit costs it.

use bevy_courser::{Algorithm, Search, prelude::*};

use crate::Rng;

const MUD: Terrain = Terrain(2);

/// A tenth is wall, and a third mud.
pub fn marsh(side: u32, mud: f32) -> Grid {
    let mut rng = Rng(side.into());
    let kinds: Vec<_> =
        (0..side * side).map(|_| [1, 2, 2, 2, 0, 0, 0, 0, 0, 0][rng.below(10)]).collect();
    let terrain = |at: Cell| {
        Terrain(if at.x == at.y { 0 } else { kinds[(at.y * side as i32 + at.x) as usize] })
    };
    let profile = Profile::default().with_cost(MUD, mud).unwrap();
    Grid::from_fn(Bounds::new((0, 0), side, side).unwrap(), terrain).with_profile(profile)
}

fn assert_shortest(grid: &Grid, start: (i32, i32), goal: (i32, i32)) -> Route {
    let request = Request::new(start, goal);
    let (route, plain) =
        (grid.find(&request).unwrap(), grid.find(&request.with_algorithm(Algorithm::Dijkstra)));
    assert_eq!(route.cost(), plain.unwrap().cost());
    route
}

fn work_of(grid: &Grid, request: Request) -> u64 {
    let mut left = u64::MAX;
    assert!(Search::new(request).advance(grid, &mut left).unwrap().is_ok());
    u64::MAX - left
}

#[test]
fn routes_and_fields_whose_costs_pass_32_bits_are_right() {
    for cost in [0.011, 40.01, 999.99] {
        let profile =
            Profile::default().with_cost(Terrain::GROUND, 999.0).unwrap().with_cost(MUD, cost);
        let mut grid = marsh(150, 2.0).with_profile(profile.unwrap());
        for _ in 0..2 {
            for goal in [(20, 20), (149, 149)] {
                let route = assert_shortest(&grid, (0, 0), goal);
                assert_eq!(
                    grid.flow_field([goal], grid.profile()).cost((0, 0)),
                    Some(route.cost())
                );
            }
            grid.prepare();
        }
    }
}

#[test]
fn an_edit_leaves_routes_quick_at_once_and_upkeep_makes_them_as_quick_as_ever() {
    let (mut grid, request) = (marsh(300, 3.0), Request::new((3, 3), (290, 290)));
    let cold = work_of(&grid, request.clone());
    grid.prepare();
    let warm = work_of(&grid, request.clone());
    grid.fill((140, 140), (143, 150), Terrain::GROUND);
    let edited = work_of(&grid, request.clone());
    grid.upkeep(&mut 1_000_000);
    let repaired = work_of(&grid, request);
    assert!(
        5 * warm < cold && 3 * edited < cold && repaired < 2 * warm,
        "{:?}",
        [cold, warm, edited, repaired]
    );
    assert_shortest(&grid, (3, 3), (290, 290));
}

#[test]
fn tables_stay_within_the_budget_and_move_to_where_the_routes_are() {
    let mut grid = marsh(400, 3.0).with_index_budget(2 << 20);
    for ends in [[(5, 5), (70, 70)], [(320, 320), (390, 390)]] {
        let request = Request::new(ends[0], ends[1]);
        let cold = work_of(&marsh(400, 3.0), request.clone());
        for _ in 0..300 {
            grid.find(&request).unwrap();
            grid.upkeep(&mut 50_000);
            assert!(
                grid.index(grid.profile()).unwrap().bytes() <= (2 << 20) + 2 * 400 * 400 + 4096
            );
        }
        let warm = work_of(&grid, request);
        assert!(2 * warm < cold, "{warm} against {cold}");
    }
}

#[test]
fn a_long_search_outlasts_an_edit_in_every_slice() {
    for moves in [Moves::EIGHT, Moves::Knight] {
        let mut grid = marsh(400, 3.0);
        grid.set_profile(grid.profile().clone().with_moves(moves));
        let request = Request::new((0, 0), (250, 250));
        let (whole, mut search) = (work_of(&grid, request.clone()), Search::new(request));
        let route = (0..30).find_map(|nth| {
            grid.set((399, nth), Terrain((nth % 2) as u8));
            search.advance(&grid, &mut (whole / 10))
        });
        assert_eq!(
            route.unwrap().unwrap().cost(),
            assert_shortest(&grid, (0, 0), (250, 250)).cost()
        );
    }
}

#[test]
fn a_route_over_open_ground_has_one_turn_however_many_tiles_it_crosses() {
    for shape in [Shape::Square, Shape::Hex(Stagger::OddRows)] {
        let mut grid =
            Grid::new(200, 200).with_shape(shape).with_profile(marsh(1, 3.0).profile().clone());
        grid.set((199, 0), MUD);
        for _ in 0..2 {
            assert_eq!(assert_shortest(&grid, (2, 7), (190, 95)).turning_points().count(), 3);
            grid.prepare();
        }
    }
}

#[test]
fn the_ranges_of_many_goals_take_work_for_their_area_and_not_their_sum() {
    let goals = (0..200).map(|nth| (300 + nth % 20, 300 + nth / 20));
    let request = Request::nearest((0, 0), goals).with_approach(Approach::within(90));
    assert!(work_of(&marsh(400, 3.0), request) < 200_000);
}

fn meadow(costs: [f32; 2]) -> Grid {
    let profile =
        Profile::default().with_cost(MUD, costs[0]).unwrap().with_cost(Terrain(3), costs[1]);
    let mut grid = Grid::new(200, 200).with_profile(profile.unwrap());
    grid.fill((60, 40), (140, 160), MUD);
    grid
}

#[test]
fn a_link_that_is_added_beside_another_during_a_search_does_not_take_its_distance() {
    let mut grid = meadow([3.0; 2]);
    grid.link((170, 170), (100, 190), 500.0).unwrap();
    let mut search = Search::new(Request::new((5, 5), (170, 170)));
    assert!(search.advance(&grid, &mut 300).is_none());
    grid.link((6, 6), (178, 178), 1.0).unwrap();
    let route = search.finish(&grid).unwrap();
    assert_eq!((route.goal(), route.cost().to_string()), (Cell::splat(170), "13.73".into()));
}

#[test]
fn a_search_is_right_after_the_last_odd_cost_has_gone() {
    let mut grid = meadow([3.0, 1.07]);
    grid.set((0, 199), Terrain(3));
    let mut search = Search::new(Request::new((5, 100), (195, 100)));
    assert!(search.advance(&grid, &mut 100).is_none());
    grid.set((0, 199), Terrain::WALL);
    assert_eq!(
        search.finish(&grid).unwrap().cost(),
        assert_shortest(&grid, (5, 100), (195, 100)).cost()
    );
}

#[test]
fn a_layer_that_falls_at_the_exit_of_a_link_makes_that_link_cheaper() {
    let (mut grid, danger) = (meadow([1.0; 2]), CostLayer(0));
    grid.set_profile(Profile::default().with_layer(danger, 10.0).unwrap());
    grid.link((20, 20), (170, 170), 1.0).unwrap();
    grid.set_layer_cells(danger, [((170, 170), 10.0)]).unwrap();
    grid.prepare();
    grid.clear_layer(danger);
    grid.upkeep(&mut 10_000_000);
    assert_eq!(assert_shortest(&grid, (0, 120), (190, 190)).cost().to_string(), "137.57");
}

#[test]
fn jumps_on_a_huge_map_find_the_routes_that_a_star_does() {
    let mut grid = Grid::new(2100, 2100);
    for x in (20..400).step_by(30) {
        grid.fill((x, x % 60), (x + 3, 300 + x % 60), Terrain::WALL);
    }
    let request = Request::new((2, 150), (420, 180));
    let plain =
        |request: &Request| grid.find(&request.clone().with_algorithm(Algorithm::AStar)).unwrap();
    let avoiding = request.clone().avoiding(plain(&request).cells().skip(200).take(3));
    for request in [request, avoiding] {
        let route = grid.find(&request).unwrap();
        assert_eq!(route.cost(), plain(&request).cost());
        assert!(
            route.expanded() < 1000
                && route.cells().all(|it| grid.is_open(it) && !request.avoided().contains(&it))
        );
    }
}
