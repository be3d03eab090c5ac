//! What a press, a drag and a release do with each tool.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_courser::prelude::*;
use bevy_egui::egui::{PointerButton, Pos2};

use super::{Stroke, Tool, Toolbox, strokes};
use crate::app::{
    board::{history::Change, terrain},
    canvas::camera::{MapCamera, Viewport},
    documents::Drafts,
    lab::playback::Playback,
    pieces::{self, Grouped, Piece, Roster, goals},
    setup::{Mode, Setup},
};

/// A drag of fewer points than this is a click.
const CLICK: f32 = 5.0;

/// It belongs to the map for as long as its button is down, if it began there.
#[derive(Clone, Copy)]
pub(super) struct Drag {
    pub gesture: Gesture,
    button: PointerButton,
    pane: usize,
    last: Pos2,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gesture {
    Paint(Terrain),
    /// A press on a piece selects it, and paints only if it moves on to another cell.
    PaintIfDragged(Terrain),
    /// Paints a line or a rectangle from a cell to where the button comes up.
    Figure(Terrain, Cell),
    MoveStart,
    MoveGoal,
    /// Lays a teleporter from a cell to where the button comes up.
    Join(Cell),
    /// Draws a box from a point, or gives an order if the pointer stays there.
    Select(Vec2),
    Pan,
}

#[derive(SystemParam)]
pub struct Gestures<'w, 's> {
    pub(super) toolbox: ResMut<'w, Toolbox>,
    pub(super) setup: ResMut<'w, Setup>,
    pub(super) camera: ResMut<'w, MapCamera>,
    roster: ResMut<'w, Roster>,
    drafts: ResMut<'w, Drafts>,
    pub(super) playback: ResMut<'w, Playback>,
    nav: Single<'w, 's, &'static NavGrid>,
    pieces: Query<'w, 's, (Entity, &'static Piece, &'static Transform)>,
    pub(super) commands: Commands<'w, 's>,
}

impl Gestures<'_, '_> {
    pub(super) fn press(&mut self, position: Pos2, button: PointerButton) {
        let found = self
            .camera
            .viewports()
            .enumerate()
            .find(|(_, viewport)| viewport.pane.contains(position));
        let Some((pane, viewport)) = found else { return };
        let point = viewport.to_point(position);
        let gesture = match (button, self.toolbox.tool) {
            (PointerButton::Secondary, _) => {
                self.begin_stroke(Terrain::GROUND, self.nav.shape().cell_at(point))
            }
            (PointerButton::Primary, tool) if tool != Tool::Pan => {
                self.handle_at(viewport, point).or_else(|| self.use_tool(tool, viewport, point))
            }
            _ => Some(Gesture::Pan),
        };
        self.toolbox.drag = gesture.map(|gesture| Drag { gesture, button, pane, last: position });
        self.drag_to(position);
    }

    pub(super) fn release(&mut self, position: Pos2, button: PointerButton, shift: bool) {
        self.drag_to(position);
        let Some(drag) = self.toolbox.drag.take_if(|drag| drag.button == button) else { return };
        let Some(viewport) = self.camera.viewports().nth(drag.pane) else { return };
        let point = viewport.to_point(viewport.pane.clamp(position));
        let cell = self.nav.shape().cell_at(point);
        match drag.gesture {
            Gesture::Join(from) if viewport.pane.contains(position) && self.nav.is_open(cell) => {
                let added =
                    Link::new(from, cell, 1.0).into_iter().flat_map(Link::both_ways).collect();
                self.commands.queue(Change::Links { removed: Vec::new(), added });
            }
            Gesture::Figure(terrain, from) if self.toolbox.stroke == Stroke::Line => {
                self.paint(
                    strokes::line(self.nav.shape(), [from, cell], self.toolbox.reach),
                    terrain,
                );
            }
            Gesture::Figure(terrain, from) => {
                let rim = shift.then_some(2 * self.toolbox.reach + 1);
                self.paint(strokes::rectangle(self.nav.bounds(), [from, cell], rim), terrain);
            }
            Gesture::Select(corner) if corner.distance(point) * viewport.zoom > CLICK => {
                let area = Rect::from_corners(corner, point);
                self.select(|_, at| area.contains(at));
            }
            Gesture::Select(_) => {
                if let Some(piece) = self.piece_at(viewport, point) {
                    self.select(|entity, _| entity == piece);
                } else {
                    let goal = self.nav.nearest_open(cell, self.nav.profile()).unwrap_or(cell);
                    self.commands.run_system_cached_with(goals::order, goal);
                }
            }
            _ => {}
        }
    }

    /// Makes a group of the chosen pieces, with the first as the selected one.
    fn select(&mut self, is_chosen: impl Fn(Entity, Vec2) -> bool) {
        let mut first = None;
        for (entity, _, place) in &self.pieces {
            if is_chosen(entity, place.translation.truncate()) {
                first.get_or_insert(entity);
                self.commands.entity(entity).try_insert(Grouped);
            } else {
                self.commands.entity(entity).try_remove::<Grouped>();
            }
        }
        self.roster.selected = first;
    }

    fn piece_at(&self, viewport: Viewport, point: Vec2) -> Option<Entity> {
        self.pieces_at(viewport, point).next().map(|(entity, _)| entity)
    }

