//! How near to a goal is near enough.

use super::{Certainty, Rules, Spot, Vertical};

#[derive(Clone, Copy, Debug)]
pub struct Reach {
    pub least: i32,
    pub most: i32,
    pub clear_shot: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub goal: Spot,
    pub size: (i32, i32),
}

impl Target {
    fn spots(self) -> Vec<Spot> {
        let ((x, y, floor), span) = (self.goal, |size: i32| (1 - size) / 2..=size / 2);
        let column = |dx| span(self.size.1).map(move |dy| (x + dx, y + dy, floor));
        span(self.size.0).flat_map(column).collect()
    }
}

impl Rules<'_> {
    /// The steps over open ground from the unit's edge to a cell.
    fn gap(self, at: Spot, part: Spot) -> i32 {
        let steps = |from| match self.world.frame.offset(from, part) {
            (x, y) if self.world.frame.stagger.is_some() => x.abs().max(y.abs()).max((x + y).abs()),
            (x, y) if self.unit.is_four_way() => x.abs() + y.abs(),
            (x, y) => x.abs().max(y.abs()),
        };
        self.footprint(at).into_iter().map(steps).min().unwrap()
    }

    fn touches(self, from: Spot, to: Spot, parts: &[Spot]) -> bool {
        let (frame, offset) = (self.world.frame, self.world.frame.offset(from, to));
        let toll = if frame.sides().contains(&offset) {
            self.barrier_toll(from, to)
        } else if frame.is_diagonal(offset) && !self.unit.is_four_way() {
            self.round_corner(
                [(to.0, from.1, from.2), (from.0, to.1, from.2)],
                |flank| parts.contains(&flank) || self.terrain_price(flank).is_some(),
                |flank| self.barrier_toll(from, flank).and(self.barrier_toll(flank, to)),
            )
        } else {
            None
        };
        toll.is_some() && (self.manages_slope(from, to) || self.manages_slope(to, from))
    }

    pub fn is_near_enough(self, at: Spot, target: Target, reach: Reach) -> Certainty {
        let (under, parts) = (self.footprint(at), target.spots());
        let gap = parts.iter().map(|&part| self.gap(at, part)).min().unwrap();
        if at.2 != target.goal.2 || !(reach.least..=reach.most).contains(&gap) {
            return Certainty::No;
        }
        let pairs = || under.iter().flat_map(|&from| parts.iter().map(move |&to| (from, to)));
        if gap == 1 && reach.most == 1 && !pairs().any(|(from, to)| self.touches(from, to, &parts))
        {
            return Certainty::No;
        }
        if gap == 0 || !reach.clear_shot {
            return Certainty::Yes;
        }
        let ignored = [&under[..], &parts[..]].concat();
        let in_range = pairs().filter(|&(_, to)| self.gap(at, to) <= reach.most);
        in_range.map(|(from, to)| self.sees(from, to, &ignored)).max().unwrap()
    }

    /// What `or_closest` makes as small as it can.
    pub fn remoteness(self, at: Spot, goal: Spot) -> u64 {
        let per_floor = if self.unit.vertical == Vertical::ByLinks { 1 << 32 } else { 1 };
        let floors = u64::from(at.2.abs_diff(goal.2));
        self.world.frame.squared_distance(at, goal) + floors * floors * per_floor
    }
}
