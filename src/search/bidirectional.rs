//! Two sweeps that take turns until no meeting could beat the best so far.

use super::{
    best_first::{Halt, Target, Verdict, Watcher},
    estimator::Quality,
    route::{Leg, push},
    sweep::{Setting, Sweep},
};
use crate::{Algorithm, Grid, grid::Node};

pub(crate) struct Bidirectional {
    /// From the start, and from the goal.
    sweeps: [Sweep; 2],
    /// The F that each sweep expanded last.
    bounds: [u64; 2],
    /// The cost of the best route so far, and where its halves meet.
    best: Option<(u64, Node)>,
    backward: bool,
}

impl Bidirectional {
    pub fn begin(
        grid: &Grid,
        setting: Setting,
        [start, goal]: [Node; 2],
        watcher: &mut impl Watcher,
    ) -> Self {
        let sweeps = [(start, goal, false), (goal, start, true)].map(|(source, aim, backward)| {
            watcher.face(backward);
            let ends = (source, setting.cells.bounds.cell(aim));
            Sweep::begin(&grid.pool, setting, Algorithm::AStar, ends, backward, watcher)
        });
        Self {
            sweeps,
            bounds: [0; 2],
            best: (start == goal).then_some((0, start)),
            backward: false,
        }
    }

    pub fn advance(
        &mut self,
        setting: Setting,
        watcher: &mut impl Watcher,
        work: &mut u64,
    ) -> Halt {
        while *work > 0 {
            let side = usize::from(self.backward);
            let [forward, backward] = &mut self.sweeps;
            let (own, other) =
                if self.backward { (backward, forward) } else { (forward, backward) };
            let mut meeting = Meeting {
                setting,
                other,
                backward: self.backward,
                other_bound: self.bounds[1 - side],
                own_bound: &mut self.bounds[side],
                best: &mut self.best,
            };
            watcher.face(self.backward);
            let mut turn = 1;
            let halt = own.advance(setting, &mut meeting, watcher, &mut turn);
            *work -= 1 - turn;
            self.backward = !self.backward;
            if halt != Halt::Paused {
                return if self.best.is_some() { Halt::Stopped } else { Halt::Exhausted };
            }
        }
        Halt::Paused
    }

    pub fn found(&self, setting: Setting) -> Option<(Vec<Leg>, u64)> {
        let (_, middle) = self.best?;
        let mut legs = self.sweeps[0].legs(setting, middle);
        for leg in self.sweeps[1].legs(setting, middle) {
            push(&mut legs, leg);
        }
        let cost = self.sweeps.iter().filter_map(|sweep| sweep.scratch.labels.g(middle)).sum();
        Some((legs, cost))
    }
}

struct Meeting<'a> {
    setting: Setting<'a>,
    other: &'a Sweep,
    backward: bool,
    other_bound: u64,
    own_bound: &'a mut u64,
    best: &'a mut Option<(u64, Node)>,
}

impl Target for Meeting<'_> {
    fn opened(&mut self, node: Node, g: u64) {
        if let Some(rest) = self.other.scratch.labels.g(node)
            && self.best.is_none_or(|(cost, _)| g + rest < cost)
        {
            *self.best = Some((g + rest, node));
        }
    }

    fn judge(&mut self, node: Node, g: u64) -> Verdict {
        let Setting { cells, estimator, .. } = self.setting;
        let (cell, far_end) = (cells.bounds.cell(node), cells.bounds.cell(self.other.source));
        let (from, to) = if self.backward { (far_end, cell) } else { (cell, far_end) };
        let f = g + estimator.between(from, to);
        *self.own_bound = f;
        let Some((best, _)) = *self.best else { return Verdict::Expand };
        if f >= best || estimator.quality == Quality::Overestimates {
            return Verdict::Stop;
        }
        // The other sweep has yet to close this node, so the rest costs at least its F less its H.
        let rest = self.other_bound.saturating_sub(self.other.estimate(self.setting, cell));
        let hopeless = self.other.scratch.labels.is_closed(node) || g + rest >= best;
        if hopeless && estimator.quality == Quality::Consistent {
            Verdict::Skip
        } else {
            Verdict::Expand
        }
    }
}
