//! Finds agents ways that keep out of each other's, as far as the budget goes.
//!
//! Each sets out on a shortest route. That is then reviewed: counted in the traffic, and priced by
//! the tolls of the rest. Those that pay most search first, and one that pays little never does.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
};

use super::{
    Agents, Crowd, CrowdEvent, Micros, Surroundings,
    member::{Member, Role},
    traffic_search::{Tolls, TrafficSearch},
};
use crate::{
    crowd::pibt::AgentIndex,
    geometry::{Cell, Step},
    index::{IndexedMap, Indexes},
    route::{Leg, legs},
};

/// The most steps of a way that are counted, priced and searched for.
const HORIZON: u32 = 512;
// The rest were tuned on the `lifelong` and `crowds` benchmarks.
/// A way is reviewed after so many steps' time.
const PERIOD: u64 = 96;
/// It is also reviewed after so many steps aside, and then twice as many each time. Where there are
/// few ways to choose from, searching again gains nothing.
const STRAY: u16 = 4;
/// A search is worth its work if tolls come to two steps, and so many hundredths of the way.
const WORTH: u64 = 30;
/// The heuristic counts so many 256ths, more by an eighth of what tolls add to the old way, and
/// more again while others wait to search. Lanes need a rough search for all, not a good one for a few.
const GREED: u64 = 300;

/// Why an agent should search. The greatest goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    /// It may gain so many steps.
    Gain(u64),
    /// Likewise, but it has yet to search, and a first search gains the most.
    FirstGain(u64),
    /// One that will not make way has come or gone.
    Blocked,
}

/// What a crowd keeps of an agent for this.
#[derive(Clone, Copy, Default)]
pub(super) struct Review {
    /// When its way is next looked at.
    pub due: Micros,
    /// When it got its route.
    routed: Micros,
    /// Changes with its way, other than by a step.
    pub edition: u32,
    /// One that it has gone round, and would not if that moved.
    pub blocker: Option<AgentIndex>,
    /// Its steps aside since its last search.
    pub strayed: u16,
    /// The steps that its way has over the route that it had.
    pub slack: u16,
    /// Whether it leaves its route only for those that will not make way.
    pub keeps_route: bool,
    searches: u8,
    is_listed: bool,
}

#[derive(Clone, Default)]
pub(super) struct Router {
    reviews: VecDeque<AgentIndex>,
    /// Each with the edition of its way.
    searches: BinaryHeap<(Need, AgentIndex, u32)>,
    paused: Option<(AgentIndex, u32, TrafficSearch)>,
    /// The work of the searches that had no landmarks, since it last asked for those.
    unguided: u64,
}

/// What the start of a way costs an agent.
struct Price {
    bare: u64,
    tolls: u64,
    /// The first on it that will not make way.
    blocker: Option<AgentIndex>,
}

fn price(tolls: &Tolls, start: Cell, legs: impl Iterator<Item = Leg>, steps: u32) -> Price {
    let (view, mut price) = (&tolls.mover.view, Price { bare: 0, tolls: 0, blocker: None });
    let (mut from, shape) = (start, view.shape());
    for leg in legs::moves(legs).take(steps as usize) {
        let to = shape.shift(from, leg.offset);
        let cost = if leg.link {
            view.take_link([from, to], |_| true)
        } else {
            tolls.mover.take(from, leg.offset).map(|it| it.1)
        };
        let toll = tolls.at(leg.offset, to);
        if toll > tolls.step && price.blocker.is_none() {
            price.blocker = tolls.blocker(to);
        }
        (price.bare, price.tolls, from) = (price.bare + cost.unwrap_or(0), price.tolls + toll, to);
    }
    price
}

impl Crowd {
    /// An agent has a route that the crowd has not seen.
    pub(super) fn note_route(&mut self, who: AgentIndex, keeps_route: bool) {
        let (now, member) = (self.now, &mut self[who]);
        member.review = Review {
            routed: now,
            edition: member.review.edition,
            is_listed: member.review.is_listed,
            keeps_route,
            ..Review::default()
        };
    }

