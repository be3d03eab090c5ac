//! Tells when an agent is getting nowhere.

use crate::geometry::{Cell, Cost};

/// Its clocks count the cost that the agent could have covered.
pub(crate) struct StallClock {
    /// The least that has been left of its route.
    best: Cost,
    /// The time since that fell.
    pub stalled: u64,
    /// A cell that it has been near for a while, and for how long.
    spot: (Cell, u64),
    /// The time of `stalled` until which it does not try again.
    pub rests_until: u64,
    pub is_stuck: bool,
    /// Whether it is stuck, and not in one of its ever rarer spells of trying everything again.
    pub is_calm: bool,
    /// Whether it is stuck with few others around, so that waiting its turn will not help.
    pub is_stranded: bool,
}

impl StallClock {
    /// Backing out of a corridor is no progress, but it is given so many times longer.
    const ROAMING: u64 = 16;

    pub fn new(cell: Cell) -> Self {
        Self {
            best: Cost(u64::MAX),
            stalled: 0,
            rests_until: 0,
            spot: (cell, 0),
            is_stuck: false,
            is_calm: false,
            is_stranded: false,
        }
    }

    /// Lets time pass, and tells whether the agent has just become stuck.
    pub fn tick(&mut self, cell: Cell, remaining: Cost, elapsed: u64, patience: u64) -> bool {
        if remaining < self.best {
            *self = Self { best: remaining, ..Self::new(cell) };
        }
        if (cell - self.spot.0).abs().max_element() >= 3 {
            self.spot = (cell, 0);
        }
        self.stalled = self.stalled.saturating_add(elapsed);
        self.spot.1 = self.spot.1.saturating_add(elapsed);
        let is_stuck = self.spot.1 > patience || self.stalled / Self::ROAMING > patience;
        let newly = is_stuck && !self.is_stuck;
        self.is_stuck |= is_stuck;
        let spell = || self.spot.1.max(self.stalled / Self::ROAMING) / patience;
        self.is_calm = is_stuck && (spell() < 2 || !spell().is_power_of_two());
        newly
    }
}
