//! What is worked out in advance to answer faster, and when that is worth doing.
//!
//! Searches count the work that an index would have saved. An index is built once that comes near
//! to what building it takes, so a map that is rarely asked, or never at rest, pays for none.

mod aging;
mod compass;
mod corner_graph;
mod hubs;
mod landmarks;
mod lookup;
mod ranking;
mod report;
mod sightlines;
pub(crate) mod slices;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

pub(crate) use self::landmarks::{Landmarks, Sight};
pub use self::report::IndexReport;
use self::{aging::AgingHubs, hubs::Hubs, slices::Job};
use crate::{
    Cell, Grid, Request,
    grid::{Cells, Layer, Node, Regions},
};

/// Regions that may be out of date are labelled afresh after this many calls of upkeep with no edit.
const CALM: u32 = 64;

/// One layer's indexes.
#[derive(Default)]
pub(crate) struct Index {
    pub hubs: Option<AgingHubs>,
    pub landmarks: Option<Box<Landmarks>>,
    /// Changes when the landmarks do, which a paused search must not miss.
    pub edition: u64,
    /// The work of the searches since upkeep last looked. A sum is the same in any order, so
    /// threads cannot change what is built when.
    demand: AtomicU64,
    /// Whether a search has asked for landmarks by name.
    landmarks_asked: AtomicBool,
    ledger: Ledger,
    job: Option<(Kind, Job<Built>)>,
}

#[derive(Clone, Default)]
struct Ledger {
    demand_since_edit: u64,
    demand_since_landmarks: u64,
    demand_since_coarse: u64,
    calls_since_edit: u32,
    edited_since_landmarks: bool,
    /// How often in a row edits have ended the landmarks. Each time doubles the wait for the next.
    landmarks_lost: u32,
    /// How many corners the map had when hub labels did not fit.
    too_many_corners: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Regions,
    Hubs,
    Landmarks,
}

enum Built {
    Regions(Regions),
    Hubs(Option<Box<Hubs>>),
    Landmarks(Landmarks),
}

/// A copy shares the hub labels. It leaves the landmarks, which edits change and are slow to copy.
impl Clone for Index {
    fn clone(&self) -> Self {
        Self {
            hubs: self.hubs.clone(),
            edition: self.edition,
            ledger: self.ledger.clone(),
            ..Self::default()
        }
    }
}

impl Grid {
    /// The [index budget](Self::with_index_budget) of a new grid: 256 MiB.
    pub const INDEX_BUDGET: usize = 256 << 20;

    /// Sets how many bytes the hub labels and landmarks of all profiles may take together, and
    /// frees those that it has. With 0 it builds none. While one is being built, it can take two
    /// or three times its final size.
    #[must_use]
    pub fn with_index_budget(mut self, bytes: usize) -> Self {
        self.index_budget = bytes;
        self.layers.iter_mut().for_each(|layer| layer.index = Index::new());
        self
    }

    /// Builds the best index for each kept profile now, as on a loading screen. Routes are as short
    /// without it, and come sooner with it.
    pub fn prepare(&mut self) {
        for position in 0..self.layers.len() {
            self.tend(position, true, &mut { u64::MAX });
        }
    }

    /// Keeps a request's profile, and builds now whatever index the request would use.
    pub fn prepare_for(&mut self, request: &Request) {
        let position = request.profile.as_ref().map_or(0, |profile| self.ensure_layer(profile));
        if request.steering().asks_for_landmarks() {
            self.layers[position].index.ask_for_landmarks();
        }
        self.tend(position, request.is_automatic(), &mut { u64::MAX });
    }

    /// Does a slice of whatever building the searches so far have made worthwhile, and takes from
    /// `work` what it used. One unit takes about as long as expanding a cell.
    ///
    /// The plugin calls this every tick. Without the plugin, call it once a frame.
    pub fn upkeep(&mut self, work: &mut u64) {
        for position in 0..self.layers.len() {
            self.tend(position, false, work);
        }
    }

