//! Best-first searches of a view: one loop, and the successors, queues, heuristics and watchers
//! that it is compiled with.

mod algorithm;
mod astar;
mod best_first;
mod bidirectional;
mod estimator;
mod heuristic;
pub(crate) mod jps;
mod lower_bound;
mod node_table;
mod pool;
mod queue;
mod slots;
mod successors;
mod trace;

pub use self::{
    algorithm::Algorithm,
    heuristic::Heuristic,
    trace::{Trace, Visit},
};
pub(crate) use self::{
    astar::{AStar, SearchSpace, step_back},
    best_first::{BestFirst, Frontier, Graph, Halt, StopRule, Successor, Verdict, Watcher},
    bidirectional::Bidirectional,
    estimator::{Estimator, GoalSet, MOST_SHORTCUTS, Quality, Shortcut},
    lower_bound::{LowerBound, NoBound},
    node_table::NodeTable,
    pool::{Lease, Pool, Scratch},
    queue::Radix,
};
