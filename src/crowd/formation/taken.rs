//! The room that a group's places take up.

use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::geometry::{Cell, cells_between};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Size {
    /// Half its width.
    pub half: f32,
    /// Whether it is a disc. Any other fills its cells.
    pub is_round: bool,
}

/// Sizes that are so alike that where one finds no room, the others need not look.
pub(super) type Class = (u8, bool);

impl Size {
    pub fn class(self) -> Class {
        ((self.half * 16.0) as u8, self.is_round)
    }
}

/// The middle of each place, by the square that it is in.
#[derive(Default)]
pub(super) struct Taken {
    places: FxHashMap<Cell, Vec<(Vec2, Size)>>,
    widest: f32,
}

impl Taken {
    pub fn has_room(&self, middle: Vec2, size: Size) -> bool {
        let [min, max] =
            [-1.0, 1.0].map(|way| (middle + way * (size.half + self.widest)).floor().as_ivec2());
        let mut near =
            cells_between(min, max).filter_map(|square| self.places.get(&square)).flatten();
        near.all(|&(other, theirs)| {
            // Rows of hexes are 0.134 closer than those of squares.
            let between = (other - middle).abs();
            let apart = if size.is_round || theirs.is_round {
                between.length()
            } else {
                between.max_element() + 0.14
            };
            apart > size.half + theirs.half - 1e-3
        })
    }

    pub fn add(&mut self, middle: Vec2, size: Size) {
        self.widest = self.widest.max(size.half);
        self.places.entry(middle.floor().as_ivec2()).or_default().push((middle, size));
    }
}
