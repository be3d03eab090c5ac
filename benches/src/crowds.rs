//! Solid agents that get a new goal whenever they arrive.

use bevy::prelude::*;
use bevy_courser::prelude::*;

use crate::{
    maps::{self, Map},
    plugin::headless,
    table::{Table, mean, percentile, timed},
};

const TICKS_A_SECOND: f32 = 64.0;

#[derive(Resource)]
struct Trips {
    tick: u32,
    goals: Box<dyn Iterator<Item = Cell> + Send + Sync>,
    /// Each finished trip's time over its solo time.
    delays: Vec<f64>,
}

/// When the trip began and how long it would take alone, in ticks.
#[derive(Component, Default)]
struct Trip(u32, f64);

fn set_off(
    mut agents: Query<(Entity, &Agent, &Journey, &mut Trip), Without<Goal>>,
    nav: Single<&NavGrid>,
    mut trips: ResMut<Trips>,
    mut commands: Commands,
) {
    trips.tick += 1;
    for (entity, agent, journey, mut trip) in agents.iter_mut().filter(|it| it.2.grid().is_some()) {
        if trip.1 > 0.0 {
            let delay = f64::from(trips.tick - trip.0) / trip.1;
            trips.delays.push(delay);
        }
        let Some(goal) = trips.goals.find(|&goal| goal != journey.cell()) else { continue };
        let steps = nav.route(journey.cell(), goal).map_or(0.0, |route| route.cost().in_steps());
        *trip = Trip(trips.tick, (steps * f64::from(TICKS_A_SECOND / agent.speed)).ceil());
        commands.entity(entity).insert(Goal::at(goal));
    }
}

/// The time of each tick, and each trip's delay. Those still under way count once they are late.
fn run(grid: &Grid, agents: usize, ticks_a_step: u32, steps: u32) -> (Vec<f64>, Vec<f64>) {
    let mut nav = NavGrid::new(grid.clone());
    nav.prepare();
    let hub = maps::connected_pairs(&nav, 1)[0].0;
    let joined = maps::open_cells(&nav).filter(|&cell| nav.connects(hub, cell, nav.profile()));
    let cells: Vec<_> = joined.take(200_000).collect();
    let agent = Agent::new(TICKS_A_SECOND / ticks_a_step as f32);
    let spawn = |&cell: &Cell| {
        (Solid::default(), agent, Trip::default(), Transform::from_translation(nav.position(cell)))
    };

    let mut app = headless(1);
    app.add_plugins(CourserPlugin::default()).add_systems(Update, set_off);
    app.world_mut().spawn_batch(cells[..agents].iter().map(spawn));
    let goals = Box::new(cells.into_iter().cycle().skip(agents));
    app.insert_resource(Trips { tick: 0, goals, delays: Vec::new() }).world_mut().spawn(nav);
    let ticks = (0..steps * ticks_a_step).map(|_| timed(|| app.update()).1 / 1e3).collect();

    let world = app.world_mut();
    let Trips { tick, mut delays, .. } = world.remove_resource().expect("it was inserted");
    let so_far = world
        .query::<&Trip>()
        .iter(world)
        .map(|trip| f64::from(tick - trip.0) / trip.1)
        .collect::<Vec<_>>();
    delays.extend(so_far.into_iter().filter(|&delay| delay >= 2.0));
    (ticks, delays)
}

pub fn lifelong(maps: &[Map], wanted: &str, steps: u32) {
    let columns = [
        "ms a step, at a tick a step",
        "worst tick",
        "ms a tick, at 4 ticks a step",
        "trips",
        "median delay",
        "under twice, %",
        "worst delay",
    ];
    let mut table =
        Table::new(&format!("Solid agents with ever new goals, for {steps} steps"), &columns);
    let chosen = ["Aftershock", "Berlin"];
    let town = Map { name: "town".into(), grid: maps::town(512), trips: Vec::new() };
    let maps = maps.iter().filter(|map| chosen.iter().any(|name| map.name.contains(name)));
    for map in maps.chain(Some(&town).filter(|town| town.name.contains(wanted))) {
        for agents in [1000, 3000, 10_000] {
            let (quick, _) = run(&map.grid, agents, 1, steps.min(2000));
            let (ticks, delays) = run(&map.grid, agents, 4, steps);
            let in_time = delays.iter().filter(|&&delay| delay < 2.0).count() as f64;
            let count = delays.len() as f64;
            table.row(
                &format!("{}, {agents}", map.name),
                &[
                    mean(&quick),
                    percentile(&quick, 100),
                    mean(&ticks),
                    count,
                    percentile(&delays, 50),
                    100.0 * in_time / count,
                    percentile(&delays, 100),
                ],
            );
        }
    }
}
