//! `courser convert`: a map in another format.

use std::path::PathBuf;

use anyhow::Result;
use bevy_courser::formats::{Rule, Scene};

use super::reading::{self, Reading};
use crate::{
    files::{self, refuse_to_overwrite},
    stderr::tell,
};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "IN", help = reading::MAP)]
    input: PathBuf,
    /// The file to write: .courser, .map, .txt, .csv or .png
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub fn run(self) -> Result<bool> {
        refuse_to_overwrite(&self.input, &self.output)?;
        let scene = if files::is_scene(&self.input) && self.reading.rule() == Rule::default() {
            Scene::load(&self.input)?
        } else {
            Scene::new(self.reading.load(&self.input)?.grid, toml::Table::new())
        };
        if files::is_scene(&self.output) {
            files::save(&self.output, &scene)?;
        } else {
            let others =
                [("agents", !scene.agents.is_empty()), ("settings", !scene.settings.is_empty())];
            let others: Vec<_> =
                others.into_iter().filter_map(|(what, has)| has.then_some(what)).collect();
            if let Some(note) = files::export(&self.output, &scene.grid, &others)? {
                tell(format_args!("note: {note}"));
            }
        }
        Ok(true)
    }
}
