//! Layers of tiles or of objects.

use std::{collections::BTreeMap, rc::Rc};

use glam::DVec2;

use super::{Object, Tile, Tileset, Verdict};
use crate::{formats::Fault, names::is_named};

/// Is told of each run of equal tiles: its first node, its length and the tile. Empty cells may be left out.
pub(in crate::formats) type Visit<'a> = &'a mut dyn FnMut(usize, usize, u32);

/// How many cells have each tile.
pub(super) type Census = BTreeMap<u32, usize>;

pub(in crate::formats) struct Layer<'a> {
    /// Those of its groups, and then its own.
    pub names: Vec<String>,
    /// By its name, class and properties, or else its groups'.
    pub verdict: Verdict,
    pub is_hidden: bool,
    pub tileset: Rc<Tileset>,
    pub content: Content<'a>,
}

pub(in crate::formats) enum Content<'a> {
    Tiles(TileLayer<'a>),
    Objects(Vec<Object>),
}

pub(in crate::formats) struct TileLayer<'a> {
    pub numbers: Numbers,
    /// Reading it touches at most so many cells.
    pub size: u64,
    /// How many pixels each tile is drawn from the cell that it is given for.
    pub offset: DVec2,
    pub read: Box<dyn Fn(Visit) -> Result<(), Fault> + 'a>,
}

/// What a layer's numbers stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::formats) enum Numbers {
    /// One of many pictures.
    Pictures,
    /// A kind of ground.
    Kinds,
}

impl<'a> Layer<'a> {
    pub(super) fn name(&self) -> String {
        self.names.join("/")
    }

    fn is_named(&self, wanted: &str) -> bool {
        self.names.iter().any(|name| is_named(name, wanted)) || is_named(&self.name(), wanted)
    }

    /// Those that a name stands for, or else a list of names with commas. The error is a name that none has.
    pub fn choose<'l, 'w>(all: &'l [Self], wanted: &'w str) -> Result<Vec<&'l Self>, &'w str> {
        let exists = |name: &str| all.iter().any(|it| it.is_named(name));
        let names: Vec<_> = if exists(wanted) { vec![wanted] } else { wanted.split(',').collect() };
        let chosen = all.iter().filter(|it| names.iter().any(|name| it.is_named(name))).collect();
        names.into_iter().find(|name| !exists(name)).map_or(Ok(chosen), Err)
    }

    /// The only one of tiles, or the only one of kinds, or the only one of those that tells of walls.
    pub fn main(all: &[Self]) -> Option<&Self> {
        let tests: [fn(&Self) -> bool; 3] = [
            |it| it.tiles().is_some(),
            Self::has_kinds,
            |it| it.has_kinds() && it.tells_of_walls(),
        ];
        tests.into_iter().find_map(|test| {
            let mut passing = all.iter().filter(|it| test(it));
            passing.next().filter(|_| passing.next().is_none())
        })
    }

    pub fn tiles(&self) -> Option<&TileLayer<'a>> {
        if let Content::Tiles(tiles) = &self.content { Some(tiles) } else { None }
    }

    pub(super) fn objects(&self) -> &[Object] {
        if let Content::Objects(objects) = &self.content { objects } else { &[] }
    }

    /// Whether it has tiles, or objects that are more than points.
    pub(super) fn could_block(&self) -> bool {
        self.tiles().is_some() || self.objects().iter().any(Object::has_extent)
    }

    pub fn has_kinds(&self) -> bool {
        self.tiles().is_some_and(|it| it.numbers == Numbers::Kinds)
    }

    /// Whether its name or any of its tiles says that it has walls.
    pub fn tells_of_walls(&self) -> bool {
        self.verdict.blocks() || self.tileset.marks_walls()
    }

    /// One that is hidden, unless it is meant for walls.
    pub(super) fn is_draft(&self) -> bool {
        self.is_hidden && !self.verdict.blocks() && !self.has_kinds()
    }

    /// Of a level with some cells in all. Those without a tile count as 0.
    pub(super) fn census(&self, cells: usize) -> Result<Census, Fault> {
        let mut census = Census::new();
        let Some(tiles) = self.tiles() else { return Ok(census) };
        (tiles.read)(&mut |_, count, tile| {
            // No tileset is this large, and a list of them all would help nobody.
            let tile = tile & Tile::NUMBER;
            if census.len() < 1 << 16 || census.contains_key(&tile) {
                *census.entry(tile).or_default() += count;
            }
        })?;
        let empty = cells.saturating_sub(census.values().sum());
        census.extend((empty > 0).then_some((0, empty)));
        Ok(census)
    }
}

/// Visits the runs of a row of tiles that begins at a node.
pub(in crate::formats) fn visit_row(mut first: usize, row: &[u32], visit: Visit) {
    for run in row.chunk_by(PartialEq::eq) {
        if run[0] & Tile::NUMBER > 0 {
            visit(first, run.len(), run[0]);
        }
        first += run.len();
    }
}
