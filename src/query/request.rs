//! A question for a search.

use std::sync::Arc;

use glam::UVec2;

use super::{Approach, Target};
use crate::{
    geometry::{Cell, Extent},
    index::{IndexedMap, ViewRef},
    map::{CostLayer, Profile, ProfileError},
    search::{Algorithm, Heuristic},
};

/// What to search for, and how.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let request = Request::new((0, 0), (7, 7)).with_profile(Moves::Knight);
/// assert_eq!(Grid::new(8, 8).find(&request)?.step_count(), 6);
/// # Ok::<(), NoRoute>(())
/// ```
#[doc(alias("PathfindArgs"))]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// Where the route begins.
    pub start: Cell,
    pub(crate) goals: Goals,
    /// How near to a goal it must end.
    pub approach: Approach,
    pub(crate) avoided: Option<Arc<[Cell]>>,
    pub(crate) smoothed: bool,
    /// Each with its weight, in place of any that the profile gives it.
    pub(crate) layers: Vec<(CostLayer, u32)>,
    /// Who is moving, or `None` for the grid's own profile.
    pub profile: Option<Profile>,
    /// What steers the search, for the algorithms that use a heuristic.
    pub heuristic: Heuristic,
    /// The kind of search.
    pub algorithm: Algorithm,
}

/// One goal needs no allocation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Goals {
    One(Cell),
    Many(Arc<[Cell]>),
    /// With what each covers.
    Wide(Arc<(Vec<Cell>, Vec<Extent>)>),
}

impl Goals {
    #[inline]
    pub fn cells(&self) -> &[Cell] {
        match self {
            Self::One(goal) => std::slice::from_ref(goal),
            Self::Many(goals) => goals,
            Self::Wide(goals) => &goals.0,
        }
    }

    pub fn targets(&self) -> impl Iterator<Item = Target> {
        let extents = if let Self::Wide(goals) = self { &goals.1[..] } else { &[] };
        let extents = extents.iter().copied().chain(std::iter::repeat(Extent::CELL));
        self.cells().iter().zip(extents).map(|(&cell, extent)| Target::new(cell, extent))
    }

    /// The one that is on a cell.
    pub fn target_at(&self, cell: Cell) -> Target {
        let mut wide = self.targets().take_while(|_| matches!(self, Self::Wide(_)));
        wide.find(|it| it.cell == cell).unwrap_or(Target::new(cell, Extent::CELL))
    }
}

/// From (0, 0) to itself.
impl Default for Request {
    fn default() -> Self {
        Self::new(Cell::ZERO, Cell::ZERO)
    }
}

impl Request {
    /// Asks for a shortest route, with the grid's own profile.
    pub fn new(start: impl Into<Cell>, goal: impl Into<Cell>) -> Self {
        Self {
            start: start.into(),
            goals: Goals::One(goal.into()),
            approach: Approach::ON,
            avoided: None,
            smoothed: false,
            layers: Vec::new(),
            profile: None,
            heuristic: Heuristic::AUTO,
            algorithm: Algorithm::Auto,
        }
    }

    /// Asks for a shortest route to whichever of some goals is the cheapest to reach.
    pub fn nearest(
        start: impl Into<Cell>,
        goals: impl IntoIterator<Item = impl Into<Cell>>,
    ) -> Self {
        Self {
            goals: Goals::Many(goals.into_iter().map(Into::into).collect()),
            ..Self::new(start, Cell::ZERO)
        }
    }

    /// The cells that it may lead to.
    #[inline]
    pub fn goals(&self) -> &[Cell] {
        self.goals.cells()
    }

    /// The same request between other cells.
    #[must_use]
    pub fn with_ends(self, start: impl Into<Cell>, goal: impl Into<Cell>) -> Self {
        Self { start: start.into(), goals: Goals::One(goal.into()), ..self }
    }

    /// Sets [`approach`](Self::approach).
    #[must_use]
    pub fn with_approach(self, approach: Approach) -> Self {
        Self { approach, ..self }
    }

    /// Makes each goal a rectangle of so many columns and rows, so that a range is measured from its
    /// edge. The goal's cell is the middle one, or of the middle ones that with the lowest coordinates.
    #[must_use]
    pub fn with_goal_size(self, width: u32, height: u32) -> Self {
        let extents = vec![Extent::rectangle(UVec2::new(width, height)); self.goals().len()];
        Self { goals: Goals::Wide(Arc::new((self.goals().to_vec(), extents))), ..self }
    }

    /// Opts into a cost layer for this request alone, as [`Profile::with_layer`] would.
    ///
    /// # Errors
    /// If the weight is not from 0 to 1000.
    pub fn with_layer(mut self, layer: CostLayer, weight: f32) -> Result<Self, ProfileError> {
        self.layers.push((layer, Profile::check_weight(weight)?));
        Ok(self)
    }

    /// Treats some cells as walls for this request alone. The start may be among them.
    #[must_use]
    pub fn avoiding(self, cells: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        Self { avoided: Some(cells.into_iter().map(Into::into).collect()), ..self }
    }

    /// The cells that it is [avoiding](Self::avoiding).
    pub fn avoided(&self) -> &[Cell] {
        self.avoided.as_deref().unwrap_or_default()
    }

    /// Asks for [waypoints](crate::Route::waypoints) at any angle. The lines between them cut no
    /// corner and cross no dearer ground, and the route's cells follow them at no more cost. It
    /// makes no difference to knights or custom moves.
    #[must_use]
    #[doc(alias("any-angle", "thetastar"))]
    pub fn smoothed(self) -> Self {
        Self { smoothed: true, ..self }
    }

    /// Sets [`profile`](Self::profile).
    #[must_use]
    pub fn with_profile(self, profile: impl Into<Profile>) -> Self {
        Self { profile: Some(profile.into()), ..self }
    }

    /// Sets [`heuristic`](Self::heuristic).
    #[must_use]
    pub fn with_heuristic(self, heuristic: Heuristic) -> Self {
        Self { heuristic, ..self }
    }

    /// Sets [`algorithm`](Self::algorithm).
    #[must_use]
    pub fn with_algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    #[inline]
    pub(crate) fn view<'a>(&self, map: &'a IndexedMap) -> ViewRef<'a> {
        if self.layers.is_empty() {
            return map.view(self.profile.as_ref());
        }
        let own = self.profile.as_ref().unwrap_or(map.profile()).clone();
        let layers = self.layers.iter();
        map.view(Some(
            &layers.fold(own, |it, &(layer, weight)| it.with_layer_weight(layer, weight)),
        ))
    }

    /// Whether it leaves the choice of engine free.
    #[inline]
    pub(crate) fn is_automatic(&self) -> bool {
        self.algorithm == Algorithm::Auto && self.heuristic == Heuristic::AUTO
    }

    /// The heuristic that the algorithm really uses.
    pub(crate) fn steering(&self) -> &Heuristic {
        static ZERO: Heuristic = Heuristic::ZERO;
        if self.algorithm.uses_heuristic() { &self.heuristic } else { &ZERO }
    }
}
