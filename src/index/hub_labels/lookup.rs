//! A route read from hub labels, with no search.
//!
//! The plain way is to merge the labels of all the start's jump points with those of all the goal's.
//! This reads them in order of a lower bound, and stops early.
//!
//! **Why stopping is exact.** A jump point's bound is its distance from its own end, plus what the
//! [embeddings](super::embedding) say of the way from there to the other end. An end's embedding is
//! exact, since the [jump table](super::jump_table) stops at landmarks, so no route by that jump
//! point is shorter than its bound. Only a bound that is no less than the best meeting so far is
//! dropped, and every meeting is a real route. So while the best is above the true distance, every
//! jump point on a shortest route is still read.
//!
//! A shortest route that passes a subgoal can be reordered, at no cost, to begin with a freespace
//! route to a jump point u of the start. The rest is one of two kinds. Either it is a freespace route
//! to the goal, which costs just u's bound and is tried before u's label. Or it can be reordered to
//! pass a jump point v of the goal. The labels of u and v then share a hub on a shortest route
//! between them, and whichever is read second meets the other there.

use std::cell::RefCell;

use glam::IVec2;

use super::{HubLabels, embedding::Embedding};
use crate::route::{Leg, LegOrder};

thread_local! {
    // Not from the grid's pool, whose lock would take a tenth of a lookup.
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// Scratch space for one lookup at a time.
#[derive(Default)]
struct Scratch {
    /// The subgoals that each end sees, with their distances.
    seen: [Vec<(u32, u32)>; 2],
    /// The least that a route by each of those could cost, above its place in `seen`.
    bounds: [Vec<u64>; 2],
    /// For each hub, the best way to it from each end: a stamp, a distance and a place in `seen`.
    /// Each lookup lowers the stamp, so its ways beat any left over and nothing is cleared.
    ways: Vec<[u64; 2]>,
    stamp: u64,
    /// Where the route bends between each end and the hub, and how it may get to each point.
    points: [Vec<(IVec2, LegOrder)>; 2],
}

/// Where the ways from the two ends meet.
#[derive(Clone, Copy)]
enum Meeting {
    Hub(u32),
    /// One of the start's subgoals, with a freespace route from there to the goal.
    Freespace(IVec2, LegOrder),
}

const PLACE_BITS: u32 = 17;
const PLACE: u64 = (1 << PLACE_BITS) - 1;
const STAMP: u64 = 1 << (PLACE_BITS + 32);
/// A sum that includes a way left over from another lookup is at least this.
const UNMET: u64 = STAMP >> PLACE_BITS;

impl HubLabels {
    /// The length and the legs of a shortest route, on the map that the labels were built on,
    /// among the routes that pass a subgoal.
    pub(super) fn look_up(&self, ends: [IVec2; 2], legs: &mut Vec<Leg>) -> Option<u64> {
        SCRATCH.with_borrow_mut(|scratch| self.look_up_at(scratch, ends, legs))
    }

    fn look_up_at(
        &self,
        scratch: &mut Scratch,
        ends: [IVec2; 2],
        legs: &mut Vec<Leg>,
    ) -> Option<u64> {
        self.bound_jump_points(ends, scratch);
        let (distance, meeting) = self.meet(ends[1], scratch)?;
        let Scratch { seen, ways, points, .. } = scratch;
        let hub = match meeting {
            Meeting::Hub(hub) => hub,
            Meeting::Freespace(subgoal, order) => {
                self.bits.connectivity.append(legs, ends[0], subgoal, LegOrder::LEADING_FIRST);
                self.bits.connectivity.append(legs, subgoal, ends[1], order);
                return Some(distance);
            }
        };
        let mut set_out = |side: usize| {
            let subgoal = seen[side][(ways[hub as usize][side] & PLACE) as usize].0 as usize;
            let label = self.starts[subgoal] as usize..self.starts[subgoal + 1] as usize;
            points[side].clear();
            points[side].extend([
                (ends[side], LegOrder::EITHER),
                (self.subgoals[subgoal], LegOrder::LEADING_FIRST),
            ]);
            Some(label.start + self.entries[label].partition_point(|entry| entry.hub < hub))
        };
        let mut cursors = [set_out(0), set_out(1)];
        // Each hop waits on memory, so the two halves are followed together.
        while cursors != [None; 2] {
            for (cursor, points) in cursors.iter_mut().zip(&mut *points) {
                let hop = cursor.map(|entry| self.hops[entry]).filter(|hop| hop.next % 4 != 0);
                points.extend(hop.map(|hop| (hop.to.as_ivec2(), LegOrder((hop.next % 4) as u8))));
                *cursor = hop.map(|hop| hop.next as usize / 4);
            }
        }
        for &[(from, _), (to, order)] in points[0].array_windows() {
            self.bits.connectivity.append(legs, from, to, order);
        }
        for &[(to, _), (from, order)] in points[1].array_windows().rev() {
            self.bits.connectivity.append(legs, from, to, order.reversed());
        }
        Some(distance)
    }

    /// Lists the subgoals that each end sees, and what a route by each could cost at least.
    fn bound_jump_points(&self, ends: [IVec2; 2], scratch: &mut Scratch) {
        for (end, seen) in ends.into_iter().zip(&mut scratch.seen) {
            self.jump_table.list(end, seen);
        }
        let mut embeddings = [
            Embedding::at(ends[0], self.bits.connectivity),
            Embedding::at(ends[1], self.bits.connectivity),
        ];
        for (embedding, seen) in embeddings.iter_mut().zip(&scratch.seen) {
            for &(subgoal, distance) in seen {
                embedding.reach(&self.embeddings[subgoal as usize], distance);
            }
        }
        for side in 0..2 {
            let bound = |(&(subgoal, distance), place): (&(u32, u32), u64)| {
                let rest = self.embeddings[subgoal as usize].bound(&embeddings[1 - side]);
                u64::from(distance + rest) << PLACE_BITS | place
            };
            scratch.bounds[side].clear();
            scratch.bounds[side].extend(scratch.seen[side].iter().zip(0..).map(bound));
        }
    }

    /// Reads labels, the least bound first, until no other could help. Returns the distance.
    fn meet(&self, goal: IVec2, scratch: &mut Scratch) -> Option<(u64, Meeting)> {
        if scratch.stamp == 0 || scratch.ways.len() < self.embeddings.len() {
            scratch.ways.clear();
            scratch.ways.resize(self.embeddings.len(), [u64::MAX; 2]);
            scratch.stamp = u64::MAX / STAMP * STAMP;
        }
        scratch.stamp -= STAMP;
        let (mut best, stamp) = ((UNMET, Meeting::Hub(0)), scratch.stamp);
        while scratch.bounds.iter().any(|bounds| !bounds.is_empty()) {
            for side in 0..2 {
                let Some(bound) = take_least(&mut scratch.bounds[side], best.0 << PLACE_BITS)
                else {
                    continue;
                };
                let (subgoal, distance) = scratch.seen[side][(bound & PLACE) as usize];
                // The goal may reach this subgoal before it reaches any of its own.
                let cell = self.subgoals[subgoal as usize];
                if side == 0
                    && u64::from(distance) + self.bits.connectivity.length(cell, goal)
                        == bound >> PLACE_BITS
                    && let Some(order) = LegOrder::first_clear(&self.bits, cell, goal)
                {
                    best = (bound >> PLACE_BITS, Meeting::Freespace(cell, order));
                    continue;
                }
                let label = self.starts[subgoal as usize] as usize
                    ..self.starts[subgoal as usize + 1] as usize;
                for entry in &self.entries[label] {
                    let (ways, to_hub) = (
                        &mut scratch.ways[entry.hub as usize],
                        u64::from(distance + entry.distance),
                    );
                    ways[side] = ways[side].min(stamp | to_hub << PLACE_BITS | bound & PLACE);
                    let through = to_hub + ((ways[1 - side] - stamp) >> PLACE_BITS);
                    if through < best.0 {
                        best = (through, Meeting::Hub(entry.hub));
                    }
                }
            }
        }
        (best.0 < UNMET).then_some(best)
    }
}

/// Removes and returns the least number, and drops all that are not below a limit.
#[inline]
fn take_least(numbers: &mut Vec<u64>, limit: u64) -> Option<u64> {
    let least = numbers.iter().copied().min().unwrap_or(limit);
    let mut kept = 0;
    for index in 0..numbers.len() {
        let number = numbers[index];
        numbers[kept] = number;
        kept += usize::from(number < limit && number != least);
    }
    numbers.truncate(kept);
    (least < limit).then_some(least)
}
