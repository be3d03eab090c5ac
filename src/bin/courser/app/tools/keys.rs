//! Keyboard shortcuts.

use bevy::prelude::*;
use bevy_egui::egui::{self, Key, Ui};

use super::{Stroke, Tool, Toolbox, gestures::Gestures};
use crate::app::{board::history, documents, setup::Mode};

pub fn shortcuts(InMut(ui): InMut<Ui>, mut gestures: Gestures, dialog: Res<documents::Dialog>) {
    use egui::Modifiers;
    if dialog.is_open()
        || ui.ctx().text_edit_focused()
        || ui.memory(|memory| memory.top_modal_layer().is_some())
    {
        return;
    }
    ui.input_mut(|input| {
        if input.consume_key(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)
            || input.consume_key(Modifiers::COMMAND, Key::Y)
        {
            gestures.commands.queue(history::redo);
        } else if input.consume_key(Modifiers::COMMAND, Key::Z) {
            gestures.commands.queue(history::undo);
        }
        for item in documents::MENU {
            if input.consume_shortcut(&item.keys) {
                gestures.commands.queue(item.action);
            }
        }
        let mut presses = |key| input.count_and_consume_key(Modifiers::NONE, key) as i32;
        if let Some((tool, _)) = Tool::ALL.into_iter().find(|&(_, key)| presses(key) > 0) {
            gestures.toolbox.tool = tool;
        }
        if let Some((stroke, ..)) = Stroke::ALL.into_iter().find(|&(_, key, _)| presses(key) > 0) {
            gestures.toolbox.stroke = stroke;
        }
        let reach = gestures.toolbox.reach + presses(Key::CloseBracket) - presses(Key::OpenBracket);
        gestures.toolbox.reach = reach.clamp(0, Toolbox::MAX_REACH);
        gestures.setup.collisions ^= presses(Key::C) > 0;
        if presses(Key::F) > 0 {
            gestures.camera.fit();
        }
        let zoom = presses(Key::Plus) + presses(Key::Equals) - presses(Key::Minus);
        if let Some(middle) =
            gestures.camera.panes.first().map(egui::Rect::center).filter(|_| zoom != 0)
        {
            gestures.camera.zoom_at(middle, 1.4_f32.powi(zoom));
        }
        if presses(Key::Space) > 0 {
            match gestures.setup.mode {
                Mode::Agents => gestures.setup.paused ^= true,
                Mode::Watch | Mode::Compare => gestures.playback.toggle(),
            }
        }
        let steps = presses(Key::ArrowRight) - presses(Key::ArrowLeft);
        if steps != 0 {
            gestures.playback.step_by(steps);
        }
        if presses(Key::Home) > 0 {
            gestures.playback.seek(0);
        }
        if presses(Key::End) > 0 {
            gestures.playback.finish();
        }
    });
}
