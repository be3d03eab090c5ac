//! How far an agent has got.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use glam::{Vec2, Vec3};

use super::{
    FlowField, Goal, NavGrid, RouteFailed,
    cursor::Cursor,
    stride::{Stride, Trail},
};
use crate::{
    Approach, Cell, Cost, Grid, NoRoute, Profile, Request, Route, Step, crowd::step::Who,
    grid::Footprint, search::route::Leg,
};

/// Where an [`Agent`](super::Agent) is and what it is doing. The plugin keeps it up to date.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[component(clone_behavior = Ignore)]
#[reflect(opaque)]
#[reflect(Component, Default, Debug, Clone)]
// What every tick reads comes first, and so shares a few cache lines.
#[repr(C)]
pub struct Journey {
    pub(super) grid: Option<Entity>,
    /// The cell it stands on, or is stepping to. Every search starts here.
    pub(super) cell: Cell,
    /// Its number in its grid's crowd, if it is solid.
    pub(super) seat: Option<Who>,
    pub(super) status: Status,
    /// Whether its route is still legal, no dearer, and planned by its present rules.
    pub(super) sound: bool,
    /// Whether it has had to take a new route since the crowd last looked.
    pub(super) set_off: bool,
    /// Whether it could stand on its cell when it got there. If so, only an edit can bury it.
    pub(super) footed: bool,
    /// Whether it is a child of its grid.
    pub(super) local: bool,
    /// Whether it has ever had `OnGrid`.
    pub(super) named_grid: bool,
    /// Whether it has begun the last of its `StepsLeft`, and the game has yet to be told.
    pub(super) on_last_step: bool,
    /// The point in cells that its `Transform` was last known to show.
    pub(super) shown: Vec2,
    pub(super) remaining: Cost,
    pub(super) stride: Option<Stride>,
    pub(super) trail: Trail,
    pub(super) cursor: Cursor,
    /// Its profile, its heuristic and the like.
    pub(super) rules: Request,

    pub(super) goal: Option<Goal>,
    /// The cells that its goal stands for, and how near to get.
    pub(super) wish: Option<Request>,
    /// The entity on each of those cells, if the goal is made of entities.
    pub(super) targets: Vec<Entity>,
    /// What the game was last told about this goal.
    pub(super) outcome: Option<Result<(), NoRoute>>,
    /// Where its route ends, if that only comes as close as it can.
    pub(super) short_at: Option<Cell>,
    /// The cells of agents that would not make way, which its searches go round.
    pub(super) shunned: Option<Arc<[Cell]>>,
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

impl Journey {
    /// The entity of its grid, once the plugin has placed it on one.
    pub fn grid(&self) -> Option<Entity> {
        self.grid
    }

    /// The cell that it stands on, or is stepping to. It is (0, 0) until the agent's first tick has
    /// put it on a [grid](Self::grid).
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
        self.next_step(route).map(|step| step.to)
    }

    /// The step from [`cell`](Self::cell) on its route.
    pub fn next_step(&self, route: &Route) -> Option<Step> {
        self.legs_ahead(route).next().map(|leg| leg.step(route.shape, self.cell))
    }

    /// The rest of its route, which starts at [`cell`](Self::cell). For a [`Solid`](super::Solid)
    /// agent that includes its way back from any step aside.
    pub fn ahead(&self, route: &Route) -> Route {
        let (legs, mut sights) = (
            self.legs_ahead(route).collect(),
            route.sights.get(self.cursor.sight..).unwrap_or_default().to_vec(),
        );
        if let Some(first) = sights.first_mut() {
            *first = self.cell;
        }
        Route { start: self.cell, legs, sights, cost: self.remaining, ..*route }
    }

    /// The search that it would ask for now, if it has a goal.
    pub fn request(&self) -> Option<Request> {
        let request = self.rules.toward(self.cell, self.wish.as_ref()?);
        let Some(shunned) = &self.shunned else { return Some(request) };
        let in_the_way = shunned.iter().filter(|cell| request.goals() != [**cell]);
        let avoided: Vec<_> = in_the_way.chain(request.avoided()).copied().collect();
        Some(request.avoiding(avoided))
    }

    /// Its route from a flow field, if it follows one that knows all that it asks.
    pub(super) fn read_field(
        &self,
        grid: &Grid,
        flows: &Query<&FlowField>,
    ) -> Option<Result<Route, NoRoute>> {
        let field = flows.get(self.goal.as_ref()?.field()?).ok()?.field()?;
        let plain = self.wish.as_ref()?.approach == Approach::ON
            && self.rules.avoided.is_none()
            && self.shunned.is_none()
            && !self.rules.smoothed;
        (plain && field.profile() == self.profile_on(grid)).then(|| field.route(grid, self.cell))
    }

