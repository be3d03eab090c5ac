//! What is worked out in advance to answer faster.
//!
//! Each kind is an [`Index`]. [`policy`] decides when one is worth building, and [`indexes`] runs
//! those builds and tells each index of edits.

mod farthest_point;
mod hub_labels;
mod indexed_map;
mod indexes;
mod landmarks;
mod policy;
mod report;
mod shareable;
mod shortcuts;

#[cfg(plugin)]
pub(crate) use self::indexed_map::MapSnapshot;
pub use self::report::{IndexReport, IndexRole};
pub(crate) use self::{
    hub_labels::AgingHubLabels,
    indexed_map::{IndexedMap, ViewRef},
    indexes::Indexes,
    landmarks::Landmarks,
    policy::Urgency,
};
use crate::{
    graph::{Effect, View},
    jobs::Job,
};

/// Something that is built in slices from one view, and then follows its edits.
trait Index: Clone {
    /// Whether it can serve a view, and has a chance of fitting in so many bytes.
    fn may_fit(view: &View, budget: usize) -> bool;

    /// About how much work building it takes.
    fn effort(view: &View) -> u64;

    /// A job that works on a copy of what it needs, which edits leave alone. It gives `None` if
    /// the index would not fit.
    fn build(view: &View, budget: usize) -> Job<Option<Self>>;

    /// Whether an edit makes a build that is under way useless.
    fn spoils_build(effect: Effect) -> bool;

    /// Takes in the edits made while it was being built. `false` means that it is useless.
    fn catch_up(&mut self, view: &View) -> bool;

    /// Takes in an edit that the view has just followed. `false` means that it is now useless.
    fn follow(&mut self, view: &View, effect: Effect) -> bool;

    fn bytes(&self) -> usize;
}
