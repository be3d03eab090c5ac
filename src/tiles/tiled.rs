//! One view's tiles, with all that has been worked out about them.

use std::{
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use fearless_simd::Level;

use super::{
    aim::SideShapes,
    landmarks::PortLandmarks,
    lanes::{FAR, LANES},
    steps::RowMoves,
    tables::Tables,
    tiling::Tiling,
};
use crate::{
    geometry::{Cell, gcd},
    graph::{MoveMasks, View},
    map::Edit,
};

/// All that a search over tiles reads.
#[derive(Clone, Copy)]
pub(crate) struct Tiled<'a> {
    pub(super) view: &'a View<'a>,
    pub(super) masks: &'a MoveMasks,
    pub(super) tiling: &'a Tiling,
    pub(super) moves: &'a RowMoves,
    pub(super) shapes: &'a SideShapes,
    /// `None` for a view that has only borrowed the tiles of another.
    pub(super) tables: Option<&'a Tables>,
    pub(super) landmarks: Option<&'a PortLandmarks>,
    /// How many of the tiles' units there are in one of the view's.
    pub(super) scale: u64,
    pub(super) level: Level,
    generation: u64,
}

impl Tiled<'_> {
    /// Each row of a tile that is inside the map, with its nodes.
    #[inline]
    pub(super) fn rows(&self, origin: Cell) -> impl Iterator<Item = (usize, Range<usize>)> + use<> {
        let bounds = self.tiling.bounds;
        let [x, top] = (origin - bounds.min()).to_array().map(|it| it as usize);
        let width = bounds.width() as usize;
        let (length, count) = (LANES.min(width - x), LANES.min(bounds.height() as usize - top));
        (0..count).map(move |y| (y, (top + y) * width + x..(top + y) * width + x + length))
    }

    /// If it changes, the distances that a paused wavefront holds lose their meaning.
    pub(super) fn basis(&self) -> [u64; 2] {
        [self.generation, self.unit()]
    }

    /// The [`Cost`](crate::Cost) of a distance of 1.
    pub(super) fn unit(&self) -> u64 {
        self.view.prices.unit / self.scale
    }
}

/// What does not change with prices.
#[derive(Clone)]
struct Frame {
    tiling: Tiling,
    moves: RowMoves,
    shapes: SideShapes,
    level: Level,
    /// How often the sides have been numbered afresh.
    generation: u64,
}

pub(crate) struct TileIndex {
    frame: Arc<Frame>,
    /// It divides every unit that the view has had, so a kind of ground that comes and goes spoils nothing.
    unit: u64,
    tables: Tables,
    landmarks: PortLandmarks,
    /// The work of the searches since upkeep last looked.
    demand: AtomicU64,
}

impl Clone for TileIndex {
    fn clone(&self) -> Self {
        let (frame, tables, landmarks) =
            (self.frame.clone(), self.tables.clone(), self.landmarks.clone());
        Self { frame, tables, landmarks, demand: self.demand.load(Relaxed).into(), ..*self }
    }
}

impl TileIndex {
    /// `None` unless every move is to a neighbour on the same floor.
    pub fn new(view: &View) -> Option<Self> {
        view.masks.as_ref().filter(|_| view.node_count() > 0)?;
        let (moves, tiling) = (RowMoves::new(&view.moves)?, Tiling::new(view));
        Some(Self {
            tables: Tables::new(tiling.tile_limit()),
            frame: Arc::new(Frame {
                tiling,
                moves,
                shapes: SideShapes::new(view.shape()),
                level: Level::new(),
                generation: 0,
            }),
            unit: view.prices.unit,
            landmarks: PortLandmarks::default(),
            demand: AtomicU64::new(0),
        })
    }

