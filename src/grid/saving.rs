//! The form in which `serde` sees a grid. Reading one checks it as building one would.

use std::fmt;

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, value::MapAccessDeserializer},
    ser::{self, SerializeStruct},
};

use super::Grid;
use crate::{
    geometry::{Bounds, Cell, Lattice, Shape},
    map::{Barrier, CostLayer, Link, LinkKind, Map, Profile, Terrain},
};

/// Raised whenever a saved grid gains something that older code would miss. A grid that has none of
/// that is still saved in the older version.
const VERSION: u32 = 2;
const FIELDS: &[&str] = &["version", "min", "size", "shape", "profile", "ground", "links", "more"];

/// Row by row: a value, and how many cells have it.
type Runs<T> = Vec<(T, u32)>;
type Fault = Box<dyn std::error::Error>;

#[derive(Deserialize)]
struct SavedGrid {
    version: u32,
    min: Cell,
    size: [u32; 2],
    shape: Shape,
    profile: Profile,
    ground: Runs<Terrain>,
    /// The teleporters.
    links: Vec<(Cell, Cell, f32)>,
    #[serde(default)]
    more: More,
}

/// What version 2 adds.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct More {
    floor_rows: u32,
    links: Vec<(Cell, Cell, f32, LinkKind)>,
    /// One for each direction.
    barriers: Vec<(Cell, Cell, Barrier)>,
    heights: Runs<f32>,
    layers: Vec<(CostLayer, Runs<f32>)>,
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(why) = self.map.size_error {
            return Err(ser::Error::custom(why));
        }
        let (bounds, more) =
            (self.bounds(), Some(More::of(self)).filter(|it| *it != More::default()));
        let teleporters = self.links().filter(|link| link.kind == LinkKind::TELEPORTER);
        let links: Vec<_> =
            teleporters.map(|it| (it.from, it.to, it.cost.in_steps() as f32)).collect();
        let mut saved =
            serializer.serialize_struct("SavedGrid", FIELDS.len() - usize::from(more.is_none()))?;
        saved.serialize_field("version", &more.as_ref().map_or(1, |_| VERSION))?;
        saved.serialize_field("min", &bounds.min())?;
        saved.serialize_field("size", &[bounds.width(), bounds.height()])?;
        saved.serialize_field("shape", &self.shape())?;
        saved.serialize_field("profile", self.profile())?;
        saved.serialize_field(
            "ground",
            &runs(bounds.cells().filter_map(|cell| self.ground(cell))),
        )?;
        saved.serialize_field("links", &links)?;
        more.map_or(Ok(()), |more| saved.serialize_field("more", &more))?;
        saved.end()
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer
            .deserialize_struct("SavedGrid", FIELDS, Reader)?
            .into_grid()
            .map_err(de::Error::custom)
    }
}

/// A format without field names cannot tell where a record ends, so there the version must.
struct Reader;

impl<'de> de::Visitor<'de> for Reader {
    type Value = SavedGrid;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved grid")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<SavedGrid, A::Error> {
        SavedGrid::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut fields: A) -> Result<SavedGrid, A::Error> {
        macro_rules! next {
            () => {
                fields.next_element()?.ok_or_else(|| de::Error::custom("the grid is cut short"))?
            };
        }
        let version = next!();
        let (min, size, shape, profile, ground, links) =
            (next!(), next!(), next!(), next!(), next!(), next!());
        let more = if version == VERSION { next!() } else { More::default() };
        Ok(SavedGrid { version, min, size, shape, profile, ground, links, more })
    }
}

impl More {
    fn of(grid: &Grid) -> Self {
        let others = grid.links().filter(|link| link.kind != LinkKind::TELEPORTER);
        let values = |layer| runs(grid.bounds().cells().map(|cell| grid.layer_value(layer, cell)));
        Self {
            floor_rows: grid.floor_rows().unwrap_or(0),
            links: others.map(|it| (it.from, it.to, it.cost.in_steps() as f32, it.kind)).collect(),
            barriers: grid.barriers().collect(),
            heights: if grid.has_heights() { runs(grid.heights()) } else { Vec::new() },
            layers: grid.layers().map(|layer| (layer, values(layer))).collect(),
        }
    }
}

impl SavedGrid {
    fn into_grid(self) -> Result<Grid, Fault> {
        let Self { version, more, .. } = &self;
        if *version > VERSION {
            return Err(format!(
                "the grid was saved in version {version}, and this release reads up to {VERSION}"
            )
            .into());
        }
        let bounds = Bounds::new(self.min, self.size[0], self.size[1])?;
        let mut map = Map::new(bounds, unroll(&self.ground, bounds)?);
        map.set_lattice(Lattice::new(self.shape, more.floor_rows));
        let teleporters =
            self.links.iter().map(|&(from, to, steps)| (from, to, steps, LinkKind::TELEPORTER));
        for (from, to, steps, kind) in teleporters.chain(more.links.iter().copied()) {
            map.add_link(map.check_link(Link::new(from, to, steps)?.of_kind(kind))?, &mut ());
        }
        for &(from, to, barrier) in &more.barriers {
            map.set_barrier(map.check_side([from, to])?, Some(barrier), &mut ());
        }
        if !more.heights.is_empty() {
            map.load_heights(&unroll(&more.heights, bounds)?)?;
        }
        for (layer, values) in &more.layers {
            map.set_layer(*layer, &unroll(values, bounds)?, &mut ())?;
        }
        Ok(Grid::from_map(map, &self.profile))
    }
}

fn runs<T: Copy + PartialEq>(values: impl Iterator<Item = T>) -> Runs<T> {
    let values: Vec<_> = values.collect();
    values.chunk_by(PartialEq::eq).map(|run| (run[0], run.len() as u32)).collect()
}

fn unroll<T: Copy>(runs: &Runs<T>, bounds: Bounds) -> Result<Vec<T>, Fault> {
    let listed: u64 = runs.iter().map(|&(_, count)| u64::from(count)).sum();
    if listed != bounds.area() as u64 {
        return Err(format!("the grid has {} cells, but lists {listed}", bounds.area()).into());
    }
    Ok(runs.iter().flat_map(|&(value, count)| std::iter::repeat_n(value, count as usize)).collect())
}
