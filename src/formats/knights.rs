//! The input of the contest problem of a knight's fewest moves.

use super::{Line, ParseError, decode, lines};
use crate::geometry::{Bounds, Cell};

/// Reads the number of knights, and then `x1 y1 x2 y2` for each, numbered from 1. Returns each
/// knight's start and goal.
///
/// # Errors
/// The line and the cause, which may be a square that is off the board.
pub fn parse_knights(input: &[u8], board: Bounds) -> Result<Vec<(Cell, Cell)>, ParseError> {
    let text = decode(input);
    // A line that begins with a number is no title, whatever follows.
    let rows =
        lines(&text).filter(|line| !line.is_title() || line.text.starts_with(char::is_numeric));
    let mut words = rows.flat_map(|line| {
        let numbers = line.fields().flat_map(|field| field.split(['(', ')', '[', ']']));
        numbers.filter(|it| !it.is_empty()).map(move |it| (line, it))
    });
    let (mut line, first) = words.next().unzip();
    let count: usize = line.unwrap_or(Line::FIRST).parse(first, "the number of knights")?;
    let mut trips = Vec::new();
    for knight in 1..=count {
        let mut coordinate = |name: &str, side: u32| {
            let (found_on, word) = words.next().unzip();
            line = found_on.or(line);
            let line = line.unwrap_or(Line::FIRST);
            let value: i64 =
                line.parse(word, format_args!("{name} of knight {knight} of {count}"))?;
            if (1..=side.into()).contains(&value) {
                Ok(value as i32 - 1)
            } else {
                Err(line.error(format!("{name} is {value}, but the board runs from 1 to {side}")))
            }
        };
        let start = Cell::new(coordinate("x1", board.width())?, coordinate("y1", board.height())?);
        let goal = Cell::new(coordinate("x2", board.width())?, coordinate("y2", board.height())?);
        trips.push((board.min() + start, board.min() + goal));
    }
    match words.next() {
        Some((line, _)) => {
            Err(line.error(format!("there are more knights than the count, {count}")))
        }
        None => Ok(trips),
    }
}
