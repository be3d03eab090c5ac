//! A search over single moves, outward from one cell.

use std::cell::Cell as Shared;

use super::{
    best_first::{Arrival, BestFirst, Frontier, Halt, Target, Watcher},
    estimator::{Estimator, Quality},
    jumps::{self, Jumps},
    labels::LINK,
    metric::Metric,
    pool::{Lease, Pool, Scratch},
    queue::{Buckets, Queue},
    route::{Leg, reversed},
    steps::{ByteSteps, TerrainSteps},
};
use crate::{
    Algorithm, Cell,
    grid::{Bits, Cells, Layer, MoveSet, Node},
};

/// What a sweep reads, but cannot hold while it is paused.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub cells: &'a Cells,
    pub layer: &'a Layer,
    pub estimator: Estimator<'a>,
    /// The nodes to keep off, as if they were walls.
    pub barred: &'a [Node],
    /// What jumps read, with the barred nodes closed. `None` rules them out.
    pub bits: Option<&'a Bits>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Buckets,
    Heap,
    Fifo,
}

pub(crate) struct Sweep {
    pub scratch: Lease,
    pub source: Node,
    /// The cell that the heuristic aims at.
    aim: Cell,
    order: Order,
    /// The reversed moves, if the sweep runs from the goal.
    backward: Option<MoveSet>,
    jumps: bool,
}

