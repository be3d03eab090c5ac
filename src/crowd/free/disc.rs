//! What is kept of a free agent from one move to the next.

use std::sync::Arc;

use glam::Vec2;

use super::{arrival::Gathering, course::Course, pushing::Push, rest::Rest, trip::Trip};
use crate::{geometry::Cell, map::Profile};

/// In cells, seconds and radians.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub radius: f32,
    pub speed: f32,
    pub acceleration: Option<f32>,
    pub turn_rate: Option<f32>,
}

impl Limits {
    /// The nearest radius that a disc may have.
    #[inline]
    pub fn radius(radius: f32) -> f32 {
        if radius > 0.05 { radius.min(Profile::MAX_SIZE as f32 / 2.0) } else { 0.05 }
    }
}

/// Only how it is moving is saved. It works out the rest again.
#[derive(Clone, Debug, Default, bevy_reflect::Reflect)]
#[reflect(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Disc {
    /// In cells a second.
    pub velocity: Vec2,
    /// The way that it faces, or zero until it has set off.
    pub heading: Vec2,
    #[reflect(ignore)]
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) memory: Memory,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    /// Where its last move left it. If it is anywhere else, the game or an edit put it there.
    pub point: Option<Vec2>,
    pub course: Course,
    pub trip: Trip,
    pub rest: Rest,
    /// The goal that it is bound for, or has settled at.
    pub gathering: Option<Gathering>,
    /// Whether its trip has ended where it was meant to, and it has had no other since.
    pub has_arrived: bool,
    /// How far it is bearing to the left, for each cell that it goes on.
    pub swerve: f32,
    /// The seconds until it next looks ahead.
    pub next_look: f32,
    pub push: Option<Push>,
    /// Whether it stands clear of all others, so that only a push can move it.
    pub is_calm: bool,
    /// Whether it may take the step that it waits at.
    pub may_cross: bool,
    /// For how many seconds the game has had it off its route.
    pub strayed: f32,
    /// The cells of those that its route goes round.
    pub shunned: Option<Arc<[Cell]>>,
}

impl Disc {
    /// How much quicker the ground under it is than plain ground.
    #[inline]
    pub fn pace(&self) -> f32 {
        self.memory.course.pace
    }

    /// The point that it is heading for, if it is on its way.
    #[inline]
    pub fn aim(&self) -> Option<Vec2> {
        self.memory.course.aim.map(|it| it.point)
    }
}
