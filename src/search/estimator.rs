//! A heuristic fitted to one search.

use super::{
    heuristic::Custom,
    metric::{Metric, UNWEIGHTED},
};
use crate::{
    Cell, Cost, Grid, Request, Shape,
    grid::{Cells, Layer, cost::STRAIGHT},
    index::{Landmarks, Sight},
};

/// With more goals than this, taking the least of a formula costs more than it saves.
const MOST_CENTRES: usize = 16;

impl Grid {
    /// The H that a request's search gives each cell toward its first goal, or `None` if either is
    /// outside the grid.
    pub fn estimates<'a>(&'a self, request: &'a Request) -> impl Fn(Cell) -> Option<Cost> {
        let (layer, bounds) = (self.layer(request.profile.as_ref()), self.bounds());
        let (estimator, unit) = (self.estimator(request, &layer, None), layer.prices.unit);
        let goal = request.goals().first().copied().filter(|&goal| bounds.contains(goal));
        move |cell| {
            Some(Cost(
                estimator
                    .between(cell, goal.filter(|_| bounds.contains(cell))?)
                    .saturating_mul(unit),
            ))
        }
    }

    /// Whether a request's algorithm and heuristic are sure to find a shortest route on this grid.
    pub fn guarantees_shortest(&self, request: &Request) -> bool {
        let layer = self.layer(request.profile.as_ref());
        super::finds_shortest(request.algorithm, &layer, self.estimator(request, &layer, None))
    }

    pub(super) fn landmarks_for(&self, request: &Request) -> Option<&Landmarks> {
        let wanted = request.is_automatic() || request.steering().asks_for_landmarks();
        self.kept_layer(request.profile.as_ref()).filter(|_| wanted)?.index.landmarks.as_deref()
    }

    pub(super) fn estimator<'a>(
        &'a self,
        request: &'a Request,
        layer: &Layer,
        spread: Option<&'a Spread>,
    ) -> Estimator<'a> {
        let heuristic = request.steering();
        let mut estimator = Estimator { spread, ..heuristic.fit(layer) };
        if heuristic.asks_for_landmarks() && heuristic.weight > UNWEIGHTED {
            estimator.quality = Quality::Overestimates;
        }
        let goal = request.goals().first().filter(|_| spread.is_none()).unwrap_or(&request.start);
        let [start, goal] = [request.start, *goal];
        if !self.bounds().contains(start) || !self.bounds().contains(goal) {
            return estimator;
        }
        // The search from the goal needs the bound that the first link gives, and the other the last.
        let both = request.algorithm == crate::Algorithm::Bidirectional && spread.is_none();
        let detour = |from, to| {
            estimator.formula(to, goal).min(if both {
                estimator.formula(start, from)
            } else {
                u64::MAX
            })
        };
        estimator = estimator.allowing_for_links(&self.cells, layer, detour);
        // Where they know no more than the formula at the start, reading them costs more than it saves.
        let helps = |landmarks: &&Landmarks| {
            let guess = estimator.between(start, goal);
            // A leaper's formula breaks ties so well that a slightly better bound does worse.
            let margin = if layer.moves.only_walks() { 0 } else { guess / 8 };
            !request.is_automatic()
                || spread.is_some()
                || landmarks.between(start, goal) > guess + margin
        };
        let landmarks = self.landmarks_for(request).filter(helps);
        Estimator {
            landmarks: landmarks.map(|landmarks| (landmarks, heuristic.weight.into())),
            ..estimator
        }
    }
}

/// Many ends, as a heuristic sees them.
pub(crate) struct Spread {
    /// Cells, each with how much nearer than itself an end may be. With none, the formula gives 0.
    centres: Vec<(Cell, u64)>,
    sight: Option<Sight>,
}

