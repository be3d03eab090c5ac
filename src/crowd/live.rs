//! Agents that never overlap, each at its own pace.
//!
//! Each books its next cell before it steps there. A tick has three parts: [`membership`] takes in
//! what has happened to the agents, [`booking`] chooses their next cells, and then each walks as far
//! as its [`CrowdPermit`] lets it.
//!
//! PIBT chooses every step, in [`timestep`] and [`scoring`]. The rest decide which step an agent wants:
//!
//! - [`rerouting`] finds it a way that minds the [`traffic`], and [`steering`] keeps it to that.
//! - [`corridors`] has it wait its turn, and [`gathering`] gives it a place around its goal.
//! - [`pockets`] lets it out of a dead end that is full.
//! - [`evasion`] takes it out of a wide agent's way, and [`deadlock`] out of what PIBT cannot solve.

mod area;
mod booking;
mod cell_search;
mod corridors;
mod deadlock;
mod evasion;
mod following;
mod gathering;
mod holders;
mod member;
mod membership;
mod mover;
mod pockets;
mod readiness;
mod rerouting;
mod reservations;
mod scoring;
#[cfg(plugin)]
mod snapshot;
mod splice;
mod stall;
mod steering;
#[cfg(test)]
mod tests;
mod timestep;
mod traffic;
mod traffic_search;
mod way;

use rustc_hash::FxHashMap;
use slab::Slab;

#[cfg_attr(
    not(plugin),
    allow(unused_imports, reason = "only the plugin has an interface to it")
)]
pub(crate) use self::following::CrowdPermit;
use self::member::Member;
#[cfg(plugin)]
pub(crate) use self::snapshot::CrowdSnapshot;
use super::{
    pibt::AgentIndex,
    right_of_way::{Mobility, Precedence},
};
use crate::{
    agent::{AgentId, AgentState, RequestQueue},
    geometry::{Bounds, Cell, Lattice},
    index::IndexedMap,
    map::Revision,
    route::Route,
};

/// A time on a crowd's clock, or a length of time.
pub(crate) type Micros = u64;

/// The solid agents of one grid, wherever the caller keeps them.
pub(crate) trait Agents {
    fn edit<T>(&mut self, id: AgentId, edit: impl FnOnce(Participant) -> T) -> Option<T>;
}

/// One solid agent, and what the game allows it in this tick.
pub(crate) struct Participant<'a> {
    pub id: AgentId,
    pub state: &'a mut AgentState,
    pub route: Option<&'a Route>,
    /// How much cost it covers in the tick.
    pub allowance: u64,
    /// How long a straight step takes it, which is at least a tick.
    pub step_time: Micros,
    pub terrain_sets_pace: bool,
    /// Whether the game chose its route.
    pub keeps_route: bool,
    pub precedence: Precedence,
    /// How many steps' time it may make no progress before it is stuck.
    pub patience: u32,
    pub steps_left: Option<u32>,
    pub mobility: Mobility,
    /// Whether the game moves it, so that the crowd may not put it elsewhere.
    pub is_self_moved: bool,
}

impl Participant<'_> {
    fn has_valid_route(&self) -> bool {
        self.route.is_some() && self.state.progress.is_valid() && !self.state.intent.is_idle()
    }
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
    /// It has been given another route, after it had set out.
    Rerouted,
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
    holders: holders::Holders,
    traffic: traffic::Traffic,
    members: Slab<Member>,
    groups: gathering::Groups,
    /// By the first cell of the corridor that each is for.
    requests: FxHashMap<Cell, corridors::Request>,
    evasions: Vec<evasion::Evasion>,
    plans: Vec<deadlock::JointPlan>,
    router: rerouting::Router,
    /// Those that agents have taken up in this tick.
    routes: Vec<(AgentId, Route)>,
    /// The work that it may do, or below zero what it owes.
    credit: i64,
    overdrawn: u64,
    now: Micros,
    /// Whether any member is idle, frozen or stuck.
    has_standing: bool,
    /// Whether any member has ever been wider than a cell.
    has_large: bool,
    /// Whether any is frozen between two cells.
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
    /// The routes that the caller must give agents, before they next move.
    pub fn take_routes(&mut self) -> impl Iterator<Item = (AgentId, Route)> {
        self.routes.drain(..)
    }

    /// An agent's number, if it is a member.
    #[inline]
    fn index_of(&self, id: AgentId, agent: &AgentState) -> Option<AgentIndex> {
        agent
            .slot
            .filter(|&who| self.members.get(who as usize).is_some_and(|member| member.id == id))
    }
}
