//! What tiles cost: by their `cost` property, and by the rule, which overrides that.

use rustc_hash::FxHashMap;

use super::{Layer, Level, Tile};
use crate::{
    formats::{Fault, Report, Rule, import::counted},
    map::{Profile, Terrain},
};

const MAX_COSTS: usize = 254;

fn parse(value: &str) -> Option<f32> {
    value.replace(',', ".").parse().ok().filter(|it| Profile::COSTS.contains(it))
}

impl Layer<'_> {
    /// The error is a property that is no cost. Those in a draft do not count, but a layer that is only
    /// there for its costs is often hidden.
    pub(super) fn cost(
        &self,
        rule: &Rule,
        takes_numbers: bool,
        tile: u32,
    ) -> Option<Result<f32, &str>> {
        let mut lists = rule.costs.iter().filter(|it| takes_numbers || it.0.numbers.is_empty());
        let given = lists.rfind(|it| self.tileset.holds(&it.0, tile)).map(|it| Ok(it.1));
        given.or_else(|| {
            let value = self.tileset.get(tile)?.tags.value_of("cost")?;
            let counts = !self.is_draft() || self.name().to_lowercase().contains("cost");
            counts.then(|| parse(value).ok_or(value))
        })
    }
}

impl Level<'_> {
    /// In rising order, or `None` if nothing has a cost. Tiles that are not placed count too, unless that
    /// makes too many, so that maps with one tileset number their terrains alike.
    fn prices(&self, rule: &Rule) -> Result<Option<Vec<f32>>, Fault> {
        let sorted = |values: Vec<&str>| {
            let mut prices: Vec<_> = values
                .into_iter()
                .filter_map(parse)
                .chain(rule.costs.iter().map(|it| it.1))
                .collect();
            prices.sort_by(f32::total_cmp);
            prices.dedup();
            (prices.len() <= MAX_COSTS).then_some(prices)
        };
        let tiles = self.tilesets().flat_map(|it| it.tiles.values());
        let all: Vec<_> = tiles.filter_map(|it| it.tags.value_of("cost")).collect();
        if all.is_empty() && rule.costs.is_empty() {
            return Ok(None);
        } else if let Some(prices) = sorted(all) {
            return Ok(Some(prices));
        }
        let mut placed = Vec::new();
        for layer in &self.layers {
            let tiles = layer.census(self.bounds.area())?.into_keys();
            placed.extend(tiles.filter_map(|it| layer.tileset.get(it)?.tags.value_of("cost")));
        }
        sorted(placed).map(Some).ok_or_else(|| {
            Fault::invalid(format_args!("it has more than {MAX_COSTS} different costs"))
        })
    }

    /// Gives each open cell the terrain of its topmost tile that has a cost.
    pub(super) fn lay_costs(
        &self,
        rule: &Rule,
        terrain: &mut [Terrain],
        report: &mut Report,
    ) -> Result<Profile, Fault> {
        let Some(prices) = self.prices(rule)? else { return Ok(Profile::default()) };
        let terrain_of =
            |cost| Terrain(2 + prices.partition_point(|&it| it < cost).min(MAX_COSTS - 1) as u8);
        let (mut is_priced, sources) = (vec![false; terrain.len()], report.used.len());
        for (layer, tiles) in self.layers.iter().rev().filter_map(|it| Some((it, it.tiles()?))) {
            let (mut known, mut cells, mut wrong) = (FxHashMap::default(), 0, None);
            let takes_numbers = self.takes_numbers(rule, layer);
            (tiles.read)(&mut |first, count, tile| {
                if known.len() > 1 << 16 {
                    known.clear();
                }
                let find = || Some(layer.cost(rule, takes_numbers, tile)?.map(terrain_of));
                let Some(cost) = *known.entry(tile).or_insert_with(find) else { return };
                for node in first..first + count {
                    match cost {
                        _ if terrain[node] == Terrain::WALL || is_priced[node] => {}
                        Ok(id) => (terrain[node], is_priced[node], cells) = (id, true, cells + 1),
                        Err(value) => wrong = Some((tile & Tile::NUMBER, value)),
                    }
                }
            })?;
            if let Some((tile, value)) = wrong {
                return Err(Fault::invalid(format_args!(
                    "the cost of tile {tile} is {value:?}, and not a number from 0.01 to 1000"
                )));
            } else if cells > 0 {
                let name = format!("layer {}", layer.name());
                report.left_out.retain(|it| it.trim_start_matches("hidden ") != name);
                report.used.push(format!("costs in {name} ({})", counted(cells, "cell")));
            }
        }
        if report.used.len() == sources && !rule.costs.is_empty() {
            report.left_out.insert(0, "the costs given, which fit no open cell".into());
        }
        let profile = prices
            .iter()
            .try_fold(Profile::default(), |it, &cost| it.with_cost(terrain_of(cost), cost));
        profile.map_err(Fault::invalid)
    }
}
