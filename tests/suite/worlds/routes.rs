//! Standing, single moves, routes and regions.

use std::{cell::RefCell, collections::BTreeMap};

use bevy_courser::{Algorithm, Search, StepKind, prelude::*};

use super::{
    oracle::{Certainty, Graph, Line, Rules, Spot, Unit, Vertical, units},
    trial::{Trial, check, check_with_tiles, decimal},
};

/// Holds a result to the cheapest route to any of some goals.
pub fn judge(
    graph: &Graph,
    start: Spot,
    goals: &[Spot],
    request: &Request,
    found: Result<Route, NoRoute>,
) {
    let costs = graph.costs_from(start);
    let best = goals.iter().filter_map(|goal| costs.get(goal)).min().copied();
    let Ok(route) = found else {
        let why = if !graph.is_open(start) {
            NoRoute::StartBlocked
        } else if goals.iter().any(|&goal| graph.is_open(goal)) {
            NoRoute::Unreachable
        } else {
            NoRoute::GoalBlocked
        };
        return assert_eq!((found.err(), best), (Some(why), None), "{start:?} to {goals:?}");
    };
    let ((end, cost), how) = (graph.audit(&route, start), (request.algorithm, &request.heuristic));
    assert!(goals.contains(&end) && route.reaches_goal());
    assert!(
        route.is_shortest() || !matches!(request.algorithm, Algorithm::Auto | Algorithm::Dijkstra)
    );
    assert!(
        !route.is_shortest() || Some(cost) == best,
        "{start:?} to {end:?} by {how:?}: {cost}, not {best:?}"
    );
}

fn engines(request: &Request) -> Vec<Request> {
    let by_algorithm = Algorithm::ALL.iter().map(|&it| request.clone().with_algorithm(it));
    by_algorithm.chain([request.clone().with_heuristic(Heuristic::LANDMARKS)]).collect()
}

#[test]
fn a_unit_stands_and_moves_just_where_the_rules_allow() {
    check(150, |trial, (): &mut ()| {
        let Trial { grid, graph, profile, frame, .. } = &*trial;
        for spot in frame.spots() {
            assert_eq!(grid.get(spot), trial.world.terrain(spot).map(Terrain), "{spot:?}");
            assert_eq!(grid.can_stand(spot, profile), graph.is_open(spot), "{spot:?}");
        }
        for from in trial.likely_spots(12) {
            for to in trial.frame.spots().into_iter().filter(|_| trial.graph.is_open(from)) {
                let cost = trial.grid.step_cost(from, to, &trial.profile).map(units);
                assert_eq!(cost, trial.graph.move_cost(from, to), "{from:?} to {to:?}");
            }
        }
    });
}

#[test]
fn every_engine_finds_a_legal_route_and_a_shortest_if_it_says_so() {
    check(300, |trial, (): &mut ()| {
        for _ in 0..6 {
            trial.maybe_prepare();
            let most = trial.rng.pick(&[1, 1, 5]);
            let (start, goals) = (trial.likely_spot(), trial.likely_spots(most));
            for request in engines(&trial.request(start, &goals)) {
                judge(&trial.graph, start, &goals, &request, trial.grid.find(&request));
            }
        }
    });
}

#[test]
fn a_request_may_bring_its_own_layers() {
    check_with_tiles(150, |trial, (): &mut ()| {
        let (layer, weight) = (trial.rng.below(2), trial.rng.pick(&[0, 50, 300]));
        let mut unit = trial.unit.clone();
        unit.weights[layer] = weight;
        let graph = Graph::new(Rules { unit: &unit, ..trial.rules() });
        for _ in 0..3 {
            trial.maybe_prepare();
            let (start, goals) = (trial.likely_spot(), trial.likely_spots(2));
            let request =
                trial.request(start, &goals).with_layer(CostLayer(layer as u16), decimal(weight));
            for request in engines(&request.unwrap()) {
                judge(&graph, start, &goals, &request, trial.grid.find(&request));
            }
        }
    });
}

#[test]
fn a_route_keeps_off_the_cells_that_it_avoids() {
    check_with_tiles(150, |trial, (): &mut ()| {
        let start = trial.likely_spot();
        let (avoided, graph) = trial.avoid_some(start);
        for _ in 0..4 {
            trial.maybe_prepare();
            let goals = trial.likely_spots(2);
            for request in engines(&trial.request(start, &goals).avoiding(trial.cells(&avoided))) {
                judge(&graph, start, &goals, &request, trial.grid.find(&request));
            }
        }
    });
}

#[test]
fn a_search_in_slices_answers_for_the_grid_as_it_is_at_the_end() {
    check_with_tiles(200, |trial, paused: &mut Vec<(Spot, Vec<Spot>, Search)>| {
        let (start, goals) = (trial.likely_spot(), trial.likely_spots(2));
        let requests = engines(&trial.request(start, &goals));
        paused.extend(requests.into_iter().map(|it| (start, goals.clone(), Search::new(it))));
        for (start, goals, search) in paused {
            for _ in 0..trial.rng.below(8) {
                if trial.rng.one_in(8) {
                    trial.maybe_prepare();
                }
                if let Some(found) = search.advance(&trial.grid, &mut trial.rng.pick(&[1, 5, 40])) {
                    judge(&trial.graph, *start, goals, search.request(), found);
                }
            }
        }
    });
}

