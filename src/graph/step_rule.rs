//! The step rule: whether a profile may take a step, and what that costs it.
//!
//! A step needs an open cell to land on. Where the map has barriers, heights or floors, it must also
//! pass what lies between, as [`View::toll`] says. What a unit's whole body does is in [`body`](super::body).

use std::ops::Range;

use super::View;
use crate::{
    geometry::{Cell, Corners, Cost, Move, Node, STRAIGHT, Step, StepKind, cells_between},
    map::Link,
};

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

/// The corner rule. A diagonal has two `ways` round, each by a cell that flanks it and over two
/// sides. It pays for the dearer if it needs both, and else for the cheaper. One that squeezes
/// needs neither cell open, but still cannot pass through a barrier.
#[inline]
fn round_corner(
    corners: Corners,
    flanks: [Cell; 2],
    is_open: impl Fn(Cell) -> bool,
    toll_by: impl Fn(usize) -> Option<u32>,
) -> Option<u32> {
    let way =
        |nth: usize| (corners == Corners::Squeeze || is_open(flanks[nth])).then(|| toll_by(nth))?;
    match (corners, way(0)) {
        (Corners::Avoid, first) => Some(first?.max(way(1)?)),
        (_, Some(0)) => Some(0),
        (_, first) => first.into_iter().chain(way(1)).min(),
    }
}

/// The toll of a step to a touching cell of the same floor, from that of each `side`, if it can pass.
#[inline]
pub(crate) fn pass(
    corners: Corners,
    [from, to]: [Cell; 2],
    is_diagonal: bool,
    is_open: impl Fn(Cell) -> bool,
    side: impl Fn([Cell; 2]) -> Option<u32>,
) -> Option<u32> {
    if !is_diagonal {
        return side([from, to]);
    }
    let flanks = [from.with_x(to.x), from.with_y(to.y)];
    round_corner(corners, flanks, is_open, |nth| {
        Some(side([from, flanks[nth]])? + side([flanks[nth], to])?)
    })
}

/// Whether a move from an open cell is legal, where nothing lies between cells.
#[inline]
pub(crate) fn is_legal(
    corners: Corners,
    step: [Cell; 2],
    is_diagonal: bool,
    is_open: impl Fn(Cell) -> bool,
) -> bool {
    is_open(step[1]) && pass(corners, step, is_diagonal, &is_open, |_| Some(0)).is_some()
}

