//! The grid as one profile sees it.

use super::{Bits, Cells, Exits, Footprint, MoveSet, Node, Prices, Regions, cells_between};
use crate::{
    Cell, Cost, Grid, Profile, Step, StepKind, Terrain,
    index::{Index, slices},
    search::{
        elbow::Gait,
        labels::{LINK, Via},
        metric::Metric,
        relay,
    },
};

#[derive(Clone)]
pub(crate) struct Layer {
    pub profile: Profile,
    /// A large unit's own map.
    pub body: Option<Cells>,
    pub moves: MoveSet,
    pub prices: Prices,
    /// The metric and weight of the `auto` heuristic.
    pub tightest: (Metric, u32),
    /// Without these a search reads the terrain around each cell: slower, with the same result.
    pub exits: Option<Exits>,
    /// Only for the moves that are a [`Gait`].
    pub bits: Option<Bits>,
    pub regions: Option<Regions>,
    pub index: Index,
}

impl Layer {
    /// A layer for one question, which for a unit of one cell costs nothing for each cell of the grid.
    pub fn passing(profile: &Profile, cells: &Cells) -> Self {
        let body =
            (profile.size() > 1).then(|| Footprint::new(profile, cells.shape).body(profile, cells));
        let layer = Self::bare(profile, body.as_ref().unwrap_or(cells));
        Self { body, ..layer }
    }

    /// A layer with no tables, for cells that already allow for the unit's size.
    pub fn bare(profile: &Profile, cells: &Cells) -> Self {
        let moves = MoveSet::new(profile.moves(), cells.shape);
        Self {
            profile: profile.clone(),
            tightest: Metric::tightest(&moves),
            moves,
            prices: Prices::new(profile, cells),
            body: None,
            exits: None,
            bits: None,
            regions: None,
            index: Index::default(),
        }
    }

    /// A layer to keep, and to tell of every edit.
    pub fn lasting(profile: &Profile, cells: &Cells) -> Self {
        let mut layer = Self::passing(profile, cells);
        let body = layer.body.take();
        let cells = body.as_ref().unwrap_or(cells);
        layer.exits = Exits::new(&layer.moves, &layer.prices, cells);
        layer.bits = Gait::of(profile.moves(), cells.shape)
            .map(|gait| Bits::new(gait, &layer.prices, cells));
        layer.regions = Some(slices::at_once(|meter| layer.unlabelled_regions(cells).label(meter)));
        Self { body, index: Index::new(), ..layer }
    }

    /// The cells that every other method must be given.
    #[inline]
    pub fn cells<'a>(&'a self, grid: &'a Grid) -> &'a Cells {
        self.body.as_ref().unwrap_or(&grid.cells)
    }

    pub fn unlabelled_regions(&self, cells: &Cells) -> Regions {
        Regions::unlabelled(self.profile.moves(), &self.moves, &self.prices, cells)
    }

    /// The bits, if all open cells cost the same and there are no links, as jumps need.
    #[inline]
    pub fn even_bits(&self) -> Option<&Bits> {
        self.bits.as_ref().filter(|_| self.prices.is_uniform())
    }

    /// The bits, if hub labels can serve: all open cells cost the same, and any links are few.
    #[inline]
    pub fn walking_bits(&self, cells: &Cells) -> Option<&Bits> {
        let is_even =
            self.prices.cheapest == self.prices.dearest && cells.links.count() <= relay::MOST;
        self.bits.as_ref().filter(|_| is_even)
    }

    /// Whether jump point search beats A*. Among scattered walls its jumps are too short to.
    pub fn suits_jumps(&self) -> bool {
        self.even_bits().is_some_and(|bits| 6 * bits.corner_count < bits.open_count)
    }

    /// Follows an edit that the grid's own `cells` already have.
    pub fn edit(&mut self, cells: &Cells, cell: Cell, change: [Terrain; 2], reprice: bool) {
        let Some(mut body) = self.body.take() else {
            return self.follow(cells, cell, change, reprice);
        };
        let footprint = Footprint::new(&self.profile, cells.shape);
        for at in footprint.over(cell) {
            let Some(node) = body.bounds.node(at) else { continue };
            let (old, new) =
                (body.terrain[node as usize], footprint.dearest(&self.profile, cells, at));
            if old != new {
                let reprice = body.set(node, new);
                self.follow(&body, at, [old, new], reprice);
            }
        }
        self.body = Some(body);
    }

    fn follow(&mut self, cells: &Cells, cell: Cell, [old, new]: [Terrain; 2], reprice: bool) {
        if reprice {
            self.prices = Prices::new(&self.profile, cells);
        }
        let prices = [old, new].map(|id| self.profile.price_or_most(id));
        if prices[0] == prices[1] {
            return;
        }
        let flipped = prices.contains(&u32::MAX);
        if flipped {
            if let Some(exits) = &mut self.exits {
                exits.flip(cell, &self.moves, cells);
            }
            if let Some(bits) = &mut self.bits {
                bits.flip(cell - cells.bounds.min());
            }
            if let Some(regions) = &mut self.regions {
                regions.flip(cell);
            }
        }
        self.reindex(cells, cell, flipped, prices[1] < prices[0]);
    }

