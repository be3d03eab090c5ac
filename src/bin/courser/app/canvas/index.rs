//! What the grid has prepared: subgoals with hub labels, the busiest hubs, and landmarks.

use bevy::prelude::*;
use bevy_courser::{IndexRole, prelude::*};
use bevy_egui::egui::{self, Mesh, Rect, Stroke, Ui};

use super::{
    art::{Sprite, Sprites},
    camera::MapCamera,
    pen::{Pen, WHOLE_TEXTURE},
};
use crate::{
    app::{lab::traces::Traces, setup::Setup, theme::colour},
    palette::{BACKDROP, app::INDEX},
};

pub fn draw(
    InMut(ui): InMut<Ui>,
    (setup, camera, traces): (Res<Setup>, Res<MapCamera>, Res<Traces>),
    nav: Single<&NavGrid>,
    mut sprites: ResMut<Sprites>,
) {
    let index = nav.index(nav.profile()).filter(|_| setup.index_shown);
    for (number, viewport) in camera.viewports().enumerate() {
        let pen = Pen::new(ui, viewport, &nav);
        let mut landmarks =
            traces.shown.get(number).map_or(Vec::new(), |search| search.landmarks.clone());
        if let Some(index) = &index {
            let size = pen.size(0.35, 2.0);
            let mut dots = Mesh::with_texture(sprites.get(ui.ctx(), Sprite::Disc, size));
            for at in index
                .cells(IndexRole::Subgoal)
                .map(|cell| pen.at(cell))
                .filter(|&at| viewport.pane.contains(at))
            {
                dots.add_rect_with_uv(
                    Rect::from_center_size(at, [size; 2].into()),
                    WHOLE_TEXTURE,
                    colour(INDEX),
                );
            }
            pen.painter.add(dots);
            for (hub, rank) in index
                .cells(IndexRole::Hub)
                .zip(1_u8..)
                .take(1 + index.cells(IndexRole::Subgoal).len() / 8)
            {
                let radius = pen.size(0.5, 9.0) * (0.6 + 1.0 / f32::from(rank).sqrt());
                pen.painter.circle_stroke(pen.at(hub), radius, (1.5, colour(INDEX)));
            }
            if landmarks.is_empty() {
                landmarks = index.cells(IndexRole::Landmark).collect();
            }
        }
        for cell in landmarks {
            pen.painter.add(diamond(pen.at(cell), pen.size(0.4, 6.0).min(14.0)));
        }
    }
}

/// The mark of a landmark.
pub fn diamond(centre: egui::Pos2, radius: f32) -> egui::Shape {
    let tips = [egui::Vec2::UP, egui::Vec2::RIGHT, egui::Vec2::DOWN, egui::Vec2::LEFT];
    let tips = tips.map(|way| centre + way * radius).into();
    egui::Shape::convex_polygon(tips, colour(INDEX), Stroke::new(1.0, colour(BACKDROP)))
}
