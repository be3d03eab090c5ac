//! Where a grid lies in the plane of its cells.

use bevy_courser::{Cell, Grid};
use glam::Vec2;

/// The lowest and highest corner of the box around every cell.
pub fn span(grid: &Grid) -> [Vec2; 2] {
    let (min, max) = (grid.bounds().min(), grid.bounds().max());
    // Of two lines of hexes, one is shifted.
    let outermost = [min, (min + Cell::ONE).min(max), max, (max - Cell::ONE).max(min)];
    let corners = outermost.into_iter().flat_map(|cell| grid.shape().corners(cell));
    corners
        .fold([Vec2::MAX, Vec2::MIN], |[least, most], corner| [least.min(corner), most.max(corner)])
}
