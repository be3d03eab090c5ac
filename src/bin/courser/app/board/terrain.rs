//! The kinds of ground that the app paints, and what they cost.
//!
//! A map from a file has terrains and costs of its own. Each is drawn as the kind that costs about as much.

use bevy_courser::prelude::*;

pub const ROAD: Terrain = Terrain(2);
pub const GRASS: Terrain = Terrain(3);
pub const MUD: Terrain = Terrain(4);
pub const WATER: Terrain = Terrain(5);

/// By id, which is also the layer of the tile's picture.
pub const NAMES: [&str; 6] = ["Ground", "Wall", "Road", "Grass", "Mud", "Water"];

const COSTS: [(Terrain, f32); 4] = [(ROAD, 0.5), (GRASS, 1.5), (MUD, 3.0), (WATER, 6.0)];

pub fn name(kind: Terrain) -> &'static str {
    NAMES[usize::from(kind.0) % NAMES.len()]
}

/// The costs of the app's own maps.
pub fn usual_costs() -> Profile {
    costs_for(&Grid::default())
}

/// A grid's costs, with a terrain that it does not use for each kind that it lacks.
pub fn costs_for(grid: &Grid) -> Profile {
    let own = grid.profile().clone().with_size(1).unwrap_or_default();
    COSTS.iter().fold(own, |costs, &(kind, cost)| {
        let is_unused =
            |id: &Terrain| costs.cost(*id) == Some(1.0) && grid.terrains().all(|used| used != *id);
        let lacks = costs.cost(for_brush(kind, &costs)) != Some(cost);
        let spare = (kind.0..=u8::MAX).map(Terrain).find(is_unused).filter(|_| lacks);
        spare.and_then(|id| costs.clone().with_cost(id, cost).ok()).unwrap_or(costs)
    })
}

/// The terrain to paint for a kind.
pub fn for_brush(kind: Terrain, costs: &Profile) -> Terrain {
    let Some(&(_, cost)) = COSTS.iter().find(|usual| usual.0 == kind) else { return kind };
    (0..=u8::MAX).map(Terrain).find(|&id| costs.cost(id) == Some(cost)).unwrap_or(kind)
}

/// The kind to draw for a terrain.
pub fn look(terrain: Terrain, costs: &Profile) -> Terrain {
    match costs.cost(terrain) {
        None => Terrain::WALL,
        Some(..1.0) => ROAD,
        Some(1.0) => Terrain::GROUND,
        Some(..2.25) => GRASS,
        Some(..4.5) => MUD,
        Some(_) => WATER,
    }
}
