//! The form in which `serde` sees a grid. Reading one checks it as building one would.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::Grid;
use crate::{
    geometry::{Bounds, Cell, Shape},
    map::{Map, Profile, Terrain},
};

/// Raised whenever a saved grid gains something that older code would miss.
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct SavedGrid {
    version: u32,
    min: Cell,
    size: [u32; 2],
    shape: Shape,
    profile: Profile,
    /// Row by row, as runs: a terrain and how many cells have it.
    ground: Vec<(Terrain, u32)>,
    links: Vec<(Cell, Cell, f32)>,
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.map.size_error {
            Some(why) => Err(ser::Error::custom(why)),
            None => SavedGrid::of(self).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedGrid::deserialize(deserializer)?.into_grid().map_err(de::Error::custom)
    }
}

impl SavedGrid {
    fn of(grid: &Grid) -> Self {
        let bounds = grid.bounds();
        let ground: Vec<_> = bounds.cells().filter_map(|cell| grid.ground(cell)).collect();
        Self {
            version: VERSION,
            min: bounds.min(),
            size: [bounds.width(), bounds.height()],
            shape: grid.shape(),
            profile: grid.profile().clone(),
            ground: ground.chunk_by(PartialEq::eq).map(|run| (run[0], run.len() as u32)).collect(),
            links: grid
                .links()
                .map(|link| (link.from, link.to, link.cost.in_steps() as f32))
                .collect(),
        }
    }

    fn into_grid(self) -> Result<Grid, Box<dyn std::error::Error>> {
        if self.version > VERSION {
            return Err(format!(
                "the grid was saved in version {}, and this release reads up to {VERSION}",
                self.version
            )
            .into());
        }
        let bounds = Bounds::new(self.min, self.size[0], self.size[1])?;
        let listed: u64 = self.ground.iter().map(|&(_, count)| u64::from(count)).sum();
        if listed != bounds.area() as u64 {
            return Err(format!("the grid has {} cells, but lists {listed}", bounds.area()).into());
        }
        let runs =
            self.ground.iter().flat_map(|&(id, count)| std::iter::repeat_n(id, count as usize));
        let mut map = Map::new(bounds, runs.collect());
        map.set_shape(self.shape);
        for (from, to, steps) in self.links {
            map.link([from, to], steps, &mut ())?;
        }
        Ok(Grid::from_map(map, &self.profile))
    }
}
