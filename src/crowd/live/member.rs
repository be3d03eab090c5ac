//! What a crowd knows of one agent.

use super::{
    Micros, Mobility, Precedence, gathering::GoalState, mover::MoveRules, rerouting::Review,
    stall::StallClock, way::Way,
};
use crate::{
    agent::{AgentId, AgentState},
    geometry::{Cell, Footprint, Step},
};

/// The whole of a step, in the units of [`Member::reach`].
pub(super) const WHOLE: u32 = 1 << 24;

/// Each step that an agent has left counts as if it had set out so many steps later. Those who are
/// through a gate then go before those who are coming to it, and one that waits rises in rank.
const HEAD_START: u64 = 3;

/// The cells that an agent is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Occupancy {
    /// The cell it stands on, or is stepping to.
    pub cell: Cell,
    pub step: Option<Step>,
}

impl Occupancy {
    #[inline]
    pub fn of(agent: &AgentState) -> Self {
        Self { cell: agent.cell(), step: agent.progress.stride().and_then(|stride| stride.step) }
    }
}

/// Why an agent wants the step that it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It is the next of its way.
    Own,
    /// It has none to take until others have passed, or have taken their places.
    Queuing,
    /// It is getting out of another's way, and has that one's priority.
    Evading,
    /// It is its part in a [joint plan](super::deadlock).
    Planned,
}

#[derive(Clone)]
#[repr(C)]
pub(crate) struct Member {
    // What its neighbours read comes first, and so shares a cache line or two.
    pub(super) booked: Option<Step>,
    pub(super) wanted: Option<Step>,
    /// The lowest goes first.
    pub(super) priority: u64,
    /// How long a straight step takes it.
    pub(super) step_time: Micros,
    /// How much of the step that it is on, or about to begin, it will have done when this tick ends.
    pub(super) reach: u32,
    pub(super) mobility: Mobility,
    pub(super) precedence: Precedence,
    /// Whether the booking still depends on others making room.
    pub(super) tentative: bool,
    /// Whether it is to stay put in this tick.
    pub(super) held: bool,
    pub(super) is_idle: bool,
    /// Whether it will need a next cell within this tick.
    pub(super) is_due: bool,
    /// Whether it would begin a booked step as this tick begins.
    pub(super) is_poised: bool,
    /// Whether the game may stop it at a door.
    pub(super) has_crossings: bool,
    /// Whether another may still be leaving the cell that it is stepping to.
    pub(super) follows: bool,
    pub(super) role: Role,
    /// As the reservations have it, which during the moves is how the tick began.
    pub(super) occupancy: Occupancy,
    /// Where its last move left it. If it is anywhere else, the game or an edit put it there.
    pub(super) reported: Occupancy,
    pub(super) footprint: Footprint,
    /// The last tick on which it was among the agents, in part.
    pub(super) seen: u8,
    pub(super) terrain_sets_pace: bool,
    /// Whether its way must be read again from the agent.
    pub(super) is_outdated: bool,
    /// Whether a step aside has left it with no way back.
    pub(super) is_lost: bool,
    pub(super) id: AgentId,
    /// How much cost it covers in this tick.
    pub(super) allowance: u64,
    /// When its trip began, or its rest.
    pub(super) since: Micros,
    /// How much earlier this trip counts as having begun, so that it goes before one that had shut it in.
    pub(super) favour: Micros,
    /// Having failed to move, or been pushed from home, it does not try again until then.
    pub(super) rests_until: Micros,
    pub(super) stall: StallClock,
    pub(super) way: Way,
    pub(super) rules: MoveRules,
    pub(super) review: Review,
    pub(super) goal: GoalState,
    /// When it was last free to move.
    pub(super) frozen_since: Micros,
    /// Whether it was frozen when its way was read.
    pub(super) was_frozen: bool,
    /// How much of its stride was done a tick ago.
    pub(super) done: u64,
}

impl Member {
    pub(super) fn new(
        id: AgentId,
        footprint: Footprint,
        occupancy: Occupancy,
        now: Micros,
    ) -> Self {
        Self {
            booked: None,
            wanted: None,
            priority: 0,
            step_time: 1,
            reach: 0,
            mobility: Mobility::Yielding,
            precedence: Precedence::default(),
            tentative: false,
            held: false,
            is_idle: true,
            is_due: false,
            is_poised: false,
            has_crossings: false,
            follows: true,
            role: Role::Own,
            occupancy,
            reported: occupancy,
            footprint,
            seen: 0,
            terrain_sets_pace: false,
            is_outdated: true,
            is_lost: false,
            id,
            allowance: 0,
            since: now,
            favour: 0,
            rests_until: 0,
            stall: StallClock::new(occupancy.cell, 0, now),
            way: Way::default(),
            rules: MoveRules::default(),
            review: Review::default(),
            goal: GoalState::default(),
            frozen_since: now,
            was_frozen: false,
            done: 0,
        }
    }

    #[inline]
    pub(super) fn is_wide(&self) -> bool {
        self.footprint.reach() > 0
    }

    /// Whether waiting for it, or pushing it, is of no use to anyone.
    #[inline]
    pub(super) fn is_immovable(&self) -> bool {
        self.mobility == Mobility::Frozen || (self.mobility == Mobility::Pinned && self.is_idle)
    }

    /// Whether it is idle, and has a home to keep on a cell.
    #[inline]
    pub(super) fn lives_at(&self, cell: Cell) -> bool {
        self.is_idle && self.way.end == cell && !self.goal.is_homeless
    }

    /// Whether the game lets another make it leave its way.
    #[inline]
    pub(super) fn yields_to(&self, other: &Self) -> bool {
        self.precedence.yields_to(other.precedence, self.mobility)
    }

    /// Whether another must go round it, if at all.
    #[inline]
    pub(super) fn is_fixed_for(&self, other: &Self) -> bool {
        self.mobility == Mobility::Frozen
            || (!self.yields_to(other) && (self.is_idle || self.stall.is_stuck))
    }

    /// The pinned go first, since they cannot make way. Then come the heaviest, and of equals the
    /// one that is nearest to its goal and has been longest on its way. Those that queue go after all who travel, and the idle last.
    #[inline]
    pub(super) fn own_priority(&self) -> u64 {
        let class: u64 = match self.role {
            _ if self.is_idle => 4,
            Role::Queuing => 3,
            _ if self.mobility == Mobility::Pinned => 1,
            _ => 2,
        };
        let since = self.since + self.steps(u64::from(self.way.steps) * HEAD_START);
        let since = since.wrapping_add(1 << 50).wrapping_sub(self.favour);
        class << 60 | u64::from(!self.precedence.weight) << 52 | (since & (u64::MAX >> 12))
    }

    /// The time of so many of its steps.
    #[inline]
    pub(super) fn steps(&self, count: u64) -> Micros {
        self.step_time.saturating_mul(count)
    }
}
