//! Keeps an agent from dithering while cost layers change.
//!
//! It looks for a better route at most once a step. After a change of mind that lengthens its way,
//! it keeps to the new one for as many steps as all such changes have added to this trip. So a dodge
//! costs it a step's attention, while danger that swaps between two doors soon finds it committed.

use super::{AgentId, AgentState, Progress, RequestQueue};
use crate::geometry::Cost;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Commitment {
    /// What its changes of mind have added to the trip, in 16ths of a step.
    added: u32,
    /// How many it must take before it looks again.
    steps: u32,
    /// Whether a layer has changed since it last looked.
    is_outdated: bool,
    /// Whether it has had a route for this order.
    has_begun: bool,
}

impl Commitment {
    #[inline]
    pub fn note_step(&mut self) {
        self.steps = self.steps.saturating_sub(1);
    }

    /// It has had to take another route, as for a goal that has moved. Only a much longer one is a change of mind.
    pub fn note_forced_switch(&mut self, [old, new]: [Cost; 2]) {
        if std::mem::replace(&mut self.has_begun, true) {
            self.note_switch([old + Cost::from_steps(3.0), new]);
        }
    }

    /// What is left of its trip has gone from one cost to another, apart from cost layers.
    pub fn note_switch(&mut self, [old, new]: [Cost; 2]) {
        if new >= old {
            let more = (new.0 - old.0) / (Cost::STEP.0 / 16) + 1;
            self.added = self.added.saturating_add(more.try_into().unwrap_or(u32::MAX));
            self.steps = self.steps.max(self.added / 16);
        }
    }
}

impl AgentState {
    /// Forgets its changes of mind, for a new order.
    pub fn take_order(&mut self) {
        self.intent.order = self.intent.order.wrapping_add(1);
        self.progress.commitment = Commitment::default();
    }

    /// Whether it must keep to its route for now, even if its goal moves.
    pub fn is_committed(&self) -> bool {
        let Progress { commitment, is_valid, remaining, .. } = &self.progress;
        commitment.steps > 1 && *is_valid && *remaining > Cost::from_steps(3.0)
    }

    /// Has it look for a better route as soon as it may.
    pub(super) fn reconsider(&mut self, id: AgentId, queue: &mut RequestQueue) {
        self.progress.commitment.is_outdated = true;
        if self.is_due_to_reconsider() {
            self.reconsider_now(id, queue);
        }
    }

    #[inline]
    pub fn is_due_to_reconsider(&self) -> bool {
        self.progress.commitment.is_outdated && self.progress.commitment.steps == 0
    }

    pub fn reconsider_now(&mut self, id: AgentId, queue: &mut RequestQueue) {
        let commitment = &mut self.progress.commitment;
        (commitment.is_outdated, commitment.steps) = (false, self.progress.stride.is_some().into());
        queue.suggest(id, self);
    }
}
