//! An agent's place between two cells.

use glam::{Vec2, Vec4Swizzles};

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
    /// How far off the line between those it would be at the start. This fades to nothing by the end.
    pub aside: Vec2,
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
            aside: Vec2::ZERO,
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
        let ([from, to], fraction) = (self.ends, self.fraction());
        let aside = (self.aside * (1.0 - fraction)).extend(0.0).extend(0.0);
        aside + if self.teleports { from } else { from.lerp(to, fraction) }
    }

    /// The same stride, but passing through a point now, if that is less than half a cell off it.
    pub fn through(self, point: Vec2) -> Option<Self> {
        let line = (self.ends[1] - self.ends[0]).xy();
        let along = (point - self.point().xy()).dot(line) / line.length_squared();
        let gained = if self.teleports { 0 } else { (along * self.total as f32) as i64 };
        let done = self.done.saturating_add_signed(gained).min(self.total.saturating_sub(1));
        let on_line = Self { done, aside: Vec2::ZERO, ..self };
        let aside = point - on_line.point().xy();
        let left = (1.0 - on_line.fraction()).max(1e-3);
        (aside.length() < 0.5).then_some(Self { aside: aside / left, ..on_line })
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
            aside: self.aside * (1.0 - self.fraction()) / self.fraction().max(1e-3),
            done: self.total - self.done,
            total: self.total,
        }
    }
}
