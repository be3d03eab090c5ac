//! The nodes where a route may end, and when a search has come to the best of them.

use super::{Approach, Request, Target, estimate};
use crate::{
    geometry::{Cell, Node},
    graph::{Avoided, View},
    index::{Landmarks, ViewRef},
    map::Map,
    route::NoRoute,
    search::{Algorithm, GoalSet, LowerBound, StopRule, Verdict},
};

pub(super) enum Ends {
    One(Node),
    Many(Box<ManyEnds>),
}

pub(super) struct ManyEnds {
    /// In order.
    nodes: Vec<Node>,
    pub goal_set: GoalSet<Landmarks>,
    /// Whether the nodes are only the closest that may be reached.
    fall_short: bool,
    /// The goals to come close to, if the request settles for that.
    close_to: Vec<Cell>,
}

impl Ends {
    /// Also returns the work that finding them took.
    #[inline]
    pub fn find(
        map: &Map,
        view: &ViewRef,
        request: &Request,
        start: Node,
        avoided: &Avoided,
    ) -> Result<(Self, u64), NoRoute> {
        let bounds = view.bounds();
        // A named algorithm is there to be watched, so it finds out for itself.
        let may_reach = view.reach_from(start, request.algorithm == Algorithm::Auto);
        let is_free = |cell| view.is_open(cell) && avoided.allows(view, cell);
        let why_none = || match request.goals() {
            [] => NoRoute::NoGoal,
            goals if goals.iter().any(|&goal| map.bounds().contains(goal)) => NoRoute::GoalBlocked,
            _ => NoRoute::GoalOutside,
        };
        if let (&[goal], Approach::ON) = (request.goals(), request.approach) {
            let node = bounds.node(goal).filter(|_| is_free(goal)).ok_or_else(why_none)?;
            return if may_reach(node) {
                Ok((Self::One(node), 0))
            } else {
                Err(NoRoute::Unreachable)
            };
        }

        let looked_at = std::cell::Cell::new(0);
        let is_end = |cell| {
            looked_at.update(|count| count + 1);
            is_free(cell) && bounds.node(cell).is_some_and(&may_reach)
        };
        let mut groups: Vec<(Cell, Vec<Cell>)> = Vec::new();
        let mut any_free = false;
        let mut refused = 0;
        for target in request.goals.targets() {
            let tested =
                request.approach.cells(view, target).inspect(|it| refused += u64::from(!it.1));
            let free = tested.filter(|&(cell, is_met)| is_met && is_free(cell)).map(|it| it.0);
            let ends: Vec<_> =
                free.inspect(|_| any_free = true).filter(|&cell| is_end(cell)).collect();
            groups.extend((!ends.is_empty()).then(|| (bounds.clamp(target.cell), ends)));
        }
        let shots = (refused + looked_at.get()) * (request.approach.effort() - 1);
        let settled = request.goals().iter().filter(|_| request.approach.or_closest);
        let close_to: Vec<_> = settled.map(|&goal| map.bounds().clamp(goal)).collect();
        let fall_short = groups.is_empty();
        if fall_short {
            let closest: Vec<_> = close_to
                .iter()
                .filter_map(|&goal| view.cells().closest(goal, view.profile.floor_gap(), is_end))
                .collect();
            let least = closest.iter().map(|found| found.0).min();
            let best = closest.into_iter().filter(|found| Some(found.0) == least);
            groups.extend(best.map(|(_, ends)| (ends[0], ends)));
        }
        if groups.is_empty() {
            // Where only a wall keeps the cells in range from the goal, it is not that which is blocked.
            let is_walled_off = refused > 0 && request.approach.minds_the_map();
            return Err(if any_free || is_walled_off { NoRoute::Unreachable } else { why_none() });
        }
        let ends = groups.iter().flat_map(|(_, ends)| ends);
        let mut nodes: Vec<_> = ends.filter_map(|&cell| bounds.node(cell)).collect();
        nodes.sort_unstable();
        nodes.dedup();
        let known = estimate::landmarks(view, request).map(|landmarks| landmarks.goals(&nodes));
        let goal_set = GoalSet::new(request.steering().fit(view), &groups, known);
        let many = ManyEnds { nodes, goal_set, fall_short, close_to };
        Ok((Self::Many(Box::new(many)), (looked_at.get() + shots) / 2))
    }

    /// In order, and never empty.
    #[inline]
    pub fn nodes(&self) -> &[Node] {
        match self {
            Self::One(node) => std::slice::from_ref(node),
            Self::Many(many) => &many.nodes,
        }
    }

    /// Whether a route that ends at a node is as near as was asked.
    #[inline]
    pub fn is_reached_at(&self, end: Node) -> bool {
        match self {
            Self::One(_) => true,
            Self::Many(many) => !many.fall_short && many.nodes.binary_search(&end).is_ok(),
        }
    }
}

/// Which of a request's goals a route that ends at a cell is for.
pub(super) fn goal_served(map: &Map, view: &View, request: &Request, end: Cell) -> Cell {
    let rank = |&(_, target): &(&Cell, Target)| {
        let suits = request.approach.is_in_range(view, end, target).unwrap_or(false);
        (!suits, view.crow_flight(end, map.bounds().clamp(target.cell)))
    };
    request.goals().iter().zip(request.goals.targets()).min_by_key(rank).map_or(end, |it| *it.0)
}

/// The best end that a search for [`ManyEnds`] has come to.
#[derive(Default)]
pub(super) struct BestEnd {
    pub reached: Option<Node>,
    /// The squared distance to a goal, the cost, and the node.
    pub closest: Option<(u64, u64, Node)>,
}

pub(super) struct StopAtAny<'a> {
    pub ends: &'a ManyEnds,
    pub view: &'a View<'a>,
    pub best: &'a mut BestEnd,
}

impl StopRule for StopAtAny<'_> {
    fn judge(&mut self, node: Node, g: u64) -> Verdict {
        if self.ends.nodes.binary_search(&node).is_ok() {
            self.best.reached = Some(node);
            return Verdict::Stop;
        }
        // Regions can promise an end that one-way moves, or cells to avoid, then deny.
        let distance = |&goal: &Cell| self.view.crow_flight(self.view.bounds().cell(node), goal);
        let here =
            self.ends.close_to.iter().map(distance).min().map(|distance| (distance, g, node));
        self.best.closest = self.best.closest.into_iter().chain(here).min();
        Verdict::Expand
    }
}