/// Costs here are in the units of the view's prices, unless they are a [`Cost`]. Cells that a
/// caller does not `allow` count as walls.
impl View<'_> {
    /// What a cell's terrain costs for each unit of length. 0 if it is blocked or outside.
    #[inline]
    pub fn price(&self, cell: Cell) -> u64 {
        self.cells().get(cell).map_or(0, |terrain| self.prices.of(terrain))
    }

    /// What cost layers add to that.
    #[inline]
    pub fn surcharge(&self, cell: Cell) -> u64 {
        if self.layers.is_empty() { 0 } else { self.read_layers(cell) }
    }

    /// A cell's price with its surcharge.
    #[inline]
    pub fn full_price(&self, cell: Cell) -> u64 {
        self.price(cell) + self.surcharge(cell)
    }

    #[inline(never)]
    fn read_layers(&self, cell: Cell) -> u64 {
        self.layers.at(self.footprint(), cell) * self.prices.hundredth
    }

    /// Adds the surcharge of each of some nodes to its price, unless that is 0.
    #[inline]
    pub fn add_surcharges(&self, nodes: Range<usize>, prices: &mut [u32]) {
        if !self.layers.is_empty() {
            let (first, footprint) = (self.bounds().cell(nodes.start as Node), self.footprint());
            for (x, price) in (0..nodes.len() as i32).zip(prices).filter(|it| *it.1 > 0) {
                *price +=
                    (self.layers.at(footprint, first + Cell::X * x) * self.prices.hundredth) as u32;
            }
        }
    }

    /// Whether the unit can stand on a cell.
    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.price(cell) > 0 && self.has_footing(cell)
    }

    /// Where a move from an open cell lands and what it costs, if it is legal.
    #[inline]
    pub fn take(
        &self,
        step: &Move,
        from: Cell,
        allow: impl Fn(Cell) -> bool,
    ) -> Option<(Cell, u64)> {
        let (to, cost) = self.take_bare(step, from, allow)?;
        Some((to, cost + step.length * self.surcharge(to)))
    }

    /// The same, apart from cost layers.
    #[inline]
    pub fn take_bare(
        &self,
        step: &Move,
        from: Cell,
        allow: impl Fn(Cell) -> bool,
    ) -> Option<(Cell, u64)> {
        let to = from + step.offset[self.moves.parity(from)];
        let toll = if self.has_edges {
            self.toll(step, [from, to], &allow)?
        } else {
            let is_open = |cell| self.price(cell) > 0 && allow(cell);
            is_legal(self.moves.corners, [from, to], step.is_diagonal, is_open).then_some(0)?
        };
        Some((to, step.length * self.price(to) + toll))
    }

    /// What the barriers in the way of a move cost, if it is legal. It is long, so all callers share one copy.
    #[inline(never)]
    fn toll(
        &self,
        step: &Move,
        [from, to]: [Cell; 2],
        allow: &dyn Fn(Cell) -> bool,
    ) -> Option<u64> {
        let is_open = |cell| self.is_open(cell) && allow(cell);
        let (body, lattice, corners) = (self.body(), self.lattice(), self.moves.corners);
        let rise = i32::from(step.rise);
        if !is_open(to) || lattice.floor(to) - lattice.floor(from) != rise {
            return None;
        }
        let level = |[from, to]: [Cell; 2]| {
            let is_flank =
                |cell| is_open(cell) && body.climbs([from, cell]) && body.climbs([cell, to]);
            match body.climbs([from, to]) {
                true if step.is_leap => Some(0),
                true => {
                    pass(corners, [from, to], step.is_diagonal, is_flank, |side| body.toll(side))
                }
                false => None,
            }
        };
        // Straight up or down, through cells that need only have room for the unit.
        let shaft = |foot: Cell| {
            (0..rise.abs()).try_fold(0, |toll, nth| {
                let side = [nth, nth + 1].map(|floors| lattice.raise(foot, floors * rise.signum()));
                let has_room =
                    side.iter().all(|&cell| body.fits(cell) && (cell == from || allow(cell)));
                Some(toll + body.toll(side).filter(|_| has_room)?)
            })
        };
        let (beside, over) = (lattice.raise(to, -rise), lattice.raise(from, rise));
        let price = match rise {
            0 => level([from, to]),
            _ if from == beside => body.toll([from, to]),
            // One who walks goes up before it steps across, and across before it drops.
            1.. if body.needs_support() => Some(shaft(from)? + level([over, to])?),
            _ if body.needs_support() => Some(level([from, beside])? + shaft(beside)?),
            _ => round_corner(corners, [beside, over], is_open, |nth| match nth {
                0 => Some(level([from, beside])? + body.toll([beside, to])?),
                _ => Some(body.toll([from, over])? + level([over, to])?),
            }),
        };
        price.map(|price| if price == 0 { 0 } else { self.prices.of_step(price) })
    }

    /// The cheapest link from one cell to another that the profile may take, and its price.
    pub fn link_between(&self, ends: [Cell; 2]) -> Option<(Link, u32)> {
        let usable =
            self.links().between(ends).filter_map(|it| Some((it, self.profile.link_price(it)?)));
        usable.min_by_key(|&(_, price)| price)
    }

    /// What a link from an open cell costs apart from cost layers, if there is one and it is legal.
    pub fn take_link(&self, [from, to]: [Cell; 2], allow: impl Fn(Cell) -> bool) -> Option<u64> {
        let (_, price) = self.link_between([from, to]).filter(|_| self.is_open(to) && allow(to))?;
        Some(self.prices.of_step(price))
    }

    /// What cost layers add to a step that enters a cell. A link counts as one straight step.
    #[inline]
    pub fn surcharge_by(&self, via: Via, cell: Cell) -> u64 {
        let length = || {
            self.moves
                .list
                .get(usize::from(via))
                .map_or(STRAIGHT * self.moves.scale(), |it| it.length)
        };
        if self.layers.is_empty() { 0 } else { length() * self.surcharge(cell) }
    }

    /// What a step costs apart from cost layers, if it is legal.
    #[inline]
    pub fn cost_of(&self, Step { from, to, kind }: Step) -> Option<Cost> {
        let cost = match kind {
            _ if !self.is_open(from) => None,
            StepKind::Link => self.take_link([from, to], |_| true),
            _ => Some(self.take_bare(self.move_between([from, to])?, from, |_| true)?.1),
        };
        cost.map(|cost| self.prices.cost(cost))
    }

    /// The same with cost layers.
    pub fn full_cost_of(&self, step: Step) -> Option<Cost> {
        let cost = self.cost_of(step)?;
        if self.layers.is_empty() {
            return Some(cost);
        }
        let extra = match self.move_between([step.from, step.to]) {
            Some(way) if step.kind != StepKind::Link => way.length * self.surcharge(step.to),
            _ => self.surcharge_by(LINK, step.to),
        };
        Some(cost + self.prices.cost(extra))
    }

    #[inline]
    pub fn move_between(&self, [from, to]: [Cell; 2]) -> Option<&Move> {
        self.moves.get(from, self.shape().offset(from, to))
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
        self.each_move(cell, direction, &allow, &mut visit);
        self.each_link(cell, direction, |end, cost| {
            if allow(end.1) {
                visit(end, cost, LINK);
            }
        });
    }

    /// What asking about every step from one cell is charged.
    pub fn step_rule_effort(&self) -> u64 {
        (self.moves.list.len() as u64).div_ceil(if self.has_edges { 1 } else { 3 }).max(1)
    }

    /// The moves of [`each_step`](Self::each_step).
    #[inline]
    pub fn each_move(
        &self,
        cell: Cell,
        direction: Direction,
        allow: impl Fn(Cell) -> bool,
        mut visit: impl FnMut((Node, Cell), u64, Via),
    ) {
        let parity = self.moves.parity(cell);
        for ((via, step), back) in (0..).zip(&self.moves.list).zip(&self.reversed_moves.list) {
            let found = if direction == Direction::Forward {
                self.take(step, cell, &allow)
            } else {
                let source =
                    Some(cell + back.offset[parity]).filter(|&it| self.is_open(it) && allow(it));
                source.and_then(|source| Some((source, self.take(step, source, &allow)?.1)))
            };
            if let Some((other, cost)) = found
                && let Some(node) = self.bounds().node(other)
            {
                visit((node, other), cost, via);
            }
        }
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
            let is_backward = direction == Direction::Backward;
            let mut priced = (self.links().at(cell, is_backward))
                .filter_map(|it| {
                    Some(([it.to, it.from][usize::from(is_backward)], self.profile.link_price(it)?))
                })
                .peekable();
            while let Some((other, mut price)) = priced.next() {
                // Of several kinds that join two cells, a walker takes the cheapest.
                while let Some((_, rival)) = priced.next_if(|next| next.0 == other) {
                    price = price.min(rival);
                }
                if let Some(node) = self.bounds().node(other).filter(|_| self.is_open(other)) {
                    let entered = if is_backward { cell } else { other };
                    visit(
                        (node, other),
                        self.prices.of_step(price) + self.surcharge_by(LINK, entered),
                    );
                }
            }
        }
    }

    /// The ends of each link that the profile may take, and its cost apart from cost layers.
    pub fn usable_links(&self) -> impl Iterator<Item = (Cell, Cell, u64)> {
        let priced =
            |it: Link| Some((it.from, it.to, self.prices.of_step(self.profile.link_price(it)?)));
        self.links().all().take_while(|_| self.prices.linked).filter_map(priced)
    }

    /// The cells at either end of any step that an [effect](super::Effect) on a cell can change.
    pub fn affected_by(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.moves_affected_by(cell).chain(self.links().far_ends(cell))
    }

    /// The same for moves alone.
    pub(super) fn moves_affected_by(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let shape = self.shape();
        let far = self.moves.list.iter().filter(|step| step.axial.abs().max_element() > 1);
        let leaps =
            far.flat_map(move |step| [step.axial, -step.axial].map(|way| shape.shift(cell, way)));
        // Axial neighbours include the flanks of a diagonal.
        cells_between(Cell::NEG_ONE, Cell::ONE).map(move |way| shape.shift(cell, way)).chain(leaps)
    }
}
