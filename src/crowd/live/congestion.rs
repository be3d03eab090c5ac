//! How crowded the cells around an agent are.
//!
//! A jam that is packed tight can hardly move. So an agent keeps its distance from those that have
//! priority over it, above all if they are held up or going another way, and the jam stays loose.

use glam::I8Vec2;

use super::{Crowd, member::Member, reservations::Hold};
use crate::{
    crowd::pibt::AgentIndex,
    geometry::{Cell, Cost, STRAIGHT, cells_between},
};

// What each neighbour adds to a cell's score, and how much of the sum goes unnoticed.
const IN_THE_WAY: u64 = STRAIGHT * 90 / 100;
const ALONGSIDE: u64 = STRAIGHT * 30 / 100;
const UNNOTICED: u64 = STRAIGHT * 90 / 100;

/// What its neighbours notice of an agent.
#[derive(Clone, Copy, Default)]
pub(super) struct Presence {
    priority: u64,
    heading: I8Vec2,
    is_idle: bool,
    is_held_up: bool,
    /// Whether it has waited too long to keep its distance.
    is_pressing: bool,
}

impl Presence {
    pub fn of(member: &Member) -> Self {
        Self {
            priority: member.priority(),
            heading: member
                .wanted
                .map_or(Cell::ZERO, |step| (step.to - step.from).signum())
                .as_i8vec2(),
            is_idle: member.since.is_none() || member.is_immovable(),
            is_pressing: member.stall.is_stranded && !member.stall.is_calm,
            is_held_up: member.stall.stalled > 2 * Cost::STEP.0,
        }
    }
}

impl Crowd {
    /// Whether nearly half of the 5 × 5 cells around one are taken.
    pub(super) fn is_jammed_at(&self, middle: Cell) -> bool {
        cells_between(middle - 2, middle + 2).filter_map(|cell| self.holder(cell, Hold::On)).count()
            >= 11
    }
}

/// The scores of the 3 × 3 cells around one.
pub(super) struct Congestion {
    middle: Cell,
    /// With a margin of two.
    sums: [[u16; 7]; 7],
}

impl Congestion {
    /// Counts the agents within a `reach` of 1 or 2 from a cell.
    #[inline]
    pub fn around(crowd: &Crowd, who: AgentIndex, middle: Cell, reach: i32) -> Self {
        let (own, mut sums) = (crowd.presences[who as usize], [[0; 7]; 7]);
        let reach = if own.is_idle || own.is_pressing { 0 } else { reach };
        for y in -reach..=reach {
            for x in -reach..=reach {
                let Some(number) = crowd.holder(middle + Cell::new(x, y), Hold::On) else {
                    continue;
                };
                let other = crowd.presences[number as usize];
                if other.is_idle || (other.priority, number) >= (own.priority, who) {
                    continue;
                }
                let is_in_the_way = other.is_held_up || other.heading.dot(own.heading) < 0;
                let weight = if is_in_the_way { IN_THE_WAY } else { ALONGSIDE } as u16;
                let (x, y) = ((x + 3) as usize, (y + 3) as usize);
                for row in &mut sums[y - 1..=y + 1] {
                    row[x - 1..=x + 1].iter_mut().for_each(|sum| *sum += weight);
                }
                sums[y][x] -= weight;
            }
        }
        Self { middle, sums }
    }

    /// 0 for a cell that is a leap away.
    #[inline]
    pub fn at(&self, cell: Cell) -> u64 {
        let offset = cell - self.middle;
        if offset.abs().max_element() > 1 {
            return 0;
        }
        u64::from(self.sums[(offset.y + 3) as usize][(offset.x + 3) as usize])
            .saturating_sub(UNNOTICED)
    }
}
