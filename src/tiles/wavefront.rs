//! A best-first search over ports, which queues tiles and not cells.
//!
//! A port is *fresh* to a tile if its distance has fallen since that tile was last crossed. A tile is
//! queued by the least F of its fresh ports. Crossing it lowers its other ports, which then are fresh
//! to the tiles beyond, so a tile may be crossed again. On a shortest route the last port that has
//! its true distance is always fresh to the next tile, so no route is cheaper than the least key.

use std::{cmp::Reverse, collections::BinaryHeap};

use fearless_simd::{dispatch, mask32x16, prelude::*, u32x16};

use super::{
    Tiled,
    lanes::{FAR, LANES, Plane, Row, Spot, narrow, ones},
    steps::Steps,
    table::Table,
    tiling::{Side, Tile, offset_of},
};
use crate::{
    geometry::Node,
    graph::{Avoided, Direction},
    search::Halt,
};

/// What crossing a tile is charged: by its table, and by a sweep.
pub(super) const CROSSING_EFFORT: u64 = 10;
pub(super) const SWEEP_EFFORT: u64 = 45;
const LINK_EFFORT: u64 = 3;

/// What a wavefront knows of a side before it gets there.
pub(super) trait Guide {
    /// The distance that it has already.
    #[inline(always)]
    fn known(&self, _side: Side) -> &Row {
        &Row::FAR
    }

    /// H, which may be inconsistent but never overestimates.
    #[inline(always)]
    fn estimate<S: Simd>(&self, simd: S, _tiled: &Tiled, _side: Side) -> u32x16<S> {
        u32x16::splat(simd, 0)
    }
}

/// Dijkstra's algorithm.
impl Guide for () {}

/// Carries on from some distances for each side.
impl Guide for [Row] {
    #[inline(always)]
    fn known(&self, side: Side) -> &Row {
        self.get(side as usize).unwrap_or(&Row::FAR)
    }
}

/// A cell that distances are measured from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Seed {
    pub tile: Tile,
    pub spot: Spot,
    pub value: u32,
}

/// A side has two *faces*. The first is that of the tile whose top, left or links it is.
#[derive(Clone, Copy)]
pub(super) struct SideState {
    pub side: Side,
    /// For each face, the lanes that are fresh to its tile.
    fresh: [u16; 2],
    /// The lanes that were last lowered from the second face, or by a link.
    pub from_beyond: u16,
    /// Estimates miss the cache, so each waits until it is needed.
    is_estimated: bool,
}

#[derive(Clone, Copy)]
struct TileState {
    /// [`FAR`] unless it is queued.
    key: u32,
    is_listed: bool,
    /// Whether it has seeds that have yet to be swept.
    is_seeded: bool,
    avoids: bool,
}

impl TileState {
    const UNSEEN: Self = Self { key: FAR, is_listed: false, is_seeded: false, avoids: false };
}

/// The face that a tile has of its side at some position.
#[inline]
pub(super) fn face(nth: usize) -> usize {
    usize::from(nth == 1 || nth == 3)
}

#[derive(Clone)]
pub(super) struct Wavefront {
    direction: Direction,
    /// In order.
    seeds: Vec<Seed>,
    /// For each side, its place in the three lists below plus 1, or 0.
    places: Vec<u32>,
    pub sides: Vec<SideState>,
    pub distances: Vec<Row>,
    estimates: Vec<Row>,
    tiles: Vec<TileState>,
    listed: Vec<Tile>,
    /// A key, then a count that puts the latest of equals first, then a tile.
    queue: BinaryHeap<Reverse<u64>>,
    pushes: u64,
    /// It ends when no key is less.
    pub bound: u32,
    pub crossings: u64,
    /// How many of those had no table.
    sweeps: usize,
    pub steps: Steps,
    pub plane: Plane,
    lowered: Vec<Row>,
}

