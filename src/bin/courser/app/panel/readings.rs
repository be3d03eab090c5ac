//! Live plots of the work being done.

use bevy::prelude::*;
use bevy_egui::egui::{CollapsingHeader, Sense, Ui};
use egui_plot::{Line, Plot, PlotPoints};

use crate::{
    app::{
        meter::{Meter, Reading},
        theme::{colour, count, duration},
    },
    palette::{Rgb, app::RACERS},
};

pub fn show(InMut(ui): InMut<Ui>, meter: Res<Meter>) {
    CollapsingHeader::new("Performance").show_unindented(ui, |ui| plots(ui, &meter));
}

pub fn plots(ui: &mut Ui, meter: &Meter) {
    let now = meter.readings.back().copied().unwrap_or_default();
    let charts: [(String, fn(&Reading) -> f64); 3] = [
        (format!("{} routes a second", count(now.routes_a_second as u64)), |it| it.routes_a_second),
        (format!("{} a tick in the plugin", duration(now.tick)), |it| it.tick.as_secs_f64()),
        (format!("{} a frame in the app", duration(now.frame)), |it| it.frame.as_secs_f64()),
    ];
    for (((title, value), tint), number) in charts.into_iter().zip(RACERS).zip(0..) {
        ui.colored_label(colour(tint), title);
        chart(ui, number, meter.readings.iter().map(value).collect(), tint);
    }
}

fn chart(ui: &mut Ui, number: u8, values: Vec<f64>, tint: Rgb) {
    let line = Line::new("", PlotPoints::from_ys_f64(&values)).color(colour(tint)).fill(0.0);
    Plot::new(("readings", number))
        .height(36.0)
        .min_size([0.0; 2].into())
        .include_y(0.0)
        .show_axes(false)
        .show_grid(false)
        .sense(Sense::empty())
        .show(ui, |plot| plot.line(line));
}
