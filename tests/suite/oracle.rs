//! Random worlds, and a plain Dijkstra search over them that shares no logic with the library.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
};

use bevy_courser::{Step, StepKind, prelude::*};
use proptest::{prelude::*, test_runner::RngSeed};

pub type Pair = (i32, i32);

/// Seeded, so that a failure repeats. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` look further.
pub fn config(cases: u32) -> ProptestConfig {
    let given = ProptestConfig::default();
    ProptestConfig {
        cases: if std::env::var("PROPTEST_CASES").is_ok() { given.cases } else { cases },
        rng_seed: if given.rng_seed == RngSeed::Random {
            RngSeed::Fixed(7)
        } else {
            given.rng_seed
        },
        failure_persistence: None,
        ..given
    }
}

#[derive(Clone, Debug)]
pub enum Mover {
    Four,
    Eight(Corners),
    Knight,
    Hex(Stagger),
    Custom(Vec<Pair>),
    HexKnight(Stagger),
    /// In axial coordinates.
    HexCustom(Stagger, Vec<Pair>),
}

/// From the centre of one hex to that of another: half hexes along a line of them, and lines across.
fn between_hexes(stagger: Stagger, from: Pair, to: Pair) -> Pair {
    let centre = |(x, y): Pair| match stagger {
        Stagger::OddRows => (2 * x + y.rem_euclid(2), y),
        Stagger::EvenRows => (2 * x - y.rem_euclid(2), y),
        Stagger::OddColumns => (2 * y + x.rem_euclid(2), x),
        Stagger::EvenColumns => (2 * y - x.rem_euclid(2), x),
    };
    (centre(to).0 - centre(from).0, centre(to).1 - centre(from).1)
}

impl Mover {
    pub fn stagger(&self) -> Option<Stagger> {
        match *self {
            Self::Hex(stagger) | Self::HexKnight(stagger) | Self::HexCustom(stagger, _) => {
                Some(stagger)
            }
            _ => None,
        }
    }

    fn offsets(&self, (x, y): Pair) -> Vec<Pair> {
        let around = (-2..=2).flat_map(|dx: i32| (-2..=2).map(move |dy: i32| (dx, dy)));
        let at_square = |lengths: &[i32]| {
            around.clone().filter(|(dx, dy)| lengths.contains(&(dx * dx + dy * dy))).collect()
        };
        let lean = |line: i32, shifted: i32| if line.rem_euclid(2) == shifted { 1 } else { -1 };
        let hexes = |stagger, is_move: &dyn Fn(Pair) -> bool| {
            let near = (-5..=5).flat_map(|dx| (-5..=5).map(move |dy| (dx, dy)));
            near.filter(|(dx, dy)| is_move(between_hexes(stagger, (x, y), (x + dx, y + dy))))
                .collect()
        };
        let mut sides: Vec<Pair> = at_square(&[1]);
        match self {
            Self::Four => {}
            Self::Eight(_) => return at_square(&[1, 2]),
            Self::Knight => return at_square(&[5]),
            Self::Custom(offsets) => return offsets.clone(),
            // A knight lands √7 hexes away.
            Self::HexKnight(stagger) => {
                return hexes(*stagger, &|(along, across)| {
                    along * along + 3 * across * across == 28
                });
            }
            Self::HexCustom(stagger, offsets) => {
                let by_rows = matches!(stagger, Stagger::OddRows | Stagger::EvenRows);
                let way = |&(q, r): &Pair| if by_rows { (2 * q + r, r) } else { (2 * r + q, q) };
                return hexes(*stagger, &|found| offsets.iter().any(|offset| way(offset) == found));
            }
            Self::Hex(Stagger::OddRows) => sides.extend([-1, 1].map(|dy| (lean(y, 1), dy))),
            Self::Hex(Stagger::EvenRows) => sides.extend([-1, 1].map(|dy| (lean(y, 0), dy))),
            Self::Hex(Stagger::OddColumns) => sides.extend([-1, 1].map(|dx| (dx, lean(x, 1)))),
            Self::Hex(Stagger::EvenColumns) => sides.extend([-1, 1].map(|dx| (dx, lean(x, 0)))),
        }
        sides
    }
}

