//! Landmarks (ALT: Goldberg and Harrelson, 2005) that know only their distances to and from ports.
//!
//! Those bound other distances as long as no way across a tile, and no link, is cheaper than their
//! difference at its ends. Dearer edits keep that so. After a cheaper one they are left unused until
//! upkeep has lowered them to fit, which is a wavefront that starts at the edited tile.

use std::sync::Arc;

use super::{
    Tiled,
    lanes::{FAR, Row},
    tiling::{Tile, Tiling, offset_of},
    wavefront::{CROSSING_EFFORT, Wavefront},
};
use crate::{
    geometry::Cell,
    graph::{Avoided, Direction},
    search::Halt,
};

/// Each has two potentials.
const MOST_LANDMARKS: usize = 24;
/// Landmarks of a map that has been edited are measured again, once searches have taken so many
/// times as long as that would.
const REFRESH_AFTER: u64 = 16;

/// One landmark's distances, in one direction.
#[derive(Clone)]
pub(super) struct Potential {
    /// Going backward they are the distances to it.
    pub direction: Direction,
    /// For each side.
    pub rows: Arc<Vec<Row>>,
    /// How many of the cheapened tiles it has been fitted to.
    checked: usize,
}

/// A potential that is being measured, or fitted to edits.
#[derive(Clone)]
struct Task {
    position: usize,
    is_new: bool,
    /// How many of the cheapened tiles it will have been fitted to.
    checked: usize,
}

#[derive(Clone, Default)]
pub(crate) struct PortLandmarks {
    /// Counted from the view's first cell.
    pub(super) cells: Vec<Cell>,
    potentials: Vec<Potential>,
    /// The tiles that have become cheaper since all the potentials last fitted.
    cheapened: Vec<Tile>,
    /// For each side, the sum of the square roots of its distances from the landmarks. That keeps
    /// the next one clear of each, and draws it to the map's edge.
    remoteness: Arc<Vec<f32>>,
    /// For each tile and potential, about what the tile's distance was when that was measured.
    summaries: Arc<Vec<u32>>,
    /// How many of those there are for each tile.
    stride: usize,
    /// The next to be measured, if searches earn it.
    next: usize,
    is_outdated: bool,
    /// Work that searches have earned for it, or are in debt for.
    credit: i64,
    task: Option<Task>,
    wavefront: Option<Box<Wavefront>>,
    /// Changes whenever the potentials do.
    pub(super) edition: u64,
}

impl PortLandmarks {
    /// The bytes that they would take of so many.
    pub(super) fn room(tiling: &Tiling, budget: usize) -> usize {
        let pair = 2 * bytes_of_one(tiling);
        (budget / pair).min(MOST_LANDMARKS) * pair
    }

    pub(super) fn bytes(&self) -> usize {
        self.potentials.iter().map(|it| size_of_val(&it.rows[..])).sum::<usize>()
            + size_of_val(&self.summaries[..])
    }

    pub(super) fn is_empty(&self) -> bool {
        self.potentials.is_empty() && self.task.is_none()
    }

    pub(super) fn is_building(&self) -> bool {
        self.task.is_some()
    }

    /// Those that fit the map as it is.
    #[inline]
    pub(super) fn usable(&self) -> impl Iterator<Item = (usize, &Potential)> {
        self.potentials.iter().enumerate().filter(|(_, it)| it.checked == self.cheapened.len())
    }

    /// About what each usable potential would say of the distance from one tile to another.
    #[inline]
    pub(super) fn promises(&self, ends: [Tile; 2]) -> impl Iterator<Item = (usize, u32)> {
        self.usable().map(move |(position, potential)| {
            let [from, to] =
                ends.map(|tile| self.summaries[tile as usize * self.stride + position]);
            let is_backward = potential.direction == Direction::Backward;
            (position, if is_backward { from.saturating_sub(to) } else { to.saturating_sub(from) })
        })
    }

    #[inline]
    pub(super) fn get(&self, position: usize) -> &Potential {
        &self.potentials[position]
    }

