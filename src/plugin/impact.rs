//! Which routes a tick's edits can affect, told without searching.

use super::Journey;
use crate::{
    Cell, Edit, Grid, Profile, Route,
    grid::{Layer, cost::STRAIGHT},
    search::{heuristic::Estimator, route::Leg},
};

/// The edits of one tick, as one profile sees them.
pub(super) struct Impact {
    pub profile: Profile,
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

impl Impact {
    pub fn new(grid: &Grid, profile: &Profile, edits: impl Iterator<Item = Edit>) -> Self {
        let price = |terrain| profile.price_or_most(terrain);
        let (mut worse, mut better) = (Vec::new(), Vec::new());
        for edit in edits.filter(|edit| price(edit.old) != price(edit.new)) {
            let clusters = if price(edit.new) > price(edit.old) { &mut worse } else { &mut better };
            Cluster::gather(clusters, edit.cell);
        }
        let estimator = Estimator::tightest(&grid.layer(Some(profile)));
        for cluster in worse.iter_mut().chain(&mut better) {
            cluster.cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
            let distances = cluster.cells.iter().map(|&at| estimator.between(cluster.centre(), at));
            cluster.radius = distances.max().unwrap_or(0);
        }
        Self { profile: profile.clone(), worse, better }
    }

    pub fn improves_anything(&self) -> bool {
        !self.better.is_empty()
    }

    /// Whether a step that the agent has yet to take has become illegal or dearer.
    pub fn spoils(&self, grid: &Grid, layer: &Layer, journey: &Journey, route: &Route) -> bool {
        let shape = grid.shape();
        let mut start = journey.cell;
        !self.worse.is_empty()
            && journey.legs_ahead(route).any(|Leg { offset, count }| {
                let (from, to) = (start, shape.shift(start, offset * count));
                start = to;
                self.worse.iter().filter(|cluster| cluster.overlaps(from, to)).any(|cluster| {
                    (0..count).any(|taken| {
                        let [a, b] = [taken, taken + 1].map(|n| shape.shift(from, offset * n));
                        cluster.overlaps(a, b)
                            && (cluster.holds(b) || layer.step_cost(&grid.cells, a, b).is_none())
                    })
                })
            })
    }

    /// Whether a route by way of a better cell might cost less than what is left of the agent's.
    pub fn may_shorten(&self, layer: &Layer, journey: &Journey, goal: Cell) -> bool {
        let estimator = Estimator::tightest(layer);
        // An opened cell also frees the diagonal beside it, which is under a step from passing it.
        let corner = (layer.moves.longest() > STRAIGHT).then_some(STRAIGHT * layer.prices.cheapest);
        self.better.iter().any(|cluster| {
            let to_cluster =
                |end| estimator.between(end, cluster.centre()).saturating_sub(cluster.radius);
            let by_way =
                (to_cluster(journey.cell) + to_cluster(goal)).saturating_sub(corner.unwrap_or(0));
            layer.prices.cost(by_way) < journey.remaining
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
