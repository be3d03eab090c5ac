//! Reads files on another thread, and puts a board in place only once it is whole.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    thread::{self, JoinHandle},
};

use anyhow::{Context, Result};
use bevy::prelude::{Command, Resource, World};
use bevy_courser::formats::{self, FileError, Import, Rule, Scene};
use bevy_egui::egui::Ui;

use super::{Drafts, Source, name_of, notice::Notice, question::Asking, settings::Settings, stamp};
use crate::{
    app::{
        board::{
            Board,
            history::{Change, History},
            nav_mut,
        },
        setup::Setup,
    },
    files,
};

#[derive(Clone)]
enum Input {
    File(PathBuf, Rule),
    /// The source of the open board, which has been saved again.
    Reload(Arc<Source>),
    Draft(PathBuf),
    Text(String),
}

#[derive(Resource, Default)]
pub struct Opening {
    reader: Option<(Input, JoinHandle<Result<Board>>)>,
    asking: Option<Asking>,
    /// How the map that was named at the start was read.
    first_report: Option<Notice>,
}

impl Input {
    fn read(&self) -> Result<Board> {
        match self {
            Self::File(path, rule) if files::is_scene(path) && *rule == Rule::default() => {
                let before = stamp(path);
                let mut board = read_scene(path)?;
                board.setup.files.scene = Some((path.clone(), before));
                Ok(board)
            }
            Self::File(path, rule) => import(path, rule),
            Self::Reload(source) => import(&source.files[0].0, &source.rule),
            Self::Draft(path) => read_scene(path),
            Self::Text(text) => Board::from_scene(Scene::new(
                text.parse().context("the clipboard has no map")?,
                Settings::default(),
            )),
        }
    }
}

fn read_scene(path: &Path) -> Result<Board> {
    Board::from_scene(Scene::load(path)?).with_context(|| path.display().to_string())
}

fn import(path: &Path, rule: &Rule) -> Result<Board> {
    let mut files = Vec::new();
    let Import { grid, report, .. } = rule.import_with(path, |file| {
        files.push((file.to_owned(), stamp(file)));
        formats::read_file(file)
    })?;
    let (terrain, barriers) = (grid.terrain().into(), grid.barriers().collect());
    let source = Source { rule: rule.clone(), files, terrain, barriers, report };
    let mut board = Board::from_scene(Scene::new(grid, Settings::default()))
        .with_context(|| path.display().to_string())?;
    board.setup.files.source = Some(Arc::new(source));
    Ok(board)
}

/// What an import used and left out, if there is anything to tell.
fn account(board: &Board) -> Option<String> {
    let source = board.setup.files.source.as_ref().filter(|it| !it.report.is_plain())?;
    Some(format!("{}: {}", name_of(&source.files[0].0), source.report))
}

impl Opening {
    /// Reads a file before there is a window. If it leaves a choice, there is no board yet, and the
    /// window will ask.
    pub fn at_start(&mut self, path: PathBuf, rule: Rule) -> Result<Option<Board>> {
        let input = Input::File(path, rule);
        let board = input.read().map(Some).or_else(|why| self.ask(&input, why).map(|()| None))?;
        self.first_report = board.as_ref().and_then(account).map(Notice::caution);
        Ok(board)
    }

    pub fn file(&mut self, path: PathBuf) {
        self.begin(Input::File(path, Rule::default()));
    }

    pub fn text(&mut self, text: String) {
        self.begin(Input::Text(text));
    }

    pub fn draft(&mut self, path: PathBuf) {
        self.begin(Input::Draft(path));
    }

    pub(super) fn reload(&mut self, source: Arc<Source>) {
        self.begin(Input::Reload(source));
    }

    pub fn is_busy(&self) -> bool {
        self.reader.is_some()
    }

    fn begin(&mut self, input: Input) {
        let copy = input.clone();
        (self.reader, self.asking) = (Some((input, thread::spawn(move || copy.read()))), None);
    }

    /// Turns an error into a question, if it is one.
    fn ask(&mut self, input: &Input, error: anyhow::Error) -> Result<()> {
        match (input, error.downcast_ref()) {
            (Input::File(path, rule), Some(FileError::Ambiguous { choice, .. })) => {
                self.asking = Some(Asking::new(path.clone(), rule.clone(), choice.clone()));
                Ok(())
            }
            _ => Err(error),
        }
    }
}

