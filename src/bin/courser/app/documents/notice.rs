//! A line over the map, which tells how opening or saving went.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Area, Frame, Order, Ui};

use crate::{
    app::{canvas::camera::MapCamera, theme::colour},
    palette::{GOAL, app::TEXT},
};

/// Good news stays for so many seconds, and bad news until it is dismissed.
const SECONDS: f64 = 4.0;

#[derive(Resource, Default)]
pub struct Notice {
    text: String,
    lasts: bool,
    pub is_error: bool,
    since: Option<f64>,
}

impl Notice {
    pub fn news(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..default() }
    }

    pub fn caution(text: impl Into<String>) -> Self {
        Self { lasts: true, ..Self::news(text) }
    }

    pub fn error(error: &anyhow::Error) -> Self {
        Self { is_error: true, ..Self::caution(format!("{error:#}")) }
    }
}

pub fn show(InMut(ui): InMut<Ui>, camera: Res<MapCamera>, mut notice: ResMut<Notice>) {
    let Some(map) =
        camera.panes.iter().copied().reduce(egui::Rect::union).filter(|_| !notice.text.is_empty())
    else {
        return;
    };
    let now = ui.input(|input| input.time);
    let mut is_over = !notice.lasts && now - *notice.since.get_or_insert(now) > SECONDS;
    let area = Area::new("notice".into()).order(Order::Foreground).pivot(Align2::CENTER_TOP);
    area.fixed_pos(map.center_top() + egui::vec2(0.0, 10.0)).interactable(notice.lasts).show(
        ui.ctx(),
        |ui| {
            Frame::popup(ui.style()).inner_margin(9).show(ui, |ui| {
                ui.set_max_width(map.width() - 60.0);
                ui.colored_label(colour(if notice.is_error { GOAL } else { TEXT }), &notice.text);
                is_over |= notice.lasts && ui.button("Dismiss").clicked();
            });
        },
    );
    if !notice.lasts {
        ui.ctx().request_repaint();
    }
    if is_over {
        *notice = Notice::default();
    }
}
