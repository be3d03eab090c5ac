//! Object layers, as the cells whose centres lie in their shapes.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::xml::Element;
use crate::{
    formats::{
        Fault,
        level::{Layer, Visit},
    },
    geometry::{Bounds, Cell},
};

/// The tile of a covered cell, which no tileset has.
const COVERED: u32 = u32::MAX;

pub(super) fn layer<'a>(
    names: Vec<String>,
    layer: &'a Element,
    offset: Vec2,
    map: &'a Element,
    bounds: Bounds,
) -> Layer<'a> {
    let read = move |visit: Visit| {
        let tile = match map.get("orientation") {
            Some("hexagonal") => {
                return Err(layer.error("objects on a hexagonal map cannot be read as walls"));
            }
            Some("isometric") => Vec2::splat(map.number("tileheight")?),
            _ => vec2(map.number("tilewidth")?, map.number("tileheight")?),
        };
        if offset != Vec2::ZERO && map.get("orientation") == Some("isometric") {
            return Err(layer.error("offset objects on an isometric map cannot be read as walls"));
        }
        let mut work = 4 * u64::from(Bounds::MAX_CELLS);
        for object in layer.children("object") {
            let corners: Vec<_> =
                outline(object, tile)?.iter().map(|&corner| (corner + offset) / tile).collect();
            let mut covers = false;
            let mut note = |first, count, tile| {
                covers = true;
                visit(first, count, tile);
            };
            fill(&corners, bounds, &mut work, &mut note)
                .ok_or_else(|| object.error("the objects cover too many cells in all"))?;
            let is_inside = |corner: &Vec2| {
                bounds.contains((*corner - 0.01).floor().as_ivec2())
                    && bounds.contains((*corner + 0.01).floor().as_ivec2())
            };
            if !covers && corners.iter().any(is_inside) {
                return Err(object.error("this shape is too thin to cover the centre of any cell"));
            }
        }
        Ok(())
    };
    Layer { names, size: bounds.area() as u64, read: Box::new(read) }
}

/// In pixels. A box is at least a tile across, so that no thin wall slips between two centres.
fn outline(object: &Element, tile: Vec2) -> Result<Vec<Vec2>, Fault> {
    let pair = |x, y| Ok(vec2(object.number_or_zero(x)?, object.number_or_zero(y)?));
    let (origin, size) = (pair("x", "y")?, pair("width", "height")?);
    let turn = Vec2::from_angle(object.number_or_zero::<f32>("rotation")?.to_radians());
    let middle = size / 2.0;
    let half = size.max(tile) / 2.0;
    let corners = if let Some(polygon) = object.children("polygon").next() {
        let point = |text: &str| {
            text.split_once(',').and_then(|(x, y)| Some(vec2(x.parse().ok()?, y.parse().ok()?)))
        };
        let points = polygon.get("points").unwrap_or_default().split_whitespace().map(point);
        points
            .collect::<Option<_>>()
            .ok_or_else(|| polygon.error("these points are not pairs of numbers"))?
    } else if object.children("polyline").next().is_some()
        || object.get("template").or(object.get("gid")).is_some()
    {
        return Err(
            object.error("an open line, a tile object or a template cannot be read as a wall")
        );
    } else if size == Vec2::ZERO || object.children("text").next().is_some() {
        Vec::new()
    } else if object.children("ellipse").next().is_some() {
        (0..32_u8)
            .map(|nth| middle + half * Vec2::from_angle(f32::from(nth) * TAU / 32.0))
            .collect()
    } else {
        [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)]
            .map(|way| middle + half * way)
            .into()
    };
    Ok(corners.into_iter().map(|corner: Vec2| origin + turn.rotate(corner)).collect())
}

/// Visits the runs inside a polygon, a row at a time. `None` if that takes more than the work left.
fn fill(corners: &[Vec2], bounds: Bounds, work: &mut u64, visit: Visit) -> Option<()> {
    let first_centre_from = |at: f32| (at - 0.5).ceil() as i32;
    let heights = || corners.iter().map(|corner| first_centre_from(corner.y));
    let (top, bottom) = (heights().min().unwrap_or(0), heights().max().unwrap_or(0));
    for y in top.max(bounds.min().y)..bottom.min(bounds.max().y + 1) {
        let level = y as f32 + 0.5;
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        let crossing = edges.filter(|(a, b)| (a.y <= level) != (b.y <= level));
        let columns = crossing
            .map(|(a, b)| first_centre_from(a.x + (b.x - a.x) * (level - a.y) / (b.y - a.y)));
        let mut columns: Vec<_> =
            columns.map(|x| x.clamp(bounds.min().x, bounds.max().x + 1)).collect();
        columns.sort_unstable();
        *work = work.checked_sub(corners.len() as u64 + 32)?;
        for &[left, right] in columns.as_chunks().0.iter().filter(|[left, right]| left < right) {
            *work = work.checked_sub((right - left) as u64 / 8)?;
            visit(bounds.node(Cell::new(left, y))? as usize, (right - left) as usize, COVERED);
        }
    }
    Some(())
}
