//! Debug drawing.

use bevy_app::prelude::*;
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_reflect::prelude::*;

use super::{FlowField, Journey, NavGrid};
use crate::{
    map::{Barrier, Terrain},
    route::Route,
};

/// Terrain and flow fields are left out on a grid with more cells than this.
const MOST_CELLS: usize = 256 * 256;

/// Draws grids, barriers, links, routes and flow fields as gizmos. Add it after Bevy's own plugins.
#[derive(Clone, Copy, Debug, Default)]
pub struct CourserGizmosPlugin;

/// The group of the [`CourserGizmosPlugin`], for Bevy's `GizmoConfigStore` to hide or restyle.
#[derive(Reflect, Default, Debug)]
pub struct CourserGizmos;

impl GizmoConfigGroup for CourserGizmos {}

impl Plugin for CourserGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<CourserGizmos>().add_systems(Update, (draw_grids, draw_routes));
    }
}

fn draw_grids(mut gizmos: Gizmos<CourserGizmos>, grids: Query<&NavGrid>, flows: Query<&FlowField>) {
    for nav in &grids {
        for cell in nav.bounds().cells().take_while(|_| nav.bounds().area() <= MOST_CELLS) {
            let colour = match nav.get(cell) {
                _ if !nav.is_open(cell) => Color::srgb(0.9, 0.45, 0.35),
                Some(Terrain::GROUND) => Color::srgba(0.5, 0.55, 0.6, 0.25),
                _ => Color::srgb(0.35, 0.6, 0.9),
            };
            gizmos.lineloop(nav.outline(cell, 0.9), colour);
            for step in flows.iter().filter_map(|flow| flow.field()?.step(nav, cell)) {
                let (from, to) = (nav.position(step.from), nav.position(step.to));
                gizmos.arrow(from, from.lerp(to, 0.4), Color::srgba(0.55, 0.9, 0.85, 0.6));
            }
        }
        for (from, to, barrier) in nav.barriers().take(MOST_CELLS) {
            // A little inside the cell that it is met from, so that a one-way barrier shows as one.
            let toward = nav.position(to);
            let mut corners: Vec<_> = nav.outline(from, 0.94).collect();
            corners.sort_by(|a, b| a.distance(toward).total_cmp(&b.distance(toward)));
            let is_wall = barrier == Barrier::WALL;
            gizmos.line(
                corners[0],
                corners[1],
                Color::srgb(0.95, if is_wall { 0.45 } else { 0.75 }, 0.35),
            );
        }
        for link in nav.links() {
            gizmos.line(
                nav.position(link.from),
                nav.position(link.to),
                Color::srgb(0.85, 0.55, 0.77),
            );
        }
    }
}

fn draw_routes(
    mut gizmos: Gizmos<CourserGizmos>,
    grids: Query<&NavGrid>,
    agents: Query<(&Journey, &Route)>,
) {
    for (journey, route) in &agents {
        if let Some(nav) = journey.grid().and_then(|grid| grids.get(grid).ok()) {
            gizmos.linestrip(
                journey.ahead(route).waypoints().map(|cell| nav.position(cell)),
                Color::srgb(1.0, 0.84, 0.37),
            );
        }
    }
}
