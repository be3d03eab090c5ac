//! Draws what blocks in one layer, and keeps an account of it.

use std::collections::{BTreeSet, hash_map::Entry};

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{
    Content, Layer, Object, Tile, TileLayer, Verdict,
    canvas::{BLOCKED, Canvas, SCENERY, Stamp},
    outline::Mark,
};
use crate::formats::{Fault, Report, Tiles, import::counted};

pub(super) enum Policy {
    /// What the file says, where the layer itself says this.
    Marked(Verdict),
    /// Just some tiles. With whether `any` takes in plain shapes, which it always does in a layer of walls.
    Listed(Tiles, bool),
}

/// What becomes of each tile of a kind: the bits that its own cell gets, and what its shapes do besides.
struct Effect(u8, Stamp);

#[derive(Default)]
pub(super) struct Drawn {
    /// How many cells its tiles block, how many of its tiles have shapes that do, and how many objects do.
    counts: [usize; 3],
    is_whole_layer: bool,
    /// What was passed over, though it is among walls.
    spared: BTreeSet<String>,
    /// What the file says both ways.
    pub conflict: Option<String>,
    /// A missing file that the layer uses.
    pub unknown: Option<String>,
}

impl Drawn {
    pub fn is_any(&self) -> bool {
        self.counts != [0; 3]
    }

    pub fn tell(&self, layer: &Layer, report: &mut Report) {
        let (name, [cells, shaped, objects]) = (layer.name(), self.counts);
        let tiles = match (self.is_whole_layer, layer.has_kinds()) {
            (true, _) => "",
            (_, true) => "values of ",
            _ => "tiles of ",
        };
        let used = [
            (cells, format!("{tiles}layer {name} ({})", counted(cells, "cell"))),
            (shaped, format!("the shapes of {} in layer {name}", counted(shaped, "tile"))),
            (objects, format!("{} in layer {name}", counted(objects, "object"))),
        ];
        report.used.extend(used.into_iter().filter(|it| it.0 > 0).map(|it| it.1));
        if !self.spared.is_empty() {
            let spared: Vec<_> = self.spared.iter().map(String::as_str).collect();
            report.left_out.push(format!("{} in layer {name}", spared.join(", ")));
        } else if !self.is_any() && layer.could_block() {
            report
                .left_out
                .push(format!("{}layer {name}", if layer.is_draft() { "hidden " } else { "" }));
        }
    }

    fn spare(&mut self, what: impl FnOnce() -> String) {
        match self.spared.len() {
            ..6 => _ = self.spared.insert(what()),
            6 => _ = self.spared.insert("…".into()),
            _ => {}
        }
    }

    /// Whether a thing blocks whole, or `None` if that is left to its shapes. An explicit property beats any name.
    fn weigh(
        &mut self,
        own: Verdict,
        of_layer: Verdict,
        what: impl Fn() -> String,
    ) -> Option<bool> {
        use Verdict::{Blocks, Contradictory, Open};
        match (own, of_layer) {
            (Contradictory, _) | (_, Contradictory) | (Open, Blocks) | (Blocks, Open) => {
                self.conflict.get_or_insert_with(|| {
                    format!("Properties say both that {} blocks and that it does not", what())
                });
                Some(false)
            }
            (Open, _) | (_, Open) => Some(false),
            _ => (own.blocks() || of_layer.blocks()).then_some(true),
        }
    }
}

