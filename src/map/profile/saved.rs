//! The form in which `serde` sees a profile. Reading one checks it as building one would.

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::{Crossing, Rules, Vertical};
use crate::{
    geometry::{Corners, Moves, Offsets, multiple_of},
    map::{CostLayer, Height, Kind, Profile, ProfileError, Terrain},
};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedProfile {
    moves: SavedMoves,
    size: u32,
    /// The terrains that differ from the default. `None` is blocked.
    costs: Vec<(Terrain, Option<f32>)>,
}

/// [`Moves`], and one case more. A format without field names can gain a case but not a field, so
/// this is where a profile's further rules go.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Moves")]
enum SavedMoves {
    Four,
    Eight(Corners),
    Knight,
    Custom(Offsets),
    WithRules(Moves, Box<FurtherRules>),
}

/// All but the moves, the size and the terrains' costs. `None` stands for the default.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FurtherRules {
    /// Of barriers and links.
    costs: Option<Vec<(Kind, f32)>>,
    blocked: Option<Vec<Kind>>,
    layers: Option<Vec<(CostLayer, f32)>>,
    diagonal: Option<f32>,
    move_costs: Option<Vec<(IVec2, f32)>>,
    climb: Option<[f32; 2]>,
    flying: Option<bool>,
    voxel_steps: Option<[u32; 2]>,
    headroom: Option<u32>,
    eye_height: Option<f32>,
    opaque: Option<Vec<(Kind, bool)>>,
    crossings: Option<Vec<(Kind, Crossing)>>,
}

impl FurtherRules {
    /// `None` if it has none.
    pub fn of(profile: &Profile) -> Option<Self> {
        fn list<T>(items: impl Iterator<Item = T>) -> Option<Vec<T>> {
            Some(items.collect::<Vec<_>>()).filter(|list| !list.is_empty())
        }
        let (rules, in_steps) = (&*profile.0, |cost: u32| cost as f32 / 120.0);
        let priced = || profile.priced().filter(|kind| !matches!(kind, Kind::Terrain(_)));
        let further = Self {
            costs: list(priced().filter_map(|kind| Some((kind, profile.cost(kind)?)))),
            blocked: list(priced().filter(|&kind| profile.cost(kind).is_none())),
            layers: list(profile.layers().map(|(layer, weight)| (layer, multiple_of(weight)))),
            diagonal: rules.diagonal.map(in_steps),
            move_costs: list(
                rules.move_costs.iter().map(|(&it, &cost)| (it.into(), in_steps(cost))),
            ),
            climb: rules.climb.map(|limits| limits.map(Height::get)),
            flying: (rules.vertical == Vertical::Flying).then_some(true),
            voxel_steps: match profile.vertical() {
                Vertical::VoxelSteps(up, down) => Some([up, down]),
                _ => None,
            },
            headroom: Some(profile.headroom() as u32).filter(|&floors| floors > 1),
            eye_height: (rules.eye_height != Rules::default().eye_height)
                .then(|| rules.eye_height.get()),
            opaque: list(rules.opaque.clone().into_iter()),
            crossings: list(rules.crossings.clone().into_iter()),
        };
        (further != Self::default()).then_some(further)
    }

    pub fn apply(&self, mut profile: Profile) -> Result<Profile, ProfileError> {
        for &(kind, cost) in self.costs.iter().flatten() {
            profile = profile.with_cost(kind, cost)?;
        }
        for &kind in self.blocked.iter().flatten() {
            profile = profile.with_blocked(kind);
        }
        for &(layer, weight) in self.layers.iter().flatten() {
            profile = profile.with_layer(layer, weight)?;
        }
        for &(offset, steps) in self.move_costs.iter().flatten() {
            profile = profile.with_any_move_cost(offset, steps)?;
        }
        for &(kind, is_opaque) in self.opaque.iter().flatten() {
            profile = profile.with_opacity(kind, is_opaque);
        }
        for &(kind, crossing) in self.crossings.iter().flatten() {
            profile = profile.with_crossing(kind, crossing);
        }
        if let Some(steps) = self.diagonal {
            profile = profile.with_diagonal_cost(steps)?;
        }
        if let Some([up, down]) = self.climb {
            profile = profile.with_climb(up, down)?;
        }
        if let Some([up, down]) = self.voxel_steps {
            profile = profile.with_voxel_steps(up, down)?;
        }
        if let Some(height) = self.eye_height {
            profile = profile.with_eye_height(height)?;
        }
        if self.flying == Some(true) {
            profile = profile.flying();
        }
        profile.with_headroom(self.headroom.unwrap_or(1))
    }
}

impl From<Profile> for SavedProfile {
    fn from(profile: Profile) -> Self {
        let costs = profile.priced_terrains().map(|it| (it, profile.cost(it))).collect();
        let moves = match (profile.moves().clone(), FurtherRules::of(&profile)) {
            (moves, Some(further)) => SavedMoves::WithRules(moves, further.into()),
            (Moves::Four, None) => SavedMoves::Four,
            (Moves::Eight(corners), None) => SavedMoves::Eight(corners),
            (Moves::Knight, None) => SavedMoves::Knight,
            (Moves::Custom(offsets), None) => SavedMoves::Custom(offsets),
        };
        Self { moves, size: profile.size(), costs }
    }
}

impl TryFrom<SavedProfile> for Profile {
    type Error = ProfileError;

    fn try_from(saved: SavedProfile) -> Result<Self, ProfileError> {
        let profile = match saved.moves {
            SavedMoves::Four => Moves::Four.into(),
            SavedMoves::Eight(corners) => Moves::Eight(corners).into(),
            SavedMoves::Knight => Moves::Knight.into(),
            SavedMoves::Custom(offsets) => Moves::Custom(offsets).into(),
            SavedMoves::WithRules(moves, further) => further.apply(moves.into())?,
        };
        let with_cost = |profile: Self, (terrain, cost): (Terrain, _)| match cost {
            Some(cost) => profile.with_cost(terrain, cost),
            None => Ok(profile.with_blocked(terrain)),
        };
        saved.costs.into_iter().try_fold(profile.with_size(saved.size)?, with_cost)
    }
}

impl TryFrom<Vec<IVec2>> for Offsets {
    type Error = ProfileError;

    fn try_from(offsets: Vec<IVec2>) -> Result<Self, ProfileError> {
        Self::new(offsets)
    }
}
