//! Random cases. One that fails shrinks by losing edits, and the rules of its unit.

use bevy_courser::{Corners, Moves, Stagger};
use proptest::{collection::vec, prelude::*};

use super::oracle::{Edit, Frame, Spot, Unit, Vertical};
use crate::Rng;

/// How the grid comes by the unit's profile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keeping {
    Own,
    Kept,
    Unkept,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub frame: Frame,
    pub unit: Unit,
    pub keeping: Keeping,
    /// What is on the map before the grid has the profile.
    pub setup: Vec<Edit>,
    /// What changes between one round of questions and the next.
    pub changes: Vec<Vec<Edit>>,
    /// For the questions.
    pub seed: u64,
}

impl Rng {
    pub(super) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub(super) fn between(&mut self, least: i32, most: i32) -> i32 {
        least + self.below((most - least + 1) as usize) as i32
    }

    pub(super) fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub(super) fn several<T>(&mut self, most: i32, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.between(1, most)).map(|_| make(self)).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Small,
    /// Several tiles, for units that tiles can serve. Sizes fall on, just before and just past their borders.
    Tiles,
}

fn frame(rng: &mut Rng, scale: Scale) -> Frame {
    use Stagger::{EvenColumns, EvenRows, OddColumns, OddRows};
    let stagger = rng.one_in(4).then(|| rng.pick(&[OddRows, EvenRows, OddColumns, EvenColumns]));
    let rows = (!rng.one_in(3)).then(|| rng.pick(&[1, 2, 3, 4, 5, 6, 7, 8]));
    let needs_even_rows = matches!(stagger, Some(OddRows | EvenRows));
    let rows = rows.map(|rows| if needs_even_rows { rows + rows % 2 } else { rows });
    let width = rng.pick(&[1, 2, 3, 4, 5, 6, 7, 8, 8, 9, 10, 12, 15]);
    let height = match rows {
        Some(rows) => rows * rng.between(2, 4) - rng.pick(&[0, 0, rows / 2]),
        None => rng.between(1, 16),
    };
    let (width, height, rows) = match scale {
        Scale::Small => (width, height, rows),
        Scale::Tiles => {
            let mut side = || rng.pick(&[2, 15, 16, 17, 23, 30, 31, 32, 40, 46, 50, 62]);
            (side(), side(), rows.filter(|rows| rows % 2 == 0).map(|rows| 5 * rows))
        }
    };
    let min = if rng.one_in(3) { (0, 0) } else { (rng.between(-9, 9), rng.between(-19, 9)) };
    Frame { min, size: (width, height), rows, stagger }
}

fn plain_unit(rng: &mut Rng) -> Unit {
    let [avoid, cut, squeeze] = [Corners::Avoid, Corners::Cut, Corners::Squeeze].map(Moves::Eight);
    let offset = |rng: &mut Rng| {
        let reach = rng.pick(&[1, 1, 3]);
        let offset = (rng.between(-reach, reach), rng.between(-reach, reach));
        if offset == (0, 0) { (1, 0) } else { offset }
    };
    let named =
        [Moves::Four, Moves::Four, Moves::Knight, Moves::EIGHT, Moves::EIGHT, avoid, cut, squeeze];
    Unit {
        named: rng.pick(&named),
        custom: rng.one_in(7).then(|| rng.several(14, offset)),
        size: 1,
        headroom: 1,
        vertical: Vertical::ByLinks,
        terrains: [Some(100), None, Some(100), Some(100), None],
        barriers: [None; 4],
        links: [Some(100); 3],
        weights: [0; 2],
        diagonal: None,
        move_cost: None,
        climb: None,
        eye_height: 100,
        terrain_opacity: None,
        barrier_opacity: None,
    }
}

