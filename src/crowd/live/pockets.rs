//! Lets agents out of a full pocket, such as rooms that have one door between them.
//!
//! PIBT gets the agent of highest priority through only if those that it pushes have somewhere to go.
//! One at the door of a full pocket would keep it shut for good, and a jam would spread from there.

use super::{Crowd, member::Role};
use crate::crowd::pibt::AgentIndex;

/// An agent tries for so many steps to push its way in.
const PATIENCE: u64 = 8;
/// Fewer than so many are no pocket, and the swap rule or a joint plan gets them out.
const FEWEST: usize = 8;
/// Those who are at most so many steps from the door are let out together.
const DEPTH: usize = 32;
/// They get so many steps' lead, the nearest first, so that they also pass the queue outside.
const FAVOUR: u64 = 128;

impl Crowd {
    /// If an agent has long failed to push others, those of them that want to come out through its
    /// cell go before it from now on.
    #[inline]
    pub(super) fn let_out(&mut self, who: AgentIndex, unmoved: &[AgentIndex]) {
        let member = &self[who];
        let has_waited = || self.now - member.stall.advanced > member.steps(PATIENCE);
        if unmoved.len() < FEWEST || !member.held || !has_waited() {
            return;
        }
        let (door, priority) = (member.occupancy.cell, member.own_priority());
        for &other in unmoved {
            let (member, inside) = (&self[who], &self[other]);
            let is_equal = [member, inside].iter().all(|it| it.role == Role::Own && !it.is_idle)
                && member.yields_to(inside)
                && inside.yields_to(member);
            let Some(lead) = inside.own_priority().checked_sub(priority).filter(|_| is_equal)
            else {
                continue;
            };
            let steps =
                inside.way.moves(self.lattice.shape).take(DEPTH).position(|it| it.1 == door);
            if let Some(steps) = steps {
                let favour = lead + inside.steps(FAVOUR - steps as u64);
                self[other].favour += favour;
            }
        }
    }
}
