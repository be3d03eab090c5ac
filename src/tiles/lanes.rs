//! Distances as vectors: a row of a tile, and all its rows.

use std::ops::{Index, IndexMut};

use fearless_simd::{prelude::*, u32x16};

/// The cells along a tile's side, and the lanes of a vector.
pub(super) const LANES: usize = 16;

/// No distance or cost is more, so the sum of two never overflows.
pub(super) const FAR: u32 = u32::MAX / 2;

/// A cell of a tile, counted row by row.
pub(super) type Spot = u8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(align(64))]
pub(super) struct Row(pub [u32; LANES]);

impl Row {
    pub const ZERO: Self = Self([0; LANES]);
    pub const FAR: Self = Self([FAR; LANES]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u32x16<S> {
        u32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: u32x16<S>) {
        vector.store_array(&mut self.0);
    }
}

/// A number for each cell of a tile.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Plane(pub [Row; LANES]);

impl Plane {
    pub const ZERO: Self = Self([Row::ZERO; LANES]);
    pub const FAR: Self = Self([Row::FAR; LANES]);

    #[inline]
    pub fn gather(&self, spots: &[Spot]) -> Row {
        let mut row = Row::FAR;
        for (lane, &spot) in row.0.iter_mut().zip(spots) {
            *lane = self[spot];
        }
        row
    }
}

impl Index<Spot> for Plane {
    type Output = u32;

    #[inline]
    fn index(&self, spot: Spot) -> &u32 {
        &self.0[usize::from(spot) / LANES].0[usize::from(spot) % LANES]
    }
}

impl IndexMut<Spot> for Plane {
    #[inline]
    fn index_mut(&mut self, spot: Spot) -> &mut u32 {
        &mut self.0[usize::from(spot) / LANES].0[usize::from(spot) % LANES]
    }
}

/// Gives each lane the value of the one that is `by` further on, where that is -1, 0 or 1.
#[inline(always)]
pub(super) fn beside<S: Simd>(vector: u32x16<S>, by: i32, padding: u32) -> u32x16<S> {
    match by {
        0 => vector,
        1 => vector.shift_elements_left::<1>(padding),
        _ => vector.shift_elements_right::<1>(padding),
    }
}

/// The positions of the bits that are set, lowest first.
#[inline]
pub(super) fn ones(mut bits: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

/// A distance as a lane holds it.
#[inline]
pub(super) fn narrow(distance: u64) -> u32 {
    distance.min(FAR.into()) as u32
}
