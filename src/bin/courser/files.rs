//! Writing files whole or not at all.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use bevy_courser::{
    Grid,
    formats::{Export, Scene},
};

pub const SCENE_ENDING: &str = "courser";

pub fn is_scene(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(SCENE_ENDING))
}

pub fn save(path: &Path, scene: &Scene<impl serde::Serialize>) -> Result<()> {
    write(path, |file| file.write_all(scene.to_text()?.as_bytes()))
}

/// Writes a grid's walls in the format that the file's ending names. Returns a sentence on what
/// that leaves out, of the grid and of some `others` that came with it.
pub fn export(path: &Path, grid: &Grid, others: &[&str]) -> Result<Option<String>> {
    let unknown = || format!("{} must end in .courser, .map, .txt, .csv or .png", path.display());
    let format = Export::of(path).with_context(unknown)?;
    write(path, |file| format.write(grid, file))?;
    Ok(losses(grid, others))
}

pub fn losses(grid: &Grid, others: &[&str]) -> Option<String> {
    let lost = [&Export::losses(grid), others].concat();
    (!lost.is_empty())
        .then(|| format!("this format holds only walls, and leaves out {}", lost.join(", ")))
}

pub fn refuse_to_overwrite(input: &Path, output: &Path) -> Result<()> {
    let same = matches!((input.canonicalize(), output.canonicalize()), (Ok(a), Ok(b)) if a == b);
    ensure!(!same, "{} is an input, and writing there would destroy it", output.display());
    Ok(())
}

/// Replaces a file in one step, once `contents` has written all of it. A failure leaves the old one.
pub fn write<T>(
    path: &Path,
    contents: impl FnOnce(&mut BufWriter<&mut dyn Write>) -> io::Result<T>,
) -> Result<T> {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    ensure!(
        !["tmx", "tmj", "tsx", "tsj", "tx", "tj", "ldtk", "ldtkl"].contains(&ending.as_str()),
        "{} is a level editor's file, which is never written",
        path.display()
    );
    let pour = |file: &mut dyn Write| {
        let mut buffer = BufWriter::new(file);
        contents(&mut buffer).and_then(|result| buffer.flush().map(|()| result))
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
            let result = pour(&mut file)?;
            file.commit().map(|()| result)
        }
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}
