//! The moves that one agent may make.

use std::sync::Arc;

use crate::{
    agent::SearchOptions,
    geometry::{Cell, Cost, Move, Step, StepKind},
    graph::MoveMasks,
    index::{IndexedMap, ViewRef},
    map::Profile,
    route::{Leg, legs},
};

/// What decides them, besides the map.
#[derive(Clone, Default, PartialEq)]
pub(super) struct MoveRules {
    pub profile: Option<Profile>,
    avoided: Option<Arc<[Cell]>>,
}

impl MoveRules {
    pub fn of(options: &SearchOptions) -> Self {
        Self { profile: options.profile.clone(), avoided: options.avoided.clone() }
    }

    #[inline]
    pub fn on<'a>(&self, map: &'a IndexedMap) -> Mover<'a> {
        Mover { view: map.view(self.profile.as_ref()), avoided: self.avoided.clone() }
    }
}

/// Its costs are in the units of the view's prices, with cost layers.
pub(super) struct Mover<'a> {
    pub view: ViewRef<'a>,
    avoided: Option<Arc<[Cell]>>,
}

impl Mover<'_> {
    /// What a straight step on plain ground costs.
    #[inline]
    pub fn step_cost(&self) -> u64 {
        (Cost::STEP.0 / self.view.prices.unit).max(1)
    }

    #[inline]
    pub fn masks(&self) -> Option<&MoveMasks> {
        self.view.masks.as_deref().filter(|_| self.avoided.is_none())
    }

    /// Whether the agent may be on a cell, by the terrain and by what it avoids.
    #[inline]
    pub fn allows(&self, cell: Cell) -> bool {
        self.view.is_open(cell)
            && self.view.keeps_off(cell, self.avoided.as_deref().unwrap_or_default())
    }

    /// Visits each legal move from a cell, with its place in the list and where it lands.
    #[inline]
    pub fn each_move(&self, from: Cell, mut visit: impl FnMut(usize, &Move, Cell)) {
        let moves = &self.view.moves;
        if let Some((masks, node)) = self.masks().zip(self.view.bounds().node(from)) {
            let (mut legal, parity) = (masks.at(node), moves.parity(from));
            while legal != 0 {
                let via = legal.trailing_zeros() as usize;
                visit(via, &moves.list[via], from + masks.offsets[parity][via & 7]);
                legal &= legal - 1;
            }
        } else {
            for (via, step) in moves.list.iter().enumerate() {
                if let Some((to, _)) = self.ask_step_rule(step, from) {
                    visit(via, step, to);
                }
            }
        }
    }

    /// Kept out of line, since most maps have masks.
    #[inline(never)]
    fn ask_step_rule(&self, step: &Move, from: Cell) -> Option<(Cell, u64)> {
        self.view.take(step, from, |cell| self.allows(cell))
    }

    /// What some legs cost apart from cost layers, and what those add, if every step is legal.
    #[inline(never)]
    pub fn costs(&self, start: Cell, legs: &mut dyn Iterator<Item = Leg>) -> Option<[Cost; 2]> {
        let costs = legs::costs(&self.view, start, legs, |cell| self.allows(cell))?;
        Some(costs.map(|cost| self.view.prices.cost(cost)))
    }

    /// What a legal move costs.
    #[inline]
    pub fn cost(&self, step: &Move, [from, to]: [Cell; 2]) -> u64 {
        let view = &*self.view;
        if view.prices.have_extras() {
            self.ask_step_rule(step, from).map_or(0, |(_, cost)| cost)
        } else {
            step.length * view.price(to)
        }
    }

    /// Where the move with an axial offset lands and what it costs, if there is one and it is legal.
    #[inline]
    pub fn take(&self, from: Cell, axial: Cell) -> Option<(Cell, u64)> {
        let (view, moves) = (&*self.view, &self.view.moves);
        let Some(masks) = self.masks().filter(|_| !moves.changes_floors()) else {
            return self.ask_step_rule(moves.get(from, axial)?, from);
        };
        let via = moves.position(axial)?;
        let to = from + masks.offsets[moves.parity(from)][via];
        (masks.at(view.bounds().node(from)?) >> via & 1 == 1)
            .then(|| (to, self.cost(&moves.list[via], [from, to])))
    }

    #[inline]
    pub fn is_legal(&self, step: Step) -> bool {
        if step.kind == StepKind::Link {
            return self.view.cost_of(step).is_some();
        }
        self.take(step.from, self.view.shape().offset(step.from, step.to)).is_some()
    }

    /// A test that is `false` of a cell if no moves at all lead there from another.
    pub fn reach_from(&self, from: Cell) -> impl Fn(Cell) -> bool {
        let bounds = self.view.bounds();
        let reaches = bounds.node(from).map(|node| self.view.reach_from(node, true));
        move |to| bounds.node(to).zip(reaches.as_ref()).is_some_and(|(to, reaches)| reaches(to))
    }

    /// Whether a cell has no way out but on and back.
    #[inline]
    pub fn is_corridor(&self, cell: Cell) -> bool {
        if let Some((masks, node)) = self.masks().zip(self.view.bounds().node(cell)) {
            return masks.at(node).count_ones() <= 2;
        }
        let mut exits = 0;
        self.each_move(cell, |_, _, _| exits += 1);
        exits <= 2
    }
}
