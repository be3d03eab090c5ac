//! What a crowd knows of one agent.

use super::{Mobility, stall::StallClock};
use crate::{
    agent::{AgentId, AgentState},
    geometry::{Cell, Cost, Footprint, Step},
};

/// The whole of a step, in the units of [`Occupancy::done`].
pub(super) const WHOLE: u32 = 1 << 16;

/// The cells that an agent is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Occupancy {
    /// The cell it stands on, or is stepping to.
    pub cell: Cell,
    pub step: Option<Step>,
    /// How much of the step is done.
    pub done: u32,
}

impl Occupancy {
    pub fn of(agent: &AgentState) -> Self {
        let stride = agent.progress.stride().filter(|stride| stride.step.is_some());
        Self {
            cell: agent.cell(),
            step: stride.and_then(|stride| stride.step),
            done: stride.map_or(0, |it| (it.done * u64::from(WHOLE) / it.total.max(1)) as u32),
        }
    }
}

#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(crate) struct Member {
    pub id: AgentId,
    pub footprint: Footprint,
    /// As the reservations have it, which during the moves is how the tick began.
    pub occupancy: Occupancy,
    /// Where its last move left it. If it is anywhere else, the game or an edit put it there.
    pub reported: Occupancy,
    pub booked: Option<Step>,
    /// Whether the booking still depends on others making room.
    pub tentative: bool,
    /// Whether it is to stay put in this tick.
    pub held: bool,
    /// Whether it was among the agents when they were last checked.
    pub present: bool,
    pub mobility: Mobility,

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
    pub stall: StallClock,
    /// What its steps aside have added to its route.
    pub strayed: Cost,
    /// Whether one of them has left it with no way back.
    pub lost: bool,
    /// When it last asked for a way round the pinned, on its stall clock.
    pub asked_round_at: Option<u64>,
}

impl Member {
    pub fn new(id: AgentId, footprint: Footprint, occupancy: Occupancy) -> Self {
        Self {
            id,
            footprint,
            occupancy,
            reported: occupancy,
            booked: None,
            tentative: false,
            held: false,
            present: false,
            mobility: Mobility::Yielding,
            since: None,
            wanted: None,
            goal: None,
            has_arrived: false,
            claim: None,
            stall: StallClock::new(occupancy.cell),
            strayed: Cost::ZERO,
            lost: false,
            asked_round_at: None,
        }
    }

    /// Whether waiting for it, or pushing it, is of no use.
    pub fn is_immovable(&self) -> bool {
        self.mobility == Mobility::Frozen
            || (self.mobility == Mobility::Pinned && self.since.is_none())
    }

    /// The lowest goes first. The pinned must, since they cannot make way.
    pub fn priority(&self) -> u64 {
        self.since
            .map_or(u64::MAX, |since| since | u64::from(self.mobility != Mobility::Pinned) << 62)
    }

    /// Whether it means to stay where it is.
    pub fn is_settled(&self) -> bool {
        (self.since.is_none() && self.wanted.is_none()) || self.is_immovable()
    }

    /// Whether it has been kept from its place around a goal for a few steps.
    pub fn is_shut_out(&self) -> bool {
        self.claim.is_some() && self.stall.stalled > 4 * Cost::STEP.0
    }

    /// Whether it is one of those around a goal, or is making for a place among them.
    pub fn gathers_at(&self) -> Option<Cell> {
        self.goal.filter(|_| self.has_arrived || self.claim.is_some())
    }
}
