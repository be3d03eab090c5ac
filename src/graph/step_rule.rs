//! The step rule: whether a profile may take a step, and what that costs it.

use super::View;
use crate::geometry::{Cell, Corners, Cost, Move, Node, Step, StepKind, cells_between};

/// Which of a profile's moves a step is, or [`LINK`].
pub(crate) type Via = u8;

/// The step is a link.
pub(crate) const LINK: Via = 0x7e;

/// Whether steps are followed from their start or from their end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward,
    Backward,
}

/// Whether a move from an open cell is legal. A diagonal also minds the two cells that flank it.
#[inline]
pub(crate) fn is_legal(
    corners: Corners,
    [from, to]: [Cell; 2],
    is_diagonal: bool,
    is_open: impl Fn(Cell) -> bool,
) -> bool {
    let passes_flanks = || {
        let (across, down) = (from.with_x(to.x), from.with_y(to.y));
        match corners {
            Corners::Avoid => is_open(across) && is_open(down),
            Corners::Cut => is_open(across) || is_open(down),
            Corners::Squeeze => true,
        }
    };
    is_open(to) && (!is_diagonal || passes_flanks())
}

/// Costs here are in the units of the view's prices, unless they are a [`Cost`]. Cells that a
/// caller does not `allow` count as walls.
impl View<'_> {
    /// What entering a cell costs for each unit of length. 0 if it is blocked or outside.
    #[inline]
    pub fn price(&self, cell: Cell) -> u64 {
        self.cells().get(cell).map_or(0, |terrain| self.prices.of(terrain))
    }

    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.price(cell) > 0
    }

    /// Where a move from an open cell lands and what it costs, if it is legal.
    #[inline]
    pub fn take(
        &self,
        step: &Move,
        from: Cell,
        allow: impl Fn(Cell) -> bool,
    ) -> Option<(Cell, u64)> {
        let to = from + step.offset[self.moves.parity(from)];
        let is_open = |cell| self.is_open(cell) && allow(cell);
        is_legal(self.moves.corners, [from, to], step.is_diagonal(), is_open)
            .then(|| (to, step.length * self.price(to)))
    }

    /// What a link from an open cell costs, if there is one and it is legal.
    pub fn take_link(&self, [from, to]: [Cell; 2], allow: impl Fn(Cell) -> bool) -> Option<u64> {
        let price = self.links().price(from, to).filter(|_| self.is_open(to) && allow(to))?;
        Some(self.prices.of_link(price))
    }

    /// What a step costs, if it is legal.
    #[inline]
    pub fn cost_of(&self, Step { from, to, kind }: Step) -> Option<Cost> {
        let cost = match kind {
            _ if !self.is_open(from) => None,
            StepKind::Link => self.take_link([from, to], |_| true),
            _ => Some(self.take(self.moves.get(self.shape().offset(from, to))?, from, |_| true)?.1),
        };
        cost.map(|cost| self.prices.cost(cost))
    }

    /// Visits each legal move and link that leaves an open cell, or going backward that enters it,
    /// with its other end, its cost and which it is.
    #[inline]
    pub fn each_step(
        &self,
        cell: Cell,
        direction: Direction,
        allow: impl Fn(Cell) -> bool,
        mut visit: impl FnMut((Node, Cell), u64, Via),
    ) {
        // A move and its reverse need the same cells open, but each pays for the one that it enters.
        let is_forward = direction == Direction::Forward;
        let moves = if is_forward { &self.moves } else { &self.reversed_moves };
        for (via, step) in (0..).zip(&moves.list) {
            if let Some((other, cost)) = self.take(step, cell, &allow)
                && let Some(node) = self.bounds().node(other)
            {
                visit(
                    (node, other),
                    if is_forward { cost } else { step.length * self.price(cell) },
                    via,
                );
            }
        }
        self.each_link(cell, direction, |end, cost| {
            if allow(end.1) {
                visit(end, cost, LINK);
            }
        });
    }

    /// The links of [`each_step`](Self::each_step).
    #[inline]
    pub fn each_link(
        &self,
        cell: Cell,
        direction: Direction,
        mut visit: impl FnMut((Node, Cell), u64),
    ) {
        if self.prices.linked && self.links().may_touch(cell) {
            for (other, price) in self.links().at(cell, direction == Direction::Backward) {
                if let Some(node) = self.bounds().node(other).filter(|_| self.is_open(other)) {
                    visit((node, other), self.prices.of_link(price));
                }
            }
        }
    }

    /// The cells at either end of any step that an edit to a cell can change.
    pub fn affected_by(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let (shape, links) = (self.shape(), self.links());
        let far = self.moves.list.iter().filter(|step| step.axial.abs().max_element() > 1);
        let leaps =
            far.flat_map(move |step| [step.axial, -step.axial].map(|way| shape.shift(cell, way)));
        let linked =
            [false, true].into_iter().flat_map(move |way| links.at(cell, way)).map(|(end, _)| end);
        // Axial neighbours include the flanks of a diagonal.
        let beside = cells_between(Cell::NEG_ONE, Cell::ONE).map(move |way| shape.shift(cell, way));
        beside.chain(leaps).chain(linked)
    }
}