#[derive(Clone, Debug)]
pub struct World {
    pub min: Pair,
    pub size: Pair,
    pub terrain: Vec<u8>,
    pub mover: Mover,
    /// In hundredths, for each terrain. 0 is blocked.
    pub prices: [u64; 5],
    /// The width of the unit.
    pub unit_size: i32,
    /// From, to, and the price in hundredths.
    pub links: Vec<(Pair, Pair, u64)>,
    /// The cells that count as walls for now.
    pub avoided: Vec<Pair>,
}

impl World {
    pub fn profile(&self) -> Profile {
        let moves = match &self.mover {
            Mover::Four => Moves::Four,
            Mover::Eight(corners) => Moves::Eight(*corners),
            Mover::Knight | Mover::HexKnight(_) => Moves::Knight,
            Mover::Hex(_) => Moves::default(),
            Mover::Custom(offsets) | Mover::HexCustom(_, offsets) => {
                Moves::custom(offsets.iter().copied()).unwrap()
            }
        };
        (0..).zip(self.prices).fold(
            Profile::new(moves).with_size(self.unit_size as u32).unwrap(),
            |profile, (id, price)| match price {
                0 => profile.with_blocked(Terrain(id)),
                _ => profile.with_cost(Terrain(id), price as f32 / 100.0).unwrap(),
            },
        )
    }

    /// The grid, with the default profile.
    pub fn cells(&self) -> Grid {
        let bounds = Bounds::new(self.min, self.size.0 as u32, self.size.1 as u32).unwrap();
        let mut grid =
            Grid::from_fn(bounds, |cell| Terrain(self.terrain[self.index(cell.into()).unwrap()]));
        for &(from, to, price) in &self.links {
            grid.link(from, to, price as f32 / 100.0).unwrap();
        }
        grid.with_shape(self.mover.stagger().map_or(Shape::Square, Shape::Hex))
    }

    pub fn grid(&self) -> Grid {
        self.cells().with_profile(self.profile())
    }

    /// Any number names a cell.
    pub fn cell(&self, number: usize) -> Pair {
        let index = (number % self.terrain.len()) as i32;
        (self.min.0 + index % self.size.0, self.min.1 + index / self.size.0)
    }

    /// The first open cell from a numbered one on, or that one if none is open.
    pub fn open_cell(&self, number: usize) -> Pair {
        let mut cells = (0..self.terrain.len()).map(|skip| self.cell(number + skip));
        cells.find(|&cell| self.price(cell) > 0).unwrap_or(self.cell(number))
    }

    pub fn set(&mut self, cell: Pair, terrain: u8) {
        if let Some(index) = self.index(cell) {
            self.terrain[index] = terrain;
        }
    }

    fn index(&self, (x, y): Pair) -> Option<usize> {
        let (x, y) = (x - self.min.0, y - self.min.1);
        ((0..self.size.0).contains(&x) && (0..self.size.1).contains(&y))
            .then(|| (y * self.size.0 + x) as usize)
    }

    /// What the unit pays to stand on a cell, or 0 if it cannot.
    pub fn price(&self, cell: Pair) -> u64 {
        let one = |cell: Pair| {
            self.index(cell)
                .filter(|_| !self.avoided.contains(&cell))
                .map_or(0, |index| self.prices[usize::from(self.terrain[index])])
        };
        if self.unit_size == 1 {
            return one(cell);
        }
        let prices: Vec<_> = self.under(cell).into_iter().map(one).collect();
        if prices.contains(&0) { 0 } else { prices.into_iter().max().unwrap() }
    }

    /// The cells under the unit.
    pub fn under(&self, (x, y): Pair) -> Vec<Pair> {
        if self.mover.stagger().is_some() {
            return self.around(vec![(x, y)], self.unit_size / 2);
        }
        let side = || (1 - self.unit_size) / 2..=self.unit_size / 2;
        side().flat_map(|dx| side().map(move |dy| (x + dx, y + dy))).collect()
    }

