//! What a field leads to: goals, goals with starting values, or safety.

use std::sync::Arc;

use super::UNREACHED;
use crate::{
    geometry::{Cell, Cost, Node},
    graph::View,
    map::MapError,
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Seeds {
    pub cells: Arc<[Cell]>,
    pub values: Values,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Values {
    Equal,
    /// One for each cell, in steps.
    Given(Arc<[f32]>),
    /// The cells are threats, and every other starts lower the further it is from them.
    Fleeing,
}

impl Seeds {
    /// What a step further from a threat is worth, in steps. Above 1, one who is cornered runs past
    /// the threat if there is much more room beyond. It is the figure of Brogue's safety maps.
    const WORTH_OF_DISTANCE: [u64; 2] = [6, 5];

    pub fn new(cells: impl IntoIterator<Item = Cell>, values: Values) -> Self {
        Self { cells: cells.into_iter().collect(), values }
    }

    pub fn with_values(goals: impl IntoIterator<Item = (Cell, f32)>) -> Result<Self, MapError> {
        let (cells, values): (Vec<_>, Vec<_>) = goals.into_iter().unzip();
        match values.iter().find(|value| !(-1e6..=1e6).contains(*value)) {
            Some(&value) => Err(MapError::StartingValue(value)),
            None => Ok(Self::new(cells, Values::Given(values.into()))),
        }
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Whether a route simply ends at the nearest of the cells.
    #[inline]
    pub fn are_plain(&self) -> bool {
        matches!(self.values, Values::Equal)
    }

    pub fn flee(&self) -> bool {
        matches!(self.values, Values::Fleeing)
    }

    /// In order, each with its value above the lowest.
    pub(super) fn open_nodes(&self, view: &View) -> Vec<(Node, u64)> {
        let given = if let Values::Given(values) = &self.values { &values[..] } else { &[] };
        let lowest = given.iter().copied().fold(f32::INFINITY, f32::min);
        let above = |&value: &f32| Cost::from_steps(f64::from(value) - f64::from(lowest)).0;
        let open = self.cells.iter().enumerate().filter(|(_, cell)| view.is_open(**cell));
        let end = |(nth, &cell)| {
            Some((view.bounds().node(cell)?, given.get::<usize>(nth).map_or(0, above)))
        };
        let mut nodes: Vec<_> = open.filter_map(end).collect();
        nodes.sort_unstable();
        nodes.dedup_by_key(|end| end.0);
        nodes
    }

    /// If it flees: every node that has a distance to a threat, with a starting value made of
    /// that, in whole `unit`s.
    pub(super) fn refuges(&self, distances: &[u64], unit: u64) -> Option<Vec<(Node, u64)>> {
        let [times, over] = Self::WORTH_OF_DISTANCE;
        let reached = || (0..).zip(distances).filter(|it| *it.1 != UNREACHED);
        let furthest = self.flee().then(|| reached().map(|it| *it.1).max())??;
        Some(
            reached()
                .map(|(node, it)| {
                    (node, ((furthest - it) / unit * times / over).saturating_mul(unit))
                })
                .collect(),
        )
    }
}
