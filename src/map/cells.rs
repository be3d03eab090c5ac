//! The terrain of every cell, and the links between them.

use std::borrow::Cow;

use super::{Links, Terrain};
use crate::geometry::{Bounds, Cell, Node, Shape, squared_distance};

/// They are borrowed only by a view that serves one question.
#[derive(Clone)]
pub(crate) struct Cells<'map> {
    pub bounds: Bounds,
    pub shape: Shape,
    pub terrain: Cow<'map, [Terrain]>,
    pub links: Cow<'map, Links>,
    /// How many cells have each terrain.
    census: Box<[u32; 256]>,
}

impl Cells<'_> {
    pub fn new(bounds: Bounds, terrain: Vec<Terrain>) -> Self {
        debug_assert_eq!(terrain.len(), bounds.area());
        let mut census = Box::new([0; 256]);
        for run in terrain.chunk_by(PartialEq::eq) {
            census[usize::from(run[0].0)] += run.len() as u32;
        }
        Self {
            bounds,
            shape: Shape::Square,
            terrain: terrain.into(),
            links: Cow::default(),
            census,
        }
    }

    /// The same cells, in a time that does not grow with their number.
    pub fn borrowed(&self) -> Cells<'_> {
        let (terrain, links) = (Cow::Borrowed(&*self.terrain), Cow::Borrowed(&*self.links));
        Cells {
            bounds: self.bounds,
            shape: self.shape,
            terrain,
            links,
            census: self.census.clone(),
        }
    }

    pub fn into_owned(self) -> Cells<'static> {
        let (terrain, links) =
            (self.terrain.into_owned().into(), Cow::Owned(self.links.into_owned()));
        Cells { bounds: self.bounds, shape: self.shape, terrain, links, census: self.census }
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> Option<Terrain> {
        self.bounds.node(cell).map(|node| self.terrain[node as usize])
    }

    /// Changes a cell, and tells whether that changed which terrains are present. The caller knows
    /// what it was, which saves a view the wait for its own copy.
    #[inline]
    pub fn set(&mut self, node: Node, [old, new]: [Terrain; 2]) -> bool {
        debug_assert_eq!(self.terrain[node as usize], old);
        self.terrain.to_mut()[node as usize] = new;
        self.census[usize::from(old.0)] -= 1;
        self.census[usize::from(new.0)] += 1;
        self.census[usize::from(old.0)] == 0 || self.census[usize::from(new.0)] == 1
    }

    /// The cells that pass a test and are closest to a cell as the crow flies, row by row, with
    /// their squared distance. It looks in ever wider rings.
    pub fn closest(&self, middle: Cell, passes: impl Fn(Cell) -> bool) -> Option<(u64, Vec<Cell>)> {
        let (mut least, mut found) = (u64::MAX, Vec::new());
        let rings = (middle - self.bounds.min()).max(self.bounds.max() - middle).max_element();
        for ring in 0..=rings {
            // No cell of this ring, square or hex, is nearer than 0.7 of its number.
            if least < (ring * ring / 2) as u64 {
                break;
            }
            let sides = |along| [(along, -ring), (-ring, along), (ring, along), (along, ring)];
            for cell in (-ring..=ring).flat_map(sides).map(|offset| middle + Cell::from(offset)) {
                let distance = squared_distance(self.shape, middle, cell);
                if distance <= least && passes(cell) {
                    found.retain(|_| distance == least);
                    found.push(cell);
                    least = distance;
                }
            }
        }
        found.sort_unstable_by_key(|cell| (cell.y, cell.x));
        (!found.is_empty()).then_some((least, found))
    }

    /// The terrains that at least one cell has.
    pub fn present(&self) -> impl Iterator<Item = Terrain> {
        (0..=u8::MAX).filter(|&id| self.census[usize::from(id)] > 0).map(Terrain)
    }
}
