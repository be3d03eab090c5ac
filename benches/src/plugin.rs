//! Many agents through each plugin, in a headless app.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_courser::prelude::*;
use bevy_northstar::prelude as northstar;

use crate::{
    maps::{self, Map},
    peers,
    plain::Plain,
    table::{Table, percentile, timed},
};

const AGENTS: usize = 10_000;
const CHOSEN: [&str; 4] = ["arena2", "brc202d", "Aftershock", "Berlin"];

pub fn headless(threads: usize) -> App {
    let mut app = App::new();
    let task_pool_options = TaskPoolOptions {
        compute: bevy::app::TaskPoolThreadAssignmentPolicy {
            min_threads: threads,
            max_threads: threads,
            ..TaskPoolOptions::default().compute
        },
        ..default()
    };
    app.add_plugins(MinimalPlugins.set(TaskPoolPlugin { task_pool_options }))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_micros(15_625)));
    app
}

/// The time of each frame, until a condition holds.
fn frames_until(app: &mut App, mut done: impl FnMut(&mut World) -> bool) -> Vec<f64> {
    std::iter::from_fn(|| (!done(app.world_mut())).then(|| timed(|| app.update()).1)).collect()
}

fn theirs(map: &Map, pairs: &[(Cell, Cell)], threads: usize) -> f64 {
    let mut app = headless(threads);
    app.add_plugins(northstar::NorthstarPlugin::<northstar::OrdinalNeighborhood>::default());
    app.world_mut()
        .resource_mut::<northstar::NorthstarPluginSettings>()
        .max_pathfinding_agents_per_frame = AGENTS;
    let grid = app.world_mut().spawn(peers::northstar(&map.grid)).id();
    app.update();
    for &(start, goal) in pairs {
        let (at, order) = (
            northstar::AgentPos(peers::place(start)),
            northstar::Pathfind::new(peers::place(goal)),
        );
        app.world_mut().spawn((at, order, northstar::AgentOfGrid(grid)));
    }
    timed(|| app.update()).1
}

/// Some frames with no goals, those until every agent has had a route, and some of walking.
fn ours(grid: Grid, pairs: &[(Cell, Cell)], threads: usize) -> [Vec<f64>; 3] {
    let (mut app, nav) = (headless(threads), NavGrid::new(grid));
    app.add_plugins(CourserPlugin::default());
    let spawn = |&(start, _): &(Cell, Cell)| {
        (Agent::new(0.5), Transform::from_translation(nav.position(start)))
    };
    let agents: Vec<_> = app.world_mut().spawn_batch(pairs.iter().map(spawn)).collect();
    app.world_mut().spawn(nav);
    let some_frames = |app: &mut App| (0..100).map(|_| timed(|| app.update()).1).collect();
    app.update();
    let idle = some_frames(&mut app);
    app.world_mut()
        .insert_batch(agents.into_iter().zip(pairs.iter().map(|&(_, goal)| Goal::at(goal))));
    let mut waiting = app.world_mut().query_filtered::<(), (With<Goal>, Without<Route>)>();
    let planning = frames_until(&mut app, |world| waiting.iter(world).next().is_none());
    [idle, planning, some_frames(&mut app)]
}

pub fn crowd(maps: &[Map], threads: usize) {
    let columns = [
        "`bevy_northstar`",
        "unprepared",
        "its worst frame",
        "prepared",
        "its ticks",
        "unprepared ×",
        "prepared ×",
        "walking, a frame",
        "a tenth as many",
        "idle",
        "no agents",
    ];
    let title = format!("10,000 agents given goals at once, ms, with {threads} compute threads");
    let mut table = Table::new(&title, &columns);
    for map in maps.iter().filter(|map| CHOSEN.iter().any(|name| map.name.contains(name))) {
        let mut prepared = map.grid.clone();
        prepared.prepare();
        let pairs = maps::connected_pairs(&prepared, AGENTS);
        let theirs = theirs(map, &pairs, threads) / 1e3;
        let [_, cold, _] = ours(map.grid.clone(), &pairs, threads);
        let [.., fewer] = ours(prepared.clone(), &pairs[..AGENTS / 10], threads);
        let [empty, ..] = ours(map.grid.clone(), &[], threads);
        let [idle, warm, walking] = ours(prepared, &pairs, threads);
        let [cold_sum, warm_sum] = [&cold, &warm].map(|frames| frames.iter().sum::<f64>() / 1e3);
        table.row(
            &map.name,
            &[
                theirs,
                cold_sum,
                percentile(&cold, 100) / 1e3,
                warm_sum,
                warm.len() as f64,
                theirs / cold_sum,
                theirs / warm_sum,
                percentile(&walking, 50) / 1e3,
                percentile(&fewer, 50) / 1e3,
                percentile(&idle, 50) / 1e3,
                percentile(&empty, 50) / 1e3,
            ],
        );
    }
    table.summarise("all", |_| true);
}

/// Bevy's pool is made once in a process, so run this once for each count of threads.
pub fn weighted(maps: &[Map], threads: usize) {
    let title =
        format!("2,000 agents given goals on weighted maps, ms, with {threads} compute threads");
    let mut table = Table::new(
        &title,
        &["`pathfinding`, one thread", "unprepared", "prepared", "its worst frame", "prepared ×"],
    );
    for map in maps.iter().filter(|map| CHOSEN.iter().any(|name| map.name.contains(name))) {
        let grid = maps::weighted(&map.grid, maps::PATCHES);
        let (mut prepared, plain) = (grid.clone(), Plain::new(&grid));
        prepared.prepare();
        let pairs = maps::connected_pairs(&prepared, 2000);
        let theirs = 10.0
            * timed(|| pairs.iter().step_by(10).filter_map(|it| plain.route(it.0, it.1)).count()).1;
        let planning = |grid: &Grid| {
            let runs = (0..3).map(|_| ours(grid.clone(), &pairs, threads)[1].clone());
            runs.map(|frames| [frames.iter().sum(), percentile(&frames, 100)])
                .fold([f64::MAX; 2], |a, b| if b < a { b } else { a })
        };
        let ([cold, _], [warm, worst]) = (planning(&grid), planning(&prepared));
        table.row(&map.name, &[theirs / 1e3, cold / 1e3, warm / 1e3, worst / 1e3, theirs / warm]);
    }
    table.summarise("all", |_| true);
}
