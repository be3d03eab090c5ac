//! One tile's distances between all its ports, and the routes that have them.

use fearless_simd::{dispatch, prelude::*, u32x16};

use super::{
    Tiled,
    lanes::{FAR, LANES, Plane, Row, Spot, beside, ones},
    steps::{Steps, WAYS, each_way, next_to},
    tiling::Tile,
};
use crate::graph::Direction;

/// A tile with more ends of links than one side holds is always swept.
pub(super) const MOST_SIDES: usize = 5;

/// Ports are numbered side by side, in the order of [`Tiling::sides`](super::tiling::Tiling::sides).
pub(super) struct Table {
    sides: usize,
    /// For each port, the distances to it from each side.
    distances: Vec<Row>,
    /// For each port, the way toward it from each cell: four bits each, in a lane for each column.
    ways: Vec<[Row; 2]>,
}

impl Table {
    /// What one takes, without links.
    pub const BYTES: usize = 4 * LANES * (4 + 2) * size_of::<Row>();

    /// The `steps` are the tile's, going backward.
    pub fn new(tiled: &Tiled, tile: Tile, steps: &Steps) -> Self {
        let sides: Vec<_> = tiled.tiling.sides(tile).map(|(_, spots)| spots).collect();
        let count = sides.len() * LANES;
        let (distances, ways) =
            (Vec::with_capacity(count * sides.len()), Vec::with_capacity(count));
        let mut table = Self { sides: sides.len(), distances, ways };
        let ports =
            || sides.iter().flat_map(|spots| (0..LANES).map(|lane| spots.get(lane).copied()));
        for (port, spot) in ports().enumerate() {
            match (ports().take(port).position(|it| it == spot), spot) {
                (Some(same), _) => {
                    table
                        .distances
                        .extend_from_within(same * sides.len()..(same + 1) * sides.len());
                    table.ways.push(table.ways[same]);
                }
                (None, Some(spot)) => {
                    dispatch!(tiled.level, simd => table.add(simd, steps, spot, &sides));
                }
                (None, None) => {
                    table.distances.extend(sides.iter().map(|_| Row::FAR));
                    table.ways.push([Row::ZERO; 2]);
                }
            }
        }
        table
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, steps: &Steps, port: Spot, sides: &[&[Spot]]) {
        let (mut plane, mut packed) = (Plane::FAR, [Row::ZERO; 2]);
        plane[port] = 0;
        steps.sweep_with(simd, &mut plane, 1 << (usize::from(port) / LANES));
        self.distances.extend([plane.0[0], plane.0[LANES - 1]]);
        self.distances.extend(sides[2..].iter().map(|spots| plane.gather(spots)));
        for y in 0..LANES {
            let (here, mut best) = (plane.0[y].load(simd), u32x16::splat(simd, 0));
            if here.simd_eq(FAR).all_true() {
                continue;
            }
            each_way!(steps.ways, |way| {
                let there = plane.0[(y as i32 + WAYS[way].y) as usize % LANES].load(simd);
                let by_way = beside(there, WAYS[way].x, 0) + steps.costs[way].0[y].load(simd);
                best = by_way.simd_eq(here).select(u32x16::splat(simd, way as u32), best);
            });
            let word = packed[y / 8].load(simd) | best << (4 * (y as u32 % 8));
            packed[y / 8].store(word);
        }
        self.ways.push(packed);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.distances[..]) + size_of_val(&self.ways[..])
    }

    /// Lowers the distances of all a tile's `SIDES` by way of the lanes that are `fresh`: a min-plus product.
    #[inline(always)]
    pub fn relax<S: Simd, const SIDES: usize>(
        &self,
        simd: S,
        direction: Direction,
        old: [&Row; SIDES],
        fresh: [u16; SIDES],
        new: &mut [Row],
    ) {
        let rows = &self.distances.as_chunks::<SIDES>().0[..SIDES * LANES];
        let mut best = [u32x16::splat(simd, FAR); SIDES];
        if direction == Direction::Backward {
            for side in 0..SIDES {
                for lane in ones(fresh[side]) {
                    let (onward, row) =
                        (u32x16::splat(simd, old[side].0[lane]), &rows[side * LANES + lane]);
                    for (best, distances) in best.iter_mut().zip(row) {
                        *best = best.min(distances.load(simd) + onward);
                    }
                }
            }
            for (new, best) in new.iter_mut().zip(best) {
                new.store(best);
            }
            return;
        }
        for (port, row) in rows.iter().enumerate() {
            let mut least = best[0];
            for side in 0..SIDES {
                if fresh[side] != 0 {
                    least = least.min(row[side].load(simd) + old[side].load(simd));
                }
            }
            new[port / LANES].0[port % LANES] = least.reduce_min();
        }
    }

    #[inline]
    pub fn distance(&self, from: usize, to: usize) -> u32 {
        self.distances[to * self.sides + from / LANES].0[from % LANES]
    }

    /// The spots after one, as far as a port that it has a route to.
    #[inline]
    pub fn route(&self, mut at: Spot, (port, end): (usize, Spot)) -> impl Iterator<Item = Spot> {
        let packed = &self.ways[port];
        std::iter::from_fn(move || {
            let (x, y) = (usize::from(at) % LANES, usize::from(at) / LANES);
            at = (at != end)
                .then(|| next_to(at, (packed[y / 8].0[x] >> (4 * (y % 8)) & 7) as usize))?;
            Some(at)
        })
    }
}