#[test]
fn estimates_are_never_above_the_true_cost() {
    check(200, |trial, (): &mut ()| {
        for heuristic in [Heuristic::AUTO, Heuristic::LANDMARKS, trial.rng.pick(Heuristic::NAMED)] {
            trial.maybe_prepare();
            let goal = trial.likely_spot();
            let request = trial.request(goal, &[goal]).with_algorithm(Algorithm::AStar);
            let request = request.with_heuristic(heuristic.clone());
            if !heuristic.is_admissible(&trial.grid, &trial.profile) {
                continue;
            }
            let estimate = trial.grid.estimates(&request);
            for (spot, cost) in trial.graph.costs_to([(goal, 0)]) {
                let guess = units(estimate(trial.frame.cell(spot)).unwrap());
                assert!(guess <= cost, "{heuristic:?} from {spot:?} to {goal:?}: {guess} > {cost}");
            }
        }
    });
}

#[test]
fn cells_share_a_region_just_if_each_reaches_the_other() {
    check(300, |trial, (): &mut ()| {
        for start in trial.likely_spots(4) {
            let Trial { grid, graph, profile, .. } = &*trial;
            let (there, back) = (graph.costs_from(start), graph.costs_to([(start, 0)]));
            let regions = grid.regions(profile);
            for spot in trial.frame.spots() {
                assert_eq!(regions.of(spot).is_some(), graph.is_open(spot), "{spot:?}");
                let shares = regions.of(spot).is_some() && regions.of(spot) == regions.of(start);
                let is_mutual = there.contains_key(&spot) && back.contains_key(&spot);
                assert_eq!(shares, is_mutual, "{start:?} and {spot:?}");
            }
            for goal in trial.likely_spots(12) {
                let connects = trial.grid.connects(start, goal, &trial.profile);
                assert_eq!(connects, there.contains_key(&goal), "{start:?} to {goal:?}");
            }
        }
    });
}

#[test]
fn a_smoothed_route_is_no_dearer_and_its_lines_cross_nothing_that_blocks() {
    check(300, |trial, (): &mut ()| {
        for _ in 0..6 {
            let (start, goal, frame) = (trial.likely_spot(), trial.likely_spot(), trial.frame);
            let request = trial.request(start, &[goal]).smoothed();
            let found = trial.grid.find(&request);
            judge(&trial.graph, start, &[goal], &request, found.clone());
            let walks = trial.unit.is_four_way() || trial.unit.is_eight_way();
            let Some(route) = found.ok().filter(|_| walks) else { continue };
            let waypoints: Vec<_> = route.waypoints().map(|cell| frame.spot(cell)).collect();
            assert_eq!((waypoints[0], waypoints[waypoints.len() - 1]), (start, goal));
            let links = route.steps().filter(|step| step.kind == StepKind::Link);
            let links: Vec<_> = links.map(|it| [it.from, it.to].map(|it| frame.spot(it))).collect();
            let is_walked =
                |ends: &&[Spot]| ends[0].2 == ends[1].2 && !links.iter().any(|it| it == ends);
            for ends in waypoints.windows(2).filter(is_walked) {
                let (line, rules) = (Line { frame, from: ends[0], to: ends[1] }, trial.rules());
                for spot in frame.spots().into_iter().filter(|&it| !trial.graph.is_open(it)) {
                    assert_ne!(line.enters(spot), Certainty::Yes, "{ends:?} enters {spot:?}");
                }
                for &(a, b) in trial.world.barriers.keys() {
                    let is_crossed = line.crosses(a, b) == Certainty::Yes;
                    assert!(
                        !is_crossed || rules.barrier_toll(a, b).is_some(),
                        "{ends:?} crosses {a:?}, {b:?}"
                    );
                }
            }
        }
    });
}

#[test]
fn the_random_worlds_exercise_every_rule() {
    let tally = RefCell::new(BTreeMap::<&str, u32>::new());
    check(400, |trial, (): &mut ()| {
        let (start, goal) = (trial.likely_spot(), trial.likely_spot());
        let (unit, best) = (&trial.unit, trial.graph.costs_from(start).get(&goal).copied());
        let matters = |other: Unit| {
            let graph = Graph::new(Rules { unit: &other, ..trial.rules() });
            best.is_some() && graph.costs_from(start).get(&goal).copied() != best
        };
        let route = trial.grid.find(&trial.request(start, &[goal])).ok();
        let steps: Vec<_> = route.iter().flat_map(Route::steps).collect();
        let changes_floor = steps.iter().any(|step| {
            step.kind != StepKind::Link
                && trial.frame.spot(step.from).2 != trial.frame.spot(step.to).2
        });
        let free_tolls = unit.barriers.map(|toll| toll.map(|_| 0));
        let seen = [
            ("questions", true),
            ("routes", steps.len() > 1),
            ("no route", best.is_none()),
            ("wide units", steps.len() > 1 && unit.size > 1),
            ("links", steps.iter().any(|step| step.kind == StepKind::Link)),
            ("flights", changes_floor && unit.vertical == Vertical::Flying),
            ("voxel steps", changes_floor && unit.vertical != Vertical::Flying),
            ("tolls", matters(Unit { barriers: free_tolls, ..unit.clone() })),
            ("cliffs", matters(Unit { climb: None, ..unit.clone() })),
            ("layers", matters(Unit { weights: [0; 2], ..unit.clone() })),
        ];
        for (what, is_seen) in seen {
            *tally.borrow_mut().entry(what).or_default() += u32::from(is_seen);
        }
    });
    let tally = tally.into_inner();
    println!("{tally:?}");
    assert!(3 * tally["routes"] > tally["questions"], "{tally:?}");
    assert!(tally.values().all(|count| *count >= 5), "{tally:?}");
}
