//! The distance of every cell: a wavefront over all the ports, and then one sweep of each tile.

use super::{
    Tiled,
    lanes::{FAR, narrow},
    tiling::{PITCH, Tile},
    wavefront::{SWEEP_EFFORT, Wavefront},
};
use crate::{
    geometry::Node,
    graph::{Avoided, Direction},
    search::Halt,
};

#[derive(Clone, Default)]
pub(crate) struct Fill {
    wavefront: Wavefront,
    /// The next tile to sweep, once the wavefront has ended.
    next: Option<Tile>,
    basis: [u64; 2],
}

impl Fill {
    /// Each seed has a starting value, as a [`Cost`](crate::Cost). `None` if a lane cannot hold one.
    pub fn begin(tiled: &Tiled, direction: Direction, seeds: &[(Node, u64)]) -> Option<Box<Self>> {
        let unit = tiled.unit();
        let fits = seeds
            .iter()
            .all(|&(_, value)| value.is_multiple_of(unit) && narrow(value / unit) < FAR);
        let mut fill = fits.then(Box::<Self>::default)?;
        let seeds = seeds.iter().map(|&(node, value)| (node, narrow(value / unit)));
        fill.basis = tiled.basis();
        fill.wavefront.begin(tiled, direction, seeds, Avoided::NONE);
        fill.wavefront.queue_seeds(|seeds| seeds.iter().map(|it| it.value).min().unwrap_or(0));
        Some(fill)
    }

    /// Adds each node's distance to a list, as a [`Cost`](crate::Cost) or else `u64::MAX`. Gives `None` if
    /// the work runs out first, and `false` if a lane cannot hold some distance, or an edit has changed what they mean.
    pub fn advance(
        &mut self,
        tiled: &Tiled,
        distances: &mut Vec<u64>,
        work: &mut u64,
    ) -> Option<bool> {
        let (tiling, unit) = (tiled.tiling, tiled.unit());
        if self.basis != tiled.basis() {
            return Some(false);
        } else if self.next.is_none() {
            if self.wavefront.advance(tiled, &(), (Avoided::NONE, None), work) == Halt::Paused {
                return None;
            } else if self.wavefront.may_have_saturated(tiled) {
                return Some(false);
            }
            distances.clear();
            distances.reserve_exact(tiling.bounds.area());
        }
        let first = self.next.unwrap_or(0);
        for tile in tiling.tiles().skip_while(|&tile| tile < first) {
            self.next = Some(tile);
            if *work == 0 {
                return None;
            }
            let origin = tiling.origin(tile);
            let rows = (origin.y - tiling.bounds.min().y + PITCH + 1) as usize;
            let length = (rows * tiling.bounds.width() as usize).min(tiling.bounds.area());
            distances.resize(length, u64::MAX);
            *work = work.saturating_sub(SWEEP_EFFORT / 4);
            if self.wavefront.has_reached(tiled, tile) {
                *work = work.saturating_sub(SWEEP_EFFORT);
                self.wavefront.sweep(tiled, tile, Avoided::NONE, FAR);
                for (y, nodes) in tiled.rows(origin) {
                    for (wide, &lane) in
                        distances[nodes].iter_mut().zip(&self.wavefront.plane.0[y].0)
                    {
                        *wide = if lane < FAR { u64::from(lane) * unit } else { u64::MAX };
                    }
                }
            }
        }
        Some(true)
    }
}

#[cfg(plugin)]
impl Tiled<'_> {
    /// The cells of every tile that some edits may have changed.
    pub fn cells_changed_by(
        &self,
        edits: impl Iterator<Item = crate::map::Edit>,
    ) -> impl Iterator<Item = crate::geometry::Cell> {
        let mut tiles = std::collections::BTreeSet::new();
        for edit in edits {
            self.tiling.each_change(self.view, edit, |tile, _| _ = tiles.insert(tile));
        }
        let origins = tiles.into_iter().map(|tile| self.tiling.origin(tile));
        origins.flat_map(|origin| crate::geometry::cells_between(origin, origin + PITCH))
    }
}
