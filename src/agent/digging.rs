//! Where one who is buried by an edit is put: on a cell that it could have walked to.
//!
//! A flood spreads from the agent over the cells that the edit has taken, and stops at open ones.
//! Each of those then claims the flooded cells that it is nearest to, so one flood serves a whole army.

use std::{cmp::Reverse, collections::BinaryHeap, sync::Arc};

use glam::IVec2;
use rustc_hash::FxHashMap;

use crate::{
    geometry::{Bounds, Cell, Corners, Moves},
    graph::{Body, step_rule},
    map::{Edit, Map, Profile, Revision, Terrain, Vertical},
};

/// A map's terrain and own profile before the latest edits, however many there were.
#[derive(Clone)]
pub(crate) struct MapBefore {
    pub revision: Revision,
    bounds: Bounds,
    terrain: Arc<[Terrain]>,
    pub(super) profile: Profile,
}

impl MapBefore {
    pub fn new(map: &Map, profile: &Profile) -> Self {
        let (revision, terrain) = (map.journal().revision(), map.cells().terrain[..].into());
        Self { revision, bounds: map.bounds(), terrain, profile: profile.clone() }
    }

    pub fn catch_up(&mut self, map: &Map, profile: &Profile) {
        let Some(edits) = map.journal().since(self.revision) else {
            return *self = Self::new(map, profile);
        };
        for edit in edits {
            if let Edit::Terrain { cell, new, .. } = edit
                && let Some(node) = self.bounds.node(cell)
            {
                Arc::make_mut(&mut self.terrain)[node as usize] = new;
            }
        }
        self.revision = map.journal().revision();
    }

    /// Whether the map has other bounds, so that the two have nothing in common.
    pub(super) fn is_replaced_by(&self, map: &Map) -> bool {
        self.bounds != map.bounds()
    }
}

/// The ways out for one profile, in one tick.
pub(super) struct Exits<'a> {
    map: &'a Map,
    /// The unit's profile as it was, and as it is.
    profiles: [Profile; 2],
    before: &'a MapBefore,
    /// Each as a flat offset and a rise.
    moves: Vec<(IVec2, i32)>,
    /// For each flooded cell, the exit that has claimed it.
    known: FxHashMap<Cell, Option<Cell>>,
}

impl<'a> Exits<'a> {
    pub fn new(map: &'a Map, before: &'a MapBefore, profiles: [Profile; 2]) -> Self {
        let now = &profiles[1];
        let mut offsets = Moves::Four.offsets(map.shape());
        // A diagonal that needs a flank open leads nowhere that two straight steps do not.
        let is_plain = matches!(now.moves(), Moves::Eight(Corners::Avoid | Corners::Cut));
        let others =
            now.moves().offsets(map.shape()).into_iter().filter(|it| it.abs().element_sum() > 1);
        offsets.extend(others.filter(|&it| !(is_plain && map.shape().is_diagonal(it))));
        let rises = [-1, 1]
            .into_iter()
            .filter(|_| now.vertical() != Vertical::ByLinks && map.lattice().has_floors());
        let moves =
            offsets.into_iter().map(|flat| (flat, 0)).chain(rises.map(|rise| (IVec2::ZERO, rise)));
        Self { moves: moves.collect(), map, profiles, before, known: FxHashMap::default() }
    }

    pub fn profile(&self) -> &Profile {
        &self.profiles[1]
    }

    fn body(&self) -> Body<'_> {
        Body { cells: self.map.cells(), profile: self.profile() }
    }

    /// One whose ground has gone falls first.
    pub fn nearest(&mut self, mut start: Cell) -> Option<Cell> {
        let (body, lattice) = (self.body(), self.map.lattice());
        let drops = |from| {
            body.fits(lattice.raise(from, -1))
                && body.toll([from, lattice.raise(from, -1)]).is_some()
        };
        while body.fits(start) && !body.is_supported(start) && drops(start) {
            start = lattice.raise(start, -1);
        }
        if body.can_stand(start) {
            return Some(start);
        }
        if !self.known.contains_key(&start) {
            self.flood(start);
        }
        self.known[&start]
    }

    fn flood(&mut self, start: Cell) {
        let (lattice, gap) = (self.map.lattice(), self.profile().floor_gap());
        let claim = |cell: Cell, exit: Cell| {
            Reverse((lattice.squared_distance(cell, exit, gap), [exit.y, exit.x], cell.to_array()))
        };
        let (mut unseen, mut claims) = (vec![start], BinaryHeap::new());
        self.known.insert(start, None);
        while let Some(cell) = unseen.pop() {
            for nth in 0..self.moves.len() {
                let next = self.shifted(cell, nth, 1);
                match self.known.get(&next) {
                    Some(None) => {}
                    _ if !self.leads(nth, [cell, next]) => {}
                    Some(&Some(exit)) => claims.push(claim(cell, exit)),
                    None if self.body().can_stand(next) => claims.push(claim(cell, next)),
                    // Thin air is no part of what was taken.
                    None if self.body().fits(next) && !self.body().is_supported(next) => {}
                    None => {
                        self.known.insert(next, None);
                        unseen.push(next);
                    }
                }
            }
        }
        while let Some(Reverse((_, [y, x], cell))) = claims.pop() {
            let (cell, exit) = (Cell::from(cell), Cell::new(x, y));
            let Some(unclaimed @ None) = self.known.get_mut(&cell) else { continue };
            *unclaimed = Some(exit);
            for nth in 0..self.moves.len() {
                let last = self.shifted(cell, nth, -1);
                if self.known.get(&last) == Some(&None) && self.leads(nth, [last, cell]) {
                    claims.push(claim(last, exit));
                }
            }
        }
    }

    fn shifted(&self, cell: Cell, nth: usize, way: i32) -> Cell {
        let (lattice, (flat, rise)) = (self.map.lattice(), self.moves[nth]);
        lattice.raise(lattice.shape.shift(cell, flat * way), rise * way)
    }

    /// Whether a move passes only what had room for the unit, or has now. Barriers and cliffs count
    /// as they are now, for the unit's own cell and its front, since one may have come up beneath it.
    fn leads(&self, nth: usize, [from, to]: [Cell; 2]) -> bool {
        let (body, lattice, (flat, rise)) = (self.body(), self.map.lattice(), self.moves[nth]);
        let terrain = |cell| Some(self.before.terrain[self.before.bounds.node(cell)? as usize]);
        let has_room = |cell| {
            Body { profile: &self.profiles[0], ..body }.fits_among(cell, terrain) || body.fits(cell)
        };
        let (corners, is_diagonal) =
            (body.profile.moves().corners(), lattice.shape.is_diagonal(flat));
        let footprint = body.profile.footprint(lattice.shape);
        let side = |side: [Cell; 2]| {
            let mut front = body.sweep(side).filter(|it| !footprint.covers(side[0], it[1]));
            body.side(side).filter(|_| {
                footprint.reach() == 0
                    || front.all(|it| body.side(it).is_some() && body.manages(it))
            })
        };
        lattice.floor(to) - lattice.floor(from) == rise
            && has_room(to)
            && (rise != 0 || body.manages([from, to]))
            && step_rule::pass(corners, [from, to], is_diagonal, has_room, side).is_some()
    }
}
