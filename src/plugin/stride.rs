//! An agent's place between two cells, and between two ticks.

use glam::Vec2;

use crate::{Step, StepKind};

/// A step in progress. Time is counted in whole units of cost, so none is lost at a cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stride {
    /// `None` while the agent walks to the centre of the cell it was put in.
    pub step: Option<Step>,
    /// Whether it undoes a step that an edit spoilt.
    pub returning: bool,
    pub ends: [Vec2; 2],
    pub done: u64,
    pub total: u64,
}

impl Stride {
    pub fn new(step: Option<Step>, ends: [Vec2; 2], total: u64) -> Self {
        Self { step, returning: false, ends, done: 0, total }
    }

    pub fn is_link(&self) -> bool {
        self.step.is_some_and(|step| step.kind == StepKind::Link)
    }

    pub fn fraction(&self) -> f32 {
        self.done as f32 / self.total.max(1) as f32
    }

    /// On a link, the agent waits where it is and then appears at the far end.
    #[inline]
    pub fn point(&self) -> Vec2 {
        if self.is_link() { self.ends[0] } else { self.ends[0].lerp(self.ends[1], self.fraction()) }
    }

    pub fn fraction_at(&self, point: Vec2) -> f32 {
        let along = self.ends[1] - self.ends[0];
        let shown = (point - self.ends[0]).dot(along) / along.length_squared();
        if self.is_link() { self.fraction() } else { shown.clamp(0.0, 1.0) }
    }

    pub fn reversed(self) -> Self {
        Self {
            step: self.step.map(|step| Step { from: step.to, to: step.from, ..step }),
            returning: true,
            ends: [self.ends[1], self.ends[0]],
            done: self.total - self.done,
            total: self.total,
        }
    }
}

/// An agent's way through the last tick, by the last cell centre that it passed. Interpolating
/// along this never cuts a corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Trail {
    from: Vec2,
    by: Option<Vec2>,
    pub to: Vec2,
}

impl Trail {
    pub fn at(point: Vec2) -> Self {
        Self { from: point, by: None, to: point }
    }

    pub fn pass(&mut self, centre: Vec2) {
        self.from = self.by.replace(centre).unwrap_or(self.from);
        self.to = centre;
    }

    #[inline]
    pub fn point(&self, fraction: f32) -> Vec2 {
        let by = self.by.unwrap_or(self.to);
        let first = self.from.distance(by);
        let along = fraction * (first + by.distance(self.to));
        if along < first {
            self.from.move_towards(by, along)
        } else {
            by.move_towards(self.to, along - first)
        }
    }
}
