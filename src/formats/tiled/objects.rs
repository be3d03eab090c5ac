//! Objects, with their templates and their tiles, as outlines in pixels.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use glam::{DAffine2, DVec2, dvec2};

use super::{
    element::Element,
    orientation::Orientation,
    tilesets::{Tilesets, read_beside},
};
use crate::formats::{
    Fault, Fetch, beside,
    level::{Figure, Object, Outline, Tags, Tile, shortened},
};

const MAX_TEMPLATES: usize = 4096;

/// What an object has unless it says otherwise.
#[derive(Default)]
pub(super) struct Template {
    name: String,
    class: String,
    tags: Rc<Tags>,
    size: DVec2,
    rotation: f64,
    figure: Option<Figure>,
    tile: Option<u32>,
    /// Why its file could not be read.
    trouble: Option<Rc<str>>,
}

#[derive(Default)]
pub(super) struct Objects {
    templates: BTreeMap<PathBuf, Template>,
}

impl Objects {
    pub fn read(
        &mut self,
        layer: &Element,
        (orientation, offset): (&Orientation, DVec2),
        tilesets: &mut Tilesets,
        fetch: Fetch,
    ) -> Result<Vec<Object>, Fault> {
        let (to_pixels, plain) =
            (DAffine2::from_translation(offset) * orientation.to_pixels(), Template::default());
        let read = |object: &Element| {
            let template = match object.get("template") {
                Some(file) => self.template(beside(Path::new(""), file), tilesets, fetch)?,
                None => &plain,
            };
            let tile =
                object.get("gid").map(|_| object.number("gid")).transpose()?.or(template.tile);
            let (outline, tile) = match tile.filter(|it| it & Tile::NUMBER > 0) {
                Some(tile) => {
                    let picture =
                        picture(object, template, (tile, tilesets), (orientation, to_pixels))?;
                    (footprint(picture, orientation), Some((tile, picture * Tile::flips(tile))))
                }
                None => (outline(object, template, to_pixels)?, None),
            };
            let own_or = |own: Option<&str>, other: &str| {
                shortened(own.filter(|it| !it.is_empty()).unwrap_or(other))
            };
            let (class, mut tags) = (own_or(object.class(), &template.class), object.properties());
            tags.add_name(&class);
            Ok(Object {
                name: own_or(object.get("name"), &template.name),
                class,
                tags: (tags, Rc::clone(&template.tags)),
                outline,
                tile,
                trouble: template.trouble.clone(),
            })
        };
        layer.children("object").map(read).collect()
    }

    /// The templates that could not be read.
    pub fn troubles(&self) -> impl Iterator<Item = String> {
        self.templates.values().filter_map(|it| it.trouble.as_deref().map(String::from))
    }

    fn template(
        &mut self,
        file: PathBuf,
        tilesets: &mut Tilesets,
        fetch: Fetch,
    ) -> Result<&Template, Fault> {
        if self.templates.len() > MAX_TEMPLATES {
            return Err(Fault::invalid(format_args!("it has more than {MAX_TEMPLATES} templates")));
        }
        Ok(self.templates.entry(file).or_insert_with_key(|file| {
            read_beside(("template", file), fetch, |root, fetch| {
                Template::of(root, file, tilesets, fetch)
            })
            .unwrap_or_else(|why| Template { trouble: Some(why.into()), ..Template::default() })
        }))
    }
}

impl Template {
    fn of(
        root: &Element,
        file: &Path,
        tilesets: &mut Tilesets,
        fetch: Fetch,
    ) -> Result<Self, Fault> {
        let object = root.child("object").ok_or_else(|| root.error("it has no object"))?;
        let mut tile = None;
        if let Some(tileset) = root.child("tileset").filter(|_| object.get("gid").is_some()) {
            let source = beside(file, tileset.get("source").unwrap_or_default());
            let own = object.number::<u32>("gid")?.wrapping_sub(tileset.number("firstgid")?);
            tile = Some(own.wrapping_add(tilesets.first_of(source, fetch)?));
        }
        Ok(Self {
            name: shortened(object.get("name").unwrap_or_default()),
            class: shortened(object.class().unwrap_or_default()),
            tags: object.properties().into(),
            size: object.pair("width", "height")?,
            rotation: object.number_or("rotation", 0.0)?,
            figure: figure(object)?,
            tile,
            trouble: None,
        })
    }
}

