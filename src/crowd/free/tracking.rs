//! Keeps an agent's state true to its disc, whoever has moved that.

use glam::Vec2;

use super::{
    Outcome, Setting, Walker,
    body::Body,
    course::{Aim, AimKind},
    disc::Memory,
    flat,
    rest::Rest,
    walls::{Ground, Outline, Walls},
};
use crate::{
    agent::{Movement, Point, Status, WayChange},
    crowd::{live::CrowdPermit, right_of_way::Mobility},
    geometry::{Cell, Cost, Step},
};

/// One that the game moves keeps its route for so many seconds after leaving it, as for a jump.
const AIRBORNE: f32 = 1.5;
/// Unless it is further than this from where it left it, in cells.
const TELEPORTED: f32 = 12.0;

impl Walker<'_> {
    /// Takes in what has happened to it since its last move, and takes any step that is not free.
    #[inline]
    pub(super) fn prepare(
        &mut self,
        outline: &Outline,
        is_edited: bool,
        setting: &mut Setting,
    ) -> Option<Outcome> {
        if let Some(found) = self.found {
            self.follow(found, outline, setting);
        }
        let (point, memory) = (flat(self.state.pose.point()), &mut self.disc.memory);
        let (change, was_put) = (self.state.progress.take_change(), memory.point != Some(point));
        let has_landed = self.found.is_none() && std::mem::take(&mut memory.strayed) > 0.0;
        let is_edited = is_edited || memory.course.radius.to_bits() != self.limits.radius.to_bits();
        let is_changed =
            was_put || has_landed || change != WayChange::None || memory.course.is_outdated();
        if was_put || self.state.pose.shove != Vec2::ZERO {
            memory.rest = Rest::at(point + self.state.pose.shove);
        }
        if change == WayChange::SetOff {
            memory.shunned = None;
        }
        self.note_goal(change, setting.map);
        if is_changed || is_edited {
            self.disc.memory.is_calm &= !was_put && !is_edited;
            self.survey(outline, setting);
        }
        if is_changed && self.disc.memory.strayed == 0.0 {
            self.take_aim(outline, setting);
        }
        if !self.state.progress.has_footing() {
            self.mobility = Mobility::Frozen;
        }
        if self.found.is_some() {
            self.advise(outline, setting);
            return None;
        }
        ((self.disc.memory.may_cross && self.is_at_crossing())
            || self.state.progress.stride().is_some())
        .then(|| self.cross(outline, setting))?
    }

    /// Whether it has come to a step that is not free, and is clear of the walls on either hand.
    #[inline]
    pub(super) fn is_at_crossing(&self) -> bool {
        let (course, point) = (&self.disc.memory.course, flat(self.state.pose.point()));
        let is_near = |aim: Aim| aim.point.distance(point) < (0.5 - course.clearance).max(0.05);
        course.aim.is_some_and(|aim| aim.kind == AimKind::Crossing && is_near(aim))
    }

    /// Takes a step as an agent that keeps to cells would.
    #[inline(never)]
    fn cross(&mut self, outline: &Outline, setting: &Setting) -> Option<Outcome> {
        if self.state.is_handed_over() {
            self.disc.velocity = Vec2::ZERO;
            return None;
        }
        let speed = if self.mobility == Mobility::Frozen { 0.0 } else { self.limits.speed };
        let (before, mut outcome) = (flat(self.state.pose.point()), None);
        let mut movement = Movement::<CrowdPermit> {
            map: setting.map,
            route: self.route,
            allowance: (speed * setting.seconds * Cost::STEP.0 as f32).round() as u64,
            terrain_sets_pace: self.terrain_sets_pace,
            steps_left: None,
            permit: None,
        };
        movement.run_one(self.state, |step, kind| outcome = Some(Outcome::TookLink(step, kind)));
        let point = flat(self.state.pose.point());
        self.disc.velocity = ((point - before) / setting.seconds).clamp_length_max(speed);
        self.disc.heading = self.disc.velocity.normalize_or(self.disc.heading);
        self.disc.memory.point = Some(point);
        self.disc.memory.rest = Rest::at(point);
        self.disc.memory.trip.note_progress();
        self.survey(outline, setting);
        self.take_aim(outline, setting);
        outcome
    }

    #[inline]
    pub(super) fn take_move(&mut self, body: &Body, outline: &Outline, setting: &mut Setting) {
        let (mut point, memory) = (self.state.pose.point(), &mut self.disc.memory);
        (memory.point, memory.push) = (Some(flat(point)), body.push);
        (memory.is_calm, memory.swerve) = (body.is_calm, body.swerve);
        // Two that wait for each other at a door pass through each other in the end.
        let is_clear = !body.hindrance.on_landing
            || (!body.hindrance.by_fixed && memory.trip.stall.held_up > 4.0);
        memory.may_cross = body.landing.is_some() && is_clear;
        if self.state.progress.stride().is_some() {
            return;
        }
        let moved = body.velocity * setting.seconds;
        self.disc.velocity = body.velocity;
        memory.course.age +=
            if memory.course.aim.is_some() { body.speed * setting.seconds } else { 0.0 };
        let rise = setting.map.cells().height(self.state.cell()).get() - point.w;
        if self.found.is_some() || (moved == Vec2::ZERO && rise == 0.0) {
            return;
        }
        let in_cell = body.in_cell + moved;
        let has_left = in_cell.length_squared() > 0.25
            && outline.0.iter().any(|it| it.normal.dot(in_cell) > 0.5);
        let cell = if has_left {
            self.cell_at(in_cell, outline, setting)
        } else {
            Some(self.state.cell())
        };
        let Some(cell) = cell else { return };
        let share =
            if rise.abs() < 1e-3 { 1.0 } else { (6.0 * body.speed * setting.seconds).min(1.0) };
        point += moved.extend(0.0).extend(rise * share);
        if has_left && outline.0.len() == 6 {
            // The far walls of the next hex are near enough for one move to reach.
            let clear = Ground::new(setting.map, outline, self.state).fit(
                cell,
                flat(point),
                body.clearance,
            );
            point = point.with_x(clear.x).with_y(clear.y);
        }
        self.state.pose.move_to(point);
        self.disc.memory.point = Some(flat(point));
        if has_left {
            if !self.enter(cell, outline, setting) {
                self.state.progress.stray_to(cell);
                setting.queue.ask(self.id, self.state);
            }
            self.survey(outline, setting);
            if !self.disc.memory.course.holds_at(flat(point)) {
                self.take_aim(outline, setting);
            }
        }
    }

    /// The cell of a point just outside its own, if only free sides lie between.
    fn cell_at(&self, mut in_cell: Vec2, outline: &Outline, setting: &Setting) -> Option<Cell> {
        let (ground, mut cell) = (Ground::new(setting.map, outline, self.state), self.state.cell());
        for _ in 0..3 {
            let beyond = outline.0.iter().filter(|it| it.normal.dot(in_cell) > 0.5);
            let Some(side) =
                beyond.max_by(|a, b| a.normal.dot(in_cell).total_cmp(&b.normal.dot(in_cell)))
            else {
                break;
            };
            (cell, in_cell) = (ground.across(cell, side)?, in_cell - side.normal);
        }
        Some(cell)
    }

    /// Follows one that the game has moved to a point of a cell.
    fn follow(&mut self, (cell, point): (Cell, Point), outline: &Outline, setting: &mut Setting) {
        let (map, own) = (setting.map, self.state.cell());
        let is_failed = matches!(self.state.status(), Status::Failed(_));
        if self.state.progress.stride().is_some() || (is_failed && cell != own) {
            self.state.stand(map, cell, point);
            return setting.queue.ask(self.id, self.state);
        }
        let is_open = map.can_stand(cell, self.state.profile(map));
        let is_on_route = cell == own
            || is_open
                && (self.route.is_some_and(|route| self.state.skip_along(map, route, cell))
                    || (self.crossing(outline, setting).is_none()
                        && self.enter(cell, outline, setting)));
        let memory = &mut self.disc.memory;
        let was_off = std::mem::take(&mut memory.strayed);
        let is_far = flat(map.cells().centre(own)).distance(flat(point)) > TELEPORTED;
        if memory.point.is_some() {
            memory.point = Some(flat(point));
        }
        memory.rest = Rest::at(flat(point));
        if !is_on_route && !is_far && (!is_open || was_off < AIRBORNE) {
            memory.strayed = was_off + setting.seconds;
        } else if !is_on_route {
            self.state.stand(map, cell, point);
            setting.queue.ask(self.id, self.state);
        }
        self.state.pose.move_to(point);
        if is_on_route && (cell != own || was_off > 0.0) {
            self.state.check_footing(map);
            self.survey(outline, setting);
            self.take_aim(outline, setting);
        }
    }

    /// The step ahead of it, if that is not free.
    fn crossing(&self, outline: &Outline, setting: &Setting) -> Option<Step> {
        let step = self.state.progress.next_step(setting.map.lattice(), self.route)?;
        (!Ground::new(setting.map, outline, self.state).is_free(step)).then_some(step)
    }

    /// One that the game moves is sent straight over what is not free, and is not held by the walls it has left.
    fn advise(&mut self, outline: &Outline, setting: &Setting) {
        let crossing = self.crossing(outline, setting);
        let Memory { course, strayed, .. } = &mut self.disc.memory;
        if let Some(step) = crossing {
            let point = flat(setting.map.cells().centre(step.to));
            course.aim = Some(Aim { point, kind: AimKind::Passing, post: None });
        }
        if crossing.is_some() || *strayed > 0.0 {
            course.walls = Walls::default();
        }
    }
}
