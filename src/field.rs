//! Distances for many cells at once.

mod canonical_dijkstra;
mod range;
#[cfg(plugin)]
mod refill;
mod repair;
mod seeds;
mod visibility;

#[cfg(plugin)]
pub(crate) use self::refill::Refill;
use self::repair::Repair;
pub(crate) use self::seeds::{Seeds, Values};
pub use self::{range::Range, visibility::FieldOfView};
use crate::{
    geometry::{Bounds, Cell, Cost, Node, Step},
    graph::{Direction, Via, View},
    index::{IndexedMap, ViewRef},
    map::{Map, Profile, Revision},
    route::{Leg, Route},
    search::Pool,
    tiles::Fill,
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
/// What settling one cell by the step rule is charged.
const MENDING_EFFORT: u64 = 8;

impl Field {
    pub(crate) fn new(map: &IndexedMap, seeds: Seeds, profile: &Profile) -> Self {
        let mut field = Self::unfilled(map, seeds, profile);
        field.fill(map, &mut { u64::MAX });
        field
    }

    fn unfilled(map: &IndexedMap, seeds: Seeds, profile: &Profile) -> Self {
        let (revision, bounds, profile) =
            (map.journal().revision(), Bounds::default(), profile.clone());
        Self { seeds, ends: Vec::new(), profile, revision, bounds, distances: Vec::new() }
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
        if !self.try_repair(map, &mut { u64::MAX }) {
            self.fill(map, &mut { u64::MAX });
        }
    }

    /// `false` means that it has given up, for want of work or since filling is quicker, and must be filled afresh.
    pub(crate) fn try_repair(&mut self, map: &IndexedMap, work: &mut u64) -> bool {
        let (view, mut cells) = (map.view(Some(&self.profile)), Vec::new());
        let Some(edits) = map.journal().since(self.revision) else { return false };
        for edit in edits {
            let area =
                view.repriced_by(edit).map_or(0, |[min, max]| (max - min + 1).element_product());
            if cells.len() + area as usize > self.most_mended() {
                return false;
            }
            view.each_effect(edit, |effect| cells.push(effect.cell));
        }
        cells.dedup();
        self.mend(map, cells.into_iter().flat_map(|cell| view.affected_by(cell)), work)
    }

    /// Mending more cells than this takes longer than filling them all.
    fn most_mended(&self) -> usize {
        256 + self.distances.len() / 32
    }

    /// Makes it of the map as it is, given every cell whose distance its neighbours may not bear out.
    fn mend(
        &mut self,
        map: &IndexedMap,
        suspects: impl Iterator<Item = Cell>,
        work: &mut u64,
    ) -> bool {
        let view = map.view(Some(&self.profile));
        let suspects: Vec<_> = suspects.filter_map(|cell| self.bounds.node(cell)).collect();
        self.revision = map.journal().revision();
        if suspects.is_empty() || self.seeds.flee() {
            // Where to flee to follows from every distance, so any change can reach every cell.
            return suspects.is_empty();
        }
        self.ends = self.seeds.open_nodes(&view);
        let allowed =
            (*work / MENDING_EFFORT).min(self.most_mended() as u64) as usize + suspects.len();
        let mut left = allowed;
        let is_mended =
            Repair::new(&view, &self.ends, &mut self.distances).run(suspects, &mut left);
        *work =
            work.saturating_sub((allowed - left) as u64 * MENDING_EFFORT + self.ends.len() as u64);
        is_mended
    }

    /// Does all of it at once, however little `work` there is to take that from.
    fn fill(&mut self, map: &IndexedMap, work: &mut u64) {
        let view = &map.view(Some(&self.profile));
        (self.revision, self.bounds) = (map.journal().revision(), view.bounds());
        self.ends = self.seeds.open_nodes(view);
        let mut effort = self.spread(view, &map.pool);
        if let Some(ends) = self.seeds.refuges(&self.distances, view.prices.unit) {
            self.ends = ends;
            effort += self.spread(view, &map.pool) + self.ends.len() as u64;
        }
        *work = work.saturating_sub(effort);
    }

    /// Returns the work that it took.
    fn spread(&mut self, view: &ViewRef, pool: &Pool) -> u64 {
        let (ends, distances) = (&self.ends, &mut self.distances);
        let by_jumps = canonical_dijkstra::serves(view) && ends.iter().all(|end| end.1 == 0);
        if let Some(tiled) = view.tiled().filter(|_| !by_jumps)
            && let Some(mut fill) = Fill::begin(&tiled, Direction::Backward, ends)
            && let mut left = u64::MAX
            && fill.advance(&tiled, distances, &mut left) == Some(true)
        {
            return u64::MAX - left;
        }
        distances.clear();
        distances.resize(view.node_count(), UNREACHED);
        for &(node, value) in ends {
            distances[node as usize] = value;
        }
        let (nodes, mut left) = (Vec::from_iter(ends.iter().map(|end| end.0)), usize::MAX);
        if by_jumps {
            canonical_dijkstra::fill(pool, view, &nodes, distances);
        } else {
            Repair::new(view, ends, distances).spread_from(&nodes, &mut left);
        }
        view.node_count() as u64 / 4 + (usize::MAX - left) as u64 * MENDING_EFFORT
    }
}

/// A node's value in a list that is in order, or else [`UNREACHED`].
#[inline]
fn starting_value(ends: &[(Node, u64)], node: Node) -> u64 {
    ends.binary_search_by_key(&node, |end| end.0).map_or(UNREACHED, |place| ends[place].1)
}
