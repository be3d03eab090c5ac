//! Moves one disc as nearly as it wants to, without touching a wall or another.

use glam::Vec2;

use super::{
    FreeCrowd, LONGEST_MOVE,
    half_planes::{self, HalfPlane},
    pushing::{CRAMPED, Urge},
};
use crate::crowd::{right_of_way::Mobility, scramble};

/// The most discs that it minds, which only a pile has around it.
const MOST_CONTACTS: usize = 32;
/// A lesser overlap, in cells, is left alone.
const SLOP: f32 = 0.004;
/// It gets out of an overlap at so many cells a second, or at its own speed if that is more.
pub(super) const LEAST_SPEED: f32 = 2.0;
/// It waits so much of its radius behind another, which leaves a queue room to give way.
const COMFORT: f32 = 0.15;
/// Where it must slide, it aims so many times as far, so as to keep up its speed.
const SLIDING: f32 = 2.0;

/// What is around one disc. The planes of other discs come first.
#[derive(Default)]
pub(super) struct Contacts {
    planes: Vec<HalfPlane>,
    /// The numbers of those.
    discs: Vec<u32>,
}

impl FreeCrowd {
    /// Moves the disc at some place among the neighbours.
    #[inline]
    pub(super) fn move_body(&mut self, place: usize, seconds: f32, contacts: &mut Contacts) {
        let number = self.neighbours.all[place].number as usize;
        let body = &mut self.bodies[number];
        let (mut urge, is_frozen) =
            (body.urge(seconds, &self.outline), body.mobility == Mobility::Frozen);
        if let Some(landing) = body.landing {
            self.clear_landing(number, landing, urge);
        }
        let body = &mut self.bodies[number];
        if urge.velocity == Vec2::ZERO && (body.is_calm || is_frozen) {
            body.velocity = Vec2::ZERO;
            return;
        }
        let (speed, comfort) = (body.speed.max(LEAST_SPEED), COMFORT * body.radius);
        let reach = (speed * seconds).min(LONGEST_MOVE);
        self.find_discs(place, reach + comfort, contacts);
        let escape = self.find_walls(number, reach, contacts) + escape(contacts, &mut urge);
        if escape != Vec2::ZERO && !is_frozen {
            let velocity = (urge.velocity + escape / seconds).clamp_length_max(speed);
            urge = Urge { velocity, rank: urge.rank.min(CRAMPED), hops: urge.hops.max(8), ..urge };
        }
        if !contacts.discs.is_empty() {
            // It meets those that are in its way along a wall, not through it.
            let along =
                half_planes::fit(&contacts.planes[contacts.discs.len()..], urge.velocity * seconds);
            let velocity = if contacts.planes.len() > contacts.discs.len() {
                along.normalize_or_zero() * urge.velocity.length()
            } else {
                urge.velocity
            };
            self.meet_discs(
                number,
                &Urge { velocity, ..urge },
                if urge.is_yielding { 0.0 } else { comfort },
                contacts,
            );
        }
        if is_frozen {
            return;
        }

        let (body, wanted) =
            (&mut self.bodies[number], (urge.velocity * seconds).clamp_length_max(reach));
        let mut moved = half_planes::fit(&contacts.planes, wanted);
        if moved != wanted && body.is_nimble && !urge.is_yielding {
            moved = half_planes::fit(&contacts.planes, wanted * SLIDING)
                .clamp_length_max(wanted.length());
        }
        (body.velocity, body.is_calm) =
            (moved / seconds, wanted == Vec2::ZERO && escape == Vec2::ZERO);
        let neighbour = &mut self.neighbours.all[place];
        neighbour.velocity = body.velocity;
        if !body.is_self_moved {
            neighbour.middle += moved;
        }
    }

