//! The moves that an agent has left, as its crowd keeps them.

use crate::{
    geometry::{Cell, Lattice, Shape, Step},
    route::{Leg, legs},
};

/// A copy of the agent's detour and the rest of its route, so that choosing a step reads nothing
/// but the crowd. An idle agent's way ends at its home.
#[derive(Clone, Default)]
pub(super) struct Way {
    /// The leg that it is on, which has no moves only at the end. Having it here saves most looks at the rest.
    leg: Leg,
    /// The next is the last.
    later: Vec<Leg>,
    pub start: Cell,
    pub end: Cell,
    pub steps: u32,
    /// How many of the next steps are counted in the [traffic](super::traffic).
    pub counted: u32,
}

impl Way {
    /// Becomes some legs from a cell. It must not be counted.
    pub fn replace(&mut self, shape: Shape, start: Cell, ahead: impl Iterator<Item = Leg>) {
        self.later.clear();
        ahead.for_each(|leg| legs::push(&mut self.later, leg));
        self.later.reverse();
        self.steps = self.later.iter().map(|leg| leg.count as u32).sum();
        self.end = shape.shift(start, self.later.iter().map(|leg| leg.span()).sum());
        (self.start, self.leg) = (start, self.later.pop().unwrap_or_default());
    }

    #[inline]
    pub fn legs(&self) -> impl Iterator<Item = Leg> {
        (self.steps > 0).then_some(self.leg).into_iter().chain(self.later.iter().rev().copied())
    }

    #[inline]
    pub fn next_step(&self, lattice: Lattice) -> Option<Step> {
        (self.steps > 0).then(|| self.leg.step(lattice, self.start))
    }

    /// Each single move, and the cell that it leads to.
    #[inline]
    pub fn moves(&self, shape: Shape) -> impl Iterator<Item = (Leg, Cell)> {
        let (mut leg, mut later) = (self.leg, self.later.iter());
        let mut axial = shape.to_axial(self.start);
        std::iter::from_fn(move || {
            if leg.count == 0 {
                leg = *later.next_back()?;
            }
            leg.count -= 1;
            axial += leg.offset;
            Some((Leg { count: 1, ..leg }, shape.to_cell(axial)))
        })
    }

    /// The cell that so many steps lead to, if it has that many.
    pub fn cell_after(&self, shape: Shape, mut steps: usize) -> Option<Cell> {
        let mut offset = Cell::ZERO;
        for leg in self.legs() {
            let taken = steps.min(leg.count as usize);
            (offset, steps) = (offset + leg.offset * taken as i32, steps - taken);
            if steps == 0 {
                break;
            }
        }
        (steps == 0).then(|| shape.shift(self.start, offset))
    }

    /// Passes one step.
    #[inline]
    pub fn pop(&mut self, shape: Shape) {
        if self.steps > 0 {
            (self.start, self.steps) = (shape.shift(self.start, self.leg.offset), self.steps - 1);
            self.leg.count -= 1;
            if self.leg.count == 0 {
                self.leg = self.later.pop().unwrap_or_default();
            }
        }
    }

    /// Puts a move before the rest.
    #[inline]
    pub fn prepend(&mut self, shape: Shape, leg: Leg) {
        (self.start, self.steps) = (shape.shift(self.start, -leg.offset), self.steps + 1);
        if self.leg.continues(leg) {
            self.leg.count += 1;
        } else {
            let old = std::mem::replace(&mut self.leg, leg);
            self.later.extend((old.count > 0).then_some(old));
        }
    }
}
