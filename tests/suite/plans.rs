//! Plans for many agents, held to a search of every configuration.

use std::collections::HashSet;

use bevy_courser::{NoPlan, Plan, prelude::*};
use proptest::prelude::*;

use crate::{
    drawn,
    oracle::{Mover, Pair, World, config, rich_worlds},
};

fn exits(world: &World, cell: Pair) -> Vec<Pair> {
    let links = world.links.iter().filter(|link| link.0 == cell && world.price(link.1) > 0);
    world
        .moves(cell)
        .iter()
        .map(|step| step.0)
        .chain(links.map(|link| link.1))
        .chain([cell])
        .collect()
}

fn collide(world: &World, (a, to_a): (Pair, Pair), (b, to_b): (Pair, Pair)) -> bool {
    let has_diagonals = match &world.mover {
        Mover::Custom(offsets) => offsets.iter().any(|&(x, y)| x.abs() == 1 && y.abs() == 1),
        mover => matches!(mover, Mover::Eight(_)),
    };
    let is_diagonal = has_diagonals && (a.0 - to_a.0).abs() == 1 && (a.1 - to_a.1).abs() == 1;
    let flanks = [(a.0, to_a.1), (to_a.0, a.1)];
    let crosses = is_diagonal && b != to_b && flanks.contains(&b) && flanks.contains(&to_b);
    to_a == to_b || (to_a, to_b) == (b, a) || crosses
}

fn can_be_solved(world: &World, starts: &[Pair], goals: &[Pair]) -> bool {
    let (mut seen, mut open) = (HashSet::from([starts.to_vec()]), vec![starts.to_vec()]);
    while let Some(now) = open.pop() {
        let mut turns: Vec<Vec<Pair>> = vec![Vec::new()];
        for &cell in &now {
            let extend = |turn: Vec<Pair>| {
                let is_safe = |to: &Pair| {
                    now.iter().zip(&turn).all(|(&a, &b)| !collide(world, (a, b), (cell, *to)))
                };
                let safe = exits(world, cell).into_iter().filter(is_safe);
                safe.map(|to| [&turn[..], &[to]].concat()).collect::<Vec<_>>()
            };
            turns = turns.into_iter().flat_map(extend).collect();
        }
        open.extend(turns.into_iter().filter(|turn| seen.insert(turn.clone())));
    }
    seen.contains(goals)
}

fn audit(world: &World, plan: &Plan, starts: &[Pair], goals: &[Pair]) {
    let turns: Vec<Vec<Pair>> =
        plan.turns().map(|cells| cells.iter().map(|&it| it.into()).collect()).collect();
    assert_eq!((&turns[0][..], &turns[plan.makespan()][..]), (starts, goals));
    for pair in turns.windows(2) {
        let moves: Vec<_> = pair[0].iter().copied().zip(pair[1].iter().copied()).collect();
        for (index, &(from, to)) in moves.iter().enumerate() {
            assert!(exits(world, from).contains(&to));
            assert!(moves[..index].iter().all(|&other| !collide(world, other, (from, to))));
        }
    }
    assert!(plan.sum_of_costs() >= plan.lower_bound());
}

/// Starts and goals with no repeats.
fn ends(world: &World, picks: &[[u16; 2]]) -> (Vec<Pair>, Vec<Pair>) {
    let (mut starts, mut goals) = (HashSet::new(), HashSet::new());
    let all = picks.iter().map(|ends| ends.map(|end| world.open_cell(end.into())));
    let usable = all.filter(|&[start, goal]| {
        world.price(start) > 0 && starts.insert(start) && goals.insert(goal)
    });
    usable.map(|[start, goal]| (start, goal)).unzip()
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_small_puzzle_is_solved_exactly_when_it_can_be(
        mut world in rich_worlds(4),
        picks in prop::collection::vec(any::<[u16; 2]>(), 0..4),
    ) {
        world.unit_size = 1;
        let (starts, goals) = ends(&world, &picks);
        let trips = starts.iter().copied().zip(goals.iter().copied());
        match world.cells().plan_crowd(trips, &world.profile(), u64::MAX) {
            Ok(plan) => audit(&world, &plan, &starts, &goals),
            Err(why) => {
                prop_assert!(matches!(why, NoPlan::Unsolvable | NoPlan::NoRoute(..)));
                prop_assert!(!can_be_solved(&world, &starts, &goals));
            }
        }
    }

    #[test]
    fn a_plan_for_many_has_no_collision(
        mut world in rich_worlds(16),
        picks in prop::collection::vec(any::<[u16; 2]>(), 4..40),
    ) {
        world.unit_size = 1;
        let (starts, goals) = ends(&world, &picks);
        let trips = starts.into_iter().zip(goals).filter(|&(start, goal)| world.shortest(start, goal).is_ok());
        let (starts, goals): (Vec<_>, Vec<_>) = trips.clone().unzip();
        match world.cells().plan_crowd(trips, &world.profile(), 50_000) {
            Ok(plan) => audit(&world, &plan, &starts, &goals),
            Err(why) => prop_assert!(matches!(why, NoPlan::Unsolvable | NoPlan::OutOfWork)),
        }
    }
}

#[test]
fn each_reason_for_having_no_plan_can_be_told_apart() {
    let grid = drawn("....#.").with_profile(Moves::Four);
    let plan = |trips: &[(i32, i32)], work| {
        grid.plan_crowd(trips.iter().map(|&(a, b)| ((a, 0), (b, 0))), grid.profile(), work)
            .map(|it| it.makespan())
    };
    assert_eq!(plan(&[(0, 2), (1, 3)], 1000), Ok(2));
    assert_eq!(plan(&[(0, 2), (1, 3)], 1), Err(NoPlan::OutOfWork));
    assert_eq!(plan(&[(0, 3), (3, 0)], Plan::AMPLE_WORK), Err(NoPlan::Unsolvable));
    assert_eq!(plan(&[(0, 2), (0, 3)], 1000), Err(NoPlan::SameStart(0, 1)));
    assert_eq!(plan(&[(0, 2), (1, 2)], 1000), Err(NoPlan::SameGoal(0, 1)));
    assert_eq!(plan(&[(0, 2), (1, 5)], 1000), Err(NoPlan::NoRoute(1, NoRoute::Unreachable)));
    assert_eq!(plan(&[(0, 4)], 1000), Err(NoPlan::NoRoute(0, NoRoute::GoalBlocked)));
    assert_eq!(plan(&[(9, 0)], 1000), Err(NoPlan::NoRoute(0, NoRoute::StartOutside)));
    assert_eq!(plan(&[], 0), Ok(0));
}

#[test]
fn four_knights_change_corners_on_a_board_of_nine() {
    let grid = Grid::new(3, 3).with_profile(Moves::Knight);
    let across = [((0, 0), (2, 2)), ((2, 0), (0, 2)), ((2, 2), (0, 0)), ((0, 2), (2, 0))];
    assert!(grid.plan_crowd(across, grid.profile(), Plan::AMPLE_WORK).is_ok());
    // The eight squares are one ring, so the knights keep their order on it.
    let two_swap = [((0, 0), (2, 0)), ((2, 0), (0, 0)), ((2, 2), (2, 2)), ((0, 2), (0, 2))];
    assert_eq!(
        grid.plan_crowd(two_swap, grid.profile(), Plan::AMPLE_WORK),
        Err(NoPlan::Unsolvable)
    );
}
