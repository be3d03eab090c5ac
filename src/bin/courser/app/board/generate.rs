//! Maps from a seed.

use bevy::prelude::*;
use bevy_courser::prelude::*;
use rand::{RngExt, seq::IndexedRandom};

use super::terrain::{GRASS, MUD, WATER};
use crate::app::random::SeededRng;

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub kind: Kind,
    pub width: u32,
    pub height: u32,
    pub seed: u64,
    pub hexes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Landscape,
    Empty,
    Scatter,
    Maze,
    Rooms,
    Caves,
    Chessboard,
}

impl Kind {
    pub const ALL: [Self; 7] = [
        Self::Landscape,
        Self::Empty,
        Self::Scatter,
        Self::Maze,
        Self::Rooms,
        Self::Caves,
        Self::Chessboard,
    ];
}

impl Default for Recipe {
    fn default() -> Self {
        Self::new(Kind::Landscape, 44, 30, 7)
    }
}

impl Recipe {
    pub const MIN_SIDE: u32 = 3;

    pub fn new(kind: Kind, width: u32, height: u32, seed: u64) -> Self {
        Self { kind, width, height, seed, hexes: false }
    }

    pub fn grid(self) -> Grid {
        let shape = if self.hexes { Shape::Hex(Stagger::OddRows) } else { Shape::Square };
        let bounds = Bounds::new((0, 0), self.width, self.height).unwrap_or_default();
        let rng = &mut SeededRng::new(self.seed);
        let grid = match self.kind {
            Kind::Empty | Kind::Chessboard => Grid::new(self.width, self.height),
            Kind::Scatter => Grid::from_fn(bounds, |_| wall_if(rng.random_bool(0.22))),
            Kind::Landscape => landscape(bounds, rng),
            Kind::Maze => maze(bounds, rng),
            Kind::Rooms => rooms(bounds, rng),
            Kind::Caves => caves(bounds, rng),
        };
        fill_pockets(grid.with_shape(shape), rng)
    }
}

fn wall_if(blocked: bool) -> Terrain {
    if blocked { Terrain::WALL } else { Terrain::GROUND }
}

/// Walls up the cells that are cut off from most of the map, so that no piece starts in one.
fn fill_pockets(grid: Grid, rng: &mut SeededRng) -> Grid {
    let open = grid.terrain().iter().filter(|&&terrain| terrain != Terrain::WALL).count();
    let mut fields =
        (0..4).filter_map(|_| Some(grid.flow_field([rng.open_cell(&grid)?], grid.profile())));
    let mainland = fields
        .find(|field| 2 * grid.bounds().cells().filter_map(|cell| field.cost(cell)).count() > open);
    let Some(mainland) = mainland else { return grid };
    let terrain = |cell| mainland.cost(cell).and(grid.get(cell)).unwrap_or(Terrain::WALL);
    Grid::from_fn(grid.bounds(), terrain).with_shape(grid.shape())
}

/// Smooth hills from 0 to 1, about `spacing` cells apart.
fn noise(bounds: Bounds, spacing: f32, rng: &mut SeededRng) -> impl Fn(Cell) -> f32 + use<> {
    let size = (bounds.max().as_vec2() / spacing).as_ivec2() + 2;
    let knots: Vec<f32> = (0..size.x * size.y).map(|_| rng.random()).collect();
    move |cell| {
        let point = cell.as_vec2() / spacing;
        let (corner, part) = (point.as_ivec2(), point.fract());
        let eased = part * part * (3.0 - 2.0 * part);
        let knot = |x, y| knots[((corner.y + y) * size.x + corner.x + x) as usize];
        let [top, bottom] = [0, 1].map(|y| knot(0, y).lerp(knot(1, y), eased.x));
        top.lerp(bottom, eased.y)
    }
}

