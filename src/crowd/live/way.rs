//! The moves that an agent has left, as its crowd keeps them.

use crate::{
    geometry::{Cell, Lattice, Shape, Step},
    route::{Leg, legs},
};

/// A copy of the agent's detour and the rest of its route, so that choosing a step reads nothing
/// but the crowd. An idle agent's way ends at its home.
#[derive(Default)]
pub(super) struct Way {
    /// The next is the last.
    legs: Vec<Leg>,
    pub start: Cell,
    pub end: Cell,
    pub steps: u32,
    /// How many of the next steps are counted in the [traffic](super::traffic).
    pub counted: u32,
}

impl Way {
    /// Becomes some legs from a cell. It must not be counted.
    pub fn replace(&mut self, shape: Shape, start: Cell, ahead: impl Iterator<Item = Leg>) {
        self.legs.clear();
        ahead.for_each(|leg| legs::push(&mut self.legs, leg));
        self.legs.reverse();
        self.steps = self.legs.iter().map(|leg| leg.count as u32).sum();
        self.end = shape.shift(start, self.legs.iter().map(|leg| leg.span()).sum());
        self.start = start;
    }

    pub fn legs(&self) -> impl Iterator<Item = Leg> {
        self.legs.iter().rev().copied()
    }

    #[inline]
    pub fn next_step(&self, lattice: Lattice) -> Option<Step> {
        self.legs.last().map(|leg| leg.step(lattice, self.start))
    }

    /// Each single move, and the cell that it leads to.
    #[inline]
    pub fn moves(&self, shape: Shape) -> impl Iterator<Item = (Leg, Cell)> {
        let (mut legs, mut axial) = (self.legs(), shape.to_axial(self.start));
        let mut leg = Leg::new(Cell::ZERO, 0);
        std::iter::from_fn(move || {
            if leg.count == 0 {
                leg = legs.next()?;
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
        let Some(leg) = self.legs.last_mut() else { return };
        (self.start, self.steps) = (shape.shift(self.start, leg.offset), self.steps - 1);
        leg.count -= 1;
        if leg.count == 0 {
            self.legs.pop();
        }
    }

    /// Puts a move before the rest.
    #[inline]
    pub fn prepend(&mut self, shape: Shape, leg: Leg) {
        (self.start, self.steps) = (shape.shift(self.start, -leg.offset), self.steps + 1);
        legs::push(&mut self.legs, leg);
    }
}
