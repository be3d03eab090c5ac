//! The scenes in which pieces collide.

use bevy_courser::prelude::*;

use super::{chess, walled};
use crate::app::{
    board::Board,
    pieces::{Piece, WhenIdle},
    setup::{Mode, Setup},
};

fn crowd(speed: f32) -> Setup {
    Setup { collisions: true, speed, walker_heuristic: Heuristic::AUTO, ..Setup::default() }
}

/// Pieces that change places with their rivals, again and again.
fn opposed(pairs: impl Iterator<Item = (Cell, Cell)>, knight: bool) -> Vec<Piece> {
    let piece = |home, far, rival| Piece {
        rival,
        when_idle: WhenIdle::Shuttle(far),
        trip: Some((home, far)),
        ..Piece::at(home, knight)
    };
    pairs.flat_map(|(near, far)| [piece(near, far, false), piece(far, near, true)]).collect()
}

pub fn warehouse() -> Board {
    let shelf = |nth: i32| {
        let (left, top) = (4 + nth % 4 * 10, 2 + nth / 4 * 4);
        [left, top, left + 7, top + 1]
    };
    let shelves: Vec<_> = (0..24).map(shelf).collect();
    let mut board = Board::populated(
        walled(46, 26, &shelves),
        &Setup { moves: Moves::Four, ..crowd(4.0) },
        140,
    );
    for piece in &mut board.pieces {
        piece.knight = false;
    }
    board
}

pub fn gate() -> Board {
    let grid = walled(44, 25, &[[21, 0, 22, 9], [21, 15, 22, 24]]);
    let ranks = (0..60).map(|nth| Cell::new(9 - nth / 10 * 3 / 2, 3 + nth % 10 * 2));
    let pieces = opposed(ranks.map(|cell| (cell, cell.with_x(43 - cell.x))), false);
    Board {
        grid,
        setup: Setup { start: Cell::new(5, 5), goal: Cell::new(38, 5), ..crowd(4.5) },
        pieces,
    }
}

pub fn changing_sides() -> Board {
    let mut board = chess(Grid::new(8, 8), (0, 7), (7, 0));
    let ranks = (0..16).map(|nth| Cell::new(nth % 8, 6 + nth / 8));
    board.pieces = opposed(ranks.map(|cell| (cell, cell.with_y(7 - cell.y))), true);
    board.setup = Setup {
        mode: Mode::Agents,
        collisions: true,
        knight_heuristic: Heuristic::AUTO,
        ..board.setup
    };
    board
}
