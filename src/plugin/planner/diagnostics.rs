//! The planner's load, as Bevy diagnostics.

use bevy_app::prelude::*;
use bevy_diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic};
use bevy_ecs::prelude::*;

use super::Planner;
use crate::plugin::NavGrid;

/// Measures, once a frame, how hard the [`CourserPlugin`](crate::CourserPlugin) is working.
#[derive(Clone, Copy, Debug, Default)]
pub struct CourserDiagnosticsPlugin;

impl CourserDiagnosticsPlugin {
    /// The searches finished in the frame.
    pub const ROUTES: DiagnosticPath = DiagnosticPath::const_new("courser/routes");
    /// The agents still waiting their turn. If it stays high, raise the budget.
    pub const WAITING: DiagnosticPath = DiagnosticPath::const_new("courser/waiting");
    /// The budget used in the frame.
    pub const WORK: DiagnosticPath = DiagnosticPath::const_new("courser/work");
    /// The memory of each grid's indexes for its own profile, in megabytes.
    pub const INDEX_SIZE: DiagnosticPath = DiagnosticPath::const_new("courser/index_mb");
}

impl Plugin for CourserDiagnosticsPlugin {
    fn build(&self, app: &mut App) {
        for path in [Self::ROUTES, Self::WAITING, Self::WORK, Self::INDEX_SIZE] {
            app.register_diagnostic(Diagnostic::new(path));
        }
        app.add_systems(Last, measure);
    }
}

fn measure(mut diagnostics: Diagnostics, mut grids: Query<(&NavGrid, &mut Planner)>) {
    type Paths = CourserDiagnosticsPlugin;
    let mut totals =
        [(Paths::ROUTES, 0.0), (Paths::WORK, 0.0), (Paths::WAITING, 0.0), (Paths::INDEX_SIZE, 0.0)];
    for (nav, mut planner) in &mut grids {
        let ([routes, work], bytes) = (
            std::mem::take(&mut planner.tally),
            nav.index(nav.profile()).map_or(0, |it| it.bytes()),
        );
        let own = [routes as f64, work as f64, planner.queue.waiting() as f64, bytes as f64 / 1e6];
        totals.iter_mut().zip(own).for_each(|((_, total), own)| *total += own);
    }
    for (path, total) in totals {
        diagnostics.add_measurement(&path, || total);
    }
}
