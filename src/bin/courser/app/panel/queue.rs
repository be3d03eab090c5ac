//! The head of the watched search's queue.

use bevy::prelude::*;
use bevy_egui::egui::{Grid, RichText, Ui};

use super::heading;
use crate::{
    app::{
        canvas::brief,
        lab::{playback::Playback, traces::Traces},
        theme::{colour, count, quiet},
    },
    palette::{FRONTIER, app::TEXT},
};

pub const WIDTH: f32 = 186.0;
const ROW: f32 = 19.0;

pub fn show(InMut(ui): InMut<Ui>, traces: Res<Traces>, playback: Res<Playback>) {
    let Some(search) = traces.shown.first() else { return };
    let rows = (ui.available_height() / ROW - 3.0).min(16.0) as usize;
    let (length, head) = search.trace.queue_at(playback.step(), rows);
    heading(ui, &format!("Queue of {}", count(length as u64)));
    let grid = Grid::new("queue").min_col_width(34.0).min_row_height(ROW).spacing([5.0, 0.0]);
    grid.show(ui, |ui| {
        for title in ["Cell", "G", "+ H", "= F"] {
            ui.label(quiet(title).small());
        }
        ui.end_row();
        for (place, visit) in head.iter().enumerate() {
            let tint = colour(if place == 0 { FRONTIER } else { TEXT });
            let cell = format!("{}, {}", visit.cell.x, visit.cell.y);
            for text in [cell, brief(visit.g), brief(visit.h), brief(visit.f())] {
                ui.label(RichText::new(text).small().color(tint));
            }
            ui.end_row();
        }
    });
}
