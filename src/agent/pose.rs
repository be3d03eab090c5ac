//! Where an agent is drawn.

/// A point of the plane of [`Shape::centre`](crate::Shape::centre) within its floor, then that floor,
/// and then the height of the ground. All four change evenly along a step.
pub(crate) type Point = glam::Vec4;

/// What always holds: the trail ends where the last tick left the agent, which is the point of its
/// stride if it has one. Nothing else depends on how far along the trail it is shown, so the frame
/// rate cannot change a game.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pose {
    /// The point that it was last shown at.
    pub shown: Point,
    pub(super) trail: Trail,
    /// How far the game has nudged a disc, which has yet to move so far if there is room.
    pub shove: glam::Vec2,
}

impl Pose {
    /// Where the last tick left it.
    #[inline]
    pub fn point(&self) -> Point {
        self.trail.to
    }

    #[inline]
    pub fn begin_tick(&mut self) {
        self.trail = Trail::at(self.point());
    }

    #[inline]
    pub fn move_to(&mut self, point: Point) {
        self.trail.to = point;
    }

    /// Where it was some fraction of the way through the last tick.
    #[inline]
    pub fn point_during_tick(&self, fraction: f32) -> Point {
        self.trail.point(fraction)
    }
}

/// An agent's way through the last tick, by the last cell centre that it passed. Interpolating
/// along this never cuts a corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Trail {
    from: Point,
    by: Option<Point>,
    pub to: Point,
}

impl Trail {
    pub fn at(point: Point) -> Self {
        Self { from: point, by: None, to: point }
    }

    pub fn pass(&mut self, centre: Point) {
        self.from = self.by.replace(centre).unwrap_or(self.from);
        self.to = centre;
    }

    #[inline]
    pub fn point(&self, fraction: f32) -> Point {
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