    /// The start or the goal, if a point is on it.
    pub(super) fn handle_at(&self, viewport: Viewport, point: Vec2) -> Option<Gesture> {
        let holds = |cell: &Cell| touches(viewport, point, self.nav.shape().centre(*cell));
        let in_lab = self.setup.mode != Mode::Agents;
        let goal = if in_lab || self.setup.rally {
            Some(self.setup.goal)
        } else {
            let selected = self.roster.selected.and_then(|it| self.pieces.get(it).ok());
            selected.and_then(|(_, piece, _)| piece.trip).map(|(_, goal)| goal)
        };
        let start = (in_lab && holds(&self.setup.start)).then_some(Gesture::MoveStart);
        goal.filter(holds).map(|_| Gesture::MoveGoal).or(start)
    }

    fn use_tool(&mut self, tool: Tool, viewport: Viewport, point: Vec2) -> Option<Gesture> {
        let (cell, in_lab) = (self.nav.shape().cell_at(point), self.setup.mode != Mode::Agents);
        match tool {
            Tool::Paint(terrain) if tool == Tool::ERASE || self.toolbox.stroke != Stroke::Brush => {
                self.begin_stroke(terrain, cell)
            }
            Tool::Paint(terrain) => {
                let piece = self.piece_at(viewport, point);
                if let Some(piece) = piece {
                    self.select(|entity, _| entity == piece);
                }
                Some(piece.map_or(Gesture::Paint(terrain), |_| Gesture::PaintIfDragged(terrain)))
            }
            Tool::Agent | Tool::Knight if in_lab => Some(Gesture::MoveStart),
            Tool::Agent | Tool::Knight => {
                if self.nav.is_open(cell) && self.pieces.iter().len() < pieces::MOST {
                    self.select(|_, _| false);
                    self.commands.queue(Change::Add(vec![Piece::at(cell, tool == Tool::Knight)]));
                }
                None
            }
            Tool::Goal => Some(Gesture::MoveGoal),
            Tool::Portal => self.nav.is_open(cell).then_some(Gesture::Join(cell)),
            Tool::Select => (!in_lab).then_some(Gesture::Select(point)),
            Tool::Pan => Some(Gesture::Pan),
        }
    }

    fn pieces_at(&self, viewport: Viewport, point: Vec2) -> impl Iterator<Item = (Entity, u32)> {
        let shown = self.pieces.iter().filter(|_| self.setup.mode == Mode::Agents);
        shown
            .filter(move |(.., place)| touches(viewport, point, place.translation.truncate()))
            .map(|(entity, piece, _)| (entity, piece.id))
    }

    pub(super) fn drag_to(&mut self, position: Pos2) {
        let Some(mut drag) = self.toolbox.drag else { return };
        let Some(viewport) = self.camera.viewports().nth(drag.pane) else { return };
        let last = std::mem::replace(&mut drag.last, position);
        let [from, to] = [last, position].map(|at| viewport.to_point(viewport.pane.clamp(at)));
        let [first, cell] = [from, to].map(|point| self.nav.shape().cell_at(point));
        match drag.gesture {
            Gesture::PaintIfDragged(_) if first == cell => {}
            Gesture::Paint(terrain) | Gesture::PaintIfDragged(terrain) => {
                drag.gesture = Gesture::Paint(terrain);
                self.paint(
                    strokes::line(self.nav.shape(), [first, cell], self.toolbox.reach),
                    terrain,
                );
                if terrain == Terrain::GROUND {
                    let mut ids: Vec<_> = self.pieces_at(viewport, to).map(|(_, id)| id).collect();
                    ids.sort_unstable();
                    self.commands.queue(Change::Remove(ids));
                    let links =
                        self.nav.links().filter(|link| link.from == cell || link.to == cell);
                    self.commands
                        .queue(Change::Links { removed: links.collect(), added: Vec::new() });
                }
            }
            Gesture::MoveStart if self.nav.is_open(cell) => {
                self.setup.start = cell;
                self.drafts.note_edit();
            }
            Gesture::MoveGoal if self.nav.is_open(cell) => {
                self.commands.run_system_cached_with(goals::order, cell);
            }
            Gesture::Pan => self.camera.pan(position - last),
            Gesture::MoveStart
            | Gesture::MoveGoal
            | Gesture::Join(_)
            | Gesture::Select(_)
            | Gesture::Figure(..) => {}
        }
        if drag.gesture != Gesture::Pan {
            self.playback.finish();
        }
        self.toolbox.drag = Some(drag);
    }

    /// Begins a stroke. A fill is over at once.
    fn begin_stroke(&mut self, terrain: Terrain, cell: Cell) -> Option<Gesture> {
        match self.toolbox.stroke {
            Stroke::Brush => Some(Gesture::Paint(terrain)),
            Stroke::Line | Stroke::Box => Some(Gesture::Figure(terrain, cell)),
            Stroke::Fill => {
                self.paint(strokes::patch(&self.nav, cell), terrain);
                None
            }
        }
    }

    fn paint(&mut self, cells: impl IntoIterator<Item = Cell>, kind: Terrain) {
        let (setup, terrain) = (&self.setup, terrain::for_brush(kind, self.nav.profile()));
        let marked = [
            (setup.mode != Mode::Agents).then_some(setup.start),
            (setup.mode != Mode::Agents || setup.rally).then_some(setup.goal),
        ];
        let spared = |cell: &Cell| terrain == Terrain::WALL && marked.contains(&Some(*cell));
        let cells = cells.into_iter().filter(|cell| !spared(cell));
        let changed = cells.filter(|&cell| self.nav.get(cell).is_some_and(|old| old != terrain));
        self.commands.queue(Change::Cells(changed.map(|cell| (cell, terrain)).collect()));
        self.playback.finish();
    }
}

/// Whether a point is on something the size of a cell, which is never too small to hit.
fn touches(viewport: Viewport, point: Vec2, centre: Vec2) -> bool {
    point.distance(centre) < (7.0 / viewport.zoom).max(0.55)
}
