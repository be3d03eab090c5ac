//! Tiled's `.tmx` maps.

mod objects;
mod tiles;
mod xml;

use std::{collections::BTreeMap, path::Path};

use glam::{Vec2, vec2};

use self::xml::Element;
use super::{Fault, Fetch, Rule, decode, level::Level};
use crate::{
    geometry::{Bounds, Cell, Shape, Stagger},
    grid::Grid,
};

/// The most layers, and the most tilesets.
const MAX_PARTS: usize = 512;
/// Names are cut off after so many characters.
const MAX_NAME: usize = 200;

#[cfg(asset)]
pub(super) fn tileset_files(text: &str) -> Vec<String> {
    let Ok(map) = xml::parse(text) else { return Vec::new() };
    map.children("tileset")
        .filter_map(|tileset| tileset.get("source").map(String::from))
        .take(MAX_PARTS)
        .collect()
}

pub(super) fn read(text: &str, rule: &Rule, fetch: Fetch) -> Result<Grid, Fault> {
    let map = xml::parse(text)?;
    if map.name != "map" {
        return Err(map.error(format_args!("expected a Tiled <map>, found <{}>", map.name)));
    }
    if rule.level.is_some() {
        return Err(Fault::invalid("a Tiled map is one level, so there is none to choose"));
    }
    let (shape, mut found) = (shape(&map)?, Vec::new());
    find_layers(&map, &mut Vec::new(), Vec2::ZERO, &mut found)?;
    if map.children("tileset").count() > MAX_PARTS {
        return Err(Fault::invalid(format_args!("it has more than {MAX_PARTS} tilesets")));
    }
    let bounds = bounds(&map, found.iter().map(|layer| layer.1))?;
    let mut layers = Vec::new();
    for (names, element, offset) in found {
        if element.name == "layer" {
            layers.push(tiles::layer(names, element, bounds, map.get("infinite") == Some("1"))?);
        } else {
            // Most object layers hold spawn points and the like.
            let layer = objects::layer(names, element, offset, &map, bounds);
            let is_wanted =
                rule.layer.as_ref().map_or(layer.blocks_by_name(), |name| layer.is_named(name));
            layers.extend(is_wanted.then_some(layer));
        }
    }
    if layers.is_empty() {
        return Err(Fault::invalid("it has no tile layer"));
    }
    Level { bounds, shape, layers, names: tile_names(&map, rule, fetch)?, numbers_are_kinds: false }
        .into_grid(rule)
}

fn shape(map: &Element) -> Result<Shape, Fault> {
    match map.get("orientation").unwrap_or("orthogonal") {
        "orthogonal" | "isometric" => Ok(Shape::Square),
        "hexagonal" => Ok(Shape::Hex(match (map.get("staggeraxis"), map.get("staggerindex")) {
            (Some("x"), Some("even")) => Stagger::EvenColumns,
            (Some("x"), _) => Stagger::OddColumns,
            (_, Some("even")) => Stagger::EvenRows,
            _ => Stagger::OddRows,
        })),
        other => Err(map.error(format_args!(
            "a {other} map cannot be read, only an orthogonal, isometric or hexagonal one"
        ))),
    }
}

/// A layer's names, its element, and how far it and its groups are offset in pixels.
type Found<'a> = (Vec<String>, &'a Element<'a>, Vec2);

fn find_layers<'a>(
    parent: &'a Element<'a>,
    groups: &mut Vec<String>,
    offset: Vec2,
    found: &mut Vec<Found<'a>>,
) -> Result<(), Fault> {
    for child in
        parent.children.iter().filter(|it| matches!(it.name, "group" | "layer" | "objectgroup"))
    {
        let offset =
            offset + vec2(child.number_or_zero("offsetx")?, child.number_or_zero("offsety")?);
        groups.push(child.get("name").unwrap_or_default().chars().take(MAX_NAME).collect());
        match child.name {
            "group" => find_layers(child, groups, offset, found)?,
            _ if found.len() == MAX_PARTS => {
                return Err(child.error(format_args!("the map has more than {MAX_PARTS} layers")));
            }
            _ => found.push((groups.clone(), child, offset)),
        }
        groups.pop();
    }
    Ok(())
}

/// An infinite map spans its chunks, with the editor's own cell numbers.
fn bounds<'a>(
    map: &Element,
    layers: impl Iterator<Item = &'a Element<'a>>,
) -> Result<Bounds, Fault> {
    let chunks =
        layers.flat_map(|layer| layer.children("data")).flat_map(|data| data.children("chunk"));
    let (mut min, mut max) = (Cell::MAX, Cell::MIN);
    for chunk in chunks {
        let area = tiles::area(chunk)?;
        (min, max) = (min.min(area.min()), max.max(area.max()));
    }
    if min.x > max.x {
        return tiles::area(map);
    }
    let size = (max - min + 1).as_uvec2();
    Bounds::new(min, size.x, size.y).map_err(Fault::invalid)
}

fn tile_names(
    map: &Element,
    rule: &Rule,
    fetch: Fetch,
) -> Result<BTreeMap<u32, Vec<String>>, Fault> {
    let mut names = BTreeMap::new();
    let mut lists = rule.walls.iter().chain(rule.costs.iter().map(|cost| &cost.0));
    let needs_names = rule.walls.is_none() || lists.any(|tiles| !tiles.names.is_empty());
    for tileset in map.children("tileset") {
        let first = tileset.number("firstgid")?;
        let Some(file) = tileset.get("source") else {
            name_tiles(tileset, first, &mut names)?;
            continue;
        };
        let trouble = |why: &dyn std::fmt::Display| {
            Fault::invalid(format_args!(
                "its tileset {file}: {why}. To do without it, give the walls by number"
            ))
        };
        // Tiled's own marker for its built-in automapping tiles.
        let bytes = if file.starts_with(':') { continue } else { fetch(Path::new(file)) };
        let read = |bytes: Vec<u8>| {
            let text = decode(&bytes);
            xml::parse(&text).and_then(|tileset| name_tiles(&tileset, first, &mut names)).map_err(
                |fault| match fault {
                    Fault::Parse(why) => trouble(&why),
                    other => other,
                },
            )
        };
        match bytes.map_err(|why| trouble(&why)).and_then(read) {
            Err(fault) if needs_names => return Err(fault),
            _ => {}
        }
    }
    Ok(names)
}

fn name_tiles(
    tileset: &Element,
    first: u32,
    all: &mut BTreeMap<u32, Vec<String>>,
) -> Result<(), Fault> {
    for tile in tileset.children("tile") {
        let mut names: Vec<String> =
            tile.get("type").or(tile.get("class")).into_iter().map(String::from).collect();
        for property in tile.children("properties").flat_map(|it| it.children("property")) {
            let (name, value) = (
                property.get("name").unwrap_or_default(),
                property.get("value").unwrap_or_default(),
            );
            names.push(format!("{name}={value}"));
            names.extend(value.eq_ignore_ascii_case("true").then(|| name.into()));
        }
        // Shapes from the editor's collision tool.
        names.extend(
            tile.children("objectgroup")
                .any(|it| it.children("object").next().is_some())
                .then(|| "collision".into()),
        );
        let number = first.saturating_add(tile.number("id")?);
        all.insert(number, names.iter().map(|name| name.trim().to_lowercase()).collect());
    }
    Ok(())
}
