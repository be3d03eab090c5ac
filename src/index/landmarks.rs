//! Landmarks (ALT: Goldberg and Harrelson, 2005): true distances to a few cells, which bound every
//! other distance by the triangle inequality. They serve any moves and costs.
//!
//! The bounds hold as long as no step is cheaper than the difference of its two cells' rows. Walls,
//! dearer ground and cost layers keep that so, and an edit that breaks it is mended by lowering rows.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{
    Index,
    farthest_point::{FarthestPoint, LANDMARKS},
};
use crate::{
    geometry::{Cell, Node},
    graph::{Avoided, Direction, Effect, View},
    jobs::{Job, Meter},
    search::{AStar, Algorithm, Halt, LowerBound, Pool, SearchSpace, StopRule, Verdict},
    tiles::{Fill, TileIndex, Tiled},
};

/// The distance of a cell that is out of reach. Longer ones are cut to it, which keeps them bounds.
const FAR: i32 = i32::MAX / 2;
/// An edit that would lower more rows than this ends the landmarks instead.
const MOST_MENDED: usize = 1024;
const SLICE: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
#[repr(align(16))]
struct Row([i32; LANDMARKS]);

/// The least distance from each landmark to some goals, and the greatest from them to it.
#[derive(Clone, Copy)]
pub(crate) struct GoalDistances {
    from: [i32; LANDMARKS],
    to: [i32; LANDMARKS],
}

#[derive(Clone)]
pub(crate) struct Landmarks {
    /// Counted from the view's first cell.
    pub(super) cells: Vec<Cell>,
    /// For each node, its distances from the landmarks and then, if they differ, those to them.
    rows: Vec<Row>,
    directions: &'static [Direction],
    unit: u64,
}

/// Copies share them until an edit lowers a row.
impl Index for Arc<Landmarks> {
    fn may_fit(view: &View, budget: usize) -> bool {
        let rows = view.node_count() * directions(view).len();
        rows.saturating_mul(size_of::<Row>()) <= budget && view.has_open_cell()
    }

    fn effort(view: &View) -> u64 {
        (view.node_count() * directions(view).len() * LANDMARKS) as u64
    }

    fn build(view: &View, _: usize) -> Job<Option<Self>> {
        let (seed, view) = (
            view.regions.as_ref().and_then(|it| it.first_of_largest()).unwrap_or(0),
            view.snapshot(),
        );
        Job::new(async move |meter| Some(Landmarks::measure(&view, seed, meter).await.into()))
    }

    /// They are none the worse for a wall.
    fn spoils_build(effect: Effect) -> bool {
        effect.is_cheaper
    }

    /// They must still have the view's unit of price, and a row for each direction that it needs.
    fn catch_up(&mut self, view: &View) -> bool {
        self.unit == view.prices.unit && directions(view).len() <= self.directions.len()
    }

    fn follow(&mut self, view: &View, effect: Effect) -> bool {
        let mut to_mend = self.directions.iter().filter(|_| effect.is_cheaper);
        self.catch_up(view)
            && to_mend.all(|&direction| Arc::make_mut(self).lower(view, effect.cell, direction))
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.rows[..])
    }
}

impl LowerBound for Landmarks {
    type Goals = GoalDistances;

    fn goals(&self, nodes: &[Node]) -> GoalDistances {
        let mut goals = GoalDistances { from: [FAR; LANDMARKS], to: [0; LANDMARKS] };
        for &node in nodes {
            let [from, to] = self.rows_of(node);
            for lane in 0..LANDMARKS {
                goals.from[lane] = goals.from[lane].min(from[lane]);
                goals.to[lane] = goals.to[lane].max(to[lane]);
            }
        }
        goals
    }

    #[inline]
    fn bound(&self, node: Node, goals: &GoalDistances) -> u64 {
        let [from, to] = self.rows_of(node);
        let bound = |lane: usize| (goals.from[lane] - from[lane]).max(to[lane] - goals.to[lane]);
        (0..LANDMARKS).map(bound).fold(0, i32::max) as u64
    }
}

