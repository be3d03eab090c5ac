//! Keyboard shortcuts.

use bevy::prelude::*;
use bevy_egui::egui::{self, Key, Ui};

use super::{Stroke, Tool, Toolbox, hand::Hand};
use crate::app::{documents, history, setup::Mode};

pub fn shortcuts(InMut(ui): InMut<Ui>, mut hand: Hand, dialog: Res<documents::Dialog>) {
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
            hand.commands.queue(history::redo);
        } else if input.consume_key(Modifiers::COMMAND, Key::Z) {
            hand.commands.queue(history::undo);
        }
        for item in documents::MENU {
            if input.consume_shortcut(&item.keys) {
                hand.commands.queue(item.action);
            }
        }
        let mut presses = |key| input.count_and_consume_key(Modifiers::NONE, key) as i32;
        if let Some((tool, _)) = Tool::ALL.into_iter().find(|&(_, key)| presses(key) > 0) {
            hand.toolbox.tool = tool;
        }
        if let Some((stroke, ..)) = Stroke::ALL.into_iter().find(|&(_, key, _)| presses(key) > 0) {
            hand.toolbox.stroke = stroke;
        }
        let reach = hand.toolbox.reach + presses(Key::CloseBracket) - presses(Key::OpenBracket);
        hand.toolbox.reach = reach.clamp(0, Toolbox::MAX_REACH);
        hand.setup.collisions ^= presses(Key::C) > 0;
        if presses(Key::F) > 0 {
            hand.view.fit();
        }
        let zoom = presses(Key::Plus) + presses(Key::Equals) - presses(Key::Minus);
        if let Some(middle) = hand.view.panes.first().map(egui::Rect::center).filter(|_| zoom != 0)
        {
            hand.view.zoom_at(middle, 1.4_f32.powi(zoom));
        }
        if presses(Key::Space) > 0 {
            match hand.setup.mode {
                Mode::Agents => hand.setup.paused ^= true,
                Mode::Watch | Mode::Compare => hand.playback.toggle(),
            }
        }
        let steps = presses(Key::ArrowRight) - presses(Key::ArrowLeft);
        if steps != 0 {
            hand.playback.step_by(steps);
        }
        if presses(Key::Home) > 0 {
            hand.playback.seek(0);
        }
        if presses(Key::End) > 0 {
            hand.playback.finish();
        }
    });
}
