//! H for a whole side at once: how far its ports are, at least, from the start of a route.

use std::cmp::Reverse;

use fearless_simd::{dispatch, i32x16, prelude::*, u32x16};
use glam::IVec2;

use super::{
    Tiled,
    landmarks::Potential,
    lanes::{FAR, LANES, Plane, Row, narrow},
    tiling::{BORDERS, PITCH, Side, Tile, offset_of},
    wavefront::Guide,
};
use crate::{
    geometry::{Cell, Shape},
    graph::Direction,
    search::Estimator,
};

/// How many potentials one search reads. From 6 to 12 it makes little difference on game maps.
const ACTIVE: usize = 10;

/// The axial offsets of a border's cells from its first: for a row and a column, by that cell's parity.
#[derive(Clone)]
pub(super) struct SideShapes([[[[i32; LANES]; 2]; 2]; 2]);

impl SideShapes {
    pub fn new(shape: Shape) -> Self {
        Self([BORDERS[0], BORDERS[2]].map(|spots| {
            [Cell::ZERO, Cell::ONE].map(|first| {
                [0, 1].map(|axis| {
                    spots.map(|spot| shape.offset(first, first + offset_of(spot))[axis])
                })
            })
        }))
    }
}

/// A potential that a search reads, and what it says of the start.
pub(super) type Reading = (usize, u32);

pub(super) struct Aim<'a> {
    pub start: Cell,
    pub formula: Estimator<'static>,
    pub readings: &'a [Reading],
}

impl Aim<'_> {
    pub fn at(&self, tiled: &Tiled, cell: Cell) -> u32 {
        narrow(self.formula.between(self.start, cell).saturating_mul(tiled.scale))
    }

    #[inline(always)]
    fn by_formula<S: Simd>(&self, simd: S, tiled: &Tiled, side: Side) -> u32x16<S> {
        let (lattice, (first, spots)) = (tiled.view.lattice(), tiled.tiling.place(side));
        let (floor, is_column) = (lattice.floor(first), side % 2 == 1);
        if tiled.tiling.link_ends(side).is_some()
            || (is_column && lattice.floor(first + PITCH) != floor)
        {
            let mut row = Row::ZERO;
            for (bound, &spot) in row.0.iter_mut().zip(spots) {
                *bound = self.at(tiled, first + offset_of(spot));
            }
            return row.load(simd);
        }
        let start = lattice.raise(self.start, floor - lattice.floor(self.start));
        let (IVec2 { x, y }, shape) =
            (lattice.shape.offset(start, first), &tiled.shapes.0[usize::from(is_column)]);
        let [across, down] = &shape[tiled.view.moves.parity(first)];
        let (across, down) =
            (i32x16::load_array_ref(simd, across) + x, i32x16::load_array_ref(simd, down) + y);
        let (mut long, short) = (across.abs().max(down.abs()), across.abs().min(down.abs()));
        if lattice.shape != Shape::Square {
            long = long.max((across + down).abs());
        }
        let [straight, slant, cap] =
            self.formula.as_octile().map(|it| narrow(it.saturating_mul(tiled.scale)));
        let most = FAR / (straight + slant).max(1);
        (long.cast_unsigned().min(most) * straight + short.cast_unsigned().min(most) * slant)
            .min(cap)
    }
}

impl Guide for Aim<'_> {
    #[inline(always)]
    fn estimate<S: Simd>(&self, simd: S, tiled: &Tiled, side: Side) -> u32x16<S> {
        let mut bound = self.by_formula(simd, tiled, side);
        if let Some(landmarks) = tiled.landmarks {
            for &(position, at_start) in self.readings {
                bound = bound.max(landmarks.get(position).bound(simd, side, at_start));
            }
        }
        bound
    }
}

impl Potential {
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, side: Side) -> u32x16<S> {
        self.rows.get(side as usize).unwrap_or(&Row::FAR).load(simd)
    }

    /// The triangle inequality, from the start to each port of a side.
    #[inline(always)]
    fn bound<S: Simd>(&self, simd: S, side: Side, at_start: u32) -> u32x16<S> {
        let (here, start) = (self.row(simd, side), u32x16::splat(simd, at_start));
        if self.direction == Direction::Backward {
            start.saturating_sub(here)
        } else {
            here.saturating_sub(start)
        }
    }

    /// The tightest value that the start can be given. Any route from it passes a port of its tile,
    /// and `ports` holds the distances to those.
    #[inline(always)]
    fn at_start<S: Simd>(&self, simd: S, ports: &[(Side, Row)]) -> u32 {
        let (mut least, mut most) = (u32x16::splat(simd, FAR), u32x16::splat(simd, 0));
        for (side, distances) in ports {
            let (here, distances) = (self.row(simd, *side), distances.load(simd));
            (least, most) = (least.min(here + distances), most.max(here.saturating_sub(distances)));
        }
        if self.direction == Direction::Backward { least.reduce_min() } else { most.reduce_max() }
    }
}

/// Distances from one cell to those of its tile.
#[derive(Clone)]
pub(super) struct Surroundings {
    pub tile: Tile,
    pub plane: Plane,
    pub ports: Vec<(Side, Row)>,
}

/// Chooses the potentials that put a goal's tile furthest from the start.
pub(super) fn choose(tiled: &Tiled, start: &Surroundings, goal: Tile, readings: &mut Vec<Reading>) {
    let Some(landmarks) = tiled.landmarks else { return };
    readings.extend(landmarks.promises([start.tile, goal]));
    if readings.len() > ACTIVE {
        readings.select_nth_unstable_by_key(ACTIVE, |&(position, promise)| {
            (Reverse(promise), position)
        });
        readings.truncate(ACTIVE);
    }
    dispatch!(tiled.level, simd => {
        for (position, at_start) in readings {
            *at_start = landmarks.get(*position).at_start(simd, &start.ports);
        }
    });
}
