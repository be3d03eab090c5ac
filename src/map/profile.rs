//! Terrain, and what it means to one kind of agent.

#[cfg(feature = "serde")]
mod saved;

use std::{collections::BTreeMap, ops::RangeInclusive, sync::Arc};

#[cfg(plugin)]
use bevy_reflect::prelude::*;
use glam::IVec2;

use crate::geometry::{Bounds, Footprint, Moves, Offsets, PLAIN, Shape, multiple_of, price_of};

/// What a cell is made of. A [`Profile`] says what each terrain costs.
///
/// Two ids have a meaning by default. Number your own from 2: `const MUD: Terrain = Terrain(2);`
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    plugin,
    derive(bevy_reflect::Reflect),
    type_path = "bevy_courser",
    reflect(Clone, Debug, PartialEq, Hash, Default)
)]
#[cfg_attr(all(plugin, feature = "serde"), reflect(Serialize, Deserialize))]
pub struct Terrain(pub u8);

impl Terrain {
    /// Plain ground, which fills a new grid.
    pub const GROUND: Self = Self(0);
    /// The one terrain that a profile cannot enter unless it gives it a cost.
    pub const WALL: Self = Self(1);
}

/// A cost, a size or a list of moves that no profile can have.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ProfileError {
    /// The cost is outside [`Profile::COSTS`].
    #[error("a terrain must cost from 0.01 to 1000 times plain ground, not {0}")]
    Cost(f32),
    /// The offset goes nowhere, or further than any grid.
    #[error("a move must go from 1 to {max} cells, and {0} does not", max = Bounds::MAX_SIDE - 1)]
    Offset(IVec2),
    /// There are no offsets, or too many.
    #[error("custom moves need from 1 to {} offsets", Moves::MAX_OFFSETS)]
    OffsetCount,
    /// The size is 0, or past [`Profile::MAX_SIZE`].
    #[error("a unit must be from 1 to {max} cells wide, not {0}", max = Profile::MAX_SIZE)]
    Size(u32),
}

/// One kind of agent: its moves, its size, and what each terrain costs it. Cheap to clone.
///
/// ```
/// # use bevy_courser::prelude::*;
/// const ROAD: Terrain = Terrain(2);
/// const WATER: Terrain = Terrain(3);
/// let cart = Profile::new(Moves::Four).with_cost(ROAD, 0.5)?.with_blocked(WATER);
/// assert_eq!(cart.cost(ROAD), Some(0.5));
/// assert_eq!(cart.cost(Terrain::WALL), None);
/// # Ok::<(), bevy_courser::ProfileError>(())
/// ```
#[doc(alias("NavMask", "clearance", "unit type"))]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(into = "saved::SavedProfile", try_from = "saved::SavedProfile")
)]
pub struct Profile(pub(crate) Arc<Rules>);

/// What an inspector shows of a profile. It may write any numbers here, so they are read within limits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(plugin, derive(bevy_reflect::Reflect))]
pub(crate) struct Rules {
    moves: Moves,
    size: u32,
    /// In hundredths of plain ground, or 0 for blocked. Lists only what differs from the default,
    /// so that equal profiles compare equal.
    cost_percents: BTreeMap<Terrain, u32>,
}

impl Default for Rules {
    fn default() -> Self {
        Self { moves: Moves::default(), size: 1, cost_percents: BTreeMap::new() }
    }
}

impl Profile {
    /// The costs that a terrain may have, as multiples of plain ground.
    pub const COSTS: RangeInclusive<f32> = 0.01..=1000.0;

    const DEAREST: u32 = *Self::COSTS.end() as u32 * PLAIN;

    /// The widest unit, in cells.
    pub const MAX_SIZE: u32 = 8;

    /// A profile that is blocked by walls, and pays 1 for every other terrain.
    pub fn new(moves: Moves) -> Self {
        Self::default().with_moves(moves)
    }

    /// The same costs with other moves.
    #[must_use]
    pub fn with_moves(mut self, moves: Moves) -> Self {
        Arc::make_mut(&mut self.0).moves = moves;
        self
    }

    /// Sets what entering a terrain costs, as a multiple of plain ground, to the nearest hundredth.
    ///
    /// # Errors
    /// If the cost is outside [`Profile::COSTS`].
    pub fn with_cost(self, terrain: Terrain, cost: f32) -> Result<Self, ProfileError> {
        if !Self::COSTS.contains(&cost) {
            return Err(ProfileError::Cost(cost));
        }
        Ok(self.with_price(terrain, price_of(cost)))
    }

