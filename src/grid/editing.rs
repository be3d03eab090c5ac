//! Edits, and the record of them.

use super::Grid;
use crate::{
    geometry::{Cell, IntoCell, cells_between},
    map::{Edit, Revision, Terrain},
};

impl Grid {
    /// Changes a cell's ground, and returns what it was.
    /// Outside the grid it does nothing and returns `None`.
    pub fn set<F>(&mut self, cell: impl IntoCell<F>, terrain: Terrain) -> Option<Terrain> {
        let (map, views) = self.map.edit();
        map.set_ground(map.lattice().cell(cell), terrain, views)
    }

    /// Changes every cell of the rectangle between two corners, both included. If those name
    /// floors, it is a box.
    pub fn fill<F>(
        &mut self,
        corner: impl IntoCell<F>,
        opposite: impl IntoCell<F>,
        terrain: Terrain,
    ) {
        let ((a, first), (b, last)) = (corner.split(), opposite.split());
        let (bounds, lattice) = (self.bounds(), self.map.lattice());
        let floors = first.zip(last).map_or(0..=0, |(first, last)| {
            first.min(last).max(lattice.floor(bounds.min()))
                ..=first.max(last).min(lattice.floor(bounds.max()))
        });
        let boxes: Vec<_> = floors
            .map(|floor| {
                let [min, max] = first
                    .map_or([bounds.min(), bounds.max()], |_| self.map.cells().floor_box(floor));
                let band = Cell::Y * floor * lattice.rows() as i32;
                [a.min(b).saturating_add(band).max(min), a.max(b).saturating_add(band).min(max)]
            })
            .collect();
        self.set_many(
            boxes
                .into_iter()
                .flat_map(|[min, max]| cells_between(min, max))
                .map(|cell| (cell, terrain)),
        );
    }

    /// [Sets](Self::set) some cells. For a large part of the grid it is much quicker than one at a time.
    pub fn set_many<F>(&mut self, cells: impl IntoIterator<Item = (impl IntoCell<F>, Terrain)>) {
        self.map.edit_many(cells, |map, (cell, terrain), views| {
            map.set_ground(map.lattice().cell(cell), terrain, views);
        });
    }

    /// Lays a terrain over some cells, in place of whatever was laid with the same key. The ground
    /// stays beneath, and shows again once every cover is gone.
    ///
    /// Where covers overlap, the highest id counts. A wall, as a cover or as ground, beats all.
    pub fn cover<F>(
        &mut self,
        key: u64,
        cells: impl IntoIterator<Item = impl IntoCell<F>>,
        terrain: Terrain,
    ) {
        let nodes: Vec<_> =
            cells.into_iter().filter_map(|cell| self.bounds().node(self.cell(cell))).collect();
        if !self.map.has_cover(key, &nodes, terrain) {
            let (map, views) = self.map.edit();
            map.cover(key, nodes, terrain, views);
        }
    }

    /// Takes away what was [laid](Self::cover) with a key.
    pub fn uncover(&mut self, key: u64) {
        let (map, views) = self.map.edit();
        map.uncover(key, views);
    }

    /// The present moment, to compare with a later one.
    #[inline]
    pub fn revision(&self) -> Revision {
        self.map.journal().revision()
    }

    /// The edits made since a revision, oldest first.
    ///
    /// `None` means that anything may have changed: there were more than 4,096 edits, the grid has
    /// another shape, profile or number of floors, or the revision is another grid's.
    pub fn edits_since(&self, revision: Revision) -> Option<impl Iterator<Item = Edit>> {
        self.map.journal().since(revision)
    }
}
