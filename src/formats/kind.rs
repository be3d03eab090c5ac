//! Tells what kind of map a file is, and hands it to that reader.

use std::path::Path;

use super::{Fault, Fetch, Import, Rule, decode};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Tiled,
    Ldtk,
    Picture,
    Robot,
    Scene,
    Text,
}

impl Kind {
    /// Games give the editors' files any ending, so those go by how they begin.
    pub fn of(path: &Path, bytes: &[u8]) -> Self {
        let opening = decode(&bytes[..bytes.len().min(1024)]);
        let opening = opening.trim_start();
        let is_json = opening.strip_prefix('{').is_some_and(|it| it.trim_start().starts_with('"'));
        let is_xml = ["<?xml", "<!--", "<map ", "<tileset ", "<template>"]
            .iter()
            .any(|it| opening.starts_with(it));
        match super::ending(path).as_str() {
            "ldtk" | "ldtkl" => Self::Ldtk,
            "tmx" | "tmj" | "tsx" | "tsj" | "tx" | "tj" => Self::Tiled,
            "png" | "pgm" => Self::Picture,
            "yaml" | "yml" => Self::Robot,
            "courser" => Self::Scene,
            _ if is_json && decode(bytes).contains("\"layerInstances\"") => Self::Ldtk,
            ending if is_json || is_xml || ending == "json" => Self::Tiled,
            _ => Self::Text,
        }
    }

    #[cfg_attr(not(levels), expect(unused_variables))]
    pub fn read(self, bytes: &[u8], rule: &Rule, fetch: Fetch) -> Result<Import, Fault> {
        match self {
            Self::Scene | Self::Text if *rule != Rule::default() => Err(Fault::invalid(
                "a level, layer, walls or costs can be chosen only in a Tiled or LDtk file, or a picture",
            )),
            _ if bytes.is_empty() && self != Self::Text => Err(Fault::invalid("the file is empty")),
            Self::Text => super::read_text(&decode(bytes)).map_err(Fault::Parse),
            #[cfg(feature = "tiled")]
            Self::Tiled => super::tiled::read(&decode(bytes), rule, fetch),
            #[cfg(feature = "ldtk")]
            Self::Ldtk => super::ldtk::read(&decode(bytes), rule, fetch),
            #[cfg(feature = "png")]
            Self::Picture => super::picture::read(bytes, rule),
            #[cfg(feature = "png")]
            Self::Robot => super::picture::robot::read(&decode(bytes), rule, fetch),
            #[cfg(feature = "scene")]
            Self::Scene => {
                decode(bytes).parse().map(super::Scene::into_import).map_err(Fault::Parse)
            }
            #[cfg(not(all(
                feature = "tiled",
                feature = "ldtk",
                feature = "png",
                feature = "scene"
            )))]
            _ => {
                let feature = match self {
                    Self::Tiled => "tiled",
                    Self::Ldtk => "ldtk",
                    Self::Scene => "scene",
                    _ => "png",
                };
                Err(Fault::invalid(format_args!(
                    "reading it needs bevy_courser's `{feature}` feature"
                )))
            }
        }
    }

    /// The other files that one may need, by their names in it.
    #[cfg(asset)]
    #[cfg_attr(not(levels), expect(unused_variables, clippy::unused_self))]
    pub fn companions(self, bytes: &[u8]) -> Vec<String> {
        #[cfg(levels)]
        let text = || decode(bytes);
        #[cfg(levels)]
        match self {
            #[cfg(feature = "tiled")]
            Self::Tiled => return super::tiled::companions(&text()),
            #[cfg(feature = "ldtk")]
            Self::Ldtk => return super::ldtk::companions(&text()),
            #[cfg(feature = "png")]
            Self::Robot => return super::picture::robot::companions(&text()),
            _ => {}
        }
        Vec::new()
    }
}
