//! A\* (Hart, Nilsson and Raphael, 1968), outward from one cell. With another queue, guess or kind of
//! successor it is also Dijkstra's algorithm, breadth-first, greedy and jump point search.

use std::cell::Cell as Shared;

use super::{
    Algorithm, BestFirst, Estimator, Frontier, Halt, LowerBound, NoBound, NodeTable, Pool, Quality,
    Scratch, StopRule, Successor, Watcher,
    jps::{self, Jps},
    pool::Lease,
    queue::{Buckets, Queue},
    slots::{MOST_DIRECT, Slots},
    successors::{ByMoveMasks, ByStepRule, ByWideMasks},
};
use crate::{
    geometry::{Cell, Metric, Node},
    graph::{Avoided, BitGrid, Direction, LINK, View},
    map::Edit,
    route::{Leg, legs},
};

/// What a search reads, but cannot hold while it is paused.
pub(crate) struct SearchSpace<'a, B: LowerBound = NoBound> {
    pub view: &'a View<'a>,
    pub estimator: Estimator<'a, B>,
    pub avoided: &'a Avoided,
    /// What jumps read, with the avoided nodes closed. `None` rules them out.
    pub bits: Option<&'a BitGrid>,
}

impl<'a> SearchSpace<'a> {
    /// For Dijkstra's algorithm.
    pub fn uninformed(view: &'a View<'a>, avoided: &'a Avoided) -> Self {
        Self { view, estimator: Estimator::zero(view), avoided, bits: None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Buckets,
    Heap,
    Fifo,
}

#[derive(Clone)]
pub(crate) struct AStar {
    pub scratch: Lease,
    pub source: Node,
    /// The cell that the heuristic aims at.
    aim: Cell,
    order: Order,
    direction: Direction,
    jumps: bool,
    slots: Option<Box<Slots>>,
    /// What its units, its heuristic and the size of its queue go by.
    prices: [u64; 3],
}

impl AStar {
    /// Queues the source. `ends` holds it and the cell to aim at.
    pub fn begin<W: Watcher>(
        pool: &Pool,
        space: &SearchSpace<impl LowerBound>,
        algorithm: Algorithm,
        (source, aim): (Node, Cell),
        direction: Direction,
        watcher: &mut W,
    ) -> Self {
        let SearchSpace { view, estimator, avoided, bits } = *space;
        let dearest_step = view.dearest_move();
        // H rises by no more than the step back costs, if there is one.
        let rise = match estimator.lower_bound {
            _ if view.prices.linked => u64::MAX,
            None => dearest_step + view.moves.longest() * view.prices.cheapest,
            Some(_) if view.is_reversible() => 2 * dearest_step,
            Some(_) => u64::MAX,
        };
        let jumps = algorithm == Algorithm::JumpPoint && bits.is_some();
        let order = match algorithm {
            Algorithm::BreadthFirst => Order::Fifo,
            Algorithm::Greedy => Order::Heap,
            _ if jumps || estimator.quality != Quality::Consistent || rise > Buckets::MAX_RISE => {
                Order::Heap
            }
            _ => Order::Buckets,
        };
        // A watcher and a lower bound need the nodes themselves.
        let has_slots = jumps
            && view.node_count() > MOST_DIRECT
            && !W::WATCHES
            && estimator.lower_bound.is_none();
        let mut search = Self {
            slots: has_slots.then(Box::default),
            scratch: pool.lease(),
            source,
            aim,
            order,
            direction,
            jumps,
            prices: price_range(view),
        };
        let first =
            Successor { node: search.slot(source), cell: view.bounds().cell(source), g: 0, via: 0 };
        let h = search.estimate(space, first.cell);
        let Scratch { table, buckets, heap, fifo, parents, .. } = &mut *search.scratch;
        if jumps && parents.len() < view.node_count() {
            *parents = vec![0; view.node_count()];
        }
        let dearest = dearest_step + view.prices.dearest_link;
        let longest = (view.node_count() as u64).saturating_mul(dearest);
        table.begin(view.node_count(), longest.min(NodeTable::LONGEST + dearest));
        // Jumps find the avoided nodes closed in their bits.
        for &node in avoided.nodes().iter().filter(|_| !jumps) {
            table.avoid(node);
        }
        let (estimate, stop_rule) = (|_, _| h, &mut { source });
        match order {
            Order::Buckets => {
                buckets.begin(h, rise);
                BestFirst { table, queue: buckets, estimate, stop_rule, watcher }.open(first);
            }
            Order::Heap => {
                let greedy = algorithm == Algorithm::Greedy;
                heap.begin(greedy, !greedy && estimator.quality == Quality::Admissible);
                BestFirst { table, queue: heap, estimate, stop_rule, watcher }.open(first);
            }
            Order::Fifo => {
                fifo.0.clear();
                BestFirst { table, queue: fifo, estimate, stop_rule, watcher }.open(first);
            }
        }
        search
    }

    /// The work that each node is charged.
    pub fn effort(&self, space: &SearchSpace<impl LowerBound>) -> u64 {
        let view = space.view;
        match view.masks {
            // On a huge map, jumps are long and miss the cache.
            _ if self.jumps => jps::EFFORT * if self.slots.is_some() { 3 } else { 1 },
            Some(_) if space.avoided.is_empty() => 1 + u64::from(self.order == Order::Heap),
            None if view.wide_masks.is_some() && space.avoided.is_empty() => {
                view.moves.list.len() as u64 / 4
            }
            _ => view.step_rule_effort(),
        }
    }

    /// What its table and its stop rule know a node by.
    #[inline]
    pub fn slot(&self, node: Node) -> Node {
        Slots::of(self.slots.as_deref(), node)
    }

    pub fn jumps(&self) -> bool {
        self.jumps
    }

    /// Whether it has reached no cell whose steps an edit has changed, so that it can go on as it is.
    pub fn is_untouched_by(&self, view: &View, edit: Edit, reads_landmarks: bool) -> bool {
        let is_reached =
            |cell| view.bounds().node(cell).is_some_and(|it| self.scratch.table.g(it).is_some());
        let mut is_untouched = self.prices == price_range(view) && view.repriced_by(edit).is_none();
        if is_untouched {
            view.each_effect(edit, |effect| {
                let changes_h =
                    matches!(edit, Edit::Link { .. }) || (reads_landmarks && effect.is_cheaper);
                is_untouched &= !changes_h && !view.affected_by(effect.cell).any(is_reached);
            });
        }
        is_untouched
    }

    /// H for a cell.
    pub fn estimate(&self, space: &SearchSpace<impl LowerBound>, cell: Cell) -> u64 {
        guess(&space.estimator, self.aim, self.direction, cell)
    }

    /// Runs the loop that is compiled for this kind of search.
    pub fn advance<W: Watcher>(
        &mut self,
        space: &SearchSpace<impl LowerBound>,
        stop_rule: &mut impl StopRule,
        watcher: &mut W,
        work: &mut u64,
    ) -> Halt {
        let SearchSpace { view, estimator, .. } = *space;
        let Scratch { table, buckets, heap, fifo, parents, .. } = &mut *self.scratch;
        let (aim, direction) = (self.aim, self.direction);

        let (shape, cheapest) = (view.shape(), view.cheapest_unit());
        let metric = estimator.plain_metric().filter(|_| !W::WATCHES);
        let aimed = view.bounds().node(aim).filter(|_| direction == Direction::Forward);
        let bound = estimator.lower_bound.zip(aimed).map(|(lower_bound, aim)| {
            let goals = lower_bound.goals(&[aim]);
            move |node| lower_bound.bound(node, &goals)
        });
        let (formula, quick_bound) = estimator
            .apart_from_bound()
            .filter(|_| bound.is_some())
            .map_or((estimator, None), |it| (it, bound));
        let estimate = move |node, cell| {
            guess(&formula, aim, direction, cell)
                .max(quick_bound.as_ref().map_or(0, |bound| bound(node)))
        };
        let metric = metric.filter(|_| bound.is_some() == estimator.lower_bound.is_some());
        if let Some(bits) = space.bits.filter(|_| self.jumps) {
            let parents = Shared::from_mut(&mut parents[..]).as_slice_of_cells();
            let graph = Jps {
                visitor: (),
                bits,
                bounds: view.bounds(),
                goal: aim - view.bounds().min(),
                parents,
                slots: self.slots.as_deref(),
            };
            if metric == Some(view.tightest.0) {
                let estimate = move |node, cell| {
                    bits.connectivity.length(cell, aim).max(bound.map_or(0, |bound| bound(node)))
                };
                return BestFirst { table, queue: heap, estimate, stop_rule, watcher }
                    .run(&graph, work);
            }
            return BestFirst { table, queue: heap, estimate, stop_rule, watcher }
                .run(&graph, work);
        }
        // The heuristics that `auto` picks get loops of their own, with the formula inlined.
        macro_rules! inlined {
            ($metric:ident, $moves:literal) => {{
                let formula = move |_, cell| Metric::$metric.length(shape, cell, aim) * cheapest;
                if let Some(bound) = bound {
                    let estimate = move |node, cell| formula(node, cell).max(bound(node));
                    let search = BestFirst { table, queue: buckets, estimate, stop_rule, watcher };
                    return run_on::<$moves>(search, space, direction, work);
                }
                let search =
                    BestFirst { table, queue: buckets, estimate: formula, stop_rule, watcher };
                run_on::<$moves>(search, space, direction, work)
            }};
        }
        match (self.order, metric, view.moves.list.len()) {
            (Order::Buckets, Some(Metric::Zero), _) => inlined!(Zero, 8),
            (Order::Buckets, Some(Metric::Manhattan), ..=4) => inlined!(Manhattan, 4),
            (Order::Buckets, Some(Metric::Hex), ..=6) => inlined!(Hex, 6),
            (Order::Buckets, Some(Metric::Octile), _) => inlined!(Octile, 8),
            (Order::Buckets, Some(Metric::Chebyshev), _) => inlined!(Chebyshev, 8),
            (Order::Buckets, Some(Metric::Knight), _) => inlined!(Knight, 8),
            (Order::Buckets, ..) => {
                let search = BestFirst { table, queue: buckets, estimate, stop_rule, watcher };
                run_on::<8>(search, space, direction, work)
            }
            (Order::Heap, ..) => {
                let search = BestFirst { table, queue: heap, estimate, stop_rule, watcher };
                run_on::<8>(search, space, direction, work)
            }
            (Order::Fifo, ..) => {
                let search = BestFirst { table, queue: fifo, estimate, stop_rule, watcher };
                run_on::<8>(search, space, direction, work)
            }
        }
    }

    /// The moves between the source and a node that the search has reached, as a walker takes them.
    pub fn legs(&self, space: &SearchSpace<impl LowerBound>, mut node: Node) -> Vec<Leg> {
        if let Some(bits) = space.bits.filter(|_| self.jumps) {
            return jps::legs(
                bits.connectivity,
                space.view.bounds(),
                (&self.scratch.parents, self.slots.as_deref()),
                [self.source, node],
            );
        }
        let mut legs = legs::reversed(std::iter::from_fn(|| {
            let leg;
            (leg, node) = self.step_back(space.view, node)?;
            Some(leg)
        }));
        if self.direction == Direction::Backward {
            legs.reverse();
        }
        legs
    }

    /// The move by which a node was reached, as a walker takes it, and the node at its other end.
    #[inline]
    pub fn step_back(&self, view: &View, node: Node) -> Option<(Leg, Node)> {
        step_back(&self.scratch.table, view, self.direction, [self.source, node])
    }
}

/// [`AStar::step_back`], for any search of single moves from a source.
#[inline]
pub(crate) fn step_back(
    table: &NodeTable,
    view: &View,
    direction: Direction,
    [source, node]: [Node; 2],
) -> Option<(Leg, Node)> {
    let (cell, forward) = (view.bounds().cell(node), direction == Direction::Forward);
    let (via, way) = ((node != source).then(|| table.via(node))?, if forward { 1 } else { -1 });
    if via != LINK {
        let offset = view.moves.list[usize::from(via)].axial;
        return Some((
            Leg::new(offset, 1),
            view.bounds().node(view.shape().shift(cell, -offset * way))?,
        ));
    }
    // The table does not say which link, but its cost does.
    let (g, mut best) = (table.g(node)?, None);
    let toward_source = if forward { Direction::Backward } else { Direction::Forward };
    view.each_link(cell, toward_source, |(other, _), cost| {
        let through = table
            .g(other)
            .map(|before| before + cost)
            .filter(|&it| it <= g && !table.is_avoided(other));
        best = best.max(through.map(|through| (through, other)));
    });
    best.map(|(_, other)| {
        (Leg::link(view.shape().offset(view.bounds().cell(other), cell) * way), other)
    })
}

fn price_range(view: &View) -> [u64; 3] {
    [view.prices.unit, view.prices.cheapest, view.dearest_move()]
}

#[inline]
fn guess(
    estimator: &Estimator<impl LowerBound>,
    aim: Cell,
    direction: Direction,
    cell: Cell,
) -> u64 {
    let (from, to) = if direction == Direction::Backward { (aim, cell) } else { (cell, aim) };
    estimator.between(from, to)
}

fn run_on<const MOVES: usize>(
    search: BestFirst<impl Queue, impl Fn(Node, Cell) -> u64, impl StopRule, impl Watcher>,
    &SearchSpace { view, avoided, .. }: &SearchSpace<impl LowerBound>,
    direction: Direction,
    work: &mut u64,
) -> Halt {
    let is_plain = avoided.is_empty() && direction == Direction::Forward;
    if let Some(masks) = view.wide_masks.as_deref().filter(|_| is_plain) {
        return search.run(&ByWideMasks { view, masks }, work);
    }
    match view.masks.as_deref().filter(|_| is_plain) {
        Some(masks) if view.prices.is_uniform() => {
            search.run(&ByMoveMasks::<MOVES, false> { view, masks }, work)
        }
        Some(masks) => search.run(&ByMoveMasks::<MOVES, true> { view, masks }, work),
        None => search.run(&ByStepRule { view, direction, avoids: !avoided.is_empty() }, work),
    }
}
