//! Tells when an agent is getting nowhere.

use super::{Crowd, Micros, holders::Hold};
use crate::{crowd::pibt::AgentIndex, geometry::Cell};

/// Backing out of a corridor is no progress, but it is given so many times longer.
const ROAMING: u64 = 16;
/// No queue is followed further than this, which also ends the walk round a ring.
const LONGEST_QUEUE: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct StallClock {
    /// The fewest steps that its way has had left.
    pub best: u32,
    /// When that last fell.
    pub advanced: Micros,
    /// When it last advanced, or anyone did that it was waiting for, at any remove.
    pub flowed: Micros,
    /// A cell that it has been near, and since when.
    spot: (Cell, Micros),
    /// How often it has looked for a way out since it advanced.
    pub attempts: u8,
    /// Whether its last step was progress.
    pub is_advancing: bool,
    pub is_stuck: bool,
}

impl StallClock {
    pub fn new(cell: Cell, steps: u32, now: Micros) -> Self {
        let spot = (cell, now);
        Self {
            best: steps,
            advanced: now,
            flowed: now,
            spot,
            attempts: 0,
            is_advancing: true,
            is_stuck: false,
        }
    }

    #[inline]
    pub fn note_step(&mut self, cell: Cell, steps: u32, now: Micros) {
        self.is_advancing = false;
        if steps < self.best {
            *self = Self::new(cell, steps, now);
        } else if (cell - self.spot.0).abs().max_element() >= 3 {
            self.spot = (cell, now);
        }
    }

    /// A way of another length is neither progress nor a setback.
    pub fn note_other_way(&mut self, [old, new]: [u32; 2]) {
        self.best = self.best.saturating_add(new).saturating_sub(old);
    }

    #[inline]
    pub fn has_run_out(&self, patience: Micros, now: Micros) -> bool {
        let waited = now - self.flowed;
        waited > patience && (now - self.spot.1 > patience || waited / ROAMING > patience)
    }
}

impl Crowd {
    /// One agent waits for another, or makes way for it.
    #[inline]
    pub(super) fn wait_for(&mut self, who: AgentIndex, other: AgentIndex) {
        let it = &self[other];
        // The idle stand, or come and go, without anyone getting anywhere.
        if !it.is_immovable() && (!it.is_idle || (self[who].is_idle && it.way.steps > 0)) {
            self[who].stall.flowed = self[who].stall.flowed.max(self[other].stall.flowed);
        }
    }

    /// Whether neither an agent nor any that it waits for has advanced for some time.
    pub(super) fn has_stopped_flowing(&mut self, who: AgentIndex, time: Micros) -> bool {
        let has_stopped = |crowd: &Self| crowd.now - crowd[who].stall.flowed > time;
        has_stopped(self) && {
            self.look_along_queue(who);
            has_stopped(self)
        }
    }

    /// Looks along the queue that an agent is in, since word of progress passes back only slowly.
    pub(super) fn look_along_queue(&mut self, who: AgentIndex) {
        let mut ahead = who;
        for _ in 0..LONGEST_QUEUE {
            let next = self[ahead].wanted.and_then(|it| self.find((ahead, it.to), Hold::On, Some));
            let Some(next) = next.filter(|&it| it != who && !self[it].is_immovable()) else {
                break;
            };
            self.wait_for(who, next);
            ahead = next;
        }
    }
}
