//! Which routes a tick's edits can affect, told without searching.

use super::{AgentState, Progress};
use crate::{
    geometry::{Bounds, Cell, STRAIGHT},
    graph::Effect,
    index::{IndexedMap, ViewRef},
    map::{Edit, Profile},
    query::Approach,
    route::Route,
    search::Estimator,
};

/// The edits of one tick, as one profile sees them.
pub(super) struct Impact<'a> {
    bounds: Bounds,
    pub view: ViewRef<'a>,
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
    pub fn new(map: &'a IndexedMap, profile: &Profile, edits: &[Edit]) -> Self {
        let (mut worse, mut better) = (Vec::new(), Vec::new());
        for effect in edits.iter().flat_map(|&edit| Effect::possible(edit, profile, map.shape())) {
            Cluster::gather(if effect.is_cheaper { &mut better } else { &mut worse }, effect.cell);
        }
        let view = map.view(Some(profile));
        let estimator = Estimator::tightest(&view);
        for cluster in worse.iter_mut().chain(&mut better) {
            cluster.cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
            let distances = cluster.cells.iter().map(|&at| estimator.between(cluster.centre(), at));
            cluster.radius = distances.max().unwrap_or(0);
        }
        Self { bounds: map.bounds(), view, estimator, worse, better }
    }

    pub fn improves_anything(&self) -> bool {
        !self.better.is_empty()
    }

    /// Whether a step that the agent has yet to take has become illegal or dearer.
    pub fn spoils(&self, progress: &Progress, route: &Route) -> bool {
        let (shape, mut start) = (self.view.shape(), progress.cell);
        !self.worse.is_empty()
            && progress.legs_ahead(Some(route)).any(|leg| {
                let (from, to) = (start, shape.shift(start, leg.span()));
                start = to;
                self.worse.iter().filter(|cluster| cluster.overlaps(from, to)).any(|cluster| {
                    (0..leg.count).any(|taken| {
                        let step = leg.step(shape, shape.shift(from, leg.offset * taken));
                        cluster.overlaps(step.from, step.to)
                            && (cluster.holds(step.to) || self.view.cost_of(step).is_none())
                    })
                })
            })
    }

    /// Whether a route by way of a better cell might beat what is left of the agent's.
    pub fn may_shorten(&self, agent: &AgentState) -> bool {
        let (view, Some(destination)) = (&self.view, &agent.intent.destination) else {
            return false;
        };
        // An opened cell also frees the diagonal beside it, which is under a step from passing it.
        let corner = (view.moves.longest() > STRAIGHT).then_some(STRAIGHT * view.prices.cheapest);
        // Only where the route must end on one of a few cells is the way on from a cluster bounded.
        let ends = Some(destination.goals.cells())
            .filter(|goals| destination.approach == Approach::ON && goals.len() <= 16);
        self.better.iter().any(|cluster| {
            let to_cluster = |&end: &Cell| {
                self.estimator.between(end, cluster.centre()).saturating_sub(cluster.radius)
            };
            let inside = ends.into_iter().flatten().filter(|&&goal| self.bounds.contains(goal));
            let by_way =
                to_cluster(&agent.progress.cell) + inside.map(to_cluster).min().unwrap_or(0);
            agent.progress.short_at.is_some()
                || view.prices.cost(by_way.saturating_sub(corner.unwrap_or(0)))
                    < agent.progress.remaining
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
