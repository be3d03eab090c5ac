//! The YAML of a ROS occupancy map, which names a picture and says how to read it.

use std::{collections::BTreeMap, path::Path};

use glam::vec2;
use saphyr_parser::{Event, Parser};

use super::{Blocking, CLEAR, Histogram, Picture, Shade, UNKNOWN};
use crate::{
    formats::{Fault, Fetch, Import, ParseError, Rule, beside, line::excerpt},
    geometry::Layout,
};

const MAX_BYTES: usize = 1 << 16;

/// The words under each key of the outermost mapping.
struct Settings(BTreeMap<String, Vec<String>>);

impl Settings {
    fn parse(text: &str) -> Result<Self, Fault> {
        if text.len() > MAX_BYTES {
            return Err(Fault::invalid("it is too long for the YAML of a robot's map"));
        }
        let (mut settings, mut key, mut depth) = (BTreeMap::<_, Vec<_>>::new(), None, 0);
        for event in Parser::new_from_str(text) {
            let error = |why: saphyr_parser::ScanError| ParseError {
                line: why.marker().line(),
                cause: why.info().into(),
            };
            match (event.map_err(error).map_err(Fault::Parse)?.0, key.clone()) {
                (Event::MappingStart(..) | Event::SequenceStart(..), _) => depth += 1,
                (Event::Scalar(word, ..), None) => {
                    key = Some(word.to_lowercase());
                    continue;
                }
                (Event::Scalar(word, ..), Some(key)) => {
                    settings.entry(key).or_default().push(word.into());
                }
                (Event::MappingEnd | Event::SequenceEnd, _) => depth -= 1,
                _ => {}
            }
            key.take_if(|_| depth == 1);
        }
        Ok(Self(settings))
    }

    fn word(&self, key: &str, nth: usize) -> Option<&str> {
        self.0.get(key)?.get(nth).map(String::as_str)
    }

    /// The tool that saves a map may name it by a whole path, which only its own machine has.
    fn image(&self) -> Option<String> {
        let name = self.word("image", 0)?;
        Some(name.rsplit_once('/').filter(|_| name.starts_with('/')).map_or(name, |it| it.1).into())
    }

    fn number(&self, key: &str, nth: usize, default: f32) -> Result<f32, Fault> {
        self.word(key, nth).map_or(Ok(default), |word| {
            let number = word.parse().ok().filter(|it: &f32| it.is_finite());
            number.ok_or_else(|| {
                Fault::invalid(format_args!("its `{key}` is `{}`, and not a number", excerpt(word)))
            })
        })
    }
}

#[cfg(asset)]
pub(in crate::formats) fn companions(text: &str) -> Vec<String> {
    Settings::parse(text).ok().and_then(|it| it.image()).into_iter().collect()
}

pub(in crate::formats) fn read(text: &str, rule: &Rule, fetch: Fetch) -> Result<Import, Fault> {
    let settings = Settings::parse(text)?;
    let file = settings
        .image()
        .ok_or_else(|| Fault::invalid("it names no `image`, as a robot's map does"))?;
    let picture = fetch(&beside(Path::new(""), &file))
        .map_err(Fault::invalid)
        .and_then(|it| Picture::decode(&it));
    let picture = picture
        .map_err(|why| Fault::invalid(format_args!("its image {}: {why}", file.escape_debug())))?;

    let metres = settings.number("resolution", 0, 1.0)?;
    if metres <= 0.0 {
        return Err(Fault::invalid("its `resolution` must be more than 0"));
    }
    let top = settings.number("origin", 1, 0.0)? + metres * picture.bounds.height() as f32;
    let layout = Layout::new(metres).with_origin(vec2(settings.number("origin", 0, 0.0)?, top));
    let is_raw = settings.word("mode", 0) == Some("raw");
    let is_negated =
        settings.word("negate", 0).is_some_and(|it| it == "1" || it.eq_ignore_ascii_case("true"));
    let thresholds =
        [settings.number("free_thresh", 0, 0.196)?, settings.number("occupied_thresh", 0, 0.65)?];
    let blocking = |_: &Histogram| blocking(thresholds, is_negated, is_raw);
    let mut import = picture.import(rule, layout, blocking)?;
    import
        .report
        .left_out
        .extend((settings.number("origin", 2, 0.0)? != 0.0).then(|| "the map's rotation".into()));
    Ok(import)
}

/// Only what is known to be free is open. ROS 2 saves a threshold that would pass its own grey for the unknown.
fn blocking([free, occupied]: [f32; 2], is_negated: bool, is_raw: bool) -> Blocking {
    let kind = |shade: Shade| {
        let lightness = f32::from(shade) / if is_raw { 100.0 } else { 255.0 };
        match if is_raw || is_negated { lightness } else { 1.0 - lightness } {
            _ if shade == CLEAR
                || (is_raw && shade > 100)
                || (shade == UNKNOWN[0] && !is_negated) =>
            {
                Some("unknown")
            }
            occupancy if occupancy > occupied => Some("occupied"),
            occupancy => (occupancy >= free).then_some("unknown"),
        }
    };
    let shades: Vec<_> = (0..=CLEAR).collect();
    let runs = shades.chunk_by(|&a, &b| kind(a) == kind(b));
    runs.filter_map(|run| Some((run[0]..=run[run.len() - 1], kind(run[0])?))).collect()
}
