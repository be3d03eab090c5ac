//! How a profile gets about: its moves and their costs, slopes, floors, and who takes it across what.

use glam::IVec2;

use super::{Profile, ProfileError, set_unless_default};
use crate::{
    geometry::{
        Bounds, CUBE_DIAGONAL, DIAGONAL, Lattice, MoveSet, Moves, Offsets, PARTS, STRAIGHT, Shape,
        Stagger,
    },
    map::{Height, Kind, LinkKind},
};

/// The length of a 120th of a step, in [`PARTS`].
const LENGTH_OF_120TH: u64 = STRAIGHT * PARTS / 120;

/// How a unit gets from one floor to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(plugin, derive(bevy_reflect::Reflect))]
pub(crate) enum Vertical {
    ByLinks,
    Flying,
    /// So many floors up, and down.
    VoxelSteps(u32, u32),
}

/// How an agent takes a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(plugin, derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub(crate) enum Crossing {
    Walk,
    Teleport,
    HandOver,
}

impl Profile {
    /// The most floors up and down together of [voxel steps](Self::with_voxel_steps). A search has
    /// room to tell only so many moves apart.
    pub const MAX_VOXEL_STEPS: u32 = 10;

    /// The same costs with other moves.
    #[must_use]
    pub fn with_moves(self, moves: Moves) -> Self {
        self.with(|rules| rules.moves = moves)
    }

    /// The moves.
    pub fn moves(&self) -> &Moves {
        &self.0.moves
    }

    /// Sets what a diagonal step costs in place of √2, to a 120th of a step: 1 in most roguelikes,
    /// and 1.5 in many board games.
    ///
    /// # Errors
    /// If the cost is outside [`Profile::COSTS`].
    pub fn with_diagonal_cost(self, steps: f32) -> Result<Self, ProfileError> {
        let cost = in_120ths(steps)?;
        Ok(self.with(|rules| rules.diagonal = Some(cost)))
    }

    /// Sets what one of its moves costs on plain ground, to a 120th of a step: a long leap, say, or
    /// a step against the wind. On a hex grid the offset is axial.
    ///
    /// # Errors
    /// If it has no such move, or the cost is outside [`Profile::COSTS`].
    pub fn with_move_cost(
        self,
        offset: impl Into<IVec2>,
        steps: f32,
    ) -> Result<Self, ProfileError> {
        let (offset, shapes) = (offset.into(), [Shape::Square, Shape::Hex(Stagger::OddRows)]);
        if !shapes.iter().any(|&shape| self.moves().offsets(shape).contains(&offset)) {
            return Err(ProfileError::NoSuchMove(offset));
        }
        self.with_any_move_cost(offset, steps)
    }

    /// A cost stays when the moves change, so a saved one may be for no move.
    pub(super) fn with_any_move_cost(
        self,
        offset: IVec2,
        steps: f32,
    ) -> Result<Self, ProfileError> {
        let cost = in_120ths(steps)?;
        Ok(self.with(|rules| _ = rules.move_costs.insert(offset.into(), cost)))
    }

    /// Sets how much higher and how much lower than the last a cell's [height](crate::Grid::set_height)
    /// may be. Without this, heights stop nobody.
    ///
    /// # Errors
    /// If either is not from 0 to 100,000.
    #[doc(alias("slope", "step height", "drop", "cliff"))]
    pub fn with_climb(self, up: f32, down: f32) -> Result<Self, ProfileError> {
        let limits = [check_height(up)?, check_height(down)?];
        Ok(self.with(|rules| rules.climb = Some(limits)))
    }

    #[inline]
    pub(crate) fn climb(&self) -> Option<[Height; 2]> {
        self.0.climb
    }

    /// Lets it fly or swim between [floors](crate::Grid::with_floors), through any open cells. It
    /// gains a move straight up and one down. Eight-way moves also gain every slant, by their
    /// corner rule, which makes 26 on squares.
    #[must_use]
    #[doc(alias("swimming", "3D"))]
    pub fn flying(self) -> Self {
        self.with(|rules| rules.vertical = Vertical::Flying)
    }

    /// Has it walk on top of solid cells, as in a world of blocks, and go so many
    /// [floors](crate::Grid::with_floors) up or down with a step to the side.
    ///
    /// It stands only on the lowest floor, or over a terrain that it can neither enter nor
    /// [see through](Self::with_transparent).
    ///
    /// # Errors
    /// If the two come to more than [`Profile::MAX_VOXEL_STEPS`].
    #[doc(alias("gravity", "3D"))]
    pub fn with_voxel_steps(self, up: u32, down: u32) -> Result<Self, ProfileError> {
        if up.saturating_add(down) > Self::MAX_VOXEL_STEPS {
            return Err(ProfileError::VoxelSteps(up, down));
        }
        Ok(self.with(|rules| rules.vertical = Vertical::VoxelSteps(up, down)))
    }

    #[inline]
    pub(crate) fn vertical(&self) -> Vertical {
        match self.0.vertical {
            Vertical::VoxelSteps(up, down) => {
                let up = up.min(Self::MAX_VOXEL_STEPS);
                Vertical::VoxelSteps(up, down.min(Self::MAX_VOXEL_STEPS - up))
            }
            other => other,
        }
    }

