//! Four-connected and eight-connected squares, and their canonical ordering (Sturtevant and Rabin, 2016).

use glam::{IVec2, ivec2};

use super::{Corners, DIAGONAL, Moves, STRAIGHT, Shape, metric::octile};

/// The moves that jump point search and hub labels know. Each has *leading* moves, which a route takes first
/// where it has the choice, and *trailing* ones along rows or columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Connectivity {
    /// Steps along a row lead, and steps along a column trail.
    Four,
    /// Diagonal steps lead, and cut no corner.
    Eight,
}

/// A leading move, and the two trailing moves that can follow it.
type Sector = (IVec2, [IVec2; 2]);

impl Connectivity {
    /// The moves must also be [ordinary](super::MoveSet::is_ordinary).
    pub fn of(moves: &Moves, shape: Shape) -> Option<Self> {
        match (moves, shape) {
            (Moves::Four, Shape::Square) => Some(Self::Four),
            (Moves::Eight(Corners::Avoid), Shape::Square) => Some(Self::Eight),
            _ => None,
        }
    }

    /// They lead right and left in turn, and each trailing move comes second in just one of them.
    #[inline]
    pub fn sectors(self) -> &'static [Sector] {
        const FOUR: [Sector; 2] =
            [(IVec2::X, [IVec2::NEG_Y, IVec2::Y]), (IVec2::NEG_X, [IVec2::Y, IVec2::NEG_Y])];
        const EIGHT: [Sector; 4] = [
            (ivec2(1, 1), [IVec2::X, IVec2::Y]),
            (ivec2(-1, 1), [IVec2::Y, IVec2::NEG_X]),
            (ivec2(1, -1), [IVec2::NEG_Y, IVec2::X]),
            (ivec2(-1, -1), [IVec2::NEG_X, IVec2::NEG_Y]),
        ];
        if self == Self::Four { &FOUR } else { &EIGHT }
    }

    /// The length of a leading move.
    #[inline]
    pub fn leading_length(self) -> u64 {
        if self == Self::Four { STRAIGHT } else { DIAGONAL }
    }

    /// What crossing a column and a row together adds to crossing one.
    #[inline]
    pub fn slant(self) -> u64 {
        if self == Self::Four { STRAIGHT } else { DIAGONAL - STRAIGHT }
    }

    /// The distance over open ground.
    #[inline]
    pub fn length(self, from: IVec2, to: IVec2) -> u64 {
        octile(self.slant(), from, to)
    }
}