    pub(super) fn unchecked(&self) -> impl Iterator<Item = Tile> {
        self.cheapened.iter().copied().take_while(|_| self.credit > 0)
    }

    #[inline]
    pub(super) fn note_change(&mut self, tile: Tile, is_cheaper: bool) {
        self.is_outdated = true;
        let checks = self
            .potentials
            .iter()
            .map(|it| it.checked)
            .chain(self.task.iter().map(|it| it.checked));
        if is_cheaper
            && !self.is_empty()
            && !self.cheapened[checks.max().unwrap_or(0)..]
                .iter()
                .rev()
                .take(8)
                .any(|&it| it == tile)
        {
            self.cheapened.push(tile);
        }
    }

    /// Past so many cheapened tiles, measuring afresh is quicker than fitting.
    #[inline]
    pub(super) fn give_up_past(&mut self, tiles: usize) {
        if self.cheapened.len() > tiles {
            self.clear();
        }
    }

    pub(super) fn clear(&mut self) {
        *self = Self { edition: self.edition + 1, credit: self.credit.min(0), ..Self::default() };
    }

    /// Upkeep spends on them no more than searches have taken, unless it `prepares`.
    pub(super) fn earn(&mut self, demand: u64, prepares: bool) {
        self.credit = if prepares { i64::MAX } else { self.credit.saturating_add_unsigned(demand) };
    }

    pub(super) fn upkeep(&mut self, tiled: &Tiled, room: usize, work: &mut u64) {
        let (prepares, tiling) = (self.credit == i64::MAX, tiled.tiling);
        let wanted = room / bytes_of_one(tiling);
        let whole = (wanted * tiling.tile_limit()) as u64 * 2 * CROSSING_EFFORT;
        if self.stride != wanted && (self.potentials.len() > wanted || wanted > 2 * self.stride) {
            let credit = self.credit;
            self.clear();
            (self.stride, self.credit) = (wanted, credit);
        }
        let wanted = wanted.min(self.stride);
        if self.is_outdated && self.next == wanted && self.credit >= (REFRESH_AFTER * whole) as i64
        {
            (self.next, self.is_outdated, self.credit) =
                (0, false, self.credit.min(2 * whole as i64));
        }
        let mut wavefront = self.wavefront.take();
        while *work > 0 && (self.credit > 0 || prepares) {
            let before = *work;
            let next = self.task.take().or_else(|| self.begin(tiled, wanted, &mut wavefront, work));
            let (Some(task), Some(wavefront)) = (next, &mut wavefront) else { break };
            let known = self.potentials.get(task.position).filter(|_| !task.is_new);
            let known = known.map_or(&[][..], |it| &it.rows[..]);
            if wavefront.advance(tiled, known, (Avoided::NONE, None), work) == Halt::Paused {
                self.task = Some(task);
            } else {
                *work = work.saturating_sub(wavefront.sides.len() as u64);
                self.finish(tiled, &task, wavefront);
            }
            self.credit = self.credit.saturating_sub_unsigned(before - *work);
        }
        // That of a whole map is too large to keep for small repairs.
        self.wavefront = wavefront.filter(|it| self.task.is_some() || it.sides.capacity() <= 4096);
        if prepares {
            // Enough to follow the first edits.
            self.credit = whole as i64;
        }
        if self.task.is_none() && self.usable().count() == self.potentials.len() {
            self.cheapened.clear();
            self.potentials.iter_mut().for_each(|it| it.checked = 0);
        }
    }

