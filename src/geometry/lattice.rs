//! A grid's shape together with its floors, which are bands of rows.

use glam::{IVec2, IVec3, Vec2, Vec3, ivec2};

use super::{Cell, Shape, metric::squared_distance};

/// Floor 0 begins at row 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lattice {
    pub shape: Shape,
    /// The rows in each floor, or 0 if the whole grid is one.
    rows: i32,
}

impl Lattice {
    /// More rows than this put every cell of any grid on floor 0, or the one below.
    const MOST_ROWS: u32 = 1 << 21;

    pub fn new(shape: Shape, rows: u32) -> Self {
        Self { shape, rows: rows.min(Self::MOST_ROWS) as i32 }
    }

    #[inline]
    pub fn rows(self) -> u32 {
        self.rows as u32
    }

    #[inline]
    pub fn has_floors(self) -> bool {
        self.rows != 0
    }

    #[inline]
    pub fn floor(self, cell: Cell) -> i32 {
        if self.has_floors() { cell.y.div_euclid(self.rows) } else { 0 }
    }

    /// The axial offset to the cell above.
    #[inline]
    pub fn up(self) -> IVec2 {
        self.shape.offset(Cell::ZERO, ivec2(0, self.rows))
    }

    /// The cell so many floors above one.
    #[inline]
    pub fn raise(self, cell: Cell, floors: i32) -> Cell {
        self.shape.shift(cell, self.up().wrapping_mul(IVec2::splat(floors)))
    }

    /// The cell of floor 0 that is under or over one, and the floor that it is on.
    #[inline]
    pub fn project(self, cell: Cell) -> (Cell, i32) {
        let floor = self.floor(cell);
        (self.raise(cell, floor.wrapping_neg()), floor)
    }

    /// Whether a barrier could lie between two cells: side by side, or one above the other.
    pub fn share_side(self, a: Cell, b: Cell) -> bool {
        let [(a, low), (b, high)] = [a, b].map(|cell| self.project(cell));
        if low == high {
            self.shape.touches(a, b) && !self.shape.is_diagonal(b - a)
        } else {
            a == b && low.abs_diff(high) == 1
        }
    }

    /// As the crow flies, in steps squared, where one floor up counts as `floor_gap` of those.
    #[inline]
    pub fn squared_distance(self, a: Cell, b: Cell, floor_gap: u64) -> u64 {
        let [(a, low), (b, high)] = [a, b].map(|cell| self.project(cell));
        let apart = u64::from(low.abs_diff(high)).pow(2).saturating_mul(floor_gap);
        squared_distance(self.shape, a, b).saturating_add(apart)
    }

    /// The corners of the box that a step crosses, by whether each has gone along the row, the column
    /// and up: so corner `7 - n` lies opposite corner `n`. Those of a straight step repeat.
    pub fn corners_of(self, [from, to]: [Cell; 2]) -> [Cell; 8] {
        let rise = self.floor(to) - self.floor(from);
        let beside = self.raise(to, -rise);
        let flanks = if self.shape.is_diagonal(beside - from) {
            [from.with_x(beside.x), from.with_y(beside.y)]
        } else {
            [beside, from]
        };
        let level = [from, flanks[0], flanks[1], beside];
        std::array::from_fn(|nth| self.raise(level[nth % 4], rise * (nth / 4) as i32))
    }

    /// Where a cell's centre lies within its floor, and that floor.
    #[inline]
    pub fn centre(self, cell: Cell) -> Vec3 {
        let floor = self.floor(cell) as f32;
        (self.shape.centre(cell) - self.band() * floor).extend(floor)
    }

    /// From one floor's band to the next, in the plane of [`Shape::centre`].
    #[inline]
    pub fn band(self) -> Vec2 {
        Vec2::Y * (self.rows as f32 * self.shape.row_pitch())
    }

    pub fn to_3d(self, cell: Cell) -> IVec3 {
        let row = if self.has_floors() { cell.y.rem_euclid(self.rows) } else { cell.y };
        IVec3::new(cell.x, row, self.floor(cell))
    }

    /// A row past the end of its floor gives a cell outside any grid, and never one of the next floor.
    #[inline]
    pub fn cell<Form>(self, cell: impl IntoCell<Form>) -> Cell {
        match cell.split() {
            (cell, None) => cell,
            (cell, Some(0)) if !self.has_floors() => cell,
            (cell, Some(floor)) if (0..self.rows).contains(&cell.y) => {
                cell.with_y(floor.saturating_mul(self.rows).saturating_add(cell.y))
            }
            _ => Cell::MIN,
        }
    }
}

/// A way to name a cell: a [`Cell`] or a pair, or on a grid with [floors](crate::Grid::with_floors)
/// an `IVec3` or a triple of column, row and floor. The compiler works out the `Form`.
pub trait IntoCell<Form> {
    /// The column and row, and the floor if one is named.
    fn split(self) -> (Cell, Option<i32>);
}

impl<T: Into<Cell>> IntoCell<IVec2> for T {
    #[inline]
    fn split(self) -> (Cell, Option<i32>) {
        (self.into(), None)
    }
}

impl<T: Into<IVec3>> IntoCell<IVec3> for T {
    #[inline]
    fn split(self) -> (Cell, Option<i32>) {
        let cell = self.into();
        (cell.truncate(), Some(cell.z))
    }
}
