//! Keeps the reservations true to the agents, whatever the game and edits have done to them.

use rustc_hash::FxHashMap;

use super::{
    Agents, Crowd, CrowdEvent, Participant, Surroundings,
    cell_search::CellSearch,
    member::{Member, Occupancy},
    mover::MoveRules,
    readiness::share,
};
use crate::{
    agent::{AgentId, AgentState},
    crowd::pibt::AgentIndex,
    geometry::Cell,
    index::IndexedMap,
    map::Profile,
};

/// An agent that found no room anywhere looks again every so many ticks.
const RETRY: u64 = 32;
/// The slot of one that found none.
const NO_ROOM: Option<AgentIndex> = Some(AgentIndex::MAX);

impl Crowd {
    /// Begins a tick. Returns the agents that are new, or not where they were, to be [admitted](Self::admit).
    pub fn check_members<'a>(
        &mut self,
        map: &IndexedMap,
        agents: impl Iterator<Item = (AgentId, &'a AgentState)>,
    ) -> Vec<AgentId> {
        if (self.bounds, self.lattice) != (map.bounds(), map.lattice()) {
            *self = Self { bounds: map.bounds(), lattice: map.lattice(), ..Self::default() };
        }
        self.tick += 1;
        let revision = map.journal().revision();
        let is_edited = self.revision.replace(revision) != Some(revision);
        let (mut newcomers, mut spoilt, mut present) = (Vec::new(), Vec::new(), 0);
        for (id, state) in agents {
            let known = self.index_of(id, state).filter(|&who| {
                self[who].reported == Occupancy::of(state)
                    && self[who].footprint == state.profile(map).footprint(map.shape())
                    && self.way_out(map, state).is_none()
            });
            let Some(who) = known else {
                newcomers.push((state.order, id));
                continue;
            };
            self.catch_up(who);
            (self[who].seen, present) = (self.tick as u8, present + 1);
            if let Some(step) = self[who].booked.filter(|_| is_edited || !state.progress.is_valid())
            {
                spoilt.extend(state.view(map).cost_of(step).is_none().then_some(who));
            }
        }
        let unseen = self.members.iter().filter(|(_, member)| member.seen != self.tick as u8);
        let absent = unseen.map(|(who, _)| who).take(self.members.len() - present);
        for who in absent.collect::<Vec<_>>() {
            self.leave(who as AgentIndex);
        }
        for who in spoilt {
            self.cancel(who);
        }
        newcomers.sort_by_key(|it| it.0);
        newcomers.into_iter().map(|it| it.1).collect()
    }

    /// Those that have room come first, so that nobody is put in their place.
    pub fn admit(&mut self, mut newcomers: Vec<AgentId>, around: Surroundings<impl Agents>) {
        let (Surroundings { map, agents, queue, events }, mut search) =
            (around, FxHashMap::default());
        // Tells whether the agent is still waiting.
        let mut admit = |Participant { id, state, is_self_moved, .. }: Participant,
                         may_displace: bool| {
            let footprint = state.profile(map).footprint(map.shape());
            // One that is clear of the map can meet nobody, and its cell may be any number.
            let (margin, cell) = (footprint.reach(), state.cell());
            if cell != cell.max(self.bounds.min() - margin).min(self.bounds.max() + margin) {
                return false;
            }
            let done = state.progress.stride().map_or(0, |it| share(it.done, it.total.max(1)));
            if let Some(exit) = self.way_out(map, state) {
                if !may_displace {
                    return true;
                }
                let mut ways = [exit, cell].into_iter();
                if let Some(to) =
                    ways.find_map(|from| self.nearest_room(map, state, from, &mut search))
                {
                    events.push((id, CrowdEvent::Displaced { from: cell }));
                    state.displace(id, map, to, queue);
                }
            }
            if !self.has_room(footprint, Occupancy::of(state), done) {
                let has_failed = state.slot == NO_ROOM && !self.tick.is_multiple_of(RETRY);
                if !may_displace || is_self_moved || has_failed || state.progress.is_buried() {
                    return true;
                }
                // One who was buried goes back rather than through a wall. One that the game has
                // put on another must go somewhere.
                let elsewhere = state.take_burial();
                let room = self.nearest_room(map, state, cell, &mut search);
                let Some(to) = room.or(elsewhere).or_else(|| self.any_room(map, state)) else {
                    state.slot = NO_ROOM;
                    return false;
                };
                events.push((id, CrowdEvent::Displaced { from: state.cell() }));
                if room.is_none() && elsewhere.is_some() {
                    state.bury_again(id, map, to, queue);
                } else {
                    state.displace(id, map, to, queue);
                }
            }
            state.take_burial();
            if !self.has_room(footprint, Occupancy::of(state), done) {
                return false;
            }
            let member = Member::new(id, footprint, Occupancy::of(state), self.now);
            state.slot = Some(self.join(Member { reach: done, ..member }));
            if state.pose.point() != map.cells().centre(state.cell()) {
                events.push((id, CrowdEvent::Woken));
            }
            false
        };
        for may_displace in [false, true] {
            newcomers
                .retain(|&id| agents.edit(id, |agent| admit(agent, may_displace)) == Some(true));
        }
    }

    /// Where one who is buried for want of room should look again, if it is time to.
    #[inline]
    fn way_out(&self, map: &IndexedMap, agent: &AgentState) -> Option<Cell> {
        self.tick.is_multiple_of(RETRY).then(|| agent.way_out(map))?
    }

    /// The free cell that is fewest moves from one. A `search` carries on for the next agent from the
    /// same cell, so a whole army may be spawned on one.
    fn nearest_room(
        &self,
        map: &IndexedMap,
        agent: &AgentState,
        from: Cell,
        search: &mut FxHashMap<Cell, (Profile, CellSearch)>,
    ) -> Option<Cell> {
        let mover = MoveRules::of(agent.intent.options()).on(map);
        let view = &*mover.view;
        let is_free = |cell| {
            view.is_open(cell) && self.has_room(view.footprint(), Occupancy { cell, step: None }, 0)
        };
        let begin = || (view.profile.clone(), CellSearch::new(from));
        let (profile, search) = search.entry(from).or_insert_with(begin);
        if *profile != view.profile {
            (*profile, *search) = begin();
        }
        std::iter::from_fn(|| search.next(&mover, |_| Some(0))).find(|&cell| is_free(cell))
    }

    /// The free cell that is nearest as the crow flies.
    fn any_room(&self, map: &IndexedMap, agent: &AgentState) -> Option<Cell> {
        let mover = MoveRules::of(agent.intent.options()).on(map);
        let view = &*mover.view;
        let is_free = |cell| {
            mover.allows(cell) && self.has_room(view.footprint(), Occupancy { cell, step: None }, 0)
        };
        view.cells()
            .closest(agent.cell(), view.profile.floor_gap(), is_free)
            .map(|found| found.1[0])
    }
}
