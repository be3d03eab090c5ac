//! The lab's searches at one step: the current cell, the best route so far, and the two ends.

use bevy::prelude::*;
use bevy_courser::{Algorithm, prelude::*};
use bevy_egui::egui::{Color32, Stroke, Ui};

use super::{
    art::{Sprite, Sprites},
    camera::MapCamera,
    numbers::SCORES_ZOOM,
    pen::Pen,
};
use crate::{
    app::{
        lab::{
            playback::Playback,
            traces::{TracedSearch, Traces},
        },
        setup::Setup,
        theme::colour,
    },
    palette::{GOAL, ROUTE, START, app::KNIGHT},
};

pub fn draw(
    InMut(ui): InMut<Ui>,
    (setup, camera, traces, playback): (Res<Setup>, Res<MapCamera>, Res<Traces>, Res<Playback>),
    nav: Single<&NavGrid>,
    mut sprites: ResMut<Sprites>,
) {
    for (number, viewport) in camera.viewports().enumerate() {
        let pen = Pen::new(ui, viewport, &nav);
        let search = traces.shown.get(number);
        if let Some(search) = search {
            progress(&pen, &nav, search, playback.step(), setup.leaps(false));
        }
        if viewport.zoom >= SCORES_ZOOM && !setup.chequered {
            // The numbers take the middle of the cell.
            pen.outline(setup.start, Stroke::new(3.0, colour(START)));
            pen.outline(setup.goal, Stroke::new(3.0, colour(GOAL)));
        }
        let scored = |cell| {
            let visit = search.and_then(|search| search.trace.cell_at(cell, playback.step()));
            viewport.zoom >= SCORES_ZOOM && !setup.chequered && visit.is_some()
        };
        if !scored(setup.goal) {
            pen.flag(&mut sprites, setup.goal);
        }
        match (scored(setup.start), setup.leaps(false)) {
            (true, _) => {}
            (false, true) => {
                let (at, size) = (pen.at(setup.start), pen.size(0.9, 22.0));
                pen.sprite(&mut sprites, Sprite::Knight, at, size, colour(KNIGHT));
            }
            (false, false) => pen.start(setup.start),
        }
    }
}

fn progress(pen: &Pen, grid: &Grid, search: &TracedSearch, step: u32, leaps: bool) {
    let trace = &search.trace;
    if step < trace.step_count() {
        let Some(current) = trace.expanded_at(step) else { return };
        let mut cells: Vec<_> = trace.lineage(current).map(|visit| visit.cell).collect();
        cells.reverse();
        let course = if leaps {
            pen.course_through(cells.into_iter())
        } else {
            walk_through(pen, grid, &cells, search)
        };
        pen.bold_line(&course, colour(ROUTE));
        pen.outline(current.cell, Stroke::new(pen.size(0.07, 2.0).min(4.0), Color32::WHITE));
    } else if let Ok(route) = trace.result() {
        if let Some(shortest) = search.shortest.as_ref().filter(|it| it.cost() < route.cost()) {
            pen.dashed_line(&pen.course(shortest), colour(START));
        }
        pen.bold_line(&pen.course(route), colour(ROUTE));
        pen.hops(route, 1, colour(ROUTE));
    }
}

/// A jump between two cells of a lineage has one bend: diagonal steps come first, or with four-way
/// moves those along the row.
fn walk_through(pen: &Pen, grid: &Grid, cells: &[Cell], search: &TracedSearch) -> Vec<Vec2> {
    let four_way = search.request.profile.as_ref().is_some_and(|it| *it.moves() == Moves::Four);
    let linked = |from, to| grid.links().any(|link| (link.from, link.to) == (from, to));
    let bend = |from: Cell, to: Cell| match to - from {
        _ if search.request.algorithm != Algorithm::JumpPoint
            || pen.shape != Shape::Square
            || linked(from, to) =>
        {
            to
        }
        _ if four_way => from.with_x(to.x),
        way => from + way.signum() * way.abs().min_element(),
    };
    let rest = cells.array_windows().flat_map(|&[from, to]| [bend(from, to), to]);
    cells.first().copied().into_iter().chain(rest).map(|cell| pen.shape.centre(cell)).collect()
}
