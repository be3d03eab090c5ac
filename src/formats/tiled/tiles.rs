//! Tile layers, in each encoding. They are unpacked a row at a time, and never past their size.

use std::io::{self, Read};

use base64::{Engine, prelude::BASE64_STANDARD};

use super::xml::Element;
use crate::{
    formats::{
        Fault,
        level::{Layer, Visit, visit_row},
    },
    geometry::{Bounds, Cell},
};

/// The high bits of a tile say how it is flipped and turned.
const NUMBER: u32 = 0x0fff_ffff;

/// The cells of a map, a layer or a chunk.
pub(super) fn area(element: &Element) -> Result<Bounds, Fault> {
    let min = Cell::new(element.number_or_zero("x")?, element.number_or_zero("y")?);
    match Bounds::new(min, element.number("width")?, element.number("height")?) {
        Ok(bounds) if bounds.area() == 0 => {
            Err(element.error(format_args!("this <{}> has no cells", element.name)))
        }
        bounds => bounds.map_err(|why| element.error(why)),
    }
}

pub(super) fn layer<'a>(
    names: Vec<String>,
    layer: &'a Element,
    map: Bounds,
    is_infinite: bool,
) -> Result<Layer<'a>, Fault> {
    let data =
        layer.children("data").next().ok_or_else(|| layer.error("this layer has no <data>"))?;
    let chunks = data.children("chunk").map(|chunk| Ok((chunk, area(chunk)?)));
    let mut parts = chunks.collect::<Result<Vec<_>, Fault>>()?;
    if !data.text.is_empty() || !data.tiles.is_empty() || (parts.is_empty() && !is_infinite) {
        parts.push((data, area(layer)?));
    }
    if !parts.iter().all(|(_, area)| map.contains(area.min()) && map.contains(area.max())) {
        return Err(layer.error("this layer reaches outside the map"));
    }
    let size = parts.iter().map(|(_, area)| area.area() as u64).sum::<u64>().max(map.area() as u64);
    let read = move |visit: Visit| {
        parts.iter().try_for_each(|&(part, area)| {
            read(data, part, area, map, visit).map_err(|why| match why.kind() {
                io::ErrorKind::UnexpectedEof => part.error(format_args!(
                    "there are too few tiles here for {} × {} cells",
                    area.width(),
                    area.height()
                )),
                _ => part.error(format_args!("these tiles cannot be read: {why}")),
            })
        })
    };
    Ok(Layer { names, size, read: Box::new(read) })
}

fn read(data: &Element, part: &Element, area: Bounds, map: Bounds, visit: Visit) -> io::Result<()> {
    let mut pour = |fill: &mut dyn FnMut(&mut [u32]) -> io::Result<()>| {
        let mut row = vec![0; area.width() as usize];
        for y in area.min().y..=area.max().y {
            fill(&mut row)?;
            for tile in &mut row {
                *tile &= NUMBER;
            }
            visit_row(map.node(area.min().with_y(y)).unwrap_or_default() as usize, &row, visit);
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
