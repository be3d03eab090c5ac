//! Plain text grids: `.` and `#`, or 0 and 1, run together or separated.

use super::{Line, ParseError, error_at_end, lines};
use crate::{Bounds, Grid, Terrain};

pub(super) fn parse(text: &str) -> Result<Grid, ParseError> {
    let mut terrain = Vec::new();
    let mut bounds = Bounds::default();
    let mut previous: Option<Line> = None;
    for line in lines(text) {
        let before = terrain.len();
        read_row(line, &mut terrain)?;
        let width = (terrain.len() - before) as u32;
        if let Some(previous) = previous {
            if line.number > previous.number + 1 {
                return Err(line.error("an empty line comes before this row, inside the grid"));
            }
            if width != bounds.width() {
                let expected = bounds.width();
                let cause = format!("this row has {width} cells, but those above have {expected}");
                return Err(line.error(cause));
            }
        }
        bounds = Bounds::new((0, 0), width, bounds.height() + 1).map_err(|why| line.error(why))?;
        previous = Some(line);
    }
    if terrain.is_empty() {
        return Err(error_at_end(text, "there is no map here: the text is empty"));
    }
    Ok(Grid::from_terrain(bounds, terrain))
}

fn read_row(line: Line, terrain: &mut Vec<Terrain>) -> Result<(), ParseError> {
    let content = line.text.trim_end_matches([',', ';', ' ', '\t']);
    // Tabs before a row that is run together are indentation.
    let separated = line.fields().nth(1).is_some();
    if separated
        && let Some(empty) =
            content.split([',', ';', '\t']).position(|field| field.trim().is_empty())
    {
        return Err(line.error(format_args!("cell {} of this row is empty", empty + 1)));
    }
    for field in line.fields() {
        // In `0 10 1` or `0,0.1`, a run of symbols could be one number or several cells.
        if separated && field.chars().nth(1).is_some() {
            line.parse::<char>(Some(field), "one cell (`.`, `#`, 0 or 1) between separators")?;
        }
        for symbol in field.chars() {
            terrain.push(match symbol {
                '.' | '0' => Terrain::GROUND,
                '#' | '1' => Terrain::WALL,
                _ => {
                    let cause = format!("{symbol:?} is no cell: use `.` and `#`, or 0 and 1");
                    return Err(line.error(cause));
                }
            });
        }
    }
    Ok(())
}
