//! Gathers the walls and barriers of all sources.

use glam::{DAffine2, IVec2};

use super::{
    Level, Outline, Projection, Tile, TileLayer,
    outline::{Mark, STEPS, Work},
};
use crate::{
    formats::Fault,
    geometry::{Bounds, Cell},
    map::Terrain,
};

const MAX_BARRIERS: usize = 1 << 21;
/// A tile's shapes reach at most so many cells from it.
const REACH: i32 = 256;

/// The bits of a cell. The lowest three are for the [`STEPS`] that are barred.
pub(super) const BLOCKED: u8 = 1 << 3;
/// Blocked by a layer that is named for how it looks.
pub(super) const SCENERY: u8 = 1 << 4;
const OFF_MAP: u8 = 1 << 5;

/// What a tile's shapes do to the cells at some axial offsets from it.
pub(super) type Stamp = Vec<(IVec2, Mark)>;

pub(super) struct Canvas {
    bounds: Bounds,
    projection: Projection,
    cells: Vec<u8>,
    pub work: Work,
}

impl Canvas {
    pub fn new(level: &Level) -> Self {
        let mut cells = vec![level.floor.as_ref().map_or(0, |_| OFF_MAP); level.bounds.area()];
        if let Some(floor) = &level.floor {
            floor(&mut |first, count, _| cells[first..first + count].fill(0));
        }
        Self { bounds: level.bounds, projection: level.projection, cells, work: Work::default() }
    }

    /// Blocks the cells that none of some layers has a tile on, and counts them.
    pub fn fill_gaps<'l>(
        &mut self,
        layers: impl Iterator<Item = &'l TileLayer<'l>>,
    ) -> Result<usize, Fault> {
        let mut gaps = vec![BLOCKED; self.cells.len()];
        for layer in layers {
            (layer.read)(&mut |first, count, _| gaps[first..first + count].fill(0))?;
        }
        self.cells.iter_mut().zip(&gaps).for_each(|(cell, gap)| *cell |= gap);
        Ok(gaps.into_iter().filter(|&it| it > 0).count())
    }

    #[inline]
    pub fn fill(&mut self, first: usize, count: usize, bit: u8) {
        for cell in &mut self.cells[first..first + count] {
            *cell |= bit;
        }
    }

    /// Tells whether the cell is on the grid.
    #[inline]
    fn mark(&mut self, axial: IVec2, mark: Mark) -> bool {
        let node = self.bounds.node(self.projection.shape.to_cell(axial));
        let bit = if let Mark::Crosses(step) = mark { 1 << step } else { BLOCKED };
        node.inspect(|&node| self.cells[node as usize] |= bit).is_some()
    }

    /// Draws an outline, which some `placement` takes to pixels. Tells whether it marked any cell.
    pub fn draw(&mut self, outline: &Outline, placement: DAffine2) -> Result<bool, Fault> {
        let (Projection { shape, to_axial, .. }, span) =
            (self.projection, self.projection.span(self.bounds));
        let (mut work, mut has_marked) = (std::mem::take(&mut self.work), false);
        outline.draw((shape, to_axial * placement), span, &mut work, |axial, mark| {
            has_marked |= self.mark(axial, mark);
        })?;
        self.work = work;
        Ok(has_marked)
    }

    /// For a `tile` as a layer has it, with its flips.
    pub fn stamp_of(&mut self, known: &Tile, tile: u32, layer: &TileLayer) -> Result<Stamp, Fault> {
        let Projection { shape, to_axial, .. } = self.projection;
        let placement = DAffine2::from_mat2(to_axial.matrix2)
            * DAffine2::from_translation(layer.offset)
            * known.placement(tile, self.projection);
        let mut stamp = Stamp::new();
        for outline in &known.shapes {
            let (span, before) = ([-REACH, REACH].map(IVec2::splat), stamp.len());
            outline.draw((shape, placement), span, &mut self.work, |at, mark| {
                stamp.push((at, mark));
            })?;
            self.work.spend(32 * (stamp.len() - before))?;
        }
        stamp.sort_unstable_by_key(|it| (it.0.to_array(), it.1));
        stamp.dedup();
        Ok(stamp)
    }

    pub fn stamp(&mut self, first: usize, count: usize, stamp: &Stamp) -> Result<(), Fault> {
        // The usual stamp is a cell and its four sides, which every cell of the largest map can afford.
        self.work.spend(count * (stamp.len() / 2))?;
        for node in first..first + count {
            let axial = self.projection.shape.to_axial(self.bounds.cell(node as u32));
            for &(offset, mark) in stamp {
                self.mark(axial + offset, mark);
            }
        }
        Ok(())
    }

    /// How many cells of the map are open, blocked, scenery, and both of those.
    pub fn tally(&self) -> [usize; 4] {
        [0, BLOCKED, SCENERY, BLOCKED | SCENERY].map(|bits| {
            self.cells.iter().map(|&it| u32::from(it & !7 == bits)).sum::<u32>() as usize
        })
    }

    /// The ground, and the sides between open cells that are barred.
    pub fn finish(self) -> Result<(Vec<Terrain>, Vec<[Cell; 2]>), Fault> {
        let is_open =
            |cell| self.bounds.node(cell).is_some_and(|it| self.cells[it as usize] < BLOCKED);
        let barred = (0..).zip(&self.cells).filter(|it| (1..BLOCKED).contains(it.1));
        let sides = barred.flat_map(|(node, bits)| {
            let (cell, shape) = (self.bounds.cell(node), self.projection.shape);
            (0..3)
                .filter(move |nth| bits >> nth & 1 == 1)
                .map(move |nth| [cell, shape.shift(cell, STEPS[nth])])
        });
        let barriers: Vec<_> =
            sides.filter(|side| is_open(side[1])).take(MAX_BARRIERS + 1).collect();
        if barriers.len() > MAX_BARRIERS {
            return Err(Fault::invalid(format_args!(
                "its shapes make more than {MAX_BARRIERS} barriers"
            )));
        }
        Ok((self.cells.into_iter().map(|it| Terrain((it >= BLOCKED).into())).collect(), barriers))
    }
}
