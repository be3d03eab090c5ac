//! When an index is worth building.
//!
//! Searches count the work that an index would have saved. An index is built once that comes near
//! to what building it takes, so a map that is rarely asked, or never at rest, pays for none.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use super::{AgingHubLabels, Index, Indexes, Landmarks};
use crate::graph::View;

/// Regions that may be out of date are numbered afresh after this many calls of upkeep with no edit.
const CALM: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Build {
    Regions,
    HubLabels,
    Landmarks,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Urgency {
    /// Only what searches have paid for, or asked for by name.
    WhenEarned,
    /// The best index, as on a loading screen.
    Now,
}

#[derive(Default)]
pub(crate) struct Policy {
    /// The work of the searches since upkeep last looked. A sum is the same in any order, so
    /// threads cannot change what is built when.
    demand: AtomicU64,
    /// Whether a search has asked for landmarks by name.
    landmarks_asked: AtomicBool,
    history: History,
}

#[derive(Clone, Default)]
struct History {
    demand_since_edit: u64,
    demand_since_landmarks: u64,
    demand_since_regions: u64,
    calls_since_edit: u32,
    edited_since_landmarks: bool,
    /// How often edits have ended the landmarks. Each time doubles the wait for the next.
    landmarks_lost: u32,
    /// How many subgoals the map had when hub labels did not fit.
    too_many_subgoals: Option<usize>,
}

impl Clone for Policy {
    fn clone(&self) -> Self {
        Self {
            demand: self.demand.load(Relaxed).into(),
            landmarks_asked: self.landmarks_asked.load(Relaxed).into(),
            history: self.history.clone(),
        }
    }
}

impl Policy {
    /// Counts the work of a search that an index could have shortened.
    pub fn note_demand(&self, work: u64) {
        self.demand.fetch_add(work, Relaxed);
    }

    pub fn ask_for_landmarks(&self) {
        self.landmarks_asked.store(true, Relaxed);
    }

    pub(super) fn note_upkeep(&mut self) {
        let (demand, history) = (std::mem::take(self.demand.get_mut()), &mut self.history);
        history.demand_since_edit += demand;
        history.demand_since_landmarks += demand;
        history.demand_since_regions += demand;
        history.calls_since_edit = history.calls_since_edit.saturating_add(1);
    }

    pub(super) fn note_edit(&mut self, ended_landmarks: bool) {
        let history = &mut self.history;
        history.demand_since_landmarks += std::mem::take(self.demand.get_mut());
        (history.demand_since_edit, history.calls_since_edit) = (0, 0);
        history.edited_since_landmarks = true;
        if ended_landmarks {
            history.demand_since_landmarks = 0;
            history.landmarks_lost += 1;
        }
    }

    pub(super) fn note_regions(&mut self) {
        self.history.demand_since_regions = 0;
    }

    pub(super) fn note_hub_labels(&mut self, view: &View, have_fitted: bool) {
        let history = &mut self.history;
        history.too_many_subgoals =
            view.bits.as_ref().filter(|_| !have_fitted).map(|bits| bits.subgoal_count);
        history.demand_since_edit = 0;
        if have_fitted {
            history.demand_since_landmarks = 0;
        }
    }

    pub(super) fn note_landmarks(&mut self) {
        *self.landmarks_asked.get_mut() = false;
        (self.history.demand_since_landmarks, self.history.edited_since_landmarks) = (0, false);
    }

    /// What to build next, if anything is worth it.
    pub(super) fn due(
        &self,
        view: &View,
        indexes: &Indexes,
        budget: usize,
        urgency: Urgency,
    ) -> Option<Build> {
        let (history, regions, now) =
            (&self.history, view.regions.as_ref()?, urgency == Urgency::Now);
        let (hub_labels, landmarks) = (indexes.hub_labels(), indexes.landmarks());
        let is_calm =
            history.calls_since_edit >= CALM || history.demand_since_regions >= regions.effort();
        if regions.coarse && (now || is_calm) {
            return Some(Build::Regions);
        }
        if landmarks.is_none()
            && self.landmarks_asked.load(Relaxed)
            && Arc::<Landmarks>::may_fit(view, budget)
        {
            return Some(Build::Landmarks);
        }
        if let Some(bits) = AgingHubLabels::bits(view)
            && !hub_labels.is_some_and(AgingHubLabels::is_fresh)
            && history.too_many_subgoals.is_none_or(|many| 4 * bits.subgoal_count < 3 * many)
            && AgingHubLabels::may_fit(view, budget)
            && (now || 2 * history.demand_since_edit >= AgingHubLabels::effort(view))
        {
            return Some(Build::HubLabels);
        }
        // Tiles have landmarks of their own. Those that still stand can wait longer.
        if indexes.tiles.is_some() && landmarks.is_none() {
            return None;
        }
        let doublings = history.landmarks_lost.min(6) + if landmarks.is_some() { 3 } else { 0 };
        let is_earned =
            2 * history.demand_since_landmarks >= Arc::<Landmarks>::effort(view) << doublings;
        let is_stale = landmarks.is_none() || history.edited_since_landmarks;
        (is_stale && (now || is_earned) && Arc::<Landmarks>::may_fit(view, budget))
            .then_some(Build::Landmarks)
    }
}
