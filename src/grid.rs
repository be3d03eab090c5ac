//! Cells, what they cost to each kind of agent, and edits.

mod bits;
mod bounds;
mod cells;
pub(crate) mod cost;
mod covers;
mod exits;
mod footprint;
mod journal;
mod layer;
mod layout;
mod links;
pub(crate) mod moves;
mod prices;
mod profile;
mod regions;
#[cfg(feature = "serde")]
mod saving;
mod shape;

use std::{borrow::Cow, fmt};

pub(crate) use self::{
    bits::Bits,
    bounds::{Node, cells_between},
    cells::Cells,
    exits::Exits,
    footprint::Footprint,
    layer::Layer,
    links::Links,
    moves::MoveSet,
    prices::Prices,
    regions::Regions,
};
pub use self::{
    bounds::{Bounds, SizeError},
    cost::Cost,
    journal::{Edit, Revision},
    layout::{Floors, Layout, Plane, Rows},
    links::{Link, LinkError},
    moves::{Corners, Moves, Offsets},
    profile::{Profile, ProfileError, Terrain},
    shape::{Shape, Stagger},
};
use crate::search::Pool;
use {covers::Covers, journal::Journal};

/// A column and a row. Wherever one is asked for, a pair such as `(3, -2)` will do.
pub type Cell = glam::IVec2;

/// A rectangle of cells, each with a [`Terrain`].
///
/// An edit is one call, and the next question sees it. A clone has no landmarks until it
/// [prepares](Self::prepare) its own.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let mut grid = Grid::new(8, 8).with_profile(Moves::Four);
/// grid.fill((3, 0), (3, 6), Terrain::WALL);
/// assert_eq!(grid.route((0, 0), (7, 0))?.step_count(), 21);
/// # Ok::<(), NoRoute>(())
/// ```
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(into = "saving::SavedGrid", try_from = "saving::SavedGrid"))]
pub struct Grid {
    pub(crate) cells: Cells,
    /// The grid's own profile comes first.
    pub(crate) layers: Vec<Layer>,
    pub(crate) pool: Pool,
    pub(crate) index_budget: usize,
    covers: Covers,
    journal: Journal,
}

impl Grid {
    /// Plain ground, with cells numbered from (0, 0).
    ///
    /// A size past the limits of [`Bounds`] gives a grid with no cells, where every route fails
    /// with [`EmptyGrid`](crate::NoRoute::EmptyGrid). For a size that comes from outside
    /// your code, [`Bounds::new`] returns the reason instead.
    pub fn new(width: u32, height: u32) -> Self {
        Self::from_fn(Bounds::new((0, 0), width, height).unwrap_or_default(), |_| Terrain::GROUND)
    }

    /// A grid that may start anywhere, with the terrain that a function gives each cell.
    pub fn from_fn(bounds: Bounds, terrain: impl FnMut(Cell) -> Terrain) -> Self {
        let mut all = Vec::with_capacity(bounds.area());
        bounds.cells().map(terrain).for_each(|terrain| all.push(terrain));
        Self::from_terrain(bounds, all)
    }

    pub(crate) fn from_terrain(bounds: Bounds, terrain: Vec<Terrain>) -> Self {
        let cells = Cells::new(bounds, terrain);
        let layers = vec![Layer::lasting(&Profile::default(), &cells)];
        Self {
            cells,
            layers,
            pool: Pool::default(),
            index_budget: Self::INDEX_BUDGET,
            covers: Covers::default(),
            journal: Journal::default(),
        }
    }

    /// The same cells as squares or hexes.
    #[must_use]
    pub fn with_shape(mut self, shape: Shape) -> Self {
        if shape != self.cells.shape {
            self.cells.shape = shape;
            for layer in &mut self.layers {
                *layer = Layer::lasting(&layer.profile, &self.cells);
            }
            self.journal = Journal::default();
        }
        self
    }

    /// The same cells with another [own profile](Self::profile).
    #[must_use]
    pub fn with_profile(mut self, profile: impl Into<Profile>) -> Self {
        self.set_profile(profile);
        self
    }

    /// Changes the grid's [own profile](Self::profile).
    pub fn set_profile(&mut self, profile: impl Into<Profile>) {
        let profile = profile.into();
        if profile != *self.profile() {
            let position = self.ensure_layer(&profile);
            self.layers.swap(0, position);
            self.layers.remove(position);
            self.journal = Journal::default();
        }
    }

    /// The profile of every question and agent that does not bring one. At first it is eight-way,
    /// and only walls block.
    #[inline]
    pub fn profile(&self) -> &Profile {
        &self.layers[0].profile
    }

    /// Keeps lookup tables and indexes for another profile, which makes its searches faster. Any profile works
    /// without this, and the plugin calls it for the profiles of its agents.
    pub fn keep_profile(&mut self, profile: &Profile) {
        self.ensure_layer(profile);
    }

    /// Whether it has lookup tables for a profile.
    pub fn keeps_profile(&self, profile: &Profile) -> bool {
        self.kept_layer(Some(profile)).is_some()
    }

    /// Frees the tables of the kept profiles that `keep` rejects. The grid's own profile stays.
    pub fn retain_profiles(&mut self, mut keep: impl FnMut(&Profile) -> bool) {
        let own = self.profile().clone();
        self.layers.retain(|layer| layer.profile == own || keep(&layer.profile));
    }

