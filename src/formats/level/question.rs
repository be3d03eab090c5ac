//! What to ask of a level whose walls are in doubt.

use super::{Layer, Level, layer::Census};
use crate::formats::{Candidate, Choice, Fault, Question, import::counted};

/// The error for a name that is not among some candidates.
pub(in crate::formats) fn unknown(
    kind: &str,
    wanted: &str,
    names: impl Iterator<Item = String>,
) -> Fault {
    let names = names.collect::<Vec<_>>().join(", ").replace(char::is_control, " ");
    Fault::invalid(format_args!("it has no {kind} `{wanted}`, only: {names}"))
}

impl Level<'_> {
    /// Those that could be chosen for their walls.
    fn candidates(&self) -> impl Iterator<Item = &Layer<'_>> {
        self.layers.iter().filter(|it| it.could_block())
    }

    /// Asks for the tiles if only one layer can be meant, and else for the layer.
    pub(super) fn ask(&self, reason: String) -> Fault {
        let question = || {
            let only =
                self.main_layer().filter(|it| it.has_kinds() || self.candidates().count() == 1);
            let census = only.map(|it| it.census(self.bounds.area())).transpose()?;
            match only.zip(census) {
                Some((layer, census))
                    if census.keys().any(|&it| it > 0) || self.candidates().count() == 1 =>
                {
                    Ok(layer.ask_for_walls(census, reason))
                }
                _ if self.candidates().next().is_none() => {
                    let detail = "it has no tiles or shapes".into();
                    let candidates = vec![Candidate { name: "none".into(), detail }];
                    Ok(Fault::Ambiguous(Choice { question: Question::Walls, candidates, reason }))
                }
                _ => self.ask_for_layer(reason),
            }
        };
        question().unwrap_or_else(|fault| fault)
    }

    pub(super) fn ask_for_layer(&self, reason: String) -> Result<Fault, Fault> {
        let cells = self.bounds.area();
        let describe = |layer: &Layer| {
            let detail = if layer.tiles().is_some() {
                let filled = cells - layer.census(cells)?.get(&0).unwrap_or(&0);
                format!("{filled} of {cells} cells filled")
            } else {
                counted(layer.objects().len(), "object")
            };
            let detail = if layer.is_hidden { format!("hidden, {detail}") } else { detail };
            Ok(Candidate { name: layer.name(), detail })
        };
        let candidates = self.candidates().map(describe).collect::<Result<_, _>>()?;
        Ok(Fault::Ambiguous(Choice { question: Question::Layer, candidates, reason }))
    }
}

impl Layer<'_> {
    pub(super) fn ask_for_walls(&self, census: Census, reason: String) -> Fault {
        let describe = |(tile, count): (u32, usize)| {
            let names =
                self.tileset.get(tile).into_iter().flat_map(|it| &it.tags.names).take(8).cloned();
            let parts: Vec<_> = names
                .chain((tile == 0).then(|| "empty".into()))
                .chain([counted(count, "cell")])
                .collect();
            Candidate { name: tile.to_string(), detail: parts.join(", ") }
        };
        let candidates = census.into_iter().map(describe).collect();
        Fault::Ambiguous(Choice { question: Question::Walls, candidates, reason })
    }
}
