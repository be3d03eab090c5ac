//! What the panel has chosen.

use bevy::prelude::*;
use bevy_courser::{Algorithm, prelude::*};
use serde::{Deserialize, Serialize};

use super::{board::terrain, documents::Files};

#[derive(Resource, Clone, Debug, PartialEq)]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own in the panel")]
pub struct Setup {
    pub mode: Mode,
    /// What a scene asks the user to try.
    pub caption: Option<[&'static str; 2]>,
    /// Whether the ground is drawn as a chessboard.
    pub chequered: bool,
    pub moves: Moves,
    /// What each terrain costs. Its moves are not used.
    pub costs: Profile,
    pub files: Files,

    pub walker_heuristic: Heuristic,
    pub knight_heuristic: Heuristic,
    /// In cells a second.
    pub speed: f32,
    pub paused: bool,
    /// Whether pieces keep out of each other's way.
    pub collisions: bool,
    /// Whether every piece makes for [`goal`](Self::goal).
    pub rally: bool,
    /// Whether to show the cost from every cell to the selected piece's goal.
    pub heat_map: bool,
    /// Whether a rally follows one flow field, which is then drawn.
    pub flow: bool,
    /// How wide the agents are, in cells.
    pub size: u32,
    /// The budget for which to show where the selected piece can get to, or 0.
    pub range: u32,

    pub start: Cell,
    pub goal: Cell,
    pub watched: SearchConfig,
    pub compared: Vec<SearchConfig>,
    pub colouring: Colouring,

    /// Whether to plot the work being done.
    pub plots: bool,
    /// Whether to draw what the grid has prepared.
    pub index_shown: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// Pieces travel, through the plugin.
    Agents,
    /// One search, step by step.
    Watch,
    /// Several searches side by side.
    Compare,
}

/// One way to search.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchConfig {
    pub algorithm: Algorithm,
    pub heuristic: Heuristic,
}

/// What the tint of a cell stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Colouring {
    State,
    G,
    H,
    F,
    Order,
    Error,
    /// The true cost to the goal.
    Distance,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            mode: Mode::Agents,
            caption: None,
            chequered: false,
            moves: Moves::EIGHT,
            costs: terrain::usual_costs(),
            files: Files::default(),
            walker_heuristic: Heuristic::OCTILE,
            knight_heuristic: Heuristic::KNIGHT,
            speed: 3.0,
            paused: false,
            collisions: false,
            rally: false,
            heat_map: false,
            flow: false,
            size: 1,
            range: 0,
            start: Cell::ZERO,
            goal: Cell::ZERO,
            watched: SearchConfig::a_star(Heuristic::OCTILE),
            compared: SearchConfig::three_heuristics(),
            colouring: Colouring::State,
            plots: false,
            index_shown: false,
        }
    }
}

impl Setup {
    /// The searches that the lab shows: none while pieces travel.
    pub fn searches(&self) -> &[SearchConfig] {
        match self.mode {
            Mode::Agents => &[],
            Mode::Watch => std::slice::from_ref(&self.watched),
            Mode::Compare => &self.compared,
        }
    }

    /// Whether a piece leaps: a knight always does, and any piece if the moves are a knight's.
    pub fn leaps(&self, knight: bool) -> bool {
        knight || self.moves == Moves::Knight
    }

    pub fn size_of(&self, knight: bool) -> u32 {
        if self.leaps(knight) { 1 } else { self.size }
    }

    /// Whether to tint the cells that were searched. In a crowd that leaves the heuristic to the
    /// plugin, they would only be noise.
    pub fn shows_search(&self) -> bool {
        let is_crowd = self.collisions && *self.heuristic_of(false) == Heuristic::AUTO;
        self.mode != Mode::Agents || !is_crowd || self.heat_map
    }

    pub fn profile(&self, moves: Moves) -> Profile {
        self.costs.clone().with_moves(moves)
    }

    /// Picks the heuristics that suit a shape of cell.
    pub fn suit(&mut self, shape: Shape) {
        (self.walker_heuristic, self.knight_heuristic) = match shape {
            Shape::Square => (Heuristic::OCTILE, Heuristic::KNIGHT),
            _ => (Heuristic::HEX, Heuristic::AUTO),
        };
        self.watched.heuristic = self.heuristic_of(false).clone();
    }

