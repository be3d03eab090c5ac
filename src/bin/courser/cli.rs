//! The command line.

mod bench;
mod convert;
mod crowd;
mod image;
mod knight;
mod reading;
mod route;

use std::{
    fmt,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Result, ensure};
use bevy_courser::{Algorithm, Grid, Heuristic, Moves, Request};
use clap::{
    Parser, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Shortest routes on grids. With no command, it opens the app.
#[derive(Parser)]
#[command(name = "courser", version, args_conflicts_with_subcommands = true)]
#[command(
    after_help = "Exit status: 0 for success, 1 for no route or plan or a wrong one, 2 for bad input."
)]
pub struct Cli {
    #[arg(help = reading::MAP)]
    map: Option<PathBuf>,
    /// A scene to open in the app
    #[cfg(feature = "app")]
    #[arg(long, value_name = "NAME", conflicts_with = "map", ignore_case = true)]
    demo: Option<crate::app::Scene>,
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

impl Cli {
    pub fn run(self) -> Result<ExitCode> {
        let mut out = io::BufWriter::new(io::stdout());
        let succeeded = match self.command {
            Some(Command::Route(args)) => args.run(&mut out)?,
            Some(Command::Knight(args)) => args.run(&mut out)?,
            Some(Command::Bench(args)) => args.run(&mut out)?,
            Some(Command::Crowd(args)) => args.run(&mut out)?,
            Some(Command::Convert(args)) => args.run()?,
            None => return self.open_app(),
        };
        out.flush()?;
        Ok(if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    #[cfg(feature = "app")]
    fn open_app(self) -> Result<ExitCode> {
        crate::app::run(self.map.map(|map| (map, self.reading.rule())), self.demo)
    }

    #[cfg(not(feature = "app"))]
    fn open_app(self) -> Result<ExitCode> {
        self.map.map(|map| self.reading.load(&map)).transpose()?;
        anyhow::bail!("this build has no `app` feature, so it needs a command: see --help")
    }
}

/// Writes a line to standard error. If that is closed, there is nobody left to tell.
pub fn tell(message: impl fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

fn heuristic_names() -> impl TypedValueParser<Value = Heuristic> {
    PossibleValuesParser::new(Heuristic::NAMED.iter().map(Heuristic::name)).try_map(|it| it.parse())
}

fn algorithm_names() -> impl TypedValueParser<Value = Algorithm> {
    PossibleValuesParser::new(Algorithm::ALL.iter().map(|it| it.name())).try_map(|it| it.parse())
}

/// Landmarks are no heuristic until they are measured. No other index pays for itself so soon.
pub fn prepare_landmarks(grid: &mut Grid, request: &Request) {
    if request.heuristic.name() == Heuristic::LANDMARKS.name() {
        grid.prepare_for(request);
    }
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

pub fn refuse_to_overwrite(input: &Path, output: &Path) -> Result<()> {
    let same = matches!((input.canonicalize(), output.canonicalize()), (Ok(a), Ok(b)) if a == b);
    ensure!(!same, "{} is an input, and writing there would destroy it", output.display());
    Ok(())
}

fn write_json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}
