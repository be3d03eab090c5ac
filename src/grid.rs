//! The public [`Grid`]: a thin front over the layers beneath.

mod editing;
mod fields;
mod floors;
mod layers;
mod links;
mod preparing;
mod questions;
mod relief;
#[cfg(asset)]
mod reloading;
mod routing;
#[cfg(feature = "serde")]
mod saving;

use std::fmt;

pub use self::routing::Search;
use crate::{
    geometry::{Bounds, Cell, IntoCell, Lattice, Shape, SizeError},
    index::IndexedMap,
    map::{Map, Profile, Terrain},
};

/// A rectangle of cells, each with a [`Terrain`]. It may also have [barriers](Self::set_barrier),
/// [heights](Self::set_height), [floors](Self::with_floors), [cost layers](Self::set_layer) and
/// [links](Self::add_links), and pays nothing for those that it lacks.
///
/// An edit is one call, and the next question sees it. A clone shares its indexes.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let mut grid = Grid::new(8, 8).with_profile(Moves::Four);
/// grid.fill((3, 0), (3, 6), Terrain::WALL);
/// assert_eq!(grid.route((0, 0), (7, 0))?.step_count(), 21);
/// # Ok::<(), NoRoute>(())
/// ```
#[doc(alias("map", "tilemap", "navmesh"))]
#[derive(Clone)]
pub struct Grid {
    pub(crate) map: IndexedMap,
}

impl Grid {
    /// Plain ground, with cells numbered from (0, 0).
    ///
    /// A size past the limits of [`Bounds`] logs an error, and gives a grid that cannot be saved,
    /// and where every route fails with [`GridTooLarge`](crate::NoRoute::GridTooLarge). For a size
    /// that comes from outside your code, use [`try_new`](Self::try_new).
    pub fn new(width: u32, height: u32) -> Self {
        Self::try_new(width, height).unwrap_or_else(|why| {
            log::error!("cannot make the grid: {why}");
            let mut map = Map::new(Bounds::default(), Vec::new());
            map.size_error = Some(why);
            Self::from_map(map, &Profile::default())
        })
    }

    /// Plain ground, with cells numbered from (0, 0).
    ///
    /// # Errors
    /// If the size is past the limits of [`Bounds`].
    pub fn try_new(width: u32, height: u32) -> Result<Self, SizeError> {
        Ok(Self::from_fn(Bounds::new((0, 0), width, height)?, |_| Terrain::GROUND))
    }

    /// A grid that may start anywhere, with the terrain that a function gives each cell.
    pub fn from_fn(bounds: Bounds, terrain: impl FnMut(Cell) -> Terrain) -> Self {
        let mut all = Vec::with_capacity(bounds.area());
        bounds.cells().map(terrain).for_each(|terrain| all.push(terrain));
        Self::from_terrain(bounds, all)
    }

    pub(crate) fn from_terrain(bounds: Bounds, terrain: Vec<Terrain>) -> Self {
        Self::from_map(Map::new(bounds, terrain), &Profile::default())
    }

    pub(crate) fn from_map(map: Map, profile: &Profile) -> Self {
        Self { map: IndexedMap::new(map, profile, Self::INDEX_BUDGET) }
    }

    /// The same cells as squares or hexes. A barrier whose cells then share no side is removed.
    #[must_use]
    pub fn with_shape(mut self, shape: Shape) -> Self {
        if shape != self.shape() {
            self.map
                .rebuild_after(|map| map.set_lattice(Lattice::new(shape, map.lattice().rows())));
        }
        self
    }

    /// A copy without the indexes, the kept profiles and the search space, as for a history of maps.
    #[must_use]
    pub fn without_indexes(&self) -> Self {
        Self::from_map(self.map.fork(), self.profile()).with_index_budget(self.map.budget())
    }

    /// The same cells with another [own profile](Self::profile).
    #[must_use]
    pub fn with_profile(mut self, profile: impl Into<Profile>) -> Self {
        self.set_profile(profile);
        self
    }

    /// Changes the grid's [own profile](Self::profile).
    pub fn set_profile(&mut self, profile: impl Into<Profile>) {
        self.map.set_profile(&profile.into());
    }

    /// The profile of every question and agent that does not bring one. At first it is eight-way,
    /// and only walls block.
    #[inline]
    pub fn profile(&self) -> &Profile {
        self.map.profile()
    }

    /// The cells that the grid covers.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.map.bounds()
    }

    /// Squares or hexes.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.map.shape()
    }

    /// A cell's terrain, with any [cover](Self::cover), or `None` outside the grid.
    pub fn get<F>(&self, cell: impl IntoCell<F>) -> Option<Terrain> {
        self.map.cells().get(self.cell(cell))
    }

    /// A cell's terrain beneath any [cover](Self::cover), or `None` outside the grid.
    pub fn ground<F>(&self, cell: impl IntoCell<F>) -> Option<Terrain> {
        self.map.ground(self.cell(cell))
    }

    /// The terrain of every cell, in the order of [`Bounds::cells`].
    pub fn terrain(&self) -> &[Terrain] {
        &self.map.cells().terrain
    }

    /// The terrains that at least one cell has, in order.
    pub fn terrains(&self) -> impl Iterator<Item = Terrain> {
        self.map.cells().present()
    }
}

impl Default for Grid {
    fn default() -> Self {
        Self::new(0, 0)
    }
}

/// Grids are equal if their own profiles are, and all that is on their maps.
impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        (self.bounds(), self.map.size_error, self.shape(), self.profile(), self.terrain())
            == (
                other.bounds(),
                other.map.size_error,
                other.shape(),
                other.profile(),
                other.terrain(),
            )
            && self.floor_rows() == other.floor_rows()
            && self.links().eq(other.links())
            && self.barriers().eq(other.barriers())
            && (self.map.cells().heights == other.map.cells().heights
                || self.heights().eq(other.heights()))
            && self.map.cells().layers == other.map.cells().layers
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(why) = self.map.size_error {
            return f.debug_tuple("Grid").field(&why).finish();
        }
        f.debug_struct("Grid")
            .field("min", &self.bounds().min())
            .field("max", &self.bounds().max())
            .field("shape", &self.shape())
            .field("profile", self.profile())
            .finish_non_exhaustive()
    }
}
