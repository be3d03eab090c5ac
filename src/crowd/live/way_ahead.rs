//! An agent's way ahead, and how it gets back there after a step aside.
//!
//! It aims for a cell some way on, and rejoins as late as it can, so that a crowd spreads into lanes.

use crate::{
    agent::{AgentState, Detour},
    geometry::{Cell, Move, Step, StepKind},
    graph::View,
    route::{Leg, Route},
};

/// The most steps ahead that an agent aims for.
const LOOK_AHEAD: usize = Detour::MOST_MOVES - 2;

#[derive(Clone, Copy)]
pub(super) struct WayAhead<'a> {
    pub view: &'a View<'a>,
    pub agent: &'a AgentState,
    pub route: Option<&'a Route>,
}

impl WayAhead<'_> {
    #[inline]
    fn legs(self) -> impl Iterator<Item = Leg> {
        self.agent.progress.legs_ahead(self.route)
    }

    /// The cell that so many steps lead to, or the last, and how many are left over.
    pub fn cell_after(self, mut steps: usize) -> (Cell, usize) {
        let mut at = self.agent.cell();
        for leg in self.legs() {
            let taken = steps.min(leg.count as usize);
            (at, steps) = (self.view.shape().shift(at, leg.offset * taken as i32), steps - taken);
            if steps == 0 {
                break;
            }
        }
        (at, steps)
    }

    /// The length between two cells over open ground.
    #[inline]
    pub fn gap(self, from: Cell, to: Cell) -> u64 {
        self.view.tightest.0.length(self.view.shape(), from, to)
    }

    /// The furthest cell that the way leads straight toward, and the steps to it.
    pub fn aim(self) -> (Cell, usize) {
        let (start, mut length) = (self.agent.cell(), 0);
        let mut aim = (start, 0);
        for leg in self.legs() {
            let count = (LOOK_AHEAD - aim.1).min(leg.count as usize);
            if leg.link {
                break;
            }
            let end = self.view.shape().shift(aim.0, leg.offset * count as i32);
            length += self.view.shape().step_length(leg.offset) * count as u64;
            if self.gap(start, end) < length {
                return if aim.1 > 0 {
                    aim
                } else {
                    (self.view.shape().shift(start, leg.offset), 1)
                };
            }
            aim = (end, aim.1 + count);
            if aim.1 == LOOK_AHEAD {
                break;
            }
        }
        aim
    }

    /// Whether the agent may be on a cell, by the terrain and by what it avoids.
    #[inline]
    pub fn allows(self, cell: Cell) -> bool {
        let (avoided, footprint) = (self.agent.intent.options().avoided(), self.view.footprint());
        self.view.is_open(cell)
            && footprint.find(cell, |under| avoided.contains(&under).then_some(())).is_none()
    }

    /// Visits each legal move from a cell, and where it lands.
    #[inline]
    pub fn each_move(self, from: Cell, mut visit: impl FnMut(&Move, Cell)) {
        let moves = &self.view.moves;
        let known =
            self.view.masks.as_ref().filter(|_| self.agent.intent.options().avoided.is_none());
        if let Some((masks, node)) = known.zip(self.view.bounds().node(from)) {
            let (mut legal, parity) = (masks.at(node), moves.parity(from));
            while legal != 0 {
                let step = &moves.list[legal.trailing_zeros() as usize];
                visit(step, from + step.offset[parity]);
                legal &= legal - 1;
            }
        } else {
            for step in &moves.list {
                self.view
                    .take(step, from, |cell| self.allows(cell))
                    .into_iter()
                    .for_each(|(to, _)| visit(step, to));
            }
        }
    }

    #[inline]
    pub fn is_legal(self, step: Step) -> bool {
        if step.kind == StepKind::Link {
            return self.view.cost_of(step).is_some();
        }
        let mut is_legal = false;
        self.each_move(step.from, |_, to| is_legal |= to == step.to);
        is_legal
    }

    /// A way back from a cell beside the agent's. `None` only where moves cannot be undone.
    pub fn rejoin(self, from: Cell, is_free: impl Fn(Cell) -> bool) -> Option<Detour> {
        let far = self.aim().1;
        let near = (0..far.min(3)).rev();
        let mut tries = std::iter::once(far).chain(near);
        tries.find_map(|skipped| self.descend(from, skipped, |cell| skipped == 0 || is_free(cell)))
    }

    /// Heads straight for the cell after some steps, over ground no dearer than theirs.
    fn descend(
        self,
        mut at: Cell,
        skipped: usize,
        is_free: impl Fn(Cell) -> bool,
    ) -> Option<Detour> {
        let view = self.view;
        let mut old = [Cell::ZERO; Detour::MOST_MOVES];
        let (mut end, mut replaces) = (self.agent.cell(), 0);
        let mut dearest = view.price(end).max(view.price(at));
        let offsets =
            self.legs().flat_map(|leg| std::iter::repeat_n(leg.offset, leg.count as usize));
        offsets.take(skipped).enumerate().for_each(|(nth, offset)| {
            (old[nth], end) = (offset, view.shape().shift(end, offset));
            let price = view.price(end);
            dearest = dearest.max(price);
            replaces += price * self.view.shape().step_length(offset);
        });

        let (mut moves, mut count, mut cost) =
            ([Leg::new(Cell::ZERO, 1); Detour::MOST_MOVES], 0, 0);
        while at != end {
            let (left, parallel) = (self.gap(at, end), *old.get(count)?);
            let mut best: Option<(u64, Cell, Cell, u64)> = None;
            self.each_move(at, |step, to| {
                let gap = self.gap(to, end);
                if gap >= left {
                    return;
                }
                let price = view.price(to);
                let score =
                    2 * (step.length * price + gap * dearest) + u64::from(step.axial != parallel);
                if price <= dearest && best.is_none_or(|(least, ..)| score < least) && is_free(to) {
                    best = Some((score, step.axial, to, step.length * price));
                }
            });
            let (_, offset, to, price) = best?;
            (moves[count].offset, at) = (offset, to);
            (count, cost) = (count + 1, cost + price);
        }
        let [cost, replaces] = [cost, replaces].map(|it| view.prices.cost(it));
        Some(Detour { moves, count, cost, skipped: (skipped, replaces) })
    }
}