    fn tend(&mut self, position: usize, eager: bool, work: &mut u64) {
        let used: usize = self.layers.iter().map(|layer| layer.index.bytes()).sum();
        let layer = &mut self.layers[position];
        let body = layer.body.take();
        let cells = body.as_ref().unwrap_or(&self.cells);
        let budget = self.index_budget.saturating_sub(used - layer.index.bytes());
        layer.index.take_stock();
        while *work > 0 {
            let running = layer.index.job.take();
            let next = || {
                layer.due(cells, budget, eager).map(|kind| (kind, layer.begin(kind, cells, budget)))
            };
            let Some((kind, mut job)) = running.or_else(next) else { break };
            match job.advance(work) {
                Some(built) => layer.adopt(built, budget),
                None => layer.index.job = Some((kind, job)),
            }
        }
        layer.body = body;
    }
}

impl Index {
    /// An empty index that no paused search can take for another.
    pub fn new() -> Self {
        Self { edition: fresh_edition(), ..Self::default() }
    }

    /// Counts the work of a search that an index could have shortened.
    pub fn note_demand(&self, work: u64) {
        self.demand.fetch_add(work, Relaxed);
    }

    pub fn ask_for_landmarks(&self) {
        self.landmarks_asked.store(true, Relaxed);
    }

    fn take_stock(&mut self) {
        let (demand, ledger) = (std::mem::take(self.demand.get_mut()), &mut self.ledger);
        ledger.demand_since_edit += demand;
        ledger.demand_since_landmarks += demand;
        ledger.demand_since_coarse += demand;
        ledger.calls_since_edit = ledger.calls_since_edit.saturating_add(1);
        // Not in the edit that spent them, because freeing so much memory takes a while.
        self.hubs.take_if(|hubs| hubs.is_spent());
    }

    fn bytes(&self) -> usize {
        self.hubs.as_ref().map_or(0, |aging| aging.hubs.bytes())
            + self.landmarks.as_deref().map_or(0, Landmarks::bytes)
    }
}

fn fresh_edition() -> u64 {
    static EDITIONS: AtomicU64 = AtomicU64::new(1);
    EDITIONS.fetch_add(1, Relaxed)
}

impl Layer {
    /// Tells the indexes of an edit that the layer has followed: whether the cell has opened or
    /// closed, and whether any step has become cheaper.
    pub(crate) fn reindex(&mut self, cells: &Cells, cell: Cell, flipped: bool, better: bool) {
        let index = &mut self.index;
        index.ledger.demand_since_landmarks += std::mem::take(index.demand.get_mut());
        (index.ledger.demand_since_edit, index.ledger.calls_since_edit) = (0, 0);
        index.ledger.edited_since_landmarks = true;

        if let Some(hubs) = index.hubs.as_mut().filter(|_| flipped) {
            hubs.flip(cell - cells.bounds.min(), better);
        }
        // Hub labels can catch up when they are done, and landmarks are none the worse for a wall.
        let spoilt = |(kind, _): &mut (Kind, _)| match kind {
            Kind::Regions => flipped,
            Kind::Hubs => false,
            Kind::Landmarks => better,
        };
        let mut lost = index.job.take_if(spoilt).is_some_and(|(kind, _)| kind == Kind::Landmarks);
        if let Some(mut landmarks) = index.landmarks.take() {
            let sound = landmarks.suit(self) && (!better || landmarks.mend(cells, self, cell));
            self.index.landmarks = sound.then_some(landmarks);
            lost |= !sound;
        }
        if lost {
            let ledger = &mut self.index.ledger;
            (ledger.demand_since_landmarks, ledger.landmarks_lost) = (0, ledger.landmarks_lost + 1);
        }
    }

