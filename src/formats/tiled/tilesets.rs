//! What a map's tilesets say of each tile.

use std::path::{Path, PathBuf};

use glam::{DAffine2, DVec2, dvec2};

use super::{MAX_PARTS, element::Element, objects, orientation::isometric};
use crate::formats::{
    Fault, Fetch, beside, decode,
    level::{Figure, Tile, Tileset, Verdict, shortened},
};

/// Tilesets that only a template names are numbered from here, with room for so many tiles each.
const BEYOND: u32 = 1 << 27;
const ROOM: u32 = 1 << 17;

#[derive(Default)]
pub(super) struct Tilesets {
    pub known: Tileset,
    sheets: Vec<Sheet>,
}

/// How the tiles of one tileset are drawn.
#[derive(Clone, Default)]
pub(super) struct Sheet {
    file: Option<PathBuf>,
    first: u32,
    pub size: DVec2,
    pub offset: DVec2,
    /// The point of its picture, from 0 to 1, at which a tile object is placed.
    pub anchor: Option<DVec2>,
}

/// Reads a file that a map names. The error is fit to follow "its".
pub(super) fn read_beside<T>(
    (kind, file): (&str, &Path),
    fetch: Fetch,
    read: impl FnOnce(&Element, Fetch) -> Result<T, Fault>,
) -> Result<T, String> {
    let read = || {
        let bytes = fetch(file).map_err(Fault::invalid)?;
        let text = decode(&bytes);
        match super::parse(&text)? {
            root if root.name == kind => read(&root, fetch),
            _ => Err(Fault::invalid(format_args!("it is not a {kind}"))),
        }
    };
    read().map_err(|fault| format!("{kind} {} ({fault})", shortened(&file.to_string_lossy())))
}

impl Tilesets {
    pub fn of(map: &Element, fetch: Fetch) -> Result<Self, Fault> {
        let mut all = Self::default();
        let firsts = map.children("tileset").take(MAX_PARTS + 1).map(|it| it.number("firstgid"));
        let firsts = firsts.collect::<Result<Vec<u32>, _>>()?;
        for (tileset, &first) in map.children("tileset").zip(&firsts) {
            let end = firsts.iter().copied().filter(|&it| it > first).min().unwrap_or(BEYOND);
            match tileset.get("source") {
                // Tiled's own marker for its built-in automapping tiles.
                Some(file) if file.starts_with(':') => {}
                Some(file) => all.add_file(beside(Path::new(""), file), (first, end), fetch)?,
                None => all.add(tileset, None, (first, end))?,
            }
        }
        Ok(all)
    }

    fn add_file(&mut self, file: PathBuf, numbers: (u32, u32), fetch: Fetch) -> Result<(), Fault> {
        self.check_count()?;
        let read = read_beside(("tileset", &file), fetch, |tileset, _| {
            self.add(tileset, Some(file.clone()), numbers)
        });
        if let Err(why) = read {
            self.known.missing.push((numbers.0..=numbers.1.saturating_sub(1), why));
            self.sheets.push(Sheet { file: Some(file), first: numbers.0, ..Sheet::default() });
        }
        Ok(())
    }

    fn check_count(&self) -> Result<(), Fault> {
        let too_many = || Fault::invalid(format_args!("it has more than {MAX_PARTS} tilesets"));
        (self.sheets.len() < MAX_PARTS).then_some(()).ok_or_else(too_many)
    }

    /// The first number of the tileset in a file, which is read if the map has not named it.
    pub fn first_of(&mut self, file: PathBuf, fetch: Fetch) -> Result<u32, Fault> {
        if let Some(sheet) = self.sheets.iter().find(|it| it.file.as_ref() == Some(&file)) {
            return Ok(sheet.first);
        }
        let first = BEYOND + ROOM * self.sheets.len() as u32;
        self.add_file(file, (first, first + ROOM), fetch).map(|()| first)
    }

    pub fn sheet(&self, tile: u32) -> Option<&Sheet> {
        self.sheets.iter().filter(|it| it.first <= tile & Tile::NUMBER).max_by_key(|it| it.first)
    }

    fn add(
        &mut self,
        tileset: &Element,
        file: Option<PathBuf>,
        (first, end): (u32, u32),
    ) -> Result<(), Fault> {
        self.check_count()?;
        let size = tileset.pair("tilewidth", "tileheight")?;
        let offset = tileset.child("tileoffset").map_or(Ok(DVec2::ZERO), |it| it.pair("x", "y"))?;
        let diamond = tileset.child("grid").filter(|it| it.get("orientation") == Some("isometric"));
        let diamond = diamond.map(|it| it.pair_or("width", "height", size)).transpose()?;
        let fills_cell = tileset.get("tilerendersize") == Some("grid");
        let default = Some(tileset.properties().verdict).filter(|it| it.is_explicit());
        self.known.defaults.extend(default.map(|it| (first..=end.saturating_sub(1), it)));
        for element in tileset.children("tile") {
            let number = first.saturating_add(element.number("id")?);
            // What is left of a tile that was cut from its sheet must not speak for the next tileset's.
            if number >= end {
                continue;
            }
            if self.known.tiles.len() >= 1 << 20 {
                return Err(Fault::invalid("its tilesets describe more than a million tiles"));
            }
            let tile = self.known.tiles.entry(number).or_default();
            let picture = element
                .child("image")
                .map_or(Ok(size), |it| it.pair_or("width", "height", size))?;
            let picture = element.pair_or("width", "height", picture)?;
            tile.tags.merge(element.tags());
            (tile.size, tile.offset) =
                ((!fills_cell && picture.min_element() > 0.0).then_some(picture), offset);
            let to_pixels = diamond.map_or(DAffine2::IDENTITY, |diamond| {
                DAffine2::from_translation(dvec2(diamond.x / 2.0, picture.y - diamond.y))
                    * isometric(diamond)
            });
            for shape in element.children("objectgroup").flat_map(|it| it.children("object")) {
                let verdict = shape
                    .tags()
                    .verdict
                    .or(Verdict::of_name(shape.get("name").unwrap_or_default()));
                if shape.get("template").is_some() && self.known.missing.len() < MAX_PARTS {
                    self.known.missing.push((
                        number..=number,
                        format!("shape of tile {number}, which is a template"),
                    ));
                }
                let mut outline =
                    objects::outline(shape, &objects::Template::default(), to_pixels)?;
                outline.placement = DAffine2::from_scale(picture.recip()) * outline.placement;
                if !matches!(verdict, Verdict::OtherThing | Verdict::Open)
                    && !matches!(outline.figure, Figure::Point)
                {
                    tile.shapes.push(outline);
                }
            }
            if !tile.shapes.is_empty() {
                tile.tags.names.insert("collision".into());
            }
        }
        let anchor = tileset.get("objectalignment").filter(|&it| it != "unspecified").map(|name| {
            let along = |start, end| {
                if name.contains(start) {
                    0.0
                } else if name.contains(end) {
                    1.0
                } else {
                    0.5
                }
            };
            dvec2(along("left", "right"), along("top", "bottom"))
        });
        self.sheets.push(Sheet { file, first, size, offset, anchor });
        Ok(())
    }
}
