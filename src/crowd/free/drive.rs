//! The velocity that a disc wants, within its limits.

use glam::Vec2;

use super::{
    Setting, Walker,
    body::Body,
    course::{Aim, AimKind},
    disc::{Disc, Limits},
    flat,
};
use crate::crowd::{right_of_way::Mobility, scramble};

/// Within so many cells of where it stops, it goes straight there whatever its limits.
const CLOSE: f32 = 0.03;
/// How far it bears away from a corner at most, for each cell that it goes on.
const BERTH: f32 = 0.5;
/// It looks ahead after so many steps' time, or up to half as long again.
const LOOK: f32 = 0.35;

/// The way to an aim, round any post.
#[inline]
fn way_to(aim: Aim, from: Vec2, clearance: f32) -> (Vec2, f32) {
    let (way, distance) = (aim.point - from).normalize_and_length();
    let Some(post) = aim.post.map(|it| it - from) else { return (way, distance) };
    let (beside, along) = (way.perp_dot(post), way.dot(post));
    if along <= 0.0 || along >= distance || beside.abs() >= clearance {
        return (way, distance);
    }
    let (toward, gap) = post.normalize_and_length();
    let sine = (clearance / gap).min(1.0);
    (toward.rotate(Vec2::new((1.0 - sine * sine).sqrt(), -sine.copysign(beside))), distance)
}

/// Turns a heading by about an angle at most. It uses no function that differs between platforms.
fn turn(heading: Vec2, toward: Vec2, angle: f32) -> Vec2 {
    let half = (angle / 2.0).min(10.0);
    let rotation = Vec2::new(1.0 - half * half, 2.0 * half) / (1.0 + half * half);
    if heading == Vec2::ZERO || heading.dot(toward) >= rotation.x {
        return toward;
    }
    heading.rotate(rotation.with_y(rotation.y.copysign(heading.perp_dot(toward)))).normalize()
}

impl Disc {
    /// For going some way, and stopping after some distance.
    #[inline]
    fn drive(&mut self, (mut way, stop): (Vec2, f32), limits: Limits, seconds: f32) -> Vec2 {
        let mut speed = limits.speed.min(stop / seconds);
        if stop < CLOSE && stop > 0.0 {
            return way * speed;
        }
        if speed > 0.0 {
            self.heading =
                limits.turn_rate.map_or(way, |rate| turn(self.heading, way, rate * seconds));
        }
        if let Some(rate) = limits.turn_rate {
            // It slows until its turning circle passes inside the place where it stops.
            let (along, across) =
                (self.heading.dot(way).max(0.0), self.heading.perp_dot(way).abs());
            (way, speed) =
                (self.heading, (speed * along.powi(4)).min(rate * stop / (3.0 * across + 1e-6)));
        }
        limits.acceleration.map_or(way * speed, |most| {
            self.velocity.move_towards(way * speed.min((1.8 * most * stop).sqrt()), most * seconds)
        })
    }
}

impl Walker<'_> {
    /// In cells a second, on the ground that it is on.
    #[inline]
    pub(super) fn speed(&self) -> f32 {
        self.limits.speed * if self.terrain_sets_pace { self.disc.memory.course.pace } else { 1.0 }
    }

    #[inline]
    pub(super) fn body(&mut self, &Setting { map, seconds, .. }: &Setting) -> Body {
        let shove = std::mem::take(&mut self.state.pose.shove) / seconds;
        let (state, speed, is_idle) = (&*self.state, self.speed(), self.state.intent.is_idle());
        let (memory, point) = (&mut self.disc.memory, state.pose.point());
        let (course, radius, from) = (memory.course, self.limits.radius, flat(point));
        let middle = point + course.offset.extend(0.0).extend(0.0);
        if state.progress.stride().is_some() || self.mobility == Mobility::Frozen {
            let velocity =
                if self.mobility == Mobility::Frozen { Vec2::ZERO } else { self.disc.velocity };
            let landing = state
                .progress
                .stride()
                .map(|it| (flat(it.ends[1]) + course.offset, it.ends[1].z as i32));
            let landing = landing.filter(|_| self.mobility != Mobility::Frozen);
            return Body {
                landing,
                speed,
                ..Body::unstoppable(state.order, middle, radius, velocity)
            };
        }

        let aim = if is_idle {
            memory.rest.way_home(from).filter(|_| shove == Vec2::ZERO)
        } else {
            course.aim.filter(|_| !state.is_waiting())
        };
        let (way, distance) =
            aim.map_or((Vec2::ZERO, 0.0), |it| way_to(it, from, course.clearance));
        memory.next_look -= seconds;
        let looks = memory.next_look <= 0.0 && distance > 0.0;
        if looks {
            // Uneven waits keep a crowd that sets off together from all looking in one tick.
            memory.next_look = LOOK / speed * (1.0 + (scramble(state.order) % 64) as f32 / 128.0);
        }
        if distance == 0.0 {
            memory.swerve = 0.0;
        }
        // One that is held up at a corner takes it wider, so that a crowd uses the whole of a gate.
        let post =
            aim.and_then(|it| it.post).filter(|_| memory.trip.insistence > 0.0).map(|it| it - from);
        let berth = post
            .filter(|it| way.dot(*it) > 0.0)
            .map_or(0.0, |it| (2.0 * memory.trip.insistence).min(BERTH).copysign(way.perp_dot(it)));
        let swerve = if distance > radius { memory.swerve - berth } else { 0.0 };
        let bent = match memory.trip.wriggle(state.order, speed) {
            Some(rotation) => way.rotate(rotation),
            None if swerve != 0.0 => (way + way.perp() * swerve).normalize(),
            None => way,
        };
        let stop = match aim {
            Some(Aim { kind: AimKind::Passing, .. }) => distance + 8.0,
            _ => distance,
        };
        let limits = Limits { speed, ..self.limits };
        let wanted = self.disc.drive((bent, stop), limits, seconds) + shove;
        let (memory, lattice) = (&self.disc.memory, map.lattice());
        let next = self.is_at_crossing().then(|| state.progress.next_step(lattice, self.route));
        let landing = next.flatten().map(|step| {
            (flat(map.cells().centre(step.to)) + course.offset, lattice.floor(step.to))
        });
        Body {
            landing,
            wanted,
            velocity: self.disc.velocity,
            way,
            distance: stop,
            ahead: course.ahead,
            speed: speed + shove.length(),
            rank: self.rank(),
            push: memory.push,
            precedence: self.precedence,
            mobility: self.mobility,
            is_idle,
            insistence: memory.trip.insistence,
            is_calm: memory.is_calm,
            is_self_moved: self.found.is_some(),
            is_nimble: stop > 1.0 && limits.turn_rate.is_none(),
            looks,
            swerve: memory.swerve,
            walls: course.walls,
            clearance: course.clearance,
            in_cell: from - flat(map.cells().centre(state.cell())),
            gathering: memory.gathering,
            standstill: memory.trip.standstill,
            ..Body::unstoppable(state.order, middle, radius, Vec2::ZERO)
        }
    }
}
