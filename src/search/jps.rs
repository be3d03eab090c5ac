//! Jump point search (Harabor and Grastien, 2011 and 2014), for four-way and eight-way moves on even ground.
//!
//! Of the many equally short routes it follows only the canonical ones, which take leading moves
//! first. Such a route turns only just past the end of a wall, so only those cells are queued.

use std::cell::Cell as Shared;

use glam::{IVec2, ivec2};

use super::{Frontier, Graph, Successor, slots::Slots};
use crate::{
    geometry::{Bounds, Connectivity, DIAGONAL, DIRECTIONS, Node, STRAIGHT},
    graph::{BitGrid, Via, View},
    route::{Leg, LegOrder},
};

/// Expanding a jump point takes about as long as expanding this many cells.
pub(crate) const EFFORT: u64 = 8;

/// What it reads, if it can serve a view: that needs even ground, and no links.
#[inline]
pub(crate) fn bits<'a>(view: &'a View) -> Option<&'a BitGrid> {
    view.even_bits().filter(|_| !view.prices.linked)
}

/// Whether it serves a view, and beats A* there. Among scattered walls its jumps are too short to.
pub(crate) fn pays(view: &View) -> bool {
    bits(view).is_some_and(|bits| 6 * bits.subgoal_count < bits.open_count)
}

/// Sees the cells that a jump passes over. `()` sees nothing.
pub(crate) trait ScanVisitor {
    /// Whether jumps should run their full length, since every cell is wanted.
    const EVERYWHERE: bool = true;

    /// Takes `count` cells, each a `stride` of nodes and a `length` further than the last, from a
    /// node at `g`. `false` means that it knows a cheaper way to one, so the jump is pointless.
    fn visit(&self, from: Node, g: u64, stride: i32, length: u64, count: i32) -> bool;
}

impl ScanVisitor for () {
    const EVERYWHERE: bool = false;

    #[inline]
    fn visit(&self, _: Node, _: u64, _: i32, _: u64, _: i32) -> bool {
        true
    }
}

pub(crate) struct Jps<'a, P> {
    pub visitor: P,
    pub bits: &'a BitGrid,
    pub bounds: Bounds,
    /// Counted from the grid's first cell.
    pub goal: IVec2,
    pub parents: &'a [Shared<Node>],
    /// With these, the frontier and the `parents` know each node by its slot.
    pub slots: Option<&'a Slots>,
}

/// The node being expanded.
#[derive(Clone, Copy)]
struct Origin {
    node: Node,
    /// A scan stops after about this many cells and queues where it got to, so that a near goal on
    /// a vast plain costs little.
    reach: i32,
}

/// Calls a method with a direction as its const parameters.
macro_rules! toward {
    ($direction:expr, $self:ident.$method:ident $arguments:tt, $(($x:literal, $y:literal)),*) => {
        match ($direction.x, $direction.y) {
            $(($x, $y) => _ = $self.$method::<$x, $y> $arguments,)*
            _ => {}
        }
    };
}

impl<P: ScanVisitor> Graph for Jps<'_, P> {
    fn expand(&self, node: Node, g: u64, via: Via, frontier: &mut impl Frontier) {
        let at = self.bounds.local(Slots::node(self.slots, node));
        let reach = 8 + ((g + self.bits.connectivity.length(at, self.goal)) / STRAIGHT) as i32;
        let origin = Origin { node, reach: if P::EVERYWHERE { i32::MAX } else { reach } };
        let connectivity = self.bits.connectivity;
        let leads = |direction: IVec2| {
            direction.x != 0 && (direction.y != 0 || connectivity == Connectivity::Four)
        };
        let mut go = |direction: IVec2| {
            if leads(direction) {
                toward!(
                    direction,
                    self.lead(origin, at, g, frontier),
                    (1, 1),
                    (-1, 1),
                    (-1, -1),
                    (1, -1),
                    (1, 0),
                    (-1, 0)
                );
            } else {
                toward!(
                    direction,
                    self.trail(origin, at, g, frontier),
                    (1, 0),
                    (0, 1),
                    (-1, 0),
                    (0, -1)
                );
            }
        };
        if g == 0 {
            return connectivity
                .sectors()
                .iter()
                .flat_map(|&(leading, axes)| [leading, axes[1]])
                .for_each(go);
        }
        let ahead = IVec2::from(DIRECTIONS[usize::from(via)]);
        go(ahead);
        if leads(ahead) {
            return trailing(ahead).into_iter().for_each(go);
        }
        for side in [ahead.perp(), -ahead.perp()] {
            if self.bits.is_open(at + side) && !self.bits.is_open(at + side - ahead) {
                go(side);
                if connectivity == Connectivity::Eight {
                    go(ahead + side);
                }
            }
        }
    }
}

