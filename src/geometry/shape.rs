//! Squares and hexes: which cells touch, and where each lies in the plane.

use glam::{IVec2, Vec2, Vec2Swizzles, ivec2, vec2};

use super::{Cell, DIAGONAL, STRAIGHT};

/// The distance between rows of hexes whose neighbours are 1 apart: √3 / 2.
const HEX_PITCH: f32 = 0.866_025_4;

/// The shape of a grid's cells.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let hexes = Grid::new(8, 8).with_shape(Shape::Hex(Stagger::OddRows));
/// assert_eq!(hexes.route((0, 0), (1, 2))?.step_count(), 2);
/// # Ok::<(), NoRoute>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Shape {
    /// Squares.
    #[default]
    Square,
    /// Hexes in offset coordinates. Agents that walk have six moves.
    Hex(Stagger),
}

/// Which lines of a hex grid are shifted by half a cell, toward higher coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Stagger {
    /// Pointy-top hexes, with odd rows shifted.
    #[default]
    OddRows,
    /// Pointy-top hexes, with even rows shifted.
    EvenRows,
    /// Flat-top hexes, with odd columns shifted.
    OddColumns,
    /// Flat-top hexes, with even columns shifted.
    EvenColumns,
}

impl Stagger {
    fn is_by_columns(self) -> bool {
        matches!(self, Self::OddColumns | Self::EvenColumns)
    }

    pub(crate) fn shifts_even(self) -> bool {
        matches!(self, Self::EvenRows | Self::EvenColumns)
    }

    /// How far a cell's offset coordinates have drifted from its axial ones.
    #[inline]
    fn drift(self, cell: IVec2) -> IVec2 {
        let half = |line: i32| line.wrapping_add(i32::from(self.shifts_even())) >> 1;
        if self.is_by_columns() { ivec2(0, half(cell.x)) } else { ivec2(half(cell.y), 0) }
    }

    /// Swaps the axes of flat-top grids, so that one formula serves both kinds.
    pub(crate) fn as_rows<V: Vec2Swizzles>(self, vector: V) -> V {
        if self.is_by_columns() { vector.yx() } else { vector }
    }

    /// The centre of cell (0, 0), as if the grid were staggered by rows.
    fn first_centre(self) -> Vec2 {
        vec2(if self.shifts_even() { 1.0 } else { 0.5 }, 0.5)
    }
}

impl Shape {
    /// The cell in coordinates where a move is the same offset everywhere.
    #[inline]
    pub(crate) fn to_axial(self, cell: Cell) -> IVec2 {
        match self {
            Self::Square => cell,
            Self::Hex(stagger) => cell.wrapping_sub(stagger.drift(cell)),
        }
    }

    #[inline]
    pub(crate) fn to_cell(self, axial: IVec2) -> Cell {
        match self {
            Self::Square => axial,
            Self::Hex(stagger) => axial.wrapping_add(stagger.drift(axial)),
        }
    }

    /// The cell that an axial offset leads to.
    #[inline]
    pub(crate) fn shift(self, cell: Cell, offset: IVec2) -> Cell {
        self.to_cell(self.to_axial(cell).wrapping_add(offset))
    }

    /// The axial offset between two cells.
    #[inline]
    pub(crate) fn offset(self, from: Cell, to: Cell) -> IVec2 {
        self.to_axial(to).wrapping_sub(self.to_axial(from))
    }

    /// The length of the move with an axial offset. Only a square's diagonal is longer than the rest.
    #[inline]
    pub(crate) fn step_length(self, offset: IVec2) -> u64 {
        if self.is_diagonal(offset) { DIAGONAL } else { STRAIGHT }
    }

    /// Whether an offset leads past the corner of a square.
    #[inline]
    pub(crate) fn is_diagonal(self, offset: IVec2) -> bool {
        self == Self::Square && offset.abs() == IVec2::ONE
    }

    /// The distance between rows, in the plane of [`centre`](Self::centre).
    #[inline]
    pub(crate) fn row_pitch(self) -> f32 {
        if self.parity_mask().y == 0 { 1.0 } else { HEX_PITCH }
    }

    /// Masks the coordinate whose parity decides a cell's neighbours.
    pub(crate) fn parity_mask(self) -> IVec2 {
        match self {
            Self::Square => IVec2::ZERO,
            Self::Hex(stagger) => stagger.as_rows(IVec2::Y),
        }
    }

    /// Whether two cells share a side or a corner. A step between any others is a leap.
    pub fn touches(self, a: Cell, b: Cell) -> bool {
        let offset = self.offset(a, b);
        let near = offset.cmpge(IVec2::NEG_ONE).all() && offset.cmple(IVec2::ONE).all();
        near && a != b && (self == Self::Square || offset.x != offset.y)
    }

    /// The centre of a cell, in a plane where cells that share a side are 1 apart and the square
    /// (0, 0) spans from 0 to 1.
    #[inline]
    pub fn centre(self, cell: Cell) -> Vec2 {
        match self {
            Self::Square => cell.as_vec2() + 0.5,
            Self::Hex(stagger) => {
                let axial = stagger.as_rows(self.to_axial(cell)).as_vec2();
                let from_first = vec2(axial.x + axial.y / 2.0, axial.y * HEX_PITCH);
                stagger.as_rows(from_first + stagger.first_centre())
            }
        }
    }

    /// From the [`centre`](Self::centre) of a unit's cell to the centre of the unit, for its
    /// [size](crate::Profile::with_size). Only an even size on squares stands between cells.
    #[inline]
    pub fn unit_offset(self, size: u32) -> Vec2 {
        Vec2::splat(if self == Self::Square && size.is_multiple_of(2) { 0.5 } else { 0.0 })
    }

    /// The corners of a cell in the plane of [`centre`](Self::centre), in order.
    pub fn corners(self, cell: Cell) -> impl Iterator<Item = Vec2> {
        const TIP: f32 = 0.5 / HEX_PITCH;
        const SQUARE: &[Vec2] =
            &[vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5), vec2(-0.5, 0.5)];
        const HEX: &[Vec2] = &[
            vec2(0.0, -TIP),
            vec2(0.5, -TIP / 2.0),
            vec2(0.5, TIP / 2.0),
            vec2(0.0, TIP),
            vec2(-0.5, TIP / 2.0),
            vec2(-0.5, -TIP / 2.0),
        ];
        let (corners, stagger) =
            if let Self::Hex(stagger) = self { (HEX, stagger) } else { (SQUARE, Stagger::OddRows) };
        corners.iter().map(move |&corner| self.centre(cell) + stagger.as_rows(corner))
    }

    /// The cell that holds a point of the plane of [`centre`](Self::centre).
    pub fn cell_at(self, point: Vec2) -> Cell {
        let Self::Hex(stagger) = self else { return point.floor().as_ivec2() };
        let from_first = stagger.as_rows(point) - stagger.first_centre();
        let nearest_in = |row: f32| {
            let axial = vec2((from_first.x - row / 2.0).round(), row).as_ivec2();
            self.to_cell(stagger.as_rows(axial))
        };
        let row = (from_first.y / HEX_PITCH).floor();
        let (a, b) = (nearest_in(row), nearest_in(row + 1.0));
        let distance = |cell| self.centre(cell).distance_squared(point);
        if distance(a) <= distance(b) { a } else { b }
    }
}
