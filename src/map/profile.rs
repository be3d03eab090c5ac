//! What a map means to one kind of agent.

mod moving;
#[cfg(feature = "serde")]
pub(super) mod saved;
mod sight;

use std::{collections::BTreeMap, ops::RangeInclusive, sync::Arc};

use glam::IVec2;

pub(crate) use self::moving::{Crossing, Vertical};
use super::{CostLayer, Height, Kind, Link, Terrain};
use crate::geometry::{Bounds, Footprint, Moves, PLAIN, Shape, multiple_of, price_of};

/// A rule that no profile can have.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ProfileError {
    /// The cost is outside [`Profile::COSTS`].
    #[error("a cost must be from 0.01 to 1000, not {0}")]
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
    /// The profile has no move with this offset.
    #[error("the profile has no move of {0} to give a cost to")]
    NoSuchMove(IVec2),
    /// A cost layer's weight is out of range.
    #[error("a cost layer's weight must be from 0 to 1000, not {0}")]
    Weight(f32),
    /// A climb, a drop or an eye's height is out of range.
    #[error("a climb, a drop or an eye's height must be from 0 to 100000, not {0}")]
    Height(f32),
    /// The headroom is 0, or past [`Profile::MAX_SIZE`].
    #[error("a unit must be from 1 to {max} floors tall, not {0}", max = Profile::MAX_SIZE)]
    Headroom(u32),
    /// The floors up and down come to more than [`Profile::MAX_VOXEL_STEPS`].
    #[error("voxel steps may span {max} floors, not {0} up and {1} down", max = Profile::MAX_VOXEL_STEPS)]
    VoxelSteps(u32, u32),
}

/// One kind of agent: its moves, its size, and what each thing on a map costs it. Cheap to clone.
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
///
/// Each map lists only what differs from the default, so that equal profiles compare equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(plugin, derive(bevy_reflect::Reflect))]
pub(crate) struct Rules {
    moves: Moves,
    size: u32,
    /// In 3000ths, or `None` for blocked.
    prices: BTreeMap<Kind, Option<u32>>,
    /// Each one's weight, in 3000ths.
    layers: BTreeMap<CostLayer, u32>,
    /// In 120ths of a step.
    diagonal: Option<u32>,
    /// Likewise, for each offset.
    move_costs: BTreeMap<[i32; 2], u32>,
    /// The greatest climb and drop of one step.
    climb: Option<[Height; 2]>,
    vertical: Vertical,
    headroom: u32,
    eye_height: Height,
    opaque: BTreeMap<Kind, bool>,
    crossings: BTreeMap<Kind, Crossing>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            moves: Moves::default(),
            size: 1,
            prices: BTreeMap::new(),
            layers: BTreeMap::new(),
            diagonal: None,
            move_costs: BTreeMap::new(),
            climb: None,
            vertical: Vertical::ByLinks,
            headroom: 1,
            eye_height: Height::ONE,
            opaque: BTreeMap::new(),
            crossings: BTreeMap::new(),
        }
    }
}

impl Profile {
    /// The costs that a terrain, a barrier, a link or a move may have.
    pub const COSTS: RangeInclusive<f32> = 0.01..=1000.0;

    pub(crate) const DEAREST: u32 = *Self::COSTS.end() as u32 * PLAIN;

    /// The widest unit, in cells, and the tallest, in floors.
    pub const MAX_SIZE: u32 = 8;

    /// A profile that is blocked by walls and barriers, and pays 1 for every other terrain.
    pub fn new(moves: Moves) -> Self {
        Self::default().with_moves(moves)
    }