    /// Some cells, and all within so many steps of them over open ground.
    pub fn around(&self, mut cells: Vec<Pair>, steps: i32) -> Vec<Pair> {
        let mover = match self.mover.stagger() {
            Some(stagger) => Mover::Hex(stagger),
            None if matches!(self.mover, Mover::Four) => Mover::Four,
            None => Mover::Eight(Corners::Avoid),
        };
        for _ in 0..steps {
            let next = |&(x, y): &Pair| {
                mover.offsets((x, y)).into_iter().map(move |(dx, dy)| (x + dx, y + dy))
            };
            cells.extend(cells.iter().flat_map(next).collect::<Vec<_>>());
            cells.sort_unstable();
            cells.dedup();
        }
        cells
    }

    /// Whether the unit could stand on no cell that shares a side with one.
    #[cfg(plugin)]
    pub fn is_sealed(&self, (x, y): Pair) -> bool {
        let sides = self.mover.stagger().map_or(Mover::Four, Mover::Hex).offsets((x, y));
        sides.iter().all(|(dx, dy)| self.price((x + dx, y + dy)) == 0)
    }

    /// Adds a link between numbered cells, in place of any that joins them already.
    pub fn link(&mut self, [from, to]: [u16; 2], price: u64) -> Option<(Pair, Pair)> {
        let (from, to) = (self.cell(from.into()), self.cell(to.into()));
        self.links.retain(|link| (link.0, link.1) != (from, to));
        (from != to).then(|| {
            self.links.push((from, to, price));
            (from, to)
        })
    }

    /// Each legal move from a cell, and its cost in 98,500ths of a step.
    pub fn moves(&self, (x, y): Pair) -> Vec<(Pair, u64)> {
        let sides_needed = match self.mover {
            Mover::Eight(Corners::Cut) => 1,
            Mover::Eight(Corners::Squeeze) => 0,
            _ => 2,
        };
        let legal = |(dx, dy): Pair| {
            let to = (x + dx, y + dy);
            let diagonal = dx.abs() == 1 && dy.abs() == 1 && self.mover.stagger().is_none();
            let sides = [(x + dx, y), (x, y + dy)].iter().filter(|&&it| self.price(it) > 0).count();
            (self.price(to) > 0 && (!diagonal || sides >= sides_needed))
                .then(|| (to, self.price(to) * if diagonal { 1393 } else { 985 }))
        };
        self.mover.offsets((x, y)).into_iter().filter_map(legal).collect()
    }

    fn links_from(&self, cell: Pair) -> Vec<(Pair, u64)> {
        let usable = self.links.iter().filter(|link| link.0 == cell && self.price(link.1) > 0);
        usable.map(|&(_, to, price)| (to, 985 * price)).collect()
    }

    pub fn distances(&self, start: Pair) -> HashMap<Pair, u64> {
        let mut settled = HashMap::new();
        let mut queue = BinaryHeap::from([Reverse((0, start))]);
        while let Some(Reverse((cost, cell))) = queue.pop() {
            if let std::collections::hash_map::Entry::Vacant(e) = settled.entry(cell) {
                e.insert(cost);
                queue.extend(
                    [self.moves(cell), self.links_from(cell)]
                        .concat()
                        .iter()
                        .map(|&(to, step)| Reverse((cost + step, to))),
                );
            }
        }
        settled
    }

    pub fn shortest(&self, start: Pair, goal: Pair) -> Result<u64, NoRoute> {
        match (self.price(start), self.price(goal)) {
            (0, _) => Err(NoRoute::StartBlocked),
            (_, 0) => Err(NoRoute::GoalBlocked),
            _ => self.distances(start).get(&goal).copied().ok_or(NoRoute::Unreachable),
        }
    }

    /// Walks a route, and returns what it really costs. Panics unless every step is legal, it joins
    /// the ends and it reports that cost.
    pub fn audit(&self, route: &Route, start: Pair, goal: Pair) -> u64 {
        let mut listed = Vec::new();
        route.append_cells(&mut listed);
        assert!(route.cells().eq(listed));
        let cells: Vec<Pair> = route.cells().map(Into::into).collect();
        assert_eq!((cells[0], cells[cells.len() - 1]), (start, goal));
        assert_eq!((route.goal().into(), route.step_count()), (goal, cells.len() - 1));
        let cost = |step: Step| {
            let ways = if step.kind == StepKind::Link {
                self.links_from(step.from.into())
            } else {
                self.moves(step.from.into())
            };
            let way = ways.into_iter().find(|&(to, _)| to == step.to.into());
            way.unwrap_or_else(|| panic!("illegal {step:?} in {cells:?}")).1
        };
        let cost = route.steps().map(cost).sum();
        assert_eq!(units(route.cost()), cost);
        cost
    }
}

