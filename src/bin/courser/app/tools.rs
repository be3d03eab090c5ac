//! The tools, and what the pointer and the keyboard do with them.

mod gestures;
mod keys;
mod pointer;
mod strokes;

use bevy::prelude::*;
use bevy_courser::prelude::*;
use bevy_egui::egui::Key;

use self::gestures::{Drag, Gesture};
pub use self::{keys::shortcuts, pointer::follow_pointer, strokes::Stroke};
use super::board::terrain::{self, GRASS, MUD, ROAD, WATER};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// Plain ground erases, pieces too.
    Paint(Terrain),
    Agent,
    Knight,
    Goal,
    Portal,
    Select,
    Pan,
}

impl Tool {
    pub const ERASE: Self = Self::Paint(Terrain::GROUND);
    pub const ALL: [(Self, Key); 12] = [
        (Self::Paint(Terrain::WALL), Key::Num1),
        (Self::Paint(ROAD), Key::Num2),
        (Self::Paint(GRASS), Key::Num3),
        (Self::Paint(MUD), Key::Num4),
        (Self::Paint(WATER), Key::Num5),
        (Self::ERASE, Key::E),
        (Self::Agent, Key::A),
        (Self::Knight, Key::K),
        (Self::Goal, Key::G),
        (Self::Portal, Key::T),
        (Self::Select, Key::S),
        (Self::Pan, Key::H),
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::ERASE => "Erase",
            Self::Paint(terrain) => terrain::name(terrain),
            Self::Agent => "Agent",
            Self::Knight => "Knight",
            Self::Goal => "Goal",
            Self::Portal => "Portal",
            Self::Select => "Select",
            Self::Pan => "Pan",
        }
    }

    pub fn hint(self, profile: &Profile) -> String {
        match self {
            Self::ERASE => "Erase terrain, portals and pieces, as a right-drag does".into(),
            Self::Paint(terrain) => match profile.cost(terrain::for_brush(terrain, profile)) {
                Some(cost) => format!("Paint ground that costs {cost} a step"),
                None => "Paint walls".into(),
            },
            Self::Agent => "Add an agent".into(),
            Self::Knight => "Add a chess knight".into(),
            Self::Goal => "Set the goal. You can also drag its flag".into(),
            Self::Portal => "Drag between two cells to join them by a teleporter".into(),
            Self::Select => "Drag a box round some pieces, then click where they should go".into(),
            Self::Pan => "Drag the map, as the middle button or two fingers do".into(),
        }
    }
}

#[derive(Resource)]
pub struct Toolbox {
    pub tool: Tool,
    pub stroke: Stroke,
    /// How many cells the brush reaches from its middle.
    pub reach: i32,
    /// The point of the map under the pointer, and its pane.
    pub hover: Option<(Vec2, usize)>,
    drag: Option<Drag>,
}

impl Toolbox {
    pub const MAX_REACH: i32 = 24;

    /// The first end of a teleporter that is being laid.
    pub fn portal(&self) -> Option<Cell> {
        if let Gesture::Join(from) = self.drag?.gesture { Some(from) } else { None }
    }

    /// The corners of the box that is being drawn round some pieces.
    pub fn selection(&self) -> Option<[Vec2; 2]> {
        if let Gesture::Select(corner) = self.drag?.gesture {
            Some([corner, self.hover?.0])
        } else {
            None
        }
    }

    /// The ends of the line or rectangle that is being dragged.
    pub fn figure(&self, shape: Shape) -> Option<[Cell; 2]> {
        if let Gesture::Figure(_, from) = self.drag?.gesture {
            Some([from, shape.cell_at(self.hover?.0)])
        } else {
            None
        }
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }
}

impl Default for Toolbox {
    fn default() -> Self {
        Self {
            tool: Tool::Paint(Terrain::WALL),
            stroke: Stroke::Brush,
            reach: 0,
            hover: None,
            drag: None,
        }
    }
}
