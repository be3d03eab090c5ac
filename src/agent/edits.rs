//! What edits do to agents: they turn back, are dug out, or search again.

use super::{AgentId, AgentState, RequestQueue, Status, Stride, impact::Impact};
use crate::{
    geometry::{Cell, StepKind},
    index::IndexedMap,
    map::{Edit, Revision},
    route::Route,
};

/// The edits of one tick, for each agent in turn to react to.
pub(crate) struct EditReview<'a> {
    map: &'a IndexedMap,
    /// `None` if any route may have changed.
    edits: Option<Vec<Edit>>,
    impacts: Vec<Impact<'a>>,
}

impl<'a> EditReview<'a> {
    pub fn since(map: &'a IndexedMap, before: Revision) -> Self {
        // An impact bounds what a change to a cell can do, but not one to a link.
        let edits = map.journal().since(before);
        let local =
            edits.filter(|edits| edits.clone().all(|edit| matches!(edit, Edit::Terrain { .. })));
        Self { map, edits: local.map(Iterator::collect), impacts: Vec::new() }
    }

    /// Returns the cell that the agent was buried in, if it has been put on another.
    pub fn react(
        &mut self,
        id: AgentId,
        agent: &mut AgentState,
        route: Option<&Route>,
        queue: &mut RequestQueue,
    ) -> Option<Cell> {
        let map = self.map;
        let rescue = buried_at(id, agent, map, queue)
            .and_then(|from| Some((from, map.nearest_open(from, agent.profile(map))?)));
        if let Some((_, to)) = rescue {
            agent.displace(id, map, to, queue);
        }
        if agent.intent.destination.is_some() {
            self.review_route(id, agent, route, queue);
        }
        rescue.map(|(from, _)| from)
    }

    fn review_route(
        &mut self,
        id: AgentId,
        agent: &mut AgentState,
        route: Option<&Route>,
        queue: &mut RequestQueue,
    ) {
        let Some(edits) = &self.edits else { return queue.ask(id, agent) };
        let profile = agent.profile(self.map);
        let known = self.impacts.iter().position(|impact| impact.view.profile == *profile);
        let known = known.unwrap_or_else(|| {
            self.impacts.push(Impact::new(self.map, profile, edits));
            self.impacts.len() - 1
        });
        let impact = &self.impacts[known];
        match route.filter(|_| agent.progress.is_valid) {
            Some(route) if impact.spoils(&agent.progress, route) => queue.ask(id, agent),
            Some(_) if impact.may_shorten(agent) => queue.suggest(id, agent),
            None if matches!(agent.status(), Status::Failed(_)) && impact.improves_anything() => {
                queue.suggest(id, agent);
            }
            _ => {}
        }
    }
}

/// The blocked cell that an agent is in, if any. One that can still turn back from a step does.
fn buried_at(
    id: AgentId,
    agent: &mut AgentState,
    map: &IndexedMap,
    queue: &mut RequestQueue,
) -> Option<Cell> {
    if let Some(stride) = agent.progress.stride
        && let Some(step) = stride.step
    {
        let (leaps, leaving) = (step.kind != StepKind::Walk, stride.fraction() < 0.5);
        let can_return = agent.can_stand(map, step.from);
        // It is still at the near end of a link, so it must leave at once if that has closed.
        if stride.is_link() && !can_return {
            agent.progress.stride = Some(Stride { done: stride.total, ..stride });
        }
        let is_spoilt = if leaving && !leaps && !stride.returning {
            agent.view(map).cost_of(step).is_none()
        } else {
            !agent.can_stand(map, step.to)
        };
        if leaving && !leaps && !can_return {
            return Some(step.from);
        }
        if is_spoilt && can_return && (leaving || leaps) {
            (agent.progress.cell, agent.progress.stride) =
                (step.from, (!stride.is_link()).then(|| stride.reversed()));
            agent.progress.leave_route();
            queue.ask(id, agent);
        }
    }
    let can_stand = agent.can_stand(map, agent.cell());
    agent.progress.has_footing |= can_stand;
    (agent.progress.has_footing && !can_stand).then_some(agent.cell())
}