    /// The cells that the grid covers.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.cells.bounds
    }

    /// Squares or hexes.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.cells.shape
    }

    /// A cell's terrain, with any [cover](Self::cover), or `None` outside the grid.
    pub fn get(&self, cell: impl Into<Cell>) -> Option<Terrain> {
        self.cells.get(cell.into())
    }

    /// The terrain of every cell, in the order of [`Bounds::cells`].
    pub fn terrain(&self) -> &[Terrain] {
        &self.cells.terrain
    }

    /// The terrains that at least one cell has, in order.
    pub fn terrains(&self) -> impl Iterator<Item = Terrain> {
        self.cells.present()
    }

    /// Whether the grid's own profile can stand on a cell.
    pub fn is_open(&self, cell: impl Into<Cell>) -> bool {
        self.layers[0].is_open(self.layers[0].cells(self), cell.into())
    }

    /// Whether a profile can stand on a cell, with room for its whole [size](Profile::with_size).
    pub fn can_stand(&self, cell: impl Into<Cell>, profile: &Profile) -> bool {
        let mut under = Footprint::new(profile, self.shape()).under(cell.into());
        under.all(|cell| self.get(cell).is_some_and(|terrain| profile.price(terrain) > 0))
    }

    /// Changes a cell's ground, and returns what it was.
    /// Outside the grid it does nothing and returns `None`.
    pub fn set(&mut self, cell: impl Into<Cell>, terrain: Terrain) -> Option<Terrain> {
        let node = self.bounds().node(cell.into())?;
        let plain = [self.cells.terrain[node as usize], terrain];
        let [old, now] = self.covers.set_ground(node, terrain).unwrap_or(plain);
        self.edit(node, now);
        Some(old)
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
        let layers = std::mem::take(&mut self.layers);
        for (cell, terrain) in cells {
            self.set(cell, terrain);
        }
        self.layers =
            layers.iter().map(|layer| Layer::lasting(&layer.profile, &self.cells)).collect();
    }

    /// The present moment, to compare with a later one.
    pub fn revision(&self) -> Revision {
        self.journal.revision
    }

    /// The edits made since a revision, oldest first.
    ///
    /// `None` means that anything may have changed: there were more than 4,096 edits, the grid has
    /// another shape, profile or link, or the revision is another grid's.
    pub fn edits_since(&self, revision: Revision) -> Option<impl Iterator<Item = Edit>> {
        self.journal.since(revision)
    }

    /// What one move costs a profile, or `None` if it has no such move or the move is blocked.
    pub fn step_cost(
        &self,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
        profile: &Profile,
    ) -> Option<Cost> {
        let layer = self.layer(Some(profile));
        layer.step_cost(layer.cells(self), from.into(), to.into())
    }

    /// The closest cell, as the crow flies, that a profile can stand on.
    pub fn nearest_open(&self, cell: impl Into<Cell>, profile: &Profile) -> Option<Cell> {
        let layer = self.layer(Some(profile));
        let (cells, middle) = (layer.cells(self), self.bounds().clamp(cell.into()));
        cells.present().find(|&terrain| layer.prices.of(terrain) > 0)?;
        cells.closest(middle, |cell| layer.is_open(cells, cell)).map(|(_, found)| found[0])
    }

    /// The layer of a profile, or of the grid's own.
    #[inline]
    pub(crate) fn layer(&self, profile: Option<&Profile>) -> Cow<'_, Layer> {
        let passing = || Cow::Owned(Layer::passing(profile.unwrap_or(self.profile()), &self.cells));
        self.kept_layer(profile).map_or_else(passing, Cow::Borrowed)
    }

    #[inline]
    pub(crate) fn kept_layer(&self, profile: Option<&Profile>) -> Option<&Layer> {
        self.layers.iter().find(|layer| profile.is_none_or(|profile| layer.profile == *profile))
    }

    pub(crate) fn ensure_layer(&mut self, profile: &Profile) -> usize {
        self.layers.iter().position(|layer| layer.profile == *profile).unwrap_or_else(|| {
            self.layers.push(Layer::lasting(profile, &self.cells));
            self.layers.len() - 1
        })
    }

    fn edit(&mut self, node: Node, new: Terrain) {
        let (cell, old) = (self.cells.bounds.cell(node), self.cells.terrain[node as usize]);
        if old != new {
            let reprice = self.cells.set(node, new);
            for layer in &mut self.layers {
                layer.edit(&self.cells, cell, [old, new], reprice);
            }
            self.journal.record(Edit { cell, old, new });
        }
    }
}

impl Default for Grid {
    fn default() -> Self {
        Self::new(0, 0)
    }
}

/// Grids are equal if their cells, links, shape and own profile are.
impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        (self.bounds(), self.shape(), self.profile(), self.terrain())
            == (other.bounds(), other.shape(), other.profile(), other.terrain())
            && self.links().eq(other.links())
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grid")
            .field("min", &self.bounds().min())
            .field("max", &self.bounds().max())
            .field("shape", &self.shape())
            .field("profile", self.profile())
            .finish_non_exhaustive()
    }
}
