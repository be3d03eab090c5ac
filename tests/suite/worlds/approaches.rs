//! Routes that end near a goal.

use bevy_courser::{Algorithm, prelude::*};

use super::{
    oracle::{Certainty, Reach, Target},
    trial::{Trial, check, check_with_tiles},
};

fn reach(trial: &mut Trial) -> Reach {
    let (least, most) = trial.rng.pick(&[(1, 1), (1, 1), (0, 1), (0, 0), (0, 2), (2, 3), (1, 5)]);
    Reach { least, most, clear_shot: trial.rng.one_in(3) }
}

fn approach(reach: Reach) -> Approach {
    let approach = Approach::between(reach.least as u32, reach.most as u32);
    if reach.clear_shot { approach.with_clear_shot() } else { approach }
}

fn by_any_engine(trial: &mut Trial, request: Request) -> Request {
    use Algorithm::{AStar, Auto, Bidirectional, Dijkstra};
    trial.maybe_prepare();
    let heuristic = trial.rng.pick(&[Heuristic::AUTO, Heuristic::AUTO, Heuristic::LANDMARKS]);
    let algorithm = trial.rng.pick(&[Auto, Auto, AStar, Dijkstra, Bidirectional]);
    request.with_algorithm(algorithm).with_heuristic(heuristic)
}

#[test]
fn a_route_ends_at_the_cheapest_cell_that_is_near_enough() {
    check(200, |trial, (): &mut ()| {
        for _ in 0..5 {
            let (start, reach) = (trial.likely_spot(), reach(trial));
            let goals: Vec<_> = (0..trial.rng.pick(&[1, 1, 2])).map(|_| trial.any_spot()).collect();
            let size = trial.rng.pick(&[(1, 1), (1, 1), (2, 1), (2, 2), (1, 3), (4, 3)]);
            let mut request = trial.request(start, &goals).with_approach(approach(reach));
            if size != (1, 1) {
                request = request.with_goal_size(size.0 as u32, size.1 as u32);
            }
            let request = by_any_engine(trial, request);
            let suits = |at| {
                let near = |&goal| trial.rules().is_near_enough(at, Target { goal, size }, reach);
                goals.iter().map(near).max().unwrap()
            };
            let sure = trial
                .graph
                .costs_from(start)
                .into_iter()
                .filter(|it| suits(it.0) == Certainty::Yes);
            let best = sure.map(|(end, cost)| (cost, end)).min();
            let asked = format!("{start:?} to {goals:?} of {size:?}, {reach:?}, best {best:?}");
            match trial.grid.find(&request) {
                Ok(route) => {
                    let (end, cost) = trial.graph.audit(&route, start);
                    assert_ne!(suits(end), Certainty::No, "{asked}: ends at {end:?}");
                    let is_best = best.is_none_or(|best| cost <= best.0);
                    assert!(is_best || !route.is_shortest(), "{asked}: ends at {end:?}");
                }
                Err(why) => assert!(best.is_none(), "{asked}: {why}"),
            }
        }
    });
}

#[test]
fn a_route_that_falls_short_ends_as_close_as_it_can() {
    check_with_tiles(200, |trial, (): &mut ()| {
        let start = trial.likely_spot();
        let (avoided, graph) = trial.avoid_some(start);
        let costs = graph.costs_from(start);
        for _ in 0..5 {
            let goals: Vec<_> = (0..trial.rng.pick(&[1, 1, 2])).map(|_| trial.any_spot()).collect();
            let reach = trial.rng.one_in(2).then(|| Reach { clear_shot: false, ..reach(trial) });
            let request = trial.request(start, &goals).avoiding(trial.cells(&avoided));
            let request = request.with_approach(reach.map_or(Approach::ON, approach).or_closest());
            let (request, rules) = (by_any_engine(trial, request), trial.rules());
            // `None`, which is the least, for a cell that is near enough.
            let shortfall = |at| {
                let of = |&goal| {
                    let near =
                        |reach| rules.is_near_enough(at, Target { goal, size: (1, 1) }, reach);
                    let suits = reach.map_or(at == goal, |reach| near(reach) == Certainty::Yes);
                    (!suits).then(|| rules.remoteness(at, goal))
                };
                goals.iter().map(of).min().unwrap()
            };
            let best = costs.iter().map(|(&end, &cost)| (shortfall(end), cost)).min();
            let found = trial.grid.find(&request).ok().map(|route| {
                let (end, cost) = graph.audit(&route, start);
                assert_eq!(route.reaches_goal(), shortfall(end).is_none(), "{end:?} for {goals:?}");
                (shortfall(end), cost)
            });
            assert_eq!(
                found, best,
                "{start:?} to {goals:?}, {reach:?}, {:?}, avoiding {avoided:?}",
                request.algorithm
            );
        }
    });
}