/// `None` if it does not say, as a box does not.
fn figure(object: &Element) -> Result<Option<Figure>, Fault> {
    let points = |line: &Element| {
        let point = |text: &str| {
            text.split_once(',').and_then(|(x, y)| Some(dvec2(x.parse().ok()?, y.parse().ok()?)))
        };
        let points = line.get("points").unwrap_or_default().split_whitespace().map(point);
        let points = points
            .take((1 << 20) + 1)
            .collect::<Option<Rc<[_]>>>()
            .filter(|it| it.len() <= 1 << 20);
        points.ok_or_else(|| {
            line.error("these points are not pairs of numbers, or are over a million")
        })
    };
    let figure = |child: &Element| match &*child.name {
        "polygon" => Some(points(child).map(Figure::Polygon)),
        "polyline" => Some(points(child).map(Figure::Polyline)),
        "ellipse" => Some(Ok(Figure::Ellipse)),
        "capsule" => Some(Ok(Figure::Capsule)),
        "point" | "text" => Some(Ok(Figure::Point)),
        _ => None,
    };
    object.children.iter().find_map(figure).transpose()
}

/// An object's position in pixels, and its rotation about that, which is on the screen.
fn pose(object: &Element, template: &Template, to_pixels: DAffine2) -> Result<DAffine2, Fault> {
    let angle = object.number_or("rotation", template.rotation)?.to_radians();
    Ok(DAffine2::from_angle_translation(angle, to_pixels.transform_point2(object.pair("x", "y")?)))
}

pub(super) fn outline(
    object: &Element,
    template: &Template,
    to_pixels: DAffine2,
) -> Result<Outline, Fault> {
    let size = object.pair_or("width", "height", template.size)?;
    let (figure, scale) = match figure(object)?.or_else(|| template.figure.clone()) {
        Some(line @ (Figure::Polygon(_) | Figure::Polyline(_))) => (line, DVec2::ONE),
        _ if size == DVec2::ZERO => (Figure::Point, size),
        figure => (figure.unwrap_or(Figure::Box), size),
    };
    let upright = DAffine2::from_mat2(to_pixels.matrix2) * DAffine2::from_scale(scale);
    Ok(Outline { figure, placement: pose(object, template, to_pixels)? * upright })
}

/// From the picture of a tile object, which spans from 0 to 1, to pixels.
fn picture(
    object: &Element,
    template: &Template,
    (tile, tilesets): (u32, &Tilesets),
    (orientation, to_pixels): (&Orientation, DAffine2),
) -> Result<DAffine2, Fault> {
    let sheet = tilesets.sheet(tile);
    let natural = tilesets.known.get(tile).and_then(|it| it.size).or(sheet.map(|it| it.size));
    let natural =
        natural.filter(|it| it.min_element() > 0.0).unwrap_or(orientation.projection.cell);
    let size = Some(object.pair_or("width", "height", template.size)?)
        .filter(|it| it.min_element() > 0.0)
        .unwrap_or(natural);
    let anchor = sheet
        .and_then(|it| it.anchor)
        .unwrap_or(dvec2(if orientation.is_isometric() { 0.5 } else { 0.0 }, 1.0));
    let corner = (sheet.map_or_default(|it| it.offset) / natural - anchor) * size;
    Ok(pose(object, template, to_pixels)?
        * DAffine2::from_scale_angle_translation(size, 0.0, corner))
}

/// Among diamonds a picture stands upright, on the diamond at its foot.
fn footprint(picture: DAffine2, orientation: &Orientation) -> Outline {
    let cell = orientation.projection.cell;
    let depth = cell.y / cell.x * picture.x_axis.length() / picture.y_axis.length();
    let diamond = DAffine2::from_cols(
        dvec2(0.5, depth / 2.0),
        dvec2(-0.5, depth / 2.0),
        dvec2(0.5, 1.0 - depth),
    );
    Outline {
        figure: Figure::Box,
        placement: if orientation.has_diamonds() { picture * diamond } else { picture },
    }
}
