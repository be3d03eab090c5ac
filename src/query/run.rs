//! A search under way, of whichever kind.

use super::{
    Found, Request,
    ends::Ends,
    estimate,
    problem::Problem,
    stopping::{BestEnd, StopAtAny},
};
use crate::{
    graph::{Direction, View},
    index::{IndexedMap, Landmarks, ViewRef},
    map::Edit,
    route::NoRoute,
    search::{AStar, Algorithm, Bidirectional, Halt, Lease, SearchSpace, Watcher, jps},
    tiles::{Outcome, TileSearch},
};

/// A goal within so many rows and columns is first looked for cell by cell, for so much work. That
/// is what the shortest search over tiles takes.
const NEAR: (i32, u64) = (10, 150);

/// What a search reads.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub map: &'a IndexedMap,
    pub view: &'a ViewRef<'a>,
    pub request: &'a Request,
}

#[derive(Clone)]
pub(super) enum Run {
    OneWay {
        search: AStar,
        best: BestEnd,
        /// The work after which it gives way to a search over tiles.
        patience: Option<u64>,
    },
    TwoWay(Bidirectional),
    Tiles(Lease<TileSearch>),
}

impl Run {
    /// `may_jump` is `false` for one that edits keep interrupting, since only tiles can outlast those.
    pub fn begin<W: Watcher>(
        setting: Setting,
        problem: &mut Problem,
        may_jump: bool,
        watcher: &mut W,
        work: &mut u64,
    ) -> Self {
        let Setting { view, request, .. } = setting;
        let (bounds, single) = (view.bounds(), matches!(problem.ends, Ends::One(_)));
        let has_tiles = request.is_automatic() && !W::WATCHES && view.tiled().is_some();
        if request.is_automatic() && single && jps::pays(view) && (may_jump || !has_tiles) {
            problem.mask_avoided(view, work);
            if problem.jump_bits(view).is_some() {
                return Self::by_cells(setting, problem, Algorithm::JumpPoint, None, watcher);
            }
        }
        let is_near = |&end| (bounds.cell(end) - request.start).abs().max_element() <= NEAR.0;
        if has_tiles && !problem.ends.nodes().iter().any(is_near) {
            return Self::by_tiles(setting, problem, work);
        }
        let algorithm = match request.algorithm {
            Algorithm::Bidirectional if !single => Algorithm::AStar,
            Algorithm::JumpPoint if !single || problem.jump_bits(view).is_none() => {
                Algorithm::AStar
            }
            algorithm => algorithm,
        };
        Self::by_cells(setting, problem, algorithm, has_tiles.then_some(NEAR.1), watcher)
    }

    fn by_cells(
        setting: Setting,
        problem: &mut Problem,
        algorithm: Algorithm,
        patience: Option<u64>,
        watcher: &mut impl Watcher,
    ) -> Self {
        let Setting { map, view, request } = setting;
        problem.find_entrances(setting);
        let (space, goal) = (problem.space(setting), problem.ends.nodes()[0]);
        if request.steering().asks_for_landmarks() && space.estimator.lower_bound.is_none() {
            view.indexes().inspect(|indexes| indexes.policy.ask_for_landmarks());
        }
        if algorithm == Algorithm::Bidirectional {
            return Self::TwoWay(Bidirectional::begin(
                &map.pool,
                &space,
                [problem.start, goal],
                watcher,
            ));
        }
        let ends = (problem.start, view.bounds().cell(goal));
        let search = AStar::begin(&map.pool, &space, algorithm, ends, Direction::Forward, watcher);
        Self::OneWay { search, best: BestEnd::default(), patience }
    }

    fn by_tiles(
        Setting { map, view, request }: Setting,
        problem: &Problem,
        work: &mut u64,
    ) -> Self {
        let mut search = map.tile_pool.lease();
        if let Some(tiled) = view.tiled() {
            let (ends, formula) =
                ((problem.start, problem.ends.nodes()), estimate::from_start(view, request.start));
            *work = work.saturating_sub(search.begin(&tiled, ends, &problem.avoided, formula));
        }
        Self::Tiles(search)
    }

    /// Takes in the edits made while it was paused. Returns how far they have set it back, in work, or
    /// `None` if it must begin again.
    pub fn catch_up(
        &mut self,
        setting: Setting,
        problem: &Problem,
        mut edits: impl Iterator<Item = Edit>,
        work: &mut u64,
    ) -> Option<u64> {
        let Setting { view, request, .. } = setting;
        match self {
            Self::Tiles(search) => {
                let formula = estimate::from_start(view, request.start);
                let [effort, undone] =
                    search.catch_up(&view.tiled()?, edits, &problem.avoided, formula)?;
                *work = work.saturating_sub(effort);
                Some(effort + undone)
            }
            Self::OneWay { search, .. } if !search.jumps() => {
                let reads_landmarks = estimate::landmarks(view, request).is_some();
                edits.all(|edit| search.is_untouched_by(view, edit, reads_landmarks)).then_some(0)
            }
            _ => edits.all(|edit| is_unfelt(view, edit)).then_some(0),
        }
    }

