//! Moving AI `.scen` files: trips with known lengths and, from version 2, edits between them.

use std::path::{Path, PathBuf};

use super::{
    FileError, Import, Line, ParseError, Report, Rule, error_at_end, lines, load, movingai,
};
use crate::{
    geometry::{Bounds, Cell},
    grid::Grid,
    map::Terrain,
};

/// A benchmark: a map, and what happens on it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scenario {
    /// The map before the first event.
    pub grid: Grid,
    /// The trips and edits, in order.
    pub events: Vec<Event>,
    /// Whether the file is of version 2, where the map may change.
    pub dynamic: bool,
    /// The map or patch file that it was read with.
    pub companion: Option<PathBuf>,
    /// How the map of a version 1 file was read.
    pub report: Option<Report>,
}

/// One line of a [`Scenario`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A route to find.
    Trip(Trip),
    /// An edit.
    Patch(Patch),
}

/// A start and a goal, with the right answer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trip {
    /// The start.
    pub start: Cell,
    /// The goal.
    pub goal: Cell,
    /// The shortest eight-way length without cutting corners, or `None` if there is no route.
    pub length: Option<f64>,
    /// Where the file has it.
    pub line: usize,
}

impl Trip {
    /// Whether a length is the right one, as far as files round theirs.
    pub fn accepts(&self, length: Option<f64>) -> bool {
        match (self.length, length) {
            (Some(known), Some(found)) => (known - found).abs() <= 0.006 + 0.000_01 * known,
            (known, found) => known.is_none() && found.is_none(),
        }
    }
}

/// The terrain of a rectangle, row by row.
type Terrains = std::sync::Arc<[Terrain]>;

/// New terrain for a rectangle of cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    bounds: Bounds,
    terrain: Terrains,
}

impl Patch {
    /// Each cell, and what it becomes.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, Terrain)> {
        self.bounds.cells().zip(self.terrain.iter().copied())
    }
}

impl Scenario {
    /// Reads a scenario, and the map or patches that it names. They are looked for beside it,
    /// unless `map` gives the map of a version 1 file.
    ///
    /// # Errors
    /// The file, the line and the cause.
    pub fn load(path: impl AsRef<Path>, map: Option<&Path>) -> Result<Self, FileError> {
        Self::load_by(path.as_ref(), map, &Rule::default())
    }

    /// Like [`load`](Self::load), with a rule for reading the map.
    ///
    /// # Errors
    /// The file, the line and the cause.
    pub fn load_by(path: &Path, map: Option<&Path>, rule: &Rule) -> Result<Self, FileError> {
        let text = load(path, |text| Ok(text.to_owned()))?;
        let here = |cause| FileError::Parse { path: path.into(), cause };
        let mut rows = lines(&text);
        let is_version = |line: &Line| line.starts_with("version") && line.fields().count() <= 3;
        let first = rows.find(|line| is_version(line) || !line.is_title()).filter(is_version);
        let no_version = || Line::FIRST.error("a scenario begins with `version 1`");
        let first = first.ok_or_else(no_version).map_err(here)?;
        match first.parse::<f32>(first.fields().nth(1), "a version number").map_err(here)? {
            1.0 => {
                let rows = rows.skip_while(|line| {
                    line.is_title() && !line.fields().any(|it| it.parse::<u32>().is_ok())
                });
                let no_trips = || here(error_at_end(&text, "the scenario has no queries"));
                let named = columns(rows.clone().next().ok_or_else(no_trips)?).map_err(here)?.0;
                let map = map.map_or_else(|| beside(path, named), Path::to_owned);
                let Import { grid, report, .. } = rule.import(&map)?;
                let trips = rows.map(|line| static_trip(line, named, grid.bounds()));
                let events = trips.collect::<Result<_, _>>().map_err(here)?;
                Ok(Self {
                    grid,
                    events,
                    dynamic: false,
                    companion: Some(map),
                    report: Some(report),
                })
            }
            2.0 => {
                let (mut patch_file, mut costs) = (None, None);
                let bounds = movingai::read_header(&text, &mut rows, "commands", |line| {
                    if line.starts_with("patch") {
                        patch_file = Some(beside(
                            path,
                            line.text.trim().get("patch".len()..).unwrap_or("").trim(),
                        ));
                    }
                    costs = costs.or(line.starts_with("cost").then_some(line));
                    line.starts_with("patch") || line.starts_with("cost")
                });
                let bounds = bounds.map_err(here)?;
                let octile = costs.map_or(Ok(0), octile_column).map_err(here)?;
                let patches =
                    patch_file.as_ref().map_or(Ok(Vec::new()), |file| load(file, read_patches))?;
                let events = rows.map(|line| command(line, &patches, bounds, octile));
                let events = events.collect::<Result<_, _>>().map_err(here)?;
                let grid = Grid::from_fn(bounds, |_| Terrain::GROUND);
                Ok(Self { grid, events, dynamic: true, companion: patch_file, report: None })
            }
            other => Err(here(first.error(format_args!("version {other} is not 1 or 2")))),
        }
    }

