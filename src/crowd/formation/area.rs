//! The cells around a goal, as a unit would walk them.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::FxHashMap;

use crate::{
    geometry::{Cell, Moves},
    graph::{Direction, View},
};

/// Distances are counted in so many parts of a step.
const PARTS: f32 = 1024.0;

pub(super) struct Area {
    /// For each cell, whether walking from it to the goal is hardly further than flying.
    is_direct: FxHashMap<Cell, bool>,
    /// The nearest first.
    pub cells: Vec<Cell>,
    /// For each class of size, how many of those have no room left.
    pub full: FxHashMap<u8, usize>,
}

impl Area {
    /// Dijkstra's algorithm, for so many cells. Mud must not bend a shape, so it goes by lengths and cost layers alone.
    pub fn new(view: &View, goal: Cell, count: usize) -> Self {
        let (mut is_direct, mut cells) = (FxHashMap::default(), Vec::new());
        let apart = |a, b| view.lattice().centre(a).distance(view.lattice().centre(b)) * PARTS;
        // What keeping to a grid adds, over open ground.
        let detour = if matches!(view.profile.moves(), Moves::Eight(_)) { 1.16 } else { 1.5 };
        let mut open = BinaryHeap::from([Reverse((0, goal.to_array()))]);
        while let Some(Reverse((distance, cell))) = open.pop().filter(|_| cells.len() < count) {
            let cell = Cell::from(cell);
            if is_direct.contains_key(&cell) {
                continue;
            }
            is_direct.insert(cell, (distance as f32) < detour * apart(cell, goal) + PARTS);
            cells.push(cell);
            view.each_move(
                cell,
                Direction::Backward,
                |_| true,
                |(_, from), _, _| {
                    if !is_direct.contains_key(&from) {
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
        Self { is_direct, cells, full: FxHashMap::default() }
    }

    pub fn is_direct(&self, cell: Cell) -> bool {
        self.is_direct.get(&cell) == Some(&true)
    }
}
