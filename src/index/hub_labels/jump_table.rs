//! For each cell, the subgoals where a canonical route from it can first turn: its jump points, as
//! JPS+ (Harabor and Grastien, 2014) would find them with no goal.
//!
//! **Why they are enough.** Any shortest route can be reordered, at the same length, to take leading
//! moves first wherever walls allow. From the cell it then repeats one leading move, and then one
//! trailing move of that [sector](Connectivity::sectors). It can have to turn again only just past
//! the end of a wall beside it, and that cell is a subgoal. If it runs straight past such a cell,
//! that one serves as well. So a shortest route either is a freespace route, or passes one of the
//! jump points, and reaches it by a freespace route with the leading leg first.
//!
//! **Why lines can share them.** A cell's jump points in one sector are that of its own second scan,
//! since the first is another sector's second, and then those of each cell that leading moves reach.
//! So a line of leading moves keeps one list, and a cell needs only to know where in it to start.
//! Distances are stored from where the line would cross column 0, and each leading move crosses one
//! column, so a subtraction gives them from any cell of the line.
//!
//! **Landmarks.** A route to a landmark may end before any jump point, so landmarks count as jump
//! points too. A cell's distance to each is then the least over its list, and exact.

use glam::IVec2;

use super::subgoal_graph::SubgoalGraph;
use crate::{
    geometry::{Connectivity, STRAIGHT},
    graph::BitGrid,
    jobs::Meter,
};

const NOTHING: u32 = u32::MAX;

pub(super) struct JumpTable {
    width: usize,
    /// The length of a leading move.
    lead: i32,
    /// For each cell and sector, its first jump point.
    starts: Vec<[u32; 4]>,
    jump_points: Vec<JumpPoint>,
}

#[derive(Clone, Copy)]
struct JumpPoint {
    /// The subgoal's number, doubled, plus 1 if this is the line's last jump point.
    subgoal: u32,
    /// Its distance from where the line would cross column 0, which may be negative.
    distance: i32,
}

impl JumpTable {
    /// What it takes for each cell, whatever the walls.
    pub const BYTES_A_CELL: usize = size_of::<[u32; 4]>();

    /// A route that passes one of the `landmarks`, which are subgoals, also stops there.
    ///
    /// `None` if it would take more than `budget` bytes.
    pub async fn build(
        bits: &BitGrid,
        graph: &SubgoalGraph,
        landmarks: &[IVec2],
        budget: usize,
        meter: &Meter,
    ) -> Option<Self> {
        let (width, height) = (bits.size.x as usize, bits.size.y);
        let starts = Vec::with_capacity(width * height as usize);
        let mut this = Self {
            width,
            lead: bits.connectivity.leading_length() as i32,
            starts,
            jump_points: Vec::new(),
        };
        for _ in 0..height {
            this.starts.resize(this.starts.len() + width, [NOTHING; 4]);
            meter.spend(width / 4).await;
        }
        let mut has_landmark = vec![false; bits.size.max_element() as usize];
        landmarks
            .iter()
            .flat_map(IVec2::to_array)
            .for_each(|line| has_landmark[line as usize] = true);
        let scanner = Scanner { bits, graph, landmarks, has_landmark };
        let walks: &[fn(&_, &mut _, _) -> _] = match bits.connectivity {
            Connectivity::Four => &[Scanner::walk::<false, 0>, Scanner::walk::<false, 1>],
            Connectivity::Eight => &[
                Scanner::walk::<true, 0>,
                Scanner::walk::<true, 1>,
                Scanner::walk::<true, 2>,
                Scanner::walk::<true, 3>,
            ],
        };
        for (walk, &(leading, _)) in walks.iter().zip(bits.connectivity.sectors()) {
            for y in 0..height {
                for first in bits.line_starts(y, leading) {
                    meter.spend(walk(&scanner, &mut this, first)).await;
                }
                if this.bytes() > budget {
                    return None;
                }
            }
        }
        this.jump_points.shrink_to_fit();
        Some(this)
    }

    /// Lists a cell's subgoals, each with its distance.
    #[inline]
    pub fn list(&self, cell: IVec2, seen: &mut Vec<(u32, u32)>) {
        seen.clear();
        let starts = self.starts[cell.y as usize * self.width + cell.x as usize];
        for (start, across) in starts.into_iter().zip([1, -1, 1, -1]) {
            let behind = cell.x * across * self.lead;
            for jump_point in self.jump_points.get(start as usize..).unwrap_or_default() {
                seen.push((jump_point.subgoal / 2, (jump_point.distance - behind) as u32));
                if jump_point.subgoal % 2 == 1 {
                    break;
                }
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.jump_points[..])
    }
}

struct Scanner<'a> {
    bits: &'a BitGrid,
    graph: &'a SubgoalGraph,
    landmarks: &'a [IVec2],
    /// Whether a landmark is in the row, or the column, of each number.
    has_landmark: Vec<bool>,
}

impl Scanner<'_> {
    /// Lists one line from its first cell, and returns how many cells it has.
    fn walk<const EIGHT: bool, const SECTOR: usize>(
        &self,
        table: &mut JumpTable,
        first: IVec2,
    ) -> usize {
        let JumpTable { width, lead, starts, jump_points } = table;
        // Two sectors share each of a cell's own scans, so its list starts at the second.
        let (leading, axes) =
            if EIGHT { Connectivity::Eight } else { Connectivity::Four }.sectors()[SECTOR];
        let slot = |cell: IVec2| cell.y as usize * *width + cell.x as usize;
        let jump_point = |turn: IVec2, axis: IVec2, length: i32| JumpPoint {
            subgoal: 2 * self.graph.number(turn + axis * length),
            distance: turn.x * leading.x * *lead + length * STRAIGHT as i32,
        };
        let (listed, mut cell, mut count) = (jump_points.len(), first, 1);
        loop {
            jump_points
                .extend(self.scan(cell, axes[0]).map(|length| jump_point(cell, axes[0], length)));
            starts[slot(cell)][SECTOR] = jump_points.len() as u32;
            if self.has_landmark[cell.y as usize] && self.landmarks.contains(&cell) {
                jump_points.push(jump_point(cell, leading, 0));
            }
            jump_points
                .extend(self.scan(cell, axes[1]).map(|length| jump_point(cell, axes[1], length)));
            if !self.bits.is_clear(cell, leading, 1) {
                break;
            }
            (cell, count) = (cell + leading, count + 1);
        }
        if let Some(last) = jump_points[listed..].last_mut() {
            last.subgoal += 1;
        }
        for back in 0..count {
            let start = &mut starts[slot(cell - leading * back)][SECTOR];
            if *start as usize != jump_points.len() {
                break;
            }
            *start = NOTHING;
        }
        count as usize
    }

    /// The steps along an axis to a jump point or a landmark.
    #[expect(clippy::inline_always, reason = "the axis is a constant, and must fold")]
    #[inline(always)]
    fn scan(&self, from: IVec2, axis: IVec2) -> Option<i32> {
        let (steps, open) = self.bits.jump(from, axis, i32::MAX);
        if self.has_landmark[from.dot(axis.abs().perp().abs()) as usize] {
            let in_line =
                self.landmarks.iter().filter(|&landmark| (landmark - from).signum() == axis);
            let nearest = in_line.map(|landmark| (landmark - from).dot(axis)).min();
            if let Some(nearest) = nearest.filter(|&nearest| nearest < steps) {
                return Some(nearest);
            }
        }
        open.then_some(steps)
    }
}
