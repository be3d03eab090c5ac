//! How near to a goal is near enough.

use crate::{
    geometry::{Cell, Extent, Moves, cells_between},
    graph::{View, step_rule},
    route::sight::Sight,
};

/// Where a route may end, relative to its goal.
///
/// Ranges count steps over open ground, from the edge of the unit to that of its
/// [target](crate::Request::with_goal_size): rows plus columns for four-way moves, hexes on a hex
/// grid, and otherwise the greater of rows and columns. They never reach another floor.
///
/// A range of 1 is a touch. It does not reach past a corner that the unit could not cut, nor over a
/// barrier or a cliff. Longer ones go through anything, unless they ask for a clear shot.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let bowshot = Request::new((0, 0), (9, 0)).with_approach(Approach::between(2, 3).with_clear_shot());
/// assert_eq!(Grid::new(10, 1).find(&bowshot)?.goal(), Cell::new(6, 0));
/// # Ok::<(), NoRoute>(())
/// ```
#[cfg_attr(plugin, derive(bevy_reflect::Reflect))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "SavedApproach", into = "SavedApproach"))]
pub struct Approach {
    /// The least and the greatest gap, or `None` for the cell itself.
    pub(crate) range: Option<[u32; 2]>,
    pub(crate) or_closest: bool,
    clear_shot: bool,
}

/// A goal, and the cells that it covers.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub cell: Cell,
    pub extent: Extent,
}

impl Target {
    #[inline]
    pub fn new(cell: Cell, extent: Extent) -> Self {
        // Far enough out to be off any grid, and near enough for sums not to overflow.
        Self { cell: cell.clamp(Cell::splat(-1 << 28), Cell::splat(1 << 28)), extent }
    }
}

impl Approach {
    /// On the goal: the default.
    pub const ON: Self = Self { range: None, or_closest: false, clear_shot: false };
    /// Beside the goal and not on it, as for mining a wall or building one.
    pub const NEXT_TO: Self = Self::between(1, 1);

    /// No range need be longer.
    const FURTHEST: u32 = 1 << 29;

    /// No further from the goal than a range.
    pub const fn within(range: u32) -> Self {
        Self::between(0, range)
    }

    /// No nearer to the goal than one range, and no further than another, as for a mortar.
    #[doc(alias("minimum range"))]
    pub const fn between(least: u32, most: u32) -> Self {
        let least = if least < Self::FURTHEST { least } else { Self::FURTHEST };
        Self { range: Some([least, most]), ..Self::ON }
    }

    /// Ends only where the unit has a [line of sight](crate::Grid::has_line_of_sight) to some part
    /// of the goal that is in range.
    #[must_use]
    pub const fn with_clear_shot(self) -> Self {
        Self { clear_shot: true, ..self }
    }

    /// If there is no such route, ends as close to the goal as can be, as the crow flies. Of
    /// cells that are equally close it takes the cheapest to reach. To a unit that needs stairs,
    /// every cell of the goal's floor is closer than any of another.
    #[must_use]
    #[doc(alias("partial", "allow_partial_path"))]
    pub const fn or_closest(self) -> Self {
        Self { or_closest: true, ..self }
    }

    /// The steps between a unit on a cell and a goal, if that is as many as it asks for.
    #[inline]
    fn gap(self, view: &View, cell: Cell, target: Target) -> Option<u64> {
        let Some([least, most]) = self.range else { return (cell == target.cell).then_some(0) };
        let gap = target.extent.gap(target.cell, view.footprint(), cell, has_diagonals(view));
        let is_level = view.lattice().floor(cell) == view.lattice().floor(target.cell);
        (is_level && (least.into()..=most.into()).contains(&gap)).then_some(gap)
    }

    #[inline]
    fn is_clear(self, view: &View, cell: Cell, target: Target) -> bool {
        (!matches!(self.range, Some([_, 1])) || touches(view, cell, target))
            && (!self.clear_shot || self.has_shot(view, cell, target))
    }

    /// Whether a unit on a cell is within range of a goal, or `None` if there is no range.
    pub(crate) fn is_in_range(self, view: &View, cell: Cell, target: Target) -> Option<bool> {
        self.range.map(|_| self.is_met(view, cell, target))
    }

    /// Whether a unit on a cell is as near to a goal as it asks.
    #[inline]
    pub(crate) fn is_met(self, view: &View, cell: Cell, target: Target) -> bool {
        self.judge(view, cell, target) == Some(true)
    }

