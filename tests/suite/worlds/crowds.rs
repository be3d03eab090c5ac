//! Plans for many agents.

use bevy_courser::NoPlan;

use super::{
    oracle::Spot,
    trial::{Trial, check},
};

/// Whether two moves between touching cells pass through one point halfway.
fn cross(trial: &Trial, a: [Spot; 2], b: [Spot; 2]) -> bool {
    let frame = trial.frame;
    let is_short = |[from, to]: [Spot; 2]| {
        trial.graph.move_cost(from, to).is_some()
            && frame.touches(frame.offset(from, to))
            && from.2.abs_diff(to.2) <= 1
    };
    is_short(a)
        && is_short(b)
        && frame.offset(a[0], b[0]) == frame.offset(b[1], a[1])
        && a[0].2 + a[1].2 == b[0].2 + b[1].2
}

/// Trips that could each be made alone, with no start or goal twice.
fn trips(trial: &mut Trial) -> Vec<(Spot, Spot)> {
    let mut trips: Vec<(Spot, Spot)> = Vec::new();
    for start in trial.likely_spots(14) {
        let mut goals: Vec<_> = trial.graph.costs_from(start).into_keys().collect();
        goals.retain(|&goal| trips.iter().all(|trip| trip.0 != start && trip.1 != goal));
        goals.sort_unstable();
        trips.extend((!goals.is_empty()).then(|| (start, trial.rng.pick(&goals))));
    }
    trips
}

#[test]
fn a_plan_has_only_legal_moves_and_no_collisions() {
    check(250, |trial, (): &mut ()| {
        let trips = trips(trial);
        let plan = match trial.grid.plan_crowd(trips.iter().copied(), &trial.profile, 5000) {
            Ok(plan) => plan,
            Err(NoPlan::OutOfWork) => return,
            Err(NoPlan::Unsolvable) => return assert!(trips.len() > 1),
            Err(why) => return assert!(why == NoPlan::LargeUnit && trial.unit.size > 1, "{why}"),
        };
        let spots = |cells: &[_]| cells.iter().map(|&cell| trial.frame.spot(cell)).collect();
        let turns: Vec<Vec<Spot>> = plan.turns().map(spots).collect();
        assert_eq!((turns[0].clone(), turns[plan.makespan()].clone()), trips.into_iter().unzip());
        for pair in turns.windows(2) {
            let moves: Vec<_> =
                pair[0].iter().zip(&pair[1]).map(|(&from, &to)| [from, to]).collect();
            for (index, &[from, to]) in moves.iter().enumerate() {
                let way = trial.graph.move_cost(from, to).or(trial.graph.link_cost(from, to));
                assert!(from == to || way.is_some(), "illegal move from {from:?} to {to:?}");
                for &other in &moves[..index] {
                    let collides =
                        other[1] == to || other == [to, from] || cross(trial, [from, to], other);
                    assert!(!collides, "{:?} meets {other:?}", [from, to]);
                }
            }
        }
    });
}
