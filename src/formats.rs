//! Reading and writing maps, scenes and benchmark scenarios.
//!
//! Tiled's maps, LDtk's projects, pictures and `.courser` scenes each need their Cargo feature.
//! Anything else is a text grid or a Moving AI map. [`load_map`] gives a file's grid, and
//! [`Rule::import`] its markers and a report too. A [`Rule`] says what blocks, where the file does not.

mod export;
mod frame;
mod import;
mod kind;
#[cfg(feature = "cli")]
mod knights;
#[cfg(feature = "ldtk")]
mod ldtk;
#[cfg(levels)]
mod level;
mod line;
mod movingai;
#[cfg(feature = "png")]
mod picture;
mod rule;
mod scenario;
#[cfg(feature = "scene")]
mod scene;
mod text;
#[cfg(feature = "tiled")]
mod tiled;

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    str::FromStr,
};

#[cfg(feature = "cli")]
pub use self::knights::parse_knights;
#[cfg(feature = "scene")]
pub use self::scene::{SavedAgent, Scene};
pub use self::{
    export::Export,
    frame::MapAnchor,
    import::{Import, Marker, Report},
    rule::{Candidate, Choice, Question, Rule, Tiles, TilesError},
    scenario::{Event, Patch, Scenario, Trip},
};
use self::{
    kind::Kind,
    line::{Line, decode, error_at_end, lines},
};
use crate::grid::Grid;

/// Text that is not what its format asks for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct ParseError {
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

/// A file that could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// It is missing, unreadable or too large.
    #[error("{}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// Its text is wrong.
    #[error("{}, {cause}", path.display())]
    Parse {
        /// The file.
        path: PathBuf,
        /// The line and the fault.
        cause: ParseError,
    },
    /// It is damaged, past a limit, or lacks what the [`Rule`] names.
    #[error("{}: {cause}", path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// It could be read in several ways, and the [`Rule`] does not say which.
    #[error("{}: {choice}", path.display())]
    Ambiguous {
        /// The file.
        path: PathBuf,
        /// What the rule must say.
        choice: Choice,
    },
}

/// A [`FileError`] before its file is known.
#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("{0}")]
    Parse(ParseError),
    #[error("{0}")]
    Invalid(String),
    #[cfg(levels)]
    #[error("{0}")]
    Ambiguous(Choice),
}

impl Fault {
    fn invalid(cause: impl std::fmt::Display) -> Self {
        Self::Invalid(cause.to_string())
    }

    fn of(self, path: &Path) -> FileError {
        let path = path.into();
        match self {
            Self::Parse(cause) => FileError::Parse { path, cause },
            Self::Invalid(cause) => FileError::Invalid { path, cause },
            #[cfg(levels)]
            Self::Ambiguous(choice) => FileError::Ambiguous { path, choice },
        }
    }
}

/// Gives the contents of a file.
type Fetch<'a> = &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>;

/// Reads a Moving AI `.map` or a plain text grid, whichever the text is. Row 0 is the top one.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let grid: Grid = "..#\n...".parse()?;
/// assert_eq!(grid.get((2, 0)), Some(Terrain::WALL));
/// # Ok::<(), bevy_courser::formats::ParseError>(())
/// ```
impl FromStr for Grid {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        read_text(text).map(|it| it.grid)
    }
}

fn read_text(text: &str) -> Result<Import, ParseError> {
    let mut opening = lines(text).take_while(|&line| {
        line.is_title() || line.text.starts_with('-') || movingai::is_header(line)
    });
    let (mut import, header) = if opening.any(movingai::is_header) {
        let notes = lines(text).take_while(|&line| !movingai::is_header(line)).count();
        (Import::plain(movingai::parse(text)?, "a Moving AI map"), Some(notes))
    } else {
        (Import::plain(text::parse(text)?, "a text grid"), None)
    };
    let notes =
        header.unwrap_or_else(|| lines(text).count() - import.grid.bounds().height() as usize);
    import
        .report
        .left_out
        .extend((notes > 0).then(|| import::counted(notes, "line") + " of titles or notes"));
    Ok(import)
}

