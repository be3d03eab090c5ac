//! Text as people save it: any line ends, separators, spacing and titles.

use std::{borrow::Cow, fmt, str::FromStr};

use super::ParseError;

/// The text of a file: UTF-8, or UTF-16 with a byte order mark.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A line of a file, without the spaces around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Line<'a> {
    /// Its number, counted from 1.
    pub number: usize,
    pub text: &'a str,
}

/// The lines that hold something, whatever ends them, without a byte order mark.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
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

    /// The columns of a table's row, without their quotes. They are separated by tabs, or else
    /// semicolons, or else commas, or else spaces. Empty ones at the end are left out.
    pub fn columns(self) -> impl Iterator<Item = &'a str> + Clone {
        let is_padding = |c: char| c.is_whitespace() || c == '"';
        let text = self.text.trim_end_matches(|c| is_padding(c) || c == ',' || c == ';');
        let separator = ['\t', ';', ','].into_iter().find(|&it| text.trim_start().contains(it));
        let columns = text.split(move |c: char| separator.map_or(c.is_whitespace(), |it| c == it));
        let columns = columns.map(move |column| column.trim_matches(is_padding));
        columns.filter(move |column| separator.is_some() || !column.is_empty())
    }

    /// Whether it ends as a spreadsheet ends a row whose last cell is empty. People who type a
    /// separator after every cell put spaces between them.
    pub fn ends_in_empty_cell(self) -> bool {
        self.text.trim_end_matches('"').ends_with([',', ';', '\t']) && !self.text.contains(' ')
    }

    /// Whether it is words for people, such as a title or the names of columns, and not a row of
    /// cells or numbers with a slip in it.
    pub fn is_title(self) -> bool {
        let varies = |word: &str| {
            let mut letters =
                word.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase);
            letters.next().is_some_and(|first| letters.any(|other| other != first))
        };
        if !varies(self.text) {
            // A rule under a title, or the fence round a block of Markdown.
            return self.text.trim().chars().all(|c| matches!(c, '`' | '='));
        }
        let letters = self.text.chars().filter(|c| c.is_alphabetic()).count();
        let symbols = self.text.matches(['.', '#', '0', '1']).count();
        let mut words = self.text.split(|c: char| !c.is_alphabetic());
        letters > symbols
            || (2 * letters > symbols && words.any(|word| word.len() > 2 && varies(word)))
    }

    pub fn error(self, cause: impl fmt::Display) -> ParseError {
        ParseError { line: self.number, cause: cause.to_string() }
    }

    /// Parses a field of this line. A number may be as a spreadsheet writes it, such as `3.0` for 3.
    /// An error names `what` the field should be.
    pub fn parse<T: FromStr>(
        self,
        field: Option<&str>,
        what: impl fmt::Display,
    ) -> Result<T, ParseError> {
        let field = field.ok_or_else(|| self.error(format_args!("{what} is missing")))?;
        let respelt = || spreadsheet_number(field)?.to_string().parse().ok();
        field.parse().ok().or_else(respelt).ok_or_else(|| {
            let shown = excerpt(field);
            self.error(format_args!("expected {what}, found `{shown}`"))
        })
    }

    /// Whether the first word is this one, in any letter case.
    pub fn starts_with(self, word: &str) -> bool {
        self.fields().next().is_some_and(|first| first.eq_ignore_ascii_case(word))
    }
}

/// An error for text that ends too soon.
pub(super) fn error_at_end(text: &str, cause: impl fmt::Display) -> ParseError {
    lines(text).last().unwrap_or(Line::FIRST).error(cause)
}

/// A number with a decimal point or comma, or an exponent. `None` if it could as well be thousands.
pub(super) fn spreadsheet_number(field: &str) -> Option<f64> {
    let (whole, fraction) = field.split_once(['.', ',']).unwrap_or((field, ""));
    let could_be_thousands = fraction.len() == 3 && !whole.starts_with('0');
    let is_spelt_out = field.contains(['.', ',', 'e', 'E']) && !could_be_thousands;
    is_spelt_out.then(|| field.replace(',', ".").parse().ok())?
}

/// The start of a field, fit to show in an error.
pub(super) fn excerpt(field: &str) -> String {
    field.chars().take(24).flat_map(char::escape_debug).collect()
}