    /// The next index to build, if one is worth it.
    fn due(&self, cells: &Cells, budget: usize, eager: bool) -> Option<Kind> {
        let (index, ledger, regions) = (&self.index, &self.index.ledger, self.regions.as_ref()?);
        let settled =
            ledger.calls_since_edit >= CALM || ledger.demand_since_coarse >= regions.effort();
        if regions.coarse && (eager || settled) {
            return Some(Kind::Regions);
        }
        let standable = || cells.present().any(|terrain| self.prices.of(terrain) > 0);
        let landmarks_fit = || Landmarks::bytes_for(cells, self) <= budget && standable();
        let landmarks_stale = index.landmarks.is_none() || ledger.edited_since_landmarks;
        if index.landmarks.is_none() && index.landmarks_asked.load(Relaxed) && landmarks_fit() {
            return Some(Kind::Landmarks);
        }
        if let Some(bits) = self.walking_bits(cells) {
            let fresh = index.hubs.as_ref().is_some_and(AgingHubs::is_fresh);
            // Beside hub labels, landmarks serve only the requests that those cannot.
            let spare =
                || budget.saturating_sub(index.hubs.as_ref().map_or(0, |aging| aging.hubs.bytes()));
            if fresh
                && ((eager && !self.prices.linked) || Landmarks::bytes_for(cells, self) > spare())
            {
                return None;
            }
            let hopeless =
                ledger.too_many_corners.is_some_and(|many| 4 * bits.corner_count >= 3 * many);
            if !fresh
                && !hopeless
                && Hubs::may_fit(bits, budget)
                && (eager || 2 * ledger.demand_since_edit >= Hubs::effort(bits))
            {
                return Some(Kind::Hubs);
            }
        }
        // Landmarks that still stand, or that would only help jump point search, can wait longer.
        let patience = ledger.landmarks_lost.min(6)
            + if index.landmarks.is_some() { 3 } else { 0 }
            + if self.suits_jumps() && index.hubs.is_none() { 4 } else { 0 };
        let earned =
            2 * ledger.demand_since_landmarks >= Landmarks::effort(cells, self) << patience;
        (landmarks_stale && (eager || earned) && landmarks_fit()).then_some(Kind::Landmarks)
    }

    /// A job that works on a copy of the map, which edits leave alone.
    fn begin(&self, kind: Kind, cells: &Cells, budget: usize) -> Job<Built> {
        match (kind, self.bits.as_ref().filter(|_| kind == Kind::Hubs).cloned()) {
            (_, Some(bits)) => Job::new(async move |meter| {
                Built::Hubs(Hubs::build(bits, budget, meter).await.map(Box::new))
            }),
            (Kind::Regions, _) => {
                let regions = self.unlabelled_regions(cells);
                Job::new(async move |meter| Built::Regions(regions.label(meter).await))
            }
            _ => {
                let (seed, cells) = (self.mainland(cells).unwrap_or(0), cells.clone());
                let layer = Self { exits: self.exits.clone(), ..Self::bare(&self.profile, &cells) };
                Job::new(async move |meter| {
                    Built::Landmarks(Landmarks::build(cells, layer, seed, meter).await)
                })
            }
        }
    }

    fn adopt(&mut self, built: Built, budget: usize) {
        let crowded = |index: &Index| index.bytes() > budget;
        match built {
            Built::Regions(regions) => {
                (self.regions, self.index.ledger.demand_since_coarse) = (Some(regions), 0);
            }
            Built::Hubs(hubs) => {
                let (index, bits) = (&mut self.index, self.bits.as_ref());
                index.ledger.too_many_corners =
                    bits.filter(|_| hubs.is_none()).map(|bits| bits.corner_count);
                index.ledger.demand_since_edit = 0;
                if hubs.is_some() {
                    index.ledger.demand_since_landmarks = 0;
                }
                index.hubs = hubs.zip(bits).map(|(hubs, bits)| AgingHubs::new(*hubs, bits));
                if crowded(index) {
                    (index.landmarks, index.edition) = (None, fresh_edition());
                }
            }
            Built::Landmarks(landmarks) => {
                self.index.landmarks = landmarks.suit(self).then(|| Box::new(landmarks));
                let index = &mut self.index;
                (index.edition, *index.landmarks_asked.get_mut()) = (fresh_edition(), false);
                (index.ledger.demand_since_landmarks, index.ledger.edited_since_landmarks) =
                    (0, false);
                if crowded(index) {
                    index.hubs = None;
                }
            }
        }
    }

    /// A node in what seems to be the largest region.
    fn mainland(&self, cells: &Cells) -> Option<Node> {
        let (regions, nodes) = (self.regions.as_ref()?, cells.terrain.len() as u64);
        let spread = (0..256).map(|nth| ranking::sample(nth, nodes));
        let open = spread.filter(|&node| u64::from(node) < nodes && regions.of(node) != 0);
        let mut samples: Vec<_> = open.map(|node| (regions.of(node), node)).collect();
        samples.sort_unstable();
        let largest = samples.chunk_by(|a, b| a.0 == b.0).max_by_key(|region| region.len());
        largest
            .map(|region| region[0].1)
            .or_else(|| (0..nodes as Node).find(|&node| regions.of(node) != 0))
    }
}
