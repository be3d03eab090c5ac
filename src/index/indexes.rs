//! One view's indexes, and the builds that are under way.

use std::{
    borrow::Cow,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use super::{
    AgingHubLabels, Index, Landmarks, Urgency,
    policy::{Build, Policy},
    shareable::Shareable,
    shortcuts::Shortcuts,
};
use crate::{
    geometry::Cell,
    graph::{Effect, Regions, View},
    jobs::Job,
    map::{Edit, Journal},
    search::jps,
    tiles::TileIndex,
};

/// At most one of them is being built at a time.
#[derive(Clone)]
pub(crate) struct Indexes {
    hub_labels: Slot<AgingHubLabels>,
    landmarks: Slot<Arc<Landmarks>>,
    /// `None` for moves that tiles cannot hold.
    pub(super) tiles: Option<TileIndex>,
    pub(super) shortcuts: Shortcuts,
    /// Regions belong to the view, but are numbered afresh from the same budget. The job comes with
    /// the cells that have flipped since it began.
    regions_job: Option<(Job<Regions>, Vec<Cell>)>,
    edition: u64,
    pub policy: Policy,
}

/// An index, and the build of its successor.
#[derive(Clone)]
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

impl Indexes {
    pub(super) fn new(view: &View) -> Self {
        Self {
            tiles: TileIndex::new(view),
            shortcuts: Shortcuts::new(view),
            hub_labels: Slot::EMPTY,
            landmarks: Slot::EMPTY,
            regions_job: None,
            edition: fresh_edition(),
            policy: Policy::default(),
        }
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
        self.landmarks.built.as_deref()
    }

    /// Changes when the landmarks are built or lost, which a paused search must not miss.
    #[inline]
    pub fn edition(&self) -> u64 {
        self.edition
    }

    /// Counts the work of a search over tiles.
    #[inline]
    pub fn note_demand_on_tiles(&self, work: u64) {
        self.tiles.iter().for_each(|tiles| tiles.note_demand(work));
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes_of_slots() + self.tiles.as_ref().map_or(0, TileIndex::bytes)
    }

    fn bytes_of_slots(&self) -> usize {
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
        if let Some((_, flipped)) = self.regions_job.as_mut().filter(|_| effect.flips) {
            flipped.push(effect.cell);
        }
        self.regions_job.take_if(|(_, flipped)| flipped.len() > Journal::CAPACITY);
        self.hub_labels.follow(view, effect);
        let ended_landmarks = self.landmarks.follow(view, effect);
        if ended_landmarks {
            self.edition = fresh_edition();
        }
        self.policy.note_edit(ended_landmarks);
    }

    /// Takes in an edit whose effects it has [followed](Self::follow).
    #[inline]
    pub(super) fn follow_edit(&mut self, view: &View, edit: Edit) {
        self.shortcuts.follow(view, edit);
        self.tiles.iter_mut().for_each(|tiles| tiles.follow(view, edit));
    }

    /// Builds whatever the policy says is due, until the work runs out.
    pub(super) fn upkeep(
        &mut self,
        view: &mut Shareable<View>,
        budget: usize,
        urgency: Urgency,
        work: &mut u64,
    ) {
        self.policy.note_upkeep();
        // Not in the edit that spent them, because freeing so much memory takes a while.
        self.hub_labels.built.take_if(|labels| labels.is_spent());
        // Tiles come first, since each slice of that work pays at once.
        if urgency == Urgency::WhenEarned {
            self.keep_up_tiles(view, budget, false, work);
        }
        while *work > 0
            && let Some(build) =
                self.building().or_else(|| self.policy.due(view, self, budget, urgency))
        {
            match build {
                Build::Regions => self.build_regions(view, work),
                Build::HubLabels if self.hub_labels.advance(view, budget, work) => {
                    self.policy.note_hub_labels(view, self.hub_labels.built.is_some());
                    if self.bytes_of_slots() > budget {
                        (self.landmarks.built, self.edition) = (None, fresh_edition());
                    }
                }
                Build::Landmarks if self.landmarks.advance(view, budget, work) => {
                    self.policy.note_landmarks();
                    self.edition = fresh_edition();
                    if self.bytes_of_slots() > budget {
                        self.hub_labels.built = None;
                    }
                }
                Build::HubLabels | Build::Landmarks => {}
            }
        }
        if self.bytes() > budget {
            self.tiles.iter_mut().for_each(TileIndex::clear);
        }
        let is_complete =
            self.hub_labels().is_some_and(AgingHubLabels::is_fresh) && !view.prices.linked;
        if urgency == Urgency::Now && !is_complete && !jps::pays(view) {
            self.keep_up_tiles(view, budget, true, work);
        }
    }

    fn keep_up_tiles(&mut self, view: &View, budget: usize, prepares: bool, work: &mut u64) {
        let spare = budget.saturating_sub(self.bytes_of_slots());
        self.tiles.iter_mut().for_each(|tiles| tiles.upkeep(view, spare, prepares, work));
    }

    fn build_regions(&mut self, view: &mut Shareable<View>, work: &mut u64) {
        let (job, flipped) = self.regions_job.get_or_insert_with(|| {
            *work = work.saturating_sub(view.node_count() as u64 / 16);
            let (regions, view) =
                (Regions::unnumbered(view), view.has_edges.then(|| view.snapshot()));
            (Job::new(async move |meter| regions.number(view.as_ref(), meter).await), Vec::new())
        });
        if let Some(mut regions) = job.advance(work) {
            *work = work.saturating_sub(32 * flipped.len() as u64);
            regions.catch_up(view, flipped);
            (view.regions, self.regions_job) = (Some(Cow::Owned(regions)), None);
            self.policy.note_regions();
        }
    }
}
