//! The guess at the remaining cost that steers a search.

use std::{fmt, str::FromStr, sync::Arc};

use super::{Estimator, LowerBound, NoBound, Quality, estimator::Source};
use crate::{
    geometry::{Cell, Metric, UNWEIGHTED},
    graph::View,
    names::{UnknownName, by_name},
};

/// A guess at the cost from a cell to the goal: the H in F = G + H.
///
/// Each is a distance in straight steps, times the cheapest terrain on the grid, rounded down. One
/// that never overestimates is *admissible*, and gives a shortest route. The named ones are not
/// rescaled to suit the moves, so [`MANHATTAN`](Self::MANHATTAN) overestimates for diagonal moves;
/// [`Route::is_shortest`](crate::Route::is_shortest) then says `false`. On a grid with floors they
/// measure the plan, as seen from above.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let (grid, request) = (Grid::new(32, 32), Request::new((0, 0), (20, 9)));
/// let blind = grid.find(&request.clone().with_heuristic(Heuristic::ZERO))?;
/// let guided = grid.find(&request.with_heuristic(Heuristic::OCTILE))?;
/// assert!(guided.cost() == blind.cost() && 10 * guided.expanded() < blind.expanded());
/// # Ok::<(), NoRoute>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Heuristic {
    formula: Formula,
    weight: u32,
}

#[derive(Clone, Debug, PartialEq)]
enum Formula {
    Auto,
    Landmarks,
    Named(Metric),
    Custom(Custom),
}

#[derive(Clone)]
pub(super) struct Custom {
    pub steps: Arc<dyn Fn(Cell, Cell) -> f32 + Send + Sync>,
    admissible: bool,
}

impl PartialEq for Custom {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.steps, &other.steps)
    }
}

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Custom").field("admissible", &self.admissible).finish_non_exhaustive()
    }
}

impl Heuristic {
    /// The default: any index may answer, or else the tightest admissible heuristic for the moves.
    pub const AUTO: Self = Self::of(Formula::Auto);
    /// No guess at all, which makes A* into Dijkstra's algorithm.
    pub const ZERO: Self = Self::of(Formula::Named(Metric::Zero));
    /// Columns plus rows: exact for four-way moves on open ground.
    pub const MANHATTAN: Self = Self::of(Formula::Named(Metric::Manhattan));
    /// The straight line.
    pub const EUCLIDEAN: Self = Self::of(Formula::Named(Metric::Euclidean));
    /// The greater of columns and rows.
    pub const CHEBYSHEV: Self = Self::of(Formula::Named(Metric::Chebyshev));
    /// Diagonal steps, then straight ones: exact for eight-way moves on open ground.
    pub const OCTILE: Self = Self::of(Formula::Named(Metric::Octile));
    /// The straight line squared, which overestimates wildly.
    pub const EUCLIDEAN_SQUARED: Self = Self::of(Formula::Named(Metric::EuclideanSquared));
    /// Steps between hexes: exact on an open hex grid.
    pub const HEX: Self = Self::of(Formula::Named(Metric::Hex));
    /// A chess knight's fewest leaps: exact on an open board, away from its corners.
    pub const KNIGHT: Self = Self::of(Formula::Named(Metric::Knight));

    /// A bound from true distances to a few far cells, so it knows of walls and costs. Until
    /// [`prepare_for`](crate::Grid::prepare_for) or [`upkeep`](crate::Grid::upkeep) has measured those, it is the tightest formula.
    #[doc(alias("ALT", "differential"))]
    pub const LANDMARKS: Self = Self::of(Formula::Landmarks);

    /// Every heuristic that has a [`name`](Self::name).
    pub const NAMED: &[Self] = &[
        Self::AUTO,
        Self::ZERO,
        Self::MANHATTAN,
        Self::EUCLIDEAN,
        Self::CHEBYSHEV,
        Self::OCTILE,
        Self::EUCLIDEAN_SQUARED,
        Self::HEX,
        Self::KNIGHT,
        Self::LANDMARKS,
    ];

    const fn of(formula: Formula) -> Self {
        Self { formula, weight: UNWEIGHTED }
    }

    /// Your own distance from one cell to another, in straight steps. Its routes are not
    /// guaranteed shortest.
    pub fn custom(steps: impl Fn(Cell, Cell) -> f32 + Send + Sync + 'static) -> Self {
        Self::of(Formula::Custom(Custom { steps: Arc::new(steps), admissible: false }))
    }

