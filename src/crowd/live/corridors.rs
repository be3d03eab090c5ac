//! Corridors one cell wide are taken in turns, in convoys.
//!
//! An agent waits short of one while any inside is coming its way. One that has waited long leaves
//! a request at its end, and those at the other then stop going in.

use super::{
    Crowd, Micros, Mobility, holders::Hold, member::Role, mover::Mover, scoring::alignment,
};
use crate::{crowd::pibt::AgentIndex, geometry::Step};

/// No corridor is followed further than this.
const LONGEST: usize = 256;
/// A shorter one, such as a door or a warehouse's aisle, passes more if they push through as they come.
const SHORTEST: u64 = 6;
/// An agent waits so many steps short of one, to leave room for those that come out.
const MOUTH: usize = 2;
/// It asks for its turn once it has waited so many steps, besides twice the corridor's length.
const PATIENCE: u64 = 16;
/// A queue is of those who are at most so many steps from the corridor.
const QUEUE: usize = 8;

/// An agent's wish to go in at the end of a corridor.
#[derive(Clone, Copy)]
pub(super) struct Request {
    who: AgentIndex,
    waiting_since: Micros,
    pub until: Micros,
}

impl Crowd {
    /// Notes whom an agent waits for before a step, and tells whether it must queue.
    #[inline]
    pub(super) fn must_queue(&mut self, who: AgentIndex, step: Step, mover: &Mover) -> bool {
        let (member, place, shape) = (&self[who], (who, step.to), self.lattice.shape);
        let ahead =
            self.find(place, Hold::On, Some).or_else(|| self.find(place, Hold::Booked, Some));
        let is_in_queue = |&other: &AgentIndex| {
            let other = &self[other];
            let is_own = |cell| member.way.moves(shape).take(QUEUE + 2).any(|it| it.1 == cell);
            other.role == Role::Queuing
                && other.booked.is_none()
                && alignment(step, other) >= 0
                && other
                    .way
                    .moves(shape)
                    .take(QUEUE)
                    .any(|it| mover.is_corridor(it.1) && is_own(it.1))
        };
        let mut awaited = None;
        if matches!(member.role, Role::Own | Role::Queuing) && !member.is_idle {
            awaited = ahead.filter(is_in_queue).or_else(|| self.oncoming(who, mover));
            self[who].role = if awaited.is_some() { Role::Queuing } else { Role::Own };
        }
        if let Some(other) = awaited.or(ahead) {
            self.wait_for(who, other);
        }
        awaited.is_some()
    }

    /// The agent that one must let out of a corridor that it is about to enter.
    #[inline]
    fn oncoming(&mut self, who: AgentIndex, mover: &Mover) -> Option<AgentIndex> {
        let (member, now) = (&self[who], self.now);
        let mut before = member.way.start;
        if mover.is_corridor(before) {
            return None;
        }
        let mut cells = member.way.moves(self.lattice.shape).map(|it| it.1);
        let first = cells.by_ref().take(MOUTH).find(|&cell| {
            let is_corridor = mover.is_corridor(cell);
            before = if is_corridor { before } else { cell };
            is_corridor
        })?;
        let (mut length, mut oncoming) = (0, None);
        let inside = cells.take(LONGEST).take_while(|&cell| mover.is_corridor(cell));
        for cell in std::iter::once(first).chain(inside) {
            let heading = (cell - before).signum();
            let opposes = |other: AgentIndex| {
                let it = &self[other];
                let step = it.booked.or(it.wanted).filter(|_| it.mobility != Mobility::Frozen);
                step.is_some_and(|step| (step.to - step.from).dot(heading) < 0 || step.to == before)
                    && !it.stall.is_stuck
                    && !it.is_idle
            };
            let holder = |hold| self.find((who, cell), hold, |it| opposes(it).then_some(it));
            oncoming = oncoming.or_else(|| holder(Hold::On)).or_else(|| holder(Hold::Booked));
            (before, length) = (cell, length + 1);
        }
        if length < SHORTEST {
            return None;
        }
        let waiting_since = member.stall.advanced;
        let request = self.requests.get(&before).filter(|it| {
            it.until > now
                && (it.waiting_since, it.who) < (waiting_since, who)
                && self.members.contains(it.who as usize)
        });
        let oncoming = oncoming.or(request.map(|it| it.who))?;
        if now - waiting_since > member.steps(2 * length + PATIENCE) {
            let own = Request { who, waiting_since, until: now + member.steps(4) };
            let known = self.requests.entry(first).or_insert(own);
            if known.until <= now || known.waiting_since >= waiting_since {
                *known = own;
            }
        }
        Some(oncoming)
    }
}
