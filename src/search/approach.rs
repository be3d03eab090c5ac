//! How near to a goal is near enough.

/// Where a route may end, relative to its goal.
///
/// Ranges count steps over open ground from the edge of the unit, through any walls: rows plus
/// columns for four-way moves, hexes on a hex grid, and otherwise the greater of rows and columns.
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
    pub const fn or_closest(self) -> Self {
        Self { or_closest: true, ..self }
    }
}
