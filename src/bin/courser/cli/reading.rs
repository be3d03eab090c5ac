//! The options that say what blocks in a map.

use std::path::Path;

use anyhow::{Result, anyhow};
use bevy_courser::{
    Profile,
    formats::{FileError, Import, Question, Report, Rule, Scenario, Tiles},
};

use crate::stderr::tell;

/// The help for an argument that names a map.
pub const MAP: &str = "A map from Tiled or LDtk, a picture, a robot's .yaml, a .courser scene, a Moving AI .map, or a text or CSV grid";

#[derive(clap::Args)]
#[command(next_help_heading = "Tiled, LDtk and pictures")]
pub struct Reading {
    /// The LDtk level, by its name or its position from 0, or `all` to join a world's
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// The layer that has the walls, or several with commas
    #[arg(long, value_name = "NAME")]
    layer: Option<String>,
    /// The tiles that block: numbers as the layer stores them, shades, classes, names or properties, `any` or `none`
    #[arg(long, value_name = "1,5-9")]
    walls: Option<Tiles>,
    /// What some tiles cost, as a multiple of plain ground. It may be repeated
    #[arg(long, value_name = "TILES=COST", value_parser = parse_cost)]
    cost: Vec<(Tiles, f32)>,
}

impl Reading {
    pub fn rule(&self) -> Rule {
        let mut rule = Rule::default();
        (rule.level, rule.layer) = (self.level.clone(), self.layer.clone());
        (rule.walls, rule.costs) = (self.walls.clone(), self.cost.clone());
        rule
    }

    pub fn load(&self, map: &Path) -> Result<Import> {
        let import = self.rule().import(map).map_err(explain)?;
        tell_of(map, &import.report);
        Ok(import)
    }

    pub fn load_scenario(&self, path: &Path, map: Option<&Path>) -> Result<Scenario> {
        let scenario = Scenario::load_by(path, map, &self.rule()).map_err(explain)?;
        scenario.companion.as_ref().zip(scenario.report.as_ref()).inspect(|it| tell_of(it.0, it.1));
        Ok(scenario)
    }
}

/// Says how a map was read, unless it could be read in only one way.
fn tell_of(map: &Path, report: &Report) {
    if !report.is_plain() {
        tell(format_args!("{}: {report}", map.display()));
    }
}

/// Adds the option that would answer a choice.
pub fn explain(error: FileError) -> anyhow::Error {
    let FileError::Ambiguous { choice, .. } = &error else { return error.into() };
    let option = match choice.question {
        Question::Level => "Name one with --level",
        Question::Layer => "Name one or more with --layer, or list tiles with --walls",
        Question::Walls => "List them with --walls, such as --walls 1,5-9 or --walls none",
        _ => return error.into(),
    };
    anyhow!("{error}\n{option}")
}

fn parse_cost(text: &str) -> Result<(Tiles, f32)> {
    let pair =
        text.rsplit_once('=').and_then(|(tiles, cost)| Some((tiles, cost.trim().parse().ok()?)));
    let pair = pair.filter(|(_, cost)| Profile::COSTS.contains(cost));
    let (tiles, cost) = pair.ok_or_else(|| {
        anyhow!("expected tiles and a cost from 0.01 to 1000, such as mud=3 or 4-6=0.5")
    })?;
    Ok((tiles.parse()?, cost))
}
