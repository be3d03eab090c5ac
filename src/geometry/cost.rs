//! Integer costs, so that every platform ranks routes alike.

use std::{fmt, iter::Sum, ops::Add};

/// The length of a straight step, a step between hexes, and a leap.
pub(crate) const STRAIGHT: u64 = 985;
/// The length of a diagonal step. 1393 / 985 is √2 to 3 parts in 10⁷.
pub(crate) const DIAGONAL: u64 = 1393;
/// The length of a move along all three axes. 1706 / 985 is √3 to 4 parts in 10⁵.
pub(crate) const CUBE_DIAGONAL: u64 = 1706;
/// A move whose cost the game sets has its length in so many parts, which makes 120ths of a step exact.
pub(crate) const PARTS: u64 = 24;
/// The price of plain ground. Thousandths of it are exact, and so are 120ths.
pub(crate) const PLAIN: u32 = 3000;
/// The price of a hundredth of plain ground.
pub(crate) const HUNDREDTH: u32 = PLAIN / 100;

/// The price of a cost that is given as a multiple of plain ground.
///
/// From 1 up, a cost that is no simple fraction is kept to hundredths. That is within half a
/// percent, and leaves prices a common divisor, which keeps the bucket queue small.
pub(crate) fn price_of(cost: f32) -> u32 {
    let (cost, in_120ths) = (f64::from(cost), f64::from(cost) * 120.0);
    let is_simple = (in_120ths - in_120ths.round()).abs() <= in_120ths * 2e-7;
    let grain = f64::from(if cost < 1.0 || is_simple { 1 } else { HUNDREDTH });
    ((cost * f64::from(PLAIN) / grain).round() * grain) as u32
}

/// The inverse of [`price_of`].
pub(crate) fn multiple_of(price: u32) -> f32 {
    price as f32 / PLAIN as f32
}

pub(crate) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// What a route, or a part of one, costs. One straight step on plain ground is [`Cost::STEP`].
///
/// ```
/// # use bevy_courser::prelude::*;
/// let cost = Grid::new(8, 8).route((0, 0), (3, 1))?.cost();
/// assert!(cost <= Cost::from_steps(3.5));
/// assert_eq!(cost.to_string(), "3.41");
/// # Ok::<(), NoRoute>(())
/// ```
#[doc(alias("length", "weight"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(plugin, derive(bevy_reflect::Reflect))]
pub struct Cost(pub(crate) u64);

impl Cost {
    /// The cost of standing still.
    pub const ZERO: Self = Self(0);
    /// The cost of one straight step on plain ground.
    pub const STEP: Self = Self::of_price(PLAIN);

    /// The cost of so many straight steps on plain ground. Below zero or NaN it is [`ZERO`](Self::ZERO).
    pub const fn from_steps(steps: f64) -> Self {
        Self((steps * Self::STEP.0 as f64).round() as u64)
    }

    /// The cost of a straight step at a price.
    pub(crate) const fn of_price(price: u32) -> Self {
        Self(STRAIGHT * PARTS * price as u64)
    }

    /// The inverse of [`of_price`](Self::of_price).
    pub(crate) const fn price(self) -> u32 {
        (self.0 / (STRAIGHT * PARTS)) as u32
    }

    /// The cost as a number of straight steps on plain ground.
    pub fn in_steps(self) -> f64 {
        self.0 as f64 / Self::STEP.0 as f64
    }

    /// The difference, or zero if `other` is the greater.
    #[must_use]
    pub fn saturating_sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::ZERO, Add::add)
    }
}

/// Prints straight steps, to two decimals unless the format asks otherwise.
impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.*}", f.precision().unwrap_or(2), self.in_steps())
    }
}
