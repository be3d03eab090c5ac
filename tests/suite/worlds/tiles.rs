//! The default engine on worlds of several tiles, with its tables and landmarks in every state of repair.

use bevy_courser::{Search, prelude::*};

use super::{
    generators::Scale,
    oracle::Spot,
    routes::judge,
    trial::{Trial, check_at},
};

/// Often one that lies on the border of a tile, or at its corner.
fn spot(trial: &mut Trial) -> Spot {
    let (spot, min) = (trial.likely_spot(), Cell::from(trial.frame.min));
    let local = trial.frame.cell(spot) - min;
    let mut snap = |it: i32| if trial.rng.one_in(3) { it - it % 15 } else { it };
    let cell = min + Cell::new(snap(local.x), snap(local.y));
    trial.frame.spot(cell)
}

#[test]
fn routes_are_shortest_before_during_and_after_repairs() {
    check_at(Scale::Tiles, 250, |trial, (): &mut ()| {
        for _ in 0..8 {
            let start = spot(trial);
            let goals: Vec<_> =
                (0..trial.rng.pick(&[1, 1, 1, 3, 20])).map(|_| spot(trial)).collect();
            let request = trial.request(start, &goals);
            judge(&trial.graph, start, &goals, &request, trial.grid.find(&request));
            trial.maybe_prepare();
        }
    });
}

#[test]
fn a_search_that_is_paused_across_edits_and_upkeep_finds_a_shortest_route() {
    check_at(Scale::Tiles, 200, |trial, paused: &mut Vec<(Spot, Spot, Search)>| {
        while paused.len() < 6 {
            let (start, goal) = (spot(trial), spot(trial));
            paused.push((start, goal, Search::new(trial.request(start, &[goal]))));
        }
        for (start, goal, search) in paused {
            trial.grid.upkeep(&mut trial.rng.pick(&[0, 0, 300, 5000]));
            if let Some(found) =
                search.advance(&trial.grid, &mut trial.rng.pick(&[60, 200, 400, 900]))
            {
                judge(&trial.graph, *start, &[*goal], search.request(), found);
            }
        }
    });
}
