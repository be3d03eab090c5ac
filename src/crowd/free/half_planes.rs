//! The nearest move to one that is wanted, within some half-planes: a linear program in two
//! dimensions. Standing still is in them all, so there is always an answer.

use glam::Vec2;

/// A move may go no further than the `gap` toward something.
#[derive(Clone, Copy)]
pub(super) struct HalfPlane {
    pub toward: Vec2,
    pub gap: f32,
}

/// If the best so far is outside the next half-plane, the best with that lies on its edge.
#[inline]
pub(super) fn fit(planes: &[HalfPlane], wanted: Vec2) -> Vec2 {
    let mut best = wanted;
    for (nth, &HalfPlane { toward, gap }) in planes.iter().enumerate() {
        if best.dot(toward) <= gap {
            continue;
        }
        let (foot, along) = (toward * gap, toward.perp());
        let (mut least, mut most) = (f32::MIN, f32::MAX);
        for other in &planes[..nth] {
            let (room, rate) = (other.gap - foot.dot(other.toward), along.dot(other.toward));
            if rate > 1e-5 {
                most = most.min(room / rate);
            } else if rate < -1e-5 {
                least = least.max(room / rate);
            }
        }
        best = if least <= most {
            foot + along * wanted.dot(along).clamp(least, most)
        } else {
            // Only rounding leaves nothing of the edge.
            best * (gap / best.dot(toward))
        };
    }
    best
}
