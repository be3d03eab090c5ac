//! How far an agent has got.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use glam::Vec2;

use super::{
    NavGrid, RouteFailed,
    movement::{Stride, Trail},
};
use crate::{
    Cell, Cost, Grid, Heuristic, NoRoute, Profile, Request, Route, Step, search::route::Leg,
};

/// Where an [`Agent`](super::Agent) is and what it is doing. The plugin keeps it up to date.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[component(clone_behavior = Ignore)]
#[reflect(opaque)]
#[reflect(Component, Default, Debug, Clone)]
pub struct Journey {
    pub(super) grid: Option<Entity>,
    /// The cell it stands on, or is stepping to. Every search starts here.
    pub(super) cell: Cell,
    /// Whether it could stand on that cell when it got there. If so, only an edit can bury it.
    pub(super) footed: bool,
    pub(super) stride: Option<Stride>,
    pub(super) trail: Trail,
    /// The point in cells that its `Transform` was last known to show.
    pub(super) shown: Vec2,

    pub(super) goal: Option<Cell>,
    pub(super) profile: Option<Profile>,
    pub(super) heuristic: Heuristic,
    pub(super) status: Status,
    /// What the game was last told about this goal.
    pub(super) outcome: Option<Result<(), NoRoute>>,
    /// Whether its route is still legal, no dearer, and planned by its present rules.
    pub(super) sound: bool,
    pub(super) cursor: Cursor,
    pub(super) remaining: Cost,
}

/// What an agent is doing about its goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It has no goal.
    #[default]
    Idle,
    /// It is waiting its turn to search, and meanwhile follows any route that it has.
    Queued,
    /// Its search is taking more than one tick, and it waits where that began.
    Searching,
    /// It is following its route.
    Following,
    /// There is no route, until an edit makes one.
    Failed(NoRoute),
}

/// The next step of a route.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cursor {
    leg: usize,
    taken: i32,
}

impl Cursor {
    /// Past the end of any route.
    pub const LOST: Self = Self { leg: usize::MAX, taken: 0 };
}

impl Journey {
    /// The entity of its grid, once the plugin has placed it on one.
    pub fn grid(&self) -> Option<Entity> {
        self.grid
    }

    /// The cell that it stands on, or is stepping to.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// What it is doing about its goal.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The step that it is taking, and how much of it, from 0 to 1, its `Transform` shows as done.
    /// Use it to turn a sprite, or to lift a leaping piece.
    pub fn step(&self) -> Option<(Step, f32)> {
        let stride = self.stride?;
        Some((stride.step?, stride.fraction_at(self.shown)))
    }

    /// What the rest of its route costs, from [`cell`](Self::cell).
    pub fn remaining(&self) -> Cost {
        self.remaining
    }

    /// The cell after [`cell`](Self::cell) on its route.
    pub fn next_cell(&self, route: &Route) -> Option<Cell> {
        route.legs.get(self.cursor.leg).map(|leg| route.shape.shift(self.cell, leg.offset))
    }

    /// The rest of its route, which starts at [`cell`](Self::cell).
    pub fn ahead(&self, route: &Route) -> Route {
        let legs = self.legs_ahead(route).collect();
        Route { start: self.cell, legs, cost: self.remaining, ..*route }
    }

    /// The search that it would ask for now, if it has a goal.
    pub fn request(&self) -> Option<Request> {
        let mut request =
            Request::new(self.cell, self.goal?).with_heuristic(self.heuristic.clone());
        request.profile.clone_from(&self.profile);
        Some(request)
    }

    pub(super) fn legs_ahead(&self, route: &Route) -> impl Iterator<Item = Leg> {
        let mut taken = self.cursor.taken;
        let legs = route.legs.get(self.cursor.leg..).unwrap_or_default();
        legs.iter().map(move |leg| Leg { count: leg.count - std::mem::take(&mut taken), ..*leg })
    }

    pub(super) fn profile_on<'a>(&'a self, grid: &'a Grid) -> &'a Profile {
        self.profile.as_ref().unwrap_or(grid.profile())
    }

    pub(super) fn can_stand(&self, grid: &Grid, cell: Cell) -> bool {
        grid.get(cell).is_some_and(|terrain| self.profile_on(grid).price(terrain) > 0)
    }

    /// Moves [`cell`](Self::cell) one step along the route, and returns what that costs. It stays
    /// put at the end, or if the step is no longer legal.
    pub(super) fn take_step(&mut self, route: &Route, grid: &Grid) -> Option<Cost> {
        let next = self.next_cell(route)?;
        let cost = grid.layer(self.profile.as_ref()).step_cost(&grid.cells, self.cell, next)?;
        self.cell = next;
        self.remaining = self.remaining.saturating_sub(cost);
        self.cursor.taken += 1;
        if self.cursor.taken >= route.legs[self.cursor.leg].count {
            self.cursor = Cursor { leg: self.cursor.leg + 1, taken: 0 };
        }
        Some(cost)
    }

    /// Puts it at rest on a cell, off any route.
    pub(super) fn stand(&mut self, grid: &Grid, cell: Cell, point: Vec2) {
        self.footed = self.can_stand(grid, cell);
        (self.cell, self.stride, self.cursor) = (cell, None, Cursor::LOST);
        self.trail = Trail::at(point);
    }

    pub(super) fn show(&mut self, nav: &NavGrid, point: Vec2, transform: &mut Mut<Transform>) {
        let translation = nav.layout.to_world(point, transform.translation);
        transform.reborrow().map_unchanged(|whole| &mut whole.translation).set_if_neq(translation);
        self.shown = nav.layout.to_point(translation);
    }

    /// Whether the game has set the `Transform` since the plugin last looked.
    pub(super) fn was_moved(&self, nav: &NavGrid, transform: &Transform) -> bool {
        nav.layout.to_point(transform.translation) != self.shown
    }

    /// Drops its route, and tells the game unless it knows already.
    pub(super) fn fail(&mut self, entity: Entity, reason: NoRoute, commands: &mut Commands) {
        (self.status, self.cursor, self.sound) = (Status::Failed(reason), Cursor::LOST, false);
        if self.outcome.replace(Err(reason)) != Some(Err(reason)) {
            commands.entity(entity).try_remove::<Route>();
            commands.trigger(RouteFailed { entity, reason });
        }
    }
}
