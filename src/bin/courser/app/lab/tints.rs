//! A trace in the form that the tilemap's shader reads. It holds when each cell was queued and
//! expanded, so moving along the timeline changes one number and uploads nothing.

use bevy_courser::{Field, Trace, prelude::*};

use crate::app::setup::Colouring;

/// The side of a square of cells. Only squares that the search has touched take memory.
const PAGE: u32 = 16;
const WORDS_A_CELL: u32 = 3;
const NEVER: u32 = u32::MAX;
const HAS_VALUE: u32 = 1 << 16;
const BACKWARD: u32 = 1 << 17;

pub struct Tints {
    pub bounds: Bounds,
    pub colouring: Colouring,
    /// The values at the two ends of the colour ramp.
    pub range: [f64; 2],
    /// Where each page starts, or 0, and then the pages. A cell has three words: the step that
    /// queued it, the step that expanded it, and its place on the ramp in 16 bits with two flags.
    pub words: Vec<u32>,
}

impl Tints {
    pub fn new(
        grid: &Grid,
        request: &Request,
        trace: &Trace,
        colouring: Colouring,
        field: Option<&Field>,
    ) -> Self {
        let bounds = grid.bounds();
        let pages = bounds.width().div_ceil(PAGE) * bounds.height().div_ceil(PAGE);
        let mut tints = Self { bounds, colouring, range: [0.0; 2], words: vec![0; pages as usize] };
        for visit in trace.visits().iter().filter(|_| colouring != Colouring::Distance) {
            let [queued, expanded, flags] = tints.cell(visit.cell);
            if *queued == NEVER && visit.backward {
                *flags |= BACKWARD;
            }
            *queued = visit.queued.min(*queued);
            *expanded = visit.expanded.map_or(NEVER, u32::from).min(*expanded);
        }

        let values = values(grid, request, trace, colouring, field);
        let (low, high) = values.iter().fold((f32::MAX, f32::MIN), |(low, high), &(_, value)| {
            (value.min(low), value.max(high))
        });
        let (low, high) = match colouring {
            _ if values.is_empty() => (0.0, 0.0),
            Colouring::Error => (-high.max(-low).max(1.0), high.max(-low).max(1.0)),
            _ => (low, high),
        };
        tints.range = [low.into(), high.into()];
        for (cell, value) in values {
            let place = (value - low) / (high - low).max(f32::MIN_POSITIVE) * f32::from(u16::MAX);
            let [.., flags] = tints.cell(cell);
            *flags = *flags & BACKWARD | HAS_VALUE | u32::from(place as u16);
        }
        tints
    }

    fn cell(&mut self, cell: Cell) -> &mut [u32; 3] {
        let local = (cell - self.bounds.min()).as_uvec2();
        let page = (local.y / PAGE * self.bounds.width().div_ceil(PAGE) + local.x / PAGE) as usize;
        if self.words[page] == 0 {
            self.words[page] = self.words.len() as u32;
            self.words
                .extend_from_slice([[NEVER, NEVER, 0]; (PAGE * PAGE) as usize].as_flattened());
        }
        let first = self.words[page] + (local.y % PAGE * PAGE + local.x % PAGE) * WORDS_A_CELL;
        self.words[first as usize..].first_chunk_mut().expect("a page holds all its cells")
    }
}

/// What a colouring says of each cell that it has anything to say of.
fn values(
    grid: &Grid,
    request: &Request,
    trace: &Trace,
    colouring: Colouring,
    field: Option<&Field>,
) -> Vec<(Cell, f32)> {
    let steps = |cost: Cost| cost.in_steps() as f32;
    let visits = trace.visits().iter();
    let distances =
        grid.bounds().cells().filter_map(|cell| Some((cell, steps(field?.cost(cell)?))));
    match colouring {
        Colouring::State => Vec::new(),
        Colouring::G => visits.map(|visit| (visit.cell, steps(visit.g))).collect(),
        Colouring::H => visits.map(|visit| (visit.cell, steps(visit.h))).collect(),
        Colouring::F => visits.map(|visit| (visit.cell, steps(visit.f()))).collect(),
        Colouring::Order => {
            visits.filter_map(|visit| Some((visit.cell, visit.expanded?.get() as f32))).collect()
        }
        Colouring::Distance => distances.collect(),
        Colouring::Error => {
            let guess = grid.estimates(request);
            distances
                .filter_map(|(cell, truth)| Some((cell, steps(guess(cell)?) - truth)))
                .collect()
        }
    }
}