pub fn units(cost: Cost) -> u64 {
    (cost.in_steps() * 98_500.0).round() as u64
}

pub fn movers() -> impl Strategy<Value = Mover> {
    use Stagger::{EvenColumns, EvenRows, OddColumns, OddRows};
    let offset =
        || (-3..=3, -3..=3).prop_filter("a move goes somewhere", |&offset| offset != (0, 0));
    let offsets = || prop::collection::vec(offset(), 1..14);
    let stagger = || prop::sample::select(vec![OddRows, EvenRows, OddColumns, EvenColumns]);
    prop_oneof![
        2 => Just(Mover::Four),
        4 => Just(Mover::Eight(Corners::Avoid)),
        1 => Just(Mover::Eight(Corners::Cut)),
        1 => Just(Mover::Eight(Corners::Squeeze)),
        1 => Just(Mover::Knight),
        2 => stagger().prop_map(Mover::Hex),
        2 => offsets().prop_map(Mover::Custom),
        1 => stagger().prop_map(Mover::HexKnight),
        1 => (stagger(), offsets()).prop_map(|(stagger, offsets)| Mover::HexCustom(stagger, offsets)),
    ]
}

fn prices() -> impl Strategy<Value = [u64; 5]> {
    let price = || prop::sample::select(vec![0, 1, 33, 50, 100, 150, 300, 700, 100_000]);
    prop_oneof![
        4 => Just([100, 0, 100, 100, 0]),
        1 => Just([250, 0, 250, 0, 250]),
        2 => Just([100, 0, 50, 300, 0]),
        2 => (price(), price(), price(), price()).prop_map(|(a, b, c, d)| [100, a, b, c, d]),
    ]
}

/// Scattered cells and rectangles of terrain, on a grid of up to `side` × `side`.
pub fn worlds(side: i32) -> impl Strategy<Value = World> {
    let patches =
        prop::collection::vec((any::<u16>(), 1..side / 2, 1..5, any::<bool>(), 0..5_u8), 0..14);
    let scatter = (prop::sample::select(vec![0, 0, 2, 10, 30, 55]), any::<u64>());
    let frame = ((-9..9, -9..9), (1..=side, 1..=side));
    (frame, movers(), prices(), scatter, patches).prop_map(
        |((min, size), mover, prices, (percent, seed), patches)| {
            let mut rng = crate::Rng(seed);
            let scattered =
                |_| if rng.below(100) < percent { [1, 1, 2, 3, 4][rng.below(5)] } else { 0 };
            let terrain = (0..size.0 * size.1).map(scattered).collect();
            let mut world = World {
                min,
                size,
                terrain,
                mover,
                prices,
                unit_size: 1,
                links: Vec::new(),
                avoided: Vec::new(),
            };
            for (at, long, short, upright, terrain) in patches {
                let (x, y) = world.cell(at.into());
                let (width, height) = if upright { (short, long) } else { (long, short) };
                for index in 0..width * height {
                    world.set((x + index % width, y + index / width), terrain);
                }
            }
            world
        },
    )
}

pub fn link_prices() -> impl Strategy<Value = u64> {
    prop::sample::select(vec![1, 100, 100, 250, 900, 100_000])
}

/// Heuristics treat links in another way from 17 on, and hub labels give up on them from 65.
pub fn links(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<([u16; 2], u64)>> {
    prop::collection::vec((any::<[u16; 2]>(), link_prices()), count)
}

/// Worlds that often have links, or a unit larger than a cell.
pub fn rich_worlds(side: i32) -> impl Strategy<Value = World> {
    let links =
        prop_oneof![5 => links(0..1), 4 => links(1..6), 1 => links(15..24), 1 => links(62..80)];
    (worlds(side), prop::sample::select(vec![1, 1, 1, 2, 3]), links).prop_map(
        |(mut world, unit_size, links)| {
            world.unit_size = unit_size;
            for (ends, price) in links {
                world.link(ends, price);
            }
            world
        },
    )
}
