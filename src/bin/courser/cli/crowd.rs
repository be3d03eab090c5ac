//! `courser crowd`: a plan for many agents that never collide.

use std::{io::Write, path::PathBuf, time::Instant};

use anyhow::{Result, bail, ensure};
use bevy_courser::{NoPlan, Plan, prelude::*};
use serde::Serialize;

use super::{
    reading::{self, Reading},
    write_json,
};
use crate::{files::refuse_to_overwrite, stderr::tell};

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = reading::MAP)]
    map: PathBuf,
    /// A Moving AI scenario, with one agent's start and goal on each line
    #[arg(value_name = "FILE.scen")]
    scenario: PathBuf,
    /// How many agents to take, from the top of the scenario
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    agents: u32,
    /// Write every agent's cell as JSON, one line a turn
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// When to give up: each turn tried uses about one for each agent
    #[arg(long, value_name = "N", default_value_t = Plan::AMPLE_WORK)]
    work: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Report {
    solved: bool,
    agents: u32,
    makespan: Option<usize>,
    sum_of_costs: Option<u64>,
    lower_bound: Option<u64>,
    plan_ms: f64,
    reason: Option<String>,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<bool> {
        let (scenario, name) =
            (self.reading.load_scenario(&self.scenario, Some(&self.map))?, self.scenario.display());
        ensure!(!scenario.dynamic, "{name} edits its map, and a plan needs a version 1 scenario");
        let trips: Vec<_> = scenario.trips().take(self.agents as usize).collect();
        let (count, agents) = (trips.len(), self.agents);
        ensure!(count == agents as usize, "--agents is {agents}, but {name} has only {count}");
        if let Some(file) = &self.plan {
            refuse_to_overwrite(&self.map, file)?;
            refuse_to_overwrite(&self.scenario, file)?;
        }

        let began = Instant::now();
        let ends = trips.iter().map(|trip| (trip.start, trip.goal));
        let result = scenario.grid.plan_crowd(
            ends,
            &scenario.grid.profile().clone().with_moves(Moves::Four),
            self.work,
        );
        let plan_ms = began.elapsed().as_secs_f64() * 1e3;
        let line = |agent: usize| trips[agent].line;
        let reason = match result {
            Ok(_) => None,
            Err(NoPlan::SameStart(a, b)) => {
                bail!("{name}, line {}: this start is that of line {} too", line(b), line(a))
            }
            Err(NoPlan::SameGoal(a, b)) => {
                bail!("{name}, line {}: this goal is that of line {} too", line(b), line(a))
            }
            Err(NoPlan::NoRoute(agent, why)) => Some(format!("on line {}, {why}", line(agent))),
            Err(why @ (NoPlan::Unsolvable | NoPlan::OutOfWork)) => Some(why.to_string()),
            Err(why) => bail!(why),
        };

        let plan = result.ok();
        if let (Some(plan), Some(file)) = (&plan, &self.plan) {
            crate::files::write(file, |file| {
                plan.turns().try_for_each(|cells| write_json(file, &cells))
            })?;
        }
        if self.json {
            let report = Report {
                solved: plan.is_some(),
                agents,
                makespan: plan.as_ref().map(Plan::makespan),
                sum_of_costs: plan.as_ref().map(Plan::sum_of_costs),
                lower_bound: plan.as_ref().map(Plan::lower_bound),
                plan_ms,
                reason,
            };
            write_json(out, &report)?;
        } else if let Some(plan) = &plan {
            writeln!(
                out,
                "{agents} agents arrive in {} turns, planned in {plan_ms:.1} ms",
                plan.makespan()
            )?;
            writeln!(
                out,
                "sum of costs {}, lower bound {}",
                plan.sum_of_costs(),
                plan.lower_bound()
            )?;
        } else {
            writeln!(out, "No plan found")?;
            tell(format_args!("note: {}", reason.unwrap_or_default()));
        }
        Ok(plan.is_some())
    }
}
