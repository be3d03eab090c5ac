//! What the pointer and the keyboard do.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_courser::prelude::*;
use bevy_egui::egui::{self, CursorIcon, Event, Key, MouseWheelUnit, PointerButton, Pos2, Ui};

use super::{
    history::{self, Change, History},
    pieces::{self, Piece, Roster},
    playback::Playback,
    setup::{Mode, Setup},
    terrain::{self, GRASS, MUD, ROAD, WATER},
    view::{Lens, View},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// Plain ground erases, pieces too.
    Paint(Terrain),
    Agent,
    Knight,
    Goal,
    Pan,
}

impl Tool {
    pub const ERASE: Self = Self::Paint(Terrain::GROUND);
    pub const ALL: [(Self, Key); 10] = [
        (Self::Paint(Terrain::WALL), Key::Num1),
        (Self::Paint(ROAD), Key::Num2),
        (Self::Paint(GRASS), Key::Num3),
        (Self::Paint(MUD), Key::Num4),
        (Self::Paint(WATER), Key::Num5),
        (Self::ERASE, Key::E),
        (Self::Agent, Key::A),
        (Self::Knight, Key::K),
        (Self::Goal, Key::G),
        (Self::Pan, Key::H),
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::ERASE => "Erase",
            Self::Paint(terrain) => terrain::name(terrain),
            Self::Agent => "Agent",
            Self::Knight => "Knight",
            Self::Goal => "Goal",
            Self::Pan => "Pan",
        }
    }

    pub fn hint(self, profile: &Profile) -> String {
        match self {
            Self::ERASE => "Erase terrain and pieces, as a right-drag does".into(),
            Self::Paint(terrain) => match profile.cost(terrain) {
                Some(cost) => format!("Paint ground that costs {cost} a step"),
                None => "Paint walls".into(),
            },
            Self::Agent => "Add an agent".into(),
            Self::Knight => "Add a chess knight".into(),
            Self::Goal => "Set the goal. You can also drag its flag".into(),
            Self::Pan => "Drag the map, as the middle button or two fingers do".into(),
        }
    }
}

#[derive(Resource)]
pub struct Toolbox {
    pub tool: Tool,
    /// How many cells the brush reaches from its middle.
    pub reach: i32,
    /// The point of the map under the pointer, and its pane.
    pub hover: Option<(Vec2, usize)>,
    drag: Option<Drag>,
}

impl Toolbox {
    pub const MAX_REACH: i32 = 24;

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }
}

impl Default for Toolbox {
    fn default() -> Self {
        Self { tool: Tool::Paint(Terrain::WALL), reach: 0, hover: None, drag: None }
    }
}

/// It belongs to the map for as long as its button is down, if it began there.
#[derive(Clone, Copy)]
struct Drag {
    gesture: Gesture,
    button: PointerButton,
    pane: usize,
    last: Pos2,
}

#[derive(Clone, Copy, PartialEq)]
enum Gesture {
    Paint(Terrain),
    /// A press on a piece selects it, and paints only if it moves on to another cell.
    PaintIfDragged(Terrain),
    MoveStart,
    MoveGoal,
    Pan,
}

#[derive(SystemParam)]
pub struct Hand<'w, 's> {
    toolbox: ResMut<'w, Toolbox>,
    setup: ResMut<'w, Setup>,
    view: ResMut<'w, View>,
    roster: ResMut<'w, Roster>,
    playback: ResMut<'w, Playback>,
    nav: Single<'w, 's, &'static NavGrid>,
    pieces: Query<'w, 's, (Entity, &'static Piece, &'static Transform)>,
    commands: Commands<'w, 's>,
}

