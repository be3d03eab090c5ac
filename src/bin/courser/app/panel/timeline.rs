//! Play, pause, step and scrub.

use bevy::prelude::*;
use bevy_egui::egui::{Align, Button, DragValue, Layout, Slider, Ui, vec2};

use super::lab;
use crate::app::{
    lab::playback::Playback,
    setup::Setup,
    theme::{count, quiet},
};

pub fn show(InMut(ui): InMut<Ui>, mut playback: ResMut<Playback>, mut setup: ResMut<Setup>) {
    ui.horizontal(|ui| {
        let mut pressed = |label: &str, hint: &str, width: f32| {
            ui.add(Button::new(label).min_size(vec2(width, 22.0))).on_hover_text(hint).clicked()
        };
        if pressed(
            if playback.is_playing() { "Pause" } else { "Play" },
            "Play or pause (Space)",
            52.0,
        ) {
            playback.toggle();
        }
        if pressed("⏴", "One step back (Left)", 26.0) {
            playback.step_by(-1);
        }
        if pressed("⏵", "One step forward (Right)", 26.0) {
            playback.step_by(1);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            lab::choose_colouring(ui, &mut setup.colouring);
            let pace = DragValue::new(&mut playback.pace).range(0.05..=20.0).speed(0.02);
            ui.add(pace.max_decimals(2).suffix("×")).on_hover_text("How fast it plays");
            let (mut step, length) = (playback.step(), playback.length());
            let counter = format!("{} / {}", count(step), count(length));
            let width = 16.0 * count(length).len() as f32 + 22.0;
            ui.add_sized([width, 22.0], bevy_egui::egui::Label::new(quiet(counter)));
            ui.spacing_mut().slider_width = ui.available_width();
            let scrubber =
                ui.add(Slider::new(&mut step, 0..=length).show_value(false).smart_aim(false));
            if scrubber.on_hover_text("The cells expanded so far (Home, End)").changed() {
                playback.seek(step);
            }
        });
    });
}
