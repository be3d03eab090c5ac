//! Moving AI `.map` files: a header, the word `map`, and a row of characters a line.

use super::{Line, ParseError, error_at_end, lines};
use crate::{geometry::Bounds, grid::Grid, map::Terrain};

pub(super) fn is_header(line: Line) -> bool {
    let is_size = ["height", "width"].iter().any(|word| line.starts_with(word));
    let mut rest = line.fields().skip(1);
    let suits = |value: &str| {
        if is_size {
            value.starts_with(char::is_numeric)
        } else {
            line.starts_with("type") && value.eq_ignore_ascii_case("octile")
        }
    };
    rest.next().is_some_and(suits) && rest.next().is_none()
}

pub(super) fn parse(text: &str) -> Result<Grid, ParseError> {
    let mut lines = lines(text).skip_while(|&line| !is_header(line));
    let (bounds, terrain) = read_block(text, &mut lines)?;
    match lines.next() {
        Some(extra) => {
            Err(extra.error(format_args!("more rows than the height, {}", bounds.height())))
        }
        None => Ok(Grid::from_terrain(bounds, terrain)),
    }
}

/// Reads one header and its rows.
pub(super) fn read_block<'a>(
    text: &str,
    lines: &mut impl Iterator<Item = Line<'a>>,
) -> Result<(Bounds, Vec<Terrain>), ParseError> {
    let bounds = read_header(text, lines, "map", |line| line.starts_with("type"))?;
    let (width, height) = (bounds.width() as usize, bounds.height());
    let mut terrain = Vec::new();
    for row in 0..height {
        let ends_early =
            || error_at_end(text, format!("the map ends after {row} of {height} rows"));
        let line = lines.next().ok_or_else(ends_early)?;
        let before = terrain.len();
        for symbol in line.fields().flat_map(str::chars) {
            terrain.push(match symbol.to_ascii_uppercase() {
                '.' | 'G' | 'S' | 'E' => Terrain::GROUND,
                '@' | 'O' | 'T' | 'W' | '#' => Terrain::WALL,
                _ => {
                    let cause =
                        "is no cell: `.`, G, S and E are open, and @, O, T and W are blocked";
                    return Err(line.error(format_args!("{symbol:?} {cause}")));
                }
            });
        }
        let count = terrain.len() - before;
        if count != width {
            return Err(line.error(format!("this row has {count} cells, but the width is {width}")));
        }
    }
    Ok((bounds, terrain))
}

/// Reads `height` and `width`, in any order, up to the line `last`. Other lines go to `accept`.
pub(super) fn read_header<'a>(
    text: &str,
    lines: &mut impl Iterator<Item = Line<'a>>,
    last: &str,
    mut accept: impl FnMut(Line<'a>) -> bool,
) -> Result<Bounds, ParseError> {
    let (mut width, mut height) = (None, None);
    for line in lines {
        if line.starts_with("width") {
            width = Some(line.parse(line.fields().nth(1), "a width in cells")?);
        } else if line.starts_with("height") {
            height = Some(line.parse(line.fields().nth(1), "a height in cells")?);
        } else if line.starts_with(last) {
            let (Some(width @ 1..), Some(height @ 1..)) = (width, height) else {
                return Err(line.error("the header needs a `width` and a `height` of 1 or more"));
            };
            return Bounds::new((0, 0), width, height).map_err(|why| line.error(why));
        } else if !accept(line) {
            return Err(line.error(format_args!("expected `height`, `width` or `{last}`")));
        }
    }
    Err(error_at_end(text, format_args!("the header has no line `{last}`")))
}
