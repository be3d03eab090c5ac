//! A search for one agent's way that minds the others: weighted A\*, with tolls for their traffic
//! and for the cells that they stand on.

use super::{Crowd, Mobility, holders::Hold, member::Member, mover::Mover, traffic::TOLL_PARTS};
use crate::{
    crowd::pibt::AgentIndex,
    geometry::{Cell, Lattice, Node},
    graph::{Direction, LINK, MoveMasks, Via},
    index::IndexedMap,
    map::Profile,
    query::{Request, estimate},
    route::{Leg, NoRoute, legs},
    search::{BestFirst, Frontier, Graph, Halt, Lease, LowerBound, Successor, step_back},
};

/// The toll, in steps, for an agent that will not make way. Any detour that is shorter is taken.
const BLOCKED: u64 = 4096;
/// What each cell expanded is charged.
const EFFORT: u64 = 2;
/// For a small agent at home, who must step aside and return.
const IDLE: u64 = 3 * TOLL_PARTS / 2;
/// For each of up to four steps that one has been held up, within so many cells. Jams further off
/// may have cleared in time.
const JAM: (u64, i32) = (TOLL_PARTS / 2, 16);
/// A turn costs so much of a step, which keeps a way straight.
const TURNS: u64 = 10;
/// No way that it finds costs more, in the units of any view.
const LONGEST: u64 = 1 << 44;

/// What the rest of a crowd makes each step cost one agent, in the units of its view.
pub(super) struct Tolls<'a> {
    crowd: &'a Crowd,
    who: AgentIndex,
    member: &'a Member,
    pub mover: &'a Mover<'a>,
    pub step: u64,
    turn: u64,
}

impl<'a> Tolls<'a> {
    pub fn new(crowd: &'a Crowd, who: AgentIndex, mover: &'a Mover<'a>) -> Self {
        let step = mover.step_cost();
        Self { crowd, who, member: &crowd[who], mover, step, turn: step / TURNS }
    }

    /// For entering a cell by a move.
    #[inline]
    pub fn at(&self, offset: Cell, to: Cell) -> u64 {
        let Self { crowd, member, .. } = *self;
        let minds_traffic = !member.review.keeps_route;
        let moving =
            if minds_traffic { crowd.traffic.toll(member.footprint, offset, to) } else { 0 };
        let standing = self.standing(to);
        (moving + standing) * self.step / TOLL_PARTS
    }

    #[inline]
    fn standing(&self, cell: Cell) -> u64 {
        let (crowd, place) = (self.crowd, (self.who, cell));
        let is_held = |hold| crowd.find(place, hold, Some).is_some();
        let matters = (crowd.has_standing || self.is_near(cell))
            && (is_held(Hold::On) || (crowd.has_frozen && is_held(Hold::Leaving)));
        if matters { self.dearest_holder(cell) } else { 0 }
    }

    #[inline]
    fn is_near(&self, cell: Cell) -> bool {
        (cell - self.member.way.start).abs().max_element() < JAM.1
    }

    #[inline(never)]
    fn dearest_holder(&self, cell: Cell) -> u64 {
        let mut dearest = 0;
        for hold in [Hold::On, Hold::Leaving] {
            self.crowd.find((self.who, cell), hold, |other| {
                dearest = dearest.max(self.passing(&self.crowd[other], cell));
                None::<()>
            });
        }
        dearest
    }

