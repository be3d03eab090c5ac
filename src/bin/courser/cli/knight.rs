//! `courser knight`: the contest problem of a knight's fewest moves.

use std::{
    io::{self, IsTerminal, Read, Write},
    path::PathBuf,
};

use anyhow::{Context, Result, anyhow};
use bevy_courser::{
    formats::{self, Line, ParseError},
    prelude::*,
};
use indicatif::ProgressIterator;

use super::{heuristic_names, prepare_landmarks, progress, reading::Reading, tell};

const FORMAT: &str = "Standard input has the number of knights, then `x1 y1 x2 y2` for each, \
    numbered from 1. Each answer is a line: the fewest moves, or -1.";

#[derive(clap::Args)]
#[command(after_help = FORMAT)]
pub struct Args {
    /// The side of an open board
    #[arg(long, value_name = "N", default_value_t = 1000, conflicts_with = "map")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    size: u32,
    /// A board with walls, whose top left cell is the square 1 1
    #[arg(long)]
    map: Option<PathBuf>,
    /// What steers the search
    #[arg(long, value_name = "NAME", default_value = "auto", ignore_case = true)]
    #[arg(value_parser = heuristic_names())]
    heuristic: Heuristic,
    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<bool> {
        let board = match &self.map {
            Some(map) => self.reading.load(map)?,
            None => Grid::from_fn(Bounds::new((0, 0), self.size, self.size)?, |_| Terrain::GROUND),
        };
        // The fewest moves are asked for, so no ground is dearer than another.
        let blocked = board.terrains().filter(|&terrain| board.profile().cost(terrain).is_none());
        let knight = blocked.fold(Profile::new(Moves::Knight), Profile::with_blocked);
        let mut board = board.with_profile(knight);
        if io::stdin().is_terminal() {
            tell(format_args!("{FORMAT} End with Ctrl+D."));
        }
        let mut input = Vec::new();
        io::stdin().read_to_end(&mut input).context("standard input")?;
        let trips = parse(&formats::decode(&input), board.bounds())
            .map_err(|why| anyhow!("standard input, {why}"))?;
        if !self.heuristic.is_admissible(&board, board.profile()) {
            let name = self.heuristic.name();
            tell(format_args!(
                "note: {name} can overestimate for a knight, so a count may be too high"
            ));
        }
        prepare_landmarks(
            &mut board,
            &Request::new(Cell::ZERO, Cell::ZERO).with_heuristic(self.heuristic.clone()),
        );
        let count = |&(start, goal): &(Cell, Cell)| {
            let route =
                board.find(&Request::new(start, goal).with_heuristic(self.heuristic.clone()));
            route.map_or(-1, |route| route.step_count() as i64)
        };
        let counts: Vec<_> =
            trips.iter().progress_with(progress(trips.len())?).map(count).collect();
        counts.iter().try_for_each(|count| writeln!(out, "{count}"))?;
        Ok(true)
    }
}

fn parse(input: &str, board: Bounds) -> Result<Vec<(Cell, Cell)>, ParseError> {
    // A line that begins with a number is no title, whatever follows.
    let rows = formats::lines(input)
        .filter(|line| !line.is_title() || line.text.starts_with(char::is_numeric));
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
