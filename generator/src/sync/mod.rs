//! Writes the rendered files, or compares them with what is there.

mod journal;
mod ledger;
mod plan;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use journal::Journal;
pub use ledger::LEDGER;
pub use plan::{Difference, NOT_OUTPUT, Ownership, State};

use crate::disk::{self, OrCannot};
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
    Ok(Transaction::begin([target.folder])?.write(&[target])?.concat())
}

/// Keeps other runs out of some folders, which it then changes all or not at all.
pub struct Transaction {
    /// The folders that it made, outermost first. They go again if they stay empty.
    created: Vec<PathBuf>,
    locks: Vec<File>,
}

impl Transaction {
    pub fn begin<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Result<Self> {
        let mut transaction = Self { created: Vec::new(), locks: Vec::new() };
        let mut real = BTreeSet::new();
        for folder in folders {
            let is_new = |up: &&Path| !up.as_os_str().is_empty() && !up.exists();
            let new: Vec<_> = folder.ancestors().take_while(is_new).collect();
            transaction.created.extend(new.iter().rev().map(PathBuf::from));
            if !new.is_empty() {
                fs::create_dir_all(folder).or_cannot("create the folder", folder)?;
            }
            real.insert(fs::canonicalize(folder).or_cannot("read", folder)?);
        }
        // Each once, and in an order that every run agrees on.
        transaction.locks.extend(real.iter().filter_map(|folder| disk::lock(folder)));
        Ok(transaction)
    }

    /// Tells what differed, for each target.
    pub fn write(self, targets: &[Target<'_>]) -> Result<Vec<Vec<Difference>>> {
        let plans = Error::gather(targets.iter().map(|&target| {
            let differences = plan::differences(target)?;
            refuse_foreign_files(&differences, target.folder).map(|()| differences)
        }))?;
        let clean = || targets.iter().try_for_each(|it| disk::remove(&it.folder.join(STAGING)));
        clean()?;
        let mut journal = Journal::default();
        let staged = targets.iter().zip(&plans).try_for_each(|(&it, plan)| journal.stage(it, plan));
        staged.and_then(|()| journal.commit()).and(clean())?;
        Ok(plans)
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        self.created.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    }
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
