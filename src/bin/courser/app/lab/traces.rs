//! Traces of the searches on screen, kept up to date with the map and the panel.

use std::{
    sync::Arc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_courser::{Algorithm, Field, IndexRole, Revision, Trace, prelude::*};
use bevy_egui::egui::Ui;

use super::tints::Tints;
use crate::{
    app::{
        pieces::{Piece, Roster},
        setup::{Colouring, Mode, Setup},
    },
    landmarks::{prepare_landmarks, steers_by_landmarks},
};

/// Larger maps are traced on another thread, so that the window never waits.
const INLINE_CELLS: usize = 128 * 128;

#[derive(Clone, PartialEq)]
struct Subject {
    requests: Vec<Request>,
    colouring: Colouring,
    revision: Revision,
}

pub struct TracedSearch {
    pub request: Request,
    pub trace: Trace,
    /// How long the search takes when nobody watches.
    pub time: Duration,
    /// A route that is certainly shortest, to hold this search against.
    pub shortest: Option<Route>,
    /// The true cost to the goal, if the colouring needs it.
    pub field: Option<Arc<Field>>,
    pub tints: Arc<Tints>,
    /// The landmarks that it steers by.
    pub landmarks: Vec<Cell>,
}

/// The map as it was at a revision. It is kept between traces for the sake of its landmarks.
struct Snapshot(Revision, Grid);

#[derive(Resource, Default)]
pub struct Traces {
    /// One for each pane, or none.
    pub shown: Vec<TracedSearch>,
    asked: Option<Subject>,
    worker: Option<JoinHandle<(Vec<TracedSearch>, Snapshot)>>,
    copy: Option<Snapshot>,
}

impl Traces {
    fn adopt(&mut self, (traces, copy): (Vec<TracedSearch>, Snapshot)) {
        (self.shown, self.copy) = (traces, Some(copy));
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_some()
    }
}

impl TracedSearch {
    /// How much more than the shortest its route costs, as a share of that.
    pub fn excess(&self) -> Option<f64> {
        Some(excess(self.trace.result().ok()?.cost(), self.shortest.as_ref()?.cost()))
    }
}

pub fn excess(found: Cost, shortest: Cost) -> f64 {
    found.saturating_sub(shortest).in_steps() / shortest.in_steps().max(f64::MIN_POSITIVE)
}

pub fn update(
    InMut(ui): InMut<Ui>,
    setup: Res<Setup>,
    roster: Res<Roster>,
    nav: Single<&NavGrid>,
    pieces: Query<&Piece>,
    mut traces: ResMut<Traces>,
) {
    if let Some(Ok(answer)) = traces.worker.take_if(|it| it.is_finished()).map(JoinHandle::join) {
        traces.adopt(answer);
    }
    let selected = roster.selected.and_then(|entity| pieces.get(entity).ok());
    let subject = ask(&setup, selected, nav.revision());
    // What was traced on another map must not be drawn over this one.
    let (bounds, panes) = (nav.bounds(), subject.requests.len());
    if traces.shown.len() != panes || traces.shown.iter().any(|it| it.tints.bounds != bounds) {
        traces.shown.clear();
        traces.asked.take_if(|asked| *asked == subject);
    }
    if !traces.is_busy() && traces.asked.as_ref() != Some(&subject) {
        traces.asked = Some(subject.clone());
        // The plugin may have built an index since, and an automatic search should show that.
        let automatic = subject.requests.iter().any(|it| it.heuristic == Heuristic::AUTO);
        let kept = traces.copy.take().filter(|copy| copy.0 == nav.revision() && !automatic);
        let mut copy = kept.unwrap_or_else(|| Snapshot(nav.revision(), Grid::clone(&nav)));
        let answer = move || (subject.answer(&mut copy.1), copy);
        if bounds.area() <= INLINE_CELLS || panes == 0 {
            traces.adopt(answer());
        } else {
            traces.worker = Some(thread::spawn(answer));
        }
    }
    if traces.is_busy() {
        ui.ctx().request_repaint();
    }
}

fn ask(setup: &Setup, selected: Option<&Piece>, revision: Revision) -> Subject {
    if setup.mode != Mode::Agents {
        let requests =
            setup.searches().iter().map(|config| config.request(setup.start, setup.goal));
        let requests = requests
            .map(|request| request.with_profile(setup.profile(setup.moves.clone())))
            .collect();
        return Subject { requests, colouring: setup.colouring, revision };
    }
    let request = selected.and_then(|piece| {
        let (start, goal) = piece.trip?;
        let heuristic = setup.heuristic_of(piece.knight).clone();
        Some(
            Request::new(start, goal)
                .with_heuristic(heuristic)
                .with_profile(setup.profile_of(piece.knight)),
        )
    });
    let colouring = if setup.heat_map { Colouring::Distance } else { Colouring::State };
    Subject { requests: request.into_iter().collect(), colouring, revision }
}

impl Subject {
    fn answer(self, grid: &mut Grid) -> Vec<TracedSearch> {
        self.requests.iter().for_each(|request| prepare_landmarks(grid, request));
        let grid = &*grid;
        let Some(first) = self.requests.first() else { return Vec::new() };
        let profile = first.profile.clone().unwrap_or_default();
        let exact = first.clone().with_algorithm(Algorithm::Auto).with_heuristic(Heuristic::AUTO);
        let shortest = grid.find(&exact).ok();
        let needs_field = matches!(self.colouring, Colouring::Error | Colouring::Distance);
        let field =
            needs_field.then(|| Arc::new(grid.flow_field(first.goals().iter().copied(), &profile)));
        let search = |request: Request| {
            let trace = grid.trace(&request);
            let index = grid.index(&profile).filter(|_| steers_by_landmarks(&request));
            let tints = Tints::new(grid, &request, &trace, self.colouring, field.as_deref());
            TracedSearch {
                time: time(grid, &request),
                tints: Arc::new(tints),
                landmarks: index.map_or_default(|index| index.cells(IndexRole::Landmark).collect()),
                shortest: shortest.clone(),
                field: field.clone(),
                request,
                trace,
            }
        };
        self.requests.into_iter().map(search).collect()
    }
}

/// The quickest of a few runs, as many as fit in a millisecond.
fn time(grid: &Grid, request: &Request) -> Duration {
    let (began, mut quickest) = (Instant::now(), Duration::MAX);
    for _ in (0..5).take_while(|&run| run == 0 || began.elapsed() < Duration::from_millis(1)) {
        let run_began = Instant::now();
        let _ = std::hint::black_box(grid.find(request));
        quickest = quickest.min(run_began.elapsed());
    }
    quickest
}
