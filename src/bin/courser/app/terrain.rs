//! The kinds of ground that the app paints, and what they cost.

use bevy_courser::prelude::*;

pub const ROAD: Terrain = Terrain(2);
pub const GRASS: Terrain = Terrain(3);
pub const MUD: Terrain = Terrain(4);
pub const WATER: Terrain = Terrain(5);

/// By id, which is also the layer of the tile's picture.
pub const NAMES: [&str; 6] = ["Ground", "Wall", "Road", "Grass", "Mud", "Water"];

const COSTS: [(Terrain, f32); 4] = [(ROAD, 0.5), (GRASS, 1.5), (MUD, 3.0), (WATER, 6.0)];

pub fn name(terrain: Terrain) -> &'static str {
    NAMES[usize::from(terrain.0) % NAMES.len()]
}

pub fn profile(moves: Moves) -> Profile {
    COSTS.iter().fold(Profile::new(moves), |profile, &(terrain, cost)| {
        profile.with_cost(terrain, cost).expect("the costs above are in range")
    })
}
