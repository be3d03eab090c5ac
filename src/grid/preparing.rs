//! Kept profiles and their indexes.

use super::Grid;
use crate::{
    index::{IndexReport, Urgency},
    map::Profile,
    query::Request,
};

impl Grid {
    /// The [index budget](Self::with_index_budget) of a new grid: 256 MiB.
    pub const INDEX_BUDGET: usize = 256 << 20;

    /// Keeps lookup tables and indexes for another profile, which makes its searches faster. Any profile works
    /// without this, and the plugin calls it for the profiles of its agents.
    pub fn keep_profile(&mut self, profile: &Profile) {
        self.map.keep(profile);
    }

    /// Whether it has lookup tables for a profile.
    pub fn keeps_profile(&self, profile: &Profile) -> bool {
        self.map.kept(Some(profile)).is_some()
    }

    /// Frees the tables of the kept profiles that `keep` rejects. The grid's own profile stays.
    pub fn retain_profiles(&mut self, keep: impl FnMut(&Profile) -> bool) {
        self.map.retain(keep);
    }

    /// Sets how many bytes the indexes of all profiles may take together, and
    /// frees those that it has. With 0 it builds none. While hub labels are being built, they can take
    /// two or three times their final size.
    #[must_use]
    pub fn with_index_budget(mut self, bytes: usize) -> Self {
        self.map.set_budget(bytes);
        self
    }

    /// Builds the best index for each kept profile now, as on a loading screen. Routes are as short
    /// without it, and come sooner with it.
    #[doc(alias("build", "precompute", "bake"))]
    pub fn prepare(&mut self) {
        self.map.upkeep(Urgency::Now, &mut { u64::MAX });
    }

    /// Keeps a request's profile, and builds now whatever index the request would use.
    pub fn prepare_for(&mut self, request: &Request) {
        let profile = request.profile.as_ref();
        let position = profile.map_or(0, |profile| self.map.keep(profile));
        if let Some((_, indexes)) =
            self.map.kept(profile).filter(|_| request.steering().asks_for_landmarks())
        {
            indexes.policy.ask_for_landmarks();
        }
        let urgency = if request.is_automatic() { Urgency::Now } else { Urgency::WhenEarned };
        self.map.upkeep_of(position, urgency, &mut { u64::MAX });
    }

    /// Does a slice of whatever building the searches so far have made worthwhile, and takes from
    /// `work` what it used. One unit takes about as long as expanding a cell.
    ///
    /// The plugin calls this every tick. Without the plugin, call it once a frame.
    pub fn upkeep(&mut self, work: &mut u64) {
        self.map.upkeep(Urgency::WhenEarned, work);
    }

    /// What has been prepared for a profile, or `None` if the grid does not keep it.
    pub fn index(&self, profile: &Profile) -> Option<IndexReport<'_>> {
        self.map.kept(Some(profile)).map(|(view, indexes)| IndexReport { view, indexes })
    }
}
