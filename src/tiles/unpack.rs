//! Turns the distances of a finished search into moves, a tile at a time.

use fearless_simd::{dispatch, prelude::*};

use super::{
    TileSearch, Tiled,
    lanes::{LANES, Spot, ones},
    table::Table,
    tiling::{Tile, offset_of, spot_at},
    wavefront::{SWEEP_EFFORT, Wavefront, face},
};
use crate::{
    geometry::Cell,
    graph::{Avoided, Direction},
    route::{Leg, legs},
};

/// What following a table across one tile is charged.
const TABLE_EFFORT: u64 = 6;
/// A cell is a port of at most four borders and one side of links.
const MOST_SIDES_OF_A_CELL: usize = 5;

/// The route, and its last cell. It can only fail if edits have changed a tile since it was crossed.
pub(super) fn route(
    search: &mut TileSearch,
    tiled: &Tiled,
    avoided: &Avoided,
    work: &mut u64,
) -> Option<(Vec<Leg>, Cell)> {
    let TileSearch { wavefront, near, steps, meeting, start, .. } = search;
    let left = wavefront.bound - near.plane[*meeting];
    let mut unpacker =
        Unpacker { tiled, avoided, wavefront, legs: Vec::with_capacity(64), at: *start, left };
    let backward: Vec<_> =
        std::iter::once(*meeting).chain(steps.descend(&near.plane, *meeting)).collect();
    unpacker.walk(near.tile, backward.into_iter().rev().skip(1));
    let mut tile = near.tile;
    while unpacker.left > 0 {
        tile = unpacker.cross_next(tile, work)?;
    }
    Some((unpacker.legs, unpacker.at))
}

struct Unpacker<'a> {
    tiled: &'a Tiled<'a>,
    avoided: &'a Avoided,
    wavefront: &'a mut Wavefront,
    legs: Vec<Leg>,
    at: Cell,
    /// The distance from there to the end.
    left: u32,
}

impl Unpacker<'_> {
    #[inline]
    fn walk(&mut self, tile: Tile, spots: impl Iterator<Item = Spot>) {
        let (origin, shape) = (self.tiled.tiling.origin(tile), self.tiled.view.shape());
        let (mut at, mut leg) = (shape.to_axial(self.at), Leg::new(Cell::ZERO, 0));
        for spot in spots {
            let next = shape.to_axial(origin + offset_of(spot));
            if next - at != leg.offset {
                legs::push(&mut self.legs, std::mem::replace(&mut leg, Leg::new(next - at, 0)));
            }
            (at, leg.count) = (next, leg.count + 1);
        }
        legs::push(&mut self.legs, leg);
        self.at = shape.to_cell(at);
    }

    /// Goes on from a port of one tile, by the tile or link that gave it its distance. Returns the
    /// tile that it is then at a port of.
    fn cross_next(&mut self, mut tile: Tile, work: &mut u64) -> Option<Tile> {
        let tiling = self.tiled.tiling;
        for _ in 0..MOST_SIDES_OF_A_CELL {
            let (port, beyond) = self.port_in(tile)?;
            match beyond {
                None => return self.cross(tile, port, work).map(|()| tile),
                Some(nth) if nth >= 4 => return self.take_link(),
                Some(nth) => tile = tiling.neighbours(tile)[nth]?,
            }
        }
        None
    }

    /// One of a tile's ports at this cell, and the side of any that got its distance from beyond the tile.
    fn port_in(&self, tile: Tile) -> Option<(usize, Option<usize>)> {
        let tiling = self.tiled.tiling;
        let (spot, mut found) = (spot_at(self.at - tiling.origin(tile)), None);
        for (nth, (side, spots)) in tiling.sides(tile).enumerate() {
            let Some(lane) = spots.iter().position(|&it| it == spot) else { continue };
            let Some(place) = self.wavefront.place(side) else { continue };
            if self.wavefront.distances[place].0[lane] == self.left {
                if usize::from(self.wavefront.sides[place].from_beyond >> lane & 1) != face(nth) {
                    return Some((nth * LANES + lane, Some(nth)));
                }
                found = Some((nth * LANES + lane, None));
            }
        }
        found
    }

    fn cross(&mut self, tile: Tile, port: usize, work: &mut u64) -> Option<()> {
        let spot = spot_at(self.at - self.tiled.tiling.origin(tile));
        if let Some(table) = self.wavefront.table(self.tiled, tile)
            && let Some((left, exit)) = self.exit(table, tile, port)
        {
            *work = work.saturating_sub(TABLE_EFFORT);
            self.left = left;
            self.walk(tile, table.route(spot, exit));
            return Some(());
        }
        *work = work.saturating_sub(SWEEP_EFFORT);
        self.wavefront.sweep(self.tiled, tile, self.avoided, self.left);
        let Wavefront { steps, plane, .. } = &*self.wavefront;
        let spots: Vec<_> = steps.descend(plane, spot).collect();
        self.left = plane[*spots.last().filter(|_| plane[spot] == self.left)?];
        self.walk(tile, spots.into_iter());
        Some(())
    }

    /// Of the ports that a shortest route from one may pass, that which is nearest the end.
    fn exit(&self, table: &Table, tile: Tile, from: usize) -> Option<(u32, (usize, Spot))> {
        let (mut best, mut nearest) = (None, self.left);
        for (nth, (side, spots)) in self.tiled.tiling.sides(tile).enumerate() {
            let Some(place) = self.wavefront.place(side) else { continue };
            let (onward, from_beyond) =
                (&self.wavefront.distances[place], self.wavefront.sides[place].from_beyond);
            // Only a port that got its distance from beyond the tile can have given this one its own.
            let entered = if face(nth) == 0 { from_beyond } else { !from_beyond };
            let nearer = dispatch!(self.tiled.level, simd => onward.load(simd).simd_lt(nearest).to_bitmask());
            for lane in ones(entered & nearer as u16) {
                let (port, onward) = (nth * LANES + lane, onward.0[lane]);
                if table.distance(from, port) + onward == self.left && onward < nearest {
                    (best, nearest) = (Some((onward, (port, spots[lane]))), onward);
                }
            }
        }
        best
    }

    fn take_link(&mut self) -> Option<Tile> {
        let (Tiled { view, tiling, scale, .. }, mut found) = (*self.tiled, None);
        view.each_link(self.at, Direction::Forward, |(_, end), cost| {
            let onward =
                tiling.port(end).map(|(side, lane)| self.wavefront.distances_of(side).0[lane]);
            let fits = onward.filter(|&it| u64::from(it) + cost * scale == u64::from(self.left));
            found = found.or(fits.map(|left| (end, left)));
        });
        let end;
        (end, self.left) = found?;
        self.legs.push(Leg::link(view.shape().offset(std::mem::replace(&mut self.at, end), end)));
        Some(tiling.locate(end).0)
    }
}