fn add_rule(unit: &mut Unit, frame: Frame, rng: &mut Rng) {
    let cost = |rng: &mut Rng| {
        (!rng.one_in(6)).then(|| rng.pick(&[1, 33, 50, 100, 150, 150, 300, 700, 100_000]))
    };
    let length = |rng: &mut Rng| rng.pick(&[40, 120, 120, 180, 240, 241, 400]);
    let limit = |rng: &mut Rng| rng.pick(&[0, 50, 100, 100, 250]);
    match rng.below(24) {
        0 | 1 => unit.size = rng.pick(&[2, 2, 3]),
        2 => unit.headroom = rng.pick(&[2, 2, 3]),
        3 | 4 => unit.vertical = Vertical::Flying,
        5 | 6 => {
            unit.vertical =
                Vertical::VoxelSteps { up: rng.pick(&[0, 1, 1, 2]), down: rng.between(0, 3) };
        }
        7 | 8 => unit.terrains[rng.pick(&[1, 2, 2, 3, 3, 4])] = cost(rng),
        9..=11 => unit.barriers = [None, cost(rng), cost(rng), rng.pick(&[Some(0), Some(100)])],
        12 => unit.links = [(); 3].map(|()| cost(rng)),
        13 | 14 => unit.weights[rng.below(2)] = rng.pick(&[25, 33, 100, 100, 500, 100_000]),
        15 => unit.diagonal = Some(length(rng)),
        16 => {
            unit.move_cost = Some((rng.pick(&unit.offsets(frame.stagger.is_some())), length(rng)));
        }
        17 | 18 | 22 | 23 => unit.climb = Some((limit(rng), limit(rng))),
        19 => unit.eye_height = limit(rng),
        20 => unit.terrain_opacity = Some((rng.pick(&[1, 2, 4]), rng.one_in(2))),
        _ => unit.barrier_opacity = Some((rng.below(4) as u8, rng.one_in(2))),
    }
}

/// Draws edits to one frame.
struct Editor {
    frame: Frame,
    spots: Vec<Spot>,
}

impl Editor {
    /// The makers of terrain, barriers, heights, layers and links.
    const KINDS: [fn(&Self, &mut Rng, &[Edit]) -> Option<Edit>; 5] =
        [Self::terrain, Self::barrier, Self::height, Self::layer, Self::link];

    fn near(rng: &mut Rng, (x, y, floor): Spot) -> Spot {
        (x + rng.between(-3, 3), y + rng.between(-3, 3), floor + rng.pick(&[0, 0, 0, 1, -1]))
    }

    fn patch(&self, rng: &mut Rng) -> Vec<Spot> {
        let (centre, reach) = (rng.pick(&self.spots), rng.pick(&[0, 1, 2, 5]));
        let is_near =
            |it: &Spot| it.2 == centre.2 && self.frame.squared_distance(centre, *it) <= reach;
        self.spots.iter().copied().filter(is_near).collect()
    }

    fn terrain(&self, rng: &mut Rng, _: &[Edit]) -> Option<Edit> {
        let (spot, terrain) = (rng.pick(&self.spots), rng.pick(&[0, 0, 1, 1, 1, 2, 3, 4]));
        let edit = match rng.below(12) {
            0 | 1 => Edit::Fill(spot, Self::near(rng, spot), terrain),
            2 => Edit::Cover(rng.below(3) as u64, self.patch(rng), terrain),
            3 => Edit::Uncover(rng.below(3) as u64),
            _ => Edit::Set(spot, terrain),
        };
        (self.spots.len() > 30 || rng.one_in(2)).then_some(edit)
    }

    fn barrier(&self, rng: &mut Rng, earlier: &[Edit]) -> Option<Edit> {
        let (frame, kind) = (self.frame, rng.below(4) as u8);
        let (side, is_ceiling) = (rng.pick(frame.sides()), rng.one_in(5));
        let beyond =
            |it: Spot| if is_ceiling { (it.0, it.1, it.2 + 1) } else { frame.shifted(it, side) };
        let side_of = |it: Spot| Some((it, beyond(it))).filter(|it| frame.contains(it.1));
        let (a, b) = match (!earlier.is_empty()).then(|| rng.pick(earlier)) {
            Some(Edit::Barrier(a, b, _) | Edit::OneWayBarrier(b, a, _)) if rng.one_in(2) => {
                return Some(
                    rng.pick(&[Edit::RemoveBarrier(a, b), Edit::OneWayBarrier(a, b, kind)]),
                );
            }
            _ => side_of(rng.pick(&self.spots))?,
        };
        Some(match rng.below(8) {
            0 | 1 => {
                // A whole wall, which may cut the floor in two.
                let in_line = |it: &&Spot| {
                    it.2 == a.2
                        && (is_ceiling || if side.0 == 0 { it.1 == a.1 } else { it.0 == a.0 })
                };
                let sides = self.spots.iter().filter(in_line).copied().filter_map(side_of);
                Edit::Barriers(sides.collect(), kind)
            }
            2 => Edit::OneWayBarrier(a, b, kind),
            3 => Edit::OneWayBarrier(b, a, kind),
            4 => Edit::RemoveBarrier(a, b),
            _ => Edit::Barrier(a, b, kind),
        })
    }

