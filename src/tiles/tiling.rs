//! Where the tiles are, and their ports.
//!
//! Ports come sixteen to a *side*. A border is a side that two tiles share, so a corner is a port of
//! two of a tile's sides. The ends of links make further sides, each of one tile alone.

use glam::{IVec2, ivec2};
use rustc_hash::FxHashMap;

use super::lanes::{LANES, Spot};
use crate::{
    geometry::{Bounds, Cell, cells_between},
    graph::{Effect, View},
    map::Edit,
};

pub(super) type Tile = u32;
pub(super) type Side = u32;

/// From one tile to the next.
pub(super) const PITCH: i32 = LANES as i32 - 1;

/// The spots of the top, bottom, left and right borders.
pub(super) static BORDERS: [[Spot; LANES]; 4] =
    [line(0, 1), line(15 * 16, 1), line(0, 16), line(15, 16)];

const fn line(first: Spot, stride: Spot) -> [Spot; LANES] {
    let (mut spots, mut lane) = ([first; LANES], 1);
    while lane < LANES {
        spots[lane] = spots[lane - 1] + stride;
        lane += 1;
    }
    spots
}

/// The ends of some links. One keeps its lane when its link has gone.
#[derive(Clone)]
pub(super) struct LinkEnds {
    pub tile: Tile,
    /// Any lanes past these hold no distance.
    pub spots: Vec<Spot>,
}

/// What an edit has done to a tile.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub is_cheaper: bool,
    /// Whether it is to the tile's moves, and not just to its links.
    pub is_within: bool,
}

#[derive(Clone)]
pub(super) struct Tiling {
    pub bounds: Bounds,
    size: IVec2,
    /// One more than the columns of tiles, which leaves numbers for the last borders.
    stride: u32,
    /// The first side that is not a border.
    first_of_links: Side,
    link_ends: Vec<LinkEnds>,
    /// For each tile, its sides that are not borders. Empty while there are none.
    sides_of_links: Vec<Vec<Side>>,
    ports: FxHashMap<Cell, (Side, u8)>,
}

impl Tiling {
    pub fn new(view: &View) -> Self {
        let bounds = view.bounds();
        let size = ((bounds.max() - bounds.min() + PITCH - 1) / PITCH).max(IVec2::ONE);
        let mut tiling = Self {
            bounds,
            size,
            stride: size.x as u32 + 1,
            first_of_links: 2 * (size + 1).element_product() as u32,
            link_ends: Vec::new(),
            sides_of_links: Vec::new(),
            ports: FxHashMap::default(),
        };
        for end in view.usable_links().flat_map(|(from, to, _)| [from, to]) {
            tiling.add_port(end);
        }
        tiling
    }

    /// Every tile's number is below this.
    pub fn tile_limit(&self) -> usize {
        self.stride as usize * self.size.y as usize
    }

    pub fn side_count(&self) -> usize {
        self.first_of_links as usize + self.link_ends.len()
    }

    pub fn link_port_count(&self) -> usize {
        self.ports.len()
    }

