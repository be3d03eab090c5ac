//! What blocks in a level editor's file, and what it costs.

use std::{fmt, ops::RangeInclusive, str::FromStr};

/// Says how to read a Tiled or LDtk file, or a picture. Whatever it leaves out follows the usual conventions,
/// such as a layer named "collision" or "walls". Where there is none, reading fails with a [`Choice`].
///
/// ```
/// # use bevy_courser::formats::Rule;
/// let rule = Rule::default().with_layer("Ground").with_walls("1,5-9".parse()?).with_cost("mud".parse()?, 3.0);
/// # Ok::<(), bevy_courser::formats::TilesError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Rule {
    /// An LDtk level, by its name or its position from 0. A world's name, or `all`, joins its levels.
    pub level: Option<String>,
    /// A layer, or a group of them, by its name in any letter case. Or several, with commas.
    pub layer: Option<String>,
    /// The tiles that block.
    pub walls: Option<Tiles>,
    /// Tiles that cost a multiple of plain ground. Each cost becomes a terrain, numbered from 2 in
    /// rising order, and the grid's profile knows them.
    pub costs: Vec<(Tiles, f32)>,
}

impl Rule {
    /// Sets [`level`](Self::level).
    #[must_use]
    pub fn with_level(self, level: impl Into<String>) -> Self {
        Self { level: Some(level.into()), ..self }
    }

    /// Sets [`layer`](Self::layer).
    #[must_use]
    pub fn with_layer(self, layer: impl Into<String>) -> Self {
        Self { layer: Some(layer.into()), ..self }
    }

    /// Sets [`walls`](Self::walls).
    #[must_use]
    pub fn with_walls(self, walls: Tiles) -> Self {
        Self { walls: Some(walls), ..self }
    }

    /// Adds to [`costs`](Self::costs).
    #[must_use]
    pub fn with_cost(mut self, tiles: Tiles, cost: f32) -> Self {
        self.costs.push((tiles, cost));
        self
    }
}

/// Some tiles or IntGrid values, parsed from a list with commas. Each item is one of:
///
/// - a number or a range, such as `5-9`, as the layer's own data has them. 0 is an empty cell. In a picture it is a shade;
/// - a class, the name of an object, of an IntGrid value or of its group, an enum tag, or a property that is true;
/// - a property with a value, such as `kind=water`;
/// - `any` for every tile, or `none`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tiles {
    pub(super) numbers: Vec<RangeInclusive<u32>>,
    /// In lower case.
    pub(super) names: Vec<String>,
}

/// Text that is no list of [`Tiles`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected numbers, ranges or names, such as `1,5-9,water`, but found `{0}`")]
pub struct TilesError(String);

impl Tiles {
    /// Every tile, and no empty cell.
    pub fn any() -> Self {
        Self::numbered(1..=u32::MAX)
    }

    #[cfg(levels)]
    pub(super) fn has_number(&self, tile: u32) -> bool {
        self.numbers.iter().any(|range| range.contains(&tile))
    }

    pub(super) fn numbered(numbers: RangeInclusive<u32>) -> Self {
        Self { numbers: vec![numbers], names: Vec::new() }
    }
}

impl FromStr for Tiles {
    type Err = TilesError;

    fn from_str(text: &str) -> Result<Self, TilesError> {
        let mut tiles = Self::default();
        for item in text.split([',', ';']).map(str::trim) {
            let (first, last) = item.split_once(['-', '–']).unwrap_or((item, item));
            match (item.to_lowercase().as_str(), first.trim().parse(), last.trim().parse()) {
                ("any", ..) => tiles.numbers.extend(Self::any().numbers),
                ("none", ..) => {}
                (_, Ok(first), Ok(last)) if first <= last => tiles.numbers.push(first..=last),
                (name, ..) if name.contains(char::is_alphabetic) => {
                    tiles.names.push(name.split('=').map(str::trim).collect::<Vec<_>>().join("="));
                }
                _ => return Err(TilesError(item.into())),
            }
        }
        Ok(tiles)
    }
}

/// What a [`Rule`] must still say about a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// Which part of the rule it is.
    pub question: Question,
    /// What the file offers.
    pub candidates: Vec<Candidate>,
    /// Why the file does not settle it, unless that goes without saying. Then it is empty.
    pub reason: String,
}

/// A part of a [`Rule`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// One of the levels.
    Level,
    /// One or more of the layers.
    Layer,
    /// Any of the tiles.
    Walls,
}

/// One answer to a [`Choice`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Candidate {
    /// What to put in the rule.
    pub name: String,
    /// What helps to recognise it.
    pub detail: String,
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Level => "Which level?",
            Self::Layer => "Which layer has the walls?",
            Self::Walls => "Which tiles are walls?",
        })
    }
}

/// The question, and a line for each candidate.
impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |text: &str| text.replace(char::is_control, " ");
        if !self.reason.is_empty() {
            write!(f, "{}. ", shown(&self.reason))?;
        }
        write!(f, "{}", self.question)?;
        self.candidates
            .iter()
            .try_for_each(|it| write!(f, "\n  {} ({})", shown(&it.name), shown(&it.detail)))
    }
}
