//! An agent's way ahead, and how it gets back there after a step aside.
//!
//! It aims for a cell some way on, and rejoins as late as it can, so that a crowd spreads into lanes.

use crate::{
    agent::{AgentState, Detour},
    geometry::{Cell, Move, STRAIGHT, Step, StepKind},
    graph::View,
    route::{Leg, Route, legs},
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
        let (metric, lattice) = (self.view.tightest.0, self.view.lattice());
        if !lattice.has_floors() {
            return metric.length(lattice.shape, from, to);
        }
        let [(from, low), (to, high)] = [from, to].map(|cell| lattice.project(cell));
        metric.length(lattice.shape, from, to) + STRAIGHT * u64::from(low.abs_diff(high))
    }

    /// With cost layers, so that it does not step aside into danger.
    #[inline]
    pub fn price(self, cell: Cell) -> u64 {
        self.view.price(cell) + self.view.surcharge(cell)
    }

    /// Whether a step aside leaves it a way back. One over a ledge could lose the goal for good.
    #[inline]
    pub fn can_return(self, [from, to]: [Cell; 2]) -> bool {
        let view = self.view;
        view.is_reversible()
            || !view.moves.is_symmetric()
            || view.cost_of(Step::between(view.lattice(), to, from)).is_some()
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
            length += self.gap(aim.0, self.view.shape().shift(aim.0, leg.offset)) * count as u64;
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
        let ([start, here], none) =
            ([at, self.agent.cell()], [Leg::new(Cell::ZERO, 1); Detour::MOST_MOVES]);
        let (mut old, mut end, mut dearest) = (none, here, self.price(here).max(self.price(at)));
        let offsets =
            self.legs().flat_map(|leg| std::iter::repeat_n(leg.offset, leg.count as usize));
        offsets.take(skipped).enumerate().for_each(|(nth, offset)| {
            (old[nth].offset, end) = (offset, view.shape().shift(end, offset));
            dearest = dearest.max(self.price(end));
        });

        let (mut moves, mut count) = (none, 0);
        while at != end {
            let (left, parallel) = (self.gap(at, end), old.get(count)?.offset);
            let mut best: Option<(u64, Cell, Cell)> = None;
            self.each_move(at, |step, to| {
                let gap = self.gap(to, end);
                if gap >= left {
                    return;
                }
                let price = self.price(to);
                let score = 2 * (self.gap(at, to) * price + gap * dearest)
                    + u64::from(step.axial != parallel);
                if price <= dearest && best.is_none_or(|(least, ..)| score < least) && is_free(to) {
                    best = Some((score, step.axial, to));
                }
            });
            (_, moves[count].offset, at) = best?;
            count += 1;
        }
        let [cost, replaces] =
            [(start, &moves[..count]), (here, &old[..skipped])].map(|(from, legs)| {
                view.prices.cost(
                    legs::costs(view, from, legs.iter().copied(), |_| true)
                        .map_or(0, |[bare, _]| bare),
                )
            });
        Some(Detour { moves, count, cost, skipped: (skipped, replaces) })
    }
}
