//! A search under way, of whichever kind.

use super::{
    best_first::{Halt, Watcher},
    bidirectional::Bidirectional,
    quest::{Best, Ends, Finish, Quest},
    route::Leg,
    sweep::{Setting, Sweep},
};
use crate::{Algorithm, Grid, Request, grid::Node};

pub(super) enum Run {
    OneWay(Sweep, Best),
    TwoWay(Bidirectional),
}

/// A route in the units of a layer.
pub(super) struct Found {
    pub legs: Vec<Leg>,
    pub distance: u64,
    pub end: Node,
}

impl Run {
    pub fn begin(
        grid: &Grid,
        setting: Setting,
        request: &Request,
        quest: &Quest,
        watcher: &mut impl Watcher,
    ) -> Self {
        if request.steering().asks_for_landmarks() && setting.estimator.landmarks.is_none() {
            setting.layer.index.ask_for_landmarks();
        }
        let (goal, single) = (quest.nodes()[0], matches!(quest.ends, Ends::One(_)));
        let can_jump = single && setting.bits.is_some();
        let algorithm = match request.algorithm {
            Algorithm::Bidirectional if single => {
                return Self::TwoWay(Bidirectional::begin(
                    grid,
                    setting,
                    [quest.start, goal],
                    watcher,
                ));
            }
            _ if request.is_automatic() && can_jump && setting.layer.suits_jumps() => {
                Algorithm::JumpPoint
            }
            Algorithm::JumpPoint if !can_jump => Algorithm::AStar,
            algorithm => algorithm,
        };
        let ends = (quest.start, setting.cells.bounds.cell(goal));
        Self::OneWay(
            Sweep::begin(&grid.pool, setting, algorithm, ends, false, watcher),
            Best::default(),
        )
    }

    /// Returns why it halted, and how many nodes it expanded.
    pub fn advance(
        &mut self,
        setting: Setting,
        quest: &Quest,
        watcher: &mut impl Watcher,
        work: &mut u64,
    ) -> (Halt, u64) {
        let effort = if let Self::OneWay(sweep, _) = self { sweep.effort() } else { 1 };
        let allowed = work.div_ceil(effort);
        let mut left = allowed;
        let halt = match (self, &quest.ends) {
            (Self::OneWay(sweep, _), &Ends::One(mut goal)) => {
                sweep.advance(setting, &mut goal, watcher, &mut left)
            }
            (Self::OneWay(sweep, best), Ends::Many(many)) => sweep.advance(
                setting,
                &mut Finish { many, shape: setting.cells.shape, best },
                watcher,
                &mut left,
            ),
            (Self::TwoWay(both), _) => both.advance(setting, watcher, &mut left),
        };
        *work = work.saturating_sub((allowed - left) * effort);
        (halt, allowed - left)
    }

    /// What it has come to, once it has stopped or run dry.
    pub fn found(&self, setting: Setting, quest: &Quest, halt: Halt) -> Option<Found> {
        let goal = (halt == Halt::Stopped).then(|| quest.nodes()[0]);
        match self {
            Self::OneWay(sweep, best) => {
                let end = best.reached.or(goal).or(best.closest.map(|(.., node)| node))?;
                Some(Found {
                    distance: sweep.scratch.labels.g(end)?,
                    legs: sweep.legs(setting, end),
                    end,
                })
            }
            Self::TwoWay(both) => goal
                .zip(both.found(setting))
                .map(|(end, (legs, distance))| Found { legs, distance, end }),
        }
    }
}
