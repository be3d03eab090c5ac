//! Opening, saving and never losing maps.

mod drafts;
mod menu;
mod notice;
mod opening;
mod question;
mod saving;
mod settings;
#[cfg(test)]
mod tests;
mod watch;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use bevy::prelude::*;
use bevy_courser::{
    Barrier, Cell, Terrain,
    formats::{Report, Rule},
};
use bevy_egui::egui::Ui;

pub use self::{
    drafts::{Drafts, keep_draft},
    menu::{Dialog, MENU, menu},
    opening::Opening,
    watch::Waker,
};
use super::screen::run;

pub fn plugin(app: &mut App) {
    app.init_resource::<Drafts>()
        .init_resource::<menu::Dialog>()
        .init_resource::<notice::Notice>()
        .init_resource::<Opening>()
        .init_resource::<Waker>()
        .init_resource::<watch::Watch>()
        .add_systems(Last, drafts::keep_on_exit.after(bevy::window::ExitSystems));
}

/// Carries on whatever is being opened or saved, and shows its dialogs.
pub fn show(ui: &mut Ui, world: &mut World) {
    menu::show_dialog(ui, world);
    run(ui, world, watch::look_for_changes);
    opening::carry_on(ui, world);
    drafts::keep_when_due(ui, world);
    run(ui, world, notice::show);
}

/// The files that a board is tied to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Files {
    /// The scene that Save writes, and how that was when it was last read or written.
    pub scene: Option<(PathBuf, Stamp)>,
    /// The map that it was imported from, which is never written.
    pub source: Option<Arc<Source>>,
    /// Where it is kept automatically, once it has been edited.
    pub draft: Option<PathBuf>,
}

#[derive(Debug, PartialEq)]
pub struct Source {
    pub rule: Rule,
    /// The map, and then the files that it needs, as they were before they were read.
    pub files: Vec<(PathBuf, Stamp)>,
    /// What they gave.
    pub terrain: Vec<Terrain>,
    pub barriers: Vec<(Cell, Cell, Barrier)>,
    pub report: Report,
}

/// When a file was last written and its length, or `None` if it is not there.
pub type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let file = fs::metadata(path).ok()?;
    Some((file.modified().ok()?, file.len()))
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}

impl Files {
    /// The file that the user knows it by.
    pub fn path(&self) -> Option<&Path> {
        let source = || self.source.as_ref().map(|source| source.files[0].0.as_path());
        self.scene.as_ref().map(|scene| scene.0.as_path()).or_else(source)
    }
}
