//! The cells under a unit that is larger than one.

use glam::{IVec2, U16Vec2, UVec2};

use super::{Bounds, Cell, Shape, cells_between, metric::hex_steps};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Footprint {
    shape: Shape,
    /// How far it reaches from the unit's own cell, toward lower and higher coordinates.
    before: i32,
    after: i32,
}

impl Footprint {
    #[inline]
    pub fn new(size: u32, shape: Shape) -> Self {
        let size = size as i32;
        Self {
            shape,
            before: if shape == Shape::Square { (size - 1) / 2 } else { size / 2 },
            after: size / 2,
        }
    }

    #[inline]
    pub fn reach(self) -> i32 {
        self.after
    }

    /// The cells of a grid at which the unit does not hang over the edge.
    pub fn inset(self, bounds: Bounds) -> Bounds {
        let [width, height] = [bounds.width(), bounds.height()]
            .map(|side| side.saturating_sub((self.before + self.after) as u32));
        Bounds::unchecked(bounds.min() + self.before, width, height)
    }

    fn offsets(self) -> impl Iterator<Item = IVec2> {
        let square = cells_between(IVec2::splat(-self.before), IVec2::splat(self.after));
        square.filter(move |&offset| {
            self.shape == Shape::Square || hex_steps(offset) <= self.after as u64
        })
    }

    /// The cells under a unit that is at a cell.
    pub fn under(self, at: Cell) -> impl Iterator<Item = Cell> {
        self.offsets().map(move |offset| self.shape.shift(at, offset))
    }

    /// The first answer for any cell [under](Self::under) a unit.
    #[inline]
    pub fn find<T>(self, at: Cell, mut answer: impl FnMut(Cell) -> Option<T>) -> Option<T> {
        if self.after == 0 { answer(at) } else { self.find_under(at, answer) }
    }

    /// Out of line, so that the rest of [`find`](Self::find) is small enough to inline.
    #[inline(never)]
    fn find_under<T>(self, at: Cell, answer: impl FnMut(Cell) -> Option<T>) -> Option<T> {
        self.under(at).find_map(answer)
    }

    /// Whether every cell [under](Self::under) a unit passes a test.
    #[inline]
    pub fn all(self, at: Cell, passes: impl Fn(Cell) -> bool) -> bool {
        self.find(at, |cell| (!passes(cell)).then_some(())).is_none()
    }

    /// The cells at which a unit would cover a cell.
    pub fn over(self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.offsets().map(move |offset| self.shape.shift(cell, -offset))
    }

    /// Whether a unit that is at a cell covers another.
    #[inline]
    pub fn covers(self, at: Cell, cell: Cell) -> bool {
        self.gap(at, cell, true) == 0
    }

    /// Whether a unit that is at a cell shares any with another.
    #[inline]
    pub fn meets(self, at: Cell, (other, there): (Self, Cell)) -> bool {
        let both =
            Self { before: self.before + other.after, after: self.after + other.before, ..self };
        both.covers(at, there)
    }

    /// The steps from the edge of a unit to a cell, over open ground.
    pub fn gap(self, at: Cell, cell: Cell, diagonals: bool) -> u64 {
        if self.shape != Shape::Square {
            return hex_steps(self.shape.offset(at, cell)).saturating_sub(self.after as u64);
        }
        let way = (cell - cell.clamp(at - self.before, at + self.after)).abs();
        (if diagonals { way.max_element() } else { way.element_sum() }) as u64
    }
}

/// The cells that a target covers around its own: a rectangle, or the hexagon of a wide unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    /// The columns and rows that it has besides its own.
    more: U16Vec2,
    radius: u16,
}

impl Extent {
    pub const CELL: Self = Self { more: U16Vec2::ZERO, radius: 0 };

    /// Of an even side, its own cell is the lower of the middle two.
    pub fn rectangle(size: UVec2) -> Self {
        let size = size.clamp(UVec2::ONE, UVec2::splat(u16::MAX.into()));
        Self { more: size.as_u16vec2() - 1, radius: 0 }
    }

    #[cfg(plugin)]
    pub fn of_unit(size: u32, shape: Shape) -> Self {
        match shape {
            Shape::Square => Self::rectangle(UVec2::splat(size)),
            Shape::Hex(_) => Self { radius: size as u16 / 2, ..Self::CELL },
        }
    }

    /// The corners of the box around it.
    #[inline]
    pub fn corners(self, at: Cell) -> [Cell; 2] {
        let (more, radius) = (self.more.as_ivec2(), i32::from(self.radius));
        [at - more / 2 - radius, at + (more + 1) / 2 + radius]
    }

    pub fn covers(self, shape: Shape, at: Cell, cell: Cell) -> bool {
        self.gap(at, Footprint::new(1, shape), cell, true) == 0
    }

    /// The steps between its edge and that of a unit at another cell, over open ground.
    #[inline]
    pub fn gap(self, at: Cell, unit: Footprint, unit_at: Cell, diagonals: bool) -> u64 {
        let [min, max] = Self { radius: 0, ..self }.corners(at);
        unit.gap(unit_at, unit_at.clamp(min, max), diagonals).saturating_sub(self.radius.into())
    }
}
