//! LDtk projects: one level, or a world whose levels are joined.

mod layers;
mod schema;
mod world;

use std::path::Path;

use glam::{DVec2, Vec2, dvec2};

use self::{layers::Stack, schema::Part, world::Chosen};
use super::{
    Fault, Fetch, Import, Report, Rule, beside, decode,
    frame::Frame,
    level::{Level, MAX_TILES, Projection, Visit, shortened},
};
use crate::geometry::{Bounds, Layout, Shape};

/// The files of its levels.
#[cfg(asset)]
pub(super) fn companions(text: &str) -> Vec<String> {
    let project = schema::parse(text).unwrap_or_default();
    let levels = project.worlds.iter().chain([&project]).flat_map(|it| &it.levels);
    levels.filter_map(|level| level.external_rel_path.clone()).collect()
}

pub(super) fn read(text: &str, rule: &Rule, fetch: Fetch) -> Result<Import, Fault> {
    let project = schema::parse(text)?;
    let Chosen { levels, used, left_out } = Chosen::of(&project, rule.level.as_deref())?;
    let external = |level: &&Part| {
        let Some(file) =
            level.external_rel_path.as_ref().filter(|_| level.layer_instances.is_none())
        else {
            return Ok(None);
        };
        let bytes = fetch(&beside(Path::new(""), file)).map_err(Fault::invalid);
        let whole = bytes.and_then(|it| schema::parse(&decode(&it)));
        whole
            .map(Some)
            .map_err(|why| Fault::invalid(format_args!("its level {}: {why}", shortened(file))))
    };
    let files = levels.iter().map(external).collect::<Result<Vec<_>, _>>()?;
    let placed: Vec<_> = levels
        .iter()
        .zip(&files)
        .map(|(&level, file)| (level, file.as_ref().unwrap_or(level)))
        .collect();
    let stack = Stack::of(&project.defs, &placed)?;

    let (pitch, boxes) = stack.cells(rule);
    let (min, max) = boxes
        .iter()
        .fold((DVec2::MAX, DVec2::MIN), |(min, max), it| (min.min(it[0]), max.max(it[1])));
    // A world's cells are numbered from its origin, and a level's from its own corner.
    let origin =
        if let [_] = boxes[..] { min } else { boxes[0][0].rem_euclid(DVec2::splat(pitch)) };
    let projection = Projection::upright(DVec2::splat(pitch), origin);
    let [first, end] = layers::covered(&projection, [min, max]);
    let size = end.saturating_sub(first).max(glam::IVec2::ZERO).as_uvec2();
    let bounds = Bounds::new(first, size.x, size.y).map_err(Fault::invalid)?;
    if bounds.area() == 0 {
        return Err(Fault::invalid("its level has no cells"));
    }
    if boxes.iter().map(|[min, max]| (max - min).element_product()).sum::<f64>()
        > MAX_TILES as f64 * pitch * pitch
    {
        return Err(Fault::invalid("its levels lie on top of each other too many times"));
    }
    // `bevy_ecs_ldtk` draws a level up from its bottom, even if the last row is only partly there.
    let overhang = if let [level] = levels[..] {
        (max.y - min.y - f64::from(level.px_hei)) % pitch
    } else {
        0.0
    };
    let corner: Vec2 = dvec2(origin.x, overhang - origin.y).as_vec2();
    let floor = |visit: Visit| {
        for &corners in &boxes {
            layers::visit_box((&projection, bounds), corners, 1, visit);
        }
    };
    let level = Level {
        bounds,
        projection,
        frame: Frame::upright(Shape::Square, bounds, Layout::new(pitch as f32).with_origin(corner)),
        layers: stack.layers(Some((projection, bounds))),
        floor: (boxes.len() > 1).then(|| Box::new(floor) as _),
        shares_numbers: false,
        report: Report { used, left_out, ..Report::default() },
    };
    level.import(rule)
}
