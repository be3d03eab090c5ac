//! Holds the work that is charged against the time that is taken, and times the worst ticks of hard games.

use bevy::prelude::*;
use bevy_courser::{Algorithm, Search, Status, prelude::*};

use crate::{
    maps::{self, PATCHES},
    plugin::headless,
    storeys,
    table::{Table, percentile, timed},
};

const DANGER: CostLayer = CostLayer(0);

fn marsh(side: u32) -> Grid {
    maps::weighted(&maps::town(side), PATCHES)
}

fn with(grid: &Grid, change: impl Fn(Profile) -> Profile) -> Grid {
    grid.clone().with_profile(change(grid.profile().clone()))
}

pub fn work() {
    let (town, marsh) = (maps::town(512), marsh(512));
    let many: Vec<_> = maps::open_cells(&town).skip(999).take(200).collect();
    let requests: [(&str, &dyn Fn(Cell, Cell) -> Request); 10] = [
        ("a route", &Request::new),
        ("plain A*", &|a, b| Request::new(a, b).with_algorithm(Algorithm::AStar)),
        ("from both ends", &|a, b| Request::new(a, b).with_algorithm(Algorithm::Bidirectional)),
        ("smoothed", &|a, b| Request::new(a, b).smoothed()),
        ("avoiding 200 cells", &|a, b| Request::new(a, b).avoiding(many.clone())),
        ("the nearest of 200", &|a, _| Request::nearest(a, many.clone())),
        ("within 60", &|a, b| Request::new(a, b).with_approach(Approach::within(60))),
        ("a clear shot within 20", &|a, b| {
            Request::new(a, b).with_approach(Approach::within(20).with_clear_shot())
        }),
        ("as close as can be to a wall", &|a, _| {
            Request::new(a, (12, 12)).with_approach(Approach::ON.or_closest())
        }),
        ("with a layer of its own", &|a, b| {
            Request::new(a, b).with_layer(DANGER, 1.0).unwrap_or_default()
        }),
    ];
    let flyer = with(&town.clone().with_floors(64), Profile::flying);
    let knight = with(&marsh, |it| it.with_moves(Moves::Knight));
    let mut grids = [town.clone(), town, marsh.clone(), marsh, storeys::building(), knight, flyer];
    [1, 3, 4].into_iter().for_each(|nth| grids[nth].prepare());
    let columns = ["even", "prepared", "weighted", "prepared", "six floors", "knight", "flying"];
    let mut table = Table::new("Nanoseconds for each unit of work", &columns);
    for (name, request) in requests {
        let rate = |grid: &Grid| {
            let ends = Vec::from_iter(maps::open_cells(grid).take(40));
            let pass = || {
                let mut left = u64::MAX;
                let mut search =
                    |ends: &[Cell]| Search::new(request(ends[0], ends[1])).advance(grid, &mut left);
                let time = timed(|| ends.chunks(2).filter_map(&mut search).count()).1;
                // The plugin adds 8 for each request.
                1e3 * time / (u64::MAX - left + 8 * 20) as f64
            };
            // The first pass has the system map the search's memory.
            [pass(), pass()][1]
        };
        table.row(name, &grids.iter().map(rate).collect::<Vec<_>>());
    }
}

struct Game {
    app: App,
    grid: Entity,
    cells: Vec<Cell>,
}

impl Game {
    fn new(grid: Grid) -> Self {
        let (mut app, cells) = (headless(1), maps::open_cells(&grid).take(20_000).collect());
        app.add_plugins(CourserPlugin::default());
        let grid = app.world_mut().spawn(NavGrid::new(grid)).id();
        (0..2).for_each(|_| app.update());
        Self { app, grid, cells }
    }

    fn nav(&mut self) -> Mut<'_, NavGrid> {
        self.app.world_mut().get_mut(self.grid).expect("it is never despawned")
    }

    fn spawn(&mut self, cell: Cell, more: impl Bundle) -> Entity {
        let place = Transform::from_translation(self.nav().position(cell));
        self.app.world_mut().spawn((place, more)).id()
    }

    /// Spawns agents all over, each with what `more` makes of a far cell.
    fn with_agents<B: Bundle>(mut self, count: usize, more: impl Fn(Cell) -> B) -> Self {
        for nth in 0..count {
            let agent = self.spawn(self.cells[nth], Agent::new(1.0));
            self.app.world_mut().entity_mut(agent).insert(more(self.cells[10_000 + nth]));
        }
        self
    }

    fn settled(mut self) -> Self {
        (0..40).for_each(|_| self.app.update());
        self
    }

    fn waiting(&mut self) -> usize {
        let mut journeys = self.app.world_mut().query::<&Journey>();
        journeys
            .iter(self.app.world())
            .filter(|it| matches!(it.status(), Status::Queued | Status::Searching))
            .count()
    }

    /// The median and worst of 64 ticks, and how many of them left an agent waiting.
    fn play(mut self, mut before_tick: impl FnMut(&mut Self, usize)) -> [f64; 3] {
        let (mut times, mut busy) = (Vec::new(), 0.0);
        for tick in 0..64 {
            before_tick(&mut self, tick);
            times.push(timed(|| self.app.update()).1 / 1e3);
            busy += f64::from(u8::from(self.waiting() > 0));
        }
        [percentile(&times, 50), percentile(&times, 100), busy]
    }

    fn build_wall(&mut self, tick: usize) {
        let cell = self.cells[5000 + tick];
        self.nav().set(cell, Terrain::WALL);
    }
}

