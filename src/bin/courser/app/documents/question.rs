//! Asks what blocks in a level editor's file, with a picture of each answer.

use std::{
    path::{Path, PathBuf},
    thread::{self, JoinHandle},
};

use bevy_courser::{
    formats::{Choice, FileError, Question, Rule, Tiles},
    prelude::*,
};
use bevy_egui::egui::{
    self, Button, ColorImage, Context, Image, Modal, ScrollArea, TextureHandle, TextureOptions, Ui,
};

use super::name_of;
use crate::{
    app::theme::{colour, quiet},
    palette::{GROUND, WALL},
};

const PREVIEW: f32 = 280.0;

pub struct Asking {
    path: PathBuf,
    rule: Rule,
    choice: Choice,
    /// For each candidate.
    ticked: Vec<bool>,
    /// The rule that the picture is of, or is being made for.
    pictured: Option<Rule>,
    painter: Option<JoinHandle<Result<ColorImage, String>>>,
    picture: Option<Result<TextureHandle, String>>,
}

impl Asking {
    pub fn new(path: PathBuf, rule: Rule, choice: Choice) -> Self {
        let ticked = (0..choice.candidates.len())
            .map(|nth| nth == 0 && choice.question == Question::Level)
            .collect();
        Self { path, rule, choice, ticked, pictured: None, painter: None, picture: None }
    }

    fn answer(&self) -> Rule {
        let ticked = self.choice.candidates.iter().zip(&self.ticked).filter(|it| *it.1);
        let names: Vec<_> = ticked.map(|it| it.0.name.as_str()).collect();
        answered(self.rule.clone(), self.choice.question, &names.join(","))
    }

    /// Once the dialog is closed, returns what to open, or `None` for nothing.
    #[expect(clippy::option_option, reason = "the outer is whether, and the inner what")]
    pub fn show(&mut self, context: &Context) -> Option<Option<(PathBuf, Rule)>> {
        self.keep_picture_current(context);
        let modal = Modal::new("question".into()).show(context, |ui| {
            ui.set_width(PREVIEW + 290.0);
            ui.heading(self.choice.question.to_string());
            ui.label(quiet(name_of(&self.path)));
            if !self.choice.reason.is_empty() {
                ui.label(format!("{}.", self.choice.reason));
            }
            ui.add_space(4.0);
            ui.horizontal_top(|ui| {
                ui.allocate_ui(egui::vec2(280.0, PREVIEW), |ui| {
                    ui.vertical(|ui| self.candidates(ui))
                });
                let (frame, _) = ui.allocate_exact_size([PREVIEW; 2].into(), egui::Sense::hover());
                match &self.picture {
                    Some(Ok(picture)) => {
                        let size = picture.size_vec2() * PREVIEW / picture.size_vec2().max_elem();
                        Image::new(picture)
                            .paint_at(ui, egui::Rect::from_center_size(frame.center(), size));
                    }
                    Some(Err(why)) => _ = ui.put(frame, egui::Label::new(quiet(why)).wrap()),
                    None => {}
                }
            });
            ui.add_space(4.0);
            let buttons = ui.horizontal(|ui| {
                [ui.add(Button::new("Continue").selected(true)), ui.button("Cancel")]
            });
            buttons.inner.map(|button| button.clicked())
        });
        let [goes_on, cancels] = modal.inner;
        (goes_on || cancels || modal.should_close())
            .then(|| goes_on.then(|| (self.path.clone(), self.answer())))
    }

    fn candidates(&mut self, ui: &mut Ui) {
        let (count, height) = (self.ticked.len(), ui.spacing().interact_size.y);
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, height, count, |ui, rows| {
            for nth in rows {
                let candidate = &self.choice.candidates[nth];
                let label = (&candidate.name, quiet(&candidate.detail).small());
                if self.choice.question != Question::Level {
                    ui.checkbox(&mut self.ticked[nth], label);
                } else if ui.radio(self.ticked[nth], label).clicked() {
                    self.ticked = (0..count).map(|other| other == nth).collect();
                }
            }
        });
    }

    fn keep_picture_current(&mut self, context: &Context) {
        if let Some(Ok(picture)) = self.painter.take_if(|it| it.is_finished()).map(JoinHandle::join)
        {
            self.picture = Some(
                picture.map(|it| context.load_texture("preview", it, TextureOptions::NEAREST)),
            );
        }
        let rule = self.answer();
        if self.painter.is_none() && self.pictured.replace(rule.clone()).as_ref() != Some(&rule) {
            let path = self.path.clone();
            self.painter = Some(thread::spawn(move || preview(&path, rule)));
        }
        if self.painter.is_some() {
            context.request_repaint();
        }
    }
}

fn answered(rule: Rule, question: Question, answer: &str) -> Rule {
    match question {
        Question::Level => rule.with_level(answer),
        Question::Layer if answer.is_empty() => rule.with_walls(Tiles::default()),
        Question::Layer => rule.with_layer(answer),
        Question::Walls => rule.with_walls(answer.parse().unwrap_or_default()),
        _ => rule,
    }
}

/// Where the rule leaves more to choose, it shows the first layer, and every tile.
fn preview(path: &Path, rule: Rule) -> Result<ColorImage, String> {
    match rule.load(path) {
        Ok(grid) => Ok(thumbnail(&grid)),
        Err(FileError::Ambiguous { choice, .. }) => {
            match (choice.question, choice.candidates.first()) {
                (Question::Walls, _) if rule.walls.is_none() => {
                    preview(path, rule.with_walls(Tiles::any()))
                }
                (Question::Layer, Some(first)) if rule.layer.is_none() => {
                    preview(path, rule.with_layer(&first.name))
                }
                _ => Err(choice.question.to_string()),
            }
        }
        Err(why) => Err(why.to_string()),
    }
}

fn thumbnail(grid: &Grid) -> ColorImage {
    let bounds = grid.bounds();
    let every = bounds.width().max(bounds.height()).div_ceil(512);
    let size = [bounds.width(), bounds.height()].map(|side| side.div_ceil(every) as usize);
    let cells = (0..size[0] * size[1]).map(|at| {
        bounds.min() + Cell::new((at % size[0]) as i32, (at / size[0]) as i32) * every as i32
    });
    ColorImage::new(
        size,
        cells.map(|cell| colour(if grid.is_open(cell) { GROUND } else { WALL })).collect(),
    )
}
