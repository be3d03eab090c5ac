//! The forms in which `serde` sees grids and profiles. Reading one checks it as building one would.

use glam::IVec2;
use serde::{Deserialize, Serialize};

use crate::{Bounds, Cell, Grid, Moves, Offsets, Profile, ProfileError, Shape, Terrain};

/// Raised whenever a saved grid gains something that older code would miss.
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedGrid {
    version: u32,
    min: Cell,
    size: [u32; 2],
    shape: Shape,
    profile: Profile,
    /// Row by row, as runs: a terrain and how many cells have it.
    ground: Vec<(Terrain, u32)>,
    links: Vec<(Cell, Cell, f32)>,
}

impl From<Grid> for SavedGrid {
    fn from(grid: Grid) -> Self {
        let bounds = grid.bounds();
        let ground: Vec<_> = bounds.cells().filter_map(|cell| grid.ground(cell)).collect();
        Self {
            version: VERSION,
            min: bounds.min(),
            size: [bounds.width(), bounds.height()],
            shape: grid.shape(),
            profile: grid.profile().clone(),
            ground: ground.chunk_by(PartialEq::eq).map(|run| (run[0], run.len() as u32)).collect(),
            links: grid
                .links()
                .map(|link| (link.from, link.to, link.cost.in_steps() as f32))
                .collect(),
        }
    }
}

impl TryFrom<SavedGrid> for Grid {
    type Error = Box<dyn std::error::Error>;

    fn try_from(saved: SavedGrid) -> Result<Self, Self::Error> {
        if saved.version > VERSION {
            return Err(format!(
                "the grid was saved in version {}, and this release reads up to {VERSION}",
                saved.version
            )
            .into());
        }
        let bounds = Bounds::new(saved.min, saved.size[0], saved.size[1])?;
        let listed: u64 = saved.ground.iter().map(|&(_, count)| u64::from(count)).sum();
        if listed != bounds.area() as u64 {
            return Err(format!("the grid has {} cells, but lists {listed}", bounds.area()).into());
        }
        let runs =
            saved.ground.iter().flat_map(|&(id, count)| std::iter::repeat_n(id, count as usize));
        let mut grid = Self::from_terrain(bounds, runs.collect())
            .with_shape(saved.shape)
            .with_profile(saved.profile);
        grid.link_all(saved.links.into_iter()).map_err(|(_, why)| why)?;
        Ok(grid)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedProfile {
    moves: Moves,
    size: u32,
    /// The terrains that differ from the default. `None` is blocked.
    costs: Vec<(Terrain, Option<f32>)>,
}

impl From<Profile> for SavedProfile {
    fn from(profile: Profile) -> Self {
        let costs = profile.priced().map(|terrain| (terrain, profile.cost(terrain))).collect();
        Self { moves: profile.moves().clone(), size: profile.size(), costs }
    }
}

impl TryFrom<SavedProfile> for Profile {
    type Error = ProfileError;

    fn try_from(saved: SavedProfile) -> Result<Self, ProfileError> {
        saved.costs.into_iter().try_fold(
            Self::new(saved.moves).with_size(saved.size)?,
            |profile, (terrain, cost)| match cost {
                Some(cost) => profile.with_cost(terrain, cost),
                None => Ok(profile.with_blocked(terrain)),
            },
        )
    }
}

impl TryFrom<Vec<IVec2>> for Offsets {
    type Error = ProfileError;

    fn try_from(offsets: Vec<IVec2>) -> Result<Self, ProfileError> {
        Self::new(offsets)
    }
}