    /// The trips, without the edits.
    pub fn trips(&self) -> impl Iterator<Item = &Trip> {
        self.events.iter().filter_map(|event| match event {
            Event::Trip(trip) => Some(trip),
            Event::Patch(_) => None,
        })
    }
}

/// A `cost` line has a count, and then the name of each length that a query lists.
fn octile_column(line: Line) -> Result<usize, ParseError> {
    let names = || line.fields().skip(1).filter(|it| it.parse::<f64>().is_err());
    let place = names().position(|it| it.eq_ignore_ascii_case("octile"));
    place
        .or(names().next().is_none().then_some(0))
        .ok_or_else(|| line.error("none of these lengths is `octile`"))
}

/// Scenarios often name a folder that does not exist, so only the file's own name counts.
fn beside(scenario: &Path, named: &str) -> PathBuf {
    scenario.with_file_name(named.rsplit(['/', '\\']).next().unwrap_or(named))
}

/// The map's name, which may hold spaces, and the seven numbers after it.
fn columns(line: Line<'_>) -> Result<(&str, Vec<&str>), ParseError> {
    let split = || {
        let all: Vec<_> = line.columns().collect();
        let (front, numbers) = all.split_at(all.len().checked_sub(7)?);
        // The name is all between the bucket and the numbers, whatever separators it holds.
        let offset = |column: &str| column.as_ptr().addr() - line.text.as_ptr().addr();
        let (first, last) = (front.get(1)?, front.last()?);
        Some((&line.text[offset(first)..offset(last) + last.len()], numbers.to_vec()))
    };
    let names = "bucket, map, width, height, start x and y, goal x and y, and length";
    split().ok_or_else(|| line.error(format_args!("a query has nine columns: {names}")))
}

fn static_trip(line: Line, map: &str, bounds: Bounds) -> Result<Event, ParseError> {
    let (named, numbers) = columns(line)?;
    if named != map {
        return Err(line.error(format_args!("this query is for {named}, but the first for {map}")));
    }
    let width: u32 = line.parse(Some(numbers[0]), "the map's width")?;
    let height: u32 = line.parse(Some(numbers[1]), "the map's height")?;
    if (width, height) != (bounds.width(), bounds.height()) {
        let actual = format!("{} × {}", bounds.width(), bounds.height());
        return Err(line.error(format!("this query is for {width} × {height} cells, not {actual}")));
    }
    trip(line, &mut numbers[2..].iter().copied(), bounds, 0)
}

/// `octile` is the place of the length that we check, among those that it lists.
fn trip<'a>(
    line: Line,
    fields: &mut impl Iterator<Item = &'a str>,
    bounds: Bounds,
    octile: usize,
) -> Result<Event, ParseError> {
    let (start, goal) = (cell(line, fields, bounds)?, cell(line, fields, bounds)?);
    let length: f64 = line.parse(fields.nth(octile), "the route's length")?;
    if !length.is_finite() {
        return Err(line.error(format_args!("{length} is no length")));
    }
    // Some files give a trip that has no route a length of 0.
    let length = (length > 0.0 || (length == 0.0 && start == goal)).then_some(length);
    Ok(Event::Trip(Trip { start, goal, length, line: line.number }))
}

fn cell<'a>(
    line: Line,
    fields: &mut impl Iterator<Item = &'a str>,
    bounds: Bounds,
) -> Result<Cell, ParseError> {
    let x = line.parse(fields.next(), "a column number")?;
    let y = line.parse(fields.next(), "a row number")?;
    let outside = || line.error(format_args!("({x}, {y}) is outside the map"));
    bounds.contains((x, y)).then_some(Cell::new(x, y)).ok_or_else(outside)
}

fn command(
    line: Line,
    patches: &[(Bounds, Terrains)],
    map: Bounds,
    octile: usize,
) -> Result<Event, ParseError> {
    let mut fields = line.columns().skip(2);
    if line.starts_with("Q") {
        return trip(line, &mut fields, map, octile);
    }
    if !line.starts_with("P") {
        return Err(line.error("a command begins with P or Q"));
    }
    let id: usize = line.parse(fields.next(), "a patch number")?;
    let missing = || line.error(format_args!("there is no patch {id}"));
    let (size, terrain) = patches.get(id).ok_or_else(missing)?;
    let placed = Bounds::new(cell(line, &mut fields, map)?, size.width(), size.height());
    match placed.ok().filter(|placed| map.contains(placed.max())) {
        Some(bounds) => Ok(Event::Patch(Patch { bounds, terrain: terrain.clone() })),
        None => Err(line.error(format_args!("patch {id} reaches outside the map"))),
    }
}

fn read_patches(text: &str) -> Result<Vec<(Bounds, Terrains)>, ParseError> {
    let mut rows = lines(text).skip_while(|line| !line.starts_with("patch"));
    let mut patches = Vec::new();
    while let Some(title) = rows.next() {
        let expected = format!("`patch {}`", patches.len());
        if !title.starts_with("patch")
            || title.parse::<usize>(title.fields().nth(1), &expected)? != patches.len()
        {
            return Err(title.error(format_args!("expected {expected}")));
        }
        let (bounds, terrain) = movingai::read_block(text, &mut rows)?;
        patches.push((bounds, terrain.into()));
    }
    Ok(patches)
}
