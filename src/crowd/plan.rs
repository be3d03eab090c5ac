//! Plans that take every agent to its goal, in turns.

mod adjacency;
mod distances;
mod lacam;
mod turn;

use std::collections::HashMap;

use self::{adjacency::Adjacency, distances::Distances, turn::Turn};
use crate::{geometry::Cell, graph::View, index::IndexedMap, map::Profile, route::NoRoute};

/// Why there is no [`Plan`]. Agents are numbered from 0, in the order of their trips.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoPlan {
    /// No moves at all get every agent to its goal.
    #[error("the agents cannot all reach their goals")]
    Unsolvable,
    /// The work ran out first. There may be a plan.
    #[error("the work ran out before a plan was found")]
    OutOfWork,
    /// One agent would have no route even if it were alone.
    #[error("agent {0} has no route: {1}")]
    NoRoute(usize, NoRoute),
    /// Two agents start on one cell.
    #[error("agents {0} and {1} have the same start")]
    SameStart(usize, usize),
    /// Two agents would end on one cell.
    #[error("agents {0} and {1} have the same goal")]
    SameGoal(usize, usize),
    /// The profile is wider than a cell.
    #[error("a plan is for units of one cell")]
    LargeUnit,
    /// It is past [`Plan::MAX_SIZE`].
    #[error("(agents + 16) × open cells is past the limit of {}", Plan::MAX_SIZE)]
    TooLarge,
}

/// Where every agent is after each turn. In a turn each waits or makes one move, and no two share a
/// cell, swap cells or cross on a diagonal. [`Grid::plan_crowd`](crate::Grid::plan_crowd) makes one, and has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    turns: Vec<Vec<Cell>>,
    lower_bound: u64,
}

impl Plan {
    /// The limit on (agents + 16) × open cells. Planning takes up to two bytes for each.
    pub const MAX_SIZE: u64 = 1 << 29;
    /// Work enough for a thousand agents on a hard map. Using it all takes some seconds.
    pub const AMPLE_WORK: u64 = 50_000_000;

    /// Every agent's cell at the start, and after each turn.
    pub fn turns(&self) -> impl ExactSizeIterator<Item = &[Cell]> {
        self.turns.iter().map(Vec::as_slice)
    }

    /// The number of turns.
    pub fn makespan(&self) -> usize {
        self.turns.len() - 1
    }

    /// The sum, over the agents, of the last turn in which each moves.
    pub fn sum_of_costs(&self) -> u64 {
        let last_move = |agent: usize| {
            let moved = self.turns.windows(2).rposition(|pair| pair[0][agent] != pair[1][agent]);
            moved.map_or(0, |turn| turn as u64 + 1)
        };
        (0..self.turns[0].len()).map(last_move).sum()
    }

    /// What [`sum_of_costs`](Self::sum_of_costs) would be if agents could pass through each other.
    pub fn lower_bound(&self) -> u64 {
        self.lower_bound
    }

    pub(crate) fn new(
        map: &IndexedMap,
        [starts, goals]: [Vec<Cell>; 2],
        profile: &Profile,
        work: u64,
    ) -> Result<Self, NoPlan> {
        if profile.size() > 1 {
            return Err(NoPlan::LargeUnit);
        }
        repeat_in(&starts).map_or(Ok(()), |(a, b)| Err(NoPlan::SameStart(a, b)))?;
        repeat_in(&goals).map_or(Ok(()), |(a, b)| Err(NoPlan::SameGoal(a, b)))?;
        let view = &*map.view(Some(profile));
        for (agent, (&start, &goal)) in starts.iter().zip(&goals).enumerate() {
            let ends = map.start_node(view, start).and(match map.cells().get(goal) {
                None => Err(NoRoute::GoalOutside),
                Some(_) if !view.is_open(goal) => Err(NoRoute::GoalBlocked),
                Some(_) => Ok(()),
            });
            ends.map_err(|why| NoPlan::NoRoute(agent, why))?;
        }
        let open = view.openings().filter(|&is_open| is_open).count();
        if (starts.len() as u64 + 16) * open as u64 > Self::MAX_SIZE {
            return Err(NoPlan::TooLarge);
        }

        let graph = Adjacency::new(view);
        let (turns, lower_bound) = solve(&graph, [&starts, &goals], None, &mut { work })?;
        Ok(Self { turns, lower_bound })
    }
}

/// Tells whether agents that turn in a ring may take the two steps between some cells.
type RingRule<'a> = &'a dyn Fn([Cell; 3]) -> bool;

/// Every agent's cell at the start and after each turn, of a plan that keeps to some cells.
pub(super) fn within(
    view: &View,
    cells: &[Cell],
    ends: [&[Cell]; 2],
    may_ring: RingRule,
    work: &mut u64,
) -> Result<Vec<Vec<Cell>>, NoPlan> {
    Ok(solve(&Adjacency::among(view, cells), ends, Some(may_ring), work)?.0)
}

/// The turns, and the sum of the moves that each would make alone.
fn solve(
    graph: &Adjacency,
    ends: [&[Cell]; 2],
    may_ring: Option<RingRule>,
    work: &mut u64,
) -> Result<(Vec<Vec<Cell>>, u64), NoPlan> {
    let [starts, goals] =
        ends.map(|cells| cells.iter().filter_map(|&cell| graph.vertex(cell)).collect::<Vec<_>>());
    let mut distances = Distances::new(graph, &goals);
    let alone = (0..).zip(&starts).map(|(agent, &start)| match distances.of(agent, start) {
        Distances::NEVER => Err(NoPlan::NoRoute(agent as usize, NoRoute::Unreachable)),
        moves => Ok(moves),
    });
    let alone = alone.collect::<Result<Vec<_>, _>>()?;
    let turn = Turn::new(graph, distances, &goals, may_ring);
    let turns = lacam::solve(turn, &starts, &goals, &alone, work)?;
    let cells = |vertices: &Vec<_>| vertices.iter().map(|&vertex| graph.cell(vertex)).collect();
    Ok((turns.iter().map(cells).collect(), alone.into_iter().map(u64::from).sum()))
}

/// The positions of the first cell that is listed twice.
fn repeat_in(cells: &[Cell]) -> Option<(usize, usize)> {
    let mut seen = HashMap::new();
    cells.iter().enumerate().find_map(|(at, cell)| Some((seen.insert(cell, at)?, at)))
}
