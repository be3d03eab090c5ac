//! Saving, exporting and copying the open board.

use std::path::Path;

use anyhow::{Result, ensure};
use bevy::prelude::*;
use bevy_courser::formats::Export;

use super::{
    menu::{self, Dialog},
    name_of,
    notice::Notice,
    stamp,
};
use crate::{
    app::{board::Board, setup::Setup},
    files::{self, refuse_to_overwrite},
};

/// Writes the scene that the board came from, or asks for a name.
pub fn save(world: &mut World) {
    match world.resource::<Setup>().files.scene.clone() {
        Some((path, known)) if stamp(&path).is_none_or(|now| Some(now) == known) => {
            save_to(&path, world);
        }
        Some((path, _)) => {
            let text = format!(
                "Something else has changed {} since it was opened, so choose where to save",
                name_of(&path)
            );
            world.insert_resource(Notice::caution(text));
            menu::save_as(world);
        }
        None => menu::save_as(world),
    }
}

/// A name with another ending gains the right one. The dialog has not asked about that file.
pub(super) fn save_to(chosen: &Path, world: &mut World) {
    let path = if files::is_scene(chosen) {
        chosen.into()
    } else {
        chosen.with_added_extension(files::SCENE_ENDING)
    };
    let mut write = || {
        ensure!(path == chosen || !path.exists(), "{} is already there", path.display());
        files::save(&path, &Board::present(world).into_scene())?;
        world.resource_mut::<Setup>().files.scene = Some((path.clone(), stamp(&path)));
        Ok(Notice::news(format!("Saved {}", name_of(&path))))
    };
    let result = write();
    tell(result, world);
}

pub(super) fn export_to(path: &Path, world: &mut World) {
    let board = Board::present(world);
    let write = || {
        let mut sources = board.setup.files.source.iter().flat_map(|source| &source.files);
        sources.try_for_each(|source| refuse_to_overwrite(&source.0, path))?;
        Ok(outcome(
            &format!("Exported {}", name_of(path)),
            files::export(path, &board.grid, others(&board))?,
        ))
    };
    tell(write(), world);
}

/// Puts the map on the clipboard, as rows of `.` and `#`.
pub fn copy(world: &mut World) {
    let (board, mut text) = (Board::present(world), Vec::new());
    let result = Export::Text.write(&board.grid, &mut text);
    world.resource_mut::<Dialog>().copied = Some(String::from_utf8_lossy(&text).into());
    let notice = result
        .map(|()| outcome("Copied the map as text", files::losses(&board.grid, others(&board))));
    tell(notice.map_err(Into::into), world);
}

fn others(board: &Board) -> &'static [&'static str] {
    if board.pieces.is_empty() { &[] } else { &["pieces"] }
}

fn outcome(done: &str, losses: Option<String>) -> Notice {
    losses.map_or(Notice::news(done), |losses| Notice::caution(format!("{done}, but {losses}")))
}

fn tell(result: Result<Notice>, world: &mut World) {
    world.insert_resource(result.unwrap_or_else(|why| Notice::error(&why)));
}
