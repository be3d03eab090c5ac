//! Applies a [`Rule`] to layers of numbered tiles, whichever editor they came from.

use std::collections::BTreeMap;

use super::{Candidate, Choice, Fault, Question, Rule, Tiles};
use crate::{
    geometry::{Bounds, Shape},
    grid::Grid,
    map::{Profile, Terrain},
    names::is_named,
};

/// Names that say by themselves that a layer or a tile blocks.
const BLOCKING: [&str; 14] = [
    "wall",
    "walls",
    "collision",
    "collisions",
    "collides",
    "collider",
    "colliders",
    "solid",
    "solids",
    "blocked",
    "obstacle",
    "obstacles",
    "walkable=false",
    "passable=false",
];
/// The most cells in all the layers that are looked at. Packed layers can be vast in a small file.
const MAX_TILES: u64 = 4 * Bounds::MAX_CELLS as u64;

/// Is told of each run of equal tiles: its first node, its length and the tile. Empty cells may be left out.
pub(super) type Visit<'a> = &'a mut dyn FnMut(usize, usize, u32);

pub(super) struct Layer<'a> {
    /// Those of its groups, and then its own.
    pub names: Vec<String>,
    /// Reading it touches at most so many cells.
    pub size: u64,
    pub read: Box<dyn Fn(Visit) -> Result<(), Fault> + 'a>,
}

pub(super) struct Level<'a> {
    pub bounds: Bounds,
    pub shape: Shape,
    /// From the bottom up.
    pub layers: Vec<Layer<'a>>,
    /// Each tile's class, the properties that are true, and every `property=value`, in lower case.
    pub names: BTreeMap<u32, Vec<String>>,
    /// Whether each number is a kind of ground, and not one of many pictures of one.
    pub numbers_are_kinds: bool,
}

pub(super) fn is_blocking(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_padding = |c: char| !c.is_alphabetic();
    BLOCKING.contains(
        &name.trim_matches(is_padding).trim_end_matches("layer").trim_end_matches(is_padding),
    )
}

/// The error for a name that is not among some candidates.
pub(super) fn unknown(kind: &str, wanted: &str, names: impl Iterator<Item = String>) -> Fault {
    Fault::invalid(format_args!(
        "it has no {kind} `{wanted}`, only: {}",
        names.collect::<Vec<_>>().join(", ")
    ))
}

impl Layer<'_> {
    pub fn is_named(&self, wanted: &str) -> bool {
        self.names.iter().any(|name| is_named(name, wanted))
            || is_named(&self.names.join("/"), wanted)
    }

    pub fn blocks_by_name(&self) -> bool {
        self.names.iter().any(|name| is_blocking(name))
    }
}

