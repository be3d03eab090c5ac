//! Teleporters, the flow field and the movement range.

use bevy::prelude::*;
use bevy_courser::prelude::*;
use bevy_egui::egui::{Stroke, Ui};

use super::{
    art::{Sprite, Sprites},
    camera::MapCamera,
    pen::Pen,
};
use crate::{
    app::{
        pieces::{Piece, Roster},
        setup::Setup,
        theme::colour,
        tools::Toolbox,
    },
    palette::{FRONTIER, START, app::PORTAL},
};

/// Below this many points a cell, arrows would only be noise.
const ARROWS_ZOOM: f32 = 10.0;

pub fn draw_portals(
    InMut(ui): InMut<Ui>,
    (camera, toolbox): (Res<MapCamera>, Res<Toolbox>),
    nav: Single<&NavGrid>,
    mut sprites: ResMut<Sprites>,
) {
    let laying = toolbox
        .portal()
        .zip(toolbox.hover)
        .map(|(from, (point, _))| (from, nav.shape().cell_at(point)));
    for viewport in camera.viewports() {
        let pen = Pen::new(ui, viewport, &nav);
        for (from, to) in nav.links().map(|link| (link.from, link.to)).chain(laying) {
            pen.faint_line(
                &[from, to].map(|cell| nav.shape().centre(cell)),
                colour(PORTAL).gamma_multiply(0.25),
            );
            pen.sprite(
                &mut sprites,
                Sprite::Portal,
                pen.at(from),
                pen.size(1.0, 14.0),
                colour(PORTAL),
            );
        }
    }
}

pub fn draw_flow(
    InMut(ui): InMut<Ui>,
    camera: Res<MapCamera>,
    nav: Single<&NavGrid>,
    flows: Query<&FlowField>,
) {
    let fields = flows.iter().filter_map(FlowField::field);
    for (viewport, field) in
        camera.viewports().zip(fields).filter(|(viewport, _)| viewport.zoom >= ARROWS_ZOOM)
    {
        let pen = Pen::new(ui, viewport, &nav);
        for step in viewport.cells(&nav).filter_map(|cell| field.step(&nav, cell)) {
            let way = (pen.at(step.to) - pen.at(step.from)).normalized() * viewport.zoom * 0.5;
            pen.painter.arrow(
                pen.at(step.from) - way / 2.0,
                way,
                Stroke::new(1.2, colour(FRONTIER).gamma_multiply(0.55)),
            );
        }
    }
}

pub fn draw_range(
    InMut(ui): InMut<Ui>,
    (setup, camera, roster): (Res<Setup>, Res<MapCamera>, Res<Roster>),
    nav: Single<&NavGrid>,
    pieces: Query<(&Piece, &Journey)>,
) {
    let selected =
        roster.selected.and_then(|entity| pieces.get(entity).ok()).filter(|_| setup.range > 0);
    let Some((viewport, (piece, journey))) = camera.viewports().next().zip(selected) else {
        return;
    };
    let (pen, profile) = (Pen::new(ui, viewport, &nav), setup.profile_of(piece.knight));
    for (cell, _) in nav
        .range(journey.cell(), setup.range as f32, &profile, &[])
        .iter()
        .flat_map(bevy_courser::Range::cells)
    {
        pen.outline(cell, Stroke::new(1.5, colour(START).gamma_multiply(0.55)));
    }
}