/// Lakes with muddy shores, meadows, and ruins.
fn landscape(bounds: Bounds, rng: &mut SeededRng) -> Grid {
    let (broad, fine) = (noise(bounds, 10.0, rng), noise(bounds, 4.0, rng));
    let mut grid = Grid::from_fn(bounds, |cell| match 0.8 * broad(cell) + 0.2 * fine(cell) {
        ..0.25 => WATER,
        ..0.31 => MUD,
        0.64.. => GRASS,
        _ => Terrain::GROUND,
    });
    let block = IVec2::new(11, 10);
    let blocks = bounds.cells().filter(|cell| *cell % block == IVec2::ZERO);
    for corner in blocks {
        let min = corner + rng.cell_between(IVec2::ONE, IVec2::new(3, 2));
        let max = corner + block - rng.cell_between(IVec2::splat(2), IVec2::new(4, 3));
        let corners = [min, min.with_x(max.x), max, max.with_x(min.x)];
        let fallen = rng.random_range(0..4);
        for side in (1..rng.random_range(3..=4)).map(|nth| fallen + nth) {
            let (from, to) = (corners[side % 4], corners[(side + 1) % 4]);
            let length = (to - from).abs().max_element();
            let door = if length > 4 && rng.random_bool(0.3) { length / 2 } else { -1 };
            for cell in
                (0..=length).filter(|&at| at != door).map(|at| from + (to - from).signum() * at)
            {
                if matches!(grid.get(cell), Some(Terrain::GROUND | GRASS)) {
                    grid.set(cell, Terrain::WALL);
                }
            }
        }
    }
    grid
}

/// A depth-first maze, with a few extra gaps so that there is more than one way.
fn maze(bounds: Bounds, rng: &mut SeededRng) -> Grid {
    let mut grid = Grid::from_fn(bounds, |cell| wall_if(cell != Cell::ZERO));
    let mut path = vec![Cell::ZERO];
    while let Some(&cell) = path.last() {
        let unvisited = |side: &IVec2| grid.get(cell + 2 * side) == Some(Terrain::WALL);
        let ways: Vec<_> = SIDES.into_iter().filter(unvisited).collect();
        if let Some(&side) = ways.choose(&mut **rng) {
            grid.fill(cell + side, cell + 2 * side, Terrain::GROUND);
            path.push(cell + 2 * side);
        } else {
            path.pop();
        }
    }
    for cell in bounds.cells().filter(|cell| (cell.x + cell.y) % 2 == 1) {
        if rng.random_bool(0.06) {
            grid.set(cell, Terrain::GROUND);
        }
    }
    grid
}

/// Splits the map in two again and again, with a door or two in each wall.
fn rooms(bounds: Bounds, rng: &mut SeededRng) -> Grid {
    let mut grid = Grid::new(bounds.width(), bounds.height());
    let smallest = 5 + bounds.max().min_element() / 100;
    let (mut rooms, mut doors) = (vec![(bounds.min(), bounds.max())], Vec::new());
    while let Some((min, max)) = rooms.pop() {
        let size = max - min;
        let (across, along) =
            if size.x > size.y { (IVec2::X, IVec2::Y) } else { (IVec2::Y, IVec2::X) };
        if size.dot(across) < 2 * smallest {
            continue;
        }
        let from = min + across * rng.random_range(smallest - 1..=size.dot(across) - smallest + 1);
        let to = from + along * size;
        grid.fill(from, to, Terrain::WALL);
        for _ in 0..=size.dot(along) / (3 * smallest) {
            let door = rng.cell_between(from, (to - along).max(from));
            doors.push((door, door + along));
        }
        rooms.extend([(min, to - across), (from + across, max)]);
    }
    // Two cells wide, so that a later wall cannot close one.
    for (from, to) in doors {
        grid.fill(from, to, Terrain::GROUND);
    }
    grid
}

/// Winding tunnels where one noise is middling, and caverns where another is high.
fn caves(bounds: Bounds, rng: &mut SeededRng) -> Grid {
    let scale = (bounds.max().min_element() as f32 / 30.0).max(1.0).sqrt();
    let [tunnels, caverns, rough] = [7.0, 9.0, 2.5].map(|size| noise(bounds, size * scale, rng));
    Grid::from_fn(bounds, |cell| {
        let ripple = 0.12 * (rough(cell) - 0.5);
        wall_if((tunnels(cell) + ripple - 0.5).abs() > 0.14 && caverns(cell) + ripple < 0.6)
    })
}
