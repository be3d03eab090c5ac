//! Counts arrivals over time, and plots them.

use bevy::prelude::*;
use bevy_courser::{Status, prelude::*};
use bevy_egui::egui::{Sense, Ui, vec2};
use egui_plot::{Line, Plot};

use crate::{
    app::{
        setup::{Mode, Setup},
        theme::{colour, count, quiet},
    },
    palette::FRONTIER,
};

/// The plot has a point for each so many seconds, and keeps so many.
const PERIOD: f64 = 0.25;
const KEPT: usize = 480;

pub fn plugin(app: &mut App) {
    app.init_resource::<Arrivals>()
        .add_observer(|_: On<Arrived>, mut arrivals: ResMut<Arrivals>| arrivals.total += 1)
        .add_systems(FixedUpdate, sample.after(CourserSystems::Move));
}

#[derive(Resource, Default)]
pub struct Arrivals {
    pub total: u32,
    /// The time for which pieces have travelled.
    seconds: f64,
    points: Vec<[f64; 2]>,
}

fn sample(time: Res<Time>, setup: Res<Setup>, mut arrivals: ResMut<Arrivals>) {
    if setup.paused || setup.mode != Mode::Agents {
        return;
    }
    let Arrivals { total, seconds, points } = &mut *arrivals;
    *seconds += time.delta_secs_f64();
    if points.last().is_none_or(|last| *seconds - last[0] >= PERIOD) {
        points.drain(..points.len().saturating_sub(KEPT));
        points.push([*seconds, f64::from(*total)]);
    }
}

pub fn plot(InMut(ui): InMut<Ui>, arrivals: Res<Arrivals>, journeys: Query<&Journey>) {
    let travelling = journeys.iter().filter(|journey| journey.status() != Status::Idle).count();
    ui.horizontal(|ui| {
        ui.vertical(|ui| {
            ui.set_width(128.0);
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.colored_label(colour(FRONTIER), format!("{} arrived", count(arrivals.total)));
            ui.label(quiet(format!("in {:.0} seconds", arrivals.seconds)).small());
            ui.label(quiet(format!("{} on their way", count(travelling as u64))).small());
        });
        let [start, least] = arrivals.points.first().copied().unwrap_or_default();
        let line =
            Line::new("", arrivals.points.clone()).color(colour(FRONTIER)).fill(least as f32);
        Plot::new("arrivals")
            .height(50.0)
            .min_size(vec2(0.0, 0.0))
            .include_x(start + 20.0)
            .include_y(least + 4.0)
            .set_margin_fraction(vec2(0.0, 0.06))
            .show_axes(false)
            .show_x(false)
            .show_y(false)
            .show_grid(false)
            .sense(Sense::empty())
            .show(ui, |plot| plot.line(line));
    });
}
