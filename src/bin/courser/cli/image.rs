//! Draws a search as a PNG, with no window.

use std::{io::Write, path::Path};

use anyhow::{Context, Result, ensure};
use bevy_courser::{Trace, prelude::*};
use glam::{Vec2, vec2};
use tiny_skia::{
    ColorU8, FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform,
};

use crate::edges;
use crate::palette::{self, Rgb};

/// The side that a picture aims for, in pixels. A larger map gets one pixel a cell.
const SIDE: f32 = 1200.0;
/// Tracing takes about 100 bytes a cell.
const MAX_CELLS: usize = 4096 * 4096;

/// Runs the search, and saves its picture.
pub fn save(grid: &Grid, request: &Request, file: &Path) -> Result<Trace> {
    let is_png = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
    ensure!(is_png, "--image writes a PNG, so {} must end in .png", file.display());
    ensure!(grid.bounds().area() <= MAX_CELLS, "--image draws maps of up to 4096 × 4096 cells");
    let trace = grid.trace(request);
    let picture = draw(grid, request, &trace).context("the picture is too large")?;
    crate::files::write(file, |file| file.write_all(&picture.encode_png()?))?;
    Ok(trace)
}

fn draw(grid: &Grid, request: &Request, trace: &Trace) -> Option<Pixmap> {
    let (shape, [least, most]) = (grid.shape(), crate::outline::span(grid));
    let (extent, corner) = (most - least, -least);
    let scale = (SIDE / extent.max_element()).floor().clamp(1.0, 64.0);
    let size = (extent * scale).ceil().as_uvec2();
    let mut picture = Pixmap::new(size.x, size.y)?;

    for (index, pixel) in (0..).zip(picture.pixels_mut()) {
        let point = (vec2((index % size.x) as f32, (index / size.x) as f32) + 0.5) / scale - corner;
        let cell = shape.cell_at(point);
        let on_edge =
            || [Vec2::X, Vec2::Y].iter().any(|&way| shape.cell_at(point + way / scale) != cell);
        let mut colour = colour_of(grid, trace, cell);
        if scale >= 8.0 && on_edge() {
            colour = mix(colour, palette::BACKDROP, 0.45);
        }
        *pixel = ColorU8::from_rgba(colour[0], colour[1], colour[2], 255).premultiply();
    }

    let at = |cell| (shape.centre(cell) + corner) * scale;
    let has_edges = scale >= 4.0 && edges::are_possible(grid);
    for (edge, ends) in
        grid.bounds().cells().take_while(|_| has_edges).flat_map(|it| edges::around(grid, it))
    {
        let ([from, to], mut segment) =
            (ends.map(|end| (end + corner) * scale), PathBuilder::new());
        segment.move_to(from.x, from.y);
        segment.line_to(to.x, to.y);
        let stroke = Stroke { width: (scale * 0.11).max(1.0), ..Stroke::default() };
        picture.stroke_path(
            &segment.finish()?,
            &paint(edge.colour()),
            &stroke,
            Transform::identity(),
            None,
        );
    }
    let width = (scale * 0.2).max(SIDE.max(size.max_element() as f32) / 400.0);
    let mut line = PathBuilder::new();
    let first = at(request.start);
    line.move_to(first.x, first.y);
    let points = trace.result().into_iter().flat_map(Route::turning_points).map(at);
    points.for_each(|point| line.line_to(point.x, point.y));
    if let Some(line) = line.finish() {
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        picture.stroke_path(&line, &paint(palette::ROUTE), &stroke, Transform::identity(), None);
    }
    let landings = trace.result().into_iter().flat_map(Route::steps);
    let landings = landings.filter(|step| !shape.touches(step.from, step.to));
    let dots = landings.map(|step| (step.to, palette::ROUTE, width * 1.1));
    let ends = [(request.start, palette::START), (request.goals()[0], palette::GOAL)];
    let radius = (scale * 0.34).max(width * 2.5);
    let ends = ends.into_iter().flat_map(|(cell, colour)| {
        [(cell, palette::BACKDROP, radius * 1.25), (cell, colour, radius)]
    });
    for (cell, colour, radius) in dots.chain(ends) {
        let disc = PathBuilder::from_circle(at(cell).x, at(cell).y, radius)?;
        picture.fill_path(&disc, &paint(colour), FillRule::Winding, Transform::identity(), None);
    }
    Some(picture)
}

fn colour_of(grid: &Grid, trace: &Trace, cell: Cell) -> Rgb {
    match trace.cell_at(cell, trace.step_count()) {
        Some(visit) if visit.expanded.is_none() => mix(palette::GROUND, palette::FRONTIER, 0.7),
        Some(visit) if visit.backward => mix(palette::GROUND, palette::EXPLORED_BACKWARD, 0.55),
        Some(_) => mix(palette::GROUND, palette::EXPLORED, 0.5),
        None if grid.is_open(cell) => palette::GROUND,
        None if grid.bounds().contains(cell) => palette::WALL,
        None => palette::BACKDROP,
    }
}

fn mix(under: Rgb, over: Rgb, amount: f32) -> Rgb {
    let blend = |a: u8, b: u8| f32::from(a) + (f32::from(b) - f32::from(a)) * amount;
    std::array::from_fn(|channel| blend(under[channel], over[channel]) as u8)
}

fn paint([red, green, blue]: Rgb) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}