pub fn ticks() {
    let mut table = Table::new(
        "Ticks of hard games, with the default budget",
        &["median ms", "worst ms", "ticks with agents waiting"],
    );
    let mut row = |name, times: [f64; 3]| table.row(name, &times);
    let (town, rest) = (|side| Game::new(maps::town(side)), |_: &mut Game, _| {});
    row(
        "a full budget: 10,000 agents on weighted 1024²",
        Game::new(marsh(1024)).with_agents(10_000, Goal::at).play(rest),
    );
    row(
        "5,000 smoothed agents, 1024²",
        town(1024)
            .with_agents(5000, |goal| (Goal::at(goal), Agent::new(1.0).smoothed()))
            .play(rest),
    );
    let mut game = town(512);
    let targets: Vec<_> = (0..5000).map(|nth| game.spawn(game.cells[12_000 + nth], ())).collect();
    let goal = Goal::nearest_entity(targets);
    row(
        "1,000 agents after the nearest of 5,000 entities",
        game.with_agents(1000, |_| goal.clone()).play(rest),
    );
    row("3,000 agents, 4096²", town(4096).with_agents(3000, Goal::at).play(rest));
    let game = town(512);
    let goal =
        Goal::nearest(game.cells.iter().copied().filter(|it| it.max_element() < 100).take(200))
            .within(200);
    row(
        "8 agents within 200 of the nearest of 200",
        game.with_agents(8, |_| goal.clone()).play(rest),
    );
    row(
        "8 agents on weighted 2048², an edit a tick",
        Game::new(marsh(2048)).with_agents(8, Goal::at).play(Game::build_wall),
    );
    let fill = |corner: i32| {
        move |game: &mut Game, tick| {
            (0..i32::from(tick == 1))
                .for_each(|_| game.nav().fill((0, 0), (511, corner), Terrain::WALL))
        }
    };
    let wide = Profile::default().with_size(2).unwrap_or_default();
    row(
        "a wall lands on idle wide units",
        Game::new(Grid::new(512, 512)).with_agents(1000, |_| wide.clone()).settled().play(fill(50)),
    );
    row(
        "half of 512² is walled over 5,000 agents",
        town(512).with_agents(5000, Goal::at).settled().play(fill(255)),
    );
    let mut game = Game::new(Grid::new(256, 256));
    (0..10_000).for_each(|nth| _ = game.spawn(Cell::splat(70 + 110 * (nth % 2)), Solid::default()));
    row("10,000 solids are spawned by turns on two cells", game.play(rest));
    let mut game = Game::new(marsh(512)).with_agents(1000, Goal::at).settled();
    (0..20).for_each(|nth| _ = game.spawn(Cell::ZERO, FlowField::toward([game.cells[nth]])));
    row("20 new flow fields on weighted 512², an edit a tick", game.play(Game::build_wall));
    let mut game = Game::new(marsh(4096));
    game.spawn(Cell::ZERO, FlowField::toward([game.cells[0]]));
    row("a new flow field on weighted 4096²", game.play(rest));
    let game = town(2048).with_agents(4, |goal| (Goal::at(goal), wide.clone()));
    row("a new profile on 2048²", game.play(rest));
    let mut building = storeys::building();
    building.prepare();
    let faces: Vec<_> = storeys::faces(&building).take(64).collect();
    let mine = |game: &mut Game, tick: usize| _ = game.nav().set(faces[tick].0, faces[tick].1);
    row(
        "six floors, 100 pawns, a wall mined every tick",
        Game::new(building).with_agents(100, Goal::at).settled().play(mine),
    );
    row("a layer over 256² is rewritten for 300 agents", rewriting());
}

fn rewriting() -> [f64; 3] {
    let grid = with(&maps::town(256), |it| it.with_layer(DANGER, 1.0).unwrap_or_default());
    let danger = |phase: usize| {
        Vec::from_iter(
            grid.bounds().cells().map(|at| (maps::hash(at / 9 + phase as i32) % 5) as f32),
        )
    };
    let layers = [danger(0), danger(1)];
    let mut game = Game::new(grid).with_agents(300, Goal::at);
    _ = game.nav().set_layer(DANGER, &layers[0]);
    game.settled()
        .play(|game, tick| _ = game.nav().set_layer(DANGER, &layers[usize::from(tick >= 30)]))
}
