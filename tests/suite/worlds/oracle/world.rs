//! What is on a map, and the edits that put it there.

use bevy_courser::{Cell, Stagger};
use rustc_hash::FxHashMap;

/// A column, a row within its floor, and that floor.
pub type Spot = (i32, i32, i32);

/// Which cells there are.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub min: (i32, i32),
    pub size: (i32, i32),
    pub rows: Option<i32>,
    pub stagger: Option<Stagger>,
}

impl Frame {
    pub fn spot(self, cell: Cell) -> Spot {
        self.rows.map_or((cell.x, cell.y, 0), |rows| {
            (cell.x, cell.y.rem_euclid(rows), cell.y.div_euclid(rows))
        })
    }

    pub fn cell(self, (x, y, floor): Spot) -> Cell {
        Cell::new(x, y + floor * self.rows.unwrap_or(0))
    }

    pub fn contains(self, spot: Spot) -> bool {
        let cell = self.cell(spot);
        self.spot(cell) == spot
            && (0..self.size.0).contains(&(cell.x - self.min.0))
            && (0..self.size.1).contains(&(cell.y - self.min.1))
    }

    /// Row by row.
    pub fn spots(self) -> Vec<Spot> {
        let cells = (0..self.size.1).flat_map(|y| (0..self.size.0).map(move |x| Cell::new(x, y)));
        cells.map(|cell| self.spot(cell + Cell::from(self.min))).collect()
    }

    /// What axial coordinates take off a hex's column and row.
    fn skew(self, x: i32, y: i32) -> (i32, i32) {
        match self.stagger {
            None => (0, 0),
            Some(Stagger::OddRows) => (y.div_euclid(2), 0),
            Some(Stagger::EvenRows) => ((y + 1).div_euclid(2), 0),
            Some(Stagger::OddColumns) => (0, x.div_euclid(2)),
            Some(Stagger::EvenColumns) => (0, (x + 1).div_euclid(2)),
        }
    }

    fn axial(self, (x, y, _): Spot) -> (i32, i32) {
        (x - self.skew(x, y).0, y - self.skew(x, y).1)
    }

    /// The cell at an offset on the same floor. Among hexes, offsets are axial.
    pub fn shifted(self, spot: Spot, offset: (i32, i32)) -> Spot {
        let (q, r) = (self.axial(spot).0 + offset.0, self.axial(spot).1 + offset.1);
        (q + self.skew(q, r).0, r + self.skew(q, r).1, spot.2)
    }

    pub fn offset(self, from: Spot, to: Spot) -> (i32, i32) {
        (self.axial(to).0 - self.axial(from).0, self.axial(to).1 - self.axial(from).1)
    }

    /// The offsets to the cells of a floor that share a side.
    pub fn sides(self) -> &'static [(i32, i32)] {
        let all = &[(1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)];
        if self.stagger.is_some() { all } else { &all[..4] }
    }

    pub fn is_diagonal(self, (x, y): (i32, i32)) -> bool {
        self.stagger.is_none() && x.abs() == 1 && y.abs() == 1
    }

    pub fn touches(self, offset: (i32, i32)) -> bool {
        self.sides().contains(&offset) || self.is_diagonal(offset)
    }

    /// As seen from above.
    pub fn squared_distance(self, from: Spot, to: Spot) -> u64 {
        let (x, y) = self.offset(from, to);
        (x * x + y * y + if self.stagger.is_some() { x * y } else { 0 }) as u64
    }
}

/// Heights, costs and the values of layers are in hundredths.
#[derive(Clone, Debug)]
pub enum Edit {
    Set(Spot, u8),
    Fill(Spot, Spot, u8),
    Cover(u64, Vec<Spot>, u8),
    Uncover(u64),
    Barrier(Spot, Spot, u8),
    Barriers(Vec<(Spot, Spot)>, u8),
    OneWayBarrier(Spot, Spot, u8),
    RemoveBarrier(Spot, Spot),
    Height(Spot, i64),
    /// Every other cell is at 0.
    Heights(Vec<Spot>, i64),
    /// The values repeat until every cell has one.
    Layer(u16, Vec<u64>),
    LayerCells(u16, Vec<(Spot, u64)>),
    ClearLayer(u16),
    AddLinks(Vec<(Spot, Spot)>, u8, u64),
    RemoveLink(Spot, Spot, u8),
    Unlink(Spot, Spot),
}

