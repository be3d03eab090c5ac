//! The cells around a goal, as a unit would walk them.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::FxHashMap;

use super::taken::Class;
use crate::{
    geometry::{Cell, Moves},
    graph::{Direction, View},
};

/// Distances are counted in so many parts of a step.
const PARTS: f32 = 1024.0;

pub(super) struct Area {
    spots: FxHashMap<Cell, Spots>,
    /// The nearest first.
    pub cells: Vec<Cell>,
    /// For each class of size, how many of those have no room left.
    full: FxHashMap<Class, usize>,
}

/// The points of one cell that units may be given.
struct Spots {
    /// Whether walking from there to the goal is hardly further than flying.
    is_direct: bool,
    /// A class of size, and a bit for each that is known to have no room for it. Room never comes back.
    ruled_out: (Class, u16),
}

impl Area {
    /// Dijkstra's algorithm, for so many cells. Mud must not bend a shape, so it goes by lengths and cost layers alone.
    pub fn new(view: &View, goal: Cell, count: usize) -> Self {
        let (mut spots, mut cells) = (FxHashMap::default(), Vec::new());
        let apart = |a, b| view.lattice().centre(a).distance(view.lattice().centre(b)) * PARTS;
        // What keeping to a grid adds, over open ground.
        let detour = if matches!(view.profile.moves(), Moves::Eight(_)) { 1.16 } else { 1.5 };
        let mut open = BinaryHeap::from([Reverse((0, goal.to_array()))]);
        while let Some(Reverse((distance, cell))) = open.pop().filter(|_| cells.len() < count) {
            let cell = Cell::from(cell);
            if spots.contains_key(&cell) {
                continue;
            }
            let is_direct = (distance as f32) < detour * apart(cell, goal) + PARTS;
            spots.insert(cell, Spots { is_direct, ruled_out: Default::default() });
            cells.push(cell);
            view.each_move(
                cell,
                Direction::Backward,
                |_| true,
                |(_, from), _, _| {
                    if !spots.contains_key(&from) {
                        let danger = view.surcharge(from).saturating_sub(view.surcharge(goal));
                        let toll = danger * PARTS as u64 / view.price(from).max(1);
                        open.push(Reverse((
                            distance + apart(from, cell) as u64 + toll,
                            from.to_array(),
                        )));
                    }
                },
            );
        }
        Self { spots, cells, full: FxHashMap::default() }
    }

    pub fn is_direct(&self, cell: Cell) -> bool {
        self.spots.get(&cell).is_some_and(|it| it.is_direct)
    }

    /// A bit for each spot of a [direct](Self::is_direct) cell. Units choose in order of size, so one class is kept.
    pub fn ruled_out(&mut self, cell: Cell, class: Class) -> Option<&mut u16> {
        let known = &mut self.spots.get_mut(&cell).filter(|it| it.is_direct)?.ruled_out;
        if known.0 != class {
            *known = (class, 0);
        }
        Some(&mut known.1)
    }

    /// What is found in the cell nearest to the goal that has room for a class of size.
    pub fn first_with_room<T>(
        &mut self,
        class: Class,
        find: impl Fn(Cell) -> Option<T>,
    ) -> Option<T> {
        let full = self.full.entry(class).or_default();
        let (skipped, found) =
            self.cells[*full..].iter().enumerate().find_map(|(nth, &it)| Some((nth, find(it)?)))?;
        *full += skipped;
        Some(found)
    }
}