impl Level<'_> {
    pub fn into_grid(self, rule: &Rule) -> Result<Grid, Fault> {
        if self.layers.iter().map(|layer| layer.size).sum::<u64>() > MAX_TILES {
            return Err(Fault::invalid(format_args!(
                "its layers have more than {MAX_TILES} cells in all"
            )));
        }
        let named =
            rule.walls.iter().chain(rule.costs.iter().map(|cost| &cost.0)).flat_map(|it| &it.names);
        if let Some(name) =
            named.into_iter().find(|name| !self.names.values().any(|all| all.contains(name)))
        {
            return Err(Fault::invalid(format_args!(
                "no tile has the class, name or property `{name}`"
            )));
        }
        let costs = self.costs(rule)?;
        let walls = self.walls(rule, &costs)?;
        let mut prices: Vec<f32> = costs.iter().map(|cost| cost.1).collect();
        prices.sort_by(f32::total_cmp);
        prices.dedup();
        if prices.len() > 254 {
            return Err(Fault::invalid("it has more than 254 different costs"));
        }
        let terrain_of = |cost| Terrain(2 + prices.partition_point(|&it| it < cost) as u8);
        let profile = prices.iter().try_fold(Profile::default(), |profile, &cost| {
            profile.with_cost(terrain_of(cost), cost)
        });
        let profile = profile.map_err(Fault::invalid)?;

        let mut terrain = vec![Terrain::GROUND; self.bounds.area()];
        for layer in self.layers.iter().filter(|_| !costs.is_empty()) {
            let mut known = BTreeMap::new();
            (layer.read)(&mut |first, count, tile| {
                let find = || {
                    costs
                        .iter()
                        .rfind(|cost| self.holds(&cost.0, tile))
                        .map(|cost| terrain_of(cost.1))
                };
                if let Some(id) = *known.entry(tile).or_insert_with(find) {
                    terrain[first..first + count].fill(id);
                }
            })?;
        }
        for (layer, tiles) in walls {
            // A layer need not list its empty cells, so those are what is left over.
            let is_empty_wall = self.holds(&tiles, 0);
            let mut blocked = vec![is_empty_wall; terrain.len()];
            (layer.read)(&mut |first, count, tile| {
                blocked[first..first + count].fill(self.holds(&tiles, tile));
            })?;
            for (terrain, blocked) in terrain.iter_mut().zip(blocked) {
                *terrain = if blocked { Terrain::WALL } else { *terrain };
            }
        }
        Ok(Grid::from_terrain(self.bounds, terrain).with_shape(self.shape).with_profile(profile))
    }

    #[inline]
    fn holds(&self, tiles: &Tiles, tile: u32) -> bool {
        let has_name = |names: &Vec<String>| tiles.names.iter().any(|name| names.contains(name));
        tiles.numbers.iter().any(|range| range.contains(&tile))
            || (!tiles.names.is_empty() && self.names.get(&tile).is_some_and(has_name))
    }

    /// Those of tiles with a `cost` property, and then the rule's, which override them.
    fn costs(&self, rule: &Rule) -> Result<Vec<(Tiles, f32)>, Fault> {
        let mut costs = Vec::new();
        for (&tile, names) in &self.names {
            if let Some(value) = names.iter().find_map(|name| name.strip_prefix("cost=")) {
                let no_number = |_| {
                    Fault::invalid(format_args!(
                        "the cost of tile {tile} is `{value}`, and not a number"
                    ))
                };
                costs.push((Tiles::numbered(tile..=tile), value.parse().map_err(no_number)?));
            }
        }
        costs.extend(rule.costs.iter().cloned());
        Ok(costs)
    }

    /// The layers that have walls, each with the tiles that block there.
    fn walls(
        &self,
        rule: &Rule,
        costs: &[(Tiles, f32)],
    ) -> Result<Vec<(&Layer<'_>, Tiles)>, Fault> {
        let all: Vec<_> = self.layers.iter().collect();
        let chosen: Vec<_> = match &rule.layer {
            Some(name) => all.iter().copied().filter(|layer| layer.is_named(name)).collect(),
            None => all.clone(),
        };
        if let Some(name) = rule.layer.as_ref().filter(|_| chosen.is_empty()) {
            return Err(unknown("layer", name, all.iter().map(|layer| layer.names.join("/"))));
        }
        let is_settled = rule.layer.is_some() || chosen.len() == 1;
        if let Some(walls) = &rule.walls {
            if !is_settled && self.holds(walls, 0) {
                return Err(self.ask_for_layer()?);
            }
            return Ok(chosen.into_iter().map(|layer| (layer, walls.clone())).collect());
        }

        let marked = Tiles { numbers: Vec::new(), names: BLOCKING.map(String::from).into() };
        let mut has_marks = false;
        for layer in
            chosen.iter().filter(|_| self.names.keys().any(|&tile| self.holds(&marked, tile)))
        {
            has_marks |= self.census(layer)?.into_keys().any(|tile| self.holds(&marked, tile));
        }
        let by_name = |layer: &Layer| layer.blocks_by_name() && !self.numbers_are_kinds;
        if rule.layer.is_none()
            && !self.numbers_are_kinds
            && (has_marks || chosen.iter().any(|it| by_name(it)))
        {
            let blocking = chosen.into_iter().filter(|layer| has_marks || by_name(layer));
            return Ok(blocking
                .map(|layer| (layer, if by_name(layer) { Tiles::any() } else { marked.clone() }))
                .collect());
        }
        if !is_settled {
            return Err(self.ask_for_layer()?);
        }
        let decide = |layer| {
            let census = self.census(layer)?;
            let has_cost = |tile| costs.iter().any(|cost| self.holds(&cost.0, tile));
            let tiles: Vec<u32> =
                census.keys().copied().filter(|&tile| tile > 0 && !has_cost(tile)).collect();
            let marks = tiles.iter().filter(|&&tile| self.holds(&marked, tile)).count();
            let is_meant = rule.layer.is_some() || layer.blocks_by_name();
            let is_clear = if self.numbers_are_kinds {
                tiles.len() <= 1
            } else {
                census.contains_key(&0) || by_name(layer)
            };
            let blocking = if marks == tiles.len()
                || (marks > 0 && !self.numbers_are_kinds && !by_name(layer))
            {
                marked.clone()
            } else if is_meant && is_clear {
                Tiles {
                    numbers: tiles
                        .chunk_by(|a, b| b - a == 1)
                        .map(|run| run[0]..=run[run.len() - 1])
                        .collect(),
                    names: Vec::new(),
                }
            } else {
                return Err(self.ask_for_walls(census));
            };
            Ok((layer, blocking))
        };
        chosen.into_iter().map(decide).collect()
    }

    /// How many cells of a layer have each tile, or 0 for none.
    fn census(&self, layer: &Layer) -> Result<BTreeMap<u32, usize>, Fault> {
        let mut census = BTreeMap::new();
        (layer.read)(&mut |_, count, tile| {
            // No tileset is this large, and a list of them all would help nobody.
            if tile > 0 && (census.len() < 1 << 16 || census.contains_key(&tile)) {
                *census.entry(tile).or_default() += count;
            }
        })?;
        let empty = self.bounds.area().saturating_sub(census.values().sum());
        census.extend((empty > 0).then_some((0, empty)));
        Ok(census)
    }

    fn ask_for_layer(&self) -> Result<Fault, Fault> {
        let describe = |layer: &Layer| {
            let filled: usize = self.census(layer)?.range(1..).map(|(_, count)| count).sum();
            let detail = format!(
                "{} of {} cells filled",
                filled.min(self.bounds.area()),
                self.bounds.area()
            );
            Ok(Candidate { name: layer.names.join("/"), detail })
        };
        let candidates = self.layers.iter().map(describe).collect::<Result<_, _>>()?;
        Ok(Fault::Ambiguous(Choice { question: Question::Layer, candidates }))
    }

    fn ask_for_walls(&self, census: BTreeMap<u32, usize>) -> Fault {
        let describe = |(tile, count): (u32, usize)| {
            let names = self.names.get(&tile).into_iter().flatten().map(String::as_str);
            let count = format!("{count} {}", if count == 1 { "cell" } else { "cells" });
            let parts: Vec<_> =
                names.chain((tile == 0).then_some("empty")).chain([count.as_str()]).collect();
            Candidate { name: tile.to_string(), detail: parts.join(", ") }
        };
        Fault::Ambiguous(Choice {
            question: Question::Walls,
            candidates: census.into_iter().map(describe).collect(),
        })
    }
}

/// Visits the runs of a row of tiles that begins at a node.
pub(super) fn visit_row(mut first: usize, row: &[u32], visit: Visit) {
    for run in row.chunk_by(PartialEq::eq) {
        if run[0] > 0 {
            visit(first, run.len(), run[0]);
        }
        first += run.len();
    }
}