    fn begin(
        &mut self,
        tiled: &Tiled,
        wanted: usize,
        wavefront: &mut Option<Box<Wavefront>>,
        work: &mut u64,
    ) -> Option<Task> {
        let checked = self.cheapened.len();
        let stalest = self.potentials.iter().enumerate().min_by_key(|(_, it)| it.checked);
        if let Some((position, potential)) = stalest.filter(|(_, it)| it.checked < checked) {
            let wavefront = wavefront.get_or_insert_default();
            wavefront.begin(tiled, potential.direction, std::iter::empty(), Avoided::NONE);
            for &tile in &self.cheapened[potential.checked..] {
                wavefront.refresh(tiled, &potential.rows[..], tile);
            }
            *work = work.saturating_sub(4 * (checked - potential.checked) as u64);
            return Some(Task { position, is_new: false, checked });
        }
        let position = Some(self.next).filter(|&next| next < wanted)?;
        if position.is_multiple_of(2) {
            *work = work.saturating_sub(tiled.tiling.side_count() as u64 / 8);
            let Some(cell) = self.most_remote(tiled) else {
                self.credit = 0;
                return None;
            };
            self.cells.truncate(position / 2);
            self.cells.push(cell - tiled.tiling.bounds.min());
        }
        let seed = tiled
            .view
            .bounds()
            .node(self.cells[position / 2] + tiled.tiling.bounds.min())
            .map(|node| (node, 0));
        let wavefront = wavefront.get_or_insert_default();
        wavefront.begin(tiled, direction_of(position), seed.into_iter(), Avoided::NONE);
        wavefront.queue_seeds(|_| 0);
        Some(Task { position, is_new: true, checked })
    }

    /// Farthest-point selection. The first is where the largest region begins.
    fn most_remote(&self, tiled: &Tiled) -> Option<Cell> {
        let (view, known) = (tiled.view, self.potentials.first().filter(|_| self.next > 0));
        let best = self.remoteness.iter().zip(0..).max_by(|a, b| a.0.total_cmp(b.0));
        let port = known.zip(best).and_then(|(known, (_, side))| {
            let (origin, spots) = tiled.tiling.place(side);
            let lanes =
                known.rows.get(side as usize)?.0.into_iter().zip(spots).filter(|it| it.0 < FAR);
            Some(origin + offset_of(*lanes.max()?.1))
        });
        port.or_else(|| Some(view.bounds().cell(view.regions.as_ref()?.first_of_largest()?)))
    }

    fn finish(&mut self, tiled: &Tiled, task: &Task, wavefront: &Wavefront) {
        let (position, count) = (task.position, tiled.tiling.side_count());
        if task.is_new {
            let fresh =
                Potential { direction: direction_of(position), rows: Arc::default(), checked: 0 };
            self.potentials.splice(position..self.potentials.len().min(position + 1), [fresh]);
            self.next += 1;
        }
        let potential = &mut self.potentials[position];
        let rows = Arc::make_mut(&mut potential.rows);
        rows.resize(count, Row::FAR);
        for (state, distances) in wavefront.sides.iter().zip(&wavefront.distances) {
            rows[state.side as usize] = *distances;
        }
        if task.is_new {
            let summaries = Arc::make_mut(&mut self.summaries);
            summaries.resize(tiled.tiling.tile_limit() * self.stride, FAR);
            for tile in tiled.tiling.tiles() {
                let ports = tiled
                    .tiling
                    .borders(tile)
                    .map(|side| rows[side as usize].0.into_iter().fold(FAR, u32::min));
                summaries[tile as usize * self.stride + position] =
                    ports.into_iter().fold(FAR, u32::min);
            }
        }
        if task.is_new && position.is_multiple_of(2) {
            let remoteness = Arc::make_mut(&mut self.remoteness);
            remoteness.truncate(if position == 0 { 0 } else { count });
            remoteness.resize(count, 0.0);
            for (sum, row) in remoteness.iter_mut().zip(rows) {
                let nearest = row.0.into_iter().min().filter(|&it| it < FAR);
                *sum += (nearest.unwrap_or(0) as f32).sqrt();
            }
        }
        (potential.checked, self.edition) = (task.checked, self.edition + 1);
    }
}

fn direction_of(position: usize) -> Direction {
    if position.is_multiple_of(2) { Direction::Backward } else { Direction::Forward }
}

fn bytes_of_one(tiling: &Tiling) -> usize {
    tiling.side_count() * size_of::<Row>() + tiling.tile_limit() * size_of::<u32>()
}
