//! An L∞ embedding of the subgoals: sixteen numbers for each, whose greatest difference is a lower
//! bound on a distance. They tell a lookup which of a cell's jump points cannot be on the route.
//!
//! Twelve are distances to landmarks, as in a differential heuristic. The other four are the sides of
//! the octagon that the octile distance makes, so their greatest difference is just that distance.
//! They are floats for the sake of vector instructions that every processor has, and small enough
//! whole numbers to be exact.

use glam::{IVec2, Vec4};

use super::subgoal_graph::Dijkstra;
use crate::{
    geometry::{Connectivity, Node, STRAIGHT},
    index::farthest_point::{FarthestPoint, LANDMARKS},
};

/// Longer distances are cut to this, which keeps them bounds.
const FAR: f32 = (1 << 23) as f32;
/// Past this many cells a side, distances over open ground would not be exact.
pub(super) const MAX_SIDE: i32 = 8192;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Embedding([Vec4; 4]);

impl Embedding {
    /// A cell that is not yet known to reach any landmark.
    #[inline]
    pub fn at(cell: IVec2, connectivity: Connectivity) -> Self {
        let (long, short) = (STRAIGHT as f32, connectivity.slant() as f32);
        let open = Vec4::new(long, long, short, short) * cell.x as f32
            + Vec4::new(short, -short, long, -long) * cell.y as f32;
        Self([Vec4::splat(FAR), Vec4::splat(FAR), Vec4::splat(FAR), open])
    }

    /// Takes in the way to each landmark through a subgoal.
    #[inline]
    pub fn reach(&mut self, subgoal: &Self, distance: u32) {
        for part in 0..LANDMARKS / 4 {
            self.0[part] = self.0[part].min(subgoal.0[part] + distance as i32 as f32);
        }
    }

    #[inline]
    pub fn bound(&self, other: &Self) -> u32 {
        let gap = |part: usize| (self.0[part] - other.0[part]).abs();
        gap(0).max(gap(1)).max(gap(2).max(gap(3))).max_element() as i32 as u32
    }
}

/// Returns each subgoal's embedding, and the landmarks, which lie in the region of `seed`.
pub(super) async fn build(
    dijkstra: &mut Dijkstra<'_>,
    connectivity: Connectivity,
    seed: Option<Node>,
) -> (Vec<Embedding>, Vec<IVec2>) {
    let subgoals = &dijkstra.graph.subgoals;
    let mut embeddings: Vec<_> =
        subgoals.iter().map(|&cell| Embedding::at(cell, connectivity)).collect();
    let Some(mut selection) = seed.map(FarthestPoint::new) else { return (embeddings, Vec::new()) };
    // A subgoal is as remote as its nearest landmark is far.
    let mut nearest = vec![u32::MAX; subgoals.len()];
    while let Some((source, lane)) = selection.next_source() {
        let record = |subgoal: Node, distance: u32, _| {
            let nearest = &mut nearest[subgoal as usize];
            selection.offer(subgoal, distance.min(*nearest));
            if let Some(lane) = lane {
                *nearest = distance.min(*nearest);
                embeddings[subgoal as usize].0[lane / 4][lane % 4] = FAR.min(distance as f32);
            }
            true
        };
        dijkstra.run(source, record).await;
    }
    (embeddings, selection.landmarks().map(|node| subgoals[node as usize]).collect())
}
