//! How far along its route an agent is.

use glam::Vec2;

use super::{Stride, commitment::Commitment, cursor::Cursor};
use crate::{
    geometry::{Cell, Cost, Lattice, Shape, Step},
    graph::View,
    route::{Leg, Route},
};

/// What always holds:
///
/// - The cursor's moves begin at `cell`. While the route `is_valid` they are legal, and apart
///   from cost layers cost `remaining`, or less if an edit has just made them cheaper.
/// - A stride ends in `cell`. So a step counts as taken once it is begun, and a search starts where
///   it ends. An edit or a new route can turn a stride round, and `cell` then goes back with it.
/// - A step is begun only if the step rule allows it on the map as it is.
#[derive(Clone, Debug, Default)]
#[cfg_attr(plugin, derive(bevy_reflect::Reflect), reflect(Clone))]
#[repr(C)]
pub(crate) struct Progress {
    /// The cell it stands on, or is stepping to.
    pub(super) cell: Cell,
    pub(super) remaining: Cost,
    /// Whether its route is still legal, no dearer, and planned by its present options.
    pub(super) is_valid: bool,
    /// Whether it could stand on its cell when it got there. If so, only an edit can bury it.
    pub(super) has_footing: bool,
    /// Whether an edit buried it, and left it no way out.
    pub(super) is_buried: bool,
    /// Where it was last dug out from, and where it was put.
    #[cfg_attr(plugin, reflect(ignore))]
    pub(super) dug_out: Option<[Cell; 2]>,
    /// What has become of its way since the crowd last looked.
    #[cfg_attr(plugin, reflect(ignore))]
    pub(super) change: WayChange,
    /// What a crowd has added to its route, by a way round others.
    #[cfg_attr(plugin, reflect(ignore))]
    pub(super) slack: Cost,
    /// Whether it has begun the last step of its turn, and the game has yet to be told.
    #[cfg_attr(plugin, reflect(ignore))]
    pub(super) is_on_last_step: bool,
    /// Whether it has turned back for the search that it awaits.
    #[cfg_attr(plugin, reflect(ignore))]
    pub(super) has_turned: bool,
    #[cfg_attr(plugin, reflect(ignore))]
    pub(super) stride: Option<Stride>,
    #[cfg_attr(plugin, reflect(ignore))]
    pub(super) cursor: Cursor,
    /// Where its route ends, if that only comes as close as it can.
    pub(super) short_at: Option<Cell>,
    #[cfg_attr(plugin, reflect(ignore))]
    pub(super) commitment: Commitment,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum WayChange {
    #[default]
    None,
    Revised,
    /// It has had to take a new route.
    SetOff,
}

/// Moves that take the place of the next few.
#[derive(Default)]
pub(crate) struct Detour {
    pub moves: [Leg; Self::MOST_MOVES],
    pub count: usize,
    pub cost: Cost,
    /// How many moves it replaces, and what those cost.
    pub skipped: (usize, Cost),
}

impl Detour {
    pub const MOST_MOVES: usize = 13;
}

fn legs_of(route: Option<&Route>) -> &[Leg] {
    route.map_or(&[], |route| &route.legs)
}

impl Progress {
    #[inline]
    pub fn remaining(&self) -> Cost {
        self.remaining
    }

    #[inline]
    pub fn is_valid(&self) -> bool {
        self.is_valid
    }

    #[inline]
    pub fn has_footing(&self) -> bool {
        self.has_footing
    }

    #[inline]
    pub fn stride(&self) -> Option<&Stride> {
        self.stride.as_ref()
    }

    #[inline]
    pub fn is_on_route(&self) -> bool {
        self.cursor.leg != Cursor::LOST.leg
    }