    pub(super) fn has_finished(&self, route: &Route) -> bool {
        let at_end = self.cursor.leg == route.legs.len() && self.cursor.detour.is_empty();
        self.status == Status::Following && self.sound && at_end
    }

    /// Where in its cell it should pass: the centre, or the nearest it can get to a smoothed line.
    pub(super) fn point_on(&self, route: &Route) -> Vec2 {
        let centre = route.shape.centre(self.cell);
        let line = route.sights.get(self.cursor.sight..).and_then(|it| it.first_chunk());
        let Some(&[from, to]) = line.filter(|[from, _]| *from != self.cell) else { return centre };
        let (from, to) = (route.shape.centre(from), route.shape.centre(to));
        let aside = from + (centre - from).project_onto(to - from) - centre;
        // It stays within the cell, so that every stride is as clear of walls as its step.
        let room = if route.shape == crate::Shape::Square {
            aside.abs().max_element()
        } else {
            aside.length()
        };
        centre + aside * (0.49 / room).min(1.0)
    }

    pub(super) fn legs_ahead(&self, route: &Route) -> impl Iterator<Item = Leg> {
        self.cursor.ahead(&route.legs)
    }

    #[inline]
    pub(super) fn profile_on<'a>(&'a self, grid: &'a Grid) -> &'a Profile {
        self.rules.profile.as_ref().unwrap_or(grid.profile())
    }

    pub(super) fn can_stand(&self, grid: &Grid, cell: Cell) -> bool {
        grid.can_stand(cell, self.profile_on(grid))
    }

    /// Moves [`cell`](Self::cell) one step along the route, and returns it with its cost. It stays
    /// put at the end, or if the step is no longer legal.
    pub(super) fn take_step(&mut self, route: &Route, grid: &Grid) -> Option<(Step, Cost)> {
        let (step, layer) = (self.next_step(route)?, grid.layer(self.rules.profile.as_ref()));
        let cost = layer.cost_of(layer.cells(grid), step)?;
        self.cell = step.to;
        let next_sight = route.sights.get(self.cursor.sight.saturating_add(1));
        self.cursor.sight += usize::from(next_sight == Some(&step.to));
        self.remaining = self.remaining.saturating_sub(cost);
        self.cursor.pass(&route.legs);
        Some((step, cost))
    }

    /// Puts it at rest on a cell, off any route.
    pub(super) fn stand(&mut self, grid: &Grid, cell: Cell, point: Vec2) {
        self.footed = self.can_stand(grid, cell);
        (self.cell, self.stride, self.cursor) = (cell, None, Cursor::LOST);
        self.trail = Trail::at(point);
    }

    /// Moves it to the centre of a cell at once.
    pub(super) fn put(&mut self, nav: &NavGrid, cell: Cell, transform: &mut Mut<Transform>) {
        let centre = nav.shape().centre(cell);
        self.stand(nav, cell, centre);
        self.show(nav, centre, transform);
    }

    #[inline]
    pub(super) fn show(&mut self, nav: &NavGrid, point: Vec2, transform: &mut Mut<Transform>) {
        let translation =
            nav.position_of(point + self.middle(nav), Some(transform.translation), self.local);
        transform.reborrow().map_unchanged(|whole| &mut whole.translation).set_if_neq(translation);
        self.shown = self.point_at(nav, translation);
    }

    /// The point in cells that a position shows it at.
    #[inline]
    pub(super) fn point_at(&self, nav: &NavGrid, position: Vec3) -> Vec2 {
        nav.point_of(position, self.local) - self.middle(nav)
    }

    #[inline]
    fn middle(&self, grid: &Grid) -> Vec2 {
        Footprint::new(self.profile_on(grid), grid.shape()).middle()
    }

    /// Whether the game has set the `Transform` since the plugin last looked.
    #[inline]
    pub(super) fn was_moved(&self, nav: &NavGrid, transform: &Transform) -> bool {
        self.point_at(nav, transform.translation) != self.shown
    }

    /// Drops its route, and tells the game unless it knows already.
    pub(super) fn fail(&mut self, entity: Entity, reason: NoRoute, commands: &mut Commands) {
        (self.status, self.cursor, self.sound) = (Status::Failed(reason), Cursor::LOST, false);
        self.remaining = Cost::ZERO;
        if self.outcome.replace(Err(reason)) != Some(Err(reason)) {
            commands.entity(entity).try_remove::<Route>();
            commands.trigger(RouteFailed { entity, reason });
        }
    }
}
