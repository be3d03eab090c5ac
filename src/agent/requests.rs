//! The queue of agents that wait for a search, and what each does with its answer.

use std::collections::VecDeque;

use super::{AgentId, AgentState, Status, WayChange, cursor::Cursor};
use crate::{
    geometry::Cost,
    index::IndexedMap,
    query::Request,
    route::{NoRoute, Route, legs},
};

#[derive(Clone, Default)]
pub(crate) struct RequestQueue {
    /// Those that have yet to be put in order, with whether each is urgent.
    new: Vec<(u64, AgentId, bool)>,
    /// Agents with no valid route.
    urgent: VecDeque<AgentId>,
    /// Agents that might do better.
    optional: VecDeque<AgentId>,
    popped: u32,
}

/// What an agent has made of a search's result.
pub(crate) enum Answer {
    /// The route that it has is as good.
    Unchanged,
    Adopted(Route),
    Failed(NoRoute),
}

impl RequestQueue {
    /// Queues an agent whose route, if it has one, will not do.
    pub fn ask(&mut self, id: AgentId, agent: &mut AgentState) {
        agent.progress.note_change(WayChange::Revised);
        let (was_valid, intent) = (std::mem::take(&mut agent.progress.is_valid), &mut agent.intent);
        let is_waiting = intent.status == Status::Queued && !was_valid;
        if intent.destination.is_some() && intent.status != Status::Searching && !is_waiting {
            intent.status = Status::Queued;
            self.new.push((agent.order, id, true));
        }
    }

    /// Queues an agent that might do better.
    pub fn suggest(&mut self, id: AgentId, agent: &mut AgentState) {
        if matches!(agent.status(), Status::Following | Status::Failed(_)) {
            agent.intent.status = Status::Queued;
            self.new.push((agent.order, id, false));
        }
    }

    /// The urgent come first, but one turn in four is for the others.
    pub fn pop(&mut self) -> Option<AgentId> {
        self.new.sort_by_key(|it| it.0);
        for (_, id, is_urgent) in self.new.drain(..) {
            if is_urgent { &mut self.urgent } else { &mut self.optional }.push_back(id);
        }
        self.popped = self.popped.wrapping_add(1);
        let optional_first =
            self.popped.is_multiple_of(4).then(|| self.optional.pop_front()).flatten();
        optional_first.or_else(|| self.urgent.pop_front()).or_else(|| self.optional.pop_front())
    }

    /// Returns an agent whose search never began to the head of the queue.
    pub fn put_back(&mut self, id: AgentId, agent: &mut AgentState) {
        agent.intent.status = Status::Queued;
        if agent.progress.is_valid { &mut self.optional } else { &mut self.urgent }.push_front(id);
    }

    pub fn waiting(&self) -> usize {
        self.new.len() + self.urgent.len() + self.optional.len()
    }

    pub fn rename(&mut self, mut name: impl FnMut(AgentId) -> AgentId) {
        let new = self.new.iter_mut().map(|it| &mut it.1);
        new.chain(&mut self.urgent).chain(&mut self.optional).for_each(|id| *id = name(*id));
    }
}

impl AgentState {
    /// The search that it would ask for now.
    pub fn request(&self) -> Option<Request> {
        self.intent.request(self.cell())
    }

    /// Has it wait where it is for a search. `false` means that its entry in the queue was stale.
    pub fn begin_search(&mut self) -> bool {
        let is_queued = self.status() == Status::Queued;
        if is_queued {
            self.intent.status = Status::Searching;
        }
        is_queued
    }

    /// Makes any entry or search that it has on its grid stale, before it asks on another.
    pub fn withdraw(&mut self) {
        self.intent.status = Status::Idle;
    }

    /// Takes the result of its search. After [`Answer::Failed`] the caller must have it [`fail`](Self::fail).
    #[inline]
    pub fn receive<'a>(
        &mut self,
        result: Result<Route, NoRoute>,
        map: &IndexedMap,
        old: impl FnOnce() -> Option<&'a Route>,
    ) -> Answer {
        let layered = self.profile(map).has_layers().then(|| self.view(map));
        let Self { progress, intent, .. } = self;
        (intent.status, progress.has_turned) = (Status::Following, false);
        let route = match result {
            Ok(route) => route,
            Err(reason) => return Answer::Failed(reason),
        };
        let short_at = (!route.reaches).then(|| route.goal());
        // What the rest of its old route costs now, and what the new one does apart from cost layers.
        let (known, bare) = layered.as_ref().map_or((progress.remaining, route.cost), |view| {
            let known = legs::cost(view, progress.cell, progress.legs_ahead(old()), |_| true);
            let bare = legs::costs(view, route.start, route.legs.iter().copied(), |_| true);
            (
                view.prices.cost(known.unwrap_or(u64::MAX)),
                bare.map_or(route.cost, |it| view.prices.cost(it[0])),
            )
        });
        if progress.is_valid
            && route.cost + progress.slack >= known
            && progress.short_at == short_at
        {
            return Answer::Unchanged;
        }
        // A longer way that it has chosen is no hold-up.
        let sets_off = !progress.is_valid || bare > progress.remaining;
        progress.note_change(if sets_off { WayChange::SetOff } else { WayChange::Revised });
        if !progress.is_valid {
            if layered.is_some() {
                progress.commitment.note_forced_switch([progress.remaining, bare]);
            }
        } else if layered.is_some() {
            progress.commitment.note_switch([progress.remaining, bare]);
        }
        (progress.is_valid, progress.remaining, progress.slack) = (true, bare, Cost::ZERO);
        (progress.cursor, progress.short_at) = (Cursor::start(&route), short_at);
        Answer::Adopted(route)
    }
}
