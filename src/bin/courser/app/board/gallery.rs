//! The gallery: boards that each make one point.

mod crowds;

use bevy_courser::prelude::*;

use super::{
    Board, FIRST_CROWD,
    generate::{Kind, Recipe},
    terrain::{MUD, ROAD, WATER},
};
use crate::app::{
    pieces::{self, Piece, WhenIdle},
    setup::{Mode, SearchConfig, Setup},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Demo {
    /// Agents and knights on a landscape that you can paint on
    #[default]
    Ruins,
    /// A 5 × 5 grid, with G, H and F in every cell
    FiveByFive,
    /// A U-shaped wall that lures a search in
    Trap,
    /// A cheap road around a costly swamp
    Swamp,
    /// A maze, where a heuristic helps little
    Maze,
    /// Manhattan, Euclidean and Chebyshev side by side
    Heuristics,
    /// Knights attack one square of a chessboard
    Knights,
    /// The contest heuristic for knights, and where it is wrong
    Contest,
    /// A search on hexes
    Hexes,
    /// Jump point search and landmarks against plain A*
    Engines,
    /// Robots that never collide, in the aisles of a warehouse
    Warehouse,
    /// Two armies cross through one gate
    Gate,
    /// Two sides of knights change places
    ChangingSides,
    /// 10,000 agents on 1024 × 1024 cells, with live plots
    TenThousand,
}

impl Demo {
    pub fn title(self) -> &'static str {
        match self {
            Self::Ruins => "Agents in the ruins",
            Self::FiveByFive => "Five by five",
            Self::Trap => "The U-shaped trap",
            Self::Swamp => "Swamp and road",
            Self::Maze => "A maze",
            Self::Heuristics => "Three heuristics",
            Self::Knights => "The knight attack",
            Self::Contest => "The contest heuristic",
            Self::Hexes => "Hexes",
            Self::Engines => "Jumps and landmarks",
            Self::Warehouse => "A warehouse",
            Self::Gate => "Two armies, one gate",
            Self::ChangingSides => "Knights change sides",
            Self::TenThousand => "Ten thousand agents",
        }
    }

    fn caption(self) -> [&'static str; 2] {
        match self {
            Self::Ruins => [
                "Blue marks every cell that A* explored to find the yellow route.",
                "Drag a wall across that route. Then pick another heuristic, and watch the blue change.",
            ],
            Self::FiveByFive => [
                "G is the cost so far, H is a guess at the rest, and A* always takes the lowest F = G + H.",
                "Step with the arrow keys, and point at a cell to have its numbers explained.",
            ],
            Self::Trap => [
                "The heuristic cannot see walls, so the search fills the trap before it goes round.",
                "Colour by Error to see where the guess is worst, or raise the weight.",
            ],
            Self::Swamp => [
                "Mud costs 3 and road costs ½, so the cheapest route is not the one with fewest moves.",
                "Switch to breadth-first, which wades straight in. Then cut the road with a wall.",
            ],
            Self::Maze => [
                "In a maze, near the goal is seldom near by foot, so A* gains little on breadth-first.",
                "Right-drag to break some walls, and see A* pull ahead.",
            ],
            Self::Heuristics => [
                "A higher guess explores less. Manhattan guesses too high for diagonal moves, and errs.",
                "Switch to four-way moves, where Manhattan is both the quickest and right.",
            ],
            Self::Knights => [
                "Each square shows the fewest moves to the flag, and each knight the moves it has left.",
                "Drag the flag, or block squares: knights leap over walls, but cannot land on one.",
            ],
            Self::Contest => [
                "Squared distance ÷ 5 explores little, but it overestimates, and here takes two extra moves.",
                "The exact knight distance is both quick and right. Drag the flag to try other squares.",
            ],
            Self::Engines => [
                "Jump point search queues only the cells where a route can turn. Landmarks know of walls.",
                "All three routes are shortest. Tick the random queries to see what each saves on average.",
            ],
            Self::Warehouse => [
                "No two robots ever share a cell. Each routes round the others, so lanes form.",
                "Close an aisle with a wall, or add pieces until the arrivals stop growing.",
            ],
            Self::Gate => [
                "Each agent asks the one in its way to step aside, and that one asks the next.",
                "Narrow the gate, or pick Select, drag a box round some agents and click to send them off.",
            ],
            Self::ChangingSides => [
                "A knight may leap over others, but it lands only on a square that has been left free.",
                "Block some squares in the middle, and watch them take turns.",
            ],
            Self::TenThousand => [
                "Routes come from searches at first, and from an index once those have paid for building one.",
                "Paint a wall: agents reroute at once, and the index follows later. Zoom in with the wheel.",
            ],
            Self::Hexes => [
                "A hex has six neighbours, all one step away, so the hex distance is exact in the open.",
                "Try Manhattan, which is made for squares, and ask to see where it fails.",
            ],
        }
    }

    pub fn board(self) -> Board {
        let mut board = match self {
            Self::Ruins => ruins(),
            Self::FiveByFive => five_by_five(),
            Self::Trap => lab(
                walled(34, 23, &[[13, 5, 21, 5], [21, 5, 21, 17], [13, 17, 21, 17]]),
                (5, 11),
                (29, 11),
            ),
            Self::Swamp => swamp(),
            Self::Maze => {
                let mut board = lab(Recipe::new(Kind::Maze, 31, 27, 3).grid(), (0, 0), (30, 26));
                (board.setup.mode, board.setup.moves) = (Mode::Compare, Moves::Four);
                board.setup.compared = SearchConfig::blind_against_a_star();
                board
            }
            Self::Heuristics => {
                let walls = [[6, 7, 13, 7], [13, 7, 13, 15], [3, 17, 8, 17]];
                let mut board = lab(walled(20, 24, &walls), (3, 2), (16, 21));
                board.setup.mode = Mode::Compare;
                board
            }
            Self::Knights => knight_attack(),
            Self::Contest => {
                let mut board = chess(walled(8, 8, &[[3, 3, 4, 4], [5, 1, 5, 1]]), (0, 7), (6, 3));
                board.setup.mode = Mode::Compare;
                board
            }
            Self::Engines => {
                let mut board = lab(Recipe::new(Kind::Rooms, 30, 38, 4).grid(), (2, 2), (27, 35));
                (board.setup.mode, board.setup.compared) = (Mode::Compare, SearchConfig::engines());
                board
            }
            Self::Warehouse => crowds::warehouse(),
            Self::Gate => crowds::gate(),
            Self::ChangingSides => crowds::changing_sides(),
            Self::TenThousand => ten_thousand(),
            Self::Hexes => {
                let recipe = Recipe { hexes: true, ..Recipe::new(Kind::Landscape, 30, 22, 12) };
                let mut board = Board::populated(recipe.grid(), &Setup::default(), FIRST_CROWD);
                (board.setup.mode, board.setup.walker_heuristic) = (Mode::Watch, Heuristic::HEX);
                board.setup.watched.heuristic = Heuristic::HEX;
                board.setup.knight_heuristic = Heuristic::AUTO;
                board
            }
        };
        board.setup.caption = Some(self.caption());
        board
    }
}

