//! Discs that must get past each other: ours through the plugin, and `dodgy_2d`'s in a bare loop.

use std::{collections::HashMap, time::Duration};

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*, time::TimeUpdateStrategy};
use bevy_courser::prelude::*;

use crate::{
    dodgy::Orca,
    maps::{self, Map},
    plugin::headless,
    table::{Table, mean, timed},
};

/// In cells and seconds.
pub const RADIUS: f32 = 0.35;
pub const SPEED: f32 = 4.0;
pub const TICK: f32 = 1.0 / 32.0;
/// An agent has arrived once it has been this near to its goal.
const NEAR: f32 = 0.5;

pub struct Scene {
    pub grid: Grid,
    pub trips: Vec<[Vec2; 2]>,
    seconds: f32,
}

/// Rings of agents, each bound for the opposite point.
fn circle(count: usize) -> Scene {
    let inner = 1.6 * (count as f32).sqrt();
    let ring = |radius: f32| {
        let places = (radius * std::f32::consts::TAU / 1.2) as usize / 2 * 2;
        (0..places).map(move |nth| {
            Vec2::from_angle(nth as f32 / places as f32 * std::f32::consts::TAU) * radius
        })
    };
    let (side, points) = (3.0 * inner, (0..).flat_map(|nth| ring(inner + 1.2 * nth as f32)));
    let trips = points.take(count).map(|it| [side / 2.0 + it, side / 2.0 - it]).collect();
    Scene { grid: Grid::new(side as u32, side as u32), trips, seconds: 3.0 * side / SPEED }
}

/// Two rooms, and a passage of some width and length between them.
fn rooms(count: usize, (width, length): (i32, i32), is_two_way: bool) -> Scene {
    let sides = 1 + usize::from(is_two_way);
    let block = (count.div_ceil(sides) as f32).sqrt().ceil() as usize;
    let room = (1.2 * block as f32) as i32 + 12;
    let mut grid = Grid::new((2 * room + length) as u32, room as u32);
    let (low, far) = ((room - width) / 2, room + length - 1);
    grid.fill((room, 0), (far, room - 1), Terrain::WALL);
    grid.fill((room, low), (far, low + width - 1), Terrain::GROUND);
    let trip = |nth: usize| {
        let near =
            6.0 + 1.2 * Vec2::new((nth / sides / block) as f32, (nth / sides % block) as f32);
        let ends = [near, near + Vec2::X * (far + 1) as f32];
        [ends[nth % sides], ends[1 - nth % sides]]
    };
    let seconds = (2.0 * (2 * room + length) as f32 + 3.0 * count as f32 / width as f32) / SPEED;
    Scene { grid, trips: (0..count).map(trip).collect(), seconds }
}

fn game_map(grid: &Grid, count: usize) -> Scene {
    let hub = maps::connected_pairs(grid, 1)[0].0;
    let mut seen = std::collections::HashSet::new();
    let cells = maps::open_cells(grid)
        .filter(|&it| grid.connects(hub, it, grid.profile()) && seen.insert(it));
    let points: Vec<_> = cells.take(2 * count).map(|it| it.as_vec2() + 0.5).collect();
    let seconds = 2.0 * grid.bounds().width() as f32 / SPEED;
    Scene { grid: grid.clone(), trips: points.as_chunks().0.to_vec(), seconds }
}

pub trait Engine {
    /// Returns the microseconds that count.
    fn tick(&mut self) -> f64;
    fn positions(&self) -> Vec<Vec2>;
}

struct Ours(App, Vec<Entity>);

impl Ours {
    fn new(scene: &Scene) -> Self {
        let (mut app, tick) = (headless(1), Duration::from_secs_f32(TICK));
        app.add_plugins(CourserPlugin::default())
            .insert_resource(Time::<Fixed>::from_duration(tick))
            .insert_resource(TimeUpdateStrategy::ManualDuration(tick));
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        app.world_mut().spawn(NavGrid::new(scene.grid.clone()).with_layout(Layout::new(1.0)));
        let agent = |&[from, to]: &[Vec2; 2]| {
            let place = Transform::from_translation(from.extend(0.0));
            (FreeMoving::new(RADIUS), Agent::new(SPEED), place, Goal::position(to.extend(0.0)))
        };
        let agents = app.world_mut().spawn_batch(scene.trips.iter().map(agent)).collect();
        app.update();
        Self(app, agents)
    }
}

impl Engine for Ours {
    fn tick(&mut self) -> f64 {
        timed(|| self.0.update()).1
    }

