//! The list of the files that cubind wrote into a folder, which is how it knows its own.

use std::collections::BTreeSet;
use std::path::Path;

use crate::disk;
use crate::render::Files;

/// The list's name in that folder.
pub const LEDGER: &str = ".cubind-files";

pub fn text(files: &Files) -> String {
    let heading =
        "# The files here that cubind wrote, and so may replace or remove. Do not edit.\n";
    files.keys().fold(heading.to_owned(), |text, path| text + path + "\n")
}

/// The listed paths, but none that would lead out of the folder.
pub fn read(folder: &Path) -> BTreeSet<String> {
    let bytes = std::fs::read(folder.join(LEDGER)).unwrap_or_default();
    let is_path = |line: &&str| !line.starts_with('#') && disk::stays_inside(line);
    String::from_utf8_lossy(&bytes).lines().filter(is_path).map(str::to_owned).collect()
}
