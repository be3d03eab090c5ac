//! Picks what blocks in each layer: by the rule, or else by all that the file says.

use std::{collections::BTreeSet, rc::Rc};

use super::{
    Layer, Level, Tileset, Verdict,
    canvas::Canvas,
    policy::{Drawn, Policy},
    unknown,
};
use crate::formats::{Fault, Report, Rule, Tiles, import::counted};

impl<'a> Level<'a> {
    pub(super) fn draw_walls(
        &self,
        rule: &Rule,
        canvas: &mut Canvas,
        report: &mut Report,
    ) -> Result<(), Fault> {
        let chosen = self.chosen(rule)?;
        if let Some(walls) =
            rule.walls.as_ref().filter(|it| rule.layer.is_none() && !it.numbers.is_empty())
        {
            let is_for_any_layer = self.shares_numbers && !walls.has_number(0);
            if !is_for_any_layer && self.main_layer().is_none() {
                return Err(
                    self.ask_for_layer("Those numbers could be meant for several layers".into())?
                );
            }
        }
        let mut drawn = Vec::new();
        for layer in &self.layers {
            let is_chosen = chosen.iter().any(|&it| std::ptr::eq(it, layer));
            let result = match &rule.walls {
                _ if !is_chosen => Drawn::default(),
                Some(walls) if self.takes_numbers(rule, layer) => {
                    layer.draw(&Policy::Listed(walls.clone(), rule.layer.is_some()), canvas)?
                }
                Some(Tiles { names, .. }) => {
                    let by_name = Tiles { numbers: Vec::new(), names: names.clone() };
                    layer.draw(&Policy::Listed(by_name, false), canvas)?
                }
                None if rule.layer.is_some() => self.draw_chosen(rule, layer, canvas)?,
                None if layer.is_draft() => Drawn::default(),
                None => layer.draw(&self.convention(rule, layer)?, canvas)?,
            };
            result.tell(layer, report);
            drawn.push(result);
        }
        if rule.walls.as_ref().is_some_and(|it| it.has_number(0)) {
            let layers = chosen.iter().copied().filter(|it| self.takes_numbers(rule, it));
            report
                .used
                .push(counted(canvas.fill_gaps(layers.filter_map(Layer::tiles))?, "empty cell"));
        }
        report.left_out.extend(self.tilesets().flat_map(|it| &it.missing).map(|it| it.1.clone()));
        let is_free_to_doubt = rule.walls.is_none() && rule.layer.is_none();
        match is_free_to_doubt.then(|| self.doubt(&drawn, canvas)).transpose()?.flatten() {
            Some(reason) => Err(self.ask(reason)),
            None => Ok(()),
        }
    }

    fn chosen(&self, rule: &Rule) -> Result<Vec<&Layer<'a>>, Fault> {
        let Some(wanted) = &rule.layer else { return Ok(self.layers.iter().collect()) };
        Layer::choose(&self.layers, wanted)
            .map_err(|name| unknown("layer", name, self.layers.iter().map(Layer::name)))
    }

    pub(super) fn tilesets(&self) -> impl Iterator<Item = &Tileset> {
        self.layers.chunk_by(|a, b| Rc::ptr_eq(&a.tileset, &b.tileset)).map(|it| &*it[0].tileset)
    }

    pub(super) fn main_layer(&self) -> Option<&Layer<'a>> {
        Layer::main(&self.layers)
    }

    /// Whether the numbers in a rule are meant for a layer.
    pub(super) fn takes_numbers(&self, rule: &Rule, layer: &Layer) -> bool {
        let is_it = |it: &Layer| std::ptr::eq(it, layer);
        self.shares_numbers
            || match &rule.layer {
                Some(_) => self.chosen(rule).is_ok_and(|all| all.into_iter().any(is_it)),
                None => self.main_layer().is_some_and(is_it),
            }
    }

    /// Kinds of ground go by how they are defined, and not by which a level uses, so that all levels are read alike.
    fn convention(&self, rule: &Rule, layer: &Layer) -> Result<Policy, Fault> {
        if !layer.has_kinds() {
            return Ok(Policy::Marked(layer.verdict));
        } else if layer.tileset.marks_walls() || !layer.verdict.blocks() {
            return Ok(Policy::Marked(Verdict::Silent));
        }
        let census = layer.census(self.bounds.area())?;
        let kinds = self.unspoken(rule, layer, layer.tileset.tiles.keys().chain(census.keys()));
        if kinds.len() > 1 || (kinds.is_empty() && census.keys().any(|&it| it > 0)) {
            return Err(self.ask(format!("No value of layer {} is named as a wall", layer.name())));
        }
        Ok(listing(&kinds))
    }

    /// In a layer that the rule names, what is marked blocks, or else all does.
    fn draw_chosen(&self, rule: &Rule, layer: &Layer, canvas: &mut Canvas) -> Result<Drawn, Fault> {
        let census = layer.census(self.bounds.area())?;
        let ask = |reason| Err(layer.ask_for_walls(census.clone(), reason));
        let is_whole = layer.verdict.blocks() && !layer.has_kinds();
        if is_whole && census.len() > 1 && !census.contains_key(&0) && !layer.tileset.has_a_say() {
            return ask(String::new());
        }
        let drawn = layer.draw(
            &Policy::Marked(if is_whole { Verdict::Collision } else { Verdict::Silent }),
            canvas,
        )?;
        match drawn.conflict {
            Some(reason) if layer.tiles().is_some() => return ask(reason),
            _ if drawn.is_any()
                || is_whole
                || (layer.has_kinds() && layer.tileset.marks_walls()) =>
            {
                return Ok(drawn);
            }
            _ if layer.tiles().is_none() => {
                return layer.draw(&Policy::Marked(Verdict::Collision), canvas);
            }
            _ => {}
        }
        let tiles = self.unspoken(rule, layer, census.keys());
        // Where it has no gaps, or has kinds of ground, some of it is to walk on.
        let is_clear = if layer.has_kinds() {
            tiles.len() <= 1
        } else {
            tiles.is_empty()
                || census.keys().any(|&it| it == 0 || layer.tileset.verdict(it) == Verdict::Open)
        };
        if is_clear { layer.draw(&listing(&tiles), canvas) } else { ask(String::new()) }
    }

    /// Those of some tiles that neither have a cost nor are said to be open, in order.
    fn unspoken<'t>(
        &self,
        rule: &Rule,
        layer: &Layer,
        tiles: impl Iterator<Item = &'t u32>,
    ) -> Vec<u32> {
        let takes_numbers = self.takes_numbers(rule, layer);
        let is_unspoken = |&tile: &u32| {
            let verdict = layer.tileset.verdict(tile);
            let is_open =
                verdict == Verdict::Open || (verdict == Verdict::OtherThing && layer.has_kinds());
            tile > 0
                && !is_open
                && layer.cost(rule, takes_numbers, tile).is_none_or(|it| it.is_err())
        };
        tiles.copied().filter(is_unspoken).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

fn listing(tiles: &[u32]) -> Policy {
    let numbers =
        tiles.chunk_by(|a, b| b - a == 1).map(|run| run[0]..=run[run.len() - 1]).collect();
    Policy::Listed(Tiles { numbers, names: Vec::new() }, true)
}
