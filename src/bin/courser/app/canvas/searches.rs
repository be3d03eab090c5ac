//! The lab's searches at one step: the current cell, the best route so far, and the two ends.

use bevy::prelude::*;
use bevy_courser::{Algorithm, prelude::*};
use bevy_egui::egui::{Color32, Stroke, Ui};

use super::{numbers::SCORES_ZOOM, pen::Pen};
use crate::{
    app::{
        art::{Sprite, Sprites},
        playback::Playback,
        setup::Setup,
        study::{Studies, Study},
        theme::colour,
        view::View,
    },
    palette::{GOAL, ROUTE, START, app::KNIGHT},
};

pub fn draw(
    InMut(ui): InMut<Ui>,
    (setup, view, studies, playback): (Res<Setup>, Res<View>, Res<Studies>, Res<Playback>),
    nav: Single<&NavGrid>,
    mut sprites: ResMut<Sprites>,
) {
    for (number, lens) in view.lenses().enumerate() {
        let pen = Pen::new(ui, lens, &nav);
        let study = studies.shown.get(number);
        if let Some(study) = study {
            progress(&pen, &nav, study, playback.step(), setup.leaps(false));
        }
        if lens.zoom >= SCORES_ZOOM && !setup.chequered {
            // The numbers take the middle of the cell.
            pen.outline(setup.start, Stroke::new(3.0, colour(START)));
            pen.outline(setup.goal, Stroke::new(3.0, colour(GOAL)));
        }
        let scored = |cell| {
            let visit = study.and_then(|study| study.trace.cell_at(cell, playback.step()));
            lens.zoom >= SCORES_ZOOM && !setup.chequered && visit.is_some()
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

fn progress(pen: &Pen, grid: &Grid, study: &Study, step: u32, leaps: bool) {
    let trace = &study.trace;
    if step < trace.step_count() {
        let Some(current) = trace.expanded_at(step) else { return };
        let mut cells: Vec<_> = trace.lineage(current).map(|visit| visit.cell).collect();
        cells.reverse();
        let course = if leaps {
            pen.course_through(cells.into_iter())
        } else {
            walk_through(pen, grid, &cells, study)
        };
        pen.bold_line(&course, colour(ROUTE));
        pen.outline(current.cell, Stroke::new(pen.size(0.07, 2.0).min(4.0), Color32::WHITE));
    } else if let Ok(route) = trace.result() {
        if let Some(shortest) = study.shortest.as_ref().filter(|it| it.cost() < route.cost()) {
            pen.dashed_line(&pen.course(shortest), colour(START));
        }
        pen.bold_line(&pen.course(route), colour(ROUTE));
        pen.hops(route, 1, colour(ROUTE));
    }
}

/// A jump between two cells of a lineage has one bend: diagonal steps come first, or with four-way
/// moves those along the row.
fn walk_through(pen: &Pen, grid: &Grid, cells: &[Cell], study: &Study) -> Vec<Vec2> {
    let four_way = study.request.profile.as_ref().is_some_and(|it| *it.moves() == Moves::Four);
    let linked = |from, to| grid.links().any(|link| (link.from, link.to) == (from, to));
    let bend = |from: Cell, to: Cell| match to - from {
        _ if study.request.algorithm != Algorithm::JumpPoint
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