    /// 0 for a cell that is blocked or outside.
    #[inline]
    pub fn price(&self, cells: &Cells, cell: Cell) -> u64 {
        cells.get(cell).map_or(0, |terrain| self.prices.of(terrain))
    }

    #[inline]
    pub fn is_open(&self, cells: &Cells, cell: Cell) -> bool {
        self.price(cells, cell) > 0
    }

    /// `None` unless one legal move joins the cells.
    pub fn step_cost(&self, cells: &Cells, from: Cell, to: Cell) -> Option<Cost> {
        let is_open = |cell| self.is_open(cells, cell);
        let step = &self.moves.list[self.moves.position(cells.shape.offset(from, to))?];
        let to = is_open(from).then(|| self.moves.take(step, from, is_open))??;
        Some(self.prices.cost(step.length * self.price(cells, to)))
    }

    /// `None` unless a step of a route is still legal.
    pub fn cost_of(&self, cells: &Cells, Step { from, to, kind }: Step) -> Option<Cost> {
        if kind != StepKind::Link {
            return self.step_cost(cells, from, to);
        }
        let price = cells
            .links
            .price(from, to)
            .filter(|_| self.is_open(cells, from) && self.is_open(cells, to))?;
        Some(self.prices.cost(self.prices.of_link(price)))
    }

    /// Visits each legal move and link from a cell, with its far end, its cost and which it is.
    /// Going `backward` it takes reversed `moves`, and visits those that lead to the cell.
    #[inline]
    pub fn each_step(
        &self,
        cells: &Cells,
        moves: &MoveSet,
        from: Cell,
        backward: bool,
        is_allowed: impl Fn(Cell) -> bool,
        mut visit: impl FnMut((Node, Cell), u64, Via),
    ) {
        let is_open = |cell| self.is_open(cells, cell) && is_allowed(cell);
        for (via, step) in (0..).zip(&moves.list) {
            if let Some(to) = moves.take(step, from, is_open)
                && let Some(node) = cells.bounds.node(to)
            {
                visit(
                    (node, to),
                    step.length * self.price(cells, if backward { from } else { to }),
                    via,
                );
            }
        }
        self.each_link(cells, from, backward, |end, cost| {
            if is_allowed(end.1) {
                visit(end, cost, LINK);
            }
        });
    }

    #[inline]
    pub fn each_link(
        &self,
        cells: &Cells,
        from: Cell,
        backward: bool,
        mut visit: impl FnMut((Node, Cell), u64),
    ) {
        if cells.links.may_touch(from) {
            for (to, price) in
                cells.links.at(from, backward).filter(|&(to, _)| self.is_open(cells, to))
            {
                if let Some(node) = cells.bounds.node(to) {
                    visit((node, to), self.prices.of_link(price));
                }
            }
        }
    }

    /// The cells at either end of any step that an edit to a cell can change.
    pub fn affected_by<'a>(
        &'a self,
        cells: &'a Cells,
        cell: Cell,
    ) -> impl Iterator<Item = Cell> + 'a {
        let far = self.moves.list.iter().filter(|step| step.axial.abs().max_element() > 1);
        let leaps = far.flat_map(move |step| {
            [step.axial, -step.axial].map(|way| cells.shape.shift(cell, way))
        });
        let links = [false, true]
            .into_iter()
            .flat_map(move |way| cells.links.at(cell, way))
            .map(|(end, _)| end);
        // Axial neighbours include the flanks of a diagonal.
        let beside =
            cells_between(Cell::NEG_ONE, Cell::ONE).map(move |way| cells.shape.shift(cell, way));
        beside.chain(leaps).chain(links)
    }

    /// A test that passes every node that can be reached from one, and if `strict` few others.
    #[inline]
    pub fn reach_from(&self, cells: &Cells, start: Node, strict: bool) -> impl Fn(Node) -> bool {
        let regions = self.regions.as_ref().filter(|_| strict);
        let region = move |node| regions.map_or(0, |regions| regions.of(node));
        let (own, mut others) = (region(start), Vec::new());
        if self.prices.linked {
            let ends = |(from, to, _)| {
                Some((region(cells.bounds.node(from)?), region(cells.bounds.node(to)?)))
            };
            let mut joins: Vec<_> =
                cells.links.all().filter_map(ends).filter(|&(a, b)| a != b && b != 0).collect();
            joins.sort_unstable();
            let mut unseen = vec![own];
            while let Some(from) = unseen.pop() {
                for &(_, to) in joins[joins.partition_point(|join| join.0 < from)..]
                    .iter()
                    .take_while(|join| join.0 == from)
                {
                    if let Err(place) = others.binary_search(&to) {
                        others.insert(place, to);
                        unseen.push(to);
                    }
                }
            }
        }
        move |node| region(node) == own || others.binary_search(&region(node)).is_ok()
    }
}