impl Sweep {
    /// Queues the source. `ends` holds it and the cell to aim at.
    pub fn begin(
        pool: &Pool,
        setting: Setting,
        algorithm: Algorithm,
        (source, aim): (Node, Cell),
        backward: bool,
        watcher: &mut impl Watcher,
    ) -> Self {
        let Setting { cells, layer, estimator, barred, bits } = setting;
        let dearest_step = layer.moves.longest() * layer.prices.dearest;
        // H rises by no more than the step back costs, if there is one.
        let rise = match estimator.landmarks {
            _ if layer.prices.linked => u64::MAX,
            None => dearest_step + layer.moves.longest() * layer.prices.cheapest,
            Some(_) if layer.moves.is_symmetric() => 2 * dearest_step,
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
        let backward = backward.then(|| layer.moves.reversed());
        let mut sweep = Self { scratch: pool.lease(), source, aim, order, backward, jumps };
        let first = Arrival { node: source, cell: cells.bounds.cell(source), g: 0, via: 0 };
        let h = sweep.estimate(setting, first.cell);
        let Scratch { labels, buckets, heap, fifo, parents, .. } = &mut *sweep.scratch;
        if jumps && parents.len() < cells.terrain.len() {
            *parents = vec![0; cells.terrain.len()];
        }
        let dearest_link = cells.links.all().map(|link| layer.prices.of_link(link.2)).max();
        labels.begin(
            cells.terrain.len(),
            cells.terrain.len() as u64 * dearest_step.max(dearest_link.unwrap_or(0)),
        );
        for &node in barred {
            labels.bar(node);
        }
        let (estimate, target) = (|_, _| h, &mut { source });
        match order {
            Order::Buckets => {
                buckets.begin(h, rise);
                BestFirst { labels, queue: buckets, estimate, target, watcher }.open(first);
            }
            Order::Heap => {
                let greedy = algorithm == Algorithm::Greedy;
                heap.begin(greedy, !greedy && estimator.quality == Quality::Admissible);
                BestFirst { labels, queue: heap, estimate, target, watcher }.open(first);
            }
            Order::Fifo => {
                fifo.0.clear();
                BestFirst { labels, queue: fifo, estimate, target, watcher }.open(first);
            }
        }
        sweep
    }

    /// The work that each node is charged.
    pub fn effort(&self) -> u64 {
        if self.jumps { jumps::EFFORT } else { 1 }
    }

    /// H for a cell.
    pub fn estimate(&self, setting: Setting, cell: Cell) -> u64 {
        guess(&setting.estimator, self.aim, self.backward.is_some(), cell)
    }

    /// Runs the loop that is compiled for this kind of sweep.
    pub fn advance<W: Watcher>(
        &mut self,
        setting: Setting,
        target: &mut impl Target,
        watcher: &mut W,
        work: &mut u64,
    ) -> Halt {
        let Setting { cells, layer, estimator, .. } = setting;
        let Scratch { labels, buckets, heap, fifo, parents, .. } = &mut *self.scratch;
        let (aim, reversed) = (self.aim, self.backward.as_ref());

        let (shape, cheapest) = (cells.shape, layer.prices.cheapest);
        let metric = estimator.plain_metric().filter(|_| !W::WATCHES);
        let aimed = cells.bounds.node(aim).filter(|_| reversed.is_none());
        let bound = estimator.landmarks.zip(aimed).map(|((landmarks, _), aim)| {
            let sight = landmarks.sight(&[aim]);
            move |node| landmarks.bound(node, &sight)
        });
        let (formula, quick_bound) = estimator
            .apart_from_landmarks()
            .filter(|_| bound.is_some())
            .map_or((estimator, None), |it| (it, bound));
        let estimate = move |node, cell| {
            guess(&formula, aim, reversed.is_some(), cell)
                .max(quick_bound.as_ref().map_or(0, |bound| bound(node)))
        };
        let metric = metric.filter(|_| bound.is_some() == estimator.landmarks.is_some());
        if let Some(bits) = setting.bits.filter(|_| self.jumps) {
            let parents = Shared::from_mut(&mut parents[..]).as_slice_of_cells();
            let graph = Jumps {
                painter: (),
                bits,
                bounds: cells.bounds,
                goal: aim - cells.bounds.min(),
                parents,
            };
            if metric == Some(layer.tightest.0) {
                let estimate = move |node, cell| {
                    bits.gait.length(cell, aim).max(bound.map_or(0, |bound| bound(node)))
                };
                return BestFirst { labels, queue: heap, estimate, target, watcher }
                    .run(&graph, work);
            }
            return BestFirst { labels, queue: heap, estimate, target, watcher }.run(&graph, work);
        }
        // The heuristics that `auto` picks get loops of their own, with the formula inlined.
        macro_rules! inlined {
            ($metric:ident, $moves:literal) => {{
                let formula = move |_, cell| Metric::$metric.length(shape, cell, aim) * cheapest;
                if let Some(bound) = bound {
                    let estimate = move |node, cell| formula(node, cell).max(bound(node));
                    let search = BestFirst { labels, queue: buckets, estimate, target, watcher };
                    return run_on::<$moves>(search, setting, reversed, work);
                }
                let search =
                    BestFirst { labels, queue: buckets, estimate: formula, target, watcher };
                run_on::<$moves>(search, setting, reversed, work)
            }};
        }
        match (self.order, metric, layer.moves.list.len()) {
            (Order::Buckets, Some(Metric::Zero), _) => inlined!(Zero, 8),
            (Order::Buckets, Some(Metric::Manhattan), ..=4) => inlined!(Manhattan, 4),
            (Order::Buckets, Some(Metric::Hex), ..=6) => inlined!(Hex, 6),
            (Order::Buckets, Some(Metric::Octile), _) => inlined!(Octile, 8),
            (Order::Buckets, Some(Metric::Knight), _) => inlined!(Knight, 8),
            (Order::Buckets, ..) => {
                let search = BestFirst { labels, queue: buckets, estimate, target, watcher };
                run_on::<8>(search, setting, reversed, work)
            }
            (Order::Heap, ..) => {
                let search = BestFirst { labels, queue: heap, estimate, target, watcher };
                run_on::<8>(search, setting, reversed, work)
            }
            (Order::Fifo, ..) => {
                let search = BestFirst { labels, queue: fifo, estimate, target, watcher };
                run_on::<8>(search, setting, reversed, work)
            }
        }
    }

    /// The moves between the source and a node that the sweep has reached, as a walker takes them.
    pub fn legs(&self, setting: Setting, mut node: Node) -> Vec<Leg> {
        if let Some(bits) = setting.bits.filter(|_| self.jumps) {
            return jumps::legs(
                bits.gait,
                setting.cells.bounds,
                &self.scratch.parents,
                self.source,
                node,
            );
        }
        let mut legs = reversed(std::iter::from_fn(|| {
            let leg;
            (leg, node) = self.step_back(setting, node)?;
            Some(leg)
        }));
        if self.backward.is_some() {
            legs.reverse();
        }
        legs
    }

    /// The move by which a node was reached, as a walker takes it, and the node at its other end.
    #[inline]
    pub fn step_back(
        &self,
        Setting { cells, layer, .. }: Setting,
        node: Node,
    ) -> Option<(Leg, Node)> {
        let (labels, cell, forward) =
            (&self.scratch.labels, cells.bounds.cell(node), self.backward.is_none());
        let (via, way) =
            ((node != self.source).then(|| labels.via(node))?, if forward { 1 } else { -1 });
        if via != LINK {
            let offset = layer.moves.list[usize::from(via)].axial;
            return Some((
                Leg::new(offset, 1),
                cells.bounds.node(cells.shape.shift(cell, -offset * way))?,
            ));
        }
        // The label does not say which link, but its cost does.
        let (g, mut best) = (labels.g(node)?, None);
        layer.each_link(cells, cell, forward, |(other, _), cost| {
            let through = labels
                .g(other)
                .map(|before| before + cost)
                .filter(|&it| it <= g && !labels.is_barred(other));
            best = best.max(through.map(|through| (through, other)));
        });
        best.map(|(_, other)| {
            (Leg::link(cells.shape.offset(cells.bounds.cell(other), cell) * way), other)
        })
    }
}

#[inline]
fn guess(estimator: &Estimator, aim: Cell, backward: bool, cell: Cell) -> u64 {
    let (from, to) = if backward { (aim, cell) } else { (cell, aim) };
    estimator.between(from, to)
}

fn run_on<const MOVES: usize>(
    search: BestFirst<impl Queue, impl Fn(Node, Cell) -> u64, impl Target, impl Watcher>,
    Setting { cells, layer, barred, .. }: Setting,
    reversed: Option<&MoveSet>,
    work: &mut u64,
) -> Halt {
    match (layer.exits.as_ref().filter(|_| barred.is_empty()), reversed) {
        (Some(exits), None) if layer.prices.is_uniform() => {
            search.run(&ByteSteps::<MOVES, false> { cells, layer, exits }, work)
        }
        (Some(exits), None) => search.run(&ByteSteps::<MOVES, true> { cells, layer, exits }, work),
        _ => {
            let (moves, backward) = (reversed.unwrap_or(&layer.moves), reversed.is_some());
            search.run(
                &TerrainSteps { cells, layer, moves, backward, barring: !barred.is_empty() },
                work,
            )
        }
    }
}
