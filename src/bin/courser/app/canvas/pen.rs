//! Draws routes, markers and labels in one pane.

use bevy::math::Vec2;
use bevy_courser::{StepKind, prelude::*};
use bevy_egui::egui::{
    self, Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, Ui,
    epaint::QuadraticBezierShape, pos2, vec2,
};

use super::{
    art::{Sprite, Sprites},
    camera::Viewport,
};
use crate::{
    app::theme::colour,
    palette::{BACKDROP, GOAL, START},
};

pub const WHOLE_TEXTURE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
/// Below this many points a cell, text in a cell cannot be read.
pub const LEGIBLE_ZOOM: f32 = 20.0;
/// How high a leap goes, in cells.
const LEAP_HEIGHT: f32 = 0.55;

pub struct Pen {
    pub painter: Painter,
    pub viewport: Viewport,
    pub shape: Shape,
}

/// How far above the ground a piece is, part of the way through a leap.
pub fn leap_lift(fraction: f32) -> Vec2 {
    Vec2::NEG_Y * 4.0 * LEAP_HEIGHT * fraction * (1.0 - fraction)
}

impl Pen {
    pub fn new(ui: &Ui, viewport: Viewport, grid: &Grid) -> Self {
        Self { painter: ui.painter_at(viewport.pane), viewport, shape: grid.shape() }
    }

    pub fn at(&self, cell: Cell) -> Pos2 {
        self.viewport.to_screen(self.shape.centre(cell))
    }

    /// A length in cells as points, but never too small to see.
    pub fn size(&self, cells: f32, at_least: f32) -> f32 {
        (cells * self.viewport.zoom).max(at_least)
    }

    /// The points of a line along a route, which arcs where the route leaps.
    pub fn course(&self, route: &Route) -> Vec<Vec2> {
        if route.steps().take(2).any(|step| step.kind == StepKind::Leap) {
            return self.course_through(route.cells());
        }
        route.turning_points().map(|cell| self.shape.centre(cell)).collect()
    }

    /// Like [`course`](Self::course), for cells that are each one move apart.
    pub fn course_through(&self, cells: impl Iterator<Item = Cell>) -> Vec<Vec2> {
        let pieces = (self.viewport.zoom / 3.0).clamp(1.0, 14.0) as u32;
        let (mut points, mut last) = (Vec::new(), None);
        for cell in cells {
            let to = self.shape.centre(cell);
            if let Some(from) = last.replace(cell).filter(|&from| !self.shape.touches(from, cell)) {
                let along = (1..pieces).map(|piece| piece as f32 / pieces as f32);
                let from = self.shape.centre(from);
                points.extend(along.map(|part| from.lerp(to, part) + leap_lift(part)));
            }
            points.push(to);
        }
        points
    }

    /// Puts a course on screen with its corners rounded, leaving out points too close to matter.
    fn trace(&self, course: &[Vec2]) -> Vec<Pos2> {
        let mut points: Vec<_> =
            course.iter().map(|&point| self.viewport.to_screen(point)).collect();
        points.dedup_by(|next, kept| next.distance_sq(*kept) < 2.0);
        if self.viewport.zoom < 8.0 || points.len() > 2000 {
            return points;
        }
        let mut rounded: Vec<_> = points.first().copied().into_iter().collect();
        for &[before, corner, after] in points.array_windows() {
            let cut = |end: Pos2| {
                corner.lerp(end, (0.3 * self.viewport.zoom / corner.distance(end)).min(0.45))
            };
            let curve = QuadraticBezierShape::from_points_stroke(
                [cut(before), corner, cut(after)],
                false,
                Color32::TRANSPARENT,
                Stroke::NONE,
            );
            rounded.extend([0.0, 0.25, 0.5, 0.75, 1.0].map(|part| curve.sample(part)));
        }
        rounded.extend(points.last().filter(|_| points.len() > 1));
        rounded
    }

    fn line_width(&self) -> f32 {
        self.size(0.15, 2.2).min(6.0)
    }

