//! The timeline that every search in the lab shares.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::traces::Traces;
use crate::app::setup::{Mode, Setup};

/// At pace 1, a search of any length plays in about this many seconds.
const SECONDS: f64 = 6.0;
const SLOWEST_STEPS_A_SECOND: f64 = 2.0;

#[derive(Resource)]
pub struct Playback {
    /// The steps done. Infinity keeps to the end, however the search changes.
    position: f64,
    length: u32,
    playing: bool,
    pub pace: f64,
}

impl Default for Playback {
    fn default() -> Self {
        Self { position: f64::INFINITY, length: 0, playing: false, pace: 1.0 }
    }
}

impl Playback {
    pub fn step(&self) -> u32 {
        (self.position as u32).min(self.length)
    }

    /// The steps of the longest search.
    pub fn length(&self) -> u32 {
        self.length
    }

    pub fn is_playing(&self) -> bool {
        self.playing
    }

    pub fn restart(&mut self) {
        (self.position, self.playing) = (0.0, true);
    }

    pub fn finish(&mut self) {
        (self.position, self.playing) = (f64::INFINITY, false);
    }

    pub fn seek(&mut self, step: u32) {
        self.finish();
        if step < self.length {
            self.position = step.into();
        }
    }

    pub fn step_by(&mut self, steps: i32) {
        self.seek(self.step().saturating_add_signed(steps));
    }

    pub fn toggle(&mut self) {
        self.playing ^= true;
        if self.playing && self.step() == self.length {
            self.restart();
        }
    }
}

pub fn advance(
    InMut(ui): InMut<Ui>,
    setup: Res<Setup>,
    traces: Res<Traces>,
    time: Res<Time>,
    mut playback: ResMut<Playback>,
) {
    playback.length =
        traces.shown.iter().map(|search| search.trace.step_count()).max().unwrap_or(0);
    if setup.mode == Mode::Agents {
        playback.finish();
    } else if playback.playing && !traces.is_busy() {
        let length = f64::from(playback.length);
        let rate = (length / SECONDS).max(SLOWEST_STEPS_A_SECOND) * playback.pace;
        playback.position += rate * time.delta_secs_f64().min(0.1);
        if playback.position >= length {
            playback.finish();
        }
        ui.ctx().request_repaint();
    }
}
