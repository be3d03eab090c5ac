//! What searches cost, and what they found.

use bevy::prelude::*;
use bevy_courser::prelude::*;
use bevy_egui::egui::{self, Color32, RichText, Ui};
use egui_plot::{Bar, BarChart, Plot};

use crate::{
    app::{
        lab::{
            benchmark::{Benchmark, QUERIES, Score},
            traces::{TracedSearch, Traces},
        },
        setup::Setup,
        theme::{colour, count, duration, quiet},
    },
    palette::{
        GOAL,
        app::{COMPARED, TEXT},
    },
};

const ROW: f32 = 18.0;

/// Three figures about one search.
pub fn summary(ui: &mut Ui, search: &TracedSearch) {
    let cost = search.trace.result().map_or("–".into(), |route| route.cost().to_string());
    let figures = [
        (cost, "cost"),
        (count(search.trace.step_count()), "cells expanded"),
        (duration(search.time), "search time"),
    ];
    ui.columns(3, |columns| {
        for (ui, (figure, name)) in columns.iter_mut().zip(figures) {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.label(RichText::new(figure).size(18.0).color(Color32::WHITE));
            ui.label(quiet(name).small());
        }
    });
    let warning = match (search.trace.result(), search.excess()) {
        (Err(reason), _) => format!("No route: {reason}."),
        (_, Some(excess)) if excess > 0.0 => {
            format!("{} longer than the shortest.", percent(excess))
        }
        _ if search.trace.step_count() == 0 => {
            ui.label(quiet("Answered without a search."));
            return;
        }
        _ => return,
    };
    ui.colored_label(colour(GOAL), warning);
}

fn percent(share: f64) -> String {
    if share < 0.001 { "<0.1%".into() } else { format!("{:.1}%", share * 100.0) }
}

/// The table and the plot of a comparison.
pub fn show(
    InMut(ui): InMut<Ui>,
    (setup, traces): (Res<Setup>, Res<Traces>),
    mut benchmark: ResMut<Benchmark>,
    nav: Single<&NavGrid>,
) {
    let (scores, tried) = if benchmark.wanted {
        let scores = benchmark.scores(&nav, &setup.compared);
        (scores.each.clone(), scores.tried)
    } else {
        benchmark.abandon();
        let score = |search: &TracedSearch| match (search.trace.result(), &search.shortest) {
            (Ok(route), Some(shortest)) => Score::of(route, search.time, shortest.cost()),
            _ => Score::default(),
        };
        (traces.shown.iter().map(score).collect(), QUERIES)
    };
    if tried < QUERIES {
        ui.ctx().request_repaint();
    }
    ui.horizontal_top(|ui| {
        let grid = egui::Grid::new("results").min_col_width(54.0).min_row_height(ROW);
        let table = grid.spacing([10.0, 1.0]).show(ui, |ui| {
            let label =
                format!("{} random queries", count(if benchmark.wanted { tried } else { QUERIES }));
            ui.checkbox(&mut benchmark.wanted, label)
                .on_hover_text("Show the means over many routes");
            for title in ["Expanded", "Time", "Cost", "Excess"] {
                ui.label(quiet(title));
            }
            ui.end_row();
            for ((config, score), tint) in setup.compared.iter().zip(&scores).zip(COMPARED) {
                ui.colored_label(colour(tint), config.title());
                row(ui, score);
                ui.end_row();
            }
        });
        plot(ui, &scores, table.response.rect.height());
    });
    ui.separator();
}

fn row(ui: &mut Ui, score: &Score) {
    let Score { queries, expanded, time, cost, excess, too_long } = *score;
    if queries == 0 {
        ui.label(quiet("no route"));
        return;
    }
    ui.label(count(expanded / u64::from(queries)));
    ui.label(duration(time / queries));
    ui.label(format!("{:.2}", cost.in_steps() / f64::from(queries)));
    let excess = percent(excess / f64::from(queries));
    match (too_long, queries) {
        (0, _) => ui.colored_label(colour(TEXT), "none"),
        (_, 1) => ui.colored_label(colour(GOAL), excess),
        _ => ui.colored_label(colour(GOAL), format!("{excess}, {too_long} wrong")),
    };
}

/// A bar for each row of the table.
fn plot(ui: &mut Ui, scores: &[Score], height: f32) {
    let bars = scores.iter().zip(COMPARED).zip(0..).map(|((score, tint), row)| {
        let mean = score.expanded as f64 / f64::from(score.queries.max(1));
        Bar::new(-f64::from(row) - 0.5, mean)
            .width(0.6)
            .fill(colour(tint))
            .stroke(egui::Stroke::NONE)
    });
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.add_sized(
            [ui.available_width(), 23.0],
            egui::Label::new(quiet("Cells expanded")).truncate(),
        );
        Plot::new("expanded")
            .height(height - 23.0)
            .min_size(egui::Vec2::ZERO)
            .include_x(0.0)
            .show_axes(false)
            .show_grid(false)
            .show_background(false)
            .sense(egui::Sense::empty())
            .show(ui, |plot| {
                plot.set_plot_bounds_y(-(scores.len().max(1) as f64)..=0.0);
                plot.bar_chart(BarChart::new("expanded", bars.collect()).horizontal());
            });
    });
}
