//! Gives each agent of a group a place of its own, in range of its goal or else around it.
//!
//! The first go furthest in, so the [area](super::area) fills like a cup. One that finds a fellow
//! settled in its way takes that one's place, and sends it on to its own: target swapping, as in
//! TSWAP (Okumura and Défago, 2022).

use rustc_hash::FxHashMap;

use super::{
    Agents, Crowd, Micros, Mobility, Participant, Surroundings,
    area::Area,
    holders::Hold,
    member::{Member, Role},
    mover::MoveRules,
    traffic_search::{Tolls, TrafficSearch},
};
use crate::{
    agent::{AgentState, Destination},
    crowd::pibt::AgentIndex,
    geometry::Cell,
    index::IndexedMap,
    query::Approach,
    route::{Leg, Route, legs},
};

/// An agent asks for a place so many steps before it gets to the area.
const NEAR: u32 = 4;
/// It takes the best for it among so many of the deepest places.
const CHOICES: usize = 128;
/// What the heuristic counts on the way there, in 256ths.
const GREED: u64 = 384;
const MOST_WORK: u64 = 100_000;

/// What a crowd keeps of an agent's goal.
#[derive(Clone, Copy, Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(super) struct GoalState {
    /// The goal of its route, or of the one that it has finished.
    aim: Option<Cell>,
    /// Whether it is counted among those that are bound there.
    is_bound: bool,
    approach: Approach,
    /// Whether its way ends at a place that it was given.
    pub has_place: bool,
    /// Whether that place, or its home, is as near as it asked.
    pub is_met: bool,
    is_claimed: bool,
    /// Whether it has given up going home. Where it stands may be another's goal, so it claims nothing.
    pub is_homeless: bool,
}

impl GoalState {
    /// Whether either's place would suit the other.
    #[inline]
    pub fn is_shared_with(&self, other: &Self) -> bool {
        self.aim.is_some()
            && (self.aim, self.is_met, self.approach) == (other.aim, other.is_met, other.approach)
            && (self.approach.range.is_some() || !self.is_met)
    }
}

/// The agents that are bound for one goal.
#[derive(Clone, Default)]
pub(super) struct Group {
    size: u32,
    gatherings: Vec<Gathering>,
}

#[derive(Clone)]
struct Gathering {
    approach: Approach,
    rules: MoveRules,
    area: Area,
    /// When the area was found.
    found: Micros,
}

pub(super) type Groups = FxHashMap<Cell, Group>;

impl Crowd {
    fn bind(&mut self, who: AgentIndex, aim: Cell) {
        if self[who].goal.aim != Some(aim) || !self[who].goal.is_bound {
            self.unbind(who);
            self.groups.entry(aim).or_default().size += 1;
            (self[who].goal.aim, self[who].goal.is_bound) = (Some(aim), true);
        }
    }

    pub(super) fn unbind(&mut self, who: AgentIndex) {
        let goal = &mut self[who].goal;
        if let Some(aim) = goal.aim.filter(|_| std::mem::take(&mut goal.is_bound))
            && let Some(group) = self.groups.get_mut(&aim)
        {
            group.size -= 1;
            if group.size == 0 {
                self.groups.remove(&aim);
            }
        }
    }

    /// An agent has a way that the crowd has not seen.
    pub(super) fn note_goal(&mut self, who: AgentIndex, agent: &AgentState, route: Option<&Route>) {
        let (old, is_idle) = (self[who].goal, self[who].is_idle);
        let aim = route.map(Route::aim).filter(|_| !is_idle);
        match aim {
            Some(aim) => self.bind(who, aim),
            None => self.unbind(who),
        }
        let destination = agent.intent.destination().filter(|_| !is_idle);
        self[who].goal = GoalState {
            // One that has arrived stays among those at its goal.
            aim: aim.or(old.aim.filter(|_| is_idle && !old.is_bound)),
            is_bound: aim.is_some(),
            approach: destination.map_or(old.approach, |it| it.approach),
            has_place: agent.progress.is_gathering(),
            is_homeless: old.is_homeless && is_idle,
            ..old
        };
        self.claim_end(who);
    }

    pub(super) fn note_arrival(&mut self, who: AgentIndex, has_reached: bool) {
        self.unbind(who);
        let (now, member) = (self.now, &mut self[who]);
        (member.is_idle, member.since, member.goal.is_met) = (true, now, has_reached);
        member.is_outdated = true;
    }

    /// Marks the home of an idle agent, or the place that one has been given.
    pub(super) fn claim_end(&mut self, who: AgentIndex) {
        let member = &mut self[who];
        if (member.is_idle || member.goal.has_place) && !member.goal.is_homeless {
            let end = member.way.end;
            member.goal.is_claimed = true;
            self.mark((who, end), Hold::Claimed, true);
        }
    }

    pub(super) fn unclaim(&mut self, who: AgentIndex) {
        if std::mem::take(&mut self[who].goal.is_claimed) {
            self.mark((who, self[who].way.end), Hold::Claimed, false);
        }
    }

