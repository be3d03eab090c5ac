//! What a disc does while it has no goal: it returns to where it was pushed from, or closes up
//! with the crowd that it came with. Either ends, so that all stand still at last.

use glam::Vec2;

use super::{
    body::Body,
    course::{Aim, AimKind},
    pushing::{CRAMPED, IDLE, Rank},
    trip::StallClock,
};

// These are in steps' time.
/// One that has been pushed lets the way clear for so long.
const LINGERING: f32 = 1.5;
/// It stops after so long with no progress, or so long in all since one on its way pushed it.
const PATIENCE: [f32; 2] = [3.0, 24.0];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rest {
    home: Option<Vec2>,
    /// Whether others have the same home, so that it only comes as near as it can.
    is_shared: bool,
    lingers: f32,
    stall: StallClock,
    effort: f32,
}

impl Rest {
    #[inline]
    pub fn at(home: Vec2) -> Self {
        Self { home: Some(home), ..Self::default() }
    }

    pub fn around(goal: Vec2) -> Self {
        Self { is_shared: true, ..Self::at(goal) }
    }

    #[inline]
    pub fn way_home(&self, from: Vec2) -> Option<Aim> {
        let is_trying =
            self.lingers <= 0.0 && self.stall.held_up < PATIENCE[0] && self.effort < PATIENCE[1];
        let point = self.home.filter(|it| is_trying && it.distance_squared(from) > 1e-6)?;
        Some(Aim { point, kind: AimKind::End, post: None })
    }

    /// One that cannot get home otherwise pushes those that are idle too.
    #[inline]
    pub fn rank(&self) -> Rank {
        if !self.is_shared && (1.0..PATIENCE[0]).contains(&self.stall.held_up) {
            CRAMPED
        } else {
            IDLE
        }
    }

    /// Takes in a move that took some steps' time.
    #[inline]
    pub fn review(&mut self, body: &Body, point: Vec2, steps: f32) {
        let Some(distance) = self.home.map(|it| it.distance(point)) else { return };
        if let Some(push) = body.push {
            (self.lingers, self.stall) = (LINGERING, StallClock::default());
            self.effort = if push.rank < CRAMPED { 0.0 } else { self.effort };
        } else if self.lingers > 0.0 {
            self.lingers -= steps;
        } else if body.distance > 0.0 {
            self.stall.gets_on(distance, steps);
            self.effort += steps;
        }
        self.is_shared |= body.hindrance.by_fellow;
        self.home.take_if(|_| {
            !self.is_shared && (body.hindrance.is_cramped || distance > 6.0 + 4.0 * body.radius)
        });
    }
}
