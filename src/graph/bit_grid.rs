//! A bit for each cell, by rows and by columns, so that a straight line is read 56 cells at a time.
//!
//! It needs moves with a [`Connectivity`], and a map with no edges: a straight step is legal if it lands on an open cell, and
//! a diagonal if its whole square of four is open. Cells here count from the grid's first.

use glam::{IVec2, Vec2Swizzles, ivec2};

use super::View;
use crate::geometry::{Connectivity, cells_between};

/// How many cells past its first a read is sure to hold.
const SPAN: i32 = 56;
/// Bytes before the first line and after the last, so that no read is out of bounds.
const MARGIN: usize = 16;

/// Lines of bits, set for open cells, with a blocked border all round.
#[derive(Clone, PartialEq)]
struct Lines {
    bytes: Vec<u8>,
    /// The bits from one line to the next.
    stride: usize,
}

impl Lines {
    fn new(size: IVec2) -> Self {
        let stride = size.x as usize / 8 + 1;
        Self { bytes: vec![0; (size.y as usize + 2) * stride + 2 * MARGIN], stride: stride * 8 }
    }

    /// The position of the bit that is `at.x` along line `at.y`.
    #[inline]
    fn position(&self, at: IVec2) -> usize {
        (MARGIN * 8 + (at.y + 1) as usize * self.stride).wrapping_add_signed(at.x as isize)
    }

    #[inline]
    fn get(&self, position: usize) -> bool {
        self.bytes[position / 8] >> (position % 8) & 1 == 1
    }

    fn flip(&mut self, at: IVec2) {
        let position = self.position(at);
        self.bytes[position / 8] ^= 1 << (position % 8);
    }

    /// The bits from a position on. It is the lowest bit if `FORWARD`, and otherwise the highest.
    #[inline]
    fn read<const FORWARD: bool>(&self, position: usize) -> u64 {
        let first = position / 8 - if FORWARD { 0 } else { 7 };
        let word = word(&self.bytes, first);
        if FORWARD { word >> (position % 8) } else { word << (7 - position % 8) }
    }

    /// How many open cells follow a position, counting no further than `enough` needs.
    #[inline]
    fn run<const FORWARD: bool>(&self, mut position: usize, enough: i32) -> i32 {
        let mut total = 0;
        loop {
            position = if FORWARD { position + 1 } else { position - 1 };
            let word = self.read::<FORWARD>(position);
            let open = if FORWARD { word.trailing_ones() } else { word.leading_ones() } as i32;
            total += open.min(SPAN);
            if open < SPAN || total >= enough {
                return total;
            }
            position =
                position.wrapping_add_signed(if FORWARD { SPAN - 1 } else { 1 - SPAN } as isize);
        }
    }

    #[inline(always)]
    fn jump<const FORWARD: bool>(&self, mut position: usize, reach: i32) -> (i32, bool) {
        const AHEAD: u64 = ((1 << SPAN) - 1) << 1;
        let mut steps = 0;
        loop {
            // Lines are whole bytes apart, so the three words are alike in where the position lies.
            let (stride, bit) = (self.stride / 8, position % 8);
            let window = &self.bytes[position / 8 - stride - if FORWARD { 0 } else { 7 }..]
                [..2 * stride + 8];
            let (before, line, after) =
                (word(window, 0), word(window, stride), word(window, 2 * stride));
            let opens = |side: u64| side & !(if FORWARD { side << 1 } else { side >> 1 });
            let align = |word: u64| if FORWARD { word >> bit } else { word << (7 - bit) };
            let ends = align(opens(before) | opens(after) | !line)
                & if FORWARD { AHEAD } else { AHEAD.reverse_bits() };
            let line = align(line);
            if ends != 0 {
                let last = if FORWARD { ends.trailing_zeros() } else { ends.leading_zeros() };
                let open = if FORWARD { line >> last & 1 } else { line << last >> 63 };
                return (steps + last as i32, open == 1);
            }
            steps += SPAN;
            if steps >= reach {
                return (steps, true);
            }
            position = if FORWARD { position + SPAN as usize } else { position - SPAN as usize };
        }
    }

