//! Tile tables: shortest routes on any costs, where an edit spoils one small tile. The idea is that
//! of Block A\* (Yap and others, 2011) and customizable route planning (Delling and others, 2011).
//!
//! [`tiling`] cuts the map into tiles of 16 × 16 cells that share their borders, so that every move lies
//! inside one. A route enters and leaves a tile only at its *ports*: border cells, and the ends of links.
//! So a [`wavefront`] can search the ports alone, a tile at a time. It crosses a tile by its [`table`]
//! of distances between ports, or if it has none by a [`sweep`] of its cells, with the same result.
//!
//! Distances are integers in vector lanes, so every processor gives the same ones. They stop at
//! [`FAR`](lanes::FAR), which stands for "that much, or no route". Whatever meets it is left to A\*.

#![expect(clippy::inline_always, reason = "vector code gets its instruction set by being inlined")]

mod aim;
mod fill;
mod landmarks;
mod lanes;
mod reach;
mod steps;
mod sweep;
mod table;
mod tables;
#[cfg(test)]
mod tests;
mod tile_search;
mod tiled;
mod tiling;
mod unpack;
mod wavefront;

pub(crate) use self::{
    fill::Fill,
    reach::Reach,
    tile_search::{Outcome, TileSearch},
    tiled::{TileIndex, Tiled},
};
