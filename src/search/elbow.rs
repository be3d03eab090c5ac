//! The shortest way across open ground in two legs: an elbow.

use glam::{IVec2, ivec2};

use super::route::{Leg, extend};
use crate::{
    Corners, Moves, Shape,
    grid::{
        Bits,
        cost::{DIAGONAL, STRAIGHT},
    },
};

/// The orders in which an elbow's two legs may be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Orders(pub u8);

impl Orders {
    pub const LEADING_FIRST: Self = Self(1);
    pub const TRAILING_FIRST: Self = Self(2);
    pub const EITHER: Self = Self(3);

    /// The same elbows from the other end.
    #[inline]
    pub fn reversed(self) -> Self {
        Self(self.0 >> 1 | (self.0 & 1) << 1)
    }

    /// An order in which no wall is in the way.
    #[inline]
    pub fn first_clear(bits: &Bits, from: IVec2, to: IVec2) -> Option<Self> {
        let [leading, trailing] = bits.gait.legs(from, to);
        // The trailing leg is the quicker to check.
        let clear = |end: IVec2, far: IVec2, way: i32| {
            bits.is_clear(end, trailing.offset * way, trailing.count)
                && bits.is_clear(far, leading.offset * -way, leading.count)
        };
        let leading_first = clear(to, from, -1).then_some(Self::LEADING_FIRST);
        leading_first.or_else(|| clear(from, to, 1).then_some(Self::TRAILING_FIRST))
    }
}

/// The moves that jumps and hub labels know. Each has *leading* moves, which a route takes first
/// where it has the choice, and *trailing* ones along rows or columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gait {
    /// Steps along a row lead, and steps along a column trail.
    Four,
    /// Diagonal steps lead, and cut no corner.
    Eight,
}

/// A leading move, and the two trailing moves that can follow it.
pub(crate) type Fan = (IVec2, [IVec2; 2]);

impl Gait {
    pub fn of(moves: &Moves, shape: Shape) -> Option<Self> {
        match (moves, shape) {
            (Moves::Four, Shape::Square) => Some(Self::Four),
            (Moves::Eight(Corners::Avoid), Shape::Square) => Some(Self::Eight),
            _ => None,
        }
    }

    /// They lead right and left in turn, and each trailing move comes second in just one of them.
    #[inline]
    pub fn fans(self) -> &'static [Fan] {
        const FOUR: [Fan; 2] =
            [(IVec2::X, [IVec2::NEG_Y, IVec2::Y]), (IVec2::NEG_X, [IVec2::Y, IVec2::NEG_Y])];
        const EIGHT: [Fan; 4] = [
            (ivec2(1, 1), [IVec2::X, IVec2::Y]),
            (ivec2(-1, 1), [IVec2::Y, IVec2::NEG_X]),
            (ivec2(1, -1), [IVec2::NEG_Y, IVec2::X]),
            (ivec2(-1, -1), [IVec2::NEG_X, IVec2::NEG_Y]),
        ];
        if self == Self::Four { &FOUR } else { &EIGHT }
    }

    /// The length of a leading move.
    #[inline]
    pub fn lead(self) -> u64 {
        if self == Self::Four { STRAIGHT } else { DIAGONAL }
    }

    /// What crossing a column and a row together adds to crossing one.
    #[inline]
    pub fn slant(self) -> u64 {
        if self == Self::Four { STRAIGHT } else { DIAGONAL - STRAIGHT }
    }

    #[inline]
    pub fn length(self, from: IVec2, to: IVec2) -> u64 {
        let (across, down) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
        STRAIGHT * u64::from(across.max(down)) + self.slant() * u64::from(across.min(down))
    }

    /// The leading leg and the trailing one. Either may have no steps.
    #[inline]
    fn legs(self, from: IVec2, to: IVec2) -> [Leg; 2] {
        let (size, offset) = ((to - from).abs(), (to - from).signum());
        if self == Self::Four {
            return [Leg::new(offset.with_y(0), size.x), Leg::new(offset.with_x(0), size.y)];
        }
        let straight = offset * ivec2((size.x > size.y).into(), (size.x < size.y).into());
        [Leg::new(offset, size.min_element()), Leg::new(straight, (size.x - size.y).abs())]
    }

    /// Adds an elbow to a route, carrying straight on if its orders allow.
    #[inline]
    pub fn append(self, route: &mut Vec<Leg>, from: IVec2, to: IVec2, orders: Orders) {
        let [leading, trailing] = self.legs(from, to);
        let carries_on = orders == Orders::EITHER
            && route.last().is_some_and(|last| last.offset == trailing.offset);
        let swapped = carries_on || orders == Orders::TRAILING_FIRST;
        for leg in if swapped { [trailing, leading] } else { [leading, trailing] } {
            extend(route, leg.offset, leg.count);
        }
    }
}
