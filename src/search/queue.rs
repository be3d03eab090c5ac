//! The orders in which a search takes nodes. None removes an entry when a cheaper one arrives: the
//! loop skips nodes that are closed by the time they come up.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
};

use super::NodeTable;
use crate::geometry::Node;

pub(crate) trait Queue {
    fn push(&mut self, node: Node, g: u64, h: u64);

    fn pop(&mut self) -> Option<Node>;

    /// Whether a node that has just been reached more cheaply is queued again.
    #[inline]
    fn admits(&self, _table: &NodeTable, _node: Node) -> bool {
        true
    }
}

/// A bucket queue (Dial, 1969), with one stack for each value of F, in a ring: constant time, where F never falls and rises by a
/// bounded amount. The latest of equals comes first, which breaks ties toward the goal.
#[derive(Clone, Default)]
pub(crate) struct Buckets {
    /// The top entry of each stack. Entry 0 stands for none.
    tops: Vec<u32>,
    /// A node, and the entry under it.
    entries: Vec<(Node, u32)>,
    /// A bit for each stack that may hold something, and one for each nonzero word of those.
    filled: Vec<u64>,
    filled_words: Vec<u64>,
    mask: usize,
    current: usize,
}

impl Buckets {
    /// Past this rise in F, the ring would fall out of the cache.
    pub const MAX_RISE: u64 = (1 << 20) - 1;

    /// Empties the queue, for a search whose F starts at `first` and rises by at most `rise` from
    /// a node to its successor.
    pub fn begin(&mut self, first: u64, rise: u64) {
        while self.advance() {
            self.tops[self.current] = 0;
        }
        let size = (rise as usize + 1).next_power_of_two().max(64 * 64);
        if self.tops.len() < size {
            self.tops = vec![0; size];
            self.filled = vec![0; size / 64];
            self.filled_words = vec![0; size / 64 / 64];
        }
        self.mask = size - 1;
        self.current = first as usize & self.mask;
        self.entries.clear();
        self.entries.push((0, 0));
    }

    /// Moves on to the next stack that holds something, unless the current one does.
    #[inline]
    fn advance(&mut self) -> bool {
        let Some(&top) = self.tops.get(self.current) else { return false };
        if top != 0 {
            return true;
        }
        let (word, bit) = (self.current / 64, self.current % 64);
        let bits = self.filled[word] & !(1 << bit);
        self.filled[word] = bits;
        if bits >> bit != 0 {
            self.current += (bits >> bit).trailing_zeros() as usize;
            return true;
        }
        self.filled_words[word / 64] &= !(u64::from(bits == 0) << (word % 64));
        let Some(word) = self.next_word((word + 1) & (self.mask / 64)) else { return false };
        self.current = word * 64 + self.filled[word].trailing_zeros() as usize;
        true
    }

    /// The first nonzero word of `filled` from `first` on, around the ring.
    #[inline]
    fn next_word(&self, first: usize) -> Option<usize> {
        let ahead = self.filled_words[first / 64] >> (first % 64);
        if ahead != 0 {
            return Some(first + ahead.trailing_zeros() as usize);
        }
        let last_group = self.mask / 64 / 64;
        (1..=last_group + 1).map(|turn| (first / 64 + turn) & last_group).find_map(|group| {
            let words = self.filled_words[group];
            (words != 0).then(|| group * 64 + words.trailing_zeros() as usize)
        })
    }
}

impl Queue for Buckets {
    #[inline]
    fn push(&mut self, node: Node, g: u64, h: u64) {
        let stack = (g + h) as usize & self.mask;
        let under = std::mem::replace(&mut self.tops[stack], self.entries.len() as u32);
        self.entries.push((node, under));
        self.filled[stack / 64] |= 1 << (stack % 64);
        self.filled_words[stack / 64 / 64] |= 1 << (stack / 64 % 64);
    }

    #[inline]
    fn pop(&mut self) -> Option<Node> {
        self.advance().then(|| {
            let top = &mut self.tops[self.current];
            let (node, under) = self.entries[*top as usize];
            *top = under;
            node
        })
    }
}

/// A bucket queue that rounds F, for a search that need not be exact. F may fall, and no node is
/// queued again once it is closed.
#[derive(Clone, Default)]
pub(crate) struct CoarseBuckets {
    /// The top entry of each stack. Entry 0 stands for none.
    tops: Vec<u32>,
    /// A node, and the entry under it.
    entries: Vec<(Node, u32)>,
    /// Those whose F is past the last stack.
    beyond: BinaryHeap<Reverse<(u64, Node)>>,
    shift: u32,
    /// No stack outside this range holds anything.
    filled: [usize; 2],
}

impl CoarseBuckets {
    /// Every node that has been pushed, some more than once.
    pub fn pushed(&self) -> impl Iterator<Item = Node> {
        self.entries.iter().skip(1).map(|it| it.0)
    }

    const STACKS: usize = 1 << 16;

    /// Empties the queue. Values of F that differ by less than the `grain` may be taken for equal.
    pub fn begin(&mut self, grain: u64) {
        self.tops.resize(Self::STACKS, 0);
        self.tops.get_mut(self.filled[0]..self.filled[1]).unwrap_or_default().fill(0);
        (self.shift, self.filled) = (grain.max(1).ilog2(), [Self::STACKS, 0]);
        self.beyond.clear();
        self.entries.clear();
        self.entries.push((0, 0));
    }
}

