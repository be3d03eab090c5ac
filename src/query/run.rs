//! A search under way, of whichever kind.

use super::{
    Found, Request,
    ends::{BestEnd, Ends, StopAtAny},
    problem::Problem,
};
use crate::{
    graph::Direction,
    index::Landmarks,
    search::{AStar, Algorithm, Bidirectional, Halt, Pool, SearchSpace, Watcher, jps},
};

pub(super) enum Run {
    OneWay(AStar, BestEnd),
    TwoWay(Bidirectional),
}

impl Run {
    pub fn begin(
        pool: &Pool,
        space: &SearchSpace<Landmarks>,
        request: &Request,
        problem: &Problem,
        watcher: &mut impl Watcher,
    ) -> Self {
        let (goal, single) = (problem.ends.nodes()[0], matches!(problem.ends, Ends::One(_)));
        let can_jump = single && space.bits.is_some();
        let algorithm = match request.algorithm {
            Algorithm::Bidirectional if single => {
                return Self::TwoWay(Bidirectional::begin(
                    pool,
                    space,
                    [problem.start, goal],
                    watcher,
                ));
            }
            _ if request.is_automatic() && can_jump && jps::pays(space.view) => {
                Algorithm::JumpPoint
            }
            Algorithm::JumpPoint if !can_jump => Algorithm::AStar,
            algorithm => algorithm,
        };
        let ends = (problem.start, space.view.bounds().cell(goal));
        Self::OneWay(
            AStar::begin(pool, space, algorithm, ends, Direction::Forward, watcher),
            BestEnd::default(),
        )
    }

    /// Returns why it halted, and how many nodes it expanded.
    pub fn advance(
        &mut self,
        space: &SearchSpace<Landmarks>,
        problem: &Problem,
        watcher: &mut impl Watcher,
        work: &mut u64,
    ) -> (Halt, u64) {
        let effort = if let Self::OneWay(search, _) = self { search.effort() } else { 1 };
        let allowed = work.div_ceil(effort);
        let mut left = allowed;
        let halt = match (self, &problem.ends) {
            (Self::OneWay(search, _), &Ends::One(mut goal)) => {
                search.advance(space, &mut goal, watcher, &mut left)
            }
            (Self::OneWay(search, best), Ends::Many(ends)) => search.advance(
                space,
                &mut StopAtAny { ends, view: space.view, best },
                watcher,
                &mut left,
            ),
            (Self::TwoWay(both), _) => both.advance(space, watcher, &mut left),
        };
        *work = work.saturating_sub((allowed - left) * effort);
        (halt, allowed - left)
    }

    /// What it has come to, once it has stopped or run dry.
    pub fn found(
        &self,
        space: &SearchSpace<Landmarks>,
        problem: &Problem,
        halt: Halt,
    ) -> Option<Found> {
        let goal = (halt == Halt::Stopped).then(|| problem.ends.nodes()[0]);
        match self {
            Self::OneWay(search, best) => {
                let end = best.reached.or(goal).or(best.closest.map(|(.., node)| node))?;
                Some(Found {
                    distance: search.scratch.table.g(end)?,
                    legs: search.legs(space, end),
                    end,
                })
            }
            Self::TwoWay(both) => goal
                .zip(both.found(space))
                .map(|(end, (legs, distance))| Found { legs, distance, end }),
        }
    }
}