    /// Like [`custom`](Self::custom), with your word that it never overestimates. Its routes are
    /// then shortest; it need not be consistent.
    pub fn custom_admissible(steps: impl Fn(Cell, Cell) -> f32 + Send + Sync + 'static) -> Self {
        Self::of(Formula::Custom(Custom { steps: Arc::new(steps), admissible: true }))
    }

    /// Multiplies the guess, to the nearest thousandth. Above 1 a search usually expands fewer
    /// cells, for a route at most that many times too costly. A negative or NaN weight counts as 0.
    #[must_use]
    pub fn weighted(self, weight: f32) -> Self {
        Self { weight: (weight * UNWEIGHTED as f32).round() as u32, ..self }
    }

    /// The weight.
    pub fn weight(&self) -> f32 {
        self.weight as f32 / UNWEIGHTED as f32
    }

    /// The name that [`str::parse`] takes, or `"custom"`.
    pub fn name(&self) -> &'static str {
        match self.formula {
            Formula::Auto => "auto",
            Formula::Landmarks => "landmarks",
            Formula::Named(Metric::Zero) => "zero",
            Formula::Named(Metric::Manhattan) => "manhattan",
            Formula::Named(Metric::Euclidean) => "euclidean",
            Formula::Named(Metric::Chebyshev) => "chebyshev",
            Formula::Named(Metric::Octile) => "octile",
            Formula::Named(Metric::EuclideanSquared) => "euclidean-squared",
            Formula::Named(Metric::Hex) => "hex",
            Formula::Named(Metric::Knight) => "knight",
            Formula::Custom(_) => "custom",
        }
    }

    pub(crate) fn is_admissible_on(&self, view: &View) -> bool {
        self.fit::<NoBound>(view).quality != Quality::Overestimates
    }

    pub(crate) fn asks_for_landmarks(&self) -> bool {
        self.formula == Formula::Landmarks
    }

    pub(crate) fn fit<B: LowerBound>(&self, view: &View) -> Estimator<'_, B> {
        let (source, weight, safe_weight, when_safe) = match &self.formula {
            Formula::Auto | Formula::Landmarks => {
                let (metric, safe) = view.tightest;
                let weight = u64::from(safe) * u64::from(self.weight) / u64::from(UNWEIGHTED);
                (Source::Metric(metric), weight, safe, Quality::Consistent)
            }
            Formula::Named(metric) => {
                let safe = metric.safe_weight(&view.moves);
                (Source::Metric(*metric), self.weight.into(), safe, Quality::Consistent)
            }
            Formula::Custom(custom) => {
                let safe = if custom.admissible { UNWEIGHTED } else { 0 };
                (Source::Custom(custom), self.weight.into(), safe, Quality::Admissible)
            }
        };
        // A lower bound can be exact, so no weight above 1 is safe for it.
        let is_safe = weight <= safe_weight.into()
            && !(self.asks_for_landmarks() && self.weight > UNWEIGHTED);
        let quality = if is_safe { when_safe } else { Quality::Overestimates };
        let mut estimator = Estimator::new(source, view, [weight, self.weight.into()], quality);
        if view.moves.changes_floors() && matches!(self.formula, Formula::Auto | Formula::Landmarks)
        {
            let lengths = view.tightest.0.floor_lengths(safe_weight, &view.moves);
            estimator.is_cubic = self.weight == UNWEIGHTED && view.moves.is_cubic();
            estimator.floor_lengths =
                lengths.map(|it| it * u64::from(self.weight) / u64::from(UNWEIGHTED));
        }
        estimator
    }
}

impl Default for Heuristic {
    fn default() -> Self {
        Self::AUTO
    }
}

impl FromStr for Heuristic {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        by_name(name, Self::NAMED, Self::name).cloned()
    }
}

/// As its name and its weight. A custom heuristic is code, and cannot be saved.
#[cfg(feature = "serde")]
impl serde::Serialize for Heuristic {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if matches!(self.formula, Formula::Custom(_)) {
            return Err(serde::ser::Error::custom("a custom heuristic cannot be saved"));
        }
        (self.name(), self.weight()).serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Heuristic {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (name, weight) = <(String, f32)>::deserialize(deserializer)?;
        name.parse().map(|named: Self| named.weighted(weight)).map_err(serde::de::Error::custom)
    }
}
