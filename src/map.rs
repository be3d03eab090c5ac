//! What users edit: terrain, covers and links, with a journal of each change. Profiles say what
//! these mean to one kind of unit.

mod cells;
mod covers;
mod journal;
mod links;
mod profile;

use self::covers::Covers;
#[cfg(plugin)]
pub(crate) use self::profile::Rules;
pub(crate) use self::{cells::Cells, journal::Journal, links::Links};
pub use self::{
    journal::{Edit, Revision},
    links::{Link, LinkError},
    profile::{Profile, ProfileError, Terrain},
};
use crate::geometry::{Bounds, Cell, Node, Shape, SizeError};

/// Is told of each edit as it is made, with the cells as that has left them. `()` is told nothing.
pub(crate) trait Follower {
    fn follow(&mut self, cells: &Cells, edit: Edit);
}

impl Follower for () {
    fn follow(&mut self, _: &Cells, _: Edit) {}
}

/// Every change goes into the journal, and to a [`Follower`].
#[derive(Clone)]
pub(crate) struct Map {
    cells: Cells<'static>,
    covers: Covers,
    journal: Journal,
    /// Why it has no cells, if it was asked to have too many.
    pub size_error: Option<SizeError>,
}

impl Map {
    /// `terrain` has every cell, row by row.
    pub fn new(bounds: Bounds, terrain: Vec<Terrain>) -> Self {
        let cells = Cells::new(bounds, terrain);
        Self { cells, covers: Covers::default(), journal: Journal::default(), size_error: None }
    }

    #[inline]
    pub fn cells(&self) -> &Cells<'static> {
        &self.cells
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.cells.bounds
    }

    #[inline]
    pub fn shape(&self) -> Shape {
        self.cells.shape
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// Tells every reader of the journal that anything may have changed.
    pub fn restart_journal(&mut self) {
        self.journal = Journal::default();
    }

    pub fn set_shape(&mut self, shape: Shape) {
        self.cells.shape = shape;
        self.restart_journal();
    }

    /// Whether a profile can stand on a cell, with room for its whole size.
    pub fn can_stand(&self, cell: Cell, profile: &Profile) -> bool {
        let mut under = profile.footprint(self.shape()).under(cell);
        under.all(|cell| self.cells.get(cell).is_some_and(|terrain| profile.price(terrain) > 0))
    }

    /// Changes a cell's ground, and returns what it was, or `None` outside the map.
    pub fn set_ground(
        &mut self,
        cell: Cell,
        ground: Terrain,
        follower: &mut impl Follower,
    ) -> Option<Terrain> {
        let node = self.bounds().node(cell)?;
        let uncovered = [self.cells.terrain[node as usize], ground];
        let [old, now] = self.covers.set_ground(node, ground).unwrap_or(uncovered);
        self.set_terrain(node, now, follower);
        Some(old)
    }

    #[inline]
    fn set_terrain(&mut self, node: Node, new: Terrain, follower: &mut impl Follower) {
        let (cell, old) = (self.bounds().cell(node), self.cells.terrain[node as usize]);
        if old != new {
            self.cells.set(node, [old, new]);
            self.record(Edit::Terrain { cell, old, new }, follower);
        }
    }

    #[inline]
    fn record(&mut self, edit: Edit, follower: &mut impl Follower) {
        self.journal.record(edit);
        follower.follow(&self.cells, edit);
    }
}
