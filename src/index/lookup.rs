//! A route read from hub labels, with no search.

use std::cell::RefCell;

use glam::IVec2;

use super::{compass::Bearing, hubs::Hubs};
use crate::search::{elbow::Orders, route::Leg};

thread_local! {
    // Not from the grid's pool, whose lock would take a tenth of a lookup.
    static DESK: RefCell<Desk> = RefCell::default();
}

/// Scratch space for one lookup at a time.
#[derive(Default)]
struct Desk {
    /// The corners that each end sees, with their distances.
    seen: [Vec<(u32, u32)>; 2],
    /// The least that a route by each of those could cost, above its place in `seen`.
    hopes: [Vec<u64>; 2],
    /// For each hub, the best way to it from each end: a stamp, a distance and a place in `seen`.
    /// Each lookup lowers the stamp, so its ways beat any left over and nothing is cleared.
    ways: Vec<[u64; 2]>,
    stamp: u64,
    /// Where the route bends between each end and the hub, and how it may get to each point.
    points: [Vec<(IVec2, Orders)>; 2],
}

/// Where the ways from the two ends meet.
#[derive(Clone, Copy)]
enum Meeting {
    Hub(u32),
    /// One of the start's corners, with an elbow from there to the goal.
    Corner(IVec2, Orders),
}

const PLACE_BITS: u32 = 17;
const PLACE: u64 = (1 << PLACE_BITS) - 1;
const STAMP: u64 = 1 << (PLACE_BITS + 32);
/// A sum that includes a way left over from another lookup is at least this.
const UNMET: u64 = STAMP >> PLACE_BITS;

impl Hubs {
    /// The length and the legs of a shortest route, on the map that the labels were built on,
    /// among the routes that pass a corner.
    pub fn look_up(&self, ends: [IVec2; 2], legs: &mut Vec<Leg>) -> Option<u64> {
        DESK.with_borrow_mut(|desk| self.look_up_at(desk, ends, legs))
    }

    fn look_up_at(&self, desk: &mut Desk, ends: [IVec2; 2], legs: &mut Vec<Leg>) -> Option<u64> {
        self.survey(ends, desk);
        let (distance, meeting) = self.meet(ends[1], desk)?;
        let Desk { seen, ways, points, .. } = desk;
        let hub = match meeting {
            Meeting::Hub(hub) => hub,
            Meeting::Corner(corner, order) => {
                self.bits.gait.append(legs, ends[0], corner, Orders::LEADING_FIRST);
                self.bits.gait.append(legs, corner, ends[1], order);
                return Some(distance);
            }
        };
        let mut set_out = |side: usize| {
            let corner = seen[side][(ways[hub as usize][side] & PLACE) as usize].0 as usize;
            let label = self.starts[corner] as usize..self.starts[corner + 1] as usize;
            points[side].clear();
            points[side].extend([
                (ends[side], Orders::EITHER),
                (self.corners[corner], Orders::LEADING_FIRST),
            ]);
            Some(label.start + self.entries[label].partition_point(|entry| entry.hub < hub))
        };
        let mut cursors = [set_out(0), set_out(1)];
        // Each hop waits on memory, so the two halves are followed together.
        while cursors != [None; 2] {
            for (cursor, points) in cursors.iter_mut().zip(&mut *points) {
                let hop = cursor.map(|entry| self.hops[entry]).filter(|hop| hop.next % 4 != 0);
                points.extend(hop.map(|hop| (hop.to.as_ivec2(), Orders((hop.next % 4) as u8))));
                *cursor = hop.map(|hop| hop.next as usize / 4);
            }
        }
        for &[(from, _), (to, orders)] in points[0].array_windows() {
            self.bits.gait.append(legs, from, to, orders);
        }
        for &[(to, _), (from, orders)] in points[1].array_windows().rev() {
            self.bits.gait.append(legs, from, to, orders.reversed());
        }
        Some(distance)
    }

    /// Lists the corners that each end sees, and what a route by each could cost at least.
    fn survey(&self, ends: [IVec2; 2], desk: &mut Desk) {
        for (end, seen) in ends.into_iter().zip(&mut desk.seen) {
            self.sightlines.look(end, seen);
        }
        let mut bearings =
            [Bearing::at(ends[0], self.bits.gait), Bearing::at(ends[1], self.bits.gait)];
        for (bearing, seen) in bearings.iter_mut().zip(&desk.seen) {
            for &(corner, distance) in seen {
                bearing.reach(&self.bearings[corner as usize], distance);
            }
        }
        for side in 0..2 {
            let hope = |(&(corner, distance), place): (&(u32, u32), u64)| {
                let rest = self.bearings[corner as usize].bound(&bearings[1 - side]);
                u64::from(distance + rest) << PLACE_BITS | place
            };
            desk.hopes[side].clear();
            desk.hopes[side].extend(desk.seen[side].iter().zip(0..).map(hope));
        }
    }

    /// Reads labels, the most hopeful first, until no other could help. Returns the distance.
    fn meet(&self, goal: IVec2, desk: &mut Desk) -> Option<(u64, Meeting)> {
        if desk.stamp == 0 || desk.ways.len() < self.bearings.len() {
            desk.ways.clear();
            desk.ways.resize(self.bearings.len(), [u64::MAX; 2]);
            desk.stamp = u64::MAX / STAMP * STAMP;
        }
        desk.stamp -= STAMP;
        let (mut best, stamp) = ((UNMET, Meeting::Hub(0)), desk.stamp);
        while desk.hopes.iter().any(|hopes| !hopes.is_empty()) {
            for side in 0..2 {
                let Some(hope) = take_least(&mut desk.hopes[side], best.0 << PLACE_BITS) else {
                    continue;
                };
                let (corner, distance) = desk.seen[side][(hope & PLACE) as usize];
                // The goal may reach this corner before it reaches any of its own.
                let cell = self.corners[corner as usize];
                if side == 0
                    && u64::from(distance) + self.bits.gait.length(cell, goal) == hope >> PLACE_BITS
                    && let Some(order) = Orders::first_clear(&self.bits, cell, goal)
                {
                    best = (hope >> PLACE_BITS, Meeting::Corner(cell, order));
                    continue;
                }
                let label = self.starts[corner as usize] as usize
                    ..self.starts[corner as usize + 1] as usize;
                for entry in &self.entries[label] {
                    let (ways, to_hub) =
                        (&mut desk.ways[entry.hub as usize], u64::from(distance + entry.distance));
                    ways[side] = ways[side].min(stamp | to_hub << PLACE_BITS | hope & PLACE);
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
