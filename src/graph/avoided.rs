//! Cells that one question treats as walls.

use super::View;
use crate::geometry::{Cell, Node};

/// The nodes at which a unit would cover a cell that it avoids, in order.
#[derive(Clone, Default)]
pub(crate) struct Avoided(Vec<Node>);

impl Avoided {
    pub const NONE: &Self = &Self(Vec::new());

    pub fn new(view: &View, cells: &[Cell]) -> Self {
        let covering = cells.iter().flat_map(|&cell| view.footprint().over(cell));
        let mut nodes: Vec<_> = covering.filter_map(|cell| view.bounds().node(cell)).collect();
        nodes.sort_unstable();
        Self(nodes)
    }

    /// A unit may always leave the node that it is on.
    pub fn except(mut self, start: Node) -> Self {
        self.0.retain(|&node| node != start);
        self
    }

    #[inline]
    pub fn nodes(&self) -> &[Node] {
        &self.0
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn allows(&self, view: &View, cell: Cell) -> bool {
        self.is_empty()
            || view.bounds().node(cell).is_none_or(|node| self.0.binary_search(&node).is_err())
    }
}

impl View<'_> {
    /// Whether a unit on a cell covers none of a few others. [`Avoided`] is quicker for a whole search.
    #[inline]
    pub fn keeps_off(&self, cell: Cell, avoided: &[Cell]) -> bool {
        avoided.is_empty() || self.footprint().all(cell, |it| !avoided.contains(&it))
    }
}
