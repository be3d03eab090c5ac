//! A request worked out for one grid: the nodes where a route may start, end, and never go.

use super::{
    best_first::{Target, Verdict},
    estimator::{Estimator, Spread},
    metric::squared_distance,
    route::Leg,
};
use crate::{
    Algorithm, Approach, Bounds, Cell, Grid, Moves, NoRoute, Request,
    grid::{Bits, Cells, Footprint, Layer, Node, cells_between},
};

pub(super) struct Quest {
    pub start: Node,
    pub ends: Ends,
    /// The nodes to avoid, in order.
    pub barred: Vec<Node>,
    /// The work that finding the ends took.
    pub effort: u64,
    /// What the heuristic knows of each link.
    entrances: Vec<(Cell, u64)>,
    /// The layer's bits with the barred nodes closed.
    masked: Option<Box<Bits>>,
}

pub(super) enum Ends {
    One(Node),
    Many(Box<Many>),
}

pub(super) struct Many {
    /// In order.
    pub nodes: Vec<Node>,
    pub spread: Spread,
    /// Whether the nodes are only the closest that may be reached.
    pub fall_short: bool,
    /// The goals to come close to, if the request settles for that.
    beacons: Vec<Cell>,
    bounds: Bounds,
}

/// The nodes at which a unit would cover any of some cells, in order.
pub(crate) fn barred(cells: &Cells, layer: &Layer, avoided: &[Cell]) -> Vec<Node> {
    let footprint = Footprint::new(&layer.profile, cells.shape);
    let covering = avoided.iter().flat_map(|&cell| footprint.over(cell));
    let mut nodes: Vec<_> = covering.filter_map(|cell| cells.bounds.node(cell)).collect();
    nodes.sort_unstable();
    nodes
}

/// Whether a profile can stand on a cell that is not barred.
#[inline]
pub(crate) fn is_free(cells: &Cells, layer: &Layer, barred: &[Node], cell: Cell) -> bool {
    layer.is_open(cells, cell)
        && cells.bounds.node(cell).is_some_and(|node| barred.binary_search(&node).is_err())
}

/// The node of a cell where a route can begin.
#[inline]
pub(crate) fn start_node(grid: &Grid, layer: &Layer, start: Cell) -> Result<Node, NoRoute> {
    let cells = layer.cells(grid);
    match cells.bounds.node(start) {
        Some(node) if layer.is_open(cells, start) => Ok(node),
        _ if grid.terrain().is_empty() => Err(NoRoute::EmptyGrid),
        _ if grid.bounds().contains(start) => Err(NoRoute::StartBlocked),
        _ => Err(NoRoute::StartOutside),
    }
}

impl Quest {
    #[inline]
    pub fn new(grid: &Grid, layer: &Layer, request: &Request) -> Result<Self, NoRoute> {
        let mut quest = Self::find_ends(grid, layer, request)?;
        // The half of a search that starts at the goal would need the links' other ends.
        if layer.prices.linked && request.algorithm != Algorithm::Bidirectional {
            let (cells, estimator) = (layer.cells(grid), quest.estimator(grid, layer, request));
            quest.entrances =
                estimator.entrances(cells, layer, cells.bounds.cell(quest.nodes()[0]));
        }
        Ok(quest)
    }

