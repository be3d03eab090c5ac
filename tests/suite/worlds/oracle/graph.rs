//! Every move and link, listed, and Dijkstra's algorithm over them.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, hash_map::Entry},
};

use bevy_courser::{Route, Step, StepKind};
use rustc_hash::FxHashMap;

use super::{Frame, Rules, Spot, units};

type Edges = FxHashMap<Spot, Vec<(Spot, u64)>>;

pub struct Graph {
    frame: Frame,
    /// Where the unit can stand, row by row.
    pub open: Vec<Spot>,
    moves: Edges,
    links: Edges,
    forward: Edges,
    backward: Edges,
}

impl Graph {
    pub fn new(rules: Rules) -> Self {
        let frame = rules.world.frame;
        let open: Vec<_> = frame.spots().into_iter().filter(|&it| rules.can_stand(it)).collect();
        let moves: Edges = open.iter().map(|&it| (it, rules.moves(it))).collect();
        let links: Edges = open.iter().map(|&it| (it, rules.links(it))).collect();
        let (mut forward, mut backward) = (Edges::default(), Edges::default());
        for (&from, edges) in moves.iter().chain(&links) {
            for &(to, cost) in edges {
                forward.entry(from).or_default().push((to, cost));
                backward.entry(to).or_default().push((from, cost));
            }
        }
        Self { frame, open, moves, links, forward, backward }
    }

    pub fn is_open(&self, spot: Spot) -> bool {
        self.moves.contains_key(&spot)
    }

    pub fn move_cost(&self, from: Spot, to: Spot) -> Option<u64> {
        cheapest(&self.moves, from, to)
    }

    pub fn link_cost(&self, from: Spot, to: Spot) -> Option<u64> {
        cheapest(&self.links, from, to)
    }

    /// The cost of reaching each cell that can be reached.
    pub fn costs_from(&self, start: Spot) -> FxHashMap<Spot, u64> {
        self.dijkstra(&self.forward, [(start, 0)])
    }

    /// Each cell's least cost to any goal, with that goal's starting value.
    pub fn costs_to(&self, goals: impl IntoIterator<Item = (Spot, u64)>) -> FxHashMap<Spot, u64> {
        self.dijkstra(&self.backward, goals)
    }

    fn dijkstra(
        &self,
        edges: &Edges,
        seeds: impl IntoIterator<Item = (Spot, u64)>,
    ) -> FxHashMap<Spot, u64> {
        let seeds = seeds.into_iter().filter(|seed| self.is_open(seed.0));
        let mut queue: BinaryHeap<_> = seeds.map(|(spot, cost)| Reverse((cost, spot))).collect();
        let mut settled = FxHashMap::default();
        while let Some(Reverse((cost, spot))) = queue.pop() {
            if let Entry::Vacant(entry) = settled.entry(spot) {
                entry.insert(cost);
                let next = edges.get(&spot).into_iter().flatten();
                queue.extend(next.map(|&(to, step)| Reverse((cost + step, to))));
            }
        }
        settled
    }

    /// What a step costs. Panics unless it is legal, and of the kind that it claims.
    pub fn audit_step(&self, step: Step) -> u64 {
        let (from, to) = (self.frame.spot(step.from), self.frame.spot(step.to));
        let cost = if step.kind == StepKind::Link {
            self.link_cost(from, to)
        } else {
            let is_walk = from.2 == to.2 && self.frame.touches(self.frame.offset(from, to));
            self.move_cost(from, to).filter(|_| is_walk == (step.kind == StepKind::Walk))
        };
        cost.unwrap_or_else(|| panic!("illegal {:?} from {from:?} to {to:?}", step.kind))
    }

    /// A route's end and cost. Panics unless it leads legally from the start, at the cost it reports.
    pub fn audit(&self, route: &Route, start: Spot) -> (Spot, u64) {
        let (mut cells, mut cost) = (vec![self.frame.cell(start)], 0);
        for step in route.steps() {
            assert_eq!(Some(&step.from), cells.last());
            cost += self.audit_step(step);
            cells.push(step.to);
        }
        assert!(self.is_open(start), "a route from {start:?}, which is blocked");
        assert_eq!(route.cells().collect::<Vec<_>>(), cells);
        assert_eq!(Some(&route.goal()), cells.last());
        assert_eq!(units(route.cost()), cost, "the cost reported for {cells:?}");
        (self.frame.spot(route.goal()), cost)
    }
}

fn cheapest(edges: &Edges, from: Spot, to: Spot) -> Option<u64> {
    edges.get(&from)?.iter().filter(|edge| edge.0 == to).map(|edge| edge.1).min()
}
