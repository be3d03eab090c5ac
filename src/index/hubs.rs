//! Hub labels on the corner graph (Akiba, Iwata and Yoshida, 2013).
//!
//! Each corner has a label: a short list of hubs with their distances, such that any two corners'
//! labels share a hub on a shortest route between them.

use glam::{IVec2, U16Vec2};

use super::{
    compass::{self, Bearing},
    corner_graph::{CornerGraph, Explorer, LONGEST},
    ranking,
    sightlines::Sightlines,
    slices::Meter,
};
use crate::{
    grid::{Bits, Node},
    search::elbow::Orders,
};

/// Where labels would be longer than this, building takes too long to be worth it.
const LONGEST_LABEL: usize = 160;
const BYTES_A_CORNER: usize = size_of::<IVec2>() + size_of::<Bearing>() + size_of::<u32>();
const BYTES_AN_ENTRY: usize = size_of::<Entry>() + size_of::<Hop>();

pub(crate) struct Hubs {
    /// The map that they were built on.
    pub(super) bits: Bits,
    pub corners: Vec<IVec2>,
    pub(super) sightlines: Sightlines,
    pub(super) bearings: Vec<Bearing>,
    /// Where each corner's label begins, and then where the last one's ends.
    pub(super) starts: Vec<u32>,
    pub(super) entries: Vec<Entry>,
    /// For each entry, the first part of the way to its hub.
    pub(super) hops: Vec<Hop>,
    /// The corners that most routes pass, in order.
    pub busiest: Vec<IVec2>,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// The hub's rank. A label is sorted by it.
    pub hub: u32,
    pub distance: u32,
}

/// An elbow to another corner, which has an entry for the same hub.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub to: U16Vec2,
    /// The index of that entry, times 4, plus the elbow's [`Orders`]. The hub's own has none.
    pub next: u32,
}

impl Hubs {
    /// About how much work building them takes.
    pub fn effort(bits: &Bits) -> u64 {
        (2 * bits.open_count + 600 * bits.corner_count) as u64
    }

    /// Whether they have a chance of fitting.
    pub fn may_fit(bits: &Bits, budget: usize) -> bool {
        let cells = bits.size.element_product() as usize;
        let least = cells * Sightlines::BYTES_A_CELL + bits.corner_count * 16 * BYTES_AN_ENTRY;
        bits.size.max_element() <= compass::MAX_SIDE && least <= budget
    }

    /// `None` if they would take more than `budget` bytes.
    pub async fn build(bits: Bits, budget: usize, meter: Meter) -> Option<Self> {
        let graph = CornerGraph::build(&bits, budget / 4, &meter).await?;
        let (corners, count) = (&graph.corners, graph.len());
        let mut explorer = Explorer::new(&graph, &meter);
        let ranking = ranking::rank(&mut explorer, budget / 2).await;
        if ranking.label_length > LONGEST_LABEL
            || ranking.label_length * count * BYTES_AN_ENTRY > budget
        {
            return None;
        }
        let (bearings, landmarks) =
            compass::survey(&mut explorer, bits.gait, ranking.order.first().copied()).await;
        let budget =
            budget.checked_sub(bits.bytes() + count * BYTES_A_CORNER + size_of::<u32>())?;
        let sightlines = Sightlines::build(&bits, &graph, &landmarks, budget, &meter).await?;
        let most_entries = (budget.checked_sub(sightlines.bytes())? / BYTES_AN_ENTRY).min(1 << 30);
        let labels = label(&mut explorer, &ranking.order, &bits, corners, most_entries).await?;
        let mut starts = vec![0];
        starts.extend(labels.iter().scan(0, |total, label| {
            *total += label.entries.len() as u32;
            Some(*total)
        }));
        let total = starts[count] as usize;
        let (mut entries, mut hops) = (Vec::with_capacity(total), Vec::with_capacity(total));
        for label in labels {
            entries.extend(&label.entries);
            hops.extend(label.hops.iter().map(|&(corner, next)| Hop {
                to: corners[corner as usize].as_u16vec2(),
                next: 4 * starts[corner as usize] + next,
            }));
            meter.spend(2 + label.entries.len() / 2).await;
        }
        let busiest =
            ranking.order.iter().take(32).map(|&corner| corners[corner as usize]).collect();
        if explorer.overflowed {
            return None;
        }
        Some(Self {
            bits,
            corners: graph.corners,
            sightlines,
            bearings,
            starts,
            entries,
            hops,
            busiest,
        })
    }

    pub fn bytes(&self) -> usize {
        self.bits.bytes()
            + self.sightlines.bytes()
            + self.corners.len() * BYTES_A_CORNER
            + self.entries.len() * BYTES_AN_ENTRY
    }
}

#[derive(Clone, Default)]
struct Label {
    entries: Vec<Entry>,
    /// Like a [`Hop`], with a corner's number and an index within its own label.
    hops: Vec<(Node, u32)>,
}

/// Searches from each hub in turn, and stops wherever earlier hubs already give the distance.
async fn label(
    explorer: &mut Explorer<'_>,
    order: &[Node],
    bits: &Bits,
    corners: &[IVec2],
    most_entries: usize,
) -> Option<Vec<Label>> {
    let mut labels = vec![Label::default(); order.len()];
    // The present hub's own label, spread out by rank.
    let mut from_hub = vec![LONGEST as u32; order.len()];
    // For each corner that the present hub has labelled: its distance, and where its hop ends.
    let mut reached = vec![(0, 0); order.len()];
    let mut total = 0;
    for (hub, &root) in (0..).zip(order) {
        let known = labels[root as usize].entries.clone();
        for entry in &known {
            from_hub[entry.hub as usize] = entry.distance;
        }
        let mut compared = 0;
        let visit = |corner: Node, distance: u32, parent: Node| {
            let entries = &labels[corner as usize].entries;
            compared += entries.len();
            if entries
                .iter()
                .rev()
                .any(|entry| from_hub[entry.hub as usize] + entry.distance <= distance)
            {
                return false;
            }
            // Hopping past the parent, where that is as short, makes for fewer hops and turns.
            let (cell, beyond) = (corners[corner as usize], reached[parent as usize].1);
            let hop = if corner == root {
                (root, 0)
            } else {
                let (far, left) = (corners[beyond as usize], distance - reached[beyond as usize].0);
                let straight = beyond != parent && bits.gait.length(cell, far) == u64::from(left);
                let orders = straight.then(|| Orders::first_clear(bits, cell, far)).flatten();
                let (to, orders) =
                    orders.map_or((parent, Orders::EITHER), |orders| (beyond, orders));
                (to, 4 * (labels[to as usize].entries.len() as u32 - 1) + u32::from(orders.0))
            };
            reached[corner as usize] = (distance, hop.0);
            labels[corner as usize].entries.push(Entry { hub, distance });
            labels[corner as usize].hops.push(hop);
            total += 1;
            true
        };
        explorer.explore(root, visit).await;
        for entry in &known {
            from_hub[entry.hub as usize] = LONGEST as u32;
        }
        explorer.meter.spend(compared / 16).await;
        if total > most_entries {
            return None;
        }
    }
    Some(labels)
}
