//! Work is opened, saved and brought back.

use std::{fs, path::Path};

use bevy::prelude::*;
use bevy_courser::{formats, prelude::*};
use bevy_egui::egui::{Key, Modifiers, PointerButton};
use clap::ValueEnum;
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use super::{Drafts, Opening, saving};
use crate::app::{
    Demo,
    board::{Board, history::Change},
    setup::Setup,
    tests::User,
};

const MAP: &str = r#"<map orientation="orthogonal" width="3" height="2">
 <layer name="Floor" width="3" height="2"><data encoding="csv">1,1,1,1,1,1</data></layer>
 <layer name="Décor" width="3" height="2"><data encoding="csv">0,2,0,0,0,0</data></layer>
</map>"#;

impl User {
    fn keeps_drafts_in(folder: &TempDir) -> Self {
        let mut user = Self::opens(Demo::Trap);
        user.world().insert_resource(Drafts::in_folder(folder.path().into()));
        user
    }

    fn waits_for_file(&mut self) {
        self.waits_until(|user| !user.get::<Opening>().is_busy());
    }

    pub fn opens_file(&mut self, path: &Path) {
        self.world().resource_mut::<Opening>().file(path.into());
        self.waits_for_file();
    }

    pub fn saves_as(&mut self, path: &Path) {
        saving::save_to(path, self.world());
        self.0.run_steps(3);
    }

    fn paints(&mut self, cell: (i32, i32)) -> Grid {
        self.drags_cells(PointerButton::Primary, cell, cell);
        self.grid()
    }

    fn waits_for_draft(&mut self) {
        self.waits_until(|user| {
            let draft = user.get::<Setup>().files.draft.clone();
            draft.and_then(|draft| formats::load_map(draft).ok()) == Some(user.grid())
        });
    }
}

#[test]
fn every_scene_comes_back_whole_from_its_file() {
    for &scene in Demo::value_variants() {
        let text = scene.board().into_scene().to_text().unwrap();
        let (before, after) = (scene.board(), Board::from_scene(text.parse().unwrap()).unwrap());
        let costs = after.setup.costs.clone();
        assert_eq!(costs.clone().with_moves(Moves::EIGHT), before.setup.costs);
        assert_eq!(after.setup, Setup { caption: None, costs, ..before.setup }, "{scene:?}");
        assert_eq!(format!("{:?}", after.pieces), format!("{:?}", before.pieces));
        assert_eq!(after.into_scene().to_text().unwrap(), text);
    }
}

#[test]
fn the_settings_of_a_version_1_file_open() {
    let board = Board::from_scene(
        include_str!("../../../../../tests/fixtures/version-1.courser").parse().unwrap(),
    );
    let Board { setup, pieces, .. } = board.unwrap();
    assert_eq!(
        (setup.collisions, setup.paused, setup.speed.to_string()),
        (true, false, "4.5".into())
    );
    assert_eq!(setup.watched.heuristic, Heuristic::MANHATTAN.weighted(1.5));
    assert!(pieces[1].knight && pieces[1].rival && !pieces[0].knight);
}

#[test]
fn painted_work_comes_back_after_another_scene_and_a_crash() {
    let folder = TempDir::new().unwrap();
    let mut user = User::keeps_drafts_in(&folder);
    user.paints((2, 2));
    let painted = user.paints((3, 3));
    Command::apply(Change::Board(Box::new(Demo::Hexes.board())), user.world());
    drop(user);

    let mut user = User::keeps_drafts_in(&folder);
    let draft = user.get::<Drafts>().latest().unwrap();
    user.world().resource_mut::<Opening>().draft(draft);
    user.waits_for_file();
    assert_eq!(user.grid(), painted);
    user.paints((4, 4));
    user.waits_for_draft();
    assert_eq!(user.get::<Drafts>().list().len(), 1);
}

#[test]
fn two_windows_keep_their_work_apart() {
    let folder = TempDir::new().unwrap();
    let [mut one, mut other] = [(); 2].map(|()| User::keeps_drafts_in(&folder));
    let first = one.paints((2, 2));
    one.waits_for_draft();
    assert_eq!(other.get::<Drafts>().latest(), None);
    other.paints((3, 3));
    other.waits_for_draft();
    assert_eq!(one.get::<Drafts>().list().len(), 2);

    let elsewhere = TempDir::new().unwrap();
    let shared = elsewhere.path().join("shared.courser");
    other.saves_as(&shared);
    one.saves_as(&shared);
    other.paints((9, 9));
    fs::File::options()
        .write(true)
        .open(&shared)
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    other.presses(Modifiers::COMMAND, Key::S);
    other.0.get_by_label_contains("Something else has changed shared.courser");
    assert_eq!(formats::load_map(&shared).unwrap(), first);
}

#[test]
fn a_failed_open_or_save_says_why_and_changes_nothing() {
    let (folder, mut user) = (TempDir::new().unwrap(), User::opens(Demo::Trap));
    let (before, broken) = (user.grid(), folder.path().join("broken.tmx"));
    fs::write(&broken, &MAP[..90]).unwrap();
    user.opens_file(&broken);
    user.0.get_by_label_contains("broken.tmx, line 2");
    assert_eq!(user.grid(), before);
    user.saves_as(&folder.path().join("gone/map.courser"));
    user.0.get_by_label_contains("cannot write");
}

#[test]
fn an_unclear_map_is_asked_about_then_follows_its_file_which_is_never_written() {
    let (folder, mut user) = (TempDir::new().unwrap(), User::opens(Demo::Trap));
    let level = folder.path().join("level.tmx");
    fs::write(&level, MAP).unwrap();
    user.opens_file(&level);
    user.0.get_by_label("Which layer has the walls?");
    user.0.get_by_label_contains("Décor").click();
    user.0.run_steps(2);
    user.clicks("Continue");
    user.waits_for_file();
    assert_eq!(user.grid().terrain(), [0, 1, 0, 0, 0, 0].map(Terrain));
    user.0.get_by_label_contains("Used layer Décor (1 cell). Left out layer");

    let edited = MAP.replace("0,2,0,0,0,0", "0,0,0,0,12,0");
    fs::write(&level, &edited).unwrap();
    user.waits_until(|user| user.grid().terrain() == [0, 0, 0, 0, 1, 0].map(Terrain));
    user.saves_as(&level);
    saving::export_to(&level, user.world());
    assert_eq!(fs::read_to_string(&level).unwrap(), edited);
    assert!(folder.path().join("level.tmx.courser").exists());
}

#[test]
fn a_copied_map_pastes_as_the_same_walls() {
    let mut user = User::opens(Demo::FiveByFive);
    let before = user.grid();
    saving::copy(user.world());
    let text = user.get::<super::Dialog>().copied.clone().unwrap();
    assert!(text.starts_with(".....\n.###.\n"));
    let mut other = User::opens(Demo::Trap);
    other.world().resource_mut::<Opening>().text(text);
    other.waits_for_file();
    assert_eq!(other.grid().terrain(), before.terrain());
}