    /// Makes the unit a square of so many cells a side, or on hexes a hexagon of the next odd width.
    /// It needs all of them open, and pays for the dearest. Its cell is the middle one, or of the
    /// middle four the one with the lowest coordinates.
    ///
    /// [Keep](crate::Grid::keep_profile) such a profile, or each question reads the whole grid.
    ///
    /// # Errors
    /// If the size is 0, or past [`Profile::MAX_SIZE`].
    pub fn with_size(mut self, size: u32) -> Result<Self, ProfileError> {
        if !(1..=Self::MAX_SIZE).contains(&size) {
            return Err(ProfileError::Size(size));
        }
        Arc::make_mut(&mut self.0).size = size;
        Ok(self)
    }

    /// The width of the unit, in cells.
    #[inline]
    pub fn size(&self) -> u32 {
        self.0.size.clamp(1, Self::MAX_SIZE)
    }

    #[inline]
    pub(crate) fn footprint(&self, shape: Shape) -> Footprint {
        Footprint::new(self.size(), shape)
    }

    /// Makes a terrain impassable.
    #[must_use]
    pub fn with_blocked(self, terrain: Terrain) -> Self {
        self.with_price(terrain, 0)
    }

    /// The moves.
    pub fn moves(&self) -> &Moves {
        &self.0.moves
    }

    /// What entering a terrain costs, as a multiple of plain ground, or `None` if it is blocked.
    pub fn cost(&self, terrain: Terrain) -> Option<f32> {
        Some(multiple_of(self.price(terrain))).filter(|&cost| cost > 0.0)
    }

    pub(crate) fn price(&self, terrain: Terrain) -> u32 {
        self.0
            .cost_percents
            .get(&terrain)
            .map_or(default_price(terrain), |&price| price.min(Self::DEAREST))
    }

    /// The terrains whose cost is not the default.
    #[cfg(any(feature = "serde", asset))]
    pub(crate) fn priced(&self) -> impl Iterator<Item = Terrain> {
        self.0.cost_percents.keys().copied()
    }

    /// A price by which blocked is the dearest of all.
    pub(crate) fn price_or_most(&self, terrain: Terrain) -> u32 {
        Some(self.price(terrain)).filter(|&price| price > 0).unwrap_or(u32::MAX)
    }

    pub(crate) fn with_price(mut self, terrain: Terrain, price: u32) -> Self {
        let prices = &mut Arc::make_mut(&mut self.0).cost_percents;
        if price == default_price(terrain) {
            prices.remove(&terrain);
        } else {
            prices.insert(terrain, price);
        }
        self
    }
}

fn default_price(terrain: Terrain) -> u32 {
    if terrain == Terrain::WALL { 0 } else { PLAIN }
}

impl From<Moves> for Profile {
    fn from(moves: Moves) -> Self {
        Self::new(moves)
    }
}

impl Moves {
    /// Any list of offsets, which need not be symmetric. On a hex grid they are axial coordinates.
    ///
    /// An offset to a touching cell is a walk, which keeps clear of corners. Any other is a leap:
    /// it has length 1 and passes over walls.
    ///
    /// # Errors
    /// If there are no offsets or more than 64, or one is (0, 0) or longer than any grid.
    pub fn custom(
        offsets: impl IntoIterator<Item = impl Into<IVec2>>,
    ) -> Result<Self, ProfileError> {
        Offsets::new(offsets.into_iter().map(Into::into)).map(Self::Custom)
    }
}

impl Offsets {
    fn new(offsets: impl IntoIterator<Item = IVec2>) -> Result<Self, ProfileError> {
        let longest = Bounds::MAX_SIDE;
        let mut distinct = Vec::new();
        for offset in offsets {
            if !(1..longest).contains(&offset.x.unsigned_abs().max(offset.y.unsigned_abs())) {
                return Err(ProfileError::Offset(offset));
            }
            if !distinct.contains(&offset) {
                distinct.push(offset);
            }
            if distinct.len() > Moves::MAX_OFFSETS {
                return Err(ProfileError::OffsetCount);
            }
        }
        if distinct.is_empty() {
            return Err(ProfileError::OffsetCount);
        }
        Ok(Self(distinct.into()))
    }
}
