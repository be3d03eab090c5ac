//! `dodgy_2d` as a game would use it: with a spatial index, and our smoothed routes to follow.
//!
//! Only finding neighbours and avoiding them is timed.

use std::borrow::Cow;

use bevy::prelude::*;
use bevy_courser::prelude::*;
use dodgy_2d::{AvoidanceOptions, Obstacle};

use crate::{
    free::{Engine, RADIUS, SPEED, Scene, TICK},
    table::timed,
};

/// It minds so many of the nearest agents within a range, which is also the side of a bin.
const NEIGHBOURS: usize = 10;
const RANGE: f32 = 2.0;
const OPTIONS: AvoidanceOptions =
    AvoidanceOptions { obstacle_margin: RADIUS, time_horizon: 0.5, obstacle_time_horizon: 0.1 };

fn theirs(vector: Vec2) -> dodgy_2d::Vec2 {
    vector.to_array().into()
}

fn ours(vector: dodgy_2d::Vec2) -> Vec2 {
    vector.to_array().into()
}

pub struct Orca {
    grid: Grid,
    agents: Vec<dodgy_2d::Agent>,
    /// Each agent's goal, and then its waypoints, the next last.
    ways: Vec<Vec<Vec2>>,
    /// The walls near each cell.
    walls: Vec<Vec<Obstacle>>,
    bins: Vec<Vec<usize>>,
    ticks: usize,
}

impl Orca {
    pub fn new(Scene { grid, trips, .. }: &Scene) -> Self {
        let agent = |&[from, _]: &[Vec2; 2]| dodgy_2d::Agent {
            position: theirs(from),
            velocity: dodgy_2d::Vec2::ZERO,
            radius: RADIUS,
            avoidance_responsibility: 1.0,
        };
        let walls_near = |cell: Cell| {
            let around = (0..9)
                .map(|nth| cell + Cell::new(nth % 3, nth / 3) - 1)
                .filter(|&it| grid.is_open(it));
            let sides = around
                .flat_map(|it| [Cell::X, Cell::Y, Cell::NEG_X, Cell::NEG_Y].map(|way| (it, way)));
            let near = sides.filter(|&(it, way)| {
                !grid.is_open(it + way) && (it + way - cell).abs().max_element() <= 1
            });
            let wall = |(it, way): (Cell, Cell)| {
                let ends = [way + way.perp(), way - way.perp()];
                Obstacle::Open {
                    vertices: ends
                        .map(|end| theirs(it.as_vec2() + 0.5 + end.as_vec2() / 2.0))
                        .into(),
                }
            };
            near.map(wall).collect()
        };
        let mut grid = grid.clone();
        let walls = grid.bounds().cells().map(walls_near).collect();
        grid.prepare();
        let bins = vec![
            Vec::new();
            ((grid.bounds().max().as_vec2() / RANGE) + 3.0).as_uvec2().element_product()
                as usize
        ];
        let ways = trips.iter().map(|&[_, to]| vec![to]).collect();
        Self { agents: trips.iter().map(agent).collect(), ways, walls, bins, grid, ticks: 0 }
    }

    fn cell(&self, position: Vec2) -> Cell {
        position.floor().as_ivec2().clamp(Cell::ZERO, self.grid.bounds().max())
    }

    /// It passes each waypoint once it sees the next, and plans again if it has lost sight of one.
    fn preferred_velocity(&mut self, nth: usize) -> Vec2 {
        let (position, mut way) =
            (ours(self.agents[nth].position), std::mem::take(&mut self.ways[nth]));
        let sees = |point| {
            self.grid.has_line_of_sight(self.cell(position), self.cell(point), self.grid.profile())
        };
        if self.ticks == 0 || (self.ticks + nth).is_multiple_of(4) {
            if way.len() > 1 && sees(way[way.len() - 2]) {
                way.pop();
            } else if !sees(way[way.len() - 1])
                && let Ok(route) =
                    self.grid.find(&Request::new(self.cell(position), self.cell(way[0])).smoothed())
            {
                let points: Vec<_> =
                    route.waypoints().skip(1).map(|it| it.as_vec2() + 0.5).collect();
                way.splice(1.., points.into_iter().rev().skip(1));
            }
        }
        // A little noise, as in the authors' own examples, breaks symmetry.
        let noise = Vec2::from_angle((nth * 7 + self.ticks / 16) as f32) * 0.02 * SPEED;
        let velocity = ((way[way.len() - 1] - position) / TICK).clamp_length_max(SPEED) + noise;
        self.ways[nth] = way;
        velocity
    }

    fn avoid(&mut self, preferred: &[Vec2]) {
        let columns = (self.grid.bounds().max().x as f32 / RANGE) as usize + 3;
        let bin = |position| {
            let bin = (self.cell(ours(position)).as_vec2() / RANGE).as_uvec2() + 1;
            bin.y as usize * columns + bin.x as usize
        };
        let homes: Vec<_> = self.agents.iter().map(|it| bin(it.position)).collect();
        homes.iter().enumerate().for_each(|(nth, &home)| self.bins[home].push(nth));
        let (mut near, mut neighbours, mut walls) = (Vec::new(), Vec::new(), Vec::new());
        let velocity = |(nth, agent): (usize, &dodgy_2d::Agent)| {
            let bins = (0..9)
                .flat_map(|it| &self.bins[homes[nth] + it / 3 * columns + it % 3 - columns - 1]);
            let distances =
                bins.map(|&it| (self.agents[it].position.distance_squared(agent.position), it));
            near.clear();
            near.extend(distances.filter(|&(distance, it)| distance < RANGE * RANGE && it != nth));
            if near.len() > NEIGHBOURS {
                near.select_nth_unstable_by(NEIGHBOURS, |a: &(f32, usize), b| a.0.total_cmp(&b.0));
            }
            neighbours.clear();
            neighbours
                .extend(near.iter().take(NEIGHBOURS).map(|it| Cow::Borrowed(&self.agents[it.1])));
            let cell = self.cell(ours(agent.position));
            walls.clear();
            walls.extend(
                self.walls[(cell.y * self.grid.bounds().width() as i32 + cell.x) as usize]
                    .iter()
                    .map(Cow::Borrowed),
            );
            agent.compute_avoiding_velocity(
                &neighbours,
                &walls,
                theirs(preferred[nth]),
                SPEED,
                TICK,
                &OPTIONS,
            )
        };
        let velocities: Vec<_> = self.agents.iter().enumerate().map(velocity).collect();
        for (agent, velocity) in self.agents.iter_mut().zip(velocities) {
            (agent.velocity, agent.position) = (velocity, agent.position + velocity * TICK);
        }
        homes.into_iter().for_each(|home| self.bins[home].clear());
    }
}

impl Engine for Orca {
    fn tick(&mut self) -> f64 {
        let preferred: Vec<_> =
            (0..self.agents.len()).map(|nth| self.preferred_velocity(nth)).collect();
        self.ticks += 1;
        timed(|| self.avoid(&preferred)).1
    }

    fn positions(&self) -> Vec<Vec2> {
        self.agents.iter().map(|it| ours(it.position)).collect()
    }
}