    /// Whether another means to stay in the cells that an agent would cover. One that has only just
    /// stopped may be about to go on.
    #[inline]
    pub(super) fn is_taken(&self, place: (AgentIndex, Cell)) -> bool {
        let has_stayed = |since: Micros, steps| self.now - since > self[place.0].steps(steps);
        let is_settled =
            |it: &Member| (it.lives_at(it.way.end) && has_stayed(it.since, 2)) || it.stall.is_stuck;
        let is_frozen =
            |it: &Member| it.mobility == Mobility::Frozen && has_stayed(it.frozen_since, 4);
        self.has_standing
            && (self.any(place, Hold::Claimed, |it| is_settled(it) || is_frozen(it))
                || self.any(place, Hold::On, |it| {
                    let stays = it.way.steps == 0 && it.is_idle && !it.yields_to(&self[place.0]);
                    is_frozen(it)
                        || (it.way.steps == 0 && is_settled(it))
                        || (stays && it.goal.is_homeless)
                })
                || self.any(place, Hold::Leaving, is_frozen))
    }

    pub(super) fn gather(
        &mut self,
        due: &[AgentIndex],
        around: &mut Surroundings<impl Agents>,
        work: &mut u64,
    ) {
        let mut askers = Vec::new();
        for &who in due {
            let member = &self[who];
            let is_directed = matches!(member.role, Role::Planned | Role::Evading);
            if is_directed || member.goal.aim.is_none() || member.wanted.is_none() {
                continue;
            }
            if member.goal.is_claimed && !self.is_taken((who, member.way.end)) {
                self.change_places(who, around);
            } else if !member.is_idle && self.needs_place(who) {
                // Those that have had to wait come first, and then the nearest.
                let steps = if member.role == Role::Queuing { 0 } else { member.way.steps };
                askers.push((steps, member.since, who));
            }
        }
        askers.sort_unstable();
        for (.., who) in askers {
            let (id, map) = (self[who].id, around.map);
            let is_placed = *work > 0
                && around.agents.edit(id, |agent| self.give_place(who, agent, map, work))
                    != Some(false);
            if !is_placed {
                let (now, member) = (self.now, &mut self[who]);
                (member.role, member.wanted) = (Role::Queuing, None);
                if *work == 0 {
                    member.stall.flowed = now;
                }
                member.priority = member.own_priority();
            }
        }
    }

    fn needs_place(&self, who: AgentIndex) -> bool {
        let member = &self[who];
        let is_far = member.way.steps > 64
            && u64::from(member.way.steps / 2).pow(2) > self.members.len() as u64;
        if is_far || !(member.goal.approach.range.is_some() || self.is_taken((who, member.way.end)))
        {
            return false;
        }
        let Some(group) = member.goal.aim.and_then(|aim| self.groups.get(&aim)) else {
            return false;
        };
        let radius = group.gatherings.iter().map(|it| it.area.radius).max();
        // Until the area is known, a group asks as far out as a disc of them all would reach.
        let radius = radius.unwrap_or(if member.goal.approach.range.is_some() {
            0
        } else {
            group.size.isqrt()
        });
        let is_claimed = || self.find((who, member.way.end), Hold::Claimed, Some).is_some();
        (member.way.steps <= radius + NEAR || member.goal.has_place)
            && (group.size > 1 || is_claimed() || self.is_taken((who, member.way.end)))
    }

