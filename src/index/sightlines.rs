//! For each cell, the corners where a shortest route from it can first turn: its jump points.
//!
//! They are found by repeating each leading move from the cell, and scanning both trailing ways at
//! each step. Cells on one such line find nearly the same, so each line keeps one list, and a cell
//! needs only to know where in it to start.

use glam::IVec2;

use super::{corner_graph::CornerGraph, slices::Meter};
use crate::{
    grid::{Bits, cost::STRAIGHT},
    search::elbow::Gait,
};

const NOTHING: u32 = u32::MAX;

pub(super) struct Sightlines {
    width: usize,
    /// The length of a leading move.
    lead: i32,
    /// For each cell and fan, its first sighting.
    starts: Vec<[u32; 4]>,
    sightings: Vec<Sighting>,
}

#[derive(Clone, Copy)]
struct Sighting {
    /// The corner's number, doubled, plus 1 if this is the line's last sighting.
    corner: u32,
    /// Its distance from where the line would cross column 0, which may be negative.
    distance: i32,
}

impl Sightlines {
    /// What it takes for each cell, whatever the walls.
    pub const BYTES_A_CELL: usize = size_of::<[u32; 4]>();

    /// A route that passes one of the `beacons`, which are corners, also stops there.
    ///
    /// `None` if it would take more than `budget` bytes.
    pub async fn build(
        bits: &Bits,
        graph: &CornerGraph,
        beacons: &[IVec2],
        budget: usize,
        meter: &Meter,
    ) -> Option<Self> {
        let (width, height) = (bits.size.x as usize, bits.size.y);
        let starts = Vec::with_capacity(width * height as usize);
        let mut this = Self { width, lead: bits.gait.lead() as i32, starts, sightings: Vec::new() };
        for _ in 0..height {
            this.starts.resize(this.starts.len() + width, [NOTHING; 4]);
            meter.spend(width / 4).await;
        }
        let mut lit = vec![false; bits.size.max_element() as usize];
        beacons.iter().flat_map(IVec2::to_array).for_each(|line| lit[line as usize] = true);
        let walker = Walker { bits, graph, beacons, lit };
        let walks: &[fn(&_, &mut _, _) -> _] = match bits.gait {
            Gait::Four => &[Walker::walk::<false, 0>, Walker::walk::<false, 1>],
            Gait::Eight => &[
                Walker::walk::<true, 0>,
                Walker::walk::<true, 1>,
                Walker::walk::<true, 2>,
                Walker::walk::<true, 3>,
            ],
        };
        for (walk, &(leading, _)) in walks.iter().zip(bits.gait.fans()) {
            for y in 0..height {
                for first in bits.line_starts(y, leading) {
                    meter.spend(walk(&walker, &mut this, first)).await;
                }
                if this.bytes() > budget {
                    return None;
                }
            }
        }
        this.sightings.shrink_to_fit();
        Some(this)
    }

    /// Lists a cell's corners, each with its distance.
    #[inline]
    pub fn look(&self, cell: IVec2, seen: &mut Vec<(u32, u32)>) {
        seen.clear();
        let starts = self.starts[cell.y as usize * self.width + cell.x as usize];
        for (start, across) in starts.into_iter().zip([1, -1, 1, -1]) {
            let behind = cell.x * across * self.lead;
            for sighting in self.sightings.get(start as usize..).unwrap_or_default() {
                seen.push((sighting.corner / 2, (sighting.distance - behind) as u32));
                if sighting.corner % 2 == 1 {
                    break;
                }
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.sightings[..])
    }
}

struct Walker<'a> {
    bits: &'a Bits,
    graph: &'a CornerGraph,
    beacons: &'a [IVec2],
    /// Whether a beacon is in the row, or the column, of each number.
    lit: Vec<bool>,
}

impl Walker<'_> {
    /// Lists one line from its first cell, and returns how many cells it has.
    fn walk<const EIGHT: bool, const FAN: usize>(
        &self,
        lines: &mut Sightlines,
        first: IVec2,
    ) -> usize {
        let Sightlines { width, lead, starts, sightings } = lines;
        // Two fans share each of a cell's own scans, so its list starts at the second.
        let (leading, axes) = if EIGHT { Gait::Eight } else { Gait::Four }.fans()[FAN];
        let slot = |cell: IVec2| cell.y as usize * *width + cell.x as usize;
        let sight = |turn: IVec2, axis: IVec2, length: i32| Sighting {
            corner: 2 * self.graph.number(turn + axis * length),
            distance: turn.x * leading.x * *lead + length * STRAIGHT as i32,
        };
        let (listed, mut cell, mut count) = (sightings.len(), first, 1);
        loop {
            sightings.extend(self.scan(cell, axes[0]).map(|length| sight(cell, axes[0], length)));
            starts[slot(cell)][FAN] = sightings.len() as u32;
            if self.lit[cell.y as usize] && self.beacons.contains(&cell) {
                sightings.push(sight(cell, leading, 0));
            }
            sightings.extend(self.scan(cell, axes[1]).map(|length| sight(cell, axes[1], length)));
            if !self.bits.is_clear(cell, leading, 1) {
                break;
            }
            (cell, count) = (cell + leading, count + 1);
        }
        if let Some(last) = sightings[listed..].last_mut() {
            last.corner += 1;
        }
        for back in 0..count {
            let start = &mut starts[slot(cell - leading * back)][FAN];
            if *start as usize != sightings.len() {
                break;
            }
            *start = NOTHING;
        }
        count as usize
    }

    /// The steps along an axis to a jump point or a beacon.
    #[expect(clippy::inline_always, reason = "the axis is a constant, and must fold")]
    #[inline(always)]
    fn scan(&self, from: IVec2, axis: IVec2) -> Option<i32> {
        let (steps, open) = self.bits.jump(from, axis, i32::MAX);
        if self.lit[from.dot(axis.abs().perp().abs()) as usize] {
            let in_line = self.beacons.iter().filter(|&beacon| (beacon - from).signum() == axis);
            let nearest = in_line.map(|beacon| (beacon - from).dot(axis)).min();
            if let Some(nearest) = nearest.filter(|&nearest| nearest < steps) {
                return Some(nearest);
            }
        }
        open.then_some(steps)
    }
}
