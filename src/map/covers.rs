//! Things that stand on the ground for a while: crates, towers and doors.

use std::collections::BTreeMap;

use super::{Follower, Map, Terrain};
use crate::geometry::{Cell, Node};

#[derive(Clone, Default)]
pub(super) struct Covers {
    by_key: BTreeMap<u64, (Terrain, Vec<Node>)>,
    /// For each covered cell, its ground and then what lies on it.
    stacks: BTreeMap<Node, Vec<Terrain>>,
}

impl Covers {
    /// Changes the ground of a covered cell. Returns what it was, and what the cell now is.
    pub fn set_ground(&mut self, node: Node, ground: Terrain) -> Option<[Terrain; 2]> {
        let stack = self.stacks.get_mut(&node)?;
        Some([std::mem::replace(&mut stack[0], ground), outcome(stack)])
    }
}

fn outcome(stack: &[Terrain]) -> Terrain {
    let topmost = stack[1..].iter().max().unwrap_or(&stack[0]);
    if stack.contains(&Terrain::WALL) { Terrain::WALL } else { *topmost }
}

impl Map {
    /// Lays a terrain over some nodes, in place of whatever was laid with the same key.
    pub fn cover(
        &mut self,
        key: u64,
        nodes: Vec<Node>,
        terrain: Terrain,
        follower: &mut impl Follower,
    ) {
        for &node in &nodes {
            let ground = self.cells.terrain[node as usize];
            self.covers.stacks.entry(node).or_insert_with(|| vec![ground]).push(terrain);
        }
        // The old cover goes second, so that a cell under both is never edited.
        self.uncover(key, follower);
        for &node in &nodes {
            self.set_terrain(node, outcome(&self.covers.stacks[&node]), follower);
        }
        self.covers.by_key.insert(key, (terrain, nodes));
    }

    pub fn has_cover(&self, key: u64, nodes: &[Node], terrain: Terrain) -> bool {
        self.covers.by_key.get(&key).is_some_and(|it| it.0 == terrain && it.1 == nodes)
    }

    #[cfg(plugin)]
    pub fn rename_cover(&mut self, [old, new]: [u64; 2]) {
        let cover = self.covers.by_key.remove(&old);
        self.covers.by_key.extend(cover.map(|it| (new, it)));
    }

    pub fn uncover(&mut self, key: u64, follower: &mut impl Follower) {
        let (terrain, nodes) = self.covers.by_key.remove(&key).unwrap_or_default();
        for node in nodes {
            let Some(stack) = self.covers.stacks.get_mut(&node) else { continue };
            if let Some(place) = stack.iter().rposition(|&other| other == terrain) {
                stack.remove(place);
            }
            let now = outcome(stack);
            if stack.len() == 1 {
                self.covers.stacks.remove(&node);
            }
            self.set_terrain(node, now, follower);
        }
    }

    /// A cell's terrain beneath any cover.
    pub fn ground(&self, cell: Cell) -> Option<Terrain> {
        let node = self.bounds().node(cell)?;
        Some(
            self.covers
                .stacks
                .get(&node)
                .map_or(self.cells.terrain[node as usize], |stack| stack[0]),
        )
    }
}
