//! A plan for a few agents of any sizes and moves, as pebbles that move one at a time.
//!
//! It is a best-first width search (Lipovetzky and Geffner, 2017): a configuration goes first if
//! some two agents have never been just so before. That walks out of the dead ends that sheer
//! distance leads into, and the rest are still tried in the end.

use std::{cmp::Reverse, collections::BinaryHeap, collections::VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::geometry::{Cell, Footprint};

pub(super) const MOST_PEBBLES: usize = 8;
/// How much more the distance that is left counts than the moves so far.
const GREED: u32 = 3;
/// What each configuration is charged.
const EFFORT: u64 = 2;

/// Each pebble's place, by its number among its cells.
type Configuration = [u16; MOST_PEBBLES];

pub(super) struct Pebble {
    pub footprint: Footprint,
    /// Where it may be. It starts on the first.
    pub cells: Vec<Cell>,
    /// For each of those, the numbers of the cells that its moves lead to.
    pub exits: Vec<Vec<u16>>,
    pub goal: u16,
}

impl Pebble {
    /// The moves from each cell to its goal, if any lead there.
    fn distances(&self) -> Vec<Option<u32>> {
        let mut entries = vec![Vec::new(); self.cells.len()];
        for (from, exits) in self.exits.iter().enumerate() {
            for &to in exits {
                entries[usize::from(to)].push(from);
            }
        }
        let (mut distances, mut queue) = (vec![None; self.cells.len()], VecDeque::new());
        queue.push_back((usize::from(self.goal), 0));
        while let Some((at, distance)) = queue.pop_front() {
            if distances[at].is_none() {
                distances[at] = Some(distance);
                queue.extend(entries[at].iter().map(|&from| (from, distance + 1)));
            }
        }
        distances
    }
}

/// Every pebble's cell at the start and after each turn, unless there is no plan or the work runs out.
pub(super) fn solve(pebbles: &[Pebble], work: &mut u64) -> Option<Vec<Vec<Cell>>> {
    let distances: Vec<_> = pebbles.iter().map(Pebble::distances).collect();
    let left = distances.iter().map(|it| it[0]).sum::<Option<u32>>()?;
    // Each with its parent, the pebble that has moved, the moves so far, and the distance left.
    let mut all = vec![(Configuration::default(), 0, 0, 0, left)];
    let (mut known, mut pairs) = (FxHashSet::from_iter([all[0].0]), FxHashSet::default());
    let mut open = BinaryHeap::from([Reverse((false, 0, Reverse(0)))]);
    while let Some(Reverse((.., Reverse(number)))) = open.pop() {
        let (places, _, last, moves, left) = all[number];
        if left == 0 {
            let line = std::iter::successors(Some(number), |&at| (at > 0).then(|| all[at].1));
            let mut moves: Vec<_> =
                line.filter(|&at| at > 0).map(|at| (all[at].2, all[at].0)).collect();
            moves.reverse();
            return Some(into_turns(pebbles, &moves));
        }
        let place =
            |who: usize| (pebbles[who].footprint, pebbles[who].cells[usize::from(places[who])]);
        // The latest of equals comes first, so the one that has just moved tends to go on.
        for who in (1..=pebbles.len()).map(|nth| (last + nth) % pebbles.len()) {
            let (pebble, from) = (&pebbles[who], usize::from(places[who]));
            let others = || (0..pebbles.len()).filter(|&other| other != who);
            for &to in &pebble.exits[from] {
                *work = work.checked_sub(EFFORT)?;
                let (mut next, cell) = (places, pebble.cells[usize::from(to)]);
                next[who] = to;
                let Some(distance) = distances[who][usize::from(to)] else { continue };
                if others().any(|it| pebble.footprint.meets(cell, place(it))) || !known.insert(next)
                {
                    continue;
                }
                let pair =
                    |other: usize| [who.min(other), who.max(other)].map(|it| (it as u8, next[it]));
                let is_new =
                    others().fold(false, |is_new, other| pairs.insert(pair(other)) | is_new);
                let left = left + distance - distances[who][from]?;
                open.push(Reverse((!is_new, moves + 1 + GREED * left, Reverse(all.len()))));
                all.push((next, number, who, moves + 1, left));
            }
        }
    }
    None
}

/// Puts each move in the first turn after those that pass over any of the same cells.
fn into_turns(pebbles: &[Pebble], moves: &[(usize, Configuration)]) -> Vec<Vec<Cell>> {
    let mut turns = vec![pebbles.iter().map(|it| it.cells[0]).collect::<Vec<_>>()];
    let (mut last_passed, mut now) = (FxHashMap::default(), turns[0].clone());
    for &(who, places) in moves {
        let (from, to) = (now[who], pebbles[who].cells[usize::from(places[who])]);
        let corners = [from, to, from.with_x(to.x), from.with_y(to.y)];
        let passed = || corners.into_iter().flat_map(|at| pebbles[who].footprint.under(at));
        let turn = 1 + passed().filter_map(|cell| last_passed.get(&cell)).max().unwrap_or(&0);
        last_passed.extend(passed().map(|cell| (cell, turn)));
        if turn == turns.len() {
            turns.push(turns[turn - 1].clone());
        }
        turns[turn..].iter_mut().for_each(|cells| cells[who] = to);
        now[who] = to;
    }
    turns
}
