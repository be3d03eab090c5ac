//! Terrain, and what it means to one kind of agent.

use std::{collections::BTreeMap, ops::RangeInclusive, sync::Arc};

use glam::IVec2;

use super::cost::PLAIN;
use crate::{Bounds, Moves};

/// What a cell is made of. A [`Profile`] says what each terrain costs.
///
/// Two ids have a meaning by default. Number your own from 2: `const MUD: Terrain = Terrain(2);`
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(into = "super::saving::SavedProfile", try_from = "super::saving::SavedProfile")
)]
pub struct Profile(Arc<Rules>);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Rules {
    moves: Moves,
    /// How many cells wider than one the unit is.
    bulk: u32,
    /// In hundredths of plain ground, or 0 for blocked. Lists only what differs from the default,
    /// so that equal profiles compare equal.
    prices: BTreeMap<Terrain, u32>,
}

impl Profile {
    /// The costs that a terrain may have, as multiples of plain ground.
    pub const COSTS: RangeInclusive<f32> = 0.01..=1000.0;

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
        Ok(self.with_price(terrain, (cost * PLAIN as f32).round() as u32))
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
        Arc::make_mut(&mut self.0).bulk = size - 1;
        Ok(self)
    }

    /// The width of the unit, in cells.
    #[inline]
    pub fn size(&self) -> u32 {
        self.0.bulk + 1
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
        Some(self.price(terrain) as f32 / PLAIN as f32).filter(|&cost| cost > 0.0)
    }

    pub(crate) fn price(&self, terrain: Terrain) -> u32 {
        self.0.prices.get(&terrain).copied().unwrap_or(default_price(terrain))
    }

    /// The terrains whose cost is not the default.
    #[cfg(any(feature = "serde", feature = "asset"))]
    pub(crate) fn priced(&self) -> impl Iterator<Item = Terrain> {
        self.0.prices.keys().copied()
    }

    /// A price by which blocked is the dearest of all.
    pub(crate) fn price_or_most(&self, terrain: Terrain) -> u32 {
        Some(self.price(terrain)).filter(|&price| price > 0).unwrap_or(u32::MAX)
    }

    pub(crate) fn with_price(mut self, terrain: Terrain, price: u32) -> Self {
        let prices = &mut Arc::make_mut(&mut self.0).prices;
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
