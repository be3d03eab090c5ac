//! Orders subgoals so that the first few lie on most shortest routes, which keeps labels short.
//!
//! It grows shortest-route trees from a sample of subgoals. Then it takes the subgoal that most of
//! their routes pass through, strikes those routes out, and repeats.

use std::collections::BinaryHeap;

use super::subgoal_graph::Dijkstra;
use crate::geometry::{Node, sample};

const NONE: Node = Node::MAX;

/// A subgoal's place in one tree.
#[derive(Clone, Copy)]
struct Branch {
    parent: Node,
    child: Node,
    sibling: Node,
    /// The routes from the root that pass through it, and are not struck out.
    routes: u32,
}

pub(super) struct Ordering {
    pub order: Vec<Node>,
    /// A guess at the mean length of a label: twice that of the sampled subgoals, which are favoured.
    pub label_length: usize,
}

/// What a subgoal's routes in one tree add to its score. Subgoals near a root carry nearly all of
/// that tree by chance, so many routes in one tree count for less than a few in many.
#[inline]
fn merit(routes: u32) -> u64 {
    ((routes as f32).sqrt() * 16.0) as u64
}

pub(super) async fn rank(dijkstra: &mut Dijkstra<'_>, budget: usize) -> Ordering {
    let (count, meter) = (dijkstra.graph.len(), dijkstra.meter);
    // More trees take longer to grow, but a large graph wins that back in shorter labels.
    let most = count.isqrt().min(128);
    let samples = (budget / size_of::<Branch>() / count.max(1)).max(1).min(most);
    let (mut trees, mut scores, mut stack) = (Vec::new(), vec![0; count], Vec::new());
    for nth in 0..samples as u32 {
        let root = sample(nth, count as u64);
        let mut tree = vec![Branch { parent: NONE, child: NONE, sibling: NONE, routes: 0 }; count];
        let grow = |subgoal: Node, _, parent: Node| {
            if subgoal != root {
                let sibling = std::mem::replace(&mut tree[parent as usize].child, subgoal);
                tree[subgoal as usize] = Branch { parent, child: NONE, sibling, routes: 0 };
            }
            stack.push(subgoal);
            true
        };
        dijkstra.run(root, grow).await;
        while let Some(subgoal) = stack.pop() {
            tree[subgoal as usize].routes += 1;
            let Branch { parent, routes, .. } = tree[subgoal as usize];
            scores[subgoal as usize] += merit(routes);
            if let Some(parent) = tree.get_mut(parent as usize) {
                parent.routes += routes;
            }
        }
        meter.spend(count / 2).await;
        trees.push(tree);
    }

    let entry = |subgoal: Node, score| {
        (score, dijkstra.graph.edges(subgoal).len() as u32, sample(subgoal, 1 << 32), subgoal)
    };
    let mut queue: BinaryHeap<_> =
        (0..).zip(&scores).map(|(subgoal, &score)| entry(subgoal, score)).collect();
    let (mut order, mut hits) = (Vec::with_capacity(count), 0);
    while let Some((score, .., subgoal)) = queue.pop() {
        meter.spend(3).await;
        if score != scores[subgoal as usize] {
            queue.push(entry(subgoal, scores[subgoal as usize]));
            continue;
        }
        order.push(subgoal);
        for tree in trees.iter_mut().filter(|tree| score > 0 && tree[subgoal as usize].routes > 0) {
            hits += 1;
            meter.spend(strike(tree, subgoal, &mut scores, &mut stack) / 2).await;
        }
    }
    Ordering { order, label_length: 2 * hits / samples.max(1) }
}

/// Strikes out the routes through a subgoal, and returns how many branches that touched.
fn strike(tree: &mut [Branch], subgoal: Node, scores: &mut [u64], stack: &mut Vec<Node>) -> usize {
    let (Branch { mut parent, routes: struck, .. }, mut touched) = (tree[subgoal as usize], 0);
    let mut take = |at: Node, branch: &mut Branch, routes: u32| {
        scores[at as usize] -= merit(branch.routes) - merit(branch.routes - routes);
        branch.routes -= routes;
        touched += 1;
    };
    while let Some(branch) = tree.get_mut(parent as usize) {
        take(parent, branch, struck);
        parent = branch.parent;
    }
    stack.push(subgoal);
    while let Some(at) = stack.pop() {
        let branch = &mut tree[at as usize];
        if at != subgoal && branch.sibling != NONE {
            stack.push(branch.sibling);
        }
        if branch.routes > 0 {
            take(at, branch, branch.routes);
            stack.extend(Some(branch.child).filter(|&child| child != NONE));
        }
    }
    touched
}
