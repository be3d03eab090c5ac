//! Writing a grid's walls in the plain formats.

use std::{
    io::{self, Write},
    path::Path,
};

use crate::{
    geometry::{Cell, Moves, Shape},
    grid::Grid,
    map::Terrain,
};

/// A format that holds only which cells are open.
///
/// ```
/// # use bevy_courser::{formats::Export, prelude::*};
/// let mut text = Vec::new();
/// Export::Text.write(&"010".parse()?, &mut text)?;
/// assert_eq!(text, b".#.\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Export {
    /// Rows of `.` and `#`: `.txt`.
    Text,
    /// Rows of 0 and 1 with commas: `.csv`.
    Csv,
    /// A Moving AI `.map`.
    MovingAi,
    /// A black or white pixel for each cell: `.png`.
    #[cfg(feature = "png")]
    Png,
}

impl Export {
    /// The format that a file's ending names.
    pub fn of(path: &Path) -> Option<Self> {
        match super::ending(path).as_str() {
            "txt" => Some(Self::Text),
            "csv" => Some(Self::Csv),
            "map" => Some(Self::MovingAi),
            #[cfg(feature = "png")]
            "png" => Some(Self::Png),
            _ => None,
        }
    }

    /// Writes a grid, with a wall wherever its own profile is blocked.
    ///
    /// # Errors
    /// Those of `out`, or that the grid has no cells.
    pub fn write(self, grid: &Grid, out: &mut dyn Write) -> io::Result<()> {
        let (width, height) = (grid.bounds().width() as usize, grid.bounds().height());
        check_has_cells(grid)?;
        let symbols = match self {
            Self::Text => spell(grid, b'.', b'#'),
            Self::Csv => spell(grid, b'0', b'1'),
            Self::MovingAi => {
                writeln!(out, "type octile\nheight {height}\nwidth {width}\nmap")?;
                spell(grid, b'.', b'@')
            }
            #[cfg(feature = "png")]
            Self::Png => return super::picture::png::write(grid, out),
        };
        for row in symbols.chunks(width) {
            if self == Self::Csv {
                out.write_all(
                    &row.iter().flat_map(|&symbol| [b',', symbol]).skip(1).collect::<Vec<_>>(),
                )?;
            } else {
                out.write_all(row)?;
            }
            out.write_all(b"\n")?;
        }
        Ok(())
    }

    /// What a grid has that these formats cannot hold, in words.
    pub fn losses(grid: &Grid) -> Vec<&'static str> {
        let is_plain = |terrain: Terrain| match terrain {
            Terrain::GROUND => grid.profile().cost(terrain) == Some(1.0),
            other => other == Terrain::WALL && grid.profile().cost(other).is_none(),
        };
        let lost = [
            ("terrain and its costs", !grid.terrains().all(is_plain)),
            ("links", grid.links().next().is_some()),
            ("floors", grid.floor_rows().is_some()),
            ("barriers", grid.barriers().next().is_some()),
            ("heights", grid.has_heights()),
            ("cost layers", grid.layers().next().is_some()),
            ("the hex shape", grid.shape() != Shape::Square),
            ("the first cell's number", grid.bounds().min() != Cell::ZERO),
            ("the moves", *grid.profile().moves() != Moves::EIGHT || grid.profile().size() > 1),
        ];
        lost.into_iter().filter_map(|(what, is_lost)| is_lost.then_some(what)).collect()
    }
}

/// No reader takes a file without cells, so none is written.
pub(super) fn check_has_cells(grid: &Grid) -> io::Result<()> {
    match grid.map.size_error {
        Some(why) => Err(io::Error::other(why)),
        None if grid.terrain().is_empty() => Err(io::Error::other("the grid has no cells")),
        None => Ok(()),
    }
}

/// One of two bytes for each cell.
pub(super) fn spell(grid: &Grid, open: u8, blocked: u8) -> Vec<u8> {
    let bytes: [u8; 256] =
        std::array::from_fn(|id| grid.profile().cost(Terrain(id as u8)).map_or(blocked, |_| open));
    grid.terrain().iter().map(|terrain| bytes[usize::from(terrain.0)]).collect()
}
