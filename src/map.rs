//! What users edit: terrain, covers, barriers, heights, cost layers and links, with a journal of each
//! change. Profiles say what these mean to one kind of unit.

mod barriers;
mod cells;
mod covers;
mod error;
mod heights;
mod journal;
mod kinds;
mod layers;
mod links;
mod profile;

use self::covers::Covers;
#[cfg(plugin)]
pub(crate) use self::profile::Rules;
#[cfg(feature = "scene")]
pub(crate) use self::profile::saved::FurtherRules;
pub(crate) use self::{
    barriers::Barriers,
    cells::Cells,
    heights::Height,
    journal::Journal,
    layers::{LayerValues, Layers},
    links::Links,
    profile::{Crossing, Vertical},
};
pub use self::{
    error::MapError,
    journal::{Edit, Revision},
    kinds::{Barrier, CostLayer, Kind, LinkKind, Terrain},
    links::{Link, LinkError},
    profile::{Profile, ProfileError},
};
use crate::geometry::{Bounds, Cell, Lattice, Node, Shape, SizeError};

/// Is told of each edit as it is made, with the cells as that has left them. `()` is told nothing.
pub(crate) trait Follower {
    fn follow(&mut self, cells: &Cells, edit: Edit);
}

impl Follower for () {
    fn follow(&mut self, _: &Cells, _: Edit) {}
}

impl<F: Follower> Follower for Option<&mut F> {
    #[inline]
    fn follow(&mut self, cells: &Cells, edit: Edit) {
        if let Some(follower) = self {
            follower.follow(cells, edit);
        }
    }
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
        self.cells.shape()
    }

    #[inline]
    pub fn lattice(&self) -> Lattice {
        self.cells.lattice
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// Tells every reader of the journal that anything may have changed.
    pub fn restart_journal(&mut self) {
        self.journal = Journal::default();
    }

    /// A copy that shares no revision with it.
    pub fn fork(&self) -> Self {
        Self {
            cells: self.cells.clone(),
            covers: self.covers.clone(),
            journal: Journal::default(),
            ..*self
        }
    }

    #[cfg(plugin)]
    pub fn branch_journal(&mut self) {
        self.journal.branch();
    }

    pub fn set_lattice(&mut self, lattice: Lattice) {
        self.cells.lattice = lattice;
        self.drop_stray_barriers();
        self.restart_journal();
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

    fn make(&mut self, edit: Edit, follower: &mut impl Follower) {
        self.cells.apply(edit);
        self.record(edit, follower);
    }

    #[inline]
    fn record(&mut self, edit: Edit, follower: &mut impl Follower) {
        self.journal.record(edit);
        follower.follow(&self.cells, edit);
    }
}
