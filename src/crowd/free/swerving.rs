//! Bends a disc's way round those that it is about to meet, well before they touch.

use super::{FreeCrowd, body::Body, neighbours::Neighbour, traffic::Passage};

/// It looks so many times its radius ahead, and at no more than so many others.
const SIGHT: f32 = 5.0;
const MOST_SEEN: u32 = 128;
/// It passes another at so many times the distance at which they would touch.
const MARGIN: f32 = 1.15;
/// In each look it takes up so much of the swerve that it needs, which keeps it from shaking.
const EASING: f32 = 0.4;
/// It bears right by so much for each oncoming agent but the first, and at most by so much.
const KEEPING_RIGHT: [f32; 2] = [0.05, 0.7];

impl FreeCrowd {
    /// How far a disc should bear to the left, for each cell that it goes on.
    pub(super) fn swerve(&self, own: &Neighbour) -> f32 {
        let body = &self.bodies[own.number as usize];
        let wanted = (self.sidestep(own, body) - self.keep_right(body)).clamp(-1.0, 1.0);
        body.swerve + (wanted - body.swerve) * EASING
    }

    /// It minds the traffic just ahead, on the side that it would move to, and further along its route.
    fn keep_right(&self, body: &Body) -> f32 {
        let near =
            Passage { point: body.middle + body.way * 3.0 - body.way.perp() * 1.5, way: body.way };
        let oncoming =
            self.traffic.against(near, body.floor) + self.traffic.against(body.ahead, body.floor);
        ((oncoming - 1.0) * KEEPING_RIGHT[0]).clamp(0.0, KEEPING_RIGHT[1])
            * (body.distance / 8.0).min(1.0)
    }

    /// Most of what it takes to miss those on either side, if all keep their velocities. They swerve too.
    fn sidestep(&self, own: &Neighbour, body: &Body) -> f32 {
        let &Body { way, speed, .. } = body;
        let sight = own.radius * SIGHT + self.neighbours.widest;
        let (mut needs, mut seen) = ([0.0_f32; 2], 0);
        self.neighbours.around(
            (own.middle + way * sight / 2.0, own.floor),
            sight * 0.55,
            |_, other| {
                let (between, closing) = (other.middle - own.middle, way * speed - other.velocity);
                let (ahead, time) =
                    (between.dot(way), between.dot(closing) / closing.length_squared().max(1e-6));
                let (miss, touch) =
                    (between - closing * time, (own.radius + other.radius) * MARGIN);
                if ahead > 0.0
                    && ahead < body.distance
                    && time > 0.0
                    && time * speed < sight
                    && miss.length_squared() < touch * touch
                    && !self.bodies[other.number as usize].has_settled_with(body)
                {
                    // Both must choose alike, so those who meet head on keep to the right.
                    let oncoming = (-other.velocity.dot(way) / speed).max(0.01);
                    let need =
                        &mut needs[usize::from(way.perp_dot(miss) + 0.3 * touch * oncoming >= 0.0)];
                    *need = need.max((touch - miss.length()) / (time * speed).max(touch) * 0.7);
                }
                seen += 1;
                seen == MOST_SEEN
            },
        );
        needs[0] - needs[1]
    }
}
