//! Titles of panes, a chessboard's files and ranks, and the outline of the brush.

use bevy::prelude::*;
use bevy_courser::prelude::*;
use bevy_egui::egui::{Align2, Color32, FontId, Rect, Stroke, StrokeKind, Ui, vec2};

use super::{
    camera::{MapCamera, TITLE_HEIGHT},
    pen::Pen,
};
use crate::{
    app::{
        setup::{Mode, Setup},
        theme::colour,
        tools::{self, Tool, Toolbox},
    },
    palette::{
        ROUTE,
        app::{COMPARED, QUIET_TEXT},
    },
};

pub fn draw(
    InMut(ui): InMut<Ui>,
    setup: Res<Setup>,
    camera: Res<MapCamera>,
    toolbox: Res<Toolbox>,
    nav: Single<&NavGrid>,
) {
    for (number, viewport) in camera.viewports().enumerate() {
        let pen = Pen::new(ui, viewport, &nav);
        if let Some(config) = setup.compared.get(number).filter(|_| setup.mode == Mode::Compare) {
            let top = viewport.origin.y.clamp(viewport.pane.top(), viewport.pane.bottom());
            let at = viewport.pane.center_top()
                + vec2(0.0, top - viewport.pane.top() - TITLE_HEIGHT / 2.0);
            let (font, tint) = (FontId::proportional(15.0), colour(COMPARED[number]));
            ui.painter().text(at, Align2::CENTER_CENTER, config.title(), font, tint);
        }
        if setup.chequered && nav.bounds().max() == Cell::splat(7) && nav.shape() == Shape::Square {
            let (outward, tint) = (viewport.zoom / 2.0 + 12.0, colour(QUIET_TEXT));
            for (nth, file) in (0..).zip('a'..='h') {
                pen.text(pen.at(Cell::new(nth, 7)) + vec2(0.0, outward), file, 13.0, tint);
                pen.text(pen.at(Cell::new(0, nth)) - vec2(outward, 0.0), 8 - nth, 13.0, tint);
            }
        }
        if let Some(ends) = toolbox.figure(nav.shape()) {
            let ([from, to], tint) = (ends.map(|cell| pen.at(cell)), Color32::from_white_alpha(50));
            if toolbox.stroke == tools::Stroke::Line {
                pen.painter.line_segment(
                    [from, to],
                    (pen.size(2.0 * toolbox.reach as f32 + 1.0, 2.0), tint),
                );
            } else {
                pen.painter.rect_filled(
                    Rect::from_two_pos(from, to).expand(viewport.zoom / 2.0),
                    2,
                    tint,
                );
            }
        }
        let hovered = toolbox.hover.map(|(point, _)| nav.shape().cell_at(point));
        if let Some(cell) = hovered.filter(|&cell| nav.bounds().contains(cell)) {
            let stroke = Stroke::new(1.5, Color32::from_white_alpha(110));
            match toolbox.tool {
                Tool::Pan | Tool::Select => {}
                Tool::Paint(_) if toolbox.reach > 0 => {
                    let radius = (toolbox.reach as f32 + 0.5) * viewport.zoom;
                    pen.painter.circle_stroke(pen.at(cell), radius, stroke);
                }
                _ => pen.outline(cell, stroke),
            }
        }
    }
}

/// The box that is being drawn round some pieces.
pub fn draw_gesture(InMut(ui): InMut<Ui>, camera: Res<MapCamera>, toolbox: Res<Toolbox>) {
    if let Some((viewport, [from, to])) = camera.viewports().next().zip(toolbox.selection()) {
        let (area, tint) =
            (Rect::from_two_pos(viewport.to_screen(from), viewport.to_screen(to)), colour(ROUTE));
        ui.painter_at(viewport.pane).rect(
            area,
            2,
            tint.gamma_multiply(0.1),
            (1.5, tint),
            StrokeKind::Inside,
        );
    }
}
