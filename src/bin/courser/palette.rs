//! The colours of the app and of its pictures, as sRGB.
//!
//! The ground is dark and quiet so that the route is the brightest thing on screen. Colours that
//! must be told apart differ along blue to yellow or in lightness, which colour blindness spares.

pub type Rgb = [u8; 3];

pub const BACKDROP: Rgb = [0x11, 0x16, 0x1f];
pub const GROUND: Rgb = [0x27, 0x30, 0x3e];
pub const WALL: Rgb = [0x7d, 0x89, 0x9c];

pub const ROUTE: Rgb = [0xff, 0xd7, 0x5e];
pub const START: Rgb = [0xf4, 0xf7, 0xfb];
pub const GOAL: Rgb = [0xff, 0x7a, 0x5c];
pub const EXPLORED: Rgb = [0x3f, 0x7f, 0xe0];
pub const FRONTIER: Rgb = [0x8f, 0xe6, 0xdc];
/// What the half of a bidirectional search that starts at the goal has explored.
pub const EXPLORED_BACKWARD: Rgb = [0xb0, 0x72, 0x96];
