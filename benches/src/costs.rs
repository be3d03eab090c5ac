//! Weighted and hex maps beside `pathfinding`: at rest, and between edits.

use bevy_courser::{Algorithm, prelude::*};

use crate::{
    maps::{self, Map, NOISE, PATCHES, ROADS},
    plain::Plain,
    table::{Table, mean, percentile, timed},
    timing::{ours, run},
};

/// The plugin's share of its default budget for upkeep.
pub const UPKEEP: u64 = 62_500;

pub fn each_ground(maps: &[Map]) {
    let hexes = |grid: Grid| grid.with_shape(Shape::Hex(Stagger::OddRows));
    for ground in [PATCHES, ROADS, NOISE] {
        table(ground.0, maps, |grid| maps::weighted(grid, ground));
    }
    table("even hexes", maps, |grid| hexes(grid.clone()));
    table("hexes with patches", maps, |grid| hexes(maps::weighted(grid, PATCHES)));
}

pub fn table(name: &str, maps: &[Map], make: impl Fn(&Grid) -> Grid) {
    let columns = [
        "`pathfinding` µs",
        "unprepared µs",
        "prepared µs",
        "its p99",
        "between edits µs",
        "prepare ms",
        "index MB",
        "field ms",
        "prepared field ms",
        "unprepared ×",
        "prepared ×",
        "between edits ×",
    ];
    let mut table = Table::new(&format!("Ground: {name}"), &columns);
    for map in maps {
        let (mut grid, pairs) =
            (make(&map.grid), Vec::from_iter(map.pairs().into_iter().step_by(2)));
        let plain = Plain::new(&grid);
        let (known, theirs) = run(&pairs, |start, goal| plain.route(start, goal));
        let field = |grid: &Grid| {
            let each = pairs
                .iter()
                .step_by(10)
                .map(|it| timed(|| grid.flow_field([it.1], grid.profile())).1);
            percentile(&each.collect::<Vec<_>>(), 50) / 1e3
        };
        let (unprepared, cold_field) =
            (mean(&ours(&grid, Algorithm::Auto, &pairs, &known)), field(&grid));
        let ((), preparing) = timed(|| grid.prepare());
        let prepared = ours(&grid, Algorithm::Auto, &pairs, &known);
        let bytes = grid.index(grid.profile()).map_or(0, |index| index.bytes()) as f64;
        let (warm_field, theirs) = (field(&grid), mean(&theirs));
        let [edited, edited_peer] = between_edits(grid, plain, &pairs);
        table.row(
            &map.name,
            &[
                theirs,
                unprepared,
                mean(&prepared),
                percentile(&prepared, 99),
                edited,
                preparing / 1e3,
                bytes / 1e6,
                cold_field,
                warm_field,
                theirs / unprepared,
                theirs / mean(&prepared),
                edited_peer / edited,
            ],
        );
    }
    table.summarise("game and city maps", maps::is_natural);
    table.summarise("all", |_| true);
}

/// Our mean time with edits and upkeep, and the peer's. Before every tenth query, a wall is built on
/// open ground, or one beside open ground is dug out.
fn between_edits(mut grid: Grid, mut plain: Plain, pairs: &[(Cell, Cell)]) -> [f64; 2] {
    let (mut copy, mut cells) =
        (grid.clone(), Vec::from_iter(maps::open_cells(&grid).take(pairs.len())));
    let mut rounds = Vec::new();
    for (nth, pairs) in pairs.chunks(10).enumerate() {
        let open = cells.pop().unwrap_or_default();
        let wall =
            (open.x..=grid.bounds().max().x).map(|x| open.with_x(x)).find(|&it| !copy.is_open(it));
        let edit = match (wall, copy.get(open)) {
            (Some(wall), Some(ground)) if nth % 2 == 1 => (wall, ground),
            _ => (open, Terrain::WALL),
        };
        copy.set(edit.0, edit.1);
        plain.follow(&copy, edit.0);
        let pairs: Vec<_> = pairs.iter().copied().filter(|it| copy.is_open(it.0)).collect();
        rounds.push((edit, run(&pairs, |start, goal| plain.route(start, goal)), pairs));
    }
    let mut sums = [0.0; 2];
    for ((cell, terrain), (known, theirs), pairs) in rounds {
        let upkeep = timed(|| (grid.set(cell, terrain), grid.upkeep(&mut { UPKEEP }))).1;
        sums[0] += upkeep + ours(&grid, Algorithm::Auto, &pairs, &known).iter().sum::<f64>();
        sums[1] += theirs.iter().sum::<f64>();
    }
    sums.map(|sum| sum / pairs.len() as f64)
}