    /// The same bits by columns, eight by eight.
    fn transposed(&self, size: IVec2) -> Self {
        let mut columns = Self::new(size.yx());
        for block in cells_between(IVec2::ZERO, (size + 7) / 8 - 1).map(|block| block * 8) {
            let lines = (size - block).min(IVec2::splat(8));
            let byte = |row| u64::from(self.bytes[self.position(block + ivec2(0, row)) / 8]);
            let mut word = (0..lines.y).fold(0, |word, row| word | byte(row) << (8 * row));
            for (shift, mask) in
                [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)]
            {
                let swapped = (word ^ word >> shift) & mask;
                word ^= swapped ^ swapped << shift;
            }
            for (column, byte) in (0..lines.x).zip(word.to_le_bytes()) {
                let position = columns.position(block.yx() + ivec2(0, column));
                columns.bytes[position / 8] = byte;
            }
        }
        columns
    }
}

#[derive(Clone, PartialEq)]
pub(crate) struct BitGrid {
    rows: Lines,
    columns: Lines,
    pub connectivity: Connectivity,
    pub size: IVec2,
    pub open_count: usize,
    /// How many cells are [subgoals](Self::subgoals_in).
    pub subgoal_count: usize,
}

impl BitGrid {
    pub fn new(view: &View) -> Option<Self> {
        let (prices, is_plain) = (&view.prices, view.moves.is_ordinary() && !view.has_edges);
        let connectivity = Connectivity::of(view.profile.moves(), view.shape())
            .filter(|_| is_plain && !prices.have_extras())?;
        let size = ivec2(view.bounds().width() as i32, view.bounds().height() as i32);
        let mut rows = Lines::new(size);
        for (terrain, y) in view.terrain().chunks(size.x.max(1) as usize).zip(0..) {
            let first = rows.position(ivec2(0, y)) / 8;
            for (byte, eight) in rows.bytes[first..].iter_mut().zip(terrain.chunks(8)) {
                *byte = eight.iter().rfold(0, |byte, &id| byte << 1 | u8::from(prices.of(id) > 0));
            }
        }
        let open_count = rows.bytes.iter().map(|byte| byte.count_ones() as usize).sum();
        let mut bits = Self {
            columns: rows.transposed(size),
            rows,
            connectivity,
            size,
            open_count,
            subgoal_count: 0,
        };
        bits.subgoal_count = (0..size.y).map(|y| bits.count_subgoals(y, 0, size.x - 1)).sum();
        Some(bits)
    }

    #[inline]
    pub fn is_open(&self, at: IVec2) -> bool {
        self.rows.get(self.rows.position(at))
    }

    /// Records that an open cell has closed, or a closed one opened.
    pub fn flip(&mut self, at: IVec2) {
        let (min, max) = ((at - 1).max(IVec2::ZERO), (at + 1).min(self.size - 1));
        let nearby = |bits: &Self| {
            (min.y..=max.y).map(|y| bits.count_subgoals(y, min.x, max.x)).sum::<usize>()
        };
        self.subgoal_count -= nearby(self);
        self.toggle(at);
        self.subgoal_count += nearby(self);
        self.open_count = if self.is_open(at) { self.open_count + 1 } else { self.open_count - 1 };
    }

    /// Flips a cell's bit, and leaves the counts as they are.
    pub fn toggle(&mut self, at: IVec2) {
        self.rows.flip(at);
        self.columns.flip(at.yx());
    }

    /// How many open cells follow one, along a row or a column. It may stop counting at `enough`.
    #[inline]
    pub fn run(&self, from: IVec2, toward: IVec2, enough: i32) -> i32 {
        let (lines, at) =
            if toward.y == 0 { (&self.rows, from) } else { (&self.columns, from.yx()) };
        if toward.x + toward.y > 0 {
            lines.run::<true>(lines.position(at), enough)
        } else {
            lines.run::<false>(lines.position(at), enough)
        }
    }

