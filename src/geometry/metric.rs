//! The textbook distance formulas, in integers.

use glam::{IVec2, IVec3};

use super::{CUBE_DIAGONAL, Cell, DIAGONAL, MoveSet, STRAIGHT, Shape, Stagger};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Metric {
    Zero,
    Manhattan,
    Euclidean,
    Chebyshev,
    Octile,
    EuclideanSquared,
    Hex,
    Knight,
}

/// A weight of 1: weights are in thousandths.
pub(crate) const UNWEIGHTED: u32 = 1000;

impl Metric {
    /// The distance in units of length, rounded down.
    #[expect(clippy::inline_always, reason = "a constant metric must fold into the search loop")]
    #[inline(always)]
    pub fn length(self, shape: Shape, a: Cell, b: Cell) -> u64 {
        let (dx, dy) = (u64::from(a.x.abs_diff(b.x)), u64::from(a.y.abs_diff(b.y)));
        match self {
            Self::Zero => 0,
            Self::Manhattan => STRAIGHT * (dx + dy),
            Self::Chebyshev => STRAIGHT * dx.max(dy),
            Self::Octile => octile(DIAGONAL - STRAIGHT, a, b),
            Self::Euclidean => euclidean(shape, a, b) as u64,
            Self::EuclideanSquared => STRAIGHT * squared_distance(shape, a, b),
            Self::Hex => {
                let shape =
                    if shape == Shape::Square { Shape::Hex(Stagger::OddRows) } else { shape };
                STRAIGHT * hex_steps(shape.offset(a, b))
            }
            Self::Knight => STRAIGHT * knight_leaps(dx.max(dy), dx.min(dy)),
        }
    }

    /// The greatest weight at which no move is estimated above its length.
    ///
    /// Every metric but the squared one obeys the triangle inequality. So up to this weight it
    /// never overestimates a whole route either, and F never falls.
    pub fn safe_weight(self, moves: &MoveSet) -> u32 {
        if self == Self::EuclideanSquared {
            return 0;
        }
        let limits = moves.list.iter().map(|step| {
            let estimate = self.longest_of(moves.shape(), step.flat) * moves.scale();
            (step.length * u64::from(UNWEIGHTED)).checked_div(estimate).unwrap_or(u64::MAX)
        });
        limits.min().and_then(|weight| weight.try_into().ok()).unwrap_or(u32::MAX)
    }

    /// The most that it makes of an axial offset, from any cell, rounded up.
    fn longest_of(self, shape: Shape, offset: IVec2) -> u64 {
        let length = |from| match (self, shape.shift(from, offset)) {
            (Self::Euclidean, to) => euclidean(shape, from, to).ceil() as u64,
            (_, to) => self.length(shape, from, to),
        };
        length(IVec2::ZERO).max(length(IVec2::ONE))
    }

    /// What each floor between two cells adds to the metric at a safe weight, and the least that
    /// each costs by itself. No move is shorter than either says, so both bound a whole route.
    pub fn floor_lengths(self, weight: u32, moves: &MoveSet) -> [u64; 2] {
        let lengths = moves.list.iter().filter(|step| step.rise != 0).map(|step| {
            let flat = self.longest_of(moves.shape(), step.flat) * u64::from(weight);
            let whole = step.length / moves.scale();
            [whole.saturating_sub(flat.div_ceil(UNWEIGHTED.into())), whole]
                .map(|length| length / u64::from(step.rise.unsigned_abs()))
        });
        lengths.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]).unwrap_or_default()
    }

    /// The metric and weight that come closest to the true distance without passing it.
    pub fn tightest(moves: &MoveSet) -> (Self, u32) {
        let candidates: &[Self] = match moves.shape() {
            Shape::Square => &[Self::Knight, Self::Chebyshev, Self::Manhattan, Self::Octile],
            Shape::Hex(_) => &[Self::Hex],
        };
        let reach = |&(metric, weight): &(Self, u32)| -> u64 {
            let samples = [(60, 0), (54, 27), (42, 42)].map(IVec2::from);
            let length = |&to: &Cell| metric.length(moves.shape(), IVec2::ZERO, to);
            samples.iter().map(length).sum::<u64>() * u64::from(weight)
        };
        let weighted = candidates.iter().map(|&metric| (metric, metric.safe_weight(moves)));
        weighted.max_by_key(reach).unwrap_or((Self::Zero, UNWEIGHTED))
    }
}

/// The distance over open squares, where crossing a column and a row together costs `slant` more
/// than crossing one.
#[inline]
pub(super) fn octile(slant: u64, a: Cell, b: Cell) -> u64 {
    let (dx, dy) = (u64::from(a.x.abs_diff(b.x)), u64::from(a.y.abs_diff(b.y)));
    STRAIGHT * dx.max(dy) + slant * dx.min(dy)
}

/// The distance through open cubes, by moves to any of the 26 around.
#[inline]
pub(crate) fn cubic(offset: IVec3) -> u64 {
    let offset = offset.abs().as_u64vec3();
    let (long, short) = (offset.max_element(), offset.min_element());
    STRAIGHT * long
        + (DIAGONAL - STRAIGHT) * (offset.element_sum() - long - short)
        + (CUBE_DIAGONAL - DIAGONAL) * short
}

/// Between the cells' centres, in steps squared.
#[inline]
pub(crate) fn squared_distance(shape: Shape, a: Cell, b: Cell) -> u64 {
    let offset = shape.offset(a, b).as_i64vec2();
    let skew = if shape == Shape::Square { 0 } else { offset.x * offset.y };
    (offset.length_squared() + skew) as u64
}

/// Scaled by 1393 / √2, a hair under 985, or it would overestimate along diagonals. The product is
/// exact in an `f64` and square roots are correctly rounded, so every platform agrees.
#[inline]
fn euclidean(shape: Shape, a: Cell, b: Cell) -> f64 {
    ((DIAGONAL * DIAGONAL) as f64 / 2.0 * squared_distance(shape, a, b) as f64).sqrt()
}

#[inline]
pub(super) fn hex_steps(axial: IVec2) -> u64 {
    axial.x.abs().max(axial.y.abs()).max((axial.x + axial.y).abs()) as u64
}

/// The fewest leaps on an endless, open board. Edges and walls only add to it.
#[inline]
fn knight_leaps(long: u64, short: u64) -> u64 {
    match (long, short) {
        (1, 0) => 3,
        (2, 2) => 4,
        _ => {
            let at_least = long.div_ceil(2).max((long + short).div_ceil(3));
            // Each leap changes the colour of the square.
            at_least + (at_least + long + short) % 2
        }
    }
}