impl Landmarks {
    async fn measure(view: &View<'_>, seed: Node, meter: Meter) -> Self {
        let (bounds, directions) = (view.bounds(), directions(view));
        let length = view.node_count() * directions.len();
        let rows = Vec::with_capacity(length);
        let mut landmarks = Self { cells: Vec::new(), rows, directions, unit: view.prices.unit };
        while landmarks.rows.len() < length {
            landmarks
                .rows
                .resize((landmarks.rows.len() + SLICE).min(length), Row([FAR; LANDMARKS]));
            meter.spend(SLICE / 2).await;
        }
        let (space, pool) = (SearchSpace::uninformed(view, Avoided::NONE), Pool::default());
        let (mut selection, index) = (FarthestPoint::new(seed), TileIndex::new(view));
        let tiled = index.as_ref().and_then(|index| index.of(view));
        while let Some((source, lane)) = selection.next_source() {
            for &direction in directions[..lane.map_or(1, |_| directions.len())].iter().rev() {
                let mut recorder = Recorder {
                    landmarks: &mut landmarks,
                    selection: &mut selection,
                    lane,
                    direction,
                };
                if let Some(tiled) = &tiled
                    && recorder.by_tiles(tiled, source, &meter).await
                {
                    continue;
                }
                let ends = (source, bounds.cell(source));
                let mut search =
                    AStar::begin(&pool, &space, Algorithm::Dijkstra, ends, direction, &mut ());
                while search.advance(&space, &mut recorder, &mut (), &mut (SLICE as u64))
                    == Halt::Paused
                {
                    meter.spend(SLICE * search.effort(&space) as usize).await;
                }
            }
        }
        Self { cells: selection.landmarks().map(|node| bounds.local(node)).collect(), ..landmarks }
    }

    #[inline]
    fn slot(&self, node: Node, direction: Direction) -> usize {
        let is_directed = self.directions.len() - 1;
        ((node as usize) << is_directed) + (direction as usize & is_directed)
    }

    #[inline]
    fn rows_of(&self, node: Node) -> [&[i32; LANDMARKS]; 2] {
        let row = |direction| &self.rows[self.slot(node, direction)].0;
        [row(Direction::Forward), row(Direction::Backward)]
    }

    /// Mends the rows of one direction around a cell. `false` means that it gave up.
    fn lower(&mut self, view: &View, edited: Cell, direction: Direction) -> bool {
        let mut queue: VecDeque<_> =
            view.affected_by(edited).filter(|&cell| view.is_open(cell)).collect();
        for _ in 0..MOST_MENDED {
            let Some(from) = queue.pop_front() else { return true };
            let Some(node) = view.bounds().node(from) else { continue };
            let known = self.rows[self.slot(node, direction)].0;
            view.each_step(
                from,
                direction,
                |_| true,
                |(next, to), cost, via| {
                    let entered = if direction == Direction::Forward { to } else { from };
                    let cost = cost - view.surcharge_by(via, entered);
                    let (slot, cost) = (self.slot(next, direction), cost.min(FAR as u64) as i32);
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
}

/// One direction serves for both, where every distance is the same either way.
fn directions(view: &View) -> &'static [Direction] {
    if view.prices.is_uniform() && view.is_reversible() && view.moves.has_symmetric_lengths() {
        &[Direction::Forward]
    } else {
        &[Direction::Forward, Direction::Backward]
    }
}

/// Fills in one landmark's distances, and offers each node as the next landmark.
struct Recorder<'a> {
    landmarks: &'a mut Landmarks,
    selection: &'a mut FarthestPoint,
    /// `None` while looking for the first.
    lane: Option<usize>,
    direction: Direction,
}

impl Recorder<'_> {
    /// `false` if the distances are too long for tiles.
    async fn by_tiles(&mut self, tiled: &Tiled<'_>, source: Node, meter: &Meter) -> bool {
        let Some(mut fill) = Fill::begin(tiled, self.direction, &[(source, 0)]) else {
            return false;
        };
        let mut distances = Vec::new();
        loop {
            match fill.advance(tiled, &mut distances, &mut (SLICE as u64)) {
                None => meter.spend(SLICE).await,
                Some(true) => break,
                Some(false) => return false,
            }
        }
        for (first, slice) in (0..).step_by(SLICE).zip(distances.chunks(SLICE)) {
            for (node, &cost) in (first..).zip(slice).filter(|it| *it.1 != u64::MAX) {
                self.judge(node, cost / self.landmarks.unit);
            }
            meter.spend(SLICE / 3).await;
        }
        true
    }
}

impl StopRule for Recorder<'_> {
    #[inline]
    fn judge(&mut self, node: Node, g: u64) -> Verdict {
        let (slot, distance) =
            (self.landmarks.slot(node, self.direction), g.min(FAR as u64) as i32);
        let row = &mut self.landmarks.rows[slot].0;
        if self.direction == Direction::Forward {
            // Square roots keep it clear of each landmark, and summing them draws it to the map's edge.
            let earlier = row[..self.lane.unwrap_or(0)].iter().chain([&distance]);
            let remoteness: f32 = earlier.map(|&distance| (distance as f32).sqrt()).sum();
            self.selection.offer(node, remoteness as u32);
        }
        if let Some(lane) = self.lane {
            row[lane] = distance;
        }
        Verdict::Expand
    }
}
