//! The File menu, and the dialog that picks a file.

use std::path::Path;

use bevy::prelude::*;
use bevy_egui::{
    EguiClipboard,
    egui::{Align2, Button, Key, KeyboardShortcut, Modifiers, ScrollArea, Ui},
};
use egui_file_dialog::FileDialog;
use indicatif::HumanDuration;

use super::{
    Drafts, Opening,
    saving::{self, copy, save},
};
use crate::{app::setup::Setup, files::SCENE_ENDING};

pub struct Item {
    label: &'static str,
    pub keys: KeyboardShortcut,
    hint: &'static str,
    pub action: fn(&mut World),
}

const fn item(label: &'static str, key: Key, hint: &'static str, action: fn(&mut World)) -> Item {
    Item { label, keys: KeyboardShortcut::new(Modifiers::COMMAND, key), hint, action }
}

/// A shortcut with Shift comes before the same one without, which would also match it.
pub const MENU: [Item; 6] = [
    item(
        "Open…",
        Key::O,
        "A scene, a Tiled or LDtk map, a picture or a text grid. Or drop one on the window",
        ask_to_open,
    ),
    Item {
        keys: KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::S),
        ..item("Save as…", Key::S, "Save the scene under a new name", save_as)
    },
    item("Save", Key::S, "The map, its pieces and the settings, as one scene", save),
    item("Export…", Key::E, "Only the walls, as .map, text, CSV or PNG", ask_to_export),
    item("Copy as text", Key::C, "Rows of . and #, ready for a test", copy),
    item("Paste a map", Key::V, "Open the text or spreadsheet cells on the clipboard", paste),
];

#[derive(Clone, Copy)]
enum Purpose {
    Open,
    Save,
    Export,
}

#[derive(Resource, Default)]
pub struct Dialog {
    picker: Option<(Purpose, FileDialog)>,
    /// Text on its way to the clipboard.
    pub(super) copied: Option<String>,
}

pub fn menu(
    InMut(ui): InMut<Ui>,
    drafts: Res<Drafts>,
    mut opening: ResMut<Opening>,
    mut commands: Commands,
) {
    let menu = ui.menu_button("File", |ui| {
        ui.set_min_width(190.0);
        for Item { label, keys, hint, action } in MENU {
            let button = Button::new(label).shortcut_text(ui.ctx().format_shortcut(&keys));
            if ui.add(button).on_hover_text(hint).clicked() {
                commands.queue(action);
            }
        }
        let earlier = ui.menu_button("Earlier work", |ui| {
            let all = drafts.list();
            if all.is_empty() {
                ui.label("Whatever you edit will be kept here");
            }
            ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                for (path, time) in all {
                    let age = format!("{} ago", HumanDuration(time.elapsed().unwrap_or_default()));
                    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                    if ui
                        .add(Button::new(name).shortcut_text(age))
                        .on_hover_text(path.display().to_string())
                        .clicked()
                    {
                        opening.draft(path);
                    }
                }
            });
        });
        earlier.response.on_hover_text("Every map that you have edited, saved or not");
    });
    menu.response.on_hover_text("Open, save and export");
}

fn paste(world: &mut World) {
    let text =
        world.get_resource_mut::<EguiClipboard>().and_then(|mut clipboard| clipboard.get_text());
    world.resource_mut::<Opening>().text(text.unwrap_or_default());
}

fn ask_to_open(world: &mut World) {
    let endings = vec![
        SCENE_ENDING,
        "tmx",
        "tmj",
        "json",
        "ldtk",
        "ldtkl",
        "png",
        "pgm",
        "yaml",
        "map",
        "txt",
        "csv",
        "tsv",
    ];
    let picker =
        FileDialog::new().add_file_filter_extensions("Maps", endings).default_file_filter("Maps");
    ask(Purpose::Open, picker.title("Open a map"), SCENE_ENDING, world);
}

pub fn save_as(world: &mut World) {
    ask(Purpose::Save, FileDialog::new().title("Save the scene"), SCENE_ENDING, world);
}

fn ask_to_export(world: &mut World) {
    let formats =
        [("Moving AI map", "map"), ("Text grid", "txt"), ("CSV", "csv"), ("Picture", "png")];
    let picker = formats
        .iter()
        .fold(FileDialog::new(), |picker, (name, ending)| picker.add_save_extension(name, ending));
    ask(
        Purpose::Export,
        picker.default_save_extension(formats[0].0).title("Export the walls"),
        formats[0].1,
        world,
    );
}

fn ask(purpose: Purpose, picker: FileDialog, ending: &str, world: &mut World) {
    let known =
        world.resource::<Setup>().files.path().and_then(|path| std::path::absolute(path).ok());
    let name = known
        .as_deref()
        .and_then(Path::file_stem)
        .map_or("map".into(), |name| name.to_string_lossy());
    let mut picker = picker
        .default_file_name(&format!("{name}.{ending}"))
        .anchor(Align2::CENTER_CENTER, [0.0; 2]);
    if let Some(folder) = known.as_deref().and_then(Path::parent) {
        picker = picker.initial_directory(folder.into());
    }
    match purpose {
        Purpose::Open => picker.pick_file(),
        Purpose::Save | Purpose::Export => picker.save_file(),
    }
    world.resource_mut::<Dialog>().picker = Some((purpose, picker));
}

pub fn show_dialog(ui: &mut Ui, world: &mut World) {
    let mut dialog = world.resource_mut::<Dialog>();
    if let Some(text) = dialog.copied.take() {
        ui.ctx().copy_text(text);
    }
    let Some((purpose, picker)) = &mut dialog.picker else { return };
    picker.update(ui.ctx());
    let (purpose, path) = (*purpose, picker.take_picked());
    dialog.picker.take_if(|(_, picker)| *picker.state() != egui_file_dialog::DialogState::Open);
    match (purpose, path) {
        (Purpose::Open, Some(path)) => world.resource_mut::<Opening>().file(path),
        (Purpose::Save, Some(path)) => saving::save_to(&path, world),
        (Purpose::Export, Some(path)) => saving::export_to(&path, world),
        (_, None) => {}
    }
}

impl Dialog {
    /// Whether it has the keyboard.
    pub fn is_open(&self) -> bool {
        self.picker.is_some()
    }
}
