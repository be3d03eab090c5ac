//! Edits, and the record of them.

use super::Grid;
use crate::{
    geometry::{Cell, cells_between},
    map::{Edit, Journal, LinkError, Revision, Terrain},
};

impl Grid {
    /// Changes a cell's ground, and returns what it was.
    /// Outside the grid it does nothing and returns `None`.
    pub fn set(&mut self, cell: impl Into<Cell>, terrain: Terrain) -> Option<Terrain> {
        let (map, views) = self.map.edit();
        map.set_ground(cell.into(), terrain, views)
    }

    /// Changes every cell of the rectangle between two corners, both included.
    pub fn fill(&mut self, corner: impl Into<Cell>, opposite: impl Into<Cell>, terrain: Terrain) {
        let (a, b, bounds) = (corner.into(), opposite.into(), self.bounds());
        let cells = cells_between(a.min(b).max(bounds.min()), a.max(b).min(bounds.max()));
        self.set_many(cells.map(|cell| (cell, terrain)));
    }

    /// [Sets](Self::set) some cells. For a large part of the grid it is much quicker than one at a time.
    pub fn set_many(&mut self, cells: impl IntoIterator<Item = (impl Into<Cell>, Terrain)>) {
        let (bounds, mut cells) = (self.bounds(), cells.into_iter());
        // Following an edit costs as much as making the tables afresh for some dozens of cells.
        let mut followed = 0;
        while followed < Journal::CAPACITY.max(bounds.area() / 64) {
            let Some((cell, terrain)) = cells.next() else { return };
            followed += usize::from(self.set(cell, terrain).is_some_and(|old| old != terrain));
        }
        self.map.rebuild_after(|map| {
            for (cell, terrain) in cells {
                map.set_ground(cell.into(), terrain, &mut ());
            }
        });
    }

    /// Lays a terrain over some cells, in place of whatever was laid with the same key. The ground
    /// stays beneath, and shows again once every cover is gone.
    ///
    /// Where covers overlap, the highest id counts. A wall, as a cover or as ground, beats all.
    pub fn cover(
        &mut self,
        key: u64,
        cells: impl IntoIterator<Item = impl Into<Cell>>,
        terrain: Terrain,
    ) {
        let (map, views) = self.map.edit();
        let nodes = cells.into_iter().filter_map(|cell| map.bounds().node(cell.into())).collect();
        map.cover(key, nodes, terrain, views);
    }

    /// Takes away what was [laid](Self::cover) with a key.
    pub fn uncover(&mut self, key: u64) {
        let (map, views) = self.map.edit();
        map.uncover(key, views);
    }

    /// Adds a one-way link that costs so many steps, or changes its cost. Any profile that can
    /// stand on both ends may take it, so a door at one end keeps others out.
    ///
    /// # Errors
    /// If an end is outside the grid, both are one cell, or the cost is out of range.
    pub fn link(
        &mut self,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
        steps: f32,
    ) -> Result<(), LinkError> {
        let (map, views) = self.map.edit();
        map.link([from.into(), to.into()], steps, views)
    }

    /// Adds a [link](Self::link) each way.
    ///
    /// # Errors
    /// As for one.
    pub fn link_both_ways(
        &mut self,
        a: impl Into<Cell>,
        b: impl Into<Cell>,
        steps: f32,
    ) -> Result<(), LinkError> {
        let (a, b) = (a.into(), b.into());
        self.link(a, b, steps).and_then(|()| self.link(b, a, steps))
    }

    /// Removes the link from one cell to another, if there is one.
    pub fn unlink(&mut self, from: impl Into<Cell>, to: impl Into<Cell>) {
        let (map, views) = self.map.edit();
        map.unlink([from.into(), to.into()], views);
    }

    /// The present moment, to compare with a later one.
    #[inline]
    pub fn revision(&self) -> Revision {
        self.map.journal().revision()
    }

    /// The edits made since a revision, oldest first.
    ///
    /// `None` means that anything may have changed: there were more than 4,096 edits, the grid has
    /// another shape or profile, or the revision is another grid's.
    pub fn edits_since(&self, revision: Revision) -> Option<impl Iterator<Item = Edit>> {
        self.map.journal().since(revision)
    }
}
