//! A heuristic fitted to one search.

use super::{Heuristic, LowerBound, NoBound, heuristic::Custom};
use crate::{
    geometry::{Bounds, Cell, DIAGONAL, Lattice, Metric, STRAIGHT, UNWEIGHTED, cubic},
    graph::View,
};

/// With more goals than this, taking the least of a formula costs more than it saves.
const MOST_CENTRES: usize = 16;

/// Of more links than this that beat a formula, only the cheapest one's cost is used.
pub(crate) const MOST_SHORTCUTS: usize = 16;

/// A link's ends and cost.
pub(crate) type Shortcut = (Cell, Cell, u64);

/// Many ends, as a heuristic sees them.
#[derive(Clone)]
pub(crate) struct GoalSet<B: LowerBound> {
    /// Cells, each with how much nearer than itself an end may be. With none, the formula gives 0.
    centres: Vec<(Cell, u64)>,
    /// What the lower bound knows of them, if there is one.
    goals: Option<B::Goals>,
}

impl<B: LowerBound> GoalSet<B> {
    /// Each group is a cell, and where the `ends` around it begin.
    pub fn new(
        estimator: Estimator<B>,
        groups: &[(Cell, usize)],
        ends: &[Cell],
        goals: Option<B::Goals>,
    ) -> Self {
        let radius = |(nth, &(centre, first)): (usize, &(Cell, usize))| {
            let own = &ends[first..groups.get(nth + 1).map_or(ends.len(), |next| next.1)];
            let furthest = own.iter().map(|&end| estimator.direct(end, centre)).max();
            (centre, furthest.unwrap_or(0) + estimator.rounding())
        };
        let centres = match estimator.source {
            _ if ends.len() <= MOST_CENTRES => ends.iter().map(|&end| (end, 0)).collect(),
            Source::Metric(_) if groups.len() <= MOST_CENTRES => {
                groups.iter().enumerate().map(radius).collect()
            }
            _ => Vec::new(),
        };
        Self { centres, goals }
    }
}

/// What a search may assume of its heuristic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quality {
    /// F never falls, so a cell's first expansion is by its cheapest route.
    Consistent,
    /// It never overestimates, but a cell may need expanding again.
    Admissible,
    Overestimates,
}

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Metric(Metric),
    Custom(&'a Custom),
}

/// A heuristic fitted to a view, in the units of the view's prices.
pub(crate) struct Estimator<'a, B: LowerBound = NoBound> {
    source: Source<'a>,
    bounds: Bounds,
    lattice: Lattice,
    /// What each floor between two cells adds to the formula, and the least that it costs alone.
    pub(super) floor_lengths: [u64; 2],
    /// Whether the moves are those of [`cubic`], which then is the formula.
    pub(super) is_cubic: bool,
    cheapest: u64,
    weight: u64,
    pub quality: Quality,
    pub lower_bound: Option<&'a B>,
    bound_weight: u64,
    /// Takes the place of the cell that it is asked to aim at.
    goal_set: Option<&'a GoalSet<B>>,
    /// The least that a route costs if it takes a link which beats the formula.
    cap: u64,
    /// In place of the cap: where each such link begins, and the least that a route from there costs.
    entrances: &'a [(Cell, u64)],
}

impl<B: LowerBound> Clone for Estimator<'_, B> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<B: LowerBound> Copy for Estimator<'_, B> {}

impl Estimator<'static> {
    /// The `auto` formula, which knows nothing of links.
    pub fn tightest(view: &View) -> Self {
        static AUTO: Heuristic = Heuristic::AUTO;
        AUTO.fit(view)
    }

    /// No guess at all.
    pub fn zero(view: &View) -> Self {
        static ZERO: Heuristic = Heuristic::ZERO;
        ZERO.fit(view)
    }
}

impl<'a, B: LowerBound> Estimator<'a, B> {
    /// Far above any real distance, and far enough below `u64::MAX` to add one to.
    const CEILING: u64 = 1 << 62;

    /// The weights are those of the formula and of any lower bound.
    pub(super) fn new(
        source: Source<'a>,
        view: &View,
        [weight, bound_weight]: [u64; 2],
        quality: Quality,
    ) -> Self {
        Self {
            source,
            bounds: view.bounds(),
            lattice: view.lattice(),
            floor_lengths: [0; 2],
            is_cubic: false,
            cheapest: view.cheapest_unit(),
            weight,
            quality,
            lower_bound: None,
            bound_weight,
            goal_set: None,
            cap: Self::CEILING,
            entrances: &[],
        }
    }

    pub fn with_goal_set(self, goal_set: Option<&'a GoalSet<B>>) -> Self {
        Self { goal_set, ..self }
    }

    /// The `shortcuts` come cheapest first. `detour` gives the least that a route by one costs besides that.
    pub fn allowing_for_links(
        self,
        shortcuts: &[Shortcut],
        detour: impl Fn(Cell, Cell) -> u64,
    ) -> Self {
        let cap = match shortcuts {
            [(.., cheapest), ..] if shortcuts.len() > MOST_SHORTCUTS => Some(*cheapest),
            _ => shortcuts.iter().map(|&(from, to, cost)| cost + detour(from, to)).min(),
        };
        Self {
            cap: cap.filter(|_| self.quality != Quality::Overestimates).unwrap_or(Self::CEILING),
            ..self
        }
    }

    /// Whether a link may cost less than the formula says of its ends.
    pub fn is_beaten_by(&self, (from, to, cost): Shortcut) -> bool {
        matches!(self.source, Source::Custom(_)) || cost < self.direct(from, to) + self.rounding()
    }

