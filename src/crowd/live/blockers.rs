//! What an agent does about those that pushing will not move.

use std::sync::Arc;

use super::{
    Crowd, Mobility, Participant, gathering::CELLS_EXAMINED, member::Member, reservations::Hold,
    stall::StallClock, way_ahead::WayAhead,
};
use crate::{
    agent::{RequestQueue, Status},
    crowd::pibt::AgentIndex,
    geometry::{Cell, Cost},
    index::IndexedMap,
};

/// It lasts for one tick.
pub(super) struct Blockers {
    /// How many more agents may look for a place in this tick.
    searches_left: u64,
    /// The cells of those that will not make way, once anyone has asked.
    immovables: Option<Arc<[Cell]>>,
}

impl Blockers {
    pub fn new(budget: u64) -> Self {
        Self { searches_left: (budget / 8 / CELLS_EXAMINED as u64).max(1), immovables: None }
    }

    /// Finds a place around a goal that is taken, or asks for a way round those that will not move.
    pub fn get_round(
        &mut self,
        Participant { id, state, route, .. }: Participant,
        crowd: &mut Crowd,
        who: AgentIndex,
        map: &IndexedMap,
        queue: &mut RequestQueue,
        is_near_group: bool,
    ) {
        let Some(route) = route.filter(|_| state.status() == Status::Following) else { return };
        let Some(destination) = state.intent.destination() else { return };
        let way = WayAhead { view: &state.view(map), agent: state, route: Some(route) };
        if crowd.must_gather(who, way, is_near_group) {
            crowd[who].wanted = None;
            if self.searches_left > 0 {
                self.searches_left -= 1;
                let (place, moves, cost) = crowd.find_place(who, way, route.aim, destination);
                crowd.claim(who, Some(place));
                crowd[who].wanted = moves.last().map(|leg| leg.step(map.lattice(), state.cell()));
                crowd[who].stall = StallClock::new(state.cell());
                state.progress.gather(route, moves, cost);
            }
            crowd[who].held = crowd[who].wanted.is_none();
        } else if let Some(step) = crowd[who]
            .wanted
            .filter(|step| crowd.has_immovable((who, step.to)) || crowd[who].stall.is_stuck)
        {
            // It asks at once, and then ever more rarely.
            let stalled = crowd[who].stall.stalled;
            if crowd[who]
                .asked_round_at
                .is_none_or(|then| stalled < then || stalled > 2 * then + 2 * Cost::STEP.0)
            {
                crowd[who].asked_round_at = Some(stalled);
                let immovables =
                    self.immovables.get_or_insert_with(|| crowd.immovables().collect());
                state.intent.go_round(if crowd.has_immovable((who, step.to)) {
                    Arc::clone(immovables)
                } else {
                    immovables.iter().copied().chain([step.to]).collect()
                });
                queue.suggest(id, state);
            }
        }
    }
}

impl Crowd {
    /// Whether an agent's next step is toward one that means to stay.
    pub(super) fn meets_settled(&self, who: AgentIndex) -> bool {
        self[who].wanted.is_some_and(|step| {
            let place = (who, step.to);
            self.settler(place).is_some()
                || (self[who].stall.is_stuck
                    && self.any(place, Hold::On, |other| other.mobility == Mobility::Pinned))
                || self.any(place, Hold::Leaving, Member::is_immovable)
        })
    }

    fn immovables(&self) -> impl Iterator<Item = Cell> {
        self.members.iter().filter(|(_, member)| member.is_immovable()).flat_map(|(_, member)| {
            let places = [Some(member.occupancy.cell), member.occupancy.step.map(|step| step.from)];
            places.into_iter().flatten().flat_map(|at| member.footprint.under(at))
        })
    }
}
