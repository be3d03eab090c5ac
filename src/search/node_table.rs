//! What a search knows about each node.

use crate::{geometry::Node, graph::Via};

/// Never to be reached.
const AVOIDED: Via = 0x7f;

const VIA_MASK: u64 = 0x7f;
const CLOSED: u64 = 0x80;
const FLAGS: u64 = VIA_MASK | CLOSED;
const FLAG_BITS: u32 = 8;

/// One word a node: `ceiling − g`, a closed flag and the [`Via`].
///
/// Each search raises the ceiling past every word written so far, so nothing is cleared, and one
/// comparison tells whether a route beats both "never seen" and "seen at a higher cost".
#[derive(Clone, Default)]
pub(crate) struct NodeTable {
    words: Vec<u64>,
    /// Words at or below this are left over from earlier searches.
    stale: u64,
    ceiling: u64,
}

impl NodeTable {
    /// A search goes no further, which at the finest prices is 250 million steps of plain ground.
    pub const LONGEST: u64 = 1 << 54;

    /// Forgets everything. No `g` of the coming search may pass `longest`.
    pub fn begin(&mut self, nodes: usize, longest: u64) {
        let span = (longest + 1) << FLAG_BITS;
        if self.words.len() < nodes || (self.ceiling | FLAGS).checked_add(span).is_none() {
            // Zeroed memory is only mapped when touched, so a short search on a huge grid is cheap.
            *self = Self { words: vec![0; nodes], stale: 0, ceiling: 0 };
        }
        self.stale = self.ceiling | FLAGS;
        self.ceiling += span;
    }

    /// Knows just what another does of some nodes.
    pub fn copy(&mut self, other: &Self, longest: u64, nodes: impl Iterator<Item = Node>) {
        self.begin(other.words.len(), longest);
        for node in nodes {
            let word = other.words[node as usize];
            self.words[node as usize] = self.word(other.decode(word)) | word & FLAGS;
        }
    }

    #[inline]
    fn word(&self, g: u64) -> u64 {
        self.ceiling - (g << FLAG_BITS)
    }

    /// Whether `g` is the lowest yet for the node. False for a node past the end.
    #[inline]
    pub fn improves(&self, node: Node, g: u64) -> bool {
        self.words.get(node as usize).is_some_and(|&word| self.word(g) > word)
    }

    #[inline]
    pub fn open(&mut self, node: Node, g: u64, via: Via) {
        self.words[node as usize] = self.word(g) | u64::from(via);
    }

    /// Keeps the search off a node.
    pub fn avoid(&mut self, node: Node) {
        self.words[node as usize] = self.word(0) | CLOSED | u64::from(AVOIDED);
    }

    #[inline]
    pub fn is_avoided(&self, node: Node) -> bool {
        self.words[node as usize] == self.word(0) | CLOSED | u64::from(AVOIDED)
    }

    /// Closes an open node and returns its `g`, or `None` if it is closed already.
    #[inline]
    pub fn close(&mut self, node: Node) -> Option<(u64, Via)> {
        let word = self.words[node as usize];
        self.words[node as usize] = word | CLOSED;
        (word & CLOSED == 0).then(|| (self.decode(word), (word & VIA_MASK) as Via))
    }

    #[inline]
    fn decode(&self, word: u64) -> u64 {
        (self.ceiling >> FLAG_BITS) - (word >> FLAG_BITS)
    }

    /// The lowest `g` yet, if the search has reached the node.
    #[inline]
    pub fn g(&self, node: Node) -> Option<u64> {
        let word = self.words[node as usize];
        (word > self.stale).then(|| self.decode(word))
    }

    #[inline]
    pub fn is_closed(&self, node: Node) -> bool {
        let word = self.words[node as usize];
        word > self.stale && word & CLOSED != 0
    }

    #[inline]
    pub fn via(&self, node: Node) -> Via {
        (self.words[node as usize] & VIA_MASK) as Via
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_entries_stay_forgotten_when_the_ceiling_runs_out() {
        let mut table = NodeTable::default();
        let longest = 1 << 53;
        for _ in 0..20 {
            table.begin(2, longest);
            assert_eq!((table.g(0), table.g(1)), (None, None));
            assert!(table.improves(0, longest));
            table.open(0, 0, 63);
            table.open(1, longest, 0);
            assert_eq!((table.close(0), table.g(1)), (Some((0, 63)), Some(longest)));
        }
    }
}