    /// Those of a smoothed route that it has yet to pass.
    #[inline]
    pub fn waypoints_ahead<'a>(&self, route: &'a Route) -> &'a [Cell] {
        route.waypoints.get(self.cursor.waypoint.saturating_add(1)..).unwrap_or_default()
    }

    /// Whether it is making for a place around a goal that was taken.
    #[inline]
    pub fn is_gathering(&self) -> bool {
        self.cursor.gathers
    }

    /// How many moves it has to make before it is back on its route, or home.
    #[inline]
    pub fn detour_length(&self) -> usize {
        self.cursor.detour.len()
    }

    #[inline]
    pub fn is_buried(&self) -> bool {
        self.is_buried
    }

    #[inline]
    pub fn take_change(&mut self) -> WayChange {
        std::mem::take(&mut self.change)
    }

    pub fn note_change(&mut self, change: WayChange) {
        self.change = self.change.max(change);
    }

    /// Tells once that it has begun the last step of its turn.
    #[inline]
    pub fn take_last_step(&mut self) -> bool {
        std::mem::take(&mut self.is_on_last_step)
    }

    /// What is left of any detour, and then of its route.
    #[inline]
    pub fn legs_ahead(&self, route: Option<&Route>) -> impl Iterator<Item = Leg> {
        self.cursor.ahead(legs_of(route))
    }

    #[inline]
    pub fn next_step(&self, lattice: Lattice, route: Option<&Route>) -> Option<Step> {
        self.legs_ahead(route).next().map(|leg| leg.step(lattice, self.cell))
    }

    /// The rest of its route.
    pub fn ahead(&self, route: &Route) -> Route {
        let mut waypoints =
            route.waypoints.get(self.cursor.waypoint..).unwrap_or_default().to_vec();
        if let Some(first) = waypoints.first_mut() {
            *first = self.cell;
        }
        let legs = self.legs_ahead(Some(route)).collect();
        Route { start: self.cell, legs, waypoints, cost: self.remaining, ..*route }
    }

    /// How far from its cell's centre it should pass, to be as near as it can to a smoothed line.
    pub(super) fn aside_on(&self, route: &Route) -> Vec2 {
        let centre = route.lattice.shape.centre(self.cell);
        let line = route.waypoints.get(self.cursor.waypoint..).and_then(|it| it.first_chunk());
        let Some(&[from, to]) = line.filter(|[from, _]| *from != self.cell) else {
            return Vec2::ZERO;
        };
        let (from, to) = (route.lattice.shape.centre(from), route.lattice.shape.centre(to));
        let aside = from + (centre - from).project_onto(to - from) - centre;
        // It stays within the cell, so that every stride is as clear of walls as its step.
        let room = if route.lattice.shape == Shape::Square {
            aside.abs().max_element()
        } else {
            aside.length()
        };
        aside * (0.49 / room).min(1.0)
    }

    /// Takes the next step, unless there is none or it is no longer legal.
    #[inline]
    pub(super) fn take_step(&mut self, view: &View, route: &Route) -> Option<(Step, Cost)> {
        let step = self.next_step(route.lattice, Some(route))?;
        let cost = view.cost_of(step)?;
        self.pass(step, cost, Some(route));
        let next_waypoint = route.waypoints.get(self.cursor.waypoint.saturating_add(1));
        self.cursor.waypoint += usize::from(next_waypoint == Some(&step.to));
        Some((step, cost))
    }

    /// Takes the next step, which the caller has found legal.
    #[inline]
    pub fn pass(&mut self, step: Step, cost: Cost, route: Option<&Route>) {
        (self.cell, self.remaining) = (step.to, self.remaining.saturating_sub(cost));
        self.cursor.pass(legs_of(route));
        self.commitment.note_step();
    }

    /// Takes a legal step off its way. Without a detour from there, it has lost its route.
    pub fn step_aside(&mut self, step: Step, detour: Option<&Detour>, route: Option<&Route>) {
        self.cell = step.to;
        let Some(&Detour { ref moves, count, cost, skipped: (skipped, saved) }) = detour else {
            return self.drop_route();
        };
        for _ in 0..skipped {
            self.cursor.pass(legs_of(route));
        }
        self.cursor.detour.extend(moves[..count].iter().rev());
        if route.is_some() {
            self.remaining = (self.remaining + cost).saturating_sub(saved);
        }
    }

    /// Puts it on a cell from which a detour takes the place of its next few moves, which are legal.
    pub fn cut_across(&mut self, view: &View, route: &Route, cell: Cell, detour: &Detour) {
        let commitment = self.commitment;
        for _ in 0..detour.skipped.0 {
            self.take_step(view, route);
        }
        (self.cell, self.commitment, self.remaining) =
            (cell, commitment, self.remaining + detour.cost);
        self.commitment.note_step();
        self.cursor.detour.extend(detour.moves[..detour.count].iter().rev());
    }

    /// Puts it on a cell, off any route.
    pub fn stray_to(&mut self, cell: Cell) {
        self.cell = cell;
        self.leave_route();
    }

    /// Takes up a route that a crowd has found it, and what that costs apart from cost layers.
    pub fn reroute(&mut self, route: &Route, cost: Cost) {
        self.slack = (self.slack + cost).saturating_sub(self.remaining);
        (self.cursor, self.remaining) = (Cursor::start(route), cost);
    }

    /// Ends its trip with some legs, in place of the rest of its route.
    pub fn gather(&mut self, route: &Route, legs: &[Leg], cost: Cost) {
        (self.cursor, self.remaining) = (Cursor::gather(route, legs), cost);
    }

    /// Gives one that is idle some legs to its home.
    pub fn go_home(&mut self, legs: &[Leg]) {
        self.cursor = Cursor::along(legs);
    }

    /// Leaves it with no move to make.
    pub(super) fn leave_route(&mut self) {
        self.cursor = Cursor::LOST;
        self.note_change(WayChange::Revised);
    }

    pub(super) fn drop_route(&mut self) {
        self.leave_route();
        self.remaining = Cost::ZERO;
    }
}
