//! Keeps every board that has been edited in a file of its own, without being asked.
//!
//! A window holds a lock on each draft that it has written or restored, so no other takes it over.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    thread::{self, JoinHandle},
    time::{Duration, Instant, SystemTime},
};

use anyhow::{Context, Result, anyhow};
use bevy::prelude::{AppExit, Messages, Resource, World};
use bevy_egui::egui::Ui;

use super::{notice::Notice, stamp};
use crate::{
    app::{board::Board, setup::Setup},
    files,
};

/// A draft is written at most so often.
const PACE: Duration = Duration::from_millis(400);

#[derive(Resource, Default)]
pub struct Drafts {
    /// `None` keeps nothing.
    folder: Option<PathBuf>,
    locks: Vec<File>,
    is_edited: bool,
    /// Whether the last write failed, so that leaving the board must try again.
    is_behind: bool,
    /// The settings of the open board, as its draft has them.
    kept: Option<Setup>,
    written: Option<Instant>,
    writer: Option<JoinHandle<Result<()>>>,
}

impl Drafts {
    pub fn in_folder(folder: PathBuf) -> Self {
        let mut drafts = Self::default();
        drafts.folder = Some(folder);
        drafts
    }

    pub fn of_user() -> Self {
        let folders = directories::ProjectDirs::from("", "", "courser");
        Self::in_folder(
            folders
                .map_or_else(
                    || std::env::temp_dir().join("courser"),
                    |it| it.data_local_dir().into(),
                )
                .join("drafts"),
        )
    }

    pub fn note_edit(&mut self) {
        self.is_edited = true;
    }

    /// Every draft and when it was written, the newest first.
    pub fn list(&self) -> Vec<(PathBuf, SystemTime)> {
        let entries =
            self.folder.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        let mut all: Vec<_> = entries
            .filter(|path| files::is_scene(path))
            .filter_map(|path| Some((stamp(&path)?.0, path)))
            .collect();
        all.sort_unstable();
        all.into_iter().rev().map(|(time, path)| (path, time)).collect()
    }

    /// Takes a draft for a board, unless one in any window has it.
    pub fn claim(&mut self, draft: &Path) -> bool {
        lock(draft).map(|lock| self.locks.push(lock)).is_some()
    }

    /// The newest draft that no window has.
    pub fn latest(&self) -> Option<PathBuf> {
        self.list().into_iter().map(|draft| draft.0).find(|draft| lock(draft).is_some())
    }

    fn begin(&mut self, like: Option<&Path>) -> Result<Option<PathBuf>> {
        let Some(folder) = self.folder.clone() else { return Ok(None) };
        fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
        let name: String = like
            .and_then(Path::file_stem)
            .map_or("map".into(), |it| it.to_string_lossy().chars().take(40).collect());
        let names = (1..10_000)
            .map(|number| folder.join(format!("{name} {number}.{}", files::SCENE_ENDING)));
        let draft = names.filter(|draft| !draft.exists()).take(16).find(|draft| self.claim(draft));
        draft.map(Some).with_context(|| format!("no file can be made in {}", folder.display()))
    }

    fn finish_writing(&mut self) -> Result<()> {
        let finish = |writer: JoinHandle<_>| {
            writer.join().unwrap_or_else(|_| Err(anyhow!("the draft could not be written")))
        };
        self.writer.take().map_or(Ok(()), finish)
    }
}

fn lock(draft: &Path) -> Option<File> {
    File::create(draft.with_extension("lock")).ok().filter(|lock| lock.try_lock().is_ok())
}

fn is_due(world: &World) -> bool {
    let (drafts, setup) = (world.resource::<Drafts>(), world.resource::<Setup>());
    let is_changed = |kept: &Setup| kept.files.draft == setup.files.draft && kept != setup;
    drafts.is_edited
        || (setup.files.draft.is_some() && drafts.kept.as_ref().is_some_and(is_changed))
}

fn report(world: &mut World, result: Result<()>) {
    if let Err(why) = result {
        world.resource_mut::<Drafts>().is_behind = true;
        world.insert_resource(Notice::error(
            &why.context("your work is not being kept automatically, so save it"),
        ));
    }
}

/// Begins to write the open board's draft, if it has changed.
pub fn keep_draft(world: &mut World) {
    if !is_due(world) && !world.resource::<Drafts>().is_behind {
        return;
    }
    let mut board = Board::present(world);
    let mut drafts = world.resource_mut::<Drafts>();
    (drafts.is_edited, drafts.is_behind, drafts.written) = (false, false, Some(Instant::now()));
    let mut result = drafts.finish_writing();
    let files = &mut board.setup.files;
    if files.draft.is_none() {
        result = result.and(drafts.begin(files.path()).map(|draft| files.draft = draft));
    }
    let setup = board.setup.clone();
    drafts.kept = Some(setup.clone());
    if let Some(draft) = setup.files.draft.clone() {
        drafts.writer = Some(thread::spawn(move || files::save(&draft, &board.into_scene())));
    }
    world.insert_resource(setup);
    report(world, result);
}

/// Waits for the end of a gesture, and for the last write.
pub fn keep_when_due(ui: &mut Ui, world: &mut World) {
    let setup = world.resource::<Setup>().clone();
    let mut drafts = world.resource_mut::<Drafts>();
    if drafts.kept.as_ref().is_none_or(|kept| kept.files.draft != setup.files.draft) {
        drafts.kept = Some(setup);
    }
    let is_writing = drafts.writer.as_ref().is_some_and(|writer| !writer.is_finished());
    let is_rested = drafts.written.is_none_or(|written| written.elapsed() > PACE);
    if !is_writing {
        let result = drafts.finish_writing();
        report(world, result);
        if is_rested && is_due(world) && !ui.input(|input| input.pointer.any_down()) {
            keep_draft(world);
        }
    }
    if world.resource::<Drafts>().writer.is_some() || is_due(world) {
        ui.ctx().request_repaint();
    }
}

pub fn keep_on_exit(world: &mut World) {
    if !world.resource::<Messages<AppExit>>().is_empty() {
        keep_draft(world);
    }
}

/// Closing waits for the last write.
impl Drop for Drafts {
    fn drop(&mut self) {
        if let Err(why) = self.finish_writing() {
            crate::stderr::tell(format_args!("error: {why:#}"));
        }
    }
}