pub fn carry_on(ui: &mut Ui, world: &mut World) {
    if let Some(notice) = world.resource_mut::<Opening>().first_report.take() {
        world.insert_resource(notice);
    }
    let mut opening = world.resource_mut::<Opening>();
    if let Some(answer) = opening.asking.as_mut().and_then(|asking| asking.show(ui.ctx())) {
        opening.asking = None;
        if let Some((path, rule)) = answer {
            opening.begin(Input::File(path, rule));
        }
    }
    if opening.is_busy() {
        ui.ctx().request_repaint();
    }
    // An edit that is under way is finished on the board where it began.
    let is_free = !ui.input(|input| input.pointer.any_down());
    let Some((input, reader)) =
        opening.reader.take_if(|(_, reader)| is_free && reader.is_finished())
    else {
        if opening.is_busy() {
            world.insert_resource(Notice::news("Opening…"));
        }
        return;
    };
    let notice = match reader
        .join()
        .unwrap_or_else(|_| Err(anyhow::anyhow!("the file could not be read")))
    {
        Ok(board) => {
            world.insert_resource(Notice::default());
            let account = account(&board).filter(|_| matches!(input, Input::File(..)));
            let news = put_in_place(&input, board, world);
            // Failing to keep the old board matters more.
            if world.resource::<Notice>().is_error {
                return;
            }
            account
                .map_or_else(|| Notice::news(&news), |it| Notice::caution(format!("{news}\n{it}")))
        }
        Err(why) => {
            opening.ask(&input, why).map_or_else(|why| Notice::error(&why), |()| Notice::default())
        }
    };
    world.insert_resource(notice);
}

/// Returns what to tell the user.
fn put_in_place(input: &Input, mut board: Board, world: &mut World) -> String {
    let news = match input {
        Input::File(path, _) => {
            format!("Opened {}. Undo brings back the map before it", name_of(path))
        }
        Input::Text(_) => "Pasted a map. Undo brings back the one before it".into(),
        Input::Reload(old) => return reload(old, board, world),
        Input::Draft(path) => {
            // One that is open already goes on as a copy.
            board.setup.files.draft =
                world.resource_mut::<Drafts>().claim(path).then(|| path.clone());
            "Here is your work as you left it. Undo brings back the map before it".into()
        }
    };
    make(Change::Board(Box::new(board)), world);
    if matches!(input, Input::Text(_)) {
        world.resource_mut::<Drafts>().note_edit();
    }
    news
}

/// Takes in only the cells that the editor changed, so that pieces walk on and painting stays.
fn reload(old: &Arc<Source>, mut new: Board, world: &mut World) -> String {
    let setup = world.resource::<Setup>();
    if !setup.files.source.as_ref().is_some_and(|open| Arc::ptr_eq(open, old)) {
        return String::new();
    }
    let (name, has_same_costs) = (name_of(&old.files[0].0), setup.costs == new.setup.costs);
    let nav = nav_mut(world);
    let has_same_barriers = new.grid.barriers().eq(old.barriers.iter().copied());
    if has_same_costs
        && has_same_barriers
        && (nav.bounds(), nav.shape()) == (new.grid.bounds(), new.grid.shape())
    {
        let cells = new.grid.bounds().cells().zip(new.grid.terrain()).zip(&old.terrain);
        let changed =
            cells.filter(|((_, now), before)| now != before).map(|((cell, &now), _)| (cell, now));
        make(Change::Cells(changed.collect()), world);
        world.resource_mut::<Setup>().files.source = new.setup.files.source;
    } else {
        let (Board { setup, mut pieces, .. }, bounds) = (Board::present(world), new.grid.bounds());
        pieces.retain(|piece| bounds.contains(piece.home));
        let Setup { costs, files, start, goal, .. } = new.setup;
        (new.setup, new.pieces) = (Setup { costs, files, start, goal, ..setup }, pieces);
        make(Change::Board(Box::new(new)), world);
        return format!(
            "{name} has another size, or other costs or barriers. Undo brings back what you painted"
        );
    }
    format!("{name} was saved again, and the map has followed")
}

/// Makes a change that is one step to undo.
fn make(change: Change, world: &mut World) {
    world.resource_mut::<History>().end_step();
    Command::apply(change, world);
    world.resource_mut::<History>().end_step();
}