impl Layer<'_> {
    pub(super) fn draw(&self, policy: &Policy, canvas: &mut Canvas) -> Result<Drawn, Fault> {
        let mut drawn = Drawn::default();
        match &self.content {
            Content::Tiles(tiles) if self.may_block(policy) => {
                self.draw_tiles(tiles, policy, canvas, &mut drawn)?;
            }
            Content::Tiles(_) => {}
            Content::Objects(objects) => {
                for object in objects.iter().filter(|it| it.has_extent()) {
                    if !self.blocks(object, policy, &mut drawn) {
                        continue;
                    }
                    if object.draw(self, canvas)? {
                        drawn.counts[2] += 1;
                    } else {
                        drawn.spare(|| "shapes that bar no step".into());
                    }
                }
            }
        }
        Ok(drawn)
    }

    /// Most layers are only pictures, and need not be unpacked.
    fn may_block(&self, policy: &Policy) -> bool {
        match policy {
            Policy::Marked(verdict) => *verdict >= Verdict::Scenery || self.tileset.has_a_say(),
            Policy::Listed(tiles, _) => *tiles != Tiles::default(),
        }
    }

    fn draw_tiles(
        &self,
        tiles: &TileLayer,
        policy: &Policy,
        canvas: &mut Canvas,
        drawn: &mut Drawn,
    ) -> Result<(), Fault> {
        let (mut effects, mut result) = (FxHashMap::default(), Ok(()));
        drawn.is_whole_layer = true;
        let mut draw = |first: usize, count: usize, tile: u32| {
            if effects.len() > 1 << 16 {
                effects.clear();
            }
            let effect = match effects.entry(tile) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(self.effect(tile, (tiles, policy), canvas, drawn)?)
                }
            };
            drawn.is_whole_layer &= effect.0 > 0;

            if effect.0 > 0 {
                canvas.fill(first, count, effect.0);
                drawn.counts[0] += count;
            }
            if !effect.1.is_empty() {
                canvas.stamp(first, count, &effect.1)?;
                drawn.counts[1] += count;
            }
            Ok(())
        };
        (tiles.read)(&mut |first, count, tile| {
            if result.is_ok() {
                result = draw(first, count, tile);
            }
        })?;
        result
    }

    fn effect(
        &self,
        tile: u32,
        (tiles, policy): (&TileLayer, &Policy),
        canvas: &mut Canvas,
        drawn: &mut Drawn,
    ) -> Result<Effect, Fault> {
        let (known, own, number) =
            (self.tileset.get(tile), self.tileset.verdict(tile), tile & Tile::NUMBER);
        let blocks = match *policy {
            Policy::Listed(ref list, _) => Some(self.tileset.holds(list, tile)),
            Policy::Marked(verdict) => {
                drawn.unknown =
                    drawn.unknown.take().or(self.tileset.why_missing(tile).map(String::from));
                drawn.weigh(own, verdict, || format!("tile {number} of layer {}", self.name()))
            }
        };
        let is_shaped = matches!(policy, Policy::Marked(_)) && blocks != Some(false);
        let stamp = known.filter(|_| is_shaped).map(|it| canvas.stamp_of(it, tile, tiles));
        let mut stamp = stamp.transpose()?.unwrap_or_default();
        if blocks == Some(true) {
            // Its shapes add nothing, unless it is larger than its cell.
            if stamp.iter().all(|it| it.0 == IVec2::ZERO || it.1 != Mark::Covers) {
                stamp.clear();
            }
            let is_scenery = self.verdict == Verdict::Scenery && !self.has_kinds();
            let bits = if is_scenery { SCENERY } else { 0 }
                | if !is_scenery || own.blocks() { BLOCKED } else { 0 };
            return Ok(Effect(bits, stamp));
        }
        if self.has_kinds() {
            let name = known.and_then(|it| it.tags.names.first());
            drawn.spare(|| name.cloned().unwrap_or_else(|| format!("value {number}")));
        } else if stamp.is_empty()
            && (self.verdict.blocks() || known.is_some_and(|it| !it.shapes.is_empty()))
        {
            drawn.spare(|| format!("tile {number}"));
        }
        Ok(Effect(0, stamp))
    }

    fn blocks(&self, object: &Object, policy: &Policy, drawn: &mut Drawn) -> bool {
        let (own, label) = (object.verdict(self), object.label().unwrap_or("an object"));
        let (of_layer, blocks) = match *policy {
            Policy::Listed(ref list, is_chosen) => {
                let is_any = list.has_number(u32::MAX);
                let is_listed = object.has_any(&list.names)
                    || object.tile.is_some_and(|it| self.tileset.holds(list, it.0));
                let is_among_walls = is_any && (is_chosen || self.verdict.blocks());
                return is_listed || (is_among_walls && own != Verdict::OtherThing);
            }
            Policy::Marked(verdict) if own == Verdict::OtherThing => (verdict, false),
            Policy::Marked(verdict) => {
                let missing = object.tile.and_then(|it| self.tileset.why_missing(it.0));
                drawn.unknown = drawn
                    .unknown
                    .take()
                    .or(missing.or(object.trouble.as_deref()).map(String::from));
                let whole =
                    drawn.weigh(own, verdict, || format!("{label} in layer {}", self.name()));
                (verdict, whole.unwrap_or(!object.shapes(self).is_empty()))
            }
        };
        if !blocks && (of_layer.blocks() || !object.shapes(self).is_empty()) {
            drawn.spare(|| label.into());
        }
        blocks
    }
}
