//! Plain text grids: `.` and `#`, or 0 and 1, run together or separated.

use super::{
    Line, ParseError, error_at_end,
    line::{excerpt, spreadsheet_number},
    lines,
};
use crate::{geometry::Bounds, grid::Grid, map::Terrain};

pub(super) fn parse(text: &str) -> Result<Grid, ParseError> {
    let (mut terrain, mut bounds) = (Vec::new(), Bounds::default());
    // How many empty columns come before the grid, and the first note below it.
    let (mut indent, mut footer) = (None, None);
    // Lines that were passed over, but are rows with slips in them if they are as wide as the grid.
    let (mut doubtful, mut follows_title) = (Vec::new(), false);
    // The first row, for as long as all end in an empty cell.
    let mut cut_short = None;
    for line in lines(text) {
        let before = terrain.len();
        let is_underline =
            std::mem::take(&mut follows_title) && line.text.chars().all(|c| c == '-');
        let empty = match read_row(line, &mut terrain) {
            Err(error) if line.is_title() || is_underline => {
                terrain.truncate(before);
                let (known, width) = count_cells(line);
                if 2 * known > width {
                    return Err(error);
                }
                doubtful.extend((known > 0 && doubtful.len() < 64).then(|| (width, error.clone())));
                (footer, follows_title) = (footer.or(indent.map(|_| error)), true);
                continue;
            }
            row => row?,
        };
        if let Some(error) = footer {
            return Err(error);
        }
        let width = (terrain.len() - before) as u32;
        cut_short = cut_short
            .or((before == 0).then_some((line, empty + width as usize + 1)))
            .filter(|_| line.ends_in_empty_cell());
        if empty != *indent.get_or_insert(empty) {
            return Err(line.error("this row begins in another column than those above"));
        }
        if before > 0 && width != bounds.width() {
            let expected = bounds.width();
            return Err(
                line.error(format!("this row has {width} cells, but those above have {expected}"))
            );
        }
        bounds = Bounds::new((0, 0), width, bounds.height() + 1).map_err(|why| line.error(why))?;
    }
    if terrain.is_empty() {
        let cause = "there is no map here: no row of `.` and `#`, or of 0 and 1";
        return Err(error_at_end(text, cause));
    }
    if let Some((line, number)) = cut_short {
        return Err(line.error(format_args!("cell {number} of this row is empty, as in every row: fill it, or take off the last separator")));
    }
    let slip = doubtful.into_iter().find(|line| line.0 == bounds.width() as usize);
    slip.map_or_else(|| Ok(Grid::from_terrain(bounds, terrain)), |(_, error)| Err(error))
}

fn of_symbol(symbol: char) -> Option<Terrain> {
    match symbol {
        '.' | '0' => Some(Terrain::GROUND),
        '#' | '1' => Some(Terrain::WALL),
        _ => None,
    }
}

fn of_column(column: &str) -> Option<Terrain> {
    if let [symbol] = column.as_bytes() {
        return of_symbol(char::from(*symbol));
    }
    let truth = || ["false", "true"].iter().position(|word| column.eq_ignore_ascii_case(word));
    let number = || [0.0, 1.0].iter().position(|&it| Some(it) == spreadsheet_number(column));
    truth().or_else(number).map(|id| Terrain(id as u8))
}

/// How many of a line's cells can be read, and how many it has.
fn count_cells(line: Line) -> (usize, usize) {
    match line.columns().count() {
        1 => (line.text.chars().filter_map(of_symbol).count(), line.text.chars().count()),
        width => (line.columns().filter_map(of_column).count(), width),
    }
}

/// Returns how many empty columns it begins with.
fn read_row(line: Line, terrain: &mut Vec<Terrain>) -> Result<usize, ParseError> {
    let empty = line.columns().take_while(|column| column.is_empty()).count();
    let columns = line.columns().skip(empty);
    if let (Some(run), None) = (columns.clone().next(), columns.clone().nth(1)) {
        if matches!(run.as_bytes(), [b'0' | b'1', b'.', b'0', ..]) && of_column(run).is_some() {
            return Err(line.error(format_args!("`{run}` could be one cell or several")));
        }
        for symbol in run.chars() {
            let unknown =
                || line.error(format_args!("{symbol:?} is no cell: use `.` and `#`, or 0 and 1"));
            terrain.push(of_symbol(symbol).ok_or_else(unknown)?);
        }
        return Ok(empty);
    }
    for (number, column) in (empty + 1..).zip(columns) {
        let unknown = || match excerpt(column) {
            shown if shown.is_empty() => {
                line.error(format_args!("cell {number} of this row is empty"))
            }
            shown => line.error(format_args!(
                "expected one cell (`.`, `#`, 0 or 1) between separators, found `{shown}`"
            )),
        };
        terrain.push(of_column(column).ok_or_else(unknown)?);
    }
    Ok(empty)
}