    /// `false` if it must wait for one.
    fn give_place(
        &mut self,
        who: AgentIndex,
        mut agent: Participant,
        map: &IndexedMap,
        work: &mut u64,
    ) -> bool {
        let destination = agent.state.intent.destination().filter(|_| agent.has_valid_route());
        let Some((aim, destination)) = self[who].goal.aim.zip(destination.cloned()) else {
            return true;
        };
        let Some(group) = self.groups.get_mut(&aim) else { return true };
        let rules = &self.members[who as usize].rules;
        let is_own = |it: &Gathering| it.approach == destination.approach && it.rules == *rules;
        let known = group.gatherings.iter().position(is_own).map(|it| group.gatherings.remove(it));
        let mover = rules.on(map);
        let is_fresh = |it: &Gathering| {
            let steps = if it.area.places.is_empty() {
                1
            } else {
                64 + 8 * u64::from(it.area.radius) + it.area.places.len() as u64
            };
            self.now - it.found < self[who].steps(steps)
        };
        let mut gathering = known.filter(is_fresh).unwrap_or_else(|| {
            let area = self.find_area(&self.near_fellows(who), &mover, (aim, &destination));
            let rules = self[who].rules.clone();
            Gathering { approach: destination.approach, rules, area, found: self.now }
        });
        self.charge(work, std::mem::take(&mut gathering.area.effort) + CHOICES as u64 / 2);

        let (here, places) = (self[who].way.start, &mut gathering.area.places);
        let Destination { goals, .. } = &destination;
        let had_places = !places.is_empty();
        let place = std::iter::from_fn(|| {
            let score = |&nth: &usize| {
                let distance =
                    (16 * mover.view.crow_flight(here, places[nth].cell).min(1 << 40)).isqrt();
                distance as i64 - 8 * i64::from(places[nth].depth)
            };
            let best =
                (places.len().saturating_sub(CHOICES)..places.len()).rev().min_by_key(score)?;
            Some(places.remove(best))
        })
        .find(|it| {
            self.is_free((who, it.cell))
                && mover.allows(it.cell)
                && mover.reach_from(here)(it.cell)
                && it.goal.is_none_or(|goal| goal == aim || goals.cells().contains(&goal))
        });
        if let Some(claimer) =
            gathering.area.awaited.filter(|&it| self.members.contains(it as usize))
        {
            self.wait_for(who, claimer);
        }
        let is_hopeless =
            !had_places && gathering.found == self.now && gathering.area.awaited.is_none();
        self.groups.entry(aim).or_default().gatherings.push(gathering);
        let legs = match place {
            Some(place) => {
                self.uncount(who);
                let (tolls, mut left) = (Tolls::new(self, who, &mover), MOST_WORK);
                let found = TrafficSearch::new(map, &mover, [here, place.cell], GREED)
                    .advance(map, &tolls, &mut left);
                self.charge(work, MOST_WORK - left);
                found.and_then(Result::ok)
            }
            None => is_hopeless.then(Vec::new),
        };
        let Some(legs) = legs else { return false };
        let goal = place.and_then(|place| place.goal);
        let member = &mut self[who];
        (member.goal.has_place, member.goal.is_met, member.role) =
            (true, goal.is_some(), Role::Own);
        member.priority = member.own_priority();
        if let Some((route, goal)) = agent.route.zip(goal).filter(|it| it.1 != aim) {
            self.bind(who, goal);
            self.routes.push((agent.id, Route { aim: goal, ..route.clone() }));
        }
        agent.redirect((self, who), map, legs);
        self.count(who, work);
        true
    }

    /// An agent and those like it that will come to its goal in one stream with it, nearest first.
    fn near_fellows(&self, who: AgentIndex) -> Vec<AgentIndex> {
        let member = &self[who];
        let is_fellow = |it: &Member| {
            it.goal.is_bound
                && it.goal.aim == member.goal.aim
                && it.goal.approach == member.goal.approach
                && !it.goal.has_place
                && it.mobility != Mobility::Frozen
                && it.rules == member.rules
        };
        let others = self.members.iter().filter(|it| it.0 != who as usize && is_fellow(it.1));
        let mut group: Vec<_> =
            others.map(|(other, it)| (it.way.steps, other as AgentIndex)).collect();
        group.sort_unstable();
        let near = (0..).zip(group).take_while(|&(nth, (steps, _))| steps <= 24 + 2 * nth);
        std::iter::once(who).chain(near.map(|(_, (_, other))| other)).collect()
    }

    /// Changes places with each fellow ahead that has settled, or is coming its way.
    fn change_places(&mut self, mut who: AgentIndex, around: &mut Surroundings<impl Agents>) {
        while let Some(step) = self[who].wanted.filter(|_| self[who].way.steps > 0)
            && let Some(other) = self.holder(step.to, Hold::On).filter(|&it| it != who)
        {
            let (member, fellow, shape) = (&self[who], &self[other], self.lattice.shape);
            let is_settled = fellow.way.steps == 0 && fellow.is_idle && member.way.steps > 1;
            let is_fellow = fellow.goal.is_shared_with(&member.goal)
                && (is_settled || fellow.wanted.is_some_and(|it| it.to == step.from))
                && fellow.goal.is_claimed
                && fellow.booked.is_none()
                && fellow.role == Role::Own
                && fellow.yields_to(member)
                && fellow.rules == member.rules
                && !member.is_wide();
            if !is_fellow {
                return;
            }
            let onward = |it: &Member| {
                let mut legs = Vec::new();
                it.way.moves(shape).skip(1).for_each(|(leg, _)| legs::push(&mut legs, leg));
                legs
            };
            let own = if is_settled { vec![Leg::of(shape, step)] } else { onward(fellow) };
            for (who, legs) in [(other, onward(member)), (who, own)] {
                let id = self[who].id;
                let edit = |mut agent: Participant| agent.redirect((self, who), around.map, legs);
                if around.agents.edit(id, edit) != Some(true) {
                    return;
                }
                let (now, member) = (self.now, &mut self[who]);
                (member.rests_until, member.stall.flowed) = (0, now);
            }
            who = other;
        }
    }

    /// How many of the last steps of an agent's way it is unlikely to take, for its group's filling them.
    pub(super) fn steps_within_group(&self, who: AgentIndex) -> u32 {
        let goal = self[who].goal;
        let group = goal.aim.filter(|_| !goal.has_place).and_then(|aim| self.groups.get(&aim));
        group.filter(|it| it.size >= 16).map_or(0, |it| it.size.isqrt())
    }
}
