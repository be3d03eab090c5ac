//! One frame of the interface, from the panels to the map.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::{
    canvas::{self, camera},
    documents,
    lab::{playback, traces},
    panel, theme, timings, tools,
};

/// Bevy's fixed ticks must go on for a moment after any input, for agents to react to it.
const AFTERGLOW: f64 = 0.5;

pub fn show(ui: &mut Ui, world: &mut World) {
    theme::apply(ui.ctx());
    timings::timed(world, |world| {
        run(ui, world, tools::shortcuts);
        panel::show(ui, world);
        egui::CentralPanel::no_frame().show(ui, |ui| {
            run(ui, world, camera::arrange);
            run(ui, world, tools::follow_pointer);
            run(ui, world, traces::update);
            run(ui, world, playback::advance);
            canvas::show(ui, world);
        });
        documents::show(ui, world);
        run(ui, world, stay_awake_after_input);
    });
}

/// Runs a system that draws into a `Ui`.
pub fn run<Marker>(
    ui: &mut Ui,
    world: &mut World,
    part: impl IntoSystem<InMut<'static, Ui>, (), Marker> + 'static,
) {
    if let Err(error) = world.run_system_cached_with(part, ui) {
        ui.label(error.to_string());
    }
}

fn stay_awake_after_input(InMut(ui): InMut<Ui>, mut last_input: Local<f64>) {
    let (now, touched) = ui.input(|input| (input.time, !input.events.is_empty()));
    if touched {
        *last_input = now;
    }
    if now - *last_input < AFTERGLOW {
        ui.ctx().request_repaint();
    }
}
