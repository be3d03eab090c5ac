//! Which routes a tick's edits can affect, told without searching.

use std::borrow::Cow;

use super::Journey;
use crate::{
    Approach, Cell, Edit, Grid, Profile, Route,
    grid::{Footprint, Layer, cost::STRAIGHT},
    search::estimator::Estimator,
};

/// The edits of one tick, as one profile sees them.
pub(super) struct Impact<'a> {
    grid: &'a Grid,
    pub layer: Cow<'a, Layer>,
    estimator: Estimator<'static>,
    /// Cells that closed, or got dearer.
    worse: Vec<Cluster>,
    /// Cells that opened, or got cheaper.
    better: Vec<Cluster>,
}

/// Nearby edits, so that each agent is tested against a few boxes and not against every cell.
struct Cluster {
    min: Cell,
    max: Cell,
    /// Sorted by row and column.
    cells: Vec<Cell>,
    /// How far the furthest of them is from the centre, by the `auto` heuristic.
    radius: u64,
}

impl<'a> Impact<'a> {
    pub fn new(grid: &'a Grid, profile: &Profile, edits: impl Iterator<Item = Edit>) -> Self {
        let price = |terrain| profile.price_or_most(terrain);
        let (mut worse, mut better) = (Vec::new(), Vec::new());
        for edit in edits.filter(|edit| price(edit.old) != price(edit.new)) {
            let clusters = if price(edit.new) > price(edit.old) { &mut worse } else { &mut better };
            Footprint::new(profile, grid.shape())
                .over(edit.cell)
                .for_each(|at| Cluster::gather(clusters, at));
        }
        let layer = grid.layer(Some(profile));
        let estimator = Estimator::tightest(&grid.cells, &layer);
        for cluster in worse.iter_mut().chain(&mut better) {
            cluster.cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
            let distances = cluster.cells.iter().map(|&at| estimator.between(cluster.centre(), at));
            cluster.radius = distances.max().unwrap_or(0);
        }
        Self { grid, layer, estimator, worse, better }
    }

    pub fn improves_anything(&self) -> bool {
        !self.better.is_empty()
    }

    /// Whether a step that the agent has yet to take has become illegal or dearer.
    pub fn spoils(&self, journey: &Journey, route: &Route) -> bool {
        let (shape, cells) = (self.grid.shape(), self.layer.cells(self.grid));
        let mut start = journey.cell;
        !self.worse.is_empty()
            && journey.legs_ahead(route).any(|leg| {
                let (from, to) = (start, shape.shift(start, leg.span()));
                start = to;
                self.worse.iter().filter(|cluster| cluster.overlaps(from, to)).any(|cluster| {
                    (0..leg.count).any(|taken| {
                        let step = leg.step(shape, shape.shift(from, leg.offset * taken));
                        cluster.overlaps(step.from, step.to)
                            && (cluster.holds(step.to) || self.layer.cost_of(cells, step).is_none())
                    })
                })
            })
    }

    /// Whether a route by way of a better cell might beat what is left of the agent's.
    pub fn may_shorten(&self, journey: &Journey) -> bool {
        let (layer, Some(wish)) = (&self.layer, &journey.wish) else { return false };
        // An opened cell also frees the diagonal beside it, which is under a step from passing it.
        let corner = (layer.moves.longest() > STRAIGHT).then_some(STRAIGHT * layer.prices.cheapest);
        // Only where the route must end on one of a few cells is the way on from a cluster bounded.
        let ends =
            Some(wish.goals()).filter(|goals| wish.approach == Approach::ON && goals.len() <= 16);
        self.better.iter().any(|cluster| {
            let to_cluster = |&end: &Cell| {
                self.estimator.between(end, cluster.centre()).saturating_sub(cluster.radius)
            };
            let inside =
                ends.into_iter().flatten().filter(|&&goal| self.grid.bounds().contains(goal));
            let by_way = to_cluster(&journey.cell) + inside.map(to_cluster).min().unwrap_or(0);
            journey.short_at.is_some()
                || layer.prices.cost(by_way.saturating_sub(corner.unwrap_or(0))) < journey.remaining
        })
    }
}

impl Cluster {
    const MOST: usize = 16;
    /// A cell this close to a cluster joins it.
    const REACH: i32 = 8;

    fn gather(clusters: &mut Vec<Self>, cell: Cell) {
        let full = clusters.len() == Self::MOST;
        let gap =
            |cluster: &Self| (cell.clamp(cluster.min, cluster.max) - cell).abs().max_element();
        match clusters.iter_mut().min_by_key(|cluster| gap(cluster)) {
            Some(nearest) if full || gap(nearest) <= Self::REACH => {
                (nearest.min, nearest.max) = (nearest.min.min(cell), nearest.max.max(cell));
                nearest.cells.push(cell);
            }
            _ => clusters.push(Self { min: cell, max: cell, cells: vec![cell], radius: 0 }),
        }
    }

    fn centre(&self) -> Cell {
        (self.min + self.max) / 2
    }

    /// Whether it meets the box around two cells.
    fn overlaps(&self, a: Cell, b: Cell) -> bool {
        a.min(b).cmple(self.max).all() && a.max(b).cmpge(self.min).all()
    }

    fn holds(&self, cell: Cell) -> bool {
        self.cells.binary_search_by_key(&(cell.y, cell.x), |cell| (cell.y, cell.x)).is_ok()
    }
}
