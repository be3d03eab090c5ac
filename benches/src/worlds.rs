//! Barriers, heights, floors, cost layers and links.

use bevy_courser::prelude::*;

use crate::{
    maps,
    table::{Table, percentile, timed},
};

const DANGER: CostLayer = CostLayer(0);
const DOOR: Barrier = Barrier(2);

type Made = Result<Grid, Box<dyn std::error::Error>>;

pub fn each_kind() {
    let kinds: [(&str, fn(u32) -> Made); 8] = [
        ("thin walls and doors", rooms),
        ("the same, for a unit of 2 × 2", |side| {
            let grid = rooms(side)?;
            let wide = grid.profile().clone().with_size(2)?;
            Ok(grid.with_profile(wide))
        }),
        ("cliffs and ledges", terraces),
        ("4 floors and 100 stairs", storeys),
        ("16 floors of blocks, walking", |side| {
            blocks(side, Profile::default().with_voxel_steps(1, 3)?)
        }),
        ("the same, flying", |side| blocks(side, Profile::default().flying())),
        ("a town with a cost layer", |side| {
            let mut grid =
                maps::town(side).with_profile(Profile::default().with_layer(DANGER, 1.0)?);
            grid.set_layer(DANGER, &waves(&grid, 0).map(|it| it.max(0.0)).collect::<Vec<_>>())?;
            Ok(grid)
        }),
        ("a town where diagonals cost 1", |side| {
            Ok(maps::town(side).with_profile(Profile::default().with_diagonal_cost(1.0)?))
        }),
    ];
    for side in [256, 1024] {
        let columns = ["making it, ms", "route µs", "prepared µs", "edit µs", "field ms"];
        let mut table = Table::new(&format!("Worlds of {side}² cells in all"), &columns);
        for (name, make) in kinds {
            let (mut grid, making) = timed(|| make(side).expect("its numbers are in range"));
            let pairs = maps::connected_pairs(&grid, 40);
            let routes = |grid: &Grid| {
                let (costs, time) = timed(|| {
                    Vec::from_iter(pairs.iter().map(|&(a, b)| grid.route(a, b).map(|it| it.cost())))
                });
                (costs, time / pairs.len() as f64)
            };
            let (costs, unprepared) = routes(&grid);
            let field = timed(|| grid.flow_field([pairs[0].1], grid.profile()));
            grid.prepare();
            let (again, prepared) = routes(&grid);
            assert_eq!((&again, field.0.cost(pairs[0].0)), (&costs, costs[0].ok()));
            let walls =
                pairs.iter().flat_map(|it| [(it.0, Terrain::WALL), (it.0, Terrain::GROUND)]);
            let edits: Vec<_> =
                walls.map(|(cell, terrain)| timed(|| grid.set(cell, terrain)).1).collect();
            table.row(
                name,
                &[making / 1e3, unprepared, prepared, percentile(&edits, 50), field.1 / 1e3],
            );
        }
    }
}

pub fn questions() {
    let mut table = Table::new("Links, layers, sight and regions in towns, µs", &["256²", "1024²"]);
    let [small, large] = [256, 1024].map(each_question);
    for ((name, small), (_, large)) in small.into_iter().zip(large) {
        table.row(name, &[small, large]);
    }
}

