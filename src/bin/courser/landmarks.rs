//! Landmarks for the searches that name them.

use bevy_courser::{Grid, Heuristic, Request};

pub fn steers_by_landmarks(request: &Request) -> bool {
    request.heuristic.name() == Heuristic::LANDMARKS.name()
}

/// Landmarks are no heuristic until they are measured. No other index pays for itself so soon.
pub fn prepare_landmarks(grid: &mut Grid, request: &Request) {
    if steers_by_landmarks(request) {
        grid.prepare_for(request);
    }
}
