//! The command line.

mod bench;
mod convert;
mod crowd;
mod image;
mod knight;
mod reading;
mod route;

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::Result;
use bevy_courser::{Algorithm, Grid, Heuristic, Moves, formats::Rule};
use clap::{
    Parser, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

#[cfg(not(feature = "app"))]
pub use self::reading::explain;

/// Shortest routes on grids. With no command, it opens the app.
#[derive(Parser)]
#[command(name = "courser", version, args_conflicts_with_subcommands = true)]
#[command(
    after_help = "Exit status: 0 for success, 1 for no route or plan or a wrong one, 2 for bad input."
)]
pub struct Cli<AppArgs: clap::Args> {
    #[arg(help = reading::MAP)]
    map: Option<PathBuf>,
    #[command(flatten)]
    app: AppArgs,
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    reading: reading::Reading,
}

#[derive(Subcommand)]
enum Command {
    /// Print a route across a map, one cell a line
    Route(route::Args),
    /// Print the fewest moves for each chess knight on standard input
    Knight(knight::Args),
    /// Time a Moving AI scenario, and check every length
    Bench(bench::Args),
    /// Plan four-way moves for many agents, so that none collide
    Crowd(crowd::Args),
    /// Write a map in another format
    Convert(convert::Args),
}

impl<AppArgs: clap::Args> Cli<AppArgs> {
    /// Runs the command, or without one hands `open_app` its arguments and any map.
    pub fn run(
        self,
        open_app: impl FnOnce(AppArgs, Option<(PathBuf, Rule)>) -> Result<ExitCode>,
    ) -> Result<ExitCode> {
        let mut out = io::BufWriter::new(io::stdout());
        let succeeded = match self.command {
            Some(Command::Route(args)) => args.run(&mut out)?,
            Some(Command::Knight(args)) => args.run(&mut out)?,
            Some(Command::Bench(args)) => args.run(&mut out)?,
            Some(Command::Crowd(args)) => args.run(&mut out)?,
            Some(Command::Convert(args)) => args.run()?,
            None => return open_app(self.app, self.map.map(|map| (map, self.reading.rule()))),
        };
        out.flush()?;
        Ok(if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn heuristic_names() -> impl TypedValueParser<Value = Heuristic> {
    PossibleValuesParser::new(Heuristic::NAMED.iter().map(Heuristic::name)).try_map(|it| it.parse())
}

fn algorithm_names() -> impl TypedValueParser<Value = Algorithm> {
    PossibleValuesParser::new(Algorithm::ALL.iter().map(|it| it.name())).try_map(|it| it.parse())
}

/// The same map and costs, with other moves.
fn with_moves(grid: Grid, moves: Moves) -> Grid {
    let profile = grid.profile().clone().with_moves(moves);
    grid.with_profile(profile)
}

/// A bar on standard error, if that is a terminal.
fn progress(length: usize) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?;
    Ok(ProgressBar::new(length as u64).with_style(style).with_finish(ProgressFinish::AndClear))
}

fn write_json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}
