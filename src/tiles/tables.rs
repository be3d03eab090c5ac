//! Which tiles have tables. One is built for a tile that searches keep sweeping, and dropped when
//! the tile is edited, or when memory is short and searches no longer use it.

use std::{
    hash::BuildHasher,
    sync::{
        Arc,
        atomic::{AtomicU8, AtomicU64, Ordering::Relaxed},
    },
};

use rustc_hash::{FxBuildHasher, FxHashMap};
use slab::Slab;

use super::{
    Tiled,
    steps::Steps,
    table::{MOST_SIDES, Table},
    tiling::Tile,
    wavefront::SWEEP_EFFORT,
};
use crate::graph::Direction;

/// What building a table is charged.
pub(super) const TABLE_EFFORT: u64 = 1200;
/// A tile earns a table by so many sweeps, which take a seventh as long as building it.
const EARNED: u8 = 4;

/// What copies share until a table is built or dropped.
#[derive(Clone, Default)]
struct Built {
    /// For each tile, its place in `shared` plus 1, or 0.
    places: Vec<u32>,
    /// Tiles with the same steps share one. Each comes with how many do.
    shared: Slab<(Arc<Table>, u32)>,
    /// For the hash of some steps, a tile that had them when it got its table.
    examples: FxHashMap<u64, Tile>,
}

#[derive(Default)]
pub(super) struct Tables {
    built: Arc<Built>,
    /// For each tile, how often it has been crossed since it got or lost its table, up to [`EARNED`]. Threads agree on such counts.
    uses: Vec<AtomicU8>,
    /// The sweeps since upkeep last looked.
    sweeps: AtomicU64,
    /// Whether some tile may have earned a table, and not yet got it.
    is_behind: bool,
    /// The sweeps for which there was no room, since unused tables were last dropped.
    unserved: u64,
    pub bytes: usize,
}

impl Clone for Tables {
    fn clone(&self) -> Self {
        let uses = self.uses.iter().map(|it| it.load(Relaxed).into()).collect();
        Self {
            built: Arc::clone(&self.built),
            uses,
            sweeps: self.sweeps.load(Relaxed).into(),
            ..*self
        }
    }
}

impl Tables {
    pub fn new(tiles: usize) -> Self {
        let uses = std::iter::repeat_with(AtomicU8::default).take(tiles).collect();
        Self {
            built: Arc::new(Built { places: vec![0; tiles], ..Built::default() }),
            uses,
            ..Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.built.shared.is_empty()
    }

    #[inline]
    pub fn get(&self, tile: Tile) -> Option<&Table> {
        Some(&self.built.shared[self.built.places[tile as usize].checked_sub(1)? as usize].0)
    }

    /// The same, for a search that is crossing the tile.
    #[inline]
    pub fn cross(&self, tile: Tile) -> Option<&Table> {
        let (table, uses) = (self.get(tile), &self.uses[tile as usize]);
        if uses.load(Relaxed) < EARNED {
            uses.fetch_add(1, Relaxed);
        }
        if table.is_none() {
            self.sweeps.fetch_add(1, Relaxed);
        }
        table
    }

    /// Has the next upkeep give a tile a table, if there is room.
    pub fn ask_for(&mut self, tile: Tile) {
        (*self.uses[tile as usize].get_mut(), self.is_behind) = (EARNED, true);
    }

    /// Drops the table of a tile that has been edited. If that was in use, it has earned the next.
    pub fn spoil(&mut self, tile: Tile) {
        if self.get(tile).is_some() && *self.uses[tile as usize].get_mut() >= EARNED {
            self.is_behind = true;
        } else {
            *self.uses[tile as usize].get_mut() = 0;
        }
        self.remove(tile);
    }

    fn remove(&mut self, tile: Tile) {
        let Some(place) = self.built.places[tile as usize].checked_sub(1) else { return };
        let Built { places, shared, .. } = Arc::make_mut(&mut self.built);
        places[tile as usize] = 0;
        shared[place as usize].1 -= 1;
        if shared[place as usize].1 == 0 {
            self.bytes -= shared.remove(place as usize).0.bytes();
        }
    }

    /// Builds those that have been earned, within so many bytes, until the work runs out.
    pub fn upkeep(&mut self, tiled: &Tiled, budget: usize, work: &mut u64) {
        let sweeps = std::mem::take(self.sweeps.get_mut());
        let has_room = |tables: &Self| tables.bytes + 2 * Table::BYTES <= budget;
        if !has_room(self) {
            self.unserved += sweeps;
            // By then sweeping has taken as long as it would to replace every table.
            if self.unserved * SWEEP_EFFORT > self.built.shared.len() as u64 * TABLE_EFFORT {
                self.drop_unused();
            }
        }
        self.is_behind |= sweeps > 0;
        if !self.is_behind || !has_room(self) {
            return;
        }
        *work = work.saturating_sub(self.uses.len() as u64 / 32);
        let mut steps = None::<Box<[Steps; 2]>>;
        for tile in 0..self.uses.len() as Tile {
            if self.built.places[tile as usize] == 0
                && *self.uses[tile as usize].get_mut() >= EARNED
                && 4 + tiled.tiling.sides_of_links(tile).len() <= MOST_SIDES
            {
                *work = work.saturating_sub(self.build(tiled, tile, steps.get_or_insert_default()));
                if *work == 0 || !has_room(self) {
                    return;
                }
            }
        }
        self.is_behind = false;
    }

    fn drop_unused(&mut self) {
        for tile in 0..self.uses.len() as Tile {
            if std::mem::take(self.uses[tile as usize].get_mut()) == 0 {
                self.remove(tile);
            }
        }
        self.unserved = 0;
    }

    /// Returns the work that it took.
    fn build(&mut self, tiled: &Tiled, tile: Tile, [steps, other]: &mut [Steps; 2]) -> u64 {
        steps.load(tiled, tile, Direction::Backward, &[]);
        let examples = &mut Arc::make_mut(&mut self.built).examples;
        if examples.len() > 2 * self.uses.len() {
            examples.clear();
        }
        let (hash, is_plain) =
            (FxBuildHasher.hash_one(&steps.costs), |it| tiled.tiling.sides_of_links(it).is_empty());
        let twin = examples.insert(hash, tile).filter(|&twin| {
            self.get(twin).is_some() && is_plain(tile) && is_plain(twin) && {
                other.load(tiled, twin, Direction::Backward, &[]);
                other.costs == steps.costs
            }
        });
        let Built { places, shared, .. } = Arc::make_mut(&mut self.built);
        let place = if let Some(twin) = twin {
            places[twin as usize] as usize - 1
        } else {
            let table = Table::new(tiled, tile, steps);
            self.bytes += table.bytes();
            shared.insert((Arc::new(table), 0))
        };
        *self.uses[tile as usize].get_mut() = 0;
        shared[place].1 += 1;
        places[tile as usize] = place as u32 + 1;
        if twin.is_some() { 2 * SWEEP_EFFORT } else { TABLE_EFFORT }
    }
}
