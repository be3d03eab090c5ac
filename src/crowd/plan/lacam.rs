//! A depth-first search over configurations of all the agents: LaCAM (Okumura, 2023).
//!
//! PIBT proposes each turn. Whenever the search comes back to a configuration, it forces
//! the moves of a few more agents, so that in the end it has tried every turn there is.

use std::{collections::HashMap, rc::Rc};

use super::{adjacency::Vertex, turn::Turn};
use crate::crowd::{
    NoPlan,
    pibt::{AgentIndex, Pibt, Timestep},
    scramble,
};

/// What keeping a configuration is charged, besides its agents.
const OVERHEAD: u64 = 24;
/// One in so many returns to a known configuration goes back to the start instead.
const RESTART: u64 = 1000;

struct Configuration {
    vertices: Rc<[Vertex]>,
    parent: Option<usize>,
    /// Those longest away from their goals come first.
    order: Vec<AgentIndex>,
    /// The choices to force on the first agents next time, or `None` once all have been tried.
    forced: Option<Vec<u32>>,
}

/// The configuration after each turn. `alone` is each agent's distance.
pub(super) fn solve(
    mut turn: Turn,
    starts: &[Vertex],
    goals: &[Vertex],
    alone: &[u16],
    work: &mut u64,
) -> Result<Vec<Vec<Vertex>>, NoPlan> {
    let mut seniority: Vec<AgentIndex> = (0..starts.len() as AgentIndex).collect();
    seniority.sort_by_key(|&who| std::cmp::Reverse(alone[who as usize]));

    let configure = |vertices: Rc<[Vertex]>, parent, order: &[AgentIndex]| {
        let is_home = |who: &&AgentIndex| vertices[**who as usize] == goals[**who as usize];
        let mut next = Vec::with_capacity(order.len());
        next.extend(
            order.iter().filter(|who| !is_home(who)).chain(seniority.iter().filter(is_home)),
        );
        Configuration { vertices, parent, order: next, forced: Some(Vec::new()) }
    };
    let mut all = vec![configure(starts.into(), None, &seniority)];
    let mut known = HashMap::from([(Rc::clone(&all[0].vertices), 0)]);
    let (mut stack, mut pibt) = (vec![0], Pibt::default());

    while let Some(&top) = stack.last() {
        if *all[top].vertices == *goals {
            let line = std::iter::successors(Some(top), |&at| all[at].parent);
            let mut turns: Vec<_> = line.map(|at| all[at].vertices.to_vec()).collect();
            turns.reverse();
            return Ok(turns);
        }
        if all[top].forced.is_none() {
            stack.pop();
            continue;
        }
        *work = work.checked_sub(starts.len() as u64 + OVERHEAD).ok_or(NoPlan::OutOfWork)?;
        if !all[top].try_next_turn(&mut turn, &mut pibt, top as u64) {
            continue;
        }
        let vertices: Rc<[Vertex]> = turn.next.as_slice().into();
        let number = *known.entry(Rc::clone(&vertices)).or_insert(all.len());
        if number == all.len() {
            all.push(configure(vertices, Some(top), &all[top].order));
            stack.push(number);
        } else {
            stack.push(if scramble(*work).is_multiple_of(RESTART) { 0 } else { number });
        }
    }
    Err(NoPlan::Unsolvable)
}

impl Configuration {
    /// Leaves the result in `turn`, unless the forced moves collide.
    fn try_next_turn(&mut self, turn: &mut Turn, pibt: &mut Pibt<Vertex>, seed: u64) -> bool {
        let Some(mut forced) = self.forced.take() else { return false };
        let graph = turn.graph;
        let exits = |who: AgentIndex| graph.exits.of(self.vertices[who as usize]);
        turn.reset(&self.vertices);
        let is_legal = self.order.iter().zip(&forced).all(|(&who, &choice)| {
            let shuffled = scramble(seed << 32 | u64::from(who)) + u64::from(choice);
            let exit = exits(who).get((shuffled % (exits(who).len() as u64 + 1)) as usize);
            turn.try_book(who, exit.copied().unwrap_or(turn.place(who)))
        });

        // The choices count up like an odometer, which gains a wheel each time it comes round.
        let mut wheels = forced.iter_mut().zip(&self.order).rev();
        let came_round = wheels.all(|(choice, &who)| {
            *choice = (*choice + 1) % (exits(who).len() as u32 + 1);
            *choice == 0
        });
        forced.extend(came_round.then_some(0));
        self.forced = Some(forced).filter(|forced| forced.len() <= self.order.len());

        is_legal && self.order.iter().all(|&who| !turn.is_undecided(who) || pibt.choose(turn, who))
    }
}
