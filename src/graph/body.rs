//! The part of the step rule that minds a unit's whole body: where it fits, and what it bumps into.

use crate::{
    geometry::{Cell, Footprint, cells_between},
    map::{Cells, Profile, Terrain, Vertical},
};

/// A unit on the map's own cells.
#[derive(Clone, Copy)]
pub(crate) struct Body<'a> {
    pub cells: &'a Cells<'a>,
    pub profile: &'a Profile,
}

impl Body<'_> {
    #[inline]
    fn footprint(self) -> Footprint {
        self.profile.footprint(self.cells.shape())
    }

    /// Whether every cell that it would take up can be entered, and it straddles nothing.
    #[inline]
    pub fn can_stand(self, at: Cell) -> bool {
        self.fits(at) && self.is_supported(at) && !self.straddles(at)
    }

    #[inline]
    pub fn fits(self, at: Cell) -> bool {
        self.fits_among(at, |cell| self.cells.get(cell))
    }

    /// As if the cells had some other terrain. Above the top floor there is always room.
    #[inline]
    pub fn fits_among(self, at: Cell, terrain: impl Fn(Cell) -> Option<Terrain>) -> bool {
        let lattice = self.cells.lattice;
        let is_clear = |terrain| self.profile.price(terrain) > 0;
        let has_headroom = |cell| {
            let above = (1..self.profile.headroom()).map(|floors| lattice.raise(cell, floors));
            lattice.floor(cell) == lattice.floor(at) && above.filter_map(&terrain).all(is_clear)
        };
        self.footprint().all(at, |cell| {
            terrain(cell).is_some_and(is_clear) && (!lattice.has_floors() || has_headroom(cell))
        })
    }

    /// Whether it needs nothing beneath it, or has something.
    #[inline]
    pub fn is_supported(self, at: Cell) -> bool {
        let below = |cell| self.cells.get(self.cells.lattice.raise(cell, -1));
        !self.needs_support()
            || !self.footprint().all(at, |cell| below(cell).is_some_and(|it| !self.is_solid(it)))
    }

    #[inline]
    pub fn needs_support(self) -> bool {
        self.cells.lattice.has_floors()
            && matches!(self.profile.vertical(), Vertical::VoxelSteps(..))
    }

    /// Whether a terrain bears one who walks on top of cells.
    pub fn is_solid(self, terrain: Terrain) -> bool {
        self.profile.price(terrain) == 0 && self.profile.is_opaque(terrain.into())
    }

    /// Whether a barrier or a cliff that it can cross neither way runs under it.
    #[inline]
    fn straddles(self, at: Cell) -> bool {
        let (footprint, shape) = (self.footprint(), self.cells.shape());
        let is_cut = |[a, b]: [Cell; 2]| {
            [[a, b], [b, a]].iter().all(|&side| self.side(side).is_none() || !self.manages(side))
        };
        let is_whole = |cell| {
            let later =
                cells_between(Cell::new(0, -1), Cell::ONE).filter(|way| way.x > 0 || way.y > 0);
            let mut beside =
                later.filter(|&way| !shape.is_diagonal(way)).map(|way| shape.shift(cell, way));
            !beside.any(|next| {
                footprint.covers(at, next) && shape.touches(cell, next) && is_cut([cell, next])
            })
        };
        footprint.reach() > 0 && self.meets_edges() && !footprint.all(at, is_whole)
    }

    /// Whether a barrier or a height could stop it anywhere.
    #[inline]
    pub fn meets_edges(self) -> bool {
        self.cells.barriers.are_in_use() || self.minds_heights()
    }

    #[inline]
    pub fn minds_heights(self) -> bool {
        !self.cells.heights.is_empty() && self.profile.climb().is_some()
    }

    /// The price of the barriers between two cells that share a side, or `None` if any stops it.
    /// A wide unit pays once, for the dearest that its front crosses.
    #[inline]
    pub fn toll(self, [from, to]: [Cell; 2]) -> Option<u32> {
        let footprint = self.footprint();
        if footprint.reach() == 0 || !self.cells.barriers.are_in_use() {
            return self.side([from, to]);
        }
        self.sweep([from, to]).try_fold(0, |toll, side| {
            let price = self.side(side)?;
            Some(if footprint.covers(from, side[1]) { toll } else { toll.max(price) })
        })
    }

    /// Whether no part of it climbs or drops too far between two cells.
    #[inline]
    pub fn climbs(self, step: [Cell; 2]) -> bool {
        match self.footprint().reach() {
            _ if !self.minds_heights() => true,
            0 => self.manages(step),
            _ => self.sweep(step).all(|step| self.manages(step)),
        }
    }

    /// The step that each cell under it takes.
    pub fn sweep(self, [from, to]: [Cell; 2]) -> impl Iterator<Item = [Cell; 2]> {
        self.footprint().under(from).zip(self.footprint().under(to)).map(Into::into)
    }

    /// The price of what lies on one side.
    #[inline]
    pub fn side(self, side: [Cell; 2]) -> Option<u32> {
        self.cells.barrier(side).map_or(Some(0), |barrier| self.profile.price_for(barrier.into()))
    }

    /// Whether one cell is within its climb or its drop from another.
    #[inline]
    pub fn manages(self, [from, to]: [Cell; 2]) -> bool {
        self.profile.climb().is_none_or(|[up, down]| {
            let rise = self.cells.height(to).0 - self.cells.height(from).0;
            rise <= up.0 && -rise <= down.0
        })
    }
}
