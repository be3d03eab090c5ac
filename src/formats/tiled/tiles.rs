//! Tile layers, in each encoding. They are unpacked a row at a time, and never past their size.

use std::io::{self, Read};

use base64::{Engine, prelude::BASE64_STANDARD};

use glam::DVec2;

use super::{element::Element, orientation::Orientation};
use crate::{
    formats::{
        Fault,
        level::{Numbers, Tile, TileLayer, Visit, visit_row},
    },
    geometry::{Bounds, Cell},
};

/// The cells of a map, a layer or a chunk.
pub(super) fn area(element: &Element) -> Result<Bounds, Fault> {
    let min = Cell::new(element.number_or("x", 0)?, element.number_or("y", 0)?);
    match Bounds::new(min, element.number("width")?, element.number("height")?) {
        Ok(bounds) if bounds.area() == 0 => {
            Err(element.error(format_args!("this <{}> has no cells", element.name)))
        }
        bounds => bounds.map_err(|why| element.error(why)),
    }
}

pub(super) fn layer<'a>(
    layer: &'a Element,
    map: &Element,
    orientation: Orientation,
    offset: DVec2,
) -> Result<TileLayer<'a>, Fault> {
    let data = layer.child("data").ok_or_else(|| layer.error("this layer has no <data>"))?;
    let chunks = data.children("chunk").map(|chunk| Ok((chunk, area(chunk)?)));
    let mut parts = chunks.collect::<Result<Vec<_>, Fault>>()?;
    if !data.text.is_empty()
        || !data.tiles.is_empty()
        || (parts.is_empty() && !map.is_set("infinite"))
    {
        parts.push((data, area(layer)?));
    }
    let size = parts
        .iter()
        .map(|(_, area)| area.area() as u64)
        .sum::<u64>()
        .max(orientation.tiles.area() as u64);
    let read = move |visit: Visit| {
        parts.iter().try_for_each(|&(part, area)| {
            let blame = if part.before.is_some() { part } else { layer };
            let mut place =
                |first, row: &[u32]| place_row(&orientation, offset, (first, row), visit);
            read(data, part, area, &mut place).map_err(|why| match why.kind() {
                io::ErrorKind::UnexpectedEof => blame.error(format_args!(
                    "there are too few tiles here for {} × {} cells",
                    area.width(),
                    area.height()
                )),
                _ => blame.error(format_args!("these tiles cannot be read: {why}")),
            })
        })
    };
    Ok(TileLayer {
        numbers: Numbers::Pictures,
        size,
        offset: orientation.remainder(offset),
        read: Box::new(read),
    })
}

/// Visits a row of tiles on the cells that they are drawn over. Any that are off the map are left out.
fn place_row(orientation: &Orientation, offset: DVec2, (first, row): (Cell, &[u32]), visit: Visit) {
    let bounds = orientation.bounds;
    if orientation.keeps_rows(offset) {
        let first = orientation.cell(first, offset);
        let [start, end] =
            [bounds.min().x, bounds.max().x + 1].map(|x| (x - first.x).clamp(0, row.len() as i32));
        if let Some(node) = bounds.node(first + Cell::X * start) {
            visit_row(node as usize, &row[start as usize..end as usize], visit);
        }
        return;
    }
    for (x, &tile) in (first.x..).zip(row).filter(|it| it.1 & Tile::NUMBER > 0) {
        if let Some(node) = bounds.node(orientation.cell(first.with_x(x), offset)) {
            visit(node as usize, 1, tile);
        }
    }
}

fn read(
    data: &Element,
    part: &Element,
    area: Bounds,
    place: &mut dyn FnMut(Cell, &[u32]),
) -> io::Result<()> {
    let mut pour = |fill: &mut dyn FnMut(&mut [u32]) -> io::Result<()>| {
        let mut row = vec![0; area.width() as usize];
        for y in area.min().y..=area.max().y {
            fill(&mut row)?;
            place(area.min().with_y(y), &row);
        }
        match fill(&mut [0]) {
            Ok(()) => Err(io::Error::other(format!("there are more than {} of them", area.area()))),
            Err(why) if why.kind() == io::ErrorKind::UnexpectedEof => Ok(()),
            Err(why) => Err(why),
        }
    };
    match data.get("encoding") {
        None => pour(&mut from_list(part.tiles.iter().map(|&tile| Ok(tile)))),
        Some("csv") => {
            let numbers =
                part.text.trim_end_matches(|c: char| c == ',' || c.is_whitespace()).split(',');
            pour(&mut from_list(
                numbers.map(|number| number.trim_ascii().parse().map_err(io::Error::other)),
            ))
        }
        Some("base64") => {
            let text: Vec<u8> =
                part.text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
            let packed = BASE64_STANDARD.decode(text).map_err(io::Error::other)?;
            let (mut unpacked, mut bytes) =
                (unpack(data.get("compression").unwrap_or_default(), &packed)?, Vec::new());
            pour(&mut |row| {
                bytes.resize(4 * row.len(), 0);
                unpacked.read_exact(&mut bytes)?;
                row.iter_mut()
                    .zip(bytes.as_chunks().0)
                    .for_each(|(tile, &bytes)| *tile = u32::from_le_bytes(bytes));
                Ok(())
            })
        }
        Some(other) => Err(io::Error::other(format!("`{other}` is not one of Tiled's encodings"))),
    }
}

fn from_list(
    mut tiles: impl Iterator<Item = io::Result<u32>>,
) -> impl FnMut(&mut [u32]) -> io::Result<()> {
    move |row| {
        for tile in row {
            *tile = tiles.next().ok_or(io::ErrorKind::UnexpectedEof)??;
        }
        Ok(())
    }
}

fn unpack<'a>(compression: &str, packed: &'a [u8]) -> io::Result<Box<dyn Read + 'a>> {
    Ok(match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(io::Error::other)?)
        }
        other => {
            return Err(io::Error::other(format!("`{other}` is not one of Tiled's compressions")));
        }
    })
}