impl Default for Wavefront {
    fn default() -> Self {
        Self {
            direction: Direction::Backward,
            seeds: Vec::new(),
            places: Vec::new(),
            sides: Vec::new(),
            distances: Vec::new(),
            estimates: Vec::new(),
            tiles: Vec::new(),
            listed: Vec::new(),
            queue: BinaryHeap::new(),
            pushes: 0,
            bound: FAR,
            crossings: 0,
            sweeps: 0,
            steps: Steps::default(),
            plane: Plane::FAR,
            lowered: Vec::new(),
        }
    }
}

const TILE_BITS: u32 = 20;
const COUNT_BITS: u32 = 13;

impl Wavefront {
    /// Forgets everything. Nothing is queued until it is [seeded](Self::queue_seeds) or [refreshed](Self::refresh).
    pub fn begin(
        &mut self,
        tiled: &Tiled,
        direction: Direction,
        seeds: impl Iterator<Item = (Node, u32)>,
        avoided: &Avoided,
    ) {
        self.sides.drain(..).for_each(|state| self.places[state.side as usize] = 0);
        self.listed.drain(..).for_each(|tile| self.tiles[tile as usize] = TileState::UNSEEN);
        self.distances.clear();
        self.estimates.clear();
        self.queue.clear();
        (self.direction, self.bound) = (direction, FAR);
        (self.pushes, self.crossings, self.sweeps) = (0, 0, 0);
        let tiling = tiled.tiling;
        self.tiles.resize(tiling.tile_limit(), TileState::UNSEEN);
        self.seeds.clear();
        self.seeds.extend(seeds.map(|(node, value)| {
            let (tile, spot) = tiling.locate(tiling.bounds.cell(node));
            Seed { tile, spot, value }
        }));
        self.seeds.sort_unstable();
        for nth in 0..self.seeds.len() {
            self.state_of(self.seeds[nth].tile).is_seeded = true;
        }
        for cell in avoided.nodes().iter().map(|&node| tiling.bounds.cell(node)) {
            tiling.tiles_between(cell, cell).for_each(|tile| self.state_of(tile).avoids = true);
        }
    }

    /// Queues each tile whose seeds have yet to be swept, by a bound on the F of any of those.
    pub fn queue_seeds(&mut self, least: impl Fn(&[Seed]) -> u32) {
        let seeds = std::mem::take(&mut self.seeds);
        for group in seeds.chunk_by(|a, b| a.tile == b.tile) {
            if self.tiles[group[0].tile as usize].is_seeded {
                self.push(group[0].tile, least(group));
            }
        }
        self.seeds = seeds;
    }

    pub fn seeds_of(&self, tile: Tile) -> &[Seed] {
        let later = &self.seeds[self.seeds.partition_point(|seed| seed.tile < tile)..];
        &later[..later.partition_point(|seed| seed.tile == tile)]
    }

    #[inline]
    fn state_of(&mut self, tile: Tile) -> &mut TileState {
        let state = &mut self.tiles[tile as usize];
        if !std::mem::replace(&mut state.is_listed, true) {
            self.listed.push(tile);
        }
        state
    }

    #[inline]
    fn push(&mut self, tile: Tile, key: u32) {
        if key < self.tiles[tile as usize].key.min(self.bound) {
            self.state_of(tile).key = key;
            self.pushes += 1;
            let count = !self.pushes % (1 << COUNT_BITS);
            self.queue.push(Reverse(
                (u64::from(key) << COUNT_BITS | count) << TILE_BITS | u64::from(tile),
            ));
        }
    }

    /// Whether it sweeps the same tiles so often that a search of cells would be quicker, as in a
    /// maze of single cells.
    pub fn is_churning(&self) -> bool {
        self.sweeps > 64 + 3 * self.listed.len()
    }

    /// Every port whose F is less has its true distance.
    pub fn least_key(&self) -> u32 {
        self.queue
            .peek()
            .map_or(FAR, |entry| (entry.0 >> (COUNT_BITS + TILE_BITS)) as u32)
            .min(self.bound)
    }

