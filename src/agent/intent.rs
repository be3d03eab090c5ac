//! What an agent wants, and how the search for it stands.

use std::sync::Arc;

use glam::Vec2;

use crate::{
    geometry::Cell,
    map::Profile,
    query::{Approach, Goals, Request},
    route::NoRoute,
    search::{Algorithm, Heuristic},
};

/// What always holds:
///
/// - Without a destination its status is `Idle`.
/// - While it is `Queued` it is in its grid's [`RequestQueue`](super::RequestQueue). That may hold
///   stale entries too, which the status tells apart.
#[derive(Clone, Debug, Default)]
#[cfg_attr(plugin, derive(bevy_reflect::Reflect), reflect(Clone))]
#[repr(C)]
pub(crate) struct Intent {
    pub(super) status: Status,
    /// Changes with each new goal.
    #[cfg_attr(plugin, reflect(ignore))]
    pub(super) order: u16,
    #[cfg_attr(plugin, reflect(ignore))]
    pub(super) options: SearchOptions,
    #[cfg_attr(plugin, reflect(ignore))]
    pub(super) destination: Option<Destination>,
    #[cfg_attr(plugin, reflect(ignore))]
    pub(super) spot: Option<Vec2>,
}

/// The parts of a [`Request`] that stay from one trip to the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct SearchOptions {
    pub profile: Option<Profile>,
    pub heuristic: Heuristic,
    /// Never empty.
    pub avoided: Option<Arc<[Cell]>>,
    pub smoothed: bool,
    /// Whether it walks as a disc. It then rounds the corners of a route that is not smoothed too.
    pub is_free: bool,
}

/// The cells that a goal stands for, and how near to get.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Destination {
    pub goals: Goals,
    pub approach: Approach,
}

/// What an agent is doing about its goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(plugin, derive(bevy_reflect::Reflect))]
#[non_exhaustive]
pub enum Status {
    /// It has no goal.
    #[default]
    Idle,
    /// It is waiting its turn to search, and meanwhile follows any route that it has.
    Queued,
    /// Its search is taking more than one tick, and it waits where that began.
    Searching,
    /// It is following its route.
    Following,
    /// There is no route, until an edit makes one.
    Failed(NoRoute),
}

impl SearchOptions {
    #[inline]
    pub fn avoided(&self) -> &[Cell] {
        self.avoided.as_deref().unwrap_or_default()
    }
}

impl Intent {
    #[inline]
    pub fn options(&self) -> &SearchOptions {
        &self.options
    }

    /// The caller must then [ask](super::RequestQueue::ask) for a route.
    pub fn set_options(&mut self, options: SearchOptions) {
        self.options = options;
    }

    #[inline]
    pub fn destination(&self) -> Option<&Destination> {
        self.destination.as_ref()
    }

    /// The caller must then [ask](super::RequestQueue::ask) for a route.
    pub fn set_destination(&mut self, destination: Destination) {
        self.destination = Some(destination);
    }

    #[inline]
    pub fn order(&self) -> u16 {
        self.order
    }

    #[inline]
    pub fn spot(&self) -> Option<Vec2> {
        self.spot
    }

    pub fn has_range(&self) -> bool {
        self.destination.as_ref().is_some_and(|it| it.approach.range.is_some())
    }

    /// Whether it has nowhere to go, or no way to get there.
    #[inline]
    pub fn is_idle(&self) -> bool {
        matches!(self.status, Status::Idle | Status::Failed(_))
    }

    /// Whether it asks for no more than a flow field knows.
    pub fn suits_field(&self) -> bool {
        self.destination.as_ref().is_some_and(|it| it.approach == Approach::ON)
            && self.options.avoided.is_none()
            && (self.options.is_free || !self.options.smoothed)
    }

    /// The search that it would ask for from a cell.
    pub fn request(&self, start: Cell) -> Option<Request> {
        let Destination { goals, approach } = self.destination.clone()?;
        let SearchOptions { profile, heuristic, avoided, smoothed, .. } = self.options.clone();
        Some(Request {
            start,
            goals,
            approach,
            avoided,
            smoothed,
            layers: Vec::new(),
            profile,
            heuristic,
            algorithm: Algorithm::Auto,
        })
    }
}
