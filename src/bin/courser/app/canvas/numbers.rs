//! The numbers in cells, and the sentence that explains them.

use bevy::prelude::*;
use bevy_courser::{Algorithm, Visit, prelude::*};
use bevy_egui::egui::{self, Color32, PopupAnchor, Stroke, Tooltip, Ui, emath::Rot2, vec2};

use super::{
    camera::MapCamera,
    pen::{LEGIBLE_ZOOM, Pen},
};
use crate::{
    app::{
        board::terrain,
        lab::{
            playback::Playback,
            traces::{TracedSearch, Traces},
        },
        setup::Setup,
        theme::colour,
        tools::Toolbox,
    },
    palette::{BACKDROP, app::TEXT},
};

/// From this many points a cell, each shows its G, H and F.
pub const SCORES_ZOOM: f32 = 54.0;
const ARROWS_ZOOM: f32 = 30.0;

/// A cost to one decimal, or none if it is whole.
pub fn brief(cost: Cost) -> String {
    format!("{}", (cost.in_steps() * 10.0).round() / 10.0)
}

pub fn draw_scores(
    InMut(ui): InMut<Ui>,
    (setup, camera, traces, playback): (Res<Setup>, Res<MapCamera>, Res<Traces>, Res<Playback>),
    nav: Single<&NavGrid>,
) {
    for (viewport, search) in
        camera.viewports().zip(&traces.shown).filter(|(it, _)| it.zoom >= ARROWS_ZOOM)
    {
        let pen = Pen::new(ui, viewport, &nav);
        let route =
            search.trace.result().ok().filter(|_| playback.step() >= search.trace.step_count());
        for visit in
            viewport.cells(&nav).filter_map(|cell| search.trace.cell_at(cell, playback.step()))
        {
            // On a chessboard the pieces and the numbered hops keep the middle of their squares.
            let taken = setup.chequered
                && ([setup.start, setup.goal].contains(&visit.cell)
                    || route.is_some_and(|route| route.cells().any(|cell| cell == visit.cell)));
            if let Some(parent) = search.trace.parent(visit).filter(|_| !taken) {
                arrow(&pen, visit.cell, parent.cell);
            }
            if viewport.zoom >= SCORES_ZOOM {
                scores(&pen, visit, !taken);
            }
        }
    }
}

/// A small head that points from a cell to its parent.
fn arrow(pen: &Pen, cell: Cell, parent: Cell) {
    let toward = (pen.at(parent) - pen.at(cell)).normalized();
    let reach =
        if pen.viewport.zoom >= SCORES_ZOOM { 0.41 / toward.abs().max_elem().sqrt() } else { 0.1 };
    let (tip, size) =
        (pen.at(cell) + toward * reach * pen.viewport.zoom, pen.size(0.1, 6.0).min(11.0));
    let barb = |angle: f32| tip - Rot2::from_angle(angle) * toward * size;
    let fill = Color32::from_white_alpha(170);
    pen.painter.add(egui::Shape::convex_polygon(
        vec![tip, barb(0.55), barb(-0.55)],
        fill,
        Stroke::NONE,
    ));
}

fn scores(pen: &Pen, visit: &Visit, with_f: bool) {
    let (centre, zoom) = (pen.at(visit.cell), pen.viewport.zoom);
    let (small, large) = ((zoom * 0.17).min(17.0), (zoom * 0.22).min(26.0));
    let named =
        |name, cost| if zoom >= 110.0 { format!("{name} {}", brief(cost)) } else { brief(cost) };
    let spread = if pen.shape == Shape::Square { 0.24 } else { 0.2 };
    pen.text(centre + vec2(-spread, -spread) * zoom, named('G', visit.g), small, colour(TEXT));
    pen.text(centre + vec2(spread, spread) * zoom, named('H', visit.h), small, colour(TEXT));
    if with_f {
        let text = named('F', visit.f());
        let pill = egui::Rect::from_center_size(
            centre,
            vec2(0.56 * text.len() as f32 + 0.5, 1.25) * large,
        );
        pen.painter.rect_filled(pill, large, colour(BACKDROP));
        pen.text(centre, text, large, Color32::WHITE);
    }
}

/// The heat map's numbers: the cost from each cell to the goal.
pub fn draw_distances(
    InMut(ui): InMut<Ui>,
    camera: Res<MapCamera>,
    traces: Res<Traces>,
    nav: Single<&NavGrid>,
) {
    let shown = camera
        .viewports()
        .zip(&traces.shown)
        .filter(|(viewport, _)| viewport.zoom >= 1.3 * LEGIBLE_ZOOM);
    for (viewport, field) in
        shown.filter_map(|(viewport, search)| Some((viewport, search.field.as_ref()?)))
    {
        let pen = Pen::new(ui, viewport, &nav);
        let (corner, size) = if viewport.zoom >= SCORES_ZOOM { (-0.3, 15.0) } else { (0.0, 11.0) };
        for (cell, cost) in viewport.cells(&nav).filter_map(|cell| Some((cell, field.cost(cell)?)))
        {
            let at = pen.at(cell) + egui::Vec2::splat(corner * viewport.zoom);
            pen.text(at, brief(cost), size, colour(TEXT));
        }
    }
}

pub fn explain_hovered(
    InMut(ui): InMut<Ui>,
    (toolbox, traces, playback): (Res<Toolbox>, Res<Traces>, Res<Playback>),
    nav: Single<&NavGrid>,
) {
    let Some((point, pane)) = toolbox.hover.filter(|_| !toolbox.is_dragging()) else { return };
    let cell = nav.shape().cell_at(point);
    let sentence = traces.shown.get(pane).and_then(|it| explain(it, &nav, cell, playback.step()));
    if let Some(sentence) = sentence {
        Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), "cell".into(), PopupAnchor::Pointer)
            .gap(18.0)
            .width(300.0)
            .show(|ui| ui.label(sentence));
    }
}

fn explain(search: &TracedSearch, grid: &Grid, cell: Cell, step: u32) -> Option<String> {
    let visit = search.trace.cell_at(cell, step)?;
    let (g, h, f) = (brief(visit.g), brief(visit.h), brief(visit.f()));
    let (from, to) = if visit.backward { ("goal", "start") } else { ("start", "goal") };
    let ground = terrain::name(grid.get(cell)?).to_lowercase();
    let guess = if search.request.algorithm.uses_heuristic() {
        let truth = search.field.as_ref().and_then(|field| field.cost(cell));
        let truth = truth.filter(|_| !visit.backward).map(|it| format!(" (truly {})", brief(it)));
        format!(" and looks H = {h} from the {to}{}, so F = {f}", truth.unwrap_or_default())
    } else {
        String::new()
    };
    let fate =
        match (visit.expanded.filter(|_| visit.is_expanded_by(step)), search.request.algorithm) {
            (Some(step), _) => format!("step {step} expanded it"),
            (None, Algorithm::BreadthFirst) => "it waits behind the cells found before it".into(),
            (None, Algorithm::Greedy) => "it waits until no H is lower".into(),
            (None, Algorithm::Dijkstra) => "it waits until no G is lower".into(),
            (None, _) => "it waits until no F is lower".into(),
        };
    Some(format!("This {ground} costs G = {g} from the {from}{guess}; {fate}."))
}
