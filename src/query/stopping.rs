//! When a search of cells has come to the best of many ends.

use super::ends::ManyEnds;
use crate::{
    geometry::{Cell, Node},
    graph::View,
    search::{StopRule, Verdict},
};

/// The best end that a search for [`ManyEnds`] has come to.
#[derive(Clone, Default)]
pub(super) struct BestEnd {
    pub reached: Option<Node>,
    /// The squared distance to a goal, the cost, and the node.
    pub closest: Option<(u64, u64, Node)>,
}

pub(super) struct StopAtAny<'a> {
    pub ends: &'a ManyEnds,
    pub view: &'a View<'a>,
    pub best: &'a mut BestEnd,
}

impl StopRule for StopAtAny<'_> {
    fn judge(&mut self, node: Node, g: u64) -> Verdict {
        if self.ends.nodes.binary_search(&node).is_ok() {
            self.best.reached = Some(node);
            return Verdict::Stop;
        }
        // Regions can promise an end that one-way moves, or cells to avoid, then deny.
        let distance = |&goal: &Cell| self.view.crow_flight(self.view.bounds().cell(node), goal);
        let here =
            self.ends.close_to.iter().map(distance).min().map(|distance| (distance, g, node));
        self.best.closest = self.best.closest.into_iter().chain(here).min();
        Verdict::Expand
    }
}
