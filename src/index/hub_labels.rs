//! Hub labels on the subgoal graph, by pruned labelling (Akiba, Iwata and Yoshida, 2013).
//!
//! Each subgoal has a label: a short list of hubs with their distances, such that any two subgoals'
//! labels share a hub on a shortest route between them. They need [even bits](crate::graph::View::even_bits).

mod aging;
mod embedding;
mod jump_table;
mod lookup;
mod ordering;
mod subgoal_graph;

use glam::{IVec2, U16Vec2};

pub(crate) use self::aging::AgingHubLabels;
use self::{
    embedding::Embedding,
    jump_table::JumpTable,
    subgoal_graph::{Dijkstra, LONGEST, SubgoalGraph},
};
use crate::{geometry::Node, graph::BitGrid, jobs::Meter, route::LegOrder};

/// Where labels would be longer than this, building takes too long to be worth it.
const LONGEST_LABEL: usize = 160;
const BYTES_A_SUBGOAL: usize = size_of::<IVec2>() + size_of::<Embedding>() + size_of::<u32>();
const BYTES_AN_ENTRY: usize = size_of::<Entry>() + size_of::<Hop>();

pub(super) struct HubLabels {
    /// The map that they were built on.
    bits: BitGrid,
    pub subgoals: Vec<IVec2>,
    jump_table: JumpTable,
    embeddings: Vec<Embedding>,
    /// Where each subgoal's label begins, and then where the last one's ends.
    starts: Vec<u32>,
    entries: Vec<Entry>,
    /// For each entry, the first part of the way to its hub.
    hops: Vec<Hop>,
    /// The subgoals that most routes pass, in order.
    pub busiest: Vec<IVec2>,
}

#[derive(Clone, Copy)]
struct Entry {
    /// The hub's rank. A label is sorted by it.
    pub hub: u32,
    pub distance: u32,
}

/// A freespace route to another subgoal, which has an entry for the same hub.
#[derive(Clone, Copy)]
struct Hop {
    pub to: U16Vec2,
    /// The index of that entry, times 4, plus the freespace route's [`LegOrder`]. The hub's own has none.
    pub next: u32,
}

impl HubLabels {
    /// About how much work building them takes.
    fn effort(bits: &BitGrid) -> u64 {
        (2 * bits.open_count + 600 * bits.subgoal_count) as u64
    }

    /// Whether they have a chance of fitting.
    fn may_fit(bits: &BitGrid, budget: usize) -> bool {
        let cells = bits.size.element_product() as usize;
        let least = cells * JumpTable::BYTES_A_CELL + bits.subgoal_count * 16 * BYTES_AN_ENTRY;
        bits.size.max_element() <= embedding::MAX_SIDE && least <= budget
    }

    /// `None` if they would take more than `budget` bytes.
    async fn build(bits: BitGrid, budget: usize, meter: Meter) -> Option<Self> {
        let graph = SubgoalGraph::build(&bits, budget / 4, &meter).await?;
        let (subgoals, count) = (&graph.subgoals, graph.len());
        let mut dijkstra = Dijkstra::new(&graph, &meter);
        let ordering = ordering::rank(&mut dijkstra, budget / 2).await;
        if ordering.label_length > LONGEST_LABEL
            || ordering.label_length * count * BYTES_AN_ENTRY > budget
        {
            return None;
        }
        let (embeddings, landmarks) =
            embedding::build(&mut dijkstra, bits.connectivity, ordering.order.first().copied())
                .await;
        let budget =
            budget.checked_sub(bits.bytes() + count * BYTES_A_SUBGOAL + size_of::<u32>())?;
        let jump_table = JumpTable::build(&bits, &graph, &landmarks, budget, &meter).await?;
        let most_entries = (budget.checked_sub(jump_table.bytes())? / BYTES_AN_ENTRY).min(1 << 30);
        let labels = label(&mut dijkstra, &ordering.order, &bits, subgoals, most_entries).await?;
        let mut starts = vec![0];
        starts.extend(labels.iter().scan(0, |total, label| {
            *total += label.entries.len() as u32;
            Some(*total)
        }));
        let total = starts[count] as usize;
        let (mut entries, mut hops) = (Vec::with_capacity(total), Vec::with_capacity(total));
        for label in labels {
            entries.extend(&label.entries);
            hops.extend(label.hops.iter().map(|&(subgoal, next)| Hop {
                to: subgoals[subgoal as usize].as_u16vec2(),
                next: 4 * starts[subgoal as usize] + next,
            }));
            meter.spend(2 + label.entries.len() / 2).await;
        }
        let busiest =
            ordering.order.iter().take(32).map(|&subgoal| subgoals[subgoal as usize]).collect();
        if dijkstra.overflowed {
            return None;
        }
        Some(Self {
            bits,
            subgoals: graph.subgoals,
            jump_table,
            embeddings,
            starts,
            entries,
            hops,
            busiest,
        })
    }