/// Reads every event in turn, so that a drag quicker than a frame is still whole.
pub fn follow_pointer(InMut(ui): InMut<Ui>, mut hand: Hand) {
    let context = ui.ctx().clone();
    let over_map = |at| context.layer_id_at(at).is_none_or(|layer| layer == ui.layer_id());
    let (events, pointer) = ui.input(|input| (input.events.clone(), input.pointer.hover_pos()));
    let pointer = pointer.filter(|&at| over_map(at) && hand.view.lens_at(at).is_some());
    for event in events {
        match (event, pointer) {
            (Event::PointerButton { pos, button, pressed: true, .. }, _)
                if over_map(pos) && !context.any_popup_open() && hand.toolbox.drag.is_none() =>
            {
                hand.press(pos, button);
            }
            (Event::PointerButton { pos, button, .. }, _) => {
                hand.drag_to(pos);
                hand.toolbox.drag.take_if(|drag| drag.button == button);
            }
            (Event::PointerMoved(position), _) => hand.drag_to(position),
            (Event::WindowFocused(false), _) => hand.toolbox.drag = None,
            (Event::Zoom(factor), Some(at)) => hand.view.zoom_at(at, factor),
            // A wheel turns by lines, and two fingers slide by points.
            (Event::MouseWheel { unit, delta, modifiers, .. }, Some(at)) => match unit {
                MouseWheelUnit::Point if !modifiers.command => hand.view.pan(delta),
                MouseWheelUnit::Point => hand.view.zoom_at(at, (delta.y / 200.0).exp()),
                _ => hand.view.zoom_at(at, 1.2_f32.powf(delta.y)),
            },
            _ => {}
        }
    }
    if !ui.input(|input| input.pointer.any_down()) {
        hand.commands.queue(|world: &mut World| world.resource_mut::<History>().end_step());
    }
    let under = pointer.and_then(|at| {
        let (pane, lens) = hand.view.lenses().enumerate().find(|(_, it)| it.pane.contains(at))?;
        Some((lens, lens.to_point(at), pane))
    });
    hand.toolbox.hover = under.map(|(_, point, pane)| (point, pane));
    match (hand.toolbox.drag.map(|drag| drag.gesture), under) {
        (Some(Gesture::MoveStart | Gesture::MoveGoal | Gesture::Pan), _) => {
            context.set_cursor_icon(CursorIcon::Grabbing);
        }
        (None, Some((lens, point, _)))
            if hand.toolbox.tool == Tool::Pan || hand.handle_at(lens, point).is_some() =>
        {
            context.set_cursor_icon(CursorIcon::Grab);
        }
        _ => {}
    }
}

impl Hand<'_, '_> {
    fn press(&mut self, position: Pos2, button: PointerButton) {
        let found = self.view.lenses().enumerate().find(|(_, lens)| lens.pane.contains(position));
        let Some((pane, lens)) = found else { return };
        let point = lens.to_point(position);
        let gesture = match (button, self.toolbox.tool) {
            (PointerButton::Secondary, _) => Some(Gesture::Paint(Terrain::GROUND)),
            (PointerButton::Primary, tool) if tool != Tool::Pan => {
                self.handle_at(lens, point).or_else(|| self.use_tool(tool, lens, point))
            }
            _ => Some(Gesture::Pan),
        };
        self.toolbox.drag = gesture.map(|gesture| Drag { gesture, button, pane, last: position });
        self.drag_to(position);
    }

