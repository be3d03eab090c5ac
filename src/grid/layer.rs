//! The grid as one profile sees it.

use super::{Cells, Exits, MoveSet, Prices};
use crate::{Cell, Cost, Profile, Terrain, search::metric::Metric};

#[derive(Clone)]
pub(crate) struct Layer {
    pub profile: Profile,
    pub moves: MoveSet,
    pub prices: Prices,
    /// The metric and weight of the `auto` heuristic.
    pub tightest: (Metric, u32),
    /// Without these a search reads the terrain around each cell: slower, with the same result.
    pub exits: Option<Exits>,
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
        }
    }

    /// A layer to keep, and to tell of every edit.
    pub fn lasting(profile: &Profile, cells: &Cells) -> Self {
        let mut layer = Self::passing(profile, cells);
        layer.exits = Exits::new(&layer.moves, &layer.prices, cells);
        layer
    }

    /// Follows an edit that `cells` already has.
    pub fn edit(&mut self, cells: &Cells, cell: Cell, [old, new]: [Terrain; 2], reprice: bool) {
        let was_open = self.prices.of(old) > 0;
        if reprice {
            self.prices = Prices::new(&self.profile, cells);
        }
        if was_open != (self.prices.of(new) > 0)
            && let Some(exits) = &mut self.exits
        {
            exits.flip(cell, &self.moves, cells);
        }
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
