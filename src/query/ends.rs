//! The nodes where a route may end.

use super::{Approach, Request, Target, estimate, taken::Taken};
use crate::{
    geometry::{Cell, Node},
    graph::{Avoided, View},
    index::{Landmarks, ViewRef},
    map::{Edit, Map},
    route::NoRoute,
    search::{Algorithm, GoalSet, LowerBound},
};

#[derive(Clone)]
pub(super) enum Ends {
    One(Node),
    Many(Box<ManyEnds>),
}

#[derive(Clone)]
pub(super) struct ManyEnds {
    /// In order.
    pub nodes: Vec<Node>,
    pub goal_set: GoalSet<Landmarks>,
    /// Whether the nodes are only the closest that may be reached.
    fall_short: bool,
    /// The goals to come close to, if the request settles for that.
    pub close_to: Vec<Cell>,
    /// The box outside which no edit changes them, or their `goal_set`, if there is one.
    extent: Option<[Cell; 2]>,
    /// The unit and the cheapest price that the `goal_set` goes by.
    prices: [u64; 2],
}

impl ManyEnds {
    /// Whether an edit leaves them as they are.
    pub fn outlast(&self, view: &View, edit: Edit) -> bool {
        let mut is_felt = self.prices != [view.prices.unit, view.prices.cheapest];
        let is_near =
            |cell: Cell| self.extent.is_none_or(|[min, max]| cell == cell.max(min).min(max));
        match edit {
            Edit::Layer { .. } => return !is_felt,
            // It may change what is seen, though no walker feels it.
            Edit::Terrain { cell, .. }
            | Edit::Height { cell }
            | Edit::Barrier { from: cell, .. } => is_felt |= is_near(cell),
            Edit::Link { .. } => {}
        }
        view.each_effect(edit, |effect| is_felt |= is_near(effect.cell));
        !is_felt
    }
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
        let (bounds, approach) = (view.bounds(), request.approach);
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

        let (looked_at, any_cut_off) = (std::cell::Cell::new(0), std::cell::Cell::new(false));
        let is_end = |cell| {
            looked_at.update(|count| count + 1);
            let is_reached = is_free(cell).then(|| bounds.node(cell).is_some_and(&may_reach));
            any_cut_off.update(|any| any || is_reached == Some(false));
            is_reached == Some(true)
        };
        // No end is better than the start, and a long range can have very many.
        let is_there =
            request.goals.targets().find(|&it| request.approach.is_met(view, request.start, it));
        let mut ends = Vec::from_iter(is_there.map(|_| request.start));
        // Each goal that has any ends, and where those begin in the list.
        let mut groups = Vec::from_iter(is_there.map(|_| (request.start, 0)));
        let (mut refused, mut extent, mut taken) =
            (0, [Cell::MAX, Cell::MIN], Taken::new(view, request));
        for target in request.goals.targets().take_while(|_| is_there.is_none()) {
            let ([min, max], first) = (approach.corners(view, target), ends.len());
            extent = [extent[0].min(min - 1), extent[1].max(max + 1)];
            if approach.range.is_none() {
                ends.extend(is_end(target.cell).then_some(target.cell));
            } else {
                taken.each_left(approach.cells_box(view, target), |cell| {
                    looked_at.update(|count| count + 1);
                    let verdict = view.is_open(cell).then(|| approach.judge(view, cell, target));
                    refused += u64::from(verdict == Some(Some(false)));
                    ends.extend((verdict == Some(Some(true)) && is_end(cell)).then_some(cell));
                    verdict.is_none_or(|is_met| is_met == Some(true))
                });
            }
            groups.extend((ends.len() > first).then(|| (bounds.clamp(target.cell), first)));
        }
        let any_free = any_cut_off.get();
        let shots = (refused + looked_at.get() / 2) * (request.approach.effort() - 1);
        let settled = request.goals().iter().filter(|_| request.approach.or_closest);
        let close_to: Vec<_> = settled.map(|&goal| map.bounds().clamp(goal)).collect();
        let fall_short = groups.is_empty();
        if fall_short {
            let closest: Vec<_> = close_to
                .iter()
                .filter_map(|&goal| view.cells().closest(goal, view.profile.floor_gap(), is_end))
                .collect();
            let least = closest.iter().map(|found| found.0).min();
            for (_, best) in closest.into_iter().filter(|found| Some(found.0) == least) {
                groups.push((best[0], ends.len()));
                ends.extend(best);
            }
        }
        if groups.is_empty() {
            // Where only a wall keeps the cells in range from the goal, it is not that which is blocked.
            let is_walled_off = refused > 0 && request.approach.minds_the_map();
            return Err(if any_free || is_walled_off { NoRoute::Unreachable } else { why_none() });
        }
        let mut nodes: Vec<_> = ends.iter().filter_map(|&cell| bounds.node(cell)).collect();
        nodes.sort_unstable();
        nodes.dedup();
        let known = estimate::landmarks(view, request).map(|landmarks| landmarks.goals(&nodes));
        let goal_set = GoalSet::new(request.steering().fit(view), &groups, &ends, known);
        let extent =
            (!fall_short && !any_free && is_there.is_none() && known.is_none()).then_some(extent);
        let effort = u64::midpoint(looked_at.get(), shots) + nodes.len() as u64;
        Ok((
            Self::Many(Box::new(ManyEnds {
                nodes,
                goal_set,
                fall_short,
                close_to,
                extent,
                prices: [view.prices.unit, view.prices.cheapest],
            })),
            effort,
        ))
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