    /// The start or the goal, if a point is on it.
    fn handle_at(&self, lens: Lens, point: Vec2) -> Option<Gesture> {
        let holds = |cell: &Cell| touches(lens, point, self.nav.shape().centre(*cell));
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

    fn use_tool(&mut self, tool: Tool, lens: Lens, point: Vec2) -> Option<Gesture> {
        let (cell, in_lab) = (self.nav.shape().cell_at(point), self.setup.mode != Mode::Agents);
        match tool {
            Tool::ERASE => Some(Gesture::Paint(Terrain::GROUND)),
            Tool::Paint(terrain) => {
                let piece = self.pieces_at(lens, point).next().map(|(entity, _)| entity);
                self.roster.selected = piece.or(self.roster.selected);
                Some(piece.map_or(Gesture::Paint(terrain), |_| Gesture::PaintIfDragged(terrain)))
            }
            Tool::Agent | Tool::Knight if in_lab => Some(Gesture::MoveStart),
            Tool::Agent | Tool::Knight => {
                if self.nav.is_open(cell) && self.pieces.iter().len() < pieces::MOST {
                    self.roster.selected = None;
                    self.commands.queue(Change::Add(vec![Piece::at(cell, tool == Tool::Knight)]));
                }
                None
            }
            Tool::Goal => Some(Gesture::MoveGoal),
            Tool::Pan => Some(Gesture::Pan),
        }
    }

    fn pieces_at(&self, lens: Lens, point: Vec2) -> impl Iterator<Item = (Entity, u32)> {
        let shown = self.pieces.iter().filter(|_| self.setup.mode == Mode::Agents);
        shown
            .filter(move |(.., place)| touches(lens, point, place.translation.truncate()))
            .map(|(entity, piece, _)| (entity, piece.id))
    }

    fn drag_to(&mut self, position: Pos2) {
        let Some(mut drag) = self.toolbox.drag else { return };
        let Some(lens) = self.view.lenses().nth(drag.pane) else { return };
        let last = std::mem::replace(&mut drag.last, position);
        let [from, to] = [last, position].map(|at| lens.to_point(lens.pane.clamp(at)));
        let [first, cell] = [from, to].map(|point| self.nav.shape().cell_at(point));
        match drag.gesture {
            Gesture::PaintIfDragged(_) if first == cell => {}
            Gesture::Paint(terrain) | Gesture::PaintIfDragged(terrain) => {
                drag.gesture = Gesture::Paint(terrain);
                self.paint(first, cell, terrain);
                if terrain == Terrain::GROUND {
                    let mut ids: Vec<_> = self.pieces_at(lens, to).map(|(_, id)| id).collect();
                    ids.sort_unstable();
                    self.commands.queue(Change::Remove(ids));
                }
            }
            Gesture::MoveStart if self.nav.is_open(cell) => self.setup.start = cell,
            Gesture::MoveGoal if self.nav.is_open(cell) => {
                self.commands.run_system_cached_with(pieces::order, cell);
            }
            Gesture::Pan => self.view.pan(position - last),
            Gesture::MoveStart | Gesture::MoveGoal => {}
        }
        if drag.gesture != Gesture::Pan {
            self.playback.finish();
        }
        self.toolbox.drag = Some(drag);
    }

    fn paint(&mut self, from: Cell, to: Cell, terrain: Terrain) {
        let (reach, setup) = (self.toolbox.reach, &self.setup);
        let marked = [
            (setup.mode != Mode::Agents).then_some(setup.start),
            (setup.mode != Mode::Agents || setup.rally).then_some(setup.goal),
        ];
        let spared = |cell: &Cell| terrain == Terrain::WALL && marked.contains(&Some(*cell));
        let shape = self.nav.shape();
        let dab = |middle: Cell| {
            let square = (-reach..=reach)
                .flat_map(move |y| (-reach..=reach).map(move |x| middle + ivec2(x, y)));
            square.filter(move |&cell| {
                shape.centre(cell).distance(shape.centre(middle)) < reach as f32 + 0.5
            })
        };
        let cells = line(from, to).flat_map(dab).filter(|cell| !spared(cell));
        let changed = cells.filter(|&cell| self.nav.get(cell).is_some_and(|old| old != terrain));
        self.commands.queue(Change::Cells(changed.map(|cell| (cell, terrain)).collect()));
    }
}

/// Whether a point is on something the size of a cell, which is never too small to hit.
fn touches(lens: Lens, point: Vec2, centre: Vec2) -> bool {
    point.distance(centre) < (7.0 / lens.zoom).max(0.55)
}

/// Cells that share sides, so that no move slips through a wall drawn along them.
fn line(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let way = to - from;
    std::iter::successors(Some(from), move |&cell| {
        let steps = [way.signum().with_y(0), way.signum().with_x(0)].into_iter();
        let next = steps.filter(|&step| cell != to && step != IVec2::ZERO).map(|step| cell + step);
        next.min_by_key(|&next| (next - from).as_i64vec2().perp_dot(way.as_i64vec2()).abs())
    })
}

pub fn shortcuts(InMut(ui): InMut<Ui>, mut hand: Hand) {
    use egui::Modifiers;
    if ui.ctx().text_edit_focused() {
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
        let mut presses = |key| input.count_and_consume_key(Modifiers::NONE, key) as i32;
        if let Some((tool, _)) = Tool::ALL.into_iter().find(|&(_, key)| presses(key) > 0) {
            hand.toolbox.tool = tool;
        }
        let reach = hand.toolbox.reach + presses(Key::CloseBracket) - presses(Key::OpenBracket);
        hand.toolbox.reach = reach.clamp(0, Toolbox::MAX_REACH);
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
