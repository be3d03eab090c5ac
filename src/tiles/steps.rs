//! What each step inside one tile costs, read from a view's masks and prices.

use fearless_simd::{dispatch, prelude::*, u32x16};
use glam::{IVec2, ivec2};

use super::{
    Tiled,
    lanes::{FAR, LANES, Plane, Row, Spot, beside, narrow, ones},
    tiling::{PITCH, Tile, offset_of, spot_at},
};
use crate::{
    geometry::{Cell, MoveSet, Node, cells_between},
    graph::Direction,
};

/// The offsets to a cell's neighbours. Each is next to its opposite. Hexes use six of them.
pub(super) const WAYS: [IVec2; 8] = [
    ivec2(1, 0),
    ivec2(-1, 0),
    ivec2(0, 1),
    ivec2(0, -1),
    ivec2(1, 1),
    ivec2(-1, -1),
    ivec2(-1, 1),
    ivec2(1, -1),
];

/// A loop over the first 4 or 8 ways, written out so that each one's shift is compiled in.
macro_rules! each_way {
    ($count:expr, |$way:ident| $body:block) => {
        each_way!($way, $body, 0 1 2 3);
        if $count > 4 {
            each_way!($way, $body, 4 5 6 7);
        }
    };
    ($way:ident, $body:block, $($nth:literal)*) => {
        $({
            let $way: usize = $nth;
            $body
        })*
    };
}
pub(super) use each_way;

/// The neighbour of a spot, for a way that stays in the tile.
#[inline]
pub(super) fn next_to(spot: Spot, way: usize) -> Spot {
    spot.wrapping_add(spot_at(WAYS[way]))
}

/// Which move goes each way from each cell of a row.
#[derive(Clone)]
pub(super) struct RowMoves {
    /// By the parity of the row's first cell and the way: each move's bit of a mask, and its length.
    lanes: [[[Row; 2]; 8]; 2],
    /// 4, if no move changes both column and row.
    ways: usize,
}

impl RowMoves {
    /// `None` if any move goes further than a neighbour.
    pub fn new(moves: &MoveSet) -> Option<Self> {
        let (mut lanes, mut ways) = ([[[Row::ZERO; 2]; 8]; 2], 4);
        let alternates = moves.shape().parity_mask().x as usize;
        for (via, step) in moves.list.iter().enumerate().take_while(|_| !moves.changes_floors()) {
            for (first, lane) in (0..2).flat_map(|first| (0..LANES).map(move |it| (first, it))) {
                let way = way_of(step.offset[first ^ (lane & alternates)])?;
                let [bits, lengths] = &mut lanes[first][way];
                (bits.0[lane], lengths.0[lane]) = (1 << via, narrow(step.length));
                ways = ways.max(way / 4 * 8);
            }
        }
        (!moves.changes_floors()).then_some(Self { lanes, ways })
    }
}

fn way_of(offset: IVec2) -> Option<usize> {
    WAYS.iter().position(|&way| way == offset)
}

#[derive(Clone)]
pub(super) struct Steps {
    /// For each way, the cost of the step from each cell. Going forward, it is that of the step to it.
    pub costs: [Plane; 8],
    /// Likewise for 2, 4 and 8 steps along a row, each way.
    pub runs: [[Plane; 3]; 2],
    /// How many of the ways are in use.
    pub ways: usize,
}

impl Default for Steps {
    fn default() -> Self {
        let runs = [const { [Plane::FAR; 3] }; 2];
        Self { costs: [Plane::FAR; 8], runs, ways: 8 }
    }
}

impl Steps {
    /// A sweep then gives the distances to some cells going backward, and from them going forward.
    /// The `avoided` nodes are in order.
    pub fn load(&mut self, tiled: &Tiled, tile: Tile, direction: Direction, avoided: &[Node]) {
        let origin = tiled.tiling.origin(tile);
        dispatch!(tiled.level, simd => self.price(simd, tiled, origin));
        if tiled.view.prices.dearest_toll > 0 {
            self.add_tolls(tiled, origin);
        }
        if !avoided.is_empty() {
            self.avoid(tiled, origin, avoided);
        }
        dispatch!(tiled.level, simd => self.finish(simd, direction));
    }

