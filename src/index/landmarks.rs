//! True distances to a few cells, which bound every other distance by the triangle inequality
//! (Goldberg and Harrelson, 2005). They serve any moves and costs.
//!
//! The bounds hold as long as no step is cheaper than the difference of its two cells' rows. Walls
//! and dearer ground keep that so, and an edit that breaks it is mended by lowering rows.

use std::collections::VecDeque;

use super::slices::Meter;
use crate::{
    Algorithm, Bounds, Cell, Heuristic,
    grid::{Cells, Layer, MoveSet, Node},
    search::{
        Pool,
        best_first::{Halt, Target, Verdict},
        sweep::{Setting, Sweep},
    },
};

const COUNT: usize = 12;
/// The distance of a cell that is out of reach. Longer ones are cut to it, which keeps them bounds.
const FAR: i32 = i32::MAX / 2;
/// An edit that would lower more rows than this ends the landmarks instead.
const MOST_MENDED: usize = 1024;
const SLICE: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
#[repr(align(16))]
struct Row([i32; COUNT]);

/// The least distance from each landmark to some goals, and the greatest from them to it.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    from: [i32; COUNT],
    to: [i32; COUNT],
}

pub(crate) struct Landmarks {
    pub cells: Vec<Cell>,
    bounds: Bounds,
    /// For each node, its distances from the landmarks and then, if they differ, those to them.
    rows: Vec<Row>,
    /// 1 if there are two rows a node, and otherwise 0.
    directed: usize,
    unit: u64,
}

impl Landmarks {
    fn rows_a_node(layer: &Layer) -> usize {
        if layer.prices.is_uniform() && layer.moves.is_symmetric() { 1 } else { 2 }
    }

    pub fn bytes_for(cells: &Cells, layer: &Layer) -> usize {
        (cells.terrain.len() * Self::rows_a_node(layer)).saturating_mul(size_of::<Row>())
    }

    /// About how much work building them takes.
    pub fn effort(cells: &Cells, layer: &Layer) -> u64 {
        (cells.terrain.len() * Self::rows_a_node(layer) * COUNT) as u64
    }

    /// Puts each landmark far from all those before, in the region of `seed`.
    pub async fn build(cells: Cells, layer: Layer, seed: Node, meter: Meter) -> Self {
        let (nodes, ways) = (cells.terrain.len(), Self::rows_a_node(&layer));
        let (bounds, unit) = (cells.bounds, layer.prices.unit);
        let rows = Vec::with_capacity(nodes * ways);
        let mut landmarks = Self { cells: Vec::new(), bounds, rows, directed: ways - 1, unit };
        while landmarks.rows.len() < nodes * ways {
            let length = (landmarks.rows.len() + SLICE).min(nodes * ways);
            landmarks.rows.resize(length, Row([FAR; COUNT]));
            meter.spend(SLICE / 2).await;
        }
        let (zero, pool, mut source) = (Heuristic::ZERO, Pool::default(), seed);
        let setting = Setting {
            cells: &cells,
            layer: &layer,
            estimator: zero.fit(&layer),
            barred: &[],
            bits: None,
        };
        let sweeps = (0..COUNT).flat_map(|lane| (0..ways).rev().map(move |way| (Some(lane), way)));
        for (lane, way) in std::iter::once((None, 0)).chain(sweeps) {
            let (ends, backward) = ((source, bounds.cell(source)), way == 1);
            let mut sweep =
                Sweep::begin(&pool, setting, Algorithm::Dijkstra, ends, backward, &mut ());
            let mut survey = Survey { landmarks: &mut landmarks, lane, way, furthest: (0, source) };
            while sweep.advance(setting, &mut survey, &mut (), &mut (SLICE as u64)) == Halt::Paused
            {
                meter.spend(SLICE).await;
            }
            if way == 0 {
                source = survey.furthest.1;
                landmarks.cells.extend(lane.map(|_| ends.1));
            }
        }
        landmarks
    }

    /// Whether they can still speak of a layer whose prices have changed.
    pub fn suit(&self, layer: &Layer) -> bool {
        self.unit == layer.prices.unit && Self::rows_a_node(layer) <= self.directed + 1
    }

