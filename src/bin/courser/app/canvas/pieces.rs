//! The pieces, their routes and their goals.

use std::f32::consts::{PI, TAU};

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_courser::{Moving, Status, StepKind, prelude::*};
use bevy_egui::egui::{self, Color32, Mesh, Rect, Stroke, Ui, emath::Rot2};

use super::{
    art::{Sprite, Sprites},
    camera::MapCamera,
    pen::{LEGIBLE_ZOOM, Pen, WHOLE_TEXTURE, leap_lift},
};
use crate::{
    app::{
        lab::traces::Traces,
        pieces::{Grouped, Piece, Roster, WhenIdle},
        setup::Setup,
        theme::colour,
    },
    palette::{
        GOAL, ROUTE, START,
        app::{AGENT, KNIGHT, RIVAL},
    },
};

/// More routes than this would hide the map.
const MOST_ROUTES: usize = 40;
const FADE_SECONDS: f32 = 0.25;
/// How quickly a piece turns, in e-foldings a second.
const TURN_RATE: f32 = 14.0;

/// What a piece remembers so that nothing about it jumps.
#[derive(Component, Default)]
pub struct Look {
    heading: f32,
    /// From the centre of its cell to its own.
    middle: Vec2,
    course: Vec<Vec2>,
    /// The course before the last change, and how much of it still shows.
    fading: (Vec<Vec2>, f32),
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct DrawnPiece {
    entity: Entity,
    piece: &'static Piece,
    journey: &'static Journey,
    transform: &'static Transform,
    route: Option<Ref<'static, Route>>,
    look: &'static mut Look,
    grouped: Has<Grouped>,
    moving: Has<Moving>,
}

pub fn draw(
    InMut(ui): InMut<Ui>,
    (setup, camera, roster, traces): (Res<Setup>, Res<MapCamera>, Res<Roster>, Res<Traces>),
    time: Res<Time>,
    nav: Single<&NavGrid>,
    mut all_drawn: Query<DrawnPiece>,
    mut sprites: ResMut<Sprites>,
) {
    let Some(viewport) = camera.viewports().next() else { return };
    let (pen, seconds) = (Pen::new(ui, viewport, &nav), time.delta_secs());
    let crowded = all_drawn.iter().len() > MOST_ROUTES;
    let width = if setup.chequered || setup.collisions { 0.9 } else { 1.25 };
    let size = pen.size(width, if crowded || setup.collisions { 3.5 } else { 14.0 });
    let mut batch =
        |sprite| Mesh::with_texture(sprites.get(ui.ctx(), sprite, size * setup.size as f32));
    let [mut shadows, mut walkers, mut knights] =
        [Sprite::Disc, Sprite::Agent, Sprite::Knight].map(&mut batch);
    let (mut moving, mut counts, mut foremost) = (false, Vec::new(), None);
    for mut drawn in &mut all_drawn {
        let leaps = setup.leaps(drawn.piece.knight);
        let tint = drawn.tint(leaps);
        let selected = roster.selected == Some(drawn.entity);
        let size = size * setup.size_of(drawn.piece.knight) as f32;
        drawn.look.middle = nav.shape().unit_offset(setup.size_of(drawn.piece.knight));
        if !crowded && !selected && !setup.collisions {
            drawn.draw_route(&pen, seconds, |course, part| {
                pen.faint_line(course, tint.gamma_multiply(0.36 * part));
            });
        }
        moving |= drawn.is_restless(&setup);
        let ground = viewport.to_screen(drawn.transform.translation.truncate());
        if !viewport.pane.expand(size).contains(ground) {
            continue;
        }
        let at = viewport.to_screen(drawn.point());
        if size > 8.0 {
            let (foot, spread) = if leaps { (0.4, 0.22) } else { (0.1, 0.62) };
            let shadow = Rect::from_center_size(
                ground + egui::vec2(0.0, foot * size),
                egui::vec2(0.72, spread) * size,
            );
            shadows.add_rect_with_uv(shadow, WHOLE_TEXTURE, Color32::from_black_alpha(70));
        }
        if drawn.grouped && !selected {
            pen.painter.circle_filled(ground, size * 0.6, colour(ROUTE).gamma_multiply(0.3));
        }
        let heading = if size > 5.0 { drawn.turn(&pen, seconds) } else { 0.0 };
        let tint = if selected { colour(ROUTE) } else { tint };
        let square = Rect::from_center_size(at, egui::Vec2::splat(size));
        let batch = if leaps { &mut knights } else { &mut walkers };
        // The selected piece gets a mesh of its own, to be drawn over the others.
        let batch =
            if selected { foremost.insert(Mesh::with_texture(batch.texture_id)) } else { batch };
        if leaps {
            let mirrored = Rect::from_x_y_ranges(1.0..=0.0, 0.0..=1.0);
            batch.add_rect_with_uv(
                square,
                if heading.cos() < 0.0 { mirrored } else { WHOLE_TEXTURE },
                tint,
            );
        } else {
            batch.add_rect_with_uv(square, WHOLE_TEXTURE, tint);
            let (turn, first) = (Rot2::from_angle(heading), batch.vertices.len() - 4);
            batch.vertices[first..].iter_mut().for_each(|it| it.pos = at + turn * (it.pos - at));
        }
        if let Some(route) =
            drawn.route.as_ref().filter(|_| setup.rally && leaps && size >= LEGIBLE_ZOOM)
        {
            let left = drawn.journey.ahead(route).step_count()
                + usize::from(drawn.journey.step().is_some());
            counts.push((at + egui::vec2(0.36, -0.36) * size, left, tint));
        }
    }

    let mut selected = roster.selected.and_then(|entity| all_drawn.get_mut(entity).ok());
    if let Some(drawn) = &mut selected {
        if let Some(route) = traces.shown.first().and_then(|search| search.trace.result().ok()) {
            pen.faint_line(&pen.course(route), colour(ROUTE).gamma_multiply(0.45));
        }
        drawn.highlight(&pen, seconds, size, crowded);
    }
    pen.painter
        .extend([shadows, walkers, knights].into_iter().chain(foremost).map(egui::Shape::mesh));
    for (at, moves, tint) in counts {
        pen.badge(at, moves, tint);
    }
    let goal = selected.and_then(|drawn| drawn.piece.trip).map(|(_, goal)| goal);
    if let Some(goal) = setup.rally.then_some(setup.goal).or(goal) {
        pen.flag(&mut sprites, goal);
    }
    if moving {
        ui.ctx().request_repaint();
    }
}

impl DrawnPieceItem<'_, '_> {
    fn tint(&self, leaps: bool) -> Color32 {
        colour(match (self.piece.rival, leaps) {
            (true, _) => RIVAL,
            (false, true) => KNIGHT,
            (false, false) => AGENT,
        })
    }

