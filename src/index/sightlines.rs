//! For each cell, the corners where a shortest route from it can first turn: its jump points.
//!
//! They are found by walking each diagonal from the cell, and scanning the row and the column at
//! each step. Cells on one diagonal find nearly the same, so each diagonal keeps one list, and a
//! cell needs only to know where in it to start.

use glam::{IVec2, ivec2};

use super::{corner_graph::CornerGraph, slices::Meter};
use crate::grid::{
    Bits,
    cost::{DIAGONAL, STRAIGHT},
};

const DIAGONALS: [IVec2; 4] = [ivec2(1, 1), ivec2(-1, 1), ivec2(-1, -1), ivec2(1, -1)];
const NOTHING: u32 = u32::MAX;

pub(super) struct Sightlines {
    width: usize,
    /// For each cell and diagonal, its first sighting.
    starts: Vec<[u32; 4]>,
    sightings: Vec<Sighting>,
}

#[derive(Clone, Copy)]
struct Sighting {
    /// The corner's number, doubled, plus 1 if this is the diagonal's last sighting.
    corner: u32,
    /// Its distance from where the diagonal would cross column 0, which may be negative.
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
        let mut this = Self { width, starts, sightings: Vec::new() };
        for _ in 0..height {
            this.starts.resize(this.starts.len() + width, [NOTHING; 4]);
            meter.spend(width / 4).await;
        }
        let mut lit = vec![false; bits.size.max_element() as usize];
        beacons.iter().flat_map(IVec2::to_array).for_each(|line| lit[line as usize] = true);
        let walker = Walker { bits, graph, beacons, lit };
        let walks = [Walker::walk::<0>, Walker::walk::<1>, Walker::walk::<2>, Walker::walk::<3>];
        for (walk, diagonal) in walks.into_iter().zip(DIAGONALS) {
            for y in 0..height {
                for first in bits.diagonal_starts(y, diagonal) {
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
        for (start, diagonal) in starts.into_iter().zip(DIAGONALS) {
            let behind = cell.x * diagonal.x * DIAGONAL as i32;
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
    /// Lists one diagonal from its first cell, and returns how many cells it has.
    fn walk<const QUADRANT: usize>(&self, lines: &mut Sightlines, first: IVec2) -> usize {
        let Sightlines { width, starts, sightings } = lines;
        let diagonal = DIAGONALS[QUADRANT];
        // Two quadrants share each of a cell's own four scans, and only the second axis is its own.
        let mut axes = [diagonal.with_x(0), diagonal.with_y(0)];
        axes.rotate_left(QUADRANT % 2);
        let slot = |cell: IVec2| cell.y as usize * *width + cell.x as usize;
        let sight = |turn: IVec2, axis: IVec2, length: i32| Sighting {
            corner: 2 * self.graph.number(turn + axis * length),
            distance: turn.x * diagonal.x * DIAGONAL as i32 + length * STRAIGHT as i32,
        };
        let (listed, mut cell, mut count) = (sightings.len(), first, 1);
        loop {
            sightings.extend(self.scan(cell, axes[0]).map(|length| sight(cell, axes[0], length)));
            starts[slot(cell)][QUADRANT] = sightings.len() as u32;
            if self.lit[cell.y as usize] && self.beacons.contains(&cell) {
                sightings.push(sight(cell, diagonal, 0));
            }
            sightings.extend(self.scan(cell, axes[1]).map(|length| sight(cell, axes[1], length)));
            if !self.bits.is_clear(cell, diagonal, 1) {
                break;
            }
            (cell, count) = (cell + diagonal, count + 1);
        }
        if let Some(last) = sightings[listed..].last_mut() {
            last.corner += 1;
        }
        for back in 0..count {
            let start = &mut starts[slot(cell - diagonal * back)][QUADRANT];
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