    /// The toll for another agent on a cell.
    fn passing(&self, other: &Member, cell: Cell) -> u64 {
        let (member, now) = (self.member, self.crowd.now);
        if other.mobility == Mobility::Frozen {
            // It may be gone in a moment, but that is less likely the longer it has stood.
            let waited = ((now - other.frozen_since) / member.step_time).min(BLOCKED);
            TOLL_PARTS * (6 + 4 * waited * waited).min(BLOCKED)
        } else if other.is_fixed_for(member) {
            TOLL_PARTS * BLOCKED
        } else if member.review.keeps_route {
            0
        } else if other.is_idle && other.way.steps == 0 {
            // The narrower should make way, and one that is on its goal cannot change places.
            let [own, theirs] = [member, other].map(|it| it.footprint.reach() as u64 + 1);
            let stays = other.goal.is_met && member.goal.has_place && !member.goal.is_met;
            IDLE * theirs.pow(2) / own.pow(4) * if stays { 4 } else { 1 }
        } else {
            let held_up = ((now - other.stall.advanced) / other.step_time).min(4);
            u64::from(self.is_near(cell)) * held_up * JAM.0
        }
    }

    /// The first agent on a cell that will not make way.
    pub fn blocker(&self, cell: Cell) -> Option<AgentIndex> {
        self.crowd.fixed_on((self.who, cell))
    }
}

impl Graph for Tolls<'_> {
    #[inline]
    fn expand(&self, node: Node, g: u64, came_by: Via, frontier: &mut impl Frontier) {
        let (mover, bounds) = (self.mover, self.mover.view.bounds());
        let from = bounds.cell(node);
        mover.each_move(from, |via, step, cell| {
            let Some(node) = bounds.node(cell) else { return };
            let turn = u64::from(via != usize::from(came_by) && g > 0) * self.turn;
            let g = g + mover.cost(step, [from, cell]) + turn;
            if !frontier.table().is_closed(node)
                && g < LONGEST
                && frontier.table().improves(node, g)
            {
                let g = (g + self.at(step.axial, cell)).min(LONGEST);
                frontier.offer(Successor { node, cell, g, via: via as Via });
            }
        });
        mover.view.each_link(from, Direction::Forward, |(node, cell), cost| {
            let g = g + cost + self.at(mover.view.shape().offset(from, cell), cell);
            if g < LONGEST && mover.allows(cell) {
                frontier.offer(Successor { node, cell, g, via: LINK });
            }
        });
    }
}

/// The same for a small agent that pays only for terrain, by its move masks.
struct MaskedTolls<'a> {
    tolls: &'a Tolls<'a>,
    masks: &'a MoveMasks,
    weights: [[i16; 8]; 8],
}

impl<'a> MaskedTolls<'a> {
    fn new(tolls: &'a Tolls<'a>) -> Option<Self> {
        let (view, member) = (&tolls.mover.view, tolls.member);
        let is_plain = !(view.prices.have_extras()
            || view.prices.linked
            || member.is_wide()
            || member.review.keeps_route);
        let weights = std::array::from_fn(|via| {
            view.moves.list.get(via).map_or([0; 8], |it| *tolls.crowd.traffic.weights(it.axial))
        });
        Some(Self { tolls, masks: tolls.mover.masks().filter(|_| is_plain)?, weights })
    }
}

impl Graph for MaskedTolls<'_> {
    #[inline]
    fn expand(&self, node: Node, g: u64, came_by: Via, frontier: &mut impl Frontier) {
        let (&Self { tolls, masks, .. }, view) = (self, &*self.tolls.mover.view);
        let from = view.bounds().cell(node);
        let (mut legal, parity) = (masks.at(node), view.moves.parity(from));
        while legal != 0 {
            let via = legal.trailing_zeros() as usize & 7;
            legal &= legal - 1;
            let node = node.wrapping_add_signed(masks.deltas[parity][via]);
            if frontier.table().is_closed(node) {
                continue;
            }
            let cell = from + masks.offsets[parity][via];
            let standing = tolls.standing(cell);
            let toll = tolls.crowd.traffic.toll_at(node, &self.weights[via]) + standing;
            let turn = u64::from(via != usize::from(came_by) && g > 0) * tolls.turn;
            let price = view.prices.of(view.terrain()[node as usize]);
            let g = g + masks.lengths[via] * price + turn + toll * tolls.step / TOLL_PARTS;
            frontier.offer(Successor { node, cell, g: g.min(LONGEST), via: via as Via });
        }
    }
}