    #[inline]
    fn slot(&self, node: Node, way: usize) -> usize {
        ((node as usize) << self.directed) + (way & self.directed)
    }

    /// What the landmarks know of the nearest of some nodes.
    pub fn sight(&self, goals: &[Node]) -> Sight {
        goals.iter().fold(Sight { from: [FAR; COUNT], to: [0; COUNT] }, |mut sight, &goal| {
            for lane in 0..COUNT {
                sight.from[lane] = sight.from[lane].min(self.rows[self.slot(goal, 0)].0[lane]);
                sight.to[lane] = sight.to[lane].max(self.rows[self.slot(goal, 1)].0[lane]);
            }
            sight
        })
    }

    /// No more than the distance from a node to what is in sight.
    #[inline]
    pub fn bound(&self, node: Node, sight: &Sight) -> u64 {
        let (from, to) = (&self.rows[self.slot(node, 0)].0, &self.rows[self.slot(node, 1)].0);
        let bound = |lane: usize| (sight.from[lane] - from[lane]).max(to[lane] - sight.to[lane]);
        (0..COUNT).map(bound).fold(0, i32::max) as u64
    }

    pub fn toward(&self, from: Cell, sight: &Sight) -> u64 {
        self.bounds.node(from).map_or(0, |node| self.bound(node, sight))
    }

    pub fn between(&self, from: Cell, to: Cell) -> u64 {
        self.bounds.node(to).map_or(0, |to| self.toward(from, &self.sight(&[to])))
    }

    /// Follows an edit that made a cell cheaper or opened it. `false` means they are now useless.
    pub fn mend(&mut self, cells: &Cells, layer: &Layer, cell: Cell) -> bool {
        self.lower(cells, layer, &layer.moves, cell, 0)
            && (self.directed == 0 || self.lower(cells, layer, &layer.moves.reversed(), cell, 1))
    }

    fn lower(
        &mut self,
        cells: &Cells,
        layer: &Layer,
        moves: &MoveSet,
        edited: Cell,
        way: usize,
    ) -> bool {
        let nearby = layer.affected_by(cells, edited);
        let mut queue: VecDeque<_> = nearby.filter(|&cell| layer.is_open(cells, cell)).collect();
        for _ in 0..MOST_MENDED {
            let Some(from) = queue.pop_front() else { return true };
            let Some(node) = self.bounds.node(from) else { continue };
            let known = self.rows[self.slot(node, way)].0;
            layer.each_step(
                cells,
                moves,
                from,
                way == 1,
                |_| true,
                |(next, to), cost, _| {
                    let (slot, cost) = (self.slot(next, way), cost as i32);
                    let row = &mut self.rows[slot];
                    let lowered =
                        Row(std::array::from_fn(|lane| row.0[lane].min(known[lane] + cost)));
                    if std::mem::replace(row, lowered) != lowered {
                        queue.push_back(to);
                    }
                },
            );
        }
        false
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.rows[..])
    }
}

/// Fills in one landmark's distances, and finds where the next should go.
struct Survey<'a> {
    landmarks: &'a mut Landmarks,
    /// `None` while looking for the first.
    lane: Option<usize>,
    way: usize,
    furthest: (i32, Node),
}

impl Target for Survey<'_> {
    #[inline]
    fn judge(&mut self, node: Node, g: u64) -> Verdict {
        let (slot, distance) = (self.landmarks.slot(node, self.way), g.min(FAR as u64) as i32);
        let row = &mut self.landmarks.rows[slot].0;
        // Square roots keep it clear of each landmark, and summing them draws it to the map's edge.
        let earlier = row[..self.lane.unwrap_or(0)].iter().chain([&distance]);
        let remoteness: f32 = earlier.map(|&distance| (distance as f32).sqrt()).sum();
        self.furthest = self.furthest.max((remoteness as i32, node));
        if let Some(lane) = self.lane {
            row[lane] = distance;
        }
        Verdict::Expand
    }
}
