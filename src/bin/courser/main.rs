//! `courser`: the desktop app, and commands for scripts.

#[cfg(feature = "app")]
mod app;
mod cli;
mod files;
mod outline;
mod palette;

use std::{io, process::ExitCode};

use clap::Parser;

fn main() -> ExitCode {
    cli::Cli::parse().run().unwrap_or_else(|error| {
        let cause = error.downcast_ref::<io::Error>().map(io::Error::kind);
        if cause == Some(io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        cli::tell(format_args!("error: {error:#}"));
        ExitCode::from(2)
    })
}
