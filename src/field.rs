//! Distances for many cells at once.

mod canonical_dijkstra;
mod dial;
mod range;
mod repair;
mod seeds;
mod visibility;

use self::repair::Repair;
pub(crate) use self::seeds::{Seeds, Values};
pub use self::{range::Range, visibility::FieldOfView};
use crate::{
    geometry::{Bounds, Cell, Cost, Node, Step},
    graph::{Direction, Via, View},
    index::IndexedMap,
    map::{Edit, Journal, Map, Profile, Revision},
    route::{Leg, Route},
    search::Pool,
};

/// A flow field: the cost from every cell to the nearest of some goals. It takes 8 bytes a cell.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let mut grid = Grid::new(8, 8).with_profile(Moves::Four);
/// let mut field = grid.flow_field([(0, 0)], grid.profile());
/// grid.set((1, 0), Terrain::WALL);
/// field.repair(&grid);
/// assert_eq!(field.cost((2, 0)).map(Cost::in_steps), Some(4.0));
/// assert_eq!(field.step(&grid, (2, 0)).map(|step| step.to), Some(Cell::new(2, 1)));
/// ```
#[doc(alias("Dijkstra map", "distance field", "vector field"))]
#[derive(Clone, Debug)]
pub struct Field {
    seeds: Seeds,
    /// The open nodes where a route may end, in order, each with its starting value.
    ends: Vec<(Node, u64)>,
    profile: Profile,
    revision: Revision,
    bounds: Bounds,
    distances: Vec<u64>,
}

const UNREACHED: u64 = u64::MAX;

impl Field {
    pub(crate) fn new(map: &IndexedMap, seeds: Seeds, profile: &Profile) -> Self {
        let (revision, bounds) = (map.journal().revision(), Bounds::default());
        let mut field = Self {
            seeds,
            ends: Vec::new(),
            profile: profile.clone(),
            revision,
            bounds,
            distances: Vec::new(),
        };
        field.fill(&map.view(Some(profile)), &map.pool);
        field
    }

    /// The cells that it leads to, or that it flees.
    pub fn goals(&self) -> &[Cell] {
        self.seeds.cells()
    }

    pub(crate) fn seeds(&self) -> &Seeds {
        &self.seeds
    }

    /// Who it is for.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The cost from a cell to the nearest goal as of the last repair, or `None` if there is no route.
    /// With starting values, it includes how far that goal's is above the lowest.
    pub fn cost(&self, cell: impl Into<Cell>) -> Option<Cost> {
        let distance = self.distances[self.bounds.node(cell.into())? as usize];
        (distance != UNREACHED).then_some(Cost(distance))
    }

    #[inline]
    pub(crate) fn is_of(&self, map: &Map) -> bool {
        self.revision == map.journal().revision()
    }

    /// The first step of a shortest route. The field must be of the view as it is now.
    pub(crate) fn first_step(&self, view: &View, from: Cell) -> Option<Step> {
        self.downhill(view, from)
            .map(|(to, via)| Leg::by(via, view.shape().offset(from, to)).step(view.lattice(), from))
    }

    /// A shortest route. The field must be of the view as it is now.
    pub(crate) fn descend(&self, view: &View, start: Cell) -> Option<Route> {
        let (cost, mut legs, mut at) = (self.cost(start)?, Vec::new(), start);
        while let Some((to, via)) = self.downhill(view, at) {
            let mut leg = Leg::by(via, view.shape().offset(at, to));
            at = to;
            // It keeps straight on for as long as that is on a shortest route too.
            while let Some(step) = view.moves.list.get(usize::from(via))
                && !self.ends_at(at)
                && let Some((to, cost)) = view.take(step, at, |_| true)
                && self.descends([at, to], view.prices.cost(cost))
            {
                (at, leg.count) = (to, leg.count + 1);
            }
            legs.push(leg);
        }
        Some(Route::new(start, legs, view.lattice(), cost.saturating_sub(self.cost(at)?), at))
    }

    /// The first step from a cell that is on a shortest route: where it leads, and which it is.
    fn downhill(&self, view: &View, from: Cell) -> Option<(Cell, Via)> {
        let mut found = None;
        self.cost(from).filter(|_| !self.ends_at(from))?;
        view.each_step(
            from,
            Direction::Forward,
            |_| true,
            |(_, to), cost, via| {
                if found.is_none() && self.descends([from, to], view.prices.cost(cost)) {
                    found = Some((to, via));
                }
            },
        );
        found
    }

    /// Whether no cell is better to make for than this one.
    #[inline]
    fn ends_at(&self, cell: Cell) -> bool {
        self.bounds.node(cell).is_some_and(|node| match self.distances[node as usize] {
            0 => true,
            distance => !self.seeds.are_plain() && distance == starting_value(&self.ends, node),
        })
    }

    #[inline]
    fn descends(&self, [from, to]: [Cell; 2], cost: Cost) -> bool {
        self.cost(to).map(|there| there + cost) == self.cost(from)
    }

    /// Repairs it from the map's journal, or else fills it afresh.
    pub(crate) fn catch_up(&mut self, map: &IndexedMap) {
        let edits = map.journal().since(self.revision);
        self.revision = map.journal().revision();
        let view = map.view(Some(&self.profile));
        if !edits.is_some_and(|edits| self.try_repair(&view, edits)) {
            self.fill(&view, &map.pool);
        }
    }

    fn try_repair(&mut self, view: &View, edits: impl Iterator<Item = Edit>) -> bool {
        let mut cells = Vec::new();
        for edit in edits {
            let area =
                view.repriced_by(edit).map_or(0, |[min, max]| (max - min + 1).element_product());
            if cells.len() + area as usize > Journal::CAPACITY + self.distances.len() / 24 {
                return false;
            }
            view.each_effect(edit, |effect| cells.push(effect.cell));
        }
        cells.dedup();
        // Where to flee to follows from every distance, so any change can reach every cell.
        cells.is_empty()
            || !self.seeds.flee() && {
                self.ends = self.seeds.open_nodes(view);
                Repair::new(view, &self.ends, &mut self.distances).run(cells.into_iter())
            }
    }

    fn fill(&mut self, view: &View, pool: &Pool) {
        (self.bounds, self.ends) = (view.bounds(), self.seeds.open_nodes(view));
        self.spread(view, pool);
        if let Some(ends) = self.seeds.refuges(&self.distances) {
            self.ends = ends;
            self.spread(view, pool);
        }
    }

    fn spread(&mut self, view: &View, pool: &Pool) {
        self.distances.clear();
        self.distances.resize(view.node_count(), UNREACHED);
        for &(node, value) in &self.ends {
            self.distances[node as usize] = value;
        }
        let (nodes, distances) =
            (self.ends.iter().map(|end| end.0).collect::<Vec<_>>(), &mut self.distances);
        let is_filled = self.ends.iter().all(|end| end.1 == 0)
            && (canonical_dijkstra::fill(pool, view, &nodes, distances)
                || dial::fill(view, &nodes, distances));
        if !is_filled {
            Repair::new(view, &self.ends, distances).spread_from(&nodes, usize::MAX);
        }
    }
}

/// A node's value in a list that is in order, or else [`UNREACHED`].
#[inline]
fn starting_value(ends: &[(Node, u64)], node: Node) -> u64 {
    ends.binary_search_by_key(&node, |end| end.0).map_or(UNREACHED, |place| ends[place].1)
}
