//! Where an agent is drawn, in the plane of [`Shape::centre`](crate::Shape::centre).

use glam::Vec2;

/// What always holds: the trail ends where the last tick left the agent, which is the point of its
/// stride if it has one. Nothing else depends on how far along the trail it is shown, so the frame
/// rate cannot change a game.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pose {
    /// The point that the game was last known to show it at. At any other, the game has moved it.
    pub shown: Vec2,
    pub(super) trail: Trail,
}

impl Pose {
    /// Where the last tick left it.
    #[inline]
    pub fn point(&self) -> Vec2 {
        self.trail.to
    }

    /// Where it was some fraction of the way through the last tick.
    #[inline]
    pub fn point_during_tick(&self, fraction: f32) -> Vec2 {
        self.trail.point(fraction)
    }
}

/// An agent's way through the last tick, by the last cell centre that it passed. Interpolating
/// along this never cuts a corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Trail {
    from: Vec2,
    by: Option<Vec2>,
    pub to: Vec2,
}

impl Trail {
    pub fn at(point: Vec2) -> Self {
        Self { from: point, by: None, to: point }
    }

    pub fn pass(&mut self, centre: Vec2) {
        self.from = self.by.replace(centre).unwrap_or(self.from);
        self.to = centre;
    }

    #[inline]
    pub fn point(&self, fraction: f32) -> Vec2 {
        let by = self.by.unwrap_or(self.to);
        let first = self.from.distance(by);
        let along = fraction * (first + by.distance(self.to));
        if along < first {
            self.from.move_towards(by, along)
        } else {
            by.move_towards(self.to, along - first)
        }
    }
}
