//! Writes the rendered files, or compares them with what is there.

pub(crate) mod disk;
mod ledger;
mod plan;

use std::fs;
use std::path::Path;

use disk::OrCannot;
pub use ledger::LEDGER;
pub use plan::{Difference, Ownership, State};

use crate::error::{Error, Problem, Result};
use crate::render::Files;

/// Where new contents wait, inside the folder so that a rename can put them in place.
const STAGING: &str = ".cubind-staging";

/// Files, and where they belong.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    pub files: &'a Files,
    pub folder: &'a Path,
    pub ownership: Ownership<'a>,
}

/// How the folder differs from the files, by path. Writes nothing.
pub fn compare(target: Target<'_>) -> Result<Vec<Difference>> {
    let _lock = disk::lock(target.folder);
    plan::differences(target)
}

/// Fails as [`write()`] would if someone else's file is in the way. Writes nothing.
pub fn check_way_is_clear(target: Target<'_>) -> Result<()> {
    refuse_foreign_files(&compare(target)?, target.folder)
}

/// Makes the folder hold the files, and tells what differed. A file that is right is not touched.
pub fn write(target: Target<'_>) -> Result<Vec<Difference>> {
    let folder = target.folder;
    if !folder.exists() {
        fs::create_dir_all(folder).or_cannot("create the folder", folder)?;
    }
    let _lock = disk::lock(folder);
    let differences = plan::differences(target)?;
    refuse_foreign_files(&differences, folder)?;

    let staging = folder.join(STAGING);
    disk::remove(&staging)?;
    if !differences.is_empty() {
        fs::create_dir(&staging).or_cannot("write to", folder)?;
        let outcome = apply(&differences, folder, &staging);
        outcome.and(disk::remove(&staging))?;
    }
    Ok(differences)
}

fn refuse_foreign_files(differences: &[Difference], folder: &Path) -> Result<()> {
    let foreign = differences.iter().filter(|difference| difference.state == State::Foreign);
    let refuse = |difference: &Difference| {
        let path = folder.join(&difference.path);
        Problem::new(format!("{} is in the way, and cubind did not write it", path.display()))
            .help("move or delete it, or choose another place for the output; nothing was changed")
    };
    Error::check(foreign.map(refuse).collect())
}

/// Writes all new contents first, so that a full disk changes nothing, and then only renames and
/// removes. After a kill between any two steps, each file is whole and each is in the ledger.
fn apply(differences: &[Difference], folder: &Path, staging: &Path) -> Result<()> {
    let (ledgers, others): (Vec<_>, Vec<_>) = differences.iter().partition(|d| d.path == LEDGER);
    let mut moves = Vec::new();
    for (number, difference) in ledgers.iter().chain(&others).enumerate() {
        if let State::Missing { wanted } | State::Changed { wanted, .. } = &difference.state {
            let (staged, path) = (staging.join(number.to_string()), folder.join(&difference.path));
            fs::write(&staged, wanted).or_cannot("write", &path)?;
            moves.push((staged, path));
        }
    }
    // Left-overs go while the old ledger still lists them; new files come once the new one does.
    for left_over in others.iter().filter(|difference| difference.state == State::LeftOver) {
        remove_with_emptied_folders(folder, Path::new(&left_over.path))?;
    }
    for (staged, path) in moves {
        disk::create_parent(&path)?;
        fs::rename(staged, &path).or_cannot("write", &path)?;
    }
    Ok(())
}

fn remove_with_emptied_folders(root: &Path, file: &Path) -> Result<()> {
    let path = root.join(file);
    fs::remove_file(&path).or_cannot("remove", &path)?;
    for folder in file.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty()) {
        if fs::remove_dir(root.join(folder)).is_err() {
            break;
        }
    }
    Ok(())
}
