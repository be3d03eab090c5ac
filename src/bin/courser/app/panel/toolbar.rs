//! The tools, the brush, and undo.

use bevy::prelude::*;
use bevy_courser::prelude::*;
use bevy_egui::egui::{
    self, Align, Align2, Button, ComboBox, DragValue, FontId, Image, Layout, Rect, Ui, WidgetInfo,
    WidgetType,
};

use super::buttons;
use crate::{
    app::{
        board::history::{self, History},
        canvas::{
            art::{Sprite, Sprites},
            camera::MapCamera,
        },
        theme::colour,
        tools::{Stroke, Tool, Toolbox},
    },
    palette::{
        GOAL,
        app::{AGENT, KNIGHT, PORTAL, TEXT},
    },
};

const ICON: f32 = 21.0;

pub fn show(
    InMut(ui): InMut<Ui>,
    (mut toolbox, mut sprites, mut camera): (ResMut<Toolbox>, ResMut<Sprites>, ResMut<MapCamera>),
    history: Res<History>,
    nav: Single<&NavGrid>,
    mut commands: Commands,
) {
    ui.add_space(6.0);
    buttons(ui, 6, Tool::ALL, |ui, size, (tool, key)| {
        let selected = toolbox.tool == tool;
        let response = ui.add_sized([size.x, 43.0], Button::new("").selected(selected));
        response
            .widget_info(|| WidgetInfo::selected(WidgetType::Button, true, selected, tool.name()));
        let (sprite, tint) = match tool {
            Tool::ERASE => (Sprite::Eraser, TEXT),
            Tool::Paint(terrain) => (Sprite::Tile(terrain), [255; 3]),
            Tool::Agent => (Sprite::Agent, AGENT),
            Tool::Knight => (Sprite::Knight, KNIGHT),
            Tool::Goal => (Sprite::Flag, GOAL),
            Tool::Portal => (Sprite::Portal, PORTAL),
            Tool::Select => (Sprite::Select, TEXT),
            Tool::Pan => (Sprite::Pan, TEXT),
        };
        let icon =
            Rect::from_center_size(response.rect.center() - egui::vec2(0.0, 7.0), [ICON; 2].into());
        let image = Image::new((sprites.get(ui.ctx(), sprite, ICON), icon.size()));
        image.tint(colour(tint)).corner_radius(4).paint_at(ui, icon);
        let foot = response.rect.center_bottom() - egui::vec2(0.0, 2.0);
        ui.painter().text(
            foot,
            Align2::CENTER_BOTTOM,
            tool.name(),
            FontId::proportional(11.0),
            colour(TEXT),
        );
        if response
            .on_hover_text(format!("{} ({})", tool.hint(nav.profile()), key.name()))
            .clicked()
        {
            toolbox.tool = tool;
        }
    });
    ui.horizontal(|ui| {
        let menu = ComboBox::from_id_salt("stroke")
            .selected_text(format!("{:?}", toolbox.stroke))
            .width(68.0);
        let menu = menu.show_ui(ui, |ui| {
            for (stroke, key, hint) in Stroke::ALL {
                ui.selectable_value(&mut toolbox.stroke, stroke, format!("{stroke:?}"))
                    .on_hover_text(format!("{hint} ({})", key.name()));
            }
        });
        menu.response
            .on_hover_text("Paint with a brush (B), lines (L), rectangles (R) or fills (U)");
        let width = DragValue::new(&mut toolbox.reach)
            .range(0..=Toolbox::MAX_REACH)
            .speed(0.1)
            .custom_formatter(|reach, _| (2.0 * reach + 1.0).to_string())
            .custom_parser(|text| text.trim().parse().ok().map(|width: f64| (width / 2.0).floor()));
        ui.add(width).on_hover_text("The width of the brush, in cells ([ and ])");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Fit").on_hover_text("Show the whole map (F). The wheel zooms").clicked() {
                camera.fit();
            }
            let redo = ui.add_enabled(history.can_redo(), Button::new("Redo"));
            if redo.on_hover_text("Redo (Ctrl+Shift+Z)").clicked() {
                commands.queue(history::redo);
            }
            let undo = ui.add_enabled(history.can_undo(), Button::new("Undo"));
            if undo.on_hover_text("Undo (Ctrl+Z)").clicked() {
                commands.queue(history::undo);
            }
        });
    });
}
