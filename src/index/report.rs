//! What a grid has prepared, for overlays and benchmarks.

use std::fmt;

use super::{AgingHubLabels, Indexes};
use crate::{
    geometry::Cell,
    graph::{Regions, View},
    tiles::TileIndex,
};

/// The indexes of one profile, as they are now. [`Grid::index`](crate::Grid::index) gives it.
#[derive(Clone, Copy)]
pub struct IndexReport<'a> {
    pub(crate) view: &'a View<'static>,
    pub(crate) indexes: &'a Indexes,
}

/// The part that a cell plays in an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IndexRole {
    /// Routes may turn there, so it has a hub label.
    Subgoal,
    /// One of the few subgoals that most routes pass.
    Hub,
    /// Every distance from it is known.
    Landmark,
}

impl IndexReport<'_> {
    /// The memory that they take, with 2 bytes a cell for regions, which the budget does not count.
    pub fn bytes(&self) -> usize {
        self.indexes.bytes() + self.view.regions.as_deref().map_or(0, Regions::bytes)
    }

    /// Whether [upkeep](crate::Grid::upkeep) is part of the way through building something.
    pub fn is_building(&self) -> bool {
        self.indexes.building().is_some()
            || self.indexes.tiles.as_ref().is_some_and(TileIndex::is_building)
    }

    /// Whether one is of the map just as it is, and knows every route without a search.
    pub fn is_complete(&self) -> bool {
        self.indexes.hub_labels().is_some_and(AgingHubLabels::is_fresh)
    }

    /// The cells that play a role, for drawing. Which indexes a map gets, and so whether there are
    /// any such cells, may change in any release.
    pub fn cells(&self, role: IndexRole) -> impl ExactSizeIterator<Item = Cell> {
        let labels = self.indexes.hub_labels().map(|aging| &aging.labels);
        let cells = match role {
            IndexRole::Subgoal => labels.map(|labels| &labels.subgoals[..]),
            IndexRole::Hub => labels.map(|labels| &labels.busiest[..]),
            IndexRole::Landmark => self
                .indexes
                .landmarks()
                .map(|landmarks| &landmarks.cells[..])
                .or_else(|| Some(self.indexes.tiles.as_ref()?.landmark_cells())),
        };
        cells.unwrap_or_default().iter().map(|&local| local + self.view.bounds().min())
    }
}

impl fmt::Debug for IndexReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IndexReport").field("bytes", &self.bytes()).finish_non_exhaustive()
    }
}
