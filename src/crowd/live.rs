//! Agents that never overlap, each at its own pace.
//!
//! Each books its next cell before it steps there. A tick has three parts: [`membership`] takes in
//! what has happened to the agents, [`booking`] chooses their next cells, and then each walks as far
//! as its [`CrowdPermit`] lets it.

mod blockers;
mod booking;
mod cell_search;
mod congestion;
mod following;
mod gathering;
mod member;
mod membership;
mod readiness;
mod reservations;
mod scoring;
mod stall;
#[cfg(test)]
mod tests;
mod way_ahead;

use slab::Slab;

#[cfg_attr(
    not(plugin),
    allow(unused_imports, reason = "only the plugin has an interface to it")
)]
pub(crate) use self::following::CrowdPermit;
use self::{congestion::Presence, member::Member};
use super::pibt::AgentIndex;
use crate::{
    agent::{AgentId, AgentState, RequestQueue},
    geometry::{Bounds, Cell, Lattice},
    index::IndexedMap,
    map::Revision,
    route::Route,
};

/// The solid agents of one grid, wherever the caller keeps them. Their order decides ties.
pub(crate) trait Agents {
    fn get(&self, id: AgentId) -> Option<(&AgentState, Option<&Route>)>;
    fn edit<T>(&mut self, id: AgentId, edit: impl FnOnce(Participant) -> T) -> Option<T>;
    fn each(&mut self, visit: impl FnMut(Participant));
}

/// One solid agent, and what the game allows it in this tick.
pub(crate) struct Participant<'a> {
    pub id: AgentId,
    pub state: &'a mut AgentState,
    pub route: Option<&'a Route>,
    /// How much cost it covers in the tick.
    pub allowance: u64,
    /// How many steps' time it may make no progress before it is stuck.
    pub patience: u32,
    pub steps_left: Option<u32>,
    pub mobility: Mobility,
    /// Whether the game moves it, so that the crowd may not put it elsewhere.
    pub is_self_moved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mobility {
    /// It can be pushed.
    Yielding,
    /// It moves only for its own goal.
    Pinned,
    /// It takes no step at all.
    Frozen,
}

/// What a crowd tells its caller of an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CrowdEvent {
    /// It has been put on a free cell, since this one was taken.
    Displaced { from: Cell },
    /// It has run out of patience on a cell.
    Stuck(Cell),
    /// It has a move to make, though it may have no route.
    Woken,
}

/// What a crowd reads and writes in a tick, besides itself.
pub(crate) struct Surroundings<'a, A> {
    pub map: &'a IndexedMap,
    pub agents: &'a mut A,
    pub queue: &'a mut RequestQueue,
    pub events: &'a mut Vec<(AgentId, CrowdEvent)>,
}

/// What is known of the solid agents of one grid.
#[derive(Default)]
pub(crate) struct Crowd {
    bounds: Bounds,
    lattice: Lattice,
    /// For each [`Hold`](reservations::Hold) and cell, an agent's number plus one. Memory that stays zero is never touched.
    holders: [Vec<u32>; 4],
    members: Slab<Member>,
    /// For each member, as of this tick. Apart from the rest, they fit in the cache.
    presences: Vec<Presence>,
    /// Whether any member has ever been wider than a cell.
    has_large: bool,
    /// Whether any has ever been frozen.
    has_frozen: bool,
    tick: u64,
    /// The map that the bookings were checked against.
    revision: Option<Revision>,
    scratch: booking::Scratch,
}

impl std::ops::Index<AgentIndex> for Crowd {
    type Output = Member;

    #[inline]
    fn index(&self, who: AgentIndex) -> &Member {
        &self.members[who as usize]
    }
}

impl std::ops::IndexMut<AgentIndex> for Crowd {
    #[inline]
    fn index_mut(&mut self, who: AgentIndex) -> &mut Member {
        &mut self.members[who as usize]
    }
}

impl Crowd {
    /// An agent's number, if it is a member.
    #[inline]
    fn index_of(&self, id: AgentId, agent: &AgentState) -> Option<AgentIndex> {
        agent
            .slot
            .filter(|&who| self.members.get(who as usize).is_some_and(|member| member.id == id))
    }
}
