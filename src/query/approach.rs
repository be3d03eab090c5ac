//! How near to a goal is near enough.

use crate::{
    geometry::{Cell, Moves, cells_between},
    graph::View,
};

/// Where a route may end, relative to its goal.
///
/// Ranges count steps over open ground from the edge of the unit, through any walls: rows plus
/// columns for four-way moves, hexes on a hex grid, and otherwise the greater of rows and columns.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let bowshot = Request::new((0, 0), (9, 0)).with_approach(Approach::within(3));
/// assert_eq!(Grid::new(10, 1).find(&bowshot)?.goal(), Cell::new(6, 0));
/// # Ok::<(), NoRoute>(())
/// ```
#[cfg_attr(plugin, derive(bevy_reflect::Reflect))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Approach {
    /// The least and the greatest gap, or `None` for the cell itself.
    pub(crate) range: Option<[u32; 2]>,
    pub(crate) or_closest: bool,
}

impl Approach {
    /// On the goal: the default.
    pub const ON: Self = Self { range: None, or_closest: false };
    /// Beside the goal and not on it, as for mining a wall or building one.
    pub const NEXT_TO: Self = Self { range: Some([1, 1]), or_closest: false };

    /// No further from the goal than a range.
    pub const fn within(range: u32) -> Self {
        Self { range: Some([0, range]), or_closest: false }
    }

    /// If there is no such route, ends as close to the goal as can be, as the crow flies. Of
    /// cells that are equally close it takes the cheapest to reach.
    #[must_use]
    #[doc(alias("partial", "allow_partial_path"))]
    pub const fn or_closest(self) -> Self {
        Self { or_closest: true, ..self }
    }

    /// Whether a unit on a cell is within range of a goal, or `None` if there is no range.
    pub(crate) fn is_in_range(self, view: &View, cell: Cell, goal: Cell) -> Option<bool> {
        let [least, most] = self.range?;
        let gap = view.footprint().gap(cell, goal, *view.profile.moves() != Moves::Four);
        Some((least.into()..=most.into()).contains(&gap))
    }

    /// Whether a unit on a cell is as near to a goal as it asks.
    pub(crate) fn is_met(self, view: &View, cell: Cell, goal: Cell) -> bool {
        self.is_in_range(view, cell, goal).unwrap_or(cell == goal)
    }

    /// The cells that are near enough to a goal.
    pub(super) fn cells(self, view: &View, goal: Cell) -> impl Iterator<Item = Cell> {
        // Far enough out to be off any grid, and near enough for sums not to overflow.
        let (goal, bounds) =
            (goal.clamp(Cell::splat(-1 << 28), Cell::splat(1 << 28)), view.bounds());
        let reach =
            self.range.map_or(0, |[_, most]| most.min(1 << 29) as i32 + view.footprint().reach());
        cells_between((goal - reach).max(bounds.min()), (goal + reach).min(bounds.max()))
            .filter(move |&cell| self.is_met(view, cell, goal))
    }
}