    /// Makes the unit so many floors tall, so that it needs the cells above its own open too.
    ///
    /// # Errors
    /// If that is 0, or past [`Profile::MAX_SIZE`].
    pub fn with_headroom(self, floors: u32) -> Result<Self, ProfileError> {
        if !(1..=Self::MAX_SIZE).contains(&floors) {
            return Err(ProfileError::Headroom(floors));
        }
        Ok(self.with(|rules| rules.headroom = floors))
    }

    #[inline]
    pub(crate) fn headroom(&self) -> i32 {
        self.0.headroom.clamp(1, Self::MAX_SIZE) as i32
    }

    /// What one floor counts for in a [squared distance](Lattice::squared_distance). To one who
    /// needs stairs, any cell of a floor is nearer than all of the next.
    #[inline]
    pub(crate) fn floor_gap(&self) -> u64 {
        if self.0.vertical == Vertical::ByLinks { 1 << 32 } else { 1 }
    }

    /// Has agents walk the straight line of each link of a kind, as they do [stairs](LinkKind::STAIRS).
    #[must_use]
    pub fn with_walked(self, kind: LinkKind) -> Self {
        self.with_crossing(kind.into(), Crossing::Walk)
    }

    /// Has agents stop before each cell, barrier or link of a kind, until the game has opened its
    /// door or played its jump. The plugin tells the game with a `HandOver` component.
    #[must_use]
    pub fn with_hand_over(self, kind: impl Into<Kind>) -> Self {
        self.with_crossing(kind.into(), Crossing::HandOver)
    }

    pub(super) fn with_crossing(self, kind: Kind, crossing: Crossing) -> Self {
        let values = [crossing, default_crossing(kind)];
        self.with(|rules| set_unless_default(&mut rules.crossings, kind, values))
    }

    #[inline]
    pub(crate) fn crossing(&self, kind: Kind) -> Crossing {
        self.0.crossings.get(&kind).copied().unwrap_or(default_crossing(kind))
    }

    /// Whether any kind is crossed in another way than by default.
    #[inline]
    pub(crate) fn has_crossings(&self) -> bool {
        !self.0.crossings.is_empty()
    }

    pub(crate) fn move_set(&self, lattice: Lattice) -> MoveSet {
        let (rules, shape, straight) = (&*self.0, lattice.shape, STRAIGHT * PARTS);
        let given = |&cost: &u32| u64::from(cost.clamp(1, 120_000)) * LENGTH_OF_120TH;
        let diagonal = rules.diagonal.as_ref().map_or(DIAGONAL * PARTS, given);
        let level = |flat: IVec2| {
            let usual = if shape.is_diagonal(flat) { diagonal } else { straight };
            (flat, 0, rules.move_costs.get(&flat.to_array()).map_or(usual, given))
        };
        let mut moves: Vec<_> = rules.moves.offsets(shape).into_iter().map(level).collect();
        let walks = moves.iter().filter(|it| shape.touches(IVec2::ZERO, shape.to_cell(it.0)));
        // A floor up or down adds to a step what a second axis adds to one on the level.
        let slant = diagonal.saturating_sub(straight);
        let steep: Vec<_> = match self.vertical() {
            _ if !lattice.has_floors() => Vec::new(),
            Vertical::ByLinks => Vec::new(),
            Vertical::Flying => {
                let third = rules.diagonal.map_or((CUBE_DIAGONAL - DIAGONAL) * PARTS, |_| slant);
                let slants = walks.filter(|_| matches!(rules.moves, Moves::Eight(_)));
                let slants = slants.map(|&(flat, _, length)| {
                    (flat, length + if shape.is_diagonal(flat) { third } else { slant })
                });
                let all = [(IVec2::ZERO, straight)].into_iter().chain(slants);
                all.flat_map(|(flat, length)| [(flat, 1, length), (flat, -1, length)]).collect()
            }
            Vertical::VoxelSteps(up, down) => {
                let rises = (-(down as i16)..=up as i16).filter(|&rise| rise != 0);
                let sides = walks.filter(|it| !shape.is_diagonal(it.0));
                let steps = sides.flat_map(|&(flat, _, length)| {
                    let step = move |rise: i16| {
                        (flat, rise, length + slant * u64::from(rise.unsigned_abs()))
                    };
                    rises.clone().map(step)
                });
                steps.collect()
            }
        };
        moves.extend(steep);
        MoveSet::new(&moves, rules.moves.corners(), lattice)
    }
}

fn in_120ths(steps: f32) -> Result<u32, ProfileError> {
    let is_valid = Profile::COSTS.contains(&steps);
    is_valid.then(|| (steps * 120.0).round() as u32).ok_or(ProfileError::Cost(steps))
}

pub(super) fn check_height(height: f32) -> Result<Height, ProfileError> {
    Height::new(height).ok().filter(|_| height >= 0.0).ok_or(ProfileError::Height(height))
}

fn default_crossing(kind: Kind) -> Crossing {
    match kind {
        Kind::Link(kind) if kind != LinkKind::STAIRS => Crossing::Teleport,
        _ => Crossing::Walk,
    }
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
    /// it passes over walls and barriers, and costs 1 unless [told otherwise](Profile::with_move_cost).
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
    pub(super) fn new(offsets: impl IntoIterator<Item = IVec2>) -> Result<Self, ProfileError> {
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