    /// The steps along a row or a column to the first cell that is blocked, or beside which a wall
    /// has just ended, and whether that cell is open. Past `reach` steps, any open cell will do.
    #[expect(clippy::inline_always, reason = "the direction is a constant, and must fold")]
    #[inline(always)]
    pub fn jump(&self, from: IVec2, toward: IVec2, reach: i32) -> (i32, bool) {
        let (lines, at) =
            if toward.y == 0 { (&self.rows, from) } else { (&self.columns, from.yx()) };
        if toward.x + toward.y > 0 {
            lines.jump::<true>(lines.position(at), reach)
        } else {
            lines.jump::<false>(lines.position(at), reach)
        }
    }

    /// Whether one move, repeated from an open cell, stays legal.
    #[inline]
    pub fn is_clear(&self, from: IVec2, offset: IVec2, count: i32) -> bool {
        if offset.x == 0 || offset.y == 0 {
            return self.run(from, offset, count) >= count;
        }
        // A diagonal step needs a whole square of four cells: two in each row.
        let rows = &self.rows;
        let mut position = rows.position(from.min(from + offset));
        let stride = offset.y as isize * rows.stride as isize + offset.x as isize;
        (0..count).all(|_| {
            let square = rows.read::<true>(position) & rows.read::<true>(position + rows.stride);
            position = position.wrapping_add_signed(stride);
            square & 3 == 3
        })
    }

    /// The open cells of a row that lie diagonally off the tip of a wall. A shortest route need
    /// only turn at these.
    pub fn subgoals_in(&self, y: i32) -> impl Iterator<Item = IVec2> {
        self.select(y, subgoals)
    }

    /// The open cells of a row that one move, which crosses a column, never leads to.
    pub fn line_starts(&self, y: i32, step: IVec2) -> impl Iterator<Item = IVec2> {
        self.select(y, move |rows| {
            let both = rows[1] & rows[(1 - step.y) as usize];
            rows[1] >> 1 & !(both >> 1 & both >> (1 - step.x))
        })
    }

    fn count_subgoals(&self, y: i32, left: i32, right: i32) -> usize {
        self.words(y, left, right, subgoals).map(|(_, word)| word.count_ones() as usize).sum()
    }

    fn select(&self, y: i32, test: impl Fn([u64; 3]) -> u64) -> impl Iterator<Item = IVec2> {
        let words = self.words(y, 0, self.size.x - 1, test);
        words.flat_map(move |(x, word)| ones(word).map(move |bit| ivec2(x + bit, y)))
    }

    /// Tests part of a row, many cells at a time. The test sees the rows above and below too, each
    /// from one cell to the left.
    fn words(
        &self,
        y: i32,
        left: i32,
        right: i32,
        test: impl Fn([u64; 3]) -> u64,
    ) -> impl Iterator<Item = (i32, u64)> {
        const WIDTH: i32 = SPAN - 2;
        (left..=right).step_by(WIDTH as usize).map(move |x| {
            let read = |y| self.rows.read::<true>(self.rows.position(ivec2(x - 1, y)));
            (x, test([read(y - 1), read(y), read(y + 1)]) & ((1 << WIDTH.min(right - x + 1)) - 1))
        })
    }

    /// The cells that differ from another grid of the same size.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = IVec2> + 'a {
        let (first, stride) = (self.rows.position(IVec2::ZERO), self.rows.stride);
        let bytes = self.rows.bytes.iter().zip(&other.rows.bytes).enumerate();
        bytes.filter(|(_, (a, b))| a != b).flat_map(move |(index, (a, b))| {
            let positions = ones((a ^ b).into()).map(move |bit| index * 8 + bit as usize - first);
            positions
                .map(move |position| ivec2((position % stride) as i32, (position / stride) as i32))
        })
    }

    pub fn bytes(&self) -> usize {
        self.rows.bytes.len() + self.columns.bytes.len()
    }
}

fn ones(word: u64) -> impl Iterator<Item = i32> {
    let rest = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
    rest.take_while(|&word| word != 0).map(|word| word.trailing_zeros() as i32)
}

fn subgoals([above, row, below]: [u64; 3]) -> u64 {
    let tips = |beside: u64| beside >> 1 & (row & !beside | (row & !beside) >> 2);
    row >> 1 & (tips(above) | tips(below))
}

#[inline]
fn word(bytes: &[u8], first: usize) -> u64 {
    u64::from_le_bytes(bytes[first..first + 8].try_into().unwrap_or_default())
}
