//! Distances for many cells at once.

mod flood;
mod range;
mod rays;
mod repair;

pub use self::range::Range;
use self::repair::Repair;
use crate::{
    Bounds, Cell, Cost, Grid, NoRoute, Profile, Revision, Route, Step,
    grid::{Cells, Footprint, Layer},
    search::{
        quest,
        route::{Leg, push},
    },
};

/// A flow field: the cost from every cell to the nearest of some goals. It takes 8 bytes a cell.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let mut grid = Grid::new(8, 8).with_profile(Moves::Four);
/// let mut field = grid.flow_field([(0, 0)], grid.profile());
/// grid.set((1, 0), Terrain::WALL);
/// field.repair(&grid);
/// assert_eq!(field.distance((2, 0)).map(Cost::in_steps), Some(4.0));
/// assert_eq!(field.step(&grid, (2, 0)).map(|step| step.to), Some(Cell::new(2, 1)));
/// ```
#[derive(Clone, Debug)]
pub struct Field {
    goals: Vec<Cell>,
    profile: Profile,
    revision: Revision,
    bounds: Bounds,
    distances: Vec<u64>,
}

const UNREACHED: u64 = u64::MAX;

impl Grid {
    /// The field toward some goals. A goal that is blocked or outside draws nobody.
    pub fn flow_field(
        &self,
        goals: impl IntoIterator<Item = impl Into<Cell>>,
        profile: &Profile,
    ) -> Field {
        let (goals, profile) = (goals.into_iter().map(Into::into).collect(), profile.clone());
        let mut field = Field {
            goals,
            profile,
            revision: self.revision(),
            bounds: Bounds::default(),
            distances: Vec::new(),
        };
        field.update(self, None);
        field
    }
}

impl Field {
    /// The cells that it leads to.
    pub fn goals(&self) -> &[Cell] {
        &self.goals
    }

    /// Who it is for.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Whether it is of a grid just as that is now.
    pub fn is_current(&self, grid: &Grid) -> bool {
        self.revision == grid.revision()
    }

    /// Catches up with a grid's edits, at a cost that follows how many distances they change.
    pub fn repair(&mut self, grid: &Grid) {
        if !self.is_current(grid) {
            self.update(grid, Some(self.revision));
        }
    }

    /// The cost from a cell to the nearest goal as of the last repair, or `None` if there is no route.
    pub fn distance(&self, cell: impl Into<Cell>) -> Option<Cost> {
        let distance = self.distances[self.bounds.node(cell.into())? as usize];
        (distance != UNREACHED).then_some(Cost(distance))
    }

    /// The first step of a shortest route from a cell. `None` at a goal, where there is no route,
    /// and everywhere until the field has been [repaired](Self::repair) after an edit.
    pub fn step(&self, grid: &Grid, cell: impl Into<Cell>) -> Option<Step> {
        let (from, layer) = (cell.into(), grid.layer(Some(&self.profile)));
        let leg = self
            .is_current(grid)
            .then(|| self.downhill(layer.cells(grid), &layer, from, None))??;
        Some(leg.step(grid.shape(), from))
    }

    /// A shortest route from a cell to the nearest goal. If the field is out of date, it searches.
    ///
    /// # Errors
    /// The reason why there is none.
    pub fn route(&self, grid: &Grid, start: impl Into<Cell>) -> Result<Route, NoRoute> {
        let (start, layer) = (start.into(), grid.layer(Some(&self.profile)));
        if !self.is_current(grid) {
            return grid.find(
                &crate::Request::nearest(start, self.goals.iter().copied())
                    .with_profile(self.profile.clone()),
            );
        }
        quest::start_node(grid, &layer, start)?;
        let cost = self.distance(start).ok_or(NoRoute::Unreachable)?;
        let (mut legs, mut at) = (Vec::new(), start);
        while let Some(leg) = self.downhill(layer.cells(grid), &layer, at, legs.last().copied()) {
            push(&mut legs, leg);
            at = grid.shape().shift(at, leg.offset);
        }
        Ok(Route::new(start, legs, grid.shape(), cost, at))
    }

    /// A move on a shortest route: the same as the last, if that is one.
    #[inline]
    fn downhill(&self, cells: &Cells, layer: &Layer, from: Cell, last: Option<Leg>) -> Option<Leg> {
        let here = self.distance(from)?;
        let descends =
            |to: Cell, cost: Cost| self.distance(to).is_some_and(|there| there + cost == here);
        if let Some(last) = last.filter(|last| !last.link) {
            let to = cells.shape.shift(from, last.offset);
            if layer.step_cost(cells, from, to).is_some_and(|cost| descends(to, cost)) {
                return Some(Leg { count: 1, ..last });
            }
        }
        let mut found = None;
        layer.each_step(
            cells,
            &layer.moves,
            from,
            false,
            |_| true,
            |(_, to), cost, via| {
                if found.is_none() && descends(to, layer.prices.cost(cost)) {
                    found = Some(Leg::by(via, cells.shape.offset(from, to)));
                }
            },
        );
        found
    }

    fn update(&mut self, grid: &Grid, since: Option<Revision>) {
        let layer = &*grid.layer(Some(&self.profile));
        let (cells, footprint) = (layer.cells(grid), Footprint::new(&self.profile, grid.shape()));
        let open = self.goals.iter().filter(|&&goal| layer.is_open(cells, goal));
        let mut goals: Vec<_> = open.filter_map(|&goal| cells.bounds.node(goal)).collect();
        goals.sort_unstable();
        let reversed = layer.moves.reversed();
        (self.revision, self.bounds) = (grid.revision(), cells.bounds);
        if let Some(edits) = since.and_then(|since| grid.edits_since(since)) {
            let edited = edits.flat_map(|edit| footprint.over(edit.cell));
            if Repair::new(cells, layer, &reversed, &goals, &mut self.distances).run(edited) {
                return;
            }
        }
        self.distances.clear();
        self.distances.resize(cells.terrain.len(), UNREACHED);
        for &goal in &goals {
            self.distances[goal as usize] = 0;
        }
        if !rays::cast(&grid.pool, cells, layer, &goals, &mut self.distances)
            && !flood::flood(cells, layer, &goals, &mut self.distances)
        {
            Repair::new(cells, layer, &reversed, &goals, &mut self.distances)
                .spread_from(&goals, usize::MAX);
        }
    }
}
