//! All that a map holds at one moment.

use std::borrow::Cow;

use glam::Vec4;

use super::{Barrier, Barriers, Edit, Height, Layers, Links, Terrain};
use crate::geometry::{Bounds, Cell, Lattice, Node, Shape, ring_within, squared_distance};

/// They are borrowed only by a view that serves one question.
#[derive(Clone)]
pub(crate) struct Cells<'map> {
    pub bounds: Bounds,
    pub lattice: Lattice,
    pub terrain: Cow<'map, [Terrain]>,
    pub links: Cow<'map, Links>,
    pub barriers: Cow<'map, Barriers>,
    /// Empty until a cell has had one.
    pub heights: Cow<'map, [Height]>,
    pub layers: Cow<'map, Layers>,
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
            lattice: Lattice::default(),
            terrain: terrain.into(),
            links: Cow::default(),
            barriers: Cow::default(),
            heights: Cow::default(),
            layers: Cow::default(),
            census,
        }
    }

    /// The same cells, in a time that does not grow with their number.
    pub fn borrowed(&self) -> Cells<'_> {
        Cells {
            bounds: self.bounds,
            lattice: self.lattice,
            terrain: Cow::Borrowed(&self.terrain),
            links: Cow::Borrowed(&self.links),
            barriers: Cow::Borrowed(&self.barriers),
            heights: Cow::Borrowed(&self.heights),
            layers: Cow::Borrowed(&self.layers),
            census: self.census.clone(),
        }
    }

    /// A copy for a view, which holds for itself the few cost layers that it reads.
    pub fn into_owned(self) -> Cells<'static> {
        Cells {
            bounds: self.bounds,
            lattice: self.lattice,
            terrain: self.terrain.into_owned().into(),
            links: Cow::Owned(self.links.into_owned()),
            barriers: Cow::Owned(self.barriers.into_owned()),
            heights: self.heights.into_owned().into(),
            layers: Cow::default(),
            census: self.census,
        }
    }

    #[inline]
    pub fn shape(&self) -> Shape {
        self.lattice.shape
    }

    /// What lies on the way from one cell to the next.
    #[inline]
    pub fn barrier(&self, side: [Cell; 2]) -> Option<Barrier> {
        self.barriers.get(self.bounds, side)
    }

    /// It is 0 outside the map.
    #[inline]
    pub fn height(&self, cell: Cell) -> Height {
        let height = self.bounds.node(cell).and_then(|node| self.heights.get(node as usize));
        height.copied().unwrap_or_default()
    }

    pub fn set_height(&mut self, cell: Cell, height: Height) {
        let heights = self.heights.to_mut();
        heights.resize(self.bounds.area(), Height::default());
        if let Some(node) = self.bounds.node(cell) {
            heights[node as usize] = height;
        }
    }

    /// Where a cell's centre lies within its floor, and then that floor and the cell's height.
    #[inline]
    pub fn centre(&self, cell: Cell) -> Vec4 {
        self.lattice.centre(cell).extend(self.height(cell).get())
    }

    /// Takes in an edit of any kind that says all there is to know of it. Tells whether some price
    /// may have come or gone with it.
    #[inline]
    pub fn apply(&mut self, edit: Edit) -> bool {
        match edit {
            Edit::Terrain { cell, old, new } => {
                self.bounds.node(cell).is_some_and(|node| self.set(node, [old, new]))
            }
            Edit::Link { from, to, kind, new, .. } => {
                self.links.to_mut().set([from, to], kind, new)
            }
            Edit::Barrier { from, to, new, .. } => {
                self.barriers.to_mut().set(self.bounds, [from, to], new);
                false
            }
            Edit::Height { .. } | Edit::Layer { .. } => false,
        }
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

    /// The cells that pass a test and are closest to a cell as the crow flies, with their
    /// [squared distance](Lattice::squared_distance). It looks at the nearest floors first.
    pub fn closest(
        &self,
        middle: Cell,
        floor_gap: u64,
        passes: impl Fn(Cell) -> bool,
    ) -> Option<(u64, Vec<Cell>)> {
        let (lattice, mut least, mut found) = (self.lattice, u64::MAX, Vec::new());
        let [own, lowest, highest] =
            [middle, self.bounds.min(), self.bounds.max()].map(|cell| lattice.floor(cell));
        let mut floors: Vec<_> = (lowest..=highest).collect();
        floors.sort_by_key(|floor| floor.abs_diff(own));
        for floor in floors {
            let apart = u64::from(floor.abs_diff(own)).pow(2).saturating_mul(floor_gap);
            let middle = lattice.raise(middle, floor - own);
            let [min, max] = self.floor_box(floor);
            for ring in 0..=(middle - min).max(max - middle).max_element() {
                // No cell of this ring, square or hex, is nearer than 0.7 of its number.
                if least < apart.saturating_add((i64::from(ring).pow(2) / 2) as u64) {
                    break;
                }
                for cell in ring_within(middle, ring, [min, max]) {
                    let distance =
                        apart.saturating_add(squared_distance(self.shape(), middle, cell));
                    if distance <= least && passes(cell) {
                        found.retain(|_| distance == least);
                        found.push(cell);
                        least = distance;
                    }
                }
            }
        }
        found.sort_unstable_by_key(|cell| (cell.y, cell.x));
        (!found.is_empty()).then_some((least, found))
    }

    /// The lowest and the highest cell of a floor.
    pub fn floor_box(&self, floor: i32) -> [Cell; 2] {
        let (min, max, rows) = (self.bounds.min(), self.bounds.max(), self.lattice.rows() as i32);
        if rows == 0 {
            return [min, max];
        }
        let first = floor.saturating_mul(rows);
        [min.with_y(min.y.max(first)), max.with_y(max.y.min(first.saturating_add(rows - 1)))]
    }

    /// The terrains that at least one cell has.
    pub fn present(&self) -> impl Iterator<Item = Terrain> {
        (0..=u8::MAX).filter(|&id| self.census[usize::from(id)] > 0).map(Terrain)
    }
}
