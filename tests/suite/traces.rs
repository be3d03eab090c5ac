//! A trace is the real search, and tells the truth about each step.

use std::collections::HashMap;

use bevy_courser::{Algorithm, Search, StepKind, prelude::*};
use proptest::prelude::*;

use crate::oracle::{config, rich_worlds, units};

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn a_trace_has_the_count_and_route_of_the_untraced_search(
        world in rich_worlds(20),
        ends in any::<[u16; 2]>(),
        algorithm in prop::sample::select(Algorithm::ALL),
        heuristic in prop::sample::select(Heuristic::NAMED),
    ) {
        let grid = world.grid();
        let [start, goal] = ends.map(|end| world.open_cell(end.into()));
        let request = Request::new(start, goal).with_algorithm(algorithm).with_heuristic(heuristic);
        let trace = grid.trace(&request);
        let mut search = Search::new(request);
        prop_assert_eq!(trace.result().cloned(), search.finish(&grid));
        prop_assert_eq!(u64::from(trace.step_count()), search.expanded());
    }

    #[test]
    fn a_trace_expands_each_cell_at_its_true_cost_and_never_overestimates(
        world in rich_worlds(14),
        ends in any::<[u16; 2]>(),
        algorithm in prop::sample::select(vec![Algorithm::AStar, Algorithm::Dijkstra]),
    ) {
        let [start, goal] = ends.map(|end| world.open_cell(end.into()));
        let trace = world.grid().trace(&Request::new(start, goal).with_algorithm(algorithm));
        let (distances, shortest) = (world.distances(start), world.shortest(start, goal));
        prop_assert_eq!(trace.result().map(|route| world.audit(route, start, goal)), shortest);
        for visit in (1..=trace.step_count()).map(|step| trace.expanded_at(step).unwrap()) {
            prop_assert_eq!(units(visit.g), distances[&visit.cell.into()]);
            prop_assert!(units(visit.f()) <= shortest.unwrap_or(u64::MAX));
        }
        if shortest == Err(NoRoute::Unreachable) {
            prop_assert_eq!(trace.step_count() as usize, distances.len());
        }
    }

    #[test]
    fn replaying_a_trace_by_hand_gives_its_queue_and_its_route(
        world in rich_worlds(12),
        ends in any::<[u16; 2]>(),
        algorithm in prop::sample::select(vec![Algorithm::AStar, Algorithm::BreadthFirst, Algorithm::Greedy]),
        heuristic in prop::sample::select(Heuristic::NAMED),
    ) {
        let grid = world.grid();
        let [start, goal] = ends.map(|end| world.open_cell(end.into()));
        let trace = grid.trace(&Request::new(start, goal).with_algorithm(algorithm).with_heuristic(heuristic));
        let mut queue = HashMap::new();
        for step in 0..=trace.step_count() {
            if let Some(expanded) = trace.expanded_at(step) {
                prop_assert_eq!(queue.remove(&expanded.cell), Some(expanded));
            }
            for visit in trace.visits().iter().filter(|visit| visit.queued == step) {
                prop_assert_eq!(trace.parent(visit), trace.expanded_at(step));
                queue.insert(visit.cell, visit);
            }
            // One step may queue a cell twice, by a move and then by a cheaper link.
            for visit in queue.values().filter(|visit| visit.queued == step) {
                prop_assert_eq!(trace.cell_at(visit.cell, step), Some(*visit));
            }
            let (length, head) = trace.queue_at(step, 3);
            prop_assert_eq!(length, queue.len());
            if step < trace.step_count() {
                prop_assert_eq!(head.first().copied(), trace.expanded_at(step + 1));
            }
        }
        if let (Ok(route), Some(last)) = (trace.result(), trace.expanded_at(trace.step_count())) {
            let mut cells: Vec<_> = trace.lineage(last).map(|visit| visit.cell).collect();
            cells.reverse();
            // Of two links that bring it to a cell at one cost, the route may take either.
            let takes_link = route.steps().any(|step| step.kind == StepKind::Link);
            prop_assert!(takes_link || route.cells().eq(cells.iter().copied()));
            prop_assert_eq!((cells[0], last.cell, last.g), (route.start(), route.goal(), route.cost()));
        }
    }
}
