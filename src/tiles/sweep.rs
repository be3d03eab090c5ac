//! Distances inside one tile, by sweeping down and up its rows until nothing changes.
//!
//! A row takes what it can from the one before, and then spreads that along itself in four
//! doublings. So one sweep follows any route that does not turn back over the rows.

use fearless_simd::{Level, dispatch, prelude::*, u32x16};

use super::{
    lanes::{FAR, LANES, Plane, Spot, beside},
    steps::{Steps, next_to},
};

impl Steps {
    /// Lowers each distance as far as its neighbours allow. Only the rows whose bits are in `fresh`
    /// may have anything to pass on.
    pub fn sweep(&self, level: Level, distances: &mut Plane, fresh: u16) {
        dispatch!(level, simd => self.sweep_with(simd, distances, fresh));
    }

    #[inline(always)]
    pub fn sweep_with<S: Simd>(&self, simd: S, distances: &mut Plane, fresh: u16) {
        // The rows that have yet to spread along themselves, downward and upward.
        let (mut along, mut down, mut up) = (u32::from(fresh), 0_u32, 0_u32);
        while along | down != 0 {
            let mut y = (along | down << 1).trailing_zeros() as usize;
            while y < LANES {
                let old = distances.0[y].load(simd);
                let mut new = old;
                if down << 1 >> y & 1 == 1 {
                    new = self.take_from::<S, 3, 5, 7>(simd, new, distances, [y, y - 1]);
                }
                if along >> y & 1 == 1 || new.simd_ne(old).any_true() {
                    distances.0[y].store(self.spread(simd, new, y));
                    (down, up) = (down | 1 << y, up | 1 << y);
                }
                y += 1 + ((along | down << 1) >> (y + 1)).trailing_zeros() as usize;
            }
            (along, down) = (0, 0);
            while up > 1 {
                let y = (up.ilog2() as usize - 1) % LANES;
                up ^= 2 << y;
                let old = distances.0[y].load(simd);
                let new = self.take_from::<S, 2, 6, 4>(simd, old, distances, [y, y + 1]);
                if new.simd_ne(old).any_true() {
                    distances.0[y].store(self.spread(simd, new, y));
                    (down, up) = (down | 1 << y, up | 1 << y);
                }
            }
        }
    }

    /// Lowers row `y` by way of the `other`, which the ways lead to: straight, and aslant.
    #[inline(always)]
    fn take_from<S: Simd, const STRAIGHT: usize, const WEST: usize, const EAST: usize>(
        &self,
        simd: S,
        row: u32x16<S>,
        distances: &Plane,
        [y, other]: [usize; 2],
    ) -> u32x16<S> {
        let other = distances.0[other % LANES].load(simd);
        let row = row.min(other + self.costs[STRAIGHT].0[y].load(simd));
        if self.ways == 4 {
            return row;
        }
        let west = beside(other, -1, 0) + self.costs[WEST].0[y].load(simd);
        row.min(west.min(beside(other, 1, 0) + self.costs[EAST].0[y].load(simd)))
    }

    #[inline(always)]
    fn spread<S: Simd>(&self, simd: S, row: u32x16<S>, y: usize) -> u32x16<S> {
        let (mut east, mut west) = (row, row);
        macro_rules! reach {
            ($count:literal, $east:expr, $west:expr) => {
                east = east.min(east.shift_elements_left::<$count>(0) + $east.0[y].load(simd));
                west = west.min(west.shift_elements_right::<$count>(0) + $west.0[y].load(simd));
            };
        }
        reach!(1, self.costs[0], self.costs[1]);
        reach!(2, self.runs[0][0], self.runs[1][0]);
        reach!(4, self.runs[0][1], self.runs[1][1]);
        reach!(8, self.runs[0][2], self.runs[1][2]);
        east.min(west)
    }

    /// The spots from one to where its swept distance came from. It keeps straight on while it can.
    pub fn descend(&self, distances: &Plane, mut at: Spot) -> impl Iterator<Item = Spot> {
        let mut last = 0;
        std::iter::from_fn(move || {
            let leads = |&way: &usize| {
                self.costs[way][at] + distances[next_to(at, way)] == distances[at]
                    && distances[at] < FAR
            };
            last = std::iter::once(last).chain(0..self.ways).find(leads)?;
            at = next_to(at, last);
            Some(at)
        })
    }
}
