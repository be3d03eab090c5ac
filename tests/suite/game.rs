//! The plugin in a running, headless game.

mod absence;
mod agents;
#[cfg(all(asset, feature = "tiled"))]
mod assets;
mod budget;
mod burial;
mod cost_layers;
mod crossings;
mod crowds;
mod determinism;
mod fixtures;
mod free_agents;
mod free_crowds;
mod gathering;
mod goals;
mod group_orders;
mod hierarchies;
mod interruptions;
mod jams;
mod levels;
#[cfg(feature = "cli")]
mod loading;
mod motion;
mod obstacles;
mod passing;
mod placing;
mod puzzles;
mod random_crowds;
mod random_games;
mod random_worlds;
mod reach;
mod rerouting;
mod rollback;
mod script;
mod soak;

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_courser::{Status, prelude::*};
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use glam::Vec3;

use self::script::TICK;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Told {
    Arrived,
    Rerouted,
    Failed(NoRoute),
    Displaced(Cell),
    Stuck,
}

/// Every event, with the tick it came on.
#[derive(Resource, Default)]
struct Log {
    tick: u32,
    /// Those that have arrived as near as they asked.
    reached: Vec<Entity>,
    events: Vec<(u32, Entity, Told)>,
}

impl Log {
    fn add(&mut self, agent: Entity, told: Told) {
        self.events.push((self.tick, agent, told));
    }
}

struct Game {
    app: App,
    grid: Entity,
}

impl Game {
    fn new(grid: Grid) -> Self {
        Self::with(grid, CourserPlugin::default())
    }

    fn with(grid: Grid, plugin: CourserPlugin) -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
            .init_resource::<Log>()
            .add_systems(FixedFirst, |mut log: ResMut<Log>| log.tick += 1)
            .add_observer(|on: On<Arrived>, mut log: ResMut<Log>| {
                log.add(on.entity, Told::Arrived);
                log.reached.extend(on.reached.then_some(on.entity));
            })
            .add_observer(|on: On<Stuck>, mut log: ResMut<Log>| log.add(on.entity, Told::Stuck))
            .add_observer(|on: On<Rerouted>, mut log: ResMut<Log>| {
                log.add(on.entity, Told::Rerouted);
            })
            .add_observer(|on: On<RouteFailed>, mut log: ResMut<Log>| {
                log.add(on.entity, Told::Failed(on.reason));
            })
            .add_observer(|on: On<Displaced>, mut log: ResMut<Log>| {
                log.add(on.entity, Told::Displaced(on.to));
            });
        let grid = app.world_mut().spawn(NavGrid::new(grid)).id();
        // The first frame only starts the clock.
        app.update();
        Self { app, grid }
    }

    fn nav(&self) -> &NavGrid {
        self.app.world().get(self.grid).unwrap()
    }

    fn nav_mut(&mut self) -> Mut<'_, NavGrid> {
        self.app.world_mut().get_mut(self.grid).unwrap()
    }

    fn spawn(&mut self, cell: impl Into<Cell>, more: impl Bundle) -> Entity {
        let transform = Transform::from_translation(self.nav().position(cell));
        self.app.world_mut().spawn((Agent::default(), transform)).insert(more).id()
    }

    /// Where a unit of a size stands on a cell.
    fn standing_on(&self, cell: impl Into<Cell>, size: i32) -> Transform {
        let aside = self.nav().shape().unit_offset(size as u32) * self.nav().layout.cell_size;
        Transform::from_translation(self.nav().position(cell) + aside.extend(0.0))
    }

    fn agent(&mut self, agent: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(agent)
    }

    fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.app.update());
    }

    fn journey(&self, agent: Entity) -> &Journey {
        self.app.world().get(agent).unwrap()
    }

    fn route(&self, agent: Entity) -> Option<&Route> {
        self.app.world().get(agent)
    }

    fn position(&self, agent: Entity) -> Vec3 {
        self.app.world().get::<Transform>(agent).unwrap().translation
    }

    fn cell(&self, agent: Entity) -> (i32, i32) {
        self.nav().cell_at(self.position(agent)).into()
    }

    fn log(&self) -> &[(u32, Entity, Told)] {
        &self.app.world().resource::<Log>().events
    }

    fn told(&self, agent: Entity) -> Vec<Told> {
        self.log().iter().filter(|event| event.1 == agent).map(|event| event.2).collect()
    }

    fn reached(&self) -> &[Entity] {
        &self.app.world().resource::<Log>().reached
    }

    fn count(&self, told: Told) -> usize {
        self.log().iter().filter(|event| event.2 == told).count()
    }

    /// Runs until the agent is idle or stuck, and returns each cell that it was seen in.
    fn follow(&mut self, agent: Entity) -> Vec<(i32, i32)> {
        let mut cells = vec![self.cell(agent)];
        let tick = |game: &Self| game.app.world().resource::<Log>().tick;
        let first_tick = tick(self);
        for _ in 0..20_000 {
            self.run(1);
            cells.push(self.cell(agent));
            let at_rest = matches!(self.journey(agent).status(), Status::Idle | Status::Failed(_));
            if at_rest && tick(self) > first_tick {
                cells.dedup();
                return cells;
            }
        }
        panic!("the agent never finished: {:?}", self.journey(agent));
    }
}
