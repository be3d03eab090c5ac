//! `courser knight`: the contest problem of a knight's fewest moves.

use std::{
    io::{self, IsTerminal, Read, Write},
    path::PathBuf,
};

use anyhow::{Context, Result, anyhow};
use bevy_courser::{formats, prelude::*};
use indicatif::ProgressIterator;

use super::{heuristic_names, progress, reading::Reading};
use crate::{landmarks::prepare_landmarks, stderr::tell};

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
            Some(map) => self.reading.load(map)?.grid,
            None => Grid::try_new(self.size, self.size)?,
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
        let trips = formats::parse_knights(&input, board.bounds())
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
