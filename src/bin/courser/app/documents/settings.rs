//! A board as the scene of a `.courser` file.

use anyhow::{Result, ensure};
use bevy_courser::{
    formats::{SavedAgent, Scene},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use crate::app::{
    board::{Board, FIRST_CROWD, MAX_SIDE, terrain},
    pieces::{self, Piece, WhenIdle},
    setup::{Colouring, Mode, SearchConfig, Setup},
};

/// What a file leaves out stays as the app would have it.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Settings {
    mode: Option<Mode>,
    start: Option<Cell>,
    goal: Option<Cell>,
    speed: Option<f64>,
    size: Option<u32>,
    range: Option<u32>,
    colouring: Option<Colouring>,
    /// The names of the switches that are on.
    switches: Option<Vec<String>>,
    agents: Option<SavedSearch>,
    knights: Option<SavedSearch>,
    watched: Option<SavedSearch>,
    compared: Option<Vec<SavedSearch>>,
}

#[derive(Serialize, Deserialize)]
struct SavedSearch {
    algorithm: Option<String>,
    heuristic: String,
    weight: Option<f64>,
}

/// Without the digits that widening would add.
fn tidy(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

impl SavedSearch {
    fn by(heuristic: &Heuristic) -> Self {
        let weight =
            (*heuristic != heuristic.clone().weighted(1.0)).then(|| tidy(heuristic.weight()));
        Self { algorithm: None, heuristic: heuristic.name().into(), weight }
    }

    fn of(config: &SearchConfig) -> Self {
        Self { algorithm: Some(config.algorithm.name().into()), ..Self::by(&config.heuristic) }
    }

    fn config(&self) -> Result<SearchConfig> {
        let heuristic =
            self.heuristic.parse::<Heuristic>()?.weighted(self.weight.unwrap_or(1.0) as f32);
        Ok(SearchConfig {
            algorithm: self.algorithm.as_deref().unwrap_or("astar").parse()?,
            heuristic,
        })
    }
}

fn switches(setup: &mut Setup) -> [(&'static str, &mut bool); 8] {
    [
        ("chessboard", &mut setup.chequered),
        ("collisions", &mut setup.collisions),
        ("flow-field", &mut setup.flow),
        ("heat-map", &mut setup.heat_map),
        ("index", &mut setup.index_shown),
        ("one-flag", &mut setup.rally),
        ("paused", &mut setup.paused),
        ("plots", &mut setup.plots),
    ]
}

impl Settings {
    fn of(mut setup: Setup) -> Self {
        let on = switches(&mut setup)
            .into_iter()
            .filter(|switch| *switch.1)
            .map(|switch| switch.0.into());
        Self {
            switches: Some(on.collect()),
            mode: Some(setup.mode),
            start: Some(setup.start),
            goal: Some(setup.goal),
            speed: Some(tidy(setup.speed)),
            size: Some(setup.size),
            range: Some(setup.range),
            colouring: Some(setup.colouring),
            agents: Some(SavedSearch::by(&setup.walker_heuristic)),
            knights: Some(SavedSearch::by(&setup.knight_heuristic)),
            watched: Some(SavedSearch::of(&setup.watched)),
            compared: Some(setup.compared.iter().map(SavedSearch::of).collect()),
        }
    }

    fn apply(self, setup: &mut Setup, bounds: Bounds) -> Result<()> {
        let inside = |cell: Option<Cell>| cell.filter(|&cell| bounds.contains(cell));
        setup.mode = self.mode.unwrap_or(setup.mode);
        setup.start = inside(self.start).unwrap_or(setup.start);
        setup.goal = inside(self.goal).unwrap_or(setup.goal);
        setup.speed = self
            .speed
            .filter(|speed| !speed.is_nan())
            .map_or(setup.speed, |speed| speed.clamp(0.5, 60.0) as f32);
        setup.size = self.size.map_or(setup.size, |size| size.clamp(1, 4));
        setup.range = self.range.map_or(setup.range, |range| range.min(30));
        setup.colouring = self.colouring.unwrap_or(setup.colouring);
        for (name, switch) in switches(setup) {
            *switch = self.switches.iter().flatten().any(|on| on == name);
        }
        for (heuristic, search) in [
            (&mut setup.walker_heuristic, self.agents),
            (&mut setup.knight_heuristic, self.knights),
        ] {
            *heuristic = search
                .map_or(Ok(heuristic.clone()), |search| search.config().map(|it| it.heuristic))?;
        }
        setup.watched = self.watched.map_or(Ok(setup.watched.clone()), |search| search.config())?;
        if let Some(searches) = self.compared.filter(|searches| !searches.is_empty()) {
            setup.compared = searches
                .iter()
                .take(SearchConfig::MOST)
                .map(SavedSearch::config)
                .collect::<Result<_>>()?;
        }
        Ok(())
    }
}

fn saved(piece: &Piece) -> SavedAgent {
    let mut agent = SavedAgent::at(piece.home);
    agent.goal = match piece.when_idle {
        WhenIdle::Shuttle(far) => Some(far),
        _ => piece.trip.map(|(_, goal)| goal),
    };
    let tags = [
        ("knight", piece.knight),
        ("rival", piece.rival),
        ("wanders", piece.when_idle == WhenIdle::Wander),
        ("shuttles", matches!(piece.when_idle, WhenIdle::Shuttle(_))),
    ];
    agent.tags = tags.into_iter().filter(|tag| tag.1).map(|tag| tag.0.into()).collect();
    agent
}

fn piece(agent: &SavedAgent) -> Piece {
    let has = |wanted: &str| agent.tags.iter().any(|tag| tag == wanted);
    let when_idle = match agent.goal.filter(|_| has("shuttles")) {
        Some(far) => WhenIdle::Shuttle(far),
        None if has("wanders") => WhenIdle::Wander,
        None => WhenIdle::Stay,
    };
    let trip = agent.goal.map(|goal| (agent.at, goal));
    Piece { rival: has("rival"), when_idle, trip, ..Piece::at(agent.at, has("knight")) }
}

impl Board {
    pub fn into_scene(self) -> Scene<Settings> {
        let grid = self.grid.with_profile(self.setup.profile(self.setup.moves.clone()));
        let mut scene = Scene::new(grid, Settings::of(self.setup));
        scene.agents = self.pieces.iter().map(saved).collect();
        scene
    }

    /// A map that nobody has set up gets a few pieces, and a start and a goal.
    pub fn from_scene(scene: Scene<Settings>) -> Result<Self> {
        let (bounds, count) = (scene.grid.bounds(), scene.agents.len());
        ensure!(
            bounds.area() <= (MAX_SIDE as usize).pow(2),
            "the map has {} × {} cells, and the app shows at most as many as {MAX_SIDE} × {MAX_SIDE}; \
             the commands take larger maps",
            bounds.width(),
            bounds.height()
        );
        ensure!(
            count <= pieces::MOST,
            "it has {count} agents, and the app shows at most {}",
            pieces::MOST
        );
        let (moves, costs) =
            (scene.grid.profile().moves().clone(), terrain::costs_for(&scene.grid));
        let mut like =
            Setup { moves, costs, size: scene.grid.profile().size().min(4), ..Setup::default() };
        like.suit(scene.grid.shape());
        let is_bare = scene.settings.mode.is_none() && count == 0;
        let mut board = Self::populated(scene.grid, &like, if is_bare { FIRST_CROWD } else { 0 });
        board.pieces.extend(scene.agents.iter().map(piece));
        scene.settings.apply(&mut board.setup, bounds)?;
        Ok(board)
    }
}
