//! Distances for many cells at once.

mod canonical_dijkstra;
mod dial;
mod range;
mod repair;

pub use self::range::Range;
use self::repair::Repair;
use crate::{
    geometry::{Bounds, Cell, Cost, Node, Step},
    graph::{Direction, Effect, Via, View},
    index::IndexedMap,
    map::{Map, Profile, Revision},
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
    goals: Vec<Cell>,
    profile: Profile,
    revision: Revision,
    bounds: Bounds,
    distances: Vec<u64>,
}

const UNREACHED: u64 = u64::MAX;

impl Field {
    pub(crate) fn new(map: &IndexedMap, goals: Vec<Cell>, profile: &Profile) -> Self {
        let (revision, bounds) = (map.journal().revision(), Bounds::default());
        let mut field =
            Self { goals, profile: profile.clone(), revision, bounds, distances: Vec::new() };
        field.fill(&map.view(Some(profile)), &map.pool);
        field
    }

    /// The cells that it leads to.
    pub fn goals(&self) -> &[Cell] {
        &self.goals
    }

    /// Who it is for.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The cost from a cell to the nearest goal as of the last repair, or `None` if there is no route.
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
            .map(|(to, via)| Leg::by(via, view.shape().offset(from, to)).step(view.shape(), from))
    }

    /// A shortest route. The field must be of the view as it is now.
    pub(crate) fn descend(&self, view: &View, start: Cell) -> Option<Route> {
        let (cost, mut legs, mut at) = (self.cost(start)?, Vec::new(), start);
        while let Some((to, via)) = self.downhill(view, at) {
            let mut leg = Leg::by(via, view.shape().offset(at, to));
            at = to;
            // It keeps straight on for as long as that is on a shortest route too.
            while let Some(step) = view.moves.list.get(usize::from(via))
                && let Some((to, cost)) = view.take(step, at, |_| true)
                && self.descends([at, to], view.prices.cost(cost))
            {
                (at, leg.count) = (to, leg.count + 1);
            }
            legs.push(leg);
        }
        Some(Route::new(start, legs, view.shape(), cost, at))
    }

    /// The first step from a cell that is on a shortest route: where it leads, and which it is.
    fn downhill(&self, view: &View, from: Cell) -> Option<(Cell, Via)> {
        let mut found = None;
        self.cost(from).filter(|&cost| cost > Cost::ZERO)?;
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

    #[inline]
    fn descends(&self, [from, to]: [Cell; 2], cost: Cost) -> bool {
        self.cost(to).map(|there| there + cost) == self.cost(from)
    }

    /// Repairs it from the map's journal, or else fills it afresh.
    pub(crate) fn catch_up(&mut self, map: &IndexedMap) {
        let edits = map.journal().since(self.revision);
        self.revision = map.journal().revision();
        let view = map.view(Some(&self.profile));
        let is_repaired = edits.is_some_and(|edits| {
            let effects =
                edits.flat_map(|edit| Effect::possible(edit, &view.profile, view.shape()));
            Repair::new(&view, &self.open_goals(&view), &mut self.distances)
                .run(effects.map(|effect| effect.cell))
        });
        if !is_repaired {
            self.fill(&view, &map.pool);
        }
    }

    fn fill(&mut self, view: &View, pool: &Pool) {
        let goals = self.open_goals(view);
        self.bounds = view.bounds();
        self.distances.clear();
        self.distances.resize(view.node_count(), UNREACHED);
        for &goal in &goals {
            self.distances[goal as usize] = 0;
        }
        if !canonical_dijkstra::fill(pool, view, &goals, &mut self.distances)
            && !dial::fill(view, &goals, &mut self.distances)
        {
            Repair::new(view, &goals, &mut self.distances).spread_from(&goals, usize::MAX);
        }
    }

    /// In order.
    fn open_goals(&self, view: &View) -> Vec<Node> {
        let open = self.goals.iter().filter(|&&goal| view.is_open(goal));
        let mut nodes: Vec<_> = open.filter_map(|&goal| view.bounds().node(goal)).collect();
        nodes.sort_unstable();
        nodes
    }
}