    /// The profile of a travelling piece.
    pub fn profile_of(&self, knight: bool) -> Profile {
        let profile = self.profile(if knight { Moves::Knight } else { self.moves.clone() });
        profile.clone().with_size(self.size_of(knight)).unwrap_or(profile)
    }

    pub fn heuristic_of(&self, knight: bool) -> &Heuristic {
        if self.leaps(knight) { &self.knight_heuristic } else { &self.walker_heuristic }
    }
}

impl SearchConfig {
    pub const MOST: usize = 4;

    pub fn a_star(heuristic: Heuristic) -> Self {
        Self { algorithm: Algorithm::AStar, heuristic }
    }

    pub fn three_heuristics() -> Vec<Self> {
        [Heuristic::MANHATTAN, Heuristic::EUCLIDEAN, Heuristic::CHEBYSHEV].map(Self::a_star).into()
    }

    pub fn blind_against_a_star() -> Vec<Self> {
        let a_star = Self::a_star(Heuristic::AUTO);
        vec![Self { algorithm: Algorithm::BreadthFirst, ..a_star.clone() }, a_star]
    }

    pub fn engines() -> Vec<Self> {
        let plain = Self::a_star(Heuristic::OCTILE);
        vec![
            plain.clone(),
            Self { algorithm: Algorithm::JumpPoint, ..plain },
            Self::a_star(Heuristic::LANDMARKS),
        ]
    }

    /// The programming contests' favourite, which counts 5 for each leap, against the exact one.
    pub fn contest() -> Vec<Self> {
        [Heuristic::EUCLIDEAN_SQUARED.weighted(0.2), Heuristic::KNIGHT].map(Self::a_star).into()
    }

    pub fn request(&self, start: Cell, goal: Cell) -> Request {
        Request::new(start, goal)
            .with_algorithm(self.algorithm)
            .with_heuristic(self.heuristic.clone())
    }

    pub fn title(&self) -> String {
        let (algorithm, heuristic) = (describe(self.algorithm).0, &self.heuristic);
        let name = explain(heuristic).0;
        if !self.algorithm.uses_heuristic() {
            algorithm.into()
        } else if *heuristic == heuristic.clone().weighted(1.0) {
            format!("{algorithm} · {name}")
        } else {
            format!("{algorithm} · {name} × {}", heuristic.weight())
        }
    }
}

/// An algorithm's name in the panel, and one line about it.
pub fn describe(algorithm: Algorithm) -> (&'static str, &'static str) {
    match algorithm {
        Algorithm::BreadthFirst => ("Breadth-first", "Fewest moves first, whatever they cost"),
        Algorithm::Dijkstra => ("Dijkstra", "Lowest G first: cheapest so far, in every direction"),
        Algorithm::Greedy => ("Greedy", "Lowest H first: whatever looks nearest to the goal"),
        Algorithm::Bidirectional => ("Bidirectional", "A* from both ends, until they meet"),
        Algorithm::JumpPoint => {
            ("Jump point", "A* that leaps to where walls end. It needs even ground, on squares")
        }
        _ => ("A*", "Lowest F = G + H first. Raise the weight for weighted A*"),
    }
}

/// A heuristic's name in the panel, and one line about it.
pub fn explain(heuristic: &Heuristic) -> (&'static str, &'static str) {
    match heuristic.name() {
        "zero" => ("Zero", "No guess at all, which makes A* into Dijkstra's algorithm"),
        "manhattan" => ("Manhattan", "Columns plus rows: exact for four-way moves"),
        "euclidean" => ("Euclidean", "The straight line"),
        "chebyshev" => ("Chebyshev", "The greater of columns and rows"),
        "octile" => ("Octile", "Diagonal steps, then straight ones: exact for eight-way moves"),
        "euclidean-squared" => ("Squared", "The straight line squared: a wild overestimate"),
        "hex" => ("Hex", "Steps between hexes"),
        "knight" => ("Knight", "A knight's fewest leaps on an open board"),
        "landmarks" => {
            ("Landmarks", "Worked out from true distances to a few far cells, so it knows of walls")
        }
        _ => ("Auto", "What a game gets: the quickest way to a shortest route"),
    }
}
