//! One move, from a particular cell.

use super::{Cell, Lattice};

/// One move of a [`Route`](crate::Route).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The cell it leaves.
    pub from: Cell,
    /// The cell it enters.
    pub to: Cell,
    /// How it gets there.
    pub kind: StepKind,
}

/// How a [`Step`] gets from one cell to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StepKind {
    /// To a touching cell.
    Walk,
    /// To any other: over whatever lies between, as a knight does, or up or down a floor.
    Leap,
    /// By a [link](crate::Grid::link).
    Link,
}

impl Step {
    /// The walk or leap between two cells.
    #[inline]
    pub(crate) fn between(lattice: Lattice, from: Cell, to: Cell) -> Self {
        let walks = lattice.shape.touches(from, to) && lattice.floor(from) == lattice.floor(to);
        Self { from, to, kind: if walks { StepKind::Walk } else { StepKind::Leap } }
    }
}
