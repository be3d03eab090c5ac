//! An agent's place between two cells.

use super::{Hold, Point};
use crate::{
    geometry::{Cost, Lattice, STRAIGHT, Step, StepKind},
    map::LinkKind,
};

/// A step in progress. Time is counted in whole units of cost, so none is lost at a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stride {
    /// `None` while the agent walks to the centre of the cell it was put in.
    pub step: Option<Step>,
    /// Whether it undoes a step that an edit spoilt.
    pub returning: bool,
    /// The kind of link that it is, if it is one.
    pub link: Option<LinkKind>,
    /// Whether the agent waits where it is, and then appears at the far end.
    pub teleports: bool,
    pub hold: Hold,
    pub ends: [Point; 2],
    pub done: u64,
    pub total: u64,
}

impl Stride {
    pub fn new(step: Option<Step>, ends: [Point; 2], total: u64) -> Self {
        Self {
            step,
            returning: false,
            link: None,
            teleports: false,
            hold: Hold::None,
            ends,
            done: 0,
            total,
        }
    }

    /// How long a step from centre to centre takes, if that does not depend on how far apart floors are.
    #[inline]
    pub fn time_of(
        lattice: Lattice,
        step: Step,
        terrain_sets_pace: bool,
        cost: impl FnOnce() -> Option<Cost>,
    ) -> Option<u64> {
        if terrain_sets_pace || step.kind == StepKind::Link {
            return cost().map(|cost| cost.0);
        }
        (lattice.floor(step.from) == lattice.floor(step.to))
            .then(|| lattice.shape.step_length(step.to - step.from) * (Cost::STEP.0 / STRAIGHT))
    }

    pub fn fraction(&self) -> f32 {
        self.done as f32 / self.total.max(1) as f32
    }

    #[inline]
    pub fn point(&self) -> Point {
        if self.teleports { self.ends[0] } else { self.ends[0].lerp(self.ends[1], self.fraction()) }
    }

    pub fn fraction_at(&self, point: Point) -> f32 {
        let along = self.ends[1] - self.ends[0];
        let shown = (point - self.ends[0]).dot(along) / along.length_squared();
        if self.teleports { self.fraction() } else { shown.clamp(0.0, 1.0) }
    }

    pub fn reversed(self) -> Self {
        Self {
            step: self.step.map(|step| Step { from: step.to, to: step.from, ..step }),
            returning: true,
            link: None,
            teleports: false,
            hold: Hold::None,
            ends: [self.ends[1], self.ends[0]],
            done: self.total - self.done,
            total: self.total,
        }
    }
}
