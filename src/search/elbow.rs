//! The shortest way across open ground with eight-way moves: one diagonal leg and one straight.

use glam::IVec2;

use super::{
    metric::Metric,
    route::{Leg, extend},
};
use crate::{Shape, grid::Bits};

/// The orders in which an elbow's two legs may be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Orders(pub u8);

impl Orders {
    pub const DIAGONAL_FIRST: Self = Self(1);
    pub const STRAIGHT_FIRST: Self = Self(2);
    pub const EITHER: Self = Self(3);

    /// The same elbows from the other end.
    #[inline]
    pub fn reversed(self) -> Self {
        Self(self.0 >> 1 | (self.0 & 1) << 1)
    }

    /// An order in which no wall is in the way.
    #[inline]
    pub fn first_clear(bits: &Bits, from: IVec2, to: IVec2) -> Option<Self> {
        let [diagonal, straight] = legs(from, to);
        // The straight leg is the quicker to check, and it must begin on an open cell.
        let clear = |end: IVec2, far: IVec2, way: i32| {
            bits.is_clear(end, straight.offset * way, straight.count)
                && bits.is_clear(far, diagonal.offset * -way, diagonal.count)
        };
        let diagonal_first = clear(to, from, -1).then_some(Self::DIAGONAL_FIRST);
        diagonal_first.or_else(|| clear(from, to, 1).then_some(Self::STRAIGHT_FIRST))
    }
}

#[inline]
pub(crate) fn length(from: IVec2, to: IVec2) -> u64 {
    Metric::Octile.length(Shape::Square, from, to)
}

/// The diagonal leg and the straight one. Either may have no steps.
#[inline]
fn legs(from: IVec2, to: IVec2) -> [Leg; 2] {
    let (size, offset) = ((to - from).abs(), (to - from).signum());
    let straight = offset * IVec2::new((size.x > size.y).into(), (size.x < size.y).into());
    [
        Leg { offset, count: size.min_element() },
        Leg { offset: straight, count: (size.x - size.y).abs() },
    ]
}

/// Adds an elbow to a route, carrying straight on if its orders allow.
#[inline]
pub(crate) fn append(route: &mut Vec<Leg>, from: IVec2, to: IVec2, orders: Orders) {
    let [diagonal, straight] = legs(from, to);
    let carries_on =
        orders == Orders::EITHER && route.last().is_some_and(|last| last.offset == straight.offset);
    let straight_first = carries_on || orders == Orders::STRAIGHT_FIRST;
    for leg in if straight_first { [straight, diagonal] } else { [diagonal, straight] } {
        extend(route, leg.offset, leg.count);
    }
}