    fn bytes(&self) -> usize {
        self.bits.bytes()
            + self.jump_table.bytes()
            + self.subgoals.len() * BYTES_A_SUBGOAL
            + self.entries.len() * BYTES_AN_ENTRY
    }
}

#[derive(Clone, Default)]
struct Label {
    entries: Vec<Entry>,
    /// Like a [`Hop`], with a subgoal's number and an index within its own label.
    hops: Vec<(Node, u32)>,
}

/// Searches from each hub in turn, and stops wherever earlier hubs already give the distance.
async fn label(
    dijkstra: &mut Dijkstra<'_>,
    hubs: &[Node],
    bits: &BitGrid,
    subgoals: &[IVec2],
    most_entries: usize,
) -> Option<Vec<Label>> {
    let mut labels = vec![Label::default(); hubs.len()];
    // The present hub's own label, spread out by rank.
    let mut from_hub = vec![LONGEST as u32; hubs.len()];
    // For each subgoal that the present hub has labelled: its distance, and where its hop ends.
    let mut reached = vec![(0, 0); hubs.len()];
    let mut total = 0;
    for (hub, &root) in (0..).zip(hubs) {
        let known = labels[root as usize].entries.clone();
        for entry in &known {
            from_hub[entry.hub as usize] = entry.distance;
        }
        let mut compared = 0;
        let visit = |subgoal: Node, distance: u32, parent: Node| {
            let entries = &labels[subgoal as usize].entries;
            compared += entries.len();
            if entries
                .iter()
                .rev()
                .any(|entry| from_hub[entry.hub as usize] + entry.distance <= distance)
            {
                return false;
            }
            // Hopping past the parent, where that is as short, makes for fewer hops and turns.
            let (cell, beyond) = (subgoals[subgoal as usize], reached[parent as usize].1);
            let hop = if subgoal == root {
                (root, 0)
            } else {
                let (far, left) =
                    (subgoals[beyond as usize], distance - reached[beyond as usize].0);
                let straight =
                    beyond != parent && bits.connectivity.length(cell, far) == u64::from(left);
                let order = straight.then(|| LegOrder::first_clear(bits, cell, far)).flatten();
                let (to, order) = order.map_or((parent, LegOrder::EITHER), |order| (beyond, order));
                (to, 4 * (labels[to as usize].entries.len() as u32 - 1) + u32::from(order.0))
            };
            reached[subgoal as usize] = (distance, hop.0);
            labels[subgoal as usize].entries.push(Entry { hub, distance });
            labels[subgoal as usize].hops.push(hop);
            total += 1;
            true
        };
        dijkstra.run(root, visit).await;
        for entry in &known {
            from_hub[entry.hub as usize] = LONGEST as u32;
        }
        dijkstra.meter.spend(compared / 16).await;
        if total > most_entries {
            return None;
        }
    }
    Some(labels)
}
