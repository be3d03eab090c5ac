//! Lines of sight by geometry, which leaves those that only graze something undecided.

use super::{Frame, Rules, Spot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Certainty {
    fn from(is_so: bool) -> Self {
        if is_so { Self::Yes } else { Self::No }
    }
}

/// The segment between the centres of two cells of one floor.
#[derive(Clone, Copy)]
pub struct Line {
    pub frame: Frame,
    pub from: Spot,
    pub to: Spot,
}

impl Line {
    const MARGIN: f64 = 1e-7;

    /// The dot product of two offsets, where cells that share a side are 1 apart.
    fn dot(self, a: (i32, i32), b: (i32, i32)) -> f64 {
        let skew = if self.frame.stagger.is_some() { a.0 * b.1 + a.1 * b.0 } else { 0 };
        f64::from(a.0 * b.0 + a.1 * b.1) + f64::from(skew) / 2.0
    }

    /// The fractions of the way at which it enters and leaves a cell that has grown by a margin.
    fn span(self, spot: Spot, margin: f64) -> Option<[f64; 2]> {
        let (start, way) =
            (self.frame.offset(spot, self.from), self.frame.offset(self.from, self.to));
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for &side in self.frame.sides() {
            let (room, speed) = (0.5 + margin - self.dot(start, side), self.dot(way, side));
            if speed > 0.0 {
                leaves = leaves.min(room / speed);
            } else if speed < 0.0 {
                enters = enters.max(room / speed);
            } else if room < 0.0 {
                return None;
            }
        }
        (spot.2 == self.from.2 && enters <= leaves).then_some([enters, leaves])
    }

    pub fn enters(self, spot: Spot) -> Certainty {
        match [-Self::MARGIN, Self::MARGIN].map(|margin| self.span(spot, margin)) {
            [Some(_), _] => Certainty::Yes,
            [_, Some(_)] => Certainty::Maybe,
            _ => Certainty::No,
        }
    }

    /// Whether it goes from one cell straight into another.
    pub fn crosses(self, a: Spot, b: Spot) -> Certainty {
        let both = self.enters(a).min(self.enters(b));
        match [a, b].map(|spot| self.span(spot, Self::MARGIN)) {
            [Some([_, leaves]), Some([enters, _])] if (leaves - enters).abs() < 1e-4 => both,
            _ => both.min(Certainty::Maybe),
        }
    }
}

impl Rules<'_> {
    pub fn is_opaque(self, spot: Spot) -> bool {
        self.world.terrain(spot).is_some_and(|terrain| self.unit.finds_terrain_opaque(terrain))
    }

    /// Whether a cell's ground is above the line between two eyes.
    fn rises_above(self, line: Line, spot: Spot) -> Certainty {
        let Some([enters, leaves]) = line.span(spot, Line::MARGIN) else { return Certainty::No };
        let [way, centre] = [line.to, spot].map(|it| line.frame.offset(line.from, it));
        let abreast = line.dot(way, centre) / line.dot(way, way);
        let [first, last, ground] =
            [line.from, line.to, spot].map(|it| self.world.height(it) as f64);
        let excess = [enters, abreast, leaves]
            .map(|along| ground - self.unit.eye_height as f64 - first - (last - first) * along);
        if excess.iter().all(|&it| it > Line::MARGIN) {
            Certainty::Yes
        } else if excess.iter().all(|&it| it <= 0.0) {
            Certainty::No
        } else {
            Certainty::Maybe
        }
    }

    pub fn sees(self, from: Spot, to: Spot, ignored: &[Spot]) -> Certainty {
        let frame = self.world.frame;
        if from.2 != to.2 || !frame.contains(from) || !frame.contains(to) {
            return Certainty::No;
        }
        let line = Line { frame, from, to };
        let between =
            frame.spots().into_iter().filter(|it| it.2 == from.2 && *it != from && *it != to);
        let by_cells = between.filter(|it| !ignored.contains(it)).map(|spot| {
            line.enters(spot).min(self.rises_above(line, spot).max(self.is_opaque(spot).into()))
        });
        let opaque = self.world.barriers.iter().filter(|it| self.unit.finds_barrier_opaque(*it.1));
        let by_barriers = opaque.map(|(&(a, b), _)| line.crosses(a, b).max(line.crosses(b, a)));
        match by_cells.chain(by_barriers).max() {
            Some(Certainty::Yes) => Certainty::No,
            Some(Certainty::Maybe) => Certainty::Maybe,
            _ => Certainty::Yes,
        }
    }
}
