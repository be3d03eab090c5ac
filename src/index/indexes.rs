//! One view's indexes, and the builds that are under way.

use std::{
    borrow::Cow,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{
    AgingHubLabels, Index, Landmarks, Urgency,
    policy::{Build, Policy},
};
use crate::{
    graph::{Effect, Regions, View},
    jobs::Job,
};

/// At most one of them is being built at a time.
pub(crate) struct Indexes {
    hub_labels: Slot<AgingHubLabels>,
    landmarks: Slot<Landmarks>,
    /// Regions belong to the view, but are numbered afresh from the same budget.
    regions_job: Option<Job<Regions>>,
    edition: u64,
    pub policy: Policy,
}

/// An index, and the build of its successor.
struct Slot<I> {
    built: Option<I>,
    job: Option<Job<Option<I>>>,
}

impl<I: Index> Slot<I> {
    const EMPTY: Self = Self { built: None, job: None };

    /// Tells whether the edit has ended the index or its build.
    #[inline]
    fn follow(&mut self, view: &View, effect: Effect) -> bool {
        let job = self.job.take_if(|_| I::spoils_build(effect));
        self.built.take_if(|index| !index.follow(view, effect)).is_some() || job.is_some()
    }

    /// Builds for so much work, and tells whether that has finished.
    fn advance(&mut self, view: &View, budget: usize, work: &mut u64) -> bool {
        let job = self.job.get_or_insert_with(|| I::build(view, budget));
        let Some(built) = job.advance(work) else { return false };
        (self.job, self.built) = (None, built);
        self.built.take_if(|index| !index.catch_up(view));
        true
    }

    fn bytes(&self) -> usize {
        self.built.as_ref().map_or(0, I::bytes)
    }
}

impl Default for Indexes {
    fn default() -> Self {
        Self {
            hub_labels: Slot::EMPTY,
            landmarks: Slot::EMPTY,
            regions_job: None,
            edition: fresh_edition(),
            policy: Policy::default(),
        }
    }
}

/// A copy shares the hub labels. It leaves the landmarks, which edits change and are slow to copy.
impl Clone for Indexes {
    fn clone(&self) -> Self {
        let hub_labels = Slot { built: self.hub_labels.built.clone(), job: None };
        Self { hub_labels, policy: self.policy.clone(), ..Self::default() }
    }
}

fn fresh_edition() -> u64 {
    static EDITIONS: AtomicU64 = AtomicU64::new(0);
    EDITIONS.fetch_add(1, Relaxed)
}

impl Indexes {
    #[inline]
    pub fn hub_labels(&self) -> Option<&AgingHubLabels> {
        self.hub_labels.built.as_ref()
    }

    #[inline]
    pub fn landmarks(&self) -> Option<&Landmarks> {
        self.landmarks.built.as_ref()
    }

    /// Changes when upkeep changes the landmarks, which a paused search must not miss.
    #[inline]
    pub fn edition(&self) -> u64 {
        self.edition
    }

    pub(super) fn bytes(&self) -> usize {
        self.hub_labels.bytes() + self.landmarks.bytes()
    }

    pub(super) fn building(&self) -> Option<Build> {
        let builds = [
            (Build::Regions, self.regions_job.is_some()),
            (Build::HubLabels, self.hub_labels.job.is_some()),
            (Build::Landmarks, self.landmarks.job.is_some()),
        ];
        builds.into_iter().find_map(|(build, is_running)| is_running.then_some(build))
    }

    pub(super) fn follow(&mut self, view: &View, effect: Effect) {
        self.regions_job.take_if(|_| effect.flips);
        self.hub_labels.follow(view, effect);
        let ended_landmarks = self.landmarks.follow(view, effect);
        self.policy.note_edit(ended_landmarks);
    }

    /// Builds whatever the policy says is due, until the work runs out.
    pub(super) fn upkeep(
        &mut self,
        view: &mut View,
        budget: usize,
        urgency: Urgency,
        work: &mut u64,
    ) {
        self.policy.note_upkeep();
        // Not in the edit that spent them, because freeing so much memory takes a while.
        self.hub_labels.built.take_if(|labels| labels.is_spent());
        while *work > 0
            && let Some(build) =
                self.building().or_else(|| self.policy.due(view, self, budget, urgency))
        {
            match build {
                Build::Regions => self.build_regions(view, work),
                Build::HubLabels if self.hub_labels.advance(view, budget, work) => {
                    self.policy.note_hub_labels(view, self.hub_labels.built.is_some());
                    if self.bytes() > budget {
                        (self.landmarks.built, self.edition) = (None, fresh_edition());
                    }
                }
                Build::Landmarks if self.landmarks.advance(view, budget, work) => {
                    self.policy.note_landmarks();
                    self.edition = fresh_edition();
                    if self.bytes() > budget {
                        self.hub_labels.built = None;
                    }
                }
                Build::HubLabels | Build::Landmarks => {}
            }
        }
    }

    fn build_regions(&mut self, view: &mut View, work: &mut u64) {
        let begin = || {
            let (regions, view) =
                (Regions::unnumbered(view), view.has_edges.then(|| view.snapshot()));
            Job::new(async move |meter| regions.number(view.as_ref(), meter).await)
        };
        if let Some(regions) = self.regions_job.get_or_insert_with(begin).advance(work) {
            (view.regions, self.regions_job) = (Some(Cow::Owned(regions)), None);
            self.policy.note_regions();
        }
    }
}
