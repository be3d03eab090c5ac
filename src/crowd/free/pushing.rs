//! What one disc asks of another that is in its way.
//!
//! One that comes toward it, or is idle, is pushed back and aside. One that is going its way is only
//! lent its rank, so that the head of a queue has the right of any that wait in it.

use glam::Vec2;

use super::{body::Body, walls::Outline};

/// The lowest goes first. Its last bits count how many have passed it on.
pub(super) type Rank = u64;

pub(super) const HOP_BITS: u32 = 6;
/// The rank of one that has nowhere to go, and of one that pushes only to get out of an overlap.
pub(super) const IDLE: Rank = Rank::MAX << HOP_BITS;
pub(super) const CRAMPED: Rank = IDLE - (1 << HOP_BITS);

/// One that has been pushed does not come back for so many steps' time, which keeps it from shaking.
const HOLD: f32 = 0.7;

/// One pushes a row of two, and of so many more as its insistence rises. Past so many it has been held up for a while.
const LONGEST_ROW: u8 = 48;
const INSISTENT: u8 = 32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Push {
    pub rank: Rank,
    /// The direction away from the one that pushes.
    away: Vec2,
    /// How it is to move, or zero if it is only lent the rank.
    velocity: Vec2,
    /// For how many more seconds it holds, and in how many more moves it is to move.
    lasts: f32,
    moves: u8,
    /// To how many more in a row it may be passed on.
    hops: u8,
}

/// What a disc sets out to do in one move.
#[derive(Clone, Copy)]
pub(super) struct Urge {
    pub velocity: Vec2,
    pub rank: Rank,
    /// How many in a row it may push.
    pub hops: u8,
    pub is_yielding: bool,
}

impl Body {
    /// Its own, unless it is pushed. That wears off a little.
    #[inline]
    pub fn urge(&mut self, seconds: f32, outline: &Outline) -> Urge {
        let hops = 2 + (self.insistence * f32::from(LONGEST_ROW)) as u8;
        let own = Urge { velocity: self.wanted, rank: self.rank, hops, is_yielding: false };
        let Some(push) = self.push.take().filter(|it| it.rank < self.rank) else { return own };
        let push = self.way_out_of_corner(push, seconds, outline).unwrap_or(push);
        self.push = (push.lasts > 0.0).then(|| Push {
            lasts: push.lasts - seconds,
            moves: push.moves.saturating_sub(1),
            ..push
        });
        let lent = Urge { rank: push.rank + 1, hops: push.hops, ..own };
        match push.moves {
            _ if push.velocity == Vec2::ZERO => lent,
            0 => {
                let velocity = self.wanted - push.away * self.wanted.dot(push.away).min(0.0);
                Urge { velocity, hops: 0, is_yielding: true, ..lent }
            }
            _ => Urge {
                velocity: push.velocity.clamp_length_max(self.speed),
                is_yielding: true,
                ..lent
            },
        }
    }

    /// One that is pressed into a corner leaves by another side of its cell, and goes first until it has.
    #[inline]
    fn way_out_of_corner(&self, push: Push, seconds: f32, outline: &Outline) -> Option<Push> {
        let is_pressed =
            push.moves > 0 && push.hops > INSISTENT && self.walls.sides.count_ones() >= 2;
        let is_still = is_pressed && self.velocity.length() < 0.05 * self.speed;
        let sides = outline
            .among(!self.walls.sides)
            .filter(|it| is_still && it.normal.dot(push.away) > -0.72);
        let side = sides
            .max_by(|a, b| a.normal.dot(push.velocity).total_cmp(&b.normal.dot(push.velocity)))?;
        let way = (side.normal - self.in_cell).normalize();
        let (rank, lasts) = (push.rank.saturating_sub(2), 1.0 / self.speed);
        Some(Push {
            rank,
            away: way,
            velocity: way * self.speed,
            lasts,
            moves: (0.8 * lasts / seconds) as u8 | 1,
            hops: INSISTENT + 8,
        })
    }

    /// Asks another to make way, if it may. Tells whether it should keep its distance from that one.
    #[inline]
    pub fn meet(&mut self, other: &mut Self, toward: Vec2, urge: &Urge) -> bool {
        self.hindrance.by_fellow |= other.has_settled_with(self);
        self.hindrance.by_fixed |= other.is_fixed_for(self);
        if other.is_idle {
            let goal = self.middle + self.way * self.distance;
            self.hindrance.on_goal |=
                goal.distance_squared(other.middle) < (self.radius + other.radius).powi(2);
        } else {
            self.standstill = self.standstill.min(other.standstill);
        }
        let goes_first = urge.rank < other.rank.min(IDLE) && urge.hops > 0 && other.yields_to(self);
        let is_leaving =
            !other.is_idle && other.way.dot(toward) > -0.2 && other.speed >= self.speed * 0.8;
        if goes_first {
            let (way, speed) = urge.velocity.normalize_and_length();
            let aside = way.perp() * 0.4_f32.copysign(way.perp_dot(toward));
            let share = if is_leaving { 0.0 } else { (way.dot(toward) + 0.3).min(1.0) };
            other.take_push(Push {
                rank: urge.rank,
                away: toward,
                velocity: (toward + way * 0.8 + aside).normalize() * speed * share,
                lasts: HOLD / other.speed,
                moves: if is_leaving { 0 } else { 2 },
                hops: urge.hops - 1,
            });
            if !self.is_idle {
                other.standstill = other.standstill.min(self.standstill);
            }
            self.hindrance.rival =
                self.hindrance.rival.max((!is_leaving && !other.is_idle).then_some(other.rank));
        }
        !other.is_idle && (is_leaving || !goes_first)
    }

    #[inline]
    fn take_push(&mut self, push: Push) {
        let is_stronger = |old: Push| {
            let is_spent = old.moves == 0
                && (old.velocity == Vec2::ZERO || push.rank >> HOP_BITS == old.rank >> HOP_BITS);
            push.rank <= old.rank || is_spent
        };
        if self.push.is_none_or(is_stronger) {
            self.push = Some(push);
        }
    }
}
