//! Chooses landmarks by farthest-point selection (Goldberg and Harrelson, 2005): each is the node
//! that is most remote from those before.

use crate::geometry::Node;

/// How many landmarks an index has: three vectors of four.
pub(super) const LANDMARKS: usize = 12;

/// The caller searches from each [source](Self::next_source), and offers every node that it reaches.
pub(super) struct FarthestPoint {
    /// The seed, and then the landmarks.
    sources: Vec<Node>,
    /// The most remote node that the present search has reached, after its remoteness.
    best: (u32, Node),
}

impl FarthestPoint {
    /// The landmarks will lie in the region of `seed`.
    pub fn new(seed: Node) -> Self {
        Self { sources: Vec::new(), best: (0, seed) }
    }

    /// The node to search from, and which landmark it is. The seed comes first, and is none.
    pub fn next_source(&mut self) -> Option<(Node, Option<usize>)> {
        let (source, searched) = (self.best.1, self.sources.len());
        (searched <= LANDMARKS).then(|| {
            self.sources.push(source);
            self.best = (0, source);
            (source, searched.checked_sub(1))
        })
    }

    #[inline]
    pub fn offer(&mut self, node: Node, remoteness: u32) {
        self.best = self.best.max((remoteness, node));
    }

    pub fn landmarks(&self) -> impl Iterator<Item = Node> {
        self.sources.iter().skip(1).copied()
    }
}
