//! `courser route`: one route across one map.

use std::{collections::BTreeSet, io::Write, path::PathBuf};

use anyhow::{Context, Result, ensure};
use bevy_courser::{Algorithm, Search, formats::Import, prelude::*};
use serde::Serialize;

use super::{
    algorithm_names, heuristic_names, image,
    reading::{self, Reading},
    with_moves, write_json,
};
use crate::{files::refuse_to_overwrite, landmarks::prepare_landmarks, stderr::tell};

const NO_CELL: &str = "expected a column and a row as whole numbers, such as 3,4";

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = reading::MAP)]
    map: PathBuf,
    /// The start: its column and row, from 0 at the top left. Or the name of a point or an object in the map
    #[arg(long, value_name = "X,Y", value_parser = parse_end, allow_hyphen_values = true)]
    from: End,
    /// The goal
    #[arg(long, value_name = "X,Y", value_parser = parse_end, allow_hyphen_values = true)]
    to: End,
    /// How the walker moves: eight, unless the map is a scene with moves of its own
    #[arg(long, ignore_case = true)]
    moves: Option<MoveName>,
    /// What steers the search
    #[arg(long, value_name = "NAME", default_value = "auto", ignore_case = true)]
    #[arg(value_parser = heuristic_names())]
    heuristic: Heuristic,
    /// The kind of search
    #[arg(long, value_name = "NAME", default_value = "auto", ignore_case = true)]
    #[arg(value_parser = algorithm_names())]
    algorithm: Algorithm,
    /// Multiplies the heuristic: above 1, the search is quicker and the route may be longer
    #[arg(long, value_name = "W", default_value = "1", value_parser = parse_weight)]
    #[arg(allow_hyphen_values = true)]
    weight: f32,
    /// Also draw the map, the explored cells and the route
    #[arg(long, value_name = "FILE.png")]
    image: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone)]
enum End {
    Cell(Cell),
    Marker(String),
}

impl End {
    fn cell(&self, map: &Import) -> Result<Cell> {
        let name = match self {
            Self::Cell(cell) => return Ok(*cell),
            Self::Marker(name) => name,
        };
        map.marker(name).map(|it| it.cell).with_context(|| {
            let names =
                map.markers.iter().flat_map(|it| [&it.name, &it.class]).filter(|it| !it.is_empty());
            let names: BTreeSet<_> = names.collect();
            format!(
                "{NO_CELL}, or one of the map's own names: {:?}",
                Vec::from_iter(names.into_iter().take(40))
            )
        })
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum MoveName {
    /// Along rows and columns
    Four,
    /// Diagonals too, without cutting corners
    Eight,
    /// Pointy-top hexes with odd rows shifted right, unless the map has hexes of its own
    Hex,
    /// A chess knight's leaps
    Knight,
}

#[derive(Serialize)]
struct Report {
    found: bool,
    cost: Option<f64>,
    cells: Vec<[i32; 2]>,
    expanded: u64,
    shortest: Option<bool>,
    reason: Option<String>,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<bool> {
        let map = self.reading.load(&self.map)?;
        let (from, to, grid) = (self.from.cell(&map)?, self.to.cell(&map)?, map.grid);
        let mut grid = match self.moves {
            None => grid,
            Some(MoveName::Four) => with_moves(grid, Moves::Four),
            Some(MoveName::Hex) if grid.shape() == Shape::Square => {
                with_moves(grid, Moves::EIGHT).with_shape(Shape::Hex(Stagger::OddRows))
            }
            Some(MoveName::Eight | MoveName::Hex) => with_moves(grid, Moves::EIGHT),
            Some(MoveName::Knight) => with_moves(grid, Moves::Knight),
        };
        for (option, Cell { x, y }) in [("--from", from), ("--to", to)] {
            let (map, Cell { x: right, y: bottom }) = (self.map.display(), grid.bounds().max());
            let Cell { x: left, y: top } = grid.bounds().min();
            let inside = grid.bounds().contains((x, y));
            ensure!(
                inside,
                "{option} {x},{y} is outside {map}, which runs from {left},{top} to {right},{bottom}"
            );
        }
        let mut request = Request::new(from, to)
            .with_heuristic(self.heuristic.weighted(self.weight))
            .with_algorithm(self.algorithm);
        // A picture should show a search, and the default engine often needs none.
        if self.image.is_some() && request.algorithm == Algorithm::Auto {
            request.algorithm = Algorithm::AStar;
        }
        prepare_landmarks(&mut grid, &request);
        let (result, expanded) = if let Some(file) = &self.image {
            refuse_to_overwrite(&self.map, file)?;
            let trace = image::save(&grid, &request, file)?;
            (trace.result().cloned(), trace.step_count().into())
        } else {
            let mut search = Search::new(request);
            (search.finish(&grid), search.expanded())
        };

        let route = result.as_ref().ok();
        if self.json {
            let report = Report {
                found: route.is_some(),
                cost: route.map(|route| route.cost().in_steps()),
                cells: route.into_iter().flat_map(Route::cells).map(Into::into).collect(),
                expanded,
                shortest: route.map(Route::is_shortest),
                reason: result.as_ref().err().map(NoRoute::to_string),
            };
            write_json(out, &report)?;
            return Ok(report.found);
        }
        match &result {
            Ok(route) => {
                route.cells().try_for_each(|Cell { x, y }| writeln!(out, "[{x}, {y}]"))?;
                if !route.is_shortest() {
                    tell("note: this search does not guarantee the shortest route");
                }
            }
            Err(reason) => {
                writeln!(out, "No path found")?;
                tell(format_args!("note: {reason}"));
            }
        }
        Ok(result.is_ok())
    }
}

fn parse_end(text: &str) -> Result<End, &'static str> {
    if text.starts_with(char::is_alphabetic) {
        return Ok(End::Marker(text.into()));
    }
    let pair = text.trim_matches(['(', ')', '[', ']', ' ']).split_once(',');
    let cell =
        pair.and_then(|(x, y)| Some(Cell::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    cell.map(End::Cell).ok_or(NO_CELL)
}

fn parse_weight(text: &str) -> Result<f32, &'static str> {
    let weight = text.parse().ok().filter(|weight| (0.0..=1000.0).contains(weight));
    weight.ok_or("expected a number from 0 to 1000, such as 1.5")
}
