//! The searches that can be asked for by name.

use std::str::FromStr;

use crate::names::{UnknownName, by_name};

/// A kind of search. Games want [`Auto`](Self::Auto); the others are for learning and comparing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// The fastest engine for the map, or A* if the heuristic is not [`AUTO`](crate::Heuristic::AUTO). Either
    /// way, a goal in another region is refused at once.
    #[default]
    Auto,
    /// Expands the cell with the lowest G + H. Weighted A* is this with a
    /// [weighted](crate::Heuristic::weighted) heuristic.
    AStar,
    /// Expands cells in the order they are found: fewest moves, whatever they cost.
    BreadthFirst,
    /// Expands the cell with the lowest G.
    Dijkstra,
    /// Expands the cell with the lowest H.
    Greedy,
    /// A* from both ends in turn, with the pruning of Pijls and Post's NBA*.
    Bidirectional,
    /// A* that leaps along straight lines to where walls end. It needs a kept profile on squares,
    /// with four-way or the default eight-way moves and one cost for all open cells. Otherwise it is A*.
    #[doc(alias("JPS"))]
    JumpPoint,
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: &[Self] = &[
        Self::Auto,
        Self::AStar,
        Self::BreadthFirst,
        Self::Dijkstra,
        Self::Greedy,
        Self::Bidirectional,
        Self::JumpPoint,
    ];

    /// The name that [`str::parse`] takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::AStar => "astar",
            Self::BreadthFirst => "breadth-first",
            Self::Dijkstra => "dijkstra",
            Self::Greedy => "greedy",
            Self::Bidirectional => "bidirectional",
            Self::JumpPoint => "jump-point",
        }
    }

    /// Whether the heuristic makes a difference to it.
    pub fn uses_heuristic(self) -> bool {
        !matches!(self, Self::BreadthFirst | Self::Dijkstra)
    }
}

impl FromStr for Algorithm {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        by_name(name, Self::ALL, |algorithm| algorithm.name()).copied()
    }
}
