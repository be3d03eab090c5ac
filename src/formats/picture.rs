//! Pictures, with a cell for each pixel: drawings, masks, and the occupancy maps of robots.

mod netpbm;
pub(super) mod png;
pub(super) mod robot;

use std::{collections::BTreeMap, ops::RangeInclusive, rc::Rc};

use glam::DVec2;

use super::{
    Candidate, Choice, Fault, Import, Question, Report, Rule, Tiles,
    frame::Frame,
    import::counted,
    level::{Content, Layer, Level, Numbers, Projection, TileLayer, Tileset, Verdict, Visit},
};
use crate::geometry::{Bounds, Layout, Shape};

/// A pixel's lightness on white paper, from 0 to 255, or [`CLEAR`].
type Shade = u16;
const CLEAR: Shade = 256;
/// What ROS and Cartographer paint where a robot has not seen.
const UNKNOWN: [Shade; 2] = [205, 128];

struct Picture {
    bounds: Bounds,
    shades: Vec<Shade>,
}

/// How many pixels have each shade.
struct Histogram([usize; CLEAR as usize + 1]);

/// The shades that block, and what to call those.
type Blocking = Vec<(RangeInclusive<Shade>, &'static str)>;

pub(super) fn read(bytes: &[u8], rule: &Rule) -> Result<Import, Fault> {
    Picture::decode(bytes)?.import(rule, Layout::new(1.0), Histogram::blocking)
}

impl Histogram {
    fn count(&self, shades: RangeInclusive<Shade>) -> usize {
        shades.map(|it| self.0[usize::from(it)]).sum()
    }

    fn shades(&self) -> impl Iterator<Item = Shade> {
        (0..=CLEAR).filter(|&it| self.0[usize::from(it)] > 0)
    }

    /// Dark is wall, and so is the grey of the unknown, where it is more than a speck or the soft edge of a line.
    fn blocking(&self) -> Blocking {
        let is_flat = |shade: Shade| {
            let (own, around) =
                (self.count(shade - 1..=shade + 1), self.count(shade - 12..=shade + 12));
            2 * own > around
                && (own == self.count(128..=240) || 100 * own > self.count(0..=CLEAR) && own > 1)
        };
        let unknown =
            UNKNOWN.into_iter().find(|&it| is_flat(it) && self.count(it + 13..=CLEAR) > 0);
        [(0..=127, "dark")]
            .into_iter()
            .chain(unknown.map(|it| (128..=it + 1, "unknown grey")))
            .collect()
    }

    fn ask(&self) -> Fault {
        let describe = |shade: Shade| {
            let pixels = counted(self.count(shade..=shade), "pixel");
            Candidate {
                name: shade.to_string(),
                detail: if shade == CLEAR { format!("clear, {pixels}") } else { pixels },
            }
        };
        let reason =
            "Its shades, from 0 for black to 255 for white, would all be walls or all be open"
                .into();
        Fault::Ambiguous(Choice {
            question: Question::Walls,
            candidates: self.shades().map(describe).collect(),
            reason,
        })
    }
}

/// From a range up to `white`. What is not 0 stays so, since a mask may have only 0 and 1.
fn scaled(value: u32, white: u32) -> u8 {
    (value.min(white) * 255 / white).max(value.min(1)) as u8
}

/// Of grey or of red, green and blue, with or without an opacity.
fn shade(pixel: &[u8]) -> Shade {
    let sample = |nth: usize| u32::from(pixel[nth]);
    let light = if pixel.len() < 3 {
        sample(0)
    } else {
        (77 * sample(0) + 150 * sample(1) + 29 * sample(2)) / 256
    };
    let opacity = if pixel.len().is_multiple_of(2) { sample(pixel.len() - 1) } else { 255 };
    if opacity == 0 { CLEAR } else { (255 - (255 - light) * opacity / 255) as Shade }
}

impl Picture {
    fn of(bounds: Bounds, samples: &[u8], channels: usize) -> Self {
        Self { bounds, shades: samples.chunks_exact(channels).map(shade).collect() }
    }

    fn decode(bytes: &[u8]) -> Result<Self, Fault> {
        if bytes.starts_with(b"P") { netpbm::read(bytes) } else { png::read(bytes) }
    }

    /// `blocking` says which shades are walls, unless the rule does.
    fn import(
        &self,
        rule: &Rule,
        layout: Layout,
        blocking: impl Fn(&Histogram) -> Blocking,
    ) -> Result<Import, Fault> {
        if rule.level.is_some() || rule.layer.is_some() {
            return Err(Fault::invalid("a picture has no level or layer to choose"));
        }
        let mut histogram = Histogram([0; _]);
        for run in self.shades.chunk_by(PartialEq::eq) {
            histogram.0[usize::from(run[0])] += run.len();
        }
        let blocking = blocking(&histogram);
        let numbers =
            blocking.iter().map(|it| u32::from(*it.0.start())..=u32::from(*it.0.end())).collect();
        let walls = rule.walls.clone().unwrap_or(Tiles { numbers, names: Vec::new() });
        let blocks = |shade: Shade| walls.has_number(shade.into());
        let blocked: usize =
            histogram.shades().filter(|&it| blocks(it)).map(|it| histogram.count(it..=it)).sum();
        let is_uniform = blocked == 0 || blocked == self.shades.len();
        if rule.walls.is_none() && is_uniform && histogram.shades().count() > 1 {
            return Err(histogram.ask());
        }

        let mut import = self.level(layout).import(&rule.clone().with_walls(walls.clone()))?;
        let mut parts = BTreeMap::new();
        for (shades, what) in blocking {
            *parts.entry(what).or_default() += histogram.count(shades);
        }
        let parts = if rule.walls.is_some() { [("listed", blocked)].into() } else { parts };
        let used = parts
            .into_iter()
            .filter(|it| it.1 > 0)
            .map(|(what, count)| counted(count, &format!("{what} pixel")) + " as walls");
        let grey: usize =
            (128..=240).filter(|&it| !blocks(it)).map(|it| histogram.count(it..=it)).sum();
        let costs = import.report.used.into_iter().filter(|it| it.starts_with("costs"));
        let left_out = (grey > 0).then(|| counted(grey, "light grey pixel")).into_iter().collect();
        let is_literal =
            *rule == Rule::default() && histogram.shades().all(|it| it == 0 || it == 255);
        import.report = Report { used: used.chain(costs).collect(), left_out, is_literal };
        Ok(import)
    }

    /// Its shades are the tiles of one layer.
    fn level(&self, layout: Layout) -> Level<'_> {
        let read = |visit: Visit| {
            let mut first = 0;
            for run in self.shades.chunk_by(PartialEq::eq) {
                visit(first, run.len(), run[0].into());
                first += run.len();
            }
            Ok(())
        };
        let tiles = TileLayer {
            numbers: Numbers::Pictures,
            size: 0,
            offset: DVec2::ZERO,
            read: Box::new(read),
        };
        let layer = Layer {
            names: vec!["pixels".into()],
            verdict: Verdict::Silent,
            is_hidden: false,
            tileset: Rc::new(Tileset::default()),
            content: Content::Tiles(tiles),
        };
        Level {
            bounds: self.bounds,
            projection: Projection::upright(DVec2::ONE, DVec2::ZERO),
            frame: Frame::upright(Shape::Square, self.bounds, layout),
            layers: vec![layer],
            floor: None,
            shares_numbers: true,
            report: Report::default(),
        }
    }
}