    /// Where a side is in its lists, if it has got there.
    #[inline]
    pub fn place(&self, side: Side) -> Option<usize> {
        Some(self.places.get(side as usize)?.checked_sub(1)? as usize)
    }

    /// Whether a tile has any seed, or any port with a distance.
    pub fn has_reached(&self, tiled: &Tiled, tile: Tile) -> bool {
        tiled.tiling.sides(tile).any(|(side, _)| *self.distances_of(side) != Row::FAR)
            || !self.seeds_of(tile).is_empty()
    }

    #[inline]
    pub fn distances_of(&self, side: Side) -> &Row {
        self.place(side).map_or(&Row::FAR, |place| &self.distances[place])
    }

    #[inline]
    fn reach(&mut self, tiled: &Tiled, guide: &(impl Guide + ?Sized), side: Side) -> usize {
        if let Some(place) = self.place(side) {
            return place;
        }
        if self.places.len() <= side as usize {
            self.places.resize(tiled.tiling.side_count(), 0);
        }
        self.sides.push(SideState { side, fresh: [0; 2], from_beyond: 0, is_estimated: false });
        self.distances.push(*guide.known(side));
        self.estimates.push(Row::ZERO);
        self.places[side as usize] = self.sides.len() as u32;
        self.sides.len() - 1
    }

    /// The least F of some lanes.
    #[inline(always)]
    fn key<S: Simd>(
        &mut self,
        simd: S,
        (tiled, guide): (&Tiled, &(impl Guide + ?Sized)),
        place: usize,
        lanes: mask32x16<S>,
    ) -> u32 {
        let state = &mut self.sides[place];
        if !std::mem::replace(&mut state.is_estimated, true) {
            self.estimates[place].store(guide.estimate(simd, tiled, state.side));
        }
        let sums = self.distances[place].load(simd) + self.estimates[place].load(simd);
        lanes.select(sums, u32x16::splat(simd, FAR)).reduce_min()
    }

    /// Has a tile crossed again from every port and seed, as it must be once it is cheaper.
    pub fn refresh(&mut self, tiled: &Tiled, guide: &(impl Guide + ?Sized), tile: Tile) {
        self.state_of(tile).is_seeded = !self.seeds_of(tile).is_empty();
        dispatch!(tiled.level, simd => {
            for (nth, (side, _)) in tiled.tiling.sides(tile).enumerate() {
                let place = self.reach(tiled, guide, side);
                let reached = self.distances[place].load(simd).simd_lt(FAR);
                self.sides[place].fresh[face(nth)] = reached.to_bitmask() as u16;
                let key = self.key(simd, (tiled, guide), place, reached);
                self.push(tile, key);
            }
        });
    }

    /// Takes another guide's estimates, and queues every tile with fresh ports by those.
    pub fn requeue(&mut self, tiled: &Tiled, guide: &impl Guide) {
        self.queue.clear();
        self.listed.iter().for_each(|&tile| self.tiles[tile as usize].key = FAR);
        dispatch!(tiled.level, simd => {
            for place in 0..self.sides.len() {
                let SideState { side, fresh, .. } = self.sides[place];
                self.sides[place].is_estimated = false;
                for (tile, fresh) in tiled.tiling.faces(side).into_iter().zip(fresh) {
                    if let Some(tile) = tile.filter(|_| fresh != 0) {
                        let key = self.key(simd, (tiled, guide), place, mask32x16::from_bitmask(simd, fresh.into()));
                        self.push(tile, key);
                    }
                }
            }
        });
    }