    fn positions(&self) -> Vec<Vec2> {
        self.1
            .iter()
            .filter_map(|&it| Some(self.0.world().get::<Transform>(it)?.translation.xy()))
            .collect()
    }
}

/// For each agent, its deepest overlap with another, as a share of its width.
fn overlaps(positions: &[Vec2]) -> Vec<f32> {
    let mut bins = HashMap::<IVec2, Vec<usize>>::new();
    for (nth, position) in positions.iter().enumerate() {
        bins.entry(position.floor().as_ivec2()).or_default().push(nth);
    }
    let deepest = |(nth, &position): (usize, &Vec2)| {
        let near = (0..9).filter_map(|it| {
            bins.get(&(position.floor().as_ivec2() + IVec2::new(it % 3, it / 3) - 1))
        });
        let distances =
            near.flatten().filter(|&&it| it != nth).map(|&it| positions[it].distance(position));
        1.0 - distances.fold(2.0 * RADIUS, f32::min) / (2.0 * RADIUS)
    };
    positions.iter().enumerate().map(deepest).collect()
}

/// The milliseconds of a tick, the share of agents that overlap by over 1% and the deepest overlap,
/// the share that arrive, and their mean time in seconds, in which the rest count the whole scene.
fn play(scene: &Scene, mut engine: impl Engine) -> [f64; 5] {
    let (mut ticks, mut overlapping, mut deepest) = (Vec::new(), Vec::new(), 0.0_f32);
    let mut arrivals = vec![None; scene.trips.len()];
    for tick in 0..(scene.seconds / TICK) as u32 {
        ticks.push(engine.tick() / 1e3);
        let positions = engine.positions();
        for ((arrival, position), [_, goal]) in
            arrivals.iter_mut().zip(&positions).zip(&scene.trips)
        {
            *arrival = arrival.or((position.distance(*goal) < NEAR).then_some(tick as f32 * TICK));
        }
        if tick % 16 == 0 {
            let depths = overlaps(&positions);
            overlapping
                .push(depths.iter().filter(|&&it| it > 0.01).count() as f64 / depths.len() as f64);
            deepest = depths.into_iter().fold(deepest, f32::max);
        }
        if arrivals.iter().all(Option::is_some) {
            break;
        }
    }
    let arrived = arrivals.iter().flatten().count() as f64 / arrivals.len() as f64;
    let times: Vec<f64> = arrivals.iter().map(|it| it.unwrap_or(scene.seconds).into()).collect();
    [
        mean(&ticks),
        100.0 * mean(&overlapping),
        100.0 * f64::from(deepest),
        100.0 * arrived,
        mean(&times),
    ]
}

pub fn scenes(maps: &[Map], wanted: &str, counts: &[usize]) {
    let measures = ["ms a tick", "overlapping, %", "deepest, %", "arrive, %", "mean trip, s"];
    let columns: Vec<_> = measures.into_iter().flat_map(|it| [it, "`dodgy_2d`"]).collect();
    let mut table = Table::new("Free movement", &columns);
    let map = maps.iter().find(|map| map.name.contains("Aftershock"));
    for &count in counts {
        let root = (count as f32).sqrt() as i32;
        let scenes = [
            Some(("circle", circle(count))),
            Some(("door", rooms(count, (root / 5, 1), false))),
            Some(("door, both ways", rooms(count, (root / 5, 1), true))),
            Some(("corridor, both ways", rooms(count, (root / 3, 2 * root), true))),
            map.map(|map| ("Aftershock", game_map(&map.grid, count))),
        ];
        for (name, scene) in scenes.into_iter().flatten().filter(|it| it.0.contains(wanted)) {
            let (ours, theirs) = (play(&scene, Ours::new(&scene)), play(&scene, Orca::new(&scene)));
            let row: Vec<_> = ours.into_iter().zip(theirs).flat_map(<[f64; 2]>::from).collect();
            table.row(&format!("{name}, {count}"), &row);
        }
    }
}

pub fn group_orders(counts: &[usize]) {
    let mut table =
        Table::new("One group order, ms", &["in the open", "beside a door", "into its own midst"]);
    for &count in counts {
        let scene = rooms(count, (3, 1), false);
        let (mut ours, size) = (Ours::new(&scene), scene.grid.bounds().max().as_vec2());
        ours.tick();
        let time = |x: f32| {
            let order =
                GroupOrder::new(ours.1.iter().copied(), (size * Vec2::new(x, 0.5)).extend(0.0));
            timed(|| order.goals(ours.0.world())).1 / 1e3
        };
        table.row(&count.to_string(), &[0.75, 0.52, 0.25].map(time));
    }
}