    fn find_ends(grid: &Grid, layer: &Layer, request: &Request) -> Result<Self, NoRoute> {
        let (cells, start) = (layer.cells(grid), start_node(grid, layer, request.start)?);
        let mut barred =
            request.avoided.as_deref().map_or_else(Vec::new, |it| barred(cells, layer, it));
        barred.retain(|&node| node != start);
        // A named algorithm is there to be watched, so it finds out for itself.
        let may_reach = layer.reach_from(cells, start, request.algorithm == Algorithm::Auto);
        let is_free = |cell| is_free(cells, layer, &barred, cell);
        let why_none = || match request.goals() {
            [] => NoRoute::NoGoal,
            goals if goals.iter().any(|&goal| grid.bounds().contains(goal)) => NoRoute::GoalBlocked,
            _ => NoRoute::GoalOutside,
        };
        if let (&[goal], Approach::ON) = (request.goals(), request.approach) {
            let node = cells.bounds.node(goal).filter(|_| is_free(goal)).ok_or_else(why_none)?;
            return if may_reach(node) {
                Ok(Self {
                    start,
                    ends: Ends::One(node),
                    barred,
                    effort: 0,
                    entrances: Vec::new(),
                    masked: None,
                })
            } else {
                Err(NoRoute::Unreachable)
            };
        }

        let looked_at = std::cell::Cell::new(0);
        let is_end = |cell| {
            looked_at.update(|count| count + 1);
            is_free(cell) && cells.bounds.node(cell).is_some_and(&may_reach)
        };
        let mut groups: Vec<(Cell, Vec<Cell>)> = Vec::new();
        let mut any_free = false;
        for &goal in request.goals() {
            let free =
                near_enough(cells, layer, request.approach, goal).filter(|&cell| is_free(cell));
            let ends: Vec<_> =
                free.inspect(|_| any_free = true).filter(|&cell| is_end(cell)).collect();
            groups.extend((!ends.is_empty()).then(|| (cells.bounds.clamp(goal), ends)));
        }
        let settled = request.goals().iter().filter(|_| request.approach.or_closest);
        let beacons: Vec<_> = settled.map(|&goal| grid.bounds().clamp(goal)).collect();
        let fall_short = groups.is_empty();
        if fall_short {
            let closest: Vec<_> =
                beacons.iter().filter_map(|&goal| cells.closest(goal, is_end)).collect();
            let least = closest.iter().map(|found| found.0).min();
            let best = closest.into_iter().filter(|found| Some(found.0) == least);
            groups.extend(best.map(|(_, ends)| (ends[0], ends)));
        }
        if groups.is_empty() {
            return Err(if any_free { NoRoute::Unreachable } else { why_none() });
        }
        let ends = groups.iter().flat_map(|(_, ends)| ends);
        let mut nodes: Vec<_> = ends.filter_map(|&cell| cells.bounds.node(cell)).collect();
        nodes.sort_unstable();
        nodes.dedup();
        let landmarks = grid.landmarks_for(request);
        let spread = Spread::new(
            request.steering().fit(layer),
            &groups,
            landmarks.map(|it| it.sight(&nodes)),
        );
        let many = Many { nodes, spread, fall_short, beacons, bounds: cells.bounds };
        Ok(Self {
            start,
            ends: Ends::Many(Box::new(many)),
            barred,
            effort: looked_at.get() / 2,
            entrances: Vec::new(),
            masked: None,
        })
    }

    /// Lets a search jump in spite of barred nodes, if it is long enough to pay for a copy of the bits.
    pub fn mask(&mut self, cells: &Cells, layer: &Layer, work: &mut u64) {
        let (Some(bits), &Ends::One(end), [_, ..]) =
            (layer.even_bits(), &self.ends, &self.barred[..])
        else {
            return;
        };
        let effort = (cells.terrain.len() / 2048 + 2 * self.barred.len()) as u64;
        let steps =
            (cells.bounds.local(self.start) - cells.bounds.local(end)).abs().max_element() as u64;
        if layer.suits_jumps() && steps * steps / 8 >= effort {
            let mut masked = bits.clone();
            for cell in self.barred.iter().map(|&node| cells.bounds.local(node)) {
                if masked.is_open(cell) {
                    masked.flip(cell);
                }
            }
            (self.masked, *work) = (Some(Box::new(masked)), work.saturating_sub(effort));
        }
    }

    /// The bits for jumps, if there are any that keep off the barred nodes.
    #[inline]
    pub fn bits<'a>(&'a self, layer: &'a Layer) -> Option<&'a Bits> {
        self.masked.as_deref().or(layer.even_bits().filter(|_| self.barred.is_empty()))
    }

    /// The nodes where a route may end.
    #[inline]
    pub fn nodes(&self) -> &[Node] {
        match &self.ends {
            Ends::One(node) => std::slice::from_ref(node),
            Ends::Many(many) => &many.nodes,
        }
    }

