//! What a search finds, or why it finds nothing.

use glam::IVec2;

use super::labels::{LINK, Via};
use crate::{Cell, Cost, Shape};

/// Why there is no route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum NoRoute {
    /// The start is not a cell of the grid.
    #[error("the start is outside the grid")]
    StartOutside,
    /// The profile cannot stand on the start.
    #[error("the start is blocked")]
    StartBlocked,
    /// The goal is not a cell of the grid.
    #[error("the goal is outside the grid")]
    GoalOutside,
    /// The profile cannot stand on the goal.
    #[error("the goal is blocked")]
    GoalBlocked,
    /// No moves lead from the start to the goal.
    #[error("the goal cannot be reached")]
    Unreachable,
    /// The list of goals is empty, its entities are gone, or its position is not finite.
    #[error("there is no goal")]
    NoGoal,
    /// The grid has no cells.
    #[error("the grid has no cells: its size is 0, or past 16,384 a side or 2²⁶ in all")]
    EmptyGrid,
    /// The plugin cannot tell which grid an agent is on.
    #[error("the agent has no grid: there is none, or there are several and it lacks `OnGrid`")]
    NoGrid,
}

/// A way from a start to a goal. It holds its turning points, and lists its cells on demand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub(crate) start: Cell,
    pub(crate) legs: Vec<Leg>,
    pub(crate) shape: Shape,
    pub(crate) cost: Cost,
    pub(crate) expanded: u64,
    pub(crate) shortest: bool,
    pub(crate) aim: Cell,
    pub(crate) reaches: bool,
    /// The waypoints, if it is smoothed.
    pub(crate) sights: Vec<Cell>,
}

/// One move, repeated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Leg {
    /// In axial coordinates.
    pub offset: IVec2,
    pub count: i32,
    /// Whether it is a link, which never repeats.
    pub link: bool,
}

impl Leg {
    #[inline]
    pub fn new(offset: IVec2, count: i32) -> Self {
        Self { offset, count, link: false }
    }

    pub fn link(offset: IVec2) -> Self {
        Self { offset, count: 1, link: true }
    }

    /// One move, or a link, as a search records it.
    #[inline]
    pub fn by(via: Via, offset: IVec2) -> Self {
        Self { offset, count: 1, link: via == LINK }
    }

    /// Whether one can be added to the other.
    #[inline]
    pub fn continues(self, other: Self) -> bool {
        self.offset == other.offset && !self.link && !other.link
    }

    /// One of its moves, from a cell.
    #[inline]
    pub fn step(self, shape: Shape, from: Cell) -> Step {
        let to = shape.shift(from, self.offset);
        let kind = if self.link {
            StepKind::Link
        } else if shape.touches(from, to) {
            StepKind::Walk
        } else {
            StepKind::Leap
        };
        Step { from, to, kind }
    }

    /// From its first cell to its last.
    #[inline]
    pub fn span(self) -> IVec2 {
        self.offset * self.count
    }
}

/// Adds moves to the end of a list of legs.
#[inline]
pub(crate) fn extend(legs: &mut Vec<Leg>, offset: IVec2, count: i32) {
    push(legs, Leg::new(offset, count));
}

#[inline]
pub(crate) fn push(legs: &mut Vec<Leg>, leg: Leg) {
    match legs.last_mut() {
        Some(last) if last.continues(leg) => last.count += leg.count,
        _ if leg.count > 0 => legs.push(leg),
        _ => {}
    }
}

/// The legs of moves that are listed last first.
pub(crate) fn reversed(backward: impl Iterator<Item = Leg>) -> Vec<Leg> {
    let mut legs = Vec::new();
    backward.for_each(|leg| push(&mut legs, leg));
    legs.reverse();
    legs
}

/// One move of a [`Route`].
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
    /// Over whatever lies between, as a knight does.
    Leap,
    /// By a [link](crate::Grid::link).
    Link,
}

impl Route {
    /// A shortest route that took no search.
    #[inline]
    pub(crate) fn new(start: Cell, legs: Vec<Leg>, shape: Shape, cost: Cost, aim: Cell) -> Self {
        Self {
            start,
            legs,
            shape,
            cost,
            aim,
            sights: Vec::new(),
            expanded: 0,
            shortest: true,
            reaches: true,
        }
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
        self.sights.iter().copied().chain(self.turning_points().filter(|_| self.sights.is_empty()))
    }

    /// The first cell.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// The last cell.
    pub fn goal(&self) -> Cell {
        self.turning_points().last().unwrap_or(self.start)
    }

    /// The sum of each step's length times the cost of the cell it enters.
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// The number of moves: one less than the number of cells.
    pub fn step_count(&self) -> usize {
        self.legs.iter().map(|leg| leg.count as usize).sum()
    }

    /// How many nodes the search took off its queue.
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
            *at = self.shape.shift(*at, leg.offset * leg.count);
            Some(*at)
        });
        std::iter::once(self.start).chain(ends)
    }

    /// Every cell from the start to the goal, both included.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> {
        RouteCells {
            legs: self.legs.iter(),
            leg: Leg::new(IVec2::ZERO, 1),
            axial: self.shape.to_axial(self.start),
            shape: self.shape,
            left: self.step_count() + 1,
        }
    }

    /// Adds the [`cells`](Self::cells) to a list. It writes a leg at a time, which is quicker than
    /// collecting them.
    pub fn append_cells(&self, cells: &mut Vec<Cell>) {
        if self.shape != Shape::Square {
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
        let moves = self.legs.iter().flat_map(|&leg| std::iter::repeat_n(leg, leg.count as usize));
        moves.zip(self.cells()).map(|(leg, from)| leg.step(self.shape, from))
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