    /// Crosses tiles. It stops after each crossing of the `watched` one.
    pub fn advance(
        &mut self,
        tiled: &Tiled,
        guide: &(impl Guide + ?Sized),
        (avoided, watched): (&Avoided, Option<Tile>),
        work: &mut u64,
    ) -> Halt {
        dispatch!(tiled.level, simd => loop {
            let Some(&Reverse(entry)) = self.queue.peek() else { break Halt::Exhausted };
            let (key, tile) = ((entry >> (COUNT_BITS + TILE_BITS)) as u32, entry as Tile % (1 << TILE_BITS));
            if key >= self.bound {
                break Halt::Exhausted;
            } else if *work == 0 {
                break Halt::Paused;
            }
            self.queue.pop();
            if self.tiles[tile as usize].key == key {
                *work = work.saturating_sub(self.cross(simd, tiled, guide, avoided, tile));
                if watched == Some(tile) {
                    break Halt::Stopped;
                }
            }
        })
    }

    /// The table that stands for a tile's cells in this search.
    #[inline]
    pub fn table<'a>(&self, tiled: &Tiled<'a>, tile: Tile) -> Option<&'a Table> {
        tiled.tables.filter(|_| !self.tiles[tile as usize].avoids)?.get(tile)
    }

    /// Returns the work that it took.
    #[inline(always)]
    fn cross<S: Simd>(
        &mut self,
        simd: S,
        tiled: &Tiled,
        guide: &(impl Guide + ?Sized),
        avoided: &Avoided,
        tile: Tile,
    ) -> u64 {
        let (tiling, state) = (tiled.tiling, &mut self.tiles[tile as usize]);
        let is_ordinary = !std::mem::take(&mut state.is_seeded) && !state.avoids;
        (state.key, self.crossings) = (FAR, self.crossings + 1);
        let (of_links, mut places, mut fresh) = (tiling.sides_of_links(tile), [0; 4], [0; 4]);
        for (nth, side) in tiling.borders(tile).into_iter().enumerate() {
            places[nth] = self.reach(tiled, guide, side);
            fresh[nth] = std::mem::take(&mut self.sides[places[nth]].fresh[face(nth)]);
        }
        self.lowered.resize(4 + of_links.len(), Row::FAR);
        let table = tiled.tables.filter(|_| is_ordinary).and_then(|tables| tables.cross(tile));
        let mut effort = CROSSING_EFFORT;
        match (table, of_links) {
            (Some(table), []) => {
                let old = places.map(|place| &self.distances[place]);
                table.relax(simd, self.direction, old, fresh, &mut self.lowered);
            }
            (Some(table), &[side, ..]) => {
                let (last, [a, b, c, d]) = (self.reach(tiled, guide, side), places);
                let old = [a, b, c, d, last].map(|place| &self.distances[place]);
                let fresh = [fresh[0], fresh[1], fresh[2], fresh[3], self.sides[last].fresh[0]];
                table.relax(simd, self.direction, old, fresh, &mut self.lowered);
            }
            (None, _) => {
                for &side in of_links {
                    self.reach(tiled, guide, side);
                }
                self.sweep(tiled, tile, avoided, FAR);
                for (lowered, (_, spots)) in self.lowered.iter_mut().zip(tiling.sides(tile)) {
                    *lowered = self.plane.gather(spots);
                }
                (effort, self.sweeps) = (SWEEP_EFFORT, self.sweeps + 1);
            }
        }
        for (nth, beyond) in tiling.neighbours(tile).into_iter().enumerate() {
            let (lanes, bits) = self.lower(simd, places[nth], nth);
            if let Some(beyond) = beyond.filter(|_| bits != 0) {
                self.sides[places[nth]].fresh[1 - face(nth)] |= bits;
                let key = self.key(simd, (tiled, guide), places[nth], lanes);
                self.push(beyond, key);
            }
        }
        // All of them first, since a link may lead to another end in this tile.
        let mut ends = [0; LANES];
        for (nth, &side) in of_links.iter().enumerate() {
            let place = self.reach(tiled, guide, side);
            ends[nth] = self.lower(simd, place, 4 + nth).1
                | std::mem::take(&mut self.sides[place].fresh[0]);
        }
        for (&side, lanes) in of_links.iter().zip(ends) {
            effort += self.take_links(tiled, guide, avoided, side, lanes);
        }
        effort
    }

    /// Takes what a crossing has made of one of the tile's sides, and tells which lanes have fallen.
    #[inline(always)]
    fn lower<S: Simd>(&mut self, simd: S, place: usize, nth: usize) -> (mask32x16<S>, u16) {
        let (old, new) = (self.distances[place].load(simd), self.lowered[nth].load(simd));
        let lanes = new.simd_lt(old);
        let (bits, state) = (lanes.to_bitmask() as u16, &mut self.sides[place]);
        self.distances[place].store(old.min(new));
        state.from_beyond =
            if face(nth) == 1 { state.from_beyond | bits } else { state.from_beyond & !bits };
        (lanes, bits)
    }

    /// Returns the work that it took.
    fn take_links(
        &mut self,
        tiled: &Tiled,
        guide: &(impl Guide + ?Sized),
        avoided: &Avoided,
        side: Side,
        lanes: u16,
    ) -> u64 {
        let (view, tiling, mut effort) = (tiled.view, tiled.tiling, 0);
        let Some(ends) = tiling.link_ends(side) else { return 0 };
        for lane in ones(lanes) {
            let cell = tiling.origin(ends.tile) + offset_of(ends.spots[lane]);
            let here = u64::from(self.distances_of(side).0[lane]);
            view.each_link(cell, self.direction, |(_, far_end), cost| {
                effort += LINK_EFFORT;
                let port = tiling
                    .port(far_end)
                    .filter(|_| view.is_open(cell) && avoided.allows(view, far_end));
                let Some((side, lane)) = port else { return };
                let place = self.reach(tiled, guide, side);
                let there = narrow(here + cost * tiled.scale);
                if there < self.distances[place].0[lane] {
                    self.distances[place].0[lane] = there;
                    self.sides[place].fresh[0] |= 1 << lane;
                    self.sides[place].from_beyond |= 1 << lane;
                    let key = dispatch!(tiled.level, simd => {
                        self.key(simd, (tiled, guide), place, mask32x16::from_bitmask(simd, 1 << lane))
                    });
                    self.push(tiling.locate(far_end).0, key);
                }
            });
        }
        effort
    }

    /// Fills the [`plane`](Self::plane) from a tile's seeds, and from its ports that are nearer than a `limit`.
    pub fn sweep(&mut self, tiled: &Tiled, tile: Tile, avoided: &Avoided, limit: u32) {
        let avoided = if self.tiles[tile as usize].avoids { avoided.nodes() } else { &[] };
        self.steps.load(tiled, tile, self.direction, avoided);
        let (mut plane, mut rows) = (Plane::FAR, 0);
        let mut set = |spot: Spot, distance: u32| {
            plane[spot] = plane[spot].min(distance);
            rows |= u16::from(distance < FAR) << (usize::from(spot) / LANES);
        };
        for (side, spots) in tiled.tiling.sides(tile) {
            for (&spot, &distance) in spots.iter().zip(&self.distances_of(side).0) {
                set(spot, if distance < limit { distance } else { FAR });
            }
        }
        self.seeds_of(tile).iter().for_each(|seed| set(seed.spot, seed.value));
        self.steps.sweep(tiled.level, &mut plane, rows);
        self.plane = plane;
    }

    /// Whether a distance may have been cut short at [`FAR`].
    pub fn may_have_saturated(&self, tiled: &Tiled) -> bool {
        let ports = self.distances.iter().flat_map(|row| row.0).filter(|&it| it < FAR);
        let furthest = ports.chain(self.seeds.iter().map(|seed| seed.value)).max().unwrap_or(0);
        let crossing =
            (LANES * LANES) as u64 * tiled.view.dearest_move() + tiled.view.prices.dearest_link;
        let is_waiting = |state: &SideState| state.fresh != [0; 2];
        narrow(u64::from(furthest) + crossing * tiled.scale) == FAR
            || self.sides.iter().any(is_waiting)
            || self.seeds.iter().any(|seed| self.tiles[seed.tile as usize].is_seeded)
    }
}