impl Queue for CoarseBuckets {
    #[inline]
    fn push(&mut self, node: Node, g: u64, h: u64) {
        let stack = ((g + h) >> self.shift).min(Self::STACKS as u64) as usize;
        let Some(top) = self.tops.get_mut(stack) else {
            self.entries.push((node, 0));
            return self.beyond.push(Reverse((g + h, node)));
        };
        self.entries.push((node, std::mem::replace(top, self.entries.len() as u32)));
        self.filled = [self.filled[0].min(stack), self.filled[1].max(stack + 1)];
    }

    #[inline]
    fn pop(&mut self) -> Option<Node> {
        let stacks = self.tops.get(self.filled[0]..self.filled[1]).unwrap_or_default();
        let Some(skipped) = stacks.iter().position(|&top| top != 0) else {
            self.filled = [Self::STACKS, 0];
            return self.beyond.pop().map(|Reverse((_, node))| node);
        };
        self.filled[0] += skipped;
        let top = &mut self.tops[self.filled[0]];
        let node;
        (node, *top) = self.entries[*top as usize];
        Some(node)
    }

    #[inline]
    fn admits(&self, table: &NodeTable, node: Node) -> bool {
        !table.is_closed(node)
    }
}

/// A binary heap, for any F. Among equals the lowest H comes first.
#[derive(Clone, Default)]
pub(crate) struct Heap {
    /// Rank, H and node, packed so that one comparison orders them.
    entries: BinaryHeap<Reverse<u128>>,
    greedy: bool,
    reopens: bool,
}

impl Heap {
    /// Empties the queue. A greedy one ranks by H alone.
    pub fn begin(&mut self, greedy: bool, reopens: bool) {
        self.entries.clear();
        (self.greedy, self.reopens) = (greedy, reopens);
    }
}

impl Queue for Heap {
    #[inline]
    fn push(&mut self, node: Node, g: u64, h: u64) {
        let rank = if self.greedy { h } else { g + h };
        let tie = h.min(u32::MAX.into()) << 32 | u64::from(node);
        self.entries.push(Reverse(u128::from(rank) << 64 | u128::from(tie)));
    }

    #[inline]
    fn pop(&mut self) -> Option<Node> {
        self.entries.pop().map(|Reverse(entry)| entry as Node)
    }

    #[inline]
    fn admits(&self, table: &NodeTable, node: Node) -> bool {
        self.reopens || !table.is_closed(node)
    }
}

/// First come, first served, and each node only once: breadth-first search.
#[derive(Clone, Default)]
pub(crate) struct Fifo(pub VecDeque<Node>);

impl Queue for Fifo {
    #[inline]
    fn push(&mut self, node: Node, _g: u64, _h: u64) {
        self.0.push_back(node);
    }

    #[inline]
    fn pop(&mut self) -> Option<Node> {
        self.0.pop_front()
    }

    #[inline]
    fn admits(&self, table: &NodeTable, node: Node) -> bool {
        table.g(node).is_none()
    }
}

/// A radix heap (Ahuja, Mehlhorn, Orlin and Tarjan, 1990), where F never falls but may leap. Each
/// entry sits in the bin of the highest digit in which it differs from the last one taken.
pub(crate) struct Radix {
    bins: Vec<Vec<(u32, Node)>>,
    /// For each digit, a bit for each of its bins that holds something.
    filled: [u64; Self::DIGITS],
    last: u32,
}

impl Default for Radix {
    fn default() -> Self {
        Self { bins: vec![Vec::new(); 64 * Self::DIGITS], filled: [0; Self::DIGITS], last: 0 }
    }
}

impl Radix {
    const DIGITS: usize = 6;

    /// Empties the queue, and puts in a node whose F is 0.
    pub fn begin(&mut self, first: Node) {
        while self.pop().is_some() {}
        self.last = 0;
        self.push(first, 0, 0);
    }
}

impl Queue for Radix {
    #[inline]
    fn push(&mut self, node: Node, g: u64, h: u64) {
        let key = (g + h) as u32;
        let digit = ((key ^ self.last) | 1).ilog2() / 6;
        let bin = key >> (6 * digit) & 63;
        self.filled[digit as usize] |= 1 << bin;
        self.bins[(64 * digit + bin) as usize].push((key, node));
    }

    #[inline]
    fn pop(&mut self) -> Option<Node> {
        loop {
            let digit = self.filled.iter().position(|&bins| bins != 0)?;
            let bin = 64 * digit + self.filled[digit].trailing_zeros() as usize;
            if digit == 0 || self.bins[bin].len() == 1 {
                let (key, node) = self.bins[bin].pop()?;
                self.filled[digit] &= self.filled[digit] - u64::from(self.bins[bin].is_empty());
                self.last = key;
                return Some(node);
            }
            self.filled[digit] &= self.filled[digit] - 1;
            let mut entries = std::mem::take(&mut self.bins[bin]);
            self.last = entries.iter().map(|&(key, _)| key).min()?;
            entries.drain(..).for_each(|(key, node)| self.push(node, key.into(), 0));
            self.bins[bin] = entries;
        }
    }
}