/// Reads a map from a file of any kind, by the usual conventions.
///
/// # Errors
/// The file and the cause.
pub fn load_map(path: impl AsRef<Path>) -> Result<Grid, FileError> {
    Rule::default().load(path)
}

impl Rule {
    /// Reads a map from a file of any kind.
    ///
    /// # Errors
    /// The file and the cause, which may be a [`Choice`] that the rule must make.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Grid, FileError> {
        self.load_with(path.as_ref(), read_file)
    }

    /// Like [`load`](Self::load), for files that are not on a disk. `fetch` is asked for the map,
    /// and for any tilesets, templates, levels or picture that it keeps in other files.
    ///
    /// # Errors
    /// As for `load`.
    pub fn load_with(
        &self,
        path: &Path,
        fetch: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Grid, FileError> {
        self.import_with(path, fetch).map(|it| it.grid)
    }

    /// Like [`load`](Self::load), with the map's markers, its size of cell, and a report of how it was read.
    ///
    /// # Errors
    /// As for `load`.
    pub fn import(&self, path: impl AsRef<Path>) -> Result<Import, FileError> {
        self.import_with(path.as_ref(), read_file)
    }

    /// Like [`import`](Self::import), with files from elsewhere, as for [`load_with`](Self::load_with).
    ///
    /// # Errors
    /// As for `load`.
    pub fn import_with(
        &self,
        path: &Path,
        mut fetch: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Import, FileError> {
        let bytes = fetch(path).map_err(|cause| FileError::Read { path: path.into(), cause })?;
        let folder = path.parent().unwrap_or(path);
        let mut room = MAX_FILE_BYTES;
        let mut fetch_beside = |name: &Path| {
            let too_large =
                || io::Error::other("the map's other files are past the limit of 300 MiB in all");
            let bytes = if room > 0 { fetch(&folder.join(name))? } else { return Err(too_large()) };
            room = room.saturating_sub(bytes.len() as u64);
            Ok(bytes)
        };
        Kind::of(path, &bytes).read(&bytes, self, &mut fetch_beside).map_err(|fault| fault.of(path))
    }
}

/// The other files that one may need, from the folder that its own `path` is from.
#[cfg(asset)]
pub(crate) fn companions(path: &Path, bytes: &[u8]) -> Vec<PathBuf> {
    Kind::of(path, bytes).companions(bytes).iter().map(|name| beside(path, name)).collect()
}

/// The path of a file that another names, spelt in one way only.
#[cfg(any(levels, asset))]
fn beside(file: &Path, name: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for part in file.with_file_name("").join(name.replace('\\', "/")).components() {
        match part {
            std::path::Component::CurDir => {}
            std::path::Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            part => path.push(part),
        }
    }
    path
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Enough for the largest grid, with a quoted cell and a separator in four bytes.
pub(crate) const MAX_FILE_BYTES: u64 = 300 << 20;

/// The contents of a file, as every reader gets them.
///
/// # Errors
/// If it cannot be read, or is larger than 300 MiB.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("the file is past the limit of 300 MiB");
    let file = fs::File::open(path)?;
    let length = file.metadata()?.len();
    if length > MAX_FILE_BYTES {
        return Err(too_large());
    }
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::with_capacity(length as usize + 1);
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

fn load<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, ParseError>) -> Result<T, FileError> {
    let bytes = read_file(path).map_err(|cause| FileError::Read { path: path.into(), cause })?;
    parse(&decode(&bytes)).map_err(|cause| FileError::Parse { path: path.into(), cause })
}

#[cfg(any(feature = "tiled", feature = "scene"))]
impl ParseError {
    /// An error at a byte of a text.
    fn at(text: &str, offset: usize, cause: impl std::fmt::Display) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        Self { line: before.matches('\n').count() + 1, cause: cause.to_string() }
    }
}
