//! Makes way where either of two agents is wide, so that one step aside is not enough.
//!
//! The one that yields goes to the nearest refuge, a cell clear of the other's way, and waits there
//! until that one has passed. If it has none, the other backs out instead.

use rustc_hash::FxHashSet;

use super::{
    Crowd, Mobility,
    cell_search::CellSearch,
    holders::Hold,
    member::{Member, Role},
    scoring::alignment,
};
use crate::{
    crowd::pibt::AgentIndex,
    geometry::{Cell, Step},
    index::IndexedMap,
};

/// How many steps of the other's way a refuge is clear of, besides the width of both.
const CLEAR: usize = 10;
/// How many steps ahead an agent asks others to make way.
const NOTICE: usize = 2;
/// The most cells that are searched for a refuge.
const MOST_CELLS: usize = 256;
/// It stops waiting once the other has got nowhere for so many steps.
const PATIENCE: u64 = 6;

#[derive(Clone)]
pub(super) struct Evasion {
    pub who: AgentIndex,
    other: AgentIndex,
    /// The cells from its refuge back to where it is.
    path: Vec<Cell>,
}

impl Crowd {
    pub(super) fn make_way(&mut self, due: &[AgentIndex], map: &IndexedMap, work: &mut u64) {
        if !self.has_large {
            return;
        }
        let mut evasions = std::mem::take(&mut self.evasions);
        evasions.retain_mut(|evasion| self.evade(evasion));
        self.evasions = evasions;
        for &who in due {
            let member = &self[who];
            if member.role != Role::Own || member.is_idle || member.stall.is_stuck || *work == 0 {
                continue;
            }
            let Some(other) = self.in_the_way(who) else { continue };
            if self[other].yields_to(&self[who]) && self.begin_evasion([other, who], map, work) {
                continue;
            }
            if !self[other].is_idle
                && self[who].mobility == Mobility::Yielding
                && self.begin_evasion([who, other], map, work)
            {
                // The other must keep its right of way, or they would take turns to back out.
                let lead = self[other].own_priority().saturating_sub(self[who].own_priority());
                let member = &mut self[who];
                member.since += lead.min(member.steps(4096)) + member.steps(64);
            }
        }
    }

    /// The first ahead of an agent that it outranks and must get past, where either is wide.
    fn in_the_way(&self, who: AgentIndex) -> Option<AgentIndex> {
        let (member, step) = (&self[who], self[who].wanted?);
        let is_held_up = self.now - member.stall.advanced > member.steps(2);
        let meets = |other: AgentIndex| {
            let it = &self[other];
            (member.is_wide() || it.is_wide())
                && matches!(it.role, Role::Own | Role::Queuing)
                && !it.is_immovable()
                && (member.priority, who) < (it.priority, other)
                && (it.is_idle
                    || alignment(step, it) < 0
                    || (is_held_up && it.occupancy.step.is_none()))
                && !(it.is_idle && self.overlap((who, member.way.end), (other, it.way.end)))
        };
        let mut ahead = member.way.moves(self.lattice.shape).take(NOTICE);
        ahead.find_map(|(_, cell)| self.find((who, cell), Hold::On, |it| meets(it).then_some(it)))
    }

    /// Whether two agents would share a cell, each at a place.
    fn overlap(&self, (who, at): (AgentIndex, Cell), (other, there): (AgentIndex, Cell)) -> bool {
        self[who].footprint.meets(at, (self[other].footprint, there))
    }

    /// Where an agent is, and the next places that it means to be.
    fn places_ahead(&self, who: AgentIndex, other: &Member) -> impl Iterator<Item = Cell> {
        let member = &self[who];
        let count = CLEAR + 2 * (member.footprint.reach() + other.footprint.reach()) as usize;
        let ahead = member.way.moves(self.lattice.shape).take(count).map(|it| it.1);
        std::iter::once(member.way.start).chain(ahead)
    }

    pub(super) fn drop_evasions_of(&mut self, who: AgentIndex) {
        self.evasions.retain(|it| it.who != who && it.other != who);
    }

    /// Sends an agent to a refuge from another, if it has one.
    fn begin_evasion(
        &mut self,
        [who, other]: [AgentIndex; 2],
        map: &IndexedMap,
        work: &mut u64,
    ) -> bool {
        let member = &self[who];
        let swath: FxHashSet<_> = self
            .places_ahead(other, member)
            .flat_map(|at| self[other].footprint.under(at))
            .collect();
        let (mover, start) = (member.rules.on(map), member.way.start);
        // Of equally near refuges it takes one that is empty, and on its own way.
        let aim = member.way.moves(self.lattice.shape).take(CLEAR).last().map_or(start, |it| it.1);
        let measure = |cell| {
            let is_open = self.fixed_on((who, cell)).is_none()
                && !self.overlap((who, cell), (other, self[other].way.start));
            let crowding = 8 * u64::from(self.find((who, cell), Hold::On, Some).is_some());
            is_open.then(|| {
                let [near, far] =
                    [start, aim].map(|it| (16 * mover.view.crow_flight(cell, it)).isqrt());
                4 * near + far + 4 * crowding
            })
        };
        let (mut search, mut looked) = (CellSearch::new(start), 0);
        let cells = std::iter::from_fn(|| search.next(&mover, measure)).take(MOST_CELLS);
        let refuge = cells
            .inspect(|_| looked += 1)
            .find(|&at| member.footprint.all(at, |it| !swath.contains(&it)));
        self.charge(work, (swath.len() + 8 * looked) as u64);
        let Some(refuge) = refuge else { return false };
        let mut evasion = Evasion { who, other, path: search.cells_to(refuge) };
        let goes_on = self.evade(&mut evasion);
        self.evasions.extend(goes_on.then_some(evasion));
        goes_on
    }

    /// Gives an agent its next step toward its refuge, or none. Tells whether it must go on with that.
    fn evade(&mut self, Evasion { who, other, path }: &mut Evasion) -> bool {
        let (who, other) = (*who, *other);
        let (member, passer) = (&self[who], &self[other]);
        let here = member.occupancy.cell;
        path.pop_if(|&mut last| last != here);
        let has_stopped =
            self.now - passer.stall.flowed.max(member.stall.flowed) > passer.steps(PATIENCE);
        if path.last() != Some(&here)
            || passer.is_idle
            || passer.role == Role::Planned
            || has_stopped
            || passer.is_immovable()
            || member.mobility != Mobility::Yielding
            || member.role == Role::Planned
        {
            return false;
        }
        let next =
            path.len().checked_sub(2).map(|nth| Step::between(self.lattice, here, path[nth]));
        let own = if member.is_idle { Some(member.way.end) } else { member.wanted.map(|it| it.to) };
        let is_in_way =
            |at| self.places_ahead(other, member).any(|it| self.overlap((who, at), (other, it)));
        if next.is_none() && !own.is_some_and(is_in_way) {
            return false;
        }
        let (priority, flowed) = (passer.priority.saturating_sub(1), passer.stall.flowed);
        let member = &mut self[who];
        (member.wanted, member.role) = (next, Role::Evading);
        if next.is_some() {
            member.priority = member.priority.min(priority);
        }
        member.stall.flowed = member.stall.flowed.max(flowed);
        true
    }
}
