//! The ways an agent may move from a cell.

use std::sync::Arc;

use glam::IVec2;

use super::Shape;

/// The moves that an agent can make.
///
/// On a [hex grid](Shape::Hex), `Four` and `Eight` both mean the six neighbours, and `Knight` means
/// the twelve leaps of a knight in hexagonal chess.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let steps = |moves| Grid::new(8, 8).with_profile(moves).route((0, 0), (2, 1)).map(|it| it.step_count());
/// assert_eq!([Moves::Four, Moves::EIGHT, Moves::Knight].map(steps), [Ok(3), Ok(2), Ok(1)]);
/// ```
#[doc(alias("neighborhood", "neighbourhood", "diagonal_mode"))]
#[cfg_attr(plugin, derive(bevy_reflect::Reflect))]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Moves {
    /// Along rows and columns.
    Four,
    /// Along rows, columns and diagonals.
    Eight(Corners),
    /// The leaps of a chess knight: over anything, onto an open cell.
    Knight,
    /// Any offsets: see [`Moves::custom`].
    Custom(Offsets),
}

/// When a diagonal step may pass the two cells beside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(plugin, derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Corners {
    /// Both must be open.
    #[default]
    Avoid,
    /// One must be open.
    Cut,
    /// Neither need be open: the step slips between two walls that touch at a corner.
    Squeeze,
}

/// The checked offsets of [`Moves::custom`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(plugin, derive(bevy_reflect::Reflect), reflect(opaque))]
#[cfg_attr(feature = "serde", serde(try_from = "Vec<IVec2>"))]
pub struct Offsets(pub(crate) Arc<[IVec2]>);

impl Default for Moves {
    fn default() -> Self {
        Self::EIGHT
    }
}

/// Sides first and diagonals last: the queue pops the latest of equals, which is then the one
/// nearest to the goal.
pub(crate) const DIRECTIONS: [(i32, i32); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
const KNIGHT: [(i32, i32); 8] =
    [(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)];
const HEX: [(i32, i32); 6] = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)];
#[rustfmt::skip]
const HEX_KNIGHT: [(i32, i32); 12] = [
    (2, 1), (1, 2), (-1, 3), (-2, 3), (-3, 2), (-3, 1),
    (-2, -1), (-1, -2), (1, -3), (2, -3), (3, -2), (3, -1),
];

impl Moves {
    /// Eight-way moves that never cut a corner: the default.
    pub const EIGHT: Self = Self::Eight(Corners::Avoid);
    /// The most offsets in [`Moves::custom`].
    pub const MAX_OFFSETS: usize = 64;

    pub(crate) fn corners(&self) -> Corners {
        if let Self::Eight(corners) = self { *corners } else { Corners::Avoid }
    }

    pub(crate) fn offsets(&self, shape: Shape) -> Vec<IVec2> {
        let listed: &[(i32, i32)] = match (self, shape) {
            (Self::Custom(offsets), _) => return offsets.0.to_vec(),
            (Self::Four, Shape::Square) => &DIRECTIONS[..4],
            (Self::Eight(_), Shape::Square) => &DIRECTIONS,
            (Self::Knight, Shape::Square) => &KNIGHT,
            (Self::Four | Self::Eight(_), Shape::Hex(_)) => &HEX,
            (Self::Knight, Shape::Hex(_)) => &HEX_KNIGHT,
        };
        listed.iter().map(|&pair| pair.into()).collect()
    }
}
