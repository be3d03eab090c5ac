//! What each colour on the map means.

use bevy::prelude::*;
use bevy_courser::{Algorithm, IndexRole, prelude::*};
use bevy_egui::egui::{self, Color32, Image, Mesh, Rect, Sense, Stroke, StrokeKind, Ui};

use crate::{
    app::{
        board::terrain,
        canvas::{
            art::{Sprite, Sprites},
            diamond,
            relief::Relief,
            tilemap::ramp,
        },
        lab::{playback::Playback, traces::Traces},
        setup::{Colouring, Mode, Setup},
        theme::{colour, quiet},
    },
    edges::Edge,
    palette::{
        EXPLORED, EXPLORED_BACKWARD, FRONTIER, GOAL, GROUND, ROUTE, Rgb, START,
        app::{INDEX, PORTAL},
    },
};

const SWATCH: f32 = 13.0;

pub fn show(
    InMut(ui): InMut<Ui>,
    (setup, traces, playback): (Res<Setup>, Res<Traces>, Res<Playback>),
    (nav, relief): (Single<&NavGrid>, Res<Relief>),
    mut sprites: ResMut<Sprites>,
) {
    ui.spacing_mut().interact_size.y = 16.0;
    ui.horizontal_wrapped(|ui| {
        entry(ui, "Route", |ui, rect| {
            _ = ui.painter().hline(rect.x_range(), rect.center().y, (3.0, colour(ROUTE)));
        });
        if setup.mode != Mode::Agents
            && traces.shown.iter().any(|search| search.excess() > Some(0.0))
        {
            entry(ui, "Shortest", |ui, rect| {
                let ends = [rect.left_center(), rect.right_center()];
                ui.painter().extend(egui::Shape::dashed_line(
                    &ends,
                    (2.0, colour(START)),
                    5.0,
                    3.0,
                ));
            });
        }
        let mut picture = |ui: &mut Ui, name: &str, sprite, tint: Rgb| {
            let image = Image::new((sprites.get(ui.ctx(), sprite, SWATCH), [SWATCH; 2].into()));
            entry(ui, name, |ui, rect| {
                image.tint(colour(tint)).corner_radius(3).paint_at(ui, rect);
            });
        };
        picture(ui, "Goal", Sprite::Flag, GOAL);
        if nav.links().next().is_some() {
            picture(ui, "Portal", Sprite::Portal, PORTAL);
        }
        relief_entries(ui, &relief);
        if setup.mode == Mode::Agents && setup.range > 0 {
            entry(ui, "In range", |ui, rect| {
                ui.painter().rect_stroke(
                    rect,
                    3,
                    Stroke::new(1.5, colour(START)),
                    StrokeKind::Inside,
                );
            });
        }
        if playback.step() < playback.length() {
            entry(ui, "Current", |ui, rect| {
                ui.painter().rect_stroke(
                    rect,
                    3,
                    Stroke::new(1.5, Color32::WHITE),
                    StrokeKind::Inside,
                );
            });
        }
        match traces
            .shown
            .first()
            .filter(|_| setup.shows_search())
            .map(|search| (search.tints.colouring, search.tints.range))
        {
            Some((Colouring::State, _)) => {
                tint(ui, "Explored", EXPLORED);
                if traces.shown.iter().any(|it| it.request.algorithm == Algorithm::Bidirectional) {
                    tint(ui, "From the goal", EXPLORED_BACKWARD);
                }
                tint(ui, "Frontier", FRONTIER);
            }
            Some((colouring, range)) => {
                scale(ui, colouring, (traces.shown.len() == 1).then_some(range));
            }
            None => {}
        }
        let index = nav.index(nav.profile()).filter(|_| setup.index_shown);
        if index.is_some_and(|index| index.cells(IndexRole::Subgoal).next().is_some()) {
            entry(ui, "Corner", |ui, rect| {
                _ = ui.painter().circle_filled(rect.center(), 3.0, colour(INDEX));
            });
            entry(ui, "Busy hub", |ui, rect| {
                _ = ui.painter().circle_stroke(rect.center(), 5.5, (1.5, colour(INDEX)));
            });
        }
        if index.is_some_and(|index| index.cells(IndexRole::Landmark).len() > 0)
            || traces.shown.iter().any(|search| !search.landmarks.is_empty())
        {
            entry(ui, "Landmark", |ui, rect| _ = ui.painter().add(diamond(rect.center(), 6.5)));
        }
        let looks = nav.terrains().map(|terrain| (terrain, terrain::look(terrain, nav.profile())));
        for (terrain, look) in looks.filter(|&(_, look)| look != Terrain::GROUND).take(12) {
            let cost = nav
                .profile()
                .cost(terrain)
                .map_or(String::new(), |cost| format!(" ×{}", (cost * 1000.0).round() / 1000.0));
            picture(ui, &format!("{}{cost}", terrain::name(look)), Sprite::Tile(look), [255; 3]);
        }
    });
}

