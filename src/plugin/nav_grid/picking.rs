//! The cell under the pointer.

use glam::{Vec2, Vec3};

use super::{NavGrid, space::Space};
use crate::geometry::Cell;

/// How often a ray over hills is looked at, in each cell that it crosses.
const SAMPLES: f32 = 16.0;

impl NavGrid {
    /// The cell that a ray hits, as from a camera through the pointer, or `None` if it misses the
    /// grid. Where floors are stacked, it looks at floor 0.
    pub fn pick(&self, origin: Vec3, direction: Vec3) -> Option<Cell> {
        self.pick_on_floor(0, origin, direction)
    }

    /// Like [`pick`](Self::pick), for another of the floors that the layout stacks.
    pub fn pick_on_floor(&self, floor: i32, origin: Vec3, direction: Vec3) -> Option<Cell> {
        let (lattice, stack) = (self.lattice(), self.stack());
        let (mut flat, mut level) = self.read(origin, &Space::Shared);
        // Far along the ray, so that little is lost in subtracting its origin.
        let far = self
            .read(origin + direction.try_normalize()? * origin.length().max(1.0), &Space::Shared);
        let (across, rise) = (far.0 - flat, far.1 - level);
        if let Some(floors) = stack {
            (flat, level) =
                (flat + lattice.band() * floor as f32, level - floors.height * floor as f32);
        }
        let cell_after = |along: f32| {
            let is_here = |&cell: &Cell| {
                self.bounds().contains(cell) && stack.is_none_or(|_| lattice.floor(cell) == floor)
            };
            Some(self.cell_under(flat + across * along)).filter(is_here)
        };
        if !self.has_hills() {
            return Some(-level / rise).filter(|&along| along >= 0.0).and_then(cell_after);
        }

        // The part of the ray that is over the grid.
        let [min, max] =
            [self.bounds().min() - 1, self.bounds().max() + 1].map(|it| self.shape().centre(it));
        let [a, b] = [min, max].map(|side| (side - flat) / across);
        let (first, last) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        if across == Vec2::ZERO {
            return cell_after(0.0).filter(|&cell| (self.height(cell) - level) / rise >= 0.0);
        }
        let count = ((last - first) * across.length() * SAMPLES).ceil().min(1e6);
        let (mut was_above, mut was_at) = (false, level + rise * first);
        (0..=count as i32).find_map(|nth| {
            let along = first + (last - first) * nth as f32 / count;
            let levels =
                [std::mem::replace(&mut was_at, level + rise * along), level + rise * along];
            let (cell, ground) = cell_after(along).map(|cell| (cell, self.height(cell)))?;
            // One that comes in under the edge of the map hits nothing.
            was_above |= levels[0] >= ground.min(0.0);
            (was_above && levels[1] <= ground).then_some(cell)
        })
    }
}