    pub fn estimator<'a>(
        &'a self,
        grid: &'a Grid,
        layer: &Layer,
        request: &'a Request,
    ) -> Estimator<'a> {
        let spread = if let Ends::Many(many) = &self.ends { Some(&many.spread) } else { None };
        grid.estimator(request, layer, spread).by_entrances(&self.entrances)
    }
}

/// Whether a route of single moves keeps clear of barred nodes.
pub(crate) fn keeps_clear(
    cells: &Cells,
    layer: &Layer,
    barred: &[Node],
    start: Cell,
    legs: &[Leg],
) -> bool {
    let mut at = start;
    barred.is_empty()
        || legs.iter().all(|leg| {
            let step = layer
                .moves
                .position(leg.offset)
                .filter(|_| !leg.link)
                .map(|at| &layer.moves.list[at]);
            (0..leg.count).all(|_| {
                let is_free = |cell| is_free(cells, layer, barred, cell);
                let from = at;
                at = cells.shape.shift(from, leg.offset);
                step.map_or_else(
                    || is_free(at),
                    |step| layer.moves.take(step, from, is_free).is_some(),
                )
            })
        })
}

/// Whether a cell is within an approach's range of a goal, or `None` if it has no range.
pub(crate) fn is_in_range(
    layer: &Layer,
    approach: Approach,
    cell: Cell,
    goal: Cell,
) -> Option<bool> {
    let [least, most] = approach.range?;
    let diagonals = *layer.profile.moves() != Moves::Four;
    let gap = Footprint::new(&layer.profile, layer.moves.shape).gap(cell, goal, diagonals);
    Some((least.into()..=most.into()).contains(&gap))
}

/// The cells that are near enough to a goal.
fn near_enough(
    cells: &Cells,
    layer: &Layer,
    approach: Approach,
    goal: Cell,
) -> impl Iterator<Item = Cell> {
    let (footprint, bounds) = (Footprint::new(&layer.profile, cells.shape), cells.bounds);
    // Far enough out to be off any grid, and near enough for sums not to overflow.
    let goal = goal.clamp(Cell::splat(-1 << 28), Cell::splat(1 << 28));
    let reach = approach.range.map_or(0, |[_, most]| most.min(1 << 29) as i32 + footprint.reach());
    cells_between((goal - reach).max(bounds.min()), (goal + reach).min(bounds.max()))
        .filter(move |&cell| is_in_range(layer, approach, cell, goal).unwrap_or(true))
}

/// Which of a request's goals a route that ends at a cell is for.
pub(super) fn goal_served(grid: &Grid, layer: &Layer, request: &Request, end: Cell) -> Cell {
    let rank = |goal: &Cell| {
        let goal = grid.bounds().clamp(*goal);
        let suits = is_in_range(layer, request.approach, end, goal).unwrap_or(false);
        (!suits, squared_distance(grid.shape(), end, goal))
    };
    request.goals().iter().copied().min_by_key(rank).unwrap_or(end)
}

/// The best end that a search for [`Many`] has come to.
#[derive(Default)]
pub(super) struct Best {
    pub reached: Option<Node>,
    /// The squared distance to a goal, the cost, and the node.
    pub closest: Option<(u64, u64, Node)>,
}

pub(super) struct Finish<'a> {
    pub many: &'a Many,
    pub shape: crate::Shape,
    pub best: &'a mut Best,
}

impl Target for Finish<'_> {
    fn judge(&mut self, node: Node, g: u64) -> Verdict {
        if self.many.nodes.binary_search(&node).is_ok() {
            self.best.reached = Some(node);
            return Verdict::Stop;
        }
        // Regions can promise an end that one-way moves, or cells to avoid, then deny.
        let distance =
            |&goal: &Cell| squared_distance(self.shape, self.many.bounds.cell(node), goal);
        let here = self.many.beacons.iter().map(distance).min().map(|distance| (distance, g, node));
        self.best.closest = self.best.closest.into_iter().chain(here).min();
        Verdict::Expand
    }
}
