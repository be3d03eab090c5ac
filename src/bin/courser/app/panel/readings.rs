//! Live plots of the work being done, and the state of the index.

use bevy::prelude::*;
use bevy_courser::{IndexRole, prelude::*};
use bevy_egui::egui::{CollapsingHeader, Sense, Ui};
use egui_plot::{Line, Plot, PlotPoints};

use crate::{
    app::{
        setup::Setup,
        theme::{colour, count, duration, quiet},
        timings::{Reading, Timings},
    },
    palette::{Rgb, app::COMPARED},
};

pub const WIDTH: f32 = 200.0;

pub fn switches(InMut(ui): InMut<Ui>, mut setup: ResMut<Setup>, mut nav: Single<&mut NavGrid>) {
    CollapsingHeader::new("Performance").show_unindented(ui, |ui| {
        ui.checkbox(&mut setup.plots, "Live plots")
            .on_hover_text("Routes a second, and the time that they take");
        ui.horizontal(|ui| {
            ui.checkbox(&mut setup.index_shown, "Show the index")
                .on_hover_text("What the Auto heuristic answers from");
            if ui
                .button("Build it now")
                .on_hover_text("As a game would while loading. A large map takes a moment")
                .clicked()
            {
                nav.prepare();
                setup.index_shown = true;
            }
        });
        ui.label(quiet(index_state(&nav)));
    });
}

fn index_state(grid: &Grid) -> String {
    let Some(index) = grid.index(grid.profile()) else { return String::new() };
    let (corners, megabytes) =
        (index.cells(IndexRole::Subgoal).len() as u64, index.bytes() as f64 / 1e6);
    match index.cells(IndexRole::Landmark).len() {
        _ if index.is_building() => "Building an index, a slice each tick.".into(),
        _ if index.is_complete() => {
            format!("Hub labels on {} corners, in {megabytes:.1} MB.", count(corners))
        }
        _ if corners > 0 => "Hub labels answer wherever the edits since make no difference.".into(),
        0 => "No index yet: too few searches to pay for one.".into(),
        landmarks => format!("{landmarks} landmarks, with any tile tables, in {megabytes:.1} MB."),
    }
}

pub fn plots(InMut(ui): InMut<Ui>, timings: Res<Timings>, nav: Single<&NavGrid>) {
    let now = timings.readings.back().copied().unwrap_or_default();
    let charts: [(String, fn(&Reading) -> f64); 3] = [
        (format!("{} routes a second", count(now.routes_a_second as u64)), |it| it.routes_a_second),
        (format!("{} a tick in the plugin", duration(now.tick)), |it| it.tick.as_secs_f64()),
        (format!("{} a frame in the app", duration(now.frame)), |it| it.frame.as_secs_f64()),
    ];
    for (((title, value), tint), number) in charts.into_iter().zip(COMPARED).zip(0..) {
        ui.colored_label(colour(tint), title);
        chart(ui, number, timings.readings.iter().map(value).collect(), tint);
    }
    ui.label(quiet(index_state(&nav)));
}

fn chart(ui: &mut Ui, number: u8, values: Vec<f64>, tint: Rgb) {
    let line = Line::new("", PlotPoints::from_ys_f64(&values)).color(colour(tint)).fill(0.0);
    Plot::new(("readings", number))
        .height(64.0)
        .min_size([0.0; 2].into())
        .include_y(0.0)
        .show_axes(false)
        .show_grid(false)
        .sense(Sense::empty())
        .show(ui, |plot| plot.line(line));
}
