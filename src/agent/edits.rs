//! What edits do to agents: they turn back, are dug out, or search again.

use super::{
    AgentId, AgentState, Hold, MapBefore, RequestQueue, Status, Stride, digging::Exits,
    impact::Impact, pose::Trail,
};
use crate::{
    geometry::{Cell, Cost, StepKind},
    index::IndexedMap,
    map::{Edit, Profile},
    route::Route,
};

/// The work of a route across a weighted map of 512².
const TYPICAL_SEARCH: u64 = 1500;

/// The edits of one tick, for each agent in turn to react to.
pub(crate) struct EditReview<'a> {
    map: &'a IndexedMap,
    before: &'a MapBefore,
    /// `None` if any route may have changed.
    edits: Option<Vec<Edit>>,
    /// Whether they are all to cost layers, which bury nobody.
    only_layers: bool,
    impacts: Vec<Impact<'a>>,
    exits: Vec<(bool, Exits<'a>)>,
    /// Those whose routes may have been beaten, by a rough bound: each with its impact and the way it has left.
    doubted: Vec<(AgentId, usize, Cost)>,
}

/// What has become of an agent, that the game can see.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reaction {
    /// It was buried in this cell, and has been put on another.
    Displaced(Cell),
    /// The grid no longer reaches its cell.
    LeftOutside,
    /// It is where it was, but must be shown afresh.
    Shifted,
}

impl<'a> EditReview<'a> {
    pub fn since(map: &'a IndexedMap, before: &'a MapBefore) -> Self {
        let edits: Option<Vec<_>> = map.journal().since(before.revision).map(Iterator::collect);
        let is_layer = |edit: &Edit| matches!(edit, Edit::Layer { .. });
        let only_layers = edits.as_ref().is_some_and(|edits| edits.iter().all(is_layer));
        Self {
            map,
            before,
            edits,
            only_layers,
            impacts: Vec::new(),
            exits: Vec::new(),
            doubted: Vec::new(),
        }
    }

    pub fn react(
        &mut self,
        id: AgentId,
        agent: &mut AgentState,
        route: Option<&Route>,
        queue: &mut RequestQueue,
    ) -> Option<Reaction> {
        let reaction = (!self.only_layers).then(|| self.review_footing(id, agent, queue)).flatten();
        if agent.intent.destination.is_some() {
            self.review_route(id, agent, route, queue);
        }
        reaction
    }

    /// Once all have reacted, lists those who may do better. Each must then be [confirmed](Self::confirm).
    /// It spends on telling them apart less than their searches would take.
    pub fn doubted(&mut self, work: &mut u64) -> Vec<(AgentId, usize)> {
        for (known, impact) in self.impacts.iter_mut().enumerate() {
            let ways = self.doubted.iter().filter(|it| it.1 == known).map(|it| it.2);
            let share = (*work / 2).min(ways.clone().count() as u64 * TYPICAL_SEARCH);
            if let Some(furthest) = ways.max().filter(|_| share > 4 * TYPICAL_SEARCH) {
                let mut left = share;
                impact.measure(furthest, &mut left);
                *work -= share - left;
            }
        }
        self.doubted.drain(..).map(|(id, known, _)| (id, known)).collect()
    }

    pub fn confirm(
        &mut self,
        (id, known): (AgentId, usize),
        agent: &mut AgentState,
        queue: &mut RequestQueue,
        work: &mut u64,
    ) {
        if *work == 0 || !self.impacts[known].rules_out(agent, work) {
            queue.suggest(id, agent);
        }
    }

    fn review_footing(
        &mut self,
        id: AgentId,
        agent: &mut AgentState,
        queue: &mut RequestQueue,
    ) -> Option<Reaction> {
        let (map, was_handed_over) = (self.map, agent.is_handed_over());
        let Some(from) = buried_at(id, agent, map, queue) else {
            let is_shifted =
                follow_ground(agent, map) | (was_handed_over && !agent.is_handed_over());
            return is_shifted.then_some(Reaction::Shifted);
        };
        let is_inside = map.bounds().contains(from);
        if let Some(to) = is_inside.then(|| self.way_out(agent, from)).flatten() {
            agent.displace(id, map, to, queue);
            agent.progress.dug_out = Some([from, to]);
            return Some(Reaction::Displaced(from));
        }
        if !std::mem::take(&mut agent.progress.is_buried) {
            agent.stand(map, from, agent.pose.point());
            queue.ask(id, agent);
        }
        agent.progress.is_buried = is_inside;
        Some(if is_inside { Reaction::Shifted } else { Reaction::LeftOutside })
    }

