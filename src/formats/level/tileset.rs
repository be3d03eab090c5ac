//! What is known of the tiles that a layer's numbers stand for.

use std::{cell::OnceCell, collections::BTreeMap, f64::consts::FRAC_PI_3, ops::RangeInclusive};

use glam::{DAffine2, DVec2, dvec2};

use super::{Outline, Projection, Tags, Verdict};
use crate::{formats::Tiles, geometry::Shape};

#[derive(Default)]
pub(in crate::formats) struct Tileset {
    /// Those of which anything is known.
    pub tiles: BTreeMap<u32, Tile>,
    /// The numbers whose file could not be read, each range with that file and the cause.
    pub missing: Vec<(RangeInclusive<u32>, String)>,
    /// What the properties of whole tilesets say of their numbers.
    pub defaults: Vec<(RangeInclusive<u32>, Verdict)>,
    /// Whether any tile is marked as a wall, and whether any has a say at all. Each layer asks.
    summary: OnceCell<[bool; 2]>,
}

#[derive(Default)]
pub(in crate::formats) struct Tile {
    pub tags: Tags,
    /// Its collision shapes, where its picture spans from 0 to 1.
    pub shapes: Vec<Outline>,
    /// The pixels of that picture, unless it is drawn as large as a cell.
    pub size: Option<DVec2>,
    /// How far it is drawn from the bottom left of its cell.
    pub offset: DVec2,
}

impl Tile {
    /// The bits of a tile that are its number. The others say how it is flipped.
    pub const NUMBER: u32 = 0x0fff_ffff;
    const ACROSS: u32 = 1 << 29;

    /// What a tile's flips do to a picture that spans from 0 to 1.
    pub fn flips(tile: u32) -> DAffine2 {
        let scale = DVec2::from([31, 30].map(|bit| if tile >> bit & 1 == 1 { -1.0 } else { 1.0 }));
        let [x, y] =
            if tile & Self::ACROSS == 0 { [DVec2::X, DVec2::Y] } else { [DVec2::Y, DVec2::X] };
        DAffine2::from_cols(x * scale, y * scale, (1.0 - scale) / 2.0)
    }

    /// From its picture to pixels from the centre of its cell. Among hexes, two of its bits turn it by sixths.
    pub(super) fn placement(
        &self,
        tile: u32,
        Projection { shape, cell, .. }: Projection,
    ) -> DAffine2 {
        let sixths =
            if shape == Shape::Square { 0 } else { (tile >> 29 & 1) + 2 * (tile >> 28 & 1) };
        let tile = if sixths > 0 { tile & !Self::ACROSS } else { tile };
        let size = self
            .size
            .map_or(cell, |it| if tile & Self::ACROSS == 0 { it } else { dvec2(it.y, it.x) });
        let middle = dvec2(size.x - cell.x, cell.y - size.y) / 2.0 + self.offset;
        DAffine2::from_scale_angle_translation(size, f64::from(sixths) * FRAC_PI_3, middle)
            * DAffine2::from_translation(DVec2::splat(-0.5))
            * Self::flips(tile)
    }
}

impl Tileset {
    #[inline]
    pub fn get(&self, tile: u32) -> Option<&Tile> {
        self.tiles.get(&(tile & Tile::NUMBER))
    }

    pub fn verdict(&self, tile: u32) -> Verdict {
        let default = self.defaults.iter().find(|it| it.0.contains(&(tile & Tile::NUMBER)));
        self.get(tile).map_or_default(|it| it.tags.verdict).or(default.map_or_default(|it| it.1))
    }

    fn summary(&self) -> [bool; 2] {
        *self.summary.get_or_init(|| {
            let verdicts = || {
                self.tiles
                    .values()
                    .map(|it| it.tags.verdict)
                    .chain(self.defaults.iter().map(|it| it.1))
            };
            let has_shapes = self.tiles.values().any(|it| !it.shapes.is_empty());
            [
                verdicts().any(Verdict::blocks),
                has_shapes || verdicts().any(|it| it >= Verdict::Scenery),
            ]
        })
    }

    pub fn marks_walls(&self) -> bool {
        self.summary()[0]
    }

    pub(super) fn has_a_say(&self) -> bool {
        self.summary()[1] || !self.missing.is_empty()
    }

    pub fn has_any(&self, names: &[String]) -> bool {
        !names.is_empty() && self.tiles.values().any(|it| it.tags.has_any(names))
    }

    pub(super) fn holds(&self, list: &Tiles, tile: u32) -> bool {
        list.has_number(tile & Tile::NUMBER)
            || self.get(tile).is_some_and(|it| it.tags.has_any(&list.names))
    }

    pub(super) fn why_missing(&self, tile: u32) -> Option<&str> {
        self.missing.iter().find(|it| it.0.contains(&(tile & Tile::NUMBER))).map(|it| it.1.as_str())
    }
}