    /// Whether what lies between a cell and a goal can keep it from being near enough.
    pub(crate) fn minds_the_map(self) -> bool {
        self.range.is_some_and(|[_, most]| most == 1 || self.clear_shot)
    }

    /// About how many cells testing one takes a look at.
    pub(super) fn effort(self) -> u64 {
        self.range
            .filter(|_| self.clear_shot)
            .map_or(1, |[_, most]| u64::from(most / 2).clamp(1, 1024))
    }

    fn reach(self, view: &View) -> i32 {
        self.range.map_or(0, |[_, most]| most.min(Self::FURTHEST) as i32 + view.footprint().reach())
    }

    /// The corners of a box that holds every cell which is near enough to a goal.
    pub(crate) fn corners(self, view: &View, target: Target) -> [Cell; 2] {
        let extent = self.range.map_or(Extent::CELL, |_| target.extent);
        let ([min, max], reach) = (extent.corners(target.cell), self.reach(view));
        [min - reach, max + reach]
    }

    /// The part of that box which is on the map, and on the goal's floor.
    pub(crate) fn cells_box(self, view: &View, target: Target) -> [Cell; 2] {
        let [min, max] = self.corners(view, target);
        let [first, last] = view.cells().floor_box(view.lattice().floor(target.cell));
        [min.max(first), max.min(last)]
    }

    /// Whether nothing is in the way of a cell, or `None` if it is at the wrong distance.
    #[inline]
    pub(super) fn judge(self, view: &View, cell: Cell, target: Target) -> Option<bool> {
        self.gap(view, cell, target).map(|gap| gap == 0 || self.is_clear(view, cell, target))
    }

    fn has_shot(self, view: &View, at: Cell, target: Target) -> bool {
        let (sight, footprint) =
            (Sight { cells: view.map(), profile: &view.profile }, view.footprint());
        let is_target = |cell| target.extent.covers(view.shape(), target.cell, cell);
        let is_either = |cell| is_target(cell) || footprint.covers(at, cell);
        let most = self.range.map_or(0, |[_, most]| most.into());
        let is_in_range =
            |&cell: &Cell| is_target(cell) && footprint.gap(at, cell, has_diagonals(view)) <= most;
        let ([min, max], reach) = (target.extent.corners(target.cell), self.reach(view));
        let (min, max) = (
            min.max(at - reach).max(view.map().bounds.min()),
            max.min(at + reach).min(view.map().bounds.max()),
        );
        let mut parts = cells_between(min, max).filter(is_in_range);
        parts.any(|part| !footprint.all(at, |from| !sight.reaches([from, part], is_either)))
    }
}

fn has_diagonals(view: &View) -> bool {
    *view.profile.moves() != Moves::Four
}

/// Whether any part of a unit could step to any part of a target, if that were open.
fn touches(view: &View, at: Cell, target: Target) -> bool {
    let (body, shape, lattice) = (view.body(), view.shape(), view.lattice());
    let is_target = |cell| target.extent.covers(shape, target.cell, cell);
    let is_clear =
        |cell| is_target(cell) || body.cells.get(cell).is_some_and(|it| view.profile.price(it) > 0);
    let reaches = |from: Cell, to: Cell| {
        let is_diagonal = shape.is_diagonal(to - from);
        is_target(to)
            && shape.touches(from, to)
            && lattice.floor(from) == lattice.floor(to)
            && (!is_diagonal || has_diagonals(view))
            && (body.manages([from, to]) || body.manages([to, from]))
            && step_rule::pass(view.moves.corners, [from, to], is_diagonal, is_clear, |it| {
                body.side(it)
            })
            .is_some()
    };
    view.footprint()
        .under(at)
        .any(|from| cells_between(from - 1, from + 1).any(|to| reaches(from, to)))
}

/// A format without field names cannot gain a field, so a clear shot is the top bit of the least range.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Approach")]
struct SavedApproach {
    range: Option<[u32; 2]>,
    or_closest: bool,
}

#[cfg(feature = "serde")]
impl From<Approach> for SavedApproach {
    fn from(Approach { range, or_closest, clear_shot }: Approach) -> Self {
        Self {
            range: range.map(|[least, most]| [least | u32::from(clear_shot) << 31, most]),
            or_closest,
        }
    }
}

#[cfg(feature = "serde")]
impl From<SavedApproach> for Approach {
    fn from(SavedApproach { range, or_closest }: SavedApproach) -> Self {
        let clear_shot = range.is_some_and(|[least, _]| least >> 31 == 1);
        Self {
            range: range.map(|[least, most]| [least & u32::MAX >> 1, most]),
            or_closest,
            clear_shot,
        }
    }
}
