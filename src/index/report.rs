//! What a grid has prepared, for overlays and benchmarks.

use super::Index;
use crate::{Cell, Grid, Profile, grid::Regions};

/// The indexes of one profile, as they are now.
#[derive(Clone, Copy)]
pub struct IndexReport<'a> {
    index: &'a Index,
    regions: Option<&'a Regions>,
    first_cell: Cell,
}

impl Grid {
    /// What has been prepared for a profile, or `None` if the grid does not keep it.
    pub fn index(&self, profile: &Profile) -> Option<IndexReport<'_>> {
        let layer = self.kept_layer(Some(profile))?;
        Some(IndexReport {
            index: &layer.index,
            regions: layer.regions.as_ref(),
            first_cell: layer.cells(self).bounds.min(),
        })
    }
}

impl<'a> IndexReport<'a> {
    /// The memory that the regions, hub labels and landmarks take.
    pub fn bytes(&self) -> usize {
        self.index.bytes() + self.regions.map_or(0, Regions::bytes)
    }

    /// Whether [upkeep](Grid::upkeep) is part of the way through building something.
    pub fn is_building(&self) -> bool {
        self.index.job.is_some()
    }

    /// Whether there are hub labels of the map just as it is, so that no route needs a search.
    pub fn is_complete(&self) -> bool {
        self.index.hubs.as_ref().is_some_and(super::AgingHubs::is_fresh)
    }

    /// The corners of walls that have hub labels, row by row.
    pub fn corners(&self) -> impl Iterator<Item = Cell> {
        self.index.hubs.iter().flat_map(|aging| &aging.hubs.corners).map(|&at| at + self.first_cell)
    }

    /// The few corners that most routes pass, the busiest first.
    pub fn hubs(&self) -> impl Iterator<Item = Cell> {
        self.index.hubs.iter().flat_map(|aging| &aging.hubs.busiest).map(|&at| at + self.first_cell)
    }

    /// The cells from which every distance is known.
    pub fn landmarks(&self) -> &'a [Cell] {
        self.index.landmarks.as_ref().map_or(&[], |landmarks| &landmarks.cells)
    }
}

impl std::fmt::Debug for IndexReport<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("IndexReport").field("bytes", &self.bytes()).finish_non_exhaustive()
    }
}