    /// `None` if the work runs out first. It counts the nodes or tiles that it has `expanded`.
    pub fn advance(
        &mut self,
        setting: Setting,
        problem: &mut Problem,
        watcher: &mut impl Watcher,
        (work, expanded): (&mut u64, &mut u64),
    ) -> Option<Result<Found, NoRoute>> {
        let view = setting.view;
        loop {
            let Self::Tiles(search) = self else {
                let space = problem.space(setting);
                match self.expand(&space, problem, watcher, (work, expanded)) {
                    Halt::Paused if matches!(self, Self::OneWay { patience: Some(0), .. }) => {
                        *self = Self::by_tiles(setting, problem, work);
                        continue;
                    }
                    Halt::Paused => return None,
                    halt => {
                        return Some(self.found(&space, problem, halt).ok_or(NoRoute::Unreachable));
                    }
                }
            };
            let (before, crossed) = (*work, search.crossings());
            let outcome = search.advance(&view.tiled()?, &problem.avoided, work);
            *expanded += search.crossings() - crossed;
            // Where it gives up, tables everywhere are what would help, and measuring landmarks earns those.
            let weight = if matches!(outcome, Some(Outcome::GivenUp)) { 8 } else { 1 };
            view.indexes()
                .inspect(|indexes| indexes.note_demand_on_tiles(weight * (before - *work)));
            *self = match outcome? {
                Outcome::Found { legs, distance, end } => {
                    return Some(Ok(Found { legs, distance, end: view.bounds().node(end)? }));
                }
                Outcome::Unreachable if !setting.request.approach.or_closest => {
                    return Some(Err(NoRoute::Unreachable));
                }
                Outcome::Unreachable | Outcome::GivenUp => {
                    Self::by_cells(setting, problem, Algorithm::AStar, None, watcher)
                }
                Outcome::Outdated => Self::by_tiles(setting, problem, work),
            };
        }
    }

    fn expand(
        &mut self,
        space: &SearchSpace<Landmarks>,
        problem: &Problem,
        watcher: &mut impl Watcher,
        (work, expanded): (&mut u64, &mut u64),
    ) -> Halt {
        let (effort, patience) = match self {
            Self::OneWay { search, patience, .. } => (search.effort(space), *patience),
            _ => (space.view.step_rule_effort(), None),
        };
        let allowed = work.div_ceil(effort).min(patience.unwrap_or(u64::MAX));
        let mut left = allowed;
        let halt = match (&mut *self, &problem.ends) {
            (Self::OneWay { search, .. }, &Ends::One(goal)) => {
                search.advance(space, &mut search.slot(goal), watcher, &mut left)
            }
            (Self::OneWay { search, best, .. }, Ends::Many(ends)) => search.advance(
                space,
                &mut StopAtAny { ends, view: space.view, best },
                watcher,
                &mut left,
            ),
            (Self::TwoWay(both), _) => both.advance(space, watcher, &mut left),
            (Self::Tiles(_), _) => Halt::Paused,
        };
        if let Self::OneWay { patience: Some(patience), .. } = self {
            *patience -= allowed - left;
        }
        (*work, *expanded) =
            (work.saturating_sub((allowed - left) * effort), *expanded + allowed - left);
        halt
    }

    /// What a search of cells has come to, once it has stopped or run dry.
    fn found(
        &self,
        space: &SearchSpace<Landmarks>,
        problem: &Problem,
        halt: Halt,
    ) -> Option<Found> {
        let goal = (halt == Halt::Stopped).then(|| problem.ends.nodes()[0]);
        match self {
            Self::OneWay { search, best, .. } => {
                let end = best.reached.or(goal).or(best.closest.map(|(.., node)| node))?;
                Some(Found {
                    distance: search.scratch.table.g(search.slot(end))?,
                    legs: search.legs(space, end),
                    end,
                })
            }
            Self::TwoWay(both) => goal
                .zip(both.found(space))
                .map(|(end, (legs, distance))| Found { legs, distance, end }),
            Self::Tiles(_) => None,
        }
    }
}

/// Whether an edit is to a cost layer that a view does not read.
fn is_unfelt(view: &View, edit: Edit) -> bool {
    matches!(edit, Edit::Layer { .. }) && view.repriced_by(edit).is_none()
}
