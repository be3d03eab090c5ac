//! `courser`: the desktop app, and commands for scripts.

include!("../../bevy_version.rs");

#[cfg(feature = "app")]
mod app;
mod cli;
mod edges;
mod files;
mod landmarks;
mod outline;
mod palette;
mod stderr;

use std::{io, process::ExitCode};

use clap::Parser;

/// Stands in for the app in a build without it.
#[cfg(not(feature = "app"))]
mod app {
    use std::{path::PathBuf, process::ExitCode};

    use bevy_courser::formats::Rule;

    #[derive(clap::Args)]
    pub struct Args;

    pub fn run(_: Args, map: Option<(PathBuf, Rule)>) -> anyhow::Result<ExitCode> {
        map.map(|(path, rule)| rule.load(path).map_err(crate::cli::explain)).transpose()?;
        anyhow::bail!("this build has no `app` feature, so it needs a command: see --help")
    }
}

fn main() -> ExitCode {
    cli::Cli::parse().run(app::run).unwrap_or_else(|error| {
        let cause = error.downcast_ref::<io::Error>().map(io::Error::kind);
        if cause == Some(io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        stderr::tell(format_args!("error: {error:#}"));
        ExitCode::from(2)
    })
}