#[derive(Clone)]
pub struct World {
    pub frame: Frame,
    ground: FxHashMap<Spot, u8>,
    covers: FxHashMap<u64, (Vec<Spot>, u8)>,
    pub barriers: FxHashMap<(Spot, Spot), u8>,
    heights: FxHashMap<Spot, i64>,
    layers: FxHashMap<u16, FxHashMap<Spot, u64>>,
    /// The cost for each pair of ends and kind.
    pub links: FxHashMap<(Spot, Spot, u8), u64>,
}

impl World {
    const WALL: u8 = 1;

    pub fn new(frame: Frame) -> Self {
        Self {
            frame,
            ground: frame.spots().into_iter().map(|spot| (spot, 0)).collect(),
            covers: FxHashMap::default(),
            barriers: FxHashMap::default(),
            heights: FxHashMap::default(),
            layers: FxHashMap::default(),
            links: FxHashMap::default(),
        }
    }

    /// `None` outside the grid.
    pub fn terrain(&self, spot: Spot) -> Option<u8> {
        let ground = *self.ground.get(&spot)?;
        let covers = || self.covers.values().filter(|it| it.0.contains(&spot)).map(|it| it.1);
        let is_wall = covers().chain([ground]).any(|terrain| terrain == Self::WALL);
        Some(if is_wall { Self::WALL } else { covers().max().unwrap_or(ground) })
    }

    pub fn height(&self, spot: Spot) -> i64 {
        self.heights.get(&spot).copied().unwrap_or(0)
    }

    pub fn layer_value(&self, layer: u16, spot: Spot) -> u64 {
        self.layers.get(&layer).and_then(|values| values.get(&spot)).copied().unwrap_or(0)
    }

    pub fn apply(&mut self, edit: &Edit) {
        match edit.clone() {
            Edit::Set(spot, terrain) => _ = self.ground.insert(spot, terrain),
            Edit::Fill(a, b, terrain) => {
                let within = |it, a: i32, b: i32| (a.min(b)..=a.max(b)).contains(&it);
                for (&(x, y, floor), ground) in &mut self.ground {
                    if within(x, a.0, b.0) && within(y, a.1, b.1) && within(floor, a.2, b.2) {
                        *ground = terrain;
                    }
                }
            }
            Edit::Cover(key, spots, terrain) => _ = self.covers.insert(key, (spots, terrain)),
            Edit::Uncover(key) => _ = self.covers.remove(&key),
            Edit::Barrier(a, b, kind) => self.barriers.extend([((a, b), kind), ((b, a), kind)]),
            Edit::Barriers(sides, kind) => {
                for (a, b) in sides {
                    self.apply(&Edit::Barrier(a, b, kind));
                }
            }
            Edit::OneWayBarrier(a, b, kind) => _ = self.barriers.insert((a, b), kind),
            Edit::RemoveBarrier(a, b) => {
                self.barriers.retain(|&it, _| it != (a, b) && it != (b, a));
            }
            Edit::Height(spot, height) => _ = self.heights.insert(spot, height),
            Edit::Heights(spots, height) => {
                self.heights = spots.into_iter().map(|spot| (spot, height)).collect();
            }
            Edit::Layer(layer, values) => {
                let values = self.frame.spots().into_iter().zip(values.into_iter().cycle());
                self.layers.insert(layer, values.collect());
            }
            Edit::LayerCells(layer, cells) => {
                let mut values = FxHashMap::default();
                for (spot, value) in cells {
                    *values.entry(spot).or_default() += value;
                }
                self.layers.insert(layer, values);
            }
            Edit::ClearLayer(layer) => _ = self.layers.remove(&layer),
            Edit::AddLinks(ends, kind, cost) => {
                self.links.extend(ends.into_iter().map(|(from, to)| ((from, to, kind), cost)));
            }
            Edit::RemoveLink(from, to, kind) => _ = self.links.remove(&(from, to, kind)),
            Edit::Unlink(from, to) => self.links.retain(|it, _| (it.0, it.1) != (from, to)),
        }
    }
}
