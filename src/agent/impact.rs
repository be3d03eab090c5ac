//! Which routes a tick's edits can affect, told without searching.

use super::{AgentState, Destination, Progress};
use crate::{
    geometry::{Bounds, Cell, Cost, STRAIGHT},
    graph::Direction,
    index::{IndexedMap, ViewRef},
    map::{Edit, Profile},
    query::Approach,
    route::{Leg, Route, legs},
    search::{Estimator, MOST_SHORTCUTS, Shortcut},
    tiles::Reach,
};

/// The edits of one tick, as one profile sees them.
pub(super) struct Impact<'a> {
    bounds: Bounds,
    pub view: ViewRef<'a>,
    estimator: Estimator<'static>,
    /// The ends and the cost of each link that beats the estimator, the cheapest first.
    shortcuts: Vec<Shortcut>,
    /// The distances to the cells that are better, and from them, once they have been measured.
    reaches: Option<[Reach; 2]>,
    /// Cells that closed, or got dearer.
    worse: Vec<Cluster>,
    /// Cells near which some step may have got worse, by a barrier, a height or a link.
    doubtful: Vec<Cluster>,
    /// Cells near which some step may have got better.
    better: Vec<Cluster>,
    /// Cells where anything but a link or a cost layer has changed, whether a walker feels it or not.
    touched: Vec<Cluster>,
    /// Whether a cost layer that the profile reads has changed.
    is_repriced: bool,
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
        let (view, mut is_repriced) = (map.view(Some(profile)), false);
        let [mut worse, mut doubtful, mut better, mut touched] = Default::default();
        for &edit in edits {
            match edit {
                Edit::Layer { .. } => {
                    is_repriced |= view.repriced_by(edit).is_some();
                    continue;
                }
                Edit::Terrain { cell, .. }
                | Edit::Height { cell }
                | Edit::Barrier { from: cell, .. } => {
                    Cluster::gather(&mut touched, cell);
                }
                Edit::Link { .. } => {}
            }
            view.each_effect(edit, |effect| {
                let hindered = if effect.is_terrain { &mut worse } else { &mut doubtful };
                Cluster::gather(
                    if effect.is_cheaper { &mut better } else { hindered },
                    effect.cell,
                );
            });
        }
        let estimator = Estimator::tightest(&view);
        for cluster in worse.iter_mut().chain(&mut better) {
            cluster.cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
            let distances = cluster.cells.iter().map(|&at| estimator.direct(cluster.centre(), at));
            cluster.radius = distances.max().unwrap_or(0);
        }
        let shortcuts = view.shortcuts(&estimator, true);
        Self {
            bounds: map.bounds(),
            view,
            estimator,
            shortcuts,
            reaches: None,
            worse,
            doubtful,
            better,
            touched,
            is_repriced,
        }
    }

    /// Whether a profile that reads cost layers might now do better. What is left of an agent's route
    /// leaves those out, so it is no measure of that.
    pub fn reprices(&self) -> bool {
        self.is_repriced || (self.view.profile.has_layers() && self.improves_anything())
    }

    pub fn improves_anything(&self) -> bool {
        !self.better.is_empty()
    }

    /// Whether a step that the agent has yet to take has become illegal or dearer.
    pub fn spoils(&self, progress: &Progress, route: &Route) -> bool {
        self.crosses_worse(progress, route) || self.costs_more(progress, route)
    }

    fn costs_more(&self, progress: &Progress, route: &Route) -> bool {
        let (view, mut at) = (&*self.view, progress.cell);
        let legs = || progress.legs_ahead(Some(route));
        // A step that changes floors passes cells that lie in no box around its ends.
        let is_near = |leg: Leg| {
            let from = at;
            at = view.shape().shift(from, leg.span());
            self.doubtful.iter().any(|cluster| cluster.overlaps(from, at))
        };
        let is_in_doubt = if view.moves.changes_floors() {
            !(self.doubtful.is_empty() && self.worse.is_empty())
        } else {
            !self.doubtful.is_empty() && legs().any(is_near)
        };
        is_in_doubt
            && legs::costs(view, progress.cell, legs(), |_| true)
                .is_none_or(|[bare, _]| view.prices.cost(bare) > progress.remaining)
    }

    fn crosses_worse(&self, progress: &Progress, route: &Route) -> bool {
        let (shape, mut start) = (self.view.shape(), progress.cell);
        !self.worse.is_empty()
            && progress.legs_ahead(Some(route)).any(|leg| {
                let (from, to) = (start, shape.shift(start, leg.span()));
                start = to;
                self.worse.iter().filter(|cluster| cluster.overlaps(from, to)).any(|cluster| {
                    (0..leg.count).any(|taken| {
                        let step =
                            leg.step(self.view.lattice(), shape.shift(from, leg.offset * taken));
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
        // Where diagonals are cheap, or lead between floors, that is under four.
        let corner = view.prices.cheapest
            * match view.moves.longest() {
                longest if !view.moves.is_ordinary() => 4 * longest,
                longest => STRAIGHT * u64::from(longest > STRAIGHT),
            };
        // Only where the route must end on one of a few cells is the way on from a cluster bounded.
        let ends = Some(destination.goals.cells())
            .filter(|goals| destination.approach == Approach::ON && goals.len() <= 16);
        self.better.iter().any(|cluster| {
            let bound = |ends| self.at_least(ends).saturating_sub(cluster.radius);
            let onward = |&goal: &Cell| bound([cluster.centre(), goal]);
            let inside = ends.into_iter().flatten().filter(|&&goal| self.bounds.contains(goal));
            let by_way = bound([agent.progress.cell, cluster.centre()])
                + inside.map(onward).min().unwrap_or(0);
            agent.progress.short_at.is_some()
                || view.prices.cost(by_way.saturating_sub(corner)) < agent.progress.remaining
        })
    }

    /// Measures true distances around the better cells, for agents with at most so far to go.
    pub fn measure(&mut self, furthest: Cost, work: &mut u64) {
        let (view, Some(tiled)) = (&self.view, self.view.tiled()) else { return };
        let cells =
            self.better.iter().flat_map(|it| &it.cells).flat_map(|&cell| view.affected_by(cell));
        let nodes: Vec<_> = cells.filter_map(|cell| view.bounds().node(cell)).collect();
        let (limit, share) = (furthest.0 / view.prices.unit, *work / 2);
        self.reaches = Some([Direction::Backward, Direction::Forward].map(|direction| {
            let mut left = share;
            let reach = Reach::new(&tiled, direction, &nodes, limit, &mut left);
            *work -= share - left;
            reach
        }));
    }

    /// Whether what it has [measured](Self::measure) shows that no better cell helps an agent.
    pub fn rules_out(&mut self, agent: &AgentState, work: &mut u64) -> bool {
        let (view, progress) = (&self.view, &agent.progress);
        let (Some([to, from]), Some(tiled), Some(Destination { goals, approach })) =
            (&mut self.reaches, view.tiled(), &agent.intent.destination)
        else {
            return false;
        };
        let is_too_long = |distance| view.prices.cost(distance) >= progress.remaining;
        let there = to.at_least(&tiled, [progress.cell; 2], work);
        let mut boxes = goals.targets().map(|target| approach.corners(view, target));
        is_too_long(there)
            || goals.cells().len() <= 4
                && boxes.all(|[min, max]| {
                    (max - min).max_element() < 32
                        && is_too_long(there + from.at_least(&tiled, [min, max], work))
                })
    }

    /// No route between two cells costs less. One by shortcuts has a first of them, and a last.
    fn at_least(&self, [from, to]: [Cell; 2]) -> u64 {
        let (direct, links) = (|a, b| self.estimator.direct(a, b), self.shortcuts.iter());
        let by_links = match self.shortcuts[..] {
            [(.., cheapest), ..] if links.len() > MOST_SHORTCUTS => Some(cheapest),
            _ => {
                let first =
                    links.clone().map(|&(entrance, _, cost)| direct(from, entrance) + cost).min();
                first.zip(links.map(|&(_, exit, _)| direct(exit, to)).min()).map(|(a, b)| a + b)
            }
        };
        direct(from, to).min(by_links.unwrap_or(u64::MAX))
    }

    /// Whether an edit lies where it could give an agent a shot or a touch, or take one away.
    pub fn may_move_ends(&self, agent: &AgentState) -> bool {
        let destination =
            agent.intent.destination.as_ref().filter(|it| it.approach.minds_the_map());
        destination.filter(|_| !self.touched.is_empty()).is_some_and(
            |Destination { goals, approach }| {
                let reach = self.view.footprint().reach() + 1;
                let mut boxes = goals.targets().map(|target| approach.corners(&self.view, target));
                boxes.any(|[min, max]| {
                    self.touched.iter().any(|it| it.overlaps(min - reach, max + reach))
                })
            },
        )
    }

    /// Whether the end of an agent's route was near enough to its goal, and is no longer.
    pub fn spoils_end(&self, agent: &AgentState, route: &Route) -> bool {
        let is_met = |it: &Destination| {
            it.approach.is_met(&self.view, route.goal(), it.goals.target_at(route.aim))
        };
        route.reaches && !agent.intent.destination.iter().all(is_met)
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
