//! One turn of a plan, in which every agent moves at once.

use super::{
    RingRule,
    adjacency::{Adjacency, Vertex},
    distances::Distances,
};
use crate::crowd::{
    pibt::{AgentIndex, Timestep},
    scramble,
};

const NONE: u32 = u32::MAX;
/// What counts against a vertex among those that are equally far from the goal.
const DISTURBS: u64 = 32;
const HINDERS: u64 = 2 * DISTURBS;

pub(super) struct Turn<'a> {
    pub graph: &'a Adjacency,
    distances: Distances<'a>,
    goals: &'a [Vertex],
    /// Where each agent is, and where it will be.
    now: Vec<Vertex>,
    pub next: Vec<Vertex>,
    /// Who is on each vertex, and who will be.
    occupants: Vec<AgentIndex>,
    bookings: Vec<AgentIndex>,
    draws: u64,
    /// Without one, any ring may turn.
    may_ring: Option<RingRule<'a>>,
}

impl<'a> Turn<'a> {
    pub fn new(
        graph: &'a Adjacency,
        distances: Distances<'a>,
        goals: &'a [Vertex],
        may_ring: Option<RingRule<'a>>,
    ) -> Self {
        let (occupants, bookings) = (vec![NONE; graph.size()], vec![NONE; graph.size()]);

        Self {
            graph,
            distances,
            goals,
            now: Vec::new(),
            next: Vec::new(),
            occupants,
            bookings,
            draws: 0,
            may_ring,
        }
    }

    /// Begins again, with the agents on some vertices.
    pub fn reset(&mut self, vertices: &[Vertex]) {
        self.now.iter().for_each(|&vertex| self.occupants[vertex as usize] = NONE);
        for &vertex in self.next.iter().filter(|&&vertex| vertex != NONE) {
            self.bookings[vertex as usize] = NONE;
        }
        vertices.clone_into(&mut self.now);
        self.next.clear();
        self.next.resize(vertices.len(), NONE);
        (0..).zip(vertices).for_each(|(who, &vertex)| self.occupants[vertex as usize] = who);
    }

    /// Whether a move would close a ring that may not turn.
    fn jams_ring(&self, [from, to]: [Vertex; 2]) -> bool {
        let Some(may_ring) = self.may_ring.filter(|_| from != to) else { return false };
        let (mut step, mut may_turn) = ([from, to], true);
        let suits = |[a, b]: [Vertex; 2], c| may_ring([a, b, c].map(|it| self.graph.cell(it)));
        for _ in 0..self.now.len() {
            let next = self.occupant(step[1]).map(|who| self.next[who as usize]);
            let Some(next) = next.filter(|&next| next != NONE) else { break };
            may_turn &= suits(step, next);
            step = [step[1], next];
            if next == from {
                return !(may_turn && suits(step, to));
            }
        }
        false
    }

    #[inline]
    fn is_moving(&self, from: Vertex, to: Vertex) -> bool {
        self.occupant(from).is_some_and(|who| self.next[who as usize] == to)
    }
}

impl Timestep for Turn<'_> {
    type Place = Vertex;

    #[inline]
    fn place(&self, who: AgentIndex) -> Vertex {
        self.now[who as usize]
    }

    #[inline]
    fn occupant(&self, vertex: Vertex) -> Option<AgentIndex> {
        Some(self.occupants[vertex as usize]).filter(|&who| who != NONE)
    }

    #[inline]
    fn each_exit(&self, _: AgentIndex, vertex: Vertex, visit: impl FnMut(Vertex)) {
        self.graph.exits.of(vertex).iter().copied().for_each(visit);
    }

    #[inline]
    fn is_occupied_dead_end(&self, _: AgentIndex, vertex: Vertex) -> bool {
        self.graph.exits.of(vertex).len() == 1
            && self.occupant(vertex).is_some_and(|who| self.goals[who as usize] == vertex)
    }

    #[inline]
    fn advances(&mut self, who: AgentIndex, [from, to]: [Vertex; 2], _: usize) -> bool {
        self.distances.of(who, to) < self.distances.of(who, from)
    }

    fn ends_at(&self, who: AgentIndex, vertex: Vertex, _: usize) -> bool {
        self.goals[who as usize] == vertex
    }

    fn may_swap(&self, _: AgentIndex, _: AgentIndex) -> bool {
        true
    }

    /// By distance; then by how many neighbours it would stand in the way of (Okumura and Nagai,
    /// 2025), and whether it would have to push; then by lot.
    fn rank(&mut self, who: AgentIndex, _: Option<AgentIndex>, options: &mut Vec<(u64, Vertex)>) {
        let (here, graph) = (self.place(who), self.graph);
        if here == self.goals[who as usize] && self.bookings[here as usize] == NONE {
            return options.push((0, here));
        }
        let exits = graph.exits.of(here);
        self.draws += 1;
        let mut lots = scramble(self.draws);
        options.push((u64::from(self.distances.of(who, here)) << 32, here));
        let first = options.len();
        for &exit in exits {
            lots = lots.rotate_right(5);
            let disturbs = self
                .occupant(exit)
                .is_some_and(|other| self.is_undecided(other) || self.ends_at(other, exit, 0));
            let distance = u64::from(self.distances.of(who, exit)) << 32;
            options.push((distance + u64::from(disturbs) * DISTURBS + lots % DISTURBS, exit));
        }
        for &beside in exits {
            let Some(other) = self.occupant(beside) else { continue };
            let from = self.distances.of(other, beside);

            for (score, exit) in &mut options[first..] {
                *score += u64::from(self.distances.of(other, *exit) < from) * HINDERS;
            }
        }
    }

    #[inline]
    fn is_undecided(&self, who: AgentIndex) -> bool {
        self.next[who as usize] == NONE
    }

    #[inline]
    fn try_book(&mut self, who: AgentIndex, vertex: Vertex) -> bool {
        let here = self.place(who);
        let crosses = |[a, b]: [Vertex; 2]| self.is_moving(a, b) || self.is_moving(b, a);
        let is_free = self.bookings[vertex as usize] == NONE
            && !self.is_moving(vertex, here)
            && !self.graph.crosses(here, vertex, crosses)
            && !self.jams_ring([here, vertex]);
        if is_free {
            (self.bookings[vertex as usize], self.next[who as usize]) = (who, vertex);
        }
        is_free
    }

    #[inline]
    fn blocker(&self, who: AgentIndex) -> Option<AgentIndex> {
        self.occupant(self.next[who as usize]).filter(|&other| self.is_undecided(other))
    }

    #[inline]
    fn conclude(&mut self, who: AgentIndex, kept: bool) {
        if !kept {
            let vertex = std::mem::replace(&mut self.next[who as usize], NONE);
            if self.bookings[vertex as usize] == who {
                self.bookings[vertex as usize] = NONE;
            }
        }
    }

    fn hold(&mut self, who: AgentIndex) {
        let here = self.place(who);
        (self.bookings[here as usize], self.next[who as usize]) = (who, here);
    }
}