    /// Lists an agent for a review, if it is time for one.
    #[inline]
    pub(super) fn list_for_review(&mut self, who: AgentIndex) {
        let member = &self[who];
        let review = &member.review;
        let has_strayed = review.strayed >= STRAY << review.searches.min(8);
        if (self.now >= review.due || has_strayed || self.has_blocker_gone(member))
            && !review.is_listed
            && !member.is_idle
            && !member.was_frozen
        {
            self[who].review.is_listed = true;
            self.router.reviews.push_back(who);
        }
    }

    #[inline]
    fn has_blocker_gone(&self, member: &Member) -> bool {
        let blocker = member.review.blocker.map(|it| self.members.get(it as usize));
        blocker.is_some_and(|it| it.is_none_or(|it| !it.is_fixed_for(member)))
    }

    /// One that is stuck searches last.
    pub(super) fn list_for_search(&mut self, who: AgentIndex, need: Need) {
        let need = if self[who].stall.is_stuck { Need::Gain(0) } else { need };
        self.router.searches.push((need, who, self[who].review.edition));
    }

    pub(super) fn reroute(&mut self, around: &mut Surroundings<impl Agents>, work: &mut u64) {
        let kept = if self.router.searches.is_empty() { 0 } else { *work / 2 };
        while *work > kept
            && let Some(who) = self.router.reviews.pop_front()
        {
            if self.members.get(who as usize).is_some_and(|it| it.review.is_listed) {
                self.review(who, around.map, work);
            }
        }
        let is_current = |crowd: &Self, who: AgentIndex, edition| {
            crowd.members.get(who as usize).is_some_and(|it| it.review.edition == edition)
        };
        if self.router.searches.len() > 2 * self.members.len() {
            let mut searches = std::mem::take(&mut self.router.searches).into_vec();
            searches.sort_unstable_by_key(|&(need, who, _)| (who, Reverse(need)));
            searches.retain(|&(_, who, edition)| is_current(self, who, edition));
            searches.dedup_by_key(|it| it.1);
            self.router.searches = searches.into();
        }
        while *work > 0 {
            let (who, edition, search) = match self.router.paused.take() {
                Some((who, edition, search)) => (who, edition, Some(search)),
                None => match self.router.searches.pop() {
                    Some((_, who, edition)) => (who, edition, None),
                    None => break,
                },
            };
            if is_current(self, who, edition) && self[who].way.steps > 0 {
                self.search(who, search, around, work);
            }
        }
    }

    fn review(&mut self, who: AgentIndex, map: &IndexedMap, work: &mut u64) {
        self.uncount(who);
        let member = &self[who];
        let (mover, steps) = (member.rules.on(map), member.way.steps.min(HORIZON));
        let tolls = Tolls::new(self, who, &mover);
        let price = price(&tolls, member.way.start, member.way.legs(), steps);
        let review = member.review;
        let doubt = u64::from(review.strayed) + u64::from(review.slack);
        let gain = price.tolls + doubt * tolls.step;
        let has_cleared = self.has_blocker_gone(member);
        if has_cleared {
            self.list_for_search(who, Need::Blocked);
        } else if gain > price.bare * WORTH / 100 + 2 * tolls.step {
            let need = if review.searches == 0 { Need::FirstGain } else { Need::Gain };
            self.list_for_search(who, need(gain.min(8 * price.bare) / tolls.step));
        }
        let review = &mut self[who].review;
        (review.is_listed, review.strayed) = (false, 0);
        review.blocker.take_if(|_| has_cleared);
        self.count(who, work);
    }

    /// Counts an agent's way in the traffic, until its next review.
    pub(super) fn count(&mut self, who: AgentIndex, work: &mut u64) {
        let unlikely = self.steps_within_group(who);
        let member = &mut self.members[who as usize];
        let travels = !member.is_idle && !member.was_frozen;
        member.way.counted =
            if travels { member.way.steps.saturating_sub(unlikely).min(HORIZON) } else { 0 };
        self.traffic.count_way(member.footprint, &member.way, member.way.counted, 1);
        let steps = u64::from(member.way.counted);
        member.review.due = self.now + member.steps(PERIOD);
        *work = work.saturating_sub(4 + steps * (member.footprint.reach() as u64 + 1).pow(2));
    }

