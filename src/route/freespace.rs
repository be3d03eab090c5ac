//! Freespace routes: the shortest way over open ground, in at most two legs. Cells that one joins
//! are h-reachable, in the terms of Uras, Koenig and Hernández (2013).

use glam::{IVec2, ivec2};

use super::{Leg, legs};
use crate::{geometry::Connectivity, graph::BitGrid};

/// The orders in which a freespace route's two legs may be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LegOrder(pub u8);

impl LegOrder {
    pub const LEADING_FIRST: Self = Self(1);
    pub const TRAILING_FIRST: Self = Self(2);
    pub const EITHER: Self = Self(3);

    /// The same routes from the other end.
    #[inline]
    pub fn reversed(self) -> Self {
        Self(self.0 >> 1 | (self.0 & 1) << 1)
    }

    /// An order in which no wall is in the way.
    #[inline]
    pub fn first_clear(bits: &BitGrid, from: IVec2, to: IVec2) -> Option<Self> {
        let [leading, trailing] = bits.connectivity.legs(from, to);
        // The trailing leg is the quicker to check.
        let clear = |end: IVec2, far: IVec2, way: i32| {
            bits.is_clear(end, trailing.offset * way, trailing.count)
                && bits.is_clear(far, leading.offset * -way, leading.count)
        };
        let leading_first = clear(to, from, -1).then_some(Self::LEADING_FIRST);
        leading_first.or_else(|| clear(from, to, 1).then_some(Self::TRAILING_FIRST))
    }
}

impl Connectivity {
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

    /// Adds a freespace route to another, carrying straight on if its order allows.
    #[inline]
    pub fn append(self, route: &mut Vec<Leg>, from: IVec2, to: IVec2, order: LegOrder) {
        let [leading, trailing] = self.legs(from, to);
        let carries_on = order == LegOrder::EITHER
            && route.last().is_some_and(|last| last.offset == trailing.offset);
        let swapped = carries_on || order == LegOrder::TRAILING_FIRST;
        for leg in if swapped { [trailing, leading] } else { [leading, trailing] } {
            legs::extend(route, leg.offset, leg.count);
        }
    }
}