fn each_question(side: u32) -> Vec<(&'static str, f64)> {
    let mut town = maps::town(side);
    let (pairs, profile) = (maps::connected_pairs(&town, 100), town.profile().clone());
    let each = |ask: &dyn Fn(Cell, Cell) -> bool| {
        let pass = || timed(|| pairs.iter().filter(|&&(a, b)| ask(a, b)).count()).1;
        [pass(), pass()][1] / pairs.len() as f64
    };
    let ends: Vec<_> = maps::open_cells(&town).take(80_000).collect();
    let links: Vec<_> = ends
        .as_chunks()
        .0
        .iter()
        .filter_map(|&[a, b]| Link::new(a, b, 5.0).ok().filter(|_| a != b))
        .collect();
    let linked = |count: usize| {
        let mut grid = town.clone();
        let (added, time) = timed(|| grid.add_links(links.iter().copied().take(count)));
        added.expect("they are inside, and none is a loop");
        (grid, time)
    };
    let ((few, _), (many, _), (_, adding)) = (linked(400), linked(16_000), linked(40_000));
    let layers = [0, 1].map(|phase| waves(&town, phase).map(|it| it.max(0.0)).collect::<Vec<_>>());
    let rewriting =
        timed(|| (0..20).for_each(|nth| _ = town.set_layer(DANGER, &layers[nth % 2]))).1;
    let shot = Approach::between(2, 8).with_clear_shot();
    vec![
        ("adding 40,000 links", adding),
        ("connected or not, with 400 links", each(&|a, b| few.connects(a, b, &profile))),
        ("the same with 16,000", each(&|a, b| many.connects(a, b, &profile))),
        (
            "a route of one step, with 16,000 links",
            each(&|a, _| many.route(a, a + Cell::X).is_ok()),
        ),
        ("rewriting a cost layer", rewriting / 20.0),
        (
            "two cells' regions",
            each(&|a, b| [few.regions(&profile)].iter().all(|it| it.of(a) == it.of(b))),
        ),
        ("a field of view of 10", each(&|a, _| town.field_of_view(a, 10, &profile).contains(a))),
        ("a field of view of 60", each(&|a, _| town.field_of_view(a, 60, &profile).contains(a))),
        (
            "a route to a clear shot within 8",
            each(&|a, b| town.find(&Request::new(a, b).with_approach(shot)).is_ok()),
        ),
        ("a fleeing field", timed(|| town.fleeing_field([pairs[0].0], &profile)).1),
    ]
}

/// From −4 to 4 for each cell, in hills some 50 cells across.
fn waves(grid: &Grid, phase: u8) -> impl Iterator<Item = f32> + use<> {
    let height =
        move |at: Cell| (at.x as f32 / 9.0 + f32::from(phase)).sin() + (at.y as f32 / 13.0).cos();
    grid.bounds().cells().map(move |at| 2.0 * height(at))
}

/// Rooms of 12 × 12, with a double door in each side.
fn rooms(side: u32) -> Made {
    let mut grid = Grid::new(side, side).with_profile(Profile::default().with_cost(DOOR, 1.0)?);
    let lines = grid.bounds().cells().filter(|at| at.x > 0 && at.x % 12 == 0);
    let sides = lines.flat_map(|at| {
        let kind = if (at.y + at.x / 6) % 12 < 2 { DOOR } else { Barrier::WALL };
        [(at, at - Cell::X, kind), (Cell::new(at.y, at.x), Cell::new(at.y, at.x - 1), kind)]
    });
    grid.set_barriers(sides)?;
    Ok(grid)
}

/// Steps of 1 that can only be dropped from, but for a ramp every 16 rows.
fn terraces(side: u32) -> Made {
    let mut grid = Grid::new(side, side).with_profile(Profile::default().with_climb(0.5, 1.0)?);
    let cells = grid.bounds().cells().zip(waves(&grid, 0));
    grid.set_heights(
        &cells.map(|(at, it)| if at.y % 16 == 0 { it } else { it.round() }).collect::<Vec<_>>(),
    )?;
    Ok(grid)
}

fn storeys(side: u32) -> Made {
    let town = maps::town(side / 2);
    let bounds = Bounds::new((0, 0), side / 2, 2 * side)?;
    let floor = |at: Cell| town.get(at % (side as i32 / 2)).unwrap_or_default();
    let mut grid = Grid::from_fn(bounds, floor).with_floors(side / 2);
    for (foot, nth) in maps::open_cells(&town).zip(0..100) {
        let ends = [nth % 3, nth % 3 + 1].map(|floor| grid.cell(foot.extend(floor)));
        grid.add_links(Link::new(ends[0], ends[1], 2.0)?.of_kind(LinkKind::STAIRS).both_ways())?;
    }
    Ok(grid)
}

fn blocks(side: u32, profile: Profile) -> Made {
    let (plan, mut grid) = (Grid::new(side / 4, side / 4), Grid::new_3d(side / 4, side / 4, 16));
    let columns = plan.bounds().cells().zip(waves(&plan, 0));
    grid.set_many(columns.flat_map(|(at, top)| {
        (0..(2.0 * top + 8.0) as i32).map(move |z| (at.extend(z), Terrain::WALL))
    }));
    Ok(grid.with_profile(profile))
}