    fn height(&self, rng: &mut Rng, _: &[Edit]) -> Option<Edit> {
        let height = rng.pick(&[-100, 0, 50, 50, 100, 100, 150, 300]);
        match rng.below(12) {
            0 => Some(Edit::Heights(self.patch(rng), height)),
            1 => None,
            _ => Some(Edit::Height(rng.pick(&self.spots), height)),
        }
    }

    fn layer(&self, rng: &mut Rng, _: &[Edit]) -> Option<Edit> {
        let (layer, values) = (rng.below(2) as u16, [0, 0, 1, 25, 100, 350, 1000]);
        match rng.below(12) {
            0 => Some(Edit::ClearLayer(layer)),
            1..=3 => Some(Edit::Layer(layer, rng.several(7, |rng| rng.pick(&values)))),
            4..=7 => {
                let cells = rng.several(9, |rng| (rng.pick(&self.spots), rng.pick(&values)));
                Some(Edit::LayerCells(layer, cells))
            }
            _ => None,
        }
    }

    fn link(&self, rng: &mut Rng, earlier: &[Edit]) -> Option<Edit> {
        let (kind, cost) = (rng.below(3) as u8, rng.pick(&[1, 100, 100, 250, 900, 100_000]));
        let (from, far) = (rng.pick(&self.spots), rng.pick(&self.spots));
        let to = [Self::near(rng, from), (from.0, from.1, from.2 + 1), far][rng.below(3)];
        match (!earlier.is_empty()).then(|| rng.pick(earlier)) {
            Some(Edit::AddLinks(ends, old, _)) => {
                let (from, to) = ends[0];
                let another = Edit::AddLinks(vec![(from, to)], kind, cost);
                Some(rng.pick(&[Edit::RemoveLink(from, to, old), Edit::Unlink(from, to), another]))
            }
            _ if from == to || !self.frame.contains(to) => None,
            _ if rng.one_in(2) => Some(Edit::AddLinks(vec![(from, to)], kind, cost)),
            _ => Some(Edit::AddLinks(vec![(from, to), (to, from)], kind, cost)),
        }
    }

    /// An edit for each seed that draws one of the kinds in use.
    fn edits(&self, seeds: &[u64], in_use: [bool; 5], earlier: &[Edit]) -> Vec<Edit> {
        let edit = |&seed: &u64| {
            let rng = &mut Rng(seed);
            let kind = rng.pick(&[0, 0, 0, 1, 1, 1, 2, 2, 3, 4]);
            in_use[kind].then(|| Self::KINDS[kind](self, rng, earlier))?
        };
        seeds.iter().filter_map(edit).collect()
    }
}

pub fn cases(scale: Scale) -> impl Strategy<Value = Case> {
    let seed = || any::<u64>().no_shrink();
    let edits = (
        vec(seed(), 0..if scale == Scale::Small { 100 } else { 900 }),
        vec(vec(seed(), 0..8), 0..5),
    );
    (seed(), vec(seed(), 0..12), edits).prop_map(move |(seed, rules, (setup, changes))| {
        let rng = &mut Rng(seed);
        let (frame, mut unit) = (frame(rng, scale), plain_unit(rng));
        for rule in rules {
            add_rule(&mut unit, frame, &mut Rng(rule));
        }
        if scale == Scale::Tiles {
            unit.vertical = Vertical::ByLinks;
            unit.weights[0] = unit.weights[0].max(rng.pick(&[0, 500]));
            unit.terrains[2] = unit.terrains[2].map(|it| if it == 100 { 300 } else { it });
        }
        // What is missing at first may arrive later, when the grid has made tables without it.
        let at_first = [8, 2, 2, 2, 2].map(|odds| !rng.one_in(odds));
        let later = at_first.map(|in_use| rng.one_in(2) || in_use);
        let editor = Editor { frame, spots: frame.spots() };
        let setup = editor.edits(&setup, at_first, &[]);
        let changes = changes.iter().map(|seeds| editor.edits(seeds, later, &setup)).collect();
        let keeping = rng.pick(&[Keeping::Own, Keeping::Own, Keeping::Kept, Keeping::Unkept]);
        Case { frame, unit, keeping, setup, changes, seed: rng.0 }
    })
}
