//! The ways an agent may move from a cell.

use std::sync::Arc;

use glam::{IVec2, ivec2};

use super::cost::{DIAGONAL, STRAIGHT};
use crate::{Bounds, Cell, ProfileError, Shape};

/// The moves that an agent can make.
///
/// On a [hex grid](Shape::Hex), `Four` and `Eight` both mean the six neighbours, and `Knight` means
/// the twelve leaps of a knight in hexagonal chess.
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

impl Corners {
    pub(crate) fn allow(self, one_open: bool, other_open: bool) -> bool {
        match self {
            Self::Avoid => one_open && other_open,
            Self::Cut => one_open || other_open,
            Self::Squeeze => true,
        }
    }
}

/// The checked offsets of [`Moves::custom`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Vec<IVec2>"))]
pub struct Offsets(Arc<[IVec2]>);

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

impl Default for Moves {
    fn default() -> Self {
        Self::EIGHT
    }
}

/// Sides first and diagonals last: the queue pops the latest of equals, which is then the one
/// nearest to the goal.
pub(crate) const COMPASS: [(i32, i32); 8] =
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

    pub(crate) fn offsets(&self, shape: Shape) -> Vec<IVec2> {
        let listed: &[(i32, i32)] = match (self, shape) {
            (Self::Custom(offsets), _) => return offsets.0.to_vec(),
            (Self::Four, Shape::Square) => &COMPASS[..4],
            (Self::Eight(_), Shape::Square) => &COMPASS,
            (Self::Knight, Shape::Square) => &KNIGHT,
            (Self::Four | Self::Eight(_), Shape::Hex(_)) => &HEX,
            (Self::Knight, Shape::Hex(_)) => &HEX_KNIGHT,
        };
        listed.iter().map(|&pair| pair.into()).collect()
    }
}

/// One move, worked out for a grid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    /// The same from every cell.
    pub axial: IVec2,
    /// The change of cell, from a cell of even and of odd [parity](MoveSet::parity).
    pub offset: [IVec2; 2],
    pub length: u64,
}

impl Move {
    pub fn is_diagonal(&self) -> bool {
        self.length == DIAGONAL
    }
}

/// [`Moves`] worked out for one shape of grid.
#[derive(Clone, Debug)]
pub(crate) struct MoveSet {
    pub list: Vec<Move>,
    pub corners: Corners,
    pub shape: Shape,
    parity_mask: IVec2,
    symmetric: bool,
    walks: bool,
}

impl MoveSet {
    pub fn new(moves: &Moves, shape: Shape) -> Self {
        let corners = if let Moves::Eight(corners) = moves { *corners } else { Corners::Avoid };
        Self::of(&moves.offsets(shape), corners, shape)
    }

    fn of(offsets: &[IVec2], corners: Corners, shape: Shape) -> Self {
        let resolve = |&axial: &IVec2| {
            let diagonal = shape == Shape::Square && axial.abs() == IVec2::ONE;
            Move {
                axial,
                offset: [ivec2(0, 0), ivec2(1, 1)].map(|cell| shape.shift(cell, axial) - cell),
                length: if diagonal { DIAGONAL } else { STRAIGHT },
            }
        };
        Self {
            list: offsets.iter().map(resolve).collect(),
            corners,
            shape,
            parity_mask: shape.parity_mask(),
            walks: offsets
                .iter()
                .all(|&offset| shape.touches(Cell::ZERO, shape.shift(Cell::ZERO, offset))),
            symmetric: offsets.iter().all(|offset| offsets.contains(&-offset)),
        }
    }

    /// The moves that undo these, in the same order.
    pub fn reversed(&self) -> Self {
        let offsets: Vec<_> = self.list.iter().map(|step| -step.axial).collect();
        Self::of(&offsets, self.corners, self.shape)
    }

    #[inline]
    pub fn parity(&self, cell: Cell) -> usize {
        usize::from(cell & self.parity_mask != IVec2::ZERO)
    }

    /// The position in the list of the move with this axial offset.
    pub fn position(&self, axial: IVec2) -> Option<usize> {
        self.list.iter().position(|step| step.axial == axial)
    }

    /// Where a move from an open cell lands, if it is legal.
    #[inline]
    pub fn take(&self, step: &Move, from: Cell, is_open: impl Fn(Cell) -> bool) -> Option<Cell> {
        let to = from + step.offset[self.parity(from)];
        let passes = || self.corners.allow(is_open(from.with_x(to.x)), is_open(from.with_y(to.y)));
        (is_open(to) && (!step.is_diagonal() || passes())).then_some(to)
    }

    /// Whether each move can be undone by another.
    pub fn is_symmetric(&self) -> bool {
        self.symmetric
    }

    /// Whether each move is to a touching cell.
    pub fn only_walks(&self) -> bool {
        self.walks
    }

    pub fn longest(&self) -> u64 {
        self.list.iter().map(|step| step.length).max().unwrap_or(STRAIGHT)
    }
}
