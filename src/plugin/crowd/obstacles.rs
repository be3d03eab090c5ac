//! What an agent does about those that pushing will not move.

use std::sync::Arc;

use super::{
    detour::Way,
    gather::SURVEY,
    ledger::{Crowd, Hold},
    member::{Member, Temper},
    progress::Progress,
    steered::SteeredItem,
};
use crate::{
    Approach, Cell, Cost,
    crowd::step::Who,
    plugin::{NavGrid, Status, cursor::Cursor, planner::Planner},
};

/// It lasts for one tick.
pub(super) struct Obstacles {
    /// How many more agents may look for a place in this tick.
    surveys: u64,
    /// The cells of those that will not make way, once anyone has asked.
    fixtures: Option<Arc<[Cell]>>,
}

impl Obstacles {
    pub fn new(budget: u64) -> Self {
        Self { surveys: (budget / 8 / SURVEY as u64).max(1), fixtures: None }
    }

    /// Finds a place around a goal that is taken, or asks for a way round those that will not move.
    pub fn get_round(
        &mut self,
        agent: &mut SteeredItem,
        crowd: &mut Crowd,
        who: Who,
        nav: &NavGrid,
        planner: &mut Planner,
        is_near_group: bool,
    ) {
        let Some(route) = agent.route.filter(|_| agent.journey.status == Status::Following) else {
            return;
        };
        let layer = nav.layer(agent.journey.rules.profile.as_ref());
        let approach = agent.journey.wish.as_ref().map_or(Approach::ON, |wish| wish.approach);
        let way = Way::new(nav, &layer, &agent.journey, Some(route));
        if crowd.must_gather(who, way, is_near_group) {
            crowd[who].wanted = None;
            if self.surveys > 0 {
                self.surveys -= 1;
                let (place, moves, cost) = crowd.find_place(who, way, route.aim, approach);
                crowd.claim(who, Some(place));
                crowd[who].wanted =
                    moves.last().map(|leg| leg.step(nav.shape(), agent.journey.cell));
                crowd[who].progress = Progress::new(agent.journey.cell);
                (agent.journey.cursor, agent.journey.remaining) =
                    (Cursor::gather(route, moves), cost);
            }
            crowd[who].held = crowd[who].wanted.is_none();
        } else if let Some(step) = crowd[who]
            .wanted
            .filter(|step| crowd.has_fixture((who, step.to)) || crowd[who].progress.is_stuck)
        {
            // It asks at once, and then ever more rarely.
            let stalled = crowd[who].progress.stalled;
            if crowd[who]
                .shunned_at
                .is_none_or(|then| stalled < then || stalled > 2 * then + 2 * Cost::STEP.0)
            {
                crowd[who].shunned_at = Some(stalled);
                let fixtures = self.fixtures.get_or_insert_with(|| crowd.fixtures().collect());
                agent.journey.shunned = Some(if crowd.has_fixture((who, step.to)) {
                    Arc::clone(fixtures)
                } else {
                    fixtures.iter().copied().chain([step.to]).collect()
                });
                planner.suggest(agent.entity, &mut agent.journey);
            }
        }
    }
}

impl Crowd {
    /// Whether an agent's next step is toward one that means to stay.
    pub(super) fn meets_settled(&self, who: Who) -> bool {
        self[who].wanted.is_some_and(|step| {
            let place = (who, step.to);
            self.settler(place).is_some()
                || (self[who].progress.is_stuck
                    && self.any(place, Hold::On, |other| other.temper == Temper::Pinned))
                || self.any(place, Hold::Leaving, Member::is_fixture)
        })
    }

    fn fixtures(&self) -> impl Iterator<Item = Cell> {
        self.members().filter(|(_, member)| member.is_fixture()).flat_map(|(_, member)| {
            let places = [Some(member.stance.cell), member.stance.step.map(|step| step.from)];
            places.into_iter().flatten().flat_map(|at| member.footprint.under(at))
        })
    }
}
