//! Changes files in steps that can be taken back.
//!
//! All contents, new and old, are written to a staging folder first, so that a full disk changes
//! nothing. Then it only renames and removes. After a kill between any two steps, each file is
//! whole and each is in the ledger.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Difference, LEDGER, Ownership, STAGING, State, Target};
use crate::disk::{self, OrCannot};
use crate::error::Result;

#[derive(Default)]
pub struct Journal {
    steps: Vec<Step>,
}

/// Each of the two versions is a staged file, or `None` if the path has no file then.
struct Step {
    root: PathBuf,
    path: PathBuf,
    before: Option<PathBuf>,
    after: Option<PathBuf>,
}

impl Journal {
    pub fn stage(&mut self, target: Target<'_>, differences: &[Difference]) -> Result<()> {
        let staging = target.folder.join(STAGING);
        // Left-overs go while the old ledger still lists them; new files come once the new one does.
        let mut ordered = Vec::from_iter(differences);
        ordered.sort_by_key(|it| (it.state != State::LeftOver, it.path != LEDGER));
        for Difference { path, state } in ordered {
            fs::create_dir_all(&staging).or_cannot("write to", target.folder)?;
            let mut path = target.folder.join(path);
            if matches!(target.ownership, Ownership::Marked { .. }) && path.is_symlink() {
                path = fs::canonicalize(&path).or_cannot("follow the link", &path)?;
            }
            let staged = |version| staging.join(format!("{}.{version}", self.steps.len()));
            let mut step = Step { root: target.folder.into(), path, before: None, after: None };
            if !matches!(state, State::Missing { .. }) && step.path.is_file() {
                let copy = step.before.insert(staged("before"));
                fs::copy(&step.path, copy).or_cannot("write", &step.path)?;
            }
            if let State::Missing { wanted } | State::Changed { wanted, .. } = state {
                fs::write(step.after.insert(staged("after")), wanted)
                    .or_cannot("write", &step.path)?;
            }
            self.steps.push(step);
        }
        Ok(())
    }

    pub fn commit(&self) -> Result<()> {
        for (done, step) in self.steps.iter().enumerate() {
            if let Err(error) = step.put(step.after.as_deref()) {
                step.remove_emptied_folders();
                self.steps[..done].iter().rev().try_for_each(|it| it.put(it.before.as_deref()))?;
                return Err(error);
            }
        }
        Ok(())
    }
}

impl Step {
    fn put(&self, version: Option<&Path>) -> Result<()> {
        let Some(staged) = version else {
            fs::remove_file(&self.path).or_cannot("remove", &self.path)?;
            self.remove_emptied_folders();
            return Ok(());
        };
        disk::create_parent(&self.path)?;
        fs::rename(staged, &self.path).or_cannot("write", &self.path)
    }

    fn remove_emptied_folders(&self) {
        let is_inside = |folder: &&Path| folder.starts_with(&self.root) && *folder != self.root;
        let folders = self.path.ancestors().skip(1).take_while(is_inside);
        folders.for_each(|folder| _ = fs::remove_dir(folder));
    }
}
