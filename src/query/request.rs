//! A question for a search.

use std::sync::Arc;

use super::Approach;
use crate::{
    geometry::Cell,
    map::Profile,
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
    /// Who is moving, or `None` for the grid's own profile.
    pub profile: Option<Profile>,
    /// What steers the search, for the algorithms that use a heuristic.
    pub heuristic: Heuristic,
    /// The kind of search.
    pub algorithm: Algorithm,
}

/// One goal needs no allocation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Goals {
    One(Cell),
    Many(Arc<[Cell]>),
}

impl Goals {
    #[inline]
    pub fn cells(&self) -> &[Cell] {
        match self {
            Self::One(goal) => std::slice::from_ref(goal),
            Self::Many(goals) => goals,
        }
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
