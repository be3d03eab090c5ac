//! Goals reached a step, on the instances of Guided-PIBT (Chen, Harabor, Li and Stuckey, 2024).

use std::{fs, path::Path};

use anyhow::{Result, anyhow};
use bevy::prelude::*;
use bevy_courser::prelude::*;

use crate::{
    plugin::headless,
    table::{Table, timed},
};

/// A name, the moves, and the ticks that a step takes. Agents take turns to have each of those.
const GAMES: [(&str, Moves, &[u32]); 4] = [
    ("four-way", Moves::Four, &[1]),
    ("eight-way", Moves::EIGHT, &[1]),
    ("4 ticks a step", Moves::Four, &[4]),
    ("3, 4 and 6 ticks", Moves::EIGHT, &[3, 4, 6]),
];

struct Instance {
    grid: Grid,
    starts: Vec<Cell>,
    /// Of n agents, number k takes k, k + n, k + 2n and so on.
    tasks: Vec<Cell>,
}

impl Instance {
    /// The name is that of its JSON file, such as `ost003d_0_2000`.
    fn read(folder: &Path, name: &str) -> Result<Self> {
        let read = |path: String| {
            fs::read_to_string(folder.join(&path)).map_err(|why| anyhow!("{path}: {why}"))
        };
        let instance = read(format!("{name}.json"))?;
        let file = |key: &str| {
            let path = instance.split('"').skip_while(|&it| it != key).nth(2);
            read(path.ok_or(anyhow!("{name} has no {key}"))?.into())
        };
        let grid: Grid = file("mapFile")?.replace('E', ".").parse()?;
        let width = grid.bounds().width() as i32;
        let cells = |key| -> Result<Vec<_>> {
            let cell = |node: i32| Cell::new(node % width, node / width);
            file(key)?.split_whitespace().skip(1).map(|node| Ok(cell(node.parse()?))).collect()
        };
        Ok(Self { starts: cells("agentFile")?, tasks: cells("taskFile")?, grid })
    }
}

/// The agent's task, and the tick on which it got that.
#[derive(Component)]
struct Task(usize, u32);

#[derive(Resource, Default)]
struct Tally {
    tick: u32,
    reached: u32,
    longest: u32,
}

/// Goals a step, milliseconds a step, and the steps of the longest trip.
fn play(instance: &Instance, moves: Moves, paces: &[u32], steps: u32) -> [f64; 3] {
    let (mut app, nav) = (headless(1), NavGrid::new(instance.grid.clone().with_profile(moves)));
    let (tasks, count) = (instance.tasks.clone(), instance.starts.len());
    let goal = move |task: &Task| Goal::at(tasks[task.0 % tasks.len()]);
    for (nth, &start) in instance.starts.iter().enumerate() {
        let (agent, task) = (Agent::new(64.0 / paces[nth % paces.len()] as f32), Task(nth, 0));
        let place = Transform::from_translation(nav.position(start));
        app.world_mut().spawn((Solid::default(), agent, place, goal(&task), task));
    }
    let next = move |on: On<Arrived>,
                     mut tasks: Query<&mut Task>,
                     mut tally: ResMut<Tally>,
                     mut commands: Commands| {
        let Ok(mut task) = tasks.get_mut(on.entity) else { return };
        if on.reached {
            tally.reached += 1;
            tally.longest = tally.longest.max(tally.tick - task.1);
            *task = Task(task.0 + count, tally.tick);
        }
        commands.entity(on.entity).insert(goal(&task));
    };
    app.add_plugins(CourserPlugin::default()).init_resource::<Tally>().add_observer(next);
    app.add_systems(FixedFirst, |mut tally: ResMut<Tally>| tally.tick += 1);
    app.world_mut().spawn(nav);
    app.update();
    let pace = paces[paces.len() / 2];
    let ((), time) = timed(|| (0..steps * pace).for_each(|_| app.update()));

    let world = app.world_mut();
    let oldest = world.query::<&Task>().iter(world).map(|task| task.1).min().unwrap_or(0);
    let Tally { tick, reached, longest } = *world.resource();
    let steps = f64::from(steps);
    [f64::from(reached) / steps, time / 1e3 / steps, f64::from(longest.max(tick - oldest) / pace)]
}

/// Each instance is a name and a number of steps, as in `ost003d_0_2000:1000`.
pub fn throughput(folder: &Path, instances: &[String], games: usize) -> Result<()> {
    let games = &GAMES[..games.clamp(1, GAMES.len())];
    let columns: Vec<_> = games.iter().flat_map(|game| [game.0, "ms", "longest"]).collect();
    let mut table = Table::new("Goals reached a step, ms a step, and the longest trip", &columns);
    for wanted in instances {
        let (name, steps) = wanted.split_once(':').ok_or(anyhow!("expected INSTANCE:STEPS"))?;
        let (instance, steps) = (Instance::read(folder, name)?, steps.parse()?);
        let row = games.iter().flat_map(|game| play(&instance, game.1.clone(), game.2, steps));
        table.row(name, &row.collect::<Vec<_>>());
    }
    table.summarise("mean", |_| true);
    Ok(())
}
