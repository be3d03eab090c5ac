//! What a search finds, or why it finds nothing.

use glam::IVec2;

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
}

/// One move, repeated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Leg {
    /// In axial coordinates.
    pub offset: IVec2,
    pub count: i32,
}

impl Leg {
    /// From its first cell to its last.
    #[inline]
    pub fn span(self) -> IVec2 {
        self.offset * self.count
    }
}

/// Adds moves to the end of a list of legs.
#[inline]
pub(crate) fn extend(legs: &mut Vec<Leg>, offset: IVec2, count: i32) {
    match legs.last_mut() {
        Some(last) if last.offset == offset => last.count += count,
        _ if count > 0 => legs.push(Leg { offset, count }),
        _ => {}
    }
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
}

impl Step {
    pub(crate) fn new(shape: Shape, from: Cell, to: Cell) -> Self {
        Self {
            from,
            to,
            kind: if shape.touches(from, to) { StepKind::Walk } else { StepKind::Leap },
        }
    }
}

impl Route {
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
            leg: Leg { offset: IVec2::ZERO, count: 1 },
            axial: self.shape.to_axial(self.start),
            shape: self.shape,
            left: self.step_count() + 1,
        }
    }

    /// Every move from the start to the goal.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        self.cells().zip(self.cells().skip(1)).map(|(from, to)| Step::new(self.shape, from, to))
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

    /// A leg at a time, which is quicker than `next` for each cell.
    #[inline]
    fn fold<B, F: FnMut(B, Cell) -> B>(self, start: B, mut fold: F) -> B {
        let (mut axial, shape) = (self.axial, self.shape);
        std::iter::once(&self.leg).chain(self.legs).fold(start, |folded, leg| {
            (0..leg.count).fold(folded, |folded, _| {
                axial += leg.offset;
                fold(folded, shape.to_cell(axial))
            })
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for RouteCells<'_> {}