/// The moves that can follow a leading one.
#[inline]
fn trailing(leading: IVec2) -> [IVec2; 2] {
    if leading.y == 0 { [IVec2::Y, IVec2::NEG_Y] } else { [leading.with_y(0), leading.with_x(0)] }
}

impl<P: ScanVisitor> Jps<'_, P> {
    #[inline]
    fn node(&self, at: IVec2) -> Node {
        (at.y * self.bits.size.x + at.x) as Node
    }

    /// Scans along a row or a column, and tells whether the first step was open.
    #[expect(
        clippy::inline_always,
        reason = "the loop in `lead` is twice as quick with it inlined"
    )]
    #[inline(always)]
    fn trail<const X: i32, const Y: i32>(
        &self,
        origin: Origin,
        at: IVec2,
        g: u64,
        frontier: &mut impl Frontier,
    ) -> bool {
        let (mut steps, mut open) = self.bits.jump(at, ivec2(X, Y), origin.reach);
        let (to_goal, in_line) = if Y == 0 {
            ((self.goal.x - at.x) * X, self.goal.y == at.y)
        } else {
            ((self.goal.y - at.y) * Y, self.goal.x == at.x)
        };
        if in_line && (1..steps).contains(&to_goal) {
            (steps, open) = (to_goal, true);
        }
        let stride = self.node(ivec2(X, Y)) as i32;
        if self.visitor.visit(self.node(at), g, stride, STRAIGHT, steps - i32::from(!open)) && open
        {
            self.offer(
                origin,
                at + ivec2(X, Y) * steps,
                g + steps as u64 * STRAIGHT,
                const { via_of(X, Y) },
                frontier,
            );
        }
        open || steps > 1
    }

    /// Repeats a leading move, and scans both trailing ways from each cell.
    fn lead<const X: i32, const Y: i32>(
        &self,
        origin: Origin,
        mut at: IVec2,
        mut g: u64,
        frontier: &mut impl Frontier,
    ) {
        let mut passes =
            Y == 0 || self.bits.is_open(at + ivec2(X, 0)) && self.bits.is_open(at + ivec2(0, Y));
        // Heading away from the goal, it is soon worth asking the queue whether to go on.
        let nears = (self.goal.x - at.x) * X > 0 && (self.goal.y - at.y) * Y >= 0;
        let mut left = 2 + origin.reach / if nears { 8 } else { 32 };
        let (stride, length) =
            (self.node(ivec2(X, Y)) as i32, if Y == 0 { STRAIGHT } else { DIAGONAL });
        while passes
            && self.bits.is_open(at + ivec2(X, Y))
            && self.visitor.visit(self.node(at), g, stride, length, 1)
        {
            (at, g, left) = (at + ivec2(X, Y), g + length, left - 1);
            if at == self.goal || left == 0 {
                return self.offer(origin, at, g, const { via_of(X, Y) }, frontier);
            }
            if Y == 0 {
                self.trail::<0, 1>(origin, at, g, frontier);
                self.trail::<0, -1>(origin, at, g, frontier);
            } else {
                passes = self.trail::<X, 0>(origin, at, g, frontier)
                    & self.trail::<0, Y>(origin, at, g, frontier);
            }
        }
    }

    #[inline]
    fn offer(&self, origin: Origin, at: IVec2, g: u64, via: Via, frontier: &mut impl Frontier) {
        let node = Slots::of(self.slots, self.node(at));
        if frontier.table().improves(node, g) {
            frontier.open(Successor { node, cell: at + self.bounds.min(), g, via });
            // The queue may have refused a node that it has expanded already.
            if let Some(parent) =
                self.parents.get(node as usize).filter(|_| frontier.table().g(node) == Some(g))
            {
                parent.set(origin.node);
            }
        }
    }
}

/// The place of a direction in [`DIRECTIONS`].
const fn via_of(x: i32, y: i32) -> Via {
    let mut via = 0;
    while via < DIRECTIONS.len() && (DIRECTIONS[via].0 != x || DIRECTIONS[via].1 != y) {
        via += 1;
    }
    via as Via
}

/// The moves from the source of a search to a node that it has reached.
pub(crate) fn legs(
    connectivity: Connectivity,
    bounds: Bounds,
    (parents, slots): (&[Node], Option<&Slots>),
    ends: [Node; 2],
) -> Vec<Leg> {
    let ([source, mut node], mut legs) =
        (ends.map(|end| Slots::of(slots, end)), Vec::with_capacity(32));
    while node != source {
        let parent = parents[node as usize];
        connectivity.append(
            &mut legs,
            bounds.local(Slots::node(slots, node)),
            bounds.local(Slots::node(slots, parent)),
            LegOrder::TRAILING_FIRST,
        );
        node = parent;
    }
    legs.reverse();
    for leg in &mut legs {
        leg.offset = -leg.offset;
    }
    legs
}
