//! The colours of the app and of its pictures, as sRGB.
//!
//! The ground is dark and quiet so that the route is the brightest thing on screen. Colours that
//! must be told apart differ along blue to yellow or in lightness, which colour blindness spares.

pub type Rgb = [u8; 3];

pub const BACKDROP: Rgb = [0x11, 0x16, 0x1f];
pub const GROUND: Rgb = [0x27, 0x30, 0x3e];
pub const WALL: Rgb = [0x7d, 0x89, 0x9c];
pub const THIN_WALL: Rgb = [0xb4, 0xbe, 0xce];
pub const FENCE: Rgb = [0xb9, 0x8a, 0x55];
pub const CLIFF: Rgb = [0x7f, 0xa8, 0x78];

pub const ROUTE: Rgb = [0xff, 0xd7, 0x5e];
pub const START: Rgb = [0xf4, 0xf7, 0xfb];
pub const GOAL: Rgb = [0xff, 0x7a, 0x5c];
pub const EXPLORED: Rgb = [0x3f, 0x7f, 0xe0];
pub const FRONTIER: Rgb = [0x8f, 0xe6, 0xdc];
/// What the half of a bidirectional search that starts at the goal has explored.
pub const EXPLORED_BACKWARD: Rgb = [0xb0, 0x72, 0x96];

/// The colours that only the app uses.
#[cfg(feature = "app")]
pub mod app {
    use super::Rgb;

    pub const PANEL: Rgb = [0x18, 0x1e, 0x29];
    pub const CONTROL: Rgb = [0x27, 0x30, 0x3f];
    pub const ACCENT: Rgb = [0x2f, 0x62, 0xb4];
    pub const TEXT: Rgb = [0xdd, 0xe3, 0xec];
    pub const QUIET_TEXT: Rgb = [0x96, 0xa2, 0xb5];

    pub const AGENT: Rgb = [0x9c, 0xcd, 0xff];
    pub const KNIGHT: Rgb = [0xf3, 0xe9, 0xd6];
    pub const RIVAL: Rgb = [0xe8, 0x8a, 0x4f];
    pub const INDEX: Rgb = [0xd9, 0x8c, 0xc4];
    pub const PORTAL: Rgb = [0xb9, 0x9c, 0xff];
    pub const DARK_SQUARE: Rgb = [0x24, 0x2d, 0x3b];
    pub const LIGHT_SQUARE: Rgb = [0x39, 0x45, 0x58];

    /// From a low value to a high one.
    pub const RAMP: [Rgb; 3] = [[0x3d, 0x33, 0x8f], [0x2a, 0x7f, 0xb8], [0x6f, 0xcf, 0xb0]];
    /// From an underestimate, through an exact guess, to an overestimate.
    pub const ERROR_RAMP: [Rgb; 3] = [[0x3f, 0x8f, 0xf0], [0x45, 0x4d, 0x5b], [0xe8, 0x6f, 0x3a]];
    /// One for each search of a comparison.
    pub const COMPARED: [Rgb; 4] =
        [[0x6a, 0xae, 0xff], [0xf0, 0xa0, 0x4b], [0x8f, 0xe6, 0xdc], [0xd9, 0x8c, 0xc4]];
}
