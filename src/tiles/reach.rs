//! Lower bounds on the distances to or from a few cells, which tighten with the work spent on them.

use super::{
    Tiled,
    lanes::FAR,
    tiling::{PITCH, spot_at},
    wavefront::{SWEEP_EFFORT, Wavefront},
};
use crate::{
    geometry::{Cell, Node, cells_between},
    graph::{Avoided, Direction},
};

pub(crate) struct Reach {
    wavefront: Box<Wavefront>,
    /// Every distance below this is known.
    frontier: u32,
}

impl Reach {
    /// Measures as far as the `limit`, or until the work runs out. Distances are in the view's units.
    pub fn new(
        tiled: &Tiled,
        direction: Direction,
        nodes: &[Node],
        limit: u64,
        work: &mut u64,
    ) -> Self {
        let mut wavefront = Box::<Wavefront>::default();
        wavefront.begin(tiled, direction, nodes.iter().map(|&node| (node, 0)), Avoided::NONE);
        wavefront.bound = super::lanes::narrow(limit.saturating_mul(tiled.scale));
        wavefront.queue_seeds(|_| 0);
        wavefront.advance(tiled, &(), (Avoided::NONE, None), work);
        Self { frontier: wavefront.least_key(), wavefront }
    }

    /// No cell of a box is nearer.
    pub fn at_least(&mut self, tiled: &Tiled, [min, max]: [Cell; 2], work: &mut u64) -> u64 {
        let mut least = self.frontier;
        for tile in tiled.tiling.tiles_between(min, max) {
            if self.wavefront.has_reached(tiled, tile) {
                *work = work.saturating_sub(SWEEP_EFFORT);
                self.wavefront.sweep(tiled, tile, Avoided::NONE, FAR);
                let origin = tiled.tiling.origin(tile);
                let cells = cells_between(min.max(origin), max.min(origin + PITCH));
                least = cells
                    .map(|it| self.wavefront.plane[spot_at(it - origin)])
                    .fold(least, u32::min);
            }
        }
        u64::from(least) / tiled.scale
    }
}