    /// What [`by_entrances`](Self::by_entrances) needs, or nothing if there are too many links to help.
    pub fn entrances(self, links: &[Shortcut], goal: Cell) -> Vec<(Cell, u64)> {
        if links.len() > MOST_SHORTCUTS || self.quality == Quality::Overestimates {
            return Vec::new();
        }
        let mut entrances: Vec<_> = links.iter().map(|&(from, ..)| (from, Self::CEILING)).collect();
        // Each round lets a route take one more link.
        for _ in 0..links.len() {
            let rest = |&(from, to, cost): &(Cell, Cell, u64)| {
                (from, cost + self.formula(to, goal).min(self.by_way_of(&entrances, to)))
            };
            let better: Vec<_> = links.iter().map(rest).collect();
            if std::mem::replace(&mut entrances, better) == entrances {
                break;
            }
        }
        entrances
    }

    /// Bounds a route by a link from where it is, which is much closer than the cap.
    pub fn by_entrances(self, entrances: &'a [(Cell, u64)]) -> Self {
        if entrances.is_empty() { self } else { Self { entrances, cap: Self::CEILING, ..self } }
    }

    #[inline]
    fn by_way_of(&self, entrances: &[(Cell, u64)], from: Cell) -> u64 {
        entrances
            .iter()
            .map(|&(entrance, rest)| self.direct(from, entrance) + rest)
            .min()
            .unwrap_or(self.cap)
    }

    /// How far rounding can take a formula from the triangle inequality.
    fn rounding(&self) -> u64 {
        (2 + self.weight / u64::from(UNWEIGHTED)) * self.cheapest
    }

    /// The formula alone, if the guess is just the greater of that and the lower bound to one cell.
    pub(super) fn apart_from_bound(self) -> Option<Self> {
        let plain = self.goal_set.is_none() && self.bound_weight == u64::from(UNWEIGHTED);
        self.lower_bound.filter(|_| plain).map(|_| Self { lower_bound: None, ..self })
    }

    /// No more than it makes of each step along the longer axis, of each along the shorter, and of any route.
    #[inline]
    pub fn as_octile(&self) -> [u64; 3] {
        let [straight, slant] = match self.source {
            Source::Metric(Metric::Octile) => [STRAIGHT, DIAGONAL - STRAIGHT],
            Source::Metric(Metric::Manhattan) => [STRAIGHT; 2],
            Source::Metric(Metric::Chebyshev | Metric::Hex) => [STRAIGHT, 0],
            _ => [0; 2],
        }
        .map(|length| length * self.weight / u64::from(UNWEIGHTED) * self.cheapest);
        [straight, slant, self.cap]
    }

    /// The metric, if the guess is just that times the cheapest terrain, or any lower bound.
    pub(super) fn plain_metric(&self) -> Option<Metric> {
        match self.source {
            _ if self.goal_set.is_some()
                || self.lattice.has_floors()
                || self.cap != Self::CEILING
                || !self.entrances.is_empty() =>
            {
                None
            }
            Source::Metric(metric)
                if self.weight == u64::from(UNWEIGHTED)
                    && (self.lower_bound.is_none() || self.bound_weight == self.weight) =>
            {
                Some(metric)
            }
            _ => None,
        }
    }

    #[inline]
    pub fn between(&self, from: Cell, to: Cell) -> u64 {
        let known = self.bound(from, to) * self.bound_weight / u64::from(UNWEIGHTED);
        self.formula(from, to).min(self.by_way_of(self.entrances, from)).max(known)
    }

    /// What the lower bound alone says, or 0.
    #[inline]
    pub fn bound(&self, from: Cell, to: Cell) -> u64 {
        let known = self.lower_bound.and_then(|lower_bound| {
            let from = self.bounds.node(from)?;
            Some(match self.goal_set.and_then(|set| set.goals.as_ref()) {
                Some(goals) => lower_bound.bound(from, goals),
                None => lower_bound.bound(from, &lower_bound.goals(&[self.bounds.node(to)?])),
            })
        });
        known.unwrap_or(0)
    }

    #[inline]
    pub fn formula(&self, from: Cell, to: Cell) -> u64 {
        let Some(goal_set) = self.goal_set else { return self.direct(from, to) };
        let toward =
            |&(centre, radius): &(Cell, u64)| self.direct(from, centre).saturating_sub(radius);
        goal_set.centres.iter().map(toward).min().unwrap_or(0)
    }

    #[inline]
    pub fn direct(&self, from: Cell, to: Cell) -> u64 {
        let (shape, mut floors) = (self.lattice.shape, 0);
        let length = match self.source {
            // A metric measures the plan, as seen from above.
            Source::Metric(metric) if self.lattice.has_floors() => {
                let [(from, low), (to, high)] = [from, to].map(|cell| self.lattice.project(cell));
                floors = u64::from(low.abs_diff(high));
                if self.is_cubic {
                    return (cubic((to - from).extend(high - low)) * self.cheapest)
                        .min(Self::CEILING);
                }
                metric.length(shape, from, to)
            }
            Source::Metric(metric) => metric.length(shape, from, to),
            // Shaved, because an honest √2 is a little more than our diagonal, and `f32` rounds.
            Source::Custom(custom) => {
                (f64::from((custom.steps)(from, to)) * STRAIGHT as f64 * (1.0 - 5e-7)).round()
                    as u64
            }
        };
        let weighted = length.saturating_mul(self.weight) / u64::from(UNWEIGHTED);
        let [added, alone] = self.floor_lengths.map(|length| length.saturating_mul(floors));
        weighted.saturating_add(added).max(alone).saturating_mul(self.cheapest).min(Self::CEILING)
    }
}
