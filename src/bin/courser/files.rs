//! Writing files whole or not at all.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::Path,
};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;

/// Replaces a file in one step, once `contents` has written all of it. A failure leaves the old one.
pub fn write(
    path: &Path,
    contents: impl FnOnce(&mut BufWriter<&mut dyn Write>) -> io::Result<()>,
) -> Result<()> {
    let pour = |file: &mut dyn Write| {
        let mut buffer = BufWriter::new(file);
        contents(&mut buffer).and_then(|()| buffer.flush())
    };
    let replace = || match fs::metadata(path) {
        // A pipe or a device is written to, not replaced.
        Ok(old) if !old.is_file() => pour(&mut fs::File::create(path)?),
        Ok(old) if old.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"))
        }
        _ => {
            // A link goes on pointing at the file.
            let mut file = AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))?;
            pour(&mut file)?;
            file.commit()
        }
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}