pub(super) struct TrafficSearch {
    scratch: Lease,
    /// Its table tells moves by their places in this one's list.
    profile: Profile,
    pub start: Cell,
    pub end: Cell,
    /// What the heuristic is multiplied by, in 256ths.
    greed: u64,
    has_begun: bool,
}

/// A crowd has one paused in most ticks, so a copy takes only the nodes that it has reached.
impl Clone for TrafficSearch {
    fn clone(&self) -> Self {
        let (mut scratch, own) = (self.scratch.another(), &*self.scratch);
        if self.has_begun {
            scratch.table.copy(&own.table, LONGEST, own.coarse.pushed());
            scratch.coarse.clone_from(&own.coarse);
        }
        Self { scratch, profile: self.profile.clone(), ..*self }
    }
}

impl TrafficSearch {
    pub fn new(map: &IndexedMap, mover: &Mover, [start, end]: [Cell; 2], greed: u64) -> Self {
        Self {
            scratch: map.pool.lease(),
            profile: mover.view.profile.clone(),
            start,
            end,
            greed,
            has_begun: false,
        }
    }

    /// `None` if the work runs out first. The map and the crowd may change between calls, so the
    /// caller must check what it finds.
    pub fn advance(
        &mut self,
        map: &IndexedMap,
        tolls: &Tolls,
        work: &mut u64,
    ) -> Option<Result<Vec<Leg>, NoRoute>> {
        let (view, &Self { start, end, greed, .. }) = (&tolls.mover.view, &*self);
        let ends = view.bounds().node(start).zip(view.bounds().node(end));
        let Some((source, mut target)) = ends.filter(|_| view.profile == self.profile) else {
            return Some(Err(NoRoute::Unreachable));
        };
        let request = Request::new(start, end);
        let mut formula = estimate::estimator(map, view, &request, None);
        let landmarks = formula.lower_bound.take().map(|it| (it, it.goals(&[target])));
        let [straight, slant, cap] = formula.as_octile();
        let is_flat = straight > 0 && view.lattice() == Lattice::default();
        let estimate = |node, cell: Cell| {
            let way = (end - cell).abs().as_u64vec2();
            let direct = if is_flat {
                (straight * way.max_element() + slant * way.min_element()).min(cap)
            } else {
                formula.between(cell, end)
            };
            let known = landmarks.as_ref().map_or(0, |(it, goals)| it.bound(node, goals));
            direct.max(known).min(LONGEST) * greed / 256
        };
        let scratch = &mut *self.scratch;
        let (table, queue) = (&mut scratch.table, &mut scratch.coarse);
        let begins = !std::mem::replace(&mut self.has_begun, true);
        if begins {
            table.begin(view.node_count(), LONGEST);
            queue.begin(tolls.step / 16);
        }
        let mut search =
            BestFirst { table, queue, estimate, stop_rule: &mut target, watcher: &mut () };
        if begins {
            search.open(Successor { node: source, cell: start, g: 0, via: 0 });
        }
        let effort = EFFORT * if view.masks.is_some() { 1 } else { view.step_rule_effort() };
        let (allowed, mut left) = (work.div_ceil(effort), work.div_ceil(effort));
        let halt = match MaskedTolls::new(tolls) {
            Some(masked) => search.run(&masked, &mut left),
            None => search.run(tolls, &mut left),
        };
        *work = work.saturating_sub((allowed - left) * effort);

        let mut at = target;
        let back = std::iter::from_fn(|| {
            let leg;
            (leg, at) = step_back(&scratch.table, view, Direction::Forward, [source, at])?;
            Some(leg)
        });
        let legs = (halt == Halt::Stopped).then(|| legs::reversed(back));
        (halt != Halt::Paused).then(|| legs.filter(|_| at == source).ok_or(NoRoute::Unreachable))
    }
}
