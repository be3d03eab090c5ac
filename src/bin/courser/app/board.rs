//! The map with everything on it, as a value that can be opened and put back.

pub mod gallery;
pub mod generate;
pub mod history;
pub mod terrain;

use bevy::prelude::*;
use bevy_courser::prelude::*;

use super::{
    canvas::camera::MapCamera,
    documents,
    lab::playback::Playback,
    pieces::{self, Piece, Roster, arrivals::Arrivals},
    random::SeededRng,
    setup::Setup,
    tools::Toolbox,
};

/// The largest map is this many cells a side. A trace of it takes about 400 MB.
pub const MAX_SIDE: u32 = 2048;
/// How many pieces a map begins with.
pub const FIRST_CROWD: usize = 9;

pub fn plugin(app: &mut App) {
    // One unit a cell, so that a piece's `Transform` is a point of `Shape::centre`.
    app.world_mut().spawn(NavGrid::default().with_layout(Layout::new(1.0)));
}

pub struct Board {
    pub grid: Grid,
    pub setup: Setup,
    pub pieces: Vec<Piece>,
}

impl Board {
    /// A map with wandering pieces, and a start and a goal that a route joins.
    pub fn populated(grid: Grid, like: &Setup, count: usize) -> Self {
        let grid = grid.with_profile(like.profile(like.moves.clone()));
        let mut rng = SeededRng::default();
        let pieces = (0..count).filter_map(|nth| Piece::wanderer(nth, &grid, &mut rng)).collect();
        let (start, goal) = far_apart(&grid, &mut rng);
        Self {
            grid,
            setup: Setup { start, goal, caption: None, files: default(), ..like.clone() },
            pieces,
        }
    }

    /// Takes the place of the present board, and returns that.
    pub fn open(self, world: &mut World) -> Self {
        documents::keep_draft(world);
        let pieces = pieces::remove(world, |_| true);
        let grid = self.grid.with_profile(self.setup.profile(self.setup.moves.clone()));
        let grid = std::mem::replace(&mut **nav_mut(world), grid);
        let setup = std::mem::replace(&mut *world.resource_mut::<Setup>(), self.setup);
        world.resource_mut::<Roster>().selected = None;
        for piece in self.pieces {
            piece.spawn(world);
        }
        world.insert_resource(Arrivals::default());
        world.resource_mut::<MapCamera>().fit();
        // On a large map, a stroke one cell wide would not show.
        let side = nav_mut(world).bounds().width() as i32;
        world.resource_mut::<Toolbox>().reach = (side / 300).min(Toolbox::MAX_REACH);
        world.resource_mut::<Playback>().restart();
        Self { grid: grid.without_indexes(), setup, pieces }
    }

    /// A copy of the board that is open.
    pub fn present(world: &mut World) -> Self {
        let mut pieces = world.query::<(&Piece, &Journey)>();
        let mut pieces: Vec<_> =
            pieces.iter(world).map(|(piece, journey)| piece.as_it_stands(journey)).collect();
        pieces.sort_by_key(|piece| piece.id);
        Self {
            grid: Grid::clone(&nav_mut(world)),
            setup: world.resource::<Setup>().clone(),
            pieces,
        }
    }
}

pub fn nav_mut(world: &mut World) -> Mut<'_, NavGrid> {
    let nav = world.query_filtered::<Entity, With<NavGrid>>().single(world).ok();
    nav.and_then(|nav| world.get_mut(nav)).expect("the plugin spawns one grid, and it stays")
}

/// Two connected cells, the first on the left of the map and the second on the right.
fn far_apart(grid: &Grid, rng: &mut SeededRng) -> (Cell, Cell) {
    let bounds = grid.bounds();
    let inset = (bounds.max() - bounds.min()) / IVec2::new(8, 4);
    let near = |cell| grid.nearest_open(cell, grid.profile()).unwrap_or(cell);
    let (start, goal) = (near(bounds.min() + inset), near(bounds.max() - inset));
    let others = (0..12).filter_map(|_| rng.open_cell(grid).zip(rng.open_cell(grid)));
    let mut pairs = std::iter::once((start, goal)).chain(others);
    pairs.find(|&(a, b)| a != b && grid.route(a, b).is_ok()).unwrap_or((start, goal))
}
