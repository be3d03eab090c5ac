//! The rules of movement and sight in plain coordinates. It shares no logic with the library.

mod approach;
mod graph;
mod movement;
mod sight;
mod unit;
mod world;

pub use self::{
    approach::{Reach, Target},
    graph::Graph,
    movement::Rules,
    sight::{Certainty, Line},
    unit::{Unit, Vertical},
    world::{Edit, Frame, Spot, World},
};

/// The length of a straight move.
pub const STRAIGHT: u64 = 985 * 24;
/// The price of plain ground.
pub const PLAIN: u64 = 3000;
/// The cost of a straight move on plain ground.
pub const STEP: u64 = STRAIGHT * PLAIN;

pub fn units(cost: bevy_courser::Cost) -> u64 {
    (cost.in_steps() * STEP as f64).round() as u64
}