    #[inline(always)]
    fn price<S: Simd>(&mut self, simd: S, tiled: &Tiled, origin: Cell) {
        let (view, scale) = (tiled.view, tiled.scale as u32);
        // A row of nothing lies above and below, so that no step leaves the tile.
        let (mut prices, mut legal) = ([Row::ZERO; LANES + 2], Plane::ZERO);
        for (y, nodes) in tiled.rows(origin) {
            let prices = &mut prices[y + 1].0;
            for (price, &terrain) in prices.iter_mut().zip(&view.terrain()[nodes.clone()]) {
                *price = view.prices.of(terrain) as u32;
            }
            view.add_surcharges(nodes.clone(), prices);
            tiled.masks.read(nodes, &mut legal.0[y].0);
        }
        let (zero, far) = (u32x16::splat(simd, 0), u32x16::splat(simd, FAR));
        for (row, legal) in prices[1..].iter_mut().zip(&mut legal.0) {
            let price = row.load(simd);
            legal.store(price.simd_eq(zero).select(zero, legal.load(simd)));
            row.store(price * scale);
        }
        self.ways = tiled.moves.ways;
        for y in 0..LANES {
            let lanes = &tiled.moves.lanes[view.moves.parity(origin + ivec2(0, y as i32))];
            let legal = legal.0[y].load(simd);
            each_way!(self.ways, |way| {
                let ([bits, lengths], offset) = (&lanes[way], WAYS[way]);
                let entered = prices[(y as i32 + 1 + offset.y) as usize].load(simd);
                let cost = lengths.load(simd) * beside(entered, offset.x, 0);
                let is_illegal = (legal & bits.load(simd)).min(cost).simd_eq(zero);
                self.costs[way].0[y].store(is_illegal.select(far, cost));
            });
        }
    }

    fn add_tolls(&mut self, tiled: &Tiled, origin: Cell) {
        for (y, nodes) in tiled.rows(origin) {
            for (x, &moves) in tiled.masks.tolled(nodes).iter().enumerate() {
                if moves != 0 {
                    self.ask(tiled, origin, spot_at(ivec2(x as i32, y as i32)), moves, |_| true);
                }
            }
        }
    }

    fn avoid(&mut self, tiled: &Tiled, origin: Cell, avoided: &[Node]) {
        let (mut is_avoided, mut is_near) = ([false; LANES * LANES], [false; LANES * LANES]);
        for (y, nodes) in tiled.rows(origin) {
            let later = &avoided[avoided.partition_point(|&it| (it as usize) < nodes.start)..];
            for &node in later.iter().take_while(|&&it| (it as usize) < nodes.end) {
                let at = ivec2((node as usize - nodes.start) as i32, y as i32);
                is_avoided[usize::from(spot_at(at))] = true;
                let around =
                    cells_between((at - 1).max(IVec2::ZERO), (at + 1).min(IVec2::splat(PITCH)));
                around.for_each(|it| is_near[usize::from(spot_at(it))] = true);
            }
        }
        for spot in (0..=Spot::MAX).filter(|&spot| is_near[usize::from(spot)]) {
            let allow = |cell| {
                !is_avoided[usize::from(spot)] && !is_avoided[usize::from(spot_at(cell - origin))]
            };
            self.ask(tiled, origin, spot, u8::MAX, allow);
        }
    }

    /// Has the step rule price some of the moves from a spot, if they are legal so far.
    fn ask(
        &mut self,
        tiled: &Tiled,
        origin: Cell,
        spot: Spot,
        moves: u8,
        allow: impl Fn(Cell) -> bool,
    ) {
        let (view, from) = (tiled.view, origin + offset_of(spot));
        for step in ones(moves.into()).filter_map(|via| view.moves.list.get(via)) {
            if let Some(way) = way_of(step.offset[view.moves.parity(from)])
                && self.costs[way][spot] < FAR
            {
                let cost = view.take(step, from, &allow).map(|(_, cost)| cost * tiled.scale);
                self.costs[way][spot] = cost.map_or(FAR, narrow);
            }
        }
    }

    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, direction: Direction) {
        if direction == Direction::Forward {
            for way in (0..self.ways).step_by(2) {
                let backward = [self.costs[way + 1].clone(), self.costs[way].clone()];
                for (way, opposite) in (way..).zip(&backward) {
                    for (y, costs) in self.costs[way].0.iter_mut().enumerate() {
                        let row =
                            opposite.0.get((y as i32 + WAYS[way].y) as usize).unwrap_or(&Row::FAR);
                        costs.store(beside(row.load(simd), WAYS[way].x, FAR));
                    }
                }
            }
        }
        for y in 0..LANES {
            let (mut east, mut west) =
                (self.costs[0].0[y].load(simd), self.costs[1].0[y].load(simd));
            macro_rules! double {
                ($level:literal) => {
                    east = (east + east.shift_elements_left::<{ 1 << $level }>(0)).min(FAR);
                    west = (west + west.shift_elements_right::<{ 1 << $level }>(0)).min(FAR);
                    self.runs[0][$level].0[y].store(east);
                    self.runs[1][$level].0[y].store(west);
                };
            }
            double!(0);
            double!(1);
            double!(2);
        }
    }
}
