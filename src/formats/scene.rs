//! `.courser` files: a whole scene as TOML. `docs/formats.md` describes them.

mod relief;

use std::{path::Path, str::FromStr};

use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};
use toml::Spanned;

use self::relief::{LayerTable, Side};
use super::{FileError, ParseError, export::check_has_cells, lines};
use crate::{
    geometry::{Bounds, Cell, Corners, Lattice, Moves, Shape, Stagger},
    grid::Grid,
    map::{FurtherRules, LinkKind, Map, Profile, Terrain},
    names::by_name,
};

/// Raised whenever a file gains something that an older release would miss. A scene that has none of
/// that is still saved in version 1.
const VERSION: u32 = 2;

const SHAPES: [(&str, Shape); 5] = [
    ("square", Shape::Square),
    ("hex-odd-rows", Shape::Hex(Stagger::OddRows)),
    ("hex-even-rows", Shape::Hex(Stagger::EvenRows)),
    ("hex-odd-columns", Shape::Hex(Stagger::OddColumns)),
    ("hex-even-columns", Shape::Hex(Stagger::EvenColumns)),
];
const MOVES: [(&str, Moves); 5] = [
    ("four", Moves::Four),
    ("eight", Moves::EIGHT),
    ("eight-cutting", Moves::Eight(Corners::Cut)),
    ("eight-squeezing", Moves::Eight(Corners::Squeeze)),
    ("knight", Moves::Knight),
];

/// A grid with its profile, its agents, and a program's own `Settings`.
///
/// ```
/// # use bevy_courser::{formats::Scene, prelude::*};
/// let text = Scene::new("..#".parse()?, ()).to_text()?;
/// assert_eq!(text.parse::<Scene>()?.grid.get((2, 0)), Some(Terrain::WALL));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scene<Settings = IgnoredAny> {
    /// The map.
    pub grid: Grid,
    /// Who is on it.
    pub agents: Vec<SavedAgent>,
    /// Any struct that `serde` can save. By default they are passed over.
    pub settings: Settings,
}

impl Scene {
    pub(super) fn into_import(self) -> super::Import {
        let mut import = super::Import::plain(self.grid, "the map of a scene");
        let agents =
            (!self.agents.is_empty()).then(|| super::import::counted(self.agents.len(), "agent"));
        import.report.left_out.extend(agents);
        import
    }
}

/// An agent of a [`Scene`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SavedAgent {
    /// Where it stands.
    pub at: Cell,
    /// Where it is going.
    pub goal: Option<Cell>,
    /// Words that tell a program what it is.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
}

impl SavedAgent {
    /// An agent with no goal or tags.
    pub fn at(cell: impl Into<Cell>) -> Self {
        Self { at: cell.into(), ..Self::default() }
    }
}

/// The map comes last, so that a file that has been cut short cannot pass for a whole one.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<Settings> {
    version: Spanned<u32>,
    settings: Option<Settings>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    agents: Vec<Spanned<SavedAgent>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    links: Vec<Spanned<Link>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    barriers: Vec<Spanned<Side>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    layers: Vec<LayerTable>,
    /// The profile's, but for those in the map.
    rules: Option<Spanned<FurtherRules>>,
    map: Spanned<MapTable>,
}

impl<Settings> File<Settings> {
    fn needs_version_2(&self) -> bool {
        let map = self.map.get_ref();
        !(self.barriers.is_empty() && self.layers.is_empty() && self.rules.is_none())
            || map.floor_rows.is_some()
            || map.heights.is_some()
            || self.links.iter().any(|link| link.get_ref().kind.is_some())
    }

