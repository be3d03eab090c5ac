//! `courser bench`: times a scenario, and checks its lengths.

use std::{
    io::Write,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Result;
use bevy_courser::{
    Algorithm,
    formats::{Event, Scenario, Trip},
    prelude::*,
};
use clap::builder::PossibleValuesParser;
use indicatif::ProgressIterator;
use serde::Serialize;

use super::{progress, reading::Reading, write_json};
use crate::{files::refuse_to_overwrite, stderr::tell};

/// How many wrong answers are told one by one.
const MOST_TOLD: usize = 10;
/// The upkeep allowed before each query on a map that changes, about as much as in a tick.
const UPKEEP: u64 = 100_000;

#[derive(clap::Args)]
pub struct Args {
    /// A Moving AI scenario, of version 1 or 2
    #[arg(value_name = "FILE.scen")]
    scenario: PathBuf,
    /// The map, if it is not the one that the scenario names, beside it
    #[arg(long)]
    map: Option<PathBuf>,
    /// What answers the queries: `auto` is what a game gets
    #[arg(long, value_name = "NAME", default_value = "auto", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(engine_names()))]
    engine: String,
    /// Write each route's cells as a line of JSON, or `null`
    #[arg(long, value_name = "FILE")]
    routes: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Default, Serialize)]
struct Report {
    engine: String,
    queries: usize,
    wrong: usize,
    prepare_ms: f64,
    query_us: f64,
    query_p99_us: f64,
    cells_us: f64,
    edit_ms: f64,
    index_bytes: usize,
    expanded: f64,
}

/// Each algorithm, and A* with landmarks.
fn engine_names() -> impl Iterator<Item = &'static str> {
    Algorithm::ALL.iter().map(|algorithm| algorithm.name()).chain([Heuristic::LANDMARKS.name()])
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<bool> {
        let scenario = self.reading.load_scenario(&self.scenario, self.map.as_deref())?;
        let report = match &self.routes {
            Some(path) => {
                for input in scenario.companion.iter().chain([&self.scenario]) {
                    refuse_to_overwrite(input, path)?;
                }
                crate::files::write(path, |file| {
                    self.measure(scenario, |cells| write_json(file, &cells))
                        .map_err(|why| why.downcast().unwrap_or_else(std::io::Error::other))
                })?
            }
            None => self.measure(scenario, |_| Ok(()))?,
        };
        if self.json {
            write_json(out, &report)?;
        } else {
            report.write(out)?;
        }
        Ok(report.wrong == 0)
    }

    fn measure(
        &self,
        Scenario { mut grid, events, dynamic, .. }: Scenario,
        mut record: impl FnMut(Option<&[Cell]>) -> std::io::Result<()>,
    ) -> Result<Report> {
        let mut report = Report { engine: self.engine.to_lowercase(), ..Report::default() };
        let mut request = Request::new(Cell::ZERO, Cell::ZERO);
        match self.engine.parse() {
            Ok(algorithm) => request.algorithm = algorithm,
            Err(_) => request.heuristic = self.engine.parse()?,
        }
        if !dynamic {
            let began = Instant::now();
            grid.prepare_for(&request);
            report.prepare_ms = began.elapsed().as_secs_f64() * 1e3;
        }
        let (mut editing, mut listing) = (Duration::ZERO, Duration::ZERO);
        let (mut times, mut cells, mut expanded) = (Vec::new(), Vec::new(), 0);
        for event in events.iter().progress_with(progress(events.len())?) {
            let began = Instant::now();
            let trip = match event {
                Event::Trip(trip) => trip,
                Event::Patch(patch) => {
                    patch.cells().for_each(|(cell, terrain)| _ = grid.set(cell, terrain));
                    editing += began.elapsed();
                    continue;
                }
                other => anyhow::bail!("this command cannot replay {other:?}"),
            };
            if dynamic {
                grid.upkeep(&mut { UPKEEP });
            }
            request = request.with_ends(trip.start, trip.goal);
            let route = grid.find(&request).ok();
            let found = Instant::now();
            cells.clear();
            if let Some(route) = &route {
                route.append_cells(&mut cells);
            }
            listing += found.elapsed();
            times.push(found - began);
            expanded += route.as_ref().map_or(0, Route::expanded);
            record(route.is_some().then_some(&cells))?;
            self.check(trip, route.as_ref(), &mut report);
        }
        times.sort_unstable();
        let micros = |time: Duration| time.as_secs_f64() * 1e6;
        let count = times.len().max(1) as f64;
        Ok(Report {
            queries: times.len(),
            query_us: micros(times.iter().sum()) / count,
            query_p99_us: times.get(times.len() * 99 / 100).copied().map_or(0.0, micros),
            cells_us: micros(listing) / count,
            edit_ms: micros(editing) / 1e3,
            expanded: expanded as f64 / count,
            index_bytes: grid.index(grid.profile()).map_or(0, |index| index.bytes()),
            ..report
        })
    }

    fn check(&self, trip: &Trip, route: Option<&Route>, report: &mut Report) {
        let length = route.map(|route| route.cost().in_steps());
        if trip.accepts(length) {
            return;
        }
        report.wrong += 1;
        if report.wrong <= MOST_TOLD {
            let [found, known] = [length, trip.length]
                .map(|length| length.map_or("no route".into(), |length| format!("{length:.3}")));
            let (file, line) = (self.scenario.display(), trip.line);
            tell(format_args!("{file}, line {line}: found {found}, but the scenario says {known}"));
        }
    }
}

impl Report {
    fn write(&self, out: &mut impl Write) -> std::io::Result<()> {
        writeln!(out, "{} queries with `{}`, {} wrong", self.queries, self.engine, self.wrong)?;
        writeln!(out, "query    {:>10.2} µs, 99% within {:.2}", self.query_us, self.query_p99_us)?;
        writeln!(out, "cells    {:>10.2} µs to list a route's", self.cells_us)?;
        writeln!(out, "expanded {:>10.1} nodes a query", self.expanded)?;
        writeln!(
            out,
            "prepare  {:>10.2} ms, for {} bytes of index",
            self.prepare_ms, self.index_bytes
        )?;
        writeln!(out, "edits    {:>10.2} ms in all", self.edit_ms)
    }
}
