//! Free moves in 3D, beside `bevy_northstar`.

use bevy::math::IVec3;
use bevy_courser::{Algorithm, prelude::*};
use bevy_northstar::prelude::{GridSettingsBuilder, OrdinalGrid3d, PathfindArgs, filter};

use crate::{
    maps, peers,
    table::{Table, mean, timed},
    timing::{ours, run},
};

const SIZE: IVec3 = IVec3::new(128, 128, 32);

pub fn routes() {
    let kinds: [(&str, fn(IVec3) -> bool); 3] = [
        ("towers", |at| {
            (at.truncate() % 16).min_element() > 5
                && at.z < maps::hash(at.truncate() / 16) as i32 % 40
        }),
        ("caves", |at| {
            let [x, y, z] = (at.as_vec3() / 6.0).into();
            x.sin() * y.cos() + y.sin() * z.cos() + z.sin() * x.cos() > 0.0
        }),
        ("a tenth blocked", |at| {
            maps::hash(Cell::new(at.x, at.y + SIZE.y * at.z)).is_multiple_of(10)
        }),
    ];
    let columns = [
        "`bevy_northstar` µs",
        "its excess %",
        "its build ms",
        "unprepared µs",
        "prepared µs",
        "prepare ms",
        "prepared ×",
    ];
    let mut table = Table::new("Flying through 128 × 128 × 32", &columns);
    for (name, is_solid) in kinds {
        let empty = Grid::new_3d(SIZE.x as u32, SIZE.y as u32, SIZE.z as u32);
        let solid =
            Grid::from_fn(empty.bounds(), |cell| Terrain(is_solid(empty.cell_3d(cell)).into()));
        let mut grid = solid.with_floors(SIZE.y as u32).with_profile(Profile::default().flying());
        let (pairs, place) =
            (maps::connected_pairs(&grid, 60), |cell| empty.cell_3d(cell).as_uvec3());
        let settings = GridSettingsBuilder::new_3d(SIZE.x as u32, SIZE.y as u32, SIZE.z as u32);
        let settings =
            settings.chunk_size(16).chunk_depth(16).add_neighbor_filter(filter::NoCornerCutting);
        let mut peer = OrdinalGrid3d::new(&settings.build());
        grid.bounds()
            .cells()
            .for_each(|cell| peer.set_nav(place(cell), peers::nav(grid.is_open(cell))));
        let building = timed(|| peer.build()).1;
        let (paths, theirs) = run(&pairs, |start, goal| {
            peer.pathfind(&mut PathfindArgs::new(place(start), place(goal)))
        });
        let plain = |&(start, goal): &(Cell, Cell)| {
            grid.find(&Request::new(start, goal).with_algorithm(Algorithm::Dijkstra))
        };
        let known: Vec<_> =
            pairs.iter().map(|it| plain(it).ok().map(|route| route.cost().in_steps())).collect();
        let excess = paths.iter().zip(&pairs).zip(&known).filter_map(|((path, pair), &cost)| {
            Some(100.0 * (peers::length(place(pair.0), path.as_ref()?) / cost? - 1.0))
        });
        let (excess, unprepared) = (
            mean(&excess.collect::<Vec<_>>()),
            mean(&ours(&grid, Algorithm::Auto, &pairs, &known)),
        );
        let preparing = timed(|| grid.prepare()).1;
        let prepared = mean(&ours(&grid, Algorithm::Auto, &pairs, &known));
        table.row(
            name,
            &[
                mean(&theirs),
                excess,
                building / 1e3,
                unprepared,
                prepared,
                preparing / 1e3,
                mean(&theirs) / prepared,
            ],
        );
    }
}
