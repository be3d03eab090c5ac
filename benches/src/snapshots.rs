//! Snapshots of a running game, on maps of several sizes.

use std::collections::VecDeque;

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_courser::{Snapshot, prelude::*};

use crate::{
    maps,
    plugin::headless,
    table::{Table, mean, timed},
};

const AGENTS: usize = 1000;
/// How many ticks a game keeps, and rolls back by.
const KEPT: usize = 8;

/// The mean milliseconds of a tick, of taking a snapshot and dropping the oldest, and of restoring one.
fn run(side: u32, has_edits: bool) -> [f64; 3] {
    let (mut app, nav) = (headless(1), NavGrid::new(maps::town(side)));
    app.add_plugins(CourserPlugin::default());
    // The same trips at every size.
    let corner = maps::town(512);
    let mut cells = maps::open_cells(&corner);
    for nth in 0..AGENTS {
        let [from, to] = [(); 2].map(|()| cells.next().unwrap_or_default());
        let mut agent =
            app.world_mut().spawn((Transform::from_translation(nav.position(from)), Goal::at(to)));
        match nth % 3 {
            0 => _ = agent.insert(Solid::default()),
            1 => _ = agent.insert(FreeMoving::default()),
            _ => {}
        }
    }
    let grid = app.world_mut().spawn(nav).id();
    (0..64).for_each(|_| app.update());
    let (mut past, mut times) = (VecDeque::new(), [const { Vec::new() }; 3]);
    for (tick, cell) in cells.take(400).enumerate() {
        if let Some(mut nav) = app.world_mut().get_mut::<NavGrid>(grid).filter(|_| has_edits) {
            nav.set(cell, Terrain::WALL);
        }
        times[0].push(timed(|| app.update()).1);
        let take = || {
            past.truncate(KEPT - 1);
            past.push_front(Snapshot::take(app.world()));
        };
        times[1].push(timed(take).1);
        if tick % 20 == 19 {
            past.drain(..KEPT - 1);
            times[2]
                .push(timed(|| past[0].restore(app.world_mut(), &mut EntityHashMap::default())).1);
        }
    }
    times.map(|it| mean(&it) / 1e3)
}

pub fn each_size() {
    let columns = ["a tick", "taking", "restoring", "a tick, with an edit", "taking", "restoring"];
    let mut table = Table::new("Snapshots of 1,000 agents, ms", &columns);
    for side in [512, 1024, 4096] {
        table.row(
            &format!("{side}²"),
            [false, true].map(|has_edits| run(side, has_edits)).as_flattened(),
        );
    }
}
