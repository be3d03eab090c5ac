//! A shortest route from one cell to the nearest of some, by a wavefront that sets out from those.
//!
//! It may be paused while the map is edited. A tile that has become cheaper is crossed again, so
//! every distance stays a lower bound. One that has become dearer is left as it was crossed. If the
//! route that is found then costs no more than the wavefront says, it is still a shortest one.

use super::{
    Tiled,
    aim::{self, Aim, Reading, Surroundings},
    lanes::{FAR, LANES, Plane, Spot},
    steps::Steps,
    tiling::{PITCH, offset_of},
    unpack,
    wavefront::{SWEEP_EFFORT, Wavefront},
};
use crate::{
    geometry::{Cell, Node},
    graph::{Avoided, Direction},
    map::Edit,
    route::{Leg, legs},
    search::{Estimator, Halt},
};

/// Landmarks are not worth choosing for a goal that is fewer cells away.
const NEAR: i32 = 2 * PITCH;

/// After so much work it looks at how it is getting on.
const SLICE: u64 = 2048;

pub(crate) enum Outcome {
    /// The distance is in the view's units.
    Found {
        legs: Vec<Leg>,
        distance: u64,
        end: Cell,
    },
    Unreachable,
    /// A search of cells must take over: any route costs more than a lane holds, or tiles do not pay.
    GivenUp,
    /// An edit has spoilt the route that it found.
    Outdated,
}

#[derive(Clone)]
pub(crate) struct TileSearch {
    pub(super) wavefront: Wavefront,
    pub(super) start: Cell,
    pub(super) near: Surroundings,
    /// Those of the start's tile, going forward.
    pub(super) steps: Steps,
    /// The spot of that tile by which the best route so far goes.
    pub(super) meeting: Spot,
    /// The end that looks nearest.
    likeliest: Cell,
    formula: Option<Estimator<'static>>,
    readings: Vec<Reading>,
    /// The landmarks' edition and the scale that it took aim by.
    aimed_by: (Option<u64>, u64),
    basis: [u64; 2],
    has_seen_edits: bool,
}

impl Default for TileSearch {
    fn default() -> Self {
        Self {
            wavefront: Wavefront::default(),
            start: Cell::ZERO,
            near: Surroundings { tile: 0, plane: Plane::FAR, ports: Vec::new() },
            steps: Steps::default(),
            meeting: 0,
            likeliest: Cell::ZERO,
            formula: None,
            readings: Vec::new(),
            aimed_by: (None, 0),
            basis: [0; 2],
            has_seen_edits: false,
        }
    }
}

impl TileSearch {
    /// The `formula` never overestimates a distance from the start. Returns the work that it took.
    pub fn begin(
        &mut self,
        tiled: &Tiled,
        (start, ends): (Node, &[Node]),
        avoided: &Avoided,
        formula: Estimator<'static>,
    ) -> u64 {
        let bounds = tiled.view.bounds();
        self.wavefront.begin(tiled, Direction::Backward, ends.iter().map(|&end| (end, 0)), avoided);
        (self.start, self.basis, self.has_seen_edits) = (bounds.cell(start), tiled.basis(), false);
        let sample =
            ends.iter().step_by(ends.len().div_ceil(256).max(1)).map(|&end| bounds.cell(end));
        self.likeliest =
            sample.min_by_key(|&end| formula.direct(self.start, end)).unwrap_or(self.start);
        self.take_aim(tiled, avoided, formula) + ends.len() as u64
    }

    /// Takes in the edits made while it was paused, and any change of landmarks. Returns the work
    /// that it took and the work that must be done again, or `None` if that is all of it.
    pub fn catch_up(
        &mut self,
        tiled: &Tiled,
        edits: impl Iterator<Item = Edit>,
        avoided: &Avoided,
        formula: Estimator<'static>,
    ) -> Option<[u64; 2]> {
        if self.basis != tiled.basis() {
            return None;
        }
        let (mut cheapened, mut is_near) = (Vec::new(), false);
        for edit in edits {
            tiled.tiling.each_change(tiled.view, edit, |tile, change| {
                (self.has_seen_edits, is_near) = (true, is_near || tile == self.near.tile);
                cheapened.extend(change.is_cheaper.then_some(tile));
            });
        }
        if cheapened.is_empty() && !is_near && self.aimed_by == aimed_by(tiled) {
            return Some([0; 2]);
        }
        cheapened.sort_unstable();
        cheapened.dedup();
        cheapened.retain(|&tile| self.wavefront.has_reached(tiled, tile));
        // Estimates and keys are put right when it takes aim.
        for &tile in &cheapened {
            self.wavefront.refresh(tiled, &(), tile);
        }
        let (count, sides) = (cheapened.len() as u64, self.wavefront.sides.len() as u64);
        Some([self.take_aim(tiled, avoided, formula) + count + 2 * sides, 2 * SWEEP_EFFORT * count])
    }

