//! Tells when what the conventions have drawn cannot be trusted.

use super::{Level, Object, Verdict, canvas::Canvas, policy::Drawn};
use crate::formats::{Fault, import::counted};

impl Level<'_> {
    /// The reason, if there is one. Each layer has its own account.
    pub(super) fn doubt(&self, drawn: &[Drawn], canvas: &Canvas) -> Result<Option<String>, Fault> {
        let layers = || self.layers.iter().zip(drawn);
        if let Some(reason) = drawn.iter().find_map(|it| it.conflict.clone()) {
            return Ok(Some(reason));
        }
        let has_wall_layer =
            layers().any(|(layer, drawn)| layer.verdict.blocks() && drawn.is_any());
        if let Some(why) =
            drawn.iter().find_map(|it| it.unknown.as_ref()).filter(|_| !has_wall_layer)
        {
            return Ok(Some(format!("The walls may be marked in its {why}")));
        }
        if !drawn.iter().any(Drawn::is_any) {
            return Ok(
                (!self.is_open_on_purpose()?).then(|| "Nothing in it is marked as a wall".into())
            );
        }
        let [open, _, scenery, both] = canvas.tally();
        let named = || layers().find(|it| it.0.verdict == Verdict::Scenery && it.1.is_any());
        Ok(if open == 0 {
            Some("Every cell would be a wall".into())
        } else {
            // What is drawn as a wall, and mostly collides, has doorways or overhangs in the rest.
            named().filter(|_| scenery > 0 && both >= (2 * scenery).max(8)).map(|(layer, _)| {
                format!(
                    "What collides covers all of layer {} but {}",
                    layer.name(),
                    counted(scenery, "cell")
                )
            })
        })
    }

    /// Whether the file has a way to mark walls, and has had its say on all but a plain floor.
    fn is_open_on_purpose(&self) -> Result<bool, Fault> {
        if self.layers.iter().any(|it| it.has_kinds() && it.tells_of_walls()) {
            return Ok(true);
        }
        let mut has_spoken = false;
        for layer in self.layers.iter().filter(|it| !it.is_draft()) {
            let census = layer.census(self.bounds.area())?;
            let speaks = |&tile: &u32| {
                layer
                    .tileset
                    .get(tile)
                    .is_some_and(|it| it.tags.verdict.is_explicit() || !it.shapes.is_empty())
            };
            let mut used = census.keys().filter(|&&it| it > 0);
            let objects = layer.objects().iter().filter(|it| it.has_extent());
            let is_told =
                |it: &Object| layer.verdict.blocks() || it.verdict(layer) != Verdict::Silent;
            has_spoken |= used.clone().any(speaks)
                || (layer.verdict.blocks() && objects.clone().next().is_some());
            if (census.len() > 1 && !used.all(speaks)) || !objects.clone().all(is_told) {
                return Ok(false);
            }
        }
        Ok(has_spoken)
    }
}