/// Plain ground with rectangles of wall, each given by two corners.
fn walled(width: u32, height: u32, walls: &[[i32; 4]]) -> Grid {
    let mut grid = Grid::new(width, height);
    for &[left, top, right, bottom] in walls {
        grid.fill((left, top), (right, bottom), Terrain::WALL);
    }
    grid
}

fn lab(grid: Grid, start: (i32, i32), goal: (i32, i32)) -> Board {
    let (start, goal) = (start.into(), goal.into());
    let setup = Setup { mode: Mode::Watch, start, goal, ..Setup::default() };
    Board {
        grid,
        setup,
        pieces: vec![Piece { trip: Some((start, goal)), ..Piece::at(start, false) }],
    }
}

fn chess(grid: Grid, start: (i32, i32), goal: (i32, i32)) -> Board {
    let mut board = lab(grid, start, goal);
    (board.setup.chequered, board.setup.moves) = (true, Moves::Knight);
    board.setup.watched = SearchConfig::a_star(Heuristic::KNIGHT);
    board.setup.compared = SearchConfig::contest();
    board
}

fn ruins() -> Board {
    let mut board = Board::populated(Recipe::default().grid(), &Setup::default(), FIRST_CROWD);
    let (start, goal) = (Cell::new(11, 14), Cell::new(29, 24));
    (board.setup.start, board.setup.goal) = (start, goal);
    board.pieces[0] = Piece { trip: Some((start, goal)), ..Piece::at(start, false) };
    board
}

fn five_by_five() -> Board {
    let mut board = lab(walled(5, 5, &[[1, 1, 3, 1], [1, 3, 3, 3]]), (0, 0), (4, 4));
    (board.setup.moves, board.setup.walker_heuristic) = (Moves::Four, Heuristic::MANHATTAN);
    board.setup.watched = SearchConfig::a_star(Heuristic::MANHATTAN);
    board
}

fn swamp() -> Board {
    let bounds = Bounds::new((0, 0), 34, 23).unwrap_or_default();
    let mut grid = Grid::from_fn(bounds, |cell| {
        let from_middle = (cell - Cell::new(17, 13)) * Cell::new(3, 4);
        match from_middle.length_squared() + 14 * ((cell.x * 5 + cell.y * 3) % 7) {
            ..200 => WATER,
            200..1050 => MUD,
            _ => Terrain::GROUND,
        }
    });
    for ends in [(3, 9), (3, 2), (30, 2), (30, 10)].windows(2) {
        grid.fill(ends[0], ends[1], ROAD);
    }
    lab(grid, (3, 12), (30, 13))
}

fn knight_attack() -> Board {
    let mut board =
        chess(walled(8, 8, &[[2, 2, 2, 2], [5, 5, 5, 5], [6, 2, 6, 2]]), (0, 7), (4, 3));
    let homes = [(6, 5), (0, 7), (0, 0), (7, 7), (7, 0), (2, 5)];
    let knight =
        |home: (i32, i32)| Piece { when_idle: WhenIdle::Stay, ..Piece::at(home.into(), true) };
    board.pieces = homes.map(knight).into();
    let setup =
        Setup { mode: Mode::Agents, rally: true, heat_map: true, speed: 1.2, ..board.setup };
    Board { setup, ..board }
}

fn ten_thousand() -> Board {
    let setup =
        Setup { walker_heuristic: Heuristic::AUTO, speed: 30.0, plots: true, ..Setup::default() };
    let mut board =
        Board::populated(Recipe::new(Kind::Caves, 1024, 1024, 2).grid(), &setup, pieces::MOST);
    for piece in &mut board.pieces {
        piece.knight = false;
    }
    board
}
