//! Sixteen numbers for each corner, whose greatest difference is a lower bound on a distance. They
//! tell a lookup which of the corners in sight cannot be on the route.
//!
//! Twelve are distances to landmarks, and four give the distance over open ground. They are floats for the
//! sake of vector instructions that every processor has, and small enough whole numbers to be exact.

use glam::{IVec2, Vec4};

use super::corner_graph::Explorer;
use crate::{
    grid::{Node, cost::STRAIGHT},
    search::elbow::Gait,
};

const LANDMARKS: usize = 12;
/// Longer distances are cut to this, which keeps them bounds.
const FAR: f32 = (1 << 23) as f32;
/// Past this many cells a side, distances over open ground would not be exact.
pub(super) const MAX_SIDE: i32 = 8192;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Bearing([Vec4; 4]);

impl Bearing {
    /// A cell that is not yet known to reach any landmark.
    #[inline]
    pub fn at(cell: IVec2, gait: Gait) -> Self {
        let (long, short) = (STRAIGHT as f32, gait.slant() as f32);
        let open = Vec4::new(long, long, short, short) * cell.x as f32
            + Vec4::new(short, -short, long, -long) * cell.y as f32;
        Self([Vec4::splat(FAR), Vec4::splat(FAR), Vec4::splat(FAR), open])
    }

    /// Takes in the way to each landmark through a corner.
    #[inline]
    pub fn reach(&mut self, corner: &Self, distance: u32) {
        for part in 0..LANDMARKS / 4 {
            self.0[part] = self.0[part].min(corner.0[part] + distance as i32 as f32);
        }
    }

    #[inline]
    pub fn bound(&self, other: &Self) -> u32 {
        let gap = |part: usize| (self.0[part] - other.0[part]).abs();
        gap(0).max(gap(1)).max(gap(2).max(gap(3))).max_element() as i32 as u32
    }
}

/// Puts each landmark as far as can be from those before, in the region of `seed`. Returns each
/// corner's bearing, and the landmarks.
pub(super) async fn survey(
    explorer: &mut Explorer<'_>,
    gait: Gait,
    seed: Option<Node>,
) -> (Vec<Bearing>, Vec<IVec2>) {
    let (corners, mut landmarks) = (&explorer.graph.corners, Vec::new());
    let mut bearings: Vec<_> = corners.iter().map(|&corner| Bearing::at(corner, gait)).collect();
    let Some(mut source) = seed else { return (bearings, landmarks) };
    let mut nearest = vec![u32::MAX; corners.len()];
    for lane in std::iter::once(None).chain((0..LANDMARKS).map(Some)) {
        let mut furthest = (0, source);
        let record = |corner: Node, distance: u32, _| {
            let nearest = &mut nearest[corner as usize];
            furthest = furthest.max((distance.min(*nearest), corner));
            if let Some(lane) = lane {
                *nearest = distance.min(*nearest);
                bearings[corner as usize].0[lane / 4][lane % 4] = FAR.min(distance as f32);
            }
            true
        };
        explorer.explore(source, record).await;
        landmarks.extend(lane.map(|_| corners[source as usize]));
        source = furthest.1;
    }
    (bearings, landmarks)
}
