//! Messages for whoever started the program.

use std::{
    fmt,
    io::{self, Write},
};

/// Writes a line to standard error. If that is closed, there is nobody left to tell.
pub fn tell(message: impl fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