    /// The route that matters most, with a dark edge that lifts it off any colour.
    pub fn bold_line(&self, course: &[Vec2], colour: Color32) {
        let (points, width) = (self.trace(course), self.line_width());
        let edge = Color32::from_black_alpha(colour.a() / 2);
        self.painter.line(points.clone(), Stroke::new(width + 2.5, edge));
        self.painter.line(points, Stroke::new(width, colour));
    }

    pub fn faint_line(&self, course: &[Vec2], colour: Color32) {
        self.painter.line(self.trace(course), Stroke::new(self.line_width() * 0.5, colour));
    }

    pub fn dashed_line(&self, course: &[Vec2], colour: Color32) {
        let width = self.line_width() * 0.7;
        let dash = (3.0 * width).max(self.viewport.zoom * course.len() as f32 / 2000.0);
        let stroke = Stroke::new(width, colour);
        self.painter.extend(egui::Shape::dashed_line(
            &self.trace(course),
            stroke,
            dash,
            0.7 * dash,
        ));
    }

    pub fn outline(&self, cell: Cell, stroke: Stroke) {
        let (centre, size) = (self.at(cell), self.size(0.92, 5.0));
        if self.shape == Shape::Square {
            let square = Rect::from_center_size(centre, egui::Vec2::splat(size));
            self.painter.rect_stroke(square, size * 0.16, stroke, StrokeKind::Inside);
        } else {
            let spokes = self
                .shape
                .corners(cell)
                .map(|corner| (corner - self.shape.centre(cell)) * size * 0.95);
            let corners = spokes.map(|spoke| centre + vec2(spoke.x, spoke.y));
            self.painter.add(egui::Shape::closed_line(corners.collect(), stroke));
        }
    }

    pub fn sprite(
        &self,
        sprites: &mut Sprites,
        sprite: Sprite,
        centre: Pos2,
        size: f32,
        tint: Color32,
    ) {
        let texture = sprites.get(self.painter.ctx(), sprite, size);
        let rect = Rect::from_center_size(centre, egui::Vec2::splat(size));
        self.painter.image(texture, rect, WHOLE_TEXTURE, tint);
    }

    pub fn flag(&self, sprites: &mut Sprites, cell: Cell) {
        let size = self.size(1.0, 22.0).min(64.0);
        // In a small cell, the foot of the pole marks the spot.
        let lift = (size - self.viewport.zoom * 0.8).max(0.0) * vec2(0.12, -0.4);
        self.sprite(sprites, Sprite::Flag, self.at(cell) + lift, size, colour(GOAL));
    }

    pub fn start(&self, cell: Cell) {
        let (centre, radius) = (self.at(cell), self.size(0.3, 6.0).min(16.0));
        self.painter.circle(centre, radius, colour(START), Stroke::new(1.5, colour(BACKDROP)));
        self.painter.circle_filled(centre, radius * 0.42, colour(BACKDROP));
    }

    pub fn text(&self, at: Pos2, text: impl ToString, size: f32, colour: Color32) {
        // Whole sizes keep the glyph cache small while zooming.
        let font = FontId::proportional(size.round());
        self.painter.text(at, Align2::CENTER_CENTER, text, font, colour);
    }

    /// A number in a disc.
    pub fn badge(&self, at: Pos2, number: usize, fill: Color32) {
        let radius = self.size(0.15, 7.5).min(12.0);
        self.painter.circle(at, radius, fill, Stroke::new(1.2, colour(BACKDROP)));
        self.text(at, number, radius * if number < 100 { 1.3 } else { 0.95 }, colour(BACKDROP));
    }

    /// Numbers the landings of a leaping route, but for the last, where the flag stands.
    pub fn hops(&self, route: &Route, first: usize, fill: Color32) {
        let landings = route.steps().zip(first..).filter(|(step, _)| step.kind == StepKind::Leap);
        for (step, number) in landings.filter(|_| self.viewport.zoom >= LEGIBLE_ZOOM) {
            let aside = if step.to == route.goal() { vec2(0.3, 0.3) } else { egui::Vec2::ZERO };
            let at = self.at(step.to) + aside * self.viewport.zoom;
            if self.viewport.pane.contains(at) {
                self.badge(at, number, fill);
            }
        }
    }
}
