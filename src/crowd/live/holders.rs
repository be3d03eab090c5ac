//! Who has each kind of hold on each cell.

use crate::{crowd::pibt::AgentIndex, geometry::Node};

#[derive(Clone, Copy)]
pub(super) enum Hold {
    On,
    Leaving,
    Booked,
    /// The cell is an idle agent's home, or the place that one has been given around a goal.
    Claimed,
}

/// Most cells that are asked about are free. A byte a cell tells so, and stays in the processor's
/// cache when the numbers do not. Memory that stays zero is never touched.
#[derive(Default)]
pub(super) struct Holders {
    held: Vec<u8>,
    agents: Vec<[AgentIndex; 4]>,
}

impl Holders {
    pub fn new(cells: usize) -> Self {
        Self { held: vec![0; cells], agents: vec![[0; 4]; cells] }
    }

    pub fn is_empty(&self) -> bool {
        self.held.is_empty()
    }

    #[inline]
    pub fn get(&self, node: Node, hold: Hold) -> Option<AgentIndex> {
        let kinds = self.held.get(node as usize)?;
        (kinds >> hold as u8 & 1 == 1).then(|| self.agents[node as usize][hold as usize])
    }

    #[inline]
    pub fn set(&mut self, node: Node, hold: Hold, who: AgentIndex) {
        self.held[node as usize] |= 1 << hold as u8;
        self.agents[node as usize][hold as usize] = who;
    }

    /// Does nothing if another has taken the hold over.
    #[inline]
    pub fn release(&mut self, node: Node, hold: Hold, who: AgentIndex) {
        let is_own = self.agents[node as usize][hold as usize] == who;
        self.held[node as usize] &= !(u8::from(is_own) << hold as u8);
    }
}