    /// Meets those that are where one would come out of its next step.
    #[inline(never)]
    fn clear_landing(&mut self, number: usize, (landing, floor): (Vec2, i32), urge: Urge) {
        let Self { neighbours, bodies, .. } = self;
        let (radius, onward) =
            (bodies[number].radius, (landing - bodies[number].middle).normalize_or(Vec2::X));
        let range = radius + neighbours.widest + neighbours.longest_move;
        neighbours.around((landing, floor), range, |_, it| {
            if it.middle.distance(landing) < radius + it.radius
                && let Ok([body, other]) = bodies.get_disjoint_mut([number, it.number as usize])
            {
                let toward = (it.middle - landing + onward * radius).normalize_or(onward);
                body.meet(other, toward, &Urge { velocity: toward * body.speed, ..urge });
                body.hindrance.on_landing = true;
            }
            false
        });
    }

    /// Lists those that are within some `gap` of one.
    #[inline]
    fn find_discs(&self, place: usize, gap: f32, Contacts { planes, discs }: &mut Contacts) {
        let own = self.neighbours.all[place];
        planes.clear();
        discs.clear();
        // Any that has moved is still in the bin that it began in.
        let range = own.radius + self.neighbours.widest + gap + self.neighbours.longest_move;
        self.neighbours.around((own.middle, own.floor), range, |other_place, other| {
            let (between, touch) = (other.middle - own.middle, own.radius + other.radius);
            if between.length_squared() < (touch + gap) * (touch + gap) && other_place != place {
                let distance = between.length();
                let toward =
                    if distance > 1e-4 { between / distance } else { self.any_way(own.number) };
                planes.push(HalfPlane { toward, gap: distance - touch });
                discs.push(other.number);
            }
            discs.len() == MOST_CONTACTS
        });
    }

    #[cold]
    fn any_way(&self, number: u32) -> Vec2 {
        let body = &self.bodies[number as usize];
        let bits = scramble(body.order ^ u64::from(body.middle.x.to_bits()) << 20);
        Vec2::new(f32::from(bits as i16), f32::from((bits >> 16) as i16)).normalize_or(Vec2::X)
    }

    /// Lists those within its `reach`. Returns the move that would take it clear of any that it is too near.
    #[inline]
    fn find_walls(&self, number: usize, reach: f32, contacts: &mut Contacts) -> Vec2 {
        let (body, mut escape) = (&self.bodies[number], Vec2::ZERO);
        body.walls.around(&self.outline, body.in_cell).for_each(|(toward, distance)| {
            let gap = distance - body.clearance;
            if gap < reach {
                contacts.planes.push(HalfPlane { toward, gap: gap.max(0.0) });
                escape += if gap < -SLOP { toward * gap } else { Vec2::ZERO };
            }
        });
        escape
    }

    /// Meets those in its way, and leaves no gap below zero.
    #[inline]
    fn meet_discs(&mut self, number: usize, urge: &Urge, comfort: f32, contacts: &mut Contacts) {
        for (plane, &other) in contacts.planes.iter_mut().zip(&contacts.discs) {
            let (overlaps, closing) = (plane.gap < -SLOP, urge.velocity.dot(plane.toward));
            let is_in_way =
                closing > 0.0 && closing * closing > 0.01 * urge.velocity.length_squared();
            plane.gap = plane.gap.max(0.0);
            if (overlaps || is_in_way)
                && let Ok([body, other]) = self.bodies.get_disjoint_mut([number, other as usize])
            {
                if is_in_way && body.meet(other, plane.toward, urge) {
                    plane.gap = (plane.gap - comfort).max(0.0);
                }
                if overlaps {
                    (body.hindrance.is_cramped, other.is_calm) = (true, false);
                    // A pile could never spread if no part of it might move toward another.
                    plane.gap = if other.mobility == Mobility::Yielding { f32::MAX } else { 0.0 };
                }
            }
        }
    }
}

/// Its half of the move that would take it out of any overlaps. Nor does it press further into those.
#[inline]
fn escape(contacts: &Contacts, urge: &mut Urge) -> Vec2 {
    let mut escape = Vec2::ZERO;
    for plane in contacts.planes.iter().filter(|it| it.gap < -SLOP) {
        urge.velocity -= plane.toward * urge.velocity.dot(plane.toward).max(0.0);
        escape += plane.toward * (plane.gap - SLOP) / 2.0;
    }
    escape
}
