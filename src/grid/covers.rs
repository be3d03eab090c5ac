//! Things that stand on the ground for a while: crates, towers and doors.

use std::collections::BTreeMap;

use super::Node;
use crate::{Cell, Grid, Terrain};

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

impl Grid {
    /// Lays a terrain over some cells, in place of whatever was laid with the same key. The ground
    /// stays beneath, and shows again once every cover is gone.
    ///
    /// Where covers overlap, the highest id counts. A wall, as a cover or as ground, beats all.
    pub fn cover(
        &mut self,
        key: u64,
        cells: impl IntoIterator<Item = impl Into<Cell>>,
        terrain: Terrain,
    ) {
        let nodes: Vec<_> =
            cells.into_iter().filter_map(|cell| self.bounds().node(cell.into())).collect();
        for &node in &nodes {
            let ground = self.cells.terrain[node as usize];
            self.covers.stacks.entry(node).or_insert_with(|| vec![ground]).push(terrain);
        }
        // The old cover goes second, so that a cell under both is never edited.
        self.uncover(key);
        for &node in &nodes {
            self.edit(node, outcome(&self.covers.stacks[&node]));
        }
        self.covers.by_key.insert(key, (terrain, nodes));
    }

    /// Takes away what was [laid](Self::cover) with a key.
    pub fn uncover(&mut self, key: u64) {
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
            self.edit(node, now);
        }
    }

    /// A cell's terrain beneath any [cover](Self::cover), or `None` outside the grid.
    pub fn ground(&self, cell: impl Into<Cell>) -> Option<Terrain> {
        let node = self.bounds().node(cell.into())?;
        Some(
            self.covers
                .stacks
                .get(&node)
                .map_or(self.cells.terrain[node as usize], |stack| stack[0]),
        )
    }
}