    fn way_out(&mut self, agent: &AgentState, from: Cell) -> Option<Cell> {
        let (map, before, profile) = (self.map, self.before, agent.profile(self.map));
        if before.is_replaced_by(map) {
            return map.nearest_open(from, profile);
        }
        let has_own = agent.intent.options.profile.is_some();
        let known = self.exits.iter().position(|it| it.0 == has_own && it.1.profile() == profile);
        let known = known.unwrap_or_else(|| {
            let then: &Profile = if has_own { profile } else { &before.profile };
            self.exits.push((has_own, Exits::new(map, before, [then.clone(), profile.clone()])));
            self.exits.len() - 1
        });
        self.exits[known].1.nearest(from)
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
        if self.only_layers && !profile.has_layers() {
            return;
        }
        let known = self.impacts.iter().position(|impact| impact.view.profile == *profile);
        let known = known.unwrap_or_else(|| {
            self.impacts.push(Impact::new(self.map, profile, edits));
            self.impacts.len() - 1
        });
        let impact = &self.impacts[known];
        let moves_ends = impact.may_move_ends(agent);
        match route.filter(|_| agent.progress.is_valid) {
            Some(route) if impact.spoils(&agent.progress, route) => queue.ask(id, agent),
            Some(route) if moves_ends && impact.spoils_end(agent, route) => queue.ask(id, agent),
            Some(_) if moves_ends => queue.suggest(id, agent),
            Some(_) if impact.may_shorten(agent) => match agent.progress.short_at {
                None if !profile.has_layers() => {
                    self.doubted.push((id, known, agent.progress.remaining));
                }
                _ => queue.suggest(id, agent),
            },
            Some(_) if impact.reprices() => agent.reconsider(id, queue),
            None if matches!(agent.status(), Status::Failed(_))
                && (moves_ends || impact.improves_anything()) =>
            {
                queue.suggest(id, agent);
            }
            _ => {}
        }
    }
}

/// Keeps an agent on ground that has been raised or lowered, and tells whether that has moved it.
fn follow_ground(agent: &mut AgentState, map: &IndexedMap) -> bool {
    let (height, point) = (map.cells().height(agent.cell()).get(), agent.pose.point());
    match &mut agent.progress.stride {
        Some(stride) => {
            let from = stride.step.map_or(height, |step| map.cells().height(step.from).get());
            (stride.ends[0].w, stride.ends[1].w) = (from, height);
            if stride.hold != Hold::Given && (stride.point().w - point.w).abs() > 1e-4 {
                agent.pose.trail = Trail::at(point.with_w(stride.point().w));
            }
        }
        None if point.w.to_bits() == height.to_bits() => {}
        None => agent.pose.trail = Trail::at(point.with_w(height)),
    }
    agent.pose.point().w.to_bits() != point.w.to_bits()
}

/// The blocked cell that an agent is in, if any. One that can still turn back from a step does.
fn buried_at(
    id: AgentId,
    agent: &mut AgentState,
    map: &IndexedMap,
    queue: &mut RequestQueue,
) -> Option<Cell> {
    if let Some(stride) = agent.progress.stride.filter(|stride| stride.hold != Hold::Landed)
        && let Some(step) = stride.step
    {
        // A change of floor passes what lies between, as a walk does.
        let is_level = map.lattice().floor(step.from) == map.lattice().floor(step.to);
        let leaps = step.kind == StepKind::Link || (step.kind == StepKind::Leap && is_level);
        let leaving = stride.fraction() < 0.5;
        let can_return = agent.can_stand(map, step.from);
        // It is still at the near end of a link, so it must leave at once if that has closed.
        if stride.teleports && stride.hold == Hold::None && !can_return {
            agent.progress.stride = Some(Stride { done: stride.total, ..stride });
        }
        // A link that it has set out on still leads where it did, but a door that has been locked does not.
        let is_waiting =
            stride.hold != Hold::None && (stride.link.is_none() || stride.hold != Hold::Given);
        let is_spoilt = if (leaving && !leaps && !stride.returning) || is_waiting {
            agent.view(map).cost_of(step).is_none()
        } else {
            !agent.can_stand(map, step.to)
        };
        if leaving && !leaps && !can_return {
            return Some(step.from);
        }
        if is_spoilt && can_return && (leaving || leaps) {
            (agent.progress.cell, agent.progress.stride) =
                (step.from, (!stride.teleports).then(|| stride.reversed()));
            agent.replan(id, queue);
        }
    }
    let can_stand = agent.can_stand(map, agent.cell());
    agent.progress.has_footing |= can_stand;
    agent.progress.is_buried &= !can_stand;
    ((agent.progress.has_footing || agent.progress.is_buried) && !can_stand).then_some(agent.cell())
}