    /// Adds all that lies on the cells. The `text` is the file's, for its line numbers.
    fn furnish(&self, map: &mut Map, text: &str) -> Result<(), ParseError> {
        for link in &self.links {
            let &Link { from, to, cost, kind } = link.get_ref();
            let made = crate::map::Link::new(from, to, cost).and_then(|it| map.check_link(it));
            let made = made.map_err(|why| ParseError::at(text, link.span().start, why))?;
            map.add_link(made.of_kind(kind.unwrap_or_default()), &mut ());
        }
        for side in &self.barriers {
            side.get_ref().lay(map).map_err(|why| ParseError::at(text, side.span().start, why))?;
        }
        if let Some(heights) = &self.map.get_ref().heights {
            relief::read_numbers(heights, text, map, Map::load_heights)?;
        }
        self.layers.iter().try_for_each(|layer| layer.lay(map, text))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Link {
    from: Cell,
    to: Cell,
    cost: f32,
    kind: Option<LinkKind>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MapTable {
    shape: Option<String>,
    origin: Option<Cell>,
    floor_rows: Option<u32>,
    moves: Option<String>,
    /// In place of `moves`.
    offsets: Option<Vec<Cell>>,
    size: Option<u32>,
    /// Each terrain that differs from the default, and its cost or 0 for blocked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    costs: Vec<(char, f32)>,
    heights: Option<Spanned<String>>,
    rows: Spanned<String>,
}

fn symbol(terrain: Terrain) -> char {
    match terrain.0 {
        0 => '.',
        1 => '#',
        id @ 2..36 => char::from_digit(id.into(), 36).unwrap_or_default(),
        id @ 36..62 => char::from(b'A' + id - 36),
        id => char::from_u32(0x100 + u32::from(id)).unwrap_or_default(),
    }
}

fn terrain(found: char) -> Result<Terrain, String> {
    let id = match found {
        '#' => 1,
        '0'..='9' | 'a'..='z' => found.to_digit(36).unwrap_or_default(),
        'A'..='Z' => 36 + u32::from(found) - u32::from('A'),
        '.' => 0,
        '\u{13e}'..='\u{1ff}' => u32::from(found) - 0x100,
        _ => return Err(format!("{found:?} is no terrain")),
    };
    Ok(Terrain(id as u8))
}

impl MapTable {
    fn of(grid: &Grid) -> Self {
        let (bounds, profile) = (grid.bounds(), grid.profile());
        let mut rows = String::with_capacity(bounds.area() + bounds.height() as usize);
        for y in bounds.min().y..=bounds.max().y {
            let row = (bounds.min().x..=bounds.max().x).filter_map(|x| grid.ground((x, y)));
            rows.extend(row.map(symbol).chain(['\n']));
        }
        let cost = |terrain| (symbol(terrain), profile.cost(terrain).unwrap_or(0.0));
        Self {
            shape: SHAPES.iter().find(|it| it.1 == grid.shape()).map(|it| it.0.into()),
            origin: Some(bounds.min()).filter(|&min| min != Cell::ZERO),
            floor_rows: grid.floor_rows(),
            heights: grid.has_heights().then(|| relief::write_numbers(bounds, grid.heights())),
            moves: MOVES.iter().find(|it| it.1 == *profile.moves()).map(|it| it.0.into()),
            offsets: matches!(profile.moves(), Moves::Custom(_))
                .then(|| profile.moves().offsets(grid.shape())),
            size: Some(profile.size()).filter(|&size| size > 1),
            costs: profile.priced_terrains().map(cost).collect(),
            rows: Spanned::new(0..0, rows),
        }
    }

    fn profile(&self) -> Result<Profile, Box<dyn std::error::Error>> {
        let moves = match (&self.offsets, &self.moves) {
            (Some(_), Some(_)) => return Err("a map has `moves` or `offsets`, and not both".into()),
            (Some(offsets), None) => Moves::custom(offsets.iter().copied())?,
            (None, name) => {
                by_name(name.as_deref().unwrap_or("eight"), &MOVES, |it| it.0)?.1.clone()
            }
        };
        let mut profile = Profile::new(moves).with_size(self.size.unwrap_or(1))?;
        for &(symbol, cost) in &self.costs {
            let terrain = terrain(symbol)?;
            profile = if cost == 0.0 {
                profile.with_blocked(terrain)
            } else {
                profile.with_cost(terrain, cost)?
            };
        }
        Ok(profile)
    }

    /// The lines of its errors are counted within the rows.
    fn cells(&self) -> Result<Map, ParseError> {
        let (mut all, mut bounds) = (Vec::new(), Bounds::default());
        for line in lines(self.rows.get_ref()) {
            let before = all.len();
            for symbol in line.text.trim().chars() {
                all.push(terrain(symbol).map_err(|why| line.error(why))?);
            }
            let width = (all.len() - before) as u32;
            if before > 0 && width != bounds.width() {
                return Err(line.error(format!(
                    "this row has {width} cells, but those above have {}",
                    bounds.width()
                )));
            }
            bounds = Bounds::new(self.origin.unwrap_or_default(), width, bounds.height() + 1)
                .map_err(|why| line.error(why))?;
        }
        Ok(Map::new(bounds, all))
    }
}

impl<Settings> Scene<Settings> {
    /// A scene with no agents.
    pub fn new(grid: Grid, settings: Settings) -> Self {
        Self { grid, agents: Vec::new(), settings }
    }

    /// The text of its file. [Covers](Grid::cover) are left out.
    ///
    /// # Errors
    /// If the grid has no cells, or TOML cannot hold the settings.
    pub fn to_text(&self) -> std::io::Result<String>
    where
        Settings: Serialize,
    {
        check_has_cells(&self.grid)?;
        let link = |link: crate::map::Link| Link {
            from: link.from,
            to: link.to,
            cost: link.cost.in_steps() as f32,
            kind: Some(link.kind).filter(|&kind| kind != LinkKind::TELEPORTER),
        };
        let mut file = File {
            version: Spanned::new(0..0, 1),
            settings: (size_of::<Settings>() > 0).then_some(&self.settings),
            agents: self.agents.iter().map(|agent| Spanned::new(0..0, agent.clone())).collect(),
            links: self.grid.links().map(|it| Spanned::new(0..0, link(it))).collect(),
            barriers: Side::all_of(&self.grid).map(|side| Spanned::new(0..0, side)).collect(),
            layers: self.grid.layers().map(|layer| LayerTable::of(&self.grid, layer)).collect(),
            rules: FurtherRules::of(self.grid.profile()).map(|rules| Spanned::new(0..0, rules)),
            map: Spanned::new(0..0, MapTable::of(&self.grid)),
        };
        if file.needs_version_2() {
            *file.version.get_mut() = VERSION;
        }
        toml::to_string(&file).map_err(std::io::Error::other)
    }
}

impl<Settings: DeserializeOwned + Default> Scene<Settings> {
    /// Reads a `.courser` file.
    ///
    /// # Errors
    /// The file, the line and the cause.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        super::load(path.as_ref(), str::parse)
    }
}

impl<Settings: DeserializeOwned + Default> FromStr for Scene<Settings> {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        #[derive(Deserialize)]
        struct Header {
            version: Spanned<u32>,
        }
        let check = |version: &Spanned<u32>| match *version.get_ref() {
            1..=VERSION => Ok(()),
            0 => Err(ParseError::at(text, version.span().start, "versions begin at 1")),
            newer => {
                let cause = format!(
                    "a newer release saved this in version {newer}, and this one reads up to version {VERSION}"
                );
                Err(ParseError::at(text, version.span().start, cause))
            }
        };
        let file: File<Settings> = toml::from_str(text).or_else(|why| {
            toml::from_str(text).map_or(Ok(()), |header: Header| check(&header.version))?;
            Err(ParseError::at(text, why.span().map_or(0, |span| span.start), why.message()))
        })?;
        check(&file.version)?;

        let (map, in_map) = (file.map.get_ref(), |why: &dyn std::fmt::Display| {
            ParseError::at(text, file.map.span().start, why)
        });
        let shape = by_name(map.shape.as_deref().unwrap_or("square"), &SHAPES, |it| it.0)
            .map_err(|why| in_map(&why))?
            .1;
        let mut profile = map.profile().map_err(|why| in_map(&why))?;
        if let Some(rules) = &file.rules {
            let at = |why| ParseError::at(text, rules.span().start, why);
            profile = rules.get_ref().apply(profile).map_err(at)?;
        }
        let in_rows = |why: ParseError| ParseError {
            line: ParseError::at(text, map.rows.span().start, "").line + why.line,
            ..why
        };
        let mut cells = map.cells().map_err(in_rows)?;
        if cells.bounds().area() == 0 {
            return Err(in_map(&"the map has no rows"));
        }
        cells.set_lattice(Lattice::new(shape, map.floor_rows.unwrap_or(0)));
        file.furnish(&mut cells, text)?;
        let grid = Grid::from_map(cells, &profile);
        for agent in &file.agents {
            let mut cells = agent.get_ref().goal.into_iter().chain([agent.get_ref().at]);
            if let Some(Cell { x, y }) = cells.find(|&cell| !grid.bounds().contains(cell)) {
                return Err(ParseError::at(
                    text,
                    agent.span().start,
                    format_args!("({x}, {y}) is outside the map"),
                ));
            }
        }
        let agents = file.agents.into_iter().map(Spanned::into_inner).collect();
        Ok(Self { grid, agents, settings: file.settings.unwrap_or_default() })
    }
}