fn relief_entries(ui: &mut Ui, relief: &Relief) {
    for (edge, name) in
        [(Edge::Wall, "Thin wall"), (Edge::Fence, "Fence or door"), (Edge::Cliff, "Cliff")]
    {
        if relief.edges.contains(&edge) {
            entry(ui, name, |ui, rect| {
                ui.painter().vline(rect.center().x, rect.y_range(), (3.0, colour(edge.colour())));
            });
        }
    }
    let tints = [("High ground", relief.heights.is_some()), ("Cost layer", relief.dearest > 0.0)];
    for ((name, _), tint) in tints.into_iter().zip(Relief::tints(1.0, 1.0)).filter(|it| it.0.1) {
        entry(ui, name, |ui, rect| {
            _ = ui.painter().rect_filled(rect, 3, colour(GROUND).blend(tint));
        });
    }
}

/// A swatch and its name, which wrap together.
fn entry(ui: &mut Ui, name: &str, paint: impl FnOnce(&mut Ui, Rect)) {
    let text = egui::WidgetText::from(quiet(name).small());
    let text = text.into_galley(
        ui,
        Some(egui::TextWrapMode::Extend),
        f32::INFINITY,
        egui::TextStyle::Small,
    );
    let (rect, _) =
        ui.allocate_exact_size(egui::vec2(SWATCH + 10.0 + text.size().x, 16.0), Sense::hover());
    paint(
        ui,
        Rect::from_center_size(
            rect.left_center() + egui::vec2(SWATCH / 2.0, 0.0),
            [SWATCH; 2].into(),
        ),
    );
    let corner = rect.left_center() + egui::vec2(SWATCH + 4.0, -text.size().y / 2.0);
    ui.painter().galley(corner, text, Color32::WHITE);
}

fn tint(ui: &mut Ui, name: &str, rgb: Rgb) {
    let fill = colour(GROUND).lerp_to_gamma(colour(rgb), 0.42);
    entry(ui, name, |ui, rect| _ = ui.painter().rect_filled(rect, 3, fill));
}

/// Each pane of a comparison has a range of its own, so their legend has words and no numbers.
fn scale(ui: &mut Ui, colouring: Colouring, range: Option<[f64; 2]>) {
    let [low, high] = match (colouring, range) {
        (Colouring::Error, Some([_, most])) => {
            [format!("H is {most:.0} too low"), format!("{most:.0} too high")]
        }
        (Colouring::Error, None) => ["H is too low".into(), "too high".into()],
        (Colouring::Distance, Some([low, high])) => {
            [format!("Cost to the goal {low:.0}"), format!("{high:.0}")]
        }
        (_, Some([low, high])) => [format!("{colouring:?} {low:.0}"), format!("{high:.0}")],
        (_, None) => [format!("{colouring:?} low"), "high".into()],
    };
    ui.label(quiet(low).small());
    let (rect, _) = ui.allocate_exact_size(egui::vec2(64.0, SWATCH - 3.0), Sense::hover());
    let mut mesh = Mesh::default();
    for (rgb, x) in ramp(colouring).into_iter().zip([rect.left(), rect.center().x, rect.right()]) {
        mesh.colored_vertex(egui::pos2(x, rect.top()), colour(rgb));
        mesh.colored_vertex(egui::pos2(x, rect.bottom()), colour(rgb));
    }
    (0..4).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    ui.painter().add(mesh);
    ui.label(quiet(high).small());
    ui.add_space(6.0);
}
