//! Finds the discs around a point, by a counting sort into square bins.
//!
//! The bins wrap round at the edges, so their number goes by the discs and not by the map.

use std::ops::Range;

use glam::{IVec2, Vec2};

use super::{LONGEST_MOVE, body::Body, contacts::LEAST_SPEED};

/// The side of a bin, in mean radii.
const BIN: f32 = 5.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Neighbour {
    pub middle: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
    pub floor: i32,
    /// Its place among the bodies.
    pub number: u32,
}

#[derive(Default)]
pub(super) struct Neighbours {
    /// By their bins, and within one by their order, so that it does not matter how they were listed.
    pub all: Vec<Neighbour>,
    /// Where each bin begins.
    starts: Vec<u32>,
    bins: Vec<u32>,
    /// The bins in each row and column: a power of two.
    side: i32,
    per_cell: f32,
    /// The greatest radius, and the furthest that any can move.
    pub widest: f32,
    pub longest_move: f32,
}

impl Neighbours {
    pub fn sort(&mut self, bodies: &[Body], seconds: f32) {
        // A sum of integers is the same in any order.
        let (mut radii, mut widest, mut quickest) = (0, 0.0_f32, LEAST_SPEED);
        for body in bodies {
            radii += u64::from((body.radius * 256.0) as u16);
            (widest, quickest) = (widest.max(body.radius), quickest.max(body.speed));
        }
        (self.widest, self.longest_move) = (widest, (quickest * seconds).min(LONGEST_MOVE));
        self.per_cell = 1.0 / (radii as f32 / 256.0 * BIN / bodies.len().max(1) as f32).max(0.5);
        self.side = (2 * bodies.len()).isqrt().next_power_of_two().max(16) as i32;
        self.starts.clear();
        self.starts.resize(self.side.pow(2) as usize + 1, 0);
        self.bins.clear();
        for body in bodies {
            let bin = self.bin(body.middle, body.floor) & (self.side - 1);
            let bin = bin.y * self.side + bin.x;
            self.starts[bin as usize] += 1;
            self.bins.push(bin as u32);
        }
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        self.all.resize(bodies.len(), Neighbour::default());
        for (number, (body, &bin)) in bodies.iter().zip(&self.bins).enumerate().rev() {
            let &Body { middle, velocity, radius, floor, .. } = body;
            self.starts[bin as usize] -= 1;
            self.all[self.starts[bin as usize] as usize] =
                Neighbour { middle, velocity, radius, floor, number: number as u32 };
        }
        let bins = &self.bins;
        for bin in self.all.chunk_by_mut(|a, b| bins[a.number as usize] == bins[b.number as usize])
        {
            bin.sort_unstable_by_key(|it| bodies[it.number as usize].order);
        }
    }

    /// Floors lie apart, so that a tower does not fill the same bins over and over.
    #[inline]
    fn bin(&self, point: Vec2, floor: i32) -> IVec2 {
        // Truncation is quicker than `floor`, and only makes the bins along the axes twice as wide.
        (point * self.per_cell)
            .as_ivec2()
            .wrapping_add(IVec2::new(37, 91).wrapping_mul(IVec2::splat(floor)))
    }

    /// Visits the places of all whose middles were within a `range` of a point when they were sorted,
    /// and some others, until it is told that that is enough.
    #[inline]
    pub fn around(
        &self,
        (point, floor): (Vec2, i32),
        range: f32,
        mut visit: impl FnMut(usize, &Neighbour) -> bool,
    ) {
        let (first, mask) = (self.bin(point - range, floor), self.side - 1);
        let size = self
            .bin(point + range, floor)
            .wrapping_sub(first)
            .clamp(IVec2::ZERO, IVec2::splat(mask))
            + 1;
        let (left, right) = (first.x & mask, (first.x & mask) + size.x);
        let mut run = |row: i32, columns: Range<i32>| {
            let [start, end] =
                [columns.start, columns.end].map(|x| self.starts[(row + x) as usize] as usize);
            (start..)
                .zip(&self.all[start..end])
                .any(|(place, it)| it.floor == floor && visit(place, it))
        };
        for y in 0..size.y {
            let row = (first.y.wrapping_add(y) & mask) * self.side;
            if run(row, left..right.min(self.side))
                || (right > self.side && run(row, 0..right - self.side))
            {
                return;
            }
        }
    }
}