    fn take_aim(&mut self, tiled: &Tiled, avoided: &Avoided, formula: Estimator<'static>) -> u64 {
        let (tiling, near) = (tiled.tiling, &mut self.near);
        let spot;
        (near.tile, spot) = tiling.locate(self.start);
        self.steps.load(tiled, near.tile, Direction::Forward, avoided.nodes());
        near.plane = Plane::FAR;
        near.plane[spot] = 0;
        self.steps.sweep(tiled.level, &mut near.plane, 1 << (usize::from(spot) / LANES));
        near.ports.clear();
        near.ports
            .extend(tiling.sides(near.tile).map(|(side, spots)| (side, near.plane.gather(spots))));

        self.readings.clear();
        let is_far = (self.likeliest - self.start).abs().max_element() >= NEAR;
        let goal = tiling.locate(self.likeliest).0;
        if is_far {
            aim::choose(tiled, near, goal, &mut self.readings);
        }
        (self.formula, self.aimed_by) = (Some(formula), aimed_by(tiled));

        self.wavefront.bound = FAR;
        self.meet(tiled);
        for seed in self.wavefront.seeds_of(self.near.tile).to_vec() {
            self.offer(seed.spot, seed.value);
        }
        let aim = Aim { start: self.start, formula, readings: &self.readings };
        self.wavefront.requeue(tiled, &aim);
        self.wavefront.queue_seeds(|seeds| {
            let bounds =
                seeds.iter().map(|it| aim.at(tiled, tiling.origin(it.tile) + offset_of(it.spot)));
            bounds.min().unwrap_or(0)
        });
        SWEEP_EFFORT + 4 * self.readings.len() as u64
    }

    /// Joins the wavefront's distances to those from the start, at the ports of the start's tile.
    fn meet(&mut self, tiled: &Tiled) {
        for (side, spots) in tiled.tiling.sides(self.near.tile) {
            let onward = *self.wavefront.distances_of(side);
            spots.iter().zip(onward.0).for_each(|(&spot, onward)| self.offer(spot, onward));
        }
    }

    #[inline]
    fn offer(&mut self, spot: Spot, onward: u32) {
        if self.near.plane[spot] + onward < self.wavefront.bound {
            (self.wavefront.bound, self.meeting) = (self.near.plane[spot] + onward, spot);
        }
    }

    /// How many tiles it has crossed.
    pub fn crossings(&self) -> u64 {
        self.wavefront.crossings
    }

    /// `None` if the work runs out first.
    pub fn advance(&mut self, tiled: &Tiled, avoided: &Avoided, work: &mut u64) -> Option<Outcome> {
        loop {
            let aim = Aim { start: self.start, formula: self.formula?, readings: &self.readings };
            let slice = (*work).min(SLICE);
            let mut left = slice;
            let halt =
                self.wavefront.advance(tiled, &aim, (avoided, Some(self.near.tile)), &mut left);
            *work -= slice - left;
            match halt {
                Halt::Stopped => self.meet(tiled),
                Halt::Paused if !self.has_seen_edits && self.wavefront.is_churning() => {
                    return Some(Outcome::GivenUp);
                }
                Halt::Paused if *work == 0 => return None,
                Halt::Paused => {}
                Halt::Exhausted => break,
            }
        }
        let distance = self.wavefront.bound;
        if distance == FAR {
            return Some(if self.wavefront.may_have_saturated(tiled) {
                Outcome::GivenUp
            } else {
                Outcome::Unreachable
            });
        }
        let found = unpack::route(self, tiled, avoided, work).filter(|(legs, _)| {
            let cost = || {
                legs::cost(tiled.view, self.start, legs.iter().copied(), |it| {
                    avoided.allows(tiled.view, it)
                })
            };
            !self.has_seen_edits || cost().map(|it| it * tiled.scale) == Some(distance.into())
        });
        debug_assert!(found.is_some() || self.has_seen_edits, "only an edit can spoil a route");
        let spoilt = if self.has_seen_edits { Outcome::Outdated } else { Outcome::GivenUp };
        let distance = u64::from(distance) / tiled.scale;
        Some(found.map_or(spoilt, |(legs, end)| Outcome::Found { legs, distance, end }))
    }
}

fn aimed_by(tiled: &Tiled) -> (Option<u64>, u64) {
    (tiled.landmarks.map(|it| it.edition), tiled.scale)
}
