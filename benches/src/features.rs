//! Flow fields, and everything else that a game asks.

use bevy_courser::prelude::*;

use crate::{
    maps::{self, Map},
    plain::Plain,
    table::{Table, mean, percentile, timed},
};

pub fn fields(maps: &[Map]) {
    let columns =
        ["`pathfinding` ms", "ours ms", "×", "repair µs", "its worst", "rebuild ÷ repair"];
    let mut table =
        Table::new("A whole flow field, and the median repair after one edit", &columns);
    for map in maps {
        let (mut grid, plain) = (map.grid.clone(), Plain::new(&map.grid));
        let (mut theirs, mut ours, mut repairs) = (Vec::new(), Vec::new(), Vec::new());
        for trip in map.trips.iter().rev().step_by(20).take(5) {
            let (known, time) = timed(|| plain.field(trip.goal));
            let (mut field, our_time) = timed(|| grid.flow_field([trip.goal], grid.profile()));
            assert!(known.iter().all(|(&cell, &(_, cost))| {
                field.cost(cell).is_some_and(|it| (it.in_steps() * 985.0).round() as u32 == cost)
            }));
            let reached =
                maps::open_cells(&map.grid).filter(|&cell| known.contains_key(&cell.into()));
            for (cell, terrain) in
                reached.take(20).flat_map(|cell| [(cell, Terrain::WALL), (cell, Terrain::GROUND)])
            {
                grid.set(cell, terrain);
                repairs.push(timed(|| field.repair(&grid)).1);
            }
            theirs.push(time);
            ours.push(our_time);
        }
        let (theirs, ours, repair) = (mean(&theirs), mean(&ours), percentile(&repairs, 50));
        table.row(
            &map.name,
            &[
                theirs / 1e3,
                ours / 1e3,
                theirs / ours,
                repair,
                percentile(&repairs, 100),
                ours / repair,
            ],
        );
    }
    table.summarise("all", |_| true);
}

pub fn questions() {
    let mut table = Table::new("Features on prepared towns, µs a query", &["64²", "1024²"]);
    let [small, large] = [64, 1024].map(each_feature);
    for ((name, small), (_, large)) in small.into_iter().zip(large) {
        table.row(name, &[small, large]);
    }
}

fn each_feature(side: u32) -> Vec<(&'static str, f64)> {
    let prepared = |mut grid: Grid| {
        grid.prepare();
        grid
    };
    let mut town = prepared(maps::town(side));
    // Upkeep adds these once searches that hub labels cannot answer have paid for them.
    town.prepare_for(&Request::default().with_heuristic(Heuristic::LANDMARKS));
    let (pairs, profile) = (maps::connected_pairs(&town, 100), town.profile());
    let some: Vec<_> = maps::open_cells(&town).skip(1000).take(200).collect();
    let mut linked = town.clone();
    for &[from, to] in some[..8].as_chunks().0 {
        linked.link_both_ways(from, to, 5.0).expect("the ends differ");
    }
    let (linked, field) = (prepared(linked), town.flow_field([some[0]], profile));
    let large =
        prepared(town.clone().with_profile(profile.clone().with_size(3).expect("3 is in range")));
    let fits = |cell| large.nearest_open(cell, large.profile()).unwrap_or(cell);
    let wall =
        town.bounds().cells().filter(|&cell| !town.is_open(cell)).nth(40).unwrap_or_default();
    let on_the_way: Vec<_> = pairs
        .iter()
        .map(|&(a, b)| {
            town.route(a, b).ok().and_then(|it| it.cells().nth(it.step_count() / 2)).unwrap_or(a)
        })
        .collect();

    let time = |ask: &dyn Fn(Request, usize) -> bool| {
        let pass = || {
            timed(|| {
                pairs.iter().zip(0..).filter(|&(&(a, b), nth)| ask(Request::new(a, b), nth)).count()
            })
            .1
        };
        [pass(), pass()][1] / pairs.len() as f64
    };
    let find = |request: Request| town.find(&request).is_ok();
    let mut covered = town.clone();
    covered.prepare_for(&Request::default().with_heuristic(Heuristic::LANDMARKS));
    let (mut painted, half) =
        (town.clone(), || town.bounds().cells().take(town.bounds().area() / 2));
    let moving = timed(|| some.iter().for_each(|&cell| covered.cover(1, [cell], Terrain::WALL))).1;
    vec![
        ("a plain route", time(&|request, _| find(request))),
        (
            "a unit 3 cells wide",
            time(&|it, _| large.route(fits(it.start), fits(it.goals()[0])).is_ok()),
        ),
        ("next to a cell", time(&|request, _| find(request.with_approach(Approach::NEXT_TO)))),
        ("within 8 cells", time(&|request, _| find(request.with_approach(Approach::within(8))))),
        (
            "the nearest of 10",
            time(&|it, _| find(Request::nearest(it.start, some[..10].iter().copied()))),
        ),
        (
            "the nearest of 200",
            time(&|it, _| find(Request::nearest(it.start, some.iter().copied()))),
        ),
        (
            "as close as possible to a wall",
            time(&|it, _| {
                find(Request::new(it.start, wall).with_approach(Approach::ON.or_closest()))
            }),
        ),
        (
            "avoiding 10 random cells",
            time(&|request, _| find(request.avoiding(some[..10].iter().copied()))),
        ),
        (
            "avoiding a cell on the route",
            time(&|request, nth| find(request.avoiding([on_the_way[nth]]))),
        ),
        ("with 4 two-way links", time(&|request, _| linked.find(&request).is_ok())),
        ("smoothed", time(&|request, _| find(request.smoothed()))),
        ("a route from a flow field", time(&|it, _| field.route(&town, it.start).is_ok())),
        ("connected or not", time(&|it, _| town.connects(it.start, it.goals()[0], profile))),
        ("line of sight", time(&|it, _| town.has_line_of_sight(it.start, it.goals()[0], profile))),
        ("a range of 10", time(&|it, _| town.range(it.start, 10.0, profile, &[]).is_ok())),
        (
            "would a wall on the route cut it off",
            time(&|request, nth| town.would_cut_off(&[on_the_way[nth]], [request])),
        ),
        (
            "filling half the map, cell by cell",
            timed(|| half().for_each(|cell| _ = painted.set(cell, Terrain::WALL))).1,
        ),
        (
            "the same with `set_many`",
            timed(|| covered.set_many(half().map(|cell| (cell, Terrain::WALL)))).1,
        ),
        ("moving an obstacle", moving / some.len() as f64),
    ]
}
