//! The grid as one profile sees it.

use super::{Bits, Cells, Exits, MoveSet, Prices, Regions};
use crate::{
    Cell, Cost, Profile, Terrain,
    index::{Index, slices},
    search::{elbow::Gait, metric::Metric},
};

#[derive(Clone)]
pub(crate) struct Layer {
    pub profile: Profile,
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
    /// A layer for one question, which costs nothing for each cell of the grid.
    pub fn passing(profile: &Profile, cells: &Cells) -> Self {
        let moves = MoveSet::new(profile.moves(), cells.shape);
        Self {
            profile: profile.clone(),
            tightest: Metric::tightest(&moves),
            moves,
            prices: Prices::new(profile, cells),
            exits: None,
            bits: None,
            regions: None,
            index: Index::default(),
        }
    }

    /// A layer to keep, and to tell of every edit.
    pub fn lasting(profile: &Profile, cells: &Cells) -> Self {
        let mut layer = Self::passing(profile, cells);
        layer.exits = Exits::new(&layer.moves, &layer.prices, cells);
        layer.bits = Gait::of(profile.moves(), cells.shape)
            .map(|gait| Bits::new(gait, &layer.prices, cells));
        layer.regions = Some(slices::at_once(|meter| layer.unlabelled_regions(cells).label(meter)));
        layer.index = Index::new();
        layer
    }

    pub fn unlabelled_regions(&self, cells: &Cells) -> Regions {
        Regions::unlabelled(self.profile.moves(), &self.moves, &self.prices, cells)
    }

    /// The bits, if all open cells cost the same, as jumps and hub labels need.
    #[inline]
    pub fn even_bits(&self) -> Option<&Bits> {
        self.bits.as_ref().filter(|_| self.prices.is_uniform())
    }

    /// Whether jump point search beats A*. Among scattered walls its jumps are too short to.
    pub fn suits_jumps(&self) -> bool {
        self.even_bits().is_some_and(|bits| 6 * bits.corner_count < bits.open_count)
    }

    /// Follows an edit that `cells` already has.
    pub fn edit(&mut self, cells: &Cells, cell: Cell, [old, new]: [Terrain; 2], reprice: bool) {
        if reprice {
            self.prices = Prices::new(&self.profile, cells);
        }
        let prices = [old, new].map(|id| self.profile.price_or_most(id));
        if prices[0] == prices[1] {
            return;
        }
        if prices.contains(&u32::MAX) {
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
        self.reindex(cells, cell, prices);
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

    /// Looks in ever wider rings. Ties go to the lowest row, then the lowest column.
    pub fn nearest_open(&self, cells: &Cells, cell: Cell) -> Option<Cell> {
        if !cells.present().any(|terrain| self.prices.of(terrain) > 0) {
            return None;
        }
        let (min, max) = (cells.bounds.min(), cells.bounds.max());
        let middle = cell.clamp(min, max);
        let centre = cells.shape.centre(middle);
        let mut best: Option<(f32, Cell)> = None;
        for ring in 0..=(middle - min).max(max - middle).max_element() {
            // No cell of this ring, square or hex, is nearer than 0.8 of its number.
            if best.is_some_and(|(distance, _)| distance < 0.8 * ring as f32) {
                break;
            }
            let around = (-ring..=ring).flat_map(|along| {
                [(along, -ring), (-ring, along), (ring, along), (along, ring)].map(Cell::from)
            });
            let open = around.map(|offset| middle + offset).filter(|&at| self.is_open(cells, at));
            let found = open.map(|at| (cells.shape.centre(at).distance(centre), at));
            best = found.chain(best).min_by_key(|(distance, at)| (distance.to_bits(), at.y, at.x));
        }
        best.map(|(_, cell)| cell)
    }
}
