//! The camera, which every pane of a comparison shares.

use bevy::prelude::*;
use bevy_courser::prelude::*;
use bevy_egui::egui::{self, Pos2, Rect, Ui};

use crate::app::setup::Setup;

/// The most points that a cell may take.
const MAX_ZOOM: f32 = 220.0;
/// Room above each pane of a comparison, for its title.
pub const TITLE_HEIGHT: f32 = 30.0;

#[derive(Resource)]
pub struct MapCamera {
    /// Where on screen the map is drawn: once, or once for each search compared.
    pub panes: Vec<Rect>,
    pub pixels_per_point: f32,
    /// The point of the map in the middle of each pane.
    centre: Vec2,
    /// Points on screen for each cell.
    zoom: f32,
    fitting_zoom: f32,
    /// The corners of the map.
    span: [Vec2; 2],
    /// Whether it follows the size of the window and the map. Moving it ends that.
    fitted: bool,
}

impl Default for MapCamera {
    fn default() -> Self {
        Self {
            panes: Vec::new(),
            pixels_per_point: 1.0,
            centre: Vec2::ZERO,
            zoom: 1.0,
            fitting_zoom: 1.0,
            span: [Vec2::ZERO, Vec2::ONE],
            fitted: true,
        }
    }
}

/// How one pane shows the map.
#[derive(Clone, Copy)]
pub struct Viewport {
    pub pane: Rect,
    pub zoom: f32,
    /// Where the map's (0, 0) is on screen.
    pub origin: Pos2,
}

impl MapCamera {
    pub fn fit(&mut self) {
        self.fitted = true;
    }

    pub fn viewports(&self) -> impl Iterator<Item = Viewport> {
        let to_origin = egui::vec2(self.centre.x, self.centre.y) * -self.zoom;
        let viewport = move |&pane: &Rect| Viewport {
            pane,
            zoom: self.zoom,
            origin: pane.center() + to_origin,
        };
        self.panes.iter().map(viewport)
    }

    pub fn lens_at(&self, position: Pos2) -> Option<Viewport> {
        self.viewports().find(|viewport| viewport.pane.contains(position))
    }

    /// Drags the map, as far as leaves some of it in sight.
    pub fn pan(&mut self, by: egui::Vec2) {
        self.fitted = false;
        self.centre =
            (self.centre - vec2(by.x, by.y) / self.zoom).clamp(self.span[0], self.span[1]);
    }

    /// Zooms, keeping what is under the pointer there.
    pub fn zoom_at(&mut self, position: Pos2, factor: f32) {
        let Some(viewport) = self.lens_at(position) else { return };
        self.zoom = (self.zoom * factor).min(MAX_ZOOM).max(self.fitting_zoom / 2.0);
        self.pan((position - viewport.pane.center()) * (1.0 - self.zoom / viewport.zoom));
    }
}

impl Viewport {
    pub fn to_screen(self, point: Vec2) -> Pos2 {
        self.origin + egui::vec2(point.x, point.y) * self.zoom
    }

    pub fn to_point(self, position: Pos2) -> Vec2 {
        let from_origin = (position - self.origin) / self.zoom;
        vec2(from_origin.x, from_origin.y)
    }

    /// The cells of a grid that are in sight, and a few more.
    pub fn cells(self, grid: &Grid) -> impl Iterator<Item = Cell> + use<> {
        let [min, max] =
            [self.pane.min, self.pane.max].map(|at| grid.shape().cell_at(self.to_point(at)));
        let (min, max) = ((min - 1).max(grid.bounds().min()), (max + 1).min(grid.bounds().max()));
        (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| Cell::new(x, y)))
    }
}

/// Divides the space that the panels leave into panes, in the way that shows the map largest.
pub fn arrange(
    InMut(ui): InMut<Ui>,
    setup: Res<Setup>,
    nav: Single<&NavGrid>,
    mut camera: ResMut<MapCamera>,
) {
    let (space, count) = (ui.max_rect(), setup.searches().len().max(1));
    let span = crate::outline::span(&nav);
    let extent = span[1] - span[0];
    let title = if count > 1 { TITLE_HEIGHT } else { 0.0 };
    let margin = if setup.chequered { 48.0 } else { 24.0 };
    let slot =
        |columns: usize| space.size() / egui::vec2(columns as f32, count.div_ceil(columns) as f32);
    let zoom = |columns: usize| {
        let room = vec2(slot(columns).x, slot(columns).y - title) - margin;
        (room / extent).min_element().clamp(0.01, MAX_ZOOM)
    };
    let columns = (1..=count).max_by(|&a, &b| zoom(a).total_cmp(&zoom(b))).unwrap_or(1);
    let pane = |nth: usize| {
        let place = egui::vec2((nth % columns) as f32, (nth / columns) as f32);
        let whole = Rect::from_min_size(space.min + slot(columns) * place, slot(columns));
        whole.with_min_y(whole.top() + title).shrink(if count > 1 { 2.0 } else { 0.0 })
    };
    camera.panes = (0..count).map(pane).collect();
    camera.pixels_per_point = ui.pixels_per_point();
    (camera.span, camera.fitting_zoom) = (span, zoom(columns));
    if camera.fitted {
        (camera.centre, camera.zoom) = (span[0].midpoint(span[1]), zoom(columns));
    }
}