    fn search(
        &mut self,
        who: AgentIndex,
        paused: Option<TrafficSearch>,
        around: &mut Surroundings<impl Agents>,
        work: &mut u64,
    ) {
        let (map, shape, before) = (around.map, self.lattice.shape, *work);
        self.uncount(who);
        let member = &self[who];
        let (mover, way) = (member.rules.on(map), &member.way);
        let tolls = Tolls::new(self, who, &mover);
        let mut search = paused.unwrap_or_else(|| {
            let steps = way.steps.min(HORIZON);
            let old = price(&tolls, way.start, way.legs(), steps);
            let ratio = if old.blocker.is_some() { 0 } else { 256 * old.tolls / old.bare.max(1) };
            let waiting = if ratio > 0 { self.router.searches.len() as u64 } else { 0 };
            let greed = GREED + (ratio / 8).min(1024) + (waiting / 2).min(4096);
            let end = way.cell_after(shape, steps as usize).unwrap_or(way.end);
            TrafficSearch::new(map, &mover, [way.start, end], greed)
        });
        let found = search.advance(map, &tolls, work);
        let better = found.as_ref().and_then(|it| it.as_deref().ok()).and_then(|legs| {
            // It may have moved on while the search was paused.
            let mut steps =
                legs::steps(self.lattice, search.start, legs.iter().copied()).peekable();
            while steps.next_if(|step| step.from != way.start).is_some() {}
            let mut legs = Vec::new();
            steps.for_each(|step: Step| legs::push(&mut legs, Leg::of(shape, step)));
            let replaced = way.moves(shape).position(|it| it.1 == search.end)? + 1;
            let old = price(&tolls, way.start, way.legs(), replaced as u32);
            let new = price(&tolls, way.start, legs.iter().copied(), u32::MAX);
            let margin = tolls.step / 2 + old.tolls / 20;
            let is_better =
                !legs.is_empty() && new.bare + new.tolls + margin < old.bare + old.tolls;
            way.moves(shape).skip(replaced).for_each(|(leg, _)| legs::push(&mut legs, leg));
            is_better.then_some((legs, old.blocker.filter(|_| new.blocker != old.blocker)))
        });
        self.note_search(mover.view.indexes(), before - *work);
        let (id, steps, edition) = (self[who].id, self[who].way.steps, self[who].review.edition);
        let review = &mut self[who].review;
        review.searches = review.searches.saturating_add(found.is_some().into());
        if found.is_none() {
            self.router.paused = Some((who, edition, search));
        } else if let Some((legs, blocker)) =
            better.filter(|_| matches!(self[who].role, Role::Own | Role::Queuing))
            && around.agents.edit(id, |mut agent| {
                (self[who].is_idle || agent.has_valid_route())
                    && agent.redirect((self, who), map, legs)
            }) == Some(true)
        {
            let (now, member) = (self.now, &mut self[who]);
            let slack = (u32::from(member.review.slack) + member.way.steps).saturating_sub(steps);
            member.review.slack = slack.try_into().unwrap_or(u16::MAX);
            (member.review.blocker, member.rests_until) = (blocker.or(member.review.blocker), 0);
            around.events.extend(
                (member.review.routed != now && !member.is_idle && !member.goal.has_place)
                    .then_some((id, CrowdEvent::Rerouted)),
            );
        } else {
            self[who].review.edition = edition.wrapping_add(1);
        }
        self.count(who, work);
    }

    /// Asks for landmarks once searches have done about as much work as measuring those takes.
    fn note_search(&mut self, indexes: Option<&Indexes>, work: u64) {
        if let Some(indexes) = indexes.filter(|it| it.landmarks().is_none()) {
            self.router.unguided += work;
            if self.router.unguided > 24 * self.bounds.area() as u64 {
                self.router.unguided = 0;
                indexes.policy.ask_for_landmarks();
            }
        }
    }
}