    fn with(mut self, change: impl FnOnce(&mut Rules)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// Sets what a kind of thing costs.
    ///
    /// | For | The cost is |
    /// | --- | --- |
    /// | a [`Terrain`] | a multiple of plain ground |
    /// | a [`Barrier`](crate::Barrier) | the steps that crossing it adds, which may be 0 |
    /// | a [`LinkKind`](crate::LinkKind) | a multiple of each link's own cost |
    ///
    /// Hundredths are exact, and so are thirds, eighths and all other 120ths. Any other cost is
    /// rounded: to a 3000th below 1, and to a hundredth above.
    ///
    /// # Errors
    /// If the cost is outside [`Profile::COSTS`].
    pub fn with_cost(self, kind: impl Into<Kind>, cost: f32) -> Result<Self, ProfileError> {
        let kind = kind.into();
        let is_free = cost == 0.0 && matches!(kind, Kind::Barrier(_));
        if !is_free && !Self::COSTS.contains(&cost) {
            return Err(ProfileError::Cost(cost));
        }
        Ok(self.with_price(kind, Some(price_of(cost))))
    }

    /// Makes a terrain, a barrier or a kind of link impassable.
    #[must_use]
    pub fn with_blocked(self, kind: impl Into<Kind>) -> Self {
        self.with_price(kind.into(), None)
    }

    /// What a kind of thing [costs](Self::with_cost), or `None` if it is blocked.
    pub fn cost(&self, kind: impl Into<Kind>) -> Option<f32> {
        self.price_for(kind.into()).map(multiple_of)
    }

    /// Adds a cost layer's values, times a weight, to the cost of each cell. The sum over all
    /// layers is kept to a hundredth, and to at most 1000. A weight of 0 opts out again.
    ///
    /// Layers steer a route and count in its cost, but never slow an agent.
    ///
    /// # Errors
    /// If the weight is not from 0 to 1000.
    pub fn with_layer(self, layer: CostLayer, weight: f32) -> Result<Self, ProfileError> {
        Ok(self.with_layer_weight(layer, Self::check_weight(weight)?))
    }

    pub(crate) fn check_weight(weight: f32) -> Result<u32, ProfileError> {
        let is_valid = (0.0..=*Self::COSTS.end()).contains(&weight);
        is_valid.then(|| price_of(weight)).ok_or(ProfileError::Weight(weight))
    }

    pub(crate) fn with_layer_weight(self, layer: CostLayer, weight: u32) -> Self {
        self.with(|rules| set_unless_default(&mut rules.layers, layer, [weight, 0]))
    }

    /// Each layer that it opts into, with its weight as a price.
    pub(crate) fn layers(&self) -> impl Iterator<Item = (CostLayer, u32)> {
        self.0.layers.iter().map(|(&layer, &weight)| (layer, weight.min(Self::DEAREST)))
    }

    #[inline]
    pub(crate) fn has_layers(&self) -> bool {
        !self.0.layers.is_empty()
    }

    /// The same profile, opted out of every layer.
    pub(crate) fn without_layers(&self) -> Self {
        self.clone().with(|rules| rules.layers.clear())
    }

    /// Makes the unit a square of so many cells a side, or on hexes a hexagon of the next odd width.
    /// It needs all of them open, and pays for the dearest. Its cell is the middle one, or of the
    /// middle four the one with the lowest coordinates.
    ///
    /// It never stands astride a barrier or a cliff that it could cross neither way.
    ///
    /// [Keep](crate::Grid::keep_profile) such a profile, or each question reads the whole grid.
    ///
    /// # Errors
    /// If the size is 0, or past [`Profile::MAX_SIZE`].
    pub fn with_size(self, size: u32) -> Result<Self, ProfileError> {
        if !(1..=Self::MAX_SIZE).contains(&size) {
            return Err(ProfileError::Size(size));
        }
        Ok(self.with(|rules| rules.size = size))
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

    /// `None` if it is blocked. Only a barrier's can be 0.
    #[inline]
    pub(crate) fn price_for(&self, kind: Kind) -> Option<u32> {
        let least = u32::from(!matches!(kind, Kind::Barrier(_)));
        let listed = self.0.prices.get(&kind);
        listed.map_or(default_price(kind), |price| price.map(|it| it.clamp(least, Self::DEAREST)))
    }

    /// 0 if it is blocked.
    #[inline]
    pub(crate) fn price(&self, terrain: Terrain) -> u32 {
        self.price_for(terrain.into()).unwrap_or(0)
    }

    /// A price by which blocked is the dearest of all.
    pub(crate) fn price_or_most(&self, terrain: Terrain) -> u32 {
        self.price_for(terrain.into()).unwrap_or(u32::MAX)
    }

    /// What it pays for a link, or `None` if it refuses that kind.
    #[inline]
    pub(crate) fn link_price(&self, link: Link) -> Option<u32> {
        self.scaled_price(link.kind.into(), link.cost.price())
    }

    /// A price times that of a kind.
    #[inline]
    pub(crate) fn scaled_price(&self, kind: Kind, price: u32) -> Option<u32> {
        let (factor, plain) = (u64::from(self.price_for(kind)?), u64::from(PLAIN));
        Some(((u64::from(price) * factor + plain / 2) / plain).max(1) as u32)
    }

    /// The kinds whose price is not the default.
    pub(crate) fn priced(&self) -> impl Iterator<Item = Kind> {
        self.0.prices.keys().copied()
    }

    /// The terrains among those.
    #[cfg(feature = "serde")]
    pub(crate) fn priced_terrains(&self) -> impl Iterator<Item = Terrain> {
        self.priced().filter_map(|kind| if let Kind::Terrain(it) = kind { Some(it) } else { None })
    }

    pub(crate) fn with_price(self, kind: Kind, price: Option<u32>) -> Self {
        self.with(|rules| set_unless_default(&mut rules.prices, kind, [price, default_price(kind)]))
    }

    /// Changes as the profile of a file has changed. The moves and the size stay.
    #[cfg(asset)]
    pub(crate) fn following(self, before: &Self, now: &Self) -> Self {
        fn one<T: PartialEq + Copy>(own: &mut T, [before, now, default]: [T; 3]) {
            if now != before && (now != default || *own == before) {
                *own = now;
            }
        }
        fn each<K: Ord + Copy, V: PartialEq + Copy>(
            own: &mut BTreeMap<K, V>,
            [before, now]: [&BTreeMap<K, V>; 2],
        ) {
            own.retain(|key, value| now.contains_key(key) || before.get(key) != Some(value));
            own.extend(now.iter().filter(|(key, value)| before.get(key) != Some(value)));
        }
        let (two, three) = ([&*before.0, &*now.0], [&*before.0, &*now.0, &Rules::default()]);
        self.with(|rules| {
            each(&mut rules.prices, two.map(|it| &it.prices));
            each(&mut rules.layers, two.map(|it| &it.layers));
            each(&mut rules.move_costs, two.map(|it| &it.move_costs));
            each(&mut rules.opaque, two.map(|it| &it.opaque));
            each(&mut rules.crossings, two.map(|it| &it.crossings));
            one(&mut rules.diagonal, three.map(|it| it.diagonal));
            one(&mut rules.climb, three.map(|it| it.climb));
            one(&mut rules.vertical, three.map(|it| it.vertical));
            one(&mut rules.headroom, three.map(|it| it.headroom));
            one(&mut rules.eye_height, three.map(|it| it.eye_height));
        })
    }
}

#[inline]
fn default_price(kind: Kind) -> Option<u32> {
    (!matches!(kind, Kind::Terrain(Terrain::WALL) | Kind::Barrier(_))).then_some(PLAIN)
}

fn set_unless_default<K: Ord, V: PartialEq>(
    map: &mut BTreeMap<K, V>,
    key: K,
    [value, default]: [V; 2],
) {
    if value == default {
        map.remove(&key);
    } else {
        map.insert(key, value);
    }
}
