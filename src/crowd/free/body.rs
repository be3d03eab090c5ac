//! What one move needs to know of a disc, and what comes of it.

use glam::Vec2;

use super::{
    arrival::Gathering,
    flat,
    pushing::{Push, Rank},
    traffic::Passage,
    walls::Walls,
};
use crate::{
    agent::Point,
    crowd::right_of_way::{Mobility, Precedence},
};

#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(super) struct Body {
    /// The velocity that it wants, and the one that it has.
    pub wanted: Vec2,
    pub velocity: Vec2,
    /// The way that it would go if it were alone, and how far.
    pub way: Vec2,
    pub distance: f32,
    pub ahead: Passage,
    /// Where its middle would be, and on which floor, after the step that it waits to take.
    pub landing: Option<(Vec2, i32)>,
    pub speed: f32,
    pub rank: Rank,
    pub push: Option<Push>,
    pub precedence: Precedence,
    pub mobility: Mobility,
    /// From 0 to 1, how long a row it pushes.
    pub insistence: f32,
    pub is_idle: bool,
    pub is_calm: bool,
    /// Whether it stays where it is, whatever velocity it is given.
    pub is_self_moved: bool,
    /// Whether it may make up for what it loses by sliding.
    pub is_nimble: bool,
    /// Whether it is to look ahead in this move, and choose a new `swerve`.
    pub looks: bool,
    pub swerve: f32,
    pub walls: Walls,
    pub clearance: f32,
    /// From the centre of its cell to its point.
    pub in_cell: Vec2,
    pub middle: Vec2,
    pub floor: i32,
    pub radius: f32,
    pub order: u64,
    pub gathering: Option<Gathering>,
    /// For how many seconds neither it nor any that it waits for has got on.
    pub standstill: f32,
    pub hindrance: Hindrance,
}

/// Who was in a disc's way.
#[derive(Clone, Copy, Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(super) struct Hindrance {
    /// The last rank of those that it was pushing, and who are on their way too.
    pub rival: Option<Rank>,
    /// One that has settled at the same goal.
    pub by_fellow: bool,
    /// One that stands, and will not make way.
    pub by_fixed: bool,
    /// One that stands on its very goal.
    pub on_goal: bool,
    /// One that is where it would land.
    pub on_landing: bool,
    /// One that it overlaps.
    pub is_cramped: bool,
}

impl Body {
    /// One that goes its own way, and that others must keep clear of.
    #[inline]
    pub fn unstoppable(order: u64, middle: Point, radius: f32, velocity: Vec2) -> Self {
        Self {
            wanted: velocity,
            velocity,
            way: Vec2::ZERO,
            distance: 0.0,
            ahead: Passage::default(),
            landing: None,
            speed: 0.0,
            rank: 0,
            push: None,
            precedence: Precedence::default(),
            mobility: Mobility::Frozen,
            is_idle: velocity == Vec2::ZERO,
            insistence: 1.0,
            is_calm: false,
            is_self_moved: false,
            is_nimble: false,
            looks: false,
            swerve: 0.0,
            walls: Walls::default(),
            clearance: 0.0,
            in_cell: Vec2::ZERO,
            middle: flat(middle),
            floor: middle.z.round() as i32,
            radius,
            order,
            gathering: None,
            standstill: if velocity == Vec2::ZERO { f32::MAX } else { 0.0 },
            hindrance: Hindrance::default(),
        }
    }

    /// Whether another may push it. One that nothing stops pushes any that can be pushed at all.
    #[inline]
    pub fn yields_to(&self, other: &Self) -> bool {
        let is_unstoppable = other.mobility == Mobility::Frozen;
        let other = if is_unstoppable { self.precedence } else { other.precedence };
        self.precedence.yields_to(other, self.mobility)
    }

    /// Whether another must go round it, if at all.
    #[inline]
    pub fn is_fixed_for(&self, other: &Self) -> bool {
        (self.is_idle || self.standstill > 1.0) && !self.yields_to(other)
    }

    #[inline]
    pub fn has_settled_with(&self, other: &Self) -> bool {
        self.is_idle && self.gathering.is_some() && self.gathering == other.gathering
    }
}
