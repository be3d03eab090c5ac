//! The cells off the tips of walls, as a simple subgoal graph (Uras, Koenig and Hernández, 2013). Two are joined
//! if a freespace route's steps lead from one to the other in any order, past no third. It has
//! every shortest route between subgoals, in a small fraction of the grid's nodes.

use std::cell::Cell as Shared;

use glam::IVec2;

use crate::{
    geometry::Node,
    graph::{BitGrid, Via},
    jobs::Meter,
    search::{BestFirst, Frontier, Graph, Halt, NodeTable, Radix, StopRule, Successor, Verdict},
};

/// Every distance is below this, so that two add up within 32 bits.
pub(super) const LONGEST: u64 = 1 << 30;
const SLICE: u64 = 512;
/// The work of taking a subgoal off the queue.
const EFFORT: usize = 3;

pub(super) struct SubgoalGraph {
    /// Each subgoal's cell, row by row.
    pub subgoals: Vec<IVec2>,
    /// The number of each row's first subgoal, and then how many there are.
    rows: Vec<usize>,
    /// Where each subgoal's edges begin, and then where the last one's end.
    starts: Vec<u32>,
    /// The subgoal at the far end, and the length.
    edges: Vec<(u32, u32)>,
}

impl SubgoalGraph {
    /// `None` if it would take more than `budget` bytes.
    pub async fn build(bits: &BitGrid, budget: usize, meter: &Meter) -> Option<Self> {
        let mut graph =
            Self { subgoals: Vec::new(), rows: vec![0], starts: vec![0], edges: Vec::new() };
        // A look ends at a wall or a subgoal, so here both count as blocked.
        let mut plain = bits.clone();
        for y in 0..bits.size.y {
            graph.subgoals.extend(bits.subgoals_in(y).inspect(|&subgoal| plain.toggle(subgoal)));
            graph.rows.push(graph.subgoals.len());
            meter.spend(1 + bits.size.x as usize / 32).await;
        }
        for subgoal in 0..graph.subgoals.len() {
            let looks = graph.join(graph.subgoals[subgoal], bits, &plain);
            graph.starts.push(graph.edges.len() as u32);
            if size_of_val(&graph.edges[..]) > budget {
                return None;
            }
            meter.spend(looks).await;
        }
        Some(graph)
    }

    /// Adds a subgoal's edges, and returns how many looks that took.
    fn join(&mut self, from: IVec2, bits: &BitGrid, plain: &BitGrid) -> usize {
        let mut looks = 0;
        // Looks along an axis for fewer than `limit` cells, and returns the limit for the next look.
        let mut look = |graph: &mut Self, cell: IVec2, axis: IVec2, limit: i32| {
            let free = if limit > 0 { plain.run(cell, axis, limit) } else { 0 };
            let end = cell + axis * (free + 1);
            if free < limit && bits.is_open(end) {
                graph.edges.push((graph.number(end), bits.connectivity.length(from, end) as u32));
            }
            looks += 1;
            free.min(limit)
        };
        for &(leading, axes) in bits.connectivity.sectors() {
            // Another sector adds the edge along the first axis.
            let mut limits =
                [plain.run(from, axes[0], i32::MAX), look(self, from, axes[1], i32::MAX)];
            let mut cell = from;
            while bits.is_clear(cell, leading, 1) {
                cell += leading;
                if !plain.is_open(cell) {
                    self.edges
                        .push((self.number(cell), bits.connectivity.length(from, cell) as u32));
                    break;
                }
                for (axis, limit) in axes.into_iter().zip(&mut limits) {
                    *limit = look(self, cell, axis, *limit);
                }
            }
        }
        looks
    }

    /// The number of the subgoal on a cell.
    pub fn number(&self, cell: IVec2) -> Node {
        let row = self.rows[cell.y as usize]..self.rows[cell.y as usize + 1];
        (row.start + self.subgoals[row].partition_point(|subgoal| subgoal.x < cell.x)) as Node
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn edges(&self, subgoal: Node) -> &[(u32, u32)] {
        &self.edges
            [self.starts[subgoal as usize] as usize..self.starts[subgoal as usize + 1] as usize]
    }
}

/// Runs Dijkstra's algorithm over the subgoals, again and again.
pub(super) struct Dijkstra<'a> {
    pub graph: &'a SubgoalGraph,
    pub meter: &'a Meter,
    /// Whether any distance has passed [`LONGEST`].
    pub overflowed: bool,
    table: NodeTable,
    queue: Radix,
    parents: Vec<Node>,
}

impl<'a> Dijkstra<'a> {
    pub fn new(graph: &'a SubgoalGraph, meter: &'a Meter) -> Self {
        let (table, queue) = Default::default();
        Self { graph, meter, overflowed: false, table, queue, parents: vec![0; graph.len()] }
    }

    /// Gives `visit` each subgoal in order of distance from the root, with that distance and its
    /// parent. The search goes on through the subgoal if it says so. The root is its own parent.
    pub async fn run(&mut self, root: Node, mut visit: impl FnMut(Node, u32, Node) -> bool) {
        self.table.begin(self.graph.len(), 2 * LONGEST);
        self.table.open(root, 0, 0);
        self.queue.begin(root);
        self.parents[root as usize] = root;
        loop {
            let mut work = SLICE;
            let halt = {
                let parents = Shared::from_mut(&mut self.parents[..]).as_slice_of_cells();
                let stop_rule = &mut Visitor { parents, visit: &mut visit };
                let (table, queue, estimate) = (&mut self.table, &mut self.queue, |_, _| 0);
                let search = BestFirst { table, queue, estimate, stop_rule, watcher: &mut () };
                search.run(&Edges { graph: self.graph, parents }, &mut work)
            };
            self.meter.spend((SLICE - work) as usize * EFFORT).await;
            if halt != Halt::Paused {
                self.overflowed |= halt == Halt::Stopped;
                return;
            }
        }
    }
}

struct Edges<'a> {
    graph: &'a SubgoalGraph,
    parents: &'a [Shared<Node>],
}

impl Graph for Edges<'_> {
    #[inline]
    fn expand(&self, from: Node, g: u64, _via: Via, frontier: &mut impl Frontier) {
        for &(node, length) in self.graph.edges(from) {
            let g = g + u64::from(length);
            if frontier.table().improves(node, g) {
                self.parents[node as usize].set(from);
                frontier.open(Successor { node, cell: IVec2::ZERO, g, via: 0 });
            }
        }
    }
}

struct Visitor<'a, F> {
    parents: &'a [Shared<Node>],
    visit: F,
}

impl<F: FnMut(Node, u32, Node) -> bool> StopRule for Visitor<'_, F> {
    #[inline]
    fn judge(&mut self, node: Node, g: u64) -> Verdict {
        if g >= LONGEST {
            Verdict::Stop
        } else if (self.visit)(node, g as u32, self.parents[node as usize].get()) {
            Verdict::Expand
        } else {
            Verdict::Skip
        }
    }
}
