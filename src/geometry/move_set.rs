//! A profile's moves, worked out for one grid.

use glam::{IVec2, ivec2};

use super::{Cell, Corners, Lattice, PARTS, STRAIGHT, Shape, cubic, gcd};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    /// The same from every cell.
    pub axial: IVec2,
    /// The change of cell, from a cell of even and of odd [parity](MoveSet::parity).
    pub offset: [IVec2; 2],
    /// What it costs at a price of 1, in [grains](MoveSet::grain).
    pub length: u64,
    /// The part of `axial` that lies within a floor.
    pub flat: IVec2,
    /// How many floors it goes up.
    pub rise: i16,
    /// Whether its flat part passes the corner of a square.
    pub is_diagonal: bool,
    /// Whether its flat part passes over cells.
    pub is_leap: bool,
}

#[derive(Clone, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(crate) struct MoveSet {
    pub list: Vec<Move>,
    pub corners: Corners,
    pub lattice: Lattice,
    /// How many [`PARTS`] the unit of length has: all, unless a move's length needs a finer one.
    pub grain: u64,
    /// For each axial offset of at most one each way, the first move that has it.
    near: [Option<u8>; 9],
    parity_mask: IVec2,
    symmetric: bool,
    lengths_symmetric: bool,
    walks: bool,
    rises: bool,
}

impl MoveSet {
    /// Each move is its flat part, its rise, and its length in [`PARTS`].
    pub fn new(moves: &[(IVec2, i16, u64)], corners: Corners, lattice: Lattice) -> Self {
        let shape = lattice.shape;
        let grain = moves.iter().fold(PARTS, |grain, &(.., length)| gcd(length, grain));
        let resolve = |&(flat, rise, length): &(IVec2, i16, u64)| {
            let axial = flat + lattice.up() * i32::from(rise);
            Move {
                axial,
                offset: [ivec2(0, 0), ivec2(1, 1)].map(|cell| shape.shift(cell, axial) - cell),
                length: length / grain,
                flat,
                rise,
                is_diagonal: shape.is_diagonal(flat),
                is_leap: flat != IVec2::ZERO && !shape.touches(Cell::ZERO, shape.to_cell(flat)),
            }
        };
        let list: Vec<_> = moves.iter().map(resolve).collect();
        let first = |axial| list.iter().position(|it| it.axial == axial)?.try_into().ok();
        Self {
            near: std::array::from_fn(|nth| first(ivec2(nth as i32 % 3, nth as i32 / 3) - 1)),
            corners,
            lattice,
            grain,
            parity_mask: shape.parity_mask(),
            walks: list.iter().all(|step| !step.is_leap),
            rises: list.iter().any(|step| step.rise != 0),
            symmetric: list
                .iter()
                .all(|a| list.iter().any(|b| (a.flat, a.rise) == (-b.flat, -b.rise))),
            lengths_symmetric: moves
                .iter()
                .all(|&(flat, rise, length)| moves.contains(&(-flat, -rise, length))),
            list,
        }
    }

    /// The moves that undo these, in the same order.
    pub fn reversed(&self) -> Self {
        let undo = |step: &Move| (-step.flat, -step.rise, step.length * self.grain);
        Self::new(&self.list.iter().map(undo).collect::<Vec<_>>(), self.corners, self.lattice)
    }

    #[inline]
    pub fn shape(&self) -> Shape {
        self.lattice.shape
    }

    #[inline]
    pub fn parity(&self, cell: Cell) -> usize {
        usize::from(cell & self.parity_mask != IVec2::ZERO)
    }

    /// The position in the list of the move with this axial offset.
    #[inline]
    pub fn position(&self, axial: IVec2) -> Option<usize> {
        match (axial.x, axial.y) {
            (x @ -1..=1, y @ -1..=1) => self.near[(3 * y + x + 4) as usize].map(usize::from),
            _ => self.list.iter().position(|step| step.axial == axial),
        }
    }

    /// The move with an axial offset from a cell. Where floors have few rows, two may have one offset.
    #[inline]
    pub fn get(&self, from: Cell, axial: IVec2) -> Option<&Move> {
        if !self.rises {
            return self.list.get(self.position(axial)?);
        }
        let floor = |cell| self.lattice.floor(cell);
        let rise = || floor(self.shape().shift(from, axial)) - floor(from);
        self.list.iter().find(|it| it.axial == axial && rise() == i32::from(it.rise))
    }

    /// Whether each move can be undone by another.
    pub fn is_symmetric(&self) -> bool {
        self.symmetric
    }

    /// Whether each can be undone by another of its length.
    pub fn has_symmetric_lengths(&self) -> bool {
        self.lengths_symmetric
    }

    /// Whether no move leaps.
    pub fn only_walks(&self) -> bool {
        self.walks
    }

    /// Whether any move leads to another floor.
    #[inline]
    pub fn changes_floors(&self) -> bool {
        self.rises
    }

    /// Whether each move costs just what it would to cross open cubes.
    pub fn is_cubic(&self) -> bool {
        let is_natural =
            |it: &Move| it.length == cubic(it.flat.extend(it.rise.into())) * self.scale();
        self.shape() == Shape::Square && self.list.len() == 26 && self.list.iter().all(is_natural)
    }

    /// Whether each move stays on its floor, and costs its length in the plane.
    pub fn is_ordinary(&self) -> bool {
        let is_natural = |step: &Move| step.length == self.shape().step_length(step.flat);
        !self.rises && self.grain == PARTS && self.list.iter().all(is_natural)
    }

    /// How many grains there are in one of a [`Metric`](super::Metric)'s units.
    #[inline]
    pub fn scale(&self) -> u64 {
        PARTS / self.grain
    }

    pub fn longest(&self) -> u64 {
        self.list.iter().map(|step| step.length).max().unwrap_or(STRAIGHT)
    }
}
