//! A scene's barriers, and its tables of a number for each cell: heights and cost layers.

use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::{
    formats::{ParseError, lines},
    geometry::{Bounds, Cell},
    grid::Grid,
    map::{Barrier, CostLayer, Map, MapError},
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Side {
    from: Cell,
    to: Cell,
    kind: Option<Barrier>,
    one_way: Option<bool>,
}

impl Side {
    /// One that is alike in both directions is listed once.
    pub fn all_of(grid: &Grid) -> impl Iterator<Item = Self> {
        grid.barriers().filter_map(|(from, to, barrier)| {
            let one_way = (grid.barrier(to, from) != Some(barrier)).then_some(true);
            let kind = Some(barrier).filter(|&kind| kind != Barrier::WALL);
            (one_way.is_some() || (from.y, from.x) < (to.y, to.x)).then_some(Self {
                from,
                to,
                kind,
                one_way,
            })
        })
    }

    pub fn lay(&self, map: &mut Map) -> Result<(), MapError> {
        let ([from, to], kind) =
            (map.check_side([self.from, self.to])?, self.kind.unwrap_or_default());
        map.set_barrier([from, to], Some(kind), &mut ());
        if self.one_way != Some(true) {
            map.set_barrier([to, from], Some(kind), &mut ());
        }
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LayerTable {
    id: CostLayer,
    values: Spanned<String>,
}

impl LayerTable {
    pub fn of(grid: &Grid, id: CostLayer) -> Self {
        let values = grid.bounds().cells().map(|cell| grid.layer_value(id, cell));
        Self { id, values: write_numbers(grid.bounds(), values) }
    }

    pub fn lay(&self, map: &mut Map, text: &str) -> Result<(), ParseError> {
        read_numbers(&self.values, text, map, |map, values| map.set_layer(self.id, values, &mut ()))
    }
}

/// A line for each row.
pub(super) fn write_numbers(bounds: Bounds, numbers: impl Iterator<Item = f32>) -> Spanned<String> {
    let ends =
        (1..=bounds.width()).map(|nth| if nth == bounds.width() { '\n' } else { ' ' }).cycle();
    let words =
        numbers.zip(ends).map(|(number, end)| number.to_string() + end.encode_utf8(&mut [0; 1]));
    Spanned::new(0..0, words.collect())
}

/// Reads a table, which is a part of some `text`, and lays it on a map.
pub(super) fn read_numbers(
    table: &Spanned<String>,
    text: &str,
    map: &mut Map,
    lay: impl FnOnce(&mut Map, &[f32]) -> Result<(), MapError>,
) -> Result<(), ParseError> {
    let (width, mut numbers) = (map.bounds().width() as usize, Vec::new());
    let in_table = |why: ParseError| ParseError {
        line: ParseError::at(text, table.span().start, "").line + why.line,
        ..why
    };
    for line in lines(table.get_ref()) {
        let before = numbers.len();
        for word in line.text.split_whitespace() {
            numbers.push(line.parse(Some(word), "a number").map_err(in_table)?);
        }
        if numbers.len() - before != width {
            let cause = format!(
                "this row has {} numbers, but the map is {width} wide",
                numbers.len() - before
            );
            return Err(in_table(line.error(cause)));
        }
    }
    lay(map, &numbers).map_err(|why| ParseError::at(text, table.span().start, why))
}
