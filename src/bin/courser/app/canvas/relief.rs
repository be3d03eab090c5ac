//! What a scene from a game may have besides terrain: barriers, heights, floors and cost layers.

use bevy::prelude::*;
use bevy_courser::{Revision, prelude::*};
use bevy_egui::egui::{Color32, Shape as Drawing, Stroke, Ui};

use super::{camera::MapCamera, pen::Pen};
use crate::{
    app::theme::colour,
    edges::{self, Edge},
    palette::GOAL,
};

/// Below this many points a cell, lines and tints would only be noise.
const LEAST_ZOOM: f32 = 5.0;

/// What the grid has. No tool changes that, so it is worked out once for each grid.
#[derive(Resource, Default)]
pub struct Relief {
    revision: Option<Revision>,
    pub edges: Vec<Edge>,
    /// The lowest height and the highest, if they differ.
    pub heights: Option<[f32; 2]>,
    /// The greatest sum of any cell's cost layers.
    pub dearest: f32,
}

impl Relief {
    fn of(grid: &Grid) -> Self {
        let cells = |any: bool| grid.bounds().cells().take_while(move |_| any);
        let heights = cells(grid.has_heights()).map(|cell| [grid.height(cell); 2]);
        let mut edges = Vec::new();
        for (edge, _) in cells(edges::are_possible(grid)).flat_map(|cell| edges::around(grid, cell))
        {
            edges.extend(Some(edge).filter(|edge| !edges.contains(edge)));
        }
        let dearest = cells(grid.layers().next().is_some()).map(|cell| layers_at(grid, cell));
        Self {
            revision: None,
            edges,
            heights: heights
                .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
                .filter(|it| it[0] < it[1]),
            dearest: dearest.fold(0.0, f32::max),
        }
    }

    /// High ground is pale, and cost layers are warm.
    pub fn tints(height: f32, cost: f32) -> [Color32; 2] {
        [Color32::WHITE.gamma_multiply(0.2 * height), colour(GOAL).gamma_multiply(0.3 * cost)]
    }
}

fn layers_at(grid: &Grid, cell: Cell) -> f32 {
    grid.layers().map(|layer| grid.layer_value(layer, cell)).sum()
}

pub fn draw(
    InMut(ui): InMut<Ui>,
    camera: Res<MapCamera>,
    nav: Single<&NavGrid>,
    mut relief: ResMut<Relief>,
) {
    if relief.revision.is_none_or(|then| nav.edits_since(then).is_none()) {
        *relief = Relief::of(&nav);
    }
    relief.revision = Some(nav.revision());
    if relief.edges.is_empty() && relief.heights.is_none() && relief.dearest <= 0.0 {
        return;
    }
    for viewport in camera.viewports().filter(|viewport| viewport.zoom >= LEAST_ZOOM) {
        let pen = Pen::new(ui, viewport, &nav);
        for cell in viewport.cells(&nav) {
            let height =
                relief.heights.map_or(0.0, |[low, high]| (nav.height(cell) - low) / (high - low));
            let tints = Relief::tints(height, layers_at(&nav, cell) / relief.dearest.max(0.01));
            for tint in tints.into_iter().filter(|tint| tint.a() > 0) {
                let corners = nav.shape().corners(cell).map(|corner| viewport.to_screen(corner));
                pen.painter.add(Drawing::convex_polygon(corners.collect(), tint, Stroke::NONE));
            }
        }
        for (edge, ends) in viewport.cells(&nav).flat_map(|cell| edges::around(&nav, cell)) {
            let stroke = Stroke::new(pen.size(0.11, 1.0), colour(edge.colour()));
            pen.painter.line_segment(ends.map(|end| viewport.to_screen(end)), stroke);
        }
    }
}
