//! Random use of the whole app.

use bevy::prelude::*;
use bevy_courser::prelude::*;
use bevy_egui::egui::{Key, Modifiers, PointerButton, Pos2};
use clap::ValueEnum;
use rand::{RngExt, seq::IndexedRandom};
use tempfile::TempDir;

use super::User;
use crate::app::{
    Demo,
    board::history::{self, Change, History},
    documents::Drafts,
    random::SeededRng,
};

const KEYS: [Key; 21] = {
    use Key::*;
    [
        Num1,
        Num2,
        Num5,
        E,
        A,
        K,
        G,
        T,
        S,
        H,
        B,
        L,
        R,
        U,
        C,
        F,
        Space,
        Plus,
        CloseBracket,
        OpenBracket,
        ArrowLeft,
    ]
};

/// Acts at random, and then undoes it all.
fn play(scene: Demo, seed: u64, actions: u32) {
    let (folder, mut user, mut rng) =
        (TempDir::new().unwrap(), User::opens(scene), SeededRng::new(seed));
    user.world().insert_resource(Drafts::in_folder(folder.path().join("drafts")));
    let (before, file) = (user.grid(), folder.path().join("a.courser"));
    let scenes: Vec<_> =
        Demo::value_variants().iter().filter(|&&it| it != Demo::TenThousand).collect();
    user.clicks("Agents");
    user.clicks("Goals, range and size");
    for _ in 0..actions {
        // Below the File menu, whose dialogs would write where the tests are run.
        let mut anywhere =
            || Pos2::new(rng.random_range(0.0..1024.0), rng.random_range(36.0..700.0));
        let (from, to) = (anywhere(), anywhere());
        match rng.random_range(0..40) {
            0..6 => user.presses(Modifiers::NONE, *KEYS.choose(&mut *rng).unwrap()),
            6..9 => user.presses(Modifiers::COMMAND, Key::Z),
            9 => user.presses(Modifiers::COMMAND, Key::Y),
            10 => Command::apply(
                Change::Board(Box::new(scenes.choose(&mut *rng).unwrap().board())),
                user.world(),
            ),
            11 => _ = user.0.set_size([800.0 + from.x, 520.0 + from.y].into()),
            12 => user.saves_as(&file),
            13 => user.opens_file(&file),
            14..18 => user.drags(PointerButton::Secondary, from, to),
            18..28 => user.drags(PointerButton::Primary, from, to),
            _ => user.drags(
                PointerButton::Primary,
                Pos2::new(from.x * 0.28, from.y),
                Pos2::new(from.x * 0.28, from.y),
            ),
        }
        user.0.run_steps(2);
        let (grid, mut journeys) = (user.grid(), user.world().query::<&Journey>());
        // A map can be filled with wall, and then there is nowhere else to be.
        if grid.terrains().any(|terrain| terrain != Terrain::WALL)
            && user.get::<crate::app::setup::Setup>().size == 1
        {
            assert!(journeys.iter(user.world()).all(|journey| grid.is_open(journey.cell())));
        }
    }
    while user.get::<History>().can_undo() {
        history::undo(user.world());
    }
    assert_eq!((user.grid().terrain(), user.grid().links().count()), (before.terrain(), 0));
}

#[test]
fn random_actions_break_nothing_and_are_all_undone() {
    for (seed, scene) in (0..).zip([Demo::Ruins, Demo::FiveByFive, Demo::Gate, Demo::Hexes]) {
        play(scene, seed, 150);
    }
}

#[test]
#[ignore = "takes minutes"]
fn thousands_of_random_actions_break_nothing() {
    (100..108).for_each(|seed| play(Demo::Ruins, seed, 600));
}