    pub fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        self.tiles_between(self.bounds.min(), self.bounds.max())
    }

    /// The tiles that hold any cell of a box.
    #[inline]
    pub fn tiles_between(&self, min: Cell, max: Cell) -> impl Iterator<Item = Tile> + use<> {
        let [min, max] =
            [min - 1, max].map(|it| (it - self.bounds.min()).div_euclid(IVec2::splat(PITCH)));
        let stride = self.stride;
        cells_between(min.max(IVec2::ZERO), max.min(self.size - 1))
            .map(move |at| at.y as u32 * stride + at.x as u32)
    }

    /// One tile that holds a cell of the map, always the same, and where it holds it.
    #[inline]
    pub fn locate(&self, cell: Cell) -> (Tile, Spot) {
        let local = cell - self.bounds.min();
        let at = (local / PITCH).min(self.size - 1);
        (at.y as u32 * self.stride + at.x as u32, spot_at(local - at * PITCH))
    }

    /// A tile's first cell.
    #[inline]
    pub fn origin(&self, tile: Tile) -> Cell {
        self.bounds.min() + ivec2((tile % self.stride) as i32, (tile / self.stride) as i32) * PITCH
    }

    /// In the order of [`BORDERS`].
    #[inline]
    pub fn borders(&self, tile: Tile) -> [Side; 4] {
        [2 * tile, 2 * (tile + self.stride), 2 * tile + 1, 2 * tile + 3]
    }

    /// The tile beyond each border.
    #[inline]
    pub fn neighbours(&self, tile: Tile) -> [Option<Tile>; 4] {
        let (column, stride) = (tile % self.stride, self.stride);
        [
            tile.checked_sub(stride),
            Some(tile + stride).filter(|&it| (it as usize) < self.tile_limit()),
            (column > 0).then(|| tile - 1),
            (column + 2 < stride).then_some(tile + 1),
        ]
    }

    #[inline]
    pub fn sides_of_links(&self, tile: Tile) -> &[Side] {
        self.sides_of_links.get(tile as usize).map_or(&[], Vec::as_slice)
    }

    /// Each of a tile's sides with its spots: the borders, and then the rest.
    #[inline]
    pub fn sides(&self, tile: Tile) -> impl Iterator<Item = (Side, &[Spot])> {
        let of_links = self.sides_of_links(tile).iter();
        let of_links = of_links.filter_map(|&side| Some((side, &self.link_ends(side)?.spots[..])));
        self.borders(tile).into_iter().zip(BORDERS.iter().map(|it| &it[..])).chain(of_links)
    }

    /// The tile at each face of a side.
    pub fn faces(&self, side: Side) -> [Option<Tile>; 2] {
        if let Some(ends) = self.link_ends(side) {
            return [Some(ends.tile), None];
        }
        let (tile, back) = (side / 2, if side.is_multiple_of(2) { self.stride } else { 1 });
        let exists =
            |&it: &Tile| (it as usize) < self.tile_limit() && it % self.stride + 1 < self.stride;
        [Some(tile).filter(exists), tile.checked_sub(back).filter(exists)]
    }

    /// `None` for a border.
    #[inline]
    pub fn link_ends(&self, side: Side) -> Option<&LinkEnds> {
        self.link_ends.get(side.checked_sub(self.first_of_links)? as usize)
    }

    /// The origin and spots by which a side's cells are found.
    #[inline]
    pub fn place(&self, side: Side) -> (Cell, &[Spot]) {
        match self.link_ends(side) {
            Some(ends) => (self.origin(ends.tile), &ends.spots),
            None => (self.origin(side / 2), &BORDERS[2 * (side as usize % 2)]),
        }
    }

    /// The side and lane of a link's end.
    #[inline]
    pub fn port(&self, cell: Cell) -> Option<(Side, usize)> {
        self.ports.get(&cell).map(|&(side, lane)| (side, lane.into()))
    }

    /// Makes a link's end a port, and returns the tile that has gained one.
    pub fn add_port(&mut self, cell: Cell) -> Option<Tile> {
        // A wide unit's cells stop short of the map's edge.
        if !self.bounds.contains(cell) || self.ports.contains_key(&cell) {
            return None;
        }
        let ((tile, spot), fresh) = (self.locate(cell), self.side_count() as Side);
        self.sides_of_links.resize(self.tile_limit(), Vec::new());
        let has_room = |side: &Side| self.link_ends(*side).is_some_and(|it| it.spots.len() < LANES);
        let side =
            self.sides_of_links(tile).last().copied().filter(has_room).unwrap_or_else(|| {
                self.link_ends.push(LinkEnds { tile, spots: Vec::new() });
                self.sides_of_links[tile as usize].push(fresh);
                fresh
            });
        let ends = &mut self.link_ends[(side - self.first_of_links) as usize];
        self.ports.insert(cell, (side, ends.spots.len() as u8));
        ends.spots.push(spot);
        Some(tile)
    }

    /// Tells of each tile that an edit may have changed. What a link costs depends on the cell that it
    /// enters, so a change at one end is a change to the tile at the other.
    #[inline]
    pub fn each_change(&self, view: &View, edit: Edit, mut tell: impl FnMut(Tile, Change)) {
        let tile_of = |end: Cell| self.bounds.contains(end).then(|| self.locate(end).0);
        let beyond = |cell| view.links().far_ends(cell).filter_map(tile_of);
        if let Edit::Layer { .. } = edit {
            let (boxes, reach) = (view.repriced_by(edit).into_iter(), view.footprint().reach());
            for tile in boxes.flat_map(|[min, max]| self.tiles_between(min - reach, max + reach)) {
                tell(tile, Change { is_cheaper: true, is_within: true });
                let ends = self.sides(tile).skip(BORDERS.len()).flat_map(|(_, spots)| spots);
                let linked = ends.flat_map(|&spot| beyond(self.origin(tile) + offset_of(spot)));
                linked.for_each(|tile| tell(tile, Change { is_cheaper: true, is_within: false }));
            }
            return;
        }
        view.each_effect(edit, |Effect { cell, is_cheaper, .. }| {
            let by_link = Change { is_cheaper, is_within: false };
            if let Edit::Link { from, to, .. } = edit {
                return [from, to]
                    .into_iter()
                    .filter_map(tile_of)
                    .for_each(|tile| tell(tile, by_link));
            }
            self.tiles_between(cell, cell)
                .for_each(|tile| tell(tile, Change { is_cheaper, is_within: true }));
            if view.prices.linked {
                beyond(cell).for_each(|tile| tell(tile, by_link));
            }
        });
    }
}

#[inline]
pub(super) fn spot_at(offset: IVec2) -> Spot {
    (offset.y * LANES as i32 + offset.x) as Spot
}

/// From a tile's origin.
#[inline]
pub(super) fn offset_of(spot: Spot) -> IVec2 {
    ivec2(i32::from(spot) % LANES as i32, i32::from(spot) / LANES as i32)
}
