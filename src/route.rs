//! Routes and their legs, and the ways of making one look better at no cost.

mod freespace;
pub(crate) mod legs;
mod no_route;
#[cfg(feature = "serde")]
mod saved;
pub(crate) mod sight;
mod smooth;
mod straighten;

use glam::IVec2;

pub use self::no_route::NoRoute;
pub(crate) use self::{freespace::LegOrder, legs::Leg, smooth::smooth, straighten::straighten};
use crate::geometry::{Cell, Cost, Lattice, Shape, Step};

/// A way from a start to a goal. It holds its turning points, and lists its cells on demand.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let grid = "...\n##.".parse::<Grid>()?;
/// let route = grid.route((0, 0), (2, 1))?;
/// assert_eq!((route.step_count(), route.cost()), (3, Cost::from_steps(3.0)));
/// assert!(route.turning_points().eq([(0, 0), (2, 0), (2, 1)].map(Cell::from)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias("Path"))]
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "saved::SavedRoute", into = "saved::SavedRoute"))]
pub struct Route {
    pub(crate) start: Cell,
    pub(crate) legs: Vec<Leg>,
    pub(crate) lattice: Lattice,
    pub(crate) cost: Cost,
    pub(crate) expanded: u64,
    pub(crate) shortest: bool,
    pub(crate) aim: Cell,
    pub(crate) reaches: bool,
    /// Empty unless it is smoothed.
    pub(crate) waypoints: Vec<Cell>,
}

impl Route {
    /// A shortest route that took no search.
    #[inline]
    pub(crate) fn new(
        start: Cell,
        legs: Vec<Leg>,
        lattice: Lattice,
        cost: Cost,
        aim: Cell,
    ) -> Self {
        Self {
            start,
            legs,
            lattice,
            cost,
            aim,
            waypoints: Vec::new(),
            expanded: 0,
            shortest: true,
            reaches: true,
        }
    }

    /// Other legs to the same end, which need not be the shortest.
    pub(crate) fn by_way_of(&self, start: Cell, legs: Vec<Leg>, cost: Cost) -> Self {
        Self { start, legs, cost, waypoints: Vec::new(), shortest: false, ..*self }
    }

    /// The goal that it is for: the one chosen among many, which it may end short of or beside.
    pub fn aim(&self) -> Cell {
        self.aim
    }

    /// `false` if it only comes [as close as it can](crate::Approach::or_closest).
    pub fn reaches_goal(&self) -> bool {
        self.reaches
    }

    /// The cells to head straight for, from the start to the end: those of a
    /// [smoothed](crate::Request::smoothed) route, or else the turning points.
    pub fn waypoints(&self) -> impl Iterator<Item = Cell> {
        self.waypoints
            .iter()
            .copied()
            .chain(self.turning_points().filter(|_| self.waypoints.is_empty()))
    }

    /// The first cell.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// The last cell.
    pub fn goal(&self) -> Cell {
        self.turning_points().last().unwrap_or(self.start)
    }

    /// The sum of each step's length times the cost of the cell it enters, with any barriers and cost layers.
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// The number of moves: one less than the number of cells.
    pub fn step_count(&self) -> usize {
        self.legs.iter().map(|leg| leg.count as usize).sum()
    }

    /// How many cells or tiles the search took off its queue.
    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    /// Whether no route is cheaper, for certain. `false` means that the heuristic or the algorithm
    /// gives no guarantee, not that this route is too long.
    pub fn is_shortest(&self) -> bool {
        self.shortest
    }

    /// The start, each cell where the move changes, and the goal.
    pub fn turning_points(&self) -> impl Iterator<Item = Cell> {
        let ends = self.legs.iter().scan(self.start, |at, leg| {
            *at = self.lattice.shape.shift(*at, leg.offset * leg.count);
            Some(*at)
        });
        std::iter::once(self.start).chain(ends)
    }

    /// Every cell from the start to the goal, both included.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> {
        RouteCells {
            legs: self.legs.iter(),
            leg: Leg::new(IVec2::ZERO, 1),
            axial: self.lattice.shape.to_axial(self.start),
            shape: self.lattice.shape,
            left: self.step_count() + 1,
        }
    }

    /// Adds the [`cells`](Self::cells) to a list. It writes a leg at a time, which is quicker than
    /// collecting them.
    pub fn append_cells(&self, cells: &mut Vec<Cell>) {
        if self.lattice.shape != Shape::Square {
            return cells.extend(self.cells());
        }
        cells.reserve(self.step_count() + 1);
        cells.push(self.start);
        let mut at = self.start;
        for &Leg { offset, count, .. } in &self.legs {
            cells.extend((0..count).map(|_| {
                at += offset;
                at
            }));
        }
    }

    /// Every move from the start to the goal.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        legs::steps(self.lattice, self.start, self.legs.iter().copied())
    }
}

struct RouteCells<'a> {
    legs: std::slice::Iter<'a, Leg>,
    /// What is left of the current leg.
    leg: Leg,
    axial: IVec2,
    shape: Shape,
    left: usize,
}

impl Iterator for RouteCells<'_> {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        if self.leg.count == 0 {
            self.leg = *self.legs.next()?;
        }
        self.leg.count -= 1;
        self.left -= 1;
        self.axial += self.leg.offset;
        Some(self.shape.to_cell(self.axial))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for RouteCells<'_> {}
