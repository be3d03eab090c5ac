//! What an index can tell a search about the way that is left.

use crate::geometry::Node;

/// A consistent bound on distances, in the units of a view's prices.
pub(crate) trait LowerBound {
    /// What it works out once for the nodes that a search is heading for.
    type Goals: Copy;

    fn goals(&self, nodes: &[Node]) -> Self::Goals;

    /// No more than the distance from a node to the nearest of the goals.
    fn bound(&self, node: Node, goals: &Self::Goals) -> u64;
}

/// For searches that never have one, so that the loops which read one are not compiled for them.
pub(crate) enum NoBound {}

impl LowerBound for NoBound {
    type Goals = ();

    fn goals(&self, _: &[Node]) {}

    fn bound(&self, _: Node, (): &()) -> u64 {
        match *self {}
    }
}