    /// Draws the selected piece's route, and a ring if it is stranded or hard to find.
    fn highlight(&mut self, pen: &Pen, seconds: f32, size: f32, crowded: bool) {
        self.draw_route(pen, seconds, |course, part| {
            pen.bold_line(course, colour(ROUTE).gamma_multiply(part));
        });
        if let Some(route) = &self.route {
            let ahead = self.journey.ahead(route);
            pen.hops(
                &ahead,
                route.step_count().saturating_sub(ahead.step_count()) + 1,
                colour(ROUTE),
            );
        }
        let failed = matches!(self.journey.status(), Status::Failed(_));
        if crowded || failed {
            let ring = Stroke::new(2.0, colour(if failed { GOAL } else { START }));
            pen.painter.circle_stroke(
                pen.viewport.to_screen(self.point()),
                size.max(10.0) * 0.75,
                ring,
            );
        }
    }

    /// Whether the next frame may show it differently.
    fn is_restless(&self, setup: &Setup) -> bool {
        let goes_on = self.moving || (self.piece.when_idle != WhenIdle::Stay && !setup.rally);
        matches!(self.journey.status(), Status::Queued | Status::Searching)
            || self.look.fading.1 > 0.0
            || (goes_on && !setup.paused)
    }

    /// Where it is drawn: above the ground, during a leap.
    fn point(&self) -> Vec2 {
        let leap = self.journey.step().filter(|(step, _)| step.kind == StepKind::Leap);
        self.transform.translation.truncate() + leap_lift(leap.map_or(0.0, |(_, part)| part))
    }

    /// Eases its heading toward the step that it is taking.
    fn turn(&mut self, pen: &Pen, seconds: f32) -> f32 {
        if let Some((step, _)) = self.journey.step() {
            let wanted = (pen.shape.centre(step.to) - pen.shape.centre(step.from)).to_angle();
            let gap = (wanted - self.look.heading + PI).rem_euclid(TAU) - PI;
            self.look.heading += gap * (1.0 - (-TURN_RATE * seconds).exp());
        }
        self.look.heading
    }

    /// Draws the rest of its route, which fades in as the one before fades out.
    fn draw_route(&mut self, pen: &Pen, seconds: f32, line: impl Fn(&[Vec2], f32)) {
        let mut course = vec![self.point()];
        if let Some((step, part)) =
            self.journey.step().filter(|(step, _)| step.kind == StepKind::Leap)
        {
            let arc = pen.course_through([step.from, step.to].into_iter());
            course.extend(&arc[((arc.len() - 1) as f32 * part).ceil() as usize..]);
        }
        course.extend(
            self.route
                .iter()
                .flat_map(|route| pen.course(&self.journey.ahead(route)))
                .map(|point| point + self.look.middle),
        );
        let look = &mut *self.look;
        let before = std::mem::replace(&mut look.course, course);
        // While a wall is being painted routes change every frame, and should still show.
        if self.route.as_ref().is_some_and(Ref::is_changed) && look.fading.1 <= 0.0 {
            look.fading = (before, 1.0);
        }
        look.fading.1 -= seconds / FADE_SECONDS;
        if look.fading.1 > 0.0 {
            line(&look.fading.0, look.fading.1);
        }
        line(&look.course, 1.0 - look.fading.1.max(0.0).powi(2));
    }
}
