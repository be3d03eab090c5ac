//! An agent's state, as a component.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use glam::{Vec2, Vec3, Vec4Swizzles};

#[cfg(feature = "serde")]
use super::saved::SavedJourney;
use crate::{
    agent::{AgentState, Point, RequestQueue, Status},
    geometry::{Cell, Cost, Floors, Step},
    graph::Body,
    plugin::{
        Displaced, HandOver, NavGrid, RouteFailed,
        goal::record::GoalRecord,
        nav_grid::{binding::GridBinding, space::Space},
        order::InOrder,
    },
    query::Request,
    route::{NoRoute, Route},
};

/// Where an [`Agent`](crate::Agent) is and what it is doing. The plugin keeps it up to date.
///
/// Its saved form has where the agent is, to the part of a step.
///
/// ```
/// # use bevy_courser::prelude::*;
/// # use bevy_ecs::prelude::*;
/// fn report(agents: Query<(&Journey, &Route)>) {
///     for (journey, route) in &agents {
///         println!("at {}, then {:?}, with {} to go", journey.cell(), journey.next_cell(route), journey.remaining());
///     }
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default)]
#[component(clone_behavior = Ignore)]
#[reflect(Component, Default, Debug, Clone)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "SavedJourney", into = "SavedJourney"),
    reflect(Serialize, Deserialize)
)]
#[type_path = "bevy_courser::plugin::journey"]
#[repr(C)]
pub struct Journey {
    #[reflect(skip_serializing)]
    #[entities]
    pub(in crate::plugin) binding: GridBinding,
    #[reflect(ignore)]
    pub(super) shown: Shown,
    #[reflect(skip_serializing)]
    pub(in crate::plugin) state: AgentState,
    #[reflect(ignore)]
    #[entities]
    pub(in crate::plugin) record: GoalRecord,
    /// Until the plugin has placed it.
    #[cfg(feature = "serde")]
    #[reflect(skip_serializing)]
    pub(super) loaded: SavedJourney,
}

/// An agent's `Transform` as the plugin last left or found it. If it is any other, the game has set it.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Shown {
    /// As [`NavGrid::read`] gives them, for the centre of the agent's own cell.
    pub flat: Vec2,
    pub level: f32,
    /// How far above the ground it rides.
    pub lift: f32,
}

impl Journey {
    /// The entity of its grid, once the plugin has placed it on one.
    #[inline]
    pub fn grid(&self) -> Option<Entity> {
        self.binding.grid
    }

    /// The cell that it stands on, or is stepping to. It is (0, 0) until the agent's first tick has
    /// put it on a [grid](Self::grid).
    pub fn cell(&self) -> Cell {
        self.state.cell()
    }

    /// What it is doing about its goal.
    pub fn status(&self) -> Status {
        self.state.status()
    }

    /// The step that it is taking, and how much of it, from 0 to 1, its `Transform` shows as done.
    /// Use it to turn a sprite, or to lift a leaping piece.
    pub fn step(&self) -> Option<(Step, f32)> {
        let stride = self.state.progress.stride()?;
        Some((stride.step?, stride.fraction_at(self.state.pose.shown)))
    }

    /// What the rest of its route costs, from [`cell`](Self::cell), apart from cost layers.
    pub fn remaining(&self) -> Cost {
        self.state.progress.remaining()
    }

    /// The cell after [`cell`](Self::cell) on its route.
    pub fn next_cell(&self, route: &Route) -> Option<Cell> {
        self.next_step(route).map(|step| step.to)
    }

    /// The step from [`cell`](Self::cell) on its route.
    pub fn next_step(&self, route: &Route) -> Option<Step> {
        self.state.progress.next_step(route.lattice, Some(route))
    }

    /// The rest of its route, which starts at [`cell`](Self::cell). For a [`Solid`](crate::Solid)
    /// agent that includes its way back from any step aside.
    pub fn ahead(&self, route: &Route) -> Route {
        self.state.progress.ahead(route)
    }

    /// The search that it would ask for now, if it has a goal.
    pub fn request(&self) -> Option<Request> {
        self.state.request()
    }

    /// Sets its `Transform` to a point, as far above the ground as the game has it.
    #[inline]
    pub(in crate::plugin) fn show(
        &mut self,
        nav: &NavGrid,
        point: Point,
        transform: &mut Mut<Transform>,
    ) {
        let level = nav.read(transform.translation, &self.binding.space).1;
        if level.to_bits() != self.shown.level.to_bits() {
            self.shown.lift = level - nav.elevation(self.state.pose.shown);
        }
        let translation = self.position_of(nav, point);
        transform.reborrow().map_unchanged(|whole| &mut whole.translation).set_if_neq(translation);
        ((self.shown.flat, self.shown.level), self.state.pose.shown) =
            (self.read(nav, translation), point);
    }

    /// What its `Transform` would be at a point.
    #[inline]
    pub(in crate::plugin) fn position_of(&self, nav: &NavGrid, point: Point) -> Vec3 {
        let middle = point + self.unit_offset(nav).extend(0.0).extend(0.0);
        nav.position_of(middle, self.shown.lift, &self.binding.space)
    }

    /// Shows it where the last tick left it.
    #[inline]
    pub(in crate::plugin) fn show_at_rest(
        &mut self,
        nav: &NavGrid,
        transform: &mut Mut<Transform>,
    ) {
        self.show(nav, self.state.pose.point(), transform);
    }

