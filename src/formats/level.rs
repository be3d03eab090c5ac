//! A level as any editor has it: layers of numbered tiles, and of objects.
//!
//! A reader only describes its file in these terms. What that means is worked out here, once:
//! [`vocabulary`] knows the words that people use, [`sources`] picks what blocks or has a [`question`],
//! and each layer's [`policy`] draws that on a [`canvas`], with [`outline`]s as walls and barriers.
#![cfg_attr(
    not(all(feature = "tiled", feature = "ldtk")),
    allow(dead_code, unused_imports, reason = "no one format has all that a level may")
)]

mod canvas;
mod costs;
mod doubt;
mod layer;
mod objects;
mod outline;
mod policy;
mod question;
mod sources;
mod tags;
mod tileset;
mod vocabulary;

use self::canvas::Canvas;
pub(super) use self::{
    layer::{Content, Layer, Numbers, TileLayer, Visit, visit_row},
    objects::Object,
    outline::{Figure, Outline, Projection},
    question::unknown,
    tags::{Tags, shortened},
    tileset::{Tile, Tileset},
    vocabulary::Verdict,
};
use super::{Fault, Import, Report, Rule, frame::Frame, import::counted};
use crate::{geometry::Bounds, grid::Grid, map::Barrier};

/// The most cells in all the layers of a level. Packed layers can be vast in a small file.
pub(super) const MAX_TILES: u64 = 4 * Bounds::MAX_CELLS as u64;

pub(super) struct Level<'a> {
    pub bounds: Bounds,
    pub projection: Projection,
    pub frame: Frame,
    /// From the bottom up.
    pub layers: Vec<Layer<'a>>,
    /// Visits the cells that are part of the map, unless all are. The rest are walls.
    pub floor: Option<Box<dyn Fn(Visit) + 'a>>,
    /// Whether a number means the same tile in every layer.
    pub shares_numbers: bool,
    /// What the reader has to say already.
    pub report: Report,
}

impl Level<'_> {
    pub fn import(self, rule: &Rule) -> Result<Import, Fault> {
        if self.layers.iter().filter_map(Layer::tiles).map(|it| it.size).sum::<u64>() > MAX_TILES {
            return Err(Fault::invalid(format_args!(
                "its layers have more than {MAX_TILES} cells in all"
            )));
        }
        self.check_names(rule)?;
        let (mut canvas, mut report) = (Canvas::new(&self), self.report.clone());
        self.draw_walls(rule, &mut canvas, &mut report)?;
        let markers = self.markers(&mut canvas.work)?;
        let (mut terrain, barriers) = canvas.finish()?;
        let profile = self.lay_costs(rule, &mut terrain, &mut report)?;
        let mut grid = Grid::from_terrain(self.bounds, terrain)
            .with_shape(self.projection.shape)
            .with_profile(profile);
        if !barriers.is_empty() {
            report.used.push(format!(
                "{} where shapes pass between cells",
                counted(barriers.len(), "barrier")
            ));
            let barriers = barriers.into_iter().map(|[a, b]| (a, b, Barrier::WALL));
            grid.set_barriers(barriers).map_err(Fault::invalid)?;
        }
        Ok(Import { grid, markers, report, frame: self.frame })
    }

    /// A name that nothing has is a slip, which would otherwise lose walls.
    fn check_names(&self, rule: &Rule) -> Result<(), Fault> {
        let lists = rule.walls.iter().chain(rule.costs.iter().map(|cost| &cost.0));
        let mut names = lists.flat_map(|it| &it.names);
        let is_known = |name: &[String]| {
            let mut objects = self.layers.iter().flat_map(Layer::objects);
            self.tilesets().any(|it| it.has_any(name)) || objects.any(|it| it.has_any(name))
        };
        let Some(name) = names.find(|&name| !is_known(std::slice::from_ref(name))) else {
            return Ok(());
        };
        let missing = self.layers.iter().find_map(|it| it.tileset.missing.first());
        Err(Fault::invalid(match missing {
            Some((_, why)) => format!("its {why}. To do without it, give the tiles by number"),
            None => format!("no tile has the class, name or property `{name}`"),
        }))
    }
}
