//! Maps that change.

use std::path::Path;

use anyhow::Result;
use bevy_courser::{
    formats::{Event, Scenario},
    prelude::*,
};

use crate::{
    maps::{self, Map},
    peers,
    table::{Table, mean, percentile, timed},
    timing,
};

/// Places a wall on each of some cells and then removes them all, and returns each edit's time.
pub fn place_and_remove(cells: &[Cell], mut edit: impl FnMut(Cell, bool)) -> Vec<f64> {
    let edits =
        [false, true].into_iter().flat_map(|open| cells.iter().map(move |&cell| (cell, open)));
    edits.map(|(cell, open)| timed(|| edit(cell, open)).1).collect()
}

pub fn walls(maps: &[Map]) {
    let columns = ["`bevy_northstar`", "ours", "our median", "our worst", "×"];
    let mut table = Table::new("One wall placed or removed on a prepared map, µs", &columns);
    for map in maps {
        let cells: Vec<_> = maps::open_cells(&map.grid).take(40).collect();
        let (mut peer, mut grid) = (peers::northstar(&map.grid), map.grid.clone());
        let theirs = mean(&place_and_remove(&cells, |cell, open| {
            peer.set_nav(peers::place(cell), peers::nav(open));
            peer.build();
        }));
        grid.prepare();
        let ours =
            place_and_remove(&cells, |cell, open| _ = grid.set(cell, Terrain((!open).into())));
        table.row(
            &map.name,
            &[
                theirs,
                mean(&ours),
                percentile(&ours, 50),
                percentile(&ours, 100),
                theirs / mean(&ours),
            ],
        );
    }
    table.summarise("all", |_| true);
}

pub fn dynamic(folder: &Path) -> Result<()> {
    let mut table =
        Table::new("Edits between queries, ms in all", &["`bevy_northstar`", "ours", "×"]);
    for path in maps::list(folder)?.iter().filter(|path| maps::is_scenario(path)) {
        let Scenario { mut grid, events, .. } = Scenario::load(path, None)?;
        let (mut peer, mut built) = (peers::northstar(&grid), true);
        let theirs = |event: &Event| match event {
            Event::Patch(patch) => {
                built = false;
                for (cell, terrain) in patch.cells() {
                    let (place, open) = (peers::place(cell), terrain != Terrain::WALL);
                    if peer.is_passable(place) != open {
                        peer.set_nav(place, peers::nav(open));
                    }
                }
            }
            Event::Trip(trip) => {
                if !std::mem::replace(&mut built, true) {
                    peer.build();
                }
                std::hint::black_box(peers::northstar_route(&peer, trip.start, trip.goal));
            }
            other => unimplemented!("{other:?}"),
        };
        let ours = |event: &Event| match event {
            Event::Patch(patch) => {
                patch.cells().for_each(|(cell, terrain)| _ = grid.set(cell, terrain))
            }
            Event::Trip(trip) => {
                grid.upkeep(&mut 100_000);
                assert!(trip.accepts(timing::route(&grid, &Request::new(trip.start, trip.goal))));
            }
            other => unimplemented!("{other:?}"),
        };
        let ((), theirs) = timed(|| events.iter().for_each(theirs));
        let ((), ours) = timed(|| events.iter().for_each(ours));
        table.row(
            &path.file_stem().unwrap_or_default().to_string_lossy(),
            &[theirs / 1e3, ours / 1e3, theirs / ours],
        );
    }
    Ok(())
}