    /// Takes in where the game shows it, and returns that cell and point.
    pub(in crate::plugin) fn find(
        &mut self,
        nav: &NavGrid,
        transform: &Transform,
    ) -> (Cell, Point) {
        (self.shown.flat, self.shown.level) = self.read(nav, transform.translation);
        let (cell, point) = self.locate(nav, (self.shown.flat, self.shown.level));
        self.state.pose.shown = point;
        // Stacked floors have an edge cell for every position, however far off.
        let is_near = nav.stack().is_none() || (point - nav.centre(cell)).xy().length() < 2.0;
        (if is_near { cell } else { Cell::MIN }, point)
    }

    /// The cell and point of what has been [read](Self::read). The middle of one who is several floors
    /// tall may be above the cell that it stands on.
    pub(super) fn locate(&self, nav: &NavGrid, read: (Vec2, f32)) -> (Cell, Point) {
        let ((cell, point), profile) = (nav.locate(read), self.state.profile(&nav.map));
        let (body, lattice) = (Body { cells: nav.map.cells(), profile }, nav.map.lattice());
        let tall =
            if nav.stack().is_some() && body.needs_support() { profile.headroom() } else { 0 };
        let mut below = (0..tall).map(|floors| lattice.raise(cell, -floors));
        below.find(|&feet| body.can_stand(feet)).map_or((cell, point), |feet| {
            let ground = nav.centre(feet);
            (feet, point.with_z(ground.z).with_w(ground.w))
        })
    }

    /// The cell that it must reach to be at a position, and if it walks freely the point.
    pub(in crate::plugin) fn aim_at(&self, nav: &NavGrid, position: Vec3) -> (Cell, Option<Vec2>) {
        let is_free = self.state.intent.options().is_free;
        let (flat, level) = nav.read(position, &Space::Shared);
        let (cell, point) =
            nav.locate((if is_free { flat - self.unit_offset(nav) } else { flat }, level));
        (cell, Some(point.xy()).filter(|it| is_free && it.is_finite()))
    }

    /// Has it keep the height above the ground at which it has been [found](Self::find).
    pub(in crate::plugin) fn keep_lift(&mut self, nav: &NavGrid) {
        let lift = self.shown.level - nav.elevation(self.state.pose.shown);
        // One that is spawned inside a hill must not stay under the ground for good.
        self.shown.lift = if nav.has_hills() { lift.max(0.0) } else { lift };
    }

    #[inline]
    pub(super) fn read(&self, nav: &NavGrid, position: Vec3) -> (Vec2, f32) {
        let (flat, level) = nav.read(position, &self.binding.space);
        (flat - self.unit_offset(nav), level)
    }

    #[inline]
    fn unit_offset(&self, nav: &NavGrid) -> Vec2 {
        nav.shape().unit_offset(self.state.profile(&nav.map).size())
    }

    /// Whether the game has moved it since the plugin last looked: within the plane, or to another floor.
    #[inline]
    pub(in crate::plugin) fn was_moved(&self, nav: &NavGrid, transform: &Transform) -> bool {
        let (flat, level) = self.read(nav, transform.translation);
        flat != self.shown.flat || self.is_off_floor(nav, level)
    }

    #[inline]
    fn is_off_floor(&self, nav: &NavGrid, level: f32) -> bool {
        let is_off =
            |floors: Floors| floors.at(level - nav.elevation(self.state.pose.shown)) != 0.0;
        level.to_bits() != self.shown.level.to_bits() && nav.stack().is_some_and(is_off)
    }

    /// Whether the game has put it somewhere else. One that the plugin moves walks on after a nudge.
    #[inline]
    pub(super) fn was_put(
        &mut self,
        nav: &NavGrid,
        transform: &Transform,
        is_self_moved: bool,
    ) -> bool {
        self.was_moved(nav, transform) && (is_self_moved || !self.take_nudge(nav, transform))
    }

    fn take_nudge(&mut self, nav: &NavGrid, transform: &Transform) -> bool {
        let (flat, level) = self.read(nav, transform.translation);
        let (by, (cell, point)) = (flat - self.shown.flat, self.locate(nav, (flat, level)));
        // A game that puts it just on a centre means it to be there, however near that is.
        let is_centred = 64.0 * (point - nav.centre(cell)).xy().length() < by.length();
        let walks_on =
            !is_centred && !self.is_off_floor(nav, level) && self.state.nudge(&nav.map, by);
        if walks_on {
            self.shown.flat = flat;
        }
        walks_on
    }

    /// Shows it on the cell that it has been put on, and returns the event that tells of that.
    pub(in crate::plugin) fn show_displaced(
        &mut self,
        entity: Entity,
        from: Cell,
        nav: &NavGrid,
        transform: &mut Mut<Transform>,
    ) -> Displaced {
        self.show_at_rest(nav, transform);
        Displaced { entity, from, to: self.cell() }
    }

    /// Drops its route, and tells the game unless it knows already.
    pub(in crate::plugin) fn fail(
        &mut self,
        entity: Entity,
        reason: NoRoute,
        commands: &mut InOrder,
    ) {
        self.state.fail(reason);
        if self.record.note_failure(reason) {
            commands.remove::<Route>(self.state.order, entity);
            commands.trigger(self.state.order, RouteFailed { entity, reason });
        }
    }

    /// Sees to what a move has made due: a change of [`HandOver`], or a look for a better route.
    #[inline]
    pub(in crate::plugin) fn end_move(
        &mut self,
        entity: Entity,
        was_handed_over: bool,
        queue: &mut RequestQueue,
        commands: &mut InOrder,
    ) {
        if was_handed_over && !self.state.is_handed_over() {
            commands.remove::<HandOver>(self.state.order, entity);
        }
        if let Some((step, kind)) = self.state.take_hand_over() {
            commands.insert(self.state.order, entity, HandOver { step, kind });
        }
        if self.state.is_due_to_reconsider() {
            self.state.reconsider_now(entity.into(), queue);
        }
    }
}
