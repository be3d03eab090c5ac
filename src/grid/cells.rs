//! The terrain of every cell.

use super::Node;
use crate::{Bounds, Cell, Shape, Terrain};

#[derive(Clone)]
pub(crate) struct Cells {
    pub bounds: Bounds,
    pub shape: Shape,
    pub terrain: Vec<Terrain>,
    /// How many cells have each terrain.
    census: Box<[u32; 256]>,
}

impl Cells {
    pub fn new(bounds: Bounds, terrain: Vec<Terrain>) -> Self {
        debug_assert_eq!(terrain.len(), bounds.area());
        let mut census = Box::new([0; 256]);
        for run in terrain.chunk_by(PartialEq::eq) {
            census[usize::from(run[0].0)] += run.len() as u32;
        }
        Self { bounds, shape: Shape::Square, terrain, census }
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> Option<Terrain> {
        self.bounds.node(cell).map(|node| self.terrain[node as usize])
    }

    /// Changes a cell, and tells whether that changed which terrains are present.
    pub fn set(&mut self, node: Node, new: Terrain) -> bool {
        let old = std::mem::replace(&mut self.terrain[node as usize], new);
        self.census[usize::from(old.0)] -= 1;
        self.census[usize::from(new.0)] += 1;
        self.census[usize::from(old.0)] == 0 || self.census[usize::from(new.0)] == 1
    }

    /// The terrains that at least one cell has.
    pub fn present(&self) -> impl Iterator<Item = Terrain> {
        (0..=u8::MAX).filter(|&id| self.census[usize::from(id)] > 0).map(Terrain)
    }
}
