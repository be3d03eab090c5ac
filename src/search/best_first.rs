//! The one search loop. What it walks, how it queues, when it stops and who watches are type
//! parameters, so each search is compiled with only what it uses.

use super::{NodeTable, queue::Queue};
use crate::{
    geometry::{Cell, Node},
    graph::{Direction, Via},
};

/// A node, and how it was reached.
#[derive(Clone, Copy)]
pub(crate) struct Successor {
    pub node: Node,
    pub cell: Cell,
    pub g: u64,
    pub via: Via,
}

pub(crate) trait Graph {
    /// Offers the frontier each successor of a node that it [improves](NodeTable::improves).
    fn expand(&self, node: Node, g: u64, via: Via, frontier: &mut impl Frontier);
}

pub(crate) trait Frontier {
    fn table(&self) -> &NodeTable;

    /// Queues a node. Its `g` must be the lowest yet.
    fn open(&mut self, successor: Successor);

    /// Queues a node if its `g` is the lowest yet.
    #[inline]
    fn offer(&mut self, successor: Successor) {
        if self.table().improves(successor.node, successor.g) {
            self.open(successor);
        }
    }
}

pub(crate) enum Verdict {
    Expand,
    Skip,
    Stop,
}

/// Decides when a search is over.
pub(crate) trait StopRule {
    #[inline]
    fn opened(&mut self, _node: Node, _g: u64) {}

    /// Called for each node that comes off the queue.
    fn judge(&mut self, node: Node, g: u64) -> Verdict;
}

/// A single goal.
impl StopRule for Node {
    #[inline]
    fn judge(&mut self, node: Node, _g: u64) -> Verdict {
        if node == *self { Verdict::Stop } else { Verdict::Expand }
    }
}

/// Sees what a search does. `()` sees nothing, and compiles to nothing.
pub(crate) trait Watcher {
    /// Whether it looks at all.
    const WATCHES: bool = true;

    /// The calls that follow are from the search that starts at the goal, or at the start.
    fn face(&mut self, _direction: Direction) {}

    #[inline]
    fn opened(&mut self, _cell: Cell, _node: Node, _g: u64, _h: u64) {}

    #[inline]
    fn closed(&mut self, _node: Node) {}
}

impl Watcher for () {
    const WATCHES: bool = false;
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Halt {
    /// The stop rule said so.
    Stopped,
    /// The queue ran dry.
    Exhausted,
    /// The work ran out.
    Paused,
}

pub(crate) struct BestFirst<'a, Q, H, T, W> {
    pub table: &'a mut NodeTable,
    pub queue: &'a mut Q,
    /// H, for a node and its cell.
    pub estimate: H,
    pub stop_rule: &'a mut T,
    pub watcher: &'a mut W,
}

impl<Q: Queue, H: Fn(Node, Cell) -> u64, T: StopRule, W: Watcher> BestFirst<'_, Q, H, T, W> {
    /// Takes nodes off the queue, and one unit from `work` for each.
    pub fn run(mut self, graph: &impl Graph, work: &mut u64) -> Halt {
        let mut left = *work;
        let halt = loop {
            if left == 0 {
                break Halt::Paused;
            }
            let Some(node) = self.queue.pop() else { break Halt::Exhausted };
            let Some((g, via)) = self.table.close(node) else { continue };
            if g > NodeTable::LONGEST {
                break Halt::Exhausted;
            }
            left -= 1;
            self.watcher.closed(node);
            match self.stop_rule.judge(node, g) {
                Verdict::Expand => graph.expand(node, g, via, &mut self),
                Verdict::Skip => {}
                Verdict::Stop => break Halt::Stopped,
            }
        };
        *work = left;
        halt
    }
}

impl<Q: Queue, H: Fn(Node, Cell) -> u64, T: StopRule, W: Watcher> Frontier
    for BestFirst<'_, Q, H, T, W>
{
    #[inline]
    fn table(&self) -> &NodeTable {
        self.table
    }

    #[expect(clippy::inline_always, reason = "plain A* takes a fifth longer with a call here")]
    #[inline(always)]
    fn open(&mut self, Successor { node, cell, g, via }: Successor) {
        if self.queue.admits(self.table, node) {
            let h = (self.estimate)(node, cell);
            self.table.open(node, g, via);
            self.queue.push(node, g, h);
            self.stop_rule.opened(node, g);
            self.watcher.opened(cell, node, g, h);
        }
    }
}
