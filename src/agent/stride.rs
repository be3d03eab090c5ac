//! An agent's place between two cells.

use glam::Vec2;

use crate::geometry::{Step, StepKind};

/// A step in progress. Time is counted in whole units of cost, so none is lost at a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stride {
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
