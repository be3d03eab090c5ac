//! Integer costs, so that every platform ranks routes alike.

use std::{fmt, iter::Sum, ops::Add};

/// The length of a straight step, a step between hexes, and a leap.
pub(crate) const STRAIGHT: u64 = 985;
/// The length of a diagonal step. 1393 / 985 is √2 to 3 parts in 10⁷.
pub(crate) const DIAGONAL: u64 = 1393;
/// The price of plain ground: terrain is priced in hundredths of it.
pub(crate) const PLAIN: u32 = 100;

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
    pub const STEP: Self = Self(STRAIGHT * PLAIN as u64);

    /// The cost of so many straight steps on plain ground. Below zero or NaN it is [`ZERO`](Self::ZERO).
    pub const fn from_steps(steps: f64) -> Self {
        Self((steps * Self::STEP.0 as f64).round() as u64)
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