impl Spread {
    /// Each group is a cell and the ends around it.
    pub fn new(estimator: Estimator, groups: &[(Cell, Vec<Cell>)], sight: Option<Sight>) -> Self {
        let ends = groups.iter().flat_map(|(_, ends)| ends);
        let radius = |(centre, ends): &(Cell, Vec<Cell>)| {
            let furthest = ends.iter().map(|&end| estimator.direct(end, *centre)).max();
            (*centre, furthest.unwrap_or(0) + estimator.rounding())
        };
        let centres = match estimator.source {
            _ if ends.clone().count() <= MOST_CENTRES => ends.map(|&end| (end, 0)).collect(),
            Source::Metric(_) if groups.len() <= MOST_CENTRES => {
                groups.iter().map(radius).collect()
            }
            _ => Vec::new(),
        };
        Self { centres, sight }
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

/// A heuristic fitted to a layer, in the units of the layer's prices.
#[derive(Clone, Copy)]
pub(crate) struct Estimator<'a> {
    source: Source<'a>,
    shape: Shape,
    cheapest: u64,
    weight: u64,
    pub quality: Quality,
    /// With their own weight.
    pub landmarks: Option<(&'a Landmarks, u64)>,
    /// Takes the place of the cell that it is asked to aim at.
    spread: Option<&'a Spread>,
    /// The least that a route costs if it takes a link which beats the formula.
    cap: u64,
    /// In place of the cap: where each such link begins, and the least that a route from there costs.
    entrances: &'a [(Cell, u64)],
}

impl<'a> Estimator<'a> {
    /// Far above any real distance, and far enough below `u64::MAX` to add one to.
    const CEILING: u64 = 1 << 62;

    pub(super) fn new(source: Source<'a>, layer: &Layer, weight: u64, quality: Quality) -> Self {
        let (shape, cheapest) = (layer.moves.shape, layer.prices.cheapest);
        Self {
            source,
            shape,
            cheapest,
            weight,
            quality,
            landmarks: None,
            spread: None,
            cap: Self::CEILING,
            entrances: &[],
        }
    }

    /// The `auto` formula, between any two cells.
    #[cfg(feature = "plugin")]
    pub fn tightest(cells: &Cells, layer: &Layer) -> Self {
        static AUTO: crate::Heuristic = crate::Heuristic::AUTO;
        AUTO.fit(layer).allowing_for_links(cells, layer, |_, _| 0)
    }

    /// `detour` gives the least that a route by a link costs besides the link.
    fn allowing_for_links(
        self,
        cells: &Cells,
        layer: &Layer,
        detour: impl Fn(Cell, Cell) -> u64,
    ) -> Self {
        let shortcuts = self.shortcuts(cells, layer);
        let cap = shortcuts.map(|(from, to, cost)| cost + detour(from, to)).min();
        Self {
            cap: cap.filter(|_| self.quality != Quality::Overestimates).unwrap_or(Self::CEILING),
            ..self
        }
    }

    /// The links that may cost less than the formula says of their ends, with their costs.
    fn shortcuts(self, cells: &Cells, layer: &Layer) -> impl Iterator<Item = (Cell, Cell, u64)> {
        let links =
            cells.links.all().map(|(from, to, price)| (from, to, layer.prices.of_link(price)));
        links.filter(move |&(from, to, cost)| {
            matches!(self.source, Source::Custom(_))
                || cost < self.direct(from, to) + self.rounding()
        })
    }

    /// What [`by_entrances`](Self::by_entrances) needs, or nothing if there are too many links to help.
    pub(super) fn entrances(self, cells: &Cells, layer: &Layer, goal: Cell) -> Vec<(Cell, u64)> {
        let links: Vec<_> = self.shortcuts(cells, layer).take(MOST_CENTRES + 1).collect();
        if links.len() > MOST_CENTRES || self.quality == Quality::Overestimates {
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
    pub(super) fn by_entrances(self, entrances: &'a [(Cell, u64)]) -> Self {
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

    /// The formula alone, if the guess is just the greater of that and the landmarks' bound to one cell.
    pub fn apart_from_landmarks(self) -> Option<Self> {
        let plain = self.spread.is_none() && self.landmarks?.1 == u64::from(UNWEIGHTED);
        plain.then_some(Self { landmarks: None, ..self })
    }

    /// The metric, if the guess is just that times the cheapest terrain, or any landmarks' bound.
    pub fn plain_metric(&self) -> Option<Metric> {
        match self.source {
            _ if self.spread.is_some()
                || self.cap != Self::CEILING
                || !self.entrances.is_empty() =>
            {
                None
            }
            Source::Metric(metric)
                if self.weight == u64::from(UNWEIGHTED)
                    && self.landmarks.is_none_or(|(_, weight)| weight == self.weight) =>
            {
                Some(metric)
            }
            _ => None,
        }
    }

    #[inline]
    pub fn between(&self, from: Cell, to: Cell) -> u64 {
        let known = self.landmarks.map_or(0, |(landmarks, weight)| {
            let sight = self.spread.and_then(|spread| spread.sight.as_ref());
            sight.map_or_else(|| landmarks.between(from, to), |sight| landmarks.toward(from, sight))
                * weight
                / u64::from(UNWEIGHTED)
        });
        self.formula(from, to).min(self.by_way_of(self.entrances, from)).max(known)
    }

    #[inline]
    fn formula(&self, from: Cell, to: Cell) -> u64 {
        let Some(spread) = self.spread else { return self.direct(from, to) };
        let toward =
            |&(centre, radius): &(Cell, u64)| self.direct(from, centre).saturating_sub(radius);
        spread.centres.iter().map(toward).min().unwrap_or(0)
    }

    #[inline]
    fn direct(&self, from: Cell, to: Cell) -> u64 {
        let length = match self.source {
            Source::Metric(metric) => metric.length(self.shape, from, to),
            // Shaved, because an honest √2 is a little more than our diagonal, and `f32` rounds.
            Source::Custom(custom) => {
                (f64::from((custom.steps)(from, to)) * STRAIGHT as f64 * (1.0 - 5e-7)).round()
                    as u64
            }
        };
        let weighted = length.saturating_mul(self.weight) / u64::from(UNWEIGHTED);
        weighted.saturating_mul(self.cheapest).min(Self::CEILING)
    }
}
