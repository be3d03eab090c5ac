//! Orders corners so that the first few lie on most shortest routes, which keeps labels short.
//!
//! It grows shortest-route trees from a sample of corners. Then it takes the corner that most of
//! their routes pass through, strikes those routes out, and repeats.

use std::collections::BinaryHeap;

use super::corner_graph::Explorer;
use crate::grid::Node;

const NONE: Node = Node::MAX;

/// A corner's place in one tree.
#[derive(Clone, Copy)]
struct Branch {
    parent: Node,
    child: Node,
    sibling: Node,
    /// The routes from the root that pass through it, and are not struck out.
    routes: u32,
}

pub(super) struct Ranking {
    pub order: Vec<Node>,
    /// A guess at the mean length of a label: twice that of the sampled corners, which are favoured.
    pub label_length: usize,
}

/// What a corner's routes in one tree add to its score. Corners near a root carry nearly all of
/// that tree by chance, so many routes in one tree count for less than a few in many.
#[inline]
fn merit(routes: u32) -> u64 {
    ((routes as f32).sqrt() * 16.0) as u64
}

/// A fixed shuffle.
fn scramble(number: u32) -> u32 {
    number.wrapping_add(1).wrapping_mul(0x9e37_79b9)
}

/// One of `count` nodes. Multiples of the golden ratio spread evenly, however few are taken.
pub(super) fn sample(nth: u32, count: u64) -> Node {
    ((u64::from(scramble(nth)) * count) >> 32) as Node
}

pub(super) async fn rank(explorer: &mut Explorer<'_>, budget: usize) -> Ranking {
    let (count, meter) = (explorer.graph.len(), explorer.meter);
    // More trees take longer to grow, but a large graph wins that back in shorter labels.
    let most = count.isqrt().min(128);
    let samples = (budget / size_of::<Branch>() / count.max(1)).max(1).min(most);
    let (mut trees, mut scores, mut stack) = (Vec::new(), vec![0; count], Vec::new());
    for nth in 0..samples as u32 {
        let root = sample(nth, count as u64);
        let mut tree = vec![Branch { parent: NONE, child: NONE, sibling: NONE, routes: 0 }; count];
        let grow = |corner: Node, _, parent: Node| {
            if corner != root {
                let sibling = std::mem::replace(&mut tree[parent as usize].child, corner);
                tree[corner as usize] = Branch { parent, child: NONE, sibling, routes: 0 };
            }
            stack.push(corner);
            true
        };
        explorer.explore(root, grow).await;
        while let Some(corner) = stack.pop() {
            tree[corner as usize].routes += 1;
            let Branch { parent, routes, .. } = tree[corner as usize];
            scores[corner as usize] += merit(routes);
            if let Some(parent) = tree.get_mut(parent as usize) {
                parent.routes += routes;
            }
        }
        meter.spend(count / 2).await;
        trees.push(tree);
    }

    let entry = |corner: Node, score| {
        (score, explorer.graph.edges(corner).len() as u32, scramble(corner), corner)
    };
    let mut queue: BinaryHeap<_> =
        (0..).zip(&scores).map(|(corner, &score)| entry(corner, score)).collect();
    let (mut order, mut hits) = (Vec::with_capacity(count), 0);
    while let Some((score, .., corner)) = queue.pop() {
        meter.spend(3).await;
        if score != scores[corner as usize] {
            queue.push(entry(corner, scores[corner as usize]));
            continue;
        }
        order.push(corner);
        for tree in trees.iter_mut().filter(|tree| score > 0 && tree[corner as usize].routes > 0) {
            hits += 1;
            meter.spend(strike(tree, corner, &mut scores, &mut stack) / 2).await;
        }
    }
    Ranking { order, label_length: 2 * hits / samples.max(1) }
}

/// Strikes out the routes through a corner, and returns how many branches that touched.
fn strike(tree: &mut [Branch], corner: Node, scores: &mut [u64], stack: &mut Vec<Node>) -> usize {
    let (Branch { mut parent, routes: struck, .. }, mut touched) = (tree[corner as usize], 0);
    let mut take = |at: Node, branch: &mut Branch, routes: u32| {
        scores[at as usize] -= merit(branch.routes) - merit(branch.routes - routes);
        branch.routes -= routes;
        touched += 1;
    };
    while let Some(branch) = tree.get_mut(parent as usize) {
        take(parent, branch, struck);
        parent = branch.parent;
    }
    stack.push(corner);
    while let Some(at) = stack.pop() {
        let branch = &mut tree[at as usize];
        if at != corner && branch.sibling != NONE {
            stack.push(branch.sibling);
        }
        if branch.routes > 0 {
            take(at, branch, branch.routes);
            stack.extend(Some(branch.child).filter(|&child| child != NONE));
        }
    }
    touched
}