    /// For its own view. `None` if one step may cost more than a lane holds.
    #[inline]
    pub fn of<'a>(&'a self, view: &'a View<'a>) -> Option<Tiled<'a>> {
        let tiled = self.frame.tiled(view, self.unit)?;
        Some(Tiled { tables: Some(&self.tables), landmarks: Some(&self.landmarks), ..tiled })
    }

    /// For a view that differs from its own only in cost layers.
    pub fn lent_to<'a>(&'a self, view: &'a View<'a>) -> Option<Tiled<'a>> {
        self.frame.tiled(view, view.prices.unit)
    }

    /// Counts the work of a search that landmarks could have shortened.
    #[inline]
    pub fn note_demand(&self, work: u64) {
        self.demand.fetch_add(work, Relaxed);
    }

    pub fn bytes(&self) -> usize {
        self.tables.bytes + self.landmarks.bytes()
    }

    pub fn is_building(&self) -> bool {
        self.landmarks.is_building()
    }

    pub fn landmark_cells(&self) -> &[Cell] {
        &self.landmarks.cells
    }

    /// Takes in an edit that the view has just followed.
    #[inline]
    pub fn follow(&mut self, view: &View, edit: Edit) {
        if let Edit::Link { from, to, new, .. } = edit {
            if new.is_some() && view.link_between([from, to]).is_some() {
                for end in [from, to] {
                    if let Some(tile) = Arc::make_mut(&mut self.frame).tiling.add_port(end) {
                        self.tables.spoil(tile);
                    }
                }
            } else if self.frame.tiling.link_port_count() > 4 * view.links().count() + 256 {
                let frame = Arc::make_mut(&mut self.frame);
                (frame.tiling, frame.generation) = (Tiling::new(view), frame.generation + 1);
                self.clear();
            }
        }
        if !view.prices.unit.is_multiple_of(self.unit) {
            self.unit = gcd(self.unit, view.prices.unit);
            self.clear();
        }
        if !self.tables.is_empty() || !self.landmarks.is_empty() {
            self.frame.tiling.each_change(view, edit, |tile, change| {
                if change.is_within {
                    self.tables.spoil(tile);
                }
                self.landmarks.note_change(tile, change.is_cheaper);
            });
            self.landmarks.give_up_past(self.frame.tiling.tile_limit() / 2 + 8);
        }
    }

    /// Frees the tables and landmarks.
    pub fn clear(&mut self) {
        self.tables = Tables::new(self.frame.tiling.tile_limit());
        self.landmarks.clear();
    }

    /// Builds what searches have earned, or with `prepares` everything, within so many bytes.
    pub fn upkeep(&mut self, view: &View, budget: usize, prepares: bool, work: &mut u64) {
        let Some(bare) = self.frame.tiled(view, self.unit) else { return };
        self.landmarks.earn(std::mem::take(self.demand.get_mut()), prepares);
        if prepares {
            self.frame.tiling.tiles().for_each(|tile| self.tables.ask_for(tile));
        }
        self.landmarks.unchecked().for_each(|tile| self.tables.ask_for(tile));
        // Landmarks save more for each byte, so tables leave room for them.
        let for_landmarks = PortLandmarks::room(&self.frame.tiling, budget / 2);
        self.tables.upkeep(&bare, budget - for_landmarks, work);
        self.landmarks.upkeep(&Tiled { tables: Some(&self.tables), ..bare }, for_landmarks, work);
    }

    #[cfg(test)]
    pub(super) fn set_level(&mut self, level: Level) {
        Arc::make_mut(&mut self.frame).level = level;
    }
}

impl Frame {
    #[inline]
    fn tiled<'a>(&'a self, view: &'a View<'a>, unit: u64) -> Option<Tiled<'a>> {
        let Self { tiling, moves, shapes, level, generation } = self;
        let (masks, scale) = (view.masks.as_deref()?, view.prices.unit / unit);
        let tiled = Tiled {
            view,
            masks,
            tiling,
            moves,
            shapes,
            tables: None,
            landmarks: None,
            scale,
            level: *level,
            generation: *generation,
        };
        (view.dearest_move().saturating_mul(scale) < FAR.into()).then_some(tiled)
    }
}
