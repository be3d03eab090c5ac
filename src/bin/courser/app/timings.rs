//! Measures the plugin's and the app's own work, apart from Bevy's rendering.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_courser::prelude::*;

const PERIOD: Duration = Duration::from_millis(250);
const KEPT: usize = 120;

pub fn plugin(app: &mut App) {
    app.init_resource::<Timings>()
        .add_systems(FixedUpdate, begin_tick.before(CourserSystems::Notice))
        .add_systems(FixedUpdate, end_tick.after(CourserSystems::Move));
}

#[derive(Resource, Default)]
pub struct Timings {
    /// One for each quarter of a second, oldest first.
    pub readings: VecDeque<Reading>,
    began: Option<Instant>,
    tick_began: Option<Instant>,
    routes: usize,
    ticks: Tally,
    frames: Tally,
}

#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub routes_a_second: f64,
    /// The plugin's time in a tick, which is about one a frame at 60 frames a second.
    pub tick: Duration,
    /// The time to lay out and draw the interface and the pieces.
    pub frame: Duration,
}

#[derive(Default)]
struct Tally(Duration, u32);

impl Tally {
    fn add(&mut self, began: Instant) {
        *self = Self(self.0 + began.elapsed(), self.1 + 1);
    }

    fn take_mean(&mut self) -> Duration {
        let Self(sum, count) = std::mem::take(self);
        sum / count.max(1)
    }
}

/// Runs and times one frame of the interface.
pub fn timed(world: &mut World, frame: impl FnOnce(&mut World)) {
    let began = Instant::now();
    frame(world);
    let timings = &mut *world.resource_mut::<Timings>();
    timings.frames.add(began);
    let period = timings.began.get_or_insert(began).elapsed();
    if period >= PERIOD {
        timings.began = Some(Instant::now());
        if timings.readings.len() == KEPT {
            timings.readings.pop_front();
        }
        timings.readings.push_back(Reading {
            routes_a_second: std::mem::take(&mut timings.routes) as f64 / period.as_secs_f64(),
            tick: timings.ticks.take_mean(),
            frame: timings.frames.take_mean(),
        });
    }
}

fn begin_tick(mut timings: ResMut<Timings>) {
    timings.tick_began = Some(Instant::now());
}

fn end_tick(mut timings: ResMut<Timings>, routes: Query<(), Changed<Route>>) {
    if let Some(began) = timings.tick_began.take() {
        timings.ticks.add(began);
    }
    timings.routes += routes.iter().count();
}
