//! The form in which `serde` sees a profile. Reading one checks it as building one would.

use glam::IVec2;
use serde::{Deserialize, Serialize};

use crate::{
    geometry::{Moves, Offsets},
    map::{Profile, ProfileError, Terrain},
};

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
