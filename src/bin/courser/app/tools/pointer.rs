//! Hands the pointer's events to the tools and the view.

use bevy::prelude::*;
use bevy_egui::egui::{CursorIcon, Event, MouseWheelUnit, Ui};

use super::{
    Tool,
    gestures::{Gesture, Gestures},
};
use crate::app::board::history::History;

/// Reads every event in turn, so that a drag quicker than a frame is still whole.
pub fn follow_pointer(InMut(ui): InMut<Ui>, mut gestures: Gestures) {
    let context = ui.ctx().clone();
    let over_map = |at| context.layer_id_at(at).is_none_or(|layer| layer == ui.layer_id());
    let (events, pointer) = ui.input(|input| (input.events.clone(), input.pointer.hover_pos()));
    let pointer = pointer.filter(|&at| over_map(at) && gestures.camera.lens_at(at).is_some());
    for event in events {
        match (event, pointer) {
            (Event::PointerButton { pos, button, pressed: true, .. }, _)
                if over_map(pos)
                    && !context.any_popup_open()
                    && gestures.toolbox.drag.is_none() =>
            {
                gestures.press(pos, button);
            }
            (Event::PointerButton { pos, button, modifiers, .. }, _) => {
                gestures.release(pos, button, modifiers.shift);
            }
            (Event::PointerMoved(position), _) => gestures.drag_to(position),
            (Event::WindowFocused(false), _) => gestures.toolbox.drag = None,
            (Event::Zoom(factor), Some(at)) => gestures.camera.zoom_at(at, factor),
            // A wheel turns by lines, and two fingers slide by points.
            (Event::MouseWheel { unit, delta, modifiers, .. }, Some(at)) => match unit {
                MouseWheelUnit::Point if !modifiers.command => gestures.camera.pan(delta),
                MouseWheelUnit::Point => gestures.camera.zoom_at(at, (delta.y / 200.0).exp()),
                _ => gestures.camera.zoom_at(at, 1.2_f32.powf(delta.y)),
            },
            _ => {}
        }
    }
    if !ui.input(|input| input.pointer.any_down()) {
        gestures.commands.queue(|world: &mut World| world.resource_mut::<History>().end_step());
    }
    let under = pointer.and_then(|at| {
        let (pane, viewport) =
            gestures.camera.viewports().enumerate().find(|(_, it)| it.pane.contains(at))?;
        Some((viewport, viewport.to_point(at), pane))
    });
    gestures.toolbox.hover = under.map(|(_, point, pane)| (point, pane));
    match (gestures.toolbox.drag.map(|drag| drag.gesture), under) {
        (Some(Gesture::MoveStart | Gesture::MoveGoal | Gesture::Pan), _) => {
            context.set_cursor_icon(CursorIcon::Grabbing);
        }
        (None, Some((viewport, point, _)))
            if gestures.toolbox.tool == Tool::Pan
                || gestures.handle_at(viewport, point).is_some() =>
        {
            context.set_cursor_icon(CursorIcon::Grab);
        }
        _ => {}
    }
}
