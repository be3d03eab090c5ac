//! An agent's way ahead, and how it gets back there after a step aside.
//!
//! It aims for a cell some way on, and rejoins as late as it can, so that a crowd spreads into lanes.

use crate::{
    Cell, Cost, Grid, Route, Shape, Step, StepKind,
    grid::{
        Cells, Footprint, Layer,
        cost::{DIAGONAL, STRAIGHT},
        moves::Move,
    },
    plugin::Journey,
    search::route::Leg,
};

/// The most steps ahead that an agent aims for.
const LOOK_AHEAD: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Way<'a> {
    pub cells: &'a Cells,
    pub layer: &'a Layer,
    journey: &'a Journey,
    legs: &'a [Leg],
}

/// Moves that take the place of the first steps of a way.
pub(super) struct Detour {
    moves: [Leg; LOOK_AHEAD + 2],
    count: usize,
    pub cost: Cost,
    skipped: usize,
    /// What the skipped steps cost.
    pub replaces: Cost,
}

impl<'a> Way<'a> {
    #[inline]
    pub fn new(
        grid: &'a Grid,
        layer: &'a Layer,
        journey: &'a Journey,
        route: Option<&'a Route>,
    ) -> Self {
        Self {
            cells: layer.cells(grid),
            layer,
            journey,
            legs: route.map_or(&[], |route| &route.legs),
        }
    }

    #[inline]
    fn legs(self) -> impl Iterator<Item = Leg> {
        self.journey.cursor.ahead(self.legs)
    }

    #[inline]
    pub fn next_step(self) -> Option<Step> {
        self.legs().next().map(|leg| leg.step(self.cells.shape, self.journey.cell))
    }

    #[inline]
    fn length_of(self, offset: Cell) -> u64 {
        if self.cells.shape == Shape::Square && offset.abs() == Cell::ONE {
            DIAGONAL
        } else {
            STRAIGHT
        }
    }

    /// The cell that so many steps lead to, or the last, and how many are left over.
    pub fn cell_after(self, mut steps: usize) -> (Cell, usize) {
        let mut at = self.journey.cell;
        for leg in self.legs() {
            let taken = steps.min(leg.count as usize);
            (at, steps) = (self.cells.shape.shift(at, leg.offset * taken as i32), steps - taken);
            if steps == 0 {
                break;
            }
        }
        (at, steps)
    }

    /// The length between two cells over open ground.
    #[inline]
    pub fn gap(self, from: Cell, to: Cell) -> u64 {
        self.layer.tightest.0.length(self.cells.shape, from, to)
    }

    /// The furthest cell that the way leads straight toward, and the steps to it.
    pub fn aim(self) -> (Cell, usize) {
        let (start, mut length) = (self.journey.cell, 0);
        let mut aim = (start, 0);
        for leg in self.legs() {
            let count = (LOOK_AHEAD - aim.1).min(leg.count as usize);
            if leg.link {
                break;
            }
            let end = self.cells.shape.shift(aim.0, leg.offset * count as i32);
            length += self.length_of(leg.offset) * count as u64;
            if self.gap(start, end) < length {
                return if aim.1 > 0 {
                    aim
                } else {
                    (self.cells.shape.shift(start, leg.offset), 1)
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
        let (avoided, footprint) =
            (self.journey.rules.avoided(), Footprint::new(&self.layer.profile, self.cells.shape));
        self.layer.is_open(self.cells, cell)
            && footprint.find(cell, |under| avoided.contains(&under).then_some(())).is_none()
    }

    /// Visits each legal move from a cell, and where it lands.
    #[inline]
    pub fn each_move(self, from: Cell, mut visit: impl FnMut(&Move, Cell)) {
        let moves = &self.layer.moves;
        let known = self.layer.exits.as_ref().filter(|_| self.journey.rules.avoided.is_none());
        if let Some((exits, node)) = known.zip(self.cells.bounds.node(from)) {
            let (mut legal, parity) = (exits.at(node), moves.parity(from));
            while legal != 0 {
                let step = &moves.list[legal.trailing_zeros() as usize];
                visit(step, from + step.offset[parity]);
                legal &= legal - 1;
            }
        } else {
            for step in &moves.list {
                moves
                    .take(step, from, |cell| self.allows(cell))
                    .into_iter()
                    .for_each(|to| visit(step, to));
            }
        }
    }

    #[inline]
    pub fn is_legal(self, step: Step) -> bool {
        if step.kind == StepKind::Link {
            return self.layer.cost_of(self.cells, step).is_some();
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
        let (layer, cells) = (self.layer, self.cells);
        let mut old = [Cell::ZERO; LOOK_AHEAD + 2];
        let (mut end, mut replaces) = (self.journey.cell, 0);
        let mut dearest = layer.price(cells, end).max(layer.price(cells, at));
        let offsets =
            self.legs().flat_map(|leg| std::iter::repeat_n(leg.offset, leg.count as usize));
        offsets.take(skipped).enumerate().for_each(|(nth, offset)| {
            (old[nth], end) = (offset, cells.shape.shift(end, offset));
            let price = layer.price(cells, end);
            dearest = dearest.max(price);
            replaces += price * self.length_of(offset);
        });

        let (mut moves, mut count, mut cost) = ([Leg::new(Cell::ZERO, 1); LOOK_AHEAD + 2], 0, 0);
        while at != end {
            let (left, parallel) = (self.gap(at, end), *old.get(count)?);
            let mut best: Option<(u64, Cell, Cell, u64)> = None;
            self.each_move(at, |step, to| {
                let gap = self.gap(to, end);
                if gap >= left {
                    return;
                }
                let price = layer.price(cells, to);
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
        let [cost, replaces] = [cost, replaces].map(|it| layer.prices.cost(it));
        Some(Detour { moves, count, cost, skipped, replaces })
    }
}

/// Makes a detour the beginning of an agent's way.
pub(super) fn follow(detour: Detour, journey: &mut Journey, route: Option<&Route>) {
    for _ in 0..detour.skipped {
        journey.cursor.pass(route.map_or(&[], |route| &route.legs));
    }
    journey.cursor.detour.extend(detour.moves[..detour.count].iter().rev());
    if route.is_some() {
        journey.remaining = (journey.remaining + detour.cost).saturating_sub(detour.replaces);
    }
}
