//! Ranges, and fields that are repaired after each round of edits.

use bevy_courser::Field;
use rustc_hash::FxHashMap;

use super::{
    oracle::{STEP, Spot, units},
    trial::{Trial, check, check_with_tiles},
};

/// Holds a field to the goals and starting values that it should have, give or take some `slack`.
fn judge(trial: &mut Trial, field: &mut Field, seeds: &[(Spot, u64)], slack: u64) {
    let costs: FxHashMap<_, _> = trial.graph.costs_to(seeds.iter().copied());
    let value = |at: Spot| seeds.iter().filter(|seed| seed.0 == at).map(|seed| seed.1).min();
    let agrees = |found: Option<u64>, at: Spot| match (found, costs.get(&at)) {
        (Some(found), Some(&cost)) => found.abs_diff(cost) <= slack,
        (found, cost) => found.is_none() && cost.is_none(),
    };
    let judge_routes = |trial: &mut Trial, field: &Field| {
        for start in trial.likely_spots(3) {
            let found = field.route(&trial.grid, start).ok().map(|route| {
                let (end, cost) = trial.graph.audit(&route, start);
                cost + value(end).expect("a route ends at a goal")
            });
            assert!(agrees(found, start), "a route from {start:?} costs {found:?}");
        }
    };
    judge_routes(trial, field);
    if trial.rng.one_in(5) {
        // The next repair has two rounds to catch up with.
        return;
    }
    field.repair(&trial.grid);
    judge_routes(trial, field);
    for spot in trial.frame.spots() {
        let found = field.cost(trial.frame.cell(spot)).map(units);
        assert!(agrees(found, spot), "{spot:?} costs {found:?}, not {:?}", costs.get(&spot));
        let onward = match field.step(&trial.grid, spot) {
            Some(step) => Some(trial.graph.audit_step(step) + costs[&trial.frame.spot(step.to)]),
            None => value(spot).filter(|_| trial.graph.is_open(spot)),
        };
        assert!(agrees(onward, spot), "the step from {spot:?} is not on a shortest route");
    }
}

#[test]
fn a_flow_field_leads_to_the_nearest_goal() {
    check_with_tiles(300, |trial, kept: &mut Option<(Vec<Spot>, Field)>| {
        trial.maybe_prepare();
        let (goals, field) = kept.get_or_insert_with(|| {
            let goals = trial.likely_spots(3);
            (goals.clone(), trial.grid.flow_field(goals, &trial.profile))
        });
        judge(trial, field, &goals.iter().map(|&goal| (goal, 0)).collect::<Vec<_>>(), 0);
    });
}

#[test]
fn a_weighted_field_adds_each_goals_starting_value() {
    check_with_tiles(200, |trial, kept: &mut Option<(Vec<(Spot, u64)>, Field)>| {
        let (seeds, field) = kept.get_or_insert_with(|| {
            let goals = trial.likely_spots(5).into_iter();
            let goals: Vec<_> = goals.map(|goal| (goal, trial.rng.between(-6, 6))).collect();
            let lowest = goals.iter().map(|goal| goal.1).min().unwrap();
            let seeds = goals.iter().map(|&(goal, value)| (goal, (value - lowest) as u64 * STEP));
            let values = goals.iter().map(|&(goal, value)| (goal, value as f32));
            (seeds.collect(), trial.grid.weighted_field(values, &trial.profile).unwrap())
        });
        judge(trial, field, seeds, 0);
    });
}

#[test]
fn a_fleeing_field_leads_to_where_threats_are_far() {
    check_with_tiles(150, |trial, kept: &mut Option<(Vec<Spot>, Field)>| {
        let (threats, field) = kept.get_or_insert_with(|| {
            let threats = trial.likely_spots(3);
            (threats.clone(), trial.grid.fleeing_field(threats, &trial.profile))
        });
        let distances = trial.graph.costs_to(threats.iter().map(|&threat| (threat, 0)));
        let greatest = distances.values().max().copied().unwrap_or(0);
        let seeds: Vec<_> =
            distances.iter().map(|(&at, far)| (at, (greatest - far) * 6 / 5)).collect();
        judge(trial, field, &seeds, STEP * 1000 / 985);
    });
}

#[test]
fn a_range_holds_just_the_cells_within_its_budget() {
    check(200, |trial, (): &mut ()| {
        let (start, steps) = (trial.likely_spot(), trial.rng.pick(&[0, 1, 2, 3, 5, 9, 2000]));
        let (avoided, graph) = trial.avoid_some(start);
        let range = trial.grid.range(start, steps as f32, &trial.profile, &trial.cells(&avoided));
        assert_eq!(range.is_ok(), graph.is_open(start));
        let Ok(range) = range else { return };
        let mut costs = graph.costs_from(start);
        costs.retain(|_, cost| *cost <= steps * STEP);
        for spot in trial.frame.spots() {
            let (cell, cost) = (trial.frame.cell(spot), costs.get(&spot).copied());
            assert_eq!(
                range.cost(cell).map(units),
                cost,
                "{start:?} to {spot:?}, avoiding {avoided:?}"
            );
            let route = range.route_to(cell).map(|route| graph.audit(&route, start));
            assert_eq!(route, cost.map(|cost| (spot, cost)));
        }
        assert_eq!(range.cells().count(), costs.len());
    });
}
