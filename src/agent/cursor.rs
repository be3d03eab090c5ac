//! How much of a route is left.

use crate::{
    geometry::Cell,
    route::{Leg, Route, legs},
};

/// The next step of a route.
#[derive(Clone, Debug)]
pub(super) struct Cursor {
    /// Single moves that lead a solid agent back to its route, or home. The next is the last.
    pub detour: Vec<Leg>,
    /// Whether the detour ends the trip, at a place around a goal that was taken.
    pub gathers: bool,
    pub leg: usize,
    /// What is left of that leg. Having it here saves most looks at the route.
    rest: Leg,
    /// On a smoothed route, the last waypoint that it has passed.
    pub waypoint: usize,
}

impl Default for Cursor {
    fn default() -> Self {
        Self::LOST
    }
}

impl Cursor {
    const NO_LEG: Leg = Leg { offset: Cell::ZERO, count: 0, link: false };
    /// Past the end of any route.
    pub const LOST: Self = Self {
        detour: Vec::new(),
        gathers: false,
        leg: usize::MAX,
        rest: Self::NO_LEG,
        waypoint: usize::MAX,
    };

    pub fn start(route: &Route) -> Self {
        Self {
            leg: 0,
            rest: route.legs.first().copied().unwrap_or(Self::NO_LEG),
            waypoint: 0,
            ..Self::LOST
        }
    }

    /// A detour that leads to no route.
    pub fn along(legs: &[Leg]) -> Self {
        Self { detour: legs::moves(legs.iter().rev().copied()).collect(), ..Self::LOST }
    }

    /// Makes a detour the rest of the way.
    pub fn gather(route: &Route, legs: &[Leg]) -> Self {
        Self { gathers: true, leg: route.legs.len(), ..Self::along(legs) }
    }

    #[inline]
    pub fn is_at_end(&self, route: &Route) -> bool {
        self.leg == route.legs.len() && self.detour.is_empty()
    }

    /// Passes one move of the detour, or else of a route's legs.
    #[inline]
    pub fn pass(&mut self, legs: &[Leg]) {
        if self.detour.pop().is_none() && self.rest.count > 0 {
            self.rest.count -= 1;
            if self.rest.count == 0 {
                self.leg += 1;
                self.rest = legs.get(self.leg).copied().unwrap_or(Self::NO_LEG);
            }
        }
    }

    /// What is left of the detour, and of a route's legs.
    #[inline]
    pub fn ahead(&self, legs: &[Leg]) -> impl Iterator<Item = Leg> {
        let later = legs.get(self.leg.saturating_add(1)..).unwrap_or_default();
        let rest = (self.rest.count > 0).then_some(self.rest);
        self.detour.iter().rev().copied().chain(rest).chain(later.iter().copied())
    }
}
