//! The searches of a comparison, tried on many random queries in the background.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_courser::{Revision, prelude::*};

use super::traces;
use crate::{
    app::{random::SeededRng, setup::SearchConfig},
    landmarks::prepare_landmarks,
};

pub const QUERIES: u32 = 1000;

/// How one search has done, summed over the queries so far.
#[derive(Clone, Default)]
pub struct Score {
    pub queries: u32,
    pub expanded: u64,
    pub time: Duration,
    pub cost: Cost,
    pub excess: f64,
    /// How many of its routes cost more than the shortest.
    pub too_long: u32,
}

#[derive(Clone, Default)]
pub struct Scores {
    pub each: Vec<Score>,
    /// The queries tried. Those with no route are left out of the scores.
    pub tried: u32,
}

#[derive(Resource, Default)]
pub struct Benchmark {
    pub wanted: bool,
    subject: Option<(Revision, Vec<SearchConfig>)>,
    scores: Arc<Mutex<Scores>>,
}

impl Benchmark {
    /// Stops any work in the background.
    pub fn abandon(&mut self) {
        if self.subject.take().is_some() {
            self.scores = Arc::default();
        }
    }

    /// The scores so far. It begins again whenever the map or the searches change.
    pub fn scores(&mut self, grid: &Grid, compared: &[SearchConfig]) -> MutexGuard<'_, Scores> {
        let subject = (grid.revision(), compared.to_vec());
        if self.subject.as_ref() != Some(&subject) {
            self.scores =
                Arc::new(Mutex::new(Scores { each: vec![default(); compared.len()], tried: 0 }));
            self.subject = Some(subject);
            let (mut grid, compared, scores) =
                (grid.clone(), compared.to_vec(), Arc::downgrade(&self.scores));
            thread::spawn(move || {
                for config in &compared {
                    prepare_landmarks(&mut grid, &config.request(Cell::ZERO, Cell::ZERO));
                }
                let mut rng = SeededRng::default();
                for _ in 0..QUERIES {
                    let results = query(&grid, &compared, &mut rng).unwrap_or_default();
                    // Nobody holds the scores of a benchmark that is out of date.
                    let Some(scores) = scores.upgrade() else { return };
                    let mut scores = scores.lock().unwrap_or_else(PoisonError::into_inner);
                    scores.tried += 1;
                    scores.each.iter_mut().zip(results).for_each(|(sum, one)| sum.add(&one));
                }
            });
        }
        self.scores.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Score {
    pub fn of(route: &Route, time: Duration, shortest: Cost) -> Self {
        Self {
            queries: 1,
            expanded: route.expanded(),
            time,
            cost: route.cost(),
            excess: traces::excess(route.cost(), shortest),
            too_long: (route.cost() > shortest).into(),
        }
    }

    fn add(&mut self, other: &Self) {
        self.queries += other.queries;
        self.expanded += other.expanded;
        self.time += other.time;
        self.cost = self.cost + other.cost;
        self.excess += other.excess;
        self.too_long += other.too_long;
    }
}

fn query(grid: &Grid, compared: &[SearchConfig], rng: &mut SeededRng) -> Option<Vec<Score>> {
    let (start, goal) = rng.open_cell(grid).zip(rng.open_cell(grid))?;
    let shortest = grid.route(start, goal).ok()?.cost();
    let score = |config: &SearchConfig| {
        let (request, began) = (config.request(start, goal), Instant::now());
        let route = grid.find(&request).ok()?;
        Some(Score::of(&route, began.elapsed(), shortest))
    };
    compared.iter().map(score).collect()
}
