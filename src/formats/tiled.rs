//! Tiled's maps. [`xml`] and [`json`] give the same tree of [`element`]s, and the rest read only that.

mod element;
mod json;
mod objects;
mod orientation;
mod tiles;
mod tilesets;
mod xml;

use std::rc::Rc;

use glam::DVec2;

use self::{element::Element, objects::Objects, orientation::Orientation, tilesets::Tilesets};
use super::{
    Fault, Fetch, Import, Report, Rule,
    level::{Content, Layer, Level, Verdict, shortened},
};
use crate::geometry::{Bounds, Cell};

/// The most layers, and the most tilesets.
const MAX_PARTS: usize = 512;

fn parse(text: &str) -> Result<Element<'_>, Fault> {
    if text.matches(['<', '{']).next() == Some("{") { json::parse(text) } else { xml::parse(text) }
}

/// The tilesets and templates that a map or a template names.
#[cfg(asset)]
pub(super) fn companions(text: &str) -> Vec<String> {
    let (Ok(root), mut names) = (parse(text), std::collections::BTreeSet::new()) else {
        return Vec::new();
    };
    let mut open = vec![&root];
    while let Some(element) = open.pop() {
        names.extend(
            element.get("template").or(element.get("source").filter(|_| element.name == "tileset")),
        );
        open.extend(&element.children);
    }
    names.into_iter().filter(|it| !it.starts_with(':')).map(String::from).collect()
}

pub(super) fn read(text: &str, rule: &Rule, fetch: Fetch) -> Result<Import, Fault> {
    let map = parse(text)?;
    match &*map.name {
        "map" => {}
        kind @ ("tileset" | "template") => {
            return Err(Fault::invalid(format_args!(
                "it is a Tiled {kind}: open a map that uses it"
            )));
        }
        other => return Err(map.error(format_args!("expected a Tiled <map>, found <{other}>"))),
    }
    if rule.level.is_some() {
        return Err(Fault::invalid("a Tiled map is one level, so there is none to choose"));
    }
    let (mut found, mut report) = (Vec::new(), Report::default());
    Found::default().gather(&map, &mut found, &mut report)?;
    let orientation = Orientation::of(&map, tile_bounds(&map, &found)?)?;

    let mut tilesets = Tilesets::of(&map, fetch)?;
    let (mut objects, mut contents) = (Objects::default(), Vec::new());
    for &Found { element, offset, .. } in &found {
        let Some(element) = element else { continue };
        contents.push(if element.name == "layer" {
            Content::Tiles(tiles::layer(element, &map, orientation, offset)?)
        } else {
            Content::Objects(objects.read(element, (&orientation, offset), &mut tilesets, fetch)?)
        });
    }
    report.left_out.extend(objects.troubles());
    let tileset = Rc::new(tilesets.known);
    let layer = |(Found { names, verdict, is_hidden, .. }, content)| Layer {
        names,
        verdict,
        is_hidden,
        tileset: Rc::clone(&tileset),
        content,
    };
    let level = Level {
        bounds: orientation.bounds,
        projection: orientation.projection,
        frame: orientation.frame(map.is_set("infinite")),
        layers: found.into_iter().zip(contents).map(layer).collect(),
        floor: orientation.floor(),
        shares_numbers: true,
        report,
    };
    level.import(rule)
}

/// A layer or a group, with what it takes from the groups that it is in.
#[derive(Clone, Default)]
struct Found<'a> {
    element: Option<&'a Element<'a>>,
    names: Vec<String>,
    verdict: Verdict,
    is_hidden: bool,
    /// In pixels.
    offset: DVec2,
}

impl<'a> Found<'a> {
    fn gather(
        &self,
        group: &'a Element<'a>,
        found: &mut Vec<Self>,
        report: &mut Report,
    ) -> Result<(), Fault> {
        let is_layer =
            |it: &&Element| matches!(&*it.name, "group" | "layer" | "objectgroup" | "imagelayer");
        for element in group.children.iter().filter(is_layer) {
            let name = element.get("name").map(shortened).filter(|it| !it.is_empty());
            let name = name.unwrap_or_else(|| format!("layer {}", found.len() + 1));
            let mut tags = element.tags();
            tags.add_name(&name);
            let child = Self {
                element: Some(element),
                names: self.names.iter().cloned().chain([name]).collect(),
                verdict: tags.verdict.or(self.verdict),
                is_hidden: self.is_hidden || matches!(element.get("visible"), Some("0" | "false")),
                offset: self.offset + element.pair("offsetx", "offsety")?,
            };
            match &*element.name {
                "group" if element.children.iter().all(|it| !is_layer(&it)) => {}
                "group" => child.gather(element, found, report)?,
                _ if found.len() + report.left_out.len() == MAX_PARTS => {
                    return Err(
                        element.error(format_args!("the map has more than {MAX_PARTS} layers"))
                    );
                }
                "imagelayer" => report.left_out.push(format!("picture {}", child.names.join("/"))),
                _ => found.push(child),
            }
        }
        Ok(())
    }
}

/// An infinite map spans its chunks, with the editor's own numbers.
fn tile_bounds(map: &Element, layers: &[Found]) -> Result<Bounds, Fault> {
    let data = layers.iter().filter_map(|it| it.element).flat_map(|layer| layer.children("data"));
    let (mut min, mut max) = (Cell::MAX, Cell::MIN);
    for chunk in data.flat_map(|data| data.children("chunk")) {
        let area = tiles::area(chunk)?;
        (min, max) = (min.min(area.min()), max.max(area.max()));
    }
    if min.x > max.x {
        return tiles::area(map);
    }
    let size = (max - min + 1).as_uvec2();
    Bounds::new(min, size.x, size.y).map_err(Fault::invalid)
}
