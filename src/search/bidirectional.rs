//! Bidirectional A\*, pruned as in NBA\* (Pijls and Post, 2009): two searches take turns until no
//! meeting could beat the best so far.

use super::{
    AStar, Algorithm, Halt, LowerBound, Pool, Quality, SearchSpace, StopRule, Verdict, Watcher,
};
use crate::{
    geometry::Node,
    graph::Direction,
    route::{Leg, legs},
};

#[derive(Clone)]
pub(crate) struct Bidirectional {
    /// From the start, and from the goal.
    halves: [AStar; 2],
    /// The F that each half expanded last.
    bounds: [u64; 2],
    /// The cost of the best route so far, and where its halves meet.
    best: Option<(u64, Node)>,
    backward: bool,
}

impl Bidirectional {
    pub fn begin(
        pool: &Pool,
        space: &SearchSpace<impl LowerBound>,
        [start, goal]: [Node; 2],
        watcher: &mut impl Watcher,
    ) -> Self {
        let halves = [(start, goal, Direction::Forward), (goal, start, Direction::Backward)].map(
            |(source, aim, direction)| {
                watcher.face(direction);
                let ends = (source, space.view.bounds().cell(aim));
                AStar::begin(pool, space, Algorithm::AStar, ends, direction, watcher)
            },
        );
        Self {
            halves,
            bounds: [0; 2],
            best: (start == goal).then_some((0, start)),
            backward: false,
        }
    }

    pub fn advance(
        &mut self,
        space: &SearchSpace<impl LowerBound>,
        watcher: &mut impl Watcher,
        work: &mut u64,
    ) -> Halt {
        while *work > 0 {
            let side = usize::from(self.backward);
            let [forward, backward] = &mut self.halves;
            let (own, other) =
                if self.backward { (backward, forward) } else { (forward, backward) };
            let mut meeting = Meeting {
                space,
                other,
                backward: self.backward,
                other_bound: self.bounds[1 - side],
                own_bound: &mut self.bounds[side],
                best: &mut self.best,
            };
            watcher.face(if self.backward { Direction::Backward } else { Direction::Forward });
            let mut turn = 1;
            let halt = own.advance(space, &mut meeting, watcher, &mut turn);
            *work -= 1 - turn;
            self.backward = !self.backward;
            if halt != Halt::Paused {
                return if self.best.is_some() { Halt::Stopped } else { Halt::Exhausted };
            }
        }
        Halt::Paused
    }

    pub fn found(&self, space: &SearchSpace<impl LowerBound>) -> Option<(Vec<Leg>, u64)> {
        let (_, middle) = self.best?;
        let mut legs = self.halves[0].legs(space, middle);
        for leg in self.halves[1].legs(space, middle) {
            legs::push(&mut legs, leg);
        }
        let cost = self.halves.iter().filter_map(|half| half.scratch.table.g(middle)).sum();
        Some((legs, cost))
    }
}

struct Meeting<'a, B: LowerBound> {
    space: &'a SearchSpace<'a, B>,
    other: &'a AStar,
    backward: bool,
    other_bound: u64,
    own_bound: &'a mut u64,
    best: &'a mut Option<(u64, Node)>,
}

impl<B: LowerBound> StopRule for Meeting<'_, B> {
    fn opened(&mut self, node: Node, g: u64) {
        if let Some(rest) = self.other.scratch.table.g(node)
            && self.best.is_none_or(|(cost, _)| g + rest < cost)
        {
            *self.best = Some((g + rest, node));
        }
    }

    fn judge(&mut self, node: Node, g: u64) -> Verdict {
        let SearchSpace { view, estimator, .. } = self.space;
        let (cell, far_end) = (view.bounds().cell(node), view.bounds().cell(self.other.source));
        let (from, to) = if self.backward { (far_end, cell) } else { (cell, far_end) };
        let f = g + estimator.between(from, to);
        *self.own_bound = f;
        let Some((best, _)) = *self.best else { return Verdict::Expand };
        if f >= best || estimator.quality == Quality::Overestimates {
            return Verdict::Stop;
        }
        // The other half has yet to close this node, so the rest costs at least its F less its H.
        let rest = self.other_bound.saturating_sub(self.other.estimate(self.space, cell));
        let hopeless = self.other.scratch.table.is_closed(node) || g + rest >= best;
        if hopeless && estimator.quality == Quality::Consistent {
            Verdict::Skip
        } else {
            Verdict::Expand
        }
    }
}
