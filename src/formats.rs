//! Reading maps and benchmark scenarios.
//!
//! A byte order mark, the kind of line end, and blank lines around the content make no difference.
//! Every error names its line.

mod movingai;
mod scenario;
mod text;

use std::{
    fmt, fs, io,
    path::{Path, PathBuf},
    str::FromStr,
};

pub use self::scenario::{Event, Patch, Scenario, Trip};
use crate::Grid;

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
    /// It is missing, unreadable, too large or not UTF-8.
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
}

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
        match lines(text).next() {
            Some(first) if movingai::is_header(first) => movingai::parse(text),
            _ => text::parse(text),
        }
    }
}

/// Reads a map from a file, as [`str::parse`] does from text.
///
/// # Errors
/// The file, the line and the cause.
pub fn load_map(path: impl AsRef<Path>) -> Result<Grid, FileError> {
    load(path.as_ref(), str::parse)
}

/// Enough for the largest grid, with a quoted cell and a separator in four bytes.
const MAX_FILE_BYTES: u64 = 300 << 20;

fn load<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, ParseError>) -> Result<T, FileError> {
    let read = || {
        let too_large = || io::Error::other("the file is past the limit of 300 MiB");
        let file = fs::File::open(path)?;
        if file.metadata()?.len() > MAX_FILE_BYTES {
            return Err(too_large());
        }
        // A pipe has no length to check beforehand.
        let text = io::read_to_string(io::Read::take(file, MAX_FILE_BYTES + 1))?;
        if text.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(text) }
    };
    let text = read().map_err(|cause| FileError::Read { path: path.into(), cause })?;
    parse(&text).map_err(|cause| FileError::Parse { path: path.into(), cause })
}

/// A line of a file, without the spaces around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line<'a> {
    /// Its number, counted from 1.
    pub number: usize,
    /// Its text.
    pub text: &'a str,
}

/// The lines that hold something, whatever ends them, without a byte order mark.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let all = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    let numbered =
        (1..).zip(all).map(|(number, text)| Line { number, text: text.trim_matches(' ') });
    numbered.filter(|line| line.fields().next().is_some())
}

impl<'a> Line<'a> {
    /// Where to report that a text is empty.
    pub const FIRST: Self = Self { number: 1, text: "" };

    /// The words between spaces, tabs, commas, semicolons and quotes.
    pub fn fields(self) -> impl Iterator<Item = &'a str> {
        let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"');
        self.text.split(is_gap).filter(|field| !field.is_empty())
    }

    /// An error on this line.
    pub fn error(self, cause: impl fmt::Display) -> ParseError {
        ParseError { line: self.number, cause: cause.to_string() }
    }

    /// Parses a field of this line.
    ///
    /// # Errors
    /// One that names `what` the field should be, if it is missing or does not parse.
    pub fn parse<T: FromStr>(
        self,
        field: Option<&str>,
        what: impl fmt::Display,
    ) -> Result<T, ParseError> {
        let field = field.ok_or_else(|| self.error(format_args!("{what} is missing")))?;
        field.parse().map_err(|_| {
            let shown: String = field.chars().take(24).flat_map(char::escape_debug).collect();
            self.error(format_args!("expected {what}, found `{shown}`"))
        })
    }

    /// Whether the first word is this one, in any letter case.
    fn starts_with(self, word: &str) -> bool {
        self.fields().next().is_some_and(|first| first.eq_ignore_ascii_case(word))
    }
}

/// An error for text that ends too soon.
fn error_at_end(text: &str, cause: impl fmt::Display) -> ParseError {
    lines(text).last().unwrap_or(Line::FIRST).error(cause)
}
