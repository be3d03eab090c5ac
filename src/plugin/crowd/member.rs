//! What a crowd knows of one agent.

use bevy_ecs::entity::Entity;

use super::progress::Progress;
use crate::{Cell, Cost, Step, grid::Footprint, plugin::Journey};

/// The whole of a step, in the units of [`Stance::done`].
pub(super) const WHOLE: u32 = 1 << 16;

/// The cells that an agent is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::plugin) struct Stance {
    /// The cell it stands on, or is stepping to.
    pub cell: Cell,
    pub step: Option<Step>,
    /// How much of the step is done.
    pub done: u32,
}

impl Stance {
    pub fn of(journey: &Journey) -> Self {
        let stride = journey.stride.filter(|stride| stride.step.is_some());
        Self {
            cell: journey.cell,
            step: stride.and_then(|stride| stride.step),
            done: stride.map_or(0, |it| (it.done * u64::from(WHOLE) / it.total.max(1)) as u32),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::plugin) enum Temper {
    /// It can be pushed.
    Yielding,
    /// It moves only for its own goal.
    Pinned,
    /// It takes no step at all.
    Frozen,
}

#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(in crate::plugin) struct Member {
    pub entity: Entity,
    pub footprint: Footprint,
    /// As the ledger has it, which during the moves is how the tick began.
    pub stance: Stance,
    /// Where its last move left it. If it is anywhere else, the game or an edit put it there.
    pub reported: Stance,
    pub booked: Option<Step>,
    /// Whether the booking still depends on others making room.
    pub tentative: bool,
    /// Whether it is to stay put in this tick.
    pub held: bool,
    /// Whether it was at the last muster.
    pub present: bool,
    pub temper: Temper,

    /// The tick on which its trip began, or `None` if it is idle. Older trips go first.
    pub since: Option<u64>,
    /// The next step of its route, or of its way home.
    pub wanted: Option<Step>,
    /// The goal of its route, or the last one.
    pub goal: Option<Cell>,
    /// Whether it has been idle since it got there.
    pub has_arrived: bool,

    /// The place that it is making for, since its goal was taken.
    pub claim: Option<Cell>,
    pub progress: Progress,
    /// What its steps aside have added to its route.
    pub strayed: Cost,
    /// Whether one of them has left it with no way back.
    pub lost: bool,
    /// When it last asked for a way round the pinned, on the clock of its progress.
    pub shunned_at: Option<u64>,
}

impl Member {
    pub fn new(entity: Entity, footprint: Footprint, stance: Stance) -> Self {
        Self {
            entity,
            footprint,
            stance,
            reported: stance,
            booked: None,
            tentative: false,
            held: false,
            present: false,
            temper: Temper::Yielding,
            since: None,
            wanted: None,
            goal: None,
            has_arrived: false,
            claim: None,
            progress: Progress::new(stance.cell),
            strayed: Cost::ZERO,
            lost: false,
            shunned_at: None,
        }
    }

    /// Whether waiting for it, or pushing it, is of no use.
    pub fn is_fixture(&self) -> bool {
        self.temper == Temper::Frozen || (self.temper == Temper::Pinned && self.since.is_none())
    }

    /// The lowest goes first. The pinned must, since they cannot make way.
    pub fn priority(&self) -> u64 {
        self.since.map_or(u64::MAX, |since| since | u64::from(self.temper != Temper::Pinned) << 62)
    }

    /// Whether it means to stay where it is.
    pub fn is_settled(&self) -> bool {
        (self.since.is_none() && self.wanted.is_none()) || self.is_fixture()
    }

    /// Whether it has been kept from its place around a goal for a few steps.
    pub fn is_shut_out(&self) -> bool {
        self.claim.is_some() && self.progress.stalled > 4 * Cost::STEP.0
    }

    /// Whether it is one of those around a goal, or is making for a place among them.
    pub fn gathers_at(&self) -> Option<Cell> {
        self.goal.filter(|_| self.has_arrived || self.claim.is_some())
    }
}
