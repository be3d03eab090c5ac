//! The cells that need no second look, where the ranges of many goals overlap.

use super::Request;
use crate::{
    geometry::{Bounds, Cell},
    graph::View,
};

pub(super) struct Taken {
    bounds: Bounds,
    /// A bit for each node. Empty if the ranges are too small for that to pay.
    words: Vec<u64>,
}

impl Taken {
    pub fn new(view: &View, request: &Request) -> Self {
        let areas =
            request.goals.targets().skip(1).take_while(|_| request.approach.range.is_some()).map(
                |target| {
                    let [min, max] = request.approach.cells_box(view, target);
                    let area = (max.saturating_sub(min) + 1).max(Cell::ZERO).element_product();
                    (area as usize).saturating_sub(64)
                },
            );
        let words = view.node_count().div_ceil(64);
        Self {
            bounds: view.bounds(),
            words: vec![0; if areas.sum::<usize>() > words { words } else { 0 }],
        }
    }

    /// Offers each cell of a box that is not yet taken. The box is on the map, or empty.
    #[inline]
    pub fn each_left(&mut self, [min, max]: [Cell; 2], mut takes: impl FnMut(Cell) -> bool) {
        for y in min.y..=max.y {
            let mut x = min.x;
            while let Some(node) = self.bounds.node(Cell::new(x, y)).filter(|_| x <= max.x) {
                let word = self.words.get_mut(node as usize / 64);
                let run = word.as_ref().map_or(0, |word| (**word >> (node % 64)).trailing_ones());
                if run == 0
                    && takes(Cell::new(x, y))
                    && let Some(word) = word
                {
                    *word |= 1 << (node % 64);
                }
                x += run.max(1) as i32;
            }
        }
    }
}
